//! Proves or refutes that one function may replace another.
//!
//! [`Verdict::Proved`] means: on every input on which the before side cannot have undefined behaviour, the after
//! side has none, and its results and final memory are among the before side's. It rests on the semantics in
//! `laneproof-interp`, on the rewrites of its term graph, and on Z3. Guesses and samples only decide how soon an
//! answer comes. [`Verdict::Refuted`] comes with an input that was replayed with every shortcut off.

mod algebra;
mod callees;
mod check;
mod circuit;
mod goal;
mod improve;
mod infer;
mod integers;
mod lane_graph;
mod lift;
mod model;
mod opaque;
mod prepare;
#[cfg(test)]
mod primitive_tests;
mod promises;
mod prover;
mod ranks;
mod reason;
mod rewrite_flags;
mod rule;
mod satisfy;
mod scalable;
mod smt;
mod tail;
mod verdict;
mod verify;
mod worker;
mod z3_release;

pub use infer::{Assumption, Exactness, Inference, Inferred, Mended};
pub use reason::{Cause, Reason};
pub use rule::{Case, RuleOutcome, RuleReport, RuleVerifier};
pub use verdict::{Budget, Coverage, Report, Verdict};
pub use verify::verify;
pub use z3_release::check_z3;
