//! Addresses, and the loads and stores of whole registers. None needs any alignment.

use super::reader::{Read, Reader, immediate, ints, listed, stem_and_form};
use crate::lift::Rest;
use crate::text::access::accesses;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{lane_width, number};
use laneproof_ir::{Error, Op, Operand, Ordering, Result, Type};

const ADDRESS: Type = Type::int(64);
const WITHIN_PAGE: i64 = 0xfff;

/// The letters of each size: the bits in memory, those in the register, and whether a load extends the sign.
const SIZES: &[(&str, (u32, u32, bool))] = &[
    ("B", (8, 8, false)),
    ("H", (16, 16, false)),
    ("S W", (32, 32, false)),
    ("D X", (64, 64, false)),
    ("Q", (128, 128, false)),
    ("BB", (8, 32, false)),
    ("HH", (16, 32, false)),
    ("SBW", (8, 32, true)),
    ("SBX", (8, 64, true)),
    ("SHW", (16, 32, true)),
    ("SHX", (16, 64, true)),
    ("SW", (32, 64, true)),
];

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// The offset counts registers.
    Scaled,
    Unscaled,
    /// The offset is a register of this size.
    Indexed(u32),
    /// The sum is the first result, and the address too if this is true.
    Updating(bool),
}

/// Whether it stores, how many registers it moves, how it finds the address, and the letters of its size.
fn decode(opcode: &str) -> Option<(bool, usize, Mode, &str)> {
    let (name, form) = stem_and_form(opcode);
    let (stores, rest) =
        name.strip_prefix("ST").map(|rest| (true, rest)).or(name.strip_prefix("LD").map(|rest| (false, rest)))?;
    let (family, size) = ["UR", "NP", "P", "R"].into_iter().find_map(|it| Some((it, rest.strip_prefix(it)?)))?;
    let (count, mode) = match (family, form) {
        ("R", "ui") => (1, Mode::Scaled),
        ("R", "roW") => (1, Mode::Indexed(32)),
        ("R", "roX") => (1, Mode::Indexed(64)),
        ("R", "pre" | "post") => (1, Mode::Updating(form == "pre")),
        ("UR", "i") => (1, Mode::Unscaled),
        ("P" | "NP", "i") => (2, Mode::Scaled),
        _ => return None,
    };
    Some((stores, count, mode, size))
}

