//! What scripts written for `alive-tv` expect: its flags, its verdict lines, its summary and its exit status.

use crate::report::{Record, Status, Verdict, print};
use std::collections::BTreeMap;
use std::ffi::OsString;

const FLAGS: [&str; 5] = ["smt-to", "src-fn", "tgt-fn", "disable-undef-input", "disable-poison-input"];

/// The arguments, with a second dash before each of alive-tv's flags. Those after `--` are a compiler's.
pub fn respelled(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    arguments.scan(false, |is_past, argument| {
        *is_past |= argument == "--";
        let flag = argument.to_str().and_then(|text| text.strip_prefix('-')).filter(|_| !*is_past);
        let flag = flag.filter(|flag| FLAGS.contains(&flag.split('=').next().unwrap_or(flag)));
        Some(flag.map(|flag| format!("--{flag}").into()).unwrap_or(argument))
    })
}

pub fn verdict(record: &Record) -> String {
    let kind = record.fields.get("counterexample").and_then(|found| found["kind"].as_str());
    let lines = match (record.verdict, kind) {
        (Verdict::Proved, _) => "Transformation seems to be correct!".into(),
        (Verdict::Refuted, kind) => {
            let error = match kind {
                Some("more poison") => "Target is more poisonous than source",
                Some("more undefined") => "Target's return value is more undefined",
                Some("new undefined behaviour") => "Source is more defined than target",
                Some("memory") => "Mismatch in memory",
                _ => "Value mismatch",
            };
            format!(
                "Transformation doesn't verify!\n\nERROR: {error}\n\nExample:\n{}\n{}",
                record.reason, record.details
            )
        }
        (Verdict::Unknown, _) if record.reason == "out of time" => "ERROR: Timeout".into(),
        (Verdict::Unsupported, _) => format!("ERROR: Unsupported: {}", record.reason),
        _ => format!("ERROR: Couldn't prove the correctness of the transformation\n{}", record.reason),
    };
    format!("\n----------------------------------------\n{}\n{lines}\n\n", record.name)
}

/// As with alive-tv, only errors make the status 1: a refutation does not.
pub fn summary(counts: &BTreeMap<Verdict, usize>, unreadable: usize) -> Status {
    let count = |verdicts: &[Verdict]| verdicts.iter().filter_map(|verdict| counts.get(verdict)).sum::<usize>();
    let (correct, incorrect) = (count(&[Verdict::Proved]), count(&[Verdict::Refuted]));
    let (undecided, errors) =
        (count(&[Verdict::Unknown, Verdict::Tested]), unreadable + count(&[Verdict::Unsupported, Verdict::Crashed]));
    print(&format!(
        "Summary:\n  {correct} correct transformations\n  {incorrect} incorrect transformations\n  \
         {undecided} failed-to-prove transformations\n  {errors} Alive2 errors\n"
    ));
    if errors > 0 { Status::Failure } else { Status::Success }
}
