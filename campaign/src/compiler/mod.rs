//! A compiler under test: an `opt` or `llc` named on the command line, run as an ordinary program.

mod flags;
mod front_end;
mod identity;
mod implied;
mod layout;
mod narrow;
mod variant;

use crate::backend::BackEnd;
use crate::error::{Error, Result};
use crate::process::{self, End, Finished};
pub(crate) use flags::Arguments;
pub use front_end::FrontEnd;
pub(crate) use front_end::Product;
pub(crate) use implied::Implied;
use laneproof_ir::{Function, Target, Triple};
pub(crate) use layout::{PIPELINE_FLAGS, Platform};
pub(crate) use narrow::narrow;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// A question has the time of a batch of this many functions.
pub(crate) const QUESTION_WEIGHT: usize = 400;
const HELP_FLAG: &str = "--help-list-hidden";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Opt,
    Llc,
}

/// What one call of the compiler may use. Past that it has crashed or hung.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// For one function. Each further function of a batch adds a four-hundredth.
    pub time: Duration,
    pub memory_bytes: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { time: Duration::from_secs(10), memory_bytes: Some(4 << 30) }
    }
}

#[derive(Clone, Debug)]
pub struct Compiler {
    program: String,
    pub(crate) arguments: Arguments,
    tool: Tool,
    version: String,
    release: u32,
    default_triple: String,
    limits: Limits,
    /// What it answered to each question, by flags and text.
    answers: Arc<Mutex<FxHashMap<String, Arc<str>>>>,
    /// The features that are on, by triple and a function's attributes.
    pub(crate) features: Arc<Mutex<FxHashMap<(String, String), Implied>>>,
    /// The features of the command that it has said it ignores.
    ignored: Arc<Mutex<BTreeSet<String>>>,
    /// Abandons a call once it is set.
    pub(crate) stop: Arc<AtomicBool>,
}

/// How a compiler crashed or hung.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crash {
    /// One line: its fatal error, or how it ended.
    pub summary: String,
    /// The pass that was running, if the compiler said.
    pub pass: Option<String>,
    pub is_hang: bool,
    /// What it wrote to standard error.
    pub output: String,
}

/// What a compiler wrote to standard output and to standard error.
#[non_exhaustive]
pub struct Printed {
    /// Empty unless it succeeded.
    pub output: String,
    pub diagnostics: String,
}

/// Why one call gave nothing to check.
#[derive(Clone, Debug)]
pub(crate) enum Trouble {
    Crashed(Crash),
    /// It declined in good order, with this message.
    Rejected(String),
    /// It made code, of which no program can be built for this reason.
    Unrunnable(String),
}

impl Trouble {
    pub fn message(&self) -> &str {
        match self {
            Trouble::Crashed(crash) => &crash.summary,
            Trouble::Rejected(message) | Trouble::Unrunnable(message) => message,
        }
    }
}

/// The result of a call that the compiler may fail, inside the result of a run that we may.
pub(crate) type Attempt<T> = Result<std::result::Result<T, Trouble>>;

impl Compiler {
    /// Asks the program of `command` what it is.
    pub fn new(command: &[String], limits: Limits) -> Result<Compiler> {
        let (program, words) = command.split_first().ok_or(Error::Usage("name a compiler after `--`".into()))?;
        let words = flags::expanded(words, 0)?;
        let arguments = Arguments::parse(&words, "");
        let ask = |flag| {
            let mut command = Command::new(program);
            let time = limits.time.max(Limits::default().time);
            let answer = process::run(command.args(arguments.words(&[])).arg(flag), b"", time, None)?;
            Ok::<_, Error>(String::from_utf8_lossy(&answer.output).into_owned() + &answer.diagnostics)
        };
        let not_llvm = |answer: &str| {
            let said = answer.lines().next().map(|line| format!(" (it says: {line})")).unwrap_or_default();
            Error::Usage(format!("`{program}` is not LLVM's opt or llc{said}"))
        };
        let about = ask("--version")?;
        let named = [program.as_str()].into_iter().chain(arguments.leading_words()).find_map(tool_named);
        // A build that is too broken to give its version should still have its crashes reported.
        let assumed = named.map(|_| ("an unknown version".into(), laneproof_ir::ll::NEWEST_RELEASE));
        let (version, release) = about.lines().find_map(version_in).or(assumed).ok_or_else(|| not_llvm(&about))?;
        let tool = match named {
            Some(tool) => tool,
            None => match ask("--help")? {
                help if help.contains("llvm system compiler") => Tool::Llc,
                help if help.contains("modular optimizer") => Tool::Opt,
                help => return Err(not_llvm(&help)),
            },
        };
        let default_triple = about.lines().find_map(|line| line.trim().strip_prefix("Default target: "));
        let default_triple = default_triple.unwrap_or_default().into();
        let arguments =
            if Arguments::are_ambiguous(&words) { Arguments::parse(&words, &ask(HELP_FLAG)?) } else { arguments };
        Ok(Compiler {
            program: program.clone(),
            arguments,
            tool,
            version,
            release,
            default_triple,
            limits,
            answers: Arc::default(),
            features: Arc::default(),
            ignored: Arc::default(),
            stop: Arc::default(),
        })
    }

