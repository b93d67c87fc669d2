//! What the readers of AArch64's instructions share.

use crate::lift::{Lifter, Rest};
use crate::text::objects::Object;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{Builder, Formula};
use laneproof_ir::{Error, Operand, Position, Result, Scalar, Type};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// What a reader gives: `None` for an instruction that is not its own.
pub type Read = Result<Option<()>>;

/// A comparison, from which a condition follows more simply than from its flags.
#[derive(Clone)]
pub struct Compare {
    pub is_float: bool,
    pub sides: [Operand; 2],
}

pub struct Reader<'f, 't> {
    pub lifter: Lifter<'f, 't>,
    pub is_big_endian: bool,
    /// The lanes in which a vector register is loaded. Any width is right; that of the IR's loads is the easiest.
    pub loaded_lane: u32,
    pub zero_bases: Vec<Position>,
    /// The compare that set the flags, by its V flag.
    pub compares: FxHashMap<Operand, Compare>,
    /// The SVE registers that hold a NEON result, and the zeros that its instruction left above it.
    pub zero_extended: Vec<&'t str>,
    /// The members of each tuple of SVE registers that a load filled.
    pub tuples: FxHashMap<&'t str, Vec<Operand>>,
    /// The object and offset whose page a value is.
    pub pages: FxHashMap<Operand, (Object, i64)>,
}

pub fn ints(count: u32, width: u32) -> Type {
    Type::Vector(count, Scalar::Int(width))
}

/// The bits of the register that this letter of an opcode stands for.
pub fn size_of(letter: char) -> Option<u32> {
    let sizes = [('B', 8), ('H', 16), ('S', 32), ('W', 32), ('D', 64), ('X', 64), ('Q', 128)];
    sizes.into_iter().find(|(known, _)| *known == letter.to_ascii_uppercase()).map(|(_, size)| size)
}

/// Splits an opcode before its first small letter: `ADDWri` into `ADDW` and `ri`.
pub fn stem_and_form(opcode: &str) -> (&str, &str) {
    opcode.split_at(opcode.find(|c: char| c.is_ascii_lowercase()).unwrap_or(opcode.len()))
}

/// The row whose first column lists `name`.
pub fn listed<'r, T>(rows: &'r [(&str, T)], name: &str) -> Option<&'r T> {
    rows.iter().find(|(names, _)| names.split(' ').any(|known| known == name)).map(|(_, row)| row)
}

/// What these registers hold as a whole is not modelled.
pub fn refuse_special(word: &Word) -> Result<()> {
    match ["$nzcv", "$sp", "$lr"].contains(&word.text) {
        true => Err(Error::unsupported(word.at, format!("a copy of {}", word.text))),
        false => Ok(()),
    }
}

pub fn immediate(statement: &Statement, index: usize, allowed: RangeInclusive<i64>) -> Result<i64> {
    let word = statement.arg(index)?;
    let value = word.number().map_err(|_| Error::unsupported(word.at, format!("the operand {}", word.text)))?;
    if allowed.contains(&value) { Ok(value) } else { Err(statement.malformed()) }
}

/// An immediate that is less than `limit`.
pub fn below(statement: &Statement, index: usize, limit: u32) -> Result<u32> {
    immediate(statement, index, 0..=i64::from(limit) - 1).map(|value| value as u32)
}

impl<'t> Reader<'_, 't> {
    pub fn builder(&mut self) -> &mut Builder {
        self.lifter.builder()
    }

    /// A register of exactly the size of `ty`, as that type.
    pub fn operand(&mut self, statement: &Statement, index: usize, ty: &Type) -> Result<Operand> {
        let value = self.lifter.register(&statement.arg(index)?)?;
        if self.lifter.width(&value) != ty.width() {
            return Err(Error::unsupported(statement.at, format!("{} on registers of this size", statement.opcode)));
        }
        let bits = self.builder().slice(&value, 0, ty)?;
        self.builder().cast(&bits, ty)
    }

    /// The first `count` operands, which are registers of type `ty`.
    pub fn operands(&mut self, statement: &Statement, count: usize, ty: &Type) -> Result<Vec<Operand>> {
        (0..count).map(|index| self.operand(statement, index, ty)).collect()
    }

    /// A general register, or the address of a stack object.
    pub fn general(&mut self, word: &Word, width: u32) -> Result<Operand> {
        refuse_special(word)?;
        let value = self.lifter.source(word, 0, &Type::int(width))?;
        self.builder().int(&value)
    }

    pub fn compute(&mut self, formula: &str, operands: &[&Operand]) -> Result<Operand> {
        self.builder().compute(Formula::of_row(formula), operands)
    }

    /// A formula whose `r` is the type `result`.
    pub fn convert(&mut self, formula: &str, operands: &[Operand], result: &Type) -> Result<Operand> {
        Ok(self.builder().expand(Formula::of_row(formula), operands, result)?.remove(0))
    }

    pub fn row(&mut self, name: &str, operands: &[Operand], result: Option<&Type>) -> Result<Operand> {
        let row = laneproof_ir::row::named(name).ok_or_else(|| self.builder().unsupported(name))?;
        self.builder().row(row, operands, result)
    }

    /// Sets the one register that the instruction defines.
    pub fn define(&mut self, statement: &Statement<'t>, value: Operand) -> Read {
        let [def] = &statement.defs[..] else { return Err(statement.malformed()) };
        self.lifter.define(def, value, Rest::Zeros).map(Some)
    }
}

/// The count and width of the lanes in a form such as `v4i32_shift`, and the rest of it.
pub fn arrangement(form: &str) -> Option<(u32, u32, &str)> {
    let (count, rest) = form.strip_prefix('v')?.split_once(['i', 'f'])?;
    let (width, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    let (count, width) = (count.parse::<u8>().ok()?.into(), width.parse().ok()?);
    let is_register = [8, 16, 32, 64].contains(&width) && (count <= 2 || [64, 128].contains(&(count * width)));
    (is_register && count > 0).then_some((count, width, rest))
}
