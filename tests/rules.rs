//! `verify` and `run` on rule files.

use serde_json::{Value, json};
use std::process::Command;

const TRUNC: &str = "Name: low lane\nFor: W in {8, 16}\n%v = bitcast i(2*W) %x to <2 x i(W)>\n\
    %r = extractelement %v, 0\n=>\n%r = trunc %x\n";
const LEGACY: &str = "Name: legacy\n%r = fmin_legacy %x, %y\n=>\n%r = %r\n";

struct Rules(tempfile::TempDir);

impl Rules {
    fn new(text: &str) -> Rules {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("rules.opt"), text).unwrap();
        Rules(folder)
    }

    /// The exit status, standard output and standard error of a command line.
    fn run(&self, line: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_laneproof"));
        let output = command.args(shlex::split(line).unwrap()).current_dir(self.0.path()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    fn records(&self, flags: &str) -> (i32, Vec<Value>) {
        let (status, lines, _) = self.run(&format!("verify rules.opt --format json --timeout 120 {flags}"));
        (status, lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
    }
}

#[test]
fn the_table_shows_where_each_rule_holds() {
    let (status, text, _) = Rules::new(&format!("{TRUNC}{LEGACY}")).run("verify rules.opt --target all");
    let table: Vec<_> =
        text.lines().rev().take(3).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(table[2], "rule x86_64 aarch64 aarch64_be gfx6 gfx7 gfx8 gfx9 gfx10 gfx11 gfx12 intel-gpu");
    assert_eq!(table[1], format!("low lane proved proved refuted{}", " proved".repeat(8)));
    assert_eq!(table[0], format!("legacy n/a n/a n/a proved proved{}", " n/a".repeat(6)));
    assert!(text.contains(": proved: W in {8, 16}; every mode"), "{text}");
    assert!(text.contains("note: it holds if this alone is assumed: little-endian"), "{text}");
    assert_eq!(status, 1);
}

#[test]
fn a_target_without_the_operation_is_an_error_only_if_it_is_named() {
    let rules = Rules::new(LEGACY);
    for flags in ["", "--target all"] {
        let (status, records) = rules.records(flags);
        let targets: Vec<_> = records.iter().map(|record| record["target"].as_str().unwrap()).collect();
        assert_eq!((status, targets), (0, vec!["amdgcn:gfx6", "amdgcn:gfx7"]));
    }
    let (status, _, error) = rules.run("verify rules.opt --target amdgcn:fiji");
    assert!(status == 2 && error.contains("rules.opt:2:1: amdgcn:gfx8 has no fmin_legacy"), "{error}");
}

#[test]
fn json_lists_every_instance_and_mode() {
    let rules = Rules::new("For: T in {half, float}\n%r = x86_fmin T %x, %y\n=>\n%r = %r\n");
    let (status, records) = rules.records("--target x86_64 --mode daz");
    let modes = json!([
        { "instance": "T=half", "modes": [["daz"]] },
        { "instance": "T=float", "modes": [["daz"], ["ftz", "daz"]] },
    ]);
    assert_eq!((status, &records[0]["proved_for"]), (0, &modes));
}

#[test]
fn a_refutation_replays_on_its_instance_and_mode() {
    let rule = "Name: same name\nFor: T in {half, float}\nPre: K == 0x3800000000000000 || K == 1.0\n\
        %r = fcanonicalize T K\n=>\n%r = K\n";
    let rules = Rules::new(&format!("Name: same name\n%r = i8 0\n=>\n%r = 0\n{rule}"));
    let (status, records) = rules.records("--target x86_64");
    assert_eq!((status, &records[1]["instance"], &records[1]["mode"]), (1, &json!("T=float"), &json!(["ftz"])));
    assert_eq!(records[1]["rescued_by"], json!(["denormals on"]));
    let replay =
        |side: usize| rules.run(records[1]["replay"][side].as_str().unwrap().trim_start_matches("laneproof")).1;
    assert!(replay(0).contains("0x00000000"), "{}", replay(0));
    assert!(replay(1).contains("0x00400000"), "{}", replay(1));
}

#[test]
fn a_rule_that_cannot_apply_is_an_error_and_stops_no_other() {
    for (rule, message) in [
        ("Pre: C u< 0\n%r = add %x, C\n=>\n%r = 0\n", "the precondition of this rule can never hold"),
        ("%r = zext i8 %x to i8\n=>\n%r = %x\n", "no types fit this rule"),
    ] {
        let (status, text, error) = Rules::new(&format!("{rule}{TRUNC}")).run("verify rules.opt");
        assert!(status == 2 && error.contains(message) && text.contains("low lane: proved"), "{text}{error}");
    }
    assert_eq!(Rules::new("; nothing\n").run("verify rules.opt").0, 2);
    assert_eq!(Rules::new("%p = alloca i8\n=>\n%p = null\n").run("verify rules.opt").0, 3);
}
