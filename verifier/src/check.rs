//! One pair of functions over all inputs: which problems are posed, in which order, and what their answers mean.

use crate::prover::{Decision, Prover};
use crate::smt::Solver;
use crate::tail::{self, Heads};
use crate::{Cause, Reason, Verdict};
use laneproof_interp::engine::{Inputs, Problem, Stance, Trouble, judge, simplest};
use laneproof_interp::{Class, Contested, Input, Mismatch, Options, Outcome, Place};
use laneproof_ir::{Denormals, Error, Flags, Format, Function, Result, Target};
use laneproof_term::{Term, limit};
use rustc_hash::FxHashSet;
use std::time::{Duration, Instant};

/// How many ever shorter common tails are tried.
const MOST_TAILS: usize = 6;
/// With more copies of terms than these, and this many for each instruction, proofs that make none come first.
const FEW_COPIES: usize = 20_000;
const COPIES_PER_INSTRUCTION: usize = 20;
/// How long after the time limit a failure that was found in time may still be replayed.
const GRACE: Duration = Duration::from_millis(500);

#[expect(clippy::large_enum_variant, reason = "each is taken apart as soon as it is returned")]
pub enum Found {
    Nothing,
    Failure(Input, Mismatch),
    /// The solver's failure does not show on its input.
    NotReplayed,
    Unknown(Reason),
}

#[derive(Clone, Copy)]
pub struct Check<'a> {
    pub before: &'a Function,
    pub after: &'a Function,
    pub options: &'a Options,
    pub solver: &'a Solver<'a>,
    /// The functions are what is left of two others without their common tail.
    pub is_head: bool,
}

