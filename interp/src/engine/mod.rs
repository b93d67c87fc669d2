//! Refinement as a formula, and the ways to settle it that need no solver. `laneproof-verifier` adds one.
//!
//! After refines before if, for all inputs and after-side once-per-run choices, there are before-side ones such
//! that for all after-side per-use choices there are before-side ones under which an excuse or every obligation holds.

pub(crate) mod callees;
mod compare;
mod decide;
mod events;
mod facts;
mod gains;
mod guess;
mod judge;
mod kernel;
mod lemmas;
mod matching;
mod obligation;
mod problem;
mod sample;
mod sets;
mod spread;
mod stand_ins;
mod witness;

pub use crate::explain::simplest;
pub use crate::flow::{MOST_CALL_DEPTH, Trace, Trouble};
pub use crate::stance::Stance;
pub use crate::world::{Entries, Inputs};
pub use decide::{Exists, Values, choice_bits, enumerate, exists};
pub use guess::{Guess, instantiate};
pub use judge::{judge, judge_exhaustively};
pub use kernel::Kernel;
pub use lemmas::{Matches, Settled};
pub use problem::{Goal, Problem};
pub use sample::Sampler;
pub use sets::Picks;
pub use spread::Spread;

pub(crate) use decide::known_bits;
pub(crate) use obligation::{Obligation, Subject};
pub(crate) use problem::After;
