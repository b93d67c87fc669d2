//! Refinement as a formula, and the ways to settle it that need no solver. The verifier builds on this; it is no
//! stable interface.
//!
//! After refines before if, for all inputs and after-side once-per-run choices, there are before-side ones such
//! that for all after-side per-use choices there are before-side ones under which an excuse or every obligation holds.

mod decide;
mod judge;
mod kernel;
mod problem;
mod sample;
mod sets;
mod witness;

pub use crate::machine::TOO_LARGE;
pub use decide::{Exists, Values, choice_bits, enumerate, exists};
pub use judge::{judge, judge_exhaustively};
pub use kernel::Kernel;
pub use problem::{Goal, Problem, REWRITE_FLAGS, Stance};
pub use sample::Sampler;
pub use sets::Picks;
pub use witness::{Guess, instantiate};

pub(crate) use decide::known_bits;
pub(crate) use judge::judge_problem;
pub(crate) use problem::{After, Obligation, Subject};
