//! What scripts written for `alive-tv` expect: its flags, its verdict lines, its summary and its exit status.

use crate::report::{Record, Status, print};
use laneproof_campaign::VerdictKind;
use laneproof_interp::MismatchKind;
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
    let kind = record.counterexample.as_ref().map(|found| found.mismatch.kind);
    let lines = match (record.verdict, kind) {
        (VerdictKind::Proved, _) => "Transformation seems to be correct!".into(),
        (VerdictKind::Refuted, kind) => {
            let error = match kind {
                Some(MismatchKind::MorePoison) => "Target is more poisonous than source",
                Some(MismatchKind::MoreUndefined) => "Target's return value is more undefined",
                Some(MismatchKind::NewUndefinedBehaviour) => "Source is more defined than target",
                Some(MismatchKind::Memory) => "Mismatch in memory",
                _ => "Value mismatch",
            };
            format!(
                "Transformation doesn't verify!\n\nERROR: {error}\n\nExample:\n{}\n{}",
                record.reason, record.details
            )
        }
        (VerdictKind::Unknown, _) if record.is_out_of_time => "ERROR: Timeout".into(),
        (VerdictKind::Unsupported, _) => format!("ERROR: Unsupported: {}", record.reason),
        _ => format!("ERROR: Couldn't prove the correctness of the transformation\n{}", record.reason),
    };
    format!("\n----------------------------------------\n{}\n{lines}\n\n", record.name)
}

/// As with alive-tv, only errors make the status 1: a refutation does not.
pub fn summary(counts: &BTreeMap<VerdictKind, usize>, unreadable: usize) -> Status {
    let count = |verdicts: &[VerdictKind]| verdicts.iter().filter_map(|verdict| counts.get(verdict)).sum::<usize>();
    let (correct, incorrect) = (count(&[VerdictKind::Proved]), count(&[VerdictKind::Refuted]));
    let (undecided, errors) = (
        count(&[VerdictKind::Unknown, VerdictKind::Tested]),
        unreadable + count(&[VerdictKind::Unsupported, VerdictKind::Crashed]),
    );
    print(&format!(
        "Summary:\n  {correct} correct transformations\n  {incorrect} incorrect transformations\n  \
         {undecided} failed-to-prove transformations\n  {errors} Alive2 errors\n"
    ));
    if errors > 0 { Status::Failure } else { Status::Success }
}
