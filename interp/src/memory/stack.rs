//! Stack objects, and whether an object is still there to be touched.

use super::log::{Content, Entry, Extent};
use super::{Memory, Place, Touch};
use crate::eval::{Path, Side, Sym};
use crate::world::{Kind, origin_of};
use laneproof_ir::Scalar;
use laneproof_term::Term;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    Live,
    /// Outside its lifetime: a load gives poison, and a store is undefined behaviour.
    Dead,
    /// Its function has returned.
    Gone,
}

struct Slot {
    align: u64,
    /// Each change, with the path on which it was made.
    changes: Vec<(Path, Life)>,
}

#[derive(Default)]
pub(super) struct Stack {
    /// The roots of the objects of the functions that are running.
    open: Vec<usize>,
    slots: FxHashMap<usize, Slot>,
    /// For each root: how many events that may free it were looked at, and whether one of them did.
    freed: FxHashMap<usize, (usize, Term)>,
}

impl Memory<'_> {
    /// A pointer of type `ty` to a new stack object.
    pub fn allocate(&self, name: &str, ty: Scalar, size: Term, align: u64, life: Life) -> Sym {
        let (g, world) = (self.g, self.world);
        let root = world.stack_object(g, name, ty, size, align, self.choices.side == Side::Before);
        let mut stack = self.stack.borrow_mut();
        stack.open.push(root);
        stack.slots.insert(root, Slot { align, changes: Vec::new() });
        drop(stack);
        self.set_life(root, life);
        Sym { origin: origin_of(g, root), ..Sym::plain(world.roots.get(root).address) }
    }

    pub fn is_own_stack_object(&self, root: usize) -> bool {
        self.stack.borrow().slots.contains_key(&root)
    }

    pub fn set_life(&self, root: usize, life: Life) {
        let (g, own) = (self.g, self.world.roots.get(root));
        if let Some(slot) = self.stack.borrow_mut().slots.get_mut(&root) {
            slot.changes.push((self.state.path.get(), life));
        }
        let place = Place { address: own.address, origin: origin_of(g, root), space: own.space, align: 1 };
        let touch =
            Touch { place, extent: Extent::Object, on: Term::TRUE, writes: true, aliasing: None, is_invariant: false };
        match life {
            Life::Live => self.write(&touch, place, Extent::Object, Content::Undef),
            Life::Dead => self.write(&touch, place, Extent::Object, Content::Fill(Sym::poison(g, 8))),
            Life::Gone => {}
        }
    }

    pub(super) fn open_stack_objects(&self) -> rustc_hash::FxHashSet<usize> {
        self.stack.borrow().open.iter().copied().collect()
    }

    pub fn stack_height(&self) -> usize {
        self.stack.borrow().open.len()
    }

    /// Ends the objects that were made since the stack had that height.
    pub fn pop_stack(&self, height: usize) {
        let popped = self.stack.borrow_mut().open.split_off(height);
        popped.into_iter().for_each(|root| self.set_life(root, Life::Gone));
    }

    /// As [`Memory::pop_stack`], for the runs on the path alone.
    pub fn end_objects_since(&self, height: usize) {
        let ended = self.stack.borrow().open.get(height..).unwrap_or_default().to_vec();
        ended.into_iter().for_each(|root| self.set_life(root, Life::Gone));
    }

    /// The address of a stack object of this side, and the alignment that it asked for.
    pub(super) fn stack_alignment(&self, root: usize) -> Option<(Term, u64)> {
        let root = self.world.roots.eldest(root);
        Some((self.world.roots.get(root).address, self.stack.borrow().slots.get(&root)?.align))
    }

    pub(super) fn require_live(&self, touch: &Touch) {
        let (g, roots, state) = (self.g, &self.world.roots, &self.state);
        let is_forbidden = |root: usize| {
            let root = roots.eldest(root);
            match roots.kind(root) {
                Kind::Stack => self.is_ended(root, touch.writes),
                Kind::Given | Kind::Later | Kind::New => self.is_freed(root),
                Kind::Anywhere | Kind::Nowhere | Kind::Variable | Kind::Constant => Term::FALSE,
            }
        };
        state
            .hazard(g.and(touch.on, roots.ask(g, touch.place.origin, is_forbidden)), "the object's lifetime has ended");
        if touch.writes {
            let is_constant = |name: &str| self.world.variable(name).is_none_or(|(variable, _)| variable.is_constant);
            let by_address = self.world.given().zip(g.as_word(touch.place.address)).and_then(|(input, address)| {
                let (object, _) = crate::input::locate(&input.objects, touch.place.space, address)?;
                Some(input.objects[object].global.as_deref().is_some_and(is_constant))
            });
            let by_origin = roots.ask(g, touch.place.origin, |root| g.truth(roots.kind(root) == Kind::Constant));
            state.hazard(g.and(touch.on, g.or(by_origin, g.truth(by_address == Some(true)))), "a constant is written");
        }
    }

    pub(super) fn is_ended(&self, root: usize, for_writing: bool) -> Term {
        let (g, stack, paths) = (self.g, self.stack.borrow(), self.state.paths.borrow());
        let Some(Slot { changes, .. }) = stack.slots.get(&root) else { return Term::FALSE };
        let is_ended = |life: Life| g.truth(life == Life::Gone || for_writing && life == Life::Dead);
        let first =
            changes.iter().rposition(|(path, _)| paths.leads_through(self.state.path.get(), *path)).unwrap_or(0);
        let later = changes[first + 1..].iter();
        later.fold(is_ended(changes[first].1), |older, (path, life)| {
            g.ite(paths.condition(*path), is_ended(*life), older)
        })
    }

    /// Only the events from now on can free what a pointer of this origin points to.
    pub fn hand_over(&self, origin: Term) {
        let seen = self.log.borrow().havocs.len();
        for root in self.world.roots.candidates(self.g, origin) {
            self.stack.borrow_mut().freed.entry(root).or_insert((seen, Term::FALSE));
        }
    }

    fn is_freed(&self, root: usize) -> Term {
        let (g, log) = (self.g, self.log.borrow());
        if log.havocs.is_empty() || self.stays_allocated(root) {
            return Term::FALSE;
        }
        // What an event hands over, it has not freed.
        let is_new = !matches!(self.world.roots.kind(root), Kind::Given);
        let known = self.stack.borrow().freed.get(&root).copied();
        let (seen, mut is_freed) = known.unwrap_or((if is_new { log.havocs.len() } else { 0 }, Term::FALSE));
        let start = self.world.roots.get(root).start(g);
        for time in &log.havocs[seen..] {
            if let Entry::Havoc(havoc @ super::log::Havoc { may_free: true, .. }) = &log.entries[*time] {
                let frees =
                    havoc.count.select(|event| self.world.frees(g, event, start), |when, a, b| g.ite(when, a, b));
                is_freed = g.or(is_freed, g.all([havoc.guard, self.sees(&havoc.sight, origin_of(g, root)), frees]));
            }
        }
        self.stack.borrow_mut().freed.insert(root, (log.havocs.len(), is_freed));
        is_freed
    }
}
