//! AMDGPU divides words by estimating the quotient from `v_rcp`, and then correcting it twice. No solver gets through
//! that. So the estimate, where its every step is the known one, becomes an unchecked row that may be too low by up to
//! two, and the corrections are followed for each of those three cases.

use super::shape::Shape::{Bits, Is, Of, Row};
use super::shape::{append_row, are_same, bare, made_by};
use crate::convention::Call;
use crate::steps;
use laneproof_ir::formula::{Builder, bits_of, number};
use laneproof_ir::{Isa, Op, Operand, Result, Type};

/// 2^32 - 512 as a float.
const ALMOST_TWO_TO_THE_32: u64 = 0x4f7f_fffe;
/// More steps than lie between an estimate and its last correction.
const DEPTH: u32 = 16;

struct Estimate {
    dividend: Operand,
    divisor: Operand,
    value: Operand,
}

/// A value, in terms of the true results of a division.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Plus so much.
    Quotient(i32),
    /// Plus so many divisors.
    Remainder(i32),
    /// Of a truth or a lane mask, only this bit counts.
    LowBit(bool),
}

impl Estimate {
    /// What `value` is if the divisor is not zero, and the estimate too low by `shortfall`.
    fn form(&self, builder: &Builder, value: &Operand, shortfall: i32, depth: u32) -> Option<Form> {
        let value = bare(builder, value);
        if let Some(bits) = bits_of(value) {
            return Some(Form::LowBit(bits.low_word() & 1 == 1));
        }
        if *value == self.value {
            return Some(Form::Quotient(-shortfall));
        }
        let inst = builder.function.definition(value).filter(|inst| depth > 0 && inst.flags.is_empty())?;
        let form = |value| self.form(builder, value, shortfall, depth - 1);
        let is_divisor = |value: &Operand| are_same(builder, value, &self.divisor);
        // The place of the operand beside one that passes the test.
        let beside = |args: &[Operand], test: &dyn Fn(&Operand) -> bool| (0..2).find(|index| test(&args[1 - index]));
        let is_one = |value: &Operand| bits_of(value).is_some_and(|bits| bits.saturated() == 1);
        match (inst.op, &inst.args[..]) {
            (Op::Select, [condition, one, other]) => match form(condition)? {
                Form::LowBit(holds) => form(if holds { one } else { other }),
                Form::Quotient(_) | Form::Remainder(_) => None,
            },
            (Op::Trunc, [mask]) => form(mask).filter(|form| matches!(form, Form::LowBit(_))),
            (Op::Add, args) => match form(&args[beside(args, &is_one)?])? {
                Form::Quotient(excess) => Some(Form::Quotient(excess + 1)),
                Form::Remainder(_) | Form::LowBit(_) => None,
            },
            (Op::Sub, [dividend, product]) if are_same(builder, dividend, &self.dividend) => {
                let factors = &made_by(builder, product, Op::Mul).filter(|it| it.flags.is_empty())?.args;
                let Form::Quotient(excess) = form(&factors[beside(factors, &is_divisor)?])? else { return None };
                Some(Form::Remainder(-excess))
            }
            (Op::Sub, [rest, divisor]) if is_divisor(divisor) => match form(rest)? {
                Form::Remainder(count) => Some(Form::Remainder(count - 1)),
                Form::Quotient(_) | Form::LowBit(_) => None,
            },
            (Op::ICmp, args) => {
                let place = beside(args, &is_divisor)?;
                // Up to the dividend, nothing wraps.
                let Form::Remainder(count) = form(&args[place])? else { return None };
                let reaches = (0..=shortfall).contains(&count).then_some(count > 0)?;
                match (inst.predicate.name(false), place) {
                    ("uge", 0) | ("ule", 1) => Some(Form::LowBit(reaches)),
                    ("ult", 0) | ("ugt", 1) => Some(Form::LowBit(!reaches)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The member `member` of the row, which has the quotient and the remainder.
    fn row(
        dividend: &Operand,
        divisor: &Operand,
        builder: &mut Builder,
        shortfall: Operand,
        member: u32,
    ) -> Result<Operand> {
        let both = append_row(builder, "v_udiv_estimate", &[dividend.clone(), divisor.clone(), shortfall])?;
        builder.member(&both, member)
    }
}

#[derive(Default)]
pub struct Quotients {
    estimates: Vec<Estimate>,
}

impl Quotients {
    /// `value`, or what it is known to be as a step of a division.
    pub fn recognised(&mut self, builder: &mut Builder, call: &Call, value: Operand) -> Result<Operand> {
        if call.target.isa != Isa::Amdgpu || builder.ty(&value).width() != 32 {
            return Ok(value);
        }
        let divides = || call.ir.body.iter().any(|inst| matches!(inst.op, Op::SDiv | Op::SRem));
        if let Some(signed) = signed_source(builder, &value).filter(|_| divides()) {
            return builder.compute(&steps::MAGNITUDE, &[&signed]);
        }
        if made_by(builder, &value, Op::Select).is_some() {
            return self.corrected(builder, value);
        }
        let Some(product) = made_by(builder, &value, Op::MulHiU) else { return Ok(value) };
        let operands = |index: usize| Some([product.args[1 - index].clone(), inverted(builder, &product.args[index])?]);
        let Some([dividend, divisor]) = operands(0).or_else(|| operands(1)) else { return Ok(value) };
        let shortfall = builder.garbage(2)?;
        let value = Estimate::row(&dividend, &divisor, builder, shortfall, 0)?;
        self.estimates.push(Estimate { dividend, divisor, value: value.clone() });
        Ok(value)
    }

    /// `value`, or the quotient or remainder if it is that in every case. For a divisor of zero it is left open.
    fn corrected(&self, builder: &mut Builder, value: Operand) -> Result<Operand> {
        for estimate in &self.estimates {
            let forms = [0, 1, 2].map(|shortfall| estimate.form(builder, &value, shortfall, DEPTH));
            if let Some(member) = [Form::Quotient(0), Form::Remainder(0)].iter().position(|it| forms == [Some(*it); 3])
            {
                let Estimate { dividend, divisor, .. } = estimate;
                let exact = Estimate::row(dividend, divisor, builder, number(&Type::int(2), 0), member as u32)?;
                let (divides, open) = (builder.compute(&steps::NONZERO, &[divisor])?, builder.garbage(32)?);
                return builder.apply(Op::Select, &[&divides, &exact, &open]);
            }
        }
        Ok(value)
    }
}

/// The word of which `value` is the magnitude. The verifier finds a signed division sooner with one form for that.
fn signed_source(builder: &Builder, value: &Operand) -> Option<Operand> {
    let last = builder.function.definition(value).filter(|it| it.ty == Type::int(32))?;
    let shifted = last.args.iter().filter_map(|arg| made_by(builder, arg, Op::AShr)).map(|shift| &shift.args[0]);
    let is_source = |source: &&Operand| {
        let (negated, spread) = ([Bits(0), Is(source)], [Is(source), Bits(31)]);
        let sum = [Is(source), Of(Op::AShr, &spread)];
        let (greater, flipped) = ([Is(source), Of(Op::Sub, &negated)], [Of(Op::Add, &sum), sum[1]]);
        [Of(Op::SMax, &greater), Of(Op::Xor, &flipped)].iter().any(|shape| shape.matches(builder, value, &|_| true))
    };
    let of_abs = (last.op == Op::Abs && last.immediate(1) == Some(0)).then(|| &last.args[0]);
    of_abs.or_else(|| last.args.iter().chain(shifted).find(is_source)).cloned()
}

/// The divisor, if `value` is 2^32 over it from `v_rcp` and one of Newton's steps.
fn inverted(builder: &Builder, value: &Operand) -> Option<Operand> {
    let sum = made_by(builder, value, Op::Add)?;
    let is_conversion = |arg| [Op::FPToUISat, Op::FPToUI].into_iter().find_map(|op| made_by(builder, arg, op));
    let (first, conversion) = sum.args.iter().find_map(|arg| Some((arg, is_conversion(arg)?)))?;
    let scaled = made_by(builder, &conversion.args[0], Op::FMul)?;
    let reciprocal = scaled.args.iter().find_map(|arg| builder.function.definition(bare(builder, arg)))?;
    let divisor = &made_by(builder, reciprocal.args.first()?, Op::UIToFP)?.args[0];
    let (only, negated) = ([Is(divisor)], [Bits(0), Is(divisor)]);
    let (float, error) = ([Of(Op::UIToFP, &only)], [Of(Op::Sub, &negated), Is(first)]);
    let (factors, correction) = ([Row("v_rcp", &float), Bits(ALMOST_TWO_TO_THE_32)], [Is(first), Of(Op::Mul, &error)]);
    let is_it = builder.ty(&conversion.args[0]).width() == 32
        && Of(Op::FMul, &factors).matches(builder, &conversion.args[0], &|_| true)
        && Of(Op::Add, &[Is(first), Of(Op::MulHiU, &correction)]).matches(builder, value, &|_| true);
    is_it.then(|| divisor.clone())
}
