//! Files as users save them, bad files, and limits.

use crate::{expect, pair, shell};

#[test]
fn errors_name_their_place() {
    expect(
        "laneproof verify -",
        &pair("i8", "%r = add i8 %x, %z", "%r = add i8 %x, %y"),
        2,
        "-:2:17: %z is not defined",
    );
    expect(
        "laneproof verify -",
        &pair("i8", "%r = add i8 %x, 256", "%r = add i8 %x, %y"),
        2,
        "-:2:17: expected a value of type i8",
    );
    expect("laneproof run examples/wrong/minnum.ll 1.0", "", 2, "takes 2 arguments");
    assert!(shell("laneproof verify -", b"\xff\xfed\0").stderr.contains("not UTF-8"));
}

#[test]
fn input_past_a_limit_is_refused_in_little_memory() {
    let capped = "ulimit -v 1000000; laneproof verify - --jobs 1";
    let with_type = |ty: &str| pair(ty, &format!("%r = freeze {ty} %x"), &format!("%r = freeze {ty} %x"));
    expect(capped, &with_type("<4000000000 x i8>"), 3, "limit of 4096 lanes");
    expect(capped, &with_type("[4000000000 x [4000000000 x i8]]"), 3, "limit of 4096 lanes");
    expect(capped, &with_type("i8000000"), 3, "limit of 4096 bits");
    expect(capped, &with_type(&format!("{}i8{}", "[1 x ".repeat(9000), "]".repeat(9000))), 2, "limit of 64");
    let doubling: String = (0..60).map(|level| format!("%t{level} = type {{ %t{0}, %t{0} }}\n", level + 1)).collect();
    expect(capped, &(doubling + "%t60 = type {}\n" + &with_type("%t40")), 3, "limit of");
    expect("ulimit -v 1000000; laneproof verify /dev/zero", "", 2, "limit of 64 MB");
}

#[test]
fn bitcode_and_typed_pointers_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let line = format!(
        "llvm-as-22 examples/right/zero-extend.ll -o {0}/a.bc && laneproof verify {0}",
        folder.path().display()
    );
    expect(&line, "", 0, "a.bc: src: proved");
    let old = "define i8 @f(i8* nocapture %0) {\n%2 = load i8, i8* %0, align 1\nret i8 %2\n}";
    expect("laneproof run - @m+1 m=0007", old, 0, "i8 7");
}

#[test]
fn a_closed_pipe_is_quiet() {
    let many: String = (0..4000)
        .map(|n| format!("define void @src{n}() {{ ret void }} define void @tgt{n}() {{ ret void }}\n"))
        .collect();
    let output = shell("laneproof verify - --format json | head -1", many.as_bytes());
    assert_eq!((output.stdout.lines().count(), output.stderr.as_str()), (1, ""));
}

#[test]
fn any_line_ending_ends_a_comment() {
    let text = format!("; comment\n{}", crate::pair("i8", "%r = add i8 %x, 0", "%r = or i8 %x, 0"));
    for ending in ["\r\n", "\r"] {
        expect("laneproof verify -", &text.replace('\n', ending), 0, "proved");
    }
}
