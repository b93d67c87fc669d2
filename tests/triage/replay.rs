//! A file passes only if it was understood and checked.

use crate::{Desk, TAHITI};
use laneproof_search::{Finding, Search, Verdict};
use serde_json::json;

const WRONG_SELECT: &str = "%c = fcmp olt float %x, 2.0\n %r = select i1 %c, float %x, float -2.0\n ret float %r";
const RIGHT: &str = "define i8 @g(i8 %x) {\n ret i8 %x\n}\n";

fn wrong_on_tahiti(name: &str) -> String {
    format!("define float @{name}(float %x) {{\nbody:\n {WRONG_SELECT}\n}}\n")
}

#[test]
fn comments_above_and_among_the_fields_change_nothing() {
    let desk = Desk::with_stored();
    for (file, marker) in [("findings/selected.ll", ';'), ("findings/pass.mir", '#'), ("findings/loop.ll", ';')] {
        let (text, clean) = (desk.read(file), desk.run(&format!("reduce {file}"), 0).out);
        let among = text.replacen('\n', &format!("\n{marker} filed on Monday\n\n"), 2);
        desk.write(file, format!("\n{marker} run: by me\n{marker} RUN: true\n\n  {among}"));
        assert_eq!(desk.run(&format!("reduce {file}"), 0).out, clean);
    }
}

#[test]
fn what_cargo_fuzz_saved_fails_with_or_without_its_rules() {
    let desk = Desk::with_stored();
    let search = Search::of_rules(&[desk.path("min.opt")], &[]).unwrap();
    let saved = (0..).map(|index| search.case(1, index)).find_map(|case| match case.check() {
        Verdict::Failed(failure) => Some(Finding::of_case(&case, &failure).to_string()),
        _ => None,
    });
    desk.write("with-rules.ll", saved.unwrap());
    for (words, instructions) in
        [("cargo-fuzz.ll --rules min.opt", Some(2)), ("with-rules.ll", Some(2)), ("cargo-fuzz.ll", None)]
    {
        let [group] = &desk.triage(words)[..] else { panic!("not one group") };
        assert_eq!([&group["cause"], &group["instructions"]], [&json!("rule: select to min"), &json!(instructions)]);
        desk.run(&format!("reduce {}", desk.file_of(group, "reduced")), 0);
        assert!(!desk.passes(&desk.file_of(group, "test"), 22));
    }
    desk.write("mended.opt", desk.read("min.opt").replace("ole", "olt"));
    desk.run("triage cargo-fuzz.ll with-rules.ll --rules mended.opt --out out", 0);
}

#[test]
fn a_pair_is_checked_as_it_stands() {
    let desk = Desk::new();
    let pair = |value| format!("{}define i8 @tgt1(i8 %x) {{\n ret i8 {value}\n}}\n", RIGHT.replace("@g", "@src1"));
    desk.write("pair.ll", pair("0"));
    let groups = desk.triage("pair.ll");
    desk.run(&format!("reduce {}", desk.file_of(&groups[0], "reduced")), 0);
    desk.write("pair.ll", pair("%x"));
    desk.run("triage pair.ll --out out", 0);
}

#[test]
fn a_run_line_names_the_compiler_and_its_wrong_releases() {
    let desk = Desk::new();
    let files = [
        "a64-bool-reduce-or.ll",
        "gisel-select-legacy-min-zero.mir",
        "opt-select-signed-zero.ll",
        "x86-crash-canonicalize-v2f32.ll",
    ];
    files.iter().for_each(|name| desk.add_miscompile(name));
    assert_eq!((desk.triage("in").len(), desk.statuses().len()), (4, 0));
    // A program with no flags takes those of the file.
    desk.run("reduce in/a64-bool-reduce-or.ll -- llc-15", 0);
    assert!(desk.run("reduce in/a64-bool-reduce-or.ll -- llc-22", 2).err.contains("does not fail"));
    desk.run("triage in/opt-select-signed-zero.ll --out out -- llc-22", 2);
    desk.write("gone.ll", format!("; run: llc\n; wrong-on: 2\n{RIGHT}"));
    desk.run("triage gone.ll --out out", 2);
    assert_eq!(desk.statuses(), ["no-compiler"]);
}

#[test]
fn what_was_not_checked_does_not_pass() {
    let desk = Desk::with_stored();
    let (finding, out_of_scope) =
        (desk.read("findings/selected.ll"), "define void @h() {\n ret void, !made.up !{}\n}\n");
    for (text, flags, status, listed) in [
        (wrong_on_tahiti("f"), "", 3, "undecided"),
        (format!("; RUN: llc < %s\n{RIGHT}"), "", 2, "no-compiler"),
        (format!("; RUN: llc -mtriple=amdgcn -mcpu=tahiti\n{}", wrong_on_tahiti("f")), " -- llc-22", 2, "no-compiler"),
        (RIGHT.into(), " -- llc-22 -mtriple=x86_64 -mattr=+xop", 3, "undecided"),
        (format!("{RIGHT}{out_of_scope}"), " -- opt-22 -passes=verify", 3, "undecided"),
        (finding.clone(), " -- llc-22 -mtriple=x86_64-linux-gnu", 3, "undecided"),
        (finding.replace("; stage:", "; other-reading: none such\n; stage:"), "", 2, "unreadable"),
        (finding.repeat(2), "", 2, "unreadable"),
        (String::new(), "", 2, "unreadable"),
        (RIGHT.into(), " --target x86_64", 0, "passes"),
    ] {
        desk.write("case.ll", &text);
        desk.run(&format!("triage case.ll --out out{flags}"), status);
        assert_eq!(desk.statuses(), [listed], "{text}");
    }
    desk.write("case.ll", wrong_on_tahiti("f") + out_of_scope);
    desk.triage(&format!("case.ll -- {TAHITI}"));
    desk.write("known.txt", desk.read("out/findings.jsonl"));
    desk.run(&format!("triage case.ll --out out --known known.txt -- {TAHITI}"), 3);
    desk.run(&format!("reduce case.ll --function h -- {TAHITI}"), 3);
}

