//! The sizes past which input is refused.

use crate::{Error, Position, Result};

/// Bytes in one file.
pub const FILE_BYTES: usize = 64 << 20;
/// Depth of nested types, constants and expressions.
pub const NESTING: usize = 64;
/// Lanes in one value, counting every field of an aggregate.
pub const LANES: usize = 4096;
/// Bits in one integer.
pub const INTEGER_BITS: u32 = 4096;
/// Basic blocks in one function.
pub const BLOCKS: usize = 100_000;
/// Instances (types and `For:` values) of one rule.
pub const RULE_INSTANCES: usize = 10_000;
/// Tokens and expressions in all instances of one rule together.
pub const RULE_SIZE: usize = 4_000_000;

pub fn check_file_size(text: &str) -> Result<()> {
    let message = || format!("the file is larger than the limit of {FILE_BYTES} bytes");
    if text.len() > FILE_BYTES { Err(Error::invalid(Position { line: 1, column: 1 }, message())) } else { Ok(()) }
}
