//! What a function's attributes promise about the memory that it touches, and about its pointers.

use super::log::{Extent, split};
use super::{Escape, Memory, Past, Touch};
use crate::eval::{Binding, Side, Sym};
use crate::world::{Kind, Root, origin_of};
use laneproof_ir::{Access, Aliasing, Attrs, Captured, CapturedAddress, CapturedProvenance, Effects, Function, Scope};
use laneproof_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::sync::Arc;

/// The promises of one call of a function.
#[derive(Clone)]
pub struct Call {
    effects: Effects,
    /// The number of each pointer parameter, the root of one of its lanes, and its attributes.
    params: Vec<(usize, usize, Attrs)>,
    /// Some argument has no one root, so it is not known which accesses are based on it.
    has_lost_track: bool,
    first_access: usize,
    first_passing: usize,
    /// The stack objects that were there before it.
    stack: FxHashSet<usize>,
    is_outermost: bool,
}

/// A pointer that was given to an unknown callee.
struct Passing {
    origin: Term,
    access: Access,
    guard: Term,
}

#[derive(Default)]
pub(super) struct Promises {
    outermost: Option<Call>,
    passings: Vec<Passing>,
    /// How often each alias scope has started.
    instances: FxHashMap<usize, usize>,
}

fn has_promises(attrs: &Attrs) -> bool {
    attrs.noalias || attrs.access != Access::default()
}

