//! `laneproof validate` and `laneproof fuzz`, as a user runs them.

use laneproof_campaign::{Finding, finding_files};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use tempfile::TempDir;

const MISSING_FNEG: &str = "corpus/miscompiles/amdgpu-legacy-min-missing-fneg.ll";
const ZERO_TIE: &str = "corpus/miscompiles/gisel-select-legacy-min-zero.mir";
const TAHITI: &str = "-mtriple=amdgcn-- -mcpu=tahiti";
const WRONG_RULE: &str = "Name: add-is-or\n%r = add %x, %y\n=>\n%r = or %x, %y\n";

fn laneproof(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_laneproof"));
    command.args(line.split_whitespace());
    // SAFETY: a plain system call. A shell's background job ignores SIGINT, and laneproof would keep to that.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        })
    };
    command
}

/// The exit status, the JSON lines and standard error.
fn run(line: &str) -> (i32, Vec<Value>, String) {
    let output = laneproof(&line.replacen(' ', " --format json ", 1)).output().unwrap();
    let records = output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    (output.status.code().unwrap(), records, String::from_utf8(output.stderr).unwrap())
}

fn findings(folder: &Path) -> Vec<Finding> {
    finding_files(folder).unwrap().unwrap().iter().map(|file| Finding::read(file).unwrap().unwrap()).collect()
}

#[test]
fn validate_gives_a_record_and_a_status_for_each_verdict() {
    let cases = [
        (format!("llc-22 {TAHITI}"), 1, "refuted", "finalize-isel"),
        (format!("llc-16 {TAHITI}"), 0, "proved", "finalize-isel"),
        (format!("llc-16 {TAHITI} -stop-after=si-fold-operands"), 0, "proved", "si-fold-operands"),
        ("opt-22 -passes=instcombine".into(), 0, "proved", "opt"),
        ("llc-22 -mtriple=x86_64".into(), 0, "proved", "finalize-isel"),
    ];
    for (compiler, status, verdict, stage) in cases {
        let (got, records, _) = run(&format!("validate {MISSING_FNEG} --inputs 1000 -- {compiler}"));
        let [record] = &records[..] else { panic!("{compiler}: {records:?}") };
        assert_eq!((got, &record["verdict"], &record["stage"]), (status, &verdict.into(), &stage.into()), "{compiler}");
        assert!(record["file"] == MISSING_FNEG && record["name"] == "f" && record["seconds"].is_f64());
    }
    assert_eq!(run(&format!("validate {MISSING_FNEG} -- llc-22 -mtriple=mips64")).0, 3);
    assert_eq!(run(&format!("validate {MISSING_FNEG} --expect refuted -- llc-22 {TAHITI}")).0, 0);
    assert_eq!(run(&format!("validate {MISSING_FNEG} --expect refuted -- llc-16 {TAHITI}")).0, 1);
    // Code that is proved counts as tested only if it also ran.
    assert_eq!(run(&format!("validate {MISSING_FNEG} --inputs 99 --expect tested -- llc-22 -mtriple=x86_64")).0, 0);
    assert_eq!(run(&format!("validate {MISSING_FNEG} --expect tested -- llc-16 {TAHITI}")).0, 1);
}

#[test]
fn verify_and_run_read_selected_instructions() {
    let folder = TempDir::new().unwrap();
    let [ll, mir] = ["f.ll", "f.mir"].map(|name| folder.path().join(name).display().to_string());
    let source = |op: &str| format!("define i32 @f(i32 %x, i32 %y) {{\n  %r = {op} i32 %x, %y\n  ret i32 %r\n}}\n");
    for triple in ["x86_64", "aarch64"] {
        std::fs::write(&ll, source("sub")).unwrap();
        let flags = [&format!("-mtriple={triple}"), "-stop-after=finalize-isel", &ll, "-o", &mir];
        assert!(Command::new("llc-22").args(flags).status().unwrap().success());
        let output = laneproof(&format!("run {mir} 50 8")).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("42"), "{triple}: {output:?}");
        assert_eq!(run(&format!("verify {ll} --against {mir}")).0, 0, "{triple}");
        assert_eq!(run(&format!("verify {mir} --against {mir}")).0, 0, "{triple}");
        std::fs::write(&ll, source("add")).unwrap();
        assert_eq!(run(&format!("verify {ll} --against {mir}")).0, 1, "{triple}");
    }
}

