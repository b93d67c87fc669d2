//! Pairs of `@src` and `@tgt` about calls, stack objects and attributes. None in `calls/wrong/` may pass, and none in
//! `calls/right/` may be refuted.

use laneproof_interp::Options;
use laneproof_ir::ll;
use laneproof_verifier::{Budget, Verdict, verify};

/// The files of a folder whose verdict `is_bad`.
fn bad_ones(folder: &str, is_bad: impl Fn(&Verdict) -> bool) -> Vec<String> {
    let entries = std::fs::read_dir(format!("{}/tests/verifier/calls/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() > 5);
    let judged = paths.iter().filter_map(|path| {
        let module = ll::read(&std::fs::read_to_string(path).unwrap()).unwrap();
        let [Ok(before), Ok(after)] = ["src", "tgt"].map(|name| &module.find(name).unwrap().function) else {
            return Some(format!("{} is not read", path.display()));
        };
        let verdict = verify(before, after, &Options::default(), &Budget::default()).verdict;
        let is_fault = matches!(&verdict, Verdict::Unknown(reason) if reason.contains("fault in laneproof"));
        (is_bad(&verdict) || is_fault).then(|| format!("{}: {:.60}", path.display(), format!("{verdict:?}")))
    });
    judged.collect()
}

#[test]
fn no_wrong_pair_passes() {
    assert_eq!(bad_ones("wrong", |verdict| matches!(verdict, Verdict::Proved | Verdict::Tested(_))), [""; 0]);
}

#[test]
fn no_right_pair_is_refuted() {
    assert_eq!(bad_ones("right", |verdict| matches!(verdict, Verdict::Refuted(_))), [""; 0]);
}
