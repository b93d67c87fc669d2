//! Shrinks a failing function.
//!
//! The failing input is carried through every edit: an instruction that is cut becomes an argument with the value
//! that it had. So a candidate is tried on a few inputs and not searched, which is quick, and keeps it on the bug
//! that it started with. Each round lists every edit, and tries the smallest results first, many in one compiler call.

mod case;
mod details;
mod structure;
mod types;

pub(crate) use case::Case;
use laneproof_campaign::{Result, Symptom};
use laneproof_interp::{Input, Options, Run, run};
use rustc_hash::FxHashSet;
use std::time::Instant;

/// How many places of a large function one kind of edit is tried at in a round.
const MOST_PLACES: usize = 128;

/// What makes the wrong code.
pub(crate) trait Judge {
    /// The first of `cases` that shows `symptom`, and the input on which it does.
    fn first_failing(&self, cases: &[Case], symptom: &Symptom) -> Result<Option<(usize, Input)>>;
}

pub(crate) struct Reducer<'a> {
    pub judge: &'a dyn Judge,
    pub options: Options,
    pub deadline: Instant,
}

/// Ever smaller failing cases.
pub(crate) struct Trail {
    pub cases: Vec<Case>,
    /// False if time ran out first.
    pub is_finished: bool,
}

impl Reducer<'_> {
    pub fn reduce(&self, start: Case, symptom: &Symptom) -> Result<Trail> {
        let (mut cases, mut tried) = (vec![start], FxHashSet::default());
        while let Some(case) = cases.last() {
            let values = self.values(case);
            let mut candidates = structure::edits(case, values.as_ref());
            candidates.extend(types::edits(case));
            candidates.extend(details::edits(case));
            let limit = case.size();
            candidates.retain(|candidate| candidate.size() < limit);
            let Some(smaller) = self.smallest(candidates, symptom, values.is_some(), &mut tried)? else { break };
            cases.push(smaller);
        }
        Ok(Trail { cases, is_finished: Instant::now() < self.deadline })
    }

    /// A part of `case` whose value is already wrong on the same input, in whatever way.
    pub fn earlier_failure(&self, case: &Case, stage: &str) -> Result<Option<Case>> {
        let symptom = Symptom::Wrong { stage: stage.into(), class: None };
        self.smallest(structure::earlier_values(case), &symptom, true, &mut FxHashSet::default())
    }

    /// `None` if the case has undefined behaviour, as one that crashes a compiler may.
    fn values(&self, case: &Case) -> Option<Run> {
        let mut options = self.options.clone();
        options.after_is_language = true;
        run(&case.function, &case.input, &options).ok().filter(|run| run.undefined.is_none())
    }

    fn smallest(
        &self,
        mut candidates: Vec<Case>,
        symptom: &Symptom,
        is_defined: bool,
        tried: &mut FxHashSet<u64>,
    ) -> Result<Option<Case>> {
        candidates.sort_by_cached_key(Case::size);
        // Every crash in a batch costs further calls to find its function.
        let batch_size = if matches!(symptom, Symptom::Crash(_)) { 4 } else { 64 };
        let mut rest = candidates.into_iter();
        while Instant::now() < self.deadline {
            let mut batch: Vec<Case> = Vec::new();
            let mut prints = Vec::new();
            while batch.len() < batch_size
                && let Some(case) = rest.next()
            {
                let print = case.fingerprint();
                // A wrong result needs a defined input, so only a crash could lead into undefined behaviour.
                let is_fair = || !is_defined || !matches!(symptom, Symptom::Crash(_)) || self.values(&case).is_some();
                if !tried.contains(&print) && !prints.contains(&print) && is_fair() {
                    prints.push(print);
                    batch.push(case);
                }
            }
            if batch.is_empty() {
                break;
            }
            let found = self.judge.first_failing(&batch, symptom)?;
            tried.extend(&prints[..found.as_ref().map_or(prints.len(), |(index, _)| *index)]);
            if let Some((index, input)) = found {
                return Ok(Some(Case { input, ..batch.swap_remove(index) }));
            }
        }
        Ok(None)
    }
}

/// The indices below `count`, or an even spread of them that ends at the last.
fn places(count: usize) -> impl Iterator<Item = usize> {
    (0..count).rev().step_by(count.div_ceil(MOST_PLACES).max(1))
}

/// The halves of `0..count`, then the quarters, and so on down to single places or [`MOST_PLACES`] parts.
fn parts(count: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let lengths = std::iter::successors(Some(count), |length| (*length > 1).then(|| length.div_ceil(2))).skip(1);
    let lengths = lengths.take_while(move |length| count / length <= MOST_PLACES);
    lengths.flat_map(move |length| (0..count).step_by(length).map(move |start| start..(start + length).min(count)))
}
