//! What each operation means, the reference interpreter, and the refinement oracle for concrete inputs.
//!
//! [`run`] interprets a function. An [`Oracle`] says whether one function refines another on given inputs, and
//! [`explain`] shows why not. `examples/oracle.rs` uses all three.

mod arguments;
#[doc(hidden)]
pub mod engine;
mod explain;
mod input;
mod machine;
mod mismatch;
mod ops;
mod options;
mod oracle;
mod run;
#[doc(hidden)]
pub mod term;
mod world;

pub use explain::{Counterexample, explain};
pub use input::{Byte, Input, Object, Value};
pub use mismatch::{Class, Mismatch, MismatchKind, Place};
pub use options::{Contested, Options};
pub use oracle::{Observation, Oracle, Outcome};
pub use run::{Run, Shown, Undefined, run};
