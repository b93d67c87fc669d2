//! The command, batches, crashes and baselines.

use crate::{Faulty, TAHITI, X86, check_all, checker, checker_with, verdicts, words};
use laneproof_campaign::{Checker, Compiler, Error, Limits, Settings, Tool, Verdict};
use std::time::Duration;

const LIT: &str = include_str!("lit.ll");

pub fn functions(count: usize) -> String {
    (0..count)
        .map(|n| format!("define i32 @f{n}(i32 %x) {{\n  %r = add i32 %x, {}\n  ret i32 %r\n}}\n", 1000 + n))
        .collect()
}

#[test]
fn reads_kind_release_and_target_from_the_command() {
    let compiler =
        Compiler::new(&words("env A=1 llc-16 -march amdgcn --mcpu=fiji -o /dev/null"), Limits::default()).unwrap();
    assert_eq!((compiler.tool(), compiler.release()), (Tool::Llc, 16));
    assert_eq!(compiler.target().unwrap().name, "amdgcn:gfx8");
    assert_eq!(compiler.command(), words("env A=1 llc-16 -march amdgcn --mcpu=fiji"));
    assert_eq!(checker(&Faulty::new("opt-19", "").path()).compiler().tool(), Tool::Opt);
}

#[test]
fn a_command_that_cannot_work_is_a_usage_error() {
    let cases = [
        ("no-such-compiler", "cannot start"),
        ("true", "not LLVM's opt or llc"),
        ("opt-22 -passes=no-such-pass", "rejects its flags"),
        ("llc-22 -no-such-flag", "rejects its flags"),
        ("llc-22 -mtriple=x86_64 -mcpu=hasswell", "rejects its flags"),
        ("llc-22 -mtriple=aarch64 -mattr=+neno", "rejects its flags"),
        ("llc-13 -mtriple=aarch64 -mattr=+neno", "rejects its flags"),
        ("llc-22 -mtriple=nonsense", "rejects its flags"),
        ("llc-22 -mtriple=amdgcn -stop-after=no-such-pass", "rejects its flags"),
        ("llc-22 -mtriple=aarch64 -run-pass=legalizer", "needs MIR"),
        ("llc-22 -mtriple=x86_64 -stop-after=machine-sink", "may stop only after"),
    ];
    for (command, wanted) in cases {
        let compile = |compiler| Checker::new(compiler, Settings::default()).compile(&functions(3)).map(drop);
        let outcome = Compiler::new(&words(command), Limits::default()).and_then(compile);
        assert!(matches!(&outcome, Err(Error::Usage(message)) if message.contains(wanted)), "{command}: {outcome:?}");
    }
}

#[test]
fn takes_a_lit_test_as_it_is() {
    for text in [LIT.to_owned(), LIT.replace('\n', "\r"), format!("\u{feff}{}", LIT.replace('\n', "\r\n"))] {
        assert_eq!(verdicts(&checker("opt-22 -O2 -S"), &text), ["proved", "unsupported", "proved", "proved"]);
        assert_eq!(verdicts(&checker(X86), &text), ["tested", "unsupported", "tested", "tested"]);
    }
}

#[test]
fn a_feature_of_a_later_release_is_noted() {
    let checked = check_all(&checker("llc-13 -mtriple=riscv64 -mattr=+v"), &functions(1)).remove(0);
    assert_eq!(checked.worst().verdict.name(), "tested");
    assert_eq!(checked.worst().notes, ["LLVM 13 lacks these features, and ignored them: v"]);
}

#[test]
fn narrows_a_crash_to_its_function() {
    let faulty = Faulty::new("opt-22", "case $text in *1002*|*1005*) echo 'last words' >&2; kill -SEGV $$;; esac");
    let checked = check_all(&checker(&faulty.path()), &functions(7));
    for (index, checked) in checked.iter().enumerate() {
        match &checked.worst().verdict {
            Verdict::Crashed(crash) if [2, 5].contains(&index) => {
                assert!(crash.summary.contains("SIGSEGV") && crash.output == "last words\n", "{crash:?}");
            }
            verdict => assert!(matches!(verdict, Verdict::Proved) && ![2, 5].contains(&index), "{index}: {verdict:?}"),
        }
    }
}

#[test]
fn narrows_a_crash_among_functions_that_refer_to_each_other() {
    let faulty = Faulty::new("opt-22", "case $text in *'phi i32'*) kill -ABRT $$;; esac");
    assert_eq!(verdicts(&checker(&faulty.path()), LIT), ["proved", "crashed", "proved", "proved"]);
}

#[test]
fn narrows_a_crash_in_mir_that_has_embedded_ir() {
    let ir = "--- |\n  define void @f0({ i8 } %x) { ret void }\n  define void @f1() {\n    call void @f2()\n    ret void\n  }\n  \
        define void @f2() { ret void }\n  define void @f3() { ret void }\n...\n";
    let function = |n| {
        format!("---\nname: f{n}\nbody: |\n  bb.0:\n    %0:_(s32) = G_CONSTANT i32 100{n}\n    $w0 = COPY %0\n...\n")
    };
    let faulty = Faulty::new("llc-22", "case $text in *1001*) kill -ABRT $$;; esac");
    let checker = checker(&format!("{} -mtriple=aarch64 -run-pass=aarch64-prelegalizer-combiner", faulty.path()));
    let text = ir.to_owned() + &(0..4).map(function).collect::<String>();
    assert_eq!(verdicts(&checker, &text), ["proved", "crashed", "proved", "proved"]);
}

