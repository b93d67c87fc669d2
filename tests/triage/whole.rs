//! Functions with blocks, loops, globals and calls.

use crate::Desk;

/// LLVM 15 turns the select of `@pick` into one that loses the sign of a zero.
const BURIED: &str = "@table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
declare void @note(i32)
define internal i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}
define float @pick(float %x, i32 noundef %n) {
entry:
  br label %step
step:
  %i = phi i32 [ 0, %entry ], [ %next, %step ]
  %at = getelementptr [4 x i32], ptr @table, i32 0, i32 %i
  %old = load i32, ptr %at
  %new = call i32 @twice(i32 %old)
  store i32 %new, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %step, label %choose
choose:
  switch i32 %n, label %clamp [ i32 7, label %quiet ]
quiet:
  ret float 1.0
clamp:
  call void @note(i32 %new)
  %c = fcmp olt float %x, 0.0
  %r = select i1 %c, float -0.0, float %x
  ret float %r
}";

#[test]
fn blocks_loops_globals_and_calls_go() {
    let desk = Desk::new();
    desk.write("f.ll", BURIED);
    let reduced = desk.run("reduce f.ll --timeout 100 -- opt-15 -passes=instcombine", 0).out;
    let (_, program) = reduced.split_once("\n\n").unwrap();
    let wanted = "@pick(float %x) {\n  %c = fcmp olt float %x, 0.0\n  %r = select i1 %c, float -0.0, float %x\n  ret";
    assert!(program.contains(wanted) && program.matches('@').count() == 1, "{reduced}");
}

#[test]
fn a_loop_keeps_the_iterations_that_it_needs_and_the_page_shows_them() {
    let desk = Desk::new();
    desk.add_miscompile("opt-loop-indirect-update-lost.ll");
    let longer = desk.read("in/opt-loop-indirect-update-lost.ll").replace("%next, 4", "%next, 8");
    desk.write("in/opt-loop-indirect-update-lost.ll", longer);
    let [group] = &desk.triage("in")[..] else { panic!("not one group") };
    assert_eq!(group["blame"], "loop-vectorize");
    assert!(!group["function"].as_str().unwrap().contains(", 8\n"), "{group}");
    let (page, test) = (desk.read("out/index.html"), desk.file_of(group, "test"));
    for wanted in ["<dt>Path</dt><dd>entry, step x ", "<dt>Path after</dt>", "<dt>Iteration</dt>", "<dt>Objects</dt>"] {
        assert!(page.contains(wanted), "no `{wanted}` in\n{page}");
    }
    assert_eq!([desk.passes(&test, 16), desk.passes(&test, 19)], [false, true], "{}", desk.read(&test));
}

#[test]
fn a_usual_type_is_not_traded_for_an_odd_one() {
    let desk = Desk::new();
    desk.write_compiler(
        "opt",
        "opt-22",
        "case \"$text\" in *'udiv <'*) echo 'LLVM ERROR: no division' >&2; exit 1; esac",
    );
    for (ty, reduced) in [("<16 x i8>", "udiv <8 x i8>"), ("<4 x i33>", "udiv <2 x i8>")] {
        let body = format!(
            "%r = udiv {ty} %x, splat ({} 3)\n ret {ty} %r",
            ty.rsplit(' ').next().unwrap().trim_end_matches('>')
        );
        desk.write("f.ll", format!("define {ty} @f({ty} %x) {{\n {body}\n}}"));
        let text = desk.run("reduce f.ll -- sh ./opt -passes=verify", 0).out;
        assert!(text.contains(reduced), "{text}");
    }
}
