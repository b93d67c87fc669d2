//! Tells one build of a compiler from another by content, since a rebuilt one has the same path and version.

use super::Compiler;
use crate::error::{At, Result};
use crate::process;
use memchr::memmem;
use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use xxhash_rust::xxh3::xxh3_64;

/// LLVM's namespace, in a symbol and in a message. The shell and the C library lack it, and are no part of a build.
const LLVM_MARKS: [&str; 2] = ["N4llvm", "llvm::"];

impl Compiler {
    /// A digest of the program, of the scripts that wrap it, and of the LLVM programs, libraries and plugins that it
    /// loads. Paths and dates do not count. It reads all of these, so ask once.
    pub fn build_id(&self) -> Result<String> {
        let program = executable(&self.program);
        let named = [self.program.as_str()].into_iter().chain(self.arguments.words(&[])).filter_map(executable);
        let mut left: Vec<PathBuf> = named.chain(self.loaded_files()?).collect();
        let (mut seen, mut digests) = (BTreeSet::new(), BTreeSet::new());
        while let Some(path) = left.pop() {
            if !seen.insert(path.clone()) {
                continue;
            }
            let bytes = std::fs::read(&path).at(&path)?;
            let is_script = bytes.starts_with(b"#!");
            if is_script {
                let is_break = |c: char| c.is_whitespace() || "\"'`=;|&(){}[],".contains(c);
                left.extend(String::from_utf8_lossy(&bytes).split(is_break).filter_map(|word| beside(&path, word)));
            }
            let is_llvm = || LLVM_MARKS.iter().any(|mark| memmem::find(&bytes, mark.as_bytes()).is_some());
            if is_script || program.as_ref() == Some(&path) || is_llvm() {
                digests.insert(xxh3_64(&bytes).to_le_bytes());
            }
        }
        Ok(format!("{:016x}", xxh3_64(Vec::from_iter(digests).as_flattened())))
    }

    /// The code that the command has in memory while it prints its help. That is more than a pipe holds, so the real
    /// compiler waits there to be looked at, however a wrapper found it.
    fn loaded_files(&self) -> Result<Vec<PathBuf>> {
        let (help, writer) = std::io::pipe().at(&self.program)?;
        let mut command = Command::new(&self.program);
        command.args(self.arguments.words(&[])).arg(super::HELP_FLAG);
        let running = process::start(command.stdin(Stdio::null()).stdout(writer).stderr(Stdio::null()), None)?;
        drop(command);
        process::is_readable(&help, self.time_to_answer());
        let maps = family(running.id()).into_iter().flat_map(|id| std::fs::read_to_string(format!("/proc/{id}/maps")));
        let code = |line: &str| {
            let path = Path::new(&line[line.find('/')?..]);
            (line.split(' ').nth(1)?.contains('x') && path.is_file()).then(|| path.to_owned())
        };
        Ok(maps.flat_map(|maps| maps.lines().filter_map(code).collect::<Vec<_>>()).collect())
    }
}

/// A process and its descendants.
fn family(root: u32) -> Vec<u32> {
    let with_parent = |entry: std::fs::DirEntry| {
        let id: u32 = entry.file_name().to_str()?.parse().ok()?;
        let status = std::fs::read_to_string(entry.path().join("stat")).ok()?;
        Some((id, status.rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()?))
    };
    let all: Vec<(u32, u32)> =
        std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(with_parent).collect();
    let (mut family, mut next) = (vec![root], 0);
    while let Some(&member) = family.get(next) {
        family.extend(all.iter().filter(|(_, parent)| *parent == member).map(|(id, _)| id));
        next += 1;
    }
    family
}

/// The program that a word of `script` names, also as `$(dirname "$0")/name`.
fn beside(script: &Path, word: &str) -> Option<PathBuf> {
    executable(word).or_else(|| executable(script.parent()?.join(word.split_once('/')?.1).to_str()?))
}

/// The file that a shell would run for `word`, past all links.
pub(super) fn executable(word: &str) -> Option<PathBuf> {
    let candidates = match word.contains('/') {
        true => vec![word.into()],
        false => std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(word)).collect(),
    };
    let runs = |path: &PathBuf| path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    candidates.into_iter().find(runs)?.canonicalize().ok()
}
