//! Data layouts, and the table of triples against the compilers.

use laneproof_ir::ll::{self, Context};
use laneproof_ir::{ErrorKind, Layout, Scalar, Target, Type};
use std::io::Write;
use std::process::{Command, Stdio};

const TRIPLES: &str = "x86_64 x86_64-linux-gnu amd64-unknown-freebsd x86_64h-apple-macosx x86_64-pc-windows-msvc \
    x86_64-unknown-linux-gnux32 i386-linux-gnu i486 i586 i686-apple-darwin i686-pc-windows-msvc i686-w64-windows-gnu \
    i686-pc-win32 aarch64 aarch64_be arm64-apple-ios arm64e-apple-ios aarch64-pc-windows-msvc arm armv7-linux-gnueabihf \
    thumbv8.1m.main-none-eabi armebv7-linux-gnueabi thumbv7-pc-windows-msvc amdgcn amdgcn-amd-amdhsa riscv32 riscv64 \
    loongarch64 powerpc64le-linux-gnu ppc64le powerpc64-linux-gnu ppc64 powerpc-linux-gnu ppc mips mipsel mips64 mips64el \
    s390x-linux-gnu wasm32 wasm64 nvptx64 spir64 spirv64";

pub fn output(program: &str, arguments: &[&str], input: &str) -> String {
    let child = Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|error| panic!("this test needs {program}: {error}"));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

fn stated_layout(text: &str) -> Layout {
    let line = text.lines().find(|line| line.contains("target datalayout")).expect("the compiler states a layout");
    Layout::parse(line.split('"').nth(1).unwrap()).unwrap()
}

/// Every answer that a layout gives.
fn answers(layout: &Layout) -> Vec<String> {
    let scalars = "i1 i8 i16 i24 i32 i48 i64 i128 i256 half bfloat float double".split(' ');
    let shapes = |lane: &str| {
        let vectors = [1, 2, 3, 4, 8, 16, 32].map(|lanes| format!("<{lanes} x {lane}>"));
        vectors.into_iter().chain([lane.into(), format!("{{{lane}}}"), format!("{{i8, {lane}}}")]).collect::<Vec<_>>()
    };
    let pointers = (0..280).filter_map(|space| layout.pointer(space)).map(Type::from);
    let types = scalars.flat_map(shapes).map(|text| ll::read_type(&text).unwrap()).chain(pointers);
    let sizes = types.map(|ty| format!("{ty} {} {} {}", ty.width(), layout.alignment(&ty), layout.stride(&ty)));
    sizes.chain([format!("{:?} {:?}", layout.big_endian(), layout.gap())]).collect()
}

fn difference(ours: &Layout, theirs: &Layout) -> Option<(String, String)> {
    answers(ours).into_iter().zip(answers(theirs)).find(|(ours, theirs)| ours != theirs)
}

#[test]
fn each_triple_has_the_layout_that_opt_gives_it() {
    let differs = |triple| {
        let theirs = stated_layout(&output("opt-22", &["-S"], &format!("target triple = \"{triple}\"")));
        Some((triple, difference(&Layout::of_triple(triple), &theirs)?))
    };
    assert_eq!(TRIPLES.split(' ').filter_map(differs).collect::<Vec<_>>(), []);
}

#[test]
fn older_releases_have_their_own_layouts_and_steps_between_lanes() {
    let step =
        "define i24* @f(<4 x i24>* %p) {\n%q = getelementptr <4 x i24>, <4 x i24>* %p, i64 0, i64 3\nret i24* %q\n}";
    for release in [13, 16, 19, 22] {
        let llc = format!("llc-{release}");
        for triple in ["x86_64", "i686", "aarch64", "powerpc64le", "mips64"] {
            let text = output(&llc, &[&format!("-mtriple={triple}"), "-stop-after=finalize-isel"], step);
            assert_eq!(
                difference(&Layout::of_triple_in(triple, release), &stated_layout(&text)),
                None,
                "{llc} {triple}"
            );
        }
        let offset = 3 * Layout::of_triple("x86_64").lane_stride(Scalar::Int(24), release);
        assert!(output(&llc, &["-mtriple=x86_64"], step).contains(&format!("\t{offset}(%rdi)")), "{llc}");
    }
}

#[test]
fn the_layout_comes_from_the_first_source_that_has_one() {
    let alignment = |header: &str, context: Context| {
        let text = format!("{header}\ndefine i64 @f(ptr %p) {{\n%v = load i64, ptr %p\nret i64 %v\n}}");
        ll::read_with(&text, &context).unwrap().definitions.remove(0).function.unwrap().body[0].align
    };
    let (none, i386, stated) = (Context::default(), "target triple = \"i386\"", "target datalayout = \"i64:16\"");
    let on_aarch64 = Context { target: Target::parse("aarch64").ok(), ..none };
    assert_eq!(alignment(stated, Context { layout: Some("i64:8"), ..none }), 1);
    assert_eq!(alignment(stated, Context { triple: Some("x86_64"), ..none }), 2);
    assert_eq!(alignment(i386, Context { triple: Some("x86_64"), ..none }), 8);
    assert_eq!([alignment(i386, on_aarch64), alignment("", on_aarch64), alignment("", none)], [4, 8, 4]);
    assert_eq!(Layout::of_triple("amdgpu9.00-amd-amdhsa"), Layout::of_triple("amdgcn"));
    assert!(
        Target::ALL.iter().all(|target| Layout::of_triple(target.triple()).big_endian() == Some(target.big_endian))
    );
}

#[test]
fn an_unknown_layout_is_refused_where_it_could_matter() {
    for header in ["target triple = \"lanai\"", "target triple = \"i686-w64-mingw32\"", "target datalayout = \"e-ve\""]
    {
        let kind = |params: &str, line: &str| {
            let text = format!("{header}\ndefine void @f({params}) {{\n{line}\nret void\n}}");
            ll::read(&text).unwrap().definitions.remove(0).function.err().map(|error| error.kind)
        };
        assert_eq!(kind("i16 %x", "%r = bitcast i16 %x to <2 x i8>"), Some(ErrorKind::Unsupported));
        assert_eq!(kind("ptr %p", "%r = ptrtoint ptr %p to i64"), Some(ErrorKind::Unsupported));
        assert_eq!(kind("i16 %x", "%r = bitcast i16 %x to half"), None);
    }
}

#[test]
fn items_for_aggregates_and_special_pointers_count() {
    let layout = Layout::parse("a:64:64-p1:64:64:64:32-pe2:64:64-p4:32:32-ni:3-A5-G1-P1").unwrap();
    let stride = |text| layout.stride(&ll::read_type(text).unwrap());
    assert_eq!([stride("{i8}"), stride("<{i8}>"), stride("[1 x i8]")], [8, 1, 1]);
    assert_eq!(
        [0, 1, 2, 3, 4].map(|space| layout.pointer(space).map(Scalar::width)),
        [Some(64), None, None, None, Some(32)]
    );
    assert_eq!(Layout::parse("e-a:24"), Err("a:24".into()));
}

#[test]
fn gfx1170_has_no_ieee_bit() {
    let lacks_it = |cpu| Target::parse(&format!("amdgcn:{cpu}")).unwrap().lacks_ieee_bit();
    assert_eq!(["gfx1100", "gfx1151", "gfx1170", "gfx1200"].map(lacks_it), [false, false, true, true]);
}