impl Check<'_> {
    /// A failure on a partly undef input is reported only if no plainer one is found.
    pub fn verdict(&self, contested: &mut Vec<Contested>) -> Result<Verdict> {
        let mut verdict = self.first_verdict(contested)?;
        if let Verdict::Refuted(counterexample) = &mut verdict
            && counterexample.input.is_partly_undef()
        {
            let mut options = self.options.clone();
            options.partly_undef_input = false;
            let solver = self.solver.with_share(2);
            let plainer = || Check { options: &options, solver: &solver, ..*self }.first_verdict(contested);
            if let Ok(plainer @ Ok(Verdict::Refuted(_))) = limit::until(solver.deadline, plainer) {
                return plainer;
            }
            counterexample.mismatch.class = Class::Undef;
        }
        Ok(verdict)
    }

    fn first_verdict(&self, contested: &mut Vec<Contested>) -> Result<Verdict> {
        if crate::loops::repeats(self.before) || crate::loops::repeats(self.after) {
            return self.verdict_with_loops(contested);
        }
        let mut sparing = self.options.clone();
        if self.options.shortcuts {
            sparing.most_copies = FEW_COPIES + COPIES_PER_INSTRUCTION * self.before.body.len();
            if let Some(before) = crate::extremes::with_extremes(self.before).filter(|_| self.options.undef_input)
                && let Some(problem) =
                    (Check { before: &before, options: &sparing, ..*self }).proof_in(Stance::ForProof, 8)
            {
                *contested = problem.contested();
                return self.if_nothing_is_gained(&problem, Verdict::Proved);
            }
        }
        match (Check { options: &sparing, ..*self }).problem(Stance::ForProof, Inputs::All) {
            Err(Trouble::TooLarge(_)) => self.verdict_with_many_copies(contested),
            problem => self.decide(&problem?, contested),
        }
    }

    /// Each reuse of a value that may be undef copies its terms, which can double them again and again. Two kinds of
    /// proof avoid that, and a counterexample without undef still counts.
    fn verdict_with_many_copies(&self, contested: &mut Vec<Contested>) -> Result<Verdict> {
        let mut options = self.options.clone();
        options.most_copies = FEW_COPIES + 10 * COPIES_PER_INSTRUCTION * self.before.body.len();
        for stance in
            [Stance::ForProofWithoutCopies, Stance::ForProofOverSets].into_iter().filter(|_| options.shortcuts)
        {
            if let Some(problem) = (Check { options: &options, ..*self }).proof_in(stance, 3) {
                *contested = problem.contested();
                return Ok(self.gained(&problem).map_or(Verdict::Proved, Verdict::Unknown));
            }
        }
        (options.undef_input, options.most_copies) = (false, usize::MAX);
        let solver = self.solver.with_share(2);
        let plain = Check { options: &options, solver: &solver, ..*self };
        let without_undef =
            limit::until(solver.deadline, || plain.decide(&plain.problem(Stance::ForProof, Inputs::All)?, contested));
        if let Ok(refuted @ Ok(Verdict::Refuted(_))) = without_undef {
            return refuted;
        }
        match (without_undef, self.problem(Stance::ForProof, Inputs::All)) {
            (Ok(Ok(Verdict::Proved)), Err(large @ Trouble::TooLarge(_))) => Ok(Verdict::Unknown(Reason::new(
                Cause::TooLarge,
                format!("it holds without undef arguments; with them it takes {}", Error::from(large).message),
            ))),
            (_, problem) => self.decide(&problem?, contested),
        }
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

    /// The verdict, given the problem for a proof.
    pub fn decide(&self, problem: &Problem, contested: &mut Vec<Contested>) -> Result<Verdict> {
        *contested = problem.contested();
        let doubts = problem.doubts();
        let suspect = match self.search_in_turns(problem)? {
            Found::Nothing => return self.if_nothing_is_gained(problem, Verdict::Proved),
            Found::NotReplayed if doubts.is_empty() => return Ok(Verdict::Unknown(Reason::doubt(NOT_REPLAYED))),
            Found::NotReplayed => None,
            Found::Unknown(reason) => return Ok(Verdict::Unknown(reason)),
            Found::Failure(input, mismatch) if doubts.is_empty() => {
                return self.refutation(input, mismatch, Stance::ForProof);
            }
            Found::Failure(input, _) => {
                Some(input).filter(|it| !(it.is_partly_undef() && has_rewrite_flags(self.before)))
            }
        };
        if let Some(Found::Failure(input, mismatch)) =
            suspect.map(|it| self.replay(it, Stance::ForRefutation, self.options)).transpose()?
        {
            return self.refutation(input, mismatch, Stance::ForRefutation);
        }
        let verdict = match problem.may_be_rewritten() {
            true => self.verdict_with_rewrites()?,
            false => self.refuted_in(Stance::ForRefutation, 1)?,
        };
        match verdict {
            Some(verdict @ (Verdict::Proved | Verdict::Tested(_))) => self.if_nothing_is_gained(problem, verdict),
            verdict => Ok(verdict.unwrap_or(Verdict::Unknown(Reason::depends_on(&doubts)))),
        }
    }

    /// Undef can make one lane so hard that a plain failure in the next is never looked for, so a search that is slow
    /// gives a turn to one without undef. What it has proved is remembered.
    fn search_in_turns(&self, problem: &Problem) -> Result<Found> {
        if !self.options.undef_input || !self.options.shortcuts {
            return self.search(problem, Stance::ForProof);
        }
        let solver = self.solver.with_share(5);
        match limit::until(solver.deadline, || Check { solver: &solver, ..*self }.search(problem, Stance::ForProof)) {
            Ok(Ok(Found::Unknown(_))) | Err(_) if Instant::now() >= solver.deadline => {}
            found => return found.unwrap_or(Ok(Found::Unknown(Reason::out_of_time()))),
        }
        let mut options = self.options.clone();
        options.undef_input = false;
        match (Check { options: &options, ..*self }).found_in(Stance::ForProof, 5)? {
            failure @ Found::Failure(..) => Ok(failure),
            Found::Nothing | Found::NotReplayed | Found::Unknown(_) => self.search(problem, Stance::ForProof),
        }
    }

    /// What a search finds in one of `parts` of the time that is left.
    pub fn found_in(&self, stance: Stance, parts: u32) -> Result<Found> {
        let (solver, mut options) = (self.solver.with_share(parts), self.options.clone());
        options.partly_undef_input &= !(stance.is_lenient() && has_rewrite_flags(self.before));
        let check = Check { solver: &solver, options: &options, ..*self };
        let search = || check.search(&check.problem(stance, Inputs::All)?, stance);
        limit::until(solver.deadline, search).unwrap_or(Ok(Found::Unknown(Reason::out_of_time())))
    }

    pub fn refuted_in(&self, stance: Stance, parts: u32) -> Result<Option<Verdict>> {
        let Found::Failure(input, mismatch) = self.found_in(stance, parts)? else { return Ok(None) };
        self.refutation(input, mismatch, stance).map(Some)
    }

    /// A proof does not let the after side use its rewrite flags, so one that it gains is looked into apart.
    fn if_nothing_is_gained(&self, problem: &Problem, verdict: Verdict) -> Result<Verdict> {
        let Some(reason) = self.gained(problem) else { return Ok(verdict) };
        let refuted = if has_rewrite_flags(self.after) { self.refuted_in(Stance::ForRefutation, 2)? } else { None };
        Ok(refuted.unwrap_or(Verdict::Unknown(reason)))
    }

    pub fn problem(&self, stance: Stance, inputs: Inputs) -> std::result::Result<Problem, Trouble> {
        Problem::new(self.before, self.after, self.options, stance, inputs)
    }

    /// Why runs that all agree still prove nothing, if the after side promises more than the before side.
    pub fn gained(&self, problem: &Problem) -> Option<Reason> {
        let added = problem.gained().or_else(|| crate::promises::gained(self.before, self.after))?;
        Some(Reason::doubt(format!("the after side adds `{added}`, which no proof can justify")))
    }

    pub fn search(&self, problem: &Problem, stance: Stance) -> Result<Found> {
        let mut prover = Prover::new(problem, self.solver, self.options.shortcuts);
        let goals = prover.open_goals();
        for input in prover.suspects(&goals) {
            if let Outcome::Fails(mismatch) = judge(self.before, self.after, &input, self.options, stance)? {
                return Ok(Found::Failure(input, mismatch));
            }
        }
        if stance == Stance::ForProof
            && !goals.is_empty()
            && self.target_keeps_to_the_language()
            && (self.holds_without_the_common_tail() || self.holds_as_the_target_runs_both())
        {
            return Ok(Found::Nothing);
        }
        match prover.decide(goals) {
            Decision::Holds => Ok(Found::Nothing),
            Decision::Unknown(reason) => Ok(Found::Unknown(reason)),
            Decision::Fails(goal, model) => {
                let value = |term| model.value(&problem.graph, term);
                let input = problem.input(&value, &model.entries, None);
                let with_sets = problem.input(&value, &model.entries, Some(problem.claim(&goal, &problem.excuses)));
                let mut found = self.replay(input.clone(), stance, self.options)?;
                if with_sets != input && !matches!(found, Found::Failure(..)) {
                    found = self.replay(with_sets, stance, self.options)?;
                }
                Ok(match found {
                    Found::Nothing if problem.cuts != [Term::FALSE; 2] => Found::Unknown(Reason::doubt(UNBOUNDED)),
                    Found::Nothing => Found::NotReplayed,
                    found => found,
                })
            }
        }
    }

    /// Whether an instruction on the after side does nothing that it could not do on the before side. If the language
    /// must flush its inputs, a target that does not flush everywhere breaks that.
    fn target_keeps_to_the_language(&self) -> bool {
        let flushes = |format| self.before.mode.denormals(format).input != Denormals::Kept;
        let must_flush = self.options.other_readings.contains(&Contested::InputFlush);
        !(must_flush && Format::ALL.into_iter().any(flushes) && self.is_lowered())
    }

    fn is_lowered(&self) -> bool {
        let has_target = self.options.target.or(Target::implied_by(&[self.before, self.after])).is_some();
        has_target && !self.options.after_is_language
    }

    /// Where the tail hides a difference, the instruction that used the value is kept for the next try.
    fn holds_without_the_common_tail(&self) -> bool {
        if !self.options.shortcuts || self.is_head {
            return false;
        }
        let (solver, mut kept) = (self.solver.with_share(2), FxHashSet::default());
        for _ in 0..MOST_TAILS {
            let Some(Heads { functions: [before, after], users }) = &tail::heads(self.before, self.after, &kept) else {
                return false;
            };
            let check = Check { before, after, solver: &solver, is_head: true, ..*self };
            let problem = check.problem(Stance::ForProof, Inputs::All).map_err(Error::from);
            let found = problem.and_then(|problem| check.search(&problem, Stance::ForProof));
            let user = match found {
                Ok(Found::Nothing) => return true,
                Ok(Found::Failure(_, Mismatch { place: Place::Lane { output, .. }, .. })) => users[output],
                _ => None,
            };
            if !user.is_some_and(|user| kept.insert(user)) {
                break;
            }
        }
        false
    }

    /// Where both sides do the same arithmetic, this leaves no FP choice to guess.
    fn holds_as_the_target_runs_both(&self) -> bool {
        let has_floats = self.before.operands().any(|operand| self.before.type_of(operand).format().is_some());
        has_floats
            && self.is_lowered()
            && self.options.shortcuts
            && self.proof_in(Stance::AsTargetRunsBoth, 3).is_some()
    }

    /// Decides one input, with the solver if need be.
    pub fn replay(&self, input: Input, stance: Stance, options: &Options) -> Result<Found> {
        let problem = Problem::new(self.before, self.after, options, stance, Inputs::One(&input))?;
        match problem.judge() {
            Outcome::Fails(mismatch) => return Ok(Found::Failure(input, mismatch)),
            Outcome::Undecided if problem.cuts != [Term::FALSE; 2] => {
                return Ok(Found::Unknown(Reason::doubt(UNBOUNDED)));
            }
            _ => {}
        }
        Ok(match Prover::new(&problem, self.solver, options.shortcuts).decide(problem.goals()) {
            Decision::Holds => Found::Nothing,
            Decision::Unknown(reason) => Found::Unknown(reason),
            Decision::Fails(goal, model) => Found::Failure(input, problem.mismatch(&goal, &model.values)),
        })
    }

    pub fn refutation(&self, input: Input, mismatch: Mismatch, stance: Stance) -> Result<Verdict> {
        let (deadline, mut plain) = (self.solver.deadline, self.options.clone());
        plain.shortcuts = false;
        let confirm = || -> Result<_> {
            let shown = simplest([self.before, self.after], input, mismatch, self.options, stance, deadline)?;
            let solver = Solver { deadline: deadline + GRACE, ..*self.solver };
            Ok((Check { solver: &solver, ..*self }.replay(shown.input.clone(), stance, &plain)?, shown))
        };
        let Ok(confirmed) = limit::until(deadline + GRACE, confirm) else {
            return Ok(Verdict::Unknown(Reason::out_of_time()));
        };
        let (found, counterexample) = confirmed?;
        Ok(match found {
            Found::Failure(..) => Verdict::Refuted(Box::new(counterexample)),
            Found::Nothing | Found::NotReplayed => Verdict::Unknown(Reason::doubt(NOT_REPLAYED)),
            Found::Unknown(reason) => Verdict::Unknown(reason),
        })
    }
}

/// Reordered arithmetic may tell apart the members of a partly undef input that the order as written does not, so
/// such an input refutes nothing here.
fn has_rewrite_flags(function: &Function) -> bool {
    function.body.iter().any(|inst| !(inst.flags & Flags::REWRITE).is_empty())
}

const UNBOUNDED: &str = "a run was not followed to its end";
const NOT_REPLAYED: &str = "a counterexample did not replay, which is a fault in laneproof";
