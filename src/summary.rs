//! The totals of a run: for people, as JSON, and as JUnit XML for the pages of a CI service.

use crate::report::{Pardon, Record, Status, inform};
use laneproof_campaign::VerdictKind;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

const REASONS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Summaries {
    /// Write the totals to this file, as one object of JSON
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub struct Summary {
    command: &'static str,
    start: Instant,
    json: Option<(PathBuf, File)>,
    junit: Option<(PathBuf, File)>,
    pub totals: Totals,
    cases: Vec<Case>,
    /// What only this command has to say.
    pub fields: Map<String, Value>,
}

#[derive(Default)]
pub struct Totals {
    /// Functions, each by its worst verdict.
    pub verdicts: BTreeMap<String, u64>,
    /// Why functions have no answer.
    pub reasons: BTreeMap<String, u64>,
    /// Why RUN lines were not checked.
    skipped: BTreeMap<String, u64>,
    /// Functions that no stage changed.
    untouched: u64,
    known: u64,
    errors: u64,
}

/// A row of the JUnit page.
pub struct Case {
    pub file: String,
    pub name: String,
    pub seconds: f64,
    pub status: Status,
    pub message: String,
    pub details: String,
}

impl Summaries {
    pub fn has_cases(&self) -> bool {
        self.junit.is_some()
    }

    /// Opens the files, so that a wrong path costs no run.
    pub fn start(&self, command: &'static str) -> Result<Summary, String> {
        let open = |path: &PathBuf| {
            File::create(path).map(|file| (path.clone(), file)).map_err(|error| unwritten(path, error))
        };
        let (json, junit) = (self.summary.as_ref().map(open).transpose()?, self.junit.as_ref().map(open).transpose()?);
        let (totals, cases, fields) = Default::default();
        Ok(Summary { command, start: Instant::now(), json, junit, totals, cases, fields })
    }
}

fn unwritten(path: &std::path::Path, error: io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}

/// The keys with their counts, the most frequent first.
fn ranked(counts: &BTreeMap<String, u64>) -> Vec<(&str, u64)> {
    let mut rows: Vec<_> = counts.iter().map(|(key, count)| (key.as_str(), *count)).collect();
    rows.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    rows
}

/// A row for each key, the most frequent first.
pub fn table(counts: &BTreeMap<String, u64>) -> impl Iterator<Item = String> {
    ranked(counts).into_iter().map(|(key, count)| format!("{count:>9}  {key}"))
}

/// A reason without what differs from one function to the next: its place, and the names of values and callees.
fn kind_of(record: &Record) -> String {
    let is_place = |place: &str| {
        place.starts_with("line ") || place.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok())
    };
    let placed =
        record.reason.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")).filter(|(_, place)| is_place(place));
    let general = |word| match str::strip_prefix(word, "@llvm.") {
        None if word.starts_with(['@', '%']) => "_",
        _ => word,
    };
    let words: Vec<&str> = placed.map_or(&*record.reason, |(construct, _)| construct).split(' ').map(general).collect();
    format!("{}: {}", record.verdict.name(), words.join(" "))
}

impl Summary {
    /// Counts a function by its records.
    pub fn add(&mut self, records: &[Record]) {
        let rank = |record: &&Record| (Status::of(record.verdict), !record.is_excused(), record.verdict);
        let Some(worst) = records.iter().max_by_key(rank) else { return };
        let totals = &mut self.totals;
        *totals.verdicts.entry(worst.verdict.name().into()).or_default() += 1;
        if Status::of(worst.verdict) == Status::Undecided {
            *totals.reasons.entry(kind_of(worst)).or_default() += 1;
        }
        totals.untouched +=
            u64::from(records.iter().all(|record| record.changed == Some(false) && !record.is_excused()));
        totals.known += u64::from(records.iter().any(|record| record.pardon == Some(Pardon::Known)));
        for record in records {
            let stage = record.fields.get("stage").and_then(Value::as_str).filter(|_| records.len() > 1);
            let is_passed_over = record.pardon.is_some() || record.is_excused();
            self.case(Case {
                file: record.file.clone(),
                name: record.subject() + &stage.map(|stage| format!(": {stage}")).unwrap_or_default(),
                seconds: record.seconds,
                status: if is_passed_over { Status::Undecided } else { Status::of(record.verdict) },
                message: format!("{}{}: {}", record.verdict.name(), record.pardon_mark(), record.reason),
                details: record.details.clone(),
            });
        }
    }

    pub fn case(&mut self, case: Case) {
        self.cases.extend(self.junit.is_some().then_some(case));
    }

    pub fn skip(&mut self, reason: &str) {
        *self.totals.skipped.entry(reason.into()).or_default() += 1;
    }

    pub fn error(&mut self, message: &str) {
        self.totals.errors += 1;
        let name = message.lines().next().unwrap_or_default().to_owned();
        let (file, message, details) = (self.command.into(), name.clone(), message.into());
        self.case(Case { file, name, seconds: 0.0, status: Status::BadUsage, message, details });
    }

    pub fn is_empty(&self) -> bool {
        self.totals.verdicts.is_empty()
    }

    fn count(&self, verdict: VerdictKind) -> u64 {
        self.totals.verdicts.get(verdict.name()).copied().unwrap_or(0)
    }

    fn functions(&self) -> u64 {
        self.totals.verdicts.values().sum()
    }

    fn unanswered(&self) -> u64 {
        [VerdictKind::Unknown, VerdictKind::Unsupported, VerdictKind::Discarded].map(|it| self.count(it)).iter().sum()
    }

