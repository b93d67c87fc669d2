//! Moves compares into the arms of selections. A SAT solver would otherwise show bit by bit, and for each way through
//! the selections anew, that a value equals itself.

use laneproof_term::{Graph, Prim, Rewrites, Roles, Term};
use rustc_hash::FxHashMap;

/// Past this many pairs of arms, compares stay as they are.
const MOST_PAIRS: usize = 2000;
const MOST_DEPTH: u32 = 64;
const NARROWEST: u32 = 8;

/// A formula with the same value as `formula`.
pub fn lifted(g: &Graph, formula: Term) -> Term {
    let mut lifter = Lifter { g, known: FxHashMap::default() };
    g.rewrite(formula, Roles::ALL, &mut Rewrites::default(), |_, node, args| {
        matches!(node.prim, Prim::Eq | Prim::Ult | Prim::Slt)
            .then(|| lifter.compare(node.prim, args[0], args[1], MOST_DEPTH))
    })
}

struct Lifter<'g> {
    g: &'g Graph,
    known: FxHashMap<(Prim, Term, Term), Term>,
}

/// `term` as a condition and two arms.
pub fn arms(g: &Graph, term: Term) -> Option<[Term; 3]> {
    arms_within(g, term, 4)
}

fn arms_within(g: &Graph, term: Term, depth: u32) -> Option<[Term; 3]> {
    let node = g.node(term);
    let through = |place: usize| {
        let [condition, a, b] = arms_within(g, node.args()[place], depth.checked_sub(1)?)?;
        let [a, b] = [a, b].map(|arm| {
            let mut args = node.args().to_vec();
            args[place] = arm;
            g.apply(node.prim, node.width, &args)
        });
        Some([condition, a, b])
    };
    match (node.prim, node.args()) {
        (Prim::Ite | Prim::WithNan(_) | Prim::Choice, &[condition, a, b]) => Some([condition, a, b]),
        (Prim::Not | Prim::Extract(_), _) => through(0),
        (Prim::And | Prim::Or | Prim::Xor, &[_, mask]) if g.is_constant(mask) => through(0),
        (Prim::Concat, &[high, low]) => through(usize::from(g.width(low) >= g.width(high))),
        _ => None,
    }
}

impl Lifter<'_> {
    fn compare(&mut self, prim: Prim, a: Term, b: Term, depth: u32) -> Term {
        let g = self.g;
        if let Some(known) = self.known.get(&(prim, a, b)) {
            return *known;
        }
        let is_worth_it = a != b && depth > 0 && g.width(a) >= NARROWEST && self.known.len() < MOST_PAIRS;
        let lifted = is_worth_it.then(|| self.in_parts(prim, a, b, depth - 1)).flatten();
        *self.known.entry((prim, a, b)).or_insert(lifted.unwrap_or_else(|| g.apply(prim, 1, &[a, b])))
    }

    fn in_parts(&mut self, prim: Prim, a: Term, b: Term, depth: u32) -> Option<Term> {
        let g = self.g;
        if let Some([_, low, _]) =
            g.operands(a, Prim::Concat).or(g.operands(b, Prim::Concat)).filter(|_| prim == Prim::Eq)
        {
            let parts = [(0, g.width(low)), (g.width(low), g.width(a) - g.width(low))];
            let [low, high] =
                parts.map(|(at, bits)| self.compare(prim, g.extract(a, at, bits), g.extract(b, at, bits), depth));
            return Some(g.and(low, high));
        }
        // The later term may be made of the earlier one, so it comes apart first.
        let (condition, pairs) = match (arms(g, a), arms(g, b)) {
            (Some([ours, p, q]), Some([theirs, x, y])) if ours == theirs => (ours, [(p, x), (q, y)]),
            (Some([condition, p, q]), other) if other.is_none_or(|it| it[0] < condition) => {
                (condition, [(p, b), (q, b)])
            }
            (_, other) => other.map(|[condition, x, y]| (condition, [(a, x), (a, y)]))?,
        };
        let [if_true, if_false] = pairs.map(|(a, b)| self.compare(prim, a, b, depth));
        Some(g.ite(condition, if_true, if_false))
    }
}