#[test]
fn bitcode_a_pasted_line_and_flags_for_combines_hide_no_bug() {
    let desk = Desk::with_stored();
    desk.write("f.ll", format!("; run: {TAHITI}\n{}", wrong_on_tahiti("f")));
    assert_eq!(crate::ran(std::process::Command::new("llvm-as-22").arg(desk.path("f.ll"))).status, 0);
    for words in [
        &format!("f.bc -- {TAHITI}"),
        &format!("f.ll -- {TAHITI} < %s"),
        "f.ll --target x86_64",
        "f.ll --rules min.opt",
    ] {
        assert!(desk.run(&format!("reduce --reduce-time 0.001 {words}"), 0).out.contains("; target: amdgcn:gfx6"));
    }
}

#[test]
fn a_log_beside_the_cases_fails_nothing() {
    let desk = Desk::with_stored();
    desk.write("logs/night.log", "all done\n");
    desk.run("triage logs --out out", 2);
    desk.run("triage built-in logs/night.log --out out", 2);
    desk.run("triage built-in logs --out out", 0);
    assert_eq!(desk.statuses(), ["unreadable"]);
}

#[test]
fn the_triple_comes_from_the_file_and_a_value_from_the_next_word() {
    let desk = Desk::with_stored();
    desk.write("f.ll", format!("target triple = \"amdgcn--\"\n{}", wrong_on_tahiti("f")));
    let mir = "--- |\n  target triple = \"amdgcn--\"\n  define void @f() {\n    ret void\n  }\n...\n---\nname: f\nlegalized: true\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $vgpr0\n    %1:_(s32) = COPY $vgpr1\n    %2:_(s1) = G_FCMP floatpred(ole), %0, %1\n    %3:_(s32) = G_SELECT %2, %0, %1\n    %4:_(s32) = G_ADD %0, %1\n    $vgpr0 = COPY %3\n    $vgpr1 = COPY %4\n...\n";
    desk.write("f.mir", mir);
    for words in [
        "f.ll --releases 19 -- llc-22 -mcpu tahiti",
        "f.mir --releases 19 -- llc-22 -mcpu tahiti -run-pass amdgpu-postlegalizer-combiner",
    ] {
        let [group] = &desk.triage(words)[..] else { panic!("not one group") };
        assert_eq!(
            json!([
                group["target"],
                group["instructions"].as_u64().map(|count| count < 6),
                group["releases"][0]["verdict"]
            ]),
            json!(["amdgcn:gfx6", true, "refuted"])
        );
        assert!(!desk.passes(&desk.file_of(group, "test"), 22));
    }
    assert!(desk.run("triage f.ll --out out -- llc-22 -mcpu tahitti", 2).err.contains("rejects its flags"));
    assert_eq!(desk.lines("out/findings.jsonl").len(), 1);
    let groups = desk.triage("findings/opt.ll -- opt-15 -passes early-cse,instcombine -instcombine-max-iterations 9");
    assert_eq!(groups[0]["command"], json!(["opt-15", "-instcombine-max-iterations", "9", "-passes=instcombine"]));
}

#[test]
fn a_pass_is_named_as_the_compiler_names_it() {
    let desk = Desk::new();
    // `-passes` calls CorrelatedValuePropagationPass `correlated-propagation`. Its flag `nuw` becomes a wrong opcode.
    let script = "opt-22 \"$@\" > out.$$ 2> err.$$; status=$?\nfor file in out err; do sed -i 's/add nuw/sub/' $file.$$; done\ncat out.$$; cat err.$$ >&2; exit $status\n";
    desk.write("opt", script);
    desk.write("f.ll", "define i32 @f(i8 %x) {\n %w = zext i8 %x to i32\n %r = add i32 %w, 7\n ret i32 %r\n}");
    let [group] = &desk.triage("f.ll -- sh ./opt -passes=early-cse,correlated-propagation")[..] else {
        panic!("not one group")
    };
    assert_eq!([&group["blame"], &group["command"][2]], ["correlated-propagation", "-passes=correlated-propagation"]);
}

#[test]
fn quoted_names_and_a_block_named_body_are_reduced_and_reported() {
    let desk = Desk::new();
    let select = "%c = fcmp olt float %x, 0.0\n %r = select i1 %c, float -0.0, float %x\n ret float %r";
    for name in ["\"\u{e9} b\"", "body"] {
        let for_opt = wrong_on_tahiti(name).replace(WRONG_SELECT, select);
        for (text, compiler, wrong, right) in [(wrong_on_tahiti(name), TAHITI, 22, 16), (for_opt, "opt-15 -O2", 15, 16)]
        {
            desk.write("f.ll", text);
            let [group] = &desk.triage(&format!("f.ll -- {compiler}"))[..] else { panic!("not one group") };
            let test = desk.file_of(group, "test");
            assert!(
                group["blame"] != "" && test.ends_with(".ll") && desk.read(&test).contains("WRONG-NEXT"),
                "{group}"
            );
            assert_eq!([desk.passes(&test, wrong), desk.passes(&test, right)], [false, true], "{}", desk.read(&test));
            let mut reduce = desk.command("reduce f.ll --function");
            let ran = crate::ran(reduce.arg(format!("@{name}")).arg("--").args(compiler.split(' ')));
            assert_eq!(ran.status, 0, "{}", ran.err);
        }
    }
}