#[test]
fn keeps_a_crash_that_needs_two_functions() {
    let faulty = Faulty::new("opt-22", "case $text in *1000*1001*) kill -ABRT $$;; esac");
    assert_eq!(verdicts(&checker(&faulty.path()), &functions(4)), ["proved", "crashed", "proved", "proved"]);
}

#[test]
fn narrows_a_hang_to_its_function() {
    let faulty = Faulty::new("opt-22", "case $text in *1001*) sleep 1000;; esac");
    let mut limits = Limits::default();
    limits.time = Duration::from_secs(2);
    let checked = check_all(&checker_with(&faulty.path(), limits, 1), &functions(2));
    assert!(matches!(checked[0].worst().verdict, Verdict::Proved));
    assert!(matches!(&checked[1].worst().verdict, Verdict::Crashed(crash) if crash.summary.contains("hung")));
}

#[test]
fn a_function_that_a_release_cannot_read_stops_no_other() {
    let text = functions(2).replacen("add", "or disjoint", 1);
    assert_eq!(verdicts(&checker("opt-16 -passes=instcombine"), &text), ["unsupported", "proved"]);
}

#[test]
fn flags_that_promise_no_nans_are_believed() {
    let text = "define i1 @f(float %x) {\n %r = fcmp uno float %x, 0.0\n ret i1 %r\n}";
    let folding = Faulty::editing("llc-16", "s/fcmp uno/fcmp false/");
    assert_eq!(verdicts(&checker(&format!("{} -mtriple=x86_64", folding.path())), text), ["refuted"]);
    assert_eq!(
        verdicts(&checker(&format!("{} -mtriple=x86_64 -enable-no-nans-fp-math", folding.path())), text),
        ["tested"]
    );
}

#[test]
fn globalisel_is_proved_stage_by_stage() {
    let checked = check_all(&crate::selected::checker("llc-22 -mtriple=aarch64 -global-isel"), &functions(1)).remove(0);
    let steps: Vec<_> = checked.steps.iter().map(|step| (step.stage.as_str(), step.verdict.name())).collect();
    assert_eq!(
        steps[..3],
        [("irtranslator", "proved"), ("aarch64-prelegalizer-combiner", "proved"), ("legalizer", "proved")]
    );
    assert_eq!(steps.last(), Some(&("finalize-isel", "proved")));
    let checked = check_all(&checker(&format!("{TAHITI} -global-isel -stop-after=legalizer")), &functions(1)).remove(0);
    assert_eq!(checked.steps.last().map(|step| step.stage.as_str()), Some("legalizer"));
}

const NSW: &str = "define i8 @f(i8 %x, i8 %y) {\n %r = add nsw i8 %x, %y\n ret i8 %r\n}";

#[test]
fn a_refuted_stage_hides_no_later_one_and_is_latent_if_the_code_is_right() {
    let checked = check_all(&crate::selected::checker("llc-22 -mtriple=aarch64 -global-isel"), NSW).remove(0);
    assert_eq!((checked.worst().stage.as_str(), checked.worst().latent), ("legalizer", true));
    assert_eq!(checked.steps.last().unwrap().verdict.name(), "proved");
    let checked = check_all(&checker("llc-22 -mtriple=aarch64 -global-isel -stop-after=legalizer"), NSW).remove(0);
    assert_eq!((checked.worst().verdict.name(), checked.worst().latent), ("refuted", false));
}

#[test]
fn wrong_final_code_stands_before_a_slighter_fault_of_a_stage() {
    let faulty =
        Faulty::new("llc-22", "case $* in *=obj*) text=$(printf %s \"$text\" | sed 's/add nsw i8/sub i8/');; esac");
    let faulty = format!("{} -mtriple=aarch64 -global-isel", faulty.path());
    let checked = check_all(&checker(&faulty), NSW).remove(0);
    assert_eq!((checked.worst().stage.as_str(), checked.worst().verdict.name()), ("machine code", "refuted"));
    assert!(checked.steps.iter().all(|step| !step.latent));
    // The baseline's legalizer is as wrong, but its code is right.
    assert_eq!(verdicts(&checker(&faulty).with_baseline("llc-22").unwrap(), NSW), ["refuted"]);
}

#[test]
fn keeps_both_ends_of_long_diagnostics() {
    let script = "case $text in *1000*) { echo first; seq 200000; echo 'LLVM ERROR: last'; } >&2; exit 1;; esac";
    let checked = check_all(&checker(&Faulty::new("opt-22", script).path()), &functions(1)).remove(0);
    let Verdict::Crashed(crash) = &checked.worst().verdict else { panic!("{checked:?}") };
    assert_eq!(crash.summary, "LLVM ERROR: last");
    assert!(crash.output.starts_with("first\n") && crash.output.contains("left out") && crash.output.len() < 100_000);
}

#[test]
fn a_full_disk_is_an_error_and_no_crash() {
    let full = Faulty::new("opt-22", "case $text in *1000*) exec >/dev/full;; esac");
    let error = checker(&full.path()).compile(&functions(1)).err().unwrap();
    assert!(
        matches!(&error, Error::File { source, .. } if source.kind() == std::io::ErrorKind::StorageFull),
        "{error}"
    );
}
