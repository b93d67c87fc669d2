//! Checks a rule on one target: every instance, in every mode that can matter to it.

mod freeze;
mod memo;

pub(crate) use freeze::with_other_uses;
pub(crate) use memo::assume;

use crate::{Budget, Reason, Verdict};
use laneproof_interp::{Contested, Options};
use laneproof_ir::rule::{self, Instance, Rewrite, Rule};
use laneproof_ir::{FpMode, Function, ModeBit, Target, Type};
use memo::Memo;
use std::time::Instant;

/// One instance in one mode.
#[derive(Clone, Copy, Debug)]
pub struct Case<'r> {
    pub instance: &'r Instance,
    pub mode: FpMode,
}

#[derive(Clone, Debug)]
pub enum RuleOutcome<'r> {
    /// The rule's conditions or operations exclude the target.
    NotApplicable,
    /// No input meets the precondition, so there is nothing to prove.
    NeverHolds,
    Checked(RuleReport<'r>),
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleReport<'r> {
    /// `Proved` only if every case is.
    pub verdict: Verdict,
    /// Any other verdict is about this case.
    pub case: Option<Case<'r>>,
    /// The cases to which the rule applies.
    pub cases: Vec<Case<'r>>,
    /// Those that were proved. Checking stops at a refutation.
    pub proved: Vec<Case<'r>>,
    pub notes: Vec<String>,
    pub contested: Vec<Contested>,
    target: Option<&'static Target>,
}

impl Case<'_> {
    pub fn shares_instance(&self, other: &Case) -> bool {
        std::ptr::eq(self.instance, other.instance)
    }
}

impl RuleReport<'_> {
    /// The instances and modes that were proved, in words.
    pub fn coverage(&self) -> String {
        let instances: Vec<_> = self.proved.chunk_by(Case::shares_instance).map(|cases| cases[0].instance).collect();
        let types = rule::coverage(instances.iter().copied());
        let Some(target) = self.target else { return types };
        let all: Vec<FpMode> = instances.iter().flat_map(|instance| target.modes_for(instance.formats())).collect();
        if all.len() == self.proved.len() {
            return format!("{types}; every mode");
        }
        let first = self.proved[0].mode;
        let is_fixed = |bit: &&ModeBit| {
            let is_same = |mode: &FpMode| bit.is_on(mode) == bit.is_on(&first);
            self.proved.iter().all(|case| is_same(&case.mode)) && !all.iter().all(is_same)
        };
        let fixed: Vec<&ModeBit> = target.modes.iter().filter(is_fixed).collect();
        let fitting = all.iter().filter(|mode| fixed.iter().all(|bit| bit.is_on(mode) == bit.is_on(&first)));
        if fitting.count() != self.proved.len() {
            return format!("{types}; {} of the {} pairs of instance and mode", self.proved.len(), all.len());
        }
        let setting = |bit: &&ModeBit| format!("{}={}", bit.name, if bit.is_on(&first) { "on" } else { "off" });
        format!("{types}; every mode with {}", fixed.iter().map(setting).collect::<Vec<_>>().join(", "))
    }
}

/// The target's modes that can matter to the instance, with the `pinned` bits set.
fn modes(instance: &Instance, target: Option<&Target>, pinned: &[(&str, bool)]) -> Vec<FpMode> {
    let Some(target) = target else { return vec![FpMode::default()] };
    let pin = |mut mode: FpMode| {
        for (bit, on) in pinned.iter().filter_map(|(name, on)| Some((target.mode_bit(name)?, *on))) {
            bit.set(&mut mode, on);
        }
        mode
    };
    let mut modes = Vec::new();
    add_new(&mut modes, target.modes_for(instance.formats()).into_iter().map(pin).collect());
    modes
}

/// Each instance in each of those modes, whether or not its conditions admit it.
pub(crate) fn cases<'r>(rule: &'r Rule, target: Option<&Target>, pinned: &[(&str, bool)]) -> Vec<Case<'r>> {
    let in_each_mode = |instance| modes(instance, target, pinned).into_iter().map(move |mode| Case { instance, mode });
    rule.instances().iter().flat_map(in_each_mode).collect()
}

/// Checks one rule on one target after another. What it proves on one, it does not prove again on the next.
pub struct RuleVerifier<'r> {
    rule: &'r Rule,
    memo: Memo,
}

