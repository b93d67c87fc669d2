//! laneproof's own combines, or a user's rules, as what makes the wrong code.

use crate::reduce::{Case, Judge};
use crate::{Failing, Maker, Witness};
use laneproof_campaign::{Combined, Finding, Result, Symptom};
use laneproof_combines::{self as combines, Combiner, RuleCombine};
use laneproof_generator::{Inputs, Random, Values};
use laneproof_interp::{Class, Input, Options, Oracle, Outcome, explain};
use laneproof_ir::{Function, Target, ll};
use laneproof_search::{Failure, Search};
use laneproof_verifier::{Budget, Verdict, verify};

/// How many inputs are drawn besides the known ones: to replay a file, and for a candidate of the reducer.
const REPLAY_INPUTS: usize = 1024;
const CANDIDATE_INPUTS: usize = 32;

#[derive(Clone)]
pub(crate) struct Combines {
    pub combiner: Combiner,
    pub target: Option<&'static Target>,
}

/// The names of the combines that fired in `finding`.
pub(crate) fn fired(finding: &Finding) -> Vec<&str> {
    crate::header::values(&finding.program, "fired").map(str::trim_end).collect()
}

/// Those of `combiner` that have the name of one that fired in `finding`.
pub(crate) fn fired_in(finding: &Finding, combiner: &Combiner) -> Combiner {
    let fired = fired(finding);
    combiner.filter(|combine| fired.contains(&combine.name()))
}

/// The combines that fired in a finding: the built-in ones of those names, unless it carries other rules.
pub(crate) fn carried_by(finding: &Finding) -> Result<Combiner> {
    let builtin = fired_in(finding, &Combiner::builtin());
    let rules: Vec<String> = builtin.combines().filter_map(|combine| Some(combine.rule()?.to_string())).collect();
    if rules.join("\n").trim() == finding.rules.trim() {
        return Ok(builtin);
    }
    let in_rust = builtin.filter(|combine| combine.rule().is_none());
    RuleCombine::read(&finding.rules)?.into_iter().try_fold(in_rust, |combiner, (_, rule)| Ok(combiner.with(rule?)))
}

/// The combines that an error of combining names, in order.
fn accused(error: &combines::Error) -> String {
    let mut names = match error {
        combines::Error::Loop { combines, .. } => combines.clone(),
        combines::Error::Malformed { combine, .. } => vec![combine.clone()],
        other => vec![other.to_string()],
    };
    names.sort();
    names.join(", ")
}

impl Combines {
    fn options(&self) -> Options {
        let mut options = Options::default();
        options.target = self.target;
        options
    }

    /// The first of `known`, or else of `drawn` further inputs, on which `after` fails in the `wanted` way, or in any.
    fn failing_input(
        &self,
        sides: [&Function; 2],
        known: Vec<Input>,
        drawn: usize,
        wanted: Option<Class>,
    ) -> Option<Input> {
        let mut oracle = Oracle::new(sides[0], sides[1], &self.options()).ok()?;
        let is_wanted =
            |outcome: &Outcome| matches!(outcome, Outcome::Fails(it) if wanted.is_none_or(|class| class == it.class));
        let mut first = |mut inputs: Vec<Input>| {
            oracle.check(&inputs).iter().position(is_wanted).map(|index| inputs.swap_remove(index))
        };
        first(known).or_else(|| first(Inputs::new(&sides, Values::All).batch(drawn, &mut Random::from_seed(0))))
    }

