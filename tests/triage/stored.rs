//! What release 0.1.0 stored opens whole. That release wrote the files of `stored/`, so none may be written anew.

use crate::{Desk, TAHITI, ran};
use laneproof_campaign::Finding;
use serde_json::Value;
use std::process::Command;

const GROUPS: usize = 9;

fn functions_done(desk: &Desk, folder: &str) -> u64 {
    let progress: Value = serde_json::from_str(&desk.read(&format!("{folder}/progress-1-1of1.json"))).unwrap();
    progress["counts"]["verdicts"].as_object().unwrap().values().map(|count| count.as_u64().unwrap()).sum()
}

/// The stored folders, as if this machine's `llc-22` had been tested.
fn with_campaigns() -> Desk {
    let (desk, about) = (Desk::with_stored(), ran(Command::new("llc-22").arg("--version")).out);
    let version = about.lines().find(|line| line.contains("LLVM version")).unwrap().trim();
    let manifest = desk.read("tahiti/campaign.json").replace("Debian LLVM version 22.1.8", version);
    desk.write("tahiti/campaign.json", manifest);
    desk
}

#[test]
fn campaigns_resume_with_their_counts_and_findings() {
    let desk = with_campaigns();
    let finding = desk.read("tahiti/findings/1-000000014.ll");
    for (folder, flags, done, status) in [
        ("tahiti", format!("--profile selects -- {TAHITI}"), 40, 1),
        ("built-in", "--cap 1".into(), 20, 0),
        ("rules", "--rules min.opt".into(), 10, 1),
    ] {
        // A count that no new check would give shows that the old ones are kept.
        let progress = format!("{folder}/progress-1-1of1.json");
        desk.write(&progress, desk.read(&progress).replace("\"verdicts\": {", "\"verdicts\": {\"marked\": 1000,"));
        for more in [2, 2, 4] {
            desk.run(&format!("fuzz --out {folder} --count {} {flags}", done + more), status);
            assert_eq!(functions_done(&desk, folder), 1000 + done + more, "{folder}");
        }
    }
    assert_eq!(desk.read("tahiti/findings/1-000000014.ll"), finding);
    assert!(desk.read("tahiti/campaign.json").contains("compiler build"));
    desk.run("fuzz --out built-in --count 30 --rules min.opt", 2);
}

#[test]
fn the_counts_of_an_unrecorded_build_are_not_merely_repeated() {
    let desk = with_campaigns();
    let fuzz = format!("fuzz --out tahiti --count 40 --profile selects -- {TAHITI}");
    let said = [(); 2].map(|()| desk.run(&fuzz, 1).err.contains("checked again"));
    assert_eq!((said, functions_done(&desk, "tahiti")), ([true, false], 40));
}

#[test]
fn findings_of_each_kind_keep_every_field() {
    let desk = Desk::with_stored();
    let files = ["findings", "rules/findings"].into_iter().flat_map(|folder| desk.path(folder).read_dir().unwrap());
    let texts: Vec<String> = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert_eq!(texts.len(), GROUPS);
    texts.iter().for_each(|text| assert_eq!(Finding::parse(text).unwrap().unwrap().to_string(), *text));
}

#[test]
fn findings_and_reports_replay_and_known_lists_silence_them() {
    let desk = Desk::with_stored();
    for (inputs, known, failures) in [
        ("tahiti rules findings --out out", "known.txt", 11),
        ("tahiti rules findings --out out", "reports/findings.jsonl", 11),
        ("reports --out out", "reports/findings.jsonl", GROUPS),
    ] {
        let said = desk.run(&format!("triage {inputs} --timeout 100 --known {known}"), 0).err;
        assert!(said.contains(&format!("failures: {failures},")) && desk.statuses().is_empty(), "{said}");
    }
}

#[test]
fn a_stored_line_silences_only_the_target_that_it_names() {
    let groups = Desk::with_stored().triage("tahiti findings/gfx1100.ll --known known-tahiti.jsonl");
    assert!(groups.len() > 1);
    groups.iter().for_each(|group| assert_eq!(group["known"], group["target"] == "amdgcn:gfx6", "{group}"));
}
