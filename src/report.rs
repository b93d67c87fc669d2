//! One verdict as text or JSON, exit statuses, and the two output streams.

use anstyle::AnsiColor;
use laneproof_campaign::{VerdictKind, shell_words};
use laneproof_interp::{Counterexample, Input, Object, Run, Shown};
use laneproof_ir::{Error, Function};
use serde_json::{Map, Value, json};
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
        ExitCode::from(status.code())
    }
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Status::Success => 0,
            Status::Failure => 1,
            Status::BadUsage => 2,
            Status::Undecided => 3,
        }
    }

    pub fn of(verdict: VerdictKind) -> Status {
        use VerdictKind::*;
        match verdict {
            Proved | Tested | Unchanged | AlreadyWrong => Status::Success,
            Refuted | Crashed => Status::Failure,
            Unknown | Unsupported | Discarded => Status::Undecided,
        }
    }

    /// `text` in this status's colour, where the output allows it.
    pub fn paint(self, text: &str) -> String {
        let colour = match self {
            Status::Success => AnsiColor::Green,
            Status::Undecided => AnsiColor::Yellow,
            Status::Failure | Status::BadUsage => AnsiColor::Red,
        };
        let style = colour.on_default().bold();
        format!("{style}{text}{style:#}")
    }
}

pub fn painted(verdict: VerdictKind) -> String {
    Status::of(verdict).paint(verdict.name())
}

/// Why a failure does not fail the run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pardon {
    Known,
    Skipped,
}

impl Pardon {
    pub fn name(self) -> &'static str {
        match self {
            Pardon::Known => "known",
            Pardon::Skipped => "skipped",
        }
    }
}

/// The result of one check.
pub struct Record {
    pub file: String,
    pub name: String,
    pub target: Option<String>,
    pub verdict: VerdictKind,
    pub seconds: f64,
    /// One line that says why, or what was covered.
    pub reason: String,
    pub notes: Vec<String>,
    /// More lines for people, such as the lane table.
    pub details: String,
    /// More fields for programs.
    pub fields: Map<String, Value>,
    pub counterexample: Option<Box<Counterexample>>,
    /// Whether the compiler changed the function, if there is one and that is known.
    pub changed: Option<bool>,
    /// The line of the test that asked for the check.
    pub run_line: Option<usize>,
    /// Of a function in a source file.
    pub source_line: Option<u32>,
    pub pardon: Option<Pardon>,
    /// The verifier has no answer for lack of time.
    pub is_out_of_time: bool,
}

