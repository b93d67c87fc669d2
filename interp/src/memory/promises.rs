//! What attributes promise about the memory that a call touches.

use super::frames::Frame;
use super::{Content, Memory, Past, Touch};
use crate::eval::Sym;
use crate::world::Kind;
use laneproof_ir::Access;
use laneproof_term::Term;
use rustc_hash::FxHashSet;

/// A pointer that was given to an unknown callee, or to a volatile access.
pub(super) struct Passing {
    origin: Term,
    access: Access,
    guard: Term,
}

impl Memory<'_> {
    /// Whether only what is based on this argument reaches its memory.
    pub(super) fn is_restricted(&self, root: usize) -> bool {
        self.outermost_has(root, |_, attrs| attrs.noalias || attrs.byval.is_some())
    }

    pub(super) fn is_never_written(&self, root: usize) -> bool {
        let promised = &self.world.promised.1;
        self.outermost_has(root, |index, _| promised[index].noalias && promised[index].access.never_writes)
    }

    pub(super) fn stays_allocated(&self, root: usize) -> bool {
        let promised = &self.world.promised.1;
        self.outermost_has(root, |index, _| {
            let attrs = &promised[index];
            let is_kept = attrs.noalias && attrs.is_never_freed();
            attrs.dereferenceable > 0 || attrs.byval.is_some() || attrs.sret.is_some() || is_kept
        })
    }

    /// Whether the caller never looks at the argument's memory again, after a return or after an exception.
    pub(super) fn is_dead_to_caller(&self, root: usize, on_unwinding: bool) -> bool {
        let promised = &self.world.promised.1;
        self.outermost_has(root, |index, _| {
            let attrs = &promised[index];
            attrs.byval.is_some() || attrs.dead_on_return || on_unwinding && attrs.dead_on_unwind
        })
    }

    /// Whether the function may store to the object of `root` where it need not: nobody else has a say in it.
    pub(super) fn is_writable(&self, root: usize) -> bool {
        let root = self.world.roots.eldest(root);
        matches!(self.world.roots.kind(root), Kind::Stack | Kind::New)
            || self.outermost_has(root, |index, attrs| {
                attrs.byval.is_some() || attrs.sret.is_some() || self.function.claims.writable.contains(&index)
            })
    }

    /// What `frame` promises about the accesses through `root`: for all memory of its kind, and for one parameter.
    fn allowed(&self, frame: &Frame, root: usize) -> (Access, Access) {
        let roots = &self.world.roots;
        let param = frame.params.iter().find(|(_, own, _)| roots.lineage(root).any(|it| it == *own));
        let (effects, eldest) = (frame.effects, roots.eldest(root));
        let either = Access {
            never_reads: effects.arguments.never_reads && effects.other.never_reads,
            never_writes: effects.arguments.never_writes && effects.other.never_writes,
        };
        match (param, roots.kind(eldest)) {
            (Some((.., attrs)), _) => (effects.arguments, attrs.access),
            (None, Kind::Stack) if !frame.stack.contains(&eldest) => Default::default(),
            (None, Kind::Constant | Kind::New | Kind::Nowhere) => Default::default(),
            (None, Kind::Anywhere | Kind::Later) => (either, Access::default()),
            (None, _) if frame.has_lost_track => (either, Access::default()),
            // A pointer that was loaded may be the address of `errno`.
            (None, _) => (
                Access {
                    never_writes: effects.other.never_writes
                        && (effects.errno.never_writes || roots.kind(eldest) != Kind::Given),
                    ..effects.other
                },
                Access::default(),
            ),
        }
    }

    fn all_allowed(&self, frame: &Frame, root: usize) -> Access {
        let (everywhere, own) = self.allowed(frame, root);
        everywhere.and(own)
    }

    /// Whether a byte that the function has not written reads as poison through a pointer of that origin.
    pub(super) fn is_hidden(&self, origin: Term) -> Term {
        let (g, frames) = (self.g, self.frames.borrow());
        let Some(frame) = frames.first() else { return Term::FALSE };
        self.world.roots.ask(g, origin, |root| g.truth(self.all_allowed(frame, root).never_reads))
    }

    /// Notes that an unknown callee gets a pointer, and may do with it what `access` does not forbid.
    pub fn pass(&self, pointer: Sym, access: Access) {
        self.passings.borrow_mut().push(Passing { origin: pointer.origin, access, guard: self.state.is_reached() });
    }

    /// Makes it undefined behaviour to write, or to touch, what the attributes of a call that has ended forbid.
    pub(super) fn forbid_accesses(&self, frame: &Frame) {
        let (g, roots) = (self.g, &self.world.roots);
        for Past { touch, guard, moment } in &self.past.borrow()[frame.first_access..] {
            if !makes_promises(frame) {
                return;
            }
            let is_forbidden = roots.ask(g, touch.place.origin, |root| {
                let (everywhere, own) = self.allowed(frame, root);
                g.truth(if touch.writes { everywhere.and(own).never_writes } else { own == Access::NONE })
            });
            self.state.hazard_at(*moment, *guard, is_forbidden, "an attribute forbids the access");
        }
    }

    /// What the before side promises holds of its unknown callees too. The after side may promise no more of them.
    pub(super) fn check_passings(&self, frame: &Frame) {
        let (g, promised) = (self.g, &self.world.promised);
        let mut before = frame.clone();
        before.effects = promised.0;
        before.params.iter_mut().for_each(|(index, _, attrs)| *attrs = promised.1[*index].clone());
        for passing in &self.passings.borrow()[frame.first_passing..] {
            for root in self.world.roots.candidates(g, passing.origin) {
                let known = passing.access.and(self.all_allowed(&before, root));
                if known.and(self.all_allowed(frame, root)) != known {
                    self.world.gain("a promise about what a callee does with a pointer");
                }
            }
        }
    }

    /// Holds a callee that has ended to the promises whose breach is not plainly undefined behaviour.
    pub(super) fn check_callee(&self, frame: &Frame) {
        let (g, roots) = (self.g, &self.world.roots);
        let is_dead = |root: usize, on_unwinding: bool| {
            let mut dead = frame.params.iter().filter(|it| it.2.dead_on_return || on_unwinding && it.2.dead_on_unwind);
            g.truth(dead.any(|(_, own, _)| roots.lineage(root).any(|it| it == *own)))
        };
        let breach = |question, guard, origin, test: &dyn Fn(usize) -> Term| {
            self.breach(question, &frame.name, g.and(guard, roots.ask(g, origin, test)));
        };
        let (mut written, may_unwind) = (FxHashSet::default(), self.may_unwind_since(frame.first_site));
        for Past { touch, guard, .. } in &self.past.borrow()[frame.first_access..] {
            if !makes_promises(frame) && frame.out_of_reach.is_empty() {
                break;
            }
            let (origin, bytes) = (touch.place.origin, (touch.place.address, touch.extent));
            self.check_reach(&frame.out_of_reach, origin, *guard, &frame.name);
            if !touch.writes && !written.contains(&bytes) {
                breach(LIMITS, *guard, origin, &|root| g.truth(self.all_allowed(frame, root).never_reads));
            } else if touch.writes {
                written.insert(bytes);
                breach(DEAD, g.and(*guard, may_unwind), origin, &|root| self.outlives(root, is_dead(root, true)));
                let on = g.and(*guard, roots.ask(g, origin, |root| is_dead(root, false)));
                self.write(&Touch { on, ..touch.clone() }, touch.place, touch.extent, Content::Fill(Sym::poison(g, 8)));
            }
        }
        for Passing { origin, access, guard } in &self.passings.borrow()[frame.first_passing..] {
            breach(LIMITS, *guard, *origin, &|root| g.truth(access.and(self.all_allowed(frame, root)) != *access));
            breach(DEAD, g.and(*guard, g.truth(!access.never_writes)), *origin, &|root| is_dead(root, false));
        }
    }

    /// `condition`, unless the object is on the stack, which an exception takes down.
    fn outlives(&self, root: usize, condition: Term) -> Term {
        self.g.and_not(condition, self.g.truth(self.world.roots.kind(root) == Kind::Stack))
    }

    /// Notes an access of the callee `name`, which `tail` says does not go to the objects that are `out_of_reach`.
    pub fn check_reach(&self, out_of_reach: &[usize], origin: Term, guard: Term, name: &str) {
        let (g, roots) = (self.g, &self.world.roots);
        let is_out = roots.ask(g, origin, |root| g.truth(out_of_reach.contains(&roots.eldest(root))));
        self.breach("what follows from a broken `tail`", name, g.and(guard, is_out));
    }
}

const LIMITS: &str = "what follows where a callee may touch more than its attributes allow";
const DEAD: &str = "what a callee leaves in memory that it says is dead";

fn makes_promises(frame: &Frame) -> bool {
    let of_memory = frame.effects.arguments.and(frame.effects.other) != Access::default();
    of_memory
        || frame.params.iter().any(|(.., it)| it.access != Access::default() || it.dead_on_return || it.dead_on_unwind)
}
