//! Pairs about calls, stack objects and attributes: `@src` and `@tgt`, or `@f` of `NAME.ll` and of `NAME.after.ll`. None
//! in `calls/wrong/` may pass, none in `calls/right/` may be refuted, and all in `calls/proved/` must be proved.

use laneproof_interp::Options;
use laneproof_ir::ll;
use laneproof_verifier::{Budget, Verdict, verify};

/// The files of a folder whose verdict `is_bad`.
fn bad_ones(folder: &str, is_bad: impl Fn(&Verdict) -> bool) -> Vec<String> {
    let entries = std::fs::read_dir(format!("{}/tests/verifier/calls/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() > 5);
    let judged = paths.iter().filter(|path| !path.to_string_lossy().ends_with(".after.ll")).filter_map(|path| {
        let read = |path: &std::path::Path| Some(ll::read(&std::fs::read_to_string(path).ok()?).unwrap());
        let (first, second) = (read(path).unwrap(), read(&path.with_extension("after.ll")));
        let sides = second.as_ref().map_or([(&first, "src"), (&first, "tgt")], |it| [(&first, "f"), (it, "f")]);
        let [Ok(before), Ok(after)] = sides.map(|(module, name)| &module.find(name).unwrap().function) else {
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
fn justified_promises_are_proved() {
    assert_eq!(bad_ones("proved", |verdict| !matches!(verdict, Verdict::Proved)), [""; 0]);
}

#[test]
fn no_right_pair_is_refuted() {
    assert_eq!(bad_ones("right", |verdict| matches!(verdict, Verdict::Refuted(_))), [""; 0]);
}

#[test]
fn a_load_of_machine_ir_may_not_become_invariant() {
    let load = |name: &str, flags: &str| {
        let body = format!("%p:_(p0) = COPY $x0\n    %v:_(s32) = G_LOAD %p :: ({flags}load (s32))\n    $w0 = COPY %v");
        format!("---\nname: {name}\nbody: |\n  bb.0:\n    {body}\n...\n")
    };
    let module = laneproof_mir::read(&(load("plain", "") + &load("claiming", "invariant "))).unwrap();
    let [plain, claiming] = [0, 1].map(|index| module.definitions[index].function.as_ref().unwrap());
    let verdict = |before, after| verify(before, after, &Options::default(), &Budget::default()).verdict;
    assert!(matches!(verdict(plain, claiming), Verdict::Unknown(reason) if reason.contains("!invariant.load")));
    assert!(matches!(verdict(claiming, plain), Verdict::Proved));
}
