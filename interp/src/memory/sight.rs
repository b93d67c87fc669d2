//! Which objects the world outside can reach. A stack object, a `noalias` argument or a new object is private until a
//! pointer to it escapes.

use super::Memory;
use crate::eval::Sym;
use crate::world::{ANYWHERE, Kind};
use laneproof_term::Term;
use std::collections::BTreeMap;
use std::rc::Rc;

/// How much of a pointer gets out, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Escape {
    WhetherNull,
    Address,
    /// A callee may keep it.
    Kept,
    /// It was turned into a number.
    AsNumber,
}

/// What an event, or the caller at the end, can reach.
#[derive(Clone, Debug)]
pub struct Sight {
    /// All that is not private.
    pub sees_public: bool,
    /// The origins of the pointers that it is given.
    pub arguments: Vec<Term>,
    pub sees_stack: bool,
    /// It leads back to the caller, who sees what the arguments point to.
    pub is_caller: bool,
    pub writes: bool,
    /// When each private object has escaped.
    pub escaped: Rc<BTreeMap<usize, Term>>,
    /// When each stack object that it may reach is outside its lifetime.
    pub ended: Rc<BTreeMap<usize, Term>>,
}

#[derive(Default)]
pub(super) struct Escapes {
    /// When each root got out in each way.
    direct: BTreeMap<(usize, Escape), Term>,
    /// When a pointer with the first root was stored in the object of the second.
    stored: BTreeMap<(usize, usize), Term>,
    /// When the object of the first was copied into that of the second.
    copied: BTreeMap<(usize, usize), Term>,
}

