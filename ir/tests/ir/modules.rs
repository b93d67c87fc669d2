//! Whole modules of LLVM IR: what is read of them, and that they print back.

use crate::layouts::output;
use laneproof_ir::{
    Access, Callee, Captured, CapturedAddress, ErrorKind, Function, Initializer, Linkage, Op, Symbol, ll,
};

const WHOLE: &str = include_str!("whole.ll");

fn functions(text: &str) -> Vec<Function> {
    ll::read(text).unwrap().definitions.into_iter().map(|definition| definition.function.unwrap()).collect()
}

fn printed(functions: &[Function], release: u32) -> String {
    ll::print(&functions.iter().collect::<Vec<_>>(), release)
}

/// Without names, lines and symbols, which printing may change.
fn bare(mut function: Function) -> Function {
    (function.at, function.return_line, function.symbols) = Default::default();
    function.body.iter_mut().for_each(|inst| (inst.name, inst.line) = Default::default());
    function.blocks.iter_mut().for_each(|block| (block.name, block.line) = Default::default());
    function
}

fn callee<'f>(function: &'f Function, name: &str) -> &'f Callee {
    let Symbol::Function(callee) = &function.symbols[name] else { panic!("@{name} is no function") };
    callee
}

#[test]
fn a_module_reads_the_same_after_it_is_printed() {
    let first = functions(WHOLE);
    for release in [13, 16, 19, 22] {
        let again = functions(&printed(&first, release));
        for name in ["text", "pairs", "table", "outside", "printf", "make"] {
            assert_eq!(first[0].symbols[name], again[0].symbols[name]);
        }
        assert_eq!(first.len(), again.len());
        first.iter().zip(again).for_each(|(first, again)| assert_eq!(bare(first.clone()), bare(again)));
    }
}

#[test]
fn opt_accepts_what_is_printed_and_what_it_prints_is_read() {
    let first = functions(WHOLE);
    let operations = |function: &Function| function.body.iter().map(|inst| inst.op).collect::<Vec<_>>();
    for (release, flags) in [(13, &["-S", "-force-opaque-pointers"][..]), (22, &["-S"])] {
        let again = functions(&output(&format!("opt-{release}"), flags, &printed(&first, release)));
        assert_eq!(again.iter().map(operations).collect::<Vec<_>>(), first.iter().map(operations).collect::<Vec<_>>());
    }
}

#[test]
fn a_function_is_printed_with_all_that_it_leads_to() {
    let alone = functions(&printed(&functions(WHOLE)[2..3], 22));
    let names: Vec<&str> = alone[0].symbols.keys().map(|name| &**name).collect();
    assert_eq!(names, ["outside", "pairs", "table", "text", "twice"]);
    assert!(matches!(callee(&alone[0], "twice").body, Some(Ok(_))));
}

#[test]
fn symbols_say_what_the_text_says() {
    let function = &functions(WHOLE)[0];
    let (Symbol::Variable(table), Symbol::Variable(text)) = (&function.symbols["table"], &function.symbols["text"])
    else {
        panic!("they are variables")
    };
    let addresses = [Initializer::Address("pairs".into(), 12), Initializer::Address("twice".into(), 0)];
    assert_eq!(table.initializer, Some(Initializer::Members(addresses.into())));
    assert_eq!((table.linkage, table.is_constant, table.has_unnamed_address), (Linkage::Local, true, false));
    assert_eq!(text.initializer, Some(Initializer::Bytes(b"a\"\\\0"[..].into())));
    let builtin = ["printf", "make", "llvm.sin.f32", "twice"].map(|name| callee(function, name).is_builtin);
    assert_eq!(builtin, [true, true, true, false]);
}

#[test]
fn what_states_no_alignment_has_that_of_llvm() {
    let text = "@a = global [5 x i32] zeroinitializer\n@b = external global [5 x i32]\n@c = global i64 0
        define void @f() {\n%a = alloca i64\n%b = alloca { i8 }\n%c = alloca x86_fp80\nret void\n}";
    let (ours, theirs) = (functions(text).remove(0), functions(&output("opt-22", &["-S"], text)).remove(0));
    assert_eq!(bare(ours.clone()).body, bare(theirs).body);
    let align = |name| if let Symbol::Variable(variable) = &ours.symbols[name] { variable.align } else { 0 };
    assert_eq!(["a", "b", "c"].map(align), [16, 4, 8]);
}

