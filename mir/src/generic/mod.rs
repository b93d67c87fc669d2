//! Reads the instructions of generic MIR.

mod flags;
mod meaning;
mod memory;
mod reader;
pub mod table;
mod vector;

pub use meaning::read;
