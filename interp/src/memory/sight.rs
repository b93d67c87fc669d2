//! Which objects the world outside can reach. A stack object, a `noalias` argument or a new object is private until a
//! pointer to it escapes.

use super::Memory;
use crate::eval::{Side, Sym};
use crate::world::{ANYWHERE, Kind, Root, origin_of};
use laneproof_term::Term;
use std::collections::BTreeMap;
use std::rc::Rc;

pub(super) const STACK_LAYOUT: &str = "where the stack objects lie";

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

/// How control goes back to the caller, who sees what the arguments point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaving {
    ByReturn,
    ByUnwinding,
}

/// Where a stack object is in its life, as an event finds it.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    pub is_ended: Term,
    /// An event may have written it since its lifetime last started.
    pub is_written: Term,
    /// One may have before that, and none since.
    pub was_wiped: Term,
}

/// What an event, or the caller at the end, can reach.
#[derive(Clone, Debug)]
pub struct Sight {
    /// All that is not private.
    pub sees_public: bool,
    /// The origins of the pointers that it is given.
    pub arguments: Vec<Term>,
    pub sees_errno: bool,
    /// The objects that `tail` keeps from it.
    pub out_of_reach: Vec<usize>,
    pub leaving: Option<Leaving>,
    pub writes: bool,
    /// When each private object has escaped.
    pub escaped: Rc<BTreeMap<usize, Term>>,
    /// Of each stack object that it may reach.
    pub stages: Rc<BTreeMap<usize, Stage>>,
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
    /// Each root that `origin` may be, with the condition under which it is.
    pub(super) fn cases(&self, origin: Term, when: Term) -> Vec<(usize, Term)> {
        let (g, roots) = (self.g, &self.world.roots);
        let case = |root: usize| (root, g.and(when, roots.ask(g, origin, |other| g.truth(other == root))));
        roots.candidates(g, origin).into_iter().map(case).collect()
    }

    pub fn escape(&self, pointer: Sym, how: Escape) {
        for (root, when) in self.cases(pointer.origin, self.state.on()) {
            self.note(&mut self.escapes.borrow_mut().direct, (root, how), when);
            match (self.world.roots.kind(root), how) {
                (Kind::Stack, Escape::Address | Escape::AsNumber) => {
                    let root = self.world.roots.eldest(root);
                    // The before side may lay out its stack as the after side does.
                    if self.choices.side == Side::After && self.has_lifetime(root) {
                        self.world.roots.allow_reuse(root);
                    }
                    self.raise(STACK_LAYOUT);
                }
                (Kind::New, Escape::Address | Escape::AsNumber) if self.has_freed_any() => {
                    self.world.roots.allow_reuse(self.world.roots.eldest(root));
                    self.raise("whether a new object lies where a freed one did");
                }
                _ => {}
            }
        }
    }

    pub(super) fn show_address(&self, pointer: Sym) {
        for (root, when) in self.cases(pointer.origin, self.state.on()) {
            self.note(&mut self.escapes.borrow_mut().direct, (root, Escape::Address), when);
        }
    }

    /// Notes a compare of pointers of different origins. The compiler chooses where some objects lie.
    pub fn compare_addresses(&self, pointers: [Sym; 2], is_ordered: bool) {
        let (g, world, roots) = (self.g, self.world, &self.world.roots);
        let is_copy = |root: usize| self.outermost_has(root, |_, attrs| attrs.byval.is_some());
        let when = |test: &dyn Fn([usize; 2]) -> bool| {
            let test = |ours, theirs| ours != theirs && test([ours, theirs]);
            let ask = |ours| roots.ask(g, pointers[1].origin, |theirs| g.truth(test(ours, roots.eldest(theirs))));
            g.and(self.state.is_reached(), roots.ask(g, pointers[0].origin, |ours| ask(roots.eldest(ours))))
        };
        let is_placed = |root: &usize| match is_ordered {
            true => is_copy(*root) || roots.kind(*root) == Kind::Stack,
            false => is_copy(*root) && !self.has_escaped(*root),
        };
        let is_null = |root: &usize| roots.kind(*root) == Kind::Nowhere;
        self.hedge(STACK_LAYOUT, when(&|both| both.iter().any(is_placed) && !both.iter().any(is_null)));
        let may_merge = |both: [usize; 2]| {
            both.iter().all(|it| roots.kind(*it) == Kind::Constant)
                && both.iter().any(|it| !world.has_own_address(&roots.get(*it)))
        };
        self.hedge("whether two constants share an address", when(&may_merge));
    }

    /// Whether an event may have handed back a pointer to a stack object, which no input can say.
    pub fn may_get_its_stack_back(&self) -> bool {
        let is_later = |(_, root): &(usize, Root)| root.kind == Kind::Later;
        let is_on_stack = |root: &usize| self.world.roots.kind(*root) == Kind::Stack;
        self.reached(&[], false).keys().any(is_on_stack) && self.world.roots.bounded().iter().any(is_later)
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
        let escapes = self.escapes.borrow();
        let direct = escapes.direct.keys().filter(|(own, _)| self.world.roots.lineage(*own).any(|it| it == root));
        direct.map(|(_, how)| *how).chain(self.is_stored_away(root).then_some(Escape::Kept)).max()
    }

