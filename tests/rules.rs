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
    let targets = "x86_64 aarch64 aarch64_be gfx6 gfx7 gfx8 gfx9 gfx10 gfx11 gfx12 intel-gpu";
    assert_eq!(table[2], format!("rule {targets} riscv64 arm armeb powerpc64 powerpc64le"));
    assert_eq!(table[1], format!("low lane proved proved refuted{} refuted refuted proved", " proved".repeat(10)));
    assert_eq!(table[0], format!("legacy n/a n/a n/a proved proved{}", " n/a".repeat(11)));
    assert!(text.contains(": proved: W in {8, 16}; every mode"), "{text}");
    assert!(text.contains("note: it holds if this alone is assumed: little-endian"), "{text}");
    assert_eq!(status, 1);
}

#[test]
fn a_counterexample_leaves_out_the_inner_values_of_the_precondition() {
    let rule =
        "Name: p\nPre: isPowerOf2(C1+1) && (C1 & C2) == 0\n%a = and i8 %x, C1\n%r = add %a, C2\n=>\n%r = or %x, C2\n";
    let (status, text, _) = Rules::new(rule).run("verify rules.opt");
    let rows = text.lines().filter_map(|line| line.strip_prefix("    %")?.split_once(" = "));
    assert_eq!((status, Vec::from_iter(rows.map(|(name, _)| name))), (1, vec!["a", "r", "r"]), "{text}");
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

fn inferred(text: &str, flags: &str) -> Vec<Value> {
    let (_, lines, errors) =
        Rules::new(text).run(&format!("infer rules.opt --format json --time 600 --timeout 120 {flags}"));
    assert_eq!(errors, "");
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn infer_finds_the_weakest_condition_and_says_if_it_is_exact() {
    for (rule, conditions, exact) in [
        ("%r = udiv i8 %x, C\n=>\n%r = lshr %x, log2(C)", json!(["isPowerOf2(C)"]), json!(true)),
        (
            "%a = smax i8 %x, C1\n%r = smin %a, C2\n=>\n%b = smin %x, C2\n%r = smax %b, C1",
            json!(["C1 <= C2"]),
            json!(true),
        ),
        ("%a = and i8 %x, C1\n%r = and %a, C2\n=>\n%r = 0", json!(["C1 & C2 == 0"]), json!(true)),
        ("%a = add i32 %x, C1\n%r = add %a, C2\n=>\n%r = %x", json!(["C1 == -C2"]), json!(true)),
        ("%r = add i8 %x, C\n=>\n%r = or %x, C", json!(["MaskedValueIsZero(%x, C)"]), Value::Null),
        ("%r = mul i8 %x, 2\n=>\n%r = add %x, %x", json!(["isGuaranteedNotToBeUndef(%x)"]), Value::Null),
    ] {
        let record = &inferred(rule, "")[0];
        assert_eq!((&record["conditions"], &record["exact"]), (&conditions, &exact), "{record}");
    }
}

#[test]
fn what_infer_prints_is_the_file_and_is_proved() {
    let text = "; kept\r\nName: min\r\n%c = fcmp ole float %x, %y ; too\r\n%r = select %c, %x, %y\r\n=>\r\n%r = x86_fmin %x, %y\r\n";
    let (status, printed, _) = Rules::new(text).run("infer rules.opt --time 600 --timeout 120");
    assert_eq!(status, 0);
    for part in ["; kept", "; too", "Pre: !mode(daz)", "select nsz %c", "; infer: exact"] {
        assert!(printed.contains(part), "{printed}");
    }
    assert_eq!(Rules::new(&printed).records("--expect proved").0, 0);
    let (_, records) = Rules::new(text).records("");
    assert_eq!(records[0]["holds_with"], "`!mode(daz)` and nsz on %r");
}

#[test]
fn infer_gives_no_condition_under_which_the_rule_says_nothing() {
    // These hold only where the before side is undefined, or poison.
    for rule in ["%r = udiv i8 %x, C\n=>\n%r = poison", "%r = shl i8 %x, C\n=>\n%r = poison"] {
        assert_eq!(inferred(rule, "")[0]["result"], "refuted", "{rule}");
    }
}

#[test]
fn infer_names_the_conjuncts_that_are_not_needed() {
    let rule = "Pre: C != 0 && isPowerOf2(C)\nPre: C u> 1 || C == 1\n%r = mul i8 %x, C\n=>\n%r = shl %x, log2(C)";
    assert_eq!(inferred(rule, "")[0]["not_needed"], json!(["C != 0", "C u> 1 || C == 1"]));
}

fn llvm_includes() -> String {
    let output = Command::new("llvm-config-22").arg("--includedir").output().expect("this test needs llvm-config-22");
    String::from_utf8(output.stdout).unwrap().trim().into()
}

#[test]
fn tablegen_rules_follow_the_combiner() {
    let rules = Rules::new("");
    let rule = |name: &str, matched: &str, apply: &str| {
        format!("def {name} : GICombineRule<(defs root:$d), (match {matched}), (apply {apply})>;\n")
    };
    let expected = [
        (rule("both", "(either $d, $x)", "(GIReplaceReg $d, $x)"), "proved"),
        (rule("one_of_two", "(second_is_wrong $d, $x)", "(GIReplaceReg $d, $x)"), "refuted"),
        (rule("keeps_nuw", "(G_MUL i8:$d, $x, -1)", "(G_SUB $d, 0, $x)"), "refuted"),
        (rule("cannot_drop", "(G_MUL i8:$d, $x, -1)", "(G_SUB $d, 0, $x, (MIFlags (not NoUWrap)))"), "refuted"),
        (rule("avoids_nuw", "(G_MUL i8:$d, $x, -1, (MIFlags (not NoUWrap)))", "(G_SUB $d, 0, $x)"), "proved"),
        (rule("needs_nuw", "(G_SHL i8:$t, $x, 2, (MIFlags NoUWrap)), (G_LSHR $d, $t, 2)", "(COPY $d, $x)"), "proved"),
        (rule("copies", "(G_ADD i8:$t, $x, $y):$m, (G_XOR $d, $t, 0)", "(G_ADD $d, $y, $x, (MIFlags $m))"), "proved"),
        (
            rule("typed", "(G_FNEG $t, i32:$x), (G_FABS $d, $t)", "(G_FNEG GITypeOf<\"$x\">:$n, $x), (G_FABS $d, $n)"),
            "proved",
        ),
        (rule("amount", "(G_SHL $d, i64:$x, i8:$n)", "(G_ZEXT i64:$w, $n), (G_SHL $d, $x, $w)"), "proved"),
        (rule("idle_code", "(G_ADD i8:$d, $x, 0), [{ return f(); }]", "(COPY $d, $x)"), "proved"),
        (rule("guarded", "(G_MUL i8:$d, $x, $y), [{ return f(); }]", "(COPY $d, $x)"), "unknown"),
        (rule("in_code", "(G_ADD $d, $x, 0)", "[{ g(); }]"), "unsupported"),
    ];
    let fragment = |name: &str, ops: &str| {
        format!(
            "def {name} : GICombinePatFrag<(outs root:$d), (ins $x), !foreach(op, [{ops}], (pattern (op $d, $x, 0)))>;\n"
        )
    };
    let head = fragment("either", "G_ADD, G_ROTL") + &fragment("second_is_wrong", "G_ADD, G_MUL");
    let text = expected.iter().fold(head, |text, (rule, _)| text + rule);
    std::fs::write(rules.0.path().join("rules.td"), text).unwrap();
    let (status, lines, errors) =
        rules.run(&format!("verify rules.td -I {} --format json --timeout 120", llvm_includes()));
    let records: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((status, records.len()), (1, expected.len()), "{errors}");
    for ((record, (rule, verdict)), line) in records.iter().zip(&expected).zip(3..) {
        assert_eq!((record["verdict"].as_str(), &record["line"]), (Some(*verdict), &json!(line)), "{rule}{record}");
    }
    assert_eq!(records[10]["holds_with"], "`%y == 1`");

    std::fs::write(rules.0.path().join("lost.td"), "\ninclude \"nowhere.td\"\n").unwrap();
    let (status, _, error) = rules.run("verify lost.td");
    assert!(status == 2 && error.contains("lost.td:2") && error.contains("nowhere.td"), "{error}");
}

/// The compiler is `sed`, then `opt`: a patch that turns `(x + y) - (x & y)` into `x ^ y`, where `x | y` is right.
const PATCHED_OPT: &str = r#"#!/bin/bash
set -o pipefail
case "$*" in *--version*) exec opt-22 "$@" ;; esac
opt-22 "$@" | sed -E 's/ = or (i[0-9]+ %a0, %a1|i[0-9]+ %a1, %a0)$/ = xor \1/'
"#;
const SUM_LESS_BOTH: &str =
    "Name: sum less both\n%s = add %x, %y\n%b = and %x, %y\n%r = sub %s, %b\n=>\n%r = or %x, %y\n";

#[test]
fn a_rule_leads_to_a_bug_in_the_compilers_version_of_it() {
    use std::os::unix::fs::PermissionsExt;
    let rules = Rules::new(SUM_LESS_BOTH);
    let patched = rules.0.path().join("opt");
    std::fs::write(&patched, PATCHED_OPT).unwrap();
    std::fs::set_permissions(&patched, std::fs::Permissions::from_mode(0o755)).unwrap();
    let (status, text, errors) =
        rules.run("fuzz --out found --count 20 --seeds rules.opt --timeout 60 -- ./opt -passes=instcombine");
    assert!(status == 1 && text.lines().count() > 0, "{text}{errors}");
    let (_, text, errors) = rules.run("validate rules.opt --format json --timeout 60 -- ./opt -passes=instcombine");
    let refuted = text.lines().filter(|line| line.contains(r#""verdict":"refuted""#)).count();
    assert!(3 * refuted > text.lines().count() && refuted < text.lines().count(), "{text}{errors}");
    assert_eq!(rules.run("validate rules.opt --timeout 60 -- opt-22 -passes=instcombine").0, 0);
}

/// A patch that selects the unsigned median for the signed one.
const PATCHED_LLC: &str = r#"set -o pipefail; llc-22 "$@" | sed s/V_MED3_I32/V_MED3_U32/"#;
const CLAMP: &str = "Pre: C1 < C2\n%a = smax i32 %x, C1\n%r = smin %a, C2\n=>\n%b = smin %x, C2\n%r = smax %b, C1\n";

#[test]
fn most_functions_of_a_rule_reach_the_back_ends_version_of_it() {
    let rules = Rules::new(CLAMP);
    std::fs::write(rules.0.path().join("llc"), PATCHED_LLC).unwrap();
    let (status, _, errors) = rules.run(
        "fuzz --out found --count 20 --seeds rules.opt --timeout 60 --summary totals -- bash ./llc -mtriple=amdgcn -mcpu=gfx900",
    );
    let totals: Value = serde_json::from_slice(&std::fs::read(rules.0.path().join("totals")).unwrap()).unwrap();
    assert!(status == 1 && totals["verdicts"]["refuted"].as_u64() > Some(10), "{errors}");
}
