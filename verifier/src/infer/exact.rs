//! Whether an amendment excludes only programs for which the rule is wrong.

use super::Inference;
use super::atoms::{Atom, plain_arguments};
use super::examples::{Examples, Judge, inputs_with, nothing_but_poison, with_constants};
use super::search::Candidate;
use super::witness::always_wrong;
use crate::rule::{cases, with_other_uses};
use crate::{Budget, Verdict, verify};
use laneproof_generator::Random;
use laneproof_interp::{Input, Options};
use laneproof_ir::Function;
use laneproof_ir::rule::{self, Amendment, Instance, Rewrite, Role};
use std::time::{Duration, Instant};

/// The time for one query. An answer that takes longer is not worth the wait.
const PATIENCE: Duration = Duration::from_secs(2);
/// How many excluded examples are tried as a case in which the rule holds.
const MOST_TRIED: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exactness {
    /// Wherever one added part is false and the others hold, the rule is wrong or its before side has no value.
    Exact,
    /// It excludes this case, in which the rule is proved.
    Excludes(String),
    /// Neither was shown, for this reason.
    Unknown(String),
}

/// The case in words, if with the constants of `input` the rewrite is proved and its before side can have a value.
fn holding(
    instance: &Instance,
    rewrite: &Rewrite,
    input: &Input,
    options: &Options,
    budget: &Budget,
) -> Option<String> {
    let mut constants = plain_arguments(rewrite, input);
    constants.resize(rewrite.roles.len(), None);
    let is_fixed = |role: &Role| matches!(role, Role::Constant | Role::Mask);
    constants.iter_mut().zip(&rewrite.roles).filter(|(_, role)| !is_fixed(role)).for_each(|(it, _)| *it = None);
    let [before, after] = with_other_uses(rewrite.clone()).map(|side| with_constants(&side, &constants));
    let verdict = |after: &Function| verify(&before, after, options, budget).verdict;
    if !matches!(verdict(&after), Verdict::Proved)
        || !matches!(verdict(&nothing_but_poison(&before)), Verdict::Refuted(_))
    {
        return None;
    }
    let values = before.params.iter().zip(&constants).filter_map(|(param, constant)| {
        let (lanes, element) = (&constant.as_ref()?.lanes, param.ty.element()?);
        let lanes = Vec::from_iter(lanes.iter().map(|lane| lane.literal(element))).join(", ");
        Some(if param.ty.shape().is_some() {
            format!("{} = <{lanes}>", param.name)
        } else {
            format!("{} = {lanes}", param.name)
        })
    });
    let place = options.target.map(|target| match target.bits_on(&before.mode).join(", ") {
        bits if bits.is_empty() || instance.formats().is_empty() => target.name.to_owned(),
        bits => format!("{} with {bits}", target.name),
    });
    let label = Some(instance.label().to_owned()).filter(|label| !label.is_empty());
    Some(Vec::from_iter(values.chain(label).chain(place)).join(", "))
}

