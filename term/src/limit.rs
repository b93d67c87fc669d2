//! A deadline for all work on terms in this thread.
//!
//! Nearly every function that builds a term can be the slow one, so lateness unwinds instead of being returned.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Instant;

const STEPS_BETWEEN_LOOKS: u32 = 4096;

/// The deadline passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Late;

thread_local! {
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
    static STEPS: Cell<u32> = const { Cell::new(0) };
}

/// Runs `work`, and stops it soon after `deadline`. An outer deadline is set aside meanwhile. Graphs stay usable.
pub fn until<T>(deadline: Instant, work: impl FnOnce() -> T) -> Result<T, Late> {
    let outer = DEADLINE.replace(Some(deadline));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    DEADLINE.set(outer);
    outcome.map_err(|payload| payload.downcast::<Late>().map_or_else(|other| resume_unwind(other), |late| *late))
}

/// Whether work that is only nice to have should stop.
pub fn is_late() -> bool {
    DEADLINE.get().is_some_and(|deadline| Instant::now() > deadline)
}

/// Counts `steps` of work.
pub fn spend(steps: u32) {
    let total = STEPS.get().saturating_add(steps);
    STEPS.set(if total < STEPS_BETWEEN_LOOKS { total } else { 0 });
    if total >= STEPS_BETWEEN_LOOKS && is_late() {
        resume_unwind(Box::new(Late));
    }
}
