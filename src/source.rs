//! Finds and reads the user's files, and points at places in them.

use laneproof_campaign::{Language, file_bytes};
use laneproof_ir::{Error, Module, ll, text};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Functions(Language),
    Rules,
}

pub struct Source {
    /// The path as the user wrote it.
    pub name: String,
    pub text: String,
    pub holds: Holds,
}

const EXTENSIONS: [&str; 4] = ["ll", "bc", "mir", "opt"];

/// The files that `paths` name. A folder stands for the files in and below it that have a known extension.
pub fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, String> {
    files_with(paths, &EXTENSIONS)
}

/// Whether it is a source file, which a front end has to compile.
pub fn is_program(path: &Path) -> bool {
    ["c", "cc", "cpp", "cxx", "rs"].iter().any(|known| has_extension(path, known))
}

/// As [`files`], for other extensions.
pub fn files_with(paths: &[PathBuf], extensions: &[&str]) -> Result<Vec<PathBuf>, String> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let count = files.len();
        for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
            let file = entry.map_err(|error| error.to_string())?.into_path();
            files
                .extend((file.is_file() && extensions.iter().any(|known| has_extension(&file, known))).then_some(file));
        }
        if files.len() == count {
            let kinds = extensions.join(", .");
            let kinds = kinds.rsplit_once(", ").map_or(kinds.clone(), |(most, last)| format!("{most} or {last}"));
            return Err(format!("{} holds no .{kinds} file", path.display()));
        }
    }
    Ok(files)
}

/// A function's name as the user gave it, with or without the `@` and the quotes of IR.
pub fn function_name(given: &str) -> &str {
    let name = given.strip_prefix('@').unwrap_or(given);
    name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

impl Source {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Source, String> {
        let name = path.display().to_string();
        let text = text::decode(&file_bytes(path).map_err(|reason| format!("cannot read {name}: {reason}"))?);
        let holds = match (EXTENSIONS.into_iter().find(|known| has_extension(path, known)), Language::of(&text)) {
            (Some("mir"), _) | (None, Language::Mir) => Holds::Functions(Language::Mir),
            (Some("opt"), _) => Holds::Rules,
            (None, _) if text.lines().any(|line| line.trim() == "=>") => Holds::Rules,
            _ => Holds::Functions(Language::Ir),
        };
        Ok(Source { name, text, holds })
    }

    /// Its functions.
    pub fn module(&self, context: &ll::Context) -> Result<Module, String> {
        match self.holds {
            Holds::Functions(language) => language.read(&self.text, context).map_err(|error| self.diagnostic(&error)),
            Holds::Rules => Err(format!("{} holds rules, not functions", self.name)),
        }
    }

    /// The error with its place, and its line with a mark under the column.
    pub fn diagnostic(&self, error: &Error) -> String {
        let line = (error.at.line as usize).checked_sub(1).and_then(|index| self.text.lines().nth(index));
        let Some((line, before)) = line
            .filter(|line| line.len() < 400)
            .and_then(|line| Some((line, line.get(..(error.at.column as usize).saturating_sub(1))?)))
        else {
            return format!("{}:{error}", self.name);
        };
        let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
        format!("{}:{error}\n  {line}\n  {indent}^", self.name)
    }
}
