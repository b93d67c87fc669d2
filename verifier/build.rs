//! Links the Z3 that is installed. Without one that is new enough, fetches Z3's own build and puts it inside the
//! program, since `cargo install` keeps no other file. That build is only a shared library, so `carried_z3.c` loads it.

#[path = "../tools/link_z3.rs"]
mod link_z3;

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    link_z3::main();
    if link_z3::installed_z3().is_none()
        && let Err(error) = carry_z3()
    {
        println!("cargo::error=laneproof needs Z3 5.3 or newer, and pkg-config finds none.");
        println!("cargo::error=Fetching one takes Python's pip (on Debian: python3-pip), and failed:");
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn output(command: &mut Command) -> Result<String, Box<dyn Error>> {
    let program = command.get_program().display().to_string();
    let done = command.output().map_err(|error| format!("cannot start {program}: {error}"))?;
    match done.status.success() {
        true => Ok(String::from_utf8(done.stdout)?),
        false => Err(format!("{program}: {}", String::from_utf8_lossy(&done.stderr)).into()),
    }
}

fn carry_z3() -> Result<(), Box<dyn Error>> {
    let (here, out) = (std::env::current_dir()?, PathBuf::from(std::env::var("OUT_DIR")?));
    let run = |program: &str, words: &[&str]| output(Command::new(program).args(words).current_dir(&out));
    output(Command::new("sh").arg(here.join("../tools/get-z3")).arg(out.join("z3")))?;
    let symbols = run("nm", &["--dynamic", "--defined-only", "z3/lib/libz3.so"])?;
    let names = symbols.lines().filter_map(|line| line.split_once(" T Z3_"));
    std::fs::write(
        out.join("functions.h"),
        String::from_iter(names.map(|(_, name)| format!("FUNCTION(Z3_{name})\n"))),
    )?;
    run("cc", &["-c", "-fPIC", "-I.", &here.join("carried_z3.c").to_string_lossy()])?;
    run("ar", &["crs", "libcarried_z3.a", "carried_z3.o"])?;
    // The crate `z3-sys` asks for this library, of which nothing is needed now.
    run("ar", &["crs", "libz3.a"])?;
    println!("cargo::rustc-link-search=native={}", out.display());
    println!("cargo::rustc-link-lib=static:+whole-archive=carried_z3");
    println!("cargo::rerun-if-changed=carried_z3.c");
    println!("cargo::rerun-if-changed=../tools/get-z3");
    Ok(())
}
