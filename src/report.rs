//! Verdicts as text or JSON, progress, the summary and the exit status.

use crate::flags::Format;
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};
use laneproof_interp::Counterexample;
use laneproof_ir::Error;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::io::Write;
use std::process::ExitCode;

/// Over many checks, the greatest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success,
    Undecided,
    Failure,
    BadUsage,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        [0, 3, 1, 2][status as usize].into()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Verdict {
    Proved,
    Tested,
    Refuted,
    Crashed,
    Unknown,
    Unsupported,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["proved", "tested", "refuted", "crashed", "unknown", "unsupported"][self as usize]
    }

    pub fn status(self) -> Status {
        [Status::Success, Status::Failure, Status::Undecided][self as usize / 2]
    }

    /// The name, in colour where the output allows it.
    fn styled(self) -> String {
        format!("\x1b[1;{}m{}\x1b[0m", [32, 31, 33][self as usize / 2], self.name())
    }
}

/// The result of one check.
pub struct Record {
    pub file: String,
    pub name: String,
    pub target: Option<String>,
    pub verdict: Verdict,
    pub seconds: f64,
    /// One line that says why, or what was covered.
    pub reason: String,
    pub notes: Vec<String>,
    /// More lines for people, such as the lane table.
    pub details: String,
    /// More fields for programs.
    pub fields: Map<String, Value>,
    pub counterexample: Option<Box<Counterexample>>,
}

impl Record {
    pub fn new(file: &str, name: &str, target: Option<&str>, verdict: Verdict) -> Record {
        let (reason, notes, details, fields) = Default::default();
        Record {
            file: file.into(),
            name: name.into(),
            target: target.map(String::from),
            verdict,
            seconds: 0.0,
            reason,
            notes,
            details,
            fields,
            counterexample: None,
        }
    }

    pub fn set_unsupported(&mut self, error: &Error) {
        (self.verdict, self.reason) = (Verdict::Unsupported, format!("line {}: {}", error.at.line, error.message));
        self.fields.insert("line".into(), error.at.line.into());
    }

    pub fn set_counterexample(&mut self, counterexample: &Counterexample) {
        let (text, mismatch) = (counterexample.to_string(), &counterexample.mismatch);
        let (headline, table) = text.split_once('\n').unwrap_or((&text, ""));
        (self.verdict, self.reason, self.details) = (Verdict::Refuted, headline.into(), table.into());
        let fields = json!({
            "kind": mismatch.kind.name(),
            "class": mismatch.class.name(),
            "place": counterexample.place(),
            "input": counterexample.input.to_arguments(&counterexample.functions[0]),
            "expected": mismatch.expected,
            "obtained": mismatch.obtained,
        });
        self.fields.insert("counterexample".into(), fields);
        self.counterexample = Some(counterexample.clone().into());
    }

    pub fn set_report(&mut self, report: &laneproof_verifier::Report) {
        self.notes.extend(report.notes.iter().cloned());
        match &report.verdict {
            laneproof_verifier::Verdict::Proved => self.verdict = Verdict::Proved,
            laneproof_verifier::Verdict::Refuted(counterexample) => self.set_counterexample(counterexample),
            laneproof_verifier::Verdict::Unknown(reason) => {
                (self.verdict, self.reason) = (Verdict::Unknown, reason.clone())
            }
            laneproof_verifier::Verdict::Unsupported(error) => self.set_unsupported(error),
        }
    }

