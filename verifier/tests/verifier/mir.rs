//! The MIR readers and the printer, against released `llc` and the verifier.

mod gpu;
mod rows;
mod whole;

mod aarch64;

use laneproof_generator::{Profile, Random, Settings, Syntax, generate};
use laneproof_interp::Options;
use laneproof_ir::{Function, Module, Result, Target, ll};
use laneproof_mir as mir;
use laneproof_verifier::{Budget, Verdict, verify};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

const LOWERED: &str = include_str!("mir/lowered.ll");
const AMDGPU: &str = include_str!("mir/amdgpu.ll");
const GFX9: &str = include_str!("mir/gfx9.ll");

type Reader = fn(&str, &Module, &Target) -> Result<Module>;

fn llc(release: u32, target: &str, flags: &str, text: &str) -> String {
    let (arch, cpu) = target.split_once(':').unwrap_or((target, "generic"));
    run(&format!("llc-{release}"), &format!("-mtriple={arch} -mcpu={cpu} -o - {flags}"), text)
}

fn run(program: &str, flags: &str, text: &str) -> String {
    let mut command = Command::new(program);
    command.args(flags.split(' '));
    let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = started.unwrap_or_else(|error| panic!("this test needs {program}: {error}"));
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn verdict(before: &Function, after: &Function, target: Option<&str>, release: u32) -> String {
    let mut options = Options::default();
    (options.target, options.release) = (target.map(|name| Target::parse(name).unwrap()), release);
    match verify(before, after, &options, &Budget::new(Duration::from_secs(120))).verdict {
        Verdict::Proved => "proved".into(),
        Verdict::Refuted(_) => "refuted".into(),
        other => format!("{other:?}"),
    }
}

/// The functions of `source` that are not proved in `output`, each with its verdict.
fn unproved(read: Reader, source: &str, output: &str, target: &str, release: u32) -> Vec<String> {
    let ir = ll::read(source).unwrap();
    let lowered = read(output, &ir, Target::parse(target).unwrap()).unwrap();
    let judge = |before: &laneproof_ir::Definition| {
        let found = match &lowered.find(&before.name).unwrap().function {
            Ok(after) => verdict(before.function.as_ref().unwrap(), after, Some(target), release),
            Err(error) => error.message.clone(),
        };
        (found != "proved").then(|| format!("{}: {found}", before.name))
    };
    ir.definitions.iter().filter_map(judge).collect()
}

fn assert_proved(read: Reader, source: &str, target: &str, release: u32, flags: &str) {
    let output = llc(release, target, flags, source);
    assert_eq!(unproved(read, source, &output, target, release), [""; 0], "llc-{release} {target} {flags}");
}

#[test]
fn every_pair_gets_its_verdict() {
    let text = include_str!("mir/pairs.mir");
    let module = mir::read(text).unwrap();
    assert_eq!(module.definitions.len(), 2 * text.matches("# expect: ").count());
    for pair in module.definitions.chunks(2) {
        let line = text[..pair[0].span.start].lines().last().unwrap().strip_prefix("# expect: ").unwrap();
        let (expected, target) = line.split_once(" --target ").map_or((line, None), |(word, name)| (word, Some(name)));
        let [mut before, mut after] = [0, 1].map(|side| pair[side].function.clone().unwrap());
        mir::share_parameters(&mut before, &mut after).unwrap();
        assert_eq!(verdict(&before, &after, target, 22), expected, "{}", pair[0].name);
    }
}

#[test]
fn llc_reads_what_is_printed_and_writes_the_same_functions() {
    for (release, name) in [(13, "amdgcn:gfx900"), (16, "aarch64"), (19, "amdgcn:tahiti"), (22, "aarch64")] {
        let target = Target::parse(name).unwrap();
        let draw = |index| {
            let mut random = Random::for_case(1, index);
            let mut settings = Settings::new(*random.pick(Profile::ALL));
            (settings.syntax, settings.release, settings.target) = (Syntax::Mir, release, Some(target));
            let mut function = generate(&settings, &mut random);
            function.name = format!("f{index}");
            mir::print(&[&function], target, release).is_ok().then_some(function)
        };
        let functions: Vec<Function> = (0..150).filter_map(draw).collect();
        assert!(functions.len() > 100, "only {} functions print", functions.len());
        let text = mir::print(&functions.iter().collect::<Vec<_>>(), target, release).unwrap();
        let output = llc(release, name, "-x mir -run-pass=none -verify-machineinstrs", &text);
        let [ours, theirs] = [text, output].map(|text| mir::read(&text).unwrap().definitions);
        assert_eq!((ours.len(), theirs.len()), (functions.len(), functions.len()));
        for (ours, theirs) in ours.into_iter().zip(theirs) {
            let [ours, theirs] = [ours, theirs].map(|definition| definition.function.unwrap());
            assert_eq!(ll::print_instructions(&ours), ll::print_instructions(&theirs), "{}", ours.name);
            assert_eq!((ours.mode, ours.params), (theirs.mode, theirs.params));
        }
    }
}

#[test]
fn generic_stages_refine_the_ir() {
    for stage in ["irtranslator", "legalizer"] {
        let flags = format!("-global-isel -stop-after={stage}");
        for (target, release) in [("aarch64", 22), ("amdgcn:gfx900", 22), ("amdgcn:tahiti", 16)] {
            assert_proved(mir::read_translated, LOWERED, target, release, &flags);
        }
        assert_proved(mir::read_translated, AMDGPU, "amdgcn:gfx900", 22, &flags);
    }
}

#[test]
fn selected_instructions_refine_the_ir() {
    let older = [("tahiti", 13), ("fiji", 14), ("fiji", 19), ("gfx900", 15), ("gfx906", 16)];
    let runs = older.into_iter().chain(["tahiti", "gfx1030", "gfx1100", "gfx1200"].map(|cpu| (cpu, 22)));
    for (cpu, release) in runs {
        for source in [LOWERED, AMDGPU] {
            assert_proved(mir::read_selected, source, &format!("amdgcn:{cpu}"), release, "-stop-after=finalize-isel");
        }
    }
}

#[test]
fn later_stops_and_global_isel_refine_the_ir() {
    let stops = ["si-fold-operands", "si-peephole-sdwa", "si-shrink-instructions", "finalize-isel -global-isel"];
    for (stop, source) in stops.into_iter().flat_map(|stop| [(stop, LOWERED), (stop, AMDGPU)]) {
        assert_proved(mir::read_selected, source, "amdgcn:gfx900", 22, &format!("-stop-after={stop}"));
    }
    assert_proved(mir::read_selected, GFX9, "amdgcn:gfx900", 22, "-stop-after=si-fold-operands");
}

#[test]
fn one_wrong_operand_is_refuted() {
    let edits = [
        (LOWERED, "modifiers", "V_FMA_F32_e64 1,", "V_FMA_F32_e64 0,"),
        (LOWERED, "packed", "V_PK_ADD_U16 8,", "V_PK_ADD_U16 12,"),
        (LOWERED, "wide", "V_SUBB_U32_e64", "V_ADDC_U32_e64"),
        (LOWERED, "extended", "V_BFE_I32_e64", "V_BFE_U32_e64"),
        (LOWERED, "saturate", ", -1, implicit $exec", ", 0, implicit $exec"),
        (AMDGPU, "kernel", ", 12, 0, implicit $exec", ", 8, 0, implicit $exec"),
        (AMDGPU, "scalar_unit", "S_CMP_LT_I32", "S_CMP_LT_U32"),
        (AMDGPU, "narrow_load", "LOAD_SBYTE", "LOAD_UBYTE"),
        (GFX9, "clamp", ", 1, 0, implicit $mode", ", 0, 0, implicit $mode"),
        (GFX9, "omod", ", 0, 1, implicit $exec", ", 0, 2, implicit $exec"),
        (GFX9, "extended_to_64_bits", "V_ASHRREV_I64", "V_LSHRREV_B64"),
        (GFX9, "omod", "ieee:            false", "ieee: true"),
    ];
    let flags = "-stop-after=si-fold-operands";
    let outputs = [LOWERED, AMDGPU, GFX9].map(|source| (source, llc(22, "amdgcn:gfx900", flags, source)));
    for (source, name, right, wrong) in edits {
        let output = &outputs.iter().find(|(known, _)| *known == source).unwrap().1;
        let ir = ll::read(source).unwrap();
        let edited = mir::read_selected(&output.replace(right, wrong), &ir, Target::parse("amdgcn:gfx900").unwrap());
        let [before, after] = [ir, edited.unwrap()].map(|module| module.find(name).unwrap().function.clone().unwrap());
        assert_eq!(verdict(&before, &after, Some("amdgcn:gfx900"), 22), "refuted", "{name} with {wrong}");
    }
}

#[test]
fn instructions_that_differ_by_generation() {
    let frexp = "define float @f(float %a) {\n %r = call {float, i32} @llvm.frexp(float %a)\n\
        %m = extractvalue {float, i32} %r, 0\n ret float %m\n}";
    let unguarded = llc(22, "amdgcn:hawaii", "-stop-after=finalize-isel", frexp);
    assert_eq!(unproved(mir::read_selected, frexp, &unguarded, "amdgcn:hawaii", 22), [""; 0]);
    assert_eq!(unproved(mir::read_selected, frexp, &unguarded, "amdgcn:tahiti", 22), ["f: refuted"]);

    let class = "define i1 @f(half %x) {\n %r = call i1 @llvm.is.fpclass(half %x, i32 100)\n ret i1 %r\n}";
    assert_proved(mir::read_selected, class, "amdgcn:gfx1200", 22, "-stop-after=si-fold-operands");

    let mix = "define float @f(half %a) \"denormal-fp-math-f32\"=\"preserve-sign\" {\n %e = fpext half %a to float\n\
        %m = fmul float %e, 3.0\n %r = fadd float %m, 0.0\n ret float %r\n}";
    let flushing = llc(22, "amdgcn:gfx900", "-stop-after=finalize-isel", mix);
    assert_eq!(unproved(mir::read_selected, mix, &flushing, "amdgcn:gfx900", 22), ["f: refuted"]);
    assert!(Target::parse("amdgcn:gfx1250").is_err());
}

#[test]
fn a_stage_may_rely_on_the_range_of_a_workitem_id() {
    let (ir, target) = (ll::read(AMDGPU).unwrap(), "amdgcn:gfx900");
    let [before, after] = ["irtranslator", "amdgpu-prelegalizer-combiner"].map(|stage| {
        let output = llc(22, target, &format!("-global-isel -stop-after={stage}"), AMDGPU);
        let module = mir::read_translated(&output, &ir, Target::parse(target).unwrap()).unwrap();
        module.find("kernel").unwrap().function.clone().unwrap()
    });
    assert_eq!(verdict(&before, &after, Some(target), 22), "proved");
}

#[test]
fn what_has_no_meaning_is_named() {
    let source = "define i8 @w(<2 x i48> %a) {\n ret i8 0\n}\n\
        define half @h(half %a) {\n ret half %a\n}\n\
        declare float @llvm.log2.f32(float)\n\
        define float @d(float %a) {\n %r = call float @llvm.log2.f32(float %a)\n ret float %r\n}";
    let output = llc(22, "amdgcn:tahiti", "-stop-after=finalize-isel", source);
    let expected = [
        "w: <2 x i48> as an argument or result on amdgcn:gfx6",
        "h: half as an argument or result on amdgcn:gfx6",
        "d: the opcode V_LOG_F32_e64",
    ];
    assert_eq!(unproved(mir::read_selected, source, &output, "amdgcn:tahiti", 22), expected);
}

#[test]
fn an_instruction_needs_its_alignment() {
    let store = |space| {
        format!(
            "define void @f(ptr addrspace({space}) %p, <4 x i32> %v) {{\n store <4 x i32> %v, ptr addrspace({space}) %p, align 16\n ret void\n}}"
        )
    };
    let scalar = "define amdgpu_ps i32 @f(ptr addrspace(4) inreg %p) {\n %v = load i32, ptr addrspace(4) %p, align 16\n ret i32 %v\n}";
    let (local, global, unaligned) = (store(3), store(1), "+unaligned-access-mode");
    // The code is made for `align 16`, and is right from this alignment on.
    let cases = [
        (&local[..], "gfx900", "-unaligned-access-mode", 16),
        (&local, "gfx900", unaligned, 1),
        (&local, "fiji", unaligned, 16),
        (&local, "gfx1010", unaligned, 16),
        (&local, "gfx1010", "+unaligned-access-mode,+cumode", 1),
        (&global, "gfx900", "-unaligned-access-mode", 4),
        (&global, "hawaii", unaligned, 1),
        (&global, "tahiti", unaligned, 4),
        (scalar, "gfx900", unaligned, 4),
    ];
    for (source, cpu, features, least) in cases {
        let target = format!("amdgcn:{cpu}");
        let source = format!("target triple = \"amdgcn\"\n{source}");
        let output = llc(22, &target, &format!("-stop-after=finalize-isel -mattr={features}"), &source);
        let check = |align: u32| {
            unproved(mir::read_selected, &source.replace("align 16", &format!("align {align}")), &output, &target, 22)
        };
        assert_eq!(check(least), [""; 0], "{cpu} {features}");
        if least > 1 {
            assert_eq!(check(least / 2), ["f: refuted"], "{cpu} {features}");
        }
    }
}

#[test]
fn a_load_may_be_widened_within_its_alignment() {
    let source = "define <3 x i16> @f(ptr addrspace(1) %p) {\n %v = load <3 x i16>, ptr addrspace(1) %p, align 8\n ret <3 x i16> %v\n}";
    let stages: [(Reader, _); 2] = [
        (mir::read_selected, "-stop-after=finalize-isel"),
        (mir::read_translated, "-global-isel -stop-after=legalizer"),
    ];
    for (read, flags) in stages {
        let output = llc(22, "amdgcn:gfx900", flags, source);
        assert!(output.contains("(load (s64)") || output.contains("(load (<4 x s16>)"), "{output}");
        assert_eq!(unproved(read, source, &output, "amdgcn:gfx900", 22), [""; 0]);
        assert_eq!(unproved(read, &source.replace("align 8", "align 2"), &output, "amdgcn:gfx900", 22), ["f: refuted"]);
    }
}

#[test]
fn a_word_that_passes_through_a_half_has_no_meaning() {
    let source = "define i64 @f(i64 %v) {\n %r = call i64 @llvm.bswap.i64(i64 %v)\n ret i64 %r\n}";
    let output = llc(22, "amdgcn:gfx1100", "-stop-after=finalize-isel", source);
    let expected = ["f: the upper half of a word that is copied through a 16-bit register"];
    assert_eq!(unproved(mir::read_selected, source, &output, "amdgcn:gfx1100", 22), expected);
}

#[test]
fn x86_does_not_negate_a_nan_that_it_multiplies() {
    let code = "name: f\nbody: |\n  %x:fr32 = COPY $xmm0\n  %k:gr32 = MOV32ri 1065353216\n  %one:fr32 = VMOVDI2SSrr %k\n  \
        %m:gr32 = MOV32ri -2147483648\n  %zero:fr32 = VMOVDI2SSrr %m\n  %r:fr32 = VFNMADD132SSr %x, %zero, %one\n  \
        $xmm0 = COPY %r\n  RET 0, $xmm0\n";
    for (excluded, expected) in [("nan", &[][..]), ("snan", &["f: refuted"])] {
        let source =
            format!("define float @f(float nofpclass({excluded}) %x) {{\n %r = fneg float %x\n ret float %r\n}}");
        let file = format!("--- |\n  target triple = \"x86_64\"\n  {}\n---\n{code}", source.replace('\n', "\n  "));
        assert_eq!(unproved(mir::read_selected, &source, &file, "x86_64", 22), expected);
    }
}
