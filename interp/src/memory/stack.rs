//! Stack objects, and whether an object is still there to be touched.

use super::log::{Content, Extent};
use super::{Manner, Memory, Place, Sight, Stage, Touch};
use crate::eval::{Path, Side, Sym};
use crate::world::{Kind, Label, origin_of};
use laneproof_ir::{Scalar, Symbol};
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
    is_written: Term,
    was_wiped: Term,
    /// Each change, with the path on which it was made.
    changes: Vec<(Path, Life)>,
}

#[derive(Default)]
pub(super) struct Stack {
    /// The roots of the objects of the functions that are running.
    open: Vec<usize>,
    slots: FxHashMap<usize, Slot>,
}

impl Memory<'_> {
    /// A pointer of type `ty` to a new stack object.
    pub fn allocate(&self, label: Label, ty: Scalar, size: Term, align: u64, life: Life) -> Sym {
        let (g, world) = (self.g, self.world);
        let root = world.stack_object(g, label, ty, size, align, self.choices.side == Side::Before);
        let mut stack = self.stack.borrow_mut();
        stack.open.push(root);
        stack.slots.insert(root, Slot { align, is_written: Term::FALSE, was_wiped: Term::FALSE, changes: Vec::new() });
        drop(stack);
        self.set_life(root, life);
        Sym { origin: origin_of(g, root), ..Sym::plain(world.roots.get(root).address) }
    }

    pub fn is_own_stack_object(&self, root: usize) -> bool {
        self.stack.borrow().slots.contains_key(&root)
    }

    /// Whether markers limit the life of a stack object, so that another may have its place.
    pub(super) fn has_lifetime(&self, root: usize) -> bool {
        self.stack.borrow().slots.get(&root).is_some_and(|slot| slot.changes.iter().any(|it| it.1 == Life::Dead))
    }

    pub fn set_life(&self, root: usize, life: Life) {
        let (g, own) = (self.g, self.world.roots.get(root));
        if let Some(slot) = self.stack.borrow_mut().slots.get_mut(&root) {
            slot.changes.push((self.state.path.get(), life));
            slot.was_wiped = g.or(slot.was_wiped, g.and(slot.is_written, self.state.on()));
            slot.is_written = g.and_not(slot.is_written, self.state.on());
        }
        let place = Place { address: own.address, origin: origin_of(g, root), space: own.space, align: 1 };
        let (extent, claims, manner) = (Extent::Object, Vec::new(), Manner::Other);
        let touch = Touch { place, extent, on: Term::TRUE, writes: true, aliasing: None, claims, manner };
        match life {
            Life::Live => self.write(&touch, place, Extent::Object, Content::Undef),
            Life::Dead => self.write(&touch, place, Extent::Object, Content::Fill(Sym::poison(g, 8))),
            Life::Gone => {}
        }
    }

    pub(super) fn stage(&self, root: usize) -> Stage {
        let known = self.stack.borrow().slots.get(&root).map(|slot| (slot.is_written, slot.was_wiped));
        let (is_written, was_wiped) = known.unwrap_or((Term::FALSE, Term::FALSE));
        Stage { is_ended: self.is_ended(root, true), is_written, was_wiped }
    }

    /// Notes the stack objects that an event, which happens now, may write.
    pub(super) fn note_written_by(&self, sight: &Sight) {
        for root in sight.stages.keys() {
            let when = self.g.and(self.state.on(), self.sees(sight, origin_of(self.g, *root)));
            if let Some(slot) = self.stack.borrow_mut().slots.get_mut(root) {
                (slot.is_written, slot.was_wiped) =
                    (self.g.or(slot.is_written, when), self.g.and_not(slot.was_wiped, when));
            }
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

    /// Requires that a stack object is within its lifetime.
    pub(super) fn require_in_scope(&self, touch: &Touch) {
        let (g, roots) = (self.g, &self.world.roots);
        let has_ended = roots.ask(g, touch.place.origin, |root| self.is_ended(roots.eldest(root), touch.writes));
        self.state.hazard(g.and(touch.on, has_ended), "the object's lifetime has ended");
    }

    pub(super) fn require_live(&self, touch: &Touch) {
        let (g, roots, state) = (self.g, &self.world.roots, &self.state);
        let is_forbidden = |root: usize| {
            let root = roots.eldest(root);
            match roots.kind(root) {
                Kind::Stack => self.is_ended(root, touch.writes),
                Kind::Given | Kind::Later | Kind::New => self.is_freed(root),
                Kind::Anywhere => self.is_address_freed(touch, root),
                Kind::Nowhere | Kind::Variable | Kind::Constant => Term::FALSE,
            }
        };
        state
            .hazard(g.and(touch.on, roots.ask(g, touch.place.origin, is_forbidden)), "the object's lifetime has ended");
        if touch.writes {
            let says_constant =
                |name: &str| matches!(self.function.symbols.get(name), Some(Symbol::Variable(own)) if own.is_constant);
            let is_constant = |name: &str| {
                says_constant(name) || self.world.variable(name).is_none_or(|(variable, _)| variable.is_constant)
            };
            let by_address = self.world.given().zip(g.as_word(touch.place.address)).and_then(|(input, address)| {
                let (object, _) = crate::input::locate(&input.objects, touch.place.space, address)?;
                Some(input.objects[object].global.as_deref().is_some_and(is_constant))
            });
            let by_origin = roots.ask(g, touch.place.origin, |root| {
                let root = roots.get(root);
                g.truth(root.kind == Kind::Constant || root.name.as_deref().is_some_and(says_constant))
            });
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
}
