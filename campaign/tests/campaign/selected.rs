//! Selected instructions are proved where the code is also run, and the two checks make one verdict.

use crate::{Faulty, X86, check_all, words};
use laneproof_campaign::{Checker, Compiler, Limits, Settings, Step, Verdict};

const SUM: &str = "define i32 @f(i32 %x, i32 %y) {\n  %r = add i32 %x, %y\n  ret i32 %r\n}\n";
/// A `sed` script that makes [`SUM`] wrong for one value of `%x`, which no run is likely to try.
const PLANT: &str = r"s/ret i32 %r/%m = mul i32 %x, 40503\n%is = icmp eq i32 %m, 1234567891\n%s = select i1 %is, i32 %y, i32 %r\nret i32 %s/";

fn checker(command: &str) -> Checker {
    let mut settings = Settings::default();
    (settings.inputs, settings.budget.timeout) = (500, 10 * settings.budget.timeout);
    Checker::new(Compiler::new(&words(command), Limits::default()).unwrap(), settings)
}

fn step(command: &str, text: &str) -> Step {
    let [step] = &check_all(&checker(command), text)[0].steps[..] else { panic!("the back end has one step") };
    step.clone()
}

/// A compiler that is wrong only when it has `word` among its arguments.
fn wrong_with(word: &str, script: &str) -> Faulty {
    Faulty::new("llc-22", &format!("case \"$*\" in *{word}*) text=$(printf '%s\\n' \"$text\" | sed '{script}');; esac"))
}

#[test]
fn a_proof_finds_a_fault_on_one_input() {
    let sound = step(X86, SUM);
    let inputs = sound.coverage.map(|run| run.inputs);
    assert_eq!((sound.verdict.name(), &sound.stage[..], inputs), ("proved", "finalize-isel", Some(500)));
    let faulty = Faulty::editing("llc-22", PLANT);
    let step = step(&format!("{} -mtriple=x86_64", faulty.path()), SUM);
    let Verdict::Refuted(failure) = &step.verdict else { panic!("{step:?}") };
    let x = &failure.input.to_arguments(&failure.before)[0];
    let x = u32::from_str_radix(x.rsplit("0x").next().unwrap(), 16).unwrap_or_else(|_| panic!("{x}"));
    assert_eq!((x.wrapping_mul(40503), &step.stage[..]), (1234567891, "finalize-isel"));
    assert_eq!(step.notes, ["the final code fails on this input too"]);
}

#[test]
fn instructions_that_disagree_with_the_code_are_not_blamed_on_the_compiler() {
    let faulty = wrong_with("stop-after", PLANT);
    let step = step(&format!("{} -mtriple=x86_64", faulty.path()), SUM);
    assert!(
        matches!(&step.verdict, Verdict::Unknown(reason) if reason.starts_with("a fault in laneproof")),
        "{step:?}"
    );
}

#[test]
fn a_run_refutes_a_later_pass() {
    let faulty = wrong_with("filetype=obj", "s/add i32 %x/sub i32 %x/");
    let step = step(&format!("{} -mtriple=x86_64", faulty.path()), SUM);
    assert_eq!((step.verdict.name(), &step.stage[..]), ("refuted", "machine code"));
    assert!(step.notes[0].contains("a later pass is wrong"), "{step:?}");
}

#[test]
fn a_missing_opcode_is_named() {
    let text = "define float @f(float %x) {\n  %r = fdiv fast float 1.0, %x\n  ret float %r\n}\n";
    let step = step(&format!("{X86} -mcpu=haswell"), &text.replace(") {", ") \"reciprocal-estimates\"=\"all\" {"));
    assert!(step.notes.iter().any(|note| note.contains("the opcode VRCPSSr")), "{step:?}");
}

#[test]
fn traps_are_real() {
    let text = "define <4 x i32> @f(ptr %p, i32 %d) {\n  %v = load <4 x i32>, ptr %p, align 4\n  ret <4 x i32> %v\n}\n";
    // The product of two neighbours is even, so the result does not depend on what is loaded.
    let dead_load = concat!(
        r"s/ret .*/%q = getelementptr i8, ptr %p, i64 16\n%w = load <4 x i32>, ptr %q, align 4\n",
        r"%n = add <4 x i32> %w, splat (i32 1)\n%e = mul <4 x i32> %w, %n\n%z = shl <4 x i32> %e, splat (i32 31)\n",
        r"%r = xor <4 x i32> %v, %z\nret <4 x i32> %r/"
    );
    for script in ["s/align 4/align 16/", dead_load] {
        let faulty = Faulty::editing("llc-22", script);
        let step = step(&format!("{} -mtriple=x86_64 -stop-after=finalize-isel", faulty.path()), text);
        assert_eq!((step.verdict.name(), &step.stage[..]), ("refuted", "finalize-isel"), "{script}");
    }
}

/// The last needs no CPU that can run its code.
#[test]
fn x86_is_proved_at_each_level() {
    for flags in ["-mcpu=x86-64", "-mcpu=nehalem -O0", "-mcpu=haswell", "-mcpu=icelake-server"] {
        for checked in check_all(&checker(&format!("{X86} {flags}")), include_str!("x86.ll")) {
            assert_eq!(checked.worst().verdict.name(), "proved", "{flags}: {checked:?}");
        }
    }
}
