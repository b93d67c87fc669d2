//! From a heap of failing files to a few reports.
//!
//! The steps take one item each, so that a caller can spread them over threads: [`Triage::replay`] for each of the
//! [`Files`], [`Triage::trace`] for each failure, [`Group::collect`], [`Triage::report`] for each group,
//! [`Known::mark`] and [`Reports::write`].

mod bisect;
mod blame;
mod cause;
mod change;
mod command;
mod failing;
mod folder;
mod header;
mod id;
mod inputs;
mod known;
mod lanes;
mod lit;
mod markdown;
mod note;
mod outcome;
mod page;
mod pair;
mod passes;
mod reduce;
mod replay;
mod report;
mod shape;
mod way;

use crate::reduce::{Case, Judge, Reducer};
pub use bisect::{Combine, Side};
pub use cause::{Group, Traced};
pub use change::Change;
pub use failing::Failing;
use failing::{Maker, Witness};
pub use folder::Reports;
pub use inputs::Files;
pub use known::Known;
use laneproof_campaign::{Checker, Compiler, Error, Limits, Result, Settings, Symptom};
use laneproof_interp::{Contested, Input};
use laneproof_ir::Target;
use laneproof_search::Search;
pub use note::Note;
pub use outcome::{Replay, Skipped, Standing};
pub use page::VerifyPage;
pub use report::{Release, Report};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How files are replayed and reduced. Any number of threads may use one.
#[non_exhaustive]
pub struct Triage {
    /// The compiler for plain files, and in place of the one that a finding names. Empty for none.
    pub compiler: Vec<String>,
    /// In place of the built-in combines, and of the rules that a finding carries.
    pub rules: Option<Search>,
    /// Where combines are tried on a plain file that names no target.
    pub targets: Vec<&'static Target>,
    /// The cargo-fuzz target of raw bytes, in place of their folder's name.
    pub fuzz_target: Option<String>,
    /// Other compilers to try each group on: programs, or numbers for `opt-N` and `llc-N`.
    pub releases: Vec<String>,
    /// Classes, or [`LATENT`](laneproof_campaign::LATENT), whose failures are put in no group.
    pub skip: Vec<String>,
    pub settings: Settings,
    pub limits: Limits,
    /// How long one function is reduced for.
    pub time: Duration,
    checkers: Mutex<BTreeMap<[Vec<String>; 2], Arc<Checker>>>,
    /// What `-passes` calls a class, by program and class.
    pass_names: Mutex<BTreeMap<[String; 2], String>>,
}

impl Default for Triage {
    fn default() -> Triage {
        let (compiler, rules, targets, fuzz_target, releases, settings, limits, checkers, skip, pass_names) =
            Default::default();
        Triage {
            compiler,
            rules,
            targets,
            fuzz_target,
            releases,
            settings,
            limits,
            time: Duration::from_secs(60),
            checkers,
            skip,
            pass_names,
        }
    }
}

/// A judge looks at one stage. This one also holds the final code to being right, or wrong, as it is in `failing`.
struct KeepsLatency<'a> {
    judge: &'a dyn Judge,
    failing: &'a Failing,
}

impl Judge for KeepsLatency<'_> {
    fn first_failing(&self, cases: &[Case], symptom: &Symptom) -> Result<Option<(usize, Input)>> {
        let mut start = 0;
        while start < cases.len()
            && let Some((offset, input)) = self.judge.first_failing(&cases[start..], symptom)?
        {
            let case = Case { input, function: cases[start + offset].function.clone() };
            if self.failing.maker.confirm(&case)?.is_some_and(|found| found.is_like(self.failing)) {
                return Ok(Some((start + offset, case.input)));
            }
            start += offset + 1;
        }
        Ok(None)
    }
}

impl Triage {
    /// Asks the compilers what they are, so that a mistyped one fails before any file is read.
    pub fn check_compilers(&self) -> Result<()> {
        if !self.compiler.is_empty() {
            self.checker(&self.compiler, &[])?;
        }
        self.releases.iter().try_for_each(|name| self.checker(&[report::program(name, "llc")], &[]).map(drop))
    }

    /// `readings` names contested points on which to take the other reading, besides those of the settings.
    fn checker(&self, command: &[String], readings: &[String]) -> Result<Arc<Checker>> {
        let mut checkers = self.checkers.lock().unwrap_or_else(PoisonError::into_inner);
        let key = [command.to_vec(), readings.to_vec()];
        if let Some(checker) = checkers.get(&key) {
            return Ok(checker.clone());
        }
        let mut settings = self.settings.clone();
        for name in readings {
            let point = Contested::ALL.iter().find(|point| point.name() == name.trim());
            let point = point.ok_or_else(|| Error::Usage(format!("`{name}` is no contested point")))?;
            settings
                .options
                .other_readings
                .extend((!self.settings.options.other_readings.contains(point)).then_some(*point));
        }
        let checker = Arc::new(Checker::new(Compiler::new(command, self.limits)?, settings));
        Ok(checkers.entry(key).or_insert(checker).clone())
    }

    /// The smallest function that is found to fail in the same way, under the one pass or rule at fault if there is one.
    pub fn reduce(&self, failing: &Failing) -> Result<Failing> {
        if let Maker::Absent = failing.maker {
            return Ok(failing.clone());
        }
        let reduced = self.shrink(&self.narrow(failing)?)?;
        match reduced.culprit {
            Some(_) => Ok(reduced),
            // The steps on a small function are easier to decide.
            None => self
                .narrow(&reduced)
                .and_then(|narrow| if narrow.culprit.is_some() { self.shrink(&narrow) } else { Ok(narrow) }),
        }
    }

    fn reducer<'a>(&self, failing: &Failing, maker: &'a Maker) -> Reducer<'a> {
        let options =
            failing.witness.as_ref().map_or_else(|| self.settings.options.clone(), |witness| witness.options.clone());
        let now = Instant::now();
        let deadline = now.checked_add(self.time).unwrap_or(now + Duration::from_secs(1 << 30));
        Reducer { judge: maker.judge(), options, deadline }
    }

    fn shrink(&self, failing: &Failing) -> Result<Failing> {
        let Some(case) = &failing.case else {
            return Ok(failing.clone().noting(Note::Unreadable));
        };
        let failing = &self.able_to_read_pointers(failing)?;
        let maker = failing.impatient_maker();
        let mut reducer = self.reducer(failing, &maker);
        // A failure that takes a rare value of undef may show only to the solver.
        if reducer.judge.first_failing(std::slice::from_ref(case), &failing.symptom)?.is_none() {
            reducer.judge = &failing.maker;
        }
        let latency = KeepsLatency { judge: reducer.judge, failing };
        if matches!(&failing.maker, Maker::Compiler(it) if it.uses_global_isel() && failing.witness.is_some()) {
            reducer.judge = &latency;
        }
        let trail = reducer.reduce(case.clone(), &failing.symptom)?;
        for case in trail.cases[1..].iter().rev() {
            if let Some(smaller) = failing.maker.confirm(case)?.filter(|smaller| smaller.is_like(failing)) {
                let smaller = failing.becomes(smaller);
                return Ok(if trail.is_finished { smaller } else { smaller.noting(Note::OutOfTime) });
            }
        }
        Ok(if trail.is_finished { failing.clone() } else { failing.clone().noting(Note::OutOfTime) })
    }
}
