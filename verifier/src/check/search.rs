//! Looks for a failure in one problem, or shows that it has none: which means are tried, and in which order.

use super::lemmas::Lemmas;
use super::{Check, Found};
use crate::Reason;
use crate::prepare::canonical;
use crate::prover::{Decision, Prover};
use crate::tail::{self, Heads};
use laneproof_interp::engine::{Goal, Inputs, MOST_CALL_DEPTH, Problem, Spread, Stance, judge};
use laneproof_interp::{Contested, Input, Mismatch, Outcome, Place};
use laneproof_ir::{Denormals, Format, Result, Target};
use laneproof_term::{Rewrites, Role, Roles, Term, limit};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// How many ever shorter common tails are tried.
const MOST_TAILS: usize = 6;
/// Most right pairs need no more rounds of lemmas than these.
const FIRST_ROUNDS: usize = 2;
/// A goal is sampled no further after this many inputs that only seemed to fail.
const MOST_SUSPECTS: usize = 4;

/// The goals that partly undef inputs are drawn for in turn, each with its number of suspects.
struct Samples<'p>(VecDeque<(Spread<'p>, usize)>);

impl<'p> Samples<'p> {
    fn new(problem: &'p Problem, goals: &[Goal]) -> Self {
        let mut seen = FxHashSet::default();
        let distinct = goals.iter().filter(|goal| seen.insert(canonical(&problem.graph, goal.holds)));
        Samples(distinct.filter_map(|goal| Some((Spread::new(problem, goal)?, 0))).collect())
    }

    fn suspect(&mut self, end: Instant) -> Option<Input> {
        while Instant::now() < end {
            let (mut spread, suspects) = self.0.pop_front()?;
            let found = spread.trial();
            let suspects = suspects + usize::from(found.is_some());
            self.0.extend((suspects < MOST_SUSPECTS).then_some((spread, suspects)));
            if found.is_some() {
                return found;
            }
        }
        None
    }
}

