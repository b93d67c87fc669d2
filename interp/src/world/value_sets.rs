//! Unknown sets that stand for values which may be undef, so that using one again copies one variable.

use super::{Others, Source, World};
use laneproof_term::{Graph, Prim, Role, Roles, Set, Term};
use rustc_hash::FxHashMap;

/// A term with its per-use choices numbered in order, so that it is the same on both sides.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Part {
    Fixed(Term),
    Choice(Term, Option<Set>),
    /// With the places of its operands.
    Computed(Prim, u32, Vec<usize>),
    Root(usize),
}

fn parts(g: &Graph, roots: [Term; 2]) -> Vec<Part> {
    let (mut parts, mut places) = (Vec::new(), FxHashMap::default());
    let mut place = |parts: &mut Vec<Part>, term: Term, part: Part| {
        *places.entry(term).or_insert_with(|| {
            parts.push(part);
            parts.len() - 1
        })
    };
    for term in g.walk(&roots, |term| g.reads(term, Roles::PER_USE)) {
        let node = g.node(term);
        let args = node.args().iter().map(|arg| place(&mut parts, *arg, Part::Fixed(*arg))).collect();
        let part =
            g.var(term).map_or(Part::Computed(node.prim, node.width, args), |var| Part::Choice(var.fallback, var.set));
        place(&mut parts, term, part);
    }
    let roots = roots.map(|root| Part::Root(place(&mut parts, root, Part::Fixed(root))));
    parts.into_iter().chain(roots).collect()
}

impl World {
    /// The set of what a lane can come out as, of which `member` is one. If it can be poison, that stands for all.
    pub fn set_of(&self, g: &Graph, bits: Term, poison: Term, member: Term) -> Source {
        let new = || {
            let [undef, source, wish] = [1, g.width(bits), g.width(bits)].map(|width| g.fresh(Role::Input, width));
            let poison = if g.reads(poison, Roles::PER_USE) { g.fresh(Role::Input, 1) } else { poison };
            Source { bits: member, undef, poison, others: Others::unknown(g, source, member, wish), root: None }
        };
        self.value_sets.borrow_mut().entry(parts(g, [bits, poison])).or_insert_with(new).clone()
    }
}
