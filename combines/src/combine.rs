use crate::Site;
use laneproof_ir::rule::Rule;
use laneproof_ir::{Op, Operand};

/// One rewrite. The [`Combiner`](crate::Combiner) offers it each instruction in turn, operands first.
pub trait Combine: Send + Sync {
    fn name(&self) -> &str;

    /// The value that replaces [`Site::root`], or `None` to leave it; instructions that were
    /// [added](Site::add) are then dropped. A root with no value, such as a store, is replaced by
    /// the added instructions: return [`Site::nothing`].
    fn apply(&self, site: &mut Site) -> Option<Operand>;

    /// Whether it can fire on a root of that operation. It is offered no others.
    fn starts_at(&self, _root: Op) -> bool {
        true
    }

    fn family(&self) -> Option<Family> {
        None
    }

    /// The rule that it applies, if it is one. The fuzzer builds programs around its left side.
    fn rule(&self) -> Option<&Rule> {
        None
    }
}

/// The families of the built-in combines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Shuffles that extend or truncate lanes.
    Extend,
    /// Chains of `insertelement` and `extractelement`.
    Chains,
    /// Removing `fcanonicalize`; min and max to clamp and median.
    Canonicalize,
    /// Masked loads and stores.
    Masked,
    /// A select of a compare as a target's min or max.
    Legacy,
}

impl Family {
    pub const ALL: &[Family] = &[Family::Extend, Family::Chains, Family::Canonicalize, Family::Masked, Family::Legacy];

    pub fn name(self) -> &'static str {
        ["extend", "chains", "canonicalize", "masked", "legacy"][self as usize]
    }

    pub fn named(name: &str) -> Option<Family> {
        Family::ALL.iter().copied().find(|family| family.name() == name)
    }
}
