//! The work that a compiled function leaves to be done.

use super::Verdict;
use crate::backend::Machine;
use crate::native::{Model, Program, Unit};
use laneproof_ir::Function;
use std::sync::{Arc, OnceLock};

/// What is left to do about one stage of one function.
pub(super) struct Task {
    pub stage: String,
    pub work: Work,
}

pub(super) enum Work {
    /// Prove `after` against the function itself, or against the stage before.
    Prove {
        after: Box<Function>,
        output: String,
        against_previous: bool,
    },
    Run {
        code: Arc<Code>,
        row: usize,
    },
    /// Stands before the task that runs the code. The two make one step.
    Selected(Arc<Selection>),
    Settled(Verdict),
}

/// The selected instructions of some functions. The compiler is asked for them when they are first needed.
pub(super) struct Selection {
    /// In order.
    pub indices: Vec<usize>,
    pub tasks: OnceLock<Vec<Task>>,
}

/// The machine code of consecutive functions.
pub(super) struct Code {
    pub machine: &'static Machine,
    /// The one that the user's flags give.
    pub triple: String,
    pub unit: Unit,
    /// For each row of the program; `None` for a function that cannot be run.
    pub models: Vec<Option<Model>>,
    pub program: Program,
}

pub(super) fn settled(stage: &str, verdict: Verdict) -> Task {
    Task { stage: stage.into(), work: Work::Settled(verdict) }
}
