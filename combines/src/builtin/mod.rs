//! The combines that laneproof ships: rule files, and algorithms that no one rule can state.

mod canonical;
mod chain;
mod extend;

pub use canonical::DropCanonicalize;
pub use chain::ChainToShuffle;
pub use extend::ShuffleToExtend;

use crate::{Combiner, Family, RuleCombine};
use std::sync::LazyLock;

const RULES: [(Family, &str); 5] = [
    (Family::Extend, include_str!("../../../corpus/rules/extend.opt")),
    (Family::Chains, include_str!("../../../corpus/rules/chains.opt")),
    (Family::Canonicalize, include_str!("../../../corpus/rules/canonicalize.opt")),
    (Family::Masked, include_str!("../../../corpus/rules/masked.opt")),
    (Family::Legacy, include_str!("../../../corpus/rules/legacy.opt")),
];

impl Combiner {
    /// The combines that laneproof ships: the rules of `corpus/rules`, then those in Rust.
    pub fn builtin() -> Combiner {
        static BUILTIN: LazyLock<Combiner> = LazyLock::new(all);
        BUILTIN.clone()
    }
}

fn all() -> Combiner {
    let mut combiner = Combiner::new();
    for (family, text) in RULES {
        for (name, rule) in RuleCombine::read(text).expect("the shipped rule files are valid") {
            let rule = rule.unwrap_or_else(|error| panic!("the shipped rule `{name}`: {error}"));
            combiner = combiner.with(rule.in_family(family));
        }
    }
    combiner.with(ShuffleToExtend).with(ChainToShuffle).with(DropCanonicalize)
}
