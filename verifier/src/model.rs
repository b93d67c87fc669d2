//! One assignment to the variables of a formula.

use crate::prepare::same_operands;
use laneproof_interp::engine::{Entries, Values};
use laneproof_ir::Bits;
use laneproof_term::{Graph, Prim, Rewrites, Role, Roles, Term, key_of};

/// Values of variables, and the entries of tables that matter. The rest is zero.
#[derive(Clone, Default)]
pub struct Model {
    pub values: Values,
    pub entries: Entries,
    /// Results that operations are taken to have on some operands, all as constants. With any, this is no real run.
    pub supposed: Vec<(Prim, Vec<Term>, Term)>,
}

impl Model {
    /// `term` with memory and the variables of `roles` at their values.
    pub fn apply(&self, g: &Graph, term: Term, roles: &[Role]) -> Term {
        g.rewrite(term, Roles::ALL, &mut Rewrites::default(), |term, node, args| match (node.prim, g.var(term)) {
            (_, Some(var)) if roles.contains(&var.role) => {
                Some(self.values.get(&term).map_or(g.like(term, 0), |bits| g.constant(bits)))
            }
            (Prim::Table(table), _) => {
                let entry = |value: u64| g.word(node.width, value);
                if let Some(key) = g.value(args[0]) {
                    return Some(entry(self.entry(table, key_of(&key))));
                }
                let known = self.entries.range((table, 0)..=(table, u64::MAX)).map(|(_, known)| known);
                Some(
                    known.fold(entry(0), |other, (key, value)| {
                        g.ite(g.eq(args[0], g.constant(key)), entry(*value), other)
                    }),
                )
            }
            (prim, _) => {
                let same_widths = |theirs: &[Term]| theirs.iter().zip(args).all(|(a, b)| g.width(*a) == g.width(*b));
                let mut supposed = self.supposed.iter().filter(|it| it.0 == prim && same_widths(&it.1)).peekable();
                supposed.peek()?;
                Some(supposed.fold(g.apply(prim, node.width, args), |other, (_, theirs, result)| {
                    g.ite(same_operands(g, prim, theirs, args), *result, other)
                }))
            }
        })
    }

    pub fn entry(&self, table: u32, key: u64) -> u64 {
        self.entries.get(&(table, key)).map_or(0, |(_, value)| *value)
    }

    /// The value of a term without before-side choices.
    pub fn value(&self, g: &Graph, term: Term) -> Bits {
        g.value(self.apply(g, term, UNIVERSAL)).unwrap_or_else(|| Bits::zero(g.width(term)))
    }
}

pub const UNIVERSAL: &[Role] = &[Role::Input, Role::AfterOnce, Role::AfterPerUse];
