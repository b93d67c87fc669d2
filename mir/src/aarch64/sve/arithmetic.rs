//! The SVE instructions that mean the row of their intrinsic, whose operands are theirs in the same order. An opcode
//! is a stem, letters for its operands, the size of a lane, and for a pseudo what the lanes that are off hold.

use super::opcodes::means_a_row;
use super::values::{arbitrary, spread};
use crate::aarch64::float::expanded;
use crate::aarch64::integer::bit_mask;
use crate::aarch64::reader::{Read, Reader, below, immediate, listed, size_of};
use crate::lift::Rest;
use crate::text::syntax::Statement;
use laneproof_ir::formula::{int_like, lane_width, number};
use laneproof_ir::row::{self, Form, Row};
use laneproof_ir::{Format, Op, Operand, Result, Scalar, Type};

/// The stems whose row has another name.
const RENAMED: &[(&str, &str)] = &[
    ("FCMEQ", "fcmpeq"),
    ("FCMNE", "fcmpne"),
    ("FCMGE FCMLE", "fcmpge"),
    ("FCMGT FCMLT", "fcmpgt"),
    ("FCMUO", "fcmpuo"),
    ("CMPLE", "cmpge"),
    ("CMPLT", "cmpgt"),
    ("CMPLS", "cmphs"),
    ("CMPLO", "cmphi"),
    ("CPY FCPY", "dup"),
    ("DUP FDUP", "dup_x"),
    ("CADD", "cadd_x"),
    ("CMLA", "cmla_x"),
    ("FRECPS", "frecps_x"),
    ("FRSQRTS", "frsqrts_x"),
];

/// The compares whose row takes the two sides in the other order.
const SWAPPED: [&str; 6] = ["FCMLE", "FCMLT", "CMPLE", "CMPLT", "CMPLS", "CMPLO"];

/// The floats that an immediate of 0 or 1 picks from.
const FLOAT_CHOICES: &[(&str, [f64; 2])] =
    &[("FADD FSUB FSUBR", [0.5, 1.0]), ("FMUL", [0.5, 2.0]), ("FMAX FMIN FMAXNM FMINNM", [0.0, 1.0])];

const BITWISE: [&str; 10] = ["AND", "ORR", "EOR", "BIC", "EOR3", "BCAX", "BSL", "BSL1N", "BSL2N", "NBSL"];

struct Opcode<'t> {
    stem: &'t str,
    letters: &'t str,
    row: &'static Row,
    /// `None` if the opcode does not say.
    width: Option<u32>,
    /// What a pseudo leaves in the lanes that are off.
    inactive: Option<Rest>,
}

/// The row of a conversion between lanes of two sizes, such as `sve_fcvtzs_i32f64`.
fn conversion(stem: &str, from: u32, to: u32) -> String {
    let (source, result) = (if stem.ends_with("CVTF") { 'i' } else { 'f' }, if stem.contains('Z') { 'i' } else { 'f' });
    format!("_{result}{to}{source}{from}")
}

fn decode(opcode: &str) -> Option<Opcode<'_>> {
    let mut parts = Some(opcode).filter(|opcode| means_a_row(opcode))?.split('_').peekable();
    let (stem, is_wide) = (parts.next()?, parts.next_if_eq(&"WIDE").is_some());
    let letters = if stem == "PTRUE" { "" } else { parts.next()? };
    let sizes = parts.next_if(|part| !["UNDEF", "ZERO"].contains(part)).unwrap_or_default();
    let inactive = parts.next_if(|part| ["UNDEF", "ZERO"].contains(part));
    let size = |text: &str| text.chars().next().filter(|letter| "BHSD".contains(*letter)).and_then(size_of);
    let (from, to) = sizes.split_once("to").map_or((None, size(sizes)), |(from, to)| (size(from), size(to)));
    let name = listed(RENAMED, stem).filter(|_| !is_wide).map_or(stem.to_lowercase(), |name| name.to_string());
    let suffix = match (letters, from, to) {
        _ if is_wide => "_wide".into(),
        (_, Some(from), Some(to)) if stem.contains("CVT") && from != to => conversion(stem, from, to),
        ("PPzPP" | "PPzP", ..) => "_z".into(),
        ("PPP" | "PP", _, Some(width @ 16..)) => format!("_b{width}"),
        ("ZZZI" | "ZZZZI", ..) if stem != "XAR" => "_lane".into(),
        ("RPZ" | "VPZ", ..) if stem.starts_with("CLAST") => "_n".into(),
        _ => String::new(),
    };
    let row = row::named(&format!("sve_{name}{suffix}"))?;
    let inactive = inactive.map(|word| if word == "ZERO" { Rest::Zeros } else { Rest::Arbitrary });
    Some(Opcode { stem, letters, row, width: to, inactive })
}

