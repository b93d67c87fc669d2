//! Reads a command line as LLVM's tools do, for the flags that change what is to be checked.

use crate::error::{At, Error, Result};
use laneproof_ir::{DenormalMode, Denormals, Dialect, Flags, Format, Function};
use std::path::Path;

/// How deep files of flags may name each other.
const DEEPEST_FILE: usize = 16;

/// Flags whose value may be the next word, even for a build that is too broken to list its own.
const VALUED: [&str; 16] = [
    "o",
    "x",
    "filetype",
    "mtriple",
    "march",
    "mcpu",
    "mattr",
    "data-layout",
    "run-pass",
    "start-after",
    "start-before",
    "stop-after",
    "stop-before",
    "fp-contract",
    "denormal-fp-math",
    "denormal-fp-math-f32",
];

/// Where the input and output go is ours to say, so a RUN line can be pasted.
const OURS: [&str; 6] = ["", "o", "x", "S", "filetype", "disable-output"];

/// A word with one of these endings that is no flag's value names an input, which the tool would read in place of ours.
const INPUT_ENDINGS: [&str; 3] = [".ll", ".bc", ".mir"];

#[derive(Clone, Debug)]
struct Argument {
    /// Without dashes; `None` for a word that is no flag.
    name: Option<String>,
    value: Option<String>,
    words: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Arguments(Vec<Argument>);

/// Whether the option needs a value. `help` lists one whose value is optional as `--name[=<x>]`, or both ways.
fn takes_value(name: &str, help: &str) -> bool {
    let entries = |name: &str| -> Vec<&str> {
        let options = help.lines().filter_map(|line| line.strip_prefix("  -"));
        let rests = options.filter_map(|option| option.trim_start_matches('-').strip_prefix(name));
        rests.filter(|rest| rest.starts_with(['=', ' ', '['])).collect()
    };
    let own = entries(name);
    let aliased = own.iter().find_map(|rest| rest.split_once("- Alias for -")?.1.split(' ').next());
    let entries = aliased.map_or(own, |other| entries(other.trim_matches(['-', '.'])));
    let has_value = |rest: &&str| rest.starts_with('=') || rest.starts_with(" <");
    VALUED.contains(&name) || !entries.is_empty() && entries.iter().all(has_value)
}

/// `words` with the contents of each `@FILE` in its place, as LLVM's tools read it.
pub(super) fn expanded(words: &[String], depth: usize) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for word in words {
        match word.strip_prefix('@').filter(|path| Path::new(path).is_file()) {
            None => all.push(word.clone()),
            Some(path) => {
                let inner =
                    shlex::split(&laneproof_ir::text::read(path.as_ref()).at(path)?).filter(|_| depth < DEEPEST_FILE);
                let inner = inner.ok_or_else(|| Error::Usage(format!("{path} has an open quote, or names itself")))?;
                all.extend(expanded(&inner, depth + 1)?);
            }
        }
    }
    Ok(all)
}

impl Arguments {
    /// Whether a word may be the value of the flag before it, which only the compiler's help can settle.
    pub fn are_ambiguous(words: &[String]) -> bool {
        let is_open = |word: &String| !word.contains('=') && !VALUED.contains(&word.trim_start_matches('-'));
        words.iter().rev().skip(1).any(|word| word.starts_with('-') && is_open(word))
    }

    /// `help` is the compiler's list of its options.
    pub fn parse(words: &[String], help: &str) -> Arguments {
        let mut arguments = Vec::new();
        let mut rest = words.iter();
        while let Some(word) = rest.next() {
            let flag = word.strip_prefix("--").or(word.strip_prefix('-')).filter(|_| word != "--");
            let (name, attached) = flag
                .and_then(|flag| flag.split_once('='))
                .map_or((flag, None), |(name, value)| (Some(name), Some(value)));
            let next = name.filter(|name| attached.is_none() && takes_value(name, help)).and_then(|_| rest.next());
            let value = attached.map(String::from).or(next.cloned());
            let is_input = || INPUT_ENDINGS.iter().any(|ending| word.ends_with(ending)) && !word.contains('=');
            if !name.map_or_else(is_input, |name| OURS.contains(&name)) {
                let words = [word].into_iter().chain(next).cloned().collect();
                arguments.push(Argument { name: name.map(String::from), value, words });
            }
        }
        Arguments(arguments)
    }

    /// Less the flags named in `except`, and with `more`, each of which is one word.
    pub fn changed(&self, except: &[&str], more: &[String]) -> Arguments {
        let kept = self.0.iter().filter(|it| !it.name.as_deref().is_some_and(|name| except.contains(&name)));
        Arguments(kept.cloned().chain(Arguments::parse(more, "").0).collect())
    }

    /// The words, less the flags named in `except`.
    pub fn words<'a>(&'a self, except: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let kept =
            self.0.iter().filter(|argument| !argument.name.as_deref().is_some_and(|name| except.contains(&name)));
        kept.flat_map(|argument| &argument.words).map(String::as_str)
    }

    /// The words before the first flag: the rest of a command such as `nice llc`.
    pub fn leading_words(&self) -> impl Iterator<Item = &str> {
        self.0.iter().take_while(|argument| argument.name.is_none()).map(|argument| argument.words[0].as_str())
    }

    /// The name and value of each flag, whichever way it was written. A bare switch has no value.
    pub fn flags(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.0.iter().filter_map(|argument| Some((argument.name.as_deref()?, argument.value.as_deref())))
    }

    /// The value of each use of a flag; empty for a bare switch.
    pub fn values<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.flags().filter(move |flag| flag.0 == name).map(|(_, value)| value.unwrap_or_default())
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.values(name).last()
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.value(name).is_some_and(|value| ["", "1", "true", "True", "TRUE"].contains(&value))
    }

    /// Writes into `function` what these flags promise about it, as the compiler does: where it has no
    /// attribute that says otherwise.
    pub fn apply_to(&self, function: &mut Function) {
        let stated = function.stated_keys.clone();
        let is_open = |key: &str| !stated.iter().any(|own| own == key);
        let is_on = |key: &str| is_open(key) && self.is_on(&format!("enable-{key}"));
        let mut promised = if self.value("fp-contract") == Some("fast") { Flags::CONTRACT } else { Flags::NONE };
        Flags::of_attributes().into_iter().filter(|(key, _)| is_on(key)).for_each(|(_, flags)| promised |= flags);
        function.promise_fast_math(promised);
        for format in Format::ALL {
            let keys = &["denormal-fp-math-f32", "denormal-fp-math"][usize::from(format != Format::Single)..];
            let given = keys.iter().take_while(|key| is_open(key)).find_map(|key| self.value(key));
            let Some(both) = given.and_then(Denormals::parse) else { continue };
            // The mode of a machine function is not the flags' to change.
            if function.dialect == Dialect::Ir || function.mode.denormals(format) == DenormalMode::KEPT {
                *function.mode.denormals_mut(format) = DenormalMode { output: both, input: both };
            }
        }
    }
}
