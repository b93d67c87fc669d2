//! The user's file of the groups that are known, and laneproof's own list of LLVM's bugs.

use crate::Report;
use crate::id::{id_of, is_id};
use laneproof_campaign::{At, Error, Result};
use laneproof_ir::Target;
use serde::Deserialize;
use std::path::Path;

/// In the form of a user's file. The words after an id name the bug.
const LISTED: &str = include_str!("../../corpus/known.txt");

/// The groups that the user knows of.
#[derive(Clone, Debug, Default)]
pub struct Known(Vec<Entry>);

/// An id, and what a line of `findings.jsonl` says of the failures behind it.
#[derive(Clone, Debug, Default, Deserialize)]
struct Entry {
    id: String,
    target: Option<String>,
    #[serde(default)]
    files: Vec<String>,
    #[serde(default)]
    other_ids: Vec<String>,
}

impl Known {
    /// A line is an id and any words after it, a line of `findings.jsonl`, or a comment after `#`.
    pub fn read(path: &Path) -> Result<Known> {
        Known::of_text(&laneproof_ir::text::read(path).at(path)?, path)
    }

    /// As [`Known::read`], given the contents of the file.
    pub fn of_text(text: &str, path: &Path) -> Result<Known> {
        let entry = |(index, line): (usize, &str)| {
            let entry = match line.starts_with('{') {
                true => serde_json::from_str(line).ok(),
                false => line
                    .split(|c: char| c.is_whitespace() || c == '#')
                    .next()
                    .map(|id| Entry { id: id.into(), ..Entry::default() }),
            };
            let wanted = "expected the id of a group, which is 12 hexadecimal digits";
            let mistake = || Error::Usage(format!("{}:{}:1: {wanted}", path.display(), index + 1));
            entry.filter(|entry| is_id(&entry.id)).ok_or_else(mistake)
        };
        let lines = text.lines().map(str::trim).enumerate();
        lines
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
            .map(entry)
            .collect::<Result<_>>()
            .map(Known)
    }

    /// Marks the groups that are known or listed. Returns a note for each that is known only by an id that names no target.
    pub fn mark(&self, groups: &mut [Report]) -> Vec<String> {
        let mut notes = Vec::new();
        for index in 0..groups.len() {
            let group = &groups[index];
            let former = || self.0.iter().filter(|entry| group.former_ids.contains(&entry.id));
            let is_named =
                self.0.iter().flat_map(|entry| entry.other_ids.iter().chain([&entry.id])).any(|id| group.has_id(id))
                    || former().any(|it| it.was_for(group, groups));
            let bare = former().find(|entry| entry.target.is_none() && !is_named);
            notes.extend(bare.map(|Entry { id, .. }| {
                format!("the known id {id} covers every target; for this group alone, write {}", group.id)
            }));
            let listed = group.listed_bugs();
            groups[index].known = is_named || bare.is_some();
            groups[index].listed = listed;
        }
        notes
    }
}

/// The listed bugs whose ids pass `test`.
fn listed(test: impl Fn(&str) -> bool) -> Option<String> {
    let bugs = LISTED.lines().filter_map(|line| line.split_once(' ').filter(|(id, _)| test(id)));
    Some(bugs.map(|(_, bug)| bug.trim()).collect::<Vec<_>>().join(", or ")).filter(|bugs| !bugs.is_empty())
}

impl Report {
    /// The list has each bug for one generation of a GPU, though one back end serves them all.
    fn listed_bugs(&self) -> Option<String> {
        listed(|id| self.has_id(id)).or_else(|| {
            let own = Target::ALL.iter().find(|it| it.name == self.target && it.generation.is_some())?;
            Target::ALL.iter().filter(|other| other.isa == own.isa).find_map(|other| {
                let there = id_of(&self.cause.replacen(own.name, other.name, 1));
                listed(|id| id == there).map(|bugs| format!("{bugs}, on {}", other.name))
            })
        })
    }

    fn has_id(&self, id: &str) -> bool {
        self.id == id || self.other_ids.iter().any(|other| other == id)
    }
}

impl Entry {
    /// Whether this line of release 0.1.0 stood for `group`. Such a line names one target, and may list the files of
    /// several.
    fn was_for(&self, group: &Report, groups: &[Report]) -> bool {
        let is_on_target = |group: &Report| self.target.as_ref() == Some(&group.target);
        let is_listed = |group: &Report| {
            group.former_ids.contains(&self.id) && group.files.iter().any(|it| self.files.contains(it))
        };
        is_on_target(group) || is_listed(group) && groups.iter().any(|other| is_on_target(other) && is_listed(other))
    }
}
