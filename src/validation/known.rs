//! The user's file of failures that do not fail the run.

use crate::report::{Pardon, Record, Status};
use laneproof_campaign::{At, Finding, Limits, Settings};
use laneproof_triage::{Group, Triage};
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Known {
    failures: Vec<Failure>,
    groups: Option<Groups>,
}

/// Those of `triage`, and what it takes to tell the group of a failure.
struct Groups {
    ids: laneproof_triage::Known,
    settings: Settings,
    limits: Limits,
}

/// A function that fails. What is left out may be anything.
struct Failure {
    file: PathBuf,
    name: String,
    target: Option<String>,
    verdict: Option<String>,
}

impl Failure {
    /// `FILE: NAME`, with as much of the rest of a line of text as the user kept.
    fn of_text(line: &str) -> Option<Failure> {
        let mut parts = line.split(": ");
        let (file, function) = (parts.next()?, parts.next()?);
        let file = file.rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok()).map_or(file, |(file, _)| file);
        let function = function.split(" (RUN line ").next()?;
        let (name, target) =
            function.rsplit_once(" on ").map_or((function, None), |(name, on)| (name, Some(on.into())));
        let verdict = parts.next().and_then(|rest| rest.split(' ').next()).map(String::from);
        Some(Failure { file: file.into(), name: name.trim().into(), target, verdict })
    }

    fn of_json(record: &Value) -> Option<Failure> {
        let field = |key: &str| record[key].as_str().map(String::from);
        Some(Failure {
            file: field("file")?.into(),
            name: field("name")?,
            target: field("target"),
            verdict: field("verdict"),
        })
    }

    /// The folders above the one that both name may differ, as they do between checkouts.
    fn is(&self, record: &Record) -> bool {
        let [ours, theirs] = [&self.file, Path::new(&record.file)].map(|path| path.strip_prefix(".").unwrap_or(path));
        (ours.ends_with(theirs) || theirs.ends_with(ours))
            && self.name == record.name
            && (self.target.is_none() || self.target == record.target)
            && self.verdict.as_ref().is_none_or(|verdict| verdict == record.verdict.name())
    }
}

/// A line of the file.
enum Entry {
    Failure(Failure),
    /// One that `triage` reads.
    Group,
    Comment,
}

impl Entry {
    fn read(line: &str) -> Option<Entry> {
        let first = line.split(|c: char| c.is_whitespace() || c == '#').find(|word| !word.is_empty());
        match line.trim_start().chars().next() {
            None | Some('#') => Some(Entry::Comment),
            _ if first.is_some_and(|id| id.len() == 12 && id.chars().all(|c| c.is_ascii_hexdigit())) => {
                Some(Entry::Group)
            }
            Some('{') => match serde_json::from_str::<Value>(line).ok()? {
                record if record.get("id").is_some() => Some(Entry::Group),
                record => Failure::of_json(&record).map(Entry::Failure),
            },
            // The details of a record.
            _ if line.starts_with("  ") => Some(Entry::Comment),
            _ => Failure::of_text(line.split(" #").next()?.trim()).map(Entry::Failure),
        }
    }
}

impl Known {
    pub fn read(path: &Path, settings: &Settings, limits: Limits) -> Result<Known, String> {
        let text = laneproof_ir::text::read(path).at(path).map_err(|error| error.to_string())?;
        let (mut known, mut ids) = (Known::default(), String::new());
        for (number, line) in (1..).zip(text.lines()) {
            let wanted = "expected `FILE: FUNCTION`, a record of JSON, or the id of a group";
            match Entry::read(line).ok_or_else(|| format!("{}:{number}:1: {wanted}", path.display()))? {
                Entry::Failure(failure) => known.failures.push(failure),
                Entry::Group => ids += line,
                Entry::Comment => {}
            }
            ids.push('\n');
        }
        if !ids.trim().is_empty() {
            let ids = laneproof_triage::Known::of_text(&ids, path).map_err(|error| error.to_string())?;
            known.groups = Some(Groups { ids, settings: settings.clone(), limits });
        }
        Ok(known)
    }

    /// Marks the known failures among the records of one function.
    pub fn mark(&self, records: &mut [Record], finding: impl FnOnce() -> Option<Finding>) -> Result<(), String> {
        let fails = |record: &Record| Status::of(record.verdict) == Status::Failure && record.pardon.is_none();
        let is_listed = |record: &Record| self.failures.iter().any(|failure| failure.is(record));
        let is_open = records.iter().any(|record| fails(record) && !is_listed(record));
        let is_in_group = match self.groups.as_ref().filter(|_| is_open).and_then(|it| Some((it, finding()?))) {
            Some((groups, finding)) => groups.hold(&finding).map_err(|error| error.to_string())?,
            None => false,
        };
        for record in records.iter_mut().filter(|record| fails(record) && (is_in_group || is_listed(record))) {
            record.pardon = Some(Pardon::Known);
        }
        Ok(())
    }
}

impl Groups {
    /// A group is known by its reduced failure and the pass at fault, so this does all that `triage` does.
    fn hold(&self, finding: &Finding) -> laneproof_campaign::Result<bool> {
        let mut triage = Triage::default();
        (triage.compiler, triage.settings, triage.limits) =
            (finding.command.clone(), self.settings.clone(), self.limits);
        let replay = triage.replay_contents(Path::new("-"), finding.to_string().as_bytes())?;
        let traced = replay.failures.iter().map(|it| triage.trace(it)).collect::<Result<Vec<_>, _>>()?;
        let mut reports = Group::collect(traced).iter().map(|it| triage.report(it)).collect::<Result<Vec<_>, _>>()?;
        self.ids.mark(&mut reports);
        Ok(!reports.is_empty() && reports.iter().all(|report| report.known))
    }
}
