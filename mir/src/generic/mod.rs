//! Reads the instructions of generic MIR.

pub mod atomic;
mod flags;
mod meaning;
mod memory;
pub mod objects;
mod reader;
pub mod table;
mod vector;

pub use meaning::read;
