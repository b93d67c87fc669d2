//! Makes a formula smaller, or weaker, before the solver sees it.

use laneproof_interp::term::{FloatOp, Graph, Prim, Rewrites, Role, Roles, Rounding, Term};
use laneproof_ir::Format;
use rustc_hash::FxHashMap;

/// Congruence is stated for this many opaque terms of one kind; leaving it out only weakens a formula.
const MOST_CONGRUENT: usize = 48;

/// The terms that `formula` forces to be true or false by its shape alone.
fn units(g: &Graph, formula: Term) -> Vec<(Term, bool)> {
    let (mut units, mut pending, mut seen) = (Vec::new(), vec![(formula, true)], rustc_hash::FxHashSet::default());
    while let Some((term, truth)) = pending.pop() {
        let node = g.node(term);
        match (node.prim, truth) {
            _ if !seen.insert((term, truth)) => {}
            (Prim::Not, _) => pending.push((node.args()[0], !truth)),
            (Prim::And, true) | (Prim::Or, false) => pending.extend(node.args().iter().map(|arg| (*arg, truth))),
            _ => units.push((term, truth)),
        }
    }
    units
}

/// An equivalent formula in which each conjunct is simplified under the others.
pub fn propagated(g: &Graph, mut formula: Term) -> Term {
    for _ in 0..4 {
        let mut units = units(g, formula);
        units.sort_unstable();
        // Operands come before a term, so each unit is rewritten under earlier ones only, and none under itself.
        let mut done = Rewrites::default();
        let mut rewritten = Vec::new();
        for (term, truth) in units {
            let simpler = g.rewrite(term, Roles::ALL, &mut done, |_, _, _| None);
            done.insert(term, g.truth(truth));
            rewritten.push(if truth { simpler } else { g.not(simpler) });
        }
        let simpler = g.all(rewritten);
        if simpler == formula || g.is_constant(simpler) {
            return simpler;
        }
        formula = simpler;
    }
    formula
}

/// Operands, and the variable that stands in for the result.
type Application = (Vec<Term>, Term);

/// Stands in new variables for the applications of functions, such that equal operands give equal results.
#[derive(Default)]
pub struct Applications {
    /// For each primitive and width, its applications so far.
    pub made: FxHashMap<(Prim, u32, u32), Vec<Application>>,
}

impl Applications {
    fn stand_in(&mut self, g: &Graph, prim: Prim, width: u32, args: &[Term], most: usize) -> Term {
        let earlier = self.made.entry((prim, width, g.width(args[0]))).or_default();
        let same = |theirs: &[Term]| {
            let in_order =
                |order: [usize; 3]| g.all(theirs.iter().zip(order).map(|(arg, index)| g.eq(*arg, args[index])));
            if prim.commutes() { g.or(in_order([0, 1, 2]), in_order([1, 0, 2])) } else { in_order([0, 1, 2]) }
        };
        let fresh = g.fresh(Role::Input, width);
        let value =
            earlier.iter().take(most).rev().fold(fresh, |later, (theirs, value)| g.ite(same(theirs), *value, later));
        earlier.push((args.to_vec(), fresh));
        value
    }

    /// A formula without memory that is satisfiable exactly when `formula` is.
    pub fn without_memory(&mut self, g: &Graph, formula: Term) -> Term {
        g.rewrite(formula, Roles::MEMORY, &mut Rewrites::default(), |_, node, args| {
            matches!(node.prim, Prim::Memory(_)).then(|| self.stand_in(g, node.prim, node.width, args, usize::MAX))
        })
    }
}

/// `formula` with each lane taken as undef if its uses are all that depend on that, which is satisfiable exactly when
/// `formula` is: undef can always come out as the plain value. Also returns the flags that are thereby set.
pub fn assuming_undef(g: &Graph, formula: Term) -> (Term, Vec<Term>) {
    let terms = g.walk(&[formula], |_| true);
    let mut readers: FxHashMap<Term, usize> = FxHashMap::default();
    terms.iter().for_each(|term| g.node(*term).args().iter().for_each(|arg| *readers.entry(*arg).or_default() += 1));
    // How many readers of a condition need only that it can be true.
    let mut relaxed: FxHashMap<Term, usize> = FxHashMap::default();
    let mut flags = Vec::new();
    for term in terms.iter().rev() {
        let (node, is_relaxed) = (g.node(*term), relaxed.get(term).is_some_and(|count| *count == readers[term]));
        match (node.prim, node.args()) {
            (Prim::Ite, [condition, free, _]) if g.var(*free).is_some() && readers[free] == 1 => {
                *relaxed.entry(*condition).or_default() += 1;
            }
            (Prim::Or, args) if is_relaxed => args.iter().for_each(|arg| *relaxed.entry(*arg).or_default() += 1),
            (Prim::Var(_), _) if is_relaxed => flags.push(*term),
            _ => {}
        }
    }
    let mut set: Rewrites = flags.iter().map(|flag| (*flag, Term::TRUE)).collect();
    (g.rewrite(formula, Roles::ALL, &mut set, |_, _, _| None), flags)
}

