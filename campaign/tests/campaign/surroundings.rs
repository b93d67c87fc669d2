//! What changes how code is called, or what it needs, is honoured or named. It raises no alarm, and hides none.

use crate::{Faulty, check_all, checker};
use laneproof_campaign::Verdict;

fn verdict(command: &str, text: &str) -> Verdict {
    check_all(&checker(command), text).remove(0).worst().verdict.clone()
}

fn floor(attributes: &str) -> String {
    format!(
        "declare double @llvm.floor.f64(double)\ndefine double @f(double %x) #0 {{\n \
        %r = call double @llvm.floor.f64(double %x)\n ret double %r\n}}\nattributes #0 = {{ nounwind {attributes} }}\n"
    )
}

#[test]
fn attributes_that_choose_registers_are_honoured() {
    for attribute in ["nest", "swiftself", "swiftasync", "inreg"] {
        let text = format!("define i32 @f(ptr {attribute} %p, i32 %x) {{\n store i32 %x, ptr %p\n ret i32 %x\n}}");
        for machine in ["x86_64", "aarch64"] {
            assert_eq!(verdict(&format!("llc-22 -mtriple={machine}"), &text).name(), "tested", "{attribute} {machine}");
        }
    }
}

#[test]
fn a_stack_protector_finds_its_canary() {
    let others = ["i686-linux-gnu -mattr=+sse2", "powerpc64le-linux-gnu", "powerpc-linux-gnu"];
    let own = ["x86_64-linux-gnu", "x86_64-unknown-freebsd", "aarch64-linux-gnu", "aarch64-linux-android"];
    for triple in own.into_iter().chain(others) {
        assert_eq!(verdict(&format!("llc-22 -mtriple={triple}"), &floor("sspreq")).name(), "tested", "{triple}");
    }
}

#[test]
fn features_are_those_that_the_compiler_finds_implied() {
    let text = "define <16 x float> @f(<16 x float> %x) {\n %r = fadd <16 x float> %x, %x\n ret <16 x float> %r\n}";
    for flags in ["-mcpu=sapphirerapids -mattr=-avx512f", "-mattr=+xop,+avx512fp16,-avx"] {
        assert_eq!(verdict(&format!("llc-22 -mtriple=x86_64 {flags}"), text).name(), "tested", "{flags}");
    }
    let text = "declare half @llvm.canonicalize.f16(half)\n\
        define half @f(half %x) \"denormal-fp-math\"=\"preserve-sign\" {\n \
        %r = call half @llvm.canonicalize.f16(half %x)\n ret half %r\n}";
    assert_eq!(verdict("llc-22 -mtriple=aarch64 -mcpu=neoverse-n1", text).name(), "tested");
    assert_eq!(verdict("llc-22 -mtriple=aarch64 -mattr=+fullfp16,-fullfp16", text).name(), "unsupported");
}

#[test]
fn what_the_code_needs_and_does_not_get_is_named() {
    let calls =
        "define float @f(float %x) shadowcallstack {\n %r = frem float %x, 3.0\n %s = fneg float %r\n ret float %s\n}";
    let with_flag =
        floor("sspreq") + "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"stack-protector-guard-reg\", !\"gs\"}";
    let cases = [
        ("x86_64 -mattr=+soft-float", floor(""), "soft float"),
        ("x86_64", floor("\"use-soft-float\"=\"true\""), "soft float"),
        ("aarch64 -mattr=-fp-armv8", floor(""), "fp-armv8"),
        ("aarch64 -mattr=+reserve-x18", calls.into(), "shadowcallstack"),
        ("x86_64-linux-gnu", with_flag, "stack-protector-guard-reg"),
        ("x86_64-linux-gnu -code-model kernel", floor("sspreq"), "-code-model"),
        ("riscv64 -mattr=+v -riscv-v-vector-bits-min 2048", floor(""), "qemu lacks"),
        ("riscv64 -mattr=+v,+zvl4096b", floor(""), "qemu lacks"),
    ];
    for (flags, text, wanted) in cases {
        let verdict = verdict(&format!("llc-22 -mtriple={flags}"), &text);
        assert!(matches!(&verdict, Verdict::Unsupported(reason) if reason.contains(wanted)), "{flags}: {verdict:?}");
    }
}

#[test]
fn only_what_is_listed_as_harmless_lets_a_failed_run_refute() {
    let faulty = Faulty::editing("llc-22", "s/llvm.floor/llvm.ceil/");
    let clang =
        "sspstrong uwtable(sync) memory(none) \"target-cpu\"=\"x86-64\" \"target-features\"=\"+cmov,+sse2,-avx\"";
    let cases = [
        ("x86_64-pc-linux-gnu -O 3 -code-model=large", clang, None),
        // It is on no list, and changes no byte.
        ("x86_64 -mips16-hard-float", "", None),
        ("x86_64 -align-all-functions=8", "", Some("the flag -align-all-functions")),
        ("x86_64", "sanitize_thread", Some("the attribute sanitize_thread")),
        ("x86_64 -mattr=+tagged-globals", "", Some("the feature +tagged-globals")),
        ("x86_64-unknown-haiku", "", Some("the triple")),
    ];
    for (flags, attributes, named) in cases {
        match (verdict(&format!("{} -mtriple={flags}", faulty.path()), &floor(attributes)), named) {
            (Verdict::Refuted(_), None) => {}
            (Verdict::Unsupported(reason), Some(named)) if reason.starts_with(named) => {}
            (verdict, _) => panic!("{flags} {attributes}: {verdict:?}"),
        }
    }
}

#[test]
fn a_copy_that_happens_for_no_nan_says_nothing_of_the_bytes_that_it_would_reach() {
    let text = "
define void @f(ptr noalias %to, ptr %from, ptr %other, half %x) {
  call void @fill(ptr %other)
  %nan = fsub half 0xH7C01, %x
  %whole = call i8 @llvm.fptoui.sat.i8.f16(half %nan)
  %is_zero = icmp eq i8 %whole, 0
  br i1 %is_zero, label %done, label %copy
copy:
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 12884901891, i1 false)
  br label %done
done:
  ret void
}
declare void @fill(ptr)";
    let verdict = verdict("llc-22 -mtriple=x86_64", text);
    assert!(matches!(verdict, Verdict::Tested(_) | Verdict::Proved), "{verdict:?}");
}