#[test]
fn bad_usage_exits_with_2_and_no_verdict() {
    let folder = TempDir::new().unwrap();
    let fuzz = format!("fuzz --out {} --count 5", folder.path().join("out").display());
    for line in [
        format!("validate {MISSING_FNEG}"),
        format!("validate {MISSING_FNEG} -- no-such-compiler"),
        format!("validate {MISSING_FNEG} -- opt-22 -passes=nonsense"),
        format!("validate {MISSING_FNEG} --target aarch64 -- llc-22"),
        format!("validate {MISSING_FNEG} --baseline opt-16 -- llc-22"),
        "validate no-such-file.ll -- opt-22".into(),
        format!("{fuzz} -- opt-22 -passes=nonsense"),
        format!("{fuzz} -- llc-22 -mtriple=mips64"),
        format!("{fuzz} --skip nonsense"),
    ] {
        let (status, records, errors) = run(&line);
        assert!(status == 2 && records.is_empty() && errors.contains("error"), "{line}: {status} {errors}");
    }
    assert!(!folder.path().join("out").exists(), "a mistyped flag must not claim the folder");
}

#[test]
fn a_baseline_fails_only_on_what_it_got_right() {
    assert_eq!(run(&format!("validate {MISSING_FNEG} --baseline llc-16 -- llc-19 {TAHITI}")).0, 1);
    let combiner = "-run-pass=amdgpu-postlegalizer-combiner";
    assert_eq!(run(&format!("validate {ZERO_TIE} -- llc-19 {TAHITI} {combiner}")).0, 1);
    let (status, records, errors) =
        run(&format!("validate {ZERO_TIE} --baseline llc-16 -- llc-19 {TAHITI} {combiner}"));
    assert!(status == 0 && records.is_empty() && errors.contains("with llc-16"), "{errors}");
}

#[test]
fn mutated_seeds_find_a_bug_whose_finding_replays() {
    let folder = TempDir::new().unwrap();
    let fuzz = format!("fuzz --out {} --count 30 --seeds {MISSING_FNEG}", folder.path().display());
    let (status, records, _) = run(&format!("{fuzz} -- llc-22 {TAHITI}"));
    assert_eq!((status, records.len()), (1, findings(folder.path()).len()));
    let (status, replayed, _) = run(&format!("validate {} -- llc-22 {TAHITI}", records[0]["file"].as_str().unwrap()));
    assert_eq!((status, &replayed[0]["verdict"]), (1, &records[0]["verdict"]));
}

#[test]
fn signals_lose_and_repeat_no_finding() {
    let folder = TempDir::new().unwrap();
    let [rule, whole, broken] = ["wrong.opt", "whole", "broken"].map(|name| folder.path().join(name));
    std::fs::write(&rule, WRONG_RULE).unwrap();
    let fuzz = |out: &Path| format!("fuzz --out {} --rules {} --cap 1000 --batch 5", out.display(), rule.display());
    assert_eq!(run(&format!("{} --count 200", fuzz(&whole))).0, 1);
    for (signal, lines) in [("KILL", 1), ("INT", 2), ("KILL", 5), ("TERM", 3), ("KILL", 2)] {
        let mut command = laneproof(&format!("{} --count 200", fuzz(&broken)));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        let announced: Vec<String> = output.by_ref().take(lines).map(Result::unwrap).collect();
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        output.for_each(drop);
        let status = child.wait().unwrap();
        assert!(signal == "KILL" || status.code() == Some(1), "{signal}: {status}");
        assert!(announced.iter().all(|line| Path::new(line.split_once(": ").unwrap().0).exists()));
        assert!(findings(&broken).iter().all(|finding| finding.rules.contains("add-is-or")));
    }
    assert_eq!(run(&format!("{} --count 200", fuzz(&broken))).0, 1);
    assert!(findings(&whole).len() > 20);
    assert_eq!(findings(&broken), findings(&whole));
}

#[test]
fn a_campaign_on_a_pass_of_globalisel_generates_mir() {
    let folder = TempDir::new().unwrap();
    let fuzz = format!("fuzz --out {} --seed 1 --count 20 --profile chains", folder.path().display());
    let (status, records, errors) = run(&format!("{fuzz} -- llc-22 {TAHITI} -run-pass=amdgpu-prelegalizer-combiner"));
    assert!(status == 0 && format!("{records:?}{errors}").contains("proved"), "{records:?}{errors}");
}

