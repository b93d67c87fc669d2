//! The bits that come from `IMPLICIT_DEF`, for which LLVM keeps no register: each operand may see other ones.
//!
//! `ProcessImplicitDefs` and `DetectDeadLanes` follow them through copies, subregisters and the phis that have nothing
//! else, and so does this. `freeze` is selected as a copy, and does not stop them. The result of any other instruction
//! is one value.

use super::{Classes, Lifter};
use crate::blocks::Block;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::lane_width;
use laneproof_ir::{Bits, Flags, Inst, Op, Operand, Position, Result, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// The instructions that only move bits, but for phis.
pub const MOVES: [&str; 5] = ["COPY", "IMPLICIT_DEF", "REG_SEQUENCE", "INSERT_SUBREG", "SUBREG_TO_REG"];

struct Analysis<'a, 't> {
    classes: &'a Classes,
    is_zero: &'a dyn Fn(&Word) -> bool,
    /// The undefined bits of the result of each move, and the label of its block.
    registers: FxHashMap<&'t str, (Bits, &'t str)>,
}

impl Analysis<'_, '_> {
    /// Which of the bits that an operand reads are undefined.
    fn read(&self, word: &Word) -> Option<Bits> {
        let register = word.register().filter(|_| !(self.is_zero)(word))?;
        let (whole, _) = self.registers.get(register.name)?;
        if register.subregister.is_empty() {
            return Some(whole.clone());
        }
        let (low, width) = (self.classes.subregister)(register.subregister, whole.width())?;
        Some(whole.lshr(low).resize(width))
    }

    /// The same, once they are in a place of `width` bits.
    fn copied(&self, word: &Word, width: u32) -> Bits {
        match self.read(word) {
            Some(bits) if !bits.is_ones() && !word.is_undef => bits.resize(width),
            None if !word.is_undef => Bits::zero(width),
            Some(_) | None => Bits::ones(width),
        }
    }

    fn inserted(&self, base: Bits, parts: &[Word]) -> Bits {
        let size = base.width();
        parts.chunks_exact(2).fold(base, |base, pair| {
            let place = pair[1].text.strip_prefix("%subreg.").and_then(|name| (self.classes.subregister)(name, size));
            let Some((low, width)) = place else { return base };
            let placed = |bits: Bits| bits.resize(size).shl(low);
            base.and(&placed(Bits::ones(width)).not()).or(&placed(self.copied(&pair[0], width)))
        })
    }

    /// The undefined bits of a result of `size` bits. The lifter refuses the operands that make no sense here.
    fn result(&self, statement: &Statement, size: u32) -> Bits {
        let all = Bits::ones(size);
        match (statement.opcode, &statement.args[..]) {
            ("COPY", [source]) => self.copied(source, size),
            ("INSERT_SUBREG", [base, parts @ ..]) => self.inserted(self.copied(base, size), parts),
            ("SUBREG_TO_REG", [.., source, _]) => self.copied(source, size),
            (_, args) if statement.is_phi() => {
                args.iter().step_by(2).fold(all, |all, word| all.and(&self.copied(word, size)))
            }
            (_, parts) => self.inserted(all, parts),
        }
    }
}

/// The operands that read undefined bits which are read elsewhere too, or again in a loop, each with those bits of its
/// whole register. An operand for which `is_zero` holds is known to read zeros.
pub fn rereads(blocks: &[Block], classes: &Classes, is_zero: &dyn Fn(&Word) -> bool) -> FxHashMap<Position, Bits> {
    let statements = || blocks.iter().flat_map(|block| block.all_statements().map(move |it| (it, block.label)));
    let (mut analysis, mut moves) = (Analysis { classes, is_zero, registers: FxHashMap::default() }, Vec::new());
    for (statement, label) in statements().filter(|(it, _)| it.is_phi() || MOVES.contains(&it.opcode)) {
        if let Some(def) = statement.defs.first().and_then(Word::register).filter(|def| !def.is_physical())
            && let Some(size @ 1..=super::WIDEST) = (classes.width)(def.class)
            && !analysis.registers.contains_key(def.name)
        {
            analysis.registers.insert(def.name, (Bits::ones(size), label));
            moves.push((statement, def.name, size));
        }
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (statement, name, size) in &moves {
            let now = analysis.result(statement, *size);
            let (bits, _) = analysis.registers.get_mut(name).expect("it was entered");
            has_changed |= bits.and(&now) != *bits;
            *bits = bits.and(&now);
        }
    }
    let has_loops = blocks.iter().enumerate().any(|(index, block)| block.sources.last() >= Some(&index));
    let (mut seen, mut rereads) = (FxHashSet::default(), FxHashMap::default());
    for (statement, label) in statements() {
        for (index, word) in statement.args.iter().enumerate() {
            let Some(register) = word.register() else { continue };
            if analysis.read(word).is_none_or(|bits| bits.is_zero()) {
                continue;
            }
            let (bits, home) = &analysis.registers[register.name];
            let source = statement.args.get(index + 1).filter(|_| statement.is_phi()).and_then(Word::block);
            if !seen.insert(register.name) || has_loops && source.unwrap_or(label) != *home {
                rereads.insert(word.at, bits.clone());
            }
        }
    }
    rereads
}

impl Lifter<'_, '_> {
    /// What the operand `word` sees of its whole register, which holds `value`.
    pub(super) fn seen_by(&mut self, word: &Word, mut value: Operand) -> Result<Operand> {
        let Some(undefined) = self.rereads.get(&word.at) else { return Ok(value) };
        if let Some(seen) = self.seen.get(&word.at) {
            return Ok(seen.clone());
        }
        let builder = &mut self.frame.builder;
        let ty = builder.ty(&value);
        let reread = |ty: Type, bits| Inst::new(Op::Freeze, ty, vec![bits]).with_flags(Flags::REREAD);
        let (size, lane, mut low) = (ty.width().min(undefined.width()), lane_width(&ty), 0);
        while low < size {
            let ends_run = |bit: &u32| bit.is_multiple_of(lane) || undefined.bit(*bit) != undefined.bit(low);
            let end = (low + 1..size).find(ends_run).unwrap_or(size);
            if undefined.bit(low) {
                let old = builder.slice(&value, low, &Type::int(end - low))?;
                let new = builder.push(reread(builder.ty(&old), old))?;
                value = builder.overwrite(&value, low, &new)?;
            }
            low = end;
        }
        self.seen.insert(word.at, value.clone());
        Ok(value)
    }
}