impl Memory<'_> {
    fn note<K: Ord>(&self, map: &mut BTreeMap<K, Term>, key: K, when: Term) {
        let known = map.entry(key).or_insert(Term::FALSE);
        *known = self.g.or(*known, when);
    }

    /// Each root that `origin` may be, with the condition under which it is.
    pub(super) fn cases(&self, origin: Term, when: Term) -> Vec<(usize, Term)> {
        let (g, roots) = (self.g, &self.world.roots);
        let case = |root: usize| (root, g.and(when, roots.ask(g, origin, |other| g.truth(other == root))));
        roots.candidates(g, origin).into_iter().map(case).collect()
    }

    pub fn escape(&self, pointer: Sym, how: Escape) {
        for (root, when) in self.cases(pointer.origin, self.state.on()) {
            self.note(&mut self.escapes.borrow_mut().direct, (root, how), when);
        }
    }

    /// A callee that reads through pointers of these origins may keep the pointers that it finds.
    pub fn expose_contents(&self, holders: &[Term]) {
        for (root, when) in self.reached(holders, false) {
            self.note(&mut self.escapes.borrow_mut().direct, (root, Escape::Kept), self.g.and(when, self.state.on()));
        }
    }

    pub(super) fn note_stored(&self, pointer: Term, holder: Term, when: Term) {
        for (root, when) in self.cases(pointer, when).into_iter().filter(|(root, _)| *root != ANYWHERE) {
            for (holder, when) in self.cases(holder, when) {
                self.note(&mut self.escapes.borrow_mut().stored, (root, self.world.roots.eldest(holder)), when);
            }
        }
    }

    pub(super) fn note_copied(&self, from: Term, to: Term, when: Term) {
        let roots = &self.world.roots;
        for (from, when) in self.cases(from, when) {
            for (to, when) in self.cases(to, when) {
                self.note(&mut self.escapes.borrow_mut().copied, (roots.eldest(from), roots.eldest(to)), when);
            }
        }
    }

    pub(super) fn was_made_a_number(&self, root: usize) -> bool {
        let direct = &self.escapes.borrow().direct;
        direct.keys().any(|(own, how)| *how == Escape::AsNumber && self.world.roots.eldest(*own) == root)
    }

    /// The roots whose addresses were looked at.
    pub fn observed(&self) -> Vec<usize> {
        let direct = &self.escapes.borrow().direct;
        direct
            .keys()
            .filter(|(_, how)| *how == Escape::AsNumber)
            .map(|(root, _)| self.world.roots.eldest(*root))
            .collect()
    }

    /// Whether a pointer that is based on `root` may have got anywhere at all.
    pub(super) fn has_escaped(&self, root: usize) -> bool {
        let (escapes, is_based) =
            (self.escapes.borrow(), |own: usize| self.world.roots.lineage(own).any(|it| it == root));
        escapes.direct.keys().any(|(own, how)| *how >= Escape::Kept && is_based(*own))
            || escapes.stored.keys().any(|(own, _)| is_based(*own))
    }

    /// The most that may have got out of a pointer that is based on `root`.
    pub(super) fn worst_escape(&self, root: usize) -> Option<Escape> {
        let (roots, escapes) = (&self.world.roots, self.escapes.borrow());
        let is_based = |own: usize| roots.lineage(own).any(|it| it == root);
        let reached = self.reached(&[], true);
        let is_kept = |(own, holder): &(usize, usize)| {
            is_based(*own) && (roots.kind(*holder) != Kind::Stack || reached.contains_key(holder))
        };
        let direct = escapes.direct.keys().filter(|(own, _)| is_based(*own)).map(|(_, how)| *how);
        direct.chain(escapes.stored.keys().any(is_kept).then_some(Escape::Kept)).max()
    }

    fn is_private(&self, root: usize) -> bool {
        matches!(self.world.roots.kind(root), Kind::Stack | Kind::New) || self.is_restricted(root)
    }

    /// When each private object can be reached, from outside or through the objects of `given`. With `contents`, an
    /// object also counts if what it holds was copied out.
    fn reached(&self, given: &[Term], contents: bool) -> BTreeMap<usize, Term> {
        let (g, roots, escapes) = (self.g, &self.world.roots, self.escapes.borrow());
        let (mut reached, mut open) = (BTreeMap::new(), BTreeMap::new());
        for ((root, _), when) in escapes.direct.iter().filter(|((_, how), _)| *how >= Escape::Kept) {
            self.note(&mut reached, roots.eldest(*root), *when);
        }
        for (root, when) in given.iter().flat_map(|origin| self.cases(*origin, Term::TRUE)) {
            self.note(&mut open, roots.eldest(root), when);
        }
        // Each round follows one more pointer or copy.
        for _ in 0..(escapes.stored.len() + escapes.copied.len()).min(8) {
            let earlier = [reached.clone(), open.clone()];
            let is_open = |holder: usize| match self.is_private(holder) {
                true => g.any(earlier.iter().filter_map(|map| map.get(&holder).copied())),
                false => Term::TRUE,
            };
            for ((root, holder), when) in &escapes.stored {
                self.note(&mut reached, roots.eldest(*root), g.and(*when, is_open(*holder)));
            }
            escapes
                .copied
                .iter()
                .for_each(|((from, to), when)| self.note(&mut open, *from, g.and(*when, is_open(*to))));
            if [&reached, &open] == earlier.each_ref() {
                break;
            }
        }
        reached.extend(open.into_iter().filter(|_| contents));
        reached.retain(|root, when| *when != Term::FALSE && self.is_private(*root));
        reached
    }

    /// What an event that is given the pointers of `passed` origins can reach now, through those of `arguments`.
    pub fn sight(&self, passed: &[Term], arguments: Vec<Term>, sees_public: bool) -> Sight {
        let escaped = Rc::new(self.reached(passed, false));
        let roots = &self.world.roots;
        let given = arguments.iter().flat_map(|origin| roots.candidates(self.g, *origin)).map(|it| roots.eldest(it));
        let on_stack = given.chain(escaped.keys().copied()).filter(|root| roots.kind(*root) == Kind::Stack);
        let ended = Rc::new(on_stack.map(|root| (root, self.is_ended(root, true))).collect::<BTreeMap<_, _>>());
        Sight { sees_public, arguments, sees_stack: true, is_caller: false, writes: false, escaped, ended }
    }

    /// What the caller can reach once the function has returned `results`.
    pub fn caller_sight(&self, results: &[Sym]) -> Sight {
        let origins: Vec<Term> =
            results.iter().map(|lane| lane.origin).filter(|origin| *origin != Term::FALSE).collect();
        Sight { sees_stack: false, is_caller: true, sees_public: false, ..self.sight(&origins, origins.clone(), false) }
    }

    /// Whether `sight` takes in the object of a pointer with that origin.
    pub fn sees(&self, sight: &Sight, origin: Term) -> Term {
        let (g, roots) = (self.g, &self.world.roots);
        roots.ask(g, origin, |root| {
            let (index, root) = (roots.eldest(root), roots.get(roots.eldest(root)));
            let has_escaped = if self.is_private(index) {
                sight.escaped.get(&index).copied().unwrap_or(Term::FALSE)
            } else {
                Term::TRUE
            };
            let is_it = |other: usize| match (roots.eldest(other), roots.get(roots.eldest(other))) {
                (other, _) if other == index => Term::TRUE,
                (_, other) if other.differs_from(&root) => Term::FALSE,
                (_, other) if other.has_bounds() && root.has_bounds() && other.space == root.space => {
                    g.and(has_escaped, g.eq(other.start(g), root.start(g)))
                }
                _ => has_escaped,
            };
            match root.kind {
                Kind::Nowhere | Kind::Constant => Term::FALSE,
                Kind::Stack if !sight.sees_stack => Term::FALSE,
                _ if sight.writes && self.is_never_written(index) => Term::FALSE,
                Kind::Given if sight.is_caller && !self.is_dead_to_caller(index, sight.sees_stack) => Term::TRUE,
                Kind::Variable | Kind::Later | Kind::Anywhere if sight.is_caller => Term::TRUE,
                _ => {
                    let by_others =
                        g.and(g.truth(sight.sees_public || sight.is_caller && root.kind == Kind::New), has_escaped);
                    if by_others == Term::TRUE {
                        by_others
                    } else {
                        g.or(by_others, g.any(sight.arguments.iter().map(|it| roots.ask(g, *it, is_it))))
                    }
                }
            }
        })
    }
}
