//! What a search did, so that one which tests nothing shows it.

use crate::{Case, Search, Verdict};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Counts {
    pub programs: u64,
    /// The programs in which no combine fired.
    pub idle: u64,
    /// The programs for which the oracle settled no input.
    pub undecided: u64,
    pub failed: u64,
    /// By reason.
    pub discarded: BTreeMap<&'static str, u64>,
    /// By combine.
    pub firings: BTreeMap<String, u64>,
    /// Of the programs that agreed.
    pub inputs: u64,
    pub undecided_inputs: u64,
}

impl Counts {
    /// Unlike the default, this lists the combines that never fire.
    pub fn new(search: &Search) -> Counts {
        let firings = search.combiner().combines().map(|combine| (combine.name().to_owned(), 0)).collect();
        Counts { firings, ..Counts::default() }
    }

    pub fn add(&mut self, case: &Case, verdict: &Verdict) {
        self.programs += 1;
        for step in &case.steps {
            *self.firings.entry(step.combine.clone()).or_default() += 1;
        }
        match verdict {
            Verdict::Idle => self.idle += 1,
            Verdict::Undecided => self.undecided += 1,
            Verdict::Failed(_) => self.failed += 1,
            Verdict::Discarded(reason) => *self.discarded.entry(reason).or_default() += 1,
            Verdict::Agreed { inputs, undecided } => {
                self.inputs += *inputs as u64;
                self.undecided_inputs += *undecided as u64;
            }
        }
    }

    /// The combines that have not fired.
    pub fn silent(&self) -> Vec<&str> {
        self.firings.iter().filter(|(_, count)| **count == 0).map(|(name, _)| name.as_str()).collect()
    }

    pub fn line(&self) -> String {
        let share = |count: u64| percent(count, self.programs);
        format!(
            "{} programs: {} combined, {} discarded, {} undecided ({} of inputs), {} failed; {} of {} combines fired",
            self.programs,
            share(self.programs - self.idle),
            share(self.discarded.values().sum()),
            share(self.undecided),
            percent(self.undecided_inputs, self.inputs),
            self.failed,
            self.firings.len() - self.silent().len(),
            self.firings.len(),
        )
    }
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// The [line](Counts::line), then the firings of each combine and the discards by reason.
impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.line())?;
        self.firings.iter().try_for_each(|(name, count)| writeln!(f, "{count:>10}  fired: {name}"))?;
        self.discarded.iter().try_for_each(|(reason, count)| writeln!(f, "{count:>10}  discarded: {reason}"))
    }
}
