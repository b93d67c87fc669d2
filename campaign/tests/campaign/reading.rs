//! A file means to us what it means to the compiler: its data layout, its names and its language.

use crate::{Faulty, TAHITI, X86, check_all, checker, verdicts};
use laneproof_campaign::Verdict;

const FIELD: &str = "define i32 @f(ptr %p) {\n %g = getelementptr {i32, i64}, ptr %p, i32 0, i32 1\n \
    %r = load i32, ptr %g\n ret i32 %r\n}\n";

#[test]
fn the_data_layout_is_the_compilers() {
    let cases = [
        ("llc-16 -mtriple=aarch64", "", "tested"),
        ("llc-22 -mtriple=aarch64_be", "target datalayout = \"e-i64:32\"\n", "tested"),
        ("llc-22 -march=aarch64", "target triple = \"i386-linux-gnu\"\n", "tested"),
        ("opt-22 -passes=instcombine -mtriple=x86_64", "", "proved"),
        ("opt-22 -passes=instcombine -mtriple=x86_64", "target datalayout = \"e-i64:32\"\n", "proved"),
        ("opt-22 -passes=instcombine -data-layout e-i64:128", "", "proved"),
        ("opt-22 -passes=instcombine", "target triple = \"armv7-linux-gnueabihf\"\n", "proved"),
        // This release infers no layout from a triple.
        ("opt-16 -passes=instcombine", "target triple = \"x86_64\"\n", "proved"),
    ];
    for (command, head, wanted) in cases {
        assert_eq!(verdicts(&checker(command), &format!("{head}{FIELD}")), [wanted], "{command}: {head}");
    }
}

#[test]
fn mir_has_the_compilers_byte_order() {
    let text = "---\nname: f\nbody: |\n  bb.0:\n    liveins: $x0\n    %0:_(p0) = COPY $x0\n    \
        %1:_(s32) = G_LOAD %0(p0) :: (load (s32))\n    $w0 = COPY %1\n";
    let faulty = Faulty::editing("llc-22", "s/G_LOAD.*/G_CONSTANT i32 1/");
    for (triple, is_big_endian) in [("aarch64", false), ("aarch64_be", true)] {
        let checked =
            check_all(&checker(&format!("{} -mtriple={triple} -run-pass=none", faulty.path())), text).remove(0);
        let Verdict::Refuted(failure) = &checked.worst().verdict else { panic!("{checked:?}") };
        assert_eq!(failure.before.layout.big_endian(), Some(is_big_endian));
    }
}

#[test]
fn a_triple_that_a_wrapper_adds_counts() {
    let wrapper = Faulty::new("llc-22 -mtriple=aarch64", "");
    assert_eq!(check_all(&checker(&wrapper.path()), FIELD)[0].target.unwrap().arch(), "aarch64");
}

fn check_names(names: &[&str], routes: &[(&str, &str)]) {
    let function =
        |name| format!("define i32 @\"{name}\"(i32 %\"é\") {{\nbody:\n %r = mul i32 %\"é\", 4\n ret i32 %r\n}}\n");
    let text: String = names.iter().map(function).collect();
    for (command, wanted) in routes {
        assert_eq!(verdicts(&checker(command), &text), vec![*wanted; names.len()], "{command}");
    }
}

const ROUTES: [(&str, &str); 4] = [
    ("opt-22 -passes=instcombine", "proved"),
    (X86, "tested"),
    (TAHITI, "proved"),
    ("llc-22 -mtriple=aarch64 -global-isel", "tested"),
];

#[test]
fn quoted_names_and_a_block_named_body_work_on_every_route() {
    check_names(&["é", r"\C3\BC", "a b", "it's: #1", "0"], &ROUTES);
}

#[test]
fn names_with_quotes_and_control_characters_work_on_every_route() {
    check_names(&[r"q\22uote", r"back\\slash", r"tab\09"], &ROUTES);
}
