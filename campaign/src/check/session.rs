//! The runs of one function's machine code at one vector length.

use super::draws::{SLOW_ROUND, may_be_rewritten};
use super::{Failure, Verdict};
use crate::backend::Machine;
use crate::error::Result;
use crate::finding::shell_words;
use crate::native::{Edge, Fault, Model, Placer, Program};
use laneproof_interp::{Class, Input, Mismatch, Observation, Options, Oracle, Outcome, Place};
use laneproof_ir::{Bits, Function, Lane};
use std::collections::VecDeque;

/// How many simpler inputs are tried.
const SIMPLIFYING_TRIES: usize = 48;

pub(super) struct Session<'a> {
    model: &'a Model,
    row: usize,
    /// With its stand-ins, at this length.
    pub function: Function,
    /// Machine code gets no undef or poison, and without them one batch tells which inputs are defined.
    pub plain: Options,
    pub oracle: Oracle,
    placer: Placer,
    may_be_rewritten: bool,
    is_emulated: bool,
}

/// An input on which the code went wrong.
#[derive(Clone)]
pub(super) struct Miss {
    pub input: Input,
    pub class: Class,
    place: Option<Place>,
    expected: String,
    obtained: String,
    returned: Option<Observation>,
}

#[derive(Default)]
pub(super) struct Tally {
    pub agreed: usize,
    pub undecided: usize,
    pub misses: Vec<Miss>,
    /// What the code needs and this machine lacks.
    pub lacking: Option<Fault>,
}

fn at_length(function: &Function, vscale: Option<u32>) -> laneproof_ir::Result<Function> {
    vscale.map_or_else(|| Ok(function.clone()), |vscale| function.at_vscale(vscale))
}

/// What the interpreter makes of one observation. The rewrite flags excuse any value, unless nothing rounds.
fn mismatch(oracle: &Oracle, outcome: Outcome, seen: Option<(&Input, &Observation)>) -> Option<Mismatch> {
    match outcome {
        Outcome::Fails(mismatch) => Some(mismatch),
        Outcome::Holds | Outcome::Vacuous | Outcome::Undecided => {
            seen.and_then(|(input, seen)| oracle.fails_without_rounding(input, seen))
        }
    }
}

impl<'a> Session<'a> {
    pub fn new(
        machine: &Machine,
        row: usize,
        model: &'a Model,
        options: &Options,
        vscale: Option<u32>,
    ) -> laneproof_ir::Result<Self> {
        let mut plain = options.clone();
        (plain.undef_input, plain.poison_input) = (false, false);
        let function = at_length(&model.function, vscale)?;
        Ok(Session {
            model,
            row,
            oracle: Oracle::for_observations(&function, &plain)?,
            placer: Placer::new(machine, &function),
            may_be_rewritten: may_be_rewritten(&function),
            is_emulated: machine.host.is_none(),
            function,
            plain,
        })
    }

    pub fn place(&self, mut input: Input, edge: Edge) -> Option<Input> {
        input.vscale = self.function.vscale;
        self.placer.place(input, edge)
    }

    /// An input from elsewhere against each guard page; nothing if it is not one of this function at this length.
    pub fn at_both_edges(&self, input: &Input) -> Vec<Input> {
        let fits = input.vscale.is_none_or(|own| Some(own) == self.function.vscale)
            && laneproof_interp::run(&self.function, input, &self.plain).is_ok();
        [Edge::Upper, Edge::Lower]
            .into_iter()
            .filter(|_| fits)
            .filter_map(|edge| self.place(input.clone(), edge))
            .collect()
    }

