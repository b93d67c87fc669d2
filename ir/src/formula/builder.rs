//! Builds a function from untyped bits. A register has a size but no type, so a value keeps the type that its
//! instruction gave it, and each use casts it to what that use needs.

use crate::signature::{Kind, Slot};
use crate::{
    Bits, Constant, Effect, Error, Flags, Format, Function, Inst, Lane, Op, Operand, Output, Position, Predicate,
    Result, Scalar, Type,
};
use rustc_hash::FxHashMap;

pub struct Builder {
    pub function: Function,
    /// The instruction being read.
    pub at: Position,
    /// No value is poison, so the parts of a joined value may stand for its bits.
    pub without_poison: bool,
    /// For the rows whose meaning differs between processors.
    pub target: Option<&'static crate::Target>,
    pub(super) known: Known,
    /// Operands are opaque, so that every reading of one can be counted.
    pub(super) hides_operands: bool,
    /// For the first instructions: whether two uses may disagree.
    pub(super) varying: Vec<bool>,
}

/// What earlier steps did to bits, so that later ones need not do it again.
#[derive(Default)]
pub(super) struct Known {
    /// The parts of joined integers, low bits first.
    pub joins: FxHashMap<Operand, Vec<Operand>>,
    /// The integer that a value was cut from, and its first bit there.
    pub cuts: FxHashMap<Operand, (Operand, u32)>,
    /// Those of `cuts` that are older than their integer.
    pub late_cuts: Vec<Operand>,
    wires: FxHashMap<(Op, Type, Vec<Operand>), Operand>,
}

pub fn int_like(ty: &Type) -> Type {
    ty.with_element(Scalar::Int(lane_width(ty)))
}

pub fn float_like(ty: &Type) -> Option<Type> {
    if ty.format().is_some() {
        return Some(ty.clone());
    }
    Format::of_width(lane_width(ty)).filter(|_| !ty.is_pointer()).map(|format| ty.with_element(Scalar::Float(format)))
}

pub fn lane_width(ty: &Type) -> u32 {
    ty.element().map_or(0, Scalar::width)
}

pub fn number(ty: &Type, value: i64) -> Operand {
    Constant::int(ty.clone(), value).into()
}

pub fn undef(ty: &Type) -> Operand {
    Constant::splat(ty.clone(), Lane::Undef).into()
}

pub fn bits_of(value: &Operand) -> Option<&Bits> {
    value.constant()?.splat_bits()
}

/// The value of address arithmetic and of masks on constants, which the readers must see through.
fn folded(inst: &Inst) -> Option<Operand> {
    let known = |index: usize| inst.args.get(index).and_then(bits_of);
    match (inst.op, known(0), known(1)) {
        _ if !inst.flags.is_empty() => return None,
        (Op::Select, Some(condition), _) => return Some(inst.args[if condition.is_zero() { 2 } else { 1 }].clone()),
        (Op::Add | Op::Or | Op::Shl | Op::LShr, _, Some(b)) if b.is_zero() => return Some(inst.args[0].clone()),
        _ => {}
    }
    let (a, width) = (known(0)?, lane_width(&inst.ty));
    let amount = || known(1).map(Bits::saturated).filter(|amount| *amount < width.into()).map(|amount| amount as u32);
    let bits = match inst.op {
        Op::Add => a.add(known(1)?),
        Op::Sub => a.sub(known(1)?),
        Op::And => a.and(known(1)?),
        Op::Or => a.or(known(1)?),
        Op::Xor => a.xor(known(1)?),
        Op::Shl => a.shl(amount()?),
        Op::LShr => a.lshr(amount()?),
        Op::Trunc | Op::ZExt => a.resize(width),
        Op::SExt => a.resize_signed(width),
        Op::ICmp if inst.predicate == Predicate::EQ => Bits::from_bool(a == known(1)?),
        Op::ICmp if inst.predicate == Predicate::ULT => Bits::from_bool(a.cmp_unsigned(known(1)?).is_lt()),
        _ => return None,
    };
    Some(Constant::splat(inst.ty.clone(), Lane::Bits(bits)).into())
}

impl Builder {
    pub fn new(function: Function) -> Builder {
        let (known, varying) = Default::default();
        Builder {
            at: function.at,
            function,
            without_poison: false,
            target: None,
            known,
            hides_operands: false,
            varying,
        }
    }

    pub fn ty(&self, value: &Operand) -> Type {
        self.function.type_of(value).clone()
    }

    pub fn invalid(&self, message: impl Into<String>) -> Error {
        Error::invalid(self.at, message)
    }

    pub fn unsupported(&self, construct: impl Into<String>) -> Error {
        Error::unsupported(self.at, construct)
    }

