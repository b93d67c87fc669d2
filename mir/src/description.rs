//! All that the shared code knows about an instruction set. Each has one description, in a folder of its own.

use crate::blocks::{Block, Control};
use crate::convention::Call;
use crate::flow::Flow;
use crate::frame::Frame;
use crate::registers::RegisterSet;
use crate::text::syntax::Statement;
use laneproof_ir::{Isa, Layout, Operand, Result, Type};

pub struct Description {
    pub isa: Isa,
    pub registers: RegisterSet,
    pub control: Control,
    /// The layout, as far as pointers go, of code that has these words, if no other instruction set has them.
    pub implied_layout: fn(&[&str]) -> Option<Layout>,
    /// The address space of stack objects.
    pub stack_space: u32,
    /// The address spaces that one instruction can reach alike.
    pub shared_spaces: &'static [u32],
    /// Puts the arguments where the function finds them.
    pub pass_arguments: fn(&mut Frame, &Call) -> Result<()>,
    /// The result, which is not `void`, at this return.
    pub result: fn(&mut Frame, &Call, &Statement) -> Result<Operand>,
    /// Reads selected instructions, with a [`Lifter`](crate::lift::Lifter).
    pub lift: Option<Lift>,
    pub printing: Option<Printing>,
}

pub type Lift = for<'b, 't> fn(&mut Frame, &Call, &'b [Block<'t>]) -> Result<Flow<'b, 't>>;

/// What it takes to print generic MIR.
pub struct Printing {
    /// Whether a value with lanes of a byte or more can be copied to one register or tuple.
    pub fits: fn(&Type) -> bool,
    /// The files that may hold a value, each with the bits of a register and the number of registers.
    pub files: fn(&Type) -> &'static [(&'static str, u32, u32)],
    /// The bits of a lane's index.
    pub index_width: u32,
    /// The return, with its explicit operands.
    pub exit: &'static str,
    /// Whether `machineFunctionInfo` holds the floating-point mode.
    pub states_mode: bool,
}
