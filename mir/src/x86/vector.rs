//! The instructions on vector and mask registers: one way to read the operands, mask the result and place it.

use super::flags::Flag;
use super::opcode::{Masking, Vector};
use super::operands::{Source, sources};
use super::reader::{Comparison, Reader};
use super::table::{self, Direction, Entry, Kind};
use crate::text::syntax::Statement;
use laneproof_ir::formula::{int_like, lane_width, number};
use laneproof_ir::{Op, Operand, Result, Scalar, Type};

/// The operands of an instruction, by their roles.
pub struct Roles<'t> {
    pub sources: Vec<Source<'t>>,
    pub immediate: Option<i64>,
    pub mask: Option<Source<'t>>,
    /// What the lanes that are off hold, if not zero.
    pub kept: Option<Source<'t>>,
    /// Where the result is stored.
    pub place: Option<Source<'t>>,
}

impl<'t> Roles<'t> {
    fn take_mask(&mut self, masking: Masking, entry: &Entry) -> Option<()> {
        let merges = masking == Masking::Merging && self.place.is_none() && !entry.gives_mask();
        let at = usize::from(entry.kind == Kind::Tied || merges && entry.kind != Kind::Blend);
        self.mask = Some((at + 1 < self.sources.len()).then(|| self.sources.remove(at))?);
        self.kept = merges.then(|| match entry.kind {
            Kind::Tied | Kind::Blend => self.sources[0],
            _ => self.sources.remove(0),
        });
        Some(())
    }
}

