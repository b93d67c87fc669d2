//! A compiler against an older one.

use crate::compiler::functions;
use crate::{Faulty, checker, verdicts};

const MISSING_FNEG: &str = include_str!("../../../corpus/miscompiles/amdgpu-legacy-min-missing-fneg.ll");

#[test]
fn a_baseline_excuses_what_it_gets_wrong_too() {
    let tie = "define float @tie(float %x, float %y) {\n %c = fcmp ole float %x, %y\n %r = select i1 %c, float %x, float %y\n ret float %r\n}\n";
    let checker = checker("llc-19 -mtriple=amdgcn-- -mcpu=tahiti").with_baseline("llc-16").unwrap();
    let got = verdicts(&checker, &format!("{MISSING_FNEG}{tie}{}", functions(1)));
    assert!(matches!(got[..], ["refuted", "unchanged" | "already-wrong", "unchanged"]), "{got:?}");
}

#[test]
fn a_baseline_sees_changes_to_machine_code_and_its_constants() {
    let text = functions(3) + "define float @g(float %x) {\n %r = fadd float %x, 3.0\n ret float %r\n}\n";
    let (old, new) = (Faulty::editing("llc-22", "s/1001/7/"), Faulty::editing("llc-22", "s/100[12]/8/; s/3\\.0/5.0/"));
    let checker = checker(&format!("{} -mtriple=x86_64", new.path())).with_baseline(&old.path()).unwrap();
    assert_eq!(verdicts(&checker, &text), ["unchanged", "already-wrong", "refuted", "refuted"]);
}

#[test]
fn a_new_compile_error_is_a_failure() {
    for (tool, flags) in [("opt-22", "-passes=instcombine"), ("llc-22", "-mtriple=x86_64")] {
        let declining =
            |which| Faulty::new(tool, &format!("case $text in {which}) echo 'error: no' >&2; exit 1;; esac"));
        let (old, new) = (declining("*1002*"), declining("*1001*|*1002*"));
        let checker = checker(&format!("{} {flags}", new.path())).with_baseline(&old.path()).unwrap();
        assert_eq!(verdicts(&checker, &functions(3)), ["unchanged", "crashed", "unsupported"], "{tool}");
    }
}

#[test]
fn identical_output_is_unchanged_though_it_cannot_be_read() {
    let function = |n| {
        format!(
            "define i32 @\"é{n}\"() {{\n %r = call i32 asm sideeffect \".p2align 2\", \"=r,i\"(i32 100{n})\n ret i32 %r\n}}\n"
        )
    };
    let text: String = (0..3).map(function).collect();
    let commands = [
        ("opt-22", "-O2"),
        ("llc-22", "-mtriple=x86_64"),
        ("llc-22", "-mtriple=riscv64"),
        ("llc-22", "-mtriple=amdgcn -mcpu=gfx900"),
    ];
    for (tool, flags) in commands {
        let new = Faulty::editing(tool, "s/call.*1001.*/add i32 1, 2/");
        let checker = checker(&format!("{} {flags}", new.path())).with_baseline(tool).unwrap();
        assert_eq!(verdicts(&checker, &text), ["unchanged", "unsupported", "unchanged"], "{tool} {flags}");
    }
}

#[test]
fn a_change_to_what_an_unreadable_function_reaches_is_a_change() {
    let text = "@g = constant i32 1001\ndefine void @f() {\n call void asm sideeffect \".p2align 2\", \"r\"(ptr @g)\n ret void\n}";
    for tool in ["opt-22", "llc-22"] {
        let new = Faulty::editing(tool, "s/1001/7/");
        let checker = checker(&format!("{} -mtriple=x86_64", new.path())).with_baseline(tool).unwrap();
        assert_eq!(verdicts(&checker, text), ["unsupported"], "{tool}");
    }
}
