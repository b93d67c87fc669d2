//! Finds the terms that are equal by the laws of sums, products, bitwise logic, minima and maxima, which a SAT solver
//! is slow to see, and makes them one.

use laneproof_term::{Graph, Prim, Rewrites, Roles, Term};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A term with a longer normal form is taken as it is.
const MOST_PARTS: usize = 300;

/// A term as a number, signed or not.
type Factor = (Term, bool);

/// Products of factors, each with its coefficient. It stands for its value at the width of a term, so the bits of a
/// coefficient above that are zero.
type Polynomial = BTreeMap<Vec<Factor>, u128>;

/// An operation that may take its operands in any order, and more than once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Lattice {
    And,
    Or,
    Min { signed: bool },
    Max { signed: bool },
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    Polynomial(Polynomial),
    Set(Lattice, Vec<Term>),
    Parity(Vec<Term>),
}

/// A formula with the same value as `formula`.
pub fn merged(g: &Graph, formula: Term) -> Term {
    let (mut forms, mut first) = (Forms { g, known: FxHashMap::default() }, FxHashMap::default());
    g.rewrite(formula, Roles::ALL, &mut Rewrites::default(), |term, node, args| {
        let term = if args == node.args() { term } else { g.apply(node.prim, node.width, args) };
        let Some(form) = forms.of(term) else { return Some(term) };
        let term =
            plain(g, &form, node.width).unwrap_or_else(|| *first.entry((node.width, form.clone())).or_insert(term));
        if !g.node(term).args().is_empty() && plain(g, &form, node.width).is_none() {
            forms.known.entry(term).or_insert(form);
        }
        Some(term)
    })
}

/// The constant or the one term that a form comes to.
fn plain(g: &Graph, form: &Form, width: u32) -> Option<Term> {
    match form {
        Form::Polynomial(sum) => {
            match sum.iter().map(|(factors, times)| (&factors[..], *times)).collect::<Vec<_>>()[..] {
                [] => Some(g.word(width, 0)),
                [([], value)] => u64::try_from(value).ok().map(|value| g.word(width, value)),
                [(&[(term, signed)], 1)] => Some(g.resize(signed, term, width)).filter(|_| g.width(term) <= width),
                _ => None,
            }
        }
        Form::Set(_, terms) | Form::Parity(terms) => Some(*terms.first()?).filter(|_| terms.len() == 1),
    }
}

struct Forms<'g> {
    g: &'g Graph,
    known: FxHashMap<Term, Form>,
}

impl Forms<'_> {
    fn of(&self, term: Term) -> Option<Form> {
        let (g, node) = (self.g, self.g.node(term));
        let form = match (node.prim, node.args()) {
            _ if node.width == 1 => return None,
            (Prim::And, &[a, b]) => self.set(Lattice::And, a, b),
            (Prim::Or, &[a, b]) => self.set(Lattice::Or, a, b),
            (Prim::Ite, &[condition, a, b]) => self.set(extreme(g, condition, a, b)?, a, b),
            (Prim::Xor, &[a, b]) => {
                let members =
                    |term| if let Some(Form::Parity(all)) = self.known.get(&term) { all.clone() } else { vec![term] };
                let (ours, theirs) = (members(a), members(b));
                let mut odd: Vec<Term> = ours
                    .iter()
                    .chain(&theirs)
                    .copied()
                    .filter(|it| !(ours.contains(it) && theirs.contains(it)))
                    .collect();
                odd.sort_unstable();
                if odd.is_empty() { Form::Polynomial(Polynomial::new()) } else { Form::Parity(odd) }
            }
            _ => Form::Polynomial(self.computed(term).filter(|_| node.width <= 128)?),
        };
        let length = match &form {
            Form::Polynomial(sum) => sum.keys().map(|factors| factors.len().max(1)).sum(),
            Form::Set(_, terms) | Form::Parity(terms) => terms.len(),
        };
        (length <= MOST_PARTS).then_some(form)
    }

    fn set(&self, lattice: Lattice, a: Term, b: Term) -> Form {
        let members = |term| match self.known.get(&term) {
            Some(Form::Set(own, members)) if *own == lattice => members.clone(),
            _ => vec![term],
        };
        let mut all = [members(a), members(b)].concat();
        all.sort_unstable();
        all.dedup();
        Form::Set(lattice, all)
    }

    /// `term` as a polynomial that is right in as many bits as it has.
    fn polynomial(&self, term: Term) -> Polynomial {
        let (g, node) = (self.g, self.g.node(term));
        let factor = |term, signed| Polynomial::from([(vec![(term, signed)], 1)]);
        match (self.known.get(&term), g.value(term), node.prim, node.args()) {
            (Some(Form::Polynomial(sum)), ..) => sum.clone(),
            (_, Some(bits), ..) => {
                constant(u128::from(bits.resize(128).lshr(64).low_word()) << 64 | u128::from(bits.low_word()))
            }
            (.., Prim::SignExtend, &[narrow]) => factor(narrow, true),
            (.., Prim::Concat, &[high, low]) if g.value(high).is_some_and(|bits| bits.is_zero()) => factor(low, false),
            _ => factor(term, false),
        }
    }

    fn computed(&self, term: Term) -> Option<Polynomial> {
        let (g, node) = (self.g, self.g.node(term));
        node.args().iter().all(|arg| g.width(*arg) <= 128).then_some(())?;
        let (of, minus) = (|term| self.polynomial(term), |sum: Polynomial| product(&sum, &constant(u128::MAX)));
        let parts = match (node.prim, node.args()) {
            (Prim::Add, &[a, b]) => [of(a), of(b)],
            (Prim::Sub, &[a, b]) => [of(a), minus(of(b))?],
            (Prim::Not, &[a]) if matches!(self.known.get(&a), Some(Form::Polynomial(_))) => {
                [minus(of(a))?, constant(u128::MAX)]
            }
            (Prim::Mul, &[a, b]) => [product(&of(a), &of(b))?, Polynomial::new()],
            (Prim::Extract(0), &[a]) => [of(a), Polynomial::new()],
            (Prim::Concat, &[high, low]) if g.is_constant(low) && node.width <= 128 => {
                [product(&of(high), &constant(1 << g.width(low)))?, of(low)]
            }
            _ => return None,
        };
        let (mut sum, mask) = (Polynomial::new(), u128::MAX >> 128u32.checked_sub(node.width)?);
        for (mut factors, times) in parts.into_iter().flatten() {
            // How a factor is extended, or what it was cut from, does not show in the bits that it has itself.
            let shown = node.width.saturating_sub(times.trailing_zeros());
            for (term, signed) in factors.iter_mut().filter(|(term, _)| g.width(*term) >= shown) {
                (*term, *signed) = (g.operands(*term, Prim::Extract(0)).map_or(*term, |[whole, ..]| whole), false);
            }
            factors.sort_unstable();
            let total = sum.entry(factors).or_default();
            *total = total.wrapping_add(times) & mask;
        }
        sum.retain(|_, times| *times != 0);
        Some(sum)
    }
}

