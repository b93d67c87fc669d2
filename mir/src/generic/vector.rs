//! Generic opcodes that move lanes and bits: artifacts, shuffles, and AArch64's permutes.

use super::reader::{Reader, addresses_as_ints};
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{Expander, bits_of, int_like, lane_width, number};
use laneproof_ir::{Constant, Flags, Inst, Op, Operand, Result, Type};

impl Reader<'_, '_> {
    /// LLVM does not say which bits come first when these opcodes regroup lanes on a big-endian target.
    fn check_byte_order(&mut self, whole: &Type, part: &Type) -> Result<()> {
        let regroups = whole.shape().is_some() && lane_width(whole) != lane_width(part);
        if regroups && self.builder().function.layout.big_endian() == Some(true) {
            return Err(self
                .builder()
                .unsupported("a merge or unmerge that changes the lane size, on a big-endian target"));
        }
        Ok(())
    }

    pub(super) fn unmerge(&mut self, statement: &Statement) -> Result<Vec<Operand>> {
        let (source, ty) = (self.value(&statement.arg(0)?)?, self.result_type(statement, 0)?);
        if ty.width() as usize * statement.defs.len() != self.ty(&source).width() as usize {
            return Err(statement.malformed());
        }
        self.check_byte_order(&self.ty(&source), &ty)?;
        (0..statement.defs.len() as u32).map(|index| self.builder().slice(&source, index * ty.width(), &ty)).collect()
    }

    fn merge(&mut self, statement: &Statement, ty: &Type) -> Result<Operand> {
        let parts = self.values(&statement.args)?;
        // A pointer argument arrives in two registers; reading them as one makes it a pointer parameter.
        let function = &self.frame.builder.function;
        let name = |part: &Operand| {
            if let Operand::Param(index) = part { function.params[*index].name.strip_prefix('$') } else { None }
        };
        let tuple = parts.iter().map(name).collect::<Option<Vec<_>>>().map(|names| format!("${}", names.join("_")));
        let fits = |tuple: &String| (self.frame.set.span)(tuple).is_some_and(|span| span.width == ty.width());
        match tuple.filter(|tuple| ty.is_pointer() && fits(tuple)) {
            Some(tuple) => Ok(self.builder().function.add_param(tuple, ty.clone())),
            None => self.builder().join(&parts, ty),
        }
    }

    /// The first bit of a part that starts at `word` times `unit`, if the part fits.
    fn offset(statement: &Statement, word: Word, unit: u32, part: &Type, whole: &Type) -> Result<u32> {
        let low = u32::try_from(word.number()?).ok().and_then(|index| index.checked_mul(unit));
        low.filter(|low| low.saturating_add(part.width()) <= whole.width()).ok_or_else(|| statement.malformed())
    }

    /// Lanes of `sources`, which may be scalars, as may the result.
    fn shuffle(&mut self, mut sources: Vec<Operand>, mask: Vec<Option<u32>>, ty: &Type) -> Result<Operand> {
        let builder = self.builder();
        for source in &mut sources {
            if let Type::Scalar(lane) = builder.ty(source) {
                *source = builder.vector(vec![source.clone()], &Type::Vector(1, lane))?;
            }
        }
        let lanes = Type::Vector(mask.len() as u32, ty.element().unwrap_or(laneproof_ir::Scalar::BOOL));
        sources.push(Constant::mask(mask).into());
        let inst = builder.typed(Op::VectorShuffle, Flags::NONE, sources, Some(&lanes))?;
        let shuffled = builder.push(inst)?;
        if ty.shape().is_none() && lanes.lane_count() == 1 { builder.lane(&shuffled, 0) } else { Ok(shuffled) }
    }

    fn shuffle_vector(&mut self, statement: &Statement, ty: &Type) -> Result<Operand> {
        let word = statement.arg(2)?;
        let entry = |entry: &str| match entry.trim() {
            "undef" | "-1" => Some(None),
            index => index.parse().ok().map(Some),
        };
        let mask = word.inside("shufflemask").and_then(|mask| mask.split(',').map(entry).collect::<Option<Vec<_>>>());
        let mask = mask.filter(|mask| mask.len() == ty.lane_count());
        let mask = mask.ok_or_else(|| word.instead_of("`shufflemask` with an entry for each lane"))?;
        let sources = self.values(&statement.args[..2])?;
        self.shuffle(sources, mask, ty)
    }