impl<'r> RuleVerifier<'r> {
    pub fn new(rule: &'r Rule) -> Self {
        RuleVerifier { rule, memo: Memo::default() }
    }

    /// Checks the rule on the target of `options`, in each of its modes that has the `pinned` bits on or off.
    ///
    /// Each case has the whole budget. Once one is undecided the rule cannot be proved, and the others share one
    /// more budget in which to be refuted.
    pub fn verify(&self, pinned: &[(&str, bool)], options: &Options, budget: &Budget) -> RuleOutcome<'r> {
        let check = Check { options: options.clone(), budget, wants_only_a_proof: false, memo: &self.memo };
        check.run(&cases(self.rule, options.target, pinned))
    }

    /// Checks these cases in order, up to the first that is not proved.
    pub(crate) fn prove(&self, cases: &[Case<'r>], options: &Options, budget: &Budget) -> RuleOutcome<'r> {
        Check { options: options.clone(), budget, wants_only_a_proof: true, memo: &self.memo }.run(cases)
    }
}

struct Check<'a> {
    options: Options,
    budget: &'a Budget,
    wants_only_a_proof: bool,
    memo: &'a Memo,
}

impl Check<'_> {
    fn rewrite(&self, case: Case) -> Option<Rewrite> {
        case.instance.build(self.options.target, case.mode)
    }

    fn run<'r>(&self, candidates: &[Case<'r>]) -> RuleOutcome<'r> {
        let cases: Vec<Case> = candidates.iter().copied().filter(|case| self.rewrite(*case).is_some()).collect();
        if cases.is_empty() {
            return RuleOutcome::NotApplicable;
        }
        let (proved, notes, contested) = Default::default();
        let (verdict, target) = (Verdict::Proved, self.options.target);
        let mut report = RuleReport { verdict, case: None, cases, proved, notes, contested, target };
        let mut undecided_since: Option<Instant> = None;
        for case in report.cases.clone() {
            let mut budget = self.budget.clone();
            budget.timeout =
                budget.timeout.saturating_sub(undecided_since.map_or(Default::default(), |at| at.elapsed()));
            let has_given_up = undecided_since.is_some() && (budget.timeout.is_zero() || self.wants_only_a_proof);
            let Some(rewrite) = self.rewrite(case).filter(|_| !has_given_up) else { break };
            let [before, after] = with_other_uses(rewrite);
            let found = self.memo.verify(case.instance.label(), &before, &after, &self.options, &budget);
            add_new(&mut report.notes, found.notes);
            add_new(&mut report.contested, found.contested);
            match found.verdict {
                Verdict::Proved => report.proved.push(case),
                Verdict::Refuted(_) => {
                    (report.verdict, report.case) = (found.verdict, Some(case));
                    break;
                }
                _ if undecided_since.is_some() => {}
                verdict => (report.verdict, report.case, undecided_since) = (verdict, Some(case), Some(Instant::now())),
            }
        }
        if matches!(report.verdict, Verdict::Proved) {
            match self.can_hold(&report.cases) {
                Ok(true) => {}
                Ok(false) => return RuleOutcome::NeverHolds,
                Err(reason) => {
                    let text = format!("whether the precondition can ever hold: {reason}");
                    report.verdict = Verdict::Unknown(Reason::new(reason.cause, text));
                }
            }
        }
        RuleOutcome::Checked(report)
    }

    /// Whether the precondition of some case is met by plain values. Poison would meet any analysis.
    fn can_hold(&self, cases: &[Case]) -> Result<bool, Reason> {
        let mut options = self.options.clone();
        (options.undef_input, options.poison_input) = (false, false);
        for rewrite in cases.iter().filter_map(|case| self.rewrite(*case)) {
            if rewrite.conditions.is_empty() {
                return Ok(true);
            }
            if self.memo.can_be_defined(&precondition(rewrite), &options, self.budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The before side with nothing but its assumptions and what they read.
fn precondition(rewrite: Rewrite) -> Function {
    let mut function = rewrite.before;
    function.results.clear();
    for (inst, _) in function.body.iter_mut().zip(rewrite.pattern).filter(|(inst, is)| *is && inst.ty == Type::Void) {
        *inst = assume(true);
    }
    function.remove_dead_code();
    function
}

pub(crate) fn add_new<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
