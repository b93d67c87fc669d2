//! Decides a whole problem, goal by goal, the cheapest means first.

use crate::Reason;
use crate::algebra::merged;
use crate::goal::GoalSolver;
use crate::model::Model;
use crate::prepare::{Key, canonical, propagated};
use crate::smt::Solver;
use laneproof_interp::Input;
use laneproof_interp::engine::{Goal, Picks, Problem, Sampler, instantiate};
use laneproof_term::{Batch, Prim, Roles, Term};
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::time::Instant;

const SAMPLED_ROWS: usize = 256;
/// How many sampled inputs on which the guesses fail are looked into.
const SUSPECTS: usize = 6;
/// How many terms of proved goals a thread remembers.
const MOST_REMEMBERED: usize = 400_000;

thread_local! {
    /// The goals that this thread has proved, in any problem, and their total size.
    static PROVED: RefCell<(FxHashSet<Key>, usize)> = RefCell::default();
}

pub enum Decision {
    Holds,
    Fails(Goal, Model),
    Unknown(Reason),
}

pub struct Prover<'a> {
    pub problem: &'a Problem,
    pub solver: &'a Solver<'a>,
    pub shortcuts: bool,
    /// Goals with wide constants, which have a meaning only in this problem's graph.
    proved_here: FxHashSet<Key>,
}

impl<'a> Prover<'a> {
    pub fn new(problem: &'a Problem, solver: &'a Solver<'a>, shortcuts: bool) -> Self {
        Prover { problem, solver, shortcuts, proved_here: FxHashSet::default() }
    }

    fn is_proved(&self, key: &Key) -> bool {
        self.shortcuts && (self.proved_here.contains(key) || PROVED.with_borrow(|(keys, _)| keys.contains(key)))
    }

    fn remember(&mut self, key: Key) {
        if key.iter().any(|(prim, ..)| matches!(prim, Prim::Wide(_))) {
            self.proved_here.insert(key);
            return;
        }
        PROVED.with_borrow_mut(|(keys, size)| {
            if *size > MOST_REMEMBERED {
                (*keys, *size) = Default::default();
            }
            *size += key.len();
            keys.insert(key);
        });
    }

    fn is_late(&self) -> bool {
        Instant::now() > self.solver.deadline
    }

    /// The goals that the first guess does not make plainly true.
    pub fn open_goals(&mut self) -> Vec<Goal> {
        if self.shortcuts { self.still_open(self.problem.goals()) } else { vec![self.problem.whole()] }
    }

    pub fn still_open(&self, mut goals: Vec<Goal>) -> Vec<Goal> {
        let (problem, g) = (self.problem, &self.problem.graph);
        let excuses: FxHashSet<Term> = problem.excuses.iter().map(|excuse| g.not(*excuse)).collect();
        goals.retain(|goal| {
            let is_plain = || {
                let guess = problem.guesses(goal).next().unwrap_or_default();
                let is_admitted = Picks::of(g, goal.holds).admit(goal.holds, &guess);
                let claim = if is_admitted { goal.holds } else { problem.claim(goal, &[]) };
                let fails = propagated(g, g.not(instantiate(g, claim, &guess)));
                fails == Term::FALSE || propagated(g, merged(g, fails)) == Term::FALSE
            };
            self.is_late() || !excuses.contains(&goal.holds) && !is_plain()
        });
        goals
    }

    /// Edge-case inputs on which the guesses fail and nothing excuses that.
    pub fn suspects(&self, goals: &[Goal]) -> Vec<Input> {
        let (problem, g) = (self.problem, &self.problem.graph);
        if goals.is_empty() || !self.shortcuts || self.is_late() {
            return Vec::new();
        }
        let picks = Picks::of(g, g.all(goals.iter().map(|goal| goal.holds)));
        let excused = g.any(problem.excuses.iter().map(|excuse| problem.excused(*excuse, &picks)));
        let fine = g.or(excused, g.all(goals.iter().take_while(|_| !self.is_late()).map(|goal| problem.guessed(goal))));
        let roots = [problem.input_variables(), vec![fine]].concat();
        let mut batch = Batch::new(g, &roots, SAMPLED_ROWS);
        Sampler::new(g, &roots).fill_inputs(problem, &mut batch);
        batch.run(SAMPLED_ROWS, &problem.sampled_tables());
        // Even rows have no undef or poison, so they make the clearest counterexamples.
        let mut rows: Vec<usize> = (0..SAMPLED_ROWS).filter(|row| batch.words(fine)[*row] == 0).collect();
        rows.sort_by_key(|row| row % 2);
        rows.into_iter().take(SUSPECTS).map(|row| Sampler::input(problem, &mut batch, row)).collect()
    }

    pub fn decide(&mut self, goals: Vec<Goal>) -> Decision {
        let (problem, g) = (self.problem, &self.problem.graph);
        let reads: Vec<Vec<Term>> =
            problem.excuses[..problem.hazard_count].iter().map(|excuse| g.variables(&[*excuse], Roles::ALL)).collect();
        let mut decision = Decision::Holds;
        'goals: for goal in goals {
            let ours: FxHashSet<Term> = g.variables(&[goal.holds], Roles::ALL).into_iter().collect();
            let related = |test: &dyn Fn(&[Term]) -> bool| -> Vec<Term> {
                problem
                    .excuses
                    .iter()
                    .zip(&reads)
                    .filter(|(_, vars)| self.shortcuts && test(vars))
                    .map(|(excuse, _)| *excuse)
                    .collect()
            };
            // Fewer excuses make a smaller goal, and one that more lanes share. Only with all of them is a failure real.
            let mut stages = vec![
                related(&|vars| vars.iter().all(|var| ours.contains(var))),
                related(&|vars| vars.iter().any(|var| ours.contains(var))),
                problem.excuses.clone(),
            ];
            stages.drain(..if self.shortcuts { 0 } else { 2 });
            stages.dedup();
            let mut failure = Err(Reason::out_of_time());
            for excuses in stages {
                if self.is_late() {
                    return Decision::Unknown(Reason::out_of_time());
                }
                let formula = problem.claim(&goal, &excuses);
                let key = canonical(g, formula);
                if self.is_proved(&key) {
                    continue 'goals;
                }
                match GoalSolver::new(problem, self.solver, &goal, formula, self.shortcuts).solve(&excuses) {
                    Ok(None) => {
                        self.remember(key);
                        continue 'goals;
                    }
                    Ok(Some(model)) => failure = Ok(model),
                    Err(reason) => failure = Err(reason),
                }
            }
            match failure {
                Ok(model) => return Decision::Fails(goal, model),
                Err(reason) => decision = Decision::Unknown(reason),
            }
        }
        decision
    }
}
