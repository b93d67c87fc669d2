//! What lets a run pass, and what it leaves for a CI service.

use crate::Desk;

const WRONG: &str = "$ROOT/examples/llvm/legacy-min.ll";
const TAHITI: &str = "llc-22 -mtriple=amdgcn-- -mcpu=tahiti";

#[test]
fn a_baseline_has_flags_of_its_own() {
    let desk = Desk::with(&[]);
    let validate = |baseline: &str| format!("laneproof validate {WRONG} --baseline '{baseline}' -- {TAHITI}");
    desk.expect(&validate("-mcpu=gfx900"), 1, "with `llc-22 -mcpu=gfx900` it is proved");
    desk.expect(&validate("llc-22 -mcpu gfx900"), 1, "it is proved");
    desk.expect(&validate("llc-22 -verify-machineinstrs"), 0, "1 unchanged with llc-22 -verify-machineinstrs");
    desk.expect(&validate("-no-such-flag"), 2, "rejects its flags");
}

#[test]
fn a_known_failure_is_shown_and_does_not_fail() {
    let desk = Desk::with(&[
        ("named", "# filed\r\nllvm/legacy-min.ll: f # since 19\n"),
        (
            "others",
            "legacy-min.ll: g\nmin.ll: f\nlegacy-min.ll: f on x86_64\nlegacy-min.ll: f on amdgcn:gfx6: crashed\n",
        ),
        ("bad", "\nwhat\n"),
    ]);
    let validate = |flags: &str| format!("laneproof validate {WRONG} {flags} -- {TAHITI}");
    let save = format!(
        "{} > text; {} > json; laneproof triage {WRONG} --out reports -- {TAHITI} > ids",
        validate(""),
        validate("--format json")
    );
    desk.expect(&save, 1, "groups: 1");
    for known in ["named", "text", "json", "ids"] {
        desk.expect(&validate(&format!("--known {known}")), 0, "refuted (known)");
    }
    desk.expect(&format!("echo 0123456789ab >> others; {}", validate("--known others")), 1, "refuted: ");
    desk.expect(&validate("--known bad"), 2, "bad:2:1: expected");
}

#[test]
fn a_class_or_a_latent_stage_can_be_skipped() {
    let desk = Desk::with(&[("add.ll", "define i8 @f(i8 %a, i8 %b) {\n%r = add nsw i8 %a, %b\nret i8 %r\n}")]);
    let add = |flags| format!("laneproof validate add.ll --inputs 50 {flags} -- llc-22 -mtriple=aarch64 -global-isel");
    desk.expect(&add("--skip undef"), 1, "refuted: legalizer");
    desk.expect(&add("--skip latent"), 0, "refuted (skipped): legalizer");
    desk.expect(&format!("laneproof validate {WRONG} --skip latent -- {TAHITI}"), 1, "refuted: ");
    let records = desk.records(&format!("laneproof validate {WRONG} --skip wrong-value --format json -- {TAHITI}"), 0);
    assert_eq!(records[0]["skipped"], true);
}

#[test]
fn a_floor_replaces_failing_on_any_function_without_an_answer() {
    let opaque = "define void @\"a<b>&\"() {\ncall void asm sideeffect \"\", \"\"()\nret void\n}\n";
    let desk = Desk::with(&[("t.ll", &format!("{opaque}define void @f() {{\nret void\n}}\n"))]);
    let validate =
        |flags: &str| format!("laneproof validate t.ll --summary s.json --junit j.xml {flags} -- opt-22 -O1");
    desk.expect(&validate(""), 3, "1 of 2 functions have no answer");
    desk.expect(&validate("--answered 51"), 3, "only 50.0% of the functions");
    assert!(desk.read("j.xml").contains(r#"tests="3" failures="1" errors="0" skipped="1""#));
    desk.expect(&validate("--answered 50"), 0, "1 proved");
    let summary: serde_json::Value = serde_json::from_str(&desk.read("s.json")).unwrap();
    assert!(summary["status"] == 0 && summary["answered"] == 50.0 && summary["verdicts"]["proved"] == 1, "{summary}");
    let page = desk.read("j.xml");
    assert!(page.contains(r#"tests="2" failures="0""#) && page.contains("a&lt;b&gt;&amp;"), "{page}");
    desk.expect(&format!("laneproof validate {WRONG} --answered 0 -- {TAHITI}"), 1, "refuted");
    desk.expect("laneproof validate t.ll --junit no/j.xml -- opt-22 -O1", 2, "cannot write no/j.xml");
}

#[test]
fn a_campaign_writes_its_totals_and_findings() {
    let desk = Desk::with(&[]);
    let fuzz =
        format!("laneproof fuzz --out found --seeds {WRONG} --count 20 --summary s.json --junit j.xml -- {TAHITI}");
    desk.expect(&fuzz, 1, "20 functions");
    let summary: serde_json::Value = serde_json::from_str(&desk.read("s.json")).unwrap();
    assert!(summary["functions"] == 20 && summary["status"] == 1, "{summary}");
    assert_eq!(summary["findings"], desk.read("j.xml").matches("<failure ").count());
}
