//! Applies combines to a function until none fires, and records which fired where.
//!
//! A [`Combine`] looks at one instruction through a [`Site`] and may replace it. A [`Combiner`] is a set of them.
//! Nothing here checks that a combine is right: that is the work of the verifier and the fuzzer.

mod analysis;
mod builtin;
mod combine;
mod driver;
mod graph;
mod rule;
mod site;

pub use analysis::{KnownLane, Source, lane_index};
pub use builtin::{ChainToShuffle, DropCanonicalize, ShuffleToExtend};
pub use combine::{Combine, Family};
pub use driver::{Combined, Combiner, Error, Step};
pub use rule::{Constants, RuleCombine, fold, plain_mask};
pub use site::Site;