    /// In per cent of the functions that were checked, which those that a baseline compiles alike are not.
    pub fn answered(&self) -> f64 {
        match self.functions() - self.count(VerdictKind::Unchanged) {
            0 => 100.0,
            checked => (100 * (checked - self.unanswered())) as f64 / checked as f64,
        }
    }

    /// Prints what the count of verdicts does not say.
    pub fn inform(&self, baseline: &str) {
        for verdict in [VerdictKind::AlreadyWrong, VerdictKind::Unchanged].into_iter().filter(|it| self.count(*it) > 0)
        {
            inform(&format!("{} {} with {baseline}", self.count(verdict), verdict.name().replace('-', " ")));
        }
        let (Totals { reasons, skipped, untouched, .. }, all) = (&self.totals, self.functions());
        if *untouched > 0 && all > 1 {
            inform(&format!("the compiler left {untouched} of {all} functions as they were"));
        }
        let list = |title: String, counts: &BTreeMap<String, u64>| {
            let others = counts.len().checked_sub(REASONS_SHOWN).filter(|others| *others > 0);
            let rows =
                table(counts).take(REASONS_SHOWN).chain(others.map(|it| format!("{:9}  and {it} other reasons", "")));
            [title].into_iter().chain(rows).for_each(|line| inform(&line));
        };
        if !reasons.is_empty() && all > 1 {
            list(format!("{} of {all} functions have no answer:", self.unanswered()), reasons);
        }
        if !skipped.is_empty() {
            list(format!("{} skipped:", skipped.values().sum::<u64>()), skipped);
        }
    }

    /// Writes the files of a run that ends with `status`.
    pub fn write(mut self, status: Status) -> Result<(), String> {
        if let Some((path, mut file)) = self.json.take() {
            writeln!(file, "{}", self.object(status)).map_err(|error| unwritten(&path, error))?;
        }
        let Some((path, file)) = self.junit.take() else { return Ok(()) };
        // A page of green and grey must not stand for a run that failed.
        if status != Status::Success && self.cases.iter().all(|case| case.status < Status::Failure) {
            let message = format!(
                "exit status {}: {} of {} functions have no answer",
                status.code(),
                self.unanswered(),
                self.functions()
            );
            let (file, name, details) =
                (self.command.into(), "the run".into(), table(&self.totals.reasons).collect::<Vec<_>>().join("\n"));
            self.cases.push(Case { file, name, seconds: 0.0, status: Status::Failure, message, details });
        }
        let mut writer = Writer::new_with_indent(io::BufWriter::new(file), ' ', 2);
        self.write_junit(&mut writer)
            .and_then(|()| writer.into_inner().flush())
            .map_err(|error| unwritten(&path, error))
    }

    fn object(&self, status: Status) -> Value {
        let Totals { verdicts, reasons, skipped, untouched, known, errors } = &self.totals;
        let rows = |counts| {
            Vec::from_iter(ranked(counts).iter().map(|(reason, count)| json!({ "reason": reason, "count": count })))
        };
        let mut object = json!({
            "command": self.command, "status": status.code(), "seconds": self.start.elapsed().as_secs_f64(),
            "functions": self.functions(), "verdicts": verdicts, "answered": self.answered(), "reasons": rows(reasons),
            "not_changed": untouched, "known": known, "skipped": rows(skipped), "errors": errors,
        });
        self.fields.iter().for_each(|(key, value)| object[key] = value.clone());
        object
    }

    fn write_junit<W: Write>(&self, writer: &mut Writer<W>) -> io::Result<()> {
        let count = |status| self.cases.iter().filter(|case| case.status == status).count().to_string();
        let totals = [
            ("name", format!("laneproof {}", self.command)),
            ("tests", self.cases.len().to_string()),
            ("failures", count(Status::Failure)),
            ("errors", count(Status::BadUsage)),
            ("skipped", count(Status::Undecided)),
            ("time", format!("{:.3}", self.start.elapsed().as_secs_f64())),
        ];
        let totals = || totals.iter().map(|(key, value)| (*key, value.as_str()));
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        writer.create_element("testsuites").with_attributes(totals()).write_inner_content(|writer| {
            let suite = writer.create_element("testsuite").with_attributes(totals());
            suite.write_inner_content(|writer| self.cases.iter().try_for_each(|case| case.write(writer))).map(drop)
        })?;
        writer.get_mut().write_all(b"\n")
    }
}

impl Case {
    fn write<W: Write>(&self, writer: &mut Writer<W>) -> io::Result<()> {
        // XML has no way to write these.
        let is_banned = |c: char| c.is_control() && !"\n\t".contains(c) || matches!(c, '\u{fffe}' | '\u{ffff}');
        let [file, name, message, details] =
            [&self.file, &self.name, &self.message, &self.details].map(|text| text.replace(is_banned, "\u{fffd}"));
        let time = format!("{:.3}", self.seconds);
        let case = writer.create_element("testcase").with_attributes([
            ("classname", &*file),
            ("name", &name),
            ("time", &time),
        ]);
        let tag = match self.status {
            Status::Success => return case.write_empty().map(drop),
            Status::Undecided => "skipped",
            Status::Failure => "failure",
            Status::BadUsage => "error",
        };
        let inside = |writer: &mut Writer<W>| {
            writer
                .create_element(tag)
                .with_attribute(("message", &*message))
                .write_text_content(BytesText::new(&details))
                .map(drop)
        };
        case.write_inner_content(inside).map(drop)
    }
}