impl Memory<'_> {
    /// Starts a call of `function`. Each pointer argument of a callee that promises something gets a root of its own.
    pub fn enter(&self, function: &Function, params: &mut [Binding], is_outermost: bool) -> Call {
        let (g, roots, effects) = (self.g, &self.world.roots, function.effects);
        let (first_access, first_passing) = (self.past.borrow().len(), self.promises.borrow().passings.len());
        let stack = if is_outermost { FxHashSet::default() } else { self.open_stack_objects() };
        let mut call = Call {
            effects,
            params: Vec::new(),
            has_lost_track: false,
            first_access,
            first_passing,
            stack,
            is_outermost,
        };
        for (index, (param, binding)) in function.params.iter().zip(params).enumerate() {
            let is_tracked = is_outermost || has_promises(&param.attrs) || effects.arguments != effects.other;
            for (lane, _) in
                binding.lanes.iter_mut().zip(param.ty.lane_types()).filter(|(_, ty)| is_tracked && ty.is_pointer())
            {
                let known = g.as_word(lane.origin).map(|root| root as usize);
                match known.filter(|root| roots.get(*root).has_bounds()) {
                    Some(root) if is_outermost => call.params.push((index, root, param.attrs.clone())),
                    Some(root) => {
                        let own = roots.add(Root { parent: Some(root), ..roots.get(root) });
                        lane.origin = origin_of(g, own);
                        call.params.push((index, own, param.attrs.clone()));
                    }
                    None => call.has_lost_track |= known != Some(crate::world::NOWHERE),
                }
            }
        }
        if is_outermost {
            self.promises.borrow_mut().outermost = Some(call.clone());
        }
        call
    }

    fn outermost_has(&self, root: usize, test: impl Fn(usize, &Attrs) -> bool) -> bool {
        let promises = self.promises.borrow();
        promises
            .outermost
            .iter()
            .flat_map(|call| &call.params)
            .any(|(index, own, attrs)| *own == root && test(*index, attrs))
    }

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
            attrs.dereferenceable > 0 || attrs.byval.is_some() || attrs.sret.is_some()
        })
    }

    /// Whether the caller never looks at the argument's memory again, after a return or after an exception.
    pub(super) fn is_dead_to_caller(&self, root: usize, on_unwinding: bool) -> bool {
        let promised = &self.world.promised.1;
        self.outermost_has(root, |index, _| {
            let attrs = &promised[index];
            attrs.byval.is_some() || if on_unwinding { attrs.sret.is_some() } else { attrs.dead_on_return }
        })
    }

    /// What `call` promises about the accesses through `root`: for all memory of its kind, and for one parameter.
    fn allowed(&self, call: &Call, root: usize) -> (Access, Access) {
        let roots = &self.world.roots;
        let param = call.params.iter().find(|(_, own, _)| roots.lineage(root).any(|it| it == *own));
        let (effects, eldest) = (call.effects, roots.eldest(root));
        let either = Access {
            never_reads: effects.arguments.never_reads && effects.other.never_reads,
            never_writes: effects.arguments.never_writes && effects.other.never_writes,
        };
        match (param, roots.kind(eldest)) {
            (Some((.., attrs)), _) if attrs.byval.is_some() => (Access::default(), attrs.access),
            (Some((.., attrs)), _) => (effects.arguments, attrs.access),
            (None, Kind::Stack) if !call.stack.contains(&eldest) => Default::default(),
            (None, Kind::Constant | Kind::New | Kind::Nowhere) => Default::default(),
            (None, Kind::Anywhere | Kind::Later) => (either, Access::default()),
            (None, _) if call.has_lost_track => (either, Access::default()),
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

    /// Whether a byte that the function has not written reads as poison through a pointer of that origin.
    pub(super) fn is_hidden(&self, origin: Term) -> Term {
        let (g, promises) = (self.g, self.promises.borrow());
        let Some(call) = &promises.outermost else { return Term::FALSE };
        self.world.roots.ask(g, origin, |root| {
            let (everywhere, own) = self.allowed(call, root);
            g.truth(everywhere.and(own).never_reads)
        })
    }

    /// Notes that an unknown callee gets a pointer, and may do with it what `access` does not forbid.
    pub fn pass(&self, pointer: Sym, access: Access) {
        self.promises.borrow_mut().passings.push(Passing {
            origin: pointer.origin,
            access,
            guard: self.state.is_reached(),
        });
    }

    pub fn start_scopes(&self, scopes: &[Scope]) {
        scopes.iter().for_each(|scope| *self.promises.borrow_mut().instances.entry(scope.id).or_default() += 1);
    }

    /// `aliasing`, with each instance of a scope that has started again as a scope of its own.
    pub fn in_current_scopes(&self, aliasing: Option<&Arc<Aliasing>>) -> Option<Arc<Aliasing>> {
        let (aliasing, instances) = (aliasing?, &self.promises.borrow().instances);
        if instances.is_empty() {
            return Some(Arc::clone(aliasing));
        }
        let instance =
            |scope: &Scope| Scope { id: scope.id + (instances.get(&scope.id).unwrap_or(&0) << 32), ..*scope };
        let [scopes, apart_from] = [&aliasing.scopes, &aliasing.apart_from].map(|it| it.iter().map(instance).collect());
        Some(Arc::new(Aliasing { tag: aliasing.tag.clone(), scopes, apart_from }))
    }

    /// Ends a call, and holds it to its promises. An error says that there are too many accesses for that.
    pub fn leave(&self, call: Call, results: &[Sym], returns: bool) -> Result<(), ()> {
        let (g, roots, state) = (self.g, &self.world.roots, &self.state);
        let makes_promises = call.effects.everywhere() != call.effects.arguments.and(call.effects.other)
            || call.effects.arguments.and(call.effects.other) != Access::default()
            || call.params.iter().any(|(.., attrs)| attrs.access != Access::default());
        for Past { touch, guard, moment } in self.past.borrow()[call.first_access..].iter().filter(|_| makes_promises) {
            let is_forbidden = roots.ask(g, touch.place.origin, |root| {
                let (everywhere, own) = self.allowed(&call, root);
                g.truth(if touch.writes { everywhere.and(own).never_writes } else { own == Access::NONE })
            });
            state.hazard_at(*moment, *guard, is_forbidden, "an attribute forbids the access");
        }
        if call.has_lost_track && !call.is_outermost {
            self.world.distrust(state.is_reached(), "what a callee promises of a pointer that may be based on several");
        }
        let restricted: Vec<usize> =
            call.params.iter().filter(|it| it.2.noalias || it.2.byval.is_some()).map(|it| it.1).collect();
        self.keep_apart(call.first_access, &restricted, call.is_outermost).ok_or(())?;
        if call.is_outermost {
            self.check_passings(&call);
            for (index, root, attrs) in &call.params {
                self.check_captures(*index, *root, attrs, results);
                self.check_initializes(*index, *root, &attrs.initializes, returns);
            }
        }
        Ok(())
    }

    /// What the before side promises holds of its unknown callees too. The after side may promise no more of them.
    fn check_passings(&self, call: &Call) {
        let (g, promised) = (self.g, &self.world.promised);
        let params = call.params.iter().map(|(index, root, _)| (*index, *root, promised.1[*index].clone())).collect();
        let before = Call { effects: promised.0, params, ..call.clone() };
        for passing in &self.promises.borrow().passings[call.first_passing..] {
            for root in self.world.roots.candidates(g, passing.origin) {
                let [ours, theirs] =
                    [call, &before].map(|call| self.allowed(call, root)).map(|(all, own)| all.and(own));
                let known = passing.access.and(theirs);
                if known.and(ours) != known {
                    self.world.gain("a promise about what a callee does with a pointer");
                }
            }
        }
    }

    /// Whether a pointer is captured shows in what a function does, so it is enough that either side plainly keeps it.
    fn check_captures(&self, index: usize, root: usize, attrs: &Attrs, results: &[Sym]) {
        let (g, world, roots) = (self.g, self.world, &self.world.roots);
        let is_based = |own: usize| g.truth(roots.lineage(own).any(|it| it == root));
        let is_returned = g.any(results.iter().map(|lane| roots.ask(g, lane.origin, is_based)));
        let worst = self.worst_escape(root);
        let allows = |captured: Captured, escape: Escape| match escape {
            Escape::WhetherNull => captured.address >= CapturedAddress::WhetherNull,
            Escape::Address => captured.address == CapturedAddress::Whole,
            Escape::Kept | Escape::AsNumber => {
                captured.address == CapturedAddress::Whole && captured.provenance == CapturedProvenance::Whole
            }
        };
        let [by_return, otherwise] = [attrs.captures.by_return, attrs.captures.otherwise];
        let returned_too_much = g.and(is_returned, g.truth(!allows(by_return, Escape::Kept)));
        if self.choices.side == Side::Before {
            let keeps_too_much = worst.is_some_and(|escape| escape == Escape::Kept && !allows(otherwise, escape));
            world.distrust(g.or(returned_too_much, g.truth(keeps_too_much)), "what follows from a broken `captures`");
            let escapes =
                [("returned", is_returned), ("escapes", g.word(8, worst.map_or(0, |escape| escape as u64 + 1)))];
            world.broken.borrow_mut().extend(escapes.map(|(name, term)| ((name, index), term)));
            return;
        }
        let (old, broken) = (world.promised.1[index].captures, world.broken.borrow());
        let is_weaker = |new: Captured, old: Captured| new.address >= old.address && new.provenance >= old.provenance;
        let level = broken.get(&("escapes", index)).and_then(|term| g.as_word(*term)).unwrap_or(u64::MAX);
        let all = [Escape::WhetherNull, Escape::Address, Escape::Kept, Escape::AsNumber];
        let least = all.into_iter().filter(|escape| (*escape as u64) < level && Some(*escape) <= worst).max();
        let returns_too_much =
            returned_too_much != Term::FALSE && broken.get(&("returned", index)) != Some(&Term::FALSE);
        if !is_weaker(otherwise, old.otherwise) && least.is_some_and(|escape| !allows(otherwise, escape))
            || !is_weaker(by_return, old.by_return) && returns_too_much
        {
            world.gain("captures");
        }
    }

    fn check_initializes(&self, index: usize, root: usize, ranges: &[Range<i64>], returns: bool) {
        let (g, world, state) = (self.g, self.world, &self.state);
        if ranges.is_empty() {
            return;
        }
        let (past, own) = (self.past.borrow(), world.roots.get(root));
        let is_ours =
            |origin| world.roots.ask(g, origin, |other| g.truth(world.roots.lineage(other).any(|it| it == root)));
        let accesses: Vec<(&Touch, Term)> = past
            .iter()
            .map(|it| (&it.touch, g.and(it.guard, is_ours(it.touch.place.origin))))
            .filter(|it| it.1 != Term::FALSE)
            .collect();
        let offset = |touch: &Touch| g.sub(touch.place.address, own.address);
        // Between two ends of known accesses, all bytes fare alike.
        let mut bytes: Vec<i64> = ranges.iter().map(|range| range.start).collect();
        for (touch, _) in &accesses {
            if let ((Term::FALSE, start), Extent::Bytes(length)) = (split(g, offset(touch)), touch.extent) {
                bytes.extend([start as i64, start.wrapping_add(length) as i64]);
            }
        }
        bytes.retain(|byte| ranges.iter().any(|range| range.contains(byte)));
        bytes.sort_unstable();
        bytes.dedup();
        let is_passed = g.any(self.promises.borrow().passings.iter().map(|it| g.and(it.guard, is_ours(it.origin))));
        let is_broken = g.any(bytes.into_iter().map(|byte| {
            let (mut is_written, mut is_read_first) = (Term::FALSE, Term::FALSE);
            for (touch, when) in &accesses {
                let distance = g.sub(g.like(own.address, byte), offset(touch));
                let covers = match touch.extent {
                    Extent::Bytes(length) => g.below(distance, length),
                    Extent::Unknown(length) => g.ult(distance, length),
                    Extent::Object => Term::TRUE,
                };
                match touch.writes {
                    true if g.is_constant(covers) => is_written = g.or(is_written, g.and(*when, covers)),
                    true => {}
                    false => is_read_first = g.or(is_read_first, g.and_not(g.and(*when, covers), is_written)),
                }
            }
            g.or(is_read_first, g.and_not(g.and(g.truth(returns), state.goes_on.get()), is_written))
        }));
        let was_promised = |range: &Range<i64>| {
            world.promised.1[index].initializes.iter().any(|old| old.start <= range.start && range.end <= old.end)
        };
        if self.choices.side == Side::Before {
            world.distrust(g.and_not(is_broken, is_passed), "what follows from a broken `initializes`");
            world.broken.borrow_mut().insert(("initializes", index), is_broken);
        } else if !ranges.iter().all(was_promised) {
            // Only what is plainly so is refuted: a callee, or a write at an unknown offset, may do the work.
            world.distrust(g.and(is_broken, is_passed), "whether a callee initializes the memory");
            state.hazard_at(state.moment.get(), Term::TRUE, is_broken, "memory is not initialized as promised");
        }
    }
}
