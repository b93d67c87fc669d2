//! Scalar floating point. An opcode is a stem, a letter for each size, and the form of its operands.

use super::flags::OF_FLOATS;
use super::reader::{Read, Reader, below, immediate, ints, listed, size_of, stem_and_form};
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Formula, number};
use laneproof_ir::{Format, Op, Operand, Result, Scalar, Type};

/// These stems are NEON's too.
pub(super) const ARITHMETIC: &[(&str, &str)] = &[
    ("FADD", "fadd(a, b)"),
    ("FSUB", "fsub(a, b)"),
    ("FMUL", "fmul(a, b)"),
    ("FDIV", "fdiv(a, b)"),
    ("FNMUL", "fneg(fmul(a, b))"),
    ("FMAX", "aarch64_fmax(a, b)"),
    ("FMIN", "aarch64_fmin(a, b)"),
    ("FMAXNM", "fmaxnm(a, b)"),
    ("FMINNM", "fminnm(a, b)"),
    ("FMADD", "fma(a, b, c)"),
    ("FMSUB", "fma(fneg(a), b, c)"),
    ("FNMADD", "fma(fneg(a), b, fneg(c))"),
    ("FNMSUB", "fma(a, b, fneg(c))"),
    ("FMOV", "a"),
    ("FABS", "fabs(a)"),
    ("FNEG", "fneg(a)"),
    ("FSQRT", "sqrt(a)"),
    ("FRINTA", "round(a)"),
    ("FRINTM", "floor(a)"),
    ("FRINTP", "ceil(a)"),
    ("FRINTZ", "ftrunc(a)"),
    ("FRINTN FRINTX FRINTI", "roundeven(a)"),
];

/// The float that eight bits stand for: Arm's `VFPExpandImm`.
pub(super) fn expanded(bits: u32, width: u32) -> Option<i64> {
    let magnitude = f64::from(16 + bits % 16) / 16.0 * 2f64.powi(((bits / 16 % 8) ^ 4) as i32 - 3);
    Some(Format::of_width(width)?.round(if bits >= 128 { -magnitude } else { magnitude }) as i64)
}

/// Takes the letter of a floating-point register off the end.
fn sized(name: &str) -> Option<(&str, u32)> {
    Some((name.strip_suffix(['H', 'S', 'D'])?, size_of(name.chars().last()?)?))
}

impl<'t> Reader<'_, 't> {
    pub fn float(&mut self, statement: &Statement<'t>) -> Read {
        let (name, form) = stem_and_form(statement.opcode);
        let (name, form) = name.strip_suffix('0').filter(|_| form.is_empty()).map_or((name, form), |name| (name, "0"));
        if let Some(value) = self.transfer(statement)? {
            return self.define(statement, value);
        }
        let Some((stem, width)) = sized(name) else { return Ok(None) };
        let ty = &Type::int(width);
        let value = match (stem, form, listed(ARITHMETIC, stem)) {
            ("FMOV", "0", _) => number(ty, 0),
            ("FMOV", "i", _) => number(ty, expanded(below(statement, 0, 256)?, width).expect("it is a float")),
            ("FCMP" | "FCMPE", "rr" | "ri", _) => {
                let b = if form == "rr" { self.operand(statement, 1, ty)? } else { number(ty, 0) };
                let operands = [self.operand(statement, 0, ty)?, b];
                return self.set_flags(OF_FLOATS, &operands).map(Some);
            }
            ("FCCMP" | "FCCMPE", "rr", _) => {
                let operands = self.operands(statement, 2, ty)?;
                return self.set_flags_if(statement, OF_FLOATS, &operands).map(Some);
            }
            ("FCSEL", "rrr", _) => {
                let (arms, holds) = (self.operands(statement, 2, ty)?, self.holds(statement, 2)?);
                self.builder().apply(Op::Select, &[&holds, &arms[0], &arms[1]])?
            }
            (_, "r" | "rr" | "rrr", Some(formula)) => {
                statement.expect_operands(Formula::of_row(formula).operand_count())?;
                let operands = self.operands(statement, statement.args.len(), ty)?;
                self.convert(formula, &operands, ty)?
            }
            ("FCVTH" | "FCVTS" | "FCVTD", "r", _) => {
                let (a, (_, to)) = (self.operand(statement, 0, ty)?, sized(stem).expect("it ends in a size"));
                self.convert(if to > width { "fpext.r(a)" } else { "fptrunc.r(a)" }, &[a], &Type::int(to))?
            }
            (_, "r" | "ri", _) => match self.integer_conversion(statement, stem, width)? {
                Some(value) => value,
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        self.define(statement, value)
    }

    /// A move between the two register files, or a conversion to bfloat.
    fn transfer(&mut self, statement: &Statement) -> Result<Option<Operand>> {
        let (from, to) = match statement.opcode {
            "FMOVWSr" | "FMOVSWr" => (32, 32),
            "FMOVXDr" | "FMOVDXr" => (64, 64),
            "FMOVWHr" => (32, 16),
            "FMOVXHr" => (64, 16),
            "FMOVHWr" => (16, 32),
            "FMOVHXr" => (16, 64),
            "FMOVDXHighr" => {
                let halves = self.operand(statement, 0, &ints(2, 64))?;
                return self.builder().lane(&halves, 1).map(Some);
            }
            "BFCVT" => {
                let single = self.operand(statement, 0, &Type::int(32))?;
                return self.convert("fptrunc.r(a)", &[single], &Scalar::Float(Format::BFloat).into()).map(Some);
            }
            _ => return Ok(None),
        };
        let value = self.operand(statement, 0, &Type::int(from))?;
        self.builder().resize(&value, to, Op::ZExt).map(Some)
    }

    /// `stem` ends in `U` for an integer or `S` for a number with a point, and then in the size of that.
    fn integer_conversion(&mut self, statement: &Statement, stem: &str, width: u32) -> Result<Option<Operand>> {
        let Some(name) = stem.strip_suffix(['W', 'X']).and_then(|rest| rest.strip_suffix(['U', 'S'])) else {
            return Ok(None);
        };
        let (integer, float) = (Type::int(if stem.ends_with('W') { 32 } else { 64 }), Type::int(width));
        let has_point = stem[name.len()..].starts_with('S');
        statement.expect_operands(1 + usize::from(has_point))?;
        let scale = has_point.then(|| immediate(statement, 1, 1..=integer.width().into())).transpose()?;
        let scale = scale.map(|bits| format!("{:.1}", 2f64.powi(bits as i32)));
        let sign = if name.starts_with('U') || name.ends_with('U') { 'u' } else { 's' };
        let (formula, from, to) = match (name, scale) {
            ("SCVTF" | "UCVTF", None) => (format!("{sign}itofp.r(a)"), integer, float),
            ("SCVTF" | "UCVTF", Some(scale)) if width > 16 => {
                (format!("fdiv({sign}itofp.r(a), {scale})"), integer, float)
            }
            ("FCVTZS" | "FCVTZU", Some(scale)) if width > 16 => {
                (format!("fpto{sign}i_sat.r(fmul(a, {scale}))"), float, integer)
            }
            (_, None) if name.starts_with("FCVT") => {
                let value = self.operand(statement, 0, &float)?;
                return self.row(&format!("neon_{}", name.to_lowercase()), &[value], Some(&integer)).map(Some);
            }
            _ => return Ok(None),
        };
        let value = self.operand(statement, 0, &from)?;
        self.convert(&formula, &[value], &to).map(Some)
    }
}
