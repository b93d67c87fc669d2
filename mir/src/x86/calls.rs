//! The instructions that make a call.

use super::convention::CALLING;
use super::opcode::is_tail_call;
use super::operands::{Source, sources};
use super::reader::Reader;
use super::registers::STACK_POINTERS;
use crate::calls;
use crate::convention::Call;
use crate::lift::Rest;
use crate::text::syntax::Statement;
use laneproof_ir::Result;

impl<'t> Reader<'_, 't> {
    /// A call or a tail call of a symbol, directly or through the GOT.
    pub fn call(&mut self, statement: &Statement<'t>, call: &Call) -> Result<()> {
        let is_direct = !statement.opcode.contains('m');
        let (callee, rest) = match (is_direct, sources(statement).first()) {
            (true, _) => (statement.arg(0)?, 1),
            (false, Some(Source::Memory([base, _, index, entry, segment])))
                if [base.text, index.text, segment.text] == ["$rip", "$noreg", "$noreg"] =>
            {
                (*entry, 5)
            }
            (false, _) => return Err(self.builder().unsupported("a call through a pointer")),
        };
        if is_direct == callee.target_flags().0.contains(&"x86-gotpcrel") {
            return Err(self.builder().unsupported("a call through a pointer"));
        }
        if is_tail_call(statement) && statement.arg(rest)?.number()? != 0 {
            return Err(self.builder().unsupported("a tail call that moves the stack"));
        }
        calls::make(self.lifter.frame, call, &CALLING, statement, &callee)?;
        for def in statement.implicit_defs.iter().filter(|def| !STACK_POINTERS.contains(&def.text)) {
            let value = self.lifter.register(def)?;
            self.lifter.define(def, value, Rest::Zeros)?;
        }
        Ok(())
    }

    /// It makes room for the arguments of a call, or takes that back.
    pub fn adjust_stack(&mut self, statement: &Statement<'t>) -> Result<()> {
        match statement.arg(0)?.number()? {
            0 => self.set_flags(statement, &[]),
            _ => Err(self.builder().unsupported("a call with arguments on the stack")),
        }
    }
}
