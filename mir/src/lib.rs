//! LLVM's machine IR as text: GlobalISel's generic opcodes, and selected instructions. Both read into the functions
//! of `laneproof-ir`.
//!
//! ```
//! let text = "name: f\nbody: |\n  bb.0:\n    %x:_(s32) = COPY $w0\n    %y:_(s32) = G_ABS %x\n    $w0 = COPY %y\n";
//! let function = laneproof_mir::read(text)?.definitions.remove(0).function?;
//! assert_eq!(function.body[0].op, laneproof_ir::Op::Abs);
//! # Ok::<(), laneproof_ir::Error>(())
//! ```

mod aarch64;
mod address;
mod amdgpu;
mod blocks;
mod calls;
mod convention;
mod description;
mod flow;
mod frame;
mod generic;
mod lift;
mod memory;
mod print;
mod provenance;
mod read;
mod registers;
mod sets;
mod share;
mod steps;
mod text;
mod x86;

pub use print::{print, printable};
pub use read::{lifts, read, read_selected, read_translated, read_with};
pub use share::share_parameters;
