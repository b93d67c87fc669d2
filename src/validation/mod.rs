//! The work of `validate`: compiles each file, checks its functions on all cores, and keeps the score.

mod gate;
mod known;
mod record;
mod run_lines;

use crate::flags::Running;
use crate::report::{Record, Status, inform};
use crate::reporter::Reporter;
use crate::source::Source;
use crate::summary::Summary;
use crate::{Outcome, parallel};
pub use gate::Gate;
use known::Known;
use laneproof_campaign::{self as campaign, Batch, Checked, Checker, Error, Limits, Settings, SourceBatch, SourceFile};
pub use run_lines::RunLines;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

/// What there is to do about a file, or about one of its RUN lines.
pub enum Plan {
    Functions(Job),
    /// A source file, and its name.
    Program(String, Box<SourceFile>),
    /// Nothing, for this reason.
    Skipped(String),
    Mistake(String),
}

pub struct Job {
    pub source: Source,
    pub checker: Arc<Checker>,
    /// The number of the line that asks for it.
    pub run_line: Option<usize>,
}

/// The functions of a plan, compiled.
struct Compiled<'p> {
    file: &'p str,
    functions: Functions<'p>,
    /// For each function, whether each stage changed it.
    changes: Vec<Vec<Option<bool>>>,
}

enum Functions<'p> {
    OfText(&'p Job, Box<Batch<'p>>),
    OfProgram(Box<SourceBatch<'p>>),
}

impl Job {
    fn describe(&self, error: Error) -> String {
        match (error, self.run_line) {
            (Error::Text(error), _) => self.source.diagnostic(&error),
            (error, Some(line)) => format!("{}:{line}: {error}", self.source.name),
            (error, None) => format!("{}: {error}", self.source.name),
        }
    }
}

impl Plan {
    /// `None` if it is skipped.
    fn compile(&self) -> Result<Option<Compiled<'_>>, String> {
        let (file, functions, changes) = match self {
            Plan::Skipped(_) => return Ok(None),
            Plan::Mistake(message) => return Err(message.clone()),
            Plan::Functions(job) => {
                let batch = job.checker.compile(&job.source.text).map_err(|error| job.describe(error))?;
                let changes = batch.changes().map_err(|error| job.describe(error))?;
                (&job.source.name, Functions::OfText(job, batch.into()), changes)
            }
            Plan::Program(name, file) => {
                let batch = file.batch().and_then(|batch| Ok((batch.changes()?, batch)));
                let (changes, batch) = batch.map_err(|error| format!("{name}: {error}"))?;
                (name, Functions::OfProgram(batch.into()), changes)
            }
        };
        match (changes.is_empty(), self) {
            (false, _) => Ok(Some(Compiled { file, functions, changes })),
            (true, Plan::Functions(Job { run_line: Some(_), .. })) => Ok(None),
            (true, Plan::Program(..)) => Err(format!("{file} holds no function that another file can call")),
            (true, _) => Err(format!("{file} holds no function")),
        }
    }
}

impl Compiled<'_> {
    fn check(&self, index: usize) -> Result<Checked, String> {
        match &self.functions {
            Functions::OfText(job, batch) => batch.check(index, &[]).map_err(|error| job.describe(error)),
            Functions::OfProgram(batch) => batch.check(index).map_err(|error| format!("{}: {error}", self.file)),
        }
    }

    fn finding(&self, index: usize, checked: &Checked) -> Option<campaign::Finding> {
        match &self.functions {
            Functions::OfText(_, batch) => batch.finding(index, checked),
            Functions::OfProgram(_) => None,
        }
    }
}

pub struct Session<'a> {
    gate: &'a Gate,
    running: &'a Running,
    known: Known,
    reporter: Reporter,
    summary: Summary,
    /// How many functions there have been, in all shards.
    seen: usize,
}

impl<'a> Session<'a> {
    pub fn new(gate: &'a Gate, running: &'a Running, settings: &Settings, limits: Limits) -> Result<Self, String> {
        let known =
            gate.known.as_deref().map(|path| Known::read(path, settings, limits)).transpose()?.unwrap_or_default();
        let (reporter, summary) = (Reporter::new(running.format, gate.expect), gate.summaries.start("validate")?);
        Ok(Session { gate, running, known, reporter, summary, seen: 0 })
    }

    pub fn check(&mut self, plans: &[Plan]) {
        let (jobs, shard, mut files) = (self.running.jobs(), self.running.shard, Vec::new());
        let plans: Vec<&Plan> = plans.iter().collect();
        parallel::each(
            jobs,
            &plans,
            |plan| (*plan, plan.compile()),
            |compiled| match compiled {
                (_, Ok(Some(file))) => files.push(file),
                (Plan::Skipped(reason), _) => self.summary.skip(reason),
                (_, Ok(None)) => self.summary.skip("a file with no function"),
                (_, Err(message)) => self.error(&message),
            },
        );
        let all = files.iter().flat_map(|file| (0..file.changes.len()).map(move |index| (file, index)));
        let is_ours = |_: &_| {
            self.seen += 1;
            (self.seen - 1) % shard.count == shard.index - 1
        };
        let functions: Vec<_> = all.filter(is_ours).collect();
        self.reporter.await_more(functions.len());
        let (known, format, gate) = (std::mem::take(&mut self.known), self.running.format, self.gate);
        let check = |&(file, index): &(&Compiled, usize)| {
            // A fault of ours in one function must not cost a folder's other verdicts.
            let checked = std::panic::catch_unwind(AssertUnwindSafe(|| file.check(index)));
            let lost = |_| format!("{}: laneproof failed on function number {}", file.file, index + 1);
            let checked = checked.map_err(lost)??;
            let mut records = record::of_function(file, index, &checked, format, gate);
            known.mark(&mut records, || file.finding(index, &checked))?;
            Ok::<_, String>(records)
        };
        parallel::each(jobs, &functions, check, |outcome| match outcome {
            Ok(records) => self.add(&records),
            Err(message) => self.error(&message),
        });
        self.known = known;
    }

    fn error(&mut self, message: &str) {
        self.reporter.error(message);
        self.summary.error(message);
    }

    /// The records of one function.
    fn add(&mut self, records: &[Record]) {
        self.reporter.await_more(records.len() - 1);
        self.summary.add(records);
        records.iter().filter(|record| !record.is_excused()).for_each(|record| self.reporter.record(record));
    }

    pub fn finish(self, baseline: Option<&str>) -> Outcome {
        let Session { gate, reporter, summary, running, .. } = self;
        let is_empty = reporter.is_empty() && summary.is_empty();
        let mut status = reporter.finish();
        summary.inform(baseline.unwrap_or_default());
        if is_empty {
            let why = if running.shard.count > 1 { "no function is in this shard" } else { "every line was skipped" };
            inform(&format!("nothing was checked: {why}"));
            status = status.max(Status::Undecided);
        } else {
            status = gate.judge(status, &summary);
        }
        summary.write(status).map(|()| status)
    }
}
