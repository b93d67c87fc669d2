//! A value check from outside for every row of AMDGPU's arithmetic.

use super::{llc, unproved};
use laneproof_mir as mir;
use std::collections::BTreeMap;

const SELECTED: &str = include_str!("rows-selected.ll");
const STATED: &str = include_str!("rows-stated.ll");

struct Case {
    cpu: &'static str,
    row: &'static str,
    /// The machine code in the comment, if there is any.
    body: Vec<&'static str>,
    name: &'static str,
    text: &'static str,
}

fn cases(file: &'static str) -> Vec<Case> {
    let case = |text: &'static str| {
        let mut comments = text.lines().map_while(|line| line.strip_prefix("; "));
        let (cpu, row) = comments.next().unwrap().split_once(' ').unwrap();
        let name = text.split_once('@').unwrap().1.split_once('(').unwrap().0;
        Case { cpu, row, body: comments.collect(), name, text }
    };
    file.split("\n\n").skip(1).map(case).collect()
}

/// Whether a line of `body` is the instruction of `row`, in any encoding.
fn uses(body: &str, row: &str) -> bool {
    let (name, variant) = row.split_once('+').unwrap_or((row, ""));
    let is_encoding = |rest: &str| {
        rest.is_empty() || rest.strip_prefix('_').is_some_and(|it| it.starts_with(char::is_lowercase) || it == "PSEUDO")
    };
    let is_clamped =
        |line: &str| ["1", "-1"].contains(&line.split(", implicit").next().unwrap().rsplit(", ").next().unwrap());
    let names_it = |line: &&str| line.split(' ').any(|word| word.strip_prefix(name).is_some_and(is_encoding));
    body.lines().filter(names_it).any(|line| variant != "clamp" || is_clamped(line))
}

/// Proves each case against the MIR that `lower` gives for all the cases of a processor.
fn prove(file: &'static str, lower: impl Fn(&str, &str, &[Case]) -> String) {
    let mut by_cpu = BTreeMap::<_, Vec<Case>>::new();
    cases(file).into_iter().for_each(|case| by_cpu.entry(case.cpu).or_default().push(case));
    let mut failures = Vec::new();
    for (cpu, cases) in by_cpu {
        let (target, source) =
            (format!("amdgcn:{cpu}"), cases.iter().map(|case| case.text).collect::<Vec<_>>().join("\n"));
        let output = lower(&target, &source, &cases);
        let module = mir::read(&output).unwrap();
        for case in &cases {
            let body = output[module.find(case.name).unwrap().span.clone()].split_once("\nbody:").unwrap().1;
            assert!(uses(body, case.row), "{} is not in{body}", case.row);
            assert!(!case.row.ends_with("+gfx6") || cpu == "tahiti");
        }
        failures.extend(unproved(mir::read_selected, &source, &output, &target, 22));
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn each_row_refines_the_ir_that_it_is_selected_for() {
    prove(SELECTED, |target, source, _| llc(22, target, "-stop-after=finalize-isel", source));
}

#[test]
fn each_row_refines_its_pseudocode() {
    prove(STATED, |_, source, cases| {
        let ir: String = source.lines().map(|line| format!("  {line}\n")).collect();
        let document =
            |case: &Case| format!("---\nname: {}\nbody: |\n{}\n  SI_RETURN\n", case.name, case.body.join("\n"));
        format!("--- |\n  target triple = \"amdgcn\"\n{ir}{}", cases.iter().map(document).collect::<String>())
    });
}

#[test]
fn no_row_is_left_out() {
    let checked: Vec<&str> = [SELECTED, STATED].into_iter().flat_map(cases).map(|case| case.row).collect();
    let mut rows = mir::amdgpu_rows();
    assert!(!rows.is_empty());
    rows.retain(|names| !names.iter().any(|name| checked.contains(&&name[..])));
    assert!(rows.is_empty(), "no test reaches {rows:?}");
}