    /// Runs the placed inputs on which the function ends and is defined, up to the first fault.
    pub fn round(&mut self, program: &Program, inputs: Vec<Input>, tally: &mut Tally) -> Result<()> {
        let tries_exact = self.may_be_rewritten && inputs.len() <= SLOW_ROUND;
        let inputs: Vec<Input> = inputs.into_iter().filter_map(|input| program.bind(&self.function, input)).collect();
        let (expected, can_play) = (self.oracle.expected_calls(&inputs), program.can_play(&self.function));
        let cases = inputs.into_iter().zip(expected).filter_map(|(input, calls)| Some((input, calls?)));
        let (mut inputs, calls): (Vec<_>, Vec<_>) = cases.filter(|(_, calls)| can_play(calls)).unzip();
        let (observations, fault) = program.run(self.row, &self.function, &inputs, &calls)?;
        let faulting = inputs.split_off(observations.len()).into_iter().next();
        let outcomes = self.oracle.check_observed(&inputs, &observations);
        for ((input, returned), outcome) in inputs.into_iter().zip(observations).zip(outcomes) {
            let holds = outcome == Outcome::Holds;
            match mismatch(&self.oracle, outcome, tries_exact.then_some((&input, &returned))) {
                None if holds => tally.agreed += 1,
                None => tally.undecided += 1,
                Some(Mismatch { class, place, expected, obtained, .. }) => tally.misses.push(Miss {
                    input,
                    class,
                    place: Some(place),
                    expected,
                    obtained,
                    returned: Some(returned),
                }),
            }
        }
        match fault.zip(faulting) {
            None => {}
            Some((fault @ (Fault::Missing(_) | Fault::Illegal), _)) => tally.lacking = Some(fault),
            // The driver catches the code's own faults, so it is the emulator that has ended.
            Some((Fault::Died, _)) if self.is_emulated => tally.lacking = Some(Fault::Illegal),
            Some((_, input)) if !self.oracle.forbids_a_fault(&input) => tally.undecided += 1,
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

    pub fn miss_on(&mut self, program: &Program, input: &Input) -> Result<Option<Miss>> {
        let mut tally = Tally::default();
        self.round(program, vec![input.clone()], &mut tally)?;
        Ok(tally.misses.pop())
    }

    /// What may explain `miss`, other than a fault of the compiler.
    pub fn open_question_about(&self, miss: &Miss) -> Option<String> {
        let Some(name) = self.model.replaced.first().filter(|_| self.model.open_question.is_none()) else {
            return self.model.open_question.clone();
        };
        let fails_without_stand_ins = || {
            let mut oracle =
                Oracle::for_observations(&at_length(&self.model.linked, self.function.vscale).ok()?, &self.plain)
                    .ok()?;
            let Some(seen) = &miss.returned else { return Some(oracle.forbids_a_fault(&miss.input)) };
            let outcome = oracle.check_observed(std::slice::from_ref(&miss.input), std::slice::from_ref(seen)).pop()?;
            Some(mismatch(&oracle, outcome, self.may_be_rewritten.then_some((&miss.input, seen))).is_some())
        };
        (fails_without_stand_ins() != Some(true)).then(|| format!("what @{name} does"))
    }

    /// Sets to zero the lanes that the failure does not need, halving the groups that it does.
    pub fn simplified(&mut self, program: &Program, mut miss: Miss) -> Result<Miss> {
        let params = self.function.params.iter().enumerate();
        let lanes = params.flat_map(|(param, it)| {
            it.ty.lane_types().into_iter().enumerate().map(move |(lane, ty)| (param, lane, ty))
        });
        let mut groups = VecDeque::from([lanes.filter(|(_, _, ty)| !ty.is_pointer()).collect::<Vec<_>>()]);
        // Each try of a fault costs two processes, and of a hang some seconds.
        for _ in 0..if miss.returned.is_some() { SIMPLIFYING_TRIES } else { 0 } {
            let Some(group) = groups.pop_front() else { break };
            let mut input = miss.input.clone();
            group
                .iter()
                .for_each(|(param, lane, ty)| input.args[*param][*lane] = Lane::Bits(Bits::zero(ty.width())).into());
            match self.miss_on(program, &input)? {
                Some(simpler) if simpler.class == miss.class => miss = simpler,
                _ if group.len() > 1 => groups.extend(group.chunks(group.len().div_ceil(2)).map(<[_]>::to_vec)),
                _ => {}
            }
        }
        Ok(miss)
    }

    pub fn refuted(&self, miss: Miss) -> Verdict {
        let explanation = self.explanation(&miss);
        let Miss { input, class, place, expected, obtained, .. } = miss;
        let before = at_length(&self.model.linked, self.function.vscale).expect("it has the types of its model");
        let (after, output) = Default::default();
        Verdict::Refuted(Box::new(Failure {
            class,
            input,
            place,
            expected,
            obtained,
            explanation,
            before,
            after,
            output,
        }))
    }

    fn explanation(&self, miss: &Miss) -> String {
        let result = self.function.result_type();
        let place = match &miss.place {
            Some(Place::Lane { lane, .. }) if result.lane_count() > 1 => format!(" at lane {lane} of the result"),
            Some(Place::Lane { .. }) => " at the result".into(),
            Some(Place::Byte { object, offset }) => format!(" at byte {offset} of object {object}"),
            Some(Place::Event { number, part }) if part.is_empty() => format!(" at event {number}"),
            Some(Place::Event { number, part }) => format!(" at {part} in event {number}"),
            Some(Place::Line(_)) | None => String::new(),
        };
        let class = miss.class.name().replace('-', " ");
        let mut lines = vec![
            format!("{class}{place}: expected {}, obtained {}", miss.expected, miss.obtained),
            format!("input     {}", shell_words(&miss.input.to_arguments(&self.function))),
        ];
        if let (Some(returned), Some(Place::Lane { .. })) = (&miss.returned, &miss.place)
            && returned.lanes.len() > 1
            && let Ok(run) = laneproof_interp::run(&self.function, &miss.input, &self.plain)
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
