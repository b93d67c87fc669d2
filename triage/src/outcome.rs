//! What comes of replaying one file.

use crate::Failing;
use std::path::Path;

pub(crate) const NAME_ONE: &str = "name the compiler after `--`";

/// Why a file, or a function of it, is in no group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Passes,
    /// It fails in a way that the user chose to skip.
    Dropped,
    Undecided,
    Unreadable,
    /// Neither its name nor its text is that of a case, as with a log.
    Foreign,
    NoCompiler,
}

impl Standing {
    pub fn name(self) -> &'static str {
        match self {
            Standing::Passes => "passes",
            Standing::Dropped => "skipped",
            Standing::Undecided => "undecided",
            Standing::Unreadable | Standing::Foreign => "unreadable",
            Standing::NoCompiler => "no-compiler",
        }
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skipped {
    pub file: String,
    pub standing: Standing,
    pub reason: String,
}

impl Skipped {
    pub(crate) fn new(path: &Path, standing: Standing, reason: impl ToString) -> Skipped {
        Skipped { file: path.display().to_string(), standing, reason: reason.to_string() }
    }
}

/// What came of one file. It has a failure, or is skipped, or both.
#[derive(Default)]
#[non_exhaustive]
pub struct Replay {
    pub failures: Vec<Failing>,
    /// The functions that got no verdict, each with the reason.
    pub undecided: Vec<(String, String)>,
    pub skipped: Option<Skipped>,
}

impl Replay {
    pub(crate) fn refusing(path: &Path, standing: Standing, reason: impl ToString) -> Replay {
        Replay { skipped: Some(Skipped::new(path, standing, reason)), ..Replay::default() }
    }

    /// Adds how the function `name` fails, or why that stays open.
    pub(crate) fn add(&mut self, name: &str, outcome: std::result::Result<Option<Failing>, String>) {
        match outcome {
            Ok(failing) => self.failures.extend(failing),
            Err(reason) => self.undecided.push((name.into(), reason)),
        }
    }

    pub(crate) fn is_clean(&self) -> bool {
        self.failures.is_empty() && self.undecided.is_empty()
    }
}