#[test]
fn newer_attributes_are_read_and_weakened_for_older_releases() {
    let header = "define void @f(ptr captures(address_is_null, ret: address, provenance) initializes((0, 4), (8, 9)) \
        dead_on_return %p) memory(read, argmem: write, inaccessiblemem: none, errnomem: readwrite)";
    let first = functions(&format!("{header} {{\nret void\n}}"));
    let (attrs, effects) = (&first[0].params[0].attrs, first[0].effects);
    assert_eq!(
        (attrs.captures.by_return, attrs.captures.otherwise.address),
        (Captured::default(), CapturedAddress::WhetherNull)
    );
    assert_eq!(attrs.initializes, [0..4, 8..9]);
    assert_eq!((effects.hidden, effects.errno), (Access::NONE, Access::default()));
    assert!(effects.arguments.never_reads && effects.other.never_writes);
    assert_eq!(bare(functions(&output("opt-22", &["-S"], &printed(&first, 22))).remove(0)), bare(first[0].clone()));
    assert!(
        printed(&first, 16)
            .starts_with("define void @f(ptr %p) memory(readwrite, argmem: write, inaccessiblemem: none)")
    );
}

#[test]
fn typed_pointers_and_their_casts_read_as_plain_ones() {
    let text = "declare void @g(i8*)\ndeclare void @llvm.lifetime.start.p0i8(i64, i8*)
        define void @f(i32 (i8*, ...)* %h, void (i32)** %k) {
          %a = alloca i32
          %b = bitcast i32* %a to i8*
          call void @llvm.lifetime.start.p0i8(i64 4, i8* %b)
          call void bitcast (void (i8*)* @g to void (i32*)*)(i32* %a)
          %r = call i32 (i8*, ...) %h(i8* %b, i32 1)
          ret void
        }";
    let body = functions(text).remove(0).body;
    assert_eq!(
        body.iter().map(|inst| inst.op).collect::<Vec<_>>(),
        [Op::Alloca, Op::Bitcast, Op::LifetimeStart, Op::Call, Op::Call]
    );
    assert_eq!((&body[2].args, body[3].symbol.as_deref(), body[4].args.len()), (&body[1].args, Some("g"), 3));
}

#[test]
fn trouble_in_a_symbol_refuses_only_those_that_lead_to_it() {
    for (symbols, line, name) in [
        ("@g = alias i8, ptr @h\n@h = global i8 0", "store i8 0, ptr @g", "alias"),
        ("@g = global ptr @h\n@h = global ptr @i\n@i = global fp128 0xL1", "store i8 0, ptr @g", "floating-point"),
        ("@g = global ptr @nowhere", "store i8 0, ptr @g", "@nowhere"),
        ("declare void @g() convergent", "call void @g()", "convergent"),
        ("declare void @g(i8)", "call void @g()", "another type"),
        ("declare fastcc void @g()", "call void @g()", "convention"),
        ("declare void @llvm.later(token)", "call void @llvm.later(token none)", "token"),
        ("declare i32 @llvm.amdgcn.readfirstlane(i32)", "call i32 @llvm.amdgcn.readfirstlane(i32 0)", "readfirstlane"),
    ] {
        let module = ll::read(&format!(
            "{symbols}\ndefine void @a() {{\n{line}\nret void\n}}\ndefine void @b() {{\nret void\n}}"
        ));
        let definitions = module.unwrap().definitions;
        let error = definitions[0].function.as_ref().expect_err(name);
        assert!(error.kind == ErrorKind::Unsupported && error.message.contains(name), "{name}: {error}");
        assert!(definitions[1].function.is_ok());
    }
}

#[test]
fn a_module_with_any_line_or_word_missing_causes_no_panic() {
    let ends: Vec<usize> = WHOLE.match_indices([' ', '\n']).map(|(at, _)| at).collect();
    let lines: Vec<usize> = WHOLE.match_indices('\n').map(|(at, _)| at).collect();
    let mut refused = 0;
    for gap in ends.windows(2).chain(lines.windows(2)) {
        let Ok(module) = ll::read(&format!("{}{}", &WHOLE[..gap[0]], &WHOLE[gap[1]..])) else { continue };
        let read: Vec<&Function> = module.definitions.iter().flat_map(|definition| &definition.function).collect();
        refused += module.definitions.len() - read.len();
        assert_eq!(
            ll::read(&ll::print(&read, 22)).unwrap().definitions.iter().find_map(|it| it.function.clone().err()),
            None
        );
    }
    assert!(refused > 0);
}
