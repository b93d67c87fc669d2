//! Compares two functions on one drawn input after another, and keeps count of what that covers.

use super::{Check, Found};
use crate::{Coverage, Reason, Verdict};
use laneproof_interp::engine::{Inputs, Problem, Stance, Trouble};
use laneproof_interp::{Contested, Drawn, Explorer, Input, Options, Outcome, Sketch};
use laneproof_ir::{Function, Op, Result};
use laneproof_term::{Term, limit};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

/// How many times the usual number of inputs is drawn while some loop has not run.
const MOST_LAPS: usize = 8;
/// The after side seems not to end if it takes this many times the steps of the before side, and this many more.
const SLOWEST: usize = 16;
const SPARE_STEPS: usize = 50_000;

pub struct Trials<'a> {
    check: Check<'a>,
    explorer: Explorer<'a>,
    pub drawn: usize,
    pub coverage: Coverage,
    /// The loops of the after side that ran on an input that counts.
    pub loops: BTreeSet<(String, usize)>,
    /// A sketch for each number of iterations and set of its blocks that ran.
    pub sketches: BTreeMap<(Vec<usize>, u32), Sketch>,
    pub contested: BTreeSet<Contested>,
    /// Why the inputs that agree do not make a pass.
    pub objection: Option<Reason>,
    /// Whether some input was compared over the reals on which arithmetic does round.
    pub has_rounded: bool,
    /// Those of the check, with a limit on steps that suits the latest input.
    options: Options,
}

impl<'a> Trials<'a> {
    pub fn new(check: Check<'a>) -> Self {
        let explorer = Explorer::new(check.before, Some(check.after), check.options, 0);
        let ((coverage, loops, sketches, contested), options) = (Default::default(), check.options.clone());
        Trials {
            check,
            explorer,
            drawn: 0,
            coverage,
            loops,
            sketches,
            contested,
            objection: None,
            has_rounded: false,
            options,
        }
    }

    /// Whether each trip count and each distance between pointers was tried.
    pub fn has_swept(&self) -> bool {
        self.drawn >= self.explorer.rounds()
    }

    pub fn is_exhausted(&self) -> bool {
        self.drawn >= MOST_LAPS * self.explorer.rounds()
    }

    /// Draws inputs until `is_enough` or `deadline`. Returns the verdict if one fails.
    pub fn run(&mut self, deadline: Instant, is_enough: impl Fn(&Self) -> bool) -> Result<Option<Verdict>> {
        while !is_enough(self) && !self.is_exhausted() && Instant::now() < deadline {
            self.drawn += 1;
            let Ok(found) = limit::until(deadline, || self.next()) else { break };
            if let Some((Found::Failure(input, mismatch), stance)) = found? {
                return self.check.refutation(input, mismatch, stance).map(Some);
            }
        }
        Ok(None)
    }

    fn next(&mut self) -> Result<Option<(Found, Stance)>> {
        let drawn = self.explorer.draw()?;
        if drawn.is_unfinished {
            return self.compare_unfinished(&drawn);
        }
        self.options.most_steps = self.check.options.most_steps.min(SLOWEST * drawn.steps + SPARE_STEPS);
        if !drawn.is_defined {
            return Ok(None);
        }
        let input = &drawn.input;
        let Some(strict) = self.problem(Stance::ForProof, input)? else { return Ok(None) };
        self.contested.extend(strict.contested());
        let (open_questions, outcome) = (strict.open_questions(), strict.judge());
        match outcome {
            Outcome::Vacuous => return Ok(None),
            Outcome::Holds => return Ok(self.count(&strict, drawn)),
            Outcome::Fails(mismatch) if open_questions.is_empty() => {
                return Ok(Some((Found::Failure(drawn.input, mismatch), Stance::ForProof)));
            }
            _ if strict.cuts[1] != Term::FALSE => {
                return Ok(self.object(Reason::open_question(
                    "the after side does not end on an input on which the before side does",
                )));
            }
            _ if strict.may_be_rewritten() => return self.compare_reordered(drawn),
            _ => {}
        }
        let (solver, stance) = (self.check.solver.with_share(4), Stance::ForRefutation);
        let check = Check { solver: &solver, ..self.check };
        let replay = |stance| check.replay(input.clone(), stance, check.options);
        Ok(match (replay(Stance::ForProof)?, open_questions.is_empty()) {
            (Found::Nothing, _) => self.count(&strict, drawn),
            (Found::Unknown(reason), _) => self.object(reason),
            (found, true) => Some((found, Stance::ForProof)),
            _ => match replay(stance)? {
                found @ Found::Failure(..) => Some((found, stance)),
                _ => self.object(Reason::depends_on(&open_questions)),
            },
        })
    }

