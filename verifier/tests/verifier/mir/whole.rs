//! Branches, objects and atomics, in generic MIR and in what is selected for AMDGPU.

use super::{assert_proved, llc, unproved, verdict};
use laneproof_interp::Options;
use laneproof_ir::{Target, ll};
use laneproof_mir as mir;
use laneproof_verifier::{Budget, Verdict, verify};

const WHOLE: &str = include_str!("whole.ll");
const OBJECTS: &str = include_str!("objects.ll");
const MEMORIES: &str = include_str!("memories.ll");

const SELECTED: &str = "-stop-after=finalize-isel";
const TRANSLATED: &str = "-global-isel -mattr=+lse -stop-after=irtranslator";

#[test]
fn generic_stages_refine_whole_functions() {
    for source in [WHOLE, OBJECTS] {
        for flags in [TRANSLATED, "-global-isel -mattr=+lse -stop-after=legalizer"] {
            assert_proved(mir::read_translated, source, "aarch64", 22, flags);
        }
    }
}

#[test]
fn selected_code_refines_whole_functions() {
    let runs =
        [(MEMORIES, "tahiti"), (MEMORIES, "gfx900"), (MEMORIES, "gfx1100"), (WHOLE, "gfx900"), (WHOLE, "gfx1100")];
    for (source, cpu) in runs {
        assert_proved(mir::read_selected, source, &format!("amdgcn:{cpu}"), 22, SELECTED);
    }
    assert_proved(mir::read_selected, MEMORIES, "amdgcn:gfx900", 22, "-global-isel -stop-after=finalize-isel");
}

#[test]
fn one_wrong_instruction_is_refuted() {
    let generic: &[_] = &[
        (WHOLE, "diamond", "intpred(slt)", "intpred(sle)"),
        (WHOLE, "two_returns", "i32 9", "i32 8"),
        (WHOLE, "atomics", "G_ATOMICRMW_ADD", "G_ATOMICRMW_SUB"),
        (OBJECTS, "slot", "G_MEMMOVE", "G_MEMCPY"),
        (OBJECTS, "globals", "G_GLOBAL_VALUE @table", "G_GLOBAL_VALUE @table + 4"),
    ];
    let selected: &[_] = &[
        (WHOLE, "diamond", "V_CMP_GE_I32", "V_CMP_GT_I32"),
        (MEMORIES, "uniform", "S_CBRANCH_VCCNZ", "S_CBRANCH_VCCZ"),
        (MEMORIES, "scalar_branch", "S_CBRANCH_SCC1", "S_CBRANCH_SCC0"),
        (MEMORIES, "divergent_loop", "SI_END_CF %", "SI_END_CF 0, %"),
        (MEMORIES, "pairs", ", 0, 1, 0, implicit $exec :: (load", ", 1, 0, 0, implicit $exec :: (load"),
        (MEMORIES, "local_atomics", "DS_SUB_RTN", "DS_ADD_RTN"),
        (MEMORIES, "local_variable", ", 4, 0, implicit", ", 8, 0, implicit"),
        (MEMORIES, "scratch", ", 0, 8, 0, 0,", ", 0, 4, 0, 0,"),
        (MEMORIES, "on_the_stack", "offset: 4,", "offset: 0,"),
    ];
    let routes: [(super::Reader, _, _, _); 2] = [
        (mir::read_translated, "aarch64", TRANSLATED, generic),
        (mir::read_selected, "amdgcn:gfx900", SELECTED, selected),
    ];
    for (read, target, flags, edits) in routes {
        for (source, name, right, wrong) in edits {
            let output = llc(22, target, flags, source).replace(right, wrong);
            let ir = ll::read(source).unwrap();
            let edited = read(&output, &ir, Target::parse(target).unwrap()).unwrap();
            let [before, after] = [ir, edited].map(|module| module.find(name).unwrap().function.clone().unwrap());
            assert_eq!(verdict(&before, &after, Some(target), 22), "refuted", "{name} with {wrong}");
        }
    }
}

