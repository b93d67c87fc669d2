//! Weakens a formula to the order of its numbers: each becomes its sign and its rank among the others. Minima, maxima
//! and chains of selects then take a few bits where they took 32 or 64.

use crate::circuit;
use crate::lift::arms;
use crate::smt::Solver;
use laneproof_term::{Graph, Prim, Role, Term};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const MOST_NUMBERS: usize = 64;
/// Masks move into the arms of selections, which can double the terms at each.
const MOST_TERMS: usize = 10_000;
const MOST_DEPTH: u32 = 200;

impl Solver<'_> {
    /// Whether `formula` is false whatever numbers its arithmetic gives.
    pub(crate) fn is_false_by_order(&self, g: &Graph, formula: Term) -> bool {
        let is_false = |weaker| matches!(circuit::satisfy(g, weaker, self.deadline), Some(None));
        self.dump.is_none() && ranked(g, formula).is_some_and(is_false)
    }
}

/// A formula that is satisfiable if `formula` is. `None` if it has too many numbers.
fn ranked(g: &Graph, formula: Term) -> Option<Term> {
    // The first round only counts the numbers.
    let mut counted = Ranks::new(g, 2);
    counted.truth(formula, MOST_DEPTH)?;
    let count = counted.numbers.values().map(Vec::len).max()?;
    let mut ranks = Ranks::new(g, count.next_power_of_two().ilog2().max(2));
    let formula = ranks.truth(formula, MOST_DEPTH)?;
    Some(g.and(formula, ranks.order_of_constants()))
}

struct Ranks<'g> {
    g: &'g Graph,
    bits: u32,
    known: FxHashMap<Term, Term>,
    /// By width, the numbers that are no selections.
    numbers: BTreeMap<u32, Vec<Term>>,
}

impl<'g> Ranks<'g> {
    fn new(g: &'g Graph, bits: u32) -> Self {
        Ranks { g, bits, known: FxHashMap::default(), numbers: BTreeMap::new() }
    }

    fn truth(&mut self, term: Term, depth: u32) -> Option<Term> {
        let (g, node, depth) = (self.g, self.g.node(term), depth.checked_sub(1)?);
        if let Some(known) = self.known.get(&term) {
            return Some(*known);
        }
        let weaker = match (node.prim, node.args()) {
            (_, []) => term,
            (Prim::Table(_), _) => g.fresh(Role::Input, 1),
            (prim, args) if args.iter().all(|arg| g.width(*arg) == 1) => {
                let args: Option<Vec<Term>> = args.iter().map(|arg| self.truth(*arg, depth)).collect();
                g.apply(prim, 1, &args?)
            }
            (prim @ (Prim::Eq | Prim::Ult | Prim::Slt), &[a, b]) => self.compare(prim, [a, b], depth)?,
            _ => match arms(g, term) {
                Some([on, a, b]) => g.ite(self.truth(on, depth)?, self.truth(a, depth)?, self.truth(b, depth)?),
                None => g.fresh(Role::Input, 1),
            },
        };
        self.note(term, weaker)
    }

    fn note(&mut self, term: Term, weaker: Term) -> Option<Term> {
        self.known.insert(term, weaker);
        (self.known.len() <= MOST_TERMS).then_some(weaker)
    }

    /// A number of whole bytes is taken as its sign and its magnitude, which is how floats are compared.
    fn compare(&mut self, prim: Prim, [a, b]: [Term; 2], depth: u32) -> Option<Term> {
        let g = self.g;
        if !g.width(a).is_multiple_of(8) && prim != Prim::Slt {
            return Some(g.apply(prim, 1, &[self.rank(a, depth)?, self.rank(b, depth)?]));
        }
        let mut whole = |term| Some(g.concat(self.truth(g.sign(term), depth)?, self.rank(g.magnitude(term), depth)?));
        Some(g.apply(prim, 1, &[whole(a)?, whole(b)?]))
    }

