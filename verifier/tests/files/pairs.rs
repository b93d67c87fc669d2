//! Each file in `verifier/files/` is a test. A line `; expect: VERDICT [--target NAME] [--release N]` holds for the pairs
//! that follow. The verdict may be cut short, but `unknown` and `unsupported` need the start of their reason.

use laneproof_interp::Options;
use laneproof_ir::{Definition, Target, ll};
use laneproof_verifier::{Budget, Verdict, verify};
use libtest_mimic::Failed;
use std::path::Path;
use std::time::Duration;

fn verdict(before: &Definition, after: &Definition, options: &Options) -> String {
    let verdict = match (&before.function, &after.function) {
        (Ok(before), Ok(after)) => verify(before, after, options, &Budget::new(Duration::from_secs(120))).verdict,
        (Err(error), _) | (_, Err(error)) => Verdict::Unsupported(error.clone()),
    };
    match verdict {
        Verdict::Proved => "proved".into(),
        Verdict::Tested(coverage) => format!("tested: {coverage}"),
        Verdict::Refuted(counterexample) => format!("refuted: {}", counterexample.mismatch.kind.name()),
        Verdict::Unknown(reason) => format!("unknown: {reason}"),
        Verdict::Unsupported(error) => format!("unsupported: {}", error.message),
    }
}

pub fn check(path: &Path) -> Result<(), Failed> {
    let text = std::fs::read_to_string(path)?;
    let (module, mut wrong) = (ll::read(&text)?, Vec::new());
    assert!(!module.definitions.is_empty());
    for pair in module.definitions.chunks(2) {
        let line = text[..pair[0].span.start].lines().rev().find_map(|line| line.strip_prefix("; expect: "));
        let mut parts = line.ok_or("a pair has no line `; expect:`")?.split(" --");
        let (expected, mut options) = (parts.next().unwrap_or_default(), Options::default());
        for flag in parts {
            match flag.split_once(' ') {
                Some(("target", name)) => options.target = Some(Target::parse(name)?),
                Some(("release", number)) => options.release = number.parse()?,
                _ => return Err(format!("`--{flag}` is no flag of a test").into()),
            }
        }
        let obtained = verdict(&pair[0], &pair[1], &options);
        let is_specific = expected.contains(": ") || ["proved", "tested", "refuted"].contains(&expected);
        if !is_specific || !obtained.starts_with(expected) {
            wrong.push(format!("@{}: expected `{expected}`, obtained `{obtained}`", pair[0].name));
        }
    }
    if wrong.is_empty() { Ok(()) } else { Err(wrong.join("\n").into()) }
}
