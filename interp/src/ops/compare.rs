//! Compares of integers, pointers and floats.

use super::float::{Floats, flagged};
use crate::eval::{Step, Sym, bits_of};
use crate::memory::Escape;
use laneproof_ir::{Flags, Format, Predicate};
use laneproof_term::{Graph, Term};

pub(super) fn lane(step: &Step, lanes: &[Sym]) -> Sym {
    let (g, predicate, width) = (step.g, step.inst.predicate, step.to.width());
    let result = |holds| if width == 1 { holds } else { g.ite(holds, truth_value(step, width), g.word(width, 0)) };
    if let Some(format) = step.from.format() {
        let compare =
            |floats: Floats, [a, b, _]: [Term; 3]| Sym::plain(result(floats.compare(predicate, format, a, b)));
        return flagged(step, step.inst.flags, lanes, compare);
    }
    let [a, b, _] = bits_of(lanes);
    if step.from.is_pointer() && lanes[0].origin != lanes[1].origin {
        let how = if [a, b].contains(&g.like(a, 0)) { Escape::WhetherNull } else { Escape::Address };
        lanes.iter().for_each(|lane| step.machine.memory.escape(*lane, how));
        step.machine.memory.compare_addresses([lanes[0], lanes[1]], predicate.on_less() != predicate.on_greater());
    }
    let signs_differ =
        if step.inst.flags.contains(Flags::SAMESIGN) { g.xor(g.sign(a), g.sign(b)) } else { Term::FALSE };
    Sym::made_from(g, result(integers(g, predicate, a, b)), lanes).poisoned(g, signs_differ)
}

/// What a true compare gives in a lane of that width.
pub(super) fn truth_value(step: &Step, width: u32) -> Term {
    let (g, world, one) = (step.g, step.machine.world, step.g.word(width, 1));
    if width == 1 || step.inst.ty.shape().is_none() {
        return one;
    }
    let known = world.target.and_then(|target| target.vector_true_is_all_ones).map(|is| g.truth(is));
    let all_ones = known.unwrap_or_else(|| world.unconfirmed(g, "whether a true vector compare sets every bit", 1));
    g.ite(all_ones, g.like(one, -1), one)
}

fn integers(g: &Graph, predicate: Predicate, a: Term, b: Term) -> Term {
    let less = |a, b| g.less(!predicate.is_unsigned(), a, b);
    match (predicate.on_less(), predicate.on_equal(), predicate.on_greater()) {
        (true, false, false) => less(a, b),
        (true, true, false) => g.not(less(b, a)),
        (false, false, true) => less(b, a),
        (false, true, true) => g.not(less(a, b)),
        (false, ..) => g.eq(a, b),
        (true, ..) => g.ne(a, b),
    }
}

impl Floats<'_> {
    fn compare(self, predicate: Predicate, format: Format, a: Term, b: Term) -> Term {
        let g = self.g;
        let [a, b] = [a, b].map(|arg| g.up_to_zero_sign(format, arg));
        let unordered = g.unordered(format, a, b);
        let (a, b) = (self.operand(format, a), self.operand(format, b));
        // A predicate and its inverse become a term and its negation.
        let inverted = predicate.on_unordered();
        let outcomes = [predicate.on_less(), predicate.on_equal(), predicate.on_greater()];
        let ordered = match outcomes.map(|on| on != inverted) {
            [false, false, false] => Term::FALSE,
            [true, false, false] => g.float_less(format, a, b),
            [false, false, true] => g.float_less(format, b, a),
            [false, true, false] => g.float_equal(format, a, b),
            [true, true, false] => g.not(g.or(unordered, g.float_less(format, b, a))),
            [false, true, true] => g.not(g.or(unordered, g.float_less(format, a, b))),
            [true, false, true] => g.not(g.or(unordered, g.float_equal(format, a, b))),
            [true, true, true] => g.not(unordered),
        };
        match (predicate.ignores_nan(), inverted) {
            (true, _) => g.ite(unordered, self.machine.choices.undef(1), ordered),
            (_, true) => g.not(ordered),
            _ => ordered,
        }
    }
}
