//! The instructions that every set has: copies, subregisters, phis and markers.

use super::{Instructions, Rest, undefined};
use crate::blocks::Block;
use crate::flow::{self, Flow};
use crate::frame::Frame;
use crate::text::syntax::{Register, Statement, Word};
use laneproof_ir::formula::{int_like, lane_width, number};
use laneproof_ir::{Op, Operand, Result, Scalar, Type};
use rustc_hash::FxHashSet;

/// Reads a body with the instructions of one set.
pub fn read<'f, 'b, 't: 'f>(
    mut instructions: impl Instructions<'f, 't>,
    blocks: &'b [Block<'t>],
) -> Result<Flow<'b, 't>> {
    let classes = instructions.lifter().classes;
    instructions.lifter().rereads = undefined::rereads(blocks, classes, &|word| instructions.reads_zeros(word));
    let returns = blocks.iter().filter_map(|block| block.exit()).map(|exit| exit.at.line).collect();
    Flow::read(&mut Shared { instructions, returns, frame: std::marker::PhantomData }, blocks)
}

/// Adds the instructions that all sets have.
struct Shared<'f, I> {
    instructions: I,
    /// The lines of the returns.
    returns: FxHashSet<u32>,
    frame: std::marker::PhantomData<&'f ()>,
}

/// Instructions that only inform later passes.
const MARKERS: [&str; 5] = ["LIFETIME_START", "LIFETIME_END", "CFI_INSTRUCTION", "FAKE_USE", "PSEUDO_PROBE"];

impl<'f, 't: 'f, I: Instructions<'f, 't>> Shared<'f, I> {
    /// `base` with the registers of `parts`, each followed by the name of its place.
    fn insert(&mut self, statement: &Statement<'t>, mut base: Operand, parts: &[Word<'t>]) -> Result<Operand> {
        for pair in parts.chunks(2) {
            let name = pair.get(1).and_then(|place| place.text.strip_prefix("%subreg."));
            let lifter = self.instructions.lifter();
            let (low, width) =
                lifter.part(&pair[0], name.ok_or_else(|| statement.malformed())?, lifter.width(&base))?;
            let part = match pair[0].register() {
                _ if pair[0].is_undef => lifter.builder().garbage(width)?,
                None => lifter.source(&pair[0], 0, &Type::int(width))?,
                Some(_) => self.instructions.copied(&pair[0], width)?,
            };
            let builder = self.instructions.lifter().builder();
            let whole = [builder.whole(&base)];
            let (ty, lane) = (builder.ty(&base), lane_width(&builder.ty(&part)));
            let has_lanes = ty.width() > 64 && ty.width().is_multiple_of(lane) && low.is_multiple_of(lane);
            if has_lanes && ty.shape().is_none() {
                base = builder.assemble(&whole, &Type::Vector(ty.width() / lane, Scalar::Int(lane)))?;
            }
            base = builder.overwrite(&base, low, &part)?;
        }
        Ok(base)
    }

    fn is_clean(&mut self, word: &Word) -> bool {
        let lifter = self.instructions.lifter();
        let whole = word.register().filter(|register| register.subregister.is_empty());
        whole.is_some_and(|Register { name, .. }| {
            lifter.clean.contains(name) || lifter.clean_physical.contains(&name) || (lifter.frame.set.is_zero)(name)
        })
    }

    /// The result of an instruction that all sets have, for a register of `size` bits.
    fn moved(&mut self, statement: &Statement<'t>, size: u32) -> Result<Operand> {
        let (base, parts) = match (statement.opcode, &statement.args[..]) {
            ("COPY", [source]) => return self.instructions.copied(source, size),
            ("IMPLICIT_DEF", parts @ []) | ("REG_SEQUENCE", parts) => {
                (self.instructions.lifter().builder().garbage(size)?, parts)
            }
            ("INSERT_SUBREG", [base, parts @ ..]) if parts.len() == 2 => (self.instructions.copied(base, size)?, parts),
            ("SUBREG_TO_REG", [.., source, _]) => {
                let (is_clean, builder) = (self.is_clean(source), self.instructions.lifter().builder());
                let base = if is_clean { number(&Type::int(size), 0) } else { builder.garbage(size)? };
                (base, &statement.args[statement.args.len() - 2..])
            }
            _ => return Err(statement.malformed()),
        };
        self.insert(statement, base, parts)
    }
}

impl<'f, 't: 'f, I: Instructions<'f, 't>> flow::Reader<'t> for Shared<'f, I> {
    fn frame(&mut self) -> &mut Frame {
        self.instructions.lifter().frame
    }

    fn statement(&mut self, statement: &Statement<'t>) -> Result<()> {
        self.instructions.lifter().written.clear();
        self.instructions.lifter().defining = statement.defs.first().map_or("", |def| def.text);
        let is_clean = match statement.opcode {
            opcode if MARKERS.contains(&opcode) => false,
            "INLINEASM" => return self.instructions.lifter().assembly(statement),
            _ if self.returns.contains(&statement.at.line) => self.instructions.leave(statement).map(|()| false)?,
            opcode if undefined::MOVES.contains(&opcode) => {
                let (def, lifter) = (statement.def(0)?, self.instructions.lifter());
                let size = lifter.size(&def)?;
                let is_whole_copy = statement.opcode == "COPY" && lifter.size(&statement.arg(0)?) == Ok(size);
                let value = self.moved(statement, size)?;
                self.instructions.lifter().define(&def, value, Rest::Arbitrary)?;
                is_whole_copy && self.is_clean(&statement.arg(0)?)
                    || self.instructions.lifter().is_clearing_copy(statement)
            }
            _ => self.instructions.instruction(statement).map(|()| self.instructions.clears_above(statement))?,
        };
        let lifter = self.instructions.lifter();
        lifter.note_clean(statement, is_clean);
        statement.implicit_defs.iter().try_for_each(|def| lifter.clobber(def))
    }

    fn condition(&mut self, branch: &Statement<'t>) -> Result<Operand> {
        let lifter = self.instructions.lifter();
        lifter.written.clear();
        branch.implicit_uses.iter().filter(|word| word.is_undef).try_for_each(|word| lifter.clobber(word))?;
        let (truth, lifter) = (self.instructions.condition(branch)?, self.instructions.lifter());
        branch.implicit_defs.iter().try_for_each(|def| lifter.clobber(def))?;
        // A machine goes one way or the other, even where the IR has poison.
        if truth.constant().is_some() { Ok(truth) } else { lifter.builder().apply(Op::Freeze, &[&truth]) }
    }

    fn phi(&mut self, phi: &Statement<'t>) -> Result<Operand> {
        let (def, lifter) = (phi.def(0)?, self.instructions.lifter());
        let known = phi.args.iter().filter_map(|word| lifter.values.get(word.register()?.name));
        let size = lifter.size(&def)?;
        let like = known.map(|value| lifter.frame.builder.ty(value)).find(|ty| ty.width() == size);
        let ty = like.map_or(Type::int(size), |ty| if ty.is_pointer() { int_like(&ty) } else { ty });
        let value = flow::placeholder(lifter.builder(), ty);
        lifter.define(&def, value.clone(), Rest::Arbitrary).map(|()| value)
    }

    fn incoming(&mut self, word: &Word<'t>, ty: &Type) -> Result<Operand> {
        // One operand of a phi may be read in several blocks.
        self.instructions.lifter().seen.clear();
        self.instructions.lifter().defining = "";
        let (value, builder) = (self.instructions.copied(word, ty.width())?, self.instructions.lifter().builder());
        let bits = builder.slice(&value, 0, ty)?;
        builder.cast(&bits, ty)
    }
}