    /// Such an input is no pass, but the after side must still start alike, and may not call it undefined.
    fn compare_unfinished<T>(&mut self, drawn: &Drawn) -> Result<Option<T>> {
        let (before, after) = (self.check.before, self.check.after);
        let must_end = |side: &Function| side.effects.will_return || side.effects.must_progress;
        let gains_an_end = must_end(after) && !must_end(before);
        if self.objection.is_some()
            || !(gains_an_end || before.body.iter().any(|inst| inst.is_event() || inst.op == Op::Call))
        {
            return Ok(None);
        }
        self.options.most_steps = drawn.steps.min(SPARE_STEPS / 10);
        Ok(match self.problem(Stance::ForProof, &drawn.input)? {
            Some(problem) if problem.excuses.contains(&Term::TRUE) => None,
            Some(problem) if problem.has_other_events() && problem.open_questions().is_empty() => {
                self.object(Reason::open_question(
                    "the sides make different events on an input on which the before side does not end",
                ))
            }
            Some(problem) if gains_an_end && problem.cuts[1] != Term::FALSE => {
                self.object(Reason::open_question("the after side adds a promise to end, and was not seen to"))
            }
            _ => None,
        })
    }

    /// For an input on which the sides differ, and the before side has rewrite flags.
    fn compare_reordered(&mut self, drawn: Drawn) -> Result<Option<(Found, Stance)>> {
        let Some(exact) = self.problem(Stance::OverReals, &drawn.input)? else { return Ok(None) };
        let over_reals = exact.judge();
        if over_reals == Outcome::Holds {
            (self.coverage.over_reals, self.has_rounded) = (true, true);
            return Ok(self.count(&exact, drawn));
        }
        for stance in [Stance::WithoutRounding, Stance::ForRefutation, Stance::ForProofWithRewrites] {
            let Some(problem) = self.problem(stance, &drawn.input)? else { continue };
            match problem.judge() {
                Outcome::Fails(mismatch) if stance.is_lenient() => {
                    return Ok(Some((Found::Failure(drawn.input, mismatch), stance)));
                }
                Outcome::Holds if !stance.is_lenient() => return Ok(self.count(&problem, drawn)),
                _ if over_reals == Outcome::Vacuous && stance == Stance::ForRefutation => return Ok(None),
                _ => {}
            }
        }
        Ok(self.object(Reason::depends_on(&exact.open_questions())))
    }

    /// `None` if the run is too long.
    fn problem(&self, stance: Stance, input: &Input) -> Result<Option<Problem>> {
        match (Check { options: &self.options, ..self.check }).problem(stance, Inputs::One(input)) {
            Err(Trouble::Unsupported(error)) => Err(error),
            problem => Ok(problem.ok()),
        }
    }

    fn count<T>(&mut self, problem: &Problem, drawn: Drawn) -> Option<T> {
        self.coverage.inputs += 1;
        self.coverage.bound = self.coverage.bound.max(drawn.iterations);
        let blocks: BTreeSet<usize> = problem.traces[1].blocks.iter().copied().collect();
        self.loops.extend(problem.traces[1].loops.iter().cloned());
        self.sketches.entry((blocks.into_iter().collect(), drawn.iterations)).or_insert(drawn.sketch);
        if self.objection.is_none() && (self.coverage.inputs == 1 || problem.gained().is_some()) {
            self.objection = self.check.gained(problem);
        }
        None
    }

    fn object<T>(&mut self, reason: Reason) -> Option<T> {
        self.objection.get_or_insert(reason);
        None
    }
}
