//! The folder of a campaign. Every file in it appears whole or not at all, so a kill at any moment loses nothing but
//! a few seconds of work that found nothing.
//!
//! - `campaign.json`: the format's version, and what is being tested.
//! - `findings/SEED-INDEX.ll`: named by the function, so that work done twice leaves one file.
//! - `reached/SEED-INDEX.ll`: the functions that a steered campaign makes mutants of.
//! - `misread/SEED-INDEX.ll`: the functions whose lifted instructions disagree with their run.
//! - `progress-SEED-SHARD.json`: which functions are done, and the counts. Each seed and shard has its own.

use super::Counts;
use crate::error::{At, Error, Result};
use crate::storage::{is_locked_by_another, replace_file};
use crate::{Finding, Language};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
const MANIFEST: &str = "campaign.json";
const FINDINGS: &str = "findings";
pub(super) const REACHED: &str = "reached";
pub(super) const MISREAD: &str = "misread";
/// The keys of a subject that folders of release 0.1.0 lack.
pub(super) const BUILD: &str = "compiler build";
pub(super) const BASELINE_BUILD: &str = "baseline build";
pub(super) const RULE_SET: &str = "rule set";
pub(super) const BUILT_IN: &str = "the built-in combines";
/// What release 0.1.0 wrote for [`BUILT_IN`].
const FIRST_BUILT_IN: &str = "53 combines, ec997348a86d2f2d";

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// The seed of a run that names none.
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    subject: BTreeMap<String, String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// Positions within the shard, in order and apart.
    pub done: Vec<Range<u64>>,
    pub counts: Counts,
    /// The [revision](super::Subject::revision) that did the latest work.
    #[serde(default)]
    pub revision: String,
}

impl Progress {
    pub fn mark_done(&mut self, position: u64) {
        let place = self.done.partition_point(|range| range.end < position);
        match self.done.get_mut(place) {
            Some(range) if range.start <= position + 1 => {
                *range = range.start.min(position)..range.end.max(position + 1)
            }
            _ => self.done.insert(place, position..position + 1),
        }
        if self.done.get(place + 1).is_some_and(|next| next.start <= self.done[place].end) {
            self.done[place].end = self.done.remove(place + 1).end;
        }
    }