impl Check<'_> {
    pub fn search(&self, problem: &Problem, stance: Stance) -> Result<Found> {
        let mut prover = Prover::new(problem, self.solver, self.options.shortcuts);
        let goals = prover.open_goals();
        for input in prover.suspects(&goals) {
            if let Some(mismatch) = self.problem(stance, Inputs::One(&input))?.plain_failure() {
                return Ok(Found::Failure(input, mismatch));
            }
        }
        if stance != Stance::ForProof || !self.options.shortcuts || goals.is_empty() {
            return self.conclude(problem, stance, prover.decide(goals));
        }
        if !self.is_side_search
            && let Some(found) = self.by_lemmas_or_samples(problem, &goals)?
        {
            return Ok(found);
        }
        if self.target_keeps_to_the_language()
            && (self.proof_without_the_common_tail().is_some() || self.holds_as_the_target_runs_both())
        {
            return Ok(Found::Nothing);
        }
        self.conclude(problem, stance, prover.decide(goals))
    }

    /// Undef can make a goal so hard that it hides a plain failure, so searches for one take turns with the lemmas.
    fn by_lemmas_or_samples(&self, problem: &Problem, goals: &[Goal]) -> Result<Option<Found>> {
        let (mut lemmas, start) = (Lemmas::new(*self), Instant::now());
        if lemmas.proof(FIRST_ROUNDS).is_some() {
            return Ok(Some(Found::Nothing));
        }
        if self.options.undef_input && goals.iter().any(|goal| problem.graph.reads(goal.holds, Roles::PER_USE)) {
            let mut options = self.options.clone();
            options.undef_input = false;
            let plain = Check { options: &options, is_side_search: true, ..*self };
            if let failure @ Found::Failure(..) = plain.found_in(Stance::ForProof, 6)? {
                return Ok(Some(failure));
            }
        }
        let (mut samples, mut turn) = (Samples::new(problem, &lemmas.unsettled(problem, goals)), start.elapsed());
        loop {
            if let Some(failure) = self.first_failure(lemmas.suspects.drain(..).take(MOST_SUSPECTS)) {
                return Ok(Some(failure));
            }
            if !lemmas.has_hope() {
                break;
            }
            if let Some(failure) = self.sampled_failure(&mut samples, turn / 3) {
                return Ok(Some(failure));
            }
            let start = Instant::now();
            if lemmas.proof(1).is_some() {
                return Ok(Some(Found::Nothing));
            }
            turn = start.elapsed();
        }
        let (solver, start) = (self.solver.with_share(30), Instant::now());
        match limit::until(solver.deadline, || Prover::new(problem, &solver, true).decide(goals.to_vec())) {
            Ok(Decision::Unknown(_)) | Err(_) => Ok(self.sampled_failure(&mut samples, 4 * start.elapsed())),
            Ok(decision) => self.conclude(problem, Stance::ForProof, decision).map(Some),
        }
    }

    /// Draws partly undef inputs for that long.
    fn sampled_failure(&self, samples: &mut Samples, time: Duration) -> Option<Found> {
        let end = Instant::now() + time;
        self.first_failure(std::iter::from_fn(|| samples.suspect(end)))
    }

    fn first_failure(&self, suspects: impl Iterator<Item = Input>) -> Option<Found> {
        let solver = self.solver.with_share(3);
        let replay = |input| Check { solver: &solver, ..*self }.replay(input, Stance::ForProof, self.options).ok();
        limit::until(solver.deadline, || suspects.filter_map(replay).find(|it| matches!(it, Found::Failure(..))))
            .ok()?
    }

    pub fn limits(&self) -> String {
        format!("within the limits of {} steps and of calls {MOST_CALL_DEPTH} deep", self.options.most_steps)
    }

    pub fn unfinished(&self) -> Found {
        Found::Unknown(Reason::open_question(format!("a run did not end {}", self.limits())))
    }

    fn conclude(&self, problem: &Problem, stance: Stance, decision: Decision) -> Result<Found> {
        match decision {
            Decision::Holds => Ok(Found::Nothing),
            Decision::Unknown(reason) => Ok(Found::Unknown(reason)),
            Decision::Fails(goal, model) => {
                let value = |term| model.value(&problem.graph, term);
                let (g, claim) = (&problem.graph, problem.claim(&goal, &problem.excuses));
                // What is undef is wholly so, or what the after side picked, or just the two members of every set.
                let picks = [None, Some(claim), Some(g.settled(claim, Roles::AFTER, &mut Rewrites::default()))];
                let mut inputs = Vec::from(picks.map(|partly| problem.input(&value, &model.entries, partly)));
                inputs.dedup();
                let mut found = Found::Nothing;
                for input in inputs {
                    if !matches!(found, Found::Failure(..)) {
                        found = self.replay(input, stance, self.options)?;
                    }
                }
                let is_pick = |var: &Term| g.var(*var).is_some_and(|var| var.set.is_some());
                Ok(match found {
                    // The formula lets a set depend on what the before side chooses once, and no input can.
                    Found::Nothing
                        if problem.open_questions().is_empty()
                            && g.reads(claim, Role::BeforeOnce.set())
                            && g.variables(&[claim], Roles::CHOICES).iter().any(is_pick) =>
                    {
                        Found::Unknown(Reason::open_question(
                            "the answer depends on which values a partly undef input has",
                        ))
                    }
                    Found::Nothing if problem.cuts != [Term::FALSE; 2] => self.unfinished(),
                    Found::Nothing => Found::NotReplayed,
                    found => found,
                })
            }
        }
    }

    /// Whether an instruction on the after side does nothing that it could not do on the before side. If the language
    /// must flush its inputs, a target that does not flush everywhere breaks that.
    pub fn target_keeps_to_the_language(&self) -> bool {
        !(self.options.other_readings.contains(&Contested::InputFlush) && self.is_lowered_with_flushing())
    }

    pub fn is_lowered_with_flushing(&self) -> bool {
        let flushes = |format| self.before.mode.denormals(format).input != Denormals::Kept;
        Format::ALL.into_iter().any(flushes) && self.is_lowered()
    }

    fn is_lowered(&self) -> bool {
        let has_target = self.options.target.or(Target::implied_by(&[self.before, self.after])).is_some();
        has_target && !self.options.after_is_language
    }

    /// Where the tail hides a difference, the instruction that used the value is kept for the next try.
    /// Returns the problem that holds.
    pub fn proof_without_the_common_tail(&self) -> Option<Problem> {
        if self.is_side_search {
            return None;
        }
        let (solver, mut kept) = (self.solver.with_share(2), FxHashSet::default());
        for _ in 0..MOST_TAILS {
            let Heads { functions: [before, after], users } = &tail::heads(self.before, self.after, &kept)?;
            let check = Check { before, after, solver: &solver, is_side_search: true, ..*self };
            let problem = check.problem(Stance::ForProof, Inputs::All).ok()?;
            let user = match check.search(&problem, Stance::ForProof).ok()? {
                Found::Nothing => return Some(problem),
                Found::Failure(_, Mismatch { place: Place::Lane { output, .. }, .. }) => users[output]?,
                Found::Failure(..) | Found::NotReplayed | Found::Unknown(_) => return None,
            };
            kept.insert(user).then_some(())?;
        }
        None
    }

    /// Where both sides do the same arithmetic, this leaves no FP choice to guess.
    fn holds_as_the_target_runs_both(&self) -> bool {
        let has_floats = self.before.operands().any(|operand| self.before.type_of(operand).format().is_some());
        has_floats
            && self.is_lowered()
            && self.options.shortcuts
            && self.proof_in(Stance::AsTargetRunsBoth, 3).is_some()
    }

    /// The problem of a stance in which a failure means nothing, if it holds.
    fn proof_in(&self, stance: Stance, parts: u32) -> Option<Problem> {
        let solver = self.solver.with_share(parts);
        let proof = || {
            let problem = self.problem(stance, Inputs::All).ok()?;
            let mut prover = Prover::new(&problem, &solver, true);
            let goals = prover.open_goals();
            let fails = |input: &Input| {
                matches!(judge(self.before, self.after, input, self.options, Stance::ForProof), Ok(Outcome::Fails(_)))
            };
            (!prover.suspects(&goals).iter().any(fails) && matches!(prover.decide(goals), Decision::Holds))
                .then_some(problem)
        };
        limit::until(solver.deadline, proof).ok().flatten()
    }
}
