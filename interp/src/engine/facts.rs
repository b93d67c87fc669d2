//! What holds wherever the before side has no undefined behaviour. Under it, most of the after side's own conditions on
//! bounds and alignment are plainly true.

use laneproof_term::{Graph, Prim, Rewrites, Roles, Term};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Facts {
    truths: FxHashMap<Term, bool>,
    /// The greatest constant that a term is known not to be below, as signed, and the fact that says so.
    least: FxHashMap<Term, (i64, Term)>,
    /// The most low bits of a term that are known, as a constant.
    low_bits: FxHashMap<Term, Term>,
    /// In the order in which they were learnt.
    order: Vec<Term>,
    done: Rewrites,
}

/// `term` as "this is below that constant".
fn as_bound(g: &Graph, prim: Prim, args: &[Term]) -> Option<(Term, i64)> {
    match (prim, args) {
        (Prim::Slt, &[value, bound]) if g.width(bound) <= 64 => Some((value, g.value(bound)?.low_signed())),
        (Prim::Extract(bit), &[value]) if bit + 1 == g.width(value) => Some((value, 0)),
        _ => None,
    }
}

impl Facts {
    /// Learns what follows from `excuse` being false, and returns what is left of it.
    pub fn learn(&mut self, g: &Graph, excuse: Term) -> Term {
        let mut rest = Term::FALSE;
        for (term, truth) in g.units(excuse, false) {
            if g.is_constant(term) || g.reads(term, Roles::CHOICES) || self.truths.get(&term) == Some(&!truth) {
                rest = g.or(rest, if truth { g.not(term) } else { term });
            } else if self.truths.insert(term, truth).is_none() {
                self.note(g, term, truth);
            }
        }
        self.done.clear();
        rest
    }

    fn note(&mut self, g: &Graph, term: Term, truth: bool) {
        let node = g.node(term);
        self.order.push(term);
        if let Some((value, bound)) = as_bound(g, node.prim, node.args()).filter(|_| !truth) {
            let least = self.least.entry(value).or_insert((bound, term));
            *least = if bound > least.0 { (bound, term) } else { *least };
        }
        if let (Prim::Eq, &[low, bits], true) = (node.prim, node.args(), truth)
            && let Some([value, ..]) = g.operands(low, Prim::Extract(0)).filter(|_| g.is_constant(bits))
        {
            let known = self.low_bits.entry(value).or_insert(bits);
            *known = if g.width(bits) > g.width(*known) { bits } else { *known };
        }
    }

    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// Excuses of which one holds exactly where a fact does not.
    pub fn excuses(&self, g: &Graph) -> Vec<Term> {
        let is_implied = |term: &Term| {
            let node = g.node(*term);
            let bound = as_bound(g, node.prim, node.args()).filter(|_| !self.truths[term]);
            bound.is_some_and(|(value, _)| self.least[&value].1 != *term)
        };
        self.order
            .iter()
            .filter(|term| !is_implied(term))
            .map(|it| if self.truths[it] { g.not(*it) } else { *it })
            .collect()
    }

    /// A term that equals `term` wherever the facts hold.
    pub fn applied(&mut self, g: &Graph, term: Term) -> Term {
        let Facts { truths, least, low_bits, done, .. } = self;
        let known = |term: Term| {
            let node = g.node(term);
            if let (Prim::Extract(0), Some(bits)) =
                (node.prim, node.args().first().and_then(|value| low_bits.get(value)))
                && node.width <= g.width(*bits)
            {
                return Some(g.extract(*bits, 0, node.width));
            }
            let is_above = |(value, bound)| least.get(&value).is_some_and(|(least, _)| bound <= *least);
            let is_false = node.width == 1 && as_bound(g, node.prim, node.args()).is_some_and(is_above);
            truths.get(&term).copied().or(is_false.then_some(false)).map(|truth| g.truth(truth))
        };
        g.rewrite(term, Roles::ALL, done, |term, node, args| {
            known(term).or_else(|| {
                let rebuilt = (args != node.args()).then(|| g.apply(node.prim, node.width, args))?;
                Some(known(rebuilt).unwrap_or(rebuilt))
            })
        })
    }
}
