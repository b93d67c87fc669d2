//! AArch64.

mod calls;
mod convention;
mod flags;
mod float;
mod integer;
mod lanes;
mod memory;
mod neon;
mod reader;
mod registers;
mod selected;
mod structures;
mod sve;
mod table;

use crate::blocks::Control;
use crate::description::{Description, Printing};
use laneproof_ir::{Isa, Layout};

pub static DESCRIPTION: Description = Description {
    isa: Isa::AArch64,
    registers: registers::REGISTERS,
    control: Control {
        is_return: |it| matches!(it.opcode, "RET_ReallyLR" | "RET" | calls::TAIL_CALL),
        is_jump: |it| it.opcode == "B",
    },
    implied_layout,
    stack_space: 0,
    shared_spaces: &[],
    pass_arguments: convention::pass_arguments,
    result: convention::result,
    lift: Some(selected::lift),
    printing: Some(Printing {
        fits: |ty| matches!(ty.width(), 32 | 64 | 128) || ty.lane_count() == 1 && ty.format().is_some(),
        files: |ty| match ty.lane_count() == 1 && ty.format().is_none() && ty.width() <= 64 {
            true => &[("x", 64, 18), ("q", 128, 32)],
            false => &[("q", 128, 32)],
        },
        index_width: 64,
        exit: "RET_ReallyLR",
        states_mode: false,
    }),
};

/// The names say nothing about byte order.
fn implied_layout(words: &[&str]) -> Option<Layout> {
    // RISC-V has `$x` registers of either size, and passes nothing in the first ones.
    let is_argument = |word: &&str| registers::span(word).is_some_and(|span| span.file == "x" && span.low < 8 * 64);
    (words.contains(&"RET_ReallyLR") || words.iter().any(is_argument) && !words.contains(&"PseudoRET"))
        .then(Layout::default)
}
