//! Walks over terms, and substitution. Nothing here recurses, since terms can be very deep.

use crate::{Graph, Node, Prim, Roles, Term, limit};
use rustc_hash::{FxHashMap, FxHashSet};

/// What each term has become.
pub type Rewrites = FxHashMap<Term, Term>;

impl Graph {
    /// The terms under `roots` that `enters` lets in, operands first, from left to right.
    pub fn walk(&self, roots: &[Term], enters: impl FnMut(Term) -> bool) -> Vec<Term> {
        self.walk_as(roots, enters, |term| self.node(term))
    }

    /// As [`Graph::walk`], without the conditions of each [`Prim::Choice`].
    pub fn walk_values(&self, roots: &[Term], enters: impl FnMut(Term) -> bool) -> Vec<Term> {
        self.walk_as(roots, enters, |term| match self.node(term) {
            node @ Node { prim: Prim::Choice, operands: [_, a, b], .. } => {
                Node { operands: [a, b, b], arity: 2, ..node }
            }
            node => node,
        })
    }

    /// As [`Graph::walk`], with the operands that `node` gives for each term.
    pub(crate) fn walk_as(
        &self,
        roots: &[Term],
        mut enters: impl FnMut(Term) -> bool,
        node: impl Fn(Term) -> Node,
    ) -> Vec<Term> {
        let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<(Term, bool)> = roots.iter().rev().map(|root| (*root, false)).collect();
        while let Some((term, is_done)) = pending.pop() {
            if is_done {
                limit::spend(1);
                order.push(term);
            } else if enters(term) && seen.insert(term) {
                pending.push((term, true));
                pending.extend(node(term).args().iter().rev().map(|arg| (*arg, false)));
            }
        }
        order
    }

    /// The terms that are true or false if `formula` has the value `truth`, by its shape alone.
    pub fn units(&self, formula: Term, truth: bool) -> Vec<(Term, bool)> {
        let (mut units, mut pending, mut seen) = (Vec::new(), vec![(formula, truth)], FxHashSet::default());
        while let Some((term, truth)) = pending.pop() {
            let node = self.node(term);
            match (node.prim, truth) {
                _ if !seen.insert((term, truth)) => {}
                (Prim::Not, _) => pending.push((node.args()[0], !truth)),
                (Prim::And, true) | (Prim::Or, false) => pending.extend(node.args().iter().map(|arg| (*arg, truth))),
                _ => units.push((term, truth)),
            }
        }
        units
    }

    /// The variables with one of `roles` that `roots` read.
    pub fn variables(&self, roots: &[Term], roles: Roles) -> Vec<Term> {
        let mut terms = self.walk(roots, |term| self.reads(term, roles));
        terms.retain(|term| self.var(*term).is_some());
        terms
    }

    /// Rebuilds `root` from the bottom up, as far as it reads `roles` and is not yet in `done`. `replace` sees each
    /// term with its new operands, and may say what it becomes.
    pub fn rewrite(
        &self,
        root: Term,
        roles: Roles,
        done: &mut Rewrites,
        mut replace: impl FnMut(Term, &Node, &[Term]) -> Option<Term>,
    ) -> Term {
        if !self.reads(root, roles) {
            return root;
        }
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            if done.contains_key(&term) {
                pending.pop();
                continue;
            }
            let (node, waiting) = (self.node(term), pending.len());
            let mut args = node.operands;
            for arg in args[..node.args().len()].iter_mut().rev().filter(|arg| self.reads(**arg, roles)) {
                match done.get(arg) {
                    Some(new) => *arg = *new,
                    None => pending.push(*arg),
                }
            }
            if pending.len() == waiting {
                let args = &args[..node.args().len()];
                let rebuilt = || if args == node.args() { term } else { self.apply(node.prim, node.width, args) };
                done.insert(term, replace(term, &node, args).unwrap_or_else(rebuilt));
                pending.pop();
            }
        }
        done[&root]
    }

    /// Replaces each variable with one of `roles` by what `value` says.
    pub fn substitute(
        &self,
        root: Term,
        roles: Roles,
        done: &mut Rewrites,
        mut value: impl FnMut(Term) -> Term,
    ) -> Term {
        self.rewrite(root, roles, done, |term, _, _| self.var(term).map(|_| value(term)))
    }

    /// `root` with each variable of `roles` at its fallback.
    pub fn settled(&self, root: Term, roles: Roles, done: &mut Rewrites) -> Term {
        self.rewrite(root, roles, done, |term, _, _| self.var(term).map(|var| var.fallback))
    }
}
