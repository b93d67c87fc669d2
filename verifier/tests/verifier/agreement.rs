//! Compares the verifier with trying every input and every choice, on generated pairs of tiny types.

use laneproof_generator::{Profile, Random, Settings, generate, mutate};
use laneproof_interp::engine::judge_exhaustively;
use laneproof_interp::{Input, Options, Value};
use laneproof_ir::{Bits, Function, Lane, ll};
use laneproof_verifier::{Budget, Verdict, verify};
use std::ops::Range;

const MOST_INPUTS: usize = 150;

#[derive(Debug, Default)]
pub struct Tally {
    pub proved: u64,
    pub refuted: u64,
    /// Pairs that were also decided with every shortcut off.
    pub slow: u64,
    pub too_large: u64,
    pub unknown: u64,
}

fn all_inputs(function: &Function) -> Option<Vec<Input>> {
    let mut inputs = vec![Input::new(vec![Vec::new(); function.params.len()], Vec::new())];
    for (index, param) in function.params.iter().enumerate() {
        for width in param.ty.lane_types().into_iter().map(|ty| ty.width()) {
            let lanes = (0..1 << width.min(8))
                .map(|value| Lane::Bits(Bits::new(width, value)))
                .chain([Lane::Undef, Lane::Poison]);
            let with = |lane: Lane| {
                inputs.iter().cloned().map(move |mut input| {
                    input.args[index].push(Value::Lane(lane.clone()));
                    input
                })
            };
            inputs = Some(lanes.flat_map(with).collect::<Vec<_>>()).filter(|inputs| inputs.len() <= MOST_INPUTS)?;
        }
    }
    Some(inputs)
}

fn holds_everywhere(before: &Function, after: &Function) -> Option<bool> {
    for input in all_inputs(before)? {
        if !judge_exhaustively(before, after, &input, &Options::default()).expect("tiny functions are supported")? {
            return Some(false);
        }
    }
    Some(true)
}

/// Panics at a disagreement. Every `slow_step`th pair is also verified with the shortcuts off.
pub fn run(cases: Range<u64>, slow_step: u64) -> Tally {
    let (settings, mut tally) = (Settings::new(Profile::Tiny), Tally::default());
    for case in cases {
        let mut random = Random::for_case(1, case);
        let first = generate(&settings, &mut random);
        let second = mutate(&first, &settings, &mut random);
        let (mut before, mut after) = if case % 2 == 0 { (first, second) } else { (second, first) };
        (before.name, after.name) = ("src".into(), "tgt".into());
        let Some(holds) = holds_everywhere(&before, &after) else {
            tally.too_large += 1;
            continue;
        };
        for shortcuts in [true, false].into_iter().take(if case / 2 % slow_step == 0 { 2 } else { 1 }) {
            let mut options = Options::default();
            options.shortcuts = shortcuts;
            let text = || ll::print(&[&before, &after], ll::NEWEST_RELEASE);
            *match (verify(&before, &after, &options, &Budget::default()).verdict, holds) {
                (Verdict::Proved, true) | (Verdict::Refuted(_), false) if !shortcuts => &mut tally.slow,
                (Verdict::Proved, true) => &mut tally.proved,
                (Verdict::Refuted(_), false) => &mut tally.refuted,
                (Verdict::Unknown(reason), _) if !reason.contains("fault") => &mut tally.unknown,
                (verdict, _) => {
                    panic!("case {case}, shortcuts {shortcuts}: holds is {holds}, but {verdict:?}\n{}", text())
                }
            } += 1;
        }
    }
    tally
}
