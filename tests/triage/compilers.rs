//! Reducing, blaming and grouping with real compilers.

use crate::{Desk, TAHITI, buried};
use serde_json::{Value, json};

const MISSING_FNEG: &str = "amdgpu-legacy-min-missing-fneg.ll";

fn class_of(line: &str) -> Value {
    serde_json::from_str::<Value>(line).unwrap()["counterexample"]["class"].clone()
}

fn reduce_buried(case: &buried::Buried) {
    let desk = Desk::new();
    let (name, compiler) = (&case.name, case.command.join(" "));
    desk.write(name, &case.text);
    let reduced =
        desk.run(&format!("reduce {name} --disable-undef-input --timeout 100 --reduce-time 600 -- {compiler}"), 0).out;
    assert!(buried::size(&reduced).unwrap() <= 2 * case.size, "{name}:\n{reduced}");
    desk.write(name, &reduced);
    // The finding names its command and its input.
    assert_eq!(
        desk.run(&format!("reduce {name} --timeout 100"), 0).out.lines().nth(1),
        reduced.lines().nth(1),
        "{name}"
    );
}

#[test]
fn buried_miscompiles_come_out_at_most_twice_their_size() {
    let mut cases = buried::all();
    assert!(cases.len() > 80, "{}", cases.len());
    let has_avx512 = std::fs::read_to_string("/proc/cpuinfo").unwrap().contains("avx512f");
    cases.retain(|case| has_avx512 || !case.command.concat().contains("avx512"));
    let failing = |first: usize| {
        let fails = |case: &&buried::Buried| std::panic::catch_unwind(|| reduce_buried(case)).is_err();
        cases.iter().skip(first).step_by(2).filter(fails).map(|case| case.name.as_str()).collect::<Vec<_>>()
    };
    let failed = std::thread::scope(|scope| {
        let other = scope.spawn(|| failing(1));
        [failing(0), other.join().unwrap()].concat()
    });
    assert_eq!(failed, [""; 0]);
}

#[test]
fn lanes_types_flags_attributes_and_arguments_go() {
    let desk = Desk::new();
    desk.write(
        "wide.ll",
        "define <4 x double> @f(<4 x double> noundef %v, i64 %unused) nounwind {
           %below = fcmp ninf olt <4 x double> %v, zeroinitializer
           %r = select <4 x i1> %below, <4 x double> <double -0.0, double -0.0, double -0.0, double -0.0>, <4 x double> %v
           ret <4 x double> %r
         }",
    );
    let reduced = desk.run("reduce wide.ll -- opt-15 -passes=instcombine", 0).out;
    let wanted =
        "define float @f(float %v) {\n  %below = fcmp olt float %v, 0.0\n  %r = select i1 %below, float -0.0, float %v";
    assert!(reduced.contains(wanted), "{reduced}");
    assert!(reduced.contains("; class: zero-sign\n"), "{reduced}");
}

#[test]
fn a_wrong_value_does_not_slide_to_the_smaller_bug_beside_it() {
    let desk = Desk::new();
    desk.write(
        "two.ll",
        "define <2 x float> @f(float %x, float %a, float %b) {
           %c = fcmp ole float %a, %b
           %tie = select i1 %c, float %a, float %b
           %below = fcmp olt float %x, 2.0
           %wrong = select i1 %below, float %x, float -2.0
           %half = insertelement <2 x float> poison, float %wrong, i32 0
           %r = insertelement <2 x float> %half, float %tie, i32 1
           ret <2 x float> %r
         }",
    );
    let validate = |file| class_of(&desk.run(&format!("validate {file} --format json -- {TAHITI}"), 1).out);
    let reduced = desk.run(&format!("reduce two.ll -- {TAHITI}"), 0).out;
    desk.write("reduced.ll", &reduced);
    assert_eq!([validate("two.ll"), validate("reduced.ll")], ["wrong-value", "wrong-value"]);
    assert!(reduced.contains("float -2.0") && buried::size(&reduced) == Some(2), "{reduced}");
}

#[test]
fn tahiti_bugs_are_told_apart_and_reported() {
    let desk = Desk::new();
    for name in [MISSING_FNEG, "amdgpu-legacy-min-canonicalize.ll", "amdgpu-legacy-min-fneg-zero.ll"] {
        desk.add_miscompile(name);
    }
    desk.write(
        "in/other-names-widths-and-constants.ll",
        "define <2 x float> @g(<2 x float> %p, <2 x float> %q) {
           %s = fadd <2 x float> %p, %q
           %c = fcmp ogt <2 x float> %s, <float 7.0, float 7.0>
           %m = select <2 x i1> %c, <2 x float> %s, <2 x float> <float -7.0, float -7.0>
           ret <2 x float> %m
         }",
    );
    let groups = desk.triage(&format!("in --releases 16,llc-19 -- {TAHITI}"));
    let summary: Vec<_> = groups.iter().map(|group| json!([group["class"], group["count"]])).collect();
    assert_eq!(summary, [json!(["wrong-value", 2]), json!(["zero-sign", 1]), json!(["nan-bits", 1])]);
    let group = &groups[0];
    assert!(group["instruction"].as_str().unwrap().contains("_LEGACY_F32"), "{group}");
    assert_eq!([&group["releases"][0]["verdict"], &group["releases"][1]["verdict"]], ["proved", "refuted"]);
    let report = desk.read(&desk.file_of(group, "report"));
    for wanted in ["```llvm\ndefine float", TAHITI, "LLVM version 22", "expected", "obtained", "affected: llc-19"] {
        assert!(report.contains(wanted), "no `{wanted}` in\n{report}");
    }
    let test = desk.file_of(group, "test");
    assert_eq!([desk.passes(&test, 22), desk.passes(&test, 16)], [false, true]);
    desk.write("max.ll", "define float @f(float %x, float %y) {\n %c = fcmp olt float %x, %y\n %r = select i1 %c, float %y, float %x\n ret float %r\n}");
    let groups = desk.triage(&format!("max.ll -- {TAHITI}"));
    assert!(desk.read(&desk.file_of(&groups[0], "report")).contains("contested (legacy-max-tie)"));
}