#[test]
fn every_release_reads_what_is_generated_for_it() {
    for release in [13, 14, 15, 16, 19, 22] {
        let folder = TempDir::new().unwrap();
        let fuzz = format!("fuzz --out {} --seed 1 --count 200", folder.path().display());
        let (status, records, errors) = run(&format!("{fuzz} -- opt-{release} -passes=verify"));
        let said = format!("{records:?}{errors}");
        assert!(status == 0 && said.contains("proved") && !said.contains("error"), "{release}: {said}");
    }
}

#[test]
fn generated_whole_functions_agree_with_unoptimised_code() {
    for profile in ["loops", "whole"] {
        let folder = TempDir::new().unwrap();
        let fuzz = format!("fuzz --out {} --seed 1 --count 40 --profile {profile}", folder.path().display());
        let (status, records, errors) = run(&format!("{fuzz} -- llc-22 -mtriple=x86_64 -O0"));
        assert_eq!((status, findings(folder.path()).len()), (0, 0), "{profile}: {records:?}{errors}");
    }
}

#[test]
fn a_latent_stage_says_so() {
    let file = tempfile::NamedTempFile::with_suffix(".ll").unwrap();
    std::fs::write(&file, "define i8 @f(i8 %x, i8 %y) {\n %r = add nsw i8 %x, %y\n ret i8 %r\n}").unwrap();
    let (status, records, _) =
        run(&format!("validate {} --inputs 100 -- llc-22 -mtriple=aarch64 -global-isel", file.path().display()));
    let refuted = records.iter().find(|record| record["verdict"] == "refuted").unwrap();
    assert!(status == 1 && refuted["latent"] == true && refuted["reason"].as_str().unwrap().contains("latent"));
    assert_eq!(records.last().unwrap()["verdict"], "proved");
}

#[test]
fn a_run_that_checked_nothing_does_not_pass() {
    let (status, _, errors) = run(&format!("validate {MISSING_FNEG} --shard 2/2 -- opt-22"));
    assert!(status == 3 && errors.contains("nothing was checked"), "{status} {errors}");
}

#[test]
fn the_oldest_and_newest_lld_link_code_that_reaches_an_unknown_symbol() {
    let file = tempfile::NamedTempFile::with_suffix(".ll").unwrap();
    let text = "declare void @\"a b=é\"()\ndefine void @caller() {\n call void @\"a b=é\"()\n ret void\n}\n\
        define i8 @f(i8 %x) {\n ret i8 %x\n}";
    std::fs::write(&file, text).unwrap();
    for lld in ["ld.lld-13", "ld.lld-22"] {
        for machine in ["x86_64", "aarch64", "aarch64_be"] {
            let line = format!("validate {} --inputs 16 -- llc-22 -mtriple={machine}", file.path().display());
            let output = laneproof(&line).env("LANEPROOF_LLD", lld).output().unwrap();
            assert!(String::from_utf8_lossy(&output.stdout).contains("agreed on 16"), "{lld} {machine}: {output:?}");
        }
    }
}

#[test]
fn a_signal_leaves_no_temporary_file_and_no_child_of_a_wrapper() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGKILL] {
        let (folder, temporary) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        let [script, pipe, stuck] = ["llc", "pipe", "stuck.ll"].map(|name| folder.path().join(name));
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        std::fs::write(&stuck, "define void @stuck() {\n ret void\n}").unwrap();
        let wait = format!("sleep 1000 > {}; exit", pipe.display());
        let text = format!("text=$(cat)\ncase $text in *@stuck*) {wait};; esac\nprintf %s \"$text\" | llc-22 \"$@\"");
        std::fs::write(&script, text).unwrap();
        // The first file is linked by the time that the second hangs.
        let files = format!("{MISSING_FNEG} {}", stuck.display());
        let line = format!("validate {files} -j1 --compiler-timeout 1000 -- sh {} -mtriple=x86_64", script.display());
        let mut child = laneproof(&line).env("TMPDIR", temporary.path()).spawn().unwrap();
        let held = std::fs::File::open(&pipe).unwrap();
        // SAFETY: a plain system call, on a child that has not been waited for.
        unsafe { libc::kill(child.id() as i32, signal) };
        assert!(!child.wait().unwrap().success());
        let mut watch = libc::pollfd { fd: held.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: a plain system call. The pipe closes when `sleep` ends.
        assert_eq!(unsafe { libc::poll(&mut watch, 1, 120_000) }, 1, "the wrapper's child lives");
        assert_eq!(std::fs::read_dir(&temporary).unwrap().count(), 0);
    }
}