/// A formula that is satisfiable if `formula` is, with multiplies, divides and FP arithmetic left opaque.
pub fn opaque(g: &Graph, formula: Term) -> Term {
    let mut applications = Applications::default();
    g.rewrite(formula, Roles::ALL, &mut Rewrites::default(), |_, node, args| match node.prim {
        _ if args.iter().all(|arg| g.is_constant(*arg)) => None,
        Prim::Mul | Prim::UDiv | Prim::URem | Prim::SDiv | Prim::SRem if node.width > 8 => {
            Some(applications.stand_in(g, node.prim, node.width, args, MOST_CONGRUENT))
        }
        Prim::Float(op, format, rounding) => {
            let number = opaque_number(g, &mut applications, (op, format, rounding), args);
            Some(g.ite(g.gives_nan(op, format, args), g.word(node.width, format.quiet_nan()), number))
        }
        _ => None,
    })
}

/// A stand-in for an FP result that is no NaN. Signs, zeros and infinities need no arithmetic, so they stay exact.
fn opaque_number(g: &Graph, applications: &mut Applications, kind: (FloatOp, Format, Rounding), args: &[Term]) -> Term {
    let (op, format, rounding) = kind;
    let mut unknown = |args: &[Term]| {
        let value = applications.stand_in(g, Prim::Float(op, format, rounding), format.width(), args, MOST_CONGRUENT);
        g.ite(g.is_nan(format, value), g.like(value, 0), value)
    };
    let (zero, infinity) = (g.word(format.width(), 0), g.word(format.width(), format.infinity()));
    let (is_zero, is_infinite) = (|term| g.is_float_zero(format, term), |term| g.is_infinite(format, term));
    let first_of = |cases: &[(Term, Term)], otherwise| {
        cases.iter().rev().fold(otherwise, |later, (when, then)| g.ite(*when, *then, later))
    };
    match (op, args) {
        _ if matches!(rounding, Rounding::Up | Rounding::Down) => unknown(args),
        (FloatOp::Add, &[a, b]) if a == b => {
            opaque_number(g, applications, (FloatOp::Mul, format, rounding), &[a, g.float_constant(format, 2.0)])
        }
        (FloatOp::Add, &[a, b]) => {
            let keeps = |kept, other| (g.or(is_infinite(kept), g.and_not(is_zero(other), is_zero(kept))), kept);
            let cases = [(g.eq(a, g.negated(b)), zero), (g.and(is_zero(a), is_zero(b)), a), keeps(a, b), keeps(b, a)];
            // The sum has the sign of the larger operand, and negating both negates it.
            let is_larger = g.ult(g.magnitude(b), g.magnitude(a));
            let (large, small) = (g.ite(is_larger, a, b), g.ite(is_larger, b, a));
            let size = unknown(&[g.absolute(large), g.with_sign(g.xor(g.sign(a), g.sign(b)), small)]);
            first_of(&cases, g.with_sign(g.sign(large), g.ite(is_zero(size), g.like(size, 1), size)))
        }
        (FloatOp::Mul | FloatOp::Div, &[a, b]) => {
            let (x, y, one) = (g.absolute(a), g.absolute(b), g.float_constant(format, 1.0));
            let (vanishes, overflows, special) = match op {
                FloatOp::Mul => (is_zero(y), is_infinite(y), (g.eq(x, one), y)),
                _ => (is_infinite(y), is_zero(y), (g.eq(x, y), one)),
            };
            let cases = [
                (g.or(is_zero(x), vanishes), zero),
                (g.or(is_infinite(x), overflows), infinity),
                (g.eq(y, one), x),
                special,
            ];
            g.with_sign(g.xor(g.sign(a), g.sign(b)), first_of(&cases, unknown(&[x, y])))
        }
        _ => unknown(args),
    }
}

/// A text that two formulas share only if they are the same up to the names of variables.
pub fn canonical(g: &Graph, formula: Term) -> Vec<(Prim, u32, [u32; 3])> {
    let mut places: FxHashMap<Term, u32> = FxHashMap::default();
    let entry = |(place, term): (u32, Term)| {
        let (node, mut args) = (g.node(term), [0; 3]);
        node.args().iter().zip(&mut args).for_each(|(arg, slot)| *slot = places[arg]);
        places.insert(term, place);
        (g.var(term).map_or(node.prim, |var| Prim::Var(var.role as u32)), node.width, args)
    };
    (0..).zip(g.walk(&[formula], |_| true)).map(entry).collect()
}
