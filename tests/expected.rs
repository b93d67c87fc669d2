//! Each file in `cli/expected/` is a test. Its first line ends in `expect:`, the verdict and any flags of `verify`.

use libtest_mimic::{Arguments, Failed, Trial};
use std::path::Path;
use std::process::Command;

fn check(path: &Path) -> Result<(), Failed> {
    let text = std::fs::read_to_string(path)?;
    let (_, expected) = text.lines().next().and_then(|line| line.split_once(" expect: ")).ok_or("no `expect:`")?;
    let mut verify = Command::new(env!("CARGO_BIN_EXE_laneproof"));
    let output = verify
        .arg("verify")
        .arg(path)
        .args(["--timeout", "120", "--expect"])
        .args(expected.split_whitespace())
        .output()?;
    if output.status.success() {
        Ok(())
    } else {
        Err(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
    }
}

fn main() {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/expected")).unwrap();
    let trial =
        |entry: std::fs::DirEntry| Trial::test(entry.file_name().to_string_lossy(), move || check(&entry.path()));
    let trials = Vec::from_iter(entries.map(|entry| trial(entry.unwrap())));
    assert!(!trials.is_empty());
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
