//! Machine code that is run: a faulty compiler's mistakes are seen, and a sound one raises no alarm.

use crate::{Faulty, X86, check_all, checker, verdicts};
use laneproof_campaign::Verdict;

const MACHINES: [&str; 3] = ["x86_64", "aarch64", "aarch64_be"];

#[test]
fn passes_every_kind_of_value_and_sets_the_mode() {
    for machine in MACHINES {
        for checked in check_all(&checker(&format!("llc-22 -mtriple={machine}")), include_str!("sound.ll")) {
            let step = checked.worst();
            assert!(matches!(step.verdict, Verdict::Tested(100..)), "@{} on {machine}: {step:?}", checked.name);
        }
    }
}

#[test]
fn sees_faults_hangs_and_stray_accesses() {
    let mistakes = [
        ("%q = getelementptr i8, ptr %p, i64 -1\\nstore i8 0, ptr %q", "memory", "outside object 0"),
        ("%wide = load volatile <64 x i8>, ptr %p, align 1", "memory", "SIGSEGV"),
        ("call void @llvm.trap()", "undefined-behaviour", "SIG"),
        (
            "%big = alloca i8, i64 1000000000\\nstore volatile i8 0, ptr %big\\ncall void @f3(ptr %big)",
            "memory",
            "SIGSEGV",
        ),
        ("br label %spin\\nspin: br label %spin\\nnever:", "undefined-behaviour", "no return"),
    ];
    for (machine, count) in MACHINES.into_iter().zip([5, 3, 3]) {
        let function = |n| {
            format!("define void @f{n}(ptr %p) {{\n  %mistake{n} = add i8 0, 0\n  store i8 1, ptr %p\n  ret void\n}}\n")
        };
        let script: Vec<String> =
            mistakes.iter().enumerate().map(|(n, (code, ..))| format!("s/%mistake{n} .*/{code}/")).collect();
        let faulty = Faulty::editing("llc-22", &script.join("; "));
        let text: String = (0..count).chain([9]).map(function).collect();
        let checked = check_all(&checker(&format!("{} -mtriple={machine}", faulty.path())), &text);
        for (checked, (_, class, obtained)) in checked.iter().zip(&mistakes[..count]) {
            let Verdict::Refuted(failure) = &checked.worst().verdict else { panic!("{machine}: {checked:?}") };
            assert!(
                failure.class.name() == *class && failure.obtained.contains(obtained),
                "{machine}: {}",
                failure.explanation
            );
        }
        assert_eq!(checked[count].worst().verdict.name(), "tested");
    }
}

#[test]
fn what_cannot_run_is_unsupported_and_says_why() {
    let root = |attributes| {
        format!(
            "declare float @llvm.sqrt.f32(float)\ndefine float @f(float %x) {attributes} {{\n %r = call float @llvm.sqrt.f32(float %x)\n ret float %r\n}}"
        )
    };
    let calls_cube_root = Faulty::editing("llc-22", "s/llvm.sqrt.f32/cbrtf/");
    let cases = [
        (format!("{} -mtriple=x86_64", calls_cube_root.path()), root(""), "`cbrtf`"),
        (format!("{} -mtriple=aarch64", calls_cube_root.path()), root(""), "`cbrtf`"),
        // No CPU has both.
        (format!("{X86} -mattr=+xop,+avx512f"), root(""), "this CPU lacks"),
        (X86.into(), root("\"denormal-fp-math\"=\"positive-zero\""), "floating-point mode"),
        ("llc-22 -mtriple=powerpc64-ibm-aix".into(), root(""), "does not run on Linux"),
        ("llc-22 -mtriple=mips64".into(), root(""), "mips64"),
    ];
    for (command, text, wanted) in cases {
        let verdict = check_all(&checker(&command), &text).remove(0).worst().verdict.clone();
        assert!(matches!(&verdict, Verdict::Unsupported(reason) if reason.contains(wanted)), "{command}: {verdict:?}");
    }
}

#[test]
fn a_function_that_is_never_defined_is_not_called_tested() {
    assert_eq!(verdicts(&checker(X86), "define i8 @f(i8 %x) {\n %r = udiv i8 %x, 0\n ret i8 %r\n}"), ["unknown"]);
}
