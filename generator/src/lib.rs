//! Well-typed random programs and edge-case inputs, from `arbitrary` bytes or from a `rand` seed.
//!
//! A program grows backwards from its result, so it has no dead code. Operations come from the IR's table and
//! are typed by their signatures; a few idioms add what single operations rarely make by chance, such as a select
//! whose arms are the compare's operands.
//!
//! ```
//! use laneproof_generator::{Inputs, Profile, Random, Settings, Values, generate};
//!
//! let mut random = Random::from_seed(7);
//! let function = generate(&Settings::new(Profile::Shuffles), &mut random);
//! let inputs = Inputs::new(&[&function], Values::All).batch(32, &mut random);
//! assert_eq!(inputs[0].args.len(), function.params.len());
//! ```

mod around;
mod builder;
mod edges;
mod inputs;
mod lower;
mod mutate;
mod objects;
mod oddity;
mod profile;
mod random;
mod settings;
mod solve;

pub use around::{around, for_compiler};
pub use builder::generate;
pub use inputs::{Inputs, Values};
pub use mutate::{mutate, vary};
pub use oddity::Oddity;
pub use profile::Profile;
pub use random::Random;
pub use settings::{Settings, Syntax};
pub use solve::constants_for;

use builder::Builder;
