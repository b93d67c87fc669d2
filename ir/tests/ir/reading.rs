//! What the reader of LLVM IR accepts, and what it refuses by name.

use laneproof_ir::{Bits, Denormals, ErrorKind, Format, Function, Result, ll};

fn read(text: &str) -> Result<Function> {
    ll::read(text).unwrap().definitions.remove(0).function
}

fn with_line(line: &str) -> Result<Function> {
    let params = "i32 %i, float %x, ptr %p, <16 x i8> %b, <4 x i32> %w, <4 x i1> %m";
    read(&format!("define void @f({params}) {{\n{line}\nret void\n}}"))
}

fn assert_refused(function: Result<Function>, name: &str) {
    let error = function.expect_err(name);
    assert!(error.kind == ErrorKind::Unsupported && error.message.contains(name), "{name}: {error}");
}

#[test]
fn what_is_not_understood_in_a_header_is_refused_by_name() {
    for (header, name) in [
        ("void @f(ptr nofreeobj %p)", "nofreeobj"),
        ("void @f(ptr later(3))", "later"),
        ("nofreeobj ptr @f()", "nofreeobj"),
        ("void @f(i1 zeroext(8) %x)", "zeroext"),
        ("void @f(ptr \"odd\" %p)", "odd"),
        ("void @f(<2 x b8> %x)", "b8"),
        ("void @f(ptr addrspace(\"A\") %p)", "address space"),
        ("riscv_vls_cc(32) void @f()", "riscv_vls_cc"),
        ("void @f() nocreateundeforpoison", "nocreateundeforpoison"),
        ("void @f() memory(argmem: later)", "memory"),
        ("void @f() \"odd\"=\"1\"", "odd"),
        ("void @f() \"less-precise-fpmad\"=\"true\"", "less-precise-fpmad"),
        ("void @f() \"amdgpu-ieee\"=\"1\"", "amdgpu-ieee"),
        ("void @f() !odd !{}", "!odd"),
    ] {
        assert_refused(read(&format!("define {header} {{\nunreachable\n}}")), name);
    }
}

#[test]
fn what_is_not_understood_in_an_instruction_is_refused_by_name() {
    for (line, name) in [
        ("%r = sitofp nnan nsz i32 %i to float", "nnan nsz"),
        ("%r = add later i32 %i, 1", "later"),
        ("%r = load b32, ptr %p", "b32"),
        ("%r = load i32, ptr %p, !odd !{}", "!odd"),
        ("%r = add i32 %i, 1, !noundef !{}", "!noundef"),
        ("%r = sitofp i32 %i to float, !fpmath !{float 2.5}", "!fpmath"),
        ("%r = call float @llvm.fabs.f32(float later %x)", "later"),
        ("%r = call float @llvm.fabs.f32(float later(1) 1.0)", "later"),
        ("%r = call fastcc float @llvm.fabs.f32(float %x)", "fastcc"),
        ("%r = call float @llvm.fabs.f32(float %x) \"no-nans-fp-math\"=\"true\"", "no-nans-fp-math"),
        ("call void @llvm.assume(i1 true) speculatable", "speculatable"),
        ("call void @llvm.donothing.much()", "donothing.much"),
        ("call void %p() convergent", "convergent"),
        ("call void %p() returns_twice", "returns_twice"),
        ("call void %p() [\"deopt\"()]", "deopt"),
        ("call void asm \"\", \"\"()", "inline assembly"),
        ("invoke void %p() to label %a unwind label %b", "invoke"),
        ("%r = va_arg ptr %p, i32", "va_arg"),
        ("musttail call void (...) %p()", "musttail"),
        ("%r = atomicrmw later ptr %p, i32 1 monotonic", "later"),
        ("store i32 0, ptr @nowhere", "@nowhere"),
        ("call void @llvm.lifetime.start.p0(ptr %p)", "no alloca"),
        ("%a = alloca i32\ncall void @llvm.lifetime.end.p0(i64 2, ptr %a)", "part of an alloca"),
        ("call void @llvm.memset.p0.i32(ptr readonly %p, i8 0, i32 1, i1 false)", "forbids"),
        ("%r = load i32, ptr %p, !tbaa !{!{!{}, i64 4, !\"int\"}, !{}, i64 0, i64 4}", "sizes"),
        ("%r = load { ppc_fp128 }, ptr %p", "ppc_fp128"),
    ] {
        assert_refused(with_line(line), name);
    }
}