impl<'t> Reader<'_, 't> {
    /// `None` for an opcode that is none of these.
    pub fn vector(&mut self, statement: &Statement<'t>, opcode: &Vector) -> Option<Result<()>> {
        let mut sources = sources(statement);
        if let Some(done) = self.masked_access(statement, opcode, &sources) {
            return Some(done);
        }
        let immediate = sources.pop_if(|last| last.immediate().is_some()).and_then(|last| last.immediate());
        let place = (statement.defs.is_empty() && sources.first()?.is_memory()).then(|| sources.remove(0));
        let loads = sources.iter().any(Source::is_memory);
        let direction = if place.is_some() {
            Direction::Store
        } else if loads {
            Direction::Load
        } else {
            Direction::Any
        };
        let entry = table::find(&opcode.stem, immediate.is_some(), direction).filter(|_| loads || !opcode.has_b)?;
        let selector = statement.implicit_uses.iter().filter(|word| word.text == "$xmm0");
        sources.extend(selector.map(|word| Source::Word(*word)));
        let mut roles = Roles { sources, immediate, mask: None, kept: None, place };
        if opcode.masking != Masking::None {
            roles.take_mask(opcode.masking, entry)?;
        }
        // A scalar form may have one more source in front, which fills the other lanes.
        let extra = roles.sources.len().checked_sub(entry.sources.len())?;
        (extra <= usize::from(entry.is_scalar)).then(|| self.apply(statement, opcode, entry, &roles))
    }

    fn alignment(&self, opcode: &Vector, entry: &Entry, ty: &Type) -> u64 {
        let is_strict = match entry.kind {
            Kind::Move { is_aligned } => is_aligned,
            _ => !opcode.is_vex && ty.width() == 128 && !self.takes_misaligned,
        };
        if is_strict { u64::from(ty.width() / 8) } else { 1 }
    }

    /// The narrowest lanes that the registers among `sources` hold. Bitwise operations keep them, so that a proof can
    /// go lane by lane.
    fn held_lane(&mut self, sources: &[Source<'t>]) -> Result<Option<Scalar>> {
        let mut widths = Vec::new();
        for source in sources {
            if let Source::Word(word) = source {
                let value = self.lifter.register(word)?;
                widths.extend(value.constant().is_none().then(|| lane_width(&self.builder().ty(&value))));
            }
        }
        Ok(widths.into_iter().filter(|width| [8, 16, 32, 64].contains(width)).min().map(Scalar::Int))
    }

    fn apply(&mut self, statement: &Statement<'t>, opcode: &Vector, entry: &Entry, roles: &Roles<'t>) -> Result<()> {
        let (mut types, mut result) = entry.types(opcode);
        let sources = &roles.sources[roles.sources.len() - types.len()..];
        if entry.is_bitwise
            && roles.mask.is_none()
            && !opcode.has_b
            && let Some(lane) = self.held_lane(sources)?
        {
            result = Type::Vector(opcode.length / lane.width(), lane);
            types.fill(result.clone());
        }
        let mask =
            roles.mask.map(|mask| self.read(statement, &mask, &result.with_element(Scalar::BOOL), 1)).transpose()?;
        let kept = match &roles.kept {
            Some(kept) => self.read(statement, kept, &result, 1)?,
            None => number(&int_like(&result), 0),
        };
        let mut operands = Vec::new();
        for (source, ty) in sources.iter().zip(&types) {
            let align = self.alignment(opcode, entry, ty);
            operands.push(match (source, &mask, entry.kind) {
                (Source::Memory(address), Some(mask), Kind::Move { .. } | Kind::Expand) => {
                    let op = if entry.kind == Kind::Expand { Op::ExpandLoad } else { Op::MaskedLoad };
                    let value = self.load_some(statement, op, address, mask, &kept, align)?;
                    return self.define(statement, value);
                }
                (Source::Memory(_), ..) if opcode.has_b => {
                    let lane = self.read(statement, source, &entry.broadcast(ty), 1)?;
                    let count = Type::Vector(ty.width() / self.lifter.width(&lane), Scalar::BOOL);
                    let lanes = self.builder().splat(&lane, &count)?;
                    self.builder().slice(&lanes, 0, ty)?
                }
                _ => self.read(statement, source, ty, align)?,
            });
        }
        operands.extend(roles.immediate.map(|value| number(&Type::int(8), value)));
        let packs = matches!(entry.kind, Kind::Compress | Kind::Expand);
        match (entry.kind, &mask) {
            (Kind::Flags, _) => return self.test(statement, entry, &operands),
            (Kind::FloatFlags, _) => return self.compare_floats(statement, &operands),
            (_, Some(mask)) if packs && roles.place.is_none() => operands.extend([kept.clone(), mask.clone()]),
            _ => {}
        }
        let mut value = match operands.len() {
            1 if packs => operands.remove(0),
            _ => entry.meaning.expand(self.builder(), &operands, &result)?,
        };
        value = self.builder().slice(&value, 0, &result)?;
        if let Some(Source::Memory(address)) = &roles.place {
            let align =
                if matches!(entry.kind, Kind::Move { .. }) { self.alignment(opcode, entry, &result) } else { 1 };
            let op = if packs { Op::CompressStore } else { Op::MaskedStore };
            return match &mask {
                Some(mask) => self.store_some(statement, op, address, mask, &value, align),
                None => self.store(statement, address, value, align),
            };
        }
        if let Some(mask) = mask.filter(|_| !packs) {
            value = self.builder().merge(&mask, &value, &kept)?;
        }
        if entry.is_scalar && roles.sources.len() > 1 && self.lifter.size(&statement.def(0)?)? == 128 {
            let lanes = Type::Vector(128 / result.width(), Scalar::Int(result.width()));
            let upper = self.read(statement, &roles.sources[0], &lanes, 1)?;
            value = self.builder().overwrite(&upper, 0, &value)?;
        }
        self.define(statement, value)
    }

    /// The meaning gives the zero flag and the carry flag.
    fn test(&mut self, statement: &Statement<'t>, entry: &Entry, operands: &[Operand]) -> Result<()> {
        let pair = entry.meaning.expand(self.builder(), operands, &Type::structure([Type::BOOL, Type::BOOL]))?;
        let [zero, carry] = [0, 1].map(|index| self.builder().member(&pair, index));
        let mut flags = vec![(Flag::Zero, zero?), (Flag::Carry, carry?)];
        flags.extend([Flag::Parity, Flag::Sign, Flag::Overflow].map(|flag| (flag, number(&Type::BOOL, 0))));
        self.set_flags(statement, &flags)
    }

    fn compare_floats(&mut self, statement: &Statement<'t>, operands: &[Operand]) -> Result<()> {
        let comparison = Comparison { op: Op::FCmp, operands: [operands[0].clone(), operands[1].clone()] };
        let [carry, parity] = ["ult", "uno"].map(|predicate| self.compare(&comparison, predicate));
        let mut flags =
            vec![(Flag::Carry, carry?), (Flag::Parity, parity?), (Flag::Zero, self.note_comparison(comparison)?)];
        flags.extend([Flag::Sign, Flag::Overflow].map(|flag| (flag, number(&Type::BOOL, 0))));
        self.set_flags(statement, &flags)
    }
}
