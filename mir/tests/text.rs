//! The text of MIR. What its opcodes mean is tested with the verifier.

use laneproof_ir::{Denormals, ErrorKind, Flags, Format, Function, Result, Target, ll};
use laneproof_mir as mir;

const FILE: &str = r#"# RUN: llc -run-pass=none %s
--- |
  define amdgpu_ps float @f(float %x) #0 {
    %slot = alloca float
    br label %next
  next:
    ret float %x
  }
  attributes #0 = { "denormal-fp-math-f32"="positive-zero,ieee" "no-nans-fp-math"="true" }
...
---
name:            f
registers:
  - { id: 0, class: _ }
machineFunctionInfo:
  mode: { ieee: false, fp64-fp16-input-denormals: false }
body:             |
  bb.0 (%ir-block.0):
    successors: %bb.1
    liveins: $vgpr0, $vgpr2_vgpr3
    ; CHECK: G_FADD
    %0:vgpr(s32) = COPY $vgpr0
    %p:_(p1) = COPY killed $vgpr2_vgpr3

  bb.1:
    %k:_(s32) = G_LOAD %p(p1) :: (load (s32) from %ir.p + 2, align 2, basealign 4, addrspace 1)
    %sum:vgpr(s32) = nsz nofpexcept G_FADD %0, %k, debug-location !7
    %v:_(<2 x s32>) = G_BUILD_VECTOR %sum(s32), %0(s32)
    %s:_(<2 x s32>) = G_SHUFFLE_VECTOR %v(<2 x s32>), %v, shufflemask(1, undef)
    %a:_(s32), %b:_(s32) = G_UNMERGE_VALUES %s(<2 x s32>)
    $vgpr0 = COPY %a(s32)
    SI_RETURN_TO_EPILOG implicit $vgpr0
...
"#;

fn only(text: &str) -> Result<Function> {
    mir::read(text)?.definitions.remove(0).function
}

fn body(lines: &str) -> Result<Function> {
    only(&format!("name: f\nbody: |\n  bb.0:\n    %x:_(s32) = COPY $w0\n    {lines}\n"))
}

#[test]
fn modes_and_flags_come_from_the_fields_and_from_ir_that_is_out_of_scope() {
    let function = only(FILE).unwrap();
    let [single, half] = [Format::Single, Format::Half].map(|format| function.mode.denormals(format));
    assert_eq!((single.output, single.input), (Denormals::PositiveZero, Denormals::Kept));
    assert_eq!((half.output, half.input), (Denormals::Kept, Denormals::PreserveSign));
    assert_eq!((function.mode.ieee, function.mode.dx10_clamp, &function.convention[..]), (false, true, "amdgpu_ps"));
    assert_eq!((function.body[0].align, function.body[1].flags), (2, Flags::NNAN | Flags::NSZ));
    let params: Vec<_> = function.params.iter().map(|param| format!("{} {}", param.ty, param.name)).collect();
    assert_eq!(params, ["float $vgpr0", "ptr addrspace(1) $vgpr2_vgpr3"]);
}

#[test]
fn line_ends_marks_and_tabs_change_nothing() {
    let printed = |text: &str| ll::print(&[&only(text).unwrap()], 22);
    for text in [
        FILE.replace('\n', "\r\n"),
        FILE.replace('\n', "\r"),
        format!("\u{feff}{FILE}"),
        FILE.replace("  ", "\t"),
        FILE.replace(" = ", "\t=\t"),
    ] {
        assert_eq!(printed(&text), printed(FILE));
    }
}

#[test]
fn what_is_read_prints_and_reads_back() {
    let target = Target::parse("amdgcn:gfx900").unwrap();
    let print = |text: &str| mir::print(&[&only(text).unwrap()], target, 22).unwrap();
    assert_eq!(print(&print(FILE)), print(FILE));
    assert_eq!(only(&print(FILE)).unwrap().mode.denormals(Format::Single).output, Denormals::PositiveZero);
}

