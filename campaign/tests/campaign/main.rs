//! These tests run real compilers: llvm-13 to llvm-16, llvm-19, llvm-22, lld-13, lld-22 and qemu-user.

mod baseline;
mod command;
mod compiler;
mod folder;
mod machines;
mod native;
mod pace;
mod reading;
mod rows;
mod selected;
mod surroundings;

use laneproof_campaign::{Checked, Checker, Compiler, Limits, Settings};
use std::os::unix::fs::PermissionsExt;
use tempfile::TempDir;

const X86: &str = "llc-22 -mtriple=x86_64-linux-gnu";
const TAHITI: &str = "llc-22 -mtriple=amdgcn-- -mcpu=tahiti";

fn words(command: &str) -> Vec<String> {
    command.split(' ').map(String::from).collect()
}

fn checker_with(command: &str, limits: Limits, inputs: usize) -> Checker {
    let mut settings = Settings::default();
    // Code that can be run is proved in `selected`.
    (settings.inputs, settings.proved_percent) = (inputs, 0);
    settings.budget.timeout *= 10;
    Checker::new(Compiler::new(&words(command), limits).unwrap_or_else(|error| panic!("{error}")), settings)
}

fn checker(command: &str) -> Checker {
    checker_with(command, Limits::default(), 500)
}

fn check_all(checker: &Checker, text: &str) -> Vec<Checked> {
    let batch = checker.compile(text).unwrap_or_else(|error| panic!("{error}"));
    (0..batch.len()).map(|index| batch.check(index, &[]).unwrap_or_else(|error| panic!("{error}"))).collect()
}

fn verdicts(checker: &Checker, text: &str) -> Vec<&'static str> {
    check_all(checker, text).iter().map(|checked| checked.worst().verdict.name()).collect()
}

/// A faulty compiler: a script that runs `before` with the input in `$text`, and then hands that to `real`.
struct Faulty(TempDir);

impl Faulty {
    fn new(real: &str, before: &str) -> Faulty {
        let faulty = Faulty(TempDir::new().unwrap());
        let script = format!("#!/bin/sh\ntext=$(cat)\n{before}\nprintf '%s\\n' \"$text\" | {real} \"$@\"\n");
        // Written by a child, since a file that another thread's fork holds open for writing cannot be run.
        let write = std::process::Command::new("sh")
            .args(["-c", "printf %s \"$1\" > \"$0\"", &faulty.path(), &script])
            .status();
        assert!(write.unwrap().success());
        std::fs::set_permissions(faulty.path(), PermissionsExt::from_mode(0o755)).unwrap();
        faulty
    }

    /// Edits its input with a `sed` script.
    fn editing(real: &str, script: &str) -> Faulty {
        Faulty::new(real, &format!("text=$(printf '%s\\n' \"$text\" | sed '{script}')"))
    }

    fn path(&self) -> String {
        self.0.path().join("faulty").to_str().unwrap().into()
    }
}
