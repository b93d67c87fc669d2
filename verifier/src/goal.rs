//! Decides one goal. Guesses at the before side's choices stand in for its quantifiers, and each counterexample to
//! the guesses so far is either real or teaches a new one.

use crate::Reason;
use crate::improve::Candidates;
use crate::model::{Model, UNIVERSAL};
use crate::prepare::Applications;
use crate::satisfy::{Attempt, MOST_ENUMERATED_BITS, Satisfier, conclude};
use crate::smt::Solver;
use laneproof_interp::engine::{
    Exists, Goal, Guess, Picks, Problem, Sampler, Values, choice_bits, enumerate, exists, instantiate,
};
use laneproof_ir::Bits;
use laneproof_term::{Graph, Rewrites, Role, Roles, Term};

const MOST_ROUNDS: usize = 200;
/// Guesses that are mere numbers rarely add up to a proof, so after this many a quantifier takes over.
const MOST_NUMERIC_GUESSES: usize = 8;
/// How many guesses are learnt from runs that only suppose the results of arithmetic.
const MOST_SUPPOSITIONS: usize = 8;

/// Guesses that agree on the once-per-run choices. The after side may answer each group with other per-use choices,
/// so each has its own copy of those.
struct Group {
    once: Vec<Term>,
    copies: Rewrites,
    latest: Guess,
}

pub struct GoalSolver<'a> {
    g: &'a Graph,
    problem: &'a Problem,
    solver: &'a Solver<'a>,
    goal: &'a Goal,
    formula: Term,
    shortcuts: bool,
    /// The before side's once-per-run choices, if the after side has per-use choices to answer them with.
    committed: Vec<Term>,
    groups: Vec<Group>,
    /// That no guess so far works.
    unexplained: Term,
}

impl<'a> GoalSolver<'a> {
    pub fn new(problem: &'a Problem, solver: &'a Solver<'a>, goal: &'a Goal, formula: Term, shortcuts: bool) -> Self {
        let g = &problem.graph;
        let is_layered = g.reads(formula, Role::AfterPerUse.set());
        let committed = if is_layered { g.variables(&[formula], Role::BeforeOnce.set()) } else { Vec::new() };
        GoalSolver {
            g,
            problem,
            solver,
            goal,
            formula,
            shortcuts,
            committed,
            groups: Vec::new(),
            unexplained: Term::TRUE,
        }
    }

    /// A counterexample, or `None` if the goal holds.
    pub fn solve(mut self, excuses: &[Term]) -> Attempt<Option<Model>> {
        let g = self.g;
        if self.shortcuts
            && !g.reads(self.formula, Roles::TABLES)
            && choice_bits(g, self.formula) <= MOST_ENUMERATED_BITS
        {
            return Ok(enumerate(g, self.formula).map(|values| Model { values, ..Model::default() }));
        }
        let picks = Picks::of(g, self.formula);
        self.unexplained = g.not(g.any(excuses.iter().map(|excuse| self.problem.excused(*excuse, &picks))));
        let mut guesses: Vec<Guess> = self.problem.guesses(self.goal).collect();
        let mut candidates = Candidates::new(self.problem, self.goal, self.formula, &guesses, &self.committed);
        self.add(if self.shortcuts { candidates.best(&guesses) } else { guesses.swap_remove(0) });
        let (mut numeric, mut suppositions) = (0, MOST_SUPPOSITIONS);
        for _ in 0..MOST_ROUNDS {
            let Some(model) = self.satisfier(suppositions > 0).satisfy(self.unexplained)? else { return Ok(None) };
            let views: Vec<Model> = self.groups.iter().map(|group| self.view(&model, group)).collect();
            // A supposed run refutes nothing, but the guess that explains it may well be needed for a real one.
            if !model.supposed.is_empty() {
                let learnt = self
                    .explain(&views)?
                    .ok()
                    .map(|(values, index)| candidates.generalise(&self.groups[index].latest, &values, &views[index]));
                match learnt {
                    Some((guess, false)) => {
                        self.add(guess);
                        suppositions -= 1;
                    }
                    _ => suppositions = 0,
                }
                continue;
            }
            if let Some(guess) = self
                .groups
                .iter()
                .zip(&views)
                .find_map(|(group, view)| candidates.improve(&group.latest, &guesses, view))
            {
                self.add(guess);
                continue;
            }
            let (values, index) = match self.explain(&views)? {
                Ok(found) => found,
                Err(counterexample) => return Ok(Some(counterexample)),
            };
            let (guess, is_numeric) = candidates.generalise(&self.groups[index].latest, &values, &views[index]);
            self.add(guess);
            numeric += usize::from(is_numeric);
            if numeric > MOST_NUMERIC_GUESSES {
                break;
            }
        }
        self.quantify()
    }

