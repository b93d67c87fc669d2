//! Looks for a partly undef input on which the after side can give more values than the before side.
//!
//! Each undef lane is a set of two, and all lanes draw on the same few values, so that compares tie. Rows differ only
//! in their choices. That needs no guess at the before side's, of which a chain of selects takes dozens.

use super::matching::up_to_nans;
use super::obligation::Subject;
use super::{Goal, Problem, Sampler};
use crate::Input;
use laneproof_ir::{Bits, Scalar, word_mask};
use laneproof_term::{Batch, Rewrites, Role, Roles, Term};
use rustc_hash::{FxHashMap, FxHashSet};

const ROWS: usize = 64;
/// How many more batches may show that the before side has a value after all.
const SECOND_LOOKS: usize = 12;
const POOL: usize = 4;

pub struct Spread<'p> {
    problem: &'p Problem,
    batch: Batch,
    sampler: Sampler,
    /// The bits and the poison of the before side, and of the after side.
    lanes: Vec<(Scalar, [Term; 4])>,
    /// A term with the before side's picks.
    picked: Term,
    numbers: Vec<Term>,
    choices: Vec<Term>,
    trials: usize,
}

impl<'p> Spread<'p> {
    /// `None` if the goal has nothing to do with such inputs.
    pub fn new(problem: &'p Problem, goal: &Goal) -> Option<Self> {
        let (g, mut done) = (&problem.graph, Rewrites::default());
        let mut of_two = |term| {
            g.substitute(term, Roles::CHOICES, &mut done, |choice| match g.var(choice).filter(|it| it.set.is_some()) {
                Some(var) => g.ite(g.fresh(var.role, 1), var.set.map_or(choice, |set| set.second), var.fallback),
                None => choice,
            })
        };
        let obligations = || goal.obligations.iter().map(|index| &problem.obligations[*index]);
        let lanes = obligations().filter_map(|it| {
            let ty = if let Subject::Lane { ty, .. } = it.subject { ty } else { Scalar::Int(g.width(it.before.bits)) };
            let terms = [it.before.bits, it.before.poison, it.after.bits, it.after.poison];
            (ty.width() <= 64 && g.reads(it.after.bits, Roles::PER_USE)).then(|| (ty, terms.map(&mut of_two)))
        });
        let lanes = Some(lanes.collect::<Vec<_>>()).filter(|lanes| problem.world.has_sets && !lanes.is_empty())?;
        let terms: Vec<Term> = lanes.iter().flat_map(|lane| lane.1).collect();
        let mut batch = Batch::new(g, &[problem.input_variables(), terms.clone()].concat(), ROWS);
        let mut sampler = Sampler::new(g, &terms);
        sampler.fill_inputs(problem, &mut batch);
        for var in batch.variables().to_vec() {
            let first = batch.get(var, 0);
            (1..ROWS).for_each(|row| batch.set(var, row, &first));
        }
        let roots = problem.world.roots.bounded().into_iter().flat_map(|(_, it)| [it.address, it.below, it.above]);
        let kept: FxHashSet<Term> = roots.chain(problem.world.sources().iter().map(|it| it.poison)).collect();
        let mut numbers = g.variables(&terms, Role::Input.set());
        numbers.retain(|var| !kept.contains(var) && g.width(*var) <= 64);
        let picked = g.any(obligations().map(|it| g.is_zero(it.before.bits)));
        let choices = g.variables(&terms, Roles::CHOICES);
        Some(Spread { problem, batch, sampler, lanes, picked, numbers, choices, trials: 0 })
    }

    /// Draws one input, and returns it if it seems to fail.
    pub fn trial(&mut self) -> Option<Input> {
        let (g, mut pools) = (&self.problem.graph, FxHashMap::<u32, [u64; POOL]>::default());
        self.trials += 1;
        for var in self.numbers.clone() {
            let value = self.draw(g.width(var), &mut pools);
            self.batch.words_mut(var).expect("it is narrow").fill(value);
        }
        let (sampled, row) = (self.problem.sampled_tables(), 8 * self.trials + 7);
        let tables = |_, table, key| sampled(row, table, key);
        let (mut known, mut missing) = (FxHashSet::default(), FxHashSet::default());
        for look in 0..=SECOND_LOOKS {
            self.choose(&mut pools);
            self.batch.run(ROWS, &tables);
            for (index, (ty, terms)) in self.lanes.iter().enumerate() {
                let [bits, poison, new_bits, new_poison] = terms.map(|term| self.batch.words(term));
                let value = |(bits, poison): (&u64, &u64)| (index, (*poison == 0).then(|| up_to_nans(*ty, *bits)));
                known.extend(bits.iter().zip(poison).map(value));
                missing.extend(new_bits.iter().zip(new_poison).map(value).filter(|_| look == 0));
            }
            missing.retain(|value| !known.contains(value) && !known.contains(&(value.0, None)));
            if missing.is_empty() {
                return None;
            }
        }
        Some(Sampler::input_under(self.problem, &mut self.batch, 0, &tables, Some(self.picked)))
    }

    /// An edge value or a small number, from the pool of its width.
    fn draw(&mut self, width: u32, pools: &mut FxHashMap<u32, [u64; POOL]>) -> u64 {
        let (sampler, format) = (&mut self.sampler, self.lanes[0].0.format().filter(|it| it.width() == width));
        if width == 1 {
            return sampler.next_word() & 1;
        }
        let kinds = if self.trials.is_multiple_of(3) { 16 } else { 2 };
        let mut member = || match (sampler.random.below(kinds), sampler.random.below(5) as i64 - 2) {
            (0, _) => sampler.word(width),
            (_, small) => format.map_or(small as u64 & word_mask(width), |format| format.round(small as f64)),
        };
        let pool = *pools.entry(width).or_insert_with(|| std::array::from_fn(|_| member()));
        *self.sampler.random.pick(&pool)
    }

    fn choose(&mut self, pools: &mut FxHashMap<u32, [u64; POOL]>) {
        for index in 0..self.choices.len() {
            let var = self.choices[index];
            let (width, bits) = (self.problem.graph.width(var), self.sampler.next_word());
            if width == 1 {
                (0..).zip(self.batch.words_mut(var).into_iter().flatten()).for_each(|(row, it)| *it = bits >> row & 1);
                continue;
            }
            for row in 0..ROWS {
                let value = Bits::new(width, self.draw(width, pools));
                self.batch.set(var, row, &value);
            }
        }
    }
}
