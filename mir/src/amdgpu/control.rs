//! Branches, and the pseudo instructions of divergent control flow, as they are for the one thread.
//!
//! Where the thread leaves EXEC, the wave has no other and jumps to where a saved mask must bring it back. So all code
//! runs with an EXEC of 1. A mask that fails to bring the thread back is undefined behaviour.

use super::reader::Reader;
use crate::frame::Frame;
use crate::lift::Rest;
use crate::steps;
use crate::text::syntax::Statement;
use laneproof_ir::formula::number;
use laneproof_ir::{Inst, Op, Operand, Result, Type};

/// A register of our own, which says that the thread waits for a mask to bring it back.
const WAITING: &str = "$waiting";

/// Lets the thread run, as it does at the start of a function and after a call.
pub fn enter(frame: &mut Frame) {
    frame.write("$exec", &number(&Type::int(64), 1));
    frame.write(WAITING, &number(&Type::BOOL, 0));
}

impl<'t> Reader<'_, 't> {
    fn thread_bit(&mut self, statement: &Statement, index: usize) -> Result<Operand> {
        self.source(&statement.arg(index)?, 0, &Type::BOOL)
    }

    fn not(&mut self, truth: &Operand) -> Result<Operand> {
        self.builder().apply(Op::Xor, &[truth, &number(&Type::BOOL, 1)])
    }

    fn set_waiting(&mut self, statement: &Statement<'t>, waits: &Operand) -> Result<()> {
        self.lifter.set_flag(WAITING, 0, waits);
        for def in statement.implicit_defs.iter().filter(|def| def.text.starts_with("$exec")) {
            self.define(def, number(&Type::BOOL, 1), Rest::Zeros)?;
        }
        Ok(())
    }

    /// Requires that the first operand, a mask, brings a waiting thread back. Returns the thread's bit of it.
    fn resume(&mut self, statement: &Statement) -> Result<Operand> {
        let (mask, waits) = (self.thread_bit(statement, 0)?, self.lifter.flag(WAITING, 0)?);
        let runs = self.not(&waits)?;
        let comes_back = self.builder().apply(Op::Or, &[&runs, &mask])?;
        let comes_back = self.builder().apply(Op::Freeze, &[&comes_back])?;
        self.builder().push(Inst::new(Op::Assume, Type::Void, vec![comes_back])).map(|_| mask)
    }

    pub(super) fn end_region(&mut self, statement: &Statement<'t>) -> Result<()> {
        self.resume(statement)?;
        self.set_waiting(statement, &number(&Type::BOOL, 0))
    }

    /// Adds the thread to those that have left a loop, if its condition holds.
    pub(super) fn note_break(&mut self, statement: &Statement<'t>) -> Result<()> {
        let (breaks, earlier) = (self.thread_bit(statement, 0)?, self.thread_bit(statement, 1)?);
        let has_left = self.builder().apply(Op::Or, &[&breaks, &earlier])?;
        self.define(&statement.def(0)?, has_left, Rest::Zeros)
    }

    pub(super) fn is_taken(&mut self, branch: &Statement<'t>) -> Result<Operand> {
        let (truth, is_negated) = match branch.opcode {
            "S_CBRANCH_SCC1" | "S_CBRANCH_SCC0" => (self.lifter.flag("$scc", 0)?, branch.opcode.ends_with('0')),
            "S_CBRANCH_EXECNZ" | "S_CBRANCH_EXECZ" => (number(&Type::BOOL, 1), !branch.opcode.ends_with("NZ")),
            "S_CBRANCH_VCCNZ" | "S_CBRANCH_VCCZ" => {
                let mask = self.lifter.frame.read_register("$vcc", &Type::int(self.processor.wave_size))?;
                (self.builder().compute(&steps::NONZERO, &[&mask])?, !branch.opcode.ends_with("NZ"))
            }
            // The result is the mask of those that skip the region.
            "SI_IF" | "SI_ELSE" => {
                let enters = if branch.opcode == "SI_IF" { self.thread_bit(branch, 0)? } else { self.resume(branch)? };
                let enters = self.builder().apply(Op::Freeze, &[&enters])?;
                let skips = self.not(&enters)?;
                self.set_waiting(branch, &skips)?;
                self.define(&branch.def(0)?, skips.clone(), Rest::Zeros)?;
                (skips, false)
            }
            "SI_LOOP" => {
                let has_left = self.thread_bit(branch, 0)?;
                self.set_waiting(branch, &has_left)?;
                (has_left, true)
            }
            _ => return Err(branch.unsupported()),
        };
        if is_negated { self.not(&truth) } else { Ok(truth) }
    }
}
