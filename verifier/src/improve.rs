//! Looks for better guesses by trying other terms for each choice on a batch of sampled inputs.

use crate::model::Model;
use laneproof_interp::engine::{Goal, Guess, Picks, Problem, Sampler, Values, instantiate};
use laneproof_term::{Batch, Graph, Role, Roles, Term};
use rustc_hash::FxHashMap;

const ROWS: usize = 64;
/// The first rows hold the latest counterexamples.
const REMEMBERED: usize = 16;
const MOST_CANDIDATES: usize = 24;
/// How many terms are evaluated in one search.
const EFFORT: usize = 400_000;

/// The terms that each before-side choice might be, with their values on the rows.
pub struct Candidates<'a> {
    g: &'a Graph,
    problem: &'a Problem,
    formula: Term,
    choices: Vec<(Term, Vec<Term>)>,
    /// Choices that a search leaves as they are.
    fixed: Vec<Term>,
    models: Vec<Model>,
}

/// The formula and its candidates, evaluated.
struct Table<'a> {
    candidates: &'a Candidates<'a>,
    batch: Batch,
    columns: FxHashMap<Term, Vec<u64>>,
    effort: usize,
}

impl<'a> Candidates<'a> {
    pub fn new(problem: &'a Problem, goal: &Goal, formula: Term, guesses: &[Guess], fixed: &[Term]) -> Self {
        let g = &problem.graph;
        let sides: Vec<Term> = problem
            .pairs(goal)
            .into_iter()
            .map(|(_, after)| after)
            .filter(|term| !g.reads(*term, Roles::BEFORE))
            .collect();
        let (after, inputs) = (g.variables(&[formula], Roles::AFTER), g.variables(&[formula], Role::Input.set()));
        let picks = Picks::of(g, formula);
        let constants = Vec::from_iter(g.walk(&sides, |_| true).into_iter().filter(|term| g.is_constant(*term)));
        let choice = |var: Term| {
            if let Some(members) = picks.members(var) {
                return (var, members.into_iter().map(|(_, member)| member).collect());
            }
            let own = g.var(var).expect("it is a variable");
            let is_related = |other: &&Term| g.var(**other).is_some_and(|other| other.fallback == own.fallback);
            let guessed = guesses.iter().filter_map(|guess| guess.get(&var));
            let plain = [
                own.fallback,
                g.like(var, 0),
                g.like(var, -1),
                g.sign_bit(g.width(var)),
                g.not(g.sign_bit(g.width(var))),
            ];
            let mut terms: Vec<Term> = Vec::new();
            let likely = guessed.chain(after.iter().filter(is_related)).chain(&plain).chain(&sides);
            for term in likely.chain(&constants).chain(&after).chain(&inputs) {
                let is_allowed =
                    g.width(*term) == g.width(var) && (own.role != Role::BeforeOnce || !g.reads(*term, Roles::PER_USE));
                terms.extend((is_allowed && terms.len() < MOST_CANDIDATES && !terms.contains(term)).then_some(*term));
            }
            (var, terms)
        };
        let choices = g.variables(&[formula], Roles::BEFORE).into_iter().map(choice).collect();
        Candidates { g, problem, formula, choices, fixed: fixed.to_vec(), models: Vec::new() }
    }

    /// The guess that is right on most sampled inputs.
    pub fn best(&self, guesses: &[Guess]) -> Guess {
        let Some(mut table) = self.table(guesses) else { return guesses[0].clone() };
        let best = guesses.iter().rev().max_by_key(|guess| table.score(guess)).unwrap_or(&guesses[0]);
        table.climb(best.clone()).0
    }

    /// A guess near `latest`, or one of `others`, that explains `model`, and as many earlier ones as it can.
    pub fn improve(&mut self, latest: &Guess, others: &[Guess], model: &Model) -> Option<Guess> {
        self.models.insert(0, model.clone());
        self.models.truncate(REMEMBERED);
        let with_fixed = |guess: &Guess| {
            let kept = self.fixed.iter().map(|var| (*var, instantiate(self.g, *var, latest)));
            guess.iter().map(|(var, term)| (*var, *term)).chain(kept).collect()
        };
        let starts: Vec<Guess> = [latest].into_iter().chain(others).map(with_fixed).collect();
        let mut table = self.table(&starts)?;
        let start = starts.iter().rev().max_by_key(|guess| table.score(guess))?;
        Some(table.climb(start.clone())).filter(|(_, score)| *score > ROWS * ROWS).map(|(guess, _)| guess)
    }

