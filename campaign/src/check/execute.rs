//! Runs machine code on many inputs, and asks the interpreter whether the language allows each result.

use super::build::Code;
use super::{Checker, Failure, Verdict};
use crate::error::Result;
use crate::finding::shell_words;
use crate::native::{self, Edge, Fault, Program, Style, Unit};
use crate::process;
use laneproof_generator::{Inputs, Random, Values};
use laneproof_interp::{Class, Input, Observation, Options, Oracle, Outcome, Place};
use laneproof_ir::{Attrs, Bits, Effect, Function, Lane, Op};
use std::time::Instant;

/// Rounds grow from the first size to the last, so that a plain failure costs little.
const FIRST_ROUND: usize = 16;
const LARGEST_ROUND: usize = 2048;
/// After this many failing inputs, the search for a graver one ends.
const ENOUGH_FAILURES: usize = 16;
/// How many simpler inputs are tried.
const SIMPLIFYING_TRIES: usize = 48;

pub(super) struct Execution<'a> {
    pub checker: &'a Checker,
    pub options: &'a Options,
    pub function: &'a Function,
    pub code: &'a Code,
    pub row: usize,
    pub triple: &'a str,
}

/// An input on which the code went wrong.
#[derive(Clone)]
pub(super) struct Miss {
    input: Input,
    pub class: Class,
    place: Option<Place>,
    expected: String,
    obtained: String,
    returned: Option<Observation>,
}

#[derive(Default)]
pub(super) struct Tally {
    agreed: usize,
    undecided: usize,
    pub misses: Vec<Miss>,
    /// What the code needs and this machine lacks.
    lacking: Option<Fault>,
}

