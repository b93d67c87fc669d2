//! Checks refinement on batches of concrete inputs, with no solver.

use crate::engine::{After, Exists, Inputs, Picks, Problem, Sampler, Stance, Subject, Trouble, callees, exists};
use crate::input::locate;
use crate::random::Random;
use crate::run::if_defined;
use crate::world::{Table, cell_of, dynamic_flags, parts};
use crate::{Contested, ExpectedCall, Input, Mismatch, Observation, Options, Outcome, Value};
use laneproof_ir::{Bits, Function, Lane, Op, Result};
use laneproof_term::{Batch, Roles, Term};
use std::collections::BTreeSet;

const ROWS: usize = 128;

/// For straight-line code, one formula that is built once passes nearly every input. The rest are judged one by one.
pub struct Oracle {
    before: Function,
    after: Option<Function>,
    options: Options,
    formula: Option<Formula>,
    contested: BTreeSet<Contested>,
}

struct Formula {
    problem: Problem,
    batch: Batch,
    sampler: Sampler,
    excused: Term,
    holds: Term,
    /// Where the before side stores.
    addresses: Vec<Term>,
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
        // The formula takes an undef input as wholly so.
        let options = Options { partly_undef_input: false, ..options.clone() };
        let is_straight_line = before.is_straight_line() && after.is_none_or(Function::is_straight_line);
        // Of other functions it only shows what is unsupported, and a short run does that.
        let brief = Options { most_steps: if is_straight_line { options.most_steps } else { 2000 }, ..options.clone() };
        let other = after.map_or(After::Observed(None), After::Function);
        let problem = match Problem::against(before, &other, &brief, Stance::ForRefutation, Inputs::All) {
            Err(Trouble::TooLarge(_) | Trouble::Unbounded(_)) if !is_straight_line => None,
            problem => Some(problem?),
        };
        let contested = problem.iter().flat_map(Problem::contested).collect();
        // The formula has no variables but those of the arguments and their memory.
        let has_more =
            |it: &Function| it.body.iter().any(|inst| matches!(inst.op, Op::Address | Op::Alloca | Op::Call));
        let is_plain = is_straight_line && !has_more(before) && !after.is_some_and(has_more);
        let formula = problem.filter(|_| is_plain).and_then(|problem| Formula::of(problem, after.is_none()));
        Ok(Oracle { before: before.clone(), after: after.cloned(), options, formula, contested })
    }

    /// Makes it try other choices of the after side from now on.
    pub fn reseed(&mut self, seed: u64) {
        self.formula.iter_mut().for_each(|formula| formula.sampler.random.0 = seed);
    }

    /// The contested points that the functions touch.
    pub fn contested(&self) -> Vec<Contested> {
        self.contested.iter().copied().collect()
    }

    /// An input that does not have the parameters' types is undecided.
    pub fn check(&mut self, inputs: &[Input]) -> Vec<Outcome> {
        inputs.chunks(ROWS).flat_map(|inputs| self.check_rows(inputs, &[])).collect()
    }

    /// Checks what compiled code did on each input. An input without an observation is vacuous or undecided.
    /// Of the events, only calls are compared.
    pub fn check_observed(&mut self, inputs: &[Input], observations: &[Observation]) -> Vec<Outcome> {
        let rest = |index: usize| observations.get(index * ROWS..).unwrap_or_default();
        inputs.chunks(ROWS).enumerate().flat_map(|(index, inputs)| self.check_rows(inputs, rest(index))).collect()
    }

    /// How compiled code fails on an input on which nothing rounds. There the rewrite flags excuse nothing.
    pub fn fails_without_rounding(&self, input: &Input, seen: &Observation) -> Option<Mismatch> {
        match self.observing(input, Some(seen), Stance::WithoutRounding)?.judge() {
            Outcome::Fails(mismatch) => Some(mismatch),
            Outcome::Holds | Outcome::Vacuous | Outcome::Undecided => None,
        }
    }

    /// Whether compiled code is wrong if it faults on `input`, whatever is unconfirmed or unknown.
    pub fn forbids_a_fault(&self, input: &Input) -> bool {
        self.observing(input, None, Stance::ForRefutation).is_some_and(|problem| {
            let is_out = |excuse: &Term| matches!(exists(&problem.graph, *excuse), Exists::No);
            problem.cuts == [Term::FALSE; 2] && problem.excuses.iter().all(is_out)
        })
    }

    fn observing(&self, input: &Input, seen: Option<&Observation>, stance: Stance) -> Option<Problem> {
        Problem::against(&self.before, &After::Observed(seen), &self.options, stance, Inputs::One(input)).ok()
    }

    /// For each input, the calls that compiled code is to make. `None` unless the before side is
    /// [defined](Oracle::is_defined) on it, and real code can be given all that it asks for.
    pub fn expected_calls(&mut self, inputs: &[Input]) -> Vec<Option<Vec<ExpectedCall>>> {
        if self.formula.is_some() {
            return self.is_defined(inputs).into_iter().map(|is_defined| is_defined.then(Vec::new)).collect();
        }
        let calls =
            |input| if_defined(&self.before, input, &self.options, |machine| callees::expected(machine, input))?;
        inputs.iter().map(calls).collect()
    }

    /// `input` with callees that write to the memory that they can reach.
    pub fn with_writing_callees(&self, input: &Input, seed: u64) -> Input {
        let mut changed = input.clone();
        if_defined(&self.before, input, &self.options, |machine| {
            callees::scribble(machine, &mut changed, &mut Random(seed))
        });
        changed
    }

    /// For each input, whether the before side is sure to end with no undefined behaviour on it.
    pub fn is_defined(&mut self, inputs: &[Input]) -> Vec<bool> {
        let by_running = |input: &Input| crate::run::is_defined(&self.before, input, &self.options);
        let Some(formula) = &mut self.formula else { return inputs.iter().map(by_running).collect() };
        let hazards = &formula.problem.excuses[..formula.problem.hazard_count];
        if hazards.is_empty() {
            return vec![true; inputs.len()];
        }
        let takes_choices = hazards.iter().any(|hazard| formula.problem.graph.reads(*hazard, Roles::CHOICES));
        let mut defined = Vec::with_capacity(inputs.len());
        for inputs in inputs.chunks(ROWS) {
            let is_loaded = formula.run(&self.before, inputs, &[]);
            defined.extend(inputs.iter().enumerate().map(|(row, input)| {
                match formula.batch.words(formula.excused)[row] {
                    excused if is_loaded[row] && (excused == 1 || !takes_choices) => excused == 0,
                    _ => by_running(input),
                }
            }));
        }
        defined
    }

    fn check_rows(&mut self, inputs: &[Input], observations: &[Observation]) -> Vec<Outcome> {
        let quick = self.formula.as_mut().map(|formula| formula.outcomes(&self.before, inputs, observations));
        let outcome = |(row, input): (usize, &Input)| {
            let (quick, seen) = (quick.as_ref().and_then(|outcomes| outcomes[row].clone()), observations.get(row));
            let after = match (&self.after, seen, quick) {
                (.., Some(Outcome::Vacuous)) => return Outcome::Vacuous,
                (None, None, _) => return Outcome::Undecided,
                (.., Some(outcome)) => return outcome,
                (Some(after), ..) => After::Function(after),
                (None, seen, None) => After::Observed(seen),
            };
            let judged = |stance| Problem::against(&self.before, &after, &self.options, stance, Inputs::One(input));
            let Ok(problem) = judged(Stance::ForRefutation) else { return Outcome::Undecided };
            self.contested.extend(problem.contested());
            problem.judge()
        };
        inputs.iter().enumerate().map(outcome).collect()
    }
}