fn is_predicate(ty: &Type) -> bool {
    ty.is_scalable() && lane_width(ty) == 1
}

/// The size that an opcode states for this form: that of the first of its vectors, else of its predicates' lanes.
fn width_of(form: &Form) -> u32 {
    let mut vectors: Vec<&Type> = [&form.result].into_iter().chain(&form.args).filter(|ty| ty.is_scalable()).collect();
    vectors.sort_by_key(|ty| is_predicate(ty));
    vectors.first().map_or(0, |ty| 128 / ty.lane_count() as u32)
}

impl<'t> Reader<'_, 't> {
    fn form(&mut self, statement: &Statement, opcode: &Opcode) -> Result<&'static Form> {
        let width = match opcode.width {
            Some(width) => width,
            None if opcode.letters == "ZI" => 64,
            // Any lanes will do, and those that an operand has are the easiest.
            None if BITWISE.contains(&opcode.stem) && opcode.letters.starts_with('Z') => {
                let first = self.scalable_register(statement, 0)?;
                lane_width(&self.builder().ty(&first)).clamp(8, 64)
            }
            None => 8,
        };
        let fits = |form: &&Form| {
            let has_scalars =
                |letters: &str, width| !opcode.letters.ends_with(letters) || form.args[0].width() == width;
            let has_class = form.result.is_scalable() && is_predicate(&form.result) == opcode.letters.starts_with('P');
            let has_width = match opcode.stem.starts_with("PUNPK") {
                true => form.args[0].lane_count() == 16,
                false => width_of(form) == width || opcode.row.forms.len() == 1,
            };
            let is_while = opcode.stem.starts_with("WHILE");
            has_width
                && (has_class || !form.result.is_scalable() || opcode.stem == "PTRUE")
                && (!is_while || has_scalars("WW", 32) && has_scalars("XX", 64))
        };
        opcode.row.forms.iter().find(fits).ok_or_else(|| statement.unsupported())
    }

    /// The bits of the immediate at `*next`, for a lane of `width` bits. Moves on past it.
    fn lane_immediate(&mut self, statement: &Statement, opcode: &Opcode, next: &mut usize, width: u32) -> Result<i64> {
        let (index, malformed) = (std::mem::replace(next, *next + 1), || statement.malformed());
        if let Some(choices) = listed(FLOAT_CHOICES, opcode.stem) {
            let choice = choices[below(statement, index, 2)? as usize];
            return Format::of_width(width).map(|format| format.round(choice) as i64).ok_or_else(malformed);
        }
        let mut shift = || {
            *next += 1;
            immediate(statement, index + 1, 0..=8)
        };
        match (opcode.stem, opcode.letters) {
            ("AND" | "ORR" | "EOR", "ZI") => bit_mask(below(statement, index, 1 << 13)?).ok_or_else(malformed),
            ("FDUP" | "FCPY", _) => expanded(below(statement, index, 256)?, width).ok_or_else(malformed),
            ("DUP" | "CPY", _) => Ok(i64::from(immediate(statement, index, -128..=255)? as i8) << shift()?),
            ("ADD" | "SUB" | "SUBR" | "UQADD" | "UQSUB", "ZI") => Ok(immediate(statement, index, 0..=255)? << shift()?),
            // The immediate is unsigned, though the lanes are not.
            ("SQADD" | "SQSUB", "ZI") => Some(immediate(statement, index, 0..=255)? << shift()?)
                .filter(|value| value >> (width - 1) == 0)
                .ok_or_else(|| statement.unsupported()),
            (stem, _) if stem.starts_with('F') => Err(statement.unsupported()),
            _ => immediate(statement, index, -128..=255),
        }
    }

    fn row_operands(&mut self, statement: &Statement, opcode: &Opcode, form: &Form) -> Result<Vec<Operand>> {
        let is_unpredicated = opcode.letters.starts_with('Z') && !opcode.letters.contains('P');
        let (mut operands, mut next) = (Vec::new(), 0);
        for (index, (ty, literals)) in form.args.iter().zip(&form.literals).enumerate() {
            let is_immediate = statement.args.get(next).is_some_and(|word| word.number().is_ok());
            let operand = match index {
                0 if is_unpredicated && is_predicate(ty) => number(ty, 1),
                0 if opcode.letters.starts_with("ZPz") => number(ty, 0),
                2 if opcode.letters == "PPzZ0" => number(ty, 0),
                _ if is_immediate && literals.is_empty() => {
                    number(ty, self.lane_immediate(statement, opcode, &mut next, lane_width(ty))?)
                }
                _ => {
                    next += 1;
                    // An angle is given by its place among those that are allowed.
                    let is_angle = literals.len() > 1;
                    match (literals.is_empty(), ty.is_scalable()) {
                        (true, true) => self.scalable(statement, next - 1, ty)?,
                        (true, false) => self.lifter.source(&statement.arg(next - 1)?, 0, ty)?,
                        (false, _) if is_angle => number(
                            ty,
                            *literals[below(statement, next - 1, literals.len() as u32)? as usize].start() as i64,
                        ),
                        (false, _) => number(ty, immediate(statement, next - 1, 0..=255)?),
                    }
                }
            };
            operands.push(operand);
        }
        if SWAPPED.contains(&opcode.stem) && !opcode.row.name.ends_with("wide") {
            operands.swap(1, 2);
        }
        if next == statement.args.len() { Ok(operands) } else { Err(statement.unsupported()) }
    }

    pub(super) fn scalable_arithmetic(&mut self, statement: &Statement<'t>) -> Read {
        let Some(opcode) = decode(statement.opcode) else { return Ok(None) };
        let form = self.form(statement, &opcode)?;
        let operands = self.row_operands(statement, &opcode, form)?;
        let mut value = self.builder().row(opcode.row, &operands, Some(&form.result))?;
        let mask = form.args.iter().position(is_predicate).map(|index| &operands[index]);
        if let (Some(rest), Some(mask)) = (opcode.inactive, mask) {
            let lanes = self.builder().ty(mask).lane_count() as u32;
            let ty = int_like(&self.builder().ty(mask).with_element(Scalar::Int(128 / lanes)));
            let other = if rest == Rest::Zeros { number(&ty, 0) } else { arbitrary(self.builder(), &ty)? };
            let bits = super::values::as_type(self.builder(), &value, &ty)?;
            value = self.builder().apply(Op::Select, &[mask, &bits, &other])?;
        }
        if statement.implicit_defs.iter().any(|def| def.text == "$nzcv") {
            match mask {
                Some(mask) if opcode.stem.starts_with("CMP") => self.test_predicate(mask, &value)?,
                None if opcode.stem.starts_with("WHILE") => self.test_predicate(&number(&form.result, 1), &value)?,
                _ => return Err(statement.unsupported()),
            }
        }
        if is_predicate(&form.result) {
            value = spread(self.builder(), &value)?;
        }
        self.define(statement, value)
    }
}