    /// How the combines fail on `function`, if they are seen to.
    pub fn examine(&self, function: &Function, hints: Vec<Input>) -> Option<Failing> {
        let case = Search::new(self.combiner.clone(), &[]).replay(function.clone(), self.target);
        let (failure, symptom, witness) = match self.combiner.trace(function, self.target) {
            Err(error) => (Failure::Combining(error.clone()), Symptom::Crash(accused(&error)), None),
            Ok(combined) => {
                let (after, options) = (&combined.function, self.options());
                let input = self
                    .failing_input([function, after], hints, REPLAY_INPUTS, None)
                    .filter(|_| !combined.steps.is_empty())?;
                let found = explain(function, after, &input, &options).ok()??;
                let is_wrong = |step: &&combines::Step| {
                    let fails = |(before, after): &(Function, Function)| {
                        self.failing_input([before, after], vec![found.input.clone()], 0, None)
                    };
                    step.change.as_ref().and_then(fails).is_some()
                };
                // If one rule made every step, it is at fault even where the oracle settles none of them.
                let first = &combined.steps[0];
                let alone = combined.steps.iter().all(|step| step.combine == first.combine).then_some(first);
                let combine = combined.steps.iter().find(is_wrong).or(alone).map(|step| step.combine.clone());
                let symptom = Symptom::Wrong { stage: String::new(), class: Some(found.mismatch.class) };
                let (input, place) = (found.input.clone(), Some(found.mismatch.place.clone()));
                let output = ll::print(&[after], ll::NEWEST_RELEASE);
                let witness =
                    Witness { before: function.clone(), after: Some(after.clone()), output, input, place, options };
                (Failure::Mismatch { counterexample: found.into(), combine }, symptom, Some(witness))
            }
        };
        let finding = Combined::finding(&case, &failure);
        let input =
            witness.as_ref().map_or_else(|| super::compiled::defined_input(function), |witness| witness.input.clone());
        let culprit = match &symptom {
            Symptom::Crash(accused) => Some(accused.clone()),
            _ => Some(finding.stage.clone()).filter(|rule| !rule.is_empty()),
        };
        let (maker, case) = (Maker::Combines(self.clone()), Some(Case { function: function.clone(), input }));
        Some(Failing {
            finding,
            name: function.name.clone(),
            origin: String::new(),
            notes: Vec::new(),
            culprit,
            pass_class: None,
            maker,
            symptom,
            case,
            witness,
        })
    }

    pub fn leave_alone(&self, function: &Function) -> bool {
        self.combiner.run(function, self.target).is_ok_and(|combined| combined.steps.is_empty())
    }

    /// How the combines fail on `function`; `None` if they are proved not to; or else why that stays open.
    pub fn settle(
        &self,
        function: &Function,
        hints: Vec<Input>,
        budget: &Budget,
    ) -> std::result::Result<Option<Failing>, String> {
        if let Some(failing) = self.examine(function, hints) {
            return Ok(Some(failing));
        }
        let combined = self.combiner.run(function, self.target).map_err(|error| error.to_string())?;
        if combined.steps.is_empty() {
            return Ok(None);
        }
        match verify(function, &combined.function, &self.options(), budget).verdict {
            Verdict::Proved | Verdict::Tested(_) => Ok(None),
            Verdict::Refuted(found) => self.examine(function, vec![found.input]).map(Some).ok_or_else(|| {
                "the solver refutes what the combines make, and the interpreter cannot decide that input".into()
            }),
            Verdict::Unknown(reason) => Err(format!("unknown: {reason}")),
            Verdict::Unsupported(error) => Err(format!("unsupported: {}", error.message)),
        }
    }

    pub fn confirm(&self, case: &Case) -> Option<Failing> {
        let module = ll::read(&ll::print(&[&case.function], ll::NEWEST_RELEASE)).ok()?;
        self.examine(module.definitions.first()?.function.as_ref().ok()?, vec![case.input.clone()])
    }

    /// The failure of `rule` alone, on the function as it was when that rule fired wrongly.
    pub fn narrowed(&self, case: &Case, rule: &str) -> Option<Failing> {
        let alone = Combines { combiner: self.combiner.filter(|combine| combine.name() == rule), target: self.target };
        let steps = self.combiner.trace(&case.function, self.target).ok()?.steps.into_iter();
        let mut changes = steps.filter(|step| step.combine == rule).filter_map(|step| step.change);
        changes.find_map(|(function, after)| {
            let input = self.failing_input([&function, &after], vec![case.input.clone()], 0, None)?;
            alone.confirm(&Case { function, input })
        })
    }
}

impl Judge for Combines {
    fn first_failing(&self, cases: &[Case], symptom: &Symptom) -> Result<Option<(usize, Input)>> {
        // With one rule there is no other to slide to, so new inputs are safe.
        let drawn = if self.combiner.combines().count() == 1 { CANDIDATE_INPUTS } else { 0 };
        let fails = |case: &Case| match (self.combiner.run(&case.function, self.target), symptom) {
            (Err(error), Symptom::Crash(look)) if accused(&error) == *look => Some(case.input.clone()),
            (Ok(combined), Symptom::Wrong { class, .. }) if !combined.steps.is_empty() => {
                self.failing_input([&case.function, &combined.function], case.inputs(), drawn, *class)
            }
            _ => None,
        };
        Ok(cases.iter().enumerate().find_map(|(index, case)| Some((index, fails(case)?))))
    }
}