impl Formula {
    /// `None` if the problem has more to it than arguments and the memory behind them.
    fn of(problem: Problem, is_observed: bool) -> Option<Formula> {
        let (g, is_plain) =
            (&problem.graph, |table: &Table| matches!(table, Table::Cells { event: None, .. } | Table::Observed));
        if !problem.world.tables().iter().all(is_plain) {
            return None;
        }
        let picks = Picks::of(g, Term::TRUE);
        let excused = g.any(problem.excuses[..problem.hazard_count].iter().map(|it| problem.excused(*it, &picks)));
        let holds = g.all(problem.goals().iter().map(|goal| problem.guessed(goal)));
        let addresses = problem.obligations.iter().filter_map(|obligation| match obligation.subject {
            Subject::Memory { place, .. } if is_observed && !g.reads(place.address, Roles::CHOICES) => {
                Some(place.address)
            }
            _ => None,
        });
        let addresses: Vec<Term> = addresses.collect();
        let roots = [&[excused, holds], &addresses[..]].concat();
        let (batch, sampler) = (Batch::new(g, &roots, ROWS), Sampler::new(g, &roots));
        Some(Formula { problem, batch, sampler, excused, holds, addresses })
    }

    /// The outcome of each input that the formula settles.
    fn outcomes(&mut self, before: &Function, inputs: &[Input], observations: &[Observation]) -> Vec<Option<Outcome>> {
        self.sampler.fill(&self.problem.graph, &mut self.batch, Roles::AFTER);
        let is_loaded = self.run(before, inputs, observations);
        let (excused, holds) = (self.batch.words(self.excused), self.batch.words(self.holds));
        let outcome = |row: usize| {
            let is_stored =
                |address: &u64| self.addresses.iter().any(|stored| self.batch.words(*stored)[row] == *address);
            let is_tidy = || observations.get(row).is_none_or(|seen| seen.changed.iter().all(is_stored));
            match is_loaded[row] {
                true if excused[row] == 1 => Some(Outcome::Vacuous),
                true if holds[row] == 1 && is_tidy() => Some(Outcome::Holds),
                _ => None,
            }
        };
        (0..inputs.len()).map(outcome).collect()
    }

