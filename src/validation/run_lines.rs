//! Plans the checks of a file by its own RUN lines.

use super::{Job, Plan};
use crate::compiling;
use crate::lit::{self, Call, Refusal, Tools};
use crate::source::{Holds, Source};
use laneproof_campaign::{Checker, Compiler, Limits, Settings, shell_words};
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

pub struct RunLines<'a> {
    tools: Tools,
    baseline: Option<&'a str>,
    settings: Settings,
    limits: Limits,
    checkers: Mutex<HashMap<Vec<String>, Arc<Checker>>>,
}

impl<'a> RunLines<'a> {
    pub fn new(tools: Tools, baseline: Option<&'a str>, settings: Settings, limits: Limits) -> Self {
        RunLines { tools, baseline, settings, limits, checkers: Mutex::default() }
    }

    /// A file that the user `named` must be a test. A folder of tests also holds their inputs.
    pub fn plans(&self, path: &Path, named: bool) -> Vec<Plan> {
        let source = match Source::read(path) {
            Ok(source) if source.holds == Holds::Rules => Err(format!("{} holds rules, not functions", source.name)),
            other => other,
        };
        let source = match source {
            Ok(source) => source,
            Err(message) => return vec![Plan::Mistake(message)],
        };
        let plan =
            |(line, call): (usize, Result<Call, Refusal>)| match call.and_then(|call| self.job(&source, line, &call)) {
                Ok(job) => Plan::Functions(job),
                Err(Refusal::Skipped(reason)) => Plan::Skipped(reason),
                Err(Refusal::Mistake(message)) => Plan::Mistake(format!("{}:{line}: {message}", source.name)),
            };
        match lit::calls(&source.text, &self.tools) {
            calls if !calls.is_empty() => calls.into_iter().map(plan).collect(),
            _ if named => vec![Plan::Mistake(format!("{} has no RUN line: name its compiler after `--`", source.name))],
            _ => vec![Plan::Skipped("a file with no RUN line".into())],
        }
    }

    fn job(&self, source: &Source, line: usize, call: &Call) -> Result<Job, Refusal> {
        let mistake = |error: laneproof_campaign::Error| Refusal::Mistake(error.to_string());
        let mut text = source.text.clone();
        for feeder in &call.feeders {
            let output = self.checker(feeder)?.compiler().output(&["-S"], &text).map_err(mistake)?;
            text = output.ok_or(Refusal::Skipped("a pipeline whose start fails".into()))?;
        }
        let checker = self.checker(&call.command)?;
        match checker.misfit(&text).map_err(mistake)? {
            Some(reason) => Err(Refusal::Skipped(reason)),
            None => {
                let source = Source { name: source.name.clone(), text, holds: source.holds };
                Ok(Job { source, checker, run_line: Some(line) })
            }
        }
    }

    fn checker(&self, command: &[String]) -> Result<Arc<Checker>, Refusal> {
        let known = || self.checkers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(checker) = known().get(command) {
            return Ok(checker.clone());
        }
        let baseline = self.baseline.map(|given| baseline_of(&command[0], given)).transpose()?;
        let checker = compiling::checker(command, baseline.as_deref(), self.settings.clone(), self.limits);
        let checker = Arc::new(checker.map_err(Refusal::Mistake)?);
        Ok(known().entry(command.into()).or_insert(checker).clone())
    }
}

/// The baseline for the tool at `path`. Tests call several tools, so the one that is `given` may be a folder.
fn baseline_of(path: &str, given: &str) -> Result<String, Refusal> {
    let mut words = Compiler::words_of(given).map_err(|error| Refusal::Mistake(error.to_string()))?;
    if Path::new(given).is_dir() {
        words = vec![given.into()];
    }
    if Path::new(&words[0]).is_dir() {
        words[0] = Path::new(&words[0]).join(Path::new(path).file_name().unwrap_or_default()).to_string_lossy().into();
    }
    Ok(shell_words(&words))
}
