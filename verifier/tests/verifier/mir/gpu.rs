//! AMDGPU's divisions, calls, and the instructions that are read as calls of their intrinsics.

use super::{Reader, assert_proved, llc, unproved, verdict};
use laneproof_ir::{Target, ll};
use laneproof_mir as mir;

const DIVISIONS: &str = include_str!("divisions.ll");
const DESCRIPTORS: &str = include_str!("descriptors.ll");
const ROOTS: &str = include_str!("roots.ll");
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
fn the_known_sequences_take_a_root() {
    for (cpu, release) in [("tahiti", 22), ("gfx900", 19), ("gfx1100", 22)] {
        assert_proved(mir::read_selected, ROOTS, &format!("amdgcn:{cpu}"), release, SELECTED);
    }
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
fn a_root_with_another_step_is_refuted() {
    let edits = [
        ("root", "V_CMP_LE_F32", "V_CMP_GE_F32"),
        ("root", "S_MOV_B32 931135488", "S_MOV_B32 939524096"),
        ("flushing_root", "V_MOV_B32_e32 608", "V_MOV_B32_e32 96"),
        ("flushing_root", "S_MOV_B32 -813694976", "S_MOV_B32 1333788672"),
    ];
    assert_eq!(after_edits(mir::read_selected, ROOTS, "gfx900", SELECTED, &edits), ["refuted"; 4]);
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

/// The verdict on each `body` as the code of `@f` in `source`, whose arguments are `%a`, `%b` and `%c`.
fn as_code_of(source: &str, cpu: &str, bodies: &[&str]) -> Vec<String> {
    let judge = |body: &&str| {
        let arguments = "bb.0:\n  %a:vgpr_32 = COPY $vgpr0\n  %b:vgpr_32 = COPY $vgpr1\n  %c:vgpr_32 = COPY $vgpr2";
        let code = format!(
            "name: f\nbody: |\n  {arguments}\n  {}\n  $vgpr0 = COPY %r\n  SI_RETURN\n",
            body.replace("; ", "\n  ")
        );
        let found = unproved(mir::read_selected, source, &code, &format!("amdgcn:{cpu}"), 22).pop();
        found.map_or("proved".into(), |it| it["f: ".len()..].split('(').next().unwrap().into())
    };
    bodies.iter().map(judge).collect()
}

#[test]
fn the_addend_of_a_dot_product_has_a_sign_and_no_halves() {
    let source = |addend: &str| {
        format!(
            "declare float @llvm.amdgcn.fdot2(<2 x half>, <2 x half>, float, i1) nounwind willreturn readnone\n\
             define float @f(<2 x half> %a, <2 x half> %b, float %c) {{\n %n = {addend}\n\
             %r = call float @llvm.amdgcn.fdot2(<2 x half> %a, <2 x half> %b, float %n, i1 false)\n ret float %r\n}}"
        )
    };
    let dots = [9, 10, 11].map(|bits| format!("%r:vgpr_32 = V_DOT2_F32_F16 8, %a, 8, %b, {bits}, %c, 0, 0, 0, 0, 0"));
    let (negated, dots) = (source("fneg float %c"), dots.each_ref().map(String::as_str));
    assert_eq!(as_code_of(&negated, "gfx906", &dots), ["proved", "Unknown", "Unknown"]);
    let absolute = source("call float @llvm.fabs.f32(float %c)");
    assert_eq!(as_code_of(&absolute, "gfx906", &dots), ["Unknown", "proved", "Unknown"]);
    assert_proved(mir::read_selected, &negated, "amdgcn:gfx1030", 22, SELECTED);
}

#[test]
fn an_integer_saturates_from_gfx8_on() {
    let source =
        "define i32 @f(i32 %a, i32 %b, i32 %c) {\n %r = call i32 @llvm.uadd.sat.i32(i32 %a, i32 %b)\n ret i32 %r\n}";
    let sum = ["%r:vgpr_32, %o:sreg_64 = V_ADD_CO_U32_e64 %a, %b, 1"];
    assert_eq!(as_code_of(source, "fiji", &sum), ["proved"]);
    assert_eq!(as_code_of(source, "hawaii", &sum), ["these modifiers on V_ADD_CO_U32_e64"]);
}

#[test]
fn a_packed_move_takes_a_word_of_each_source() {
    let source = "define i32 @f(i32 %a, i32 %b, i32 %c) {\n %r = sub i32 %b, %c\n ret i32 %r\n}";
    let moves = [(12, 8), (8, 8), (12, 12), (13, 8)].map(|(first, second)| {
        format!(
            "%x:vreg_64 = REG_SEQUENCE %a, %subreg.sub0, %b, %subreg.sub1; \
             %y:vreg_64 = REG_SEQUENCE %c, %subreg.sub0, %a, %subreg.sub1; \
             %m:vreg_64 = V_PK_MOV_B32 {first}, %x, {second}, %y, 0, 0, 0, 0, 0; %r:vgpr_32 = V_SUB_U32_e32 %m.sub0, %m.sub1"
        )
    });
    let expected = ["proved", "refuted", "refuted", "these modifiers on V_PK_MOV_B32"];
    assert_eq!(as_code_of(source, "gfx90a", &moves.each_ref().map(String::as_str)), expected);
}

#[test]
fn a_selection_of_words_reads_vcc() {
    let source = "define i32 @f(i32 %a, i32 %b, i32 %c) {\n %h = lshr i32 %b, 16\n %z = icmp eq i32 %c, 0\n\
        %r = select i1 %z, i32 %h, i32 %a\n ret i32 %r\n}";
    let selections = ["6, 5", "5, 6"].map(|parts| {
        format!(
            "V_CMP_EQ_U32_e32 0, %c, implicit-def $vcc; \
             %r:vgpr_32 = V_CNDMASK_B32_sdwa 0, %a, 0, %b, 0, 6, 0, {parts}, implicit $vcc"
        )
    });
    assert_eq!(as_code_of(source, "gfx900", &selections.each_ref().map(String::as_str)), ["proved", "refuted"]);
}

#[test]
fn each_operand_may_see_other_bits_of_an_undefined_register() {
    let source = "define i32 @f(i32 %a, i32 %b, i32 %c) {\n ret i32 0\n}";
    let with_itself = |made: &str| format!("%u:vgpr_32 = IMPLICIT_DEF; {made}; %r:vgpr_32 = V_XOR_B32_e32 %x, %x");
    let pair = "%p:vreg_64 = REG_SEQUENCE %a, %subreg.sub0, %u, %subreg.sub1";
    let joined = |other: &str| {
        format!(
            "V_CMP_EQ_U32_e32 0, %c, implicit-def $vcc; S_CBRANCH_VCCZ %bb.2, implicit $vcc; \
             bb.1:; %v:vgpr_32 = {other}; bb.2:; %x:vgpr_32 = PHI %u, %bb.0, %v, %bb.1"
        )
    };
    let cases = [
        ("%x:vgpr_32 = COPY %u".into(), "Unknown"),
        ("%x:vgpr_32 = COPY undef %a".into(), "Unknown"),
        ("%x:vgpr_32 = V_NOT_B32_e32 %u".into(), "proved"),
        (format!("{pair}; %x:vgpr_32 = COPY %p.sub1"), "Unknown"),
        (format!("{pair}; %y:vgpr_32 = COPY %p.sub1; %x:vgpr_32 = COPY %p.sub0"), "proved"),
        (format!("{pair}; %q:vreg_64 = INSERT_SUBREG %p, %b, %subreg.sub1; %x:vgpr_32 = COPY %q.sub1"), "proved"),
        (format!("{pair}; %q:vreg_64 = INSERT_SUBREG %p, %b, %subreg.sub0; %x:vgpr_32 = COPY %q.sub1"), "Unknown"),
        (joined("IMPLICIT_DEF"), "Unknown"),
        (joined("COPY %b"), "proved"),
    ];
    for (made, expected) in cases {
        assert_eq!(as_code_of(source, "gfx900", &[&with_itself(&made)]), [expected], "{made}");
    }
    // A failure that needs no such difference counts, and one operand is one reading.
    let others = [
        "%u:vgpr_32 = IMPLICIT_DEF; %x:vgpr_32 = V_XOR_B32_e32 %u, %u; %r:vgpr_32 = V_OR_B32_e32 %x, %a",
        "%u:vgpr_32 = IMPLICIT_DEF; %y:vgpr_32 = COPY %u; %x:vgpr_32 = V_PK_ADD_U16 0, %u, 0, %a, 0, 0, 0, 0, 0; \
         %r:vgpr_32 = V_PK_SUB_U16 8, %x, 4, %x, 0, 0, 0, 0, 0",
    ];
    assert_eq!(as_code_of(source, "gfx900", &others), ["refuted", "proved"]);
}