    /// The positions below `end` that are not done.
    pub fn left(&self, end: u64) -> Vec<Range<u64>> {
        let starts = [0].into_iter().chain(self.done.iter().map(|range| range.end));
        let ends = self.done.iter().map(|range| range.start.min(end)).chain([end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
    }
}

/// One seed and shard's hold on a folder.
pub(super) struct Folder {
    path: PathBuf,
    pub seed: u64,
    run: String,
    _lock: File,
}

/// The files of the findings in the campaign folder at `path`, in order; `None` if it is no campaign folder.
pub fn finding_files(path: &Path) -> Result<Option<Vec<PathBuf>>> {
    if manifest(path)?.is_none() {
        return Ok(None);
    }
    programs_in(&path.join(FINDINGS)).map(Some)
}

fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
    let mut files = match entries {
        // Archives and version control drop empty folders.
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        entries => entries.at(folder)?,
    };
    files.retain(|file| file.extension().is_some_and(|extension| extension == "ll" || extension == "mir"));
    files.sort();
    Ok(files)
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    match laneproof_ir::text::read(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        text => serde_json::from_str(&text.at(path)?).map(Some).map_err(io::Error::other).at(path),
    }
}

fn manifest(folder: &Path) -> Result<Option<Manifest>> {
    let path = folder.join(MANIFEST);
    let Some(fields) = read_json::<serde_json::Value>(&path)? else { return Ok(None) };
    if fields["format"] != FORMAT {
        let format = &fields["format"];
        return Err(Error::Usage(format!("{} has format {format}, and this laneproof reads {FORMAT}", path.display())));
    }
    serde_json::from_value(fields).map(Some).map_err(io::Error::other).at(path)
}

impl Manifest {
    /// Why a run against `subject` does not belong in this folder. A build that was not recorded may be any.
    fn conflict(&self, subject: &BTreeMap<String, String>) -> Option<String> {
        let is_build = |key: &str| [BUILD, BASELINE_BUILD].contains(&key);
        let conflict = |key: &String| match [&self.subject, subject].map(|it| it.get(key).map(String::as_str)) {
            [was, is] if was == is => None,
            [None, _] if is_build(key) => None,
            [Some(FIRST_BUILT_IN), Some(BUILT_IN)] => None,
            [Some(_), Some(_)] if is_build(key) => {
                Some(format!("its {} has been rebuilt since; use a new folder", key.trim_end_matches(" build")))
            }
            [was, is] => Some(format!("its {key} is `{}`, not `{}`", was.unwrap_or("none"), is.unwrap_or("none"))),
        };
        let (builds, others): (Vec<_>, Vec<_>) =
            subject.keys().chain(self.subject.keys()).partition(|key| is_build(key));
        others.into_iter().chain(builds).find_map(conflict)
    }
}

impl Folder {
    /// Makes the folder, or checks that it holds a campaign against the same `subject`.
    pub fn open(
        path: &Path,
        subject: BTreeMap<String, String>,
        seed: Option<u64>,
        shard: (u64, u64),
    ) -> Result<Folder> {
        let stored = manifest(path)?;
        let seed = seed.or(stored.as_ref().map(|manifest| manifest.seed)).unwrap_or(0);
        if let Some(conflict) = stored.as_ref().and_then(|manifest| manifest.conflict(&subject)) {
            return Err(Error::Usage(format!("{} holds another campaign: {conflict}", path.display())));
        }
        fs::create_dir_all(path.join(FINDINGS)).at(path)?;
        let run = format!("{seed}-{}of{}", shard.0 + 1, shard.1);
        let lock_path = path.join(format!(".lock-{run}"));
        let lock = File::create(&lock_path).at(&lock_path)?;
        if is_locked_by_another(&lock) {
            return Err(Error::Usage(format!(
                "another campaign with this seed and shard is running in {}",
                path.display()
            )));
        }
        let folder = Folder { path: path.into(), seed, run, _lock: lock };
        if stored.as_ref().is_none_or(|manifest| manifest.subject != subject) {
            let seed = stored.map_or(seed, |manifest| manifest.seed);
            folder.write_json(&path.join(MANIFEST), &Manifest { format: FORMAT, seed, subject })?;
        }
        Ok(folder)
    }

    fn progress_path(&self) -> PathBuf {
        self.path.join(format!("progress-{}.json", self.run))
    }

    pub fn progress(&self) -> Result<Progress> {
        Ok(read_json(&self.progress_path())?.unwrap_or_default())
    }

    pub fn save(&self, progress: &Progress) -> Result<()> {
        self.write_json(&self.progress_path(), progress)
    }

    /// A file that has lost its fields is a finding still, of no class.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        let files = finding_files(&self.path)?.unwrap_or_default();
        files.iter().map(|file| Ok(Finding::read(file)?.unwrap_or_default())).collect()
    }

    pub fn reached(&self) -> Result<Vec<String>> {
        programs_in(&self.path.join(REACHED))?.iter().map(|file| laneproof_ir::text::read(file).at(file)).collect()
    }

    pub fn keep(&self, part: &str, index: u64, text: &str) -> Result<()> {
        let folder = self.path.join(part);
        fs::create_dir_all(&folder).at(&folder)?;
        self.write(&folder.join(format!("{}-{index:09}.{}", self.seed, Language::of(text).extension())), text)
    }

    pub fn path_of(&self, index: u64, finding: &Finding) -> PathBuf {
        self.path.join(FINDINGS).join(format!("{}-{index:09}.{}", self.seed, finding.language().extension()))
    }

    fn write_json(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        self.write(path, &(serde_json::to_string_pretty(value).map_err(io::Error::other).at(path)? + "\n"))
    }

    /// One thread at a time, since there is one draft.
    pub fn write(&self, path: &Path, text: &str) -> Result<()> {
        replace_file(path, &self.path.join(format!(".draft-{}", self.run)), text)
    }
}
