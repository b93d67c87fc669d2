//! Checks refinement on batches of concrete inputs, with no solver.

use crate::engine::{After, Picks, Problem, Sampler, Stance, Subject, judge_problem};
use crate::term::{Batch, Roles, Term};
use crate::world::{cell_at, check_input, dynamic_flags, parts};
use crate::{Byte, Input, Mismatch, Object, Options, Value};
use laneproof_ir::{Bits, Function, Lane, Result};

const ROWS: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The after side's choices that were tried are all explained.
    Holds,
    /// The before side can have undefined behaviour.
    Vacuous,
    Fails(Mismatch),
    /// Neither an explanation nor the lack of one was found.
    Undecided,
}

/// What compiled code returned, and left in each of the input's objects.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation {
    pub lanes: Vec<Bits>,
    pub objects: Vec<Vec<u8>>,
}

impl Observation {
    pub(crate) fn memory(&self, objects: &[Object]) -> Vec<Object> {
        let object = |(object, bytes): (&Object, &Vec<u8>)| {
            Object::new(object.address, bytes.iter().map(|byte| Byte::Value(*byte)).collect())
        };
        objects.iter().zip(&self.objects).map(object).collect()
    }

    /// The addresses that held a plain value and now hold another.
    pub(crate) fn changes<'a>(&'a self, objects: &'a [Object]) -> impl Iterator<Item = u64> + 'a {
        objects.iter().zip(&self.objects).flat_map(|(object, bytes)| {
            let changed = |(offset, now): &(u64, &u8)| matches!(object.byte(*offset), Byte::Value(was) if was != **now);
            (0..).zip(bytes).filter(changed).map(|(offset, _)| object.address + offset)
        })
    }
}

/// One formula, built once, passes nearly every input. The rest are judged one by one.
pub struct Oracle {
    before: Function,
    after: Option<Function>,
    options: Options,
    problem: Problem,
    batch: Batch,
    sampler: Sampler,
    excused: Term,
    holds: Term,
    /// Where the before side stores.
    addresses: Vec<Term>,
    /// The variables of the bytes below and above each pointer.
    sizes: Vec<Vec<Term>>,
}

impl Oracle {
    pub fn new(before: &Function, after: &Function, options: &Options) -> Result<Oracle> {
        Oracle::against(before, Some(after), options)
    }

    /// An oracle for [`Oracle::check_observed`].
    pub fn for_observations(before: &Function, options: &Options) -> Result<Oracle> {
        Oracle::against(before, None, options)
    }

    fn against(before: &Function, after: Option<&Function>, options: &Options) -> Result<Oracle> {
        // The formula takes an undef input as wholly so; other inputs are judged one by one.
        let options = &Options { partly_undef_input: false, ..options.clone() };
        let problem = Problem::against(
            before,
            &after.map_or(After::Observed(None), After::Function),
            options,
            Stance::Generous,
            None,
        )?;
        let g = &problem.graph;
        let picks = Picks::of(g, Term::TRUE);
        let excused = g.any(problem.excuses[..problem.hazard_count].iter().map(|it| problem.excused(*it, &picks)));
        let holds = g.all(problem.goals().iter().map(|goal| problem.guessed(goal)));
        let addresses = problem.obligations.iter().filter_map(|obligation| match obligation.subject {
            Subject::Byte { address } if after.is_none() && !g.reads(address, Roles::CHOICES) => Some(address),
            _ => None,
        });
        let addresses: Vec<Term> = addresses.collect();
        let roots = [&[excused, holds], &addresses[..]].concat();
        let sizes =
            problem.world.extents.iter().map(|extent| g.variables(&[extent.below, extent.above], Roles::ALL)).collect();
        let (batch, sampler) = (Batch::new(g, &roots, ROWS), Sampler::new(g, &roots));
        let (before, after, options) = (before.clone(), after.cloned(), options.clone());
        Ok(Oracle { before, after, options, problem, batch, sampler, excused, holds, addresses, sizes })
    }

    /// Makes it try other choices of the after side from now on.
    pub fn reseed(&mut self, seed: u64) {
        self.sampler.state = seed;
    }

    /// The contested points that the functions touch.
    pub fn contested(&self) -> Vec<crate::Contested> {
        self.problem.contested()
    }

    /// An input that does not have the parameters' types is undecided.
    pub fn check(&mut self, inputs: &[Input]) -> Vec<Outcome> {
        inputs.chunks(ROWS).flat_map(|inputs| self.check_rows(inputs, &[])).collect()
    }

    /// Checks what compiled code did on each input. An input without an observation is vacuous or undecided.
    pub fn check_observed(&mut self, inputs: &[Input], observations: &[Observation]) -> Vec<Outcome> {
        let rest = |index: usize| observations.get(index * ROWS..).unwrap_or_default();
        inputs.chunks(ROWS).enumerate().flat_map(|(index, inputs)| self.check_rows(inputs, rest(index))).collect()
    }

