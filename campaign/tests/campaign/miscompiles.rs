//! Each file of `corpus/miscompiles` fails on the releases that have its bug, and on no other.

use crate::{checker_with, verdicts};
use laneproof_campaign::{Limits, Settings};

fn check_files(prefix: &str) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus/miscompiles");
    let mut checks = 0;
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(PREFIXES.iter().any(|prefix| name.starts_with(prefix)), "no test takes {name}");
        if !name.starts_with(prefix) {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let header = |key: &str| text.lines().find_map(|line| line.get(2..)?.strip_prefix(key)).unwrap_or_default();
        let (tool, flags) = header("run: ").split_once(' ').unwrap();
        let expectations = [
            ("wrong-on: ", Settings::default().inputs, &["refuted"][..]),
            ("crashes-on: ", 1, &["crashed"]),
            ("right-on: ", 2000, &["proved", "tested"]),
        ];
        for (key, inputs, wanted) in expectations {
            for release in header(key).split(' ').filter(|release| release.parse::<u32>().is_ok()) {
                let got =
                    verdicts(&checker_with(&format!("{tool}-{release} {flags}"), Limits::default(), inputs), &text);
                assert!(wanted.contains(&got[0]), "{name} with {tool}-{release} is {}", got[0]);
                checks += 1;
            }
        }
    }
    assert!(checks > 0);
}

const PREFIXES: [&str; 5] = ["a64", "amdgpu", "gisel", "opt", "x86"];

#[test]
fn aarch64() {
    check_files("a64");
}

#[test]
fn amdgpu() {
    check_files("amdgpu");
}

#[test]
fn globalisel() {
    check_files("gisel");
}

#[test]
fn opt() {
    check_files("opt");
}

#[test]
fn x86() {
    check_files("x86");
}
