//! Whole functions and scalable vectors run on each machine: right code agrees, and a planted fault is seen.

use crate::{Faulty, X86, check_all, checker, checker_with};
use laneproof_campaign::{Limits, Verdict};

const WHOLE: &str = include_str!("whole.ll");

fn all_agree(commands: &[&str]) {
    for flags in commands {
        for checked in check_all(&checker_with(&format!("llc-22 -mtriple={flags}"), Limits::default(), 48), WHOLE) {
            let step = checked.worst();
            assert!(
                matches!(step.verdict, Verdict::Tested(8..) | Verdict::Proved),
                "@{} on {flags}: {step:?}",
                checked.name
            );
        }
    }
}

#[test]
fn whole_functions_agree_on_x86() {
    all_agree(&["x86_64", "x86_64 -O0", "x86_64-apple-darwin", "x86_64-pc-windows-msvc", "i686 -mattr=+sse2"]);
}

#[test]
fn whole_functions_agree_on_aarch64() {
    all_agree(&["aarch64", "aarch64_be", "arm64-apple-ios", "aarch64-pc-windows-msvc"]);
}

#[test]
fn whole_functions_agree_on_arm() {
    all_agree(&["armv7-linux-gnueabihf", "thumbv7m-none-eabi", "armebv7-linux-gnueabi -mattr=+neon"]);
}

#[test]
fn whole_functions_agree_on_riscv() {
    all_agree(&["riscv64 -mattr=+m,+d,+v", "riscv64", "riscv32 -mattr=+f"]);
}

#[test]
fn whole_functions_agree_on_powerpc() {
    all_agree(&["powerpc64le-linux-gnu", "powerpc64-linux-gnu -mcpu=pwr9", "powerpc-linux-gnu"]);
}

#[test]
fn a_planted_fault_in_a_whole_function_is_refuted() {
    let faults = [
        ("branches", "s/i32 300/i32 301/"),
        ("loop", "s/icmp eq i32 %next, %n/icmp sge i32 %i, %n/"),
        ("variables", "s/store i32 %new, ptr @total/store i32 %old, ptr @total/"),
        ("pointers_in_memory", "s/store ptr %node, ptr %next/store ptr %next, ptr %next/"),
        ("calls", "s/@produce(i32 %a,/@produce(i32 %x,/"),
        ("calls", "s/store i32 %x, ptr %slot/store i32 %x, ptr %p/"),
        ("calls", "s/%r = add i32 %b, %c/%r = add i32 %b, 4/"),
        ("calls", "/^  call void @fill/d"),
        ("by_value", "/store i32 1, ptr %in/d"),
        ("stops", "s/@stop(i8 zeroext %x)/@stop(i8 zeroext 0)/"),
        ("stops", "s/icmp ult i8 %x, 3/icmp ult i8 %x, 4/"),
        ("copies", "s/%bytes = zext i8 %n to i32/%odd = or i8 %n, 1 %bytes = zext i8 %odd to i32/"),
    ];
    for (name, script) in faults {
        let faulty = Faulty::editing("llc-22", script);
        let checker = checker(&format!("{} -mtriple=x86_64", faulty.path()));
        let batch = checker.compile(WHOLE).unwrap();
        let index =
            WHOLE.split("\ndefine ").skip(1).position(|it| it.lines().next().unwrap().contains(&format!("@{name}(")));
        let checked = batch.check(index.unwrap(), &[]).unwrap();
        assert_eq!(checked.worst().verdict.name(), "refuted", "{script}: {checked:?}");
    }
}

#[test]
fn what_no_run_shows_is_no_pass_and_no_failure() {
    let sine = "declare float @llvm.sin.f32(float)\ndeclare float @llvm.cos.f32(float)\n\
        define float @f(float %x) {\n %r = call float @llvm.sin.f32(float %x)\n ret float %r\n}";
    let other_function = Faulty::editing("llc-22", "s/call float @llvm.sin/call float @llvm.cos/");
    let cases = [
        (X86.into(), "define void @f() {\n br label %again\nagain:\n br label %again\n}", "unknown"),
        (format!("{} -mtriple=x86_64", other_function.path()), sine, "unknown"),
        (
            X86.into(),
            "declare i64 @llvm.readcyclecounter()\ndefine i64 @f() {\n %r = call i64 @llvm.readcyclecounter()\n ret i64 %r\n}",
            "unsupported",
        ),
    ];
    for (command, text, wanted) in cases {
        assert_eq!(
            check_all(&checker_with(&command, Limits::default(), 4), text)[0].worst().verdict.name(),
            wanted,
            "{text}"
        );
    }
}

