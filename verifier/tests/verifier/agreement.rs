//! Compares the verifier with plain enumeration, on generated pairs of tiny integer types, some with a branch.
//! A proof must hold on every input that is tried, and a counterexample must fail.

// An example includes this file by its path.
#[path = "agreement/reference.rs"]
mod reference;

use laneproof_generator::{Profile, Random, Settings, generate, mutate};
use laneproof_interp::{Options, Value};
use laneproof_ir::{Function, Lane, Op, Type, ll};
use laneproof_verifier::{Budget, Verdict, verify};
use reference::{Reference, Set, combinations, every_value, refines};
use std::ops::Range;

const INPUTS: usize = 150;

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

/// Each lane is poison, one value, any value, or one of a few.
fn any_arguments(function: &Function, random: &mut Random) -> Option<Vec<Set>> {
    let mut lane = |width: u32| match (random.below(8), every_value(width)) {
        (0, _) => vec![Lane::Poison],
        (1, all) => all,
        (dice, all) => (0..[2, 3, 1, 1, 1, 1][dice - 2]).map(|_| random.pick(&all).clone()).collect(),
    };
    let lanes = |ty: &Type| ty.lane_types().into_iter().map(|ty| lane(ty.width())).collect::<Vec<_>>();
    function
        .params
        .iter()
        .map(|param| &param.ty)
        .map(lanes)
        .map(|it| combinations(&it).ok().map(Set::from_iter))
        .collect()
}

fn as_sets(function: &Function, args: &[Vec<Value>]) -> Option<Vec<Set>> {
    fn members(value: &Value, width: u32) -> Vec<Lane> {
        match value {
            Value::Lane(Lane::Undef) => every_value(width),
            Value::Lane(lane) => vec![lane.clone()],
            Value::OneOf(values) => values.iter().flat_map(|value| members(value, width)).collect(),
            _ => panic!("a tiny function has no pointers"),
        }
    }
    let set = |(param, values): (&laneproof_ir::Param, &Vec<Value>)| {
        let lanes: Vec<_> =
            values.iter().zip(param.ty.lane_types()).map(|(value, ty)| members(value, ty.width())).collect();
        combinations(&lanes).ok().map(Set::from_iter)
    };
    function.params.iter().zip(args).map(set).collect()
}

/// `function` with its first select on one truth value as a branch and a phi.
fn with_branch(function: &Function) -> Option<Function> {
    function.body.iter().find(|inst| inst.op == Op::Select)?;
    let text = ll::print(&[function], ll::NEWEST_RELEASE);
    let (line, (name, rest)) = text.lines().find_map(|line| Some((line, line.split_once(" = select i1 ")?)))?;
    let (condition, arms) = rest.split_once(", ")?;
    let [first, second] =
        <[&str; 2]>::try_from(arms.split(", ").collect::<Vec<_>>()).ok()?.map(|arm| arm.rsplit_once(' '));
    let ((ty, a), (_, b)) = (first?, second?);
    let blocks = format!(
        "br i1 {condition}, label %yes, label %no\nyes:\nbr label %both\nno:\nbr label %both\nboth:\n\
         {name} = phi {ty} [{a}, %yes], [{b}, %no]"
    );
    ll::read(&text.replace(line, &blocks)).ok()?.definitions.remove(0).function.ok()
}

/// Panics at a disagreement. Every `slow_step`th pair is also verified with the shortcuts off.
pub fn run(cases: Range<u64>, slow_step: u64) -> Tally {
    let (settings, mut tally) = (Settings::new(Profile::Tiny), Tally::default());
    for case in cases {
        let mut random = Random::for_case(1, case);
        let first = generate(&settings, &mut random);
        let second = mutate(&first, &settings, &mut random);
        let second = with_branch(&second).filter(|_| random.one_in(2)).unwrap_or(second);
        let (mut before, mut after) = if case % 2 == 0 { (first, second) } else { (second, first) };
        (before.name, after.name) = ("src".into(), "tgt".into());
        let mut references = [&before, &after].map(Reference::new);
        for shortcuts in [true, false].into_iter().take(if case / 2 % slow_step == 0 { 2 } else { 1 }) {
            let mut options = Options::default();
            options.shortcuts = shortcuts;
            let verdict = verify(&before, &after, &options, &Budget::default()).verdict;
            let inputs: Vec<Vec<Set>> = match &verdict {
                Verdict::Proved => (0..INPUTS).filter_map(|_| any_arguments(&before, &mut random)).collect(),
                Verdict::Refuted(found) => as_sets(&before, &found.input.args).into_iter().collect(),
                Verdict::Unknown(reason) if !reason.contains("fault") => {
                    tally.unknown += 1;
                    continue;
                }
                other => panic!("case {case}: {other:?}"),
            };
            let (is_proved, mut has_checked) = (matches!(verdict, Verdict::Proved), false);
            for (args, holds) in inputs.iter().filter_map(|args| Some((args, refines(&mut references, args)?))) {
                let text = || ll::print(&[&before, &after], ll::NEWEST_RELEASE);
                assert!(
                    holds == is_proved,
                    "case {case}, shortcuts {shortcuts}: holds is {holds} on {args:?}\n{}",
                    text()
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
    tally
}
