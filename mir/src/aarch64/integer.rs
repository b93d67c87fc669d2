//! Instructions on general registers. An opcode is a stem, `W` or `X`, and the form of its operands.

use super::flags::{OF_DIFFERENCE, OF_LOGIC, OF_SUM, OF_SUM_WITH_CARRY};
use super::reader::{Read, Reader, below, immediate, listed, size_of, stem_and_form};
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Formula, number};
use laneproof_ir::{Op, Operand, Result, Type};

/// Those whose operands are registers of the result's size.
const PLAIN: &[(&str, &str)] = &[
    ("MADD", "add(c, mul(a, b))"),
    ("MSUB", "sub(c, mul(a, b))"),
    ("SDIV", "aarch64_sdiv(a, b)"),
    ("UDIV", "aarch64_udiv(a, b)"),
    ("LSLV", "shl(a, amount(a, b))"),
    ("LSRV", "lshr(a, amount(a, b))"),
    ("ASRV", "ashr(a, amount(a, b))"),
    ("RORV", "fshr(a, a, b)"),
    ("CLZ", "ctlz(a, 0)"),
    ("CTZ", "cttz(a, 0)"),
    ("CLS", "sub(ctlz(xor(a, ashr(a, sub(w, 1))), 0), 1)"),
    ("CNT", "ctpop(a)"),
    ("ABS", "abs(a, 0)"),
    ("RBIT", "bitreverse(a)"),
    ("REV", "bswap(a)"),
    ("REV32", "t = bswap(a); fshr(t, t, 32)"),
    ("REV16", "m = 71777214294589695; or(shl(and(a, m), 8), and(lshr(a, 8), m))"),
    ("SMAX", "smax(a, b)"),
    ("SMIN", "smin(a, b)"),
    ("UMAX", "umax(a, b)"),
    ("UMIN", "umin(a, b)"),
];

/// Those of one size, with the sizes of their operands.
const LONG: &[(&str, (&[u32], &str))] = &[
    ("SMADDLrrr", (&[32, 32, 64], "add(c, mul(sext.i64(a), sext.i64(b)))")),
    ("UMADDLrrr", (&[32, 32, 64], "add(c, mul(zext.i64(a), zext.i64(b)))")),
    ("SMSUBLrrr", (&[32, 32, 64], "sub(c, mul(sext.i64(a), sext.i64(b)))")),
    ("UMSUBLrrr", (&[32, 32, 64], "sub(c, mul(zext.i64(a), zext.i64(b)))")),
    ("SMULHrr", (&[64, 64], "mulhs(a, b)")),
    ("UMULHrr", (&[64, 64], "mulhu(a, b)")),
];

const LOGIC: &[(&str, &str)] = &[
    ("AND ANDS", "and(a, b)"),
    ("BIC BICS", "and(a, not(b))"),
    ("ORR", "or(a, b)"),
    ("ORN", "or(a, not(b))"),
    ("EOR", "xor(a, b)"),
    ("EON", "xor(a, not(b))"),
];

/// What each gives when its condition fails.
const SELECTS: &[(&str, &str)] = &[("CSEL", "b"), ("CSINC", "add(b, 1)"), ("CSINV", "not(b)"), ("CSNEG", "sub(0, b)")];

/// A run of ones, rotated within an element and repeated: Arm's `DecodeBitMasks`.
pub(super) fn bit_mask(encoded: u32) -> Option<i64> {
    let (rotation, ones) = (encoded >> 6 & 63, encoded & 63);
    let size = 1u32 << (encoded >> 12 << 6 | !ones & 63).checked_ilog2()?;
    let (rotation, ones) = (rotation % size, ones % size + 1);
    let is_set = |bit: &u32| (bit + rotation) % size < ones;
    (ones < size).then(|| (0..64).filter(is_set).fold(0, |mask, bit| mask | 1 << bit))
}

