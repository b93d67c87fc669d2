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
    assert!(shell("laneproof verify -", b"\n \xe9").stderr.contains("-:2:2: "));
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

#[test]
fn latin_1_and_utf_16_read_like_the_clean_file_on_every_route() {
    let function = "define i8 @f(i8 %x) {\n  %r = mul i8 %x, 2\n  ret i8 %r\n}\n";
    let rule = "Name: double\n%r = mul i8 %x, 2\n=>\n%r = shl %x, 2\n";
    let mir = "---\nname: f\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $w0\n    $w0 = COPY %0\n...\n";
    let pair = pair("i8", "%r = add i8 %x, 0", "%r = or i8 %x, 0");
    let files = [("f.ll", ";", function), ("r.opt", ";", rule), ("f.mir", "#", mir), ("pair.ll", ";", &pair)];
    let routes = [
        ("verify pair.ll", 0),
        ("verify - < pair.ll", 0),
        ("verify r.opt", 1),
        ("run f.ll 3", 0),
        ("run f.mir 3", 0),
        ("validate f.ll -- opt-22 -passes=instcombine", 0),
        ("combine f.ll --rules r.opt", 0),
        ("reduce f.ll --rules r.opt", 0),
        ("triage f.ll --rules r.opt --out out --known known.txt", 0),
        ("fuzz --seeds f.ll --count 3 --out night -- opt-22 -passes=verify", 0),
    ];
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| text.chars().map(|c| c as u8).collect(),
        |text| format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let printed = encodings.map(|encode| {
        let folder = tempfile::tempdir().unwrap();
        let write = |name, marker, text: &str| {
            std::fs::write(folder.path().join(name), encode(&format!("{marker} caf\u{e9}\n{text}"))).unwrap();
        };
        let run = |words| shell(&format!("cd {} && laneproof {words}", folder.path().display()), b"");
        files.iter().for_each(|(name, marker, text)| write(*name, *marker, text));
        write("known.txt", "#", &run("triage f.ll --rules r.opt --out out").stdout);
        routes.map(|(words, status)| {
            let output = run(words);
            assert_eq!(output.status, Some(status), "{words}\n{}", output.stderr);
            output.stdout
        })
    });
    printed.iter().for_each(|other| assert_eq!(*other, printed[0]));
}

#[test]
fn a_page_is_written_through_a_link_and_to_a_device() {
    let folder = tempfile::tempdir().unwrap();
    let (link, verify) = (folder.path().join("link.html"), "laneproof verify examples/right/zero-extend.ll --html");
    std::os::unix::fs::symlink("page.html", &link).unwrap();
    expect(&format!("{verify} {}", link.display()), "", 0, "proved");
    assert!(link.is_symlink() && std::fs::read_to_string(&link).unwrap().ends_with("</html>"));
    // Through links, so that a fault here replaces no device.
    for (device, status, text) in [("stdout", 0, "</html>"), ("full", 2, "No space left")] {
        let link = folder.path().join(device);
        std::os::unix::fs::symlink(format!("/dev/{device}"), &link).unwrap();
        expect(&format!("{verify} {}", link.display()), "", status, text);
    }
}

#[test]
fn the_target_and_the_release_choose_the_layout_of_a_file_that_states_none() {
    let pair = |ty: &str, offset: u32| {
        let side =
            |name, address| format!("define ptr @{name}(ptr %p) {{\n%r = getelementptr {address}\nret ptr %r\n}}\n");
        side("src", format!("{{i8, {ty}}}, ptr %p, i32 0, i32 1")) + &side("tgt", format!("i8, ptr %p, i64 {offset}"))
    };
    expect("laneproof verify -", &pair("i64", 4), 0, "proved");
    expect("laneproof verify - --target aarch64", &pair("i64", 8), 0, "proved");
    expect("laneproof verify - --target x86_64 --release 16", &pair("i128", 8), 0, "proved");
    expect("laneproof verify - --target x86_64", &pair("i128", 8), 1, "refuted");
    let both = "laneproof verify - --target x86_64 --target aarch64 --release 16";
    expect(both, &pair("i128", 16), 1, "src on aarch64: proved");
    expect(both, &pair("i128", 16), 1, "src on x86_64: refuted");
    expect("laneproof run - --target aarch64 @a a:at=0x1000", &pair("i64", 8), 0, "8");
}

#[test]
fn a_file_among_the_flags_does_not_replace_the_input() {
    let function = |value| format!("define i8 @f() {{\nret i8 {value}\n}}\n");
    let desk =
        crate::Desk::with(&[("a.ll", &function(1)), ("b.ll", &function(2)), ("flags", "\u{feff}-O1\r\nb.ll\r\n")]);
    for flags in ["b.ll -O1", "-O1 -S b.ll -o c.ll", "@flags"] {
        desk.expect(&format!("laneproof validate a.ll -- opt-22 {flags}"), 0, "proved");
    }
}

#[test]
fn a_function_with_no_name_is_checked_and_stops_no_other() {
    let text = "@0 = constant i32 7\ndefine i32 @1(i32 %x) {\nret i32 %x\n}\ndefine i32 @f(i32 %x) {\nret i32 %x\n}\n";
    for compiler in ["opt-22 -O2", "opt-16 -O2", "llc-22 -mtriple=amdgcn -mcpu=gfx900", "llc-22 -mtriple=x86_64"] {
        expect(&format!("laneproof validate - --inputs 50 -- {compiler}"), text, 0, "2 proved");
    }
}
