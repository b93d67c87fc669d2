//! The output folder, and the user's file of known findings.
//!
//! Every file appears whole or not at all, and a group's files come before the lists that name them. So a kill at
//! any moment leaves a folder that opens, and the next run puts it right.

use super::{Report, Skipped, page};
use crate::error::{At, Error, Result};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

const GROUPS: &str = "groups";
const PAGE: &str = "index.html";
pub(super) const FINDINGS: &str = "findings.jsonl";
const SKIPPED: &str = "skipped.jsonl";
pub(super) const OWN_NAMES: [&str; 4] = [GROUPS, PAGE, FINDINGS, SKIPPED];
const GROUP_FILES: [&str; 7] = ["reduced.ll", "reduced.mir", "test.ll", "test.mir", "report.md", "rule.opt", DRAFT];
const DRAFT: &str = ".laneproof-draft";

/// The ids of the groups that the user knows of.
#[derive(Clone, Debug, Default)]
pub struct Known(BTreeSet<String>);

fn is_id(word: &str) -> bool {
    word.len() == 12 && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

impl Known {
    /// A line is an id and any words after it, a line of `findings.jsonl`, or a comment after `#`.
    pub fn read(path: &Path) -> Result<Known> {
        let text = fs::read_to_string(path).at(path)?;
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).enumerate();
        let id = |(index, line): (usize, &str)| {
            let id = match serde_json::from_str::<serde_json::Value>(line) {
                Ok(fields) if fields.is_object() => fields["id"].as_str().map(String::from),
                _ => line.split([' ', '\t', '#']).next().map(String::from),
            };
            let mistake = || {
                Error::Usage(format!(
                    "{}:{}:1: expected the id of a group, which is 12 hexadecimal digits",
                    path.display(),
                    index + 1
                ))
            };
            id.filter(|id| is_id(id)).ok_or_else(mistake)
        };
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(id).collect::<Result<_>>().map(Known)
    }

    pub(super) fn contains(&self, id: &str) -> bool {
        self.0.contains(id)
    }
}

/// All that one triage came to.
#[non_exhaustive]
pub struct Reports {
    pub groups: Vec<Report>,
    pub skipped: Vec<Skipped>,
}

/// Replaces the file at `path` in one step.
pub(super) fn write_whole(path: &Path, text: &str) -> Result<()> {
    // One name, so that kills leave no heap of drafts.
    let draft = path.with_file_name(DRAFT);
    let written = File::create(&draft).and_then(|mut file| file.write_all(text.as_bytes()).and(file.sync_data()));
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft)).at(path)
}

/// The reduced cases in the folder of an earlier triage.
pub(super) fn reduced_cases(out: &Path) -> impl Iterator<Item = PathBuf> {
    let files = walkdir::WalkDir::new(out.join(GROUPS)).sort_by_file_name().into_iter().flatten();
    files.map(walkdir::DirEntry::into_path).filter(|path| path.file_stem().is_some_and(|stem| stem == "reduced"))
}

fn json_lines<T: serde::Serialize>(items: impl IntoIterator<Item = T>) -> io::Result<String> {
    items.into_iter().map(|item| Ok(serde_json::to_string(&item)? + "\n")).collect()
}

impl Reports {
    /// Puts the worst first: the gravest class, then the most failures.
    pub fn new(mut groups: Vec<Report>, skipped: Vec<Skipped>) -> Reports {
        groups.sort_by_key(|report| (super::cause::gravity(&report.failing), std::cmp::Reverse(report.count)));
        Reports { groups, skipped }
    }

    /// Makes the folder, and keeps other runs out of it while the result lives.
    pub fn claim(out: &Path) -> Result<File> {
        let folder = fs::create_dir_all(out).and_then(|()| File::open(out)).at(out)?;
        // SAFETY: a plain system call on an open file. A file system with no locks fails in another way, and is let be.
        let refused = unsafe { libc::flock(folder.as_raw_fd(), libc::LOCK_EX | libc::LOCK_NB) } != 0;
        if refused && io::Error::last_os_error().kind() == io::ErrorKind::WouldBlock {
            return Err(Error::Usage(format!("another triage is writing {}", out.display())));
        }
        Ok(folder)
    }

    /// The text of `findings.jsonl`.
    pub fn json(&self) -> Result<String> {
        json_lines(&self.groups).at(FINDINGS)
    }

    /// Writes the folder, and takes out the groups of an earlier run that are gone.
    pub fn write(&self, out: &Path) -> Result<()> {
        let groups = out.join(GROUPS);
        fs::create_dir_all(&groups).at(&groups)?;
        for report in &self.groups {
            let (folder, finding) = (groups.join(&report.id), &report.failing.finding);
            fs::create_dir_all(&folder).at(&folder)?;
            write_whole(&out.join(&report.reduced), &finding.to_string())?;
            write_whole(&out.join(&report.report), &report.markdown())?;
            write_whole(&out.join(&report.test), &report.test_text)?;
            if !finding.rules.is_empty() {
                write_whole(&folder.join("rule.opt"), &format!("{}\n", finding.rules.trim_end()))?;
            }
        }
        let skipped = self
            .skipped
            .iter()
            .map(|it| serde_json::json!({"file": it.file, "status": it.status, "reason": it.reason}));
        write_whole(&out.join(SKIPPED), &json_lines(skipped).at(SKIPPED)?)?;
        write_whole(&out.join(FINDINGS), &self.json()?)?;
        write_whole(&out.join(PAGE), &page::of_triage(self).at(PAGE)?)?;
        for entry in fs::read_dir(&groups).at(&groups)?.flatten() {
            let is_gone = |name: &str| is_id(name) && self.groups.iter().all(|report| report.id != name);
            if entry.file_name().to_str().is_some_and(is_gone) {
                // What the user put there stays, and so does its folder.
                GROUP_FILES.iter().for_each(|name| _ = fs::remove_file(entry.path().join(name)));
                _ = fs::remove_dir(entry.path());
            }
        }
        Ok(())
    }
}
