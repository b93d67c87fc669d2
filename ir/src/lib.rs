//! laneproof's one IR: functions over scalars, vectors and pointers, and the text formats that read into it.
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

mod aliasing;
pub mod arrange;
mod atomic;
mod attrs;
mod bits;
mod claim;
mod constant;
mod constraints;
mod contract;
mod cursor;
mod error;
mod flags;
mod float;
pub mod formula;
mod function;
mod inst;
mod isa;
mod layout;
mod lexer;
pub mod limits;
pub mod ll;
mod maths;
mod mode;
mod names;
pub mod node;
mod op;
mod operand;
pub mod row;
pub mod rule;
mod scalable;
pub mod signature;
mod straight_line;
mod targets;
pub mod text;
mod triple;
mod types;
mod wide;

pub use aliasing::{AccessTag, Aliasing, Scope, TypeNode};
pub use atomic::{Atomic, Ordering, Update};
pub use attrs::{Access, Attrs, Captured, CapturedAddress, CapturedProvenance, Captures, Effects};
pub use bits::{Bits, word_mask};
pub use claim::{Claims, MemoryClaim};
pub use constant::{Constant, Lane};
pub use constraints::{Constraints, Exceptions, Rounding};
pub use contract::Contract;
pub use error::{Error, ErrorKind, Position, Result};
pub use flags::{Flags, Predicate};
pub use float::{Format, class};
pub use function::{Block, Callee, Definition, Dialect, Exit, Function, Initializer, Linkage, Module, Output, Param};
pub use function::{ParamKind, Symbol, Symbols, Variable};
pub use inst::{CallSite, Inst};
pub use isa::{Isa, IsaFacts};
pub use layout::Layout;
pub use maths::{Elementary, Maths};
pub use mode::{DenormalMode, Denormals, FpMode, ModeBit};
pub use op::{Effect, Family, Freedom, Lanes, Op, Overload, Owner, Places, Spelling, Wrapped, Wrapper, family};
pub use operand::Operand;
pub use targets::{MinMaxFlush, NanRule, Overlap, Target, Tininess};
pub use triple::{System, Triple};
pub use types::{Scalar, Type};
pub use wide::WideFormat;
