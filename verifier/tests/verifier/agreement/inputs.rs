//! Inputs for the reference: drawn ones, and those of counterexamples.

use super::pairs::{BYTES, HALVES};
use super::reference::{Seen, Set, Start, combinations, every_value, number};
use laneproof_generator::Random;
use laneproof_interp::{Byte, Input, Options, Value};
use laneproof_ir::{Function, Lane};

/// The pairs reach no further from a pointer.
const REACH: u64 = 4;

/// An address, and the start and the size of its object.
fn pointer(words: [u64; 3]) -> Set {
    Set::from_iter([Seen::from(words.map(|word| number(64, word)))])
}

fn set_of(lanes: &[Vec<Lane>]) -> Option<Set> {
    combinations(lanes).ok().map(Set::from_iter)
}

/// Each lane and byte is poison, one value, or one of several. Pointers share an object or not.
pub fn drawn(function: &Function, options: &Options, random: &mut Random) -> Option<Start> {
    let lane = |random: &mut Random, width: u32| {
        let listed = |words: &[u64]| words.iter().map(|word| number(width, *word)).collect();
        let all = if width == 16 {
            listed(&HALVES)
        } else if width == 8 {
            listed(&BYTES)
        } else {
            every_value(width).ok()?
        };
        Some(match random.below(8) {
            0 => vec![Lane::Poison],
            1 if options.undef_input && width < 8 => all,
            dice => (0..if options.undef_input && dice < 4 { dice.max(2) } else { 1 })
                .map(|_| random.pick(&all).clone())
                .collect(),
        })
    };
    let mut start = Start::default();
    for param in &function.params {
        if param.ty.is_pointer() {
            let (object, offset) = (1 + random.below(5) as u64 / 4, random.below(3) as u64);
            start.args.push(pointer([256 * object + offset, 256 * object, 5]));
            for address in (256 * object..).take(5) {
                start.memory.insert(address, set_of(&[lane(random, 8)?])?);
            }
        } else {
            let lanes = param.ty.lane_types().into_iter().map(|ty| lane(random, ty.width()));
            start.args.push(set_of(&lanes.collect::<Option<Vec<_>>>()?)?);
        }
    }
    Some(start)
}

fn members(value: &Value, width: u32) -> Option<Vec<Lane>> {
    match value {
        Value::Lane(Lane::Undef) => every_value(width).ok(),
        Value::Lane(lane) => Some(vec![lane.clone()]),
        Value::OneOf(values) => Some(values.iter().map(|it| members(it, width)).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}

pub fn given(function: &Function, input: &Input) -> Option<Start> {
    let mut start = Start::default();
    for (param, values) in function.params.iter().zip(&input.args) {
        let [Value::Pointer { object, offset }] = values[..] else {
            let lanes = values.iter().zip(param.ty.lane_types()).map(|(value, ty)| members(value, ty.width()));
            let set = set_of(&lanes.collect::<Option<Vec<_>>>()?)?;
            start.args.push(if param.ty.is_pointer() { pointer([0; 3]) } else { set });
            continue;
        };
        let object = &input.objects[object];
        start.args.push(pointer([object.address.wrapping_add(offset), object.address, object.size]));
        for at in (0..REACH).map(|step| offset.wrapping_add(step)).filter(|at| *at < object.size) {
            let lanes = match object.byte(at) {
                Byte::Value(value) => vec![number(8, value.into())],
                Byte::OneOf(values) => values.map(|value| number(8, value.into())).into(),
                Byte::Undef => every_value(8).ok()?,
                Byte::Poison => vec![Lane::Poison],
            };
            start.memory.insert(object.address + at, set_of(&[lanes])?);
        }
    }
    Some(start)
}
