mod docs;
mod input;
mod verdicts;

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

fn pair(ty: &str, before: &str, after: &str) -> String {
    let side = |name, body| format!("define {ty} @{name}({ty} %x, {ty} %y) {{\n{body}\nret {ty} %r\n}}\n");
    side("src", before) + &side("tgt", after)
}
