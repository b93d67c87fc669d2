//! The output folder.
//!
//! Every file appears whole or not at all, and a group's files come before the lists that name them. So a kill at
//! any moment leaves a folder that opens, and the next run puts it right.

use crate::id::is_id;
use crate::report::FORMAT;
use crate::{Report, Skipped, page};
use laneproof_campaign::{At, Error, Result, is_locked_by_another, replace_file};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const GROUPS: &str = "groups";
const PAGE: &str = "index.html";
const FINDINGS: &str = "findings.jsonl";
const SKIPPED: &str = "skipped.jsonl";
pub(crate) const OWN_NAMES: [&str; 4] = [GROUPS, PAGE, FINDINGS, SKIPPED];
const GROUP_FILES: [&str; 7] = ["reduced.ll", "reduced.mir", "test.ll", "test.mir", "report.md", "rule.opt", DRAFT];
const DRAFT: &str = ".laneproof-draft";

/// All that one triage came to.
#[non_exhaustive]
pub struct Reports {
    pub groups: Vec<Report>,
    pub skipped: Vec<Skipped>,
}

/// Replaces the file at `path` in one step. A link that the user put there stays, and is written through.
fn write_whole(path: &Path, text: &str) -> Result<()> {
    if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return fs::write(path, text).at(path);
    }
    replace_file(path, &path.with_file_name(DRAFT), text)
}

/// The reduced cases that the folder of an earlier triage lists; `None` if it is no such folder.
pub(crate) fn reduced_cases(out: &Path) -> Result<Option<Vec<PathBuf>>> {
    let list = out.join(FINDINGS);
    // A copy of the list may lie among other files, as the known ids.
    if !list.is_file() || ![GROUPS, SKIPPED].iter().any(|name| out.join(name).exists()) {
        return Ok(None);
    }
    let case = |(index, line): (usize, &str)| {
        let fields: serde_json::Value = serde_json::from_str(line).unwrap_or_default();
        let mistake =
            || Error::Usage(format!("{}:{}:1: this is no group of format {FORMAT}", list.display(), index + 1));
        fields["reduced"].as_str().filter(|_| fields["format"] == FORMAT).map(|path| out.join(path)).ok_or_else(mistake)
    };
    let text = laneproof_ir::text::read(&list).at(&list)?;
    text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()).map(case).collect::<Result<_>>().map(Some)
}

fn json_lines<T: serde::Serialize>(items: impl IntoIterator<Item = T>) -> io::Result<String> {
    items.into_iter().map(|item| Ok(serde_json::to_string(&item)? + "\n")).collect()
}

impl Reports {
    /// Puts the worst first: regressions, then usual types, the gravest class and the most failures. Latent groups
    /// come last.
    pub fn new(mut groups: Vec<Report>, skipped: Vec<Skipped>) -> Reports {
        groups.sort_by_key(|report| {
            let gravity = crate::cause::gravity(&report.failing);
            (report.latent, report.regression.is_none(), report.odd_type, gravity, std::cmp::Reverse(report.count))
        });
        Reports { groups, skipped }
    }

    /// Makes the folder, and keeps other runs out of it while the result lives.
    pub fn claim(out: &Path) -> Result<File> {
        let folder = fs::create_dir_all(out).and_then(|()| File::open(out)).at(out)?;
        if is_locked_by_another(&folder) {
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
            .map(|it| serde_json::json!({"file": it.file, "status": it.standing.name(), "reason": it.reason}));
        write_whole(&out.join(SKIPPED), &json_lines(skipped).at(SKIPPED)?)?;
        write_whole(&out.join(FINDINGS), &self.json()?)?;
        write_whole(&out.join(PAGE), &page::of_triage(&self.groups, &self.skipped).at(PAGE)?)?;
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