#[test]
fn errors_have_a_kind_and_a_place() {
    use ErrorKind::{Invalid, Unsupported};
    let cases = [
        ("%y:_(s32) = G_FSIN %x", Unsupported, 17, "the opcode G_FSIN"),
        ("%y:_(s32) = G_ADD %x, %z", Invalid, 27, "%z is not defined before this use"),
        ("%y:_(s64) = G_ADD %x, %x", Invalid, 5, "G_ADD makes i32 here, not s64"),
        ("%y:_(s32) = G_ADD %x", Invalid, 17, "add does not take 1 operands"),
        ("%x:_(s32) = COPY $w1", Invalid, 5, "%x is defined twice"),
        ("%y:_(s36) = COPY $w1", Invalid, 22, "$w1 has fewer than 36 bits"),
        ("%y:_(s32) = G_EXTRACT %x, 1", Invalid, 17, "G_EXTRACT does not take these operands"),
        ("%y:_(s9999) = G_ZEXT %x", Invalid, 5, "this type is past the limit of 4096 bits a lane or 4096 lanes"),
        ("G_BRCOND %x, %bb.7", Invalid, 18, "expected a block, found `%bb.7`"),
        ("G_STORE %x, %x :: (store (s32))", Invalid, 17, "expected a pointer, found `%x`"),
    ];
    for (line, kind, column, message) in cases {
        let error = body(line).unwrap_err();
        assert_eq!((error.kind, error.at.line, error.at.column, &error.message[..]), (kind, 5, column, message));
    }
}

#[test]
fn one_bad_function_leaves_the_others() {
    let text = format!("{FILE}---\nname: g\nbody: |\n  bb.0:\n    ???\n...\n");
    let module = mir::read(&text).unwrap();
    let read: Vec<_> = module.definitions.iter().map(|found| (&found.name[..], found.function.is_ok())).collect();
    assert_eq!(read, [("f", true), ("g", false)]);
    assert_eq!(&text[module.definitions[1].span.clone()], &text[FILE.len()..]);
}

#[test]
fn damaged_text_is_read_or_refused_with_a_place() {
    let mut refused = 0;
    for at in 0..FILE.len() {
        for patch in ["", "(", ",", "0", "é", "\n"] {
            if let Err(error) = mir::read(&[&FILE[..at], patch, &FILE[at + 1..]].concat())
                .and_then(|module| module.definitions.into_iter().try_for_each(|found| found.function.map(drop)))
            {
                assert!(error.at.line > 0 && error.at.column > 0, "{error}");
                refused += 1;
            }
        }
    }
    assert!(refused > FILE.len());
}

fn refusal(function: Result<Function>) -> String {
    let error = function.unwrap_err();
    assert_eq!(error.kind, ErrorKind::Unsupported, "{error}");
    error.message
}

#[test]
fn what_is_not_understood_in_a_body_is_named() {
    let load = |operand: &str| format!("%p:_(p0) = COPY $x1\n    %y:_(s32) = G_LOAD %p :: {operand}");
    let store = "\n    G_STORE %x, %p :: (store (s32))";
    let cases = [
        ("%y:_(s32) = nuw G_AND %x, %x".into(), "`nuw` on G_AND"),
        ("%y:_(s32) = exact G_ABS %x".into(), "`exact` on G_ABS"),
        ("%y:_(s32) = nnan G_FPTOSI %x".into(), "`nnan` on G_FPTOSI"),
        ("%y:_(s32) = nowrap G_ADD %x, %x".into(), "the flag nowrap"),
        ("%y:_(s32) = widened G_ADD %x, %x".into(), "the flag widened"),
        ("%y:_(bf16) = G_TRUNC %x".into(), "the type bf16"),
        ("%k:_(s16) = G_FCONSTANT bfloat 0xR3F80\n    %y:_(s16) = G_FADD %k, %k".into(), "the constant bfloat 0xR3F80"),
        ("%y:_(ppcf128) = G_FPEXT %x".into(), "the type ppcf128"),
        ("S_NOP 0, implicit-def $w0".into(), "implicit-def on S_NOP"),
        ("BUNDLE implicit $w0 {".into(), "a bundle of instructions"),
        ("%y:_(s32) = G_INTRINSIC intrinsic(@G_ABS), %x".into(), "the opcode G_INTRINSIC"),
        ("%y:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.sffbh.x), %x".into(), "the intrinsic llvm.amdgcn.sffbh.x"),
        (
            "%y:_(s16) = G_INTRINSIC intrinsic(@llvm.amdgcn.sffbh), %x".into(),
            "the intrinsic llvm.amdgcn.sffbh with these types",
        ),
        ("$f8_f = COPY %x\n    %y:_(s64) = COPY $f8_d".into(), "both $f8_d and $f8_f, which overlap"),
        ("%p:_(p0) = COPY $q0".into(), "a pointer of 64 bits in $q0"),
        (load("(\"new-hint\" load (s32))"), "a memory operand with `\"new-hint\"`"),
        (load("(load (s32), !range !0)"), "a memory operand with `!range`"),
        (load("(load (s32), !new !0)"), "a memory operand with `!new`"),
        (load("(invariant load (s32))") + store, "`invariant` in a function that stores"),
        (load("(load (s32), !tbaa !1)") + store, "`!tbaa` in a function that stores"),
    ];
    for (lines, message) in cases {
        assert_eq!(refusal(body(&lines)), message);
    }
    body(&load("(non-temporal dereferenceable load (s32) from %ir.\"volatile; a, b\" + 4, basealign 8)")).unwrap();
    for extra in ["%y:_(s32) = COPY %x, %x", "%y:_(s32) = G_ABS %x, %x"] {
        assert_eq!(body(extra).unwrap_err().kind, ErrorKind::Invalid);
    }
}

