//! Builds the instructions of a precondition.
//!
//! A condition on a run-time value is a question to an analysis, which may answer "no" whatever the truth is. So
//! "yes" is an [`Op::Known`] fact, and "no" tells nothing: under a negation the question is left out.

use super::value::{int, lane_width, splat};
use super::{Builder, Setting};
use crate::rule::builtin::{Analysis, Builtin};
use crate::rule::syntax::{Expr, ExprKind};
use crate::rule::typed::Typed;
use crate::{Bits, Error, Flags, Inst, Op, Operand, Result, Scalar, Type, class};

/// The value of a condition, if it needs no input. `positive` is false under an odd number of negations.
pub(in crate::rule) fn decided(typed: Typed, setting: Option<Setting>, expr: &Expr, positive: bool) -> Option<bool> {
    match &expr.kind {
        ExprKind::Bool(truth) => Some(*truth),
        ExprKind::Not => decided(typed, setting, &expr.args[0], !positive).map(|truth| !truth),
        ExprKind::All | ExprKind::Any => {
            let neutral = expr.kind == ExprKind::All;
            let parts: Vec<_> = expr.args.iter().map(|part| decided(typed, setting, part, positive)).collect();
            let is_settled = parts.iter().all(Option::is_some);
            if parts.contains(&Some(!neutral)) { Some(!neutral) } else { is_settled.then_some(neutral) }
        }
        ExprKind::Target(set) => Some(setting?.target.is_some_and(|target| set.contains(target))),
        ExprKind::Mode(bit) => {
            let Setting { target, mode } = setting?;
            Some(target.and_then(|target| target.mode_bit(bit.name)).is_some_and(|bit| bit.is_on(&mode)))
        }
        ExprKind::Call(Builtin::LittleEndian) => Some(!setting?.target.is_some_and(|target| target.big_endian)),
        ExprKind::Call(Builtin::Denormals(wanted)) => {
            Some(setting?.mode.denormals(typed.resolve(expr.args[0].ty).format()?) == *wanted)
        }
        ExprKind::Call(Builtin::OneUse) => Some(positive),
        _ => (expr.varies && !positive).then_some(false),
    }
}