    fn rank(&mut self, term: Term, depth: u32) -> Option<Term> {
        let (g, depth) = (self.g, depth.checked_sub(1)?);
        if g.width(term) == 1 {
            return self.truth(term, depth);
        }
        if let Some(known) = self.known.get(&term) {
            return Some(*known);
        }
        let rank = match arms(g, term) {
            Some([on, a, b]) => g.ite(self.truth(on, depth)?, self.rank(a, depth)?, self.rank(b, depth)?),
            None => {
                let numbers = self.numbers.entry(g.width(term)).or_default();
                (numbers.len() < MOST_NUMBERS).then(|| numbers.push(term))?;
                if g.as_word(term) == Some(0) { g.word(self.bits, 0) } else { g.fresh(Role::Input, self.bits) }
            }
        };
        self.note(term, rank)
    }

    fn order_of_constants(&self) -> Term {
        let g = self.g;
        g.all(self.numbers.values().map(|numbers| {
            let mut constants = Vec::from_iter(numbers.iter().filter_map(|it| Some((g.as_word(*it)?, self.known[it]))));
            constants.sort_unstable();
            g.all(constants.windows(2).map(|pair| {
                let ((value, low), (next, high)) = (pair[0], pair[1]);
                let are_neighbours = g.eq(g.add(low, g.like(low, 1)), high);
                g.and(g.ult(low, high), if value + 1 == next { are_neighbours } else { Term::TRUE })
            }))
        }))
    }
}

#[cfg(test)]
mod tests {
    use crate::smt::Solver;
    use laneproof_generator::Random;
    use laneproof_term::{Graph, Rewrites, Role, Roles, Term};
    use std::time::{Duration, Instant};

    fn is_false(g: &Graph, formula: Term) -> bool {
        Solver { deadline: Instant::now() + Duration::from_secs(600), dump: None }.is_false_by_order(g, formula)
    }

    #[test]
    fn maxima_may_be_taken_in_any_order() {
        let g = &Graph::new(false);
        let [a, b, c, d] = [0; 4].map(|_| g.fresh(Role::Input, 64));
        let max = |a, b| g.max(true, a, b);
        assert!(is_false(g, g.ne(max(max(a, b), max(c, d)), max(d, max(b, max(c, a))))));
    }

    #[test]
    fn masks_that_double_the_numbers_end_the_search() {
        let g = &Graph::new(true);
        let step = |x, bit: u32| g.ite(g.fresh(Role::Input, 1), g.or(x, g.word(64, 1 << bit)), x);
        let masked = (0..60).fold(g.fresh(Role::Input, 64), step);
        assert_eq!(super::ranked(g, g.ult(masked, g.fresh(Role::Input, 64))), None);
    }

    /// Each formula says what some compares come to on one input, so it is true there.
    #[test]
    fn what_holds_on_an_input_is_never_false_by_order() {
        for case in 0..600 {
            let (g, mut random) = (&Graph::new(true), Random::for_case(9, case));
            let width = *random.pick(&[2, 7, 8, 16, 33]);
            let sign = g.sign_bit(width);
            let number = |random: &mut Random| {
                let small = g.like(sign, random.below(9) as i64 - 4);
                if random.below(2) == 0 { small } else { g.xor(small, sign) }
            };
            let mut input = Rewrites::from_iter((0..5).map(|_| (g.fresh(Role::Input, width), number(&mut random))));
            let mut numbers = Vec::from_iter(input.keys().copied().chain((0..3).map(|_| number(&mut random))));
            let mut truths = Vec::new();
            for _ in 0..30 {
                let [a, b, c] = [0; 3].map(|_| *random.pick(&numbers));
                let compares =
                    [g.eq(a, b), g.ult(a, b), g.slt(a, b), g.ult(g.magnitude(a), g.magnitude(b)), g.bit(a, 0)];
                let compare = *random.pick(&compares);
                numbers.push(*random.pick(&[g.ite(compare, b, c), g.negated(c), g.not(c), g.add(a, c)]));
                truths.push(g.eq(compare, g.substitute(compare, Roles::ALL, &mut input, |var| var)));
            }
            assert!(!is_false(g, g.all(truths)), "case {case}");
        }
    }
}
