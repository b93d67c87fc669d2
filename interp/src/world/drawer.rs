//! Makes up an input while the before side runs on it, so that each value suits the way in which it is read.

use super::Wanted;
use crate::random::{Random, edge_values};
use crate::{Byte, Input, Object, Reply, StoredPointer, Value};
use laneproof_ir::{Bits, Lane, Scalar, word_mask};
use std::collections::BTreeSet;

/// After this many objects, a pointer that is drawn points into one of them.
const MOST_OBJECTS: usize = 12;

/// What the values that steer nothing are like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Floats near one, with all their bits: arithmetic rounds, and stays in range.
    Moderate,
    /// Small whole numbers, on which no float rounds and no integer wraps.
    Small,
    /// Whole numbers above the bounds that code tends to test.
    Large,
    /// Zero and one.
    Flags,
    Edges,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    Apart,
    /// Pointers may point into one object.
    Shared,
}

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// About how many iterations the loops are to make.
    pub count: u64,
    pub style: Style,
    pub sharing: Sharing,
}

pub struct Drawer {
    pub random: Random,
    pub plan: Plan,
    /// The lines of the loads and calls on whose values a loop or an address depends.
    steering: BTreeSet<u32>,
    has_steered: bool,
    /// The bytes that are such values, or pointers: by object and offset.
    pub fixed: Vec<(usize, u64, u32)>,
    /// The events whose results are.
    pub fixed_replies: Vec<usize>,
    /// The addresses from the least to past the greatest that were needed, by the address of their object.
    pub reach: std::collections::BTreeMap<u64, (u64, u64)>,
}

impl Drawer {
    pub fn new(random: Random, plan: Plan, steering: BTreeSet<u32>) -> Drawer {
        let (fixed, fixed_replies, reach) = Default::default();
        Drawer { random, plan, steering, has_steered: false, fixed, fixed_replies, reach }
    }

    /// A pointer to the middle of a new object, which is cut down once it is known how much of it is needed.
    pub fn new_pointer(&mut self, input: &mut Input, ty: Scalar) -> (usize, u64) {
        let size = 1 << (ty.width().min(32) - 8);
        let ordinary = input.objects.iter().filter(|object| object.global.is_none()).count() as u64;
        input.objects.push(Object::zeroed((ordinary + 1) * size, size - 1));
        (input.objects.len() - 1, size / 2)
    }

    fn pointer(&mut self, input: &mut Input, ty: Scalar, is_new: bool) -> (usize, u64) {
        let is_reachable =
            |object: &Object| object.global.is_none() && (object.address + object.size) <= word_mask(ty.width());
        let old: Vec<usize> = (0..input.objects.len()).filter(|index| is_reachable(&input.objects[*index])).collect();
        let shares = self.plan.sharing == Sharing::Shared && self.random.below(4) > 0;
        if is_new || old.is_empty() || !shares && old.len() < MOST_OBJECTS {
            return self.new_pointer(input, ty);
        }
        let object = old
            [old.len() - 1 - self.random.below(old.len().min(if shares { 2 } else { MOST_OBJECTS }) as u64) as usize];
        (object, input.objects[object].size.div_ceil(2) + if shares { 0 } else { 64 * self.random.below(256) })
    }

    pub fn number(&mut self, ty: Scalar) -> Bits {
        let (width, random) = (ty.width(), &mut self.random);
        let whole = match self.plan.style {
            Style::Small => random.below(15) as i64 - 5,
            Style::Large => 4 * (300 + random.below(100) as i64),
            Style::Flags => random.below(2) as i64,
            Style::Edges if random.below(3) > 0 => {
                return Bits::signed(width, *random.pick(&edge_values(width)) as i64);
            }
            Style::Moderate => match ty.format() {
                Some(format) => {
                    let value = (random.word() >> 11) as f64 / (1u64 << 52) as f64 + 0.4;
                    return Bits::new(width, format.round(if random.below(4) == 0 { -value } else { value }) & !1);
                }
                None => random.below(2000) as i64 - 500,
            },
            Style::Edges | Style::Any => return Bits::from_words(width, || random.word()),
        };
        ty.format().map_or(Bits::signed(width, whole), |format| Bits::new(width, format.round(whole as f64)))
    }

    /// The first is the count itself, in case it is the trip count. Later ones do for indices, and rarely end a search.
    pub fn steering_number(&mut self, ty: Scalar) -> Bits {
        let is_first = !std::mem::replace(&mut self.has_steered, true) && self.random.below(4) > 0;
        let whole = if is_first { self.plan.count } else { self.random.below(self.plan.count + 1) };
        Bits::new(ty.width(), ty.format().map_or(whole, |format| format.round(whole as f64)))
    }

    /// Chooses the bytes at an offset of an object, unless the first has been chosen.
    pub fn fill(&mut self, input: &mut Input, (holder, at): (usize, u64), wanted: Wanted, line: u32, big_endian: bool) {
        let (object, bytes) = (&input.objects[holder], wanted.ty.width().div_ceil(8));
        let is_free = |offset: u64| offset < object.size && object.get(offset).is_none();
        if !(at..at + u64::from(bytes)).all(is_free) {
            return;
        }
        let steers = self.steering.contains(&line);
        self.fixed.extend((steers || wanted.ty.is_pointer()).then_some((holder, at, bytes)));
        if wanted.ty.is_pointer() {
            let (object, offset) = self.pointer(input, wanted.ty, false);
            return input.store_pointer(holder, at, StoredPointer { object, offset, bytes, big_endian });
        }
        let bits = if steers { self.steering_number(wanted.ty) } else { self.number(wanted.ty) }.resize(8 * bytes);
        for place in 0..bytes {
            let byte = bits.extract(8 * if big_endian { bytes - 1 - place } else { place }, 8);
            input.objects[holder].set(at + u64::from(place), Byte::Value(byte.low_word() as u8));
        }
    }

    /// Chooses the result of a call.
    pub fn reply(&mut self, input: &mut Input, event: usize, types: &[Scalar], is_new: bool, line: u32) {
        let steers = self.steering.contains(&line);
        self.fixed_replies.extend((steers || types.iter().any(|ty| ty.is_pointer())).then_some(event));
        let mut lane = |ty: &Scalar| match ty {
            Scalar::Pointer { .. } => {
                let (object, offset) = self.pointer(input, *ty, is_new);
                Value::Pointer { object, offset }
            }
            _ => Lane::Bits(if steers { self.steering_number(*ty) } else { self.number(*ty) }).into(),
        };
        let lanes = types.iter().map(&mut lane).collect();
        let count = input.replies.len().max(event + 1);
        input.replies.resize_with(count, Reply::default);
        input.replies[event].lanes = lanes;
    }

    /// Notes that the object that starts at `start` must have the addresses from `first` up to `end`.
    pub fn needs(&mut self, start: u64, first: u64, end: u64) {
        let reach = self.reach.entry(start).or_insert((first, end));
        *reach = (reach.0.min(first), reach.1.max(end));
    }
}
