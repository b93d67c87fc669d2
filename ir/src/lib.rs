//! laneproof's one IR: straight-line functions over scalars, fixed vectors and pointers, and the text formats
//! that read into it.
//!
//! ```
//! use laneproof_ir::{Op, ll};
//!
//! let module = ll::read("define <2 x i8> @f(<2 x i8> %x) {\n %r = add <2 x i8> %x, splat (i8 1)\n ret <2 x i8> %r\n}")?;
//! let function = module.definitions[0].function.clone()?;
//! assert_eq!(function.body[0].op, Op::Add);
//! // LLVM 13 has no `splat`.
//! assert!(ll::print(&[&function], 13).contains("<i8 1, i8 1>"));
//! # Ok::<(), laneproof_ir::Error>(())
//! ```

mod bits;
mod claim;
mod constant;
mod error;
mod flags;
mod float;
pub mod formula;
mod function;
mod layout;
mod lexer;
pub mod limits;
pub mod ll;
pub mod mir;
mod mode;
mod names;
mod op;
pub mod rule;
pub mod signature;
mod target;
pub mod text;
mod triple;
mod types;

pub use bits::{Bits, word_mask};
pub use claim::{Claims, MemoryClaim};
pub use constant::{Constant, Lane};
pub use error::{Error, ErrorKind, Position, Result};
pub use flags::{Flags, Predicate};
pub use float::{Format, class};
pub use function::{Access, Attrs, Definition, Dialect, Function, Inst, Module, Operand, Output, Param};
pub use layout::Layout;
pub use mode::{DenormalMode, Denormals, FpMode, ModeBit};
pub use op::{Op, Spelling};
pub use target::{MinMaxFlush, NanRule, Target, Tininess};
pub use types::{Scalar, Type};
