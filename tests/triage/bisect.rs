//! Blaming the one combine within a pass.

use crate::{Desk, TAHITI};
use serde_json::Value;

const MISSING_FNEG: &str = "amdgpu-legacy-min-missing-fneg.ll";

/// The exit status of `validate` under the command of one side of the group's combine.
fn validates(desk: &Desk, group: &Value, side: &str, status: i32) {
    let words = group["combine"][side]["command"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
    desk.run(&format!("validate {} -- {}", desk.file_of(group, "reduced"), Vec::from_iter(words).join(" ")), status);
}

#[test]
fn a_step_or_a_rule_is_blamed_with_a_command_for_each_side() {
    for (file, name) in [
        (MISSING_FNEG, "dagcombine step "),
        ("opt-fabs-moved-before-fpext.ll", "instcombine-visit step "),
        ("opt-slp-sub-becomes-add-keeps-nuw.ll", "slp-vectorized step "),
        ("gisel-select-legacy-min-zero.mir", "rule "),
    ] {
        let desk = Desk::new();
        desk.add_miscompile(file);
        let [group] = &desk.triage("in")[..] else { panic!("not one group") };
        assert!(group["combine"]["name"].as_str().is_some_and(|own| own.starts_with(name)), "{group}");
        validates(&desk, group, "before", 0);
        validates(&desk, group, "after", 1);
        let report = desk.read(&desk.file_of(group, "report"));
        for side in ["before", "after"] {
            assert!(report.contains(group["combine"][side]["code"].as_str().unwrap().trim_end()), "{report}");
        }
    }
}

#[test]
fn a_compiler_without_counters_blames_the_stage() {
    let desk = Desk::new();
    desk.add_miscompile(MISSING_FNEG);
    let [group] = &desk.triage("in -- llc-19")[..] else { panic!("not one group") };
    assert!(group["blame"] == "finalize-isel" && group["combine"].is_null(), "{group}");
}

#[test]
fn a_build_with_assertions_adds_what_it_says_of_the_step() {
    let desk = Desk::new();
    desk.add_miscompile(MISSING_FNEG);
    let says = "case \"$*\" in *-debug-only=dagcombine*) echo always >&2; echo \"into: $*\" >&2; exit; esac";
    desk.write_compiler("llc", "llc-22", says);
    let groups = desk.triage(&format!("in -- {}", TAHITI.replace("llc-22", "sh ./llc")));
    assert!(groups[0]["combine"]["debug"].as_str().unwrap().starts_with("into: "), "{}", groups[0]);
}

#[test]
fn two_bugs_in_the_same_operations_are_two_groups() {
    let desk = Desk::new();
    // Each of two folds of a lone `mul` gets a wrong opcode.
    desk.write("opt", "opt-22 \"$@\" > out.$$ 2> err.$$; status=$?\nsed -i 's/= shl /= lshr /; s/= sub /= xor /' out.$$ err.$$\ncat out.$$; cat err.$$ >&2; exit $status\n");
    for (name, factor) in [("shift", 8), ("negation", -1), ("other-shift", 4)] {
        desk.write(
            &format!("in/{name}.ll"),
            format!("define i8 @f(i8 %x) {{\n %r = mul i8 %x, {factor}\n ret i8 %r\n}}"),
        );
    }
    let groups = desk.triage("in -- sh ./opt -passes=instcombine");
    let changes = groups.iter().map(|group| format!("{} {}", group["count"], group["combine"]["change"]));
    assert_eq!(Vec::from_iter(changes), ["2 \"mul to lshr\"", "1 \"mul to xor\""]);
}

#[test]
fn a_listed_bug_is_marked_and_still_fails_and_a_regression_comes_first() {
    let desk = Desk::new();
    desk.add_miscompile(MISSING_FNEG);
    desk.add_miscompile("amdgpu-crash-one-lane-odd-width.ll");
    desk.add_miscompile("amdgpu-ceil-f64-negative-zero.ll");
    let groups = desk.triage("in --releases 16");
    assert!(groups[0]["regression"] == "llc-16" && groups[0]["known"] == false, "{}", groups[0]);
    assert!(groups[0]["listed"].as_str().unwrap().contains(MISSING_FNEG.trim_end_matches(".ll")), "{}", groups[0]);
    assert!(groups.is_sorted_by_key(|group| (group["regression"].is_null(), group["odd_type"] == true)));
    assert!(desk.read("out/index.html").contains(">since llc-16</td>"));
}

#[test]
fn a_bug_that_is_listed_for_one_generation_is_marked_on_another() {
    let desk = Desk::new();
    desk.add_miscompile("amdgpu-wide-lane-argument.ll");
    let [group] = &desk.triage(&format!("in -- {TAHITI}"))[..] else { panic!("not one group") };
    assert_eq!(group["listed"], "amdgpu-wide-lane-argument, on amdgcn:gfx9");
}

#[test]
fn what_only_dresses_up_a_bug_makes_no_group() {
    let desk = Desk::new();
    desk.add_miscompile("amdgpu-legacy-min-canonicalize.ll");
    desk.write(
        "in/negated.ll",
        "define float @f(float %x, float %y) {
           %c = fcmp ule float %y, %x
           %p = fneg float %y
           %q = fneg float %x
           %m = select i1 %c, float %q, float %p
           %r = call float @llvm.canonicalize.f32(float %m)
           ret float %r
         }",
    );
    desk.write(
        "in/minimum.ll",
        "define float @f(float %x, float %y) {
           %c = fcmp ole float %y, -2.0
           %m = select i1 %c, float -2.0, float %y
           %r = call float @llvm.minimumnum.f32(float %m, float %x)
           ret float %r
         }",
    );
    let [group] = &desk.triage(&format!("in -- {TAHITI}"))[..] else { panic!("not one group") };
    assert!(group["count"] == 3 && group["other_ids"].as_array().unwrap().len() == 1, "{group}");
}
