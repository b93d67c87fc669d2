//! Applies combines to a function until none fires, and records which fired where.
//!
//! A [`Combine`] looks at one instruction through a [`Site`] and may replace it. A [`Combiner`] is a set of them.
//! Nothing here checks that a combine is right: that is the work of the verifier and the fuzzer.
//!
//! ```
//! use laneproof_combines::Combiner;
//! use laneproof_ir::{Op, Target, ll};
//!
//! let module = ll::read(
//!     "define float @f(float %x, float %y) {
//!        %less = fcmp olt float %x, %y
//!        %r = select i1 %less, float %x, float %y
//!        ret float %r
//!      }",
//! )?;
//! let function = module.definitions[0].function.clone()?;
//! let combined = Combiner::builtin().run(&function, Some(Target::parse("amdgcn:gfx6")?))?;
//! assert_eq!(combined.function.body[0].op, Op::FMinLegacy);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
pub use rule::RuleCombine;
pub use site::Site;