    /// `latest` with terms that have `values` in `model`, and whether some of them had to be mere numbers.
    pub fn generalise(&self, latest: &Guess, values: &Values, model: &Model) -> (Guess, bool) {
        let (g, mut guess, mut is_numeric) = (self.g, latest.clone(), false);
        for (var, terms, value) in self.choices.iter().filter_map(|(var, terms)| Some((var, terms, values.get(var)?))) {
            let found = latest.get(var).into_iter().chain(terms).find(|term| model.value(g, **term) == *value);
            is_numeric |= found.is_none();
            guess.insert(*var, found.copied().unwrap_or_else(|| g.constant(value)));
        }
        (guess, is_numeric)
    }

    fn table(&self, guesses: &[Guess]) -> Option<Table<'_>> {
        let g = self.g;
        if self.choices.is_empty() || self.choices.iter().any(|(var, _)| g.width(*var) > 64) {
            return None;
        }
        let guessed = self.choices.iter().flat_map(|(var, _)| guesses.iter().filter_map(|guess| guess.get(var)));
        let fallbacks = self.choices.iter().filter_map(|(var, _)| g.var(*var).map(|var| var.fallback));
        let terms: Vec<Term> =
            self.choices.iter().flat_map(|(_, terms)| terms).chain(guessed).copied().chain(fallbacks).collect();
        let roots = [&terms[..], &[self.formula]].concat();
        let mut all = Batch::new(g, &roots, ROWS);
        Sampler::new(g, &roots).fill_undefined_inputs(self.problem, &mut all);
        for var in all.variables().to_vec() {
            for (row, model) in self.models.iter().enumerate() {
                all.set(
                    var,
                    row,
                    &model.values.get(&var).cloned().unwrap_or_else(|| laneproof_ir::Bits::zero(g.width(var))),
                );
            }
        }
        all.run(ROWS, &self.entries());
        let mut batch = Batch::new(g, &[self.formula], ROWS);
        for var in batch.variables().to_vec() {
            (0..ROWS).for_each(|row| batch.set(var, row, &all.get(var, row)));
        }
        let columns = terms.into_iter().map(|term| (term, all.words(term).to_vec())).collect();
        Some(Table { candidates: self, batch, columns, effort: EFFORT })
    }

    fn entries(&self) -> impl Fn(usize, u32, u64) -> u64 {
        let sampled = self.problem.sampled_tables();
        move |row, table, key| self.models.get(row).map_or_else(|| sampled(row, table, key), |it| it.entry(table, key))
    }
}

impl Table<'_> {
    /// The latest counterexample outweighs all other rows, and an earlier one several sampled rows.
    fn weight(&self, row: usize) -> usize {
        match row {
            _ if row >= self.candidates.models.len() => 1,
            0 => ROWS * ROWS + 1,
            _ => 4,
        }
    }

    fn score(&mut self, guess: &Guess) -> usize {
        let candidates = self.candidates;
        for (var, _) in &candidates.choices {
            let term = guess.get(var).copied().or(candidates.g.var(*var).map(|var| var.fallback)).unwrap_or(*var);
            self.batch.words_mut(*var).expect("the formula reads it").copy_from_slice(&self.columns[&term]);
        }
        self.effort = self.effort.saturating_sub(self.batch.steps() + candidates.choices.len());
        self.batch.run(ROWS, &candidates.entries());
        self.batch
            .words(candidates.formula)
            .iter()
            .enumerate()
            .map(|(row, holds)| *holds as usize * self.weight(row))
            .sum()
    }

    /// Changes one choice at a time, or all uses of one argument, for as long as that helps.
    fn climb(&mut self, mut guess: Guess) -> (Guess, usize) {
        let (g, perfect) = (self.candidates.g, (0..ROWS).map(|row| self.weight(row)).sum());
        let free: Vec<_> =
            self.candidates.choices.iter().filter(|(var, _)| !self.candidates.fixed.contains(var)).collect();
        let origin = |var: Term| g.var(var).map(|var| (var.role, var.fallback));
        let mut moves: Vec<(Vec<Term>, &[Term])> = Vec::new();
        for (index, (var, terms)) in free.iter().enumerate() {
            let siblings: Vec<Term> =
                free.iter().map(|(other, _)| *other).filter(|other| origin(*other) == origin(*var)).collect();
            moves.extend((siblings.len() > 1 && siblings[0] == free[index].0).then_some((siblings, &terms[..])));
        }
        moves.extend(free.iter().map(|(var, terms)| (vec![*var], &terms[..])));
        let (mut score, mut improved) = (self.score(&guess), true);
        while std::mem::take(&mut improved) {
            for (vars, term) in moves.iter().flat_map(|(vars, terms)| terms.iter().map(move |term| (vars, *term))) {
                if score == perfect || self.effort == 0 {
                    return (guess, score);
                }
                let mut changed = guess.clone();
                changed.extend(vars.iter().map(|var| (*var, term)));
                let reached = self.score(&changed);
                if reached > score {
                    (guess, score, improved) = (changed, reached, true);
                }
            }
        }
        (guess, score)
    }
}
