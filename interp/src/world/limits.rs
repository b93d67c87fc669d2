//! The conditions under which the roots describe no real memory.

use super::{Kind, Root, World};
use crate::memory::is_misaligned;
use laneproof_ir::{Linkage, Overlap, Symbol};
use laneproof_term::{Graph, Roles, Term};

/// Past this many roots, the rest may overlap. That can cost an answer, and never gives a wrong one.
const MOST_RELATED: usize = 48;

impl World {
    /// Those that speak of one root, and those that speak of two.
    pub fn impossibilities(&self, g: &Graph) -> [Vec<Term>; 2] {
        let mut roots = self.roots.bounded();
        // The before side must not get out of an obligation by choosing an impossible pointer.
        roots.retain(|(_, root)| ![root.address, root.below, root.above].iter().any(|it| g.reads(*it, Roles::CHOICES)));
        if let Some(input) = self.given().filter(|_| self.is_concrete()) {
            roots.retain(|(_, root)| root.kind != Kind::Stack);
            roots.truncate(MOST_RELATED);
            let clashes = pairs(&roots).filter(|(a, b)| self.must_differ(a, b)).map(|(a, b)| self.clash(g, a, b));
            let misaligned = roots.iter().map(|(_, root)| is_misaligned(g, root.address, root.align));
            return [Vec::new(), vec![g.or(g.truth(input.has_overlaps()), g.any(clashes.chain(misaligned)))]];
        }
        let alone = roots.iter().flat_map(|(_, root)| self.faults(g, root)).collect();
        roots.truncate(MOST_RELATED);
        let takes_place = |new: &Root, old: &Root| match new.kind {
            Kind::Stack => new.may_reuse && old.may_reuse && old.kind == Kind::Stack,
            _ => new.may_reuse && matches!(old.kind, Kind::Given | Kind::Later | Kind::New),
        };
        let related = pairs(&roots).filter(|(a, b)| a.space == b.space && !takes_place(a, b) && !takes_place(b, a));
        [alone, related.map(|(a, b)| self.clash(g, a, b)).collect()]
    }

    fn faults(&self, g: &Graph, root: &Root) -> [Term; 4] {
        let (start, is_empty) = (root.start(g), g.and(g.is_zero(root.below), g.is_zero(root.above)));
        // No object is as large as half of the address space.
        let overflows = g.and(g.sign(root.below), g.sign(root.above));
        let is_too_large = g.any([overflows, g.sign(g.add(root.below, root.above)), g.ult(root.end(g), start)]);
        let covers_null = match root.kind {
            _ if root.space != 0 => Term::FALSE,
            Kind::Variable | Kind::Constant | Kind::Stack => g.is_zero(start),
            _ => g.ite(g.is_zero(root.address), g.not(is_empty), g.is_zero(start)),
        };
        let declared = root.name.as_ref().and_then(|name| self.variable(name));
        let least = declared.map(|(variable, layout)| g.word(g.width(root.above), layout.stride(&variable.ty)));
        let is_too_small = least.map_or(Term::FALSE, |least| g.slt(root.above, least));
        [is_too_large, covers_null, is_too_small, is_misaligned(g, root.address, root.align)]
    }

    /// Whether a constant may not be merged with another.
    pub fn has_own_address(&self, root: &Root) -> bool {
        root.name.iter().flat_map(|name| self.symbols(name)).all(|symbol| match symbol {
            Symbol::Variable(it) => !it.has_unnamed_address && it.linkage != Linkage::Replaceable,
            Symbol::Function(_) | Symbol::Unsupported(_) => true,
        })
    }

    fn must_differ(&self, a: &Root, b: &Root) -> bool {
        let are_constants = [a, b].iter().all(|root| root.kind == Kind::Constant && self.has_own_address(root));
        a.differs_from(b) || are_constants || self.overlap(a.space, b.space) == Overlap::Never
    }

    /// Whether two objects overlap, though they are not one.
    fn clash(&self, g: &Graph, a: &Root, b: &Root) -> Term {
        let [ours, theirs] = [a, b].map(|root| [root.start(g), root.end(g)].map(|end| g.resize(false, end, 64)));
        let apart = g.or(g.ule(ours[1], theirs[0]), g.ule(theirs[1], ours[0]));
        let same = g.and(g.eq(ours[0], theirs[0]), g.eq(ours[1], theirs[1]));
        let is_one_object = || {
            let holders = |root: &Root| {
                Some(crate::input::locate(&self.given()?.objects, root.space, g.as_word(root.start(g))?)?.0)
            };
            holders(a).is_some() && holders(a) == holders(b)
        };
        match self.must_differ(a, b) {
            true if a.space != b.space => g.truth(is_one_object()),
            true => g.not(apart),
            false => g.not(g.or(same, apart)),
        }
    }
}

fn pairs(roots: &[(usize, Root)]) -> impl Iterator<Item = (&Root, &Root)> {
    roots.iter().enumerate().flat_map(|(index, (_, root))| roots[..index].iter().map(move |(_, other)| (root, other)))
}