impl<'t> Reader<'_, 't> {
    pub fn integer(&mut self, statement: &Statement<'t>) -> Read {
        let (name, form) = stem_and_form(statement.opcode);
        if let Some((sizes, formula)) = listed(LONG, statement.opcode) {
            statement.expect_operands(sizes.len())?;
            let operand = |(index, size): (usize, &u32)| self.operand(statement, index, &Type::int(*size));
            let operands = sizes.iter().enumerate().map(operand).collect::<Result<Vec<_>>>()?;
            let value = self.convert(formula, &operands, &Type::int(64))?;
            return self.define(statement, value);
        }
        if let ("MOV", "i32imm" | "i64imm") = (name, form) {
            let ty = Type::int(if form == "i32imm" { 32 } else { 64 });
            return self.define(statement, number(&ty, immediate(statement, 0, i64::MIN..=i64::MAX)?));
        }
        if name.starts_with("CRC32") && form == "rr" {
            let data = self.operand(statement, 1, &Type::int(if name.ends_with('X') { 64 } else { 32 }))?;
            let operands = [self.operand(statement, 0, &Type::int(32))?, data];
            let value = self.row(&format!("aarch64_{}", name.to_lowercase()), &operands, None)?;
            return self.define(statement, value);
        }
        let (Some(stem), Some(width)) = (name.strip_suffix(['W', 'X']), name.chars().last().and_then(size_of)) else {
            return Ok(None);
        };
        let ty = &Type::int(width);
        let value = match (stem, form) {
            ("ADD" | "ADDS" | "SUB" | "SUBS", "ri" | "rr" | "rs" | "rx" | "rx64") => {
                self.sum(statement, stem, form, ty)?
            }
            ("ADC" | "ADCS" | "SBC" | "SBCS", "r") => self.sum_with_carry(statement, stem, ty)?,
            ("CCMP" | "CCMN", "r" | "i") => {
                let b = if form == "r" {
                    self.operand(statement, 1, ty)?
                } else {
                    number(ty, immediate(statement, 1, 0..=31)?)
                };
                let operands = [self.operand(statement, 0, ty)?, b];
                return self
                    .set_flags_if(statement, if stem == "CCMP" { OF_DIFFERENCE } else { OF_SUM }, &operands)
                    .map(Some);
            }
            ("UBFM" | "SBFM" | "BFM", "ri") => self.bit_field(statement, stem, ty)?,
            ("EXTR", "rri") => {
                let (halves, low) = (self.operands(statement, 2, ty)?, below(statement, 2, width)?);
                self.compute("fshr(a, b, c)", &[&halves[0], &halves[1], &number(ty, low.into())])?
            }
            ("MOVZ" | "MOVN" | "MOVK", "i") => {
                let first = usize::from(stem == "MOVK");
                let (bits, low) = (immediate(statement, first, 0..=0xffff)?, below(statement, first + 1, width - 15)?);
                match stem {
                    "MOVK" => {
                        let kept = self.operand(statement, 0, ty)?;
                        self.builder().overwrite(&kept, low, &number(&Type::int(16), bits))?
                    }
                    _ => number(ty, if stem == "MOVN" { !(bits << low) } else { bits << low }),
                }
            }
            ("SMAX" | "SMIN" | "UMAX" | "UMIN", "ri") => {
                let (a, b) = (self.operand(statement, 0, ty)?, number(ty, immediate(statement, 1, -128..=255)?));
                self.compute(&format!("{}(a, b)", stem.to_lowercase()), &[&a, &b])?
            }
            _ => match (listed(LOGIC, stem), listed(SELECTS, stem), listed(PLAIN, stem), form) {
                (Some(formula), _, _, "ri" | "rr" | "rs") => {
                    let b = match form {
                        "ri" => {
                            number(ty, bit_mask(below(statement, 1, 1 << 13)?).ok_or_else(|| statement.malformed())?)
                        }
                        _ => self.second_operand(statement, form, ty)?,
                    };
                    let a = self.operand(statement, 0, ty)?;
                    let value = self.compute(formula, &[&a, &b])?;
                    if stem.ends_with('S') {
                        self.set_flags(OF_LOGIC, std::slice::from_ref(&value))?;
                    }
                    value
                }
                (_, Some(otherwise), _, "r") => {
                    let mut operands = self.operands(statement, 2, ty)?;
                    operands.push(self.holds(statement, 2)?);
                    self.convert(&format!("select(c, a, {otherwise})"), &operands, ty)?
                }
                (_, _, Some(formula), "r" | "rr" | "rrr") => {
                    statement.expect_operands(Formula::of_row(formula).operand_count())?;
                    let operands = self.operands(statement, statement.args.len(), ty)?;
                    self.convert(formula, &operands, ty)?
                }
                _ => return Ok(None),
            },
        };
        self.define(statement, value)
    }

    /// A register that may be shifted or extended, or an immediate that may be shifted.
    fn second_operand(&mut self, statement: &Statement, form: &str, ty: &Type) -> Result<Operand> {
        statement.expect_operands(if form == "rr" { 2 } else { 3 })?;
        match form {
            "rr" => self.operand(statement, 1, ty),
            "ri" => Ok(number(ty, immediate(statement, 1, 0..=4095)? << immediate(statement, 2, 0..=12)?)),
            "rs" => {
                let (value, how) = (self.operand(statement, 1, ty)?, below(statement, 2, 256)?);
                if how % 64 >= ty.width() {
                    return Err(statement.malformed());
                }
                let formula = ["shl(a, b)", "lshr(a, b)", "ashr(a, b)", "fshr(a, a, b)"][how as usize / 64];
                self.compute(formula, &[&value, &number(ty, (how % 64).into())])
            }
            _ => {
                let size = if form == "rx64" { 64 } else { 32 };
                let (value, how) = (self.operand(statement, 1, &Type::int(size))?, below(statement, 2, 64)?);
                let low = self.builder().resize(&value, size.min(8 << (how / 8 % 4)), Op::ZExt)?;
                let extended = self.builder().resize(&low, ty.width(), if how >= 32 { Op::SExt } else { Op::ZExt })?;
                self.builder().apply(Op::Shl, &[&extended, &number(ty, (how % 8).into())])
            }
        }
    }

    fn sum(&mut self, statement: &Statement, stem: &str, form: &str, ty: &Type) -> Result<Operand> {
        let a = self.general(&statement.arg(0)?, ty.width())?;
        if statement.opcode == "ADDXri" && statement.arg(1)?.reference().is_some() {
            immediate(statement, 2, 0..=0)?;
            return self.within_page(&a, &statement.arg(1)?);
        }
        let b = self.second_operand(statement, form, ty)?;
        let (op, flags) = if stem.starts_with("ADD") { (Op::Add, OF_SUM) } else { (Op::Sub, OF_DIFFERENCE) };
        if stem.ends_with('S') {
            self.set_flags(flags, &[a.clone(), b.clone()])?;
        }
        self.builder().apply(op, &[&a, &b])
    }

    fn sum_with_carry(&mut self, statement: &Statement, stem: &str, ty: &Type) -> Result<Operand> {
        let mut operands = self.operands(statement, 2, ty)?;
        if stem.starts_with("SBC") {
            operands[1] = self.compute("not(a)", &[&operands[1]])?;
        }
        operands.push(self.carry()?);
        if stem.ends_with('S') {
            self.set_flags(OF_SUM_WITH_CARRY, &operands)?;
        }
        self.convert("add_carry(a, b, c)", &operands, ty)
    }

    /// The bits up to `top` of the source, rotated right.
    fn bit_field(&mut self, statement: &Statement, stem: &str, ty: &Type) -> Result<Operand> {
        let (first, width) = (usize::from(stem == "BFM"), ty.width());
        let source = self.operand(statement, first, ty)?;
        let (rotation, top) = (below(statement, first + 1, width)?, below(statement, first + 2, width)?);
        let (from, to) = if top >= rotation { (rotation, 0) } else { (0, width - rotation) };
        let field = self.builder().slice(&source, from, &Type::int(top + 1 - from))?;
        if stem == "BFM" {
            let kept = self.operand(statement, 0, ty)?;
            return self.builder().overwrite(&kept, to, &field);
        }
        let extended = self.builder().resize(&field, width, if stem == "SBFM" { Op::SExt } else { Op::ZExt })?;
        self.builder().apply(Op::Shl, &[&extended, &number(ty, to.into())])
    }
}