    /// For each input, whether the before side is sure to have no undefined behaviour on it.
    pub fn is_defined(&mut self, inputs: &[Input]) -> Vec<bool> {
        let (problem, mut defined) = (&self.problem, Vec::with_capacity(inputs.len()));
        let hazards = &problem.excuses[..problem.hazard_count];
        if hazards.is_empty() {
            return vec![true; inputs.len()];
        }
        let takes_choices = hazards.iter().any(|hazard| problem.graph.reads(*hazard, Roles::CHOICES));
        for inputs in inputs.chunks(ROWS) {
            let is_loaded = self.load(inputs, &[]);
            self.batch.run(inputs.len(), &|row, _, address| cell_at(&inputs[row].objects, address));
            defined.extend(inputs.iter().enumerate().map(|(row, input)| match self.batch.words(self.excused)[row] {
                excused if is_loaded[row] && (excused == 1 || !takes_choices) => excused == 0,
                _ => crate::run::is_defined(&self.before, input, &self.options),
            }));
        }
        defined
    }

    fn check_rows(&mut self, inputs: &[Input], observations: &[Observation]) -> Vec<Outcome> {
        self.sampler.fill(&self.problem.graph, &mut self.batch, Roles::AFTER);
        let is_loaded = self.load(inputs, observations);
        self.batch.run(inputs.len(), &|row, memory, address| match (memory, observations.get(row)) {
            (1, Some(seen)) => {
                let place = crate::run::locate(&inputs[row].objects, address);
                place
                    .and_then(|(object, offset)| seen.objects.get(object)?.get(offset as usize))
                    .map_or(0, |byte| (*byte).into())
            }
            _ => cell_at(&inputs[row].objects, address),
        });
        let (excused, holds) = (self.batch.words(self.excused), self.batch.words(self.holds));
        let outcome = |(row, input): (usize, &Input)| {
            let seen = observations.get(row);
            let is_stored = |address| self.addresses.iter().any(|stored| self.batch.words(*stored)[row] == address);
            let after = match (&self.after, seen) {
                _ if is_loaded[row] && excused[row] == 1 => return Outcome::Vacuous,
                (None, None) => return Outcome::Undecided,
                (Some(after), _) => After::Function(after),
                (None, seen) => After::Observed(seen),
            };
            if is_loaded[row] && holds[row] == 1 && seen.is_none_or(|seen| seen.changes(&input.objects).all(is_stored))
            {
                return Outcome::Holds;
            }
            let problem = Problem::against(&self.before, &after, &self.options, Stance::Generous, Some(input));
            problem.map_or(Outcome::Undecided, |problem| judge_problem(&problem))
        };
        inputs.iter().enumerate().map(outcome).collect()
    }

    /// Puts the inputs into the batch, and returns which of them its variables can describe.
    fn load(&mut self, inputs: &[Input], observations: &[Observation]) -> Vec<bool> {
        let (g, world, batch) = (&self.problem.graph, &self.problem.world, &mut self.batch);
        let is_plain = |input: &Input| check_input(&self.before, input).is_ok() && !input.is_partly_undef();
        let mut is_loaded: Vec<bool> = inputs.iter().map(is_plain).collect();
        for (param, lane, argument) in world
            .args
            .iter()
            .enumerate()
            .flat_map(|(param, lanes)| (0..).zip(lanes).map(move |(lane, it)| (param, lane, it)))
        {
            let width = g.width(argument.bits);
            let sizes = argument.pointer.map_or(&[][..], |index| &self.sizes[index]);
            let flags = [argument.undef, argument.poison].map(|flag| g.var(flag).map(|_| flag));
            flags.iter().flatten().for_each(|flag| batch.words_mut(*flag).unwrap_or_default().fill(0));
            let mut column = vec![0; inputs.len()];
            for (row, input) in inputs.iter().enumerate() {
                match input.args.get(param).and_then(|lanes| lanes.get::<usize>(lane)).filter(|_| is_loaded[row]) {
                    Some(Value::Lane(Lane::Bits(bits))) if width <= 64 && sizes.is_empty() => {
                        column[row] = bits.low_word()
                    }
                    Some(value) => {
                        let (bits, [undef, poison, below, above]) = parts(value, &input.objects, width);
                        column[row] = bits.low_word();
                        batch.set(argument.bits, row, &bits);
                        for (flag, value) in flags.into_iter().zip([undef, poison]) {
                            flag.inspect(|flag| batch.set(*flag, row, &Bits::new(1, value)));
                            is_loaded[row] &= flag.is_some() || value == 0;
                        }
                        sizes
                            .iter()
                            .zip([below, above])
                            .for_each(|(var, size)| batch.set(*var, row, &Bits::new(width, size)));
                    }
                    None => {}
                }
            }
            if let Some(words) = batch.words_mut(argument.bits) {
                words[..column.len()].copy_from_slice(&column);
            }
        }
        for ((format, is_input), flags) in world.dynamic.borrow().iter() {
            for (row, input) in inputs.iter().enumerate() {
                let values = dynamic_flags(input.denormals_of(*format, *is_input));
                flags.iter().zip(values).for_each(|(flag, value)| batch.set(*flag, row, &Bits::from_bool(value)));
            }
        }
        for (row, seen) in observations.iter().enumerate().take(inputs.len()) {
            is_loaded[row] &=
                seen.lanes.iter().map(Bits::width).eq(self.problem.observed.iter().map(|var| g.width(*var)));
            self.problem
                .observed
                .iter()
                .zip(&seen.lanes)
                .filter(|_| is_loaded[row])
                .for_each(|(var, bits)| batch.set(*var, row, bits));
        }
        is_loaded
    }
}
