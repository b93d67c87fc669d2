//! Operations on the order of lanes, for vectors of any length.

use super::float::arithmetic;
use super::vector::indexed;
use crate::eval::{Side, Step, Sym};
use laneproof_ir::family::{Float, Sequence};
use laneproof_ir::{Result, Type};
use laneproof_term::{Graph, Term};

pub(super) fn lanes(step: &Step, op: Sequence, args: &[Vec<Sym>]) -> Result<Vec<Sym>> {
    if matches!(op, Sequence::SpliceLeft | Sequence::SpliceRight) && step.machine.options.release < 22 {
        return Err(step
            .machine
            .unsupported("a splice to the left or right, which LLVM before 22 takes for a plain splice"));
    }
    Ok(ordered(step, op, args))
}

fn ordered(step: &Step, op: Sequence, args: &[Vec<Sym>]) -> Vec<Sym> {
    use Sequence::*;
    let (g, count, first) = (step.g, step.inst.ty.lane_count(), &args[0]);
    match op {
        Splice | SpliceLeft | SpliceRight => {
            let (offset, length) = (args[2][0], g.word(32, count as u64));
            let start = match op {
                Splice => g.ite(g.sign(offset.bits), g.add(length, offset.bits), offset.bits),
                SpliceLeft => offset.bits,
                _ => g.sub(length, offset.bits),
            };
            let is_outside = g.or(offset.poison, g.not(g.below(start, count as u64 + u64::from(op != Splice))));
            let (both, outside) = (args[..2].concat(), Sym::poison(g, step.to.width()));
            (0..count)
                .map(|index| indexed(g, &both[index..=index + count], start, outside).poisoned(g, is_outside))
                .collect()
        }
        Interleave => (0..count).map(|index| args[index % args.len()][index / args.len()]).collect(),
        Deinterleave => {
            let parts = if let Type::Struct { fields, .. } = &step.inst.ty { fields.len() } else { 1 };
            (0..parts).flat_map(|part| first[part..].iter().step_by(parts).copied()).collect()
        }
        Compress => compressed(step, first, &args[1], &args[2]),
        LastActive => {
            let later = |found, (lane, on): (&Sym, &Sym)| Sym::pick(g, on.bits, *lane, found);
            vec![first.iter().zip(&args[1]).fold(args[2][0], later).poisoned(g, any_poison(g, &args[1]))]
        }
        CountZeroLanes => vec![zero_lanes(step, first, args[1][0].bits)],
        Match => {
            let lane = |(lane, on): (&Sym, &Sym)| {
                let is_found = g.any(args[1].iter().map(|wanted| g.eq(lane.bits, wanted.bits)));
                let found = Sym::new(is_found, g.or(lane.poison, any_poison(g, &args[1])));
                Sym::pick(g, on.bits, found, Sym::plain(Term::FALSE)).poisoned(g, on.poison)
            };
            first.iter().zip(&args[2]).map(lane).collect()
        }
        ActiveLaneMask => {
            let (base, end) = (first[0], args[1][0]);
            let (left, poison) = (g.sub(end.bits, base.bits), g.or(base.poison, end.poison));
            let is_on = |index: usize| g.and_not(g.ult(base.bits, end.bits), g.below(left, index as u64 + 1));
            (0..count).map(|index| Sym::new(is_on(index), poison)).collect()
        }
        PartialReduceAdd => {
            let zero = Sym::plain(g.word(step.to.width(), 0));
            partial_sums(step, &args.concat(), zero, &|sum, lane, is_its| {
                let part = Sym::pick(g, is_its, lane, zero);
                Sym::made_from(g, g.add(sum.bits, part.bits), &[sum, part])
            })
        }
        PartialReduceFAdd => {
            partial_sums(step, &args.concat(), Sym::plain(g.sign_bit(step.to.width())), &|sum, lane, is_its| {
                Sym::pick(g, is_its, arithmetic(step, Float::FAdd, step.inst.flags, &[sum, lane]), sum)
            })
        }
    }
}

/// Trials of a loop take one way that is allowed, so that a run has no choices to follow.
pub(super) fn is_trial(step: &Step) -> bool {
    step.machine.choices.side == Side::After
        && step.machine.world.given().is_some()
        && !step.function.loops().is_empty()
}

fn any_poison(g: &Graph, lanes: &[Sym]) -> Term {
    g.any(lanes.iter().map(|lane| lane.poison))
}

fn compressed(step: &Step, lanes: &[Sym], mask: &[Sym], passthru: &[Sym]) -> Vec<Sym> {
    let (g, choices, mut result) = (step.g, &step.machine.choices, passthru.to_vec());
    let mut next = g.word(lanes.len().ilog2() + 1, 0);
    for (index, (lane, on)) in lanes.iter().zip(mask).enumerate() {
        for (place, old) in (0..).zip(&mut result[..=index]) {
            *old = Sym::pick(g, g.and(on.bits, g.equals(next, place)), *lane, *old);
        }
        next = g.add(next, g.resize(false, on.bits, g.width(next)));
    }
    // An undef mask lane makes every lane undef.
    let (is_undef, poison) =
        (g.any(mask.iter().map(|on| g.ne(on.bits, choices.settled(on.bits)))), any_poison(g, mask));
    let undef = |lane: Sym| match is_undef {
        Term::FALSE => lane,
        _ => Sym::pick(g, is_undef, Sym::plain(choices.undef(step.to.width())), lane),
    };
    result.into_iter().map(|lane| undef(lane).poisoned(g, poison)).collect()
}

fn zero_lanes(step: &Step, lanes: &[Sym], none_is_poison: Term) -> Sym {
    let (g, width) = (step.g, step.to.width());
    let number = |index: usize| g.resize(false, g.word(64, index as u64), width);
    let earlier = |later, (index, lane): (usize, &Sym)| {
        Sym::pick(g, g.is_zero(lane.bits), later, Sym::plain(number(index))).poisoned(g, lane.poison)
    };
    let count = lanes.iter().enumerate().rev().fold(Sym::new(number(lanes.len()), none_is_poison), earlier);
    // LangRef asks for room for the number of lanes, and is silent on poison past the first lane that is set.
    let in_doubt = g.or(g.truth(lanes.len().ilog2() >= width), any_poison(g, lanes));
    if g.and_not(in_doubt, count.poison) == Term::FALSE {
        return count;
    }
    let question = "whether cttz.elts is poison if a later lane is, or if its type is too narrow for all lanes";
    count.poisoned(g, g.and(in_doubt, step.machine.world.unconfirmed(g, question, 1)))
}

/// Each lane goes into any one of the `count` sums.
fn partial_sums(step: &Step, lanes: &[Sym], zero: Sym, add_if: &dyn Fn(Sym, Sym, Term) -> Sym) -> Vec<Sym> {
    let (g, machine, count) = (step.g, step.machine, step.inst.ty.lane_count());
    let is_trial = is_trial(step);
    let mut sums = vec![zero; count];
    for (index, lane) in lanes.iter().enumerate() {
        let bits = count.next_power_of_two().ilog2();
        let shift = if is_trial || count == 1 { Term::FALSE } else { machine.choices.in_operation(&[lane.bits], bits) };
        let is_shifted = |by: usize| {
            if by == 0 {
                g.or(g.is_zero(shift), g.not(g.below(shift, count as u64)))
            } else {
                g.equals(shift, by as u64)
            }
        };
        for by in 0..if shift == Term::FALSE { 1 } else { count } {
            let sum = &mut sums[(index + by) % count];
            *sum = add_if(*sum, *lane, is_shifted(by));
        }
    }
    sums
}