fn constant(value: u128) -> Polynomial {
    Polynomial::from([(Vec::new(), value)])
}

fn product(a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
    (a.len() * b.len() <= MOST_PARTS).then_some(())?;
    let mut sum = Polynomial::new();
    for ((ours, x), (theirs, y)) in a.iter().flat_map(|ours| b.iter().map(move |theirs| (ours, theirs))) {
        let mut factors = [&ours[..], theirs].concat();
        factors.sort_unstable();
        let total = sum.entry(factors).or_default();
        *total = total.wrapping_add(x.wrapping_mul(*y));
    }
    Some(sum)
}

/// Which extreme of `a` and `b` it is to take `a` if `condition` holds.
fn extreme(g: &Graph, condition: Term, a: Term, b: Term) -> Option<Lattice> {
    let node = g.node(condition);
    let signed = node.prim == Prim::Slt;
    match (node.prim, node.args()) {
        (Prim::Slt | Prim::Ult, args) if args == [a, b] => Some(Lattice::Min { signed }),
        (Prim::Slt | Prim::Ult, args) if args == [b, a] => Some(Lattice::Max { signed }),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::merged;
    use laneproof_generator::Random;
    use laneproof_interp::engine::enumerate;
    use laneproof_term::{Graph, Role, Term};

    fn any_term(g: &Graph, leaves: &[Term], width: u32, depth: u32, random: &mut Random) -> Term {
        let (kind, signed, other) =
            (random.below(if depth == 0 { 2 } else { 14 }), random.below(2) == 0, 2 + random.below(5) as u32);
        match kind {
            0 if random.below(2) == 0 => return g.word(width, random.word()),
            0 | 1 => return g.resize(signed, *random.pick(leaves), width),
            2 | 3 => return g.resize(signed, any_term(g, leaves, other, depth - 1, random), width),
            _ => {}
        }
        let [a, b] = [0; 2].map(|_| any_term(g, leaves, width, depth - 1, random));
        let [sum, product] = [g.add(a, b), g.mul(a, b)];
        [
            sum,
            product,
            g.sub(a, b),
            g.not(a),
            g.shl(a, g.like(a, 1)),
            g.and(a, b),
            g.or(a, b),
            g.xor(a, b),
            g.min(signed, a, b),
            g.max(signed, a, b),
        ][kind - 4]
    }

    #[test]
    fn merging_changes_no_value() {
        let mut changed = 0;
        for case in 0..3000 {
            let (g, mut random) = (Graph::new(true), Random::for_case(5, case));
            let leaves = [2, 3, 4].map(|width| g.fresh(Role::Input, width));
            let whole = g.join((0..4).map(|_| any_term(&g, &leaves, 5, 4, &mut random)));
            let simpler = merged(&g, whole);
            assert_eq!(enumerate(&g, g.eq(whole, simpler)), None, "case {case}");
            changed += usize::from(simpler != whole);
        }
        assert!(changed > 30, "{changed}");
    }
}