impl Builder<'_> {
    /// Splits a precondition into what must be true, and what must have one use.
    pub fn conjuncts(&mut self, expr: &Expr, conditions: &mut Vec<Operand>, one_use: &mut Vec<Operand>) -> Result<()> {
        match expr.kind {
            ExprKind::All => expr.args.iter().try_for_each(|part| self.conjuncts(part, conditions, one_use))?,
            ExprKind::Call(Builtin::OneUse) => one_use.push(self.value(&expr.args[0])?),
            _ if decided(self.typed, self.setting, expr, true) == Some(true) => {}
            _ => conditions.push(self.condition(expr, true)?),
        }
        Ok(())
    }

    /// One `i1`, which is never poison.
    pub fn condition(&mut self, expr: &Expr, positive: bool) -> Result<Operand> {
        if let Some(truth) = decided(self.typed, self.setting, expr, positive) {
            return Ok(int(&Type::BOOL, truth.into()));
        }
        let lanes = match &expr.kind {
            ExprKind::Not => {
                let truth = self.condition(&expr.args[0], !positive)?;
                return self.not(truth);
            }
            ExprKind::All | ExprKind::Any => return self.junction(expr, positive),
            // These are undecided only while types are being checked.
            ExprKind::Target(_) | ExprKind::Mode(_) | ExprKind::Call(Builtin::LittleEndian | Builtin::Denormals(_)) => {
                return Ok(int(&Type::BOOL, 1));
            }
            ExprKind::Compare(predicate) => {
                let (a, b) = (self.value(&expr.args[0])?, self.value(&expr.args[1])?);
                self.at = expr.at;
                self.comparison(predicate, a, b, expr.varies)?
            }
            ExprKind::Call(builtin) if builtin.is_condition() => {
                let args = expr.args.iter().map(|arg| self.value(arg)).collect::<Result<Vec<_>>>()?;
                self.at = expr.at;
                match builtin {
                    Builtin::Class(classes) if self.rests_on_a_choice(*classes, &args[0]) => {
                        let what = "a question about signaling NaNs or denormals in what arithmetic made";
                        return Err(Error::unsupported(expr.at, what));
                    }
                    Builtin::PowerOfTwo { .. } | Builtin::ExactInverse
                        if expr.varies && self.type_of(&args[0]).format().is_some() =>
                    {
                        return Err(Error::unsupported(expr.at, "this question about a float that is no constant"));
                    }
                    Builtin::NotUndef => return self.is_steady(args[0].clone()),
                    Builtin::NotPoison => return self.emit(Op::NotPoison, Type::BOOL, args),
                    Builtin::NotUndefOrPoison => return self.is_plain(args[0].clone()),
                    _ => self.test(*builtin, args)?,
                }
            }
            _ => self.value(expr)?,
        };
        if expr.varies || self.type_of(&lanes).shape().is_some() { self.known(lanes) } else { Ok(lanes) }
    }

    /// Whether a free choice of the before side can decide if `value` is in `classes`. A compiler's analysis says yes
    /// where the hardware quiets or flushes, but the proof would leave out each input on which the language need not.
    fn rests_on_a_choice(&self, classes: u16, value: &Operand) -> bool {
        let tells = |one: u16, other: u16| (classes & one == 0) != (classes & other == 0);
        if !tells(class::SIGNALING_NAN, class::QUIET_NAN) && classes != class::ALL & !class::DENORMAL {
            return false;
        }
        let mut is_computed = Vec::new();
        let was = |is_computed: &[bool], value: &Operand| matches!(value, Operand::Inst(index) if is_computed[*index]);
        for inst in &self.function.body {
            let keeps_bits = matches!(inst.op, Op::FNeg | Op::FAbs | Op::CopySign | Op::Select | Op::VSelect);
            let computes = inst.ty.format().is_some() && inst.op.flags().contains(Flags::NNAN) && !keeps_bits;
            is_computed.push(computes || inst.args.iter().any(|arg| was(&is_computed, arg)));
        }
        was(&is_computed, value)
    }

    fn junction(&mut self, expr: &Expr, positive: bool) -> Result<Operand> {
        let op = if expr.kind == ExprKind::All { Op::And } else { Op::Or };
        let mut whole = None;
        for part in &expr.args {
            if decided(self.typed, self.setting, part, positive).is_none() {
                let part = self.condition(part, positive)?;
                whole = Some(if let Some(whole) = whole { self.total(op, whole, part)? } else { part });
            }
        }
        Ok(whole.expect("an undecided condition has an undecided part"))
    }

    fn not(&mut self, truth: Operand) -> Result<Operand> {
        let ones = int(&self.type_of(&truth), -1);
        self.total(Op::Xor, truth, ones)
    }

    fn known(&mut self, lanes: Operand) -> Result<Operand> {
        self.emit(Op::Known, Type::BOOL, vec![lanes])
    }

    /// Any two uses see the same bits, in the lanes that are not poison.
    fn is_steady(&mut self, a: Operand) -> Result<Operand> {
        let bits = self.bits(a)?;
        let same = self.compare("eq", bits.clone(), bits)?;
        self.known(same)
    }

    fn is_plain(&mut self, a: Operand) -> Result<Operand> {
        let not_poison = self.emit(Op::NotPoison, Type::BOOL, vec![a.clone()])?;
        let not_undef = self.is_steady(a)?;
        self.total(Op::And, not_poison, not_undef)
    }

    pub fn in_class(&mut self, a: Operand, classes: u16) -> Result<Operand> {
        let ty = self.type_of(&a).with_element(Scalar::BOOL);
        self.emit(Op::IsFPClass, ty, vec![a, int(&Type::int(32), classes.into())])
    }

    /// Floats are equal if their bits are, and ordered by value. An `fcmp` would depend on the denormal mode.
    fn comparison(&mut self, predicate: &str, a: Operand, b: Operand, varies: bool) -> Result<Operand> {
        if self.type_of(&a).format().is_none() || matches!(predicate, "eq" | "ne") {
            let (a, b) = (self.bits(a)?, self.bits(b)?);
            return self.compare(predicate, a, b);
        }
        if varies {
            return Err(Error::unsupported(self.at, "an ordering of floats that are not constants"));
        }
        let ((a, a_is_number), (b, b_is_number)) = (self.rank(a)?, self.rank(b)?);
        let are_numbers = self.total(Op::And, a_is_number, b_is_number)?;
        let in_order = self.compare(predicate, a, b)?;
        self.total(Op::And, are_numbers, in_order)
    }

    /// An integer that orders as the float does, and whether the float is not NaN.
    fn rank(&mut self, a: Operand) -> Result<(Operand, Operand)> {
        let bits = self.bits(a.clone())?;
        let ty = self.type_of(&bits);
        let is_negative = self.compare("slt", bits.clone(), int(&ty, 0))?;
        let negated = self.total(Op::Sub, splat(&ty, Bits::sign_bit(lane_width(&ty))), bits.clone())?;
        Ok((self.select(is_negative, negated, bits)?, self.in_class(a, class::ALL & !class::NAN)?))
    }

    /// A predicate, lane by lane. Each argument that may be a value is read once, since two reads of undef differ.
    fn test(&mut self, builtin: Builtin, args: Vec<Operand>) -> Result<Operand> {
        let (a, b) = (args[0].clone(), args[args.len() - 1].clone());
        let ty = self.type_of(&a);
        match (builtin, ty.format()) {
            (Builtin::PowerOfTwo { or_zero }, Some(format)) => return self.is_float_power_of_two(a, format, or_zero),
            (Builtin::ExactInverse, Some(format)) => return self.has_exact_inverse(a, format),
            _ => {}
        }
        let (zero, one, width) = (int(&ty, 0), int(&ty, 1), lane_width(&ty));
        match builtin {
            Builtin::Class(classes) => self.in_class(a, classes),
            Builtin::PowerOfTwo { or_zero } => {
                let ones = self.count(Op::CtPop, a)?;
                self.compare(if or_zero { "ule" } else { "eq" }, ones, one)
            }
            Builtin::SignBit => self.compare("eq", a, splat(&ty, Bits::sign_bit(width))),
            Builtin::MaskedZero => {
                let masked = self.total(Op::And, a, b)?;
                self.compare("eq", masked, zero)
            }
            Builtin::ShiftedMask => {
                let below = self.total(Op::Sub, a.clone(), one.clone())?;
                let filled = self.total(Op::Or, a.clone(), below)?;
                let carry = self.total(Op::Add, filled.clone(), one)?;
                let is_run = self.test(Builtin::MaskedZero, vec![filled, carry])?;
                let is_nonzero = self.compare("ne", a, zero)?;
                self.total(Op::And, is_run, is_nonzero)
            }
            Builtin::NoOverflow(op) => {
                let flags = ty.with_element(Scalar::BOOL);
                let pair = self.emit(op, Type::structure([ty, flags.clone()]), args)?;
                let overflows = self.push(Inst { path: vec![1], ..Inst::new(Op::ExtractValue, flags, vec![pair]) })?;
                self.not(overflows)
            }
            Builtin::NoShiftOverflow => {
                let (room, amount) = (self.count(Op::Ctlz, a)?, self.total(Op::UMin, b, int(&ty, width.into()))?);
                self.compare("uge", room, amount)
            }
            _ => self.compare("eq", a, b),
        }
    }

    /// What makes `answer` a right answer of the analysis about `subject`.
    pub fn answers(&mut self, analysis: Analysis, answer: Operand, subject: Operand) -> Result<Vec<Operand>> {
        let ty = self.type_of(&subject);
        let facts = match analysis {
            Analysis::Zeros => vec![self.test(Builtin::MaskedZero, vec![subject, answer])?],
            Analysis::Ones => {
                let masked = self.total(Op::And, subject, answer.clone())?;
                vec![self.compare("eq", masked, answer)?]
            }
            Analysis::SignBits => {
                let (one, width) = (int(&ty, 1), int(&ty, lane_width(&ty).into()));
                let low_bits = self.total(Op::Sub, width.clone(), answer)?;
                let bias = self.total(Op::Shl, one.clone(), low_bits.clone())?;
                let biased = self.total(Op::Add, subject, bias)?;
                let top = self.total(Op::LShr, biased, low_bits.clone())?;
                vec![self.compare("ult", low_bits, width)?, self.compare("ule", top, one)?]
            }
        };
        facts.into_iter().map(|fact| self.known(fact)).collect()
    }
}