    /// The sum of each two neighbouring lanes, twice as wide.
    fn add_pairs(&mut self, source: &Operand, extend: Op, ty: &Type) -> Result<Operand> {
        let wide = self.builder().resize(source, lane_width(ty), extend)?;
        let mut half = |first| {
            let mask = (0..ty.lane_count() as u32).map(|index| Some(2 * index + first)).collect();
            self.shuffle(vec![wide.clone(), wide.clone()], mask, ty)
        };
        let (even, odd) = (half(0)?, half(1)?);
        self.builder().apply(Op::Add, &[&even, &odd])
    }

    pub(super) fn lane_move(&mut self, statement: &Statement) -> Result<Operand> {
        const OPCODES: &str = "G_MERGE_VALUES G_SHUFFLE_VECTOR G_BITCAST G_EXTRACT G_INSERT G_EXTRACT_SUBVECTOR \
            G_INSERT_SUBVECTOR G_DUP G_DUPLANE8 G_DUPLANE16 G_DUPLANE32 G_DUPLANE64 G_REV16 G_REV32 G_REV64 \
            G_UADDLP G_SADDLP G_UADDLV G_SADDLV";
        let opcode = statement.opcode;
        if !OPCODES.split(' ').any(|known| known == opcode) {
            return Err(statement.unsupported());
        }
        let (source, ty) = (self.value(&statement.arg(0)?)?, self.result_type(statement, 0)?);
        let (from, count) = (self.ty(&source), ty.lane_count());
        let unit = if opcode.ends_with("SUBVECTOR") { lane_width(&ty) } else { 1 };
        let extend = if opcode.starts_with("G_S") { Op::SExt } else { Op::ZExt };
        match opcode {
            "G_MERGE_VALUES" => self.merge(statement, &ty),
            "G_SHUFFLE_VECTOR" => self.shuffle_vector(statement, &ty),
            "G_BITCAST" => {
                let source = self.builder().cast(&source, &addresses_as_ints(from))?;
                self.builder().push(Inst::new(Op::Bitcast, addresses_as_ints(ty), vec![source]))
            }
            "G_EXTRACT" | "G_EXTRACT_SUBVECTOR" => {
                let low = Self::offset(statement, statement.arg(1)?, unit, &ty, &from)?;
                self.check_byte_order(&from, &ty)?;
                self.builder().slice(&source, low, &ty)
            }
            "G_INSERT" | "G_INSERT_SUBVECTOR" => {
                let part = self.value(&statement.arg(1)?)?;
                let low = Self::offset(statement, statement.arg(2)?, unit, &self.ty(&part), &from)?;
                self.check_byte_order(&from, &self.ty(&part))?;
                self.builder().overwrite(&source, low, &part)
            }
            "G_DUP" => self.builder().vector(vec![source; count], &ty),
            "G_REV16" | "G_REV32" | "G_REV64" => {
                let group = opcode["G_REV".len()..].parse::<u32>().unwrap_or(0) / lane_width(&ty);
                if ty.shape().is_none() || group < 2 {
                    return Err(self.builder().unsupported(format!("{opcode} of {ty}")));
                }
                let mask = (0..count as u32).map(|index| Some(index ^ (group - 1))).collect();
                self.shuffle(vec![source.clone(), source], mask, &ty)
            }
            "G_UADDLP" | "G_SADDLP" => self.add_pairs(&source, extend, &ty),
            "G_UADDLV" | "G_SADDLV" => {
                let builder = self.builder();
                let wide = builder.resize(&source, 2 * lane_width(&from), extend)?;
                let sum = builder.apply(Op::ReduceAdd, &[&wide])?;
                builder.overwrite(&number(&int_like(&ty), 0), 0, &sum)
            }
            "G_DUPLANE8" | "G_DUPLANE16" | "G_DUPLANE32" | "G_DUPLANE64" => {
                let lane = self.value(&statement.arg(1)?)?;
                let lane = bits_of(&lane).map(|lane| lane.saturated()).filter(|lane| *lane < from.lane_count() as u64);
                let lane = lane.ok_or_else(|| statement.malformed())? as u32;
                self.shuffle(vec![source.clone(), source], vec![Some(lane); count], &ty)
            }
            _ => Err(statement.unsupported()),
        }
    }
}
