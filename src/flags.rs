//! The flags that several commands share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use laneproof_campaign::{LATENT, VerdictKind, classes};
use laneproof_interp::{Contested, Options};
use laneproof_ir::{Function, Target, ll};
use laneproof_verifier::Budget;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    /// One object for each line and check
    Json,
    /// The verdict lines, summary and exit status of alive-tv
    Alive,
}

/// A target with the name that the user gave it.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub target: &'static Target,
    /// It was chosen by `all`, so a check that does not apply to it is passed over.
    pub from_all: bool,
}

/// How functions are read.
#[derive(Args, Clone)]
#[command(next_help_heading = "Semantics")]
pub struct Reading {
    /// Read the after side as this target runs it; repeatable, or `all`
    #[arg(long, value_name = "ARCH[:CPU]")]
    pub target: Vec<String>,
    /// Set a mode bit of the target, such as `ftz` or `ieee=off`; repeatable
    #[arg(long, value_name = "BIT[=off]", value_delimiter = ',', requires = "target")]
    pub mode: Vec<String>,
    /// Arguments and memory are never undef
    #[arg(long)]
    pub disable_undef_input: bool,
    /// Arguments and memory are never poison
    #[arg(long)]
    pub disable_poison_input: bool,
    /// Read IR as this LLVM release meant it [default: the newest]
    #[arg(long, value_name = "N")]
    pub release: Option<u32>,
    /// Take the other reading of a contested point; repeatable
    #[arg(long, value_name = "POINT", value_parser = contested)]
    pub other_reading: Vec<Contested>,
}

/// How checks are run and reported.
#[derive(Args, Clone)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// The limit for each check
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub timeout: Duration,
    /// How many checks run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Do only the Ith of N equal parts, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    pub shard: Shard,
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Write the solver's queries into this folder
    #[arg(long, value_name = "DIR")]
    pub dump_smt: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub struct Shard {
    /// From 1 to `count`.
    pub index: usize,
    pub count: usize,
}

fn contested(name: &str) -> Result<Contested, String> {
    let names = || Contested::ALL.iter().map(|point| point.name()).collect::<Vec<_>>().join(", ");
    Contested::ALL
        .iter()
        .copied()
        .find(|point| point.name() == name)
        .ok_or_else(|| format!("the points are {}", names()))
}

/// The values of `--expect`.
pub fn expected_verdict() -> impl TypedValueParser<Value = VerdictKind> {
    use VerdictKind::*;
    const KINDS: [VerdictKind; 6] = [Proved, Tested, Refuted, Crashed, Unknown, Unsupported];
    PossibleValuesParser::new(KINDS.map(VerdictKind::name))
        .try_map(|name| KINDS.into_iter().find(|kind| kind.name() == name).ok_or("this is no verdict"))
}

/// The values of `--skip`.
pub fn skippable() -> PossibleValuesParser {
    PossibleValuesParser::new(classes().into_iter().chain([LATENT]))
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or_else(|| "expected a positive number of seconds".into())
}

fn shard(text: &str) -> Result<Shard, String> {
    let parsed = text
        .split_once('/')
        .and_then(|(index, count)| Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? }));
    parsed
        .filter(|shard| (1..=shard.count).contains(&shard.index))
        .ok_or_else(|| "expected I/N with I from 1 to N".into())
}

impl Shard {
    /// This shard's share of `items`, which every shard lists in the same order.
    pub fn share<T>(self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        items.into_iter().skip(self.index - 1).step_by(self.count).collect()
    }
}

impl Reading {
    /// The targets to check on: one `None` if the user named none.
    pub fn targets(&self) -> Result<Vec<Option<Named>>, String> {
        let mut targets = Vec::new();
        for name in &self.target {
            match name.as_str() {
                "all" => targets.extend(Target::ALL.iter().map(|target| Named {
                    name: target.name.into(),
                    target,
                    from_all: true,
                })),
                _ => targets.push(Named { name: name.clone(), target: Target::parse(name)?, from_all: false }),
            }
        }
        if let Some((bit, _)) =
            self.bits()?.iter().find(|(bit, _)| targets.iter().all(|it| it.target.mode_bit(bit).is_none()))
        {
            return Err(format!("no chosen target has the mode `{bit}`; `laneproof targets` lists them"));
        }
        Ok(if targets.is_empty() { vec![None] } else { targets.into_iter().map(Some).collect() })
    }

    pub fn leave_target_to_compiler(&self) -> Result<(), String> {
        if !self.target.is_empty() || self.release.is_some() {
            return Err("the compiler decides the target and the release: give it -mtriple and -mcpu".into());
        }
        Ok(())
    }

    /// The mode bits that the user set, each with its value.
    pub fn bits(&self) -> Result<Vec<(&str, bool)>, String> {
        let bit = |text| match str::split_once(text, '=').unwrap_or((text, "on")) {
            (bit, value @ ("on" | "off")) => Ok((bit, value == "on")),
            _ => Err(format!("`{text}` is no mode: write BIT, BIT=on or BIT=off")),
        };
        self.mode.iter().map(String::as_str).map(bit).collect()
    }

    /// `function` in the mode that the user set.
    pub fn in_mode(&self, function: &Function, target: Option<&Named>) -> Function {
        let mut function = function.clone();
        for (name, on) in self.bits().unwrap_or_default() {
            target.and_then(|named| named.target.mode_bit(name)).inspect(|bit| bit.set(&mut function.mode, on));
        }
        function
    }

    /// What gives its data layout to a file that states none.
    pub fn context(&self, target: Option<&Named>) -> ll::Context<'static> {
        let release = self.release.unwrap_or(ll::NEWEST_RELEASE);
        ll::Context { target: target.map(|named| named.target), release, ..ll::Context::default() }
    }

    pub fn options(&self, target: Option<&Named>) -> Options {
        let mut options = Options::default();
        options.target = target.map(|named| named.target);
        options.release = self.release.unwrap_or(ll::NEWEST_RELEASE);
        options.undef_input = !self.disable_undef_input;
        options.poison_input = !self.disable_poison_input;
        options.other_readings = self.other_reading.clone();
        options
    }

    /// The flags that make another command read functions in the same way.
    pub fn repeated(&self, target: Option<&Named>) -> Vec<String> {
        let modes = self.mode.iter().filter(|mode| {
            target.is_some_and(|it| it.target.mode_bit(mode.split('=').next().unwrap_or(mode)).is_some())
        });
        let mut flags: Vec<String> = target.iter().map(|named| format!("--target={}", named.name)).collect();
        flags.extend(modes.map(|mode| format!("--mode={mode}")));
        flags.extend(self.release.map(|release| format!("--release={release}")));
        flags.extend(self.other_reading.iter().map(|point| format!("--other-reading={}", point.name())));
        flags
    }
}

impl Running {
    pub fn jobs(&self) -> usize {
        self.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub fn budget(&self) -> Result<Budget, String> {
        let mut budget = Budget::new(self.timeout);
        if let Some(folder) = &self.dump_smt {
            std::fs::create_dir_all(folder).map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
            budget.dump_smt = Some(folder.clone());
        }
        Ok(budget)
    }
}