    /// The program and its flags, less those that name input and output.
    pub fn command(&self) -> Vec<String> {
        self.command_without(&[])
    }

    /// [`Compiler::command`], less the flags of these names.
    pub fn command_without(&self, names: &[&str]) -> Vec<String> {
        [self.program.as_str()].into_iter().chain(self.arguments.words(names)).map(String::from).collect()
    }

    /// The words of [`Compiler::command`] from the first flag on.
    pub fn flag_words(&self) -> Vec<String> {
        self.command().split_off(1 + self.arguments.leading_words().count())
    }

    pub fn uses_global_isel(&self) -> bool {
        self.arguments.is_on("global-isel")
    }

    /// The name, without dashes, and the value of each flag of [`Compiler::command`]. The compiler is asked which
    /// flags take the next word.
    pub fn flags(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.arguments.flags()
    }

    /// For a question that compiles nothing, which a short limit on compiling should not cut off.
    fn time_to_answer(&self) -> Duration {
        self.limits.time.max(Limits::default().time)
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// Such as `Debian LLVM version 22.1.8`.
    pub fn version(&self) -> &str {
        &self.version
    }

    pub fn release(&self) -> u32 {
        self.release
    }

    /// The flag that it still needs in order to read `ptr`, which is how laneproof prints pointers.
    pub fn flag_for_pointers(&self) -> Option<&'static str> {
        let is_told = self.arguments.words(&[]).any(|word| word.ends_with("opaque-pointers"));
        let flag = if self.release < 14 { "-force-opaque-pointers" } else { "-opaque-pointers" };
        (self.release < 15 && !is_told).then_some(flag)
    }

    /// The triple that it compiles for, given the file's. `opt` has none unless it is told one.
    pub fn triple(&self, of_file: Option<&str>) -> Option<String> {
        let stated = self.arguments.value("mtriple").or(of_file).filter(|triple| !triple.is_empty());
        if self.tool == Tool::Opt {
            return stated.map(String::from);
        }
        let triple = stated.unwrap_or(&self.default_triple);
        let (arch, rest) = triple.split_once('-').unwrap_or((triple, "-"));
        let arch = Triple::usual_name(self.arguments.value("march").unwrap_or(arch));
        Some(format!("{arch}-{rest}"))
    }

