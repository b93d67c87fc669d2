//! AMDGPU.
//!
//! The wave has one active thread, in lane 0. So EXEC is 1, a compare makes a lane mask of 0 or 1, and the scalar
//! instructions on lane masks are ordinary ones.

mod access;
mod alu;
pub(crate) mod buffer;
pub(crate) mod calls;
mod control;
mod convention;
pub(crate) mod division;
pub(crate) mod image;
pub(crate) mod intrinsic;
mod local;
mod memory;
mod opcode;
pub(crate) mod processor;
mod quotient;
mod reader;
mod registers;
mod root;
mod selected;
mod shape;
mod special;
pub mod symbols;
mod table;

pub(crate) use access::size as access_size;

use crate::blocks::Control;
use crate::description::{Description, Printing};
use crate::text::syntax::Statement;
use laneproof_ir::{Isa, Layout};

pub static DESCRIPTION: Description = Description {
    isa: Isa::Amdgpu,
    registers: registers::REGISTERS,
    control: Control { is_return, is_jump: |it| it.opcode == "S_BRANCH" },
    implied_layout,
    stack_space: 5,
    shared_spaces: &[0, 1, 4],
    pass_arguments: convention::pass_arguments,
    result: convention::result,
    lift: Some(selected::lift),
    printing: Some(Printing {
        fits: |ty| ty.width() % 32 == 0 && matches!(ty.width() / 32, 1..=8 | 16 | 32),
        files: |_| &[("vgpr", 32, 256)],
        index_width: 32,
        exit: "S_ENDPGM 0",
        states_mode: true,
    }),
};

fn is_return(statement: &Statement) -> bool {
    let to_return_address = statement.args.first().is_some_and(|word| word.text == "$sgpr30_sgpr31");
    ["SI_RETURN", "SI_RETURN_TO_EPILOG", "S_SETPC_B64_return", "S_ENDPGM", calls::TAIL_CALL].contains(&statement.opcode)
        || statement.opcode == "S_SETPC_B64" && to_return_address
}

fn implied_layout(words: &[&str]) -> Option<Layout> {
    let starts = ["$vgpr", "$sgpr", "$agpr", "G_AMDGPU", "S_ENDPGM", "SI_RETURN"];
    words.iter().any(|word| starts.iter().any(|start| word.starts_with(start))).then(|| Layout::of_triple("amdgcn"))
}
