//! Sends each selected instruction to its reader.

use super::calls;
use super::reader::{Reader, refuse_special};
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
    // Its instruction may fault where a call of an unknown function does not.
    let mut callees = call.ir.body.iter().filter_map(|inst| inst.symbol.as_deref());
    if let Some(name) = callees.find(|name| name.starts_with("llvm.aarch64.")) {
        return Err(frame.builder.unsupported(format!("a call of @{name}")));
    }
    for statement in blocks.iter().flat_map(Block::all_statements) {
        if call.ir.is_strict && statement.implicit_uses.iter().any(|word| word.text == "$fpcr") {
            return Err(Error::unsupported(statement.at, "floating point under strictfp"));
        }
        statement.defs.iter().try_for_each(refuse_special)?;
    }
    super::sve::check_moves(blocks)?;
    let loaded = call.ir.body.iter().filter(|inst| inst.op == Op::Load).map(|load| lane_width(&load.ty));
    let reader = Reader {
        lifter: Lifter::new(frame, &CLASSES),
        is_big_endian: call.target.big_endian,
        loaded_lane: loaded.filter(|width| [8, 16, 32].contains(width)).min().unwrap_or(64),
        zero_bases: zero_bases(blocks),
        compares: Default::default(),
        zero_extended: super::sve::zero_extended(blocks),
        tuples: Default::default(),
        pages: Default::default(),
    };
    lift::read(Selected { reader, call }, blocks)
}

struct Selected<'c, 'f, 't> {
    reader: Reader<'f, 't>,
    call: &'c Call<'c>,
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

impl<'f, 't> Instructions<'f, 't> for Selected<'_, 'f, 't> {
    fn lifter(&mut self) -> &mut Lifter<'f, 't> {
        &mut self.reader.lifter
    }

    fn instruction(&mut self, statement: &Statement<'t>) -> Result<()> {
        let readers = [
            Reader::address,
            Reader::access,
            Reader::structured_access,
            Reader::integer,
            Reader::float,
            Reader::vector_constant,
            Reader::lane_move,
            Reader::vector,
            Reader::sve,
        ];
        let read = readers.iter().find_map(|read| read(&mut self.reader, statement).transpose());
        let read = read.or_else(|| self.reader.call(statement, self.call).transpose());
        read.unwrap_or_else(|| Err(statement.unsupported()))
    }

    fn condition(&mut self, branch: &Statement<'t>) -> Result<Operand> {
        self.reader.is_taken(branch)
    }

    fn leave(&mut self, exit: &Statement<'t>) -> Result<()> {
        if exit.opcode == calls::TAIL_CALL { calls::make(self.reader.lifter.frame, self.call, exit) } else { Ok(()) }
    }

    fn copied(&mut self, word: &Word<'t>, width: u32) -> Result<Operand> {
        let reader = &mut self.reader;
        match (refuse_special(word).and_then(|()| reader.scalable_source(word))?, word.reference()) {
            (Some(value), _) if reader.lifter.width(&value) == width => Ok(value),
            (Some(_), _) => Err(Error::unsupported(word.at, format!("a copy of {} to another size", word.text))),
            _ if reader.zero_bases.contains(&word.at) => Ok(number(&Type::int(width), 0)),
            (_, Some(_)) => reader.general(word, width),
            (_, None) => reader.lifter.fitted(word, width),
        }
    }

    fn reads_zeros(&self, word: &Word) -> bool {
        self.reader.zero_bases.contains(&word.at)
    }

    fn clears_above(&self, statement: &Statement<'t>) -> bool {
        statement.opcode != calls::CALL
    }
}