    /// Adds `laneproof` commands, each given as its words, that show the failure.
    pub fn add_replay(&mut self, commands: &[Vec<String>]) {
        let quoted = |word: &String| match word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:=@+,".contains(c)) {
            true => word.clone(),
            false => shlex::try_quote(word).map_or_else(|_| word.escape_debug().to_string(), String::from),
        };
        let line = |words: &Vec<String>| {
            words.iter().map(quoted).fold("laneproof".to_owned(), |line, word| line + " " + &word)
        };
        let lines: Vec<String> = commands.iter().map(line).collect();
        self.details += &lines.iter().fold("replay\n".to_owned(), |text, line| format!("{text}  {line}\n"));
        self.fields.insert("replay".into(), lines.into());
    }

    fn text(&self) -> String {
        let target = self.target.as_ref().map_or(String::new(), |target| format!(" on {target}"));
        let reason = if self.reason.is_empty() { String::new() } else { format!(": {}", self.reason) };
        let notes = self.notes.iter().map(|note| format!("note: {note}"));
        let lines: String =
            notes.chain(self.details.lines().map(String::from)).map(|line| format!("  {line}\n")).collect();
        format!("{}: {}{target}: {}{reason}\n{lines}", self.file, self.name, self.verdict.styled())
    }

    fn json(&self) -> String {
        let seconds = (self.seconds * 1e6).round() / 1e6;
        let mut object = json!({
            "file": self.file, "name": self.name, "target": self.target, "verdict": self.verdict.name(), "seconds": seconds,
            "reason": self.reason, "notes": self.notes,
        });
        self.fields.iter().for_each(|(key, value)| object[key] = value.clone());
        format!("{object}\n")
    }
}

/// Writes to standard output. If that is closed or full, nothing more can be said, and the run ends.
pub fn print(text: &str) {
    if let Err(error) = anstream::stdout().write_all(text.as_bytes()) {
        let is_closed = error.kind() == std::io::ErrorKind::BrokenPipe;
        if !is_closed {
            complain(&format!("cannot write the output: {error}"));
        }
        std::process::exit(if is_closed { 128 + 13 } else { 2 });
    }
}

/// Writes a line to standard error.
pub fn inform(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub fn complain(message: &str) {
    inform(&format!("\x1b[1;31merror\x1b[0m: {message}"));
}

/// Prints records as they come, and keeps count.
pub struct Reporter {
    format: Format,
    expected: Option<Verdict>,
    counts: BTreeMap<Verdict, usize>,
    errors: usize,
    progress: ProgressBar,
}

impl Reporter {
    pub fn new(format: Format, expected: Option<Verdict>) -> Reporter {
        let style =
            ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed}").expect("the template is well formed");
        Reporter {
            format,
            expected,
            counts: BTreeMap::new(),
            errors: 0,
            progress: ProgressBar::new(0).with_style(style),
        }
    }

    /// Announces that many more records.
    pub fn await_more(&self, count: usize) {
        self.progress.inc_length(count as u64);
    }

    /// Counts a check that another's record speaks for.
    pub fn count(&mut self, verdict: Verdict) {
        *self.counts.entry(verdict).or_default() += 1;
    }

    /// Prints text for people that is no record.
    pub fn show(&self, text: &str) {
        self.progress.suspend(|| print(text));
    }

    /// Says why an announced check has no record.
    pub fn remark(&self, line: &str) {
        self.progress.inc(1);
        self.progress.suspend(|| inform(line));
    }

    pub fn record(&mut self, record: &Record) {
        self.count(record.verdict);
        self.progress.inc(1);
        self.progress.suspend(|| match self.format {
            Format::Text => print(&record.text()),
            Format::Json => print(&record.json()),
            Format::Alive => print(&crate::alive::verdict(record)),
        });
    }

    /// Reports a file or function that cannot be read. The other checks go on.
    pub fn error(&mut self, message: &str) {
        self.errors += 1;
        self.progress.suspend(|| complain(message));
    }

    /// Whether there has been neither a verdict nor an error.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty() && self.errors == 0
    }

    /// Prints the summary. With an expected verdict, only that verdict is a success.
    pub fn finish(self) -> Status {
        self.progress.finish_and_clear();
        if self.format == Format::Alive {
            return crate::alive::summary(&self.counts, self.errors);
        }
        let mut parts: Vec<String> =
            self.counts.iter().map(|(verdict, count)| format!("{count} {}", verdict.styled())).collect();
        parts.extend((self.errors > 0).then(|| format!("{} unreadable", self.errors)));
        if self.counts.values().sum::<usize>() + self.errors > 1 {
            inform(&parts.join(", "));
        }
        let status = |verdict: &Verdict| match self.expected {
            Some(expected) if expected == *verdict => Status::Success,
            Some(_) => Status::Failure,
            None => verdict.status(),
        };
        let when_empty = if self.expected.is_some() { Status::Failure } else { Status::Success };
        if self.errors > 0 { Status::BadUsage } else { self.counts.keys().map(status).max().unwrap_or(when_empty) }
    }
}
