//! Prints records in the chosen format, with progress, a summary and the exit status.

use crate::flags::Format;
use crate::report::{Pardon, Record, Status, complain, inform, painted, print};
use indicatif::{ProgressBar, ProgressStyle};
use laneproof_campaign::VerdictKind;
use std::collections::BTreeMap;

/// Prints records as they come, and keeps count.
pub struct Reporter {
    format: Format,
    expected: Option<VerdictKind>,
    counts: BTreeMap<VerdictKind, usize>,
    /// Failures that are in no count of verdicts.
    pardoned: BTreeMap<Pardon, usize>,
    /// A function was proved whose code did not also run and agree, which is what `--expect tested` asks for.
    has_untested_proof: bool,
    errors: usize,
    progress: ProgressBar,
}

impl Reporter {
    pub fn new(format: Format, expected: Option<VerdictKind>) -> Reporter {
        let style =
            ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed}").expect("the template is well formed");
        Reporter {
            format,
            expected,
            counts: BTreeMap::new(),
            pardoned: BTreeMap::new(),
            has_untested_proof: false,
            errors: 0,
            progress: ProgressBar::new(0).with_style(style),
        }
    }

    /// Announces that many more records.
    pub fn await_more(&self, count: usize) {
        self.progress.inc_length(count as u64);
    }

    /// Counts a check that another's record speaks for.
    pub fn count(&mut self, verdict: VerdictKind) {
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
        match record.pardon {
            Some(pardon) => *self.pardoned.entry(pardon).or_default() += 1,
            None => self.count(record.verdict),
        }
        self.has_untested_proof |= record.verdict == VerdictKind::Proved && !record.fields.contains_key("inputs");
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
            self.counts.iter().map(|(verdict, count)| format!("{count} {}", painted(*verdict))).collect();
        parts.extend(self.pardoned.iter().map(|(pardon, count)| format!("{count} {}", pardon.name())));
        parts.extend((self.errors > 0).then(|| format!("{} unreadable", self.errors)));
        if self.counts.values().chain(self.pardoned.values()).sum::<usize>() + self.errors > 1 {
            inform(&parts.join(", "));
        }
        let status = |verdict: &VerdictKind| match self.expected {
            Some(expected) if expected == *verdict => Status::Success,
            Some(VerdictKind::Tested) if *verdict == VerdictKind::Proved && !self.has_untested_proof => Status::Success,
            Some(_) => Status::Failure,
            None => Status::of(*verdict),
        };
        let when_empty = if self.expected.is_some() { Status::Failure } else { Status::Success };
        if self.errors > 0 { Status::BadUsage } else { self.counts.keys().map(status).max().unwrap_or(when_empty) }
    }
}
