//! What a compiler was found to make of a CPU name and features.

use std::sync::Arc;

/// The features that are on for one function.
#[derive(Clone, Debug)]
pub(crate) struct Implied {
    pub on: Arc<[&'static str]>,
    /// Those that this CPU lacks. qemu reports each instruction that it lacks.
    pub lacking: Arc<[&'static str]>,
    /// Those of them that a run would not notice.
    pub misread: &'static [&'static str],
    /// The least bits of a scalable vector that the CPU promises.
    pub promised_bits: u32,
}

impl Implied {
    pub fn has(&self, feature: &str) -> bool {
        self.on.contains(&feature)
    }

    pub fn lacking(&self) -> impl Iterator<Item = &'static str> {
        self.lacking.iter().copied()
    }
}