pub fn exactness(
    inference: &Inference,
    examples: &mut Examples,
    candidate: &Candidate,
    amendment: &Amendment,
    deadline: Instant,
) -> Exactness {
    let mut budget = inference.budget.clone();
    budget.timeout = budget.timeout.min(PATIENCE);
    let admitted = candidate.admitted(examples, &examples.holding, None);
    let atoms = || candidate.0.iter().flatten().flatten().map(|atom| &examples.atoms[*atom]);
    if atoms().any(|atom| atom.decidable().is_none() && !matches!(atom, Atom::Flag(..))) {
        let reason = match admitted.len() < examples.holding.len() {
            true => "it asks about run-time values, and excludes some for which the rule holds",
            false => "it asks about run-time values or uses",
        };
        return Exactness::Unknown(reason.into());
    }
    let excluded =
        examples.promising.iter().filter(|(number, ..)| !admitted.contains(*number) && amendment.flags.is_empty());
    let mut holds = excluded
        .take(MOST_TRIED)
        .filter_map(|(_, it, input)| holding(it.instance, &it.rewrite, input, it.options, &budget));
    if let Some(case) = holds.next() {
        return Exactness::Excludes(case);
    }

    // Each variant is the rule where one part is false.
    let mut variants = Vec::new();
    if !amendment.conditions.is_empty() {
        let all = Vec::from_iter(amendment.conditions.iter().map(|condition| format!("({condition})"))).join(" && ");
        variants.push((Amendment { conditions: vec![format!("!({all})")], ..amendment.clone() }, String::new()));
    }
    for index in 0..amendment.flags.len() {
        let mut without = amendment.clone();
        let (name, flag) = without.flags.remove(index);
        variants.push((without, format!(" without {flag} on {name}")));
    }
    let read = |amendment: &Amendment| examples.rule.amended(amendment).ok();
    let (amended, outside) = (read(amendment), read(&variants[0].0).filter(|_| !amendment.conditions.is_empty()));
    let is_in_one = |old: &&Instance| {
        amended.iter().chain(&outside).flat_map(|it| it.instances()).any(|it| it.label() == old.label())
    };
    // An instance whose types cannot hold a number of the conditions is in neither.
    let mut open: Vec<&str> =
        examples.rule.instances().iter().filter(|it| !is_in_one(it)).map(Instance::label).collect();
    let variants = Vec::from_iter(variants.iter().filter_map(|(variant, words)| Some((read(variant)?, words))));
    for ((variant, words), options) in
        variants.iter().flat_map(|it| inference.options.iter().map(move |options| (it, options)))
    {
        for case in cases(variant, options.target, inference.pinned) {
            let label = case.instance.label();
            let Some(rewrite) = case.instance.build(options.target, case.mode).filter(|_| !open.contains(&label))
            else {
                continue;
            };
            match (Instant::now() < deadline).then(|| is_always_wrong(&rewrite, options, &budget)) {
                Some(Ok(())) => {}
                Some(Err(Some(input))) => match holding(case.instance, &rewrite, &input, options, &budget) {
                    Some(case) => return Exactness::Excludes(case + words),
                    None => open.push(label),
                },
                Some(Err(None)) | None => open.push(label),
            }
        }
    }
    let shown = Vec::from_iter(examples.rule.instances().iter().filter(|instance| !open.contains(&instance.label())));
    match (open.is_empty(), shown.is_empty()) {
        (true, _) => Exactness::Exact,
        (_, true) => Exactness::Unknown("no sample that it excludes is right".into()),
        _ => Exactness::Unknown(format!(
            "it is for {}, and elsewhere no sample that it excludes is right",
            rule::coverage(shown)
        )),
    }
}

/// Shows that the rewrite is wrong for all constants. The error may have constants for which it could be right.
fn is_always_wrong(rewrite: &Rewrite, options: &Options, budget: &Budget) -> Result<(), Option<Box<Input>>> {
    if rewrite.roles.iter().all(|role| *role == Role::Value) {
        let inputs = inputs_with(rewrite, &vec![None; rewrite.roles.len()], 16, &mut Random::from_seed(0));
        if Judge::new(rewrite, options).is_some_and(|mut judge| inputs.iter().any(|input| judge.fails(input))) {
            return Ok(());
        }
        let [before, after] = with_other_uses(rewrite.clone());
        let is_refuted = matches!(verify(&before, &after, options, budget).verdict, Verdict::Refuted(_));
        return if is_refuted { Ok(()) } else { Err(Some(Box::default())) };
    }
    let [claim, truth] = always_wrong(rewrite).ok_or(None)?;
    let mut options = options.clone();
    (options.undef_input, options.poison_input) = (false, false);
    match verify(&claim, &truth, &options, budget).verdict {
        Verdict::Proved => Ok(()),
        Verdict::Refuted(found) => Err(Some(Box::new(found.input))),
        Verdict::Tested(_) | Verdict::Unknown(_) | Verdict::Unsupported(_) => Err(None),
    }
}
