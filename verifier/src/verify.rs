//! From two functions to a verdict.

use crate::Reason;
use crate::check::Check;
use crate::smt::Solver;
use laneproof_interp::engine::{Stance, judge};
use laneproof_interp::{Contested, Counterexample, Options, Outcome};
use laneproof_ir::{Error, Function};
use laneproof_term::limit;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Budget {
    pub timeout: Duration,
    /// A folder, which must exist, for the solver's queries.
    pub dump_smt: Option<PathBuf>,
    /// Whether a proof is repeated under the other reading of each contested point, to see which of them it rests on.
    pub tries_other_readings: bool,
}

impl Budget {
    pub fn new(timeout: Duration) -> Budget {
        Budget { timeout, dump_smt: None, tries_other_readings: true }
    }

    pub(crate) fn deadline(&self) -> Instant {
        Instant::now() + self.timeout.min(Duration::from_secs(1 << 30))
    }
}

impl Default for Budget {
    fn default() -> Budget {
        Budget::new(Duration::from_secs(10))
    }
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Proved,
    /// No proof: nothing failed on the inputs that were tried.
    Tested(Coverage),
    Refuted(Box<Counterexample>),
    Unknown(Reason),
    /// An error of the kind `Invalid` means that the target lacks one of the operations.
    Unsupported(Error),
}

/// How far a test went.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The most iterations that a loop of the before side made.
    pub bound: u32,
    /// How many inputs were compared. The before side is defined on each.
    pub inputs: usize,
    /// The values of `vscale` that were tried, if the functions depend on it.
    pub vscale: Vec<u32>,
    /// Results were compared only where no arithmetic rounds, as fast-math flags allow.
    pub over_reals: bool,
}

impl std::fmt::Display for Coverage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.inputs {
            0 => f.write_str("no failure on any input")?,
            inputs => write!(f, "no failure on {inputs} inputs")?,
        }
        if self.bound > 0 {
            write!(f, ", with up to {} iterations", self.bound)?;
        }
        if !self.vscale.is_empty() {
            write!(f, ", at vscale {}", self.vscale.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))?;
        }
        f.write_str(if self.over_reals { ", rounding aside" } else { "" })
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    pub verdict: Verdict,
    /// What the verdict assumes.
    pub notes: Vec<String>,
    /// The contested points on which the other reading may change the verdict.
    pub contested: Vec<Contested>,
}

/// Decides whether `after` may replace `before`. Any thread may call this.
pub fn verify(before: &Function, after: &Function, options: &Options, budget: &Budget) -> Report {
    if before.depends_on_vscale() || after.depends_on_vscale() {
        return crate::scalable::verify_each_length(before, options, budget, |vscale| after.at_vscale(vscale));
    }
    verify_one_length(before, after, options, budget)
}

pub(crate) fn verify_one_length(before: &Function, after: &Function, options: &Options, budget: &Budget) -> Report {
    let start = Instant::now();
    let (verdict, mut contested) = verdict_of(before, after, options, budget);
    // Proving again under another reading may take a few times as long, and no more.
    let (patience, end) = (start.elapsed() * 2 + Duration::from_millis(100), budget.timeout);
    let is_moot = |point: &Contested| {
        let timeout = patience.min(end.saturating_sub(start.elapsed()));
        let mut other = options.clone();
        other.other_readings.retain(|own| own != point);
        other.other_readings.extend(Some(point).filter(|point| !options.other_readings.contains(point)));
        match &verdict {
            Verdict::Refuted(found) => {
                matches!(judge(before, after, &found.input, &other, Stance::ForRefutation), Ok(Outcome::Fails(_)))
            }
            Verdict::Proved if budget.tries_other_readings => {
                matches!(verdict_of(before, after, &other, &Budget { timeout, ..budget.clone() }).0, Verdict::Proved)
            }
            _ => false,
        }
    };
    contested.retain(|point| !is_moot(point));
    let mut notes: Vec<String> = contested.iter().map(|point| options.note_on(*point)).collect();
    if matches!(&verdict, Verdict::Refuted(it) if it.input.is_partly_undef()) {
        notes.push("it fails on an input that is partly undef, such as `select undef, a, b`".into());
    }
    notes.extend(laneproof_ir::row::unchecked_note(&[before, after]));
    Report { verdict, notes, contested }
}

/// The verdict, and the contested points that the functions touch.
fn verdict_of(before: &Function, after: &Function, options: &Options, budget: &Budget) -> (Verdict, Vec<Contested>) {
    let deadline = budget.deadline();
    let solver = Solver { deadline, dump: budget.dump_smt.as_deref() };
    let mut contested = Vec::new();
    let check = std::panic::AssertUnwindSafe(|| {
        let check = Check { before, after, options, solver: &solver, is_side_search: false };
        limit::until(deadline, || check.verdict(&mut contested)).unwrap_or(Ok(Verdict::Unknown(Reason::out_of_time())))
    });
    // A fault in one check must not cost the others.
    let checked = std::panic::catch_unwind(check)
        .unwrap_or_else(|_| Ok(Verdict::Unknown(Reason::open_question("a fault in laneproof"))));
    (checked.unwrap_or_else(Verdict::Unsupported), contested)
}