#[test]
fn fast_math_excuses_rounding_and_no_more() {
    let text = "define float @f(float %x, float %y) {\n %a = fadd reassoc nsz float %x, 3.0\n \
        %b = fadd reassoc nsz float %a, 5.0\n %r = fmul reassoc nsz float %b, %y\n ret float %r\n}";
    let faulty = Faulty::editing("llc-22", "s/%a, 5.0/%a, 6.0/");
    for (program, wanted) in [("llc-22".into(), "tested"), (faulty.path(), "refuted")] {
        assert_eq!(
            check_all(&checker(&format!("{program} -mtriple=riscv64 -mattr=+f")), text)[0].worst().verdict.name(),
            wanted
        );
    }
}

#[test]
fn scalable_vectors_run_at_each_length_that_is_allowed() {
    let function = |range: &str| {
        format!(
            "declare i32 @llvm.vscale.i32()\ndefine i32 @f(<vscale x 4 x i32> %v, <vscale x 4 x i1> %m, ptr %p) {range} {{\n \
            %w = select <vscale x 4 x i1> %m, <vscale x 4 x i32> %v, <vscale x 4 x i32> zeroinitializer\n \
            store <vscale x 4 x i32> %w, ptr %p\n %n = call i32 @llvm.vscale.i32()\n %r = and i32 %n, 255\n ret i32 %r\n}}"
        )
    };
    let cases: [(_, _, &[u32]); 4] = [
        ("aarch64 -mattr=+sve", "", &[1, 2, 4, 8, 16]),
        ("aarch64 -mattr=+sve", "vscale_range(2,4)", &[2, 4]),
        ("riscv64 -mattr=+v", "", &[2, 4, 8, 16]),
        ("riscv32 -mattr=+v,+zvl512b", "", &[8, 16]),
    ];
    let faulty = Faulty::editing("llc-22", "s/%n, 255/%n, 7/");
    for (flags, range, lengths) in cases {
        let checked = check_all(&checker(&format!("llc-22 -mtriple={flags}")), &function(range)).remove(0);
        assert_eq!(checked.worst().coverage.as_ref().map(|it| &it.vscale[..]), Some(lengths), "{flags}: {checked:?}");
        let checked = check_all(&checker(&format!("{} -mtriple={flags}", faulty.path())), &function(range)).remove(0);
        let wrong_at =
            if let Verdict::Refuted(failure) = &checked.worst().verdict { failure.input.vscale } else { None };
        assert_eq!(wrong_at, lengths.iter().copied().find(|vscale| *vscale > 7), "{flags}: {checked:?}");
    }
}

#[test]
fn a_reordering_may_round_where_the_source_does_not() {
    // The constant cancels `%x`, or `%x` is scaled down, before `%y` comes in. LLVM takes `%y` first.
    for (op, x, constant, y) in [
        ("fadd", "0x4170000000000000", "0xC170000000000000", "1.0"),
        ("fmul", "0x4630000000000000", "0x39B0000000000000", "0x4630000000000000"),
    ] {
        let text = format!(
            "define float @f() {{\n %p = alloca float\n %q = alloca float\n store volatile float {x}, ptr %p\n \
            store volatile float {y}, ptr %q\n %x = load volatile float, ptr %p\n %y = load volatile float, ptr %q\n \
            %a = {op} reassoc nsz float %x, {constant}\n %r = {op} reassoc nsz float %a, %y\n ret float %r\n}}"
        );
        let reordering = Faulty::editing("llc-22", &format!("s/%x, {constant}/%x, %y/; s/%a, %y/%a, {constant}/"));
        let checked = check_all(&checker(&format!("{} -mtriple=riscv64 -mattr=+f", reordering.path())), &text);
        assert!(checked[0].worst().verdict.class().is_none(), "{checked:?}");
    }
}

