//! Compares the verifier with plain enumeration, on generated pairs. A proof must hold on every input that is tried,
//! and a counterexample must fail.

// An example includes this file by its path.
#[path = "agreement/inputs.rs"]
mod inputs;
#[path = "agreement/pairs.rs"]
mod pairs;
#[path = "agreement/reference.rs"]
mod reference;

use laneproof_generator::Random;
use laneproof_ir::ll;
use laneproof_verifier::{Budget, Cause, Verdict, verify};
use pairs::Family;
use reference::{Choosing, Reference, Start, refines};
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

/// A test must decide its few pairs on a slow machine too. The example does better to go on to the next of many.
const TIMEOUT: Duration = Duration::from_millis(if cfg!(test) { 2000 } else { 100 });

const INPUTS: usize = 16;

#[derive(Debug, Default)]
pub struct Tally {
    pub proved: u64,
    pub refuted: u64,
    /// Of those, the pairs with a branch, and those that fail only on a partly undef input.
    pub with_branch: u64,
    pub partly_undef: u64,
    /// Pairs that were also decided with every shortcut off.
    pub slow: u64,
    pub too_large: u64,
    pub unknown: u64,
}

/// Panics at a disagreement. Every `slow_step`th pair is also verified with the shortcuts off.
pub fn run(cases: Range<u64>, slow_step: u64) -> BTreeMap<Family, Tally> {
    let mut tallies = BTreeMap::<Family, Tally>::new();
    for case in cases {
        let (family, mut random) = (Family::ALL[case as usize % 4], Random::for_case(1, case));
        let (([before, after], mut options), tally) =
            (pairs::pair(family, &mut random), tallies.entry(family).or_default());
        let mut references =
            [Reference::new(&before, &options, None), Reference::new(&after, &options, options.target)];
        for shortcuts in [true, false].into_iter().take(if case / 4 % slow_step == 0 { 2 } else { 1 }) {
            options.shortcuts = shortcuts;
            let mut budget = Budget::new(TIMEOUT);
            budget.tries_other_readings = false;
            let verdict = verify(&before, &after, &options, &budget).verdict;
            let starts: Vec<Start> = match &verdict {
                Verdict::Proved => (0..INPUTS).filter_map(|_| inputs::drawn(&before, &options, &mut random)).collect(),
                Verdict::Refuted(found) => inputs::given(&before, &found.input).into_iter().collect(),
                Verdict::Unknown(reason) if reason.cause != Cause::Fault => {
                    tally.unknown += 1;
                    continue;
                }
                other => panic!("case {case}: {other:?}\n{}", ll::print(&[&before, &after], ll::NEWEST_RELEASE)),
            };
            let (is_proved, mut has_checked) = (matches!(verdict, Verdict::Proved), false);
            (references[0].choosing, references[1].choosing) = if is_proved {
                (Choosing::Anew, Choosing::Alike)
            } else {
                (Choosing::ForEachValue, Choosing::ForEachValue)
            };
            for (start, holds) in starts.iter().filter_map(|start| Some((start, refines(&mut references, start)?))) {
                assert!(
                    holds == is_proved,
                    "case {case}, shortcuts {shortcuts}, target {:?}: holds is {holds} on {start:?}\n{}",
                    options.target.map(|target| target.name),
                    ll::print(&[&before, &after], ll::NEWEST_RELEASE)
                );
                has_checked = true;
            }
            *match is_proved {
                _ if !has_checked => &mut tally.too_large,
                _ if !shortcuts => &mut tally.slow,
                true => &mut tally.proved,
                false => &mut tally.refuted,
            } += 1;
            tally.with_branch += u64::from(has_checked && before.blocks.len() + after.blocks.len() > 0);
            tally.partly_undef +=
                u64::from(has_checked && matches!(&verdict, Verdict::Refuted(it) if it.input.is_partly_undef()));
        }
    }
    tallies
}
