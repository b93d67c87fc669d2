//! Each file of `corpus/miscompiles` fails on the releases that have its bug, and on no other. Those of `right/` are
//! compiled rightly, and must raise no alarm.

use laneproof_campaign::VerdictKind::{self, Crashed, Proved, Refuted, Tested, Unknown, Unsupported};
use laneproof_campaign::{Checker, Compiler, Limits, Settings, Step, Verdict, comment, comment_field};
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use std::path::Path;

/// Lines for a reader.
const REMARKS: [&str; 6] = ["why", "report", "witness", "confirmed-by", "note", "also-run"];
const FAILURES: [VerdictKind; 2] = [Refuted, Crashed];

struct Expectation {
    release: u32,
    inputs: usize,
    verdicts: &'static [VerdictKind],
}

/// The command and the expectations. Every comment above the code has to be understood.
fn header(text: &str, has_bug: bool) -> Result<(Vec<String>, Vec<Expectation>), Failed> {
    let (mut command, mut expectations) = (None, Vec::new());
    for line in text.lines().filter(|line| !line.is_empty()).take_while(|line| comment(line).is_some()) {
        let (key, value) = comment_field(line).ok_or(format!("`{line}` has no key"))?;
        let (inputs, verdicts): (_, &[_]) = match key {
            "wrong-on" => (Settings::default().inputs, &[Refuted]),
            "crashes-on" => (1, &[Crashed]),
            "right-on" => (2000, &[Proved, Tested]),
            "no-alarm-on" => (2000, &[Proved, Tested, Unknown, Unsupported]),
            "run" => {
                command = shlex::split(value).filter(|words| !words.is_empty());
                continue;
            }
            _ if REMARKS.contains(&key) => continue,
            _ => return Err(format!("`{key}` is no key of a header").into()),
        };
        for word in value.split(' ').filter(|_| value != "none") {
            let release = word.parse().map_err(|_| format!("`{word}` is no release"))?;
            expectations.push(Expectation { release, inputs, verdicts });
        }
    }
    if expectations.is_empty() || expectations.iter().any(|it| FAILURES.contains(&it.verdicts[0])) != has_bug {
        return Err("a file needs a release, and one that fails just if it shows a bug".into());
    }
    Ok((command.ok_or("it has no `run:` line")?, expectations))
}

fn check(path: &Path, has_bug: bool) -> Result<Completion, Failed> {
    let text = std::fs::read_to_string(path)?;
    let (command, expectations) = header(&text, has_bug)?;
    let mut completion = Completion::Completed;
    for Expectation { release, inputs, verdicts } in expectations {
        let command = [&[format!("{}-{release}", command[0])], &command[1..]].concat();
        let mut settings = Settings::default();
        settings.inputs = inputs;
        settings.budget.timeout *= 10;
        let checker = Checker::new(Compiler::new(&command, Limits::default())?, settings);
        let batch = checker.compile(&text)?;
        // The first function has the bug.
        for index in 0..if FAILURES.contains(&verdicts[0]) { 1 } else { batch.len().max(1) } {
            let checked = batch.check(index, &[])?;
            let Step { verdict, notes, .. } = checked.worst();
            // Without a run, nothing sees a fault in a pass after selection.
            let reason = if let Verdict::Unsupported(reason) = verdict { Some(reason) } else { None };
            let not_run = notes.iter().chain(reason).find(|it| it.contains("this CPU lacks") && it.contains("avx512"));
            match not_run.filter(|_| !has_avx512() && verdict.class().is_none()) {
                _ if verdicts.contains(&verdict.kind()) => {}
                Some(reason) => completion = Completion::ignored_with(reason),
                None => return Err(format!("@{} with {} is {verdict:?}", checked.name, command[0]).into()),
            }
        }
    }
    Ok(completion)
}

fn has_avx512() -> bool {
    std::fs::read_to_string("/proc/cpuinfo").unwrap().contains("avx512f")
}

fn a_misspelt_header_is_refused() -> Result<(), Failed> {
    let good = "; run: opt -O2\n; wrong-on: 19 22\n; right-on: 16\n";
    assert_eq!(header(good, true)?.1.len(), 3);
    for (right, wrong) in [("right-on", "rigth-on"), ("on: 16", "on 16"), ("19 22", "19,22"), ("19 22", "none")] {
        assert!(header(&good.replace(right, wrong), true).is_err(), "{wrong}");
    }
    Ok(())
}

fn main() {
    let mut trials = vec![Trial::test("a_misspelt_header_is_refused", a_misspelt_header_is_refused)];
    for (folder, has_bug) in [("../corpus/miscompiles", true), ("tests/right", false)] {
        for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().expect(folder) {
            let entry = entry.unwrap();
            trials.push(Trial::ignorable_test(entry.file_name().to_string_lossy(), move || {
                check(&entry.path(), has_bug)
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
