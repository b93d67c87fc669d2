//! A failure as text, which outlasts the generator that the raw bytes of a fuzzer depend on.

use crate::case::comment;
use crate::{Case, Failure};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fmt, fs};

/// A file that laneproof reads, and what is wrong with it.
pub struct Finding {
    pub problem: String,
    pub text: String,
    /// `ll`, `mir` or `opt`.
    pub extension: &'static str,
}

impl Finding {
    /// It carries the rules that fired, so that triage needs no other file.
    pub fn of_case(case: &Case, failure: &Failure) -> Finding {
        let rules: String = case.rules_text().lines().map(|line| format!("\nrules: {line}")).collect();
        Finding { problem: format!("{failure}{rules}"), text: case.to_text(), extension: "ll" }
    }

    /// Saves the file in `findings/` and panics, which is how a libFuzzer target reports.
    pub fn raise(&self) -> ! {
        let mut hasher = DefaultHasher::new();
        self.text.hash(&mut hasher);
        let path = Path::new("findings").join(format!("{:016x}.{}", hasher.finish(), self.extension));
        match fs::create_dir_all("findings").and_then(|()| fs::write(&path, self.to_string())) {
            Ok(()) => panic!("\n{self}\nsaved as {}", path.display()),
            Err(error) => panic!("\n{self}\ncould not save {}: {error}", path.display()),
        }
    }
}

/// The file, with the problem as a comment at its end, where it moves no line.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n{}", self.text, comment(if self.extension == "mir" { '#' } else { ';' }, &self.problem))
    }
}

impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
