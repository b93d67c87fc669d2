//! GlobalISel's combine rules, from TableGen into the rule language. `llvm-tblgen` does the parsing.

mod pattern;
mod records;
mod translate;

use crate::source::Source;
use laneproof_ir::rule::RuleDefinition;
use laneproof_ir::{Error, Position, ll};
use records::Records;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// What a file may take for granted, in the order in which it builds up.
const PRELUDES: [&str; 2] = ["llvm/Target/Target.td", "llvm/Target/GlobalISel/Combine.td"];

pub struct Translated {
    pub definition: RuleDefinition,
    /// It also has C++ in its `match`, or `Predicates`, so it may apply less often than its patterns say.
    pub is_guarded: bool,
}

/// The rules that the file defines itself, or if there are none, those that it includes.
pub fn read(source: &Source, includes: &[PathBuf]) -> Result<Vec<Translated>, String> {
    let json = dumped(source, includes)?;
    let records: Records = serde_json::from_slice(&json)
        .map_err(|error| format!("{}: cannot read what llvm-tblgen made of it: {error}", source.name))?;
    let own = Path::new(&source.name).file_name().map_or("".into(), |name| name.to_string_lossy());
    let mut rules: Vec<_> = records.deriving_from("GICombineRule").collect();
    if rules.iter().any(|(_, record)| record.line_in(&own).is_some()) {
        rules.retain(|(_, record)| record.line_in(&own).is_some());
    }
    rules.sort_by_key(|(name, record)| (record.line_in(&own), *name));
    let translated = rules.into_iter().map(|(name, record)| {
        let at = Position { line: record.line_in(&own).unwrap_or(1), column: 1 };
        let combine = pattern::Combine::read(&records, record);
        let is_guarded = combine.as_ref().is_ok_and(|combine| combine.is_guarded);
        let rule = combine.and_then(|combine| translate::rule(name, at, &combine));
        let rule = rule.map_err(|reason| Error::unsupported(at, reason));
        Translated { definition: RuleDefinition::translated(name.into(), at, rule), is_guarded }
    });
    Ok(translated.collect())
}

/// The records of the file as JSON. It gets as few of the preludes as it needs.
fn dumped(source: &Source, includes: &[PathBuf]) -> Result<Vec<u8>, String> {
    let path = std::path::absolute(&source.name).map_err(|error| format!("{}: {error}", source.name))?;
    let mut complaint = String::new();
    for count in 0..=PRELUDES.len() {
        let files = PRELUDES[..count].iter().map(|name| name.to_string()).chain([path.display().to_string()]);
        let quoted = |name: String| format!("include \"{}\"\n", name.replace('\\', "\\\\").replace('"', "\\\""));
        let output = run(
            &files.map(quoted).collect::<String>(),
            path.parent().into_iter().chain(includes.iter().map(|it| &**it)),
        )?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let errors = String::from_utf8_lossy(&output.stderr);
        // The file has this prelude itself, so the earlier error is the true one.
        if count > 0 && errors.contains("already") {
            break;
        }
        let lines = errors.lines().filter(|line| !line.starts_with("Included from <stdin>"));
        complaint = lines.take(3).collect::<Vec<_>>().join("\n");
        if !["Couldn't find class", "Variable not defined"].iter().any(|sign| complaint.contains(sign)) {
            break;
        }
    }
    let hint =
        if complaint.contains("ould not find include") { "\n`-I DIR` names a folder of LLVM's .td files" } else { "" };
    Err(format!("llvm-tblgen cannot read {}:\n{complaint}{hint}", source.name))
}

/// Runs `$LLVM_TBLGEN`, or else the newest `llvm-tblgen` on the path.
fn run<'p>(text: &str, includes: impl Iterator<Item = &'p Path>) -> Result<Output, String> {
    let flags: Vec<_> = includes.flat_map(|folder| ["-I".as_ref(), folder.as_os_str()]).collect();
    let usual =
        (17..=ll::NEWEST_RELEASE).rev().map(|release| format!("llvm-tblgen-{release}")).chain(["llvm-tblgen".into()]);
    let programs: Vec<String> = std::env::var("LLVM_TBLGEN").map_or_else(|_| usual.collect(), |program| vec![program]);
    let start = |program: &String| {
        let mut command = Command::new(program);
        command.arg("--dump-json").args(&flags).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn().ok()
    };
    let mut child =
        programs.iter().find_map(start).ok_or("a .td file needs llvm-tblgen, on the path or named by LLVM_TBLGEN")?;
    // A program that ends without reading says why in its status.
    let _ = child.stdin.take().map(|mut input| input.write_all(text.as_bytes()));
    child.wait_with_output().map_err(|error| format!("llvm-tblgen: {error}"))
}
