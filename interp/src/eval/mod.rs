//! The evaluator's parts: a frame of values, a state, and choices. `flow` runs functions with them.

mod attributes;
mod choices;
mod event;
mod frame;
mod machine;
mod path;
mod state;
mod value;

pub use attributes::{require_returned, with_attributes};
pub use choices::{Choices, Side};
pub use event::{Event, Kind as EventKind};
pub use frame::{Binding, Frame, Sharing};
pub use machine::{Machine, Step, space_of};
pub use path::Path;
pub use state::{Count, Hazard, Moment, State};
pub use value::{ORIGIN_BITS, Sym, bits_of, each_lane, each_pair, repacked};
