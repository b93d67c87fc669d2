//! The input files, the output folder, and what befalls them.

use crate::rules::FIVE_WRONG_RULES;
use crate::{Desk, LANEPROOF, ran};
use serde_json::{Value, json};
use std::process::{Command, Stdio};
use std::time::Instant;

const FUZZ: &str = "fuzz --rules wrong.opt --seed 1 --count 400";

fn with_campaign() -> Desk {
    let desk = Desk::new();
    desk.write("wrong.opt", FIVE_WRONG_RULES);
    desk.run(&format!("{FUZZ} --out night"), 1);
    desk
}

fn ids(groups: &[Value]) -> Vec<&str> {
    let mut ids: Vec<&str> = groups.iter().map(|group| group["id"].as_str().unwrap()).collect();
    ids.sort_unstable();
    ids
}

#[test]
fn shards_merge_into_the_groups_of_one_campaign() {
    let desk = with_campaign();
    (1..=3).for_each(|shard| _ = desk.run(&format!("{FUZZ} --shard {shard}/3 --out shards/{shard}"), 1));
    let (whole, merged) = (desk.triage("night"), desk.triage("shards shards/1"));
    assert_eq!(ids(&whole), ids(&merged));
    assert_eq!(ids(&whole).len(), 5);
}

#[test]
fn only_new_groups_fail_the_run() {
    let desk = with_campaign();
    let groups = desk.triage("night");
    let (first, rest) =
        (groups[0]["id"].as_str().unwrap(), groups[1..].iter().map(Value::to_string).collect::<Vec<_>>());
    desk.write("known.txt", format!("\u{feff}# filed\r\n{first} the tracker has it\r\n"));
    let known: Vec<_> = desk.triage("night --known known.txt").iter().map(|group| group["known"] == true).collect();
    assert_eq!(known, [true, false, false, false, false]);
    desk.write("known.txt", format!("{first}\n{}\n", rest.join("\n")));
    desk.run("triage night --out out --known known.txt", 0);
    desk.write("known.txt", "\nno id\n");
    assert!(desk.run("triage night --out out --known known.txt", 2).err.contains("known.txt:2:1"));
}

#[test]
fn bad_files_are_listed_and_stop_nothing() {
    let desk = with_campaign();
    let files: [(&str, &[u8]); 5] = [
        ("more/a-binary.ll", b"\xff\xfe"),
        ("more/b-broken.ll", b"define i8 @f( {"),
        ("more/c-bytes", b"\x01\x02"),
        ("more/d-newer.ll", b"; laneproof-finding: 99\n"),
        ("more/e-right.ll", b"define i8 @f(i8 %x) {\n ret i8 %x\n}"),
    ];
    files.iter().for_each(|(name, bytes)| desk.write(name, bytes));
    assert_eq!(desk.triage("more night").len(), 5);
    let statuses: Vec<Value> = desk.lines("out/skipped.jsonl").iter().map(|line| line["status"].clone()).collect();
    assert_eq!(json!(statuses), json!(["unreadable", "unreadable", "unreadable", "unreadable", "undecided"]));
    files.iter().for_each(|(name, bytes)| assert_eq!(std::fs::read(desk.path(name)).unwrap(), *bytes));
    desk.write("more/f-elsewhere.ll", "; laneproof-finding: 1\n; run: ./gone/llc\n\ndefine void @f() {\n ret void\n}");
    assert!(desk.run("triage more night --out out --compiler-timeout 9", 2).err.contains("no-compiler: 1"));
    assert_eq!(desk.lines("out/findings.jsonl").len(), 5);
    desk.run("triage absent --out out", 2);
    desk.run("triage out/groups --out out", 2);
}

#[test]
fn fixed_rules_leave_no_group() {
    let desk = with_campaign();
    desk.triage("night");
    desk.write("right.opt", "%r = add %x, 0\n=>\n%r = %x\n");
    desk.run("triage night --rules right.opt --out out", 0);
    assert_eq!(
        (desk.read("out/findings.jsonl").as_str(), desk.path("out/groups").read_dir().unwrap().count()),
        ("", 0)
    );
    assert!(desk.lines("out/skipped.jsonl").iter().all(|line| line["reason"] == "it no longer fails"));
}

#[test]
fn a_kill_at_any_moment_leaves_a_folder_that_opens() {
    let desk = with_campaign();
    let start = Instant::now();
    let groups = desk.triage("night");
    let (time, whole) = (start.elapsed(), desk.read("out/findings.jsonl"));
    for step in 0..24 {
        if step % 2 == 0 {
            _ = std::fs::remove_dir_all(desk.path("out"));
        }
        let mut child =
            desk.command("triage night --out out").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // The writing comes last, so half of the kills wait for it to start.
        while step % 2 == 0 && !desk.path("out/groups").exists() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        std::thread::sleep(if step % 2 == 0 {
            std::time::Duration::from_millis(step.into())
        } else {
            time * step / 24
        });
        child.kill().and_then(|()| child.wait()).unwrap();
        if desk.path("out/findings.jsonl").exists() {
            assert_eq!(desk.read("out/findings.jsonl"), whole);
            groups.iter().for_each(|group| assert!(desk.read(&desk.file_of(group, "report")).ends_with(".\n")));
        }
        assert!(!desk.path("out/index.html").exists() || desk.read("out/index.html").ends_with("</html>"));
    }
    assert_eq!(desk.triage("night"), groups);
}

#[test]
fn a_failed_write_is_an_error_that_names_the_file() {
    let desk = with_campaign();
    desk.triage("night");
    let page = desk.read("out/index.html");
    // A limit on the size of files stands in for a full disk.
    let limited = "trap '' XFSZ; ulimit -f 16; exec \"$0\" triage night --out out";
    let ran = ran(Command::new("sh").current_dir(desk.path("")).args(["-c", limited, LANEPROOF]));
    assert!(ran.status == 2 && ran.err.contains("out/") && ran.err.contains("File too large"), "{}", ran.err);
    assert_eq!(desk.read("out/index.html"), page);
}
