//! The constant expressions of rules. These are evaluated at every attempt to match, so they skip the interpreter;
//! a test compares the two.

use crate::{Bits, Constant, Function, Inst, Lane, Op, Operand, Type};
use rustc_hash::FxHashMap;

/// The one value of `inst` on these operands. `None` if it has several, may be poison or undefined, or is not an
/// operation that constant expressions use.
pub fn fold(inst: &Inst, args: &[Constant]) -> Option<Constant> {
    if !inst.flags.is_empty() || inst.has_effect() {
        return None;
    }
    let lanes: Option<Vec<Lane>> = match inst.op {
        _ if args.is_empty() => None,
        Op::BuildVector if args[0].ty.element() == inst.ty.element() => {
            Some(args.iter().map(|arg| arg.lanes[0].clone()).collect())
        }
        Op::ExtractElement => {
            let index = usize::try_from(args[1].lanes[0].bits()?.saturated()).ok()?;
            Some(vec![args[0].lanes.get(index)?.clone()])
        }
        Op::ExtractValue => {
            let (member, first) = args[0].ty.member(&inst.path)?;
            Some(args[0].lanes[first..first + member.lane_count()].to_vec())
        }
        _ if matches!(inst.ty, Type::Struct { .. }) && inst.op != Op::Select => {
            let pair =
                |lane: usize| with_overflow(inst.op, args[0].lanes[lane].bits()?, args.get(1)?.lanes[lane].bits()?);
            args[0].ty.element()?;
            let pairs: Vec<(Bits, bool)> = (0..args[0].lanes.len()).map(pair).collect::<Option<_>>()?;
            let overflows = pairs.iter().map(|(_, overflows)| Bits::from_bool(*overflows));
            Some(pairs.iter().map(|(value, _)| value.clone()).chain(overflows).map(Lane::Bits).collect())
        }
        Op::Bitcast if args[0].lanes.len() != inst.ty.lane_count() => None,
        _ => (0..inst.ty.lane_count()).map(|lane| fold_lane(inst, args, lane).map(Lane::Bits)).collect(),
    };
    Some(Constant::new(inst.ty.clone(), lanes?))
}

fn fold_lane(inst: &Inst, args: &[Constant], lane: usize) -> Option<Bits> {
    use Op::*;
    let arg = |index: usize| {
        let constant = args.get(index).filter(|constant| !constant.ty.is_pointer())?;
        constant.lanes.get(if constant.ty.shape().is_some() { lane } else { 0 })?.bits()
    };
    let (a, width) = (arg(0)?, inst.ty.element()?.width());
    let (sign, number) = (|| Bits::sign_bit(width), |value: u32| Bits::new(width, value.into()));
    let amount = || Some(arg(1)?.saturated()).filter(|amount| *amount < width.into()).map(|amount| amount as u32);
    let divisor = || arg(1).filter(|b| !b.is_zero());
    let signed_divisor = || divisor().filter(|b| !b.is_ones() || *a != sign());
    let pick = |first: bool, b: &Bits| if first { a.clone() } else { b.clone() };
    Some(match inst.op {
        Add => a.add(arg(1)?),
        Sub => a.sub(arg(1)?),
        Mul => a.mul(arg(1)?),
        And => a.and(arg(1)?),
        Or => a.or(arg(1)?),
        Xor => a.xor(arg(1)?),
        UDiv => a.udiv(divisor()?),
        URem => a.urem(divisor()?),
        SDiv => a.sdiv(signed_divisor()?),
        SRem => a.srem(signed_divisor()?),
        Shl => a.shl(amount()?),
        LShr => a.lshr(amount()?),
        AShr => a.ashr(amount()?),
        SMin | SMax => pick(a.cmp_signed(arg(1)?).is_lt() == (inst.op == SMin), arg(1)?),
        UMin | UMax => pick(a.cmp_unsigned(arg(1)?).is_lt() == (inst.op == UMin), arg(1)?),
        Abs | Ctlz | Cttz if !arg(1)?.is_zero() => return None,
        Abs => a.abs(),
        Ctlz => number(width - a.significant_bits()),
        Cttz => number(a.trailing_zeros()),
        CtPop => number((0..width).filter(|index| a.bit(*index)).count() as u32),
        Trunc | ZExt | Bitcast => a.resize(width),
        SExt => a.resize_signed(width),
        Select => arg(if a.is_zero() { 2 } else { 1 })?.clone(),
        Copy | Once => a.clone(),
        FNeg => a.xor(&sign()),
        FAbs => a.and(&sign().not()),
        CopySign => a.and(&sign().not()).or(&arg(1)?.and(&sign())),
        FoldAdd | FoldSub | FoldMul | FoldDiv => {
            let format = inst.ty.format()?;
            // A double has over twice the digits of the narrower formats, so rounding twice is as rounding once.
            let (x, y) = (format.widen(a.low_word()), format.widen(arg(1)?.low_word()));
            let results = [(FoldAdd, x + y), (FoldSub, x - y), (FoldMul, x * y), (FoldDiv, x / y)];
            let (_, result) = results.into_iter().find(|(op, _)| *op == inst.op)?;
            Bits::new(width, if result.is_nan() { format.quiet_nan() } else { format.round(result) })
        }
        IsFPClass => Bits::from_bool(u64::from(args[0].ty.format()?.classify(a.low_word())) & arg(1)?.low_word() != 0),
        ICmp => {
            let predicate = inst.predicate;
            let order = if predicate.is_unsigned() { a.cmp_unsigned(arg(1)?) } else { a.cmp_signed(arg(1)?) };
            Bits::from_bool(
                [predicate.on_less(), predicate.on_equal(), predicate.on_greater()][(order as i8 + 1) as usize],
            )
        }
        _ => return None,
    })
}

