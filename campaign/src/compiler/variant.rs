//! A compiler that is described by how it differs from another, as a baseline is.

use super::Compiler;
use crate::error::{Error, Result};
use crate::finding::shell_words;
use std::path::Path;

/// `-O0` to `-Oz` are values of one flag.
const LEVELS: [&str; 7] = ["O", "O0", "O1", "O2", "O3", "Os", "Oz"];

impl Compiler {
    /// The words of a program, flags, or both. The path of a file needs no quotes.
    pub fn words_of(difference: &str) -> Result<Vec<String>> {
        if Path::new(difference).is_file() {
            return Ok(vec![difference.into()]);
        }
        let words = shlex::split(difference).filter(|words| !words.is_empty());
        words.ok_or_else(|| Error::Usage(format!("the baseline `{difference}` is empty, or has an open quote")))
    }

    /// This compiler with the program of `difference`, if that has one, and with its flags in place of their namesakes.
    pub(crate) fn varied(&self, difference: &str) -> Result<Compiler> {
        let mut words = Compiler::words_of(difference)?;
        if words[0].starts_with('-') {
            words.splice(
                ..0,
                [self.program.as_str()].into_iter().chain(self.arguments.leading_words()).map(String::from),
            );
        }
        let own = Compiler::new(&words, self.limits)?;
        if own.tool != self.tool {
            return Err(Error::Usage(format!("`{}` and `{}` are not the same tool", own.program, self.program)));
        }
        let mut replaced: Vec<&str> = own.flags().map(|(name, _)| name).collect();
        if replaced.iter().any(|name| LEVELS.contains(name)) {
            replaced.extend(LEVELS);
        }
        let inherited = self.command_without(&replaced).split_off(1 + self.arguments.leading_words().count());
        Compiler::new(&[own.command(), inherited].concat(), self.limits)
    }

    /// The same program, less the flags named in `except` and with `more`, each of which is one word.
    pub fn with_flags(&self, except: &[&str], more: &[String]) -> Compiler {
        Compiler { arguments: self.arguments.changed(except, more), ..self.clone() }
    }

    /// The same command with at most this much `time` for one function.
    pub(crate) fn hurried(&self, time: std::time::Duration) -> Compiler {
        Compiler { limits: super::Limits { time: time.min(self.limits.time), ..self.limits }, ..self.clone() }
    }

    /// What [`Compiler::varied`] takes to make this compiler of `other`.
    pub(crate) fn difference_from(&self, other: &Compiler) -> String {
        let is_shared = |name: &&str| self.arguments.values(name).eq(other.arguments.values(name));
        let shared: Vec<&str> = self.flags().map(|(name, _)| name).filter(is_shared).collect();
        shell_words(&self.command_without(&shared))
    }
}
