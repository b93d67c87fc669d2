//! What a check may spend, and what it answers.

use crate::Reason;
use laneproof_interp::{Contested, Counterexample};
use laneproof_ir::Error;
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
