//! Builds the instructions of a constant expression. All are total: none is poison or undefined behaviour, and
//! none depends on the floating-point mode. Where LLVM IR gives no value they follow SMT-LIB, as Alive does.

use super::{Builder, resizing};
use crate::rule::builtin::{Analysis, Builtin};
use crate::rule::syntax::{Expr, ExprKind};
use crate::rule::unify::Ty;
use crate::{Bits, Constant, Error, Inst, Lane, Op, Operand, Predicate, Result, Scalar, Type};

pub(super) use crate::formula::lane_width;

pub(super) fn splat(ty: &Type, bits: Bits) -> Operand {
    Constant::splat(ty.clone(), Lane::Bits(bits)).into()
}

pub(super) fn int(ty: &Type, value: i64) -> Operand {
    Constant::int(ty.clone(), value).into()
}

/// An integer literal. With `signed` it must keep its value as a signed number; otherwise either reading will do.
fn integer(text: &str, width: u32, signed: bool) -> Option<Bits> {
    if let Some(digits) = text.strip_prefix("0x") {
        return Bits::parse(digits, 16).filter(|bits| bits.significant_bits() <= width).map(|bits| bits.resize(width));
    }
    let magnitude = Bits::parse(text.trim_start_matches('-'), 10).filter(|bits| bits.significant_bits() <= width)?;
    let negative = text.starts_with('-');
    let bits = if negative { magnitude.resize(width).neg() } else { magnitude.resize(width) };
    (bits.is_negative() == negative || !signed).then_some(bits)
}

/// A count of bits that wrapped in a narrower type would silently change a condition.
fn holds_count(ty: &Type, most: u32, expr: &Expr) -> Result<()> {
    let fits = lane_width(ty) >= most || integer(&most.to_string(), lane_width(ty), true).is_some();
    if fits { Ok(()) } else { Err(Error::invalid(expr.at, format!("a count of up to {most} bits does not fit {ty}"))) }
}

fn fold(op: Op, a: &Operand, b: &Operand) -> Option<Bits> {
    let (a, b) = (a.constant()?.splat_bits()?, b.constant()?.splat_bits()?);
    let amount = b.saturated().min(a.width().into()) as u32;
    Some(match op {
        Op::Add => a.add(b),
        Op::Sub => a.sub(b),
        Op::Mul => a.mul(b),
        Op::UDiv => a.udiv(b),
        Op::SDiv if !b.is_zero() => a.sdiv(b),
        Op::Shl if amount < a.width() => a.shl(amount),
        Op::LShr if amount < a.width() => a.lshr(amount),
        _ => return None,
    })
}