    /// Appends an instruction as it is.
    pub fn push(&mut self, inst: Inst) -> Result<Operand> {
        self.function.check(&inst).map_err(|message| self.invalid(message))?;
        Ok(self.function.push(Inst { line: self.at.line, ..inst }))
    }

    /// Appends an instruction that is one step of another's meaning, unless its value is at hand.
    pub fn step(&mut self, inst: Inst) -> Result<Operand> {
        self.function.check(&inst).map_err(|message| self.invalid(message))?;
        folded(&inst).map_or_else(|| self.push(inst), Ok)
    }

    /// A step that moves bits, which is made only once.
    pub fn wire(&mut self, op: Op, ty: Type, args: Vec<Operand>) -> Result<Operand> {
        let key = (op, ty, args);
        if let Some(value) = self.known.wires.get(&key) {
            return Ok(value.clone());
        }
        let value = self.step(Inst::new(op, key.1.clone(), key.2.clone()))?;
        self.known.wires.insert(key, value.clone());
        Ok(value)
    }

    /// Goes on in another block, from which the steps so far may be out of reach.
    pub fn leave_block(&mut self) {
        self.known.wires.clear();
        for part in std::mem::take(&mut self.known.late_cuts) {
            self.known.cuts.remove(&part);
        }
    }

    /// Arbitrary bits, the same at every use.
    pub fn garbage(&mut self, width: u32) -> Result<Operand> {
        self.push(Inst::new(Op::Freeze, Type::int(width), vec![undef(&Type::int(width))]))
    }

    /// The same lanes as another type of the same shape. An integer that should be a pointer stays an integer.
    pub fn cast(&mut self, value: &Operand, ty: &Type) -> Result<Operand> {
        let from = self.ty(value);
        if from == *ty {
            return Ok(value.clone());
        }
        if from.lane_count() != ty.lane_count() || lane_width(&from) != lane_width(ty) {
            return Err(self.invalid(format!("a value of type {from} stands where {ty} is needed")));
        }
        let source = |op| self.function.definition(value).filter(|inst| inst.op == op).map(|inst| inst.args[0].clone());
        let original = source(Op::Bitcast).or(source(Op::PtrToInt)).filter(|original| self.ty(original) == *ty);
        match (original, value) {
            (Some(original), _) => Ok(original),
            _ if ty.is_pointer() => self.cast(value, &int_like(ty)),
            (_, Operand::Const(constant)) => Ok(Constant { ty: ty.clone(), lanes: constant.lanes.clone() }.into()),
            _ if from.is_pointer() => {
                let address = self.wire(Op::PtrToInt, int_like(&from), vec![value.clone()])?;
                self.cast(&address, ty)
            }
            _ => self.wire(Op::Bitcast, ty.clone(), vec![value.clone()]),
        }
    }

    pub fn int(&mut self, value: &Operand) -> Result<Operand> {
        self.cast(value, &int_like(&self.ty(value)))
    }

    fn float_type(&self, ty: &Type) -> Result<Type> {
        float_like(ty).ok_or_else(|| self.unsupported(format!("floating point of {} bits", lane_width(ty))))
    }

    pub fn float(&mut self, value: &Operand) -> Result<Operand> {
        self.cast(value, &self.float_type(&self.ty(value))?)
    }

    /// Truncates each lane to `width` bits, or extends it with `extend`.
    pub fn resize(&mut self, value: &Operand, width: u32, extend: Op) -> Result<Operand> {
        let (value, from) = (self.int(value)?, self.ty(value));
        let ty = from.with_element(Scalar::Int(width));
        match width.cmp(&lane_width(&from)) {
            std::cmp::Ordering::Equal => Ok(value),
            std::cmp::Ordering::Less => self.wire(Op::Trunc, ty, vec![value]),
            std::cmp::Ordering::Greater => self.wire(extend, ty, vec![value]),
        }
    }

    /// MIR gives the amount of a shift or rotate a type of its own.
    fn fit_amount(&mut self, op: Op, args: &mut [Operand]) -> Result<()> {
        let limit = match op {
            Op::Shl | Op::LShr | Op::AShr | Op::UShlSat | Op::SShlSat => Op::UMin,
            Op::FShl | Op::FShr => Op::URem,
            _ => return Ok(()),
        };
        let [first, .., amount] = args else { return Ok(()) };
        let (width, ty) = (lane_width(&self.ty(first)), int_like(&self.ty(amount)));
        if lane_width(&ty) > width && bits_of(amount).is_none_or(|bits| bits.saturated() >= width.into()) {
            let args = vec![self.int(amount)?, number(&ty, width.into())];
            *amount = self.wire(limit, ty, args)?;
        }
        *amount = self.resize(amount, width, Op::ZExt)?;
        Ok(())
    }

