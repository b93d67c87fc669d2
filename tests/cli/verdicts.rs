use crate::{expect, pair, shell};

#[test]
fn the_worst_verdict_sets_the_exit_status() {
    let looping = "define void @src() {\nbr label %a\na:\nbr label %a\n}\ndefine void @tgt() {\nret void\n}";
    expect("laneproof verify examples/right", "", 0, "2 proved");
    expect(
        "laneproof verify examples/right -",
        looping,
        3,
        "unknown: no input was found on which the before side ends",
    );
    expect("laneproof verify examples/wrong -", looping, 1, "1 refuted, 1 unknown");
    expect("laneproof verify examples/wrong absent.ll", "", 2, "1 refuted, 1 unreadable");
    expect("laneproof verify examples/wrong --expect refuted", "", 0, "refuted");
    expect("laneproof verify examples/right --expect refuted", "", 1, "proved");
    expect(
        "laneproof verify -",
        &pair("i8", "%r = add i8 %x, 0", "%r = or i8 %x, 0").replace("tgt", "tgt2"),
        2,
        "holds no pair",
    );
    expect(
        "laneproof verify -",
        &format!("{looping}\ndefine void @src2() {{ ret void }}"),
        3,
        "a function with no after side",
    );
}

#[test]
fn a_refutation_replays() {
    let file = tempfile::NamedTempFile::with_suffix(".ll").unwrap();
    std::fs::write(&file, pair("float", "%r = fneg float %x", "%r = call float @llvm.fabs(float %x)")).unwrap();
    let output = shell(&format!("laneproof verify {} --format json", file.path().display()), b"");
    let record: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    assert!(record["target"].is_null() && record["seconds"].is_number() && record["name"] == "src", "{record}");
    for (command, side) in record["replay"].as_array().unwrap().iter().zip(["expected", "obtained"]) {
        expect(command.as_str().unwrap(), "", 0, record["counterexample"][side].as_str().unwrap());
    }
}

#[test]
fn a_replay_shows_the_set_that_holds_the_wrong_result() {
    let file = tempfile::NamedTempFile::with_suffix(".ll").unwrap();
    std::fs::write(&file, pair("float", "%r = fneg float 0.0", "%r = fneg nsz float 0.0")).unwrap();
    let output = shell(&format!("laneproof verify {} --format json", file.path().display()), b"");
    let record: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    let [before, after] = [0, 1].map(|side| shell(record["replay"][side].as_str().unwrap(), b"").stdout);
    assert_eq!(record["counterexample"]["obtained"], "0.0 0x00000000");
    assert_eq!([before.trim(), after.trim()], ["float -0.0 0x80000000", "float 0.0 0x00000000 or -0.0 0x80000000"]);
}

#[test]
fn flags_change_the_reading() {
    let doubled = pair("i8", "%r = shl i8 %x, 1", "%r = add i8 %x, %x");
    expect("laneproof verify -", &doubled, 1, "more undefined");
    expect("laneproof verify - --disable-undef-input", &doubled, 0, "proved");
    let canonical = pair("float", "%r = call float @llvm.canonicalize(float %x)", "%r = fmul float %x, 1.0");
    expect("laneproof verify -", &canonical, 1, "sNaN");
    expect("laneproof verify - --other-reading canonicalize", &canonical, 0, "may keep an sNaN");
    expect("laneproof verify - --target x86_64 --mode ftz,daz", &canonical, 0, "proved");
    let median = "%r = call float @llvm.amdgcn.fmed3(float -0.0, float -0.0, float 0.0)";
    let median = pair("float", "%r = fneg float 0.0", median);
    expect("laneproof verify - --target amdgcn:gfx9", &median, 0, "contested (med3-zeros)");
    expect("laneproof verify - --target amdgcn:gfx9 --other-reading med3-zeros", &median, 1, "refuted");
    let legacy = pair("float", "%r = fadd float %x, %y", "%r = call float @laneproof.fmin_legacy(float %x, float %y)");
    expect("laneproof verify - --target amdgcn:fiji", &legacy, 2, "has no operation fmin_legacy");
}

/// AArch64 extends a denormal half without flushing it. No sample meets the one input that shows it.
#[test]
fn a_target_that_does_not_flush_fails_a_reading_in_which_it_must() {
    let rare = "%m = mul i32 %x, 747796405\n%rare = icmp eq i32 %m, 1013904223";
    let body = "%h = select i1 %rare, half 0xH0001, half 1.0\n%r = fpext half %h to float\nret float %r";
    let side =
        |name| format!("define float @{name}(i32 %x) \"denormal-fp-math\"=\"preserve-sign\" {{\n{rare}\n{body}\n}}\n");
    let text = side("src") + &side("tgt");
    expect("laneproof verify - --target aarch64", &text, 0, "proved");
    expect("laneproof verify - --target aarch64 --other-reading input-flush", &text, 1, "refuted");
}