impl Builder<'_> {
    pub fn value(&mut self, expr: &Expr) -> Result<Operand> {
        let ty = self.typed.resolve(expr.ty);
        match &expr.kind {
            _ if expr.is_condition() => return self.condition(expr, true),
            ExprKind::Value(name) | ExprKind::Constant(name) => return Ok(self.values[name.as_str()].clone()),
            ExprKind::Call(Builtin::Width) => {
                let width = lane_width(&self.typed.resolve(expr.args[0].ty));
                return holds_count(&ty, width, expr).map(|()| int(&ty, width.into()));
            }
            _ => {}
        }
        let mut args = expr.args.iter().map(|arg| self.value(arg)).collect::<Result<Vec<_>>>()?;
        self.at = expr.at;
        match &expr.kind {
            ExprKind::Number(number) => self.literal(expr, &number.to_string(), &ty),
            ExprKind::Literal(text) => self.literal(expr, text, &ty),
            ExprKind::Bool(truth) => Ok(int(&ty, (*truth).into())),
            ExprKind::Undef => Ok(Constant::splat(ty, Lane::Undef).into()),
            ExprKind::Poison => Ok(Constant::splat(ty, Lane::Poison).into()),
            ExprKind::Vector => self.vector(ty, args),
            ExprKind::Lane => self.lane(expr, ty, args),
            ExprKind::Negate if ty.format().is_some() => self.emit(Op::FNeg, ty, args),
            ExprKind::Negate => self.total(Op::Sub, int(&ty, 0), args.remove(0)),
            ExprKind::Complement => self.total(Op::Xor, args.remove(0), int(&ty, -1)),
            ExprKind::Binary(op) if ty.format().is_some() => self.float_arithmetic(*op, args, expr.varies),
            ExprKind::Binary(op) | ExprKind::Call(Builtin::Binary(op)) => {
                self.total(*op, args.remove(0), args.remove(0))
            }
            ExprKind::Choose => self.emit(Op::Select, ty, args),
            ExprKind::Call(builtin) => self.function_of(*builtin, &expr.args[0], args.remove(0), ty),
            _ => Ok(int(&ty, 0)),
        }
    }

    fn literal(&self, expr: &Expr, text: &str, ty: &Type) -> Result<Operand> {
        let is_inferred = matches!(expr.ty, Ty::Lanes(var) if self.typed.template.variables.is_inferred(var));
        let bits = match ty.format() {
            Some(format) => format.parse(text).map(|bits| Bits::new(format.width(), bits)),
            None => integer(text, lane_width(ty), is_inferred),
        };
        let shown: String = text.chars().take(40).collect();
        bits.map(|bits| splat(ty, bits)).ok_or_else(|| Error::invalid(expr.at, format!("{shown} does not fit {ty}")))
    }

    fn vector(&mut self, ty: Type, lanes: Vec<Operand>) -> Result<Operand> {
        match lanes.iter().map(|lane| Some(lane.constant()?.lanes[0].clone())).collect::<Option<Vec<_>>>() {
            Some(literals) => Ok(Constant::new(ty, literals).into()),
            None => self.emit(Op::BuildVector, ty, lanes),
        }
    }

    fn lane(&mut self, expr: &Expr, ty: Type, args: Vec<Operand>) -> Result<Operand> {
        let (count, index) = (self.type_of(&args[0]).lane_count(), args[1].clone());
        let literal = index.constant().and_then(Constant::splat_bits).map(Bits::saturated);
        if literal.is_some_and(|index| index >= count as u64) {
            return Err(Error::invalid(expr.args[1].at, format!("this index is not below the lane count, {count}")));
        }
        let lane = self.emit(Op::ExtractElement, ty.clone(), args)?;
        let index_ty = self.type_of(&index);
        let cannot_overrun = lane_width(&index_ty) < 32 && count >> lane_width(&index_ty) > 0;
        if literal.is_some() || expr.varies || cannot_overrun {
            return Ok(lane);
        }
        let is_inside = self.compare("ult", index, int(&index_ty, count as i64))?;
        self.select(is_inside, lane, int(&ty, 0))
    }

    fn function_of(&mut self, builtin: Builtin, written: &Expr, a: Operand, ty: Type) -> Result<Operand> {
        let from = self.type_of(&a);
        let width = i64::from(lane_width(&from));
        if let (Builtin::Log2, Some(format)) = (builtin, from.format()) {
            if written.varies {
                return Err(Error::unsupported(written.at, "log2 of a float that is no constant"));
            }
            holds_count(&ty, format.bias() as u32 + format.fraction_bits(), written)?;
            let exponent = self.exponent(a, format)?;
            return match resizing(&from, &ty) {
                Some(op) => self.emit(if op == Op::ZExt { Op::SExt } else { op }, ty, vec![exponent]),
                None => Ok(exponent),
            };
        }
        let number = match (builtin, ty.format()) {
            (Builtin::Abs, Some(_)) => return self.emit(Op::FAbs, ty, vec![a]),
            (Builtin::Cast(op), _) => return self.emit(op, ty, vec![a]),
            (Builtin::Splat, _) => return self.vector(ty.clone(), vec![a; ty.lane_count()]),
            (Builtin::Quiet, Some(format)) => {
                let bits = self.bits(a)?;
                let quiet_bit = splat(&self.type_of(&bits), Bits::new(format.width(), format.quiet_bit()));
                let quiet = self.total(Op::Or, bits, quiet_bit)?;
                return self.emit(Op::Bitcast, ty, vec![quiet]);
            }
            (Builtin::Abs, None) => self.count(Op::Abs, a)?,
            (Builtin::Count(op), _) => self.count(op, a)?,
            (Builtin::Log2, _) => self.integer_log2(a)?,
            (Builtin::Analysis(analysis), _) if written.varies => {
                let mut inputs = self.typed.template.inputs.iter();
                let index = inputs.position(|it| it.analysis == Some(analysis) && Some(&*it.name) == written.name());
                Operand::Param(index.expect("inference gave each analysis an input"))
            }
            (Builtin::Analysis(Analysis::Zeros), _) => self.total(Op::Xor, a, int(&from, -1))?,
            (Builtin::Analysis(Analysis::SignBits), _) => {
                let sign = self.total(Op::AShr, a.clone(), int(&from, width - 1))?;
                let magnitude = self.total(Op::Xor, a, sign)?;
                self.count(Op::Ctlz, magnitude)?
            }
            _ => a,
        };
        holds_count(&ty, lane_width(&from), written)?;
        match resizing(&from, &ty) {
            Some(op) => self.emit(op, ty, vec![number]),
            None => Ok(number),
        }
    }

    pub fn integer_log2(&mut self, a: Operand) -> Result<Operand> {
        let ty = self.type_of(&a);
        let nonzero = self.total(Op::Or, a, int(&ty, 1))?;
        let leading = self.count(Op::Ctlz, nonzero)?;
        self.total(Op::Sub, int(&ty, i64::from(lane_width(&ty)) - 1), leading)
    }

    /// `ctpop`, or an operation whose second operand says that no input is poison.
    pub fn count(&mut self, op: Op, a: Operand) -> Result<Operand> {
        let ty = self.type_of(&a);
        self.emit(op, ty, if op == Op::CtPop { vec![a] } else { vec![a, int(&Type::BOOL, 0)] })
    }

    /// Floats as integers; anything else as it is.
    pub fn bits(&mut self, a: Operand) -> Result<Operand> {
        let ty = self.type_of(&a);
        let Some(format) = ty.format() else { return Ok(a) };
        self.emit(Op::Bitcast, ty.with_element(Scalar::Int(format.width())), vec![a])
    }

    pub fn compare(&mut self, predicate: &str, a: Operand, b: Operand) -> Result<Operand> {
        let predicate = Predicate::parse(predicate, false).expect("callers name a predicate of icmp");
        let ty = self.type_of(&a).with_element(Scalar::BOOL);
        self.push(Inst::new(Op::ICmp, ty, vec![a, b]).with_predicate(predicate))
    }

    pub fn select(&mut self, condition: Operand, a: Operand, b: Operand) -> Result<Operand> {
        self.emit(Op::Select, self.type_of(&a), vec![condition, a, b])
    }

    /// A binary operation, with a value for oversized shifts, division by zero and division overflow.
    pub fn total(&mut self, op: Op, a: Operand, b: Operand) -> Result<Operand> {
        let ty = self.type_of(&a);
        if let Some(bits) = fold(op, &a, &b) {
            return Ok(splat(&ty, bits));
        }
        let width = lane_width(&ty);
        let last_bit = int(&ty, i64::from(width) - 1);
        match op {
            Op::Shl | Op::LShr => {
                let fits = self.compare("ule", b.clone(), last_bit)?;
                let shifted = self.emit(op, ty.clone(), vec![a, b])?;
                self.select(fits, shifted, int(&ty, 0))
            }
            Op::AShr => {
                let amount = self.total(Op::UMin, b, last_bit)?;
                self.emit(op, ty, vec![a, amount])
            }
            Op::UDiv | Op::URem | Op::SDiv | Op::SRem => self.divide(op, a, b),
            _ => self.emit(op, ty, vec![a, b]),
        }
    }

    fn divide(&mut self, op: Op, a: Operand, b: Operand) -> Result<Operand> {
        let ty = self.type_of(&a);
        let width = lane_width(&ty);
        if width == 1 && matches!(op, Op::SDiv | Op::SRem) {
            // No divisor of one bit is safe for a signed division, and the unsigned one gives the same bits.
            return self.divide(if op == Op::SDiv { Op::UDiv } else { Op::URem }, a, b);
        }
        let by_zero = self.compare("eq", b.clone(), int(&ty, 0))?;
        let mut traps = by_zero.clone();
        if matches!(op, Op::SDiv | Op::SRem) {
            let is_least = self.compare("eq", a.clone(), splat(&ty, Bits::sign_bit(width)))?;
            let by_minus_one = self.compare("eq", b.clone(), int(&ty, -1))?;
            let overflows = self.total(Op::And, is_least, by_minus_one)?;
            traps = self.total(Op::Or, traps, overflows)?;
        }
        let divisor = self.select(traps, int(&ty, 1), b)?;
        let result = self.emit(op, ty.clone(), vec![a.clone(), divisor])?;
        let instead = match op {
            Op::UDiv => int(&ty, -1),
            Op::SDiv => {
                let is_negative = self.compare("slt", a, int(&ty, 0))?;
                self.select(is_negative, int(&ty, 1), int(&ty, -1))?
            }
            _ => a,
        };
        self.select(by_zero, instead, result)
    }
}
