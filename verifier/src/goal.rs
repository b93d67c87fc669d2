//! Decides one goal. Guesses at the before side's choices stand in for its quantifiers, and each counterexample to
//! the guesses so far is either real or teaches a new one.

use crate::improve::Candidates;
use crate::prepare::{Applications, assuming_undef, opaque, propagated};
use crate::smt::{Answer, Solver};
use laneproof_interp::engine::{
    Exists, Goal, Guess, Problem, Sampler, Values, choice_bits, enumerate, exists, instantiate,
};
use laneproof_interp::term::{Batch, Graph, Prim, Rewrites, Role, Roles, Term};
use laneproof_ir::Bits;
use std::collections::BTreeMap;
use std::time::Instant;

const MOST_ENUMERATED_BITS: u32 = 16;
const SAMPLED_BATCHES: usize = 4;
const MOST_ROUNDS: usize = 200;
/// Guesses that are mere numbers rarely add up to a proof, so after this many a quantifier takes over.
const MOST_NUMERIC_GUESSES: usize = 8;
/// Z3's measure of work for a formula with opaque operations, which is often only a first try.
const OPAQUE_EFFORT: u32 = 20_000_000;

/// Values of variables, and the cells of memory that matter. The rest is zero.
#[derive(Clone, Default)]
pub struct Model {
    pub values: Values,
    pub cells: BTreeMap<u64, u64>,
}

impl Model {
    /// `term` with memory and the variables of `roles` at their values.
    pub fn apply(&self, g: &Graph, term: Term, roles: &[Role]) -> Term {
        g.rewrite(term, Roles::ALL, &mut Rewrites::default(), |term, node, args| match (node.prim, g.var(term)) {
            (_, Some(var)) if roles.contains(&var.role) => {
                Some(self.values.get(&term).map_or(g.like(term, 0), |bits| g.constant(bits)))
            }
            (Prim::Memory(_), _) => {
                let cell = |value: u64| g.word(node.width, value);
                Some(
                    self.cells.iter().fold(cell(0), |other, (address, value)| {
                        g.ite(g.equals(args[0], *address), cell(*value), other)
                    }),
                )
            }
            _ => None,
        })
    }

    /// The value of a term without before-side choices.
    pub fn value(&self, g: &Graph, term: Term) -> Bits {
        g.value(self.apply(g, term, UNIVERSAL)).unwrap_or_else(|| Bits::zero(g.width(term)))
    }
}

const UNIVERSAL: &[Role] = &[Role::Input, Role::AfterOnce, Role::AfterPerUse];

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

type Attempt<T> = Result<T, String>;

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
            && !g.reads(self.formula, Roles::MEMORY)
            && choice_bits(g, self.formula) <= MOST_ENUMERATED_BITS
        {
            return Ok(enumerate(g, self.formula).map(|values| Model { values, ..Model::default() }));
        }
        self.unexplained = g.not(g.any(excuses.iter().map(|excuse| self.problem.excused(*excuse))));
        let mut guesses: Vec<Guess> = self.problem.guesses(self.goal).collect();
        let mut candidates = Candidates::new(self.problem, self.goal, self.formula, &guesses, &self.committed);
        self.add(if self.shortcuts { candidates.best(&guesses) } else { guesses.swap_remove(0) });
        let mut numeric = 0;
        for _ in 0..MOST_ROUNDS {
            let Some(model) = self.satisfy(self.unexplained)? else { return Ok(None) };
            let views: Vec<Model> = self.groups.iter().map(|group| self.view(&model, group)).collect();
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
            Exists::Unsure => Ok(self.satisfy(formula)?.map(|model| model.values)),
        }
    }

    fn satisfy(&self, formula: Term) -> Attempt<Option<Model>> {
        let (formula, flags) =
            if self.shortcuts { assuming_undef(self.g, propagated(self.g, formula)) } else { (formula, Vec::new()) };
        let mut found = self.satisfy_as_it_is(formula)?;
        found.iter_mut().for_each(|model| model.values.extend(flags.iter().map(|flag| (*flag, Bits::ones(1)))));
        Ok(found)
    }

    fn satisfy_as_it_is(&self, formula: Term) -> Attempt<Option<Model>> {
        let g = self.g;
        if Instant::now() > self.solver.deadline {
            return Err("out of time".into());
        }
        let mut reads = Applications::default();
        let formula = reads.without_memory(g, formula);
        if g.is_constant(formula) || self.shortcuts && choice_bits(g, formula) <= MOST_ENUMERATED_BITS {
            return Ok(if let Exists::Yes(values) = exists(g, formula) {
                Some(self.model(values, &reads))
            } else {
                None
            });
        }
        if let Some(values) = self.shortcuts.then(|| self.sample(formula)).flatten() {
            return Ok(Some(self.model(values, &reads)));
        }
        let weaker = if self.shortcuts { opaque(g, formula) } else { formula };
        if weaker != formula {
            match self.solver.satisfy(g, weaker, OPAQUE_EFFORT) {
                Answer::Unsatisfiable => return Ok(None),
                Answer::Satisfiable(values) => {
                    let model = self.model(values, &reads);
                    if model.value(g, formula).is_ones() {
                        return Ok(Some(model));
                    }
                }
                Answer::Unknown(_) => {}
            }
        }
        self.conclude(self.solver.satisfy(g, formula, 0), &reads)
    }

    /// Edge values satisfy most formulas that can be satisfied, at a fraction of the solver's cost.
    fn sample(&self, formula: Term) -> Option<Values> {
        let g = self.g;
        let (mut batch, mut sampler) = (Batch::new(g, &[formula], 256), Sampler::new(g, &[formula]));
        (0..SAMPLED_BATCHES).find_map(|_| {
            sampler.fill_undefined_inputs(self.problem, &mut batch);
            batch.run(batch.rows(), &|_, _, _| 0);
            let row = batch.words(formula).iter().position(|holds| *holds == 1)?;
            Some(batch.variables().iter().map(|var| (*var, batch.get(*var, row))).collect())
        })
    }

    fn conclude(&self, answer: Answer, reads: &Applications) -> Attempt<Option<Model>> {
        match answer {
            Answer::Unsatisfiable => Ok(None),
            Answer::Satisfiable(values) => Ok(Some(self.model(values, reads))),
            Answer::Unknown(reason) => Err(reason),
        }
    }

    /// The first read of an address gives its cell.
    fn model(&self, values: Values, reads: &Applications) -> Model {
        let mut model = Model { values, ..Model::default() };
        for (address, cell) in reads.made.values().flatten() {
            let [address, cell] = [address[0], *cell].map(|term| model.value(self.g, term).low_word());
            model.cells.entry(address).or_insert(cell);
        }
        model
    }

    fn quantify(&self) -> Attempt<Option<Model>> {
        let (g, mut reads) = (self.g, Applications::default());
        let formula = reads.without_memory(g, self.formula);
        if reads.made.values().flatten().any(|(address, _)| g.reads(address[0], Roles::CHOICES)) {
            return Err("an address depends on choices that were not found".into());
        }
        self.conclude(self.solver.refute(g, formula), &reads)
    }
}
