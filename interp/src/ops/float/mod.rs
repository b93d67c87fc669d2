//! Floating-point operations.

mod arithmetic;
mod convert;
mod encoding;
mod flags;
mod freedom;
mod minmax;
mod reordering;
mod rewrites;
mod zeros;

pub(super) use arithmetic::{arithmetic, scale};
pub(super) use convert::conversion;
pub(super) use encoding::{Encoding, NOT_CANONICAL};
pub use flags::with_result_flags;
pub(super) use flags::{flagged, forbidden};
pub(super) use freedom::{Floats, Flush};
pub(super) use minmax::{in_any_order, min_max};
pub use rewrites::REWRITE_FLAGS;
pub(super) use rewrites::{as_if_promoted, distrust_rewrites, note_rewrites, with_rewrites};
pub use zeros::without_hidden_nsz;
