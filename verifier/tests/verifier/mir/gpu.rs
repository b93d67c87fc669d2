//! AMDGPU's divisions, calls, and the instructions that are read as calls of their intrinsics.

use super::{Reader, assert_proved, llc, unproved, verdict};
use laneproof_ir::{Target, ll};
use laneproof_mir as mir;

const DIVISIONS: &str = include_str!("divisions.ll");
const DESCRIPTORS: &str = include_str!("descriptors.ll");
const LAUNCH: &str = include_str!("launch.ll");

const SELECTED: &str = "-stop-after=finalize-isel";
const GENERIC: [&str; 2] = ["-global-isel -stop-after=irtranslator", "-global-isel -stop-after=legalizer"];

/// The verdict on each function, or why it has none, after one edit of the code for `cpu`.
fn after_edits(read: Reader, source: &str, cpu: &str, flags: &str, edits: &[(&str, &str, &str)]) -> Vec<String> {
    let (target, ir) = (format!("amdgcn:{cpu}"), ll::read(source).unwrap());
    let output = llc(22, &target, flags, source);
    let judge = |(name, right, wrong): &(&str, &str, &str)| {
        assert!(output.contains(right), "{right} is not in {output}");
        let edited = read(&output.replace(right, wrong), &ir, Target::parse(&target).unwrap()).unwrap();
        match [&ir, &edited].map(|module| &module.find(name).unwrap().function) {
            [Ok(before), Ok(after)] => verdict(before, after, Some(&target), 22),
            [Err(error), _] | [_, Err(error)] => error.message.clone(),
        }
    };
    edits.iter().map(judge).collect()
}

#[test]
fn the_known_sequences_divide() {
    for (cpu, release) in [("tahiti", 22), ("gfx900", 15), ("gfx1100", 22)] {
        assert_proved(mir::read_selected, DIVISIONS, &format!("amdgcn:{cpu}"), release, SELECTED);
    }
    let by_the_legalizer = format!("{} -amdgpu-codegenprepare-disable-idiv-expansion", GENERIC[1]);
    assert_proved(mir::read_translated, DIVISIONS, "amdgcn:tahiti", 22, &by_the_legalizer);
}

#[test]
fn a_division_with_another_step_is_not_proved() {
    let stray = "v_div_fixup outside the known sequence for a division";
    let edits = [
        ("single", "V_FMA_F32_e64 1,", "V_FMA_F32_e64 0,"),
        ("single", "S_MOV_B32 1065353216", "S_MOV_B32 1065353217"),
        ("single", "V_RCP_F32", "V_RSQ_F32"),
        ("single", "$vcc = COPY", "$vcc = S_NOT_B64"),
        ("double", "V_CMP_EQ_U32", "V_CMP_NE_U32"),
        ("flushing", "S_SETREG_B32_mode", "; "),
    ];
    assert_eq!(after_edits(mir::read_selected, DIVISIONS, "tahiti", SELECTED, &edits), [stray; 6]);
    let edits = [("flushing", "S_DENORM_MODE 12", "S_DENORM_MODE 13"), ("flushing", "S_DENORM_MODE 12", "; ")];
    let refusal = "a change of the floating-point mode";
    assert_eq!(after_edits(mir::read_selected, DIVISIONS, "gfx1030", SELECTED, &edits), [refusal; 2]);
    let edits =
        [("quotient", "V_CMP_GE_U32", "V_CMP_GT_U32"), ("remainder", "S_MOV_B32 1333788670", "S_MOV_B32 1333788672")];
    assert_eq!(after_edits(mir::read_selected, DIVISIONS, "gfx900", SELECTED, &edits), ["refuted"; 2]);
}

#[test]
fn nothing_else_is_computed_in_the_mode_of_a_division() {
    let source =
        "define float @f(float %a) \"denormal-fp-math\"=\"preserve-sign\" {\n %r = fadd float %a, %a\n ret float %r\n}";
    let code = "name: f\nmachineFunctionInfo:\n  mode:\n    fp32-input-denormals: false\n    fp32-output-denormals: false\n\
        body: |\n  bb.0:\n    S_DENORM_MODE 15\n    %r:vgpr_32 = V_ADD_F32 $vgpr0, $vgpr0\n    S_DENORM_MODE 12\n    \
        $vgpr0 = COPY %r\n    SI_RETURN\n";
    assert_eq!(
        unproved(mir::read_selected, source, code, "amdgcn:gfx1030", 22),
        ["f: a change of the floating-point mode"]
    );
}

