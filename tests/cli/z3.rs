//! A Z3 whose `fp.fma` is wrong is never used.

use crate::{Desk, shell};

#[test]
fn a_command_that_proves_stops_on_an_old_z3() {
    let old =
        "void Z3_get_version(unsigned *a, unsigned *b, unsigned *c, unsigned *d) { *a = 4; *b = 13; *c = 3; *d = 0; }";
    let desk = Desk::with(&[("old.c", old)]);
    desk.expect("cc -shared -fPIC old.c -o old.so", 0, "");
    let with_old = |words: &str| format!("LD_PRELOAD=$PWD/old.so laneproof {words}");
    let file = "$ROOT/tests/cli/expected/fma-sticky-bit.ll";
    desk.expect(&with_old(&format!("run {file} 0x3fc77498")), 0, "true");
    // A program that holds its Z3 meets no other.
    if shell("ldd $(command -v laneproof) | grep libz3", b"").status != Some(0) {
        return desk.expect(&with_old(&format!("verify {file}")), 1, "refuted");
    }
    for words in [
        format!("verify {file}"),
        format!("validate {file} -- opt-22 -O1"),
        format!("triage {file} --out reports"),
        format!("reduce {file}"),
        format!("combine {file} --prove"),
        "infer $ROOT/examples/infer.opt".into(),
        "fuzz --out found --count 1 -- opt-22 -O1".into(),
    ] {
        desk.expect(&with_old(&words), 2, "Z3 4.13 rounds fp.fma wrongly");
    }
}

#[test]
fn make_z3_takes_the_systems_only_if_it_is_new_enough() {
    for (version, status, said) in [("4.13.3", 2, "fetching"), ("5.2.1", 2, "fetching"), ("5.3.0", 0, "get-z3")] {
        let package = format!("Name: z3\nDescription: Z3\nVersion: {version}\n");
        let desk = Desk::with(&[("z3.pc", &package), ("python3", "#!/bin/sh\necho fetching; exit 1\n")]);
        let copy = "chmod +x python3 && cp -R $ROOT/Makefile $ROOT/Cargo.toml $ROOT/tools .";
        desk.expect(&format!("{copy} && PATH=$PWD:$PATH PKG_CONFIG_PATH=$PWD make z3"), status, said);
    }
}