#[test]
fn aarch64_may_commute_its_minima_and_maxima() {
    for name in ["fmin", "fmax", "fminnm", "fmaxnm"] {
        let call = format!("<4 x float> @llvm.aarch64.neon.{name}.v4f32");
        let text = format!(
            "define <4 x float> @f(<4 x float> %x, <4 x float> %y) {{\n \
            %r = call {call}(<4 x float> %x, <4 x float> %y)\n ret <4 x float> %r\n}}"
        );
        for (operands, is_right) in [("%y, <4 x float> %x)", true), ("%y, <4 x float> %y)", false)] {
            let edited = Faulty::editing("llc-22", &format!("/call/s/%x, <4 x float> %y)/{operands}/"));
            let checked = check_all(&checker(&format!("{} -mtriple=aarch64", edited.path())), &text);
            let wanted: &[_] = if is_right { &["proved", "tested"] } else { &["refuted"] };
            assert!(wanted.contains(&checked[0].worst().verdict.name()), "{checked:?}");
        }
    }
}

#[test]
fn the_runtime_serves_a_large_frame_on_windows_and_a_loosely_aligned_stack() {
    let frame = "define i8 @f(i8 %x) {\n %a = alloca [9000 x i8]\n store volatile i8 %x, ptr %a\n ret i8 %x\n}";
    let least = "declare half @llvm.minnum.f16(half, half)\n\
        define half @f(half %x) {\n %r = call half @llvm.minnum.f16(half %x, half 1.0)\n ret half %r\n}";
    for (flags, text) in
        [("x86_64-pc-windows-msvc", frame), ("aarch64-pc-windows-msvc", frame), ("i686 -mattr=+sse2", least)]
    {
        let checked = check_all(&checker(&format!("llc-22 -mtriple={flags}")), text).remove(0);
        assert_eq!(checked.worst().verdict.name(), "tested", "{flags}: {checked:?}");
    }
}

#[test]
fn a_fault_of_the_emulator_is_not_the_compilers() {
    let (power, risc_v) = ("powerpc64le -mcpu=pwr9", "riscv64 -mattr=+v,+zvfh");
    let (sve, wide, narrow) = ("aarch64 -mattr=+sve2", "<vscale x 2 x i64>", "<vscale x 4 x i32>");
    for (flags, [from, to], body) in [
        (power, ["<4 x float>", "<4 x i32>"], "%r = fptosi <4 x float> %x to <4 x i32>"),
        (power, ["<2 x double>", "<2 x i64>"], "%r = fptoui <2 x double> %x to <2 x i64>"),
        (power, ["float", "i1"], "%r = call i1 @llvm.is.fpclass.f32(float %x, i32 1)"),
        (power, ["float", "float"], "%c = fcmp ogt float %x, %y\n %r = select i1 %c, float %x, float %y"),
        (risc_v, ["<4 x half>", "<4 x i16>"], "%r = fptoui <4 x half> %x to <4 x i16>"),
        (sve, [wide, narrow], &format!("%r = call {narrow} @llvm.aarch64.sve.uqxtnb.nxv2i64({wide} %x)")),
        (
            sve,
            [wide, narrow],
            &format!("%r = call {narrow} @llvm.aarch64.sve.uqxtnt.nxv2i64({narrow} zeroinitializer, {wide} %x)"),
        ),
    ] {
        let text = format!("define {to} @f({from} %x, {from} %y) {{\n {body}\n ret {to} %r\n}}");
        let checked = check_all(&checker_with(&format!("llc-22 -mtriple={flags}"), Limits::default(), 2000), &text);
        match &checked[0].worst().verdict {
            Verdict::Tested(_) => {}
            Verdict::Unknown(reason) | Verdict::Unsupported(reason) if reason.contains("qemu") => {}
            verdict => panic!("{body}: {verdict:?}"),
        }
    }
}
