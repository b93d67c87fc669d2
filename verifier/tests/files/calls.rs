//! Pairs about calls, stack objects and attributes: `@src` and `@tgt`, or `@f` of `NAME.ll` and of `NAME.after.ll`. None
//! in `calls/wrong/` may pass, none in `calls/right/` may be refuted, and all in `calls/proved/` must be proved.

use laneproof_interp::Options;
use laneproof_ir::ll;
use laneproof_verifier::{Budget, Cause, Verdict, verify};
use libtest_mimic::{Failed, Trial};
use std::path::Path;

type IsBad = fn(&Verdict) -> bool;

const FOLDERS: [(&str, IsBad); 3] = [
    ("wrong", |verdict| matches!(verdict, Verdict::Proved | Verdict::Tested(_))),
    ("right", |verdict| matches!(verdict, Verdict::Refuted(_))),
    ("proved", |verdict| !matches!(verdict, Verdict::Proved)),
];

fn check(path: &Path, is_bad: IsBad) -> Result<(), Failed> {
    let read = |path: &Path| Ok::<_, Failed>(ll::read(&std::fs::read_to_string(path)?)?);
    let (first, after) = (read(path)?, path.with_extension("after.ll"));
    let second = after.exists().then(|| read(&after)).transpose()?;
    let sides = second.as_ref().map_or([(&first, "src"), (&first, "tgt")], |it| [(&first, "f"), (it, "f")]);
    let [before, after] = sides.map(|(module, name)| module.find(name).unwrap().function.as_ref());
    let verdict = verify(before?, after?, &Options::default(), &Budget::default()).verdict;
    let is_fault = matches!(&verdict, Verdict::Unknown(reason) if reason.cause == Cause::Fault);
    if is_bad(&verdict) || is_fault { Err(format!("{:.60}", format!("{verdict:?}")).into()) } else { Ok(()) }
}

pub fn trials() -> impl Iterator<Item = Trial> {
    FOLDERS.into_iter().flat_map(|(folder, is_bad)| {
        let files = super::files(&format!("tests/verifier/calls/{folder}")).into_iter();
        files
            .filter(|(name, _)| !name.ends_with(".after.ll"))
            .map(move |(name, path)| Trial::test(format!("calls/{folder}/{name}"), move || check(&path, is_bad)))
    })
}
