//! Judges one concrete input. Nothing fails unless no before-side choice explains it.

use super::{Exists, Goal, Inputs, Problem, Sampler, Stance, Values, choice_bits, enumerate, exists};
use crate::{Input, Mismatch, Options, Outcome};
use laneproof_ir::{Function, Result};
use laneproof_term::{Batch, Rewrites, Roles, Term};

const ROWS: usize = 64;
/// How many sets of after-side choices that the guesses miss are looked into.
const TRIES: usize = 6;
const MOST_ENUMERATED_BITS: u32 = 16;
const MOST_BITS_AT_A_GLANCE: u32 = 10;
const MOST_EXHAUSTIVE_BITS: u32 = 20;

pub fn judge(before: &Function, after: &Function, input: &Input, options: &Options, stance: Stance) -> Result<Outcome> {
    Ok(Problem::new(before, after, options, stance, Inputs::One(input))?.judge())
}

/// Whether `after` refines `before` on `input`, by trying every choice of both with no shortcut.
/// `None` if there are too many.
pub fn judge_exhaustively(
    before: &Function,
    after: &Function,
    input: &Input,
    options: &Options,
) -> Result<Option<bool>> {
    let problem = Problem::new(
        before,
        after,
        &Options { shortcuts: false, ..options.clone() },
        Stance::ForProof,
        Inputs::One(input),
    )?;
    let g = &problem.graph;
    let formula = g.or(g.any(problem.excuses.iter().copied()), problem.whole().holds);
    let is_finished = problem.cuts == [Term::FALSE; 2];
    Ok((is_finished && choice_bits(g, formula) <= MOST_EXHAUSTIVE_BITS).then(|| enumerate(g, formula).is_none()))
}

impl Problem {
    /// The outcome of a problem for one input. A run that does not end is undecided.
    pub fn judge(&self) -> Outcome {
        judge_problem(self, MOST_ENUMERATED_BITS)
    }

    /// A failure of a problem for one input, if it shows soon.
    pub fn plain_failure(&self) -> Option<Mismatch> {
        if let Outcome::Fails(mismatch) = judge_problem(self, MOST_BITS_AT_A_GLANCE) { Some(mismatch) } else { None }
    }
}

fn judge_problem(problem: &Problem, most_bits: u32) -> Outcome {
    let g = &problem.graph;
    let mut may_be_excused = false;
    for excuse in &problem.excuses {
        match exists(g, *excuse) {
            Exists::Yes(_) => return Outcome::Vacuous,
            Exists::Unsure => may_be_excused = true,
            Exists::No => {}
        }
    }
    if problem.cuts != [Term::FALSE; 2] {
        return Outcome::Undecided;
    }
    let mut outcome = Outcome::Holds;
    for goal in problem.goals() {
        match judge_goal(problem, &goal, most_bits) {
            Outcome::Holds => {}
            failure @ Outcome::Fails(_) if !may_be_excused => return failure,
            _ => outcome = Outcome::Undecided,
        }
    }
    outcome
}

fn judge_goal(problem: &Problem, goal: &Goal, most_bits: u32) -> Outcome {
    let g = &problem.graph;
    let guessed = problem.guessed(goal);
    if guessed == Term::TRUE {
        return Outcome::Holds;
    }
    if choice_bits(g, goal.holds) <= most_bits {
        return enumerate(g, goal.holds)
            .map_or(Outcome::Holds, |values| Outcome::Fails(problem.mismatch(goal, &values)));
    }
    let roots: Vec<Term> = g.variables(&[goal.holds], Roles::AFTER).into_iter().chain([guessed]).collect();
    let mut batch = Batch::new(g, &roots, if roots.len() == 1 { 1 } else { ROWS });
    Sampler::new(g, &[goal.holds]).fill(g, &mut batch, Roles::AFTER);
    batch.run(batch.rows(), &|_, _, _| 0);
    let mut outcome = Outcome::Holds;
    for row in (0..batch.rows()).filter(|row| batch.words(guessed)[*row] == 0).take(TRIES) {
        let values: Values = batch.variables().iter().map(|var| (*var, batch.get(*var, row))).collect();
        let fixed = |term| g.substitute(term, Roles::AFTER, &mut Rewrites::default(), |var| g.constant(&values[&var]));
        let alone =
            goal.obligations.iter().map(|index| problem.obligations[*index].holds).filter(|holds| *holds != goal.holds);
        match exists(g, fixed(goal.holds)) {
            Exists::Yes(_) => {}
            Exists::Unsure if !alone.map(fixed).any(|holds| matches!(exists(g, holds), Exists::No)) => {
                outcome = Outcome::Undecided
            }
            _ => return Outcome::Fails(problem.mismatch(goal, &values)),
        }
    }
    outcome
}
