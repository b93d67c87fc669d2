//! The one source of choices.

use arbitrary::Unstructured;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Choices read from a fuzzer's bytes while they last, and then from a seeded generator.
pub struct Random<'a> {
    bytes: Unstructured<'a>,
    rest: Xoshiro256PlusPlus,
}

impl<'a> Random<'a> {
    pub fn from_seed(seed: u64) -> Self {
        Random { bytes: Unstructured::new(&[]), rest: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    /// The stream of case `index` of the run `seed`, so that any case can be made again alone.
    pub fn for_case(seed: u64, index: u64) -> Self {
        Random::from_seed(Random::from_seed(seed).word() ^ index)
    }

    /// The bytes also seed what follows them, so that a short input makes a whole program.
    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        let fnv = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        Random { bytes: Unstructured::new(bytes), ..Random::from_seed(bytes.iter().fold(0xcbf2_9ce4_8422_2325, fnv)) }
    }

    pub fn word(&mut self) -> u64 {
        if self.bytes.is_empty() { self.rest.next_u64() } else { self.bytes.arbitrary().unwrap_or(0) }
    }

    /// A number in `0..count`, or 0 if that is empty.
    pub fn below(&mut self, count: usize) -> usize {
        if self.bytes.is_empty() {
            return ((u128::from(self.rest.next_u64()) * count as u128) >> 64) as usize;
        }
        self.bytes.int_in_range(0..=count.saturating_sub(1)).unwrap_or(0)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) + 1 == count
    }

    /// Panics if there are no items.
    pub fn pick<'t, T>(&mut self, items: &'t [T]) -> &'t T {
        &items[self.below(items.len())]
    }

    pub fn choose<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    /// Panics if no item has weight.
    pub(crate) fn weighted<'t, T>(&mut self, items: &'t [(usize, T)]) -> &'t T {
        let mut left = self.below(items.iter().map(|(weight, _)| weight).sum());
        let mut takes = |weight: usize| left.checked_sub(weight).map(|rest| left = rest).is_none();
        &items.iter().find(|(weight, _)| takes(*weight)).expect("an item has weight").1
    }
}
