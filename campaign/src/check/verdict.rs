//! What a check of one function comes to.

use crate::Crash;
use laneproof_interp::{Class, Input, Place};
use laneproof_ir::{Function, Target};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verdict {
    Proved,
    /// The machine code agreed on this many inputs.
    Tested(usize),
    Refuted(Box<Failure>),
    Crashed(Crash),
    Unknown(String),
    Unsupported(String),
    /// The baseline compiler makes the same code, so it was not checked.
    Unchanged,
    /// It fails, and does with the baseline compiler too.
    AlreadyWrong,
}

/// An input on which the compiler's output is wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    pub class: Class,
    pub input: Input,
    /// `None` where machine code faulted.
    pub place: Option<Place>,
    pub expected: String,
    pub obtained: String,
    /// The input and the results, lane by lane.
    pub explanation: String,
    /// What the wrong stage started from.
    pub before: Function,
    /// What it made; `None` for machine code that was run.
    pub after: Option<Function>,
    /// `after` as the compiler wrote it.
    pub output: String,
}

/// The verdict on one stage of the compiler.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// A pass, `opt`, or `machine code`. Empty if the function came to no stage.
    pub stage: String,
    pub verdict: Verdict,
    pub notes: Vec<String>,
    /// With the function's share of the compiler's time.
    pub seconds: f64,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    pub name: String,
    pub line: u32,
    pub target: Option<&'static Target>,
    /// At least one, and more only for GlobalISel. None follows a failure.
    pub steps: Vec<Step>,
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Verdict::Proved => "proved",
            Verdict::Tested(_) => "tested",
            Verdict::Refuted(_) => "refuted",
            Verdict::Crashed(_) => "crashed",
            Verdict::Unknown(_) => "unknown",
            Verdict::Unsupported(_) => "unsupported",
            Verdict::Unchanged => "unchanged",
            Verdict::AlreadyWrong => "already-wrong",
        }
    }

    /// The class of a failure.
    pub fn class(&self) -> Option<&'static str> {
        match self {
            Verdict::Refuted(failure) => Some(failure.class.name()),
            Verdict::Crashed(_) => Some(super::class::CRASH),
            _ => None,
        }
    }

    fn severity(&self) -> u32 {
        match self {
            Verdict::Unchanged => 0,
            Verdict::Proved => 1,
            Verdict::Tested(_) => 2,
            Verdict::Unknown(_) => 3,
            Verdict::Unsupported(_) => 4,
            Verdict::AlreadyWrong => 5,
            Verdict::Refuted(_) | Verdict::Crashed(_) => 6,
        }
    }
}

impl Failure {
    /// The instructions of [`Failure::output`], without the page of settings that MIR starts with.
    pub fn listing(&self) -> &str {
        let body = self.output.split_once("\nbody:").and_then(|(_, rest)| rest.split_once('\n'));
        body.map_or(&*self.output, |(_, body)| body.trim_end().trim_end_matches("...")).trim_end()
    }
}

impl Checked {
    /// The step that stands for the function: the last of those with the worst verdict.
    pub fn worst(&self) -> &Step {
        self.steps.iter().max_by_key(|step| step.verdict.severity()).expect("a check has a step")
    }
}
