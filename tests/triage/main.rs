//! `reduce` and `triage`, as a user runs them. These tests need llvm-13 to llvm-22, lld, qemu-user, FileCheck and
//! Chromium.

mod bisect;
mod buried;
mod campaigns;
mod compilers;
mod folder;
mod known;
mod page;
mod replay;
mod rules;
mod stored;
mod whole;

use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

const TAHITI: &str = "llc-22 -mtriple=amdgcn-- -mcpu=tahiti";
const LANEPROOF: &str = env!("CARGO_BIN_EXE_laneproof");

/// A folder to run commands in.
struct Desk(TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

fn ran(command: &mut Command) -> Ran {
    let output =
        command.output().unwrap_or_else(|error| panic!("cannot start {}: {error}", command.get_program().display()));
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ran { status: output.status.code().unwrap_or(-1), out, err }
}

impl Desk {
    fn new() -> Desk {
        Desk(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Copies a file of `corpus/miscompiles` into the folder `in`.
    fn add_miscompile(&self, name: &str) {
        self.write(
            &format!("in/{name}"),
            fs::read(format!("{}/corpus/miscompiles/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap(),
        );
    }

    /// Copies what release 0.1.0 stored.
    fn with_stored() -> Desk {
        let desk = Desk::new();
        let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/triage/stored/.");
        assert_eq!(ran(Command::new("cp").args(["-R", stored]).arg(desk.path(""))).status, 0);
        desk
    }

    /// Writes a compiler `sh ./NAME` that runs `before` with its input in `$text`, and hands that to `real`.
    fn write_compiler(&self, name: &str, real: &str, before: &str) {
        let questions = format!("case \"$*\" in *--version*|*--help*) exec {real} \"$@\"; esac");
        self.write(name, format!("{questions}\ntext=$(cat)\n{before}\nprintf '%s\\n' \"$text\" | {real} \"$@\"\n"));
    }

    /// The status of each file that the last triage put in no group.
    fn statuses(&self) -> Vec<String> {
        self.lines("out/skipped.jsonl").iter().map(|line| line["status"].as_str().unwrap().into()).collect()
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(LANEPROOF);
        command.current_dir(self.0.path()).args(words.split(' '));
        command
    }

    fn run(&self, words: &str, status: i32) -> Ran {
        let ran = ran(&mut self.command(words));
        assert_eq!(ran.status, status, "laneproof {words}\n{}{}", ran.out, ran.err);
        ran
    }

    fn lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The groups of a triage into `out` that finds something new.
    fn triage(&self, words: &str) -> Vec<Value> {
        self.run(&format!("triage --out out --timeout 100 {words}"), 1);
        self.lines("out/findings.jsonl")
    }

    /// A file of a group.
    fn file_of(&self, group: &Value, key: &str) -> String {
        format!("out/{}", group[key].as_str().unwrap())
    }

    /// Whether the RUN line of a lit test passes with the tools of `release`.
    fn passes(&self, test: &str, release: u32) -> bool {
        let (text, folder) = (self.read(test), self.path(test).parent().unwrap().display().to_string());
        let line = text.lines().find_map(|line| line.split_once("RUN: ")).unwrap().1;
        let line = line.replace("%s", test).replace("%S", &folder).replace("%t", "lit-output");
        let tools = format!(
            "set -o pipefail; opt() {{ opt-{release} \"$@\"; }}; llc() {{ llc-{release} \"$@\"; }}; \
             not() {{ \"$@\"; [ $? = 1 ]; }}; FileCheck() {{ FileCheck-22 \"$@\"; }}; laneproof() {{ \"$0\" \"$@\"; }}"
        );
        let ran =
            ran(Command::new("bash").current_dir(self.0.path()).args(["-c", &format!("{tools}; {line}"), LANEPROOF]));
        assert!(!ran.err.contains("command not found"), "{}", ran.err);
        ran.status == 0
    }
}
