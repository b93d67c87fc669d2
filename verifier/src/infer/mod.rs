//! Finds what a wrong rule lacks, and what a right one does not need.
//!
//! A [grammar](grammar) gives the conditions and flags that could be added. [Examples](examples) of where the rule fails
//! and where it holds [pick](search) a combination, and the verifier checks the rule with it. Each counterexample is one
//! more example. So examples only decide what is tried: whatever is returned is proved, and applies to something.

mod assumption;
mod atoms;
mod exact;
mod examples;
mod grammar;
mod search;
mod set;
mod witness;

pub use assumption::Assumption;
pub use exact::Exactness;

use crate::rule::cases;
use crate::{Budget, Case, RuleOutcome, RuleVerifier, Verdict};
use examples::{Examples, Failure};
use laneproof_interp::Options;
use laneproof_ir::rule::{Amendment, Rule};
use rustc_hash::FxHashSet;
use search::{Candidate, Search};
use std::time::{Duration, Instant};

/// How many candidates go to the verifier: in a search, for a hint, and for each `||` that is added.
const ROUNDS: usize = 60;
const ROUNDS_FOR_A_HINT: usize = 8;
const ROUNDS_FOR_AN_ALTERNATIVE: usize = 8;
const MOST_ALTERNATIVES: usize = 2;

/// Where a rule is to be proved, and how long the search may take.
pub struct Inference<'a> {
    /// One for each target.
    pub options: &'a [Options],
    pub pinned: &'a [(&'a str, bool)],
    /// For one instance in one mode.
    pub budget: &'a Budget,
    /// No candidate is started after this long.
    pub time: Duration,
    /// The rule is a pattern with a predicate in C++, which may find a constant in a value and cannot change flags.
    pub is_pattern: bool,
}

#[derive(Debug)]
pub enum Inferred {
    /// The rule is proved as it is, and also with all of these conjuncts left out.
    Holds {
        needless: Vec<String>,
    },
    Mended(Mended),
    /// The rule is refuted, and no candidate was proved.
    NotFound {
        tried: usize,
        ran_out_of_time: bool,
    },
    /// Why the rule is neither proved nor refuted.
    Undecided(String),
    NotApplicable,
    NeverHolds,
}

#[derive(Debug)]
pub struct Mended {
    pub amendment: Amendment,
    pub rule: Rule,
    pub exactness: Exactness,
}

enum Checked {
    Proved,
    Refuted(Failure),
    Undecided(String),
    NotApplicable,
    NeverHolds,
}

impl Inference<'_> {
    pub fn infer(&self, rule: &Rule) -> Inferred {
        let deadline = self.deadline();
        let failure = match self.check(rule, None, deadline) {
            Checked::Refuted(failure) => failure,
            Checked::Proved => return Inferred::Holds { needless: self.needless(rule, deadline) },
            Checked::Undecided(reason) => return Inferred::Undecided(reason),
            Checked::NotApplicable => return Inferred::NotApplicable,
            Checked::NeverHolds => return Inferred::NeverHolds,
        };
        let mut run = Run::new(self, rule, failure, deadline, true);
        let Some(mut best) = run.first_proved(ROUNDS, |search| search.weakest()) else {
            return Inferred::NotFound { tried: run.tried.len(), ran_out_of_time: Instant::now() > deadline };
        };
        for _ in 0..MOST_ALTERNATIVES {
            let Some(weaker) = run.first_proved(ROUNDS_FOR_AN_ALTERNATIVE, |search| search.weaker_than(&best)) else {
                break;
            };
            best = weaker;
        }
        let amendment = run.loosened(best.amendment(&run.examples.atoms));
        let exactness = exact::exactness(self, &mut run.examples, &best, &amendment, deadline);
        Inferred::Mended(Mended { rule: rule.amended(&amendment).expect("it was proved"), amendment, exactness })
    }

    /// The first amendment that a short search proves. It need not be the weakest.
    pub fn hint(&self, rule: &Rule) -> Option<Amendment> {
        let deadline = self.deadline();
        let Checked::Refuted(failure) = self.check(rule, None, deadline) else { return None };
        let mut run = Run::new(self, rule, failure, deadline, false);
        let found = run.first_proved(ROUNDS_FOR_A_HINT, |search| search.weakest())?;
        Some(run.loosened(found.amendment(&run.examples.atoms)))
    }

    fn deadline(&self) -> Instant {
        Budget::new(self.time).deadline()
    }

    fn needless(&self, rule: &Rule, deadline: Instant) -> Vec<String> {
        let (conjuncts, mut dropped) = (rule.conjuncts(), Vec::new());
        for index in 0..conjuncts.len() {
            dropped.push(index);
            let relaxed = rule.without_conjuncts(&dropped);
            if !relaxed.is_ok_and(|relaxed| matches!(self.check(&relaxed, None, deadline), Checked::Proved)) {
                dropped.pop();
            }
        }
        dropped.into_iter().map(|index| conjuncts[index].clone()).collect()
    }

    /// Checks the rule on every target. Where it failed last it is the likeliest to fail again, so that comes first.
    fn check(&self, rule: &Rule, last: Option<&Failure>, deadline: Instant) -> Checked {
        let verifier = RuleVerifier::new(rule);
        let mut settings: Vec<usize> = (0..self.options.len()).collect();
        settings.sort_by_key(|setting| last.is_none_or(|last| last.setting != *setting));
        let mut outcome = Checked::NotApplicable;
        for setting in settings {
            let options = &self.options[setting];
            let mut cases = cases(rule, options.target, self.pinned);
            let is_new = |case: &Case| last.map(|last| (case.instance.label() != last.label, case.mode != last.mode));
            cases.sort_by_key(is_new);
            let mut budget = self.budget.clone();
            budget.timeout = budget.timeout.min(deadline.saturating_duration_since(Instant::now()));
            match verifier.prove(&cases, options, &budget) {
                RuleOutcome::NotApplicable => {}
                RuleOutcome::NeverHolds if matches!(outcome, Checked::Proved) => {}
                RuleOutcome::NeverHolds => outcome = Checked::NeverHolds,
                RuleOutcome::Checked(report) => match (report.verdict, report.case) {
                    (Verdict::Proved, _) => outcome = Checked::Proved,
                    (Verdict::Refuted(found), case) => {
                        let case = case.expect("a refutation has its case");
                        let (label, mode) = (case.instance.label().into(), case.mode);
                        return Checked::Refuted(Failure { setting, label, mode, input: found.input });
                    }
                    (Verdict::Tested(coverage), _) => return Checked::Undecided(format!("only tested: {coverage}")),
                    (Verdict::Unknown(reason), _) => return Checked::Undecided(reason.to_string()),
                    (Verdict::Unsupported(error), _) => return Checked::Undecided(error.message),
                },
            }
        }
        outcome
    }
}