impl Execution<'_> {
    pub fn check(&self, hints: &[Input], notes: &mut Vec<String>) -> Result<Verdict> {
        // Machine code gets no undef or poison, and without them one batch tells which inputs are defined.
        let mut plain = self.options.clone();
        (plain.undef_input, plain.poison_input) = (false, false);
        let mut oracle = match Oracle::for_observations(self.function, &plain) {
            Ok(oracle) => oracle,
            Err(error) => return Ok(Verdict::Unsupported(error.message)),
        };
        notes.extend(oracle.contested().iter().map(|point| self.options.note_on(*point)));
        let verdict = self.search(&self.code.program, &mut oracle, hints, notes)?;
        let Verdict::Refuted(failure) = &verdict else { return Ok(verdict) };
        // A caller only moves bits, so its mistakes do not look like these.
        if matches!(failure.class, Class::ZeroSign | Class::Denormal) {
            return Ok(verdict);
        }
        // The compiler built the caller too. A failure is the function's only if it shows with another caller.
        let mut functions = vec![None; self.row];
        functions.push(Some(self.function));
        let unit =
            Unit { machine: self.code.machine, triple: self.triple, object: &self.code.object, functions: &functions };
        let Ok(other) = self.checker.linker.link(&self.checker.compiler, &unit, Style::Careful)? else {
            notes.push("no second caller could be built to confirm it".into());
            return Ok(verdict);
        };
        if self.miss_on(&other, &mut oracle, &failure.input)?.is_some() {
            return Ok(verdict);
        }
        notes.push("it failed under a caller that was built at -O0, and was run again under another".into());
        self.search(&other, &mut oracle, hints, notes)
    }

    fn search(
        &self,
        program: &Program,
        oracle: &mut Oracle,
        hints: &[Input],
        notes: &mut Vec<String>,
    ) -> Result<Verdict> {
        let alignment = native::alignment(self.function);
        let mut tally = Tally::default();
        for hint in hints.iter().filter(|hint| self.fits(hint)) {
            let placed =
                [Edge::Upper, Edge::Lower].into_iter().filter_map(|edge| native::place(hint.clone(), alignment, edge));
            self.round(program, oracle, placed.collect(), &mut tally)?;
            if !tally.misses.is_empty() {
                return self.conclude(program, oracle, tally, notes);
            }
        }
        let (start, settings) = (Instant::now(), &self.checker.settings);
        let (inputs, mut random) = (Inputs::new(&[self.function], Values::Plain), Random::from_seed(0));
        let wanted = if self.function.params.is_empty() { 1 } else { settings.inputs };
        let (mut drawn, cpu_at_start) = (0, process::thread_cpu_time());
        while drawn < wanted && !tally.is_conclusive() {
            if drawn > 0 && start.elapsed() > settings.budget.timeout {
                notes.push(format!("time ran out after {drawn} of {wanted} inputs"));
                break;
            }
            if tally.agreed > 0
                && settings.patience.is_some_and(|most| process::thread_cpu_time() - cpu_at_start > most)
            {
                break;
            }
            let size = (3 * drawn).clamp(FIRST_ROUND, LARGEST_ROUND).min(wanted - drawn);
            let edge = |index| if index % 4 == 3 { Edge::Lower } else { Edge::Upper };
            let round = (0..size).filter_map(|index| native::place(inputs.draw(&mut random), alignment, edge(index)));
            self.round(program, oracle, round.collect(), &mut tally)?;
            drawn += size;
        }
        self.conclude(program, oracle, tally, notes)
    }

    fn fits(&self, input: &Input) -> bool {
        laneproof_interp::run(self.function, input, self.options).is_ok()
    }

    /// False only where no input can make the function undefined.
    fn may_be_undefined(&self) -> bool {
        let function = self.function;
        let has_attributes = |attrs: &Attrs| *attrs != Attrs::default();
        let is_partial = |op: Op| op.effect() != Effect::Pure;
        function.params.iter().map(|param| &param.attrs).chain([&function.result_attrs]).any(has_attributes)
            || function
                .body
                .iter()
                .any(|inst| inst.has_effect() || is_partial(inst.op) || has_attributes(&inst.result_attrs))
    }

    /// Runs the inputs that the function is defined on, up to the first fault.
    pub fn round(
        &self,
        program: &Program,
        oracle: &mut Oracle,
        mut inputs: Vec<Input>,
        tally: &mut Tally,
    ) -> Result<()> {
        if self.may_be_undefined() {
            let mut is_defined = oracle.is_defined(&inputs).into_iter();
            inputs.retain(|_| is_defined.next() == Some(true));
        }
        let (observations, fault) = program.run(self.row, self.function, &inputs)?;
        let faulting = inputs.split_off(observations.len()).into_iter().next();
        let outcomes = oracle.check_observed(&inputs, &observations);
        for ((input, returned), outcome) in inputs.into_iter().zip(observations).zip(outcomes) {
            match outcome {
                Outcome::Holds => tally.agreed += 1,
                Outcome::Vacuous => {}
                Outcome::Undecided => tally.undecided += 1,
                Outcome::Fails(mismatch) => tally.misses.push(Miss {
                    input,
                    class: mismatch.class,
                    place: Some(mismatch.place),
                    expected: mismatch.expected,
                    obtained: mismatch.obtained,
                    returned: Some(returned),
                }),
            }
        }
        let is_defined = |input: &Input| {
            laneproof_interp::run(self.function, input, self.options).is_ok_and(|run| run.undefined.is_none())
        };
        match fault.zip(faulting.filter(is_defined)) {
            None => {}
            Some((fault @ (Fault::Missing(_) | Fault::Illegal), _)) => tally.lacking = Some(fault),
            Some((fault, input)) => tally.misses.push(Miss {
                input,
                class: if fault.concerns_memory() { Class::Memory } else { Class::UndefinedBehaviour },
                place: None,
                expected: "a return".into(),
                obtained: fault.to_string(),
                returned: None,
            }),
        }
        Ok(())
    }

    fn miss_on(&self, program: &Program, oracle: &mut Oracle, input: &Input) -> Result<Option<Miss>> {
        let mut tally = Tally::default();
        self.round(program, oracle, vec![input.clone()], &mut tally)?;
        Ok(tally.misses.pop())
    }

    fn conclude(
        &self,
        program: &Program,
        oracle: &mut Oracle,
        mut tally: Tally,
        notes: &mut Vec<String>,
    ) -> Result<Verdict> {
        tally.misses.sort_by_key(|miss| miss.class);
        for miss in tally.misses.iter().take(ENOUGH_FAILURES) {
            let simple = self.simplified(program, oracle, miss.clone())?;
            for input in [&simple.input, &miss.input] {
                program.restart();
                if let Some(miss) = self.miss_on(program, oracle, input)? {
                    return Ok(self.refuted(miss));
                }
            }
        }
        notes.extend(
            (tally.undecided > 0).then(|| format!("the interpreter could not decide {} more inputs", tally.undecided)),
        );
        Ok(match (tally.misses.first(), tally.lacking) {
            (Some(miss), _) => {
                Verdict::Unknown(format!("a failure ({}) that does not repeat in a new process", miss.class.name()))
            }
            (_, Some(Fault::Illegal)) => {
                let features = native::lacking(self.code.machine, &self.checker.compiler, self.function)?;
                let named = if features.is_empty() { String::new() } else { format!(" ({})", features.join(", ")) };
                Verdict::Unsupported(format!("{}{named}", Fault::Illegal))
            }
            (_, Some(lacking)) => Verdict::Unsupported(lacking.to_string()),
            _ if tally.agreed > 0 => Verdict::Tested(tally.agreed),
            _ if tally.undecided > 0 => Verdict::Unknown("the interpreter could decide no input".into()),
            _ => Verdict::Unknown("no input was found on which the function is defined".into()),
        })
    }

    /// Sets to zero the lanes that the failure does not need, halving the groups that it does.
    fn simplified(&self, program: &Program, oracle: &mut Oracle, mut miss: Miss) -> Result<Miss> {
        let params = self.function.params.iter().enumerate();
        let lanes = params.flat_map(|(param, it)| {
            it.ty.lane_types().into_iter().enumerate().map(move |(lane, ty)| (param, lane, ty))
        });
        let mut groups =
            std::collections::VecDeque::from([lanes.filter(|(_, _, ty)| !ty.is_pointer()).collect::<Vec<_>>()]);
        // Each try of a fault costs two processes, and of a hang some seconds.
        for _ in 0..if miss.returned.is_some() { SIMPLIFYING_TRIES } else { 0 } {
            let Some(group) = groups.pop_front() else { break };
            let mut input = miss.input.clone();
            group
                .iter()
                .for_each(|(param, lane, ty)| input.args[*param][*lane] = Lane::Bits(Bits::zero(ty.width())).into());
            match self.miss_on(program, oracle, &input)? {
                Some(simpler) if simpler.class == miss.class => miss = simpler,
                _ if group.len() > 1 => groups.extend(group.chunks(group.len().div_ceil(2)).map(<[_]>::to_vec)),
                _ => {}
            }
        }
        Ok(miss)
    }

    fn refuted(&self, miss: Miss) -> Verdict {
        let explanation = self.explanation(&miss);
        let Miss { input, class, place, expected, obtained, .. } = miss;
        let before = self.function.clone();
        Verdict::Refuted(Box::new(Failure {
            class,
            input,
            place,
            expected,
            obtained,
            explanation,
            before,
            after: None,
            output: String::new(),
        }))
    }

    fn explanation(&self, miss: &Miss) -> String {
        let result = self.function.result_type();
        let place = match miss.place {
            Some(Place::Lane { lane, .. }) if result.lane_count() > 1 => format!(" at lane {lane} of the result"),
            Some(Place::Lane { .. }) => " at the result".into(),
            Some(Place::Byte { object, offset }) => format!(" at byte {offset} of object {object}"),
            _ => String::new(),
        };
        let mut lines = vec![
            format!(
                "{}{place}: expected {}, obtained {}",
                miss.class.name().replace('-', " "),
                miss.expected,
                miss.obtained
            ),
            format!("input     {}", shell_words(&miss.input.to_arguments(self.function))),
        ];
        if let (Some(returned), Ok(run)) =
            (&miss.returned, laneproof_interp::run(self.function, &miss.input, self.options))
            && returned.lanes.len() > 1
        {
            let allowed: Vec<&str> = run.results.iter().flatten().map(|lane| lane.text.as_str()).collect();
            let obtained =
                returned.lanes.iter().zip(result.lane_types()).map(|(bits, ty)| Lane::Bits(bits.clone()).describe(ty));
            lines.push(format!("expected  <{}>", allowed.join(", ")));
            lines.push(format!("obtained  <{}>", obtained.collect::<Vec<_>>().join(", ")));
        }
        lines.join("\n") + "\n"
    }
}

impl Tally {
    fn is_conclusive(&self) -> bool {
        self.lacking.is_some()
            || self.misses.len() >= ENOUGH_FAILURES
            || self.misses.iter().any(|miss| miss.class <= Class::WrongValue)
    }
}