    /// The target of its flags, if laneproof knows it.
    pub fn target(&self) -> Option<&'static Target> {
        self.target_for(&self.triple(None)?, None).ok()
    }

    pub(crate) fn target_for(
        &self,
        triple: &str,
        function: Option<&Function>,
    ) -> std::result::Result<&'static Target, String> {
        (BackEnd::of(triple)?.target)(triple, self.cpu(function))
    }

    /// A function's own CPU wins over the flag.
    pub(crate) fn cpu<'a>(&'a self, function: Option<&'a Function>) -> Option<&'a str> {
        let own = function.and_then(|function| function.string_attribute("target-cpu"));
        own.or(self.arguments.value("mcpu")).filter(|cpu| !cpu.is_empty())
    }

    /// Compiles `text`, which holds this many `functions`, with the user's flags less `except`, and `more`.
    pub(crate) fn call(&self, except: &[&str], more: &[&str], text: &str, functions: usize) -> Attempt<Vec<u8>> {
        self.run(except, more, text, functions).map(outcome)
    }

    /// As [`Compiler::call`], with all that the compiler said.
    pub(crate) fn run(&self, except: &[&str], more: &[&str], text: &str, functions: usize) -> Result<Finished> {
        let mut command = Command::new(&self.program);
        command.args(self.arguments.words(except)).args(more).args(["-o", "-"]);
        self.finish(command, text, functions)
    }

    /// What it makes of one function with these further flags; `None` if it declines or crashes.
    pub fn output(&self, more: &[&str], text: &str) -> Result<Option<String>> {
        Ok(self.call(&[], more, text, 1)?.ok().map(|bytes| String::from_utf8_lossy(&bytes).into()))
    }

    /// What it prints with these further flags, however it ends.
    pub fn printed(&self, more: &[&str], text: &str) -> Result<Printed> {
        let mut command = Command::new(&self.program);
        command.args(self.arguments.words(&[])).args(more);
        let finished =
            process::run_keeping_all(&mut command, text.as_bytes(), self.limits.time, self.limits.memory_bytes)?;
        Ok(Printed { output: String::from_utf8_lossy(&finished.output).into(), diagnostics: finished.diagnostics })
    }

    /// As [`Compiler::call`], for a text that is compiled to learn about the compiler. An answer is kept.
    pub(crate) fn ask(&self, except: &[&str], more: &[&str], text: &str) -> Result<Option<Arc<str>>> {
        let (key, mut answers) = (more.join(" ") + text, self.answers.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(answer) = answers.get(&key) {
            return Ok(Some(answer.clone()));
        }
        let answer = self.call(except, more, text, QUESTION_WEIGHT)?.ok();
        Ok(answer.map(|bytes| answers.entry(key).or_insert(String::from_utf8_lossy(&bytes).into()).clone()))
    }

    /// Compiles `text` with none of the user's flags.
    pub(crate) fn call_plainly(&self, flags: &[&str], text: &str) -> Attempt<Vec<u8>> {
        let mut command = Command::new(&self.program);
        command.args(self.arguments.leading_words()).args(flags).args(["-o", "-"]);
        self.finish(command, text, 4000).map(outcome)
    }

    /// The flags of the passes that `llc` would run, in order.
    pub(crate) fn passes(&self, triple: &str) -> Result<Vec<String>> {
        let listed = self.printed(&["-debug-pass=Arguments", "-o", "-"], &format!("target triple = \"{triple}\"\n"))?;
        let lines = listed.diagnostics.lines().filter_map(|line| line.strip_prefix("Pass Arguments:"));
        Ok(lines.flat_map(str::split_whitespace).map(|flag| flag.trim_start_matches('-').into()).collect())
    }

    fn finish(&self, mut command: Command, text: &str, functions: usize) -> Result<Finished> {
        // Symbolizing a stack trace takes longer than a batch, and a release build has few symbols to give.
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        let time = self
            .limits
            .time
            .saturating_add((self.limits.time / 400).saturating_mul(functions.saturating_sub(1) as u32));
        let finished = process::run_until(&mut command, text.as_bytes(), time, self.limits.memory_bytes, &self.stop)?;
        // LLVM only warns of these, and goes on to compile for some other CPU.
        for line in finished.diagnostics.lines().filter(|line| line.contains("' is not a recognized ")) {
            let name = line.split('\'').nth(1).unwrap_or_default().trim_start_matches('+');
            let mut features = self.arguments.values("mattr").flat_map(|list| list.split(','));
            let is_feature = features.any(|given| given.trim_start_matches('+') == name);
            if is_feature && self.is_too_old_for(name.trim_start_matches('-')) {
                self.ignored.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into());
            } else if is_feature || self.arguments.values("mcpu").any(|given| given == name) {
                return Err(self.rejects_flags(line));
            }
        }
        Ok(finished)
    }

    /// Whether a `feature` that it does not know is a real one, and no slip. One command then serves every release.
    fn is_too_old_for(&self, feature: &str) -> bool {
        let back_end = self.triple(None).and_then(|triple| BackEnd::of(&triple).ok());
        self.release < laneproof_ir::ll::NEWEST_RELEASE && back_end.is_some_and(|it| it.has_feature(feature))
    }

    /// A note on the features of the command that this release lacks.
    pub(crate) fn note_on_features(&self) -> Option<String> {
        let ignored = Vec::from_iter(self.ignored.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned());
        (!ignored.is_empty())
            .then(|| format!("LLVM {} lacks these features, and ignored them: {}", self.release, ignored.join(", ")))
    }

    pub(crate) fn rejects_flags(&self, message: &str) -> Error {
        Error::Usage(format!("`{}` rejects its flags: {message}", self.program))
    }
}

fn version_in(line: &str) -> Option<(String, u32)> {
    let (_, number) = line.split_once("LLVM version ")?;
    Some((line.trim().into(), number.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?))
}

fn tool_named(program: &str) -> Option<Tool> {
    let name = Path::new(program).file_name()?.to_str()?;
    match ["opt", "llc"].map(|tool| name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word == tool)) {
        [true, false] => Some(Tool::Opt),
        [false, true] => Some(Tool::Llc),
        _ => None,
    }
}

pub(crate) fn outcome(finished: Finished) -> std::result::Result<Vec<u8>, Trouble> {
    if finished.succeeded() { Ok(finished.output) } else { Err(trouble(finished)) }
}

fn trouble(finished: Finished) -> Trouble {
    let output = finished.diagnostics;
    let line_with = |marks: &[&str]| output.lines().find(|line| marks.iter().any(|mark| line.contains(mark)));
    let fatal = line_with(&["LLVM ERROR", "Assertion", "UNREACHABLE", "Sanitizer"]);
    let summary = match (finished.end, fatal) {
        (End::OutOfTime(time), _) => format!("the compiler hung: no answer in {:.1} s", time.as_secs_f64()),
        (_, Some(fatal)) => fatal.trim().into(),
        (End::Signal(signal), _) => format!("the compiler was ended by {}", process::signal_name(signal)),
        (End::Exit(1 | 2), _) if !output.trim().is_empty() => {
            return Trouble::Rejected(line_with(&["error"]).or(line_with(&[""])).unwrap_or_default().trim().into());
        }
        (End::Exit(status), _) => format!("the compiler exited with status {status}"),
    };
    let running = output.lines().rev().find_map(|line| line.split_once("Running pass ")).map(|(_, rest)| rest);
    let pass = running.and_then(|rest| rest.split(['\'', '"']).nth(1)).map(String::from);
    Trouble::Crashed(Crash { summary, pass, is_hang: matches!(finished.end, End::OutOfTime(_)), output })
}
