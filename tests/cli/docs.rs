//! Runs the `console` blocks of the docs. In their output, a line `...` stands for any lines.

use crate::shell;

const PAGES: [&str; 2] = ["README.md", "docs/command-line.md"];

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
        let text = std::fs::read_to_string(format!("{}/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        let sessions: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
        assert!(!sessions.is_empty(), "{page} has no commands");
        for session in sessions {
            let lines: Vec<&str> = session.lines().collect();
            let output = shell(lines[0], b"");
            let obtained: Vec<&str> = output.stdout.lines().collect();
            assert!(matches(&lines[1..], &obtained), "{page}: {}\n{}{}", lines[0], output.stdout, output.stderr);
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
    for command in ["run", "verify", "validate", "fuzz", "triage", "reduce", "combine", "targets"] {
        crate::expect(&format!("laneproof {command} --help"), "", 0, &format!("  laneproof {command} "));
    }
}
