//! The instructions that make a call.

use super::convention::{arguments_of_call, set_result_of_call};
use super::reader::Reader;
use super::shape::bare;
use crate::calls::{self, Calling};
use crate::convention::Call;
use crate::frame::Frame;
use crate::lift::Rest;
use crate::text::syntax::Statement;
use laneproof_ir::{Op, Operand, Result, Type};

pub const TAIL_CALL: &str = "SI_TCRETURN";
pub const STACK_MARKERS: [&str; 2] = ["ADJCALLSTACKUP", "ADJCALLSTACKDOWN"];

/// The registers in which a callee is told of the launch. The IR has nothing to compare them with.
const LAUNCH: [&str; 9] = [
    "$sgpr4_sgpr5",
    "$sgpr6_sgpr7",
    "$sgpr8_sgpr9",
    "$sgpr10_sgpr11",
    "$sgpr12",
    "$sgpr13",
    "$sgpr14",
    "$sgpr15",
    "$vgpr31",
];

const CALLING: Calling = Calling { harmless_flags: &[], arguments: arguments_of_call, set_result: set_result_of_call };

pub fn expect_no_stack(frame: &Frame, marker: &Statement) -> Result<()> {
    let is_idle = marker.args.iter().all(|word| word.text == "0");
    if is_idle { Ok(()) } else { Err(frame.builder.unsupported("a call with arguments on the stack")) }
}

/// Appends a call. It jumps to `target`, which must be the address of the callee that it names.
pub fn make(frame: &mut Frame, call: &Call, statement: &Statement, target: &Operand) -> Result<()> {
    if statement.opcode == TAIL_CALL && statement.arg(2)?.text != "0" {
        return Err(frame.builder.unsupported("a tail call that moves the stack"));
    }
    if statement.implicit_uses.iter().any(|register| LAUNCH.contains(&register.text)) {
        return Err(frame
            .builder
            .unsupported("a call that passes on values of the launch, such as the thread's index"));
    }
    let (callee, builder) = (statement.arg(1)?, &frame.builder);
    let mut target = bare(builder, target);
    while let Some(cast) = builder.function.definition(target).filter(|it| matches!(it.op, Op::PtrToInt | Op::IntToPtr))
    {
        target = &cast.args[0];
    }
    if callee.reference().is_none() || frame.memory.object(&callee)?.0 != *target {
        return Err(builder.unsupported("a call through a pointer"));
    }
    calls::make(frame, call, &CALLING, statement, &callee)
}

impl<'t> Reader<'_, 't> {
    pub(super) fn call(&mut self, statement: &Statement<'t>) -> Result<()> {
        if STACK_MARKERS.contains(&statement.opcode) {
            expect_no_stack(self.lifter.frame, statement)?;
        } else {
            let target = self.source(&statement.arg(0)?, 0, &Type::int(64))?;
            make(self.lifter.frame, self.call, statement, &target)?;
            super::control::enter(self.lifter.frame);
        }
        for def in statement.implicit_defs.iter().filter(|def| def.text != "$scc") {
            let value = self.lifter.register(def)?;
            self.lifter.define(def, value, Rest::Arbitrary)?;
        }
        Ok(())
    }
}
