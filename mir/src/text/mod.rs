//! The text of a `.mir` file, with no meaning given to any opcode.

pub mod access;
pub mod document;
pub mod objects;
pub mod properties;
pub mod syntax;
mod yaml;
