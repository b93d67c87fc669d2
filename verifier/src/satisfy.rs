//! Looks for values that make a formula true, the cheapest means first.

use crate::Reason;
use crate::algebra::merged;
use crate::model::Model;
use crate::opaque::{Weakened, converts, weakened};
use crate::prepare::{Applications, assuming_undef, propagated};
use crate::smt::{Answer, Solver};
use laneproof_interp::engine::{Exists, Problem, Sampler, Values, choice_bits, exists};
use laneproof_ir::Bits;
use laneproof_term::{Batch, Graph, Prim, Rewrites, Roles, Term, key_of};
use std::time::Instant;

pub const MOST_ENUMERATED_BITS: u32 = 16;
const ROWS: usize = 256;
const FIRST_BATCHES: usize = 4;
/// The search near a model with opaque operations ends at either of these.
const NEARBY_BATCHES: usize = 100;
const NEARBY_STEPS: usize = 100_000;
/// Z3's measure of work for a formula with opaque operations, which is often only a first try.
const OPAQUE_EFFORT: u32 = 20_000_000;

/// An error says why there is no answer.
pub type Attempt<T> = Result<T, Reason>;

#[derive(Clone, Copy)]
pub struct Satisfier<'a> {
    pub problem: &'a Problem,
    pub solver: &'a Solver<'a>,
    pub shortcuts: bool,
    /// Whether a model will do that only [supposes](Model::supposed) results for the opaque operations.
    pub may_suppose: bool,
}

impl Satisfier<'_> {
    /// `None` if there is no model.
    pub fn satisfy(&self, formula: Term) -> Attempt<Option<Model>> {
        let g = &self.problem.graph;
        let (formula, flags) =
            if self.shortcuts { assuming_undef(g, propagated(g, merged(g, formula))) } else { (formula, Vec::new()) };
        let mut found = self.satisfy_as_it_is(formula)?;
        found.iter_mut().for_each(|model| model.values.extend(flags.iter().map(|flag| (*flag, Bits::ones(1)))));
        Ok(found)
    }

    fn satisfy_as_it_is(&self, formula: Term) -> Attempt<Option<Model>> {
        let g = &self.problem.graph;
        if Instant::now() > self.solver.deadline {
            return Err(Reason::out_of_time());
        }
        let mut reads = Applications::default();
        let formula = reads.without_memory(g, formula);
        if g.is_constant(formula) || self.shortcuts && choice_bits(g, formula) <= MOST_ENUMERATED_BITS {
            return Ok(if let Exists::Yes(values) = exists(g, formula) {
                Some(model(g, values, &reads))
            } else {
                None
            });
        }
        if self.shortcuts {
            if let Some(values) = self.sample(formula, FIRST_BATCHES, &Values::default()) {
                return Ok(Some(model(g, values, &reads)));
            }
            if self.solver.with_share(3).is_false_by_order(g, formula)
                || self.solver.with_share(3).is_false_over_integers(g, formula)
            {
                return Ok(None);
            }
            let is_conversion = |term: &Term| matches!(g.node(*term).prim, Prim::Float(op, ..) if converts(op));
            let has_conversions = g.walk(&[formula], |_| true).iter().any(is_conversion);
            let mut weaker = [true, false].into_iter().filter(|all| *all || has_conversions);
            if let Some(answer) =
                weaker.find_map(|all| self.satisfy_weakened(formula, weakened(g, formula, all), &reads))
            {
                return Ok(answer);
            }
            return conclude(g, self.solver.satisfy_soon(g, formula, 0), &reads);
        }
        conclude(g, self.solver.satisfy(g, formula, 0), &reads)
    }

    /// The answer for `formula`, if its weaker form gives it.
    fn satisfy_weakened(&self, formula: Term, weaker: Weakened, reads: &Applications) -> Option<Option<Model>> {
        let g = &self.problem.graph;
        let values =
            match (weaker.formula != formula).then(|| self.solver.satisfy_soon(g, weaker.formula, OPAQUE_EFFORT))? {
                Answer::Unsatisfiable => return Some(None),
                Answer::Unknown(_) => return None,
                Answer::Satisfiable(values) => values,
            };
        let real = |values| Some(model(g, values, reads)).filter(|model| model.value(g, formula).is_ones());
        let found = real(values.clone()).or_else(|| real(self.sample(formula, NEARBY_BATCHES, &values)?));
        found.map(Some).or_else(|| {
            if self.may_suppose {
                let mut model = model(g, values, reads);
                let value = |term: &Term| g.constant(&model.value(g, *term));
                let supposed = |(prim, args, result): &(Prim, Vec<Term>, Term)| {
                    (*prim, args.iter().map(value).collect(), value(result))
                };
                model.supposed = weaker.replaced.iter().map(supposed).collect();
                return Some(Some(model));
            }
            // A model that needs no rounding is found without the circuits for it.
            let exact = Some(g.and(weaker.formula, weaker.is_exact)).filter(|exact| *exact != Term::FALSE)?;
            let Answer::Satisfiable(values) = self.solver.satisfy_soon(g, exact, OPAQUE_EFFORT / 8) else {
                return None;
            };
            real(values).map(Some)
        })
    }

    /// Edge values satisfy most formulas that can be satisfied, at a fraction of the solver's cost. Each batch keeps
    /// most of the truth values of `near`, and some of its numbers.
    fn sample(&self, formula: Term, batches: usize, near: &Values) -> Option<Values> {
        let g = &self.problem.graph;
        let (mut batch, mut sampler) = (Batch::new(g, &[formula], ROWS), Sampler::new(g, &[formula]));
        let affordable = FIRST_BATCHES.max(NEARBY_STEPS / batch.steps().max(1));
        (0..batches.min(affordable)).find_map(|_| {
            sampler.fill_undefined_inputs(self.problem, &mut batch);
            for var in batch.variables().to_vec() {
                if let Some((column, value)) = batch.words_mut(var).zip(near.get(&var))
                    && sampler.next_word() % 8 < if value.width() == 1 { 7 } else { 2 }
                {
                    column.fill(value.low_word());
                }
            }
            batch.run(ROWS, &|_, _, _| 0);
            let row = batch.words(formula).iter().position(|holds| *holds == 1)?;
            Some(batch.variables().iter().map(|var| (*var, batch.get(*var, row))).collect())
        })
    }
}

pub fn conclude(g: &Graph, answer: Answer, reads: &Applications) -> Attempt<Option<Model>> {
    match answer {
        Answer::Unsatisfiable => Ok(None),
        Answer::Satisfiable(values) => Ok(Some(model(g, values, reads))),
        Answer::Unknown(reason) => Err(reason),
    }
}

/// The first read of a key gives its entry. A key depends only on earlier reads, by their stand-ins.
fn model(g: &Graph, values: Values, reads: &Applications) -> Model {
    let mut model = Model { values, ..Model::default() };
    let mut done = Rewrites::default();
    for ((prim, ..), applications) in &reads.made {
        let Prim::Table(table) = *prim else { continue };
        for (key, entry) in applications {
            let [key, entry] = [key[0], *entry].map(|term| {
                let value = |var| model.values.get(&var).map_or(g.like(var, 0), |bits| g.constant(bits));
                g.value(g.substitute(term, Roles::ALL, &mut done, value)).expect("no variable is left")
            });
            model.entries.entry((table, key_of(&key))).or_insert((key, entry.low_word()));
        }
    }
    model
}
