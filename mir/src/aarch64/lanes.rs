//! NEON's constants, and the instructions that only move lanes.

use super::float::expanded;
use super::reader::{Read, Reader, arrangement, below, immediate, ints, stem_and_form};
use crate::text::syntax::Statement;
use laneproof_ir::formula::number;
use laneproof_ir::{Op, Operand, Result, Type};

/// The immediate at `first`, shifted as the next operand says: left, or from 256 on with ones coming in.
fn shifted(statement: &Statement, first: usize) -> Result<i64> {
    let bits = immediate(statement, first, 0..=255)?;
    match immediate(statement, first + 1, 0..=272)? {
        shift @ (0 | 8 | 16 | 24) => Ok(bits << shift),
        shift @ (264 | 272) => Ok(((bits + 1) << (shift - 256)) - 1),
        _ => Err(statement.malformed()),
    }
}

fn lane_size(text: &str) -> Option<u32> {
    text.parse().ok().filter(|width| [8, 16, 32, 64].contains(width))
}

impl<'t> Reader<'_, 't> {
    pub fn vector_constant(&mut self, statement: &Statement<'t>) -> Read {
        let (stem, form) = stem_and_form(statement.opcode);
        let value = match (stem, form, arrangement(form)) {
            ("MOVID", "", _) | ("MOVI", "v2d_ns", _) => {
                let bytes = immediate(statement, 0, 0..=255)?;
                let bits = (0..8).filter(|byte| bytes >> byte & 1 == 1).fold(0, |bits, byte| bits | 255 << (8 * byte));
                number(&ints(if form.is_empty() { 1 } else { 2 }, 64), bits)
            }
            ("MOVI", "v8b_ns" | "v16b_ns", _) => {
                number(&ints(if form == "v8b_ns" { 8 } else { 16 }, 8), immediate(statement, 0, 0..=255)?)
            }
            ("MOVI" | "MVNI", "v2s_msl" | "v4s_msl", _) => {
                let bits = shifted(statement, 0)?;
                number(&ints(if form == "v2s_msl" { 2 } else { 4 }, 32), if stem == "MOVI" { bits } else { !bits })
            }
            ("MOVI", _, Some((count, width, ""))) => number(&ints(count, width), shifted(statement, 0)?),
            ("MVNI", _, Some((count, width, ""))) => number(&ints(count, width), !shifted(statement, 0)?),
            ("FMOV", _, Some((count, width, "_ns"))) => {
                let bits = expanded(below(statement, 0, 256)?, width).ok_or_else(|| statement.unsupported())?;
                number(&ints(count, width), bits)
            }
            ("ORR" | "BIC", _, Some((count, width @ (16 | 32), ""))) => {
                let ty = ints(count, width);
                let (a, b) = (self.operand(statement, 0, &ty)?, number(&ty, shifted(statement, 1)?));
                self.compute(if stem == "ORR" { "or(a, b)" } else { "and(a, not(b))" }, &[&a, &b])?
            }
            _ => return Ok(None),
        };
        self.define(statement, value)
    }

    /// The lane of a 128-bit register that the next operand names.
    pub fn indexed_lane(&mut self, statement: &Statement, first: usize, width: u32) -> Result<Operand> {
        let vector = self.operand(statement, first, &ints(128 / width, width))?;
        let index = below(statement, first + 1, 128 / width)?;
        self.builder().lane(&vector, index)
    }

    /// The low bits of a general register.
    fn general_lane(&mut self, statement: &Statement, index: usize, width: u32) -> Result<Operand> {
        let register = self.operand(statement, index, &Type::int(width.max(32)))?;
        self.builder().slice(&register, 0, &Type::int(width))
    }

    /// `INSvi32lane`, `SMOVvi8to64` and their kin, which name a lane's size and no count.
    fn single_lane(&mut self, statement: &Statement, stem: &str, form: &str) -> Result<Option<Operand>> {
        let Some(rest) = form.trim_start_matches('v').strip_prefix('i') else { return Ok(None) };
        let rest = rest.trim_end_matches("_idx0");
        let (width, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let Some(width) = lane_size(width) else { return Ok(None) };
        let (size, extend) = match (stem, rest) {
            ("DUP" | "CPY", "") => (width, Op::ZExt),
            ("UMOV", "") => (width.max(32), Op::ZExt),
            ("SMOV", "to32") => (32, Op::SExt),
            ("SMOV", "to64") => (64, Op::SExt),
            ("INS", "gpr" | "lane") => {
                let kept = self.operand(statement, 0, &ints(128 / width, width))?;
                let lane = match rest {
                    "gpr" => self.general_lane(statement, 2, width)?,
                    _ => self.indexed_lane(statement, 2, width)?,
                };
                let index = below(statement, 1, 128 / width)?;
                return self.builder().overwrite(&kept, index * width, &lane).map(Some);
            }
            _ => return Ok(None),
        };
        let lane = self.indexed_lane(statement, 0, width)?;
        self.builder().resize(&lane, size, extend).map(Some)
    }

    fn table_lookup(&mut self, statement: &Statement, op: Op, ty: &Type, tables: u32) -> Result<Operand> {
        let first = usize::from(op == Op::Tbx);
        let mut operands = self.operands(statement, first, ty)?;
        let tuple = self.operand(statement, first, &ints(16 * tables, 8))?;
        for table in 0..tables {
            operands.push(self.builder().slice(&tuple, 128 * table, &ints(16, 8))?);
        }
        operands.push(self.operand(statement, first + 1, ty)?);
        self.builder().push(laneproof_ir::Inst::new(op, ty.clone(), operands))
    }

    pub fn lane_move(&mut self, statement: &Statement<'t>) -> Read {
        let (stem, form) = stem_and_form(statement.opcode);
        if let Some(value) = self.single_lane(statement, stem, form)? {
            return self.define(statement, value);
        }
        let Some((count, width, rest)) = arrangement(form) else { return Ok(None) };
        let (ty, tables) = (&ints(count, width), ["One", "Two", "Three", "Four"].iter().position(|word| *word == rest));
        let value = match (stem, rest, tables) {
            ("DUP", "gpr", _) => self.general_lane(statement, 0, width).and_then(|it| self.builder().splat(&it, ty))?,
            ("DUP", "lane", _) => {
                self.indexed_lane(statement, 0, width).and_then(|it| self.builder().splat(&it, ty))?
            }
            ("EXT", "", _) if width == 8 => {
                let (halves, first) = (self.operands(statement, 2, ty)?, below(statement, 2, count)?);
                // Whole lanes keep their size.
                let own =
                    self.lifter.register(&statement.arg(0)?).map(|it| self.builder().ty(&it).lane_count() as u32)?;
                let bytes = Some(count / own).filter(|bytes| own > 1 && *bytes > 1 && first % bytes == 0);
                let (bytes, halves) = match bytes {
                    Some(bytes) => (bytes, self.operands(statement, 2, &ints(own, 8 * bytes))?),
                    None => (1, halves),
                };
                let places = (first / bytes..(first + count) / bytes).map(Some);
                self.builder().shuffle(&[&halves[0], &halves[1]], places)?
            }
            ("REV16" | "REV32" | "REV64", "", _) => {
                let group = (lane_size(&stem[3..]).expect("it is a size") / width).max(1);
                let value = self.operand(statement, 0, ty)?;
                self.builder().shuffle(&[&value], (0..count).map(|lane| Some(lane ^ (group - 1))))?
            }
            ("TBL", _, Some(index)) => self.table_lookup(statement, Op::Tbl, ty, index as u32 + 1)?,
            ("TBX", _, Some(index)) => self.table_lookup(statement, Op::Tbx, ty, index as u32 + 1)?,
            _ => return Ok(None),
        };
        self.define(statement, value)
    }
}
