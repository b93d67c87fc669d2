//! Reads the instructions of generic MIR.

mod amdgpu;
pub mod atomic;
mod flags;
mod intrinsic;
mod meaning;
mod memory;
pub mod objects;
mod reader;
pub mod table;
mod vector;

pub use meaning::read;
