//! Campaigns, and the folders that they keep.

use crate::{Faulty, checker, verdicts};
use laneproof_campaign::{
    Campaign, Compiled, Counts, Error, Event, Finding, Result, Subject, Tried, VerdictKind, finding_files,
};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use tempfile::TempDir;

/// Fails on every tenth function, in one of two ways, and remembers what it was asked.
#[derive(Default)]
struct Numbers {
    name: &'static str,
    asked: Mutex<Vec<u64>>,
}

impl Subject for Numbers {
    fn identity(&self) -> BTreeMap<String, String> {
        [("compiler".into(), self.name.into())].into()
    }

    fn check(&self, _: u64, indices: &[u64], report: &mut dyn FnMut(Tried) -> Result<()>) -> Result<()> {
        for index in indices {
            self.asked.lock().unwrap().push(*index);
            let (mut tried, mut finding) = (Tried::default(), Finding::default());
            finding.class = if index % 20 == 0 { "wrong-value" } else { "zero-sign" }.into();
            (tried.verdict, tried.finding) =
                if index % 10 == 0 { (VerdictKind::Refuted, Some(finding)) } else { (VerdictKind::Proved, None) };
            report(tried)?;
        }
        Ok(())
    }
}

fn campaign(folder: &Path, count: u64) -> Campaign {
    let mut campaign = Campaign::new(folder);
    (campaign.count, campaign.batch, campaign.jobs, campaign.cap) = (Some(count), 7, 3, 1000);
    campaign
}

fn run(campaign: &Campaign, subject: &dyn Subject) -> Counts {
    campaign.run(subject, &|_| {}).unwrap()
}

fn contents(folder: &Path) -> Vec<String> {
    finding_files(folder).unwrap().unwrap().iter().map(|file| std::fs::read_to_string(file).unwrap()).collect()
}

#[test]
fn a_stopped_campaign_resumes_and_does_nothing_twice() {
    let (folder, subject) = (TempDir::new().unwrap(), Numbers::default());
    for _ in 0..4 {
        let campaign = campaign(folder.path(), 200);
        let stop_at_a_finding =
            |event: Event| _ = campaign.stop.fetch_or(matches!(event, Event::Found(..)), Ordering::Relaxed);
        assert!(campaign.run(&subject, &stop_at_a_finding).unwrap().functions() < 200);
    }
    let counts = run(&campaign(folder.path(), 200), &subject);
    assert_eq!((counts.functions(), counts.findings, contents(folder.path()).len()), (200, 20, 20));
    let mut asked = subject.asked.into_inner().unwrap();
    asked.sort_unstable();
    assert_eq!(asked, Vec::from_iter(0..200));
}

#[test]
fn work_that_a_kill_forgot_repeats_no_finding() {
    let folder = TempDir::new().unwrap();
    run(&campaign(folder.path(), 100), &Numbers::default());
    let before = contents(folder.path());
    std::fs::remove_file(folder.path().join("progress-0-1of1.json")).unwrap();
    assert_eq!(run(&campaign(folder.path(), 100), &Numbers::default()).findings, 10);
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn shards_cover_every_function_once() {
    let (folder, subject) = (TempDir::new().unwrap(), Numbers::default());
    for shard in 0..3 {
        let mut campaign = campaign(folder.path(), 101);
        campaign.shard = (shard, 3);
        run(&campaign, &subject);
    }
    let mut asked = subject.asked.into_inner().unwrap();
    asked.sort_unstable();
    assert_eq!((asked, contents(folder.path()).len()), (Vec::from_iter(0..101), 11));
}

#[test]
fn caps_what_looks_alike_and_skips_classes() {
    let folder = TempDir::new().unwrap();
    for count in [200, 400] {
        let mut campaign = campaign(folder.path(), count);
        (campaign.cap, campaign.skip) = (3, vec!["zero-sign".into()]);
        let counts = run(&campaign, &Numbers::default());
        assert_eq!(
            (counts.findings, counts.classes["wrong-value"], counts.classes["zero-sign"]),
            (3, count / 20, count / 20)
        );
    }
    assert!(contents(folder.path()).iter().all(|text| text.contains("wrong-value")));
}

#[test]
fn refuses_another_campaign_or_format() {
    let folder = TempDir::new().unwrap();
    run(&campaign(folder.path(), 1), &Numbers::default());
    let refusal = |subject: &Numbers| match campaign(folder.path(), 1).run(subject, &|_| {}) {
        Err(Error::Usage(message)) => message,
        other => panic!("{other:?}"),
    };
    assert!(refusal(&Numbers { name: "other", ..Numbers::default() }).contains("holds another campaign"));
    std::fs::write(folder.path().join("campaign.json"), r#"{"format": 2, "subject": 5}"#).unwrap();
    assert!(refusal(&Numbers::default()).contains("format 2"));
}

#[test]
fn a_finding_keeps_any_text() {
    let mut finding = Finding::default();
    finding.command = vec!["my llc".into(), "-passes=a<b>;'c'".into(), "$HOME\n#".into()];
    finding.input = vec!["<1, 2>".into(), "a=00ff".into()];
    finding.rules = "Name: x\n  %r = add %x, 0\n\n; class: not a field\n=>".into();
    for program in ["; note: mine\ndefine void @f() {\n  ret void\n}\n", "---\nname: f\n...\n"] {
        finding.program = program.into();
        for ending in ["\r\n", "\r"] {
            assert_eq!(Finding::parse(&finding.to_string().replace('\n', ending)).unwrap().as_ref(), Some(&finding));
        }
        assert_eq!(Finding::parse(program).unwrap(), None);
    }
    assert!(Finding::parse("; laneproof-finding: 2\n").is_err());
}

#[test]
fn finds_the_same_whatever_the_jobs_and_each_finding_replays_alone() {
    let faulty = Faulty::editing("opt-22", "s/ = add / = sub /; s/ = xor / = or /");
    let checker = checker(&faulty.path());
    let found = [(1, 100), (3, 17)].map(|(jobs, batch)| {
        let folder = TempDir::new().unwrap();
        let mut campaign = campaign(folder.path(), 100);
        (campaign.jobs, campaign.batch, campaign.seed) = (jobs, batch, Some(5));
        run(&campaign, &Compiled::new(&checker, &[laneproof_generator::Profile::Tiny]).unwrap());
        contents(folder.path())
    });
    assert!(!found[0].is_empty());
    assert_eq!(found[0], found[1]);
    for text in &found[0] {
        let finding = Finding::parse(text).unwrap().unwrap();
        assert_eq!(verdicts(&crate::checker(&finding.command.join(" ")), text), ["refuted"]);
    }
}
