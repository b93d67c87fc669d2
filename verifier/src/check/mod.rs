//! One pair of functions over all inputs: which problems are posed, in which order, and what their answers mean.

mod fast_math;
mod lemmas;
mod loops;
mod search;
mod trials;

use crate::callees::repeats;
use crate::prover::{Decision, Prover};
use crate::smt::Solver;
use crate::{Cause, Reason, Verdict};
use laneproof_interp::engine::{Inputs, Problem, Stance, Trouble, simplest};
use laneproof_interp::{Class, Contested, Input, Mismatch, Options, Outcome};
use laneproof_ir::{Error, Flags, Function, Result};
use laneproof_term::{Term, limit};
use lemmas::Lemmas;
use std::time::{Duration, Instant};

/// The lanes of all instructions of a large function.
const MANY_LANES: usize = 2000;
/// With more copies of terms than these, and this many for each instruction, proofs that make none come first.
const FEW_COPIES: usize = 20_000;
const COPIES_PER_INSTRUCTION: usize = 20;
/// A plainer failure is looked for as long as the first one took, and this much longer.
const PLAINER: Duration = Duration::from_millis(100);
/// How long after the time limit a failure that was found in time may still be replayed.
const GRACE: Duration = Duration::from_millis(500);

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
    /// It serves another search, and so starts none with lemmas or without a tail itself.
    pub is_side_search: bool,
}

impl Check<'_> {
    /// A failure on a partly undef input is reported only if no plainer one is found.
    pub fn verdict(&self, contested: &mut Vec<Contested>) -> Result<Verdict> {
        let start = Instant::now();
        let mut verdict = self.first_verdict(contested)?;
        if let Verdict::Refuted(counterexample) = &mut verdict
            && counterexample.input.is_partly_undef()
        {
            let mut options = self.options.clone();
            options.partly_undef_input = false;
            let mut solver = self.solver.with_share(2);
            solver.deadline = solver.deadline.min(Instant::now() + start.elapsed() + PLAINER);
            let plainer = || Check { options: &options, solver: &solver, ..*self }.first_verdict(contested);
            if let Ok(plainer @ Ok(Verdict::Refuted(_))) = limit::until(solver.deadline, plainer) {
                return plainer;
            }
            counterexample.mismatch.class = Class::Undef;
        }
        Ok(verdict)
    }

    fn first_verdict(&self, contested: &mut Vec<Contested>) -> Result<Verdict> {
        if repeats(self.before) || repeats(self.after) {
            return self.verdict_with_loops(contested);
        }
        let mut sparing = self.options.clone();
        if self.options.shortcuts {
            sparing.most_copies = FEW_COPIES + COPIES_PER_INSTRUCTION * self.before.body.len();
        }
        let frugal = Check { options: &sparing, ..*self };
        if self.is_large()
            && self.target_keeps_to_the_language()
            && let Some(heads) = frugal.proof_without_the_common_tail()
        {
            // Only one point can make the tail differ between the sides.
            *contested = heads.contested();
            let is_missing = self.is_lowered_with_flushing() && !contested.contains(&Contested::InputFlush);
            contested.extend(is_missing.then_some(Contested::InputFlush));
            return Ok(crate::promises::gained(self.before, self.after)
                .map(unjustified)
                .map_or(Verdict::Proved, Verdict::Unknown));
        }
        match frugal.problem(Stance::ForProof, Inputs::All) {
            Err(Trouble::TooLarge(_)) => self.verdict_with_many_copies(contested),
            problem => self.decide(&problem?, contested),
        }
    }

    /// Whether it pays to take off the common tail before any term is made. Not with pointers, since only the
    /// whole problem shows what the after side gains about memory.
    fn is_large(&self) -> bool {
        let (body, target) = (&self.before.body, self.options.target);
        let has_pointers = |side: &Function| {
            side.operands().any(|it| side.type_of(it).lane_types().iter().any(|lane| lane.is_pointer()))
        };
        self.options.shortcuts
            && !has_pointers(self.before)
            && !has_pointers(self.after)
            && body.iter().map(|inst| inst.ty.lane_count()).sum::<usize>() > MANY_LANES
            && body.iter().all(|inst| target.is_none_or(|target| target.has(inst.op)))
    }

    /// Each reuse of a value that may be undef copies its terms, which can double them again and again. Lemmas
    /// avoid that, and a counterexample without undef still counts.
    fn verdict_with_many_copies(&self, contested: &mut Vec<Contested>) -> Result<Verdict> {
        let mut options = self.options.clone();
        options.most_copies = FEW_COPIES + 10 * COPIES_PER_INSTRUCTION * self.before.body.len();
        if let Some(problem) = Lemmas::new(Check { options: &options, ..*self }).proof(usize::MAX) {
            *contested = problem.contested();
            return Ok(self.gained(&problem).map_or(Verdict::Proved, Verdict::Unknown));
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

    /// The verdict, given the problem for a proof.
    pub fn decide(&self, problem: &Problem, contested: &mut Vec<Contested>) -> Result<Verdict> {
        *contested = problem.contested();
        let open_questions = problem.open_questions();
        let suspect = match self.search(problem, Stance::ForProof)? {
            Found::Nothing => return self.if_nothing_is_gained(problem, Verdict::Proved),
            Found::NotReplayed if open_questions.is_empty() => {
                return Ok(Verdict::Unknown(Reason::new(Cause::Fault, NOT_REPLAYED)));
            }
            Found::NotReplayed => None,
            Found::Unknown(reason) => return Ok(Verdict::Unknown(reason)),
            Found::Failure(input, mismatch) if open_questions.is_empty() => {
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
            verdict => Ok(verdict.unwrap_or(Verdict::Unknown(Reason::depends_on(&open_questions)))),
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
        problem.gained().or_else(|| crate::promises::gained(self.before, self.after)).map(unjustified)
    }

    /// Decides one input, with the solver if need be.
    pub fn replay(&self, input: Input, stance: Stance, options: &Options) -> Result<Found> {
        let problem = Problem::new(self.before, self.after, options, stance, Inputs::One(&input))?;
        match problem.judge() {
            Outcome::Fails(mismatch) => return Ok(Found::Failure(input, mismatch)),
            Outcome::Undecided if problem.cuts != [Term::FALSE; 2] => return Ok(self.unfinished()),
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
            Found::Nothing | Found::NotReplayed => Verdict::Unknown(Reason::new(Cause::Fault, NOT_REPLAYED)),
            Found::Unknown(reason) => Verdict::Unknown(reason),
        })
    }
}

fn unjustified(promise: String) -> Reason {
    Reason::open_question(format!("the after side adds `{promise}`, which no proof can justify"))
}

/// Reordered arithmetic may tell apart the members of a partly undef input that the order as written does not, so
/// such an input refutes nothing here.
fn has_rewrite_flags(function: &Function) -> bool {
    function.body.iter().any(|inst| !(inst.flags & Flags::REWRITE).is_empty())
}

const NOT_REPLAYED: &str = "a counterexample did not replay, which is a fault in laneproof";