fn with_overflow(op: Op, a: &Bits, b: &Bits) -> Option<(Bits, bool)> {
    use Op::*;
    let is_signed = matches!(op, SAddOverflow | SSubOverflow | SMulOverflow);
    let widen = |bits: &Bits| if is_signed { Bits::resize_signed } else { Bits::resize }(bits, 2 * a.width());
    let exact = match op {
        UAddOverflow | SAddOverflow => widen(a).add(&widen(b)),
        USubOverflow | SSubOverflow => widen(a).sub(&widen(b)),
        UMulOverflow | SMulOverflow => widen(a).mul(&widen(b)),
        _ => return None,
    };
    let wrapped = exact.resize(a.width());
    Some((wrapped.clone(), widen(&wrapped) != exact))
}

/// Evaluates one side of a rule from its symbolic constants alone, for making programs that the rule matches.
/// Every question to an analysis is taken to be answered with yes.
pub struct Constants<'a> {
    side: &'a Function,
    params: &'a [Option<Constant>],
    memo: FxHashMap<usize, Option<Constant>>,
}

impl<'a> Constants<'a> {
    /// `params` is `None` for a value that is not a constant.
    pub fn new(side: &'a Function, params: &'a [Option<Constant>]) -> Self {
        Constants { side, params, memo: FxHashMap::default() }
    }

    pub fn holds(&mut self, condition: &Operand) -> bool {
        self.evaluate(condition).is_none_or(|truth| truth.splat_bits().is_some_and(Bits::is_ones))
    }

    pub fn evaluate(&mut self, operand: &Operand) -> Option<Constant> {
        let index = match operand {
            Operand::Const(constant) => return Some(constant.clone()),
            Operand::Param(index) => return self.params[*index].clone(),
            Operand::Inst(index) => *index,
        };
        if let Some(value) = self.memo.get(&index) {
            return value.clone();
        }
        let inst = &self.side.body[index];
        let value = match inst.op {
            Op::Known => Some(truth(self.holds(&inst.args[0]))),
            Op::NotPoison => Some(truth(true)),
            // The arm that is passed over may be poison, as an oversized shift is.
            Op::Select if inst.ty.element().is_some() => {
                self.evaluate(&inst.args[0]).and_then(|condition| match condition.splat_bits() {
                    Some(bits) => self.evaluate(&inst.args[if bits.is_zero() { 2 } else { 1 }]),
                    None => fold(inst, &[condition, self.evaluate(&inst.args[1])?, self.evaluate(&inst.args[2])?]),
                })
            }
            _ => inst
                .args
                .iter()
                .map(|arg| self.evaluate(arg))
                .collect::<Option<Vec<_>>>()
                .and_then(|args| fold(inst, &args)),
        };
        self.memo.insert(index, value.clone());
        value
    }
}

fn truth(value: bool) -> Constant {
    Constant::int(Type::BOOL, value.into())
}