    /// Evaluates the batch on the inputs, and returns which of them its variables can describe.
    fn run(&mut self, before: &Function, inputs: &[Input], observations: &[Observation]) -> Vec<bool> {
        let (is_loaded, tables) = (self.load(before, inputs, observations), self.problem.world.tables());
        self.batch.run(inputs.len(), &|row, table, address| {
            let (objects, table) = (&inputs[row].objects, &tables[table as usize]);
            let space = if let Table::Cells { space, .. } = table { *space } else { 0 };
            let Some((object, offset)) = locate(objects, space, address) else { return 0 };
            match observations.get(row).filter(|_| *table == Table::Observed) {
                Some(seen) => {
                    seen.objects.get(object).and_then(|it| it.get(offset as usize)).map_or(0, |it| (*it).into())
                }
                None => cell_of(objects[object].byte(offset)),
            }
        });
        is_loaded
    }

    fn load(&mut self, before: &Function, inputs: &[Input], observations: &[Observation]) -> Vec<bool> {
        let (g, world, batch) = (&self.problem.graph, &self.problem.world, &mut self.batch);
        let is_plain = |input: &Input| input.check(before).is_ok() && !input.is_partly_undef();
        let mut is_loaded: Vec<bool> = inputs.iter().map(is_plain).collect();
        for (param, lane, argument) in world
            .args
            .iter()
            .enumerate()
            .flat_map(|(param, lanes)| (0..).zip(lanes).map(move |(lane, it)| (param, lane, it)))
        {
            let width = g.width(argument.bits);
            let sizes: Vec<Term> = argument
                .root
                .map(|root| world.roots.get(root))
                .into_iter()
                .flat_map(|it| [it.below, it.above])
                .collect();
            let flags = [argument.undef, argument.poison].map(|flag| g.var(flag).map(|_| flag));
            flags.iter().flatten().for_each(|flag| batch.words_mut(*flag).unwrap_or_default().fill(0));
            let mut column = vec![0; inputs.len()];
            for (row, input) in inputs.iter().enumerate() {
                match input.args.get(param).and_then(|lanes| lanes.get::<usize>(lane)).filter(|_| is_loaded[row]) {
                    Some(Value::Lane(Lane::Bits(bits))) if width <= 64 && sizes.is_empty() => {
                        column[row] = bits.low_word()
                    }
                    Some(value) => {
                        let (bits, [undef, poison, below, above]) = parts(value, input, width);
                        is_loaded[row] &= sizes.is_empty() || bits.is_zero() || matches!(value, Value::Pointer { .. });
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
