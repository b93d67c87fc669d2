//! Each file in `interp/semantics/` is a test, of lines `INSTRUCTION => LANES`. `%p` points to the 16 bytes 00, 01, ...
//! 0e, ff, and a store gives the bytes that it changed. A line `[TARGET ATTRIBUTES]` holds for the lines below it; `-` is
//! no target.

use laneproof_interp::{Input, Options, run};
use laneproof_ir::{Op, Target, ll};
use libtest_mimic::{Arguments, Failed, Trial};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

fn result(instructions: &str, setting: &str, covered: &mut HashSet<Op>) -> String {
    let (target, attributes) = setting.split_once(' ').unwrap_or((setting, ""));
    let text = format!("define void @f(ptr %p) {attributes} {{\n{}\nret void\n}}", instructions.replace(" | ", "\n"));
    let function = match ll::read(&text).unwrap().definitions.remove(0).function {
        Ok(function) => function,
        Err(error) => return error.to_string(),
    };
    let printed = ll::print(&[&function], ll::NEWEST_RELEASE);
    let again = ll::read(&printed).unwrap().definitions.remove(0).function;
    assert_eq!(again.map(|again| ll::print(&[&again], ll::NEWEST_RELEASE)).as_ref(), Ok(&printed));
    covered.extend(function.body.iter().map(|inst| inst.op));
    let input = Input::from_arguments(&function, &["@a".into(), "a=000102030405060708090a0b0c0d0eff".into()]).unwrap();
    let mut options = Options::default();
    options.target = (target != "-").then(|| Target::parse(target).unwrap());
    let run = run(&function, &input, &options).unwrap();
    let lanes = run.values.last().unwrap().iter().map(|lane| lane.text.clone());
    let stored = run.memory.iter().map(|(_, offset, byte)| format!("[{offset}] {}", byte.text));
    run.undefined.map_or(lanes.chain(stored).collect::<Vec<_>>().join(", "), |it| format!("undefined: {}", it.reason))
}

/// Gives the operations that the file has.
fn check(path: &Path) -> Result<HashSet<Op>, Failed> {
    let (text, mut setting) = (std::fs::read_to_string(path)?, "-");
    let (mut covered, mut wrong) = (HashSet::new(), Vec::new());
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with(';')) {
        let Some((instructions, expected)) = line.split_once(" =>") else {
            setting = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).ok_or(line)?;
            continue;
        };
        let obtained = result(instructions, setting, &mut covered);
        wrong.extend((obtained != expected.trim()).then(|| format!("{line}\n    got {obtained}")));
    }
    if wrong.is_empty() { Ok(covered) } else { Err(wrong.join("\n").into()) }
}

fn every_operation_has_a_line(paths: &[PathBuf]) -> Result<(), Failed> {
    let covered = paths.iter().map(|path| check(path)).collect::<Result<Vec<_>, _>>()?;
    let missing: Vec<_> = Op::ALL.iter().filter(|op| !covered.iter().any(|ops| ops.contains(op))).collect();
    if missing.is_empty() { Ok(()) } else { Err(format!("operations with no test: {missing:?}").into()) }
}

fn main() {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/interp/semantics")).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
    let mut trials: Vec<_> =
        paths.iter().cloned().map(|path| Trial::test(name(&path), move || check(&path).map(drop))).collect();
    trials.push(Trial::test("every_operation_has_a_line", move || every_operation_has_a_line(&paths)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