impl Record {
    pub fn new(file: &str, name: &str, target: Option<&str>, verdict: VerdictKind) -> Record {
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
            changed: None,
            run_line: None,
            source_line: None,
            pardon: None,
            is_out_of_time: false,
        }
    }

    /// Whether a baseline speaks for it, so that it is only counted.
    pub fn is_excused(&self) -> bool {
        matches!(self.verdict, VerdictKind::Unchanged | VerdictKind::AlreadyWrong)
    }

    /// What was checked, within its file.
    pub fn subject(&self) -> String {
        let target = self.target.as_ref().map_or(String::new(), |target| format!(" on {target}"));
        let line = self.run_line.map_or(String::new(), |line| format!(" (RUN line {line})"));
        format!("{}{target}{line}", self.name)
    }

    pub fn set_unknown(&mut self, reason: &laneproof_verifier::Reason) {
        (self.verdict, self.reason) = (VerdictKind::Unknown, reason.to_string());
        self.is_out_of_time = reason.cause == laneproof_verifier::Cause::OutOfTime;
    }

    pub fn set_unsupported(&mut self, error: &Error) {
        (self.verdict, self.reason) = (VerdictKind::Unsupported, format!("line {}: {}", error.at.line, error.message));
        self.fields.insert("line".into(), error.at.line.into());
    }

    pub fn set_counterexample(&mut self, counterexample: &Counterexample) {
        let (text, mismatch) = (counterexample.to_string(), &counterexample.mismatch);
        let (headline, table) = text.split_once('\n').unwrap_or((&text, ""));
        (self.verdict, self.reason, self.details) = (VerdictKind::Refuted, headline.into(), table.into());
        let mut fields = json!({
            "kind": mismatch.kind.name(),
            "class": mismatch.class.name(),
            "place": counterexample.place(),
            "input": counterexample.input.to_arguments(&counterexample.functions[0]),
            "expected": mismatch.expected,
            "obtained": mismatch.obtained,
        });
        if !counterexample.functions.iter().all(Function::is_straight_line) {
            (fields["iteration"], fields["objects"]) = (mismatch.iteration.into(), objects(&counterexample.input));
            for (side, (function, run)) in
                ["before", "after"].into_iter().zip(counterexample.functions.iter().zip(&counterexample.runs))
            {
                fields[side] = course(function, run);
            }
        }
        self.fields.insert("counterexample".into(), fields);
        self.counterexample = Some(counterexample.clone().into());
    }

    pub fn set_tested(&mut self, coverage: &laneproof_verifier::Coverage) {
        (self.verdict, self.reason) = (VerdictKind::Tested, coverage.to_string());
        self.fields.insert("inputs".into(), coverage.inputs.into());
        self.fields.extend((coverage.bound > 0).then(|| ("bound".into(), coverage.bound.into())));
        self.fields.extend((!coverage.vscale.is_empty()).then(|| ("vscale".into(), coverage.vscale.clone().into())));
        self.fields.extend(coverage.over_reals.then(|| ("over_reals".into(), true.into())));
    }

    pub fn set_report(&mut self, report: &laneproof_verifier::Report) {
        self.notes.extend(report.notes.iter().cloned());
        match &report.verdict {
            laneproof_verifier::Verdict::Proved => self.verdict = VerdictKind::Proved,
            laneproof_verifier::Verdict::Tested(coverage) => self.set_tested(coverage),
            laneproof_verifier::Verdict::Refuted(counterexample) => self.set_counterexample(counterexample),
            laneproof_verifier::Verdict::Unknown(reason) => self.set_unknown(reason),
            laneproof_verifier::Verdict::Unsupported(error) => self.set_unsupported(error),
        }
    }

    /// Adds `laneproof` commands, each given as its words, that show the failure.
    pub fn add_replay(&mut self, commands: &[Vec<String>]) {
        let lines: Vec<String> = commands.iter().map(|words| format!("laneproof {}", shell_words(words))).collect();
        self.details += &lines.iter().fold("replay\n".to_owned(), |text, line| format!("{text}  {line}\n"));
        self.fields.insert("replay".into(), lines.into());
    }

    /// What follows the verdict of a pardoned failure.
    pub fn pardon_mark(&self) -> String {
        self.pardon.map(|pardon| format!(" ({})", pardon.name())).unwrap_or_default()
    }

    pub fn text(&self) -> String {
        let line = self.source_line.map_or(String::new(), |line| format!(":{line}"));
        let pardon = self.pardon_mark();
        let untouched = if self.changed == Some(false) { " (not changed)" } else { "" };
        let reason = if self.reason.is_empty() { String::new() } else { format!(": {}", self.reason) };
        let notes = self.notes.iter().map(|note| format!("note: {note}"));
        let lines: String =
            notes.chain(self.details.lines().map(String::from)).map(|line| format!("  {line}\n")).collect();
        format!(
            "{}{line}: {}: {}{pardon}{reason}{untouched}\n{lines}",
            self.file,
            self.subject(),
            painted(self.verdict)
        )
    }

    pub fn json(&self) -> String {
        let seconds = (self.seconds * 1e6).round() / 1e6;
        let mut object = json!({
            "file": self.file, "name": self.name, "target": self.target, "verdict": self.verdict.name(), "seconds": seconds,
            "reason": self.reason, "notes": self.notes,
        });
        self.fields.iter().for_each(|(key, value)| object[key] = value.clone());
        self.run_line.inspect(|line| object["run_line"] = (*line).into());
        self.pardon.inspect(|pardon| object[pardon.name()] = true.into());
        format!("{object}\n")
    }
}

pub fn lane(lane: &Shown) -> Value {
    json!({ "text": lane.text, "bits": lane.bits.as_ref().map(ToString::to_string) })
}

pub fn objects(input: &Input) -> Value {
    let object = |(index, it): (usize, &Object)| json!({ "name": input.object_name(index), "size": it.size, "address": it.address });
    input.objects.iter().enumerate().map(object).collect()
}

/// The way that a run took: its blocks, its most iterations and its events.
pub fn course(function: &Function, run: &Run) -> Value {
    let events = run.events.iter().map(|it| {
        let operands: Value = it.operands.iter().map(lane).collect();
        json!({ "line": it.line, "what": it.what, "callee": it.callee.as_deref(), "operands": operands })
    });
    let names = run.path.iter().filter_map(|block| function.blocks.get(*block)).map(|block| block.name.as_str());
    let path: Value = names.filter(|name| !name.is_empty()).collect();
    json!({ "path": path, "iterations": run.iterations, "events": Value::from_iter(events) })
}

/// Writes to standard output. If that is closed or full, nothing more can be said, and the run ends.
pub fn print(text: &str) {
    if let Err(error) = anstream::stdout().write_all(text.as_bytes()) {
        let is_closed = error.kind() == std::io::ErrorKind::BrokenPipe;
        if !is_closed {
            complain(&format!("cannot write the output: {error}"));
        }
        std::process::exit(if is_closed { 128 + signal_hook::consts::SIGPIPE } else { 2 });
    }
}

/// Writes a line to standard error.
pub fn inform(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub fn complain(message: &str) {
    inform(&format!("{}: {message}", Status::BadUsage.paint("error")));
}
