//! `laneproof reduce` against `llvm-reduce` driven by `laneproof validate`, one after the other on one core.
//!
//! Both run without undef inputs, which would slow each test of `llvm-reduce` far more than they slow `reduce`.
//! Arguments are parts of the names of the cases to run.

#[path = "../tests/triage/buried.rs"]
mod buried;

use laneproof_campaign::shell_words;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::time::Instant;

const LANEPROOF: &str = env!("CARGO_BIN_EXE_laneproof");
/// Both get the fewest of these inputs that show the bug, since a test that passes runs them all.
const INPUTS: [&str; 4] = ["256", "4096", "250000", "4000000"];

fn timed(command: &mut Command) -> (f64, Option<String>) {
    let start = Instant::now();
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    (start.elapsed().as_secs_f64(), output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into()))
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let folder = tempfile::tempdir().unwrap();
    let (script, result) = (folder.path().join("test.sh"), folder.path().join("result"));
    let (mut totals, mut compared, mut no_larger) = ([0.0; 2], 0, 0);
    println!("{:40} size  laneproof: size seconds  llvm-reduce: size seconds  ratio", "case");
    for case in
        buried::all().into_iter().filter(|case| wanted.is_empty() || wanted.iter().any(|part| case.name.contains(part)))
    {
        let file = folder.path().join(&case.name);
        fs::write(&file, &case.text).unwrap();
        let flags = |inputs: &str| {
            [&["--jobs", "1", "--disable-undef-input", "--inputs", inputs, "--"].map(String::from)[..], &case.command]
                .concat()
        };
        let validate = |inputs| {
            timed(Command::new(LANEPROOF).args(["validate", "--expect", "refuted"]).arg(&file).args(flags(inputs)))
        };
        let Some(flags) = INPUTS.into_iter().find(|inputs| validate(inputs).1.is_some()).map(flags) else {
            println!("{:40} is not refuted once buried", case.name);
            continue;
        };
        let (ours, reduced) = timed(Command::new(LANEPROOF).arg("reduce").arg(&file).args(&flags));
        let our_size = reduced.as_deref().and_then(buried::size);

        let test = format!(
            "exec {} validate --expect refuted \"$1\" {}",
            shell_words(&[LANEPROOF.into()]),
            shell_words(&flags)
        );
        fs::write(&script, format!("#!/bin/sh\n{test} >/dev/null 2>&1\n")).unwrap();
        fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
        // An older compiler cannot read what a newer llvm-reduce writes.
        let mut peer = Command::new(format!("llvm-reduce-{}", case.command[0].rsplit('-').next().unwrap()));
        peer.current_dir(folder.path()).arg("--test").arg(&script).arg("-o").arg(&result).arg(&file);
        if case.name.ends_with(".mir") {
            peer.args(case.command.iter().filter(|flag| flag.starts_with("-mtriple") || flag.starts_with("-mcpu")));
        }
        _ = fs::remove_file(&result);
        let (theirs, finished) = timed(&mut peer);
        let their_size = finished.and_then(|_| buried::size(&fs::read_to_string(&result).ok()?));

        let [a, b] = [our_size, their_size].map(|size| size.map_or("failed".into(), |size| size.to_string()));
        println!("{:40} {:4} {a:>16} {ours:7.2} {b:>18} {theirs:7.2} {:6.1}", case.name, case.size, theirs / ours);
        if our_size.is_some() && their_size.is_some() {
            (totals, compared) = ([totals[0] + ours, totals[1] + theirs], compared + 1);
            no_larger += usize::from(our_size <= their_size);
        }
    }
    let [ours, theirs] = totals;
    println!(
        "{compared} cases that both finished: {ours:.1} s against {theirs:.1} s, {:.1} times sooner; no larger in {no_larger}",
        theirs / ours
    );
}