#[test]
fn whole_functions_print_as_llc_reads_them() {
    let target = Target::parse("aarch64").unwrap();
    for source in [WHOLE, OBJECTS] {
        let functions = ll::read(source).unwrap().definitions.into_iter().filter(|found| found.name != "globals");
        for function in functions.map(|found| found.function.unwrap()) {
            let text = mir::print(&[&function], target, 22).unwrap();
            let output = llc(22, "aarch64", "-x mir -run-pass=none -verify-machineinstrs", &text);
            let ir = source.split_inclusive("\n}\n").find(|it| it.contains(&format!("@{}(", function.name))).unwrap();
            assert_eq!(unproved(mir::read_translated, ir, &output, "aarch64", 22), [""; 0], "{text}");
        }
    }
}

#[test]
fn registers_meet_where_paths_do() {
    let function = |name: &str, body: &str| {
        format!(
            "---\nname: {name}\nbody: |\n  bb.0:\n    %x:_(s32) = COPY $w0\n    %y:_(s32) = COPY $w1\n    %c:_(s1) = G_ICMP intpred(ult), %x, %y\n{body}"
        )
    };
    let branching = function(
        "f",
        "    $w2 = COPY %y\n    G_BRCOND %c, %bb.2\n  bb.1:\n    $w2 = COPY %x\n  bb.2:\n    %r:_(s32) = COPY $w2\n    $w0 = COPY %r\n",
    );
    for (opcode, expected) in [("G_UMAX", "proved"), ("G_SMAX", "refuted")] {
        let straight = function("g", &format!("    %r:_(s32) = {opcode} %x, %y\n    $w0 = COPY %r\n"));
        let [mut before, mut after] =
            [&straight, &branching].map(|text| mir::read(text).unwrap().definitions.remove(0).function.unwrap());
        mir::share_parameters(&mut before, &mut after).unwrap();
        assert_eq!(verdict(&before, &after, None, 22), expected);
    }
}

#[test]
fn an_approximation_may_miss_the_rounded_result() {
    let source = "define float @f() {\n ret float 0x3FD5555560000000\n}";
    let code =
        "name: f\nbody: |\n  bb.0:\n    %r:vgpr_32 = V_RCP_F32 1077936128\n    $vgpr0 = COPY %r\n    SI_RETURN\n";
    assert_eq!(unproved(mir::read_selected, source, code, "amdgcn:gfx900", 22), ["f: refuted"]);
}

#[test]
fn a_division_is_proved_for_every_allowed_reciprocal() {
    let source = "define i3 @f(i3 %a, i3 %b) {\n %r = udiv i3 %a, %b\n ret i3 %r\n}";
    let output = llc(22, "amdgcn:gfx900", SELECTED, source);
    assert_eq!(unproved(mir::read_selected, source, &output, "amdgcn:gfx900", 22), [""; 0]);
    let uncorrected = output.replace("V_CMP_GE_F32", "V_CMP_F_F32");
    assert_eq!(unproved(mir::read_selected, source, &uncorrected, "amdgcn:gfx900", 22), ["f: refuted"]);
}

#[test]
fn a_load_of_machine_ir_may_not_become_invariant() {
    let load = |name: &str, flags: &str| {
        let body = format!("%p:_(p0) = COPY $x0\n    %v:_(s32) = G_LOAD %p :: ({flags}load (s32))\n    $w0 = COPY %v");
        format!("---\nname: {name}\nbody: |\n  bb.0:\n    {body}\n...\n")
    };
    let module = mir::read(&(load("plain", "") + &load("claiming", "invariant "))).unwrap();
    let [plain, claiming] = [0, 1].map(|index| module.definitions[index].function.as_ref().unwrap());
    let verdict = |before, after| verify(before, after, &Options::default(), &Budget::default()).verdict;
    assert!(matches!(verdict(plain, claiming), Verdict::Unknown(reason) if reason.contains("!invariant.load")));
    assert!(matches!(verdict(claiming, plain), Verdict::Proved));
}
