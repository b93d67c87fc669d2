//! Reads a user's file.

use laneproof_ir::{ll, text};
use std::io;
use std::path::Path;
use std::process::Command;

/// The bytes of a file, or of standard input for `-`. Bitcode comes as its text.
pub fn file_bytes(path: &Path) -> io::Result<Vec<u8>> {
    match path.to_str() {
        Some("-") => text::bytes(io::stdin()),
        _ if path.extension().is_some_and(|own| own.eq_ignore_ascii_case("bc")) => {
            text::bytes(&disassembled(path)?[..])
        }
        _ => text::bytes(std::fs::File::open(path)?),
    }
}

/// The output of `$LLVM_DIS`, or else of the newest `llvm-dis` on the path.
fn disassembled(path: &Path) -> io::Result<Vec<u8>> {
    let usual = (13..=ll::NEWEST_RELEASE).rev().map(|release| format!("llvm-dis-{release}")).chain(["llvm-dis".into()]);
    let programs: Vec<String> = std::env::var("LLVM_DIS").map_or_else(|_| usual.collect(), |program| vec![program]);
    let run = |program: &String| Command::new(program).args(["-o", "-", "--"]).arg(path).output().ok();
    let missing = || io::Error::other("bitcode needs llvm-dis, on the path or named by LLVM_DIS");
    let output = programs.iter().find_map(run).ok_or_else(missing)?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim())),
    }
}