/// Finding the one input takes factoring a product of two 64-bit primes.
fn too_hard() -> String {
    let product =
        "%a = and i128 %x, 18446744073709551615\n%b = and i128 %y, 18446744073709551615\n%p = mul i128 %a, %b";
    let test = "%c = icmp eq i128 %p, 276028547407528500944244193511643060947\n%r = zext i1 %c to i128";
    pair("i128", &format!("{product}\n{test}"), "%r = add i128 0, 0")
}

#[test]
fn a_timeout_is_unknown() {
    expect("laneproof verify - --timeout 0.5", &too_hard(), 3, "unknown: out of time");
}

/// Without a limit on building them, its terms take longer than the CPU time that it is given.
#[test]
fn a_timeout_bounds_the_building_of_terms() {
    let side = |name: &str, [first, second]: [&str; 2]| {
        let store = |to| format!("store <1024 x i8> %x, ptr {to}, align 1");
        let load = "%r = load <1024 x i8>, ptr %p, align 1\nret <1024 x i8> %r";
        format!(
            "define <1024 x i8> @{name}(<1024 x i8> %x, ptr %p, ptr %q) {{\n{}\n{}\n{load}\n}}\n",
            store(first),
            store(second)
        )
    };
    let text = side("src", ["%p", "%q"]) + &side("tgt", ["%q", "%p"]);
    expect("ulimit -t 10; laneproof verify - --timeout 0.1", &text, 3, "unknown: out of time");
}

#[test]
fn an_empty_shard_does_not_pass() {
    expect("laneproof verify examples/right --shard 9/9", "", 3, "nothing was checked");
}

#[test]
fn a_solver_that_dies_costs_one_answer() {
    expect(
        "ulimit -t 2; laneproof verify - examples/right --timeout 600 --jobs 1",
        &too_hard(),
        3,
        "2 proved, 1 unknown",
    );
}

#[test]
fn queries_can_be_dumped() {
    let folder = tempfile::tempdir().unwrap();
    let line = format!("laneproof verify - --dump-smt {0} && cat {0}/*.smt2", folder.path().display());
    expect(&line, &pair("i32", "%n = xor i32 %x, -1\n%r = add i32 %n, 1", "%r = sub i32 0, %x"), 0, "(check-sat)");
}

#[test]
fn a_compiler_flag_yields_to_the_attribute_that_it_would_set() {
    let canonicalize = |attribute: &str| {
        format!(
            "define float @f(float %x) {attribute} {{\n%r = call float @llvm.canonicalize.f32(float %x)\nret float %r\n}}"
        )
    };
    for (attribute, flag) in [
        ("\"denormal-fp-math\"=\"ieee\"", "-denormal-fp-math=preserve-sign"),
        ("\"denormal-fp-math\"=\"preserve-sign\"", "-denormal-fp-math-f32=ieee"),
        ("", "-denormal-fp-math=preserve-sign"),
    ] {
        let line = format!("laneproof validate - -- llc-22 -mtriple=amdgcn-- -mcpu=gfx900 {flag}");
        expect(&line, &canonicalize(attribute), 0, "proved");
    }
}

#[test]
fn what_a_compiler_reads_otherwise_than_we_would_is_unsupported() {
    let copy = |ty: &str, attribute: &str| format!("define {ty} @f({ty} %x) {attribute} {{\nret {ty} %x\n}}");
    for (text, compiler, reason) in [
        (copy("i8", "vscale_range(32,32)"), "llc-22 -mtriple=riscv64 -mattr=+v", "qemu lacks"),
        (copy("bfloat", ""), "llc-16 -mtriple=amdgcn-- -mcpu=gfx900", "bfloat"),
        (copy("i1", "").replace("define", "define amdgpu_gfx"), "llc-22 -mtriple=amdgcn-- -mcpu=gfx900", "amdgpu_gfx"),
        (format!("target datalayout = \"e\"\n{}", copy("i8", "")), "opt-22 -mtriple=aarch64_be -O1", "byte order"),
    ] {
        expect(&format!("laneproof validate - -- {compiler}"), &text, 3, reason);
    }
}
