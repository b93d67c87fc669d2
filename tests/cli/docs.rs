//! Runs the `console` blocks of the docs. In their output, a line `...` stands for any lines. A command exits
//! with the status that `echo $?` shows after it, or else with that of the verdict that it shows.

use crate::shell;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const PAGES: &[&str] = &[
    "README.md",
    "docs/campaigns.md",
    "docs/command-line.md",
    "docs/fuzzing.md",
    "docs/mir.md",
    "docs/reviewing.md",
    "docs/rules.md",
    "docs/triage.md",
    "docs/validate.md",
];

const ECHO: &str = "echo $?\n";

/// As `docs/command-line.md` states it.
fn status_of(shown: &[&str]) -> i32 {
    let shows = |marks: &[&str]| shown.iter().any(|line| marks.iter().any(|mark| line.contains(mark)));
    if shows(&[": refuted", ": crashed", "undefined behaviour at line"]) {
        1
    } else if shows(&[": unknown", ": unsupported"]) {
        3
    } else {
        0
    }
}

fn matches(expected: &[&str], obtained: &[&str]) -> bool {
    match expected.split_first() {
        None => obtained.is_empty(),
        Some((&"...", rest)) => (0..=obtained.len()).any(|skipped| matches(rest, &obtained[skipped..])),
        Some((line, rest)) => obtained.first() == Some(line) && matches(rest, &obtained[1..]),
    }
}

#[test]
fn the_commands_in_the_docs_print_what_the_docs_show() {
    for page in PAGES {
        let text = std::fs::read_to_string(format!("{ROOT}/{page}")).unwrap();
        let desk = tempfile::tempdir().unwrap();
        for folder in ["corpus", "examples"] {
            std::os::unix::fs::symlink(format!("{ROOT}/{folder}"), desk.path().join(folder)).unwrap();
        }
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        let sessions: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
        assert!(!sessions.is_empty(), "{page} has no commands");
        let mut sessions = sessions.into_iter().peekable();
        while let Some(session) = sessions.next() {
            let echoed =
                sessions.next_if(|next| next.starts_with(ECHO)).map(|next| next[ECHO.len()..].parse().unwrap());
            let lines: Vec<&str> = session.lines().collect();
            let output = shell(&format!("cd {} && {}", desk.path().display(), lines[0]), b"");
            let obtained: Vec<&str> = output.stdout.lines().collect();
            let status = echoed.unwrap_or_else(|| status_of(&lines[1..]));
            let ran = output.status == Some(status) && !output.stderr.contains("error");
            assert!(
                ran && matches(&lines[1..], &obtained),
                "{page}: {} exits with {:?}, and should with {status}\n{}{}",
                lines[0],
                output.status,
                output.stdout,
                output.stderr
            );
        }
    }
}

#[test]
fn the_lit_example_passes() {
    let output = tempfile::tempdir().unwrap();
    let lit = "\"$(llvm-config-22 --bindir)/lit\"";
    crate::expect(&format!("{lit} -Doutput={} examples/lit", output.path().display()), "", 0, "Passed: 1");
}

#[test]
fn every_command_has_an_example_and_a_manual_page() {
    let folder = tempfile::tempdir().unwrap();
    crate::expect(&format!("laneproof manual {0} && ls {0}", folder.path().display()), "", 0, "laneproof-verify.1");
    crate::expect("laneproof completions bash", "", 0, "--disable-undef-input");
    for command in ["run", "verify", "infer", "validate", "fuzz", "triage", "reduce", "combine", "targets"] {
        crate::expect(&format!("laneproof {command} --help"), "", 0, &format!("  laneproof {command} "));
    }
}
