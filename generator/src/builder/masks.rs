//! Shuffle masks and lane masks: the structured ones that compilers match, and random ones.

use crate::{Builder, Random};
use laneproof_ir::{Constant, Lane, Scalar, Type};

/// `count` indices into two vectors of `source` lanes each.
fn indices(count: usize, source: usize, random: &mut Random) -> Vec<usize> {
    let (odd, start, step) = (random.below(2), random.below(source), 2 << random.below(2));
    let entry = |kind: usize, lane: usize, random: &mut Random| match kind {
        // Identity, concatenation, or the low or high part.
        0 => lane + odd * source.saturating_sub(count),
        // Interleave the low or the high halves.
        1 => lane / 2 + odd * (source / 2) + lane % 2 * source,
        // Every second or fourth lane.
        2 | 3 => lane * step + odd,
        // Transpose.
        4 => lane / 2 * 2 + odd + lane % 2 * source,
        // Reverse, of everything or within groups.
        5 => source - 1 - lane % source,
        6 => lane ^ (step - 1),
        // Splat, and each lane repeated.
        7 => start * odd,
        8 => lane / step,
        // Slide across both vectors, and rotate one.
        9 => lane + start,
        10 => (lane + start) % source,
        // Blend, and one lane replaced.
        11 | 12 => lane % source + random.below(2) * source,
        13 if lane == start % count => source + if odd == 0 { lane % source } else { random.below(source) },
        13 => lane,
        // One half of each vector.
        14 => lane % count.div_ceil(2) + odd * (source / 2) + lane / count.div_ceil(2) * source,
        15 => random.below(source),
        _ => random.below(2 * source),
    };
    let kind = random.below(18);
    (0..count).map(|lane| entry(kind, lane, random) % (2 * source)).collect()
}

impl Builder<'_, '_> {
    /// A shuffle mask of `count` entries over two vectors of `source` lanes.
    pub fn shuffle_mask(&mut self, count: usize, source: usize) -> Constant {
        let entries = indices(count, source, self.random);
        self.blurred(entries, source)
    }

    /// Now and then swaps the two vectors, changes one entry, or leaves some unspecified.
    pub fn blurred(&mut self, mut entries: Vec<usize>, source: usize) -> Constant {
        if self.random.one_in(8) {
            entries.iter_mut().for_each(|entry| *entry = (*entry + source) % (2 * source));
        }
        if self.random.one_in(10) {
            let lane = self.random.below(entries.len());
            entries[lane] = self.random.below(2 * source);
        }
        let has_gaps = self.settings.undef && self.settings.poison && self.random.one_in(5);
        Constant::mask(entries.into_iter().map(|entry| (!has_gaps || !self.random.one_in(4)).then_some(entry as u32)))
    }

    /// Which of `count` lanes are on: one, all but one, a prefix, a suffix, every other, all, none or any.
    pub fn lanes_on(&mut self, count: usize) -> Vec<bool> {
        let (kind, at, inverted) = (self.random.below(8), self.random.below(count), self.random.one_in(3));
        let mut is_on = |lane: usize| match kind {
            0 | 1 => lane == at,
            2 => lane <= at,
            3 => lane < count / 2,
            4 => lane % 2 == at % 2,
            5 => true,
            _ => self.random.one_in(2),
        };
        (0..count).map(|lane| is_on(lane) != inverted).collect()
    }

    pub fn index_type(&mut self) -> Type {
        Type::int(if self.random.one_in(2) { 64 } else { 32 })
    }

    /// An index into `count` lanes that is seldom out of range.
    pub fn lane_index(&mut self, ty: Type, count: usize) -> Constant {
        match self.random.below(40) {
            39 if self.settings.has_poison() => Constant::int(ty, (count + self.random.below(2) * count) as i64),
            38 if self.settings.has_poison() => Constant::splat(ty, Lane::Poison),
            0..=7 => Constant::int(ty, 0),
            _ => Constant::int(ty, self.random.below(count) as i64),
        }
    }
}

pub(crate) fn bools(count: u32) -> Type {
    Type::Vector(count, Scalar::BOOL)
}
