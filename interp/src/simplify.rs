//! Makes a failing input as simple as it can.

use crate::engine::{Stance, judge};
use crate::{Byte, Input, Mismatch, Object, Options, Outcome, Value};
use laneproof_ir::{Bits, Function, Lane, Scalar};
use std::time::Instant;

pub struct Simplifier<'a> {
    pub functions: [&'a Function; 2],
    pub options: &'a Options,
    pub stance: Stance,
    pub input: Input,
    pub mismatch: Mismatch,
    pub tries: usize,
    pub deadline: Instant,
}

impl Simplifier<'_> {
    fn fails(&mut self, input: &Input) -> Option<Mismatch> {
        self.tries = self.tries.checked_sub(1).filter(|_| Instant::now() < self.deadline)?;
        match judge(self.functions[0], self.functions[1], input, self.options, self.stance) {
            Ok(Outcome::Fails(mismatch)) if mismatch.class == self.mismatch.class => Some(mismatch),
            _ => None,
        }
    }

    /// Keeps `change` if the input still fails in the same way.
    fn attempt(&mut self, change: impl FnOnce(&mut Input)) -> bool {
        let mut input = self.input.clone();
        change(&mut input);
        input == self.input
            || self.fails(&input).map(|mismatch| (self.input, self.mismatch) = (input, mismatch)).is_some()
    }

    /// Applies `change` to as many of `places` as it can, halving the groups that fail.
    fn attempt_each<P>(&mut self, places: &[P], change: &impl Fn(&mut Input, &P)) {
        if !self.attempt(|input| places.iter().for_each(|place| change(input, place))) && places.len() > 1 {
            let (first, second) = places.split_at(places.len() / 2);
            [first, second].into_iter().for_each(|half| self.attempt_each(half, change));
        }
    }

    fn lanes(&self) -> Vec<(usize, usize, Scalar)> {
        let params = self.functions[0].params.iter().enumerate();
        params
            .flat_map(|(param, it)| it.ty.lane_types().into_iter().enumerate().map(move |(lane, ty)| (param, lane, ty)))
            .collect()
    }

    pub fn simplify(&mut self) {
        let set = |input: &mut Input, (param, lane, ty): (usize, usize, Scalar), word: u64| {
            input.args[param][lane] = Lane::Bits(Bits::new(ty.width(), word)).into();
        };
        let mut numbers = self.lanes();
        numbers.retain(|(_, _, ty)| !ty.is_pointer());
        self.attempt_each(&numbers, &|input, place| set(input, *place, 0));
        for place @ (param, lane, ty) in numbers {
            if let Value::OneOf(members) = self.input.args[param][lane].clone() {
                self.simplify_set(param, lane, ty, members);
                continue;
            }
            let simple = match ty.format() {
                Some(format) => vec![
                    0,
                    format.round(1.0),
                    format.round(-1.0),
                    format.sign_mask(),
                    format.quiet_nan(),
                    format.infinity() | 1,
                    1,
                ],
                None => vec![0, 1, u64::MAX],
            };
            let is_zero = matches!(&self.input.args[param][lane], Value::Lane(Lane::Bits(bits)) if bits.is_zero());
            let _ = is_zero || simple[1..].iter().any(|word| self.attempt(|input| set(input, place, *word)));
        }
        for index in 0..self.input.objects.len() {
            let sizes =
                [0, 16, 64, 256].into_iter().filter(|size| *size < self.input.objects[index].size).collect::<Vec<_>>();
            let _ = sizes.into_iter().any(|size| self.attempt(|input| crop(input, index, size)));
            self.attempt(|input| relocate(input, index));
            let set = self.input.objects[index].runs().flat_map(|(start, bytes)| start..start + bytes.len() as u64);
            self.attempt_each(&set.collect::<Vec<_>>(), &|input, offset| {
                input.objects[index].set(*offset, Byte::Value(0))
            });
        }
        let events: Vec<usize> = (0..self.input.replies.len()).collect();
        self.attempt_each(&events, &|input, event| input.replies[*event].never_returns = false);
        self.attempt_each(&events, &|input, event| input.replies[*event].writes.clear());
        self.attempt_each(&events, &|input, event| input.replies[*event].frees.clear());
        self.attempt(|input| input.format_denormals.clear());
        self.attempt(|input| input.denormals = Default::default());
        self.attempt(|input| input.rounding = Default::default());
    }

    fn simplify_set(&mut self, param: usize, lane: usize, ty: Scalar, members: Vec<Value>) {
        let word = |word: u64| Value::from(Lane::Bits(Bits::new(ty.width(), word)));
        let pairs = (1..members.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let smaller = (members.iter().take(2).cloned())
            .chain([1, u64::MAX].map(|other| Value::OneOf(vec![word(0), word(other)])))
            .chain(pairs.map(|pair| Value::OneOf(pair.map(|index| members[index].clone()).into())));
        smaller.take(10).any(|value| self.attempt(|input| input.args[param][lane] = value));
    }

    /// Lanes that may be poison without changing where and how it fails.
    pub fn irrelevant(&mut self) -> Vec<Vec<bool>> {
        let (kept, mismatch) = (self.input.clone(), self.mismatch.clone());
        let (mut poisoned, mut pending) = (kept.clone(), vec![self.lanes()]);
        while let Some(places) = pending.pop() {
            let mut input = poisoned.clone();
            places.iter().for_each(|(param, lane, _)| input.args[*param][*lane] = Lane::Poison.into());
            if self.fails(&input).is_some_and(|found| found == mismatch) {
                poisoned = input;
            } else if places.len() > 1 {
                pending.extend(places.chunks(places.len().div_ceil(2)).map(<[_]>::to_vec));
            }
        }
        let lanes =
            |(kept, poisoned): (&Vec<Value>, &Vec<Value>)| kept.iter().zip(poisoned).map(|(a, b)| a != b).collect();
        kept.args.iter().zip(&poisoned.args).map(lanes).collect()
    }
}

/// Cuts an object down to the span of the pointers into it, and `size` bytes more.
fn crop(input: &mut Input, index: usize, size: u64) {
    let offsets: Vec<u64> = input.offsets_into(index).map(|offset| *offset).collect();
    let (Some(first), Some(last)) = (offsets.iter().min(), offsets.iter().max()) else { return };
    let old = &input.objects[index];
    if *last <= old.size && old.global.is_none() {
        input.crop(index, *first, last.saturating_add(size).min(old.size));
    }
}

/// Moves a small object to a round address, if that is free.
fn relocate(input: &mut Input, index: usize) {
    let (address, size) = (0x1000 * (index as u64 + 1), input.objects[index].size);
    let is_clear =
        |other: &Object| other.address >= address + size || other.address.saturating_add(other.size) <= address;
    if size <= 0x1000 && input.objects.iter().enumerate().all(|(other, object)| other == index || is_clear(object)) {
        input.move_object(index, address);
    }
}
