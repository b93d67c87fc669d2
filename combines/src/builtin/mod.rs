//! The combines that are algorithms, which no one rule can state.

mod canonical;
mod chain;
mod extend;

pub use canonical::DropCanonicalize;
pub use chain::ChainToShuffle;
pub use extend::ShuffleToExtend;