    fn add(&mut self, guess: Guess) {
        let g = self.g;
        let once: Vec<Term> = self.committed.iter().map(|var| instantiate(g, *var, &guess)).collect();
        assert!(!once.iter().any(|term| g.reads(*term, Roles::PER_USE)), "a once-per-run choice cannot follow a use");
        let index = self.groups.iter().position(|group| group.once == once).unwrap_or(self.groups.len());
        let instance = instantiate(g, self.formula, &guess);
        if index == self.groups.len() {
            self.groups.push(Group { once, copies: Rewrites::default(), latest: Guess::default() });
        }
        let copy = |var| if index == 0 { var } else { g.fresh(Role::AfterPerUse, g.width(var)) };
        let instance = g.substitute(instance, Role::AfterPerUse.set(), &mut self.groups[index].copies, copy);
        self.groups[index].latest = guess;
        self.unexplained = g.and_not(self.unexplained, instance);
    }

    /// The model with the after side's per-use choices as it answers `group`.
    fn view(&self, model: &Model, group: &Group) -> Model {
        let mut view = model.clone();
        for (var, copy) in group.copies.iter().filter(|(term, _)| self.g.var(**term).is_some()) {
            view.values.insert(*var, model.values.get(copy).cloned().unwrap_or_else(|| Bits::zero(self.g.width(*var))));
        }
        view
    }

    /// Before-side choices that explain a view, with its index; or a counterexample if there are none.
    fn explain(&self, views: &[Model]) -> Attempt<Result<(Values, usize), Model>> {
        let g = self.g;
        let open: Vec<Term> = views.iter().map(|view| view.apply(g, self.formula, UNIVERSAL)).collect();
        for (index, (group, view)) in self.groups.iter().zip(views).enumerate() {
            let mut once: Rewrites = self
                .committed
                .iter()
                .zip(&group.once)
                .map(|(var, term)| (*var, g.constant(&view.value(g, *term))))
                .collect();
            if let Some(values) =
                self.exists(g.substitute(open[index], Role::BeforeOnce.set(), &mut once, |var| var))?
            {
                return Ok(Ok((values, index)));
            }
        }
        if self.committed.is_empty() {
            return Ok(Err(views[0].clone()));
        }
        // One set of once-per-run choices has to explain every use; a few more uses often show that none does.
        let (mut sampler, mut views) = (Sampler::new(g, &[]), views.to_vec());
        let uses = g.variables(&[self.formula], Role::AfterPerUse.set());
        for _ in 0..2 {
            let mut view = views[0].clone();
            view.values.extend(uses.iter().map(|var| (*var, Bits::from_words(g.width(*var), || sampler.next_word()))));
            views.push(view);
        }
        let apart = |view: &Model| {
            let fresh = |var| g.fresh(Role::BeforePerUse, g.width(var));
            g.substitute(
                view.apply(g, self.formula, UNIVERSAL),
                Role::BeforePerUse.set(),
                &mut Rewrites::default(),
                fresh,
            )
        };
        Ok(self
            .exists(g.and(open[0], g.all(views[1..].iter().map(apart))))?
            .map(|values| (values, 0))
            .ok_or_else(|| views.swap_remove(0)))
    }

    fn exists(&self, formula: Term) -> Attempt<Option<Values>> {
        match exists(self.g, formula) {
            Exists::Yes(values) => Ok(Some(values)),
            Exists::No => Ok(None),
            Exists::Unsure => Ok(self.satisfier(false).satisfy(formula)?.map(|model| model.values)),
        }
    }

    fn satisfier(&self, may_suppose: bool) -> Satisfier<'_> {
        Satisfier { problem: self.problem, solver: self.solver, shortcuts: self.shortcuts, may_suppose }
    }

    fn quantify(&self) -> Attempt<Option<Model>> {
        let (g, mut reads) = (self.g, Applications::default());
        let formula = reads.without_memory(g, self.formula);
        if reads.made.values().flatten().any(|(address, _)| g.reads(address[0], Roles::CHOICES)) {
            return Err(Reason::open_question("an address depends on choices that were not found"));
        }
        conclude(g, self.solver.refute(g, formula), &reads)
    }
}
