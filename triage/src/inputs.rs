//! Finds the files to triage.

use crate::folder::{OWN_NAMES, reduced_cases};
use crate::{Skipped, Standing};
use laneproof_campaign::{At, Error, Result, finding_files};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What some paths hold.
#[derive(Default)]
#[non_exhaustive]
pub struct Files {
    /// Each once: of a campaign's folder only the findings, and of a triage's only the reduced cases.
    pub files: Vec<PathBuf>,
    /// The folders that cannot be read.
    pub skipped: Vec<Skipped>,
    /// Whether there is a folder of a campaign or a triage, which may rightly hold no failure.
    pub has_results: bool,
}

impl Files {
    /// The files in and below `paths`, less hidden ones and what triage wrote into `out`.
    pub fn find(paths: &[PathBuf], out: &Path) -> Result<Files> {
        let (mut found, mut seen, out) = (Files::default(), BTreeSet::new(), out.canonicalize().ok());
        for path in paths {
            if is_output(out.as_deref(), &path.canonicalize().at(path)?) {
                return Err(Error::Usage(format!("{} would be overwritten: choose another --out", path.display())));
            }
            found.walk(path, out.as_deref());
        }
        found.files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
        Ok(found)
    }

    fn walk(&mut self, path: &Path, out: Option<&Path>) {
        let mut walk = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.skipped.push(Skipped::new(error.path().unwrap_or(path), Standing::Unreadable, &error));
                    continue;
                }
            };
            let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
            let real = entry.path().canonicalize().ok();
            let is_left_out = is_hidden || real.as_ref().is_some_and(|path| is_output(out, path));
            if !entry.file_type().is_dir() {
                self.files.extend((!is_left_out).then(|| entry.into_path()));
                continue;
            }
            if !is_left_out {
                match results_in(entry.path(), real.as_deref() == out) {
                    Ok(None) => continue,
                    Ok(Some(files)) => {
                        self.files.extend(files);
                        self.has_results = true;
                    }
                    Err(error) => self.skipped.push(Skipped::new(entry.path(), Standing::Unreadable, error)),
                }
            }
            walk.skip_current_dir();
        }
    }
}

fn is_output(out: Option<&Path>, path: &Path) -> bool {
    out.is_some_and(|out| OWN_NAMES.iter().any(|name| path.starts_with(out.join(name))))
}

/// The failures that a campaign or a triage left in `folder`. If it is the output too, inputs of the user's own
/// come before the reduced cases that were made of them.
fn results_in(folder: &Path, is_out: bool) -> Result<Option<Vec<PathBuf>>> {
    let is_input = |entry: std::io::Result<std::fs::DirEntry>| {
        entry.is_ok_and(|entry| {
            let name = entry.file_name();
            !name.as_encoded_bytes().starts_with(b".") && !OWN_NAMES.iter().any(|own| name == *own)
        })
    };
    match finding_files(folder)? {
        None if is_out && folder.read_dir().at(folder)?.any(is_input) => Ok(None),
        None => reduced_cases(folder),
        findings => Ok(findings),
    }
}
