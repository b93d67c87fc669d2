//! Makes a formula smaller before the solver sees it.

use laneproof_term::{Graph, Prim, Rewrites, Role, Roles, Term};
use rustc_hash::FxHashMap;

/// An equivalent formula in which each conjunct is simplified under the others.
pub fn propagated(g: &Graph, mut formula: Term) -> Term {
    for _ in 0..4 {
        let mut units = g.units(formula, true);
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

/// Whether `prim` gives one result for both lists of operands because they are the same.
pub fn same_operands(g: &Graph, prim: Prim, ours: &[Term], theirs: &[Term]) -> Term {
    let in_order = |order: [usize; 3]| g.all(ours.iter().zip(order).map(|(arg, index)| g.eq(*arg, theirs[index])));
    if prim.commutes() { g.or(in_order([0, 1, 2]), in_order([1, 0, 2])) } else { in_order([0, 1, 2]) }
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
    pub fn stand_in(&mut self, g: &Graph, prim: Prim, width: u32, args: &[Term], most: usize) -> Term {
        self.congruent(g, prim, g.fresh(Role::Input, width), args, most)
    }

    /// The result of the first of the `most` earliest applications that has these operands, or else `own`.
    pub fn congruent(&mut self, g: &Graph, prim: Prim, own: Term, args: &[Term], most: usize) -> Term {
        let earlier = self.made.entry((prim, g.width(own), g.width(args[0]))).or_default();
        let same = |theirs: &[Term]| same_operands(g, prim, theirs, args);
        let value =
            earlier.iter().take(most).rev().fold(own, |later, (theirs, value)| g.ite(same(theirs), *value, later));
        earlier.push((args.to_vec(), own));
        value
    }

    /// A formula without memory that is satisfiable exactly when `formula` is.
    pub fn without_memory(&mut self, g: &Graph, formula: Term) -> Term {
        g.rewrite(formula, Roles::TABLES, &mut Rewrites::default(), |_, node, args| {
            matches!(node.prim, Prim::Table(_)).then(|| self.stand_in(g, node.prim, node.width, args, usize::MAX))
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

pub type Key = Vec<(Prim, u32, [u32; 3])>;

/// A text that two formulas share only if they are the same up to the names of variables.
pub fn canonical(g: &Graph, formula: Term) -> Key {
    let mut places: FxHashMap<Term, u32> = FxHashMap::default();
    let entry = |(place, term): (u32, Term)| {
        let (node, mut args) = (g.node(term), [0; 3]);
        node.args().iter().zip(&mut args).for_each(|(arg, slot)| *slot = places[arg]);
        places.insert(term, place);
        (g.var(term).map_or(node.prim, |var| Prim::Var(var.role as u32)), node.width, args)
    };
    (0..).zip(g.walk(&[formula], |_| true)).map(entry).collect()
}