#[test]
fn what_a_failure_does_not_need_makes_no_group() {
    let desk = Desk::new();
    let flushing = "\"denormal-fp-math-f32\"=\"ieee,preserve-sign\"";
    for (name, ty, attributes, body) in [
        ("all-lanes", "<1 x i33>", "", "%r = call i33 @llvm.vector.reduce.and.v1i33(<1 x i33> %x)"),
        ("one-lane", "<1 x i33>", "", "%r = extractelement <1 x i33> %x, i32 0"),
        ("product", "float", flushing, "%v = fmul float %x, %y\n%r = call float @llvm.canonicalize.f32(float %v)"),
        ("difference", "float", flushing, "%v = fsub float %x, %y\n%r = call float @llvm.canonicalize.f32(float %v)"),
        ("order", "float", "", "%c = fcmp olt float %x, 2.0\n%r = select i1 %c, float %x, float -2.0"),
        ("equality", "float", "", "%c = fcmp ueq float %x, 3.0\n%r = select i1 %c, float 3.0, float %y"),
    ] {
        let result = if ty == "<1 x i33>" { "i33" } else { ty };
        let text = format!("define {result} @f({ty} %x, {ty} %y) {attributes} {{\n{body}\nret {result} %r\n}}");
        desk.write(&format!("in/{name}.ll"), text);
    }
    let groups = desk.triage(&format!("in -- {TAHITI}"));
    let shape =
        |group: &Value| format!("{} {}", group["count"], group["cause"].as_str().unwrap().rsplit(": ").next().unwrap());
    let mut shapes: Vec<String> = groups.iter().map(shape).collect();
    shapes.sort();
    assert_eq!(
        shapes,
        ["1 CMP, CNDMASK to MIN/MAX_LEGACY, XOR", "1 fcmp for equality, select", "2 arguments", "2 fcanonicalize"]
    );
}

#[test]
fn the_first_wrong_pass_of_a_pipeline_is_blamed() {
    let desk = Desk::new();
    desk.add_miscompile("opt-select-signed-zero.ll");
    for pipeline in ["-O2", "-passes=early-cse,reassociate,instcombine,gvn"] {
        let [group] = &desk.triage(&format!("in -- opt-15 {pipeline}"))[..] else { panic!("not one group") };
        assert_eq!(
            [&group["blame"], &group["command"]],
            [&json!("instcombine"), &json!(["opt-15", "-passes=instcombine"])]
        );
        let test = desk.file_of(group, "test");
        assert_eq!([desk.passes(&test, 15), desk.passes(&test, 16)], [false, true]);
    }
}

#[test]
fn the_first_wrong_pass_of_globalisel_is_blamed() {
    let desk = Desk::new();
    desk.add_miscompile("gisel-select-legacy-min-zero.mir");
    let groups = desk.triage(&format!("in -- {TAHITI} -run-pass=finalize-isel,amdgpu-postlegalizer-combiner"));
    assert_eq!(groups[0]["blame"], "amdgpu-postlegalizer-combiner");
    assert!(!desk.passes(&desk.file_of(&groups[0], "test"), 22));
    desk.write("f.ll", "define float @f(float %a, float %b) {\n %c = fcmp ole float %a, %b\n %r = select i1 %c, float %a, float %b\n ret float %r\n}");
    assert_eq!(desk.triage(&format!("f.ll -- {TAHITI} -global-isel"))[0]["blame"], "amdgpu-postlegalizer-combiner");
}

#[test]
fn a_crash_is_reduced_and_stays_defined() {
    let desk = Desk::new();
    let script = "case \"$*\" in *--version*) exec opt-22 --version; esac\ntext=$(cat)\n\
        case \"$text\" in *udiv*) echo 'LLVM ERROR: no division today' >&2; exit 1; esac\necho \"$text\" | opt-22 \"$@\"\n";
    desk.write("opt", script);
    desk.write(
        "f.ll",
        "define i64 @f(i64 %x) {\n %a = add nsw i64 %x, 3\n %b = udiv i64 %a, 7\n %r = xor i64 %b, %x\n ret i64 %r\n}",
    );
    let [group] = &desk.triage("f.ll -- sh ./opt -passes=instcombine")[..] else { panic!("not one group") };
    assert_eq!([&group["class"], &group["instructions"]], [&json!("crash"), &json!(1)]);
    assert!(
        group["function"].as_str().unwrap().contains("udiv i8") && !group["function"].as_str().unwrap().contains(", 0"),
        "{group}"
    );
}

#[test]
fn a_loose_finding_runs_only_llvm() {
    let desk = Desk::new();
    desk.add_miscompile(MISSING_FNEG);
    let finding = desk.run(&format!("reduce in/{MISSING_FNEG} -- {TAHITI}"), 0).out;
    desk.write("loose.ll", finding.replace(TAHITI, "touch touched"));
    assert!(desk.run("reduce loose.ll", 2).err.contains("name the compiler"));
    assert!(!desk.path("touched").exists());
    desk.run(&format!("reduce loose.ll -- {TAHITI}"), 0);
    assert!(desk.run("reduce loose.ll -- llc-16 -mtriple=amdgcn-- -mcpu=tahiti", 2).err.contains("no longer fails"));
}