#[test]
fn an_intrinsic_has_an_exact_name_and_types() {
    let (bytes, load) = ("(<16 x i8> %b, <16 x i8> %b)", "(ptr %p, i32 4, <4 x i1> %m, <4 x i32> %w)");
    for (ty, args, real, made_up) in [
        ("<16 x i8>", bytes, "x86.sse2.pavg.b", "x86.nonsense.pavg.zzz x86.sse2.pavg.w x86.avx2.pavg.b x86.sse2.pavg"),
        ("<16 x i8>", bytes, "aarch64.neon.tbl1.v16i8", "aarch64.neon.tbl2.v16i8 aarch64.neon.tbl.v16i8"),
        ("float", "(float %x)", "fabs fabs.f32", "fabs.f64 fabs.f32.f32 fabs.f32x experimental.fabs amdgcn.clamp.f32"),
        ("float", "(float %x, float %x)", "amdgcn.fmul.legacy", "amdgcn.fmul.legacy.f32 amdgcn.fmin.legacy"),
        ("float", "(float %x, i32 %i)", "ldexp.f32.i32 amdgcn.ldexp.f32", "ldexp.i32.f32"),
        ("<4 x i32>", load, "masked.load.v4i32.p0 masked.load.v4i32.p0v4i32", "masked.load.v4i32.p1"),
    ] {
        let call = |name| with_line(&format!("%r = call {ty} @llvm.{name}{args}"));
        real.split(' ').for_each(|name| drop(call(name).expect(name)));
        made_up.split(' ').for_each(|name| assert_refused(call(name), name));
    }
}

#[test]
fn a_name_is_the_same_however_it_is_escaped() {
    let text = r#"%"\54" = type {i8}
        define i8 @"\C3\A9\22\\\ff"(i8 %"\61", i8 %"0", i8, %T %t) {
          %"r\5c" = add i8 %a, %"0"
          %s = add i8 %"r\\", %0
          ret i8 %s
        }"#;
    let function = read(text).unwrap();
    assert_eq!(function.name, r"é\22\5C\FF");
    assert_ne!(function.body[0].args[1], function.body[1].args[1]);
    let printed = ll::print(&[&function], 22);
    assert!(ll::read(&printed).unwrap().find(&function.name).is_some());
    assert_eq!(ll::print(&[&read(&printed).unwrap()], 22), printed);
}

#[test]
fn no_attribute_group_is_lost() {
    let twice = "define void @f() #0 {\nret void\n}\nattributes #0 = { \"denormal-fp-math\"=\"dynamic\" }\nattributes #0 = { cold }";
    assert_eq!(read(twice).unwrap().mode.denormals(Format::Double).input, Denormals::Dynamic);
    let on_next_line = "define void @f() {\ncall void @llvm.donothing()\n#0\nret void\n}\nattributes #0 = { noreturn }";
    assert_refused(read(on_next_line), "noreturn");
    assert!(!read("define cc 89 void @f() {\nret void\n}").unwrap().mode.ieee);
}

#[test]
fn a_work_item_id_keeps_to_what_the_header_says() {
    let with =
        |said| read(&format!("define i32 @f() {said} {{\n%r = call i32 @llvm.amdgcn.workitem.id.y()\nret i32 %r\n}}"));
    let end = |said| with(said).unwrap().params[0].attrs.ranges[0].1.clone();
    assert_eq!(end("\"amdgpu-flat-work-group-size\"=\"1,64\""), Bits::new(32, 64));
    assert_eq!(end("!reqd_work_group_size !{i32 8, i32 4, i32 1}"), Bits::new(32, 4));
    assert_refused(with("\"amdgpu-no-workitem-id-y\""), "amdgpu-no-workitem-id-y");
}

#[test]
fn an_error_bound_and_newer_literals_print_back() {
    for (line, printed) in [
        ("%r = fdiv float %x, 2.0, !fpmath !{float 2.5}", "%r = fdiv float %x, 2.0, !fpmath !{float 2.5}"),
        ("%r = fadd float f0x3F800000, 0x1.8P+1", "%r = fadd float 1.0, 3.0"),
        ("%r = fadd float +inf, -nan(0x1)", "%r = fadd float 0x7FF0000000000000, 0xFFF8000020000000"),
    ] {
        assert_eq!(ll::print_instructions(&with_line(line).unwrap()), [printed]);
    }
}
