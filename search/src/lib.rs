//! Fuzzes combines: generates a program, combines it, and compares the two on edge-case inputs.
//!
//! A proof covers one rule. This covers the matcher that applies it, the analyses that decide its conditions, and
//! rules in combination. It needs no solver, and finding nothing proves nothing.
//!
//! The cargo-fuzz targets, `cargo test` and `laneproof fuzz` all make a [`Case`] and [check](Case::check) it.
//!
//! ```
//! use laneproof_search::{Search, Verdict};
//!
//! let search = Search::builtin(&[]);
//! assert!((0..20).all(|index| !matches!(search.case(1, index).check(), Verdict::Failed(_))));
//! ```

mod case;
mod counts;
mod finding;
pub mod readers;
mod search;
pub mod targets;

pub use case::{Case, Failure, Verdict, pair_text};
pub use counts::Counts;
pub use finding::Finding;
pub use search::{Search, read_rules};
pub use targets::artifact;
