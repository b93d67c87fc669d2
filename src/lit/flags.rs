//! Which flags of a RUN line reach the tool. One is allowed if it cannot name a file, since its value is a number or a
//! choice, or if it is listed here. A pass of `opt` is allowed only if it is listed.

use super::tools::{Takes, Tool};
use super::{Refusal, skipped};

/// The passes whose output must refine their input, and that touch no file. The rest are what holds other passes.
const PASSES: &str = include_str!("passes.txt");

/// The flags whose text names no file and no program.
const TEXT_FLAGS: [&str; 22] = [
    "aa-pipeline",
    "amdgpu-sched-strategy",
    "amdgpu-use-native",
    "binutils-version",
    "break-anti-dependencies",
    "data-layout",
    "disable-builtin",
    "enable-builtin",
    "expandvp-override-evl-transform",
    "expandvp-override-mask-transform",
    "march",
    "mattr",
    "mcpu",
    "mtriple",
    "run-pass",
    "start-after",
    "start-before",
    "stop-after",
    "stop-before",
    "sve-tail-folding",
    "target-abi",
    "x86-align-branch",
];
const TEXT_FLAG_ENDINGS: [&str; 2] = ["-disable-rule", "-only-enable-rule"];

/// Where the output goes, and in which form, is ours to say.
const OUTPUT_FLAGS: [&str; 7] = ["o", "S", "f", "x", "filetype", "disable-output", "split-dwarf-output"];

/// A flag with one of these words in its name asks for a report, on the terminal, in a file or in a viewer. It is dropped.
const REPORTS: [&str; 17] = [
    "debug",
    "debugify",
    "diagnostics",
    "dot",
    "dotcfg",
    "dump",
    "export",
    "info",
    "print",
    "printer",
    "remarks",
    "save",
    "show",
    "stats",
    "time",
    "view",
    "viewer",
];

/// A flag with one of these words adds instrumentation, reads a profile, or asks for something other than code.
const FOREIGN: [&str; 12] = [
    "analyze",
    "bc",
    "cspgo",
    "help",
    "instrument",
    "list",
    "load-pass",
    "memprof",
    "pgo",
    "polly",
    "profile",
    "version",
];

pub struct Allowed {
    /// Each with its value in the same word, which the tool thus cannot take for a file of flags.
    pub flags: Vec<String>,
    /// The words that are no flags.
    pub operands: Vec<String>,
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(['-', ',']).any(|word| words.contains(&word))
}

pub fn allowed(tool: &Tool, words: &[String]) -> Result<Allowed, Refusal> {
    let (mut flags, mut operands, mut rest) = (Vec::new(), Vec::new(), words.iter());
    let mut only_reports = false;
    while let Some(word) = rest.next() {
        let Some(flag) = word.strip_prefix("--").or(word.strip_prefix('-')).filter(|flag| !flag.is_empty()) else {
            if word.starts_with('@') {
                return skipped("a file of flags");
            }
            operands.push(word.clone());
            continue;
        };
        let (name, attached) = match flag.split_once('=') {
            None if tool.name == "llc" && flag.len() == 2 && flag.starts_with('O') => ("O", Some(&flag[1..])),
            None => (flag, None),
            Some((name, value)) => (name, Some(value)),
        };
        let name = if name == "p" { "passes" } else { name };
        let takes = match tool.options.get(name) {
            Some(takes) => *takes,
            // A build without assertions lacks some.
            None if name == "debug-only" => Takes::Text,
            None if has_word(name, &REPORTS) => Takes::Nothing,
            // It may be one that the tool hides even there, and what that does cannot be told.
            None => return skipped(format!("the flag -{name}, which {} does not list", tool.name)),
        };
        let value = match (attached, takes) {
            (None, Takes::Choice | Takes::Text) => {
                Some(rest.next().ok_or_else(|| Refusal::Mistake(format!("-{name} needs a value")))?.as_str())
            }
            _ => attached,
        };
        let is_listed = TEXT_FLAGS.contains(&name) || TEXT_FLAG_ENDINGS.iter().any(|end| name.ends_with(end));
        match (name, value.unwrap_or_default()) {
            _ if takes == Takes::Pass => check_pass(name)?,
            _ if OUTPUT_FLAGS.contains(&name) || has_word(name, &REPORTS) => {
                only_reports |= name == "disable-output";
                continue;
            }
            (_, value) if value.contains('%') => return skipped(format!("a substitution in -{name}")),
            ("passes", _) if tool.name == "llc" => return skipped("the -passes of llc"),
            ("passes", pipeline) => {
                let pipeline = transforming(pipeline)?;
                flags.push(format!("-passes={pipeline}"));
                continue;
            }
            ("run-pass", passes) if has_word(passes, &REPORTS) => return skipped("analysis printing"),
            _ if is_listed => {}
            _ if takes == Takes::Text || has_word(name, &FOREIGN) => return skipped(format!("the flag -{name}")),
            _ => {}
        }
        flags.push(match value {
            Some(level) if name == "O" => format!("-O{level}"),
            Some(value) => format!("-{name}={value}"),
            None => format!("-{name}"),
        });
    }
    let runs_a_pass = |flag: &String| {
        flag.starts_with("-passes=") || flag.starts_with("-O") || tool.options.get(&flag[1..]) == Some(&Takes::Pass)
    };
    if only_reports && !flags.iter().any(runs_a_pass) {
        return skipped("no pass and no output");
    }
    Ok(Allowed { flags, operands })
}

fn is_report(pass: &str) -> bool {
    has_word(pass, &["print", "dot", "view", "eval", "lint"])
}

fn check_pass(name: &str) -> Result<(), Refusal> {
    match PASSES.split_whitespace().any(|known| known == name) {
        true => Ok(()),
        false if is_report(name) => skipped("analysis printing"),
        false => skipped(format!("the pass {name}")),
    }
}

/// `pipeline` without the passes at its top that only report, if all others are allowed.
fn transforming(pipeline: &str) -> Result<String, Refusal> {
    let (mut depth, mut kept) = (0, Vec::new());
    let is_joint = |c: char| {
        depth += i32::from("(<".contains(c)) - i32::from(")>".contains(c));
        c == ',' && depth == 0
    };
    for part in pipeline.split(is_joint).filter(|part| !is_report(part.split(['<', '(']).next().unwrap_or(part))) {
        let passes = part.split([',', '(', ')']).filter(|pass| !pass.is_empty());
        passes.map(|pass| pass.split('<').next().unwrap_or(pass).trim()).try_for_each(check_pass)?;
        kept.push(part);
    }
    let is_idle = |part: &&str| ["verify", "require", "invalidate"].contains(&part.split('<').next().unwrap_or(part));
    if kept.iter().all(is_idle) && kept.join(",") != pipeline {
        return skipped("analysis printing");
    }
    Ok(kept.join(","))
}