    /// Whether a pointer that is based on `root` may have been stored where others can get at it.
    pub(super) fn is_stored_away(&self, root: usize) -> bool {
        let (roots, escapes) = (&self.world.roots, self.escapes.borrow());
        let mut holders = escapes.stored.keys().filter(|(own, _)| roots.lineage(*own).any(|it| it == root)).peekable();
        let reached = holders.peek().map(|_| self.reached(&[], true)).unwrap_or_default();
        holders.any(|(_, holder)| roots.kind(*holder) != Kind::Stack || reached.contains_key(holder))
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
        let links = escapes.stored.len() + escapes.copied.len();
        for _ in 0..links {
            laneproof_term::limit::spend(links as u32);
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
        let stages = Rc::new(on_stack.map(|root| (root, self.stage(root))).collect::<BTreeMap<_, _>>());
        let (sees_errno, out_of_reach, leaving, writes) = Default::default();
        Sight { sees_public, arguments, sees_errno, out_of_reach, leaving, writes, escaped, stages }
    }

    /// What the caller can reach once the function has returned `results`.
    pub fn caller_sight(&self, results: &[Sym]) -> Sight {
        let origins: Vec<Term> =
            results.iter().map(|lane| lane.origin).filter(|origin| *origin != Term::FALSE).collect();
        Sight { leaving: Some(Leaving::ByReturn), ..self.sight(&origins, origins.clone(), false) }
    }

    /// When nothing but `tail` keeps `sight` from an object.
    pub fn hides_stack(&self, sight: &Sight) -> Term {
        let (g, plain) = (self.g, Sight { out_of_reach: Vec::new(), ..sight.clone() });
        let is_seen = |root: &usize| g.and_not(self.sees(&plain, origin_of(g, *root)), self.is_ended(*root, true));
        g.any(sight.out_of_reach.iter().map(is_seen))
    }

    /// Whether an object is `errno`, an `int` that others can name. One input does not say, and takes none to be.
    fn is_errno(&self, root: &Root) -> Term {
        let (g, world) = (self.g, self.world);
        let is_own = root.name.as_ref().and_then(|name| world.variable(name));
        let is_own = is_own.is_some_and(|(variable, _)| variable.linkage == laneproof_ir::Linkage::Local);
        if is_own || world.is_concrete() || world.stance.is_lenient() || !world.is_all_ir {
            return Term::FALSE;
        }
        let is_it = match root.kind {
            Kind::Nowhere | Kind::Constant | Kind::Stack | Kind::New => Term::FALSE,
            Kind::Anywhere => Term::TRUE,
            Kind::Given | Kind::Variable | Kind::Later => {
                g.and(g.equals(g.add(root.below, root.above), 4), world.applied(g, "errno", root.start(g), 1))
            }
        };
        if is_it != Term::FALSE {
            self.raise("which object is errno");
        }
        is_it
    }

    /// It is undefined behaviour to touch `errno` as a type that `!llvm.errno.tbaa` rules out.
    pub(super) fn keep_types_from_errno(&self) {
        let (g, roots, types) = (self.g, &self.world.roots, &self.function.claims.errno_types);
        let is_set = self.has_havoc(|havoc| havoc.sight.sees_errno && !havoc.sight.sees_public);
        for access in self.past.borrow().iter().filter(|_| is_set && self.choices.side == Side::Before) {
            let tag = access.touch.aliasing.as_ref().and_then(|it| it.tag.as_ref());
            if !types.is_empty() && tag.is_some_and(|tag| types.iter().all(|ty| ty.excludes(tag))) {
                let is_it =
                    |root| Some(roots.get(root)).filter(Root::has_bounds).map_or(Term::FALSE, |it| self.is_errno(&it));
                let reason = "errno is accessed as another type";
                self.state.hazard_at(
                    access.moment,
                    access.guard,
                    roots.ask(g, access.touch.place.origin, is_it),
                    reason,
                );
            }
        }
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
            let (is_caller, unwinds) = (sight.leaving.is_some(), sight.leaving == Some(Leaving::ByUnwinding));
            match root.kind {
                Kind::Nowhere | Kind::Constant => Term::FALSE,
                Kind::Stack if sight.leaving == Some(Leaving::ByReturn) => Term::FALSE,
                _ if sight.out_of_reach.contains(&index) => Term::FALSE,
                _ if sight.writes && self.is_never_written(index) => Term::FALSE,
                Kind::Given if is_caller && !self.is_dead_to_caller(index, unwinds) => Term::TRUE,
                Kind::Variable | Kind::Later | Kind::Anywhere if is_caller => Term::TRUE,
                _ => {
                    let is_open = match sight.sees_public || is_caller && root.kind == Kind::New {
                        false if sight.sees_errno && has_escaped != Term::FALSE => self.is_errno(&root),
                        is_open => g.truth(is_open),
                    };
                    let by_others = g.and(is_open, has_escaped);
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
