//! The instructions that make a call.

use super::convention::CALLING;
use super::reader::{Read, Reader, immediate};
use crate::calls;
use crate::convention::Call;
use crate::frame::Frame;
use crate::lift::Rest;
use crate::text::syntax::Statement;
use laneproof_ir::Result;

pub const CALL: &str = "BL";
pub const TAIL_CALL: &str = "TCRETURNdi";

pub fn make(frame: &mut Frame, call: &Call, statement: &Statement) -> Result<()> {
    if statement.opcode == TAIL_CALL && immediate(statement, 1, i64::MIN..=i64::MAX)? != 0 {
        return Err(frame.builder.unsupported("a tail call that moves the stack"));
    }
    calls::make(frame, call, &CALLING, statement, &statement.arg(0)?)
}

impl<'t> Reader<'_, 't> {
    pub fn call(&mut self, statement: &Statement<'t>, call: &Call) -> Read {
        match statement.opcode {
            "ADJCALLSTACKDOWN" | "ADJCALLSTACKUP" if immediate(statement, 0, 0..=i64::MAX)? > 0 => {
                Err(self.builder().unsupported("a call with arguments on the stack"))
            }
            "ADJCALLSTACKDOWN" | "ADJCALLSTACKUP" => Ok(Some(())),
            "BRK" if immediate(statement, 0, 0..=0xffff)? == 1 => calls::trap(self.lifter.frame, call).map(Some),
            CALL => {
                make(self.lifter.frame, call, statement)?;
                for def in statement.implicit_defs.iter().filter(|def| !["$sp", "$lr"].contains(&def.text)) {
                    let value = self.lifter.register(def)?;
                    self.lifter.define(def, value, Rest::Zeros)?;
                }
                Ok(Some(()))
            }
            _ => Ok(None),
        }
    }
}