/// One search for one rule.
struct Run<'a> {
    inference: &'a Inference<'a>,
    rule: &'a Rule,
    examples: Examples<'a>,
    last: Failure,
    tried: FxHashSet<Amendment>,
    deadline: Instant,
}

impl<'a> Run<'a> {
    fn new(inference: &'a Inference, rule: &'a Rule, last: Failure, deadline: Instant, is_thorough: bool) -> Self {
        let examples = Examples::new(inference, rule, &last, is_thorough);
        Run { inference, rule, examples, last, tried: FxHashSet::default(), deadline }
    }

    fn is_proved(&mut self, amendment: &Amendment) -> bool {
        let Ok(amended) = self.rule.amended(amendment) else { return false };
        // A condition that ties two open types together makes a rule about other instances.
        let is_old = |label: &str| self.rule.instances().iter().any(|old| old.label() == label);
        if !amended.instances().iter().all(|instance| is_old(instance.label())) {
            return false;
        }
        match self.inference.check(&amended, Some(&self.last), self.deadline) {
            Checked::Refuted(failure) => {
                self.examples.add_failure(&failure);
                self.last = failure;
                false
            }
            checked => matches!(checked, Checked::Proved),
        }
    }

    fn first_proved(&mut self, rounds: usize, next: impl Fn(&Search) -> Option<Candidate>) -> Option<Candidate> {
        for _ in 0..rounds {
            let search = (Instant::now() < self.deadline).then(|| Search::new(&self.examples, &self.tried))?;
            let candidate = next(&search)?;
            let amendment = candidate.amendment(&self.examples.atoms);
            self.tried.insert(amendment.clone());
            if self.is_proved(&amendment) {
                return Some(candidate);
            }
        }
        None
    }

    /// An atom allows one value of a variable, and may put a flag on every statement that takes it.
    fn loosened(&mut self, mut amendment: Amendment) -> Amendment {
        let mut values = Vec::new();
        crate::rule::add_new(&mut values, self.rule.forms().iter().flat_map(|form| &form.values).collect());
        for (name, value) in values {
            let Some(index) = amendment.only.iter().position(|it| it.0 == *name && !it.1.contains(value)) else {
                continue;
            };
            let mut other = amendment.clone();
            other.only[index].1 = vec![value.clone()];
            if self.is_proved(&other) {
                amendment.only[index].1.push(value.clone());
            }
        }
        for index in (0..amendment.flags.len()).rev() {
            let mut fewer = amendment.clone();
            let (_, flag) = fewer.flags.remove(index);
            if fewer.flags.iter().any(|(_, other)| *other == flag) && self.is_proved(&fewer) {
                amendment = fewer;
            }
        }
        amendment
    }
}
