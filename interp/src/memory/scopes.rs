//! The instances of alias scopes. Each call of a function has its own, as if it had been inlined.

use super::Memory;
use laneproof_ir::{Aliasing, Inst, Scope};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Of one call.
#[derive(Clone, Default)]
pub(super) struct Scopes {
    /// The instance of its domains, and of the scopes that have not started again.
    instance: usize,
    restarted: FxHashMap<usize, usize>,
    /// Those of the call itself, which all its accesses have too.
    inherited: Option<Arc<Aliasing>>,
}

impl Memory<'_> {
    fn new_instance(&self) -> usize {
        self.instances.set(self.instances.get() + 1);
        self.instances.get()
    }

    pub(super) fn scopes_of_call(&self, call: &Inst) -> Scopes {
        let inherited = self.in_current_scopes(call.aliasing.as_ref()).filter(|it| has_scopes(it));
        Scopes { instance: self.new_instance(), restarted: FxHashMap::default(), inherited }
    }

    pub fn start_scopes(&self, scopes: &[Scope]) {
        if let Some(frame) = self.frames.borrow_mut().last_mut() {
            frame.scopes.restarted.extend(scopes.iter().map(|scope| (scope.id, self.new_instance())));
        }
    }

    /// `aliasing`, with each instance of a scope as a scope of its own.
    pub fn in_current_scopes(&self, aliasing: Option<&Arc<Aliasing>>) -> Option<Arc<Aliasing>> {
        let frames = self.frames.borrow();
        let Some(Scopes { instance, restarted, inherited }) = frames.last().map(|frame| &frame.scopes) else {
            return aliasing.cloned();
        };
        let is_first = *instance == 0 && restarted.is_empty();
        if inherited.is_none() && (is_first || !aliasing.is_some_and(|it| has_scopes(it))) {
            return aliasing.cloned();
        }
        let mut current = aliasing.map(|it| Aliasing::clone(it)).unwrap_or_default();
        for scope in current.scopes.iter_mut().chain(&mut current.apart_from) {
            scope.id += restarted.get(&scope.id).unwrap_or(instance) << 32;
            scope.domain += instance << 32;
        }
        if let Some(outer) = inherited {
            current.scopes.extend(&outer.scopes);
            current.apart_from.extend(&outer.apart_from);
        }
        Some(Arc::new(current))
    }
}

fn has_scopes(aliasing: &Aliasing) -> bool {
    !aliasing.scopes.is_empty() || !aliasing.apart_from.is_empty()
}
