//! What each operation means, the reference interpreter, and the refinement oracle for concrete inputs.
//!
//! [`run`] interprets a function. An [`Oracle`] says whether one function refines another on given inputs, and
//! [`explain`] shows why not. `examples/oracle.rs` uses all three.

pub mod engine;
mod eval;
mod explain;
mod explore;
mod flow;
mod input;
mod memory;
mod mismatch;
mod observation;
mod ops;
mod options;
mod oracle;
mod outcome;
mod precise;
mod random;
mod run;
mod show;
mod simplify;
mod stance;
mod steering;
mod table;
mod world;

pub use explain::{Counterexample, explain};
pub use explore::{Drawn, Explorer};
pub use input::{Byte, Holder, Input, Object, Reply, StoredPointer, Value};
pub use mismatch::{Class, Mismatch, MismatchKind, Place};
pub use observation::{ExpectedCall, Observation, ObservedCall, Patch};
pub use options::{Contested, Options};
pub use oracle::Oracle;
pub use outcome::Outcome;
pub use run::{Happening, Run, Undefined, run};
pub use show::Shown;
pub use world::Sketch;
