//! What `initializes` promises of the outermost function's parameters: a byte that has yet to be written reads as
//! poison.

use super::{Extent, Manner, Memory, Place, Touch};
use crate::eval::{Side, Sym};
use laneproof_term::Term;
use std::ops::Range;

const QUESTION: &str = "what follows from a broken `initializes`";

/// The bytes of one parameter that may not have been written yet.
pub(super) struct Unset {
    index: usize,
    root: usize,
    promised: Vec<Range<i64>>,
    /// Each with the condition under which it has not.
    parts: Vec<(Range<i64>, Term)>,
    /// When a callee, or a write at an unknown offset, may have written some.
    is_blurred: Term,
}

impl Unset {
    fn breach(&self, memory: &Memory, when: Term) {
        if when != Term::FALSE {
            memory.breach(QUESTION, &format!("{} {:?}", self.index, self.promised), when);
        }
    }
}

impl Memory<'_> {
    pub(super) fn expect_initializing(&self, index: usize, root: usize, ranges: &[Range<i64>]) {
        let parts = ranges.iter().map(|range| (range.clone(), Term::TRUE)).collect();
        let unset = Unset { index, root, promised: ranges.to_vec(), parts, is_blurred: Term::FALSE };
        self.unset.borrow_mut().extend(Some(unset).filter(|it| !it.parts.is_empty()));
    }

    /// Calls `visit` for each parameter with unset bytes that `pointer` may be based on: with the condition under which
    /// a run gets here and it is, and with the pointer's offset.
    fn each_unset(&self, pointer: Sym, mut visit: impl FnMut(&mut Unset, Term, Term)) {
        let (g, roots) = (self.g, &self.world.roots);
        for unset in self.unset.borrow_mut().iter_mut().filter(|it| !it.parts.is_empty()) {
            let is_based = roots.ask(g, pointer.origin, |root| g.truth(roots.eldest(root) == unset.root));
            let start = roots.get(unset.root).address;
            if is_based != Term::FALSE && g.width(start) == g.width(pointer.bits) {
                visit(unset, g.and(self.state.on(), is_based), g.sub(pointer.bits, start));
            }
        }
    }

    /// Whether one of the bytes at `offset` is unset.
    fn meets(&self, unset: &Unset, offset: Term, extent: Extent) -> Term {
        let g = self.g;
        let length = match extent {
            Extent::Bytes(bytes) => g.word(g.width(offset), bytes),
            Extent::Unknown(length) => length,
            Extent::Object => return g.any(unset.parts.iter().map(|(_, when)| *when)),
        };
        g.any(unset.parts.iter().map(|(range, when)| {
            let (start, size) = (g.like(offset, range.start), range.end.abs_diff(range.start));
            g.and(*when, g.or(g.below(g.sub(offset, start), size), g.ult(g.sub(start, offset), length)))
        }))
    }

    /// Notes that the bytes `written`, from an offset that is known, are set `when`.
    fn set(&self, unset: &mut Unset, start: i64, written: Range<i64>, when: Term) {
        let (first, end) = (start.saturating_add(written.start), start.saturating_add(written.end));
        let split = |(range, old): (Range<i64>, Term)| {
            let [from, to] = [first, end].map(|it| it.clamp(range.start, range.end));
            [(range.start..from, old), (from..to, self.g.and_not(old, when)), (to..range.end, old)]
        };
        let parts = std::mem::take(&mut unset.parts).into_iter().flat_map(split);
        unset.parts = parts.filter(|(range, when)| !range.is_empty() && *when != Term::FALSE).collect();
    }

    /// Whether a plain load of those bytes gives poison.
    pub fn is_unset(&self, place: Place, bytes: u64) -> Term {
        let (g, mut is_poison) = (self.g, Term::FALSE);
        self.each_unset(place.pointer(), |unset, when, offset| {
            let meets = g.and(when, self.meets(unset, offset, Extent::Bytes(bytes)));
            is_poison = g.or(is_poison, g.and_not(meets, unset.is_blurred));
        });
        is_poison
    }

    pub(super) fn initialize(&self, touch: &Touch) {
        let g = self.g;
        self.each_unset(touch.place.pointer(), |unset, when, offset| {
            let when = g.and(when, touch.on);
            let meets = g.and(when, self.meets(unset, offset, touch.extent));
            match (touch.writes, touch.manner, g.value(offset), touch.extent) {
                (false, Manner::Load | Manner::VectorLoad, ..) => unset.breach(self, g.and(meets, unset.is_blurred)),
                (false, ..) | (true, Manner::Event, ..) => unset.breach(self, meets),
                (true, _, Some(start), Extent::Bytes(bytes)) => {
                    self.set(unset, start.low_signed(), 0..bytes.try_into().unwrap_or(i64::MAX), when);
                }
                (true, ..) => unset.is_blurred = g.or(unset.is_blurred, meets),
            }
        });
    }

    /// An unknown callee gets `pointer`, and promises to initialize those `ranges` of it.
    pub fn lend(&self, pointer: Sym, ranges: &[Range<i64>], access: laneproof_ir::Access) {
        let g = self.g;
        if self.unset.borrow().is_empty() {
            return;
        }
        self.each_unset(pointer.map(|term| self.choices.settled(term)), |unset, when, offset| {
            if let Some(start) = g.value(offset) {
                ranges.iter().for_each(|range| self.set(unset, start.low_signed(), range.clone(), when));
            }
            self.leave_to_callee(unset, when, access);
        });
    }

    /// An unknown callee may get at the parameters that have escaped.
    pub fn lend_escaped(&self, access: laneproof_ir::Access) {
        for unset in self.unset.borrow_mut().iter_mut().filter(|it| self.has_escaped(it.root)) {
            self.leave_to_callee(unset, self.state.on(), access);
        }
    }

    fn leave_to_callee(&self, unset: &mut Unset, when: Term, access: laneproof_ir::Access) {
        let (g, meets) = (self.g, self.g.and(when, self.meets(unset, Term::FALSE, Extent::Object)));
        unset.breach(self, g.and(meets, g.truth(!access.never_reads)));
        unset.is_blurred = g.or(unset.is_blurred, g.and(meets, g.truth(!access.never_writes)));
    }

    /// What is still unset at a return becomes undef.
    pub(super) fn check_initialized(&self, returns: bool) {
        let (g, state) = (self.g, &self.state);
        for unset in self.unset.borrow().iter().filter(|_| returns) {
            let is_left = g.and(state.is_reached(), self.meets(unset, Term::FALSE, Extent::Object));
            let is_plain = g.and_not(is_left, unset.is_blurred);
            let old = &self.world.promised.1[unset.index].initializes;
            let was_promised = |new: &Range<i64>| old.iter().any(|old| old.start <= new.start && new.end <= old.end);
            unset.breach(self, is_left);
            if self.choices.side == Side::Before {
                self.world.distrust(is_plain, QUESTION);
            } else if !unset.promised.iter().all(was_promised) {
                state.hazard_at(state.moment.get(), Term::TRUE, is_plain, "memory is not initialized as promised");
            }
        }
    }
}
