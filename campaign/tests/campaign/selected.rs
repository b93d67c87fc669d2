//! Selected instructions are proved where the code is also run, and the two checks make one verdict.

use crate::{Faulty, X86, check_all, words};
use laneproof_campaign::{Checker, Compiler, Limits, Settings, Step, Verdict};

const SUM: &str = "define i32 @f(i32 %x, i32 %y) {\n  %r = add i32 %x, %y\n  ret i32 %r\n}\n";
/// A `sed` script that makes [`SUM`] wrong for one value of `%x`, which no run is likely to try.
const PLANT: &str = r"s/ret i32 %r/%m = mul i32 %x, 40503\n%is = icmp eq i32 %m, 1234567891\n%s = select i1 %is, i32 %y, i32 %r\nret i32 %s/";

pub(crate) fn checker(command: &str) -> Checker {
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
fn a_proof_does_not_count_where_the_code_differs_from_its_instructions() {
    let text = SUM.replace("add i32 %x, %y", "freeze i32 poison");
    let script = |value| format!("text=$(printf '%s\\n' \"$text\" | sed 's/ret i32 %r/ret i32 {value}/')");
    for (selected, verdict) in [(1, "proved"), (2, "unknown")] {
        let edit = format!("case \"$*\" in *stop-after*) {};; *) {};; esac", script(selected), script(1));
        let faulty = Faulty::new("llc-22", &edit);
        let step = step(&format!("{} -mtriple=x86_64", faulty.path()), &text);
        assert_eq!(step.verdict.name(), verdict, "{step:?}");
    }
}

#[test]
fn what_a_later_pass_may_choose_is_no_disagreement() {
    let text = "
define <6 x i1> @undefined_register(i1 %a) {
  %v = insertelement <6 x i1> poison, i1 false, i32 0
  %r = freeze <6 x i1> %v
  ret <6 x i1> %r
}
define <2 x double> @nan(<4 x float> %a, <4 x float> %b) {
  %n = fneg <4 x float> %b
  %v = call <4 x float> @llvm.fma.v4f32(<4 x float> %a, <4 x float> %a, <4 x float> %n)
  %r = bitcast <4 x float> %v to <2 x double>
  ret <2 x double> %r
}";
    for flags in ["-mtriple=aarch64", "-mtriple=x86_64 -mcpu=haswell"] {
        for checked in check_all(&checker(&format!("llc-22 {flags}")), text) {
            assert_eq!(checked.worst().verdict.name(), "proved", "{flags}: {checked:?}");
        }
    }
}

#[test]
fn a_frozen_poison_with_two_uses_is_refuted_only_by_a_run() {
    let text = "define i32 @f(i32 %n) {\n  %u = freeze i32 poison\n  %s = add i32 %n, %u\n  %r = add i32 %s, %u\n  ret i32 %r\n}\n";
    for flags in ["x86_64 -stop-after=finalize-isel", "amdgcn -mcpu=fiji"] {
        let step = step(&format!("llc-22 -mtriple={flags}"), text);
        let is_open = matches!(&step.verdict, Verdict::Unknown(reason) if reason.contains("an undefined register"));
        assert!(is_open, "{flags}: {step:?}");
    }
    let step = step(X86, text);
    assert_eq!((step.verdict.name(), &step.stage[..]), ("refuted", "machine code"));
}

#[test]
fn the_undef_lanes_of_a_pool_constant_are_not_zero() {
    let text = "define <4 x i32> @f() {\n  ret <4 x i32> <i32 77, i32 0, i32 77, i32 77>\n}\n";
    let faulty = Faulty::editing("llc-22", "s/i32 77, i32 0/i32 77, i32 undef/");
    let step = step(&format!("{} -mtriple=x86_64 -stop-after=finalize-isel", faulty.path()), text);
    assert_eq!(step.verdict.name(), "refuted");
}

#[test]
fn faults_around_calls_and_conventions_are_refuted() {
    for (script, name) in [
        ("s/i64 7, double/i64 8, double/", "calls"),
        ("s/i8 %x, i32 2/i8 %x, i32 3/", "result_in_memory"),
        ("s/sub i32 %a, %last/sub i32 %last, %a/", "windows"),
        ("s/=r,0/=r,r/", "blank_assembly"),
    ] {
        let (faulty, text) = (Faulty::editing("llc-22", script), include_str!("x86.ll"));
        let checker = checker(&format!("{} -mtriple=x86_64 -stop-after=finalize-isel", faulty.path()));
        let mut headers = text.lines().filter(|line| line.starts_with("define"));
        let index = headers.position(|line| line.contains(&format!("@{name}("))).unwrap();
        let checked = checker.compile(text).unwrap().check(index, &[]).unwrap();
        assert_eq!(checked.worst().verdict.name(), "refuted", "{name}: {checked:?}");
    }
}

#[test]
fn what_only_some_cpus_have_is_proved() {
    let xop = "
define <4 x i32> @shifts(<4 x i32> %a, <4 x i32> %n) {
  %l = shl <4 x i32> %a, %n
  %r = ashr <4 x i32> %l, %n
  ret <4 x i32> %r
}
define <16 x i8> @reversed(<16 x i8> %a) {
  %r = call <16 x i8> @llvm.bitreverse.v16i8(<16 x i8> %a)
  ret <16 x i8> %r
}";
    let gathers = "
declare <4 x i32> @llvm.x86.avx2.gather.q.d(<4 x i32>, ptr, <2 x i64>, <4 x i32>, i8)
declare void @llvm.x86.avx512.scattersiv2.di(ptr, i8, <4 x i32>, <2 x i64>, i32)
define <4 x i32> @gathered(<4 x i32> %kept, ptr %p, <2 x i64> %i, <4 x i32> %on) {
  %r = call <4 x i32> @llvm.x86.avx2.gather.q.d(<4 x i32> %kept, ptr %p, <2 x i64> %i, <4 x i32> %on, i8 4)
  ret <4 x i32> %r
}
define void @scattered(ptr %p, i8 %on, <2 x i64> %v) {
  call void @llvm.x86.avx512.scattersiv2.di(ptr %p, i8 %on, <4 x i32> <i32 9, i32 -2, i32 0, i32 0>, <2 x i64> %v, i32 2)
  ret void
}";
    for (cpu, text) in [("bdver2", xop), ("skx", gathers)] {
        for checked in check_all(&checker(&format!("{X86} -mcpu={cpu}")), text) {
            assert_eq!(checked.worst().verdict.name(), "proved", "{checked:?}");
        }
    }
}

#[test]
fn aarch64_returns_in_memory_what_fits_no_registers() {
    let text = "define [9 x i64] @f(i64 %x) {\n  %r = insertvalue [9 x i64] zeroinitializer, i64 %x, 8\n  ret [9 x i64] %r\n}\n";
    assert_eq!(step("llc-22 -mtriple=aarch64", text).verdict.name(), "proved");
}

#[test]
fn windows_code_runs_with_no_vendor_in_its_triple() {
    let step = step("llc-22 -mtriple=x86_64-windows-msvc", SUM);
    assert_eq!((step.verdict.name(), step.coverage.map(|run| run.inputs)), ("proved", Some(500)));
}

#[test]
fn assembly_with_an_instruction_is_unsupported() {
    let text = SUM.replace("add i32 %x, %y", r#"call i32 asm "nop\0Aincl $0", "=r,0"(i32 %x)"#);
    assert!(matches!(step(X86, &text).verdict, Verdict::Unsupported(reason) if reason.contains("inline assembly")));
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
