//! Sends each selected instruction to its reader.

use super::reader::Reader;
use super::registers::CLASSES;
use crate::blocks::Block;
use crate::convention::Call;
use crate::flow::Flow;
use crate::frame::Frame;
use crate::lift::{self, Instructions, Lifter};
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{lane_width, number};
use laneproof_ir::{Error, Op, Operand, Position, Result, Type};
use rustc_hash::FxHashSet;

pub fn lift<'b, 't>(frame: &mut Frame, call: &Call, blocks: &'b [Block<'t>]) -> Result<Flow<'b, 't>> {
    let mut statements = blocks.iter().flat_map(Block::all_statements);
    if call.attributes.iter().any(|attribute| attribute == "strictfp")
        && let Some(rounds) = statements.find(|it| it.implicit_uses.iter().any(|word| word.text == "$fpcr"))
    {
        return Err(Error::unsupported(rounds.at, "floating point under strictfp"));
    }
    let loaded = call.ir.body.iter().filter(|inst| inst.op == Op::Load).map(|load| lane_width(&load.ty));
    let reader = Reader {
        lifter: Lifter::new(frame, &CLASSES),
        is_big_endian: call.target.big_endian,
        loaded_lane: loaded.filter(|width| [8, 16, 32].contains(width)).min().unwrap_or(64),
        zero_bases: zero_bases(blocks),
        compares: Default::default(),
        pages: Default::default(),
    };
    lift::read(reader, blocks)
}

/// LLVM's patterns put the result of a reduction or of a narrow load into an undefined register, and count on the
/// zeros that the instruction leaves above it. These are the operands that name such a register.
fn zero_bases(blocks: &[Block]) -> Vec<Position> {
    let statements = || blocks.iter().flat_map(|block| &block.statements);
    let defined_by = |is_meant: fn(&str) -> bool| -> FxHashSet<&str> {
        let defs = statements().filter(|it| is_meant(it.opcode)).flat_map(|it| &it.defs);
        defs.filter_map(Word::register).map(|register| register.name).collect()
    };
    let undefined = defined_by(|opcode| opcode == "IMPLICIT_DEF");
    let clearing = defined_by(|opcode| {
        opcode.ends_with('v')
            || ["LDRB", "LDRH", "LDRS", "LDURB", "LDURH", "LDURS"].iter().any(|it| opcode.starts_with(it))
    });
    let base = |statement: &Statement| match &statement.args[..] {
        [base, part, place] if ["%subreg.bsub", "%subreg.hsub", "%subreg.ssub"].contains(&place.text) => {
            (undefined.contains(base.text) && clearing.contains(part.text)).then_some(base.at)
        }
        _ => None,
    };
    statements().filter(|it| it.opcode == "INSERT_SUBREG").filter_map(base).collect()
}

impl<'f, 't> Instructions<'f, 't> for Reader<'f, 't> {
    fn lifter(&mut self) -> &mut Lifter<'f, 't> {
        &mut self.lifter
    }

    fn instruction(&mut self, statement: &Statement<'t>) -> Result<()> {
        let readers = [
            Self::address,
            Self::access,
            Self::structured_access,
            Self::integer,
            Self::float,
            Self::vector_constant,
            Self::lane_move,
            Self::vector,
        ];
        let read = readers.iter().find_map(|read| read(self, statement).transpose());
        read.unwrap_or_else(|| Err(statement.unsupported()))
    }

    fn condition(&mut self, branch: &Statement<'t>) -> Result<Operand> {
        self.is_taken(branch)
    }

    fn copied(&mut self, word: &Word<'t>, width: u32) -> Result<Operand> {
        if word.text == "$nzcv" || self.lifter.is_defining("$nzcv") {
            return Err(Error::unsupported(word.at, "a copy of the flags"));
        }
        match word.reference() {
            _ if self.zero_bases.contains(&word.at) => Ok(number(&Type::int(width), 0)),
            Some(_) => self.general(word, width),
            None => self.lifter.fitted(word, width),
        }
    }

    fn clears_above(&self, _: &Statement<'t>) -> bool {
        true
    }
}