impl<'t> Reader<'_, 't> {
    /// The address that an operand names, whose `target-flags` must be just these.
    fn named(&mut self, word: &Word, flags: &[&str]) -> Result<Operand> {
        let stated =
            word.reference().map(|it| Vec::from_iter(it.flags.into_iter().filter(|flag| *flag != "aarch64-nc")));
        if stated.is_none_or(|stated| stated != flags) {
            return Err(Error::unsupported(word.at, format!("the operand {}", word.text)));
        }
        self.lifter.address_of(word)
    }

    fn page(&mut self, word: &Word) -> Result<Operand> {
        let address = self.named(word, &["aarch64-page"])?;
        let page = self.builder().apply(Op::And, &[&address, &number(&ADDRESS, !WITHIN_PAGE)])?;
        self.pages.extend(word.reference().map(|it| (page.clone(), (it.object, it.offset))));
        Ok(page)
    }

    /// `base` plus the low bits of the address that `word` names.
    pub fn within_page(&mut self, base: &Operand, word: &Word) -> Result<Operand> {
        let address = self.named(word, &["aarch64-pageoff"])?;
        if self.pages.get(base).cloned() == word.reference().map(|it| (it.object, it.offset)) {
            return Ok(address);
        }
        self.compute("add(a, and(b, c))", &[base, &address, &number(&ADDRESS, WITHIN_PAGE)])
    }

    pub fn address(&mut self, statement: &Statement<'t>) -> Read {
        let value = match statement.opcode {
            "ADRP" => self.page(&statement.arg(0)?)?,
            "ADR" => self.named(&statement.arg(0)?, &[])?,
            "LOADgot" => self.named(&statement.arg(0)?, &["aarch64-got"])?,
            "MOVaddr" | "MOVaddrCP" => {
                let page = self.page(&statement.arg(0)?)?;
                self.within_page(&page, &statement.arg(1)?)?
            }
            _ => return Ok(None),
        };
        self.define(statement, value)
    }

    pub fn stepped(&mut self, address: &Operand, bytes: i64) -> Result<Operand> {
        self.builder().apply(Op::Add, &[address, &number(&ADDRESS, bytes)])
    }

    /// The base at operand `first` plus its offset.
    fn sum_of_address(&mut self, statement: &Statement, first: usize, mode: Mode, bytes: u32) -> Result<Operand> {
        statement.expect_operands(first + if matches!(mode, Mode::Indexed(_)) { 4 } else { 2 })?;
        let (base, offset) = (self.general(&statement.arg(first)?, 64)?, statement.arg(first + 1)?);
        match mode {
            Mode::Scaled if offset.reference().is_some() => self.within_page(&base, &offset),
            Mode::Scaled => self.stepped(&base, immediate(statement, first + 1, -64..=4095)? * i64::from(bytes)),
            Mode::Unscaled | Mode::Updating(_) => self.stepped(&base, immediate(statement, first + 1, -256..=255)?),
            Mode::Indexed(size) => {
                let index = self.operand(statement, first + 1, &Type::int(size))?;
                let extend = if immediate(statement, first + 2, 0..=1)? == 1 { Op::SExt } else { Op::ZExt };
                let shift = immediate(statement, first + 3, 0..=1)? * i64::from(bytes.ilog2());
                let index = self.builder().resize(&index, 64, extend)?;
                self.compute("add(a, shl(b, c))", &[&base, &index, &number(&ADDRESS, shift)])
            }
        }
    }

    /// A register is one number in memory, so on a big-endian target its last lane comes first.
    fn in_memory_order(&mut self, value: Operand) -> Result<Operand> {
        match self.builder().ty(&value).shape().filter(|_| self.is_big_endian) {
            Some(count) => self.builder().shuffle(&[&value], (0..count).rev().map(Some)),
            None => Ok(value),
        }
    }

    /// These instructions order nothing, whatever their memory operands claim.
    pub fn refuse_ordering(&mut self, statement: &Statement) -> Result<()> {
        let mut atomics = accesses(statement, &self.builder().function.layout)?.into_iter().filter_map(|it| it.atomic);
        match atomics.all(|atomic| matches!(atomic.ordering, Ordering::Unordered | Ordering::Monotonic)) {
            true => Ok(()),
            false => Err(Error::unsupported(statement.at, format!("{} as an ordered access", statement.opcode))),
        }
    }

    pub fn access(&mut self, statement: &Statement<'t>) -> Read {
        let Some((stores, count, mode, letters)) = decode(statement.opcode) else { return Ok(None) };
        let Some(&(width, size, is_signed)) = listed(SIZES, letters) else { return Ok(None) };
        self.refuse_ordering(statement)?;
        let first = if stores { count } else { 0 };
        let mut start = self.sum_of_address(statement, first, mode, width / 8)?;
        let mut defs = statement.defs.iter();
        if let Mode::Updating(is_early) = mode {
            self.lifter.define(defs.next().ok_or_else(|| statement.malformed())?, start.clone(), Rest::Zeros)?;
            if !is_early {
                start = self.general(&statement.arg(first)?, 64)?;
            }
        }
        let has_lanes = ["S", "D", "Q", "H"].contains(&letters) && width > self.loaded_lane;
        for index in 0..count {
            let address = self.stepped(&start, (index as u32 * width / 8).into())?;
            if stores {
                let register = self.lifter.register(&statement.arg(index)?)?;
                let own = self.builder().ty(&register);
                let lane =
                    Some(lane_width(&own)).filter(|lane| own.shape().is_some() && lane % 8 == 0 && *lane < width);
                let value =
                    self.builder().slice(&register, 0, &lane.map_or(Type::int(width), |it| ints(width / it, it)))?;
                let value = self.in_memory_order(value)?;
                self.lifter.store(statement, &address, 0, value, 1)?;
                continue;
            }
            let ty = if has_lanes { ints(width / self.loaded_lane, self.loaded_lane) } else { Type::int(width) };
            let value = self.lifter.load(statement, &address, 0, &ty, 1)?;
            let mut value = self.in_memory_order(value)?;
            if size > width {
                value = self.builder().resize(&value, size, if is_signed { Op::SExt } else { Op::ZExt })?;
            }
            self.lifter.define(defs.next().ok_or_else(|| statement.malformed())?, value, Rest::Zeros)?;
        }
        Ok(Some(()))
    }
}