    /// The lane type on which the operands in slots like `slot` can agree.
    fn common_lane(&self, slot: &Slot, slots: &[Slot], args: &[Operand], flags: Flags) -> Option<Scalar> {
        let tied = || slots.iter().zip(args).filter(|(other, _)| other.element == slot.element);
        let lanes = || tied().filter_map(|(_, arg)| self.function.type_of(arg).element());
        let first = lanes().next()?;
        let flagged = Format::of_width(first.width()).filter(|_| !(flags & Flags::FAST).is_empty());
        let float = lanes().find(|lane| lane.format().is_some()).or(flagged.map(Scalar::Float));
        let pointer = Some(first).filter(|first| first.is_pointer() && lanes().all(|lane| lane == *first));
        float.or(pointer).filter(|lane| slot.kind.admits(*lane)).or(Some(Scalar::Int(first.width())))
    }

    /// An instruction with its operands cast to what `op` takes. `result` is needed where they do not decide it.
    pub fn typed(&mut self, op: Op, flags: Flags, mut args: Vec<Operand>, result: Option<&Type>) -> Result<Inst> {
        let signature = op.signature();
        let wrong_count = || self.invalid(format!("{} does not take {} operands", op.name(), args.len()));
        let slots = signature.slots(args.len()).ok_or_else(wrong_count)?;
        let mut flags = flags & op.flags();
        self.fit_amount(op, &mut args)?;
        let mut lanes = FxHashMap::default();
        for (index, slot) in slots.iter().enumerate() {
            let ty = self.ty(&args[index]);
            let common = *lanes.entry(slot.element).or_insert_with(|| self.common_lane(slot, &slots, &args, flags));
            let wanted = match (slot.kind, common) {
                (Kind::Float | Kind::Exactly(Scalar::Float(_)), _) => self.float_type(&ty)?,
                (Kind::Exactly(_), _) => int_like(&ty),
                (_, Some(lane)) if lane.width() == lane_width(&ty) => ty.with_element(lane),
                _ => ty,
            };
            args[index] = self.cast(&args[index], &wanted)?;
        }
        let types: Vec<Type> = args.iter().map(|arg| self.ty(arg)).collect();
        let ty = match (signature.infer(&types.iter().collect::<Vec<_>>()), result, signature.results) {
            (Some(ty), ..) => ty,
            (None, Some(ty), [Slot { kind: Kind::Float, .. }]) => self.float_type(ty)?,
            (None, Some(ty), [Slot { kind: Kind::Lanes | Kind::Number, .. }]) => {
                let lane = types[0].element().filter(|lane| lane.width() == lane_width(ty));
                lane.map_or(int_like(ty), |lane| ty.with_element(lane))
            }
            (None, Some(ty), [_]) => int_like(ty),
            (None, Some(second), _) => Type::structure([types[0].clone(), int_like(second)]),
            (None, None, _) => return Err(self.invalid(format!("{} needs the type of its result", op.name()))),
        };
        if op == Op::Select && ty.format().is_none() {
            flags = Flags::NONE;
        }
        Ok(Inst::new(op, ty, args).with_flags(flags))
    }

    pub fn apply(&mut self, op: Op, args: &[&Operand]) -> Result<Operand> {
        let inst = self.typed(op, Flags::NONE, args.iter().map(|arg| (*arg).clone()).collect(), None)?;
        self.step(inst)
    }

    pub fn member(&mut self, aggregate: &Operand, index: u32) -> Result<Operand> {
        let ty = self.ty(aggregate).member(&[index]).map_or(Type::Void, |(ty, _)| ty.clone());
        self.push(Inst { path: vec![index], ..Inst::new(Op::ExtractValue, ty, vec![aggregate.clone()]) })
    }

    /// Names a value after its register, unless it has a name.
    pub fn name(&mut self, value: &Operand, register: &str) {
        if let Operand::Inst(index) = value
            && self.function.body[*index].name.is_empty()
        {
            self.function.body[*index].name = register.trim_start_matches('%').into();
        }
    }

    /// The function without the steps that nothing needs. What can have undefined behaviour stays.
    pub fn finish(self) -> Function {
        let mut function = self.function;
        let count = function.results.len();
        let can_trap = |op: Op| matches!(op.effect(), Effect::MayTrap | Effect::Reads(_));
        let kept = (0..function.body.len()).filter(|index| can_trap(function.body[*index].op));
        let kept: Vec<_> = kept.map(|index| Output { name: String::new(), value: Operand::Inst(index) }).collect();
        function.results.extend(kept);
        function.remove_dead_code();
        function.results.truncate(count);
        function
    }
}
