//! The objects that events free.

use super::log::{Entry, Havoc};
use super::{Extent, Memory, Touch};
use crate::world::{Kind, origin_of};
use laneproof_term::Term;
use rustc_hash::FxHashMap;

/// An access through a pointer that was made from a number is looked into at this many bytes.
const MOST_PROBED_BYTES: u64 = 64;

/// For each root: how many events that may free it were looked at, and whether one of them did.
pub(super) type Freed = FxHashMap<usize, (usize, Term)>;

impl Memory<'_> {
    /// Only the events from now on can free what a pointer of this origin points to.
    pub fn hand_over(&self, origin: Term) {
        self.hand_over_at(origin, self.time());
    }

    pub(super) fn hand_over_at(&self, origin: Term, time: usize) {
        let seen = self.log.borrow().havocs.partition_point(|havoc| *havoc < time);
        for root in self.world.roots.candidates(self.g, origin) {
            self.freed.borrow_mut().entry(root).or_insert((seen, Term::FALSE));
        }
    }

    /// Calls `visit` for each event from the `first` on that may free the object of `root`, with the condition for that.
    fn each_freeing(&self, first: usize, root: usize, mut visit: impl FnMut(&Havoc, Term)) {
        let (g, log) = (self.g, self.log.borrow());
        for time in &log.havocs[first..] {
            if let Entry::Havoc(havoc @ Havoc { freeing: Some(freeing), .. }) = &log.entries[*time]
                && !(freeing.spares_the_callers && self.world.roots.kind(root) == Kind::Given)
            {
                visit(havoc, g.and(havoc.guard, self.sees(&freeing.sight, origin_of(g, root))));
            }
        }
    }

    fn frees(&self, havoc: &Havoc, start: Term) -> Term {
        let g = self.g;
        havoc.count.select(|event| self.world.frees(g, event, start), |when, a, b| g.ite(when, a, b))
    }

    pub(super) fn has_freed_any(&self) -> bool {
        self.has_havoc(|havoc| havoc.freeing.is_some())
    }

    pub(super) fn is_freed(&self, root: usize) -> Term {
        let (g, count) = (self.g, self.log.borrow().havocs.len());
        if count == 0 || self.stays_allocated(root) {
            return Term::FALSE;
        }
        // What an event hands over, it has not freed.
        let is_new = !matches!(self.world.roots.kind(root), Kind::Given);
        let known = self.freed.borrow().get(&root).copied();
        let (seen, mut is_freed) = known.unwrap_or((if is_new { count } else { 0 }, Term::FALSE));
        let start = self.world.roots.get(root).start(g);
        self.each_freeing(seen, root, |havoc, when| is_freed = g.or(is_freed, g.and(when, self.frees(havoc, start))));
        self.freed.borrow_mut().insert(root, (count, is_freed));
        is_freed
    }

    /// For a pointer that was made from a number. It reaches what lies there now, so the last event decides.
    pub(super) fn is_address_freed(&self, touch: &Touch, root: usize) -> Term {
        let (g, world, place, mut is_freed) = (self.g, self.world, touch.place, Term::FALSE);
        // Machine code has such pointers where the IR has its own.
        if !world.is_all_ir || !self.has_freed_any() {
            return is_freed;
        }
        self.raise("what a callee frees that a pointer made from a number reaches");
        let bytes = if let Extent::Bytes(bytes) = touch.extent { bytes.min(MOST_PROBED_BYTES) } else { 1 };
        let mut keys: Vec<Term> = (0..bytes).map(|offset| place.plus(g, offset).address).collect();
        if let Some((input, address)) = world.given().zip(g.as_word(place.address)) {
            let object = crate::input::locate(&input.objects, place.space, address);
            keys = object
                .map(|(index, _)| g.word(g.width(place.address), input.objects[index].address))
                .into_iter()
                .collect();
        }
        self.each_freeing(0, root, |havoc, when| {
            let frees = g.any(keys.iter().map(|key| self.frees(havoc, *key)));
            is_freed = g.ite(when, if world.is_concrete() { g.or(is_freed, frees) } else { frees }, is_freed);
        });
        is_freed
    }
}
