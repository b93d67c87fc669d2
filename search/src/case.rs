//! One program, what the combines made of it, and the check of one against the other.

use laneproof_combines::{self as combines, Combiner, Step};
use laneproof_generator::{Inputs, Random, Values};
use laneproof_interp::{Counterexample, Input, Options, Oracle, Outcome, explain};
use laneproof_ir::{Function, Target, ll};
use std::fmt;
use std::sync::Arc;

const INPUTS: usize = 32;

#[derive(Clone)]
#[non_exhaustive]
pub struct Case {
    pub before: Function,
    /// The same as `before` if combining failed.
    pub after: Function,
    pub target: Option<&'static Target>,
    pub steps: Vec<Step>,
    combiner: Arc<Combiner>,
    error: Option<combines::Error>,
    input_seed: u64,
}

#[derive(Debug)]
pub enum Verdict {
    /// No combine fired.
    Idle,
    /// Some input agreed and none disagreed. The oracle could not settle `undecided` of the `inputs`.
    Agreed {
        inputs: usize,
        undecided: usize,
    },
    /// The oracle settled no input.
    Undecided,
    Discarded(&'static str),
    Failed(Failure),
}

#[derive(Debug)]
#[non_exhaustive]
pub enum Failure {
    /// `combine` is the first whose own step fails on that input; steps that each hold can still add up to a failure.
    Mismatch { counterexample: Box<Counterexample>, combine: Option<String> },
    /// A rewrite loop, or invalid code.
    Combining(combines::Error),
}

impl Case {
    pub(crate) fn new(
        combiner: Arc<Combiner>,
        before: Function,
        target: Option<&'static Target>,
        input_seed: u64,
    ) -> Case {
        let (after, steps, error) = match combiner.run(&before, target) {
            Ok(combined) => (combined.function, combined.steps, None),
            Err(error) => (before.clone(), Vec::new(), Some(error)),
        };
        Case { before, after, target, steps, combiner, error, input_seed }
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.target = self.target;
        options
    }

    pub fn check(&self) -> Verdict {
        if let Some(error) = &self.error {
            return Verdict::Failed(Failure::Combining(error.clone()));
        }
        if self.steps.is_empty() {
            return Verdict::Idle;
        }
        let Ok(mut oracle) = Oracle::new(&self.before, &self.after, &self.options()) else {
            return Verdict::Discarded("the interpreter does not support it");
        };
        oracle.reseed(self.input_seed);
        let inputs = Inputs::new(&[&self.before, &self.after], Values::All);
        let inputs = inputs.batch(INPUTS, &mut Random::from_seed(self.input_seed));
        let outcomes = oracle.check(&inputs);
        let mut failing =
            inputs.iter().zip(&outcomes).filter(|(_, outcome)| matches!(outcome, Outcome::Fails(_))).peekable();
        if failing.peek().is_some() {
            return failing.find_map(|(input, _)| self.mismatch(input)).map_or(Verdict::Undecided, Verdict::Failed);
        }
        let undecided = outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Undecided)).count();
        match outcomes.iter().any(|outcome| matches!(outcome, Outcome::Holds)) {
            true => Verdict::Agreed { inputs: INPUTS, undecided },
            false if undecided > 0 => Verdict::Undecided,
            false => Verdict::Discarded("undefined behaviour on every input"),
        }
    }

    fn mismatch(&self, input: &Input) -> Option<Failure> {
        let options = self.options();
        let counterexample = Box::new(explain(&self.before, &self.after, input, &options).ok()??);
        let fails = |step: &Step| {
            let oracle = step.change.as_ref().and_then(|(before, after)| Oracle::new(before, after, &options).ok());
            oracle.is_some_and(|mut oracle| matches!(oracle.check(std::slice::from_ref(input))[0], Outcome::Fails(_)))
        };
        let steps = self.combiner.trace(&self.before, self.target).map(|combined| combined.steps);
        let combine = steps.unwrap_or_default().into_iter().find(fails).map(|step| step.combine);
        Some(Failure::Mismatch { counterexample, combine })
    }

    /// The names of the combines that fired, each once.
    pub fn fired(&self) -> Vec<&str> {
        let mut names: Vec<&str> = match &self.error {
            Some(combines::Error::Loop { combines, .. }) => combines.iter().map(String::as_str).collect(),
            Some(combines::Error::Malformed { combine, .. }) => vec![combine],
            _ => self.steps.iter().map(|step| step.combine.as_str()).collect(),
        };
        let mut seen = std::collections::HashSet::new();
        names.retain(|name| seen.insert(*name));
        names
    }

    /// The rules that fired, as an `.opt` file.
    pub fn rules_text(&self) -> String {
        let fired = self.fired();
        let rules =
            self.combiner.combines().filter(|combine| fired.contains(&combine.name())).filter_map(|it| it.rule());
        rules.map(ToString::to_string).collect::<Vec<_>>().join("\n")
    }

    /// A file that `laneproof verify` takes: the program as `@src`, and what was made of it as `@tgt`.
    pub fn to_text(&self) -> String {
        let fired: String = self.fired().iter().map(|name| comment(';', &format!("fired: {name}"))).collect();
        fired + &pair_text(&self.before, &self.after, self.target)
    }
}

/// Two functions as the `@src` and `@tgt` of one file, under the command that checks it.
pub fn pair_text(before: &Function, after: &Function, target: Option<&Target>) -> String {
    let flags = target.map(|target| format!(" --target {}", target.name)).unwrap_or_default();
    let (mut before, mut after) = (before.clone(), after.clone());
    (before.name, after.name) = ("src".into(), "tgt".into());
    format!("; laneproof verify FILE{flags}\n\n{}", ll::print(&[&before, &after], ll::NEWEST_RELEASE))
}

pub(crate) fn comment(mark: char, text: &str) -> String {
    text.lines().map(|line| format!("{mark} {line}").trim_end().to_owned() + "\n").collect()
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_text())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Mismatch { counterexample, combine: Some(combine) } => {
                write!(f, "`{combine}` is wrong\n{counterexample}")
            }
            Failure::Mismatch { counterexample, .. } => write!(f, "the steps are wrong together\n{counterexample}"),
            Failure::Combining(error) => error.fmt(f),
        }
    }
}
