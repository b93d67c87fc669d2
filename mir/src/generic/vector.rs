//! Generic opcodes that move lanes and bits: artifacts and shuffles.

use super::reader::{Reader, addresses_as_ints};
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{Expander, lane_width};
use laneproof_ir::node::{self, Call};
use laneproof_ir::{Constant, Flags, Inst, Op, Operand, ParamKind, Result, Type};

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
        let name = |part: &Operand| match part {
            Operand::Param(index) if function.params[*index].kind == ParamKind::Register => {
                function.params[*index].name.strip_prefix('$')
            }
            _ => None,
        };
        let tuple = parts.iter().map(name).collect::<Option<Vec<_>>>().map(|names| format!("${}", names.join("_")));
        let fits = |tuple: &String| (self.frame.set.span)(tuple).is_some_and(|span| span.width == ty.width());
        match tuple.filter(|tuple| ty.is_pointer() && fits(tuple)) {
            Some(tuple) => Ok(self.builder().function.add_register(tuple, ty.clone())),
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

    pub(super) fn lane_move(&mut self, statement: &Statement) -> Result<Operand> {
        const OPCODES: &str = "G_MERGE_VALUES G_SHUFFLE_VECTOR G_BITCAST G_EXTRACT G_INSERT G_EXTRACT_SUBVECTOR \
            G_INSERT_SUBVECTOR";
        let opcode = statement.opcode;
        if let Some(node) = node::of_opcode(opcode) {
            let (args, ty) = (self.values(&statement.args)?, self.result_type(statement, 0)?);
            return Ok(node.expand(self.builder(), &Call::new(&args, &ty))?.remove(0));
        }
        if !OPCODES.split(' ').any(|known| known == opcode) {
            return Err(statement.unsupported());
        }
        let (source, ty) = (self.value(&statement.arg(0)?)?, self.result_type(statement, 0)?);
        let from = self.ty(&source);
        let unit = if opcode.ends_with("SUBVECTOR") { lane_width(&ty) } else { 1 };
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
            _ => Err(statement.unsupported()),
        }
    }
}