#[test]
fn an_instruction_gets_the_operands_of_its_intrinsic() {
    for (cpu, release) in [("tonga", 22), ("gfx900", 15), ("gfx1030", 22), ("gfx1100", 22), ("gfx1200", 22)] {
        assert_proved(mir::read_selected, DESCRIPTORS, &format!("amdgcn:{cpu}"), release, SELECTED);
    }
    for flags in GENERIC {
        assert_proved(mir::read_translated, DESCRIPTORS, "amdgcn:gfx1030", 22, flags);
    }
}

#[test]
fn another_operand_is_not_proved() {
    let edits = [
        ("sample", ", 15, 5, -1, 3,", ", 15, 5, 0, 3,"),
        ("sample", ", 15, 5, -1, 3,", ", 15, 3, -1, 3,"),
        ("sample", "IMAGE_SAMPLE_C_", "IMAGE_SAMPLE_B_"),
        ("sample", "COPY $vgpr1", "COPY $vgpr2"),
        ("one_component", ", 4, 1, -1, 0,", ", 2, 1, -1, 0,"),
        ("may_fail", "V_MOV_B32_e32 0", "V_MOV_B32_e32 1"),
        ("writes", ", 15, 2, -1, 1,", ", 7, 2, -1, 1,"),
        ("buffers", ", 12, 22, 1,", ", 8, 22, 1,"),
        ("buffers", "STORE_BYTE_OFFEN", "STORE_SHORT_OFFEN"),
        ("buffers", "STORE_BYTE_OFFEN", "STORE_BYTE_IDXEN"),
        ("export", "EXP_DONE", "EXP"),
        ("export", "V_SIN_F32_e64 0,", "V_SIN_F32_e64 1,"),
    ];
    let verdicts = after_edits(mir::read_selected, DESCRIPTORS, "gfx1030", SELECTED, &edits);
    assert!(!verdicts.contains(&"proved".into()), "{verdicts:?}");
}

#[test]
fn a_convergent_call_is_no_function_of_its_operands() {
    let judge = |before: &str, after: &str| {
        let text = format!(
            "declare i32 @llvm.amdgcn.readlane.i32(i32, i32) convergent nounwind willreturn readnone\n\
             define i32 @src(i32 noundef %a, i32 noundef %b) {{\n{before}\n}}\n\
             define i32 @tgt(i32 noundef %a, i32 noundef %b) {{\n{after}\n}}"
        );
        let functions: Vec<_> =
            ll::read(&text).unwrap().definitions.into_iter().map(|it| it.function.unwrap()).collect();
        verdict(&functions[0], &functions[1], None, 22)
    };
    let of = |operand| {
        format!(
            "%v = call i32 @llvm.amdgcn.readlane.i32(i32 {operand}, i32 0) convergent\n%c = icmp eq i32 %a, %b\n\
             %r = select i1 %c, i32 %v, i32 0\nret i32 %r"
        )
    };
    assert_eq!(judge(&of("%a"), &of("%a")), "proved");
    assert!(judge(&of("%a"), &of("%b")).starts_with("Unknown"));
    let branching = format!("%z = icmp eq i32 %a, 0\nbr i1 %z, label %x, label %y\nx:\n{}\ny:\nret i32 0", of("%a"));
    assert!(judge(&branching, &branching).contains("a convergent call in a function with branches"));
}

#[test]
fn calls_globals_and_launch_values_refine_the_ir() {
    for (system, release) in [("amd-amdhsa", 22), ("amd-amdpal", 22), ("amd-amdhsa", 16)] {
        assert_proved(
            mir::read_selected,
            LAUNCH,
            "amdgcn:gfx900",
            release,
            &format!("{SELECTED} -mtriple=amdgcn-{system}"),
        );
    }
    for flags in GENERIC {
        assert_proved(mir::read_translated, LAUNCH, "amdgcn:gfx900", 22, flags);
    }
}

#[test]
fn a_wrong_call_or_branch_is_not_proved() {
    let edits = [
        ("caller", "$vgpr1 = COPY", "$vgpr1 = V_NOT_B32"),
        ("tail", "V_BFE_I32", "V_BFE_U32"),
        ("caller", "@far, csr", "@near, csr"),
        ("caller", "ADJCALLSTACKDOWN 0, 0", "ADJCALLSTACKDOWN 0, 4"),
        ("caller", "implicit $vgpr0,", "implicit $vgpr31, implicit $vgpr0,"),
    ];
    let expected = [
        "refuted",
        "refuted",
        "a call through a pointer",
        "a call with arguments on the stack",
        "a call that passes on values of the launch, such as the thread's index",
    ];
    assert_eq!(after_edits(mir::read_selected, LAUNCH, "gfx900", SELECTED, &edits), expected);
    let edits = [("divergent", "G_CONSTANT i32 8", "G_CONSTANT i32 9")];
    assert_eq!(after_edits(mir::read_translated, LAUNCH, "gfx900", GENERIC[1], &edits), ["refuted"]);
}