#[test]
fn an_unknown_property_is_named() {
    let cases = [
        ("registers:", "fastMath: true\nregisters:", "the function property `fastMath`"),
        ("  mode:", "  roundsUp: true\n  mode:", "the machineFunctionInfo field `roundsUp`"),
        ("  mode:", "  isWholeWaveFunction: true\n  mode:", "the machineFunctionInfo field `isWholeWaveFunction`"),
        ("ieee: false", "round: up", "the mode field `round`"),
    ];
    for (old, new, message) in cases {
        assert_eq!(refusal(only(&FILE.replace(old, new))), message);
    }
    let loose = only(&FILE.replace("nsz ", "").replace("  mode:", "  noSignedZerosFPMath: true\n  mode:"));
    assert!(loose.unwrap().body[1].flags.contains(Flags::NSZ));
}

#[test]
fn the_size_of_a_pointer_is_never_guessed() {
    let text = "---\nname: f\nbody: |\n  bb.0:\n    %p:_(p0) = COPY $eax\n    $eax = COPY %p\n";
    assert_eq!(refusal(only(text)), "a pointer without a `target triple` that gives its size");
    let with_triple = |triple| only(&format!("--- |\n  target triple = \"{triple}\"\n{text}"));
    assert_eq!(with_triple("i386-linux-gnu").unwrap().params[0].ty.width(), 32);
    assert!(refusal(with_triple("newarch")).contains("newarch"));
}

#[test]
fn the_wrapper_is_yaml() {
    let text = "name: \"a: \\u00e9'\" # name: g\nmachineFunctionInfo: { mode: {\n    ieee: false } }\nbody: |-\n\n  bb.0:\n# note\n    \
        %\"x;y\":_(i32) = COPY $vgpr0\n    %r:_(f32) = G_BITCAST %\"x;y\"\n    $vgpr0 = COPY %r";
    let function = only(text).unwrap();
    assert_eq!((&function.name[..], function.mode.ieee, function.return_line), ("a: é'", false, 10));
    let printed = mir::print(&[&function], Target::parse("amdgcn:gfx900").unwrap(), 22).unwrap();
    assert_eq!(only(&printed).unwrap().name, function.name);

    let place = |text: &str| mir::read(text).map(drop).map_err(|error| (error.at.line, error.at.column));
    assert_eq!(place("name: f\nname: g\n"), Err((2, 1)));
    assert_eq!(place("name: f\n\0\n---\nname: g\n"), Err((2, 1)));
    assert_eq!(place("name: f\nliveins: [ a }\n"), Err((2, 14)));
    assert!(place(&format!("name: f\nliveins: {}", "[".repeat(100_000))).is_err());
}

#[test]
fn a_name_is_spelled_as_in_ir() {
    let function = only("name:\t'a\t\"\\'\nbody: |\n  bb.0:\n").unwrap();
    assert_eq!(function.name, r"a\09\22\5C");
    let printed = mir::print(&[&function], Target::parse("aarch64").unwrap(), 22).unwrap();
    assert_eq!(only(&printed).unwrap().name, function.name);
}
