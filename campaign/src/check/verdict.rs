//! What a check of one function comes to.

use crate::{Crash, Language, VerdictKind};
use laneproof_interp::{Class, Input, Place};
use laneproof_ir::{Function, Target};
use laneproof_verifier::Coverage;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verdict {
    Proved,
    /// The machine code agreed on this many inputs, or the verifier found no failure within [`Step::coverage`].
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
    /// The first wrong pass of a refuted stage, if it was looked for and found.
    pub pass: Option<String>,
    /// This stage is refuted, and yet the final code is right: proved, or run on the failing input too.
    pub latent: bool,
    /// How far the verifier went, if it tested the stage. With a proof, the inputs on which the final code ran too.
    pub coverage: Option<Coverage>,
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
    /// At least one, and more only for GlobalISel. Every stage is checked, whatever came of those before.
    pub steps: Vec<Step>,
}

impl Verdict {
    pub fn kind(&self) -> VerdictKind {
        match self {
            Verdict::Proved => VerdictKind::Proved,
            Verdict::Tested(_) => VerdictKind::Tested,
            Verdict::Refuted(_) => VerdictKind::Refuted,
            Verdict::Crashed(_) => VerdictKind::Crashed,
            Verdict::Unknown(_) => VerdictKind::Unknown,
            Verdict::Unsupported(_) => VerdictKind::Unsupported,
            Verdict::Unchanged => VerdictKind::Unchanged,
            Verdict::AlreadyWrong => VerdictKind::AlreadyWrong,
        }
    }

    pub fn name(&self) -> &'static str {
        self.kind().name()
    }

    /// The class of a failure.
    pub fn class(&self) -> Option<&'static str> {
        match self {
            Verdict::Refuted(failure) => Some(failure.class.name()),
            Verdict::Crashed(_) => Some(crate::finding::CRASH),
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
        let mir = Some(&self.output).filter(|output| Language::of(output) == Language::Mir);
        let body = mir.and_then(|mir| mir.split_once("\nbody:")).and_then(|(_, rest)| rest.split_once('\n'));
        body.map_or(&*self.output, |(_, body)| body.trim_end().trim_end_matches("...")).trim_end()
    }
}

/// How the note of a proof starts whose code was to be run too.
pub(super) const NOT_RUN: &str = "the final code is not tested: ";

impl Step {
    /// The note that says so, if the stage is proved and nothing has seen the passes after it.
    pub fn missing_run(&self) -> Option<&String> {
        self.notes.iter().find(|note| note.starts_with(NOT_RUN))
    }

    pub(super) fn new(stage: &str, verdict: Verdict, seconds: f64) -> Step {
        Step { stage: stage.into(), verdict, pass: None, latent: false, coverage: None, notes: Vec::new(), seconds }
    }
}

impl Checked {
    /// The step that stands for the function. Of refuted stages that is the first with the gravest class, since later
    /// ones inherit its fault. Otherwise it is the last with the worst verdict.
    pub fn worst(&self) -> &Step {
        let refuted = self.steps.iter().filter_map(|step| match &step.verdict {
            Verdict::Refuted(failure) => Some((failure.class, step)),
            _ => None,
        });
        let gravest = refuted.min_by_key(|(class, _)| *class).map(|(_, step)| step);
        gravest.or(self.steps.iter().max_by_key(|step| step.verdict.severity())).expect("a check has a step")
    }
}
