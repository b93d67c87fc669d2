//! Sends each selected instruction to its reader.

use super::access::is_access;
use super::processor::Processor;
use super::reader::Reader;
use super::registers::CLASSES;
use super::symbols::relative_address;
use super::{calls, control, division, local};
use crate::blocks::Block;
use crate::convention::Call;
use crate::flow::Flow;
use crate::frame::Frame;
use crate::lift::{self, Instructions, Lifter, Rest};
use crate::steps;
use crate::text::access::fence;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{bits_of, number};
use laneproof_ir::{Error, Operand, Result, Type};

/// Instructions that change nothing that one thread can see.
const IDLE: [&str; 5] = ["S_NOP", "SI_MASKED_UNREACHABLE", "S_WAITCNT", "S_WAITCNT_soft", "WAVE_BARRIER"];

pub fn lift<'b, 't>(frame: &mut Frame, call: &Call, blocks: &'b [Block<'t>]) -> Result<Flow<'b, 't>> {
    let processor = Processor::new(&frame.builder, call)?;
    let mut defs = blocks.iter().flat_map(Block::all_statements).flat_map(|statement| &statement.defs);
    if let Some(def) = defs.find(|def| def.text.starts_with("$exec")) {
        return Err(Error::unsupported(def.at, "a change of EXEC"));
    }
    control::enter(frame);
    let local_origin = local::origin(frame, call)?;
    division::expect_mode_restored(blocks)?;
    let (lifter, (carries, narrowed, divisions)) = (Lifter::new(frame, &CLASSES), Default::default());
    lift::read(Reader { lifter, call, processor, divisions, carries, local_origin, narrowed }, blocks)
}

impl<'t> Reader<'_, 't> {
    fn set_mode(&mut self, statement: &Statement<'t>) -> Result<()> {
        let mut operands = Vec::new();
        for word in &statement.args {
            operands.push(bits_of(&self.source(word, 0, &Type::int(32))?).map(|bits| bits.low_signed()));
        }
        let bits = division::bits_set(self.builder(), statement.opcode, &operands);
        self.divisions.switch_mode(self.lifter.frame, bits)?;
        statement.implicit_defs.iter().try_for_each(|def| self.define(def, number(&Type::int(32), 0), Rest::Zeros))
    }
}

impl<'f, 't> Instructions<'f, 't> for Reader<'f, 't> {
    fn lifter(&mut self) -> &mut Lifter<'f, 't> {
        &mut self.lifter
    }

    fn instruction(&mut self, statement: &Statement<'t>) -> Result<()> {
        match statement.opcode {
            _ if self.special(statement)? => Ok(()),
            opcode if IDLE.contains(&opcode) => Ok(()),
            opcode if division::sets_mode(opcode) => self.set_mode(statement),
            opcode if opcode.starts_with("IMAGE_") => self.image(statement),
            opcode if opcode.starts_with("S_BUFFER_LOAD_") => self.scalar_buffer(statement),
            opcode if opcode.starts_with("TBUFFER_") => self.buffer(statement),
            opcode if opcode.starts_with("BUFFER_") && !self.stands_for_a_pointer(statement)? => self.buffer(statement),
            "ATOMIC_FENCE" => self.builder().push(fence(statement)?).map(drop),
            "SI_CALL" | "ADJCALLSTACKUP" | "ADJCALLSTACKDOWN" => self.call(statement),
            "SI_PC_ADD_REL_OFFSET" => {
                let address = relative_address(self.lifter.frame, statement)?;
                self.define(&statement.def(0)?, address, Rest::Zeros)
            }
            "SI_END_CF" => self.end_region(statement),
            "SI_IF_BREAK" => self.note_break(statement),
            opcode if is_access(opcode) => self.access(statement),
            _ => self.arithmetic(statement),
        }
    }

    fn leave(&mut self, exit: &Statement<'t>) -> Result<()> {
        if exit.opcode == calls::TAIL_CALL { self.call(exit) } else { Ok(()) }
    }

    fn condition(&mut self, branch: &Statement<'t>) -> Result<Operand> {
        self.is_taken(branch)
    }

    /// A copy between a half and a word moves the low half. Which bits one between other sizes moves depends on the registers that are chosen later.
    fn copied(&mut self, word: &Word<'t>, width: u32) -> Result<Operand> {
        let value = self.lifter.register(word)?;
        match self.lifter.width(&value) {
            from if from == width => Ok(value),
            // A lane mask has this thread in bit 0 and no other, and SCC tests all bits.
            1 => self.lifter.widened(value, width, Rest::Zeros),
            _ if width == 1 && self.lifter.is_defining("$scc") => self.builder().compute(&steps::NONZERO, &[&value]),
            _ if width == 1 => self.builder().slice(&value, 0, &Type::BOOL),
            32 if width == 16 => {
                let half = self.builder().slice(&value, 0, &Type::int(16))?;
                self.narrowed.extend(half.constant().is_none().then(|| half.clone()));
                Ok(half)
            }
            // LLVM sends whole words through 16-bit registers, and counts on both copies being dropped.
            16 if width == 32 && self.narrowed.contains(&value) => {
                let refusal =
                    Error::unsupported(word.at, "the upper half of a word that is copied through a 16-bit register");
                let upper = self.lifter.frame.unexplained(16, refusal)?;
                self.builder().join(&[value, upper], &Type::int(32))
            }
            16 if width == 32 => self.lifter.widened(value, width, Rest::Arbitrary),
            from => {
                Err(Error::unsupported(word.at, format!("a copy from a register of {from} bits to one of {width}")))
            }
        }
    }
}
