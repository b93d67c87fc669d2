mod docs;
mod gate;
mod input;
mod run_lines;
mod sources;
mod verdicts;
mod whole_functions;
mod z3;

use std::io::Write;
use std::process::{Command, Stdio};

struct Output {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

/// Runs a shell line at the top of the project, with laneproof on the path.
fn shell(line: &str, stdin: &[u8]) -> Output {
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_laneproof")).parent().unwrap();
    let mut child = Command::new("sh")
        .args(["-c", line])
        .env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(stdin).unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { status: output.status.code(), stdout, stderr }
}

#[track_caller]
fn expect(line: &str, stdin: &str, status: i32, text: &str) {
    let Output { status: found, stdout, stderr } = shell(line, stdin.as_bytes());
    assert!(
        found == Some(status) && (stdout.contains(text) || stderr.contains(text)),
        "{line}: {found:?}\n{stdout}{stderr}"
    );
}

/// A temporary folder with these files, to run shell lines in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Desk {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        Desk(folder)
    }

    fn line(&self, line: &str) -> String {
        format!("ROOT=$PWD BIN=$(llvm-config-22 --bindir); cd {} && {line}", self.0.path().display())
    }

    #[track_caller]
    fn expect(&self, line: &str, status: i32, text: &str) {
        expect(&self.line(line), "", status, text);
    }

    /// The objects of JSON that `line` prints.
    #[track_caller]
    fn records(&self, line: &str, status: i32) -> Vec<serde_json::Value> {
        let output = shell(&self.line(line), b"");
        assert_eq!(output.status, Some(status), "{line}\n{}{}", output.stdout, output.stderr);
        output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

fn pair(ty: &str, before: &str, after: &str) -> String {
    let side = |name, body| format!("define {ty} @{name}({ty} %x, {ty} %y) {{\n{body}\nret {ty} %r\n}}\n");
    side("src", before) + &side("tgt", after)
}
