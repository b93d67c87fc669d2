//! The exit status of a campaign.

use crate::{Desk, LANEPROOF, ran};
use std::process::Command;

const FUZZ: &str = "fuzz --out night --seed 1 --count 20 --profile tiny --timeout 100";
const REFUSE: &str = "case \"$text\" in *define*) echo 'error: not today' >&2; exit 1; esac";

#[test]
fn a_folder_notices_a_rebuilt_compiler_or_baseline() {
    for compilers in ["-- sh ./opt", "--baseline ./opt -- opt-22"] {
        let (desk, fuzz) = (Desk::new(), format!("{FUZZ} {compilers} -passes=verify"));
        let build = |line: &str| {
            // Written by a child, since a file that another thread's fork holds open for writing cannot be run.
            let write = "printf '#!/bin/sh\\n%s\\nexec opt-22 \"$@\"\\n' \"$0\" > opt; chmod +x opt";
            assert_eq!(ran(Command::new("sh").current_dir(desk.path("")).args(["-c", write, line])).status, 0);
        };
        for _ in 0..2 {
            build("# one");
            desk.run(&fuzz, 0);
        }
        build("# two");
        assert!(desk.run(&fuzz, 2).err.contains("has been rebuilt"));
    }
}

#[test]
fn a_campaign_that_checked_little_is_undecided() {
    let desk = Desk::new();
    desk.write_compiler("opt", "opt-22", REFUSE);
    for _ in 0..2 {
        let said = desk.run(&format!("{FUZZ} -- sh ./opt -passes=verify"), 3).err;
        assert!(
            said.contains("20 of 20 functions got no verdict; the commonest reason, 20 times: error: not today"),
            "{said}"
        );
    }
    assert!(desk.run("fuzz --out none --count 0", 3).err.contains("no function was checked"));
    desk.write("amdgpu.opt", "Pre: target(amdgcn:gfx6)\n%r = add i8 %x, 0\n=>\n%r = %x\n");
    assert!(
        desk.run("fuzz --out idle --count 9 --rules amdgpu.opt --target x86_64", 3).err.contains("no combine fired")
    );
}

#[test]
fn a_compile_error_that_the_baseline_lacks_is_a_finding() {
    let desk = Desk::new();
    desk.write_compiler("opt", "opt-22", REFUSE);
    let found = desk.run(&format!("{FUZZ} --cap 1 --baseline opt-22 -- sh ./opt -passes=verify"), 1).out;
    assert!(found.contains("not today"), "{found}");
    assert_eq!(desk.triage("night")[0]["class"], "crash");
}

#[test]
fn a_compile_error_does_not_pass_without_its_baseline() {
    let desk = Desk::new();
    desk.write_compiler("opt", "opt-22", REFUSE);
    desk.run(&format!("{FUZZ} --cap 1 --baseline opt-22 -- sh ./opt -passes=verify"), 1);
    let file = desk.path("night/findings").read_dir().unwrap().next().unwrap().unwrap().path();
    let text = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, text.replace("baseline: opt-22", "baseline: ./gone")).unwrap();
    let said = desk.run("triage night --out out", 2).err;
    assert!(said.contains("no-compiler") && said.contains("replays only with its baseline `./gone`"), "{said}");
}

#[test]
fn a_failed_write_ends_a_campaign_with_an_error() {
    let desk = Desk::with_stored();
    for flags in ["--rules min.opt --seed 1 --count 50", "--count 50 -- opt-22 -passes=verify"] {
        _ = std::fs::remove_dir_all(desk.path("night"));
        // A limit on the size of files stands in for a full disk.
        let limited = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" fuzz --out night {flags}");
        let ran = ran(Command::new("sh").current_dir(desk.path("")).args(["-c", &limited, LANEPROOF]));
        assert!(ran.status == 2 && ran.err.contains("File too large"), "{}", ran.err);
        assert_eq!(desk.path("night/findings").read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_crash_at_its_cap_costs_one_call() {
    let desk = Desk::new();
    let crash = "name=$(printf '%s\\n' \"$text\" | sed -n 's/^define.*\\(@f[0-9]*[13579]\\)(.*/\\1/p' | head -1)\n\
        echo >> calls; [ -z \"$name\" ] || { echo \"Running pass 'P' on function '$name'\" >&2; kill -SEGV $$; }";
    desk.write_compiler("opt", "opt-22", crash);
    let said = desk.run(&format!("{FUZZ} --jobs 1 --cap 2 -- sh ./opt -passes=verify"), 1).err;
    assert!(said.contains("10 crashed") && said.contains("10  crash") && said.contains("2 findings kept"), "{said}");
    // Narrowing takes three for each crash.
    assert!(desk.read("calls").len() < 20, "{}", desk.read("calls").len());
}

#[test]
fn a_steered_campaign_keeps_what_reached_something_new_and_recalls_it() {
    let desk = Desk::new();
    let reached = |count: u32| {
        let said = desk
            .run(&format!("fuzz --out night --count {count} --profile tiny --steer 50 -- opt-22 -passes=verify"), 0)
            .err;
        said.lines().find_map(|line| line.split_once(" opcodes and pairs")?.0.parse::<u32>().ok()).unwrap()
    };
    let (first, again, later) = (reached(20), reached(20), reached(60));
    assert!(0 < first && first == again && again < later, "{first}, {again}, {later}");
    assert!((1..60).contains(&desk.path("night/reached").read_dir().unwrap().count()));
}
