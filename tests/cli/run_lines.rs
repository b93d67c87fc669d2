//! Tests of LLVM's, checked by their own RUN lines.

use crate::Desk;

const FUNCTIONS: &str = "define i8 @double(i8 %x) {\n  %r = mul i8 %x, 2\n  ret i8 %r\n}
define i8 @same(i8 %x) {\n  ret i8 %x\n}\n";
const VALIDATE: &str = "laneproof validate t.ll --llvm-bin $BIN --inputs 20 --summary summary.json";

fn test(head: &str) -> Desk {
    Desk::with(&[("t.ll", &format!("{head}\n{FUNCTIONS}"))])
}

fn skipped(desk: &Desk) -> Vec<String> {
    let summary: serde_json::Value = serde_json::from_str(&desk.read("summary.json")).unwrap();
    let row = |row: &serde_json::Value| format!("{} {}", row["count"], row["reason"].as_str().unwrap());
    summary["skipped"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn each_call_is_checked_once_and_says_what_it_changed() {
    let desk = test(
        "; RUN: opt -S -passes='function(instcombine),print<domtree>' \\\r
; RUN:   < %s 2>&1 | FileCheck %s --check-prefixes='A|B'
; RUN: opt %s -o - -p 'function(instcombine)' -S | FileCheck %s
; DEFINE: %{cpu} = gfx900
; RUN: cat %s | opt -passes=dce | llc -mtriple amdgcn-- -mcpu=%{cpu} -O2 -o %t && FileCheck %s < %t
; RUN: %if asserts && !true %{ opt -passes=gvn %s %} %else %{ not opt -passes=nothing %s %}
; RUN: opt -passes='print<cost-model>' -disable-output %s
; RUN: llvm-mc %s
; RUN: opt -passes=gvn %t",
    );
    let records = desk.records(&format!("{VALIDATE} --format json"), 0);
    let rows =
        records.iter().map(|it| format!("{} {} {} {}", it["run_line"], it["name"], it["verdict"], it["changed"]));
    assert_eq!(
        Vec::from_iter(rows.map(|row| row.replace('"', ""))),
        [
            "1 double proved true",
            "1 same proved false",
            "5 double proved false",
            "5 same proved false",
            "5 double proved true",
            "5 same proved true"
        ]
    );
    assert!(records[4]["command"].as_str().unwrap().ends_with("/llc -mtriple=amdgcn-- -mcpu=gfx900 -O2"));
    assert_eq!(
        skipped(&desk),
        [
            "1 `not`, which expects a failure",
            "1 an input other than the file",
            "1 analysis printing",
            "1 the call of an earlier line",
            "1 the tool llvm-mc"
        ]
    );
}

#[test]
fn a_function_that_cannot_be_read_still_says_whether_it_changed() {
    let function = |name, operation| {
        format!(
            "define i8 @{name}(i8 %x) {{\ncall void asm sideeffect \"\", \"\"()\n%r = {operation} i8 %x, 2\nret i8 %r\n}}\n"
        )
    };
    let desk = Desk::with(&[("t.ll", &(function("f", "mul") + &function("g", "xor")))]);
    let line = "laneproof validate t.ll -- opt-22 -passes=instcombine";
    let records = desk.records(&line.replace(" --", " --format json --"), 3);
    assert_eq!([&records[0]["changed"], &records[1]["changed"]], [true, false]);
    desk.expect(line, 3, "2  unsupported: inline assembly\n");
}

#[test]
fn conditions_decide_whether_a_test_runs() {
    for (condition, status) in [
        ("REQUIRES: amdgpu-registered-target, (asserts || !asserts) && target={{.*-linux.*}}", 0),
        ("REQUIRES: x86-registered-target, imaginary-registered-target", 3),
        ("UNSUPPORTED: system-windows", 0),
        ("UNSUPPORTED: target={{.*}}-linux-{{.*}}", 3),
        ("XFAIL: *", 3),
    ] {
        let desk = test(&format!("; {condition}\n; RUN: opt -passes=instcombine %s"));
        desk.expect(VALIDATE, status, if status == 0 { "2 proved" } else { "nothing was checked" });
    }
}

#[test]
fn a_line_runs_nothing_else_and_writes_no_file() {
    let lines = [
        "touch made",
        "./tool %s",
        "opt -passes=dce %s -o made > made2 2> made3; touch made4",
        "opt -passes=gvn %s -pass-remarks-output=made -stats -info-output-file made2 -time-trace -time-trace-file=made3",
        "opt -passes=adce %s -print-after-all -ir-dump-directory=made -print-changed=dot-cfg",
        "opt -passes=bdce,dot-cfg %s",
        "opt -passes='function(dot-cfg,dce)' %s",
        "opt -passes=insert-gcov-profiling %s",
        "opt -passes=dce -exec-on-ir-change=./tool %s",
        "opt -passes=dce -load-pass-plugin ./tool %s",
        "opt -passes=dce --load=./tool %s",
        "opt -passes=dce -passes-ep-peephole=dot-cfg %s",
        "opt -passes=dce @flags %s",
        "opt -passes=dce $(./tool) %s",
        "llc -mtriple=amdgcn-- -mcpu=gfx900 -split-dwarf-output=made -view-isel-dags %s",
        "llc -mtriple=amdgcn-- -run-pass=dot-machine-cfg %s",
    ];
    let desk = test(&lines.map(|line| format!("; RUN: {line}\n")).concat());
    let set_up = "printf '#!/bin/sh\\ntouch made\\n' > tool && chmod +x tool && echo -stats-json > flags";
    let records = desk.records(&format!("{set_up} && {VALIDATE} --format json"), 0);
    let flags = records.iter().step_by(2).map(|it| it["command"].as_str().unwrap().split_once(' ').unwrap().1);
    let passes = ["-passes=dce", "-passes=gvn", "-passes=adce", "-passes=bdce", "-mtriple=amdgcn-- -mcpu=gfx900"];
    assert_eq!(Vec::from_iter(flags), passes);
    desk.expect("echo $(ls -A).", 0, "flags summary.json t.ll tool.");
    assert_eq!(std::fs::read_dir(desk.0.path()).unwrap().count(), 4);
}

#[test]
fn a_wrong_line_is_named_and_stops_no_other() {
    for (line, message) in [
        ("RUN: opt -passes='dce %s", "t.ll:2: a quote is not closed"),
        ("RUN: opt -passes=gvn %s |", "t.ll:2: `|` needs a command on each side"),
        ("RUN: opt -passes=gvn <", "t.ll:2: `<` needs a file"),
        ("RUN: opt %s -passes", "t.ll:2: -passes needs a value"),
        ("RUN: llc -mtriple=x86_64 -mcpu=hasswell %s", "t.ll:2: "),
    ] {
        let desk = test(&format!("; RUN: opt -passes=dce %s\n; {line}"));
        desk.expect(VALIDATE, 2, message);
        desk.expect(VALIDATE, 2, "2 proved, 1 unreadable");
    }
    test("; RUN: opt %s \\").expect(VALIDATE, 2, "t.ll:1: the line ends with `\\`");
    test("; RUN: opt %s\n; REQUIRES: (asserts").expect(VALIDATE, 2, "t.ll:2: `(asserts` is no condition");
    test("; RUN: opt -O1 %s").expect("laneproof validate t.ll --llvm-bin .", 2, "has no `opt`");
    test("; RUN: opt -O1 -no-such-flag %s").expect(VALIDATE, 3, "-no-such-flag, which opt does not list");
    test("").expect(VALIDATE, 2, "t.ll has no RUN line");
}

#[test]
fn a_pasted_line_works_as_the_compiler() {
    let desk = test("");
    for pasted in [
        "opt-22 -S %s -passes=instcombine -o -",
        "opt-22 -passes=instcombine '<' %s '|' FileCheck %s",
        "'; RUN: opt-22 < %s -passes=instcombine -S | FileCheck %s'",
    ] {
        desk.expect(&format!("laneproof validate t.ll -- {pasted}"), 0, "double: proved: opt\n");
    }
    desk.expect(
        "laneproof validate t.ll --llvm-bin $BIN -- opt -passes=dce %s",
        0,
        "double: proved: opt (not changed)",
    );
}
