//! Shrinks a failing function.
//!
//! The failing input is carried through every edit: an instruction that is cut becomes an argument with the value
//! that it had. So a candidate is tried on a few inputs and not searched, which is quick, and keeps it on the bug
//! that it started with. Each round lists every edit, and tries the smallest results first, many in one compiler call.

mod case;
mod control;
mod details;
mod named;
mod structure;
mod symbols;
mod tidy;
mod types;

pub(crate) use case::Case;
use laneproof_campaign::{Result, Symptom};
use laneproof_generator::Oddity;
use laneproof_interp::{Input, Options, Run, run};
use laneproof_ir::Function;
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
            let bare = Vec::from_iter(case.without_unused_parameters());
            let steps = values.as_ref().map(|run| most_steps(&case.function, run));
            if let Some(bare) = self.smallest(bare, symptom, steps, &mut tried)? {
                cases.push(bare);
                continue;
            }
            let mut candidates = structure::edits(case, values.as_ref());
            candidates.extend(types::edits(case));
            candidates.extend(details::edits(case));
            candidates.extend(control::edits(case, values.as_ref()));
            candidates.extend(symbols::edits(case));
            let (limit, oddity) = (case.size(), |case: &Case| Oddity::of(&case.function, self.options.target));
            let oddest = oddity(case);
            candidates.retain(|candidate| candidate.size() < limit && oddity(candidate) <= oddest);
            if let Some(run) = values.as_ref().filter(|_| !case.input.replies.is_empty()) {
                candidates.iter_mut().for_each(|candidate| candidate.drop_replies(&case.function, run));
            }
            let Some(smaller) = self.smallest(candidates, symptom, steps, &mut tried)? else { break };
            cases.push(smaller);
        }
        Ok(Trail { cases, is_finished: Instant::now() < self.deadline })
    }

    /// A part of `case` whose value is already wrong on the same input, in whatever way.
    pub fn earlier_failure(&self, case: &Case, stage: &str) -> Result<Option<Case>> {
        let symptom = Symptom::Wrong { stage: stage.into(), class: None };
        let values = self.values(case);
        let steps = values.as_ref().map(|run| most_steps(&case.function, run));
        self.smallest(structure::earlier_values(case, values.as_ref()), &symptom, steps, &mut FxHashSet::default())
    }

    /// `None` if the case has undefined behaviour or does not end, as one that crashes a compiler may.
    fn values(&self, case: &Case) -> Option<Run> {
        self.run_within(&case.function, &case.input, self.options.most_steps)
    }

    fn run_within(&self, function: &Function, input: &Input, steps: usize) -> Option<Run> {
        let mut options = self.options.clone();
        (options.after_is_language, options.most_steps) = (true, steps.min(options.most_steps));
        run(function, input, &options).ok().filter(|run| run.undefined.is_none() && !run.is_unfinished)
    }

    /// A candidate may take so many `steps`; `None` if the case that it comes from is not defined either.
    fn smallest(
        &self,
        mut candidates: Vec<Case>,
        symptom: &Symptom,
        steps: Option<usize>,
        tried: &mut FxHashSet<u64>,
    ) -> Result<Option<Case>> {
        candidates.sort_by_cached_key(Case::size);
        // Every crash in a batch costs further calls to find its function.
        let is_crash = matches!(symptom, Symptom::Crash(_));
        let batch_size = if is_crash { 4 } else { 64 };
        let mut rest = candidates.into_iter();
        while Instant::now() < self.deadline {
            let mut batch: Vec<Case> = Vec::new();
            let mut prints = Vec::new();
            while batch.len() < batch_size
                && Instant::now() < self.deadline
                && let Some(case) = rest.next()
            {
                let print = case.fingerprint();
                if tried.contains(&print) || prints.contains(&print) {
                    continue;
                }
                // Only a crash could lead into undefined behaviour. Many edits leave a loop that never ends, which the
                // judge would follow much further.
                let is_fair = |steps| match is_crash {
                    true => self.run_within(&case.function, &case.input, steps).is_some(),
                    false if case.function.loops().is_empty() => true,
                    false => self.run_within(&case.function, &case.inputs()[0], steps).is_some(),
                };
                if steps.is_none_or(is_fair) {
                    prints.push(print);
                    batch.push(case);
                } else {
                    tried.insert(print);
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

/// Somewhat more than the steps of this `run`.
pub(crate) fn most_steps(function: &Function, run: &Run) -> usize {
    let blocks = run.path.iter().filter(|_| !function.blocks.is_empty());
    let own: usize = blocks.map(|block| function.instructions_of(*block).len() + 1).sum();
    let in_callees: usize = named::reached(function).into_values().map(named::weight).sum();
    2 * (own + function.body.len()) * (1 + 16 * in_callees) + 64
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
