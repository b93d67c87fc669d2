//! The sizes past which input is refused.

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
