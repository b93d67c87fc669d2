//! The notation in which tables give a meaning: calls of [`Op`](crate::Op)s by their rule-file names.
//!
//! `a` to `f` are the operands, and `w` is the lane width of `a`. `t = ...;` names a step; every other statement is
//! a result. A literal takes the type of the operand beside it. After a dot comes a flag, a predicate, or the lane
//! type of the result: `i16`, `f32`, `wide` (twice the operand's), `a`, or `r` (that of the first result). The second
//! operand of `is_fpclass` is a set of classes as `nofpclass` names them, such as `nan|inf`.
//!
//! Besides the operations and the formulas in `helpers.rs`, a formula may call:
//!
//! | Call | Value |
//! |---|---|
//! | `resize.T(x)`, `sresize.T(x)` | `x`, truncated or extended with zeros or its sign |
//! | `bits.T(x, 8)` | The bits of `x` from bit 8 on |
//! | `join(x, y)` | One integer, with `x` in its low bits |
//! | `parts.T(x)` | The bits of `x` as a vector of `T` |
//! | `first(x)`, `second(x)` | A member of a pair |
//! | `arbitrary(x)` | Any bits, as many as `x` has |
//! | `i32(1)` | That literal in 32 bits |
//! | `concat(x, y)`, `interleave(x, y)` | The lanes of equal vectors, end to end or in turns |
//! | `even(x)`, `odd(x)`, `low_half(x)`, `high_half(x)` | Those lanes; of several vectors, as if laid end to end |
//! | `splat(x)` | Lane 0 of `x`, in the shape of the result |
//! | `lookup(x, i)` | The lanes of `x` at the low bits of each lane of `i` |
//! | The name of a [row](crate::row) | That operation |
//!
//! ```
//! use laneproof_ir::formula::{Builder, Formula};
//! use laneproof_ir::{Function, Op, Type};
//!
//! let rotate = Formula::parse("fshl(a, a, b)")?;
//! let mut function = Function::new("f");
//! let operands = ["x", "n"].map(|name| function.add_param(name, Type::int(32)));
//! let mut builder = Builder::new(function);
//! let results = builder.expand(&rotate, &operands, &Type::int(32))?;
//! assert_eq!(builder.function.definition(&results[0]).map(|inst| inst.op), Some(Op::FShl));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod expand;
mod helpers;
mod lanes;
mod once;
mod parse;
mod tree;
mod wiring;

pub use builder::{Builder, bits_of, float_like, int_like, lane_width, number, undef};
pub use once::Expander;
pub use tree::Formula;
pub use wiring::{Piece, window};
