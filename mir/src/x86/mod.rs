//! x86-64.

mod calls;
mod convention;
mod cut;
mod features;
mod flags;
mod general;
mod integer_table;
mod masked;
mod opcode;
mod operands;
mod reader;
mod registers;
mod selected;
mod table;
mod vector;
mod windows;

use crate::blocks::Control;
use crate::description::Description;
use laneproof_ir::{Isa, Layout};

pub static DESCRIPTION: Description = Description {
    isa: Isa::X86,
    registers: registers::REGISTERS,
    control: Control {
        is_return: |it| matches!(it.opcode, "RET" | "RET64" | "RETQ") || opcode::is_tail_call(it),
        is_jump: |it| it.opcode == "JMP_1",
    },
    implied_layout: |words| ["$rdi", "$rsi", "$rax"].iter().any(|name| words.contains(name)).then(Layout::default),
    stack_space: 0,
    shared_spaces: &[],
    pass_arguments: |frame, call| {
        frame.memory.refills_pool_constants = true;
        convention::pass_arguments(frame, call)
    },
    result: convention::result,
    lift: Some(selected::lift),
    printing: None,
};
