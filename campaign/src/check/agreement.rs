//! Holds the lifted instructions against the code that runs, which tests each row of the lifter that a function meets.
//!
//! Both may be right and still differ, where the IR leaves a later pass a choice: of a NaN, or under a flag.

use super::draws::Draws;
use super::execute::Execution;
use super::session::{Miss, Session, Tally};
use crate::error::Result;
use crate::native::{Edge, Model};
use crate::process::thread_cpu_time;
use laneproof_interp::{Class, Input, explain};
use laneproof_ir::{Denormals, Flags, Function, Op, Scalar};
use std::time::Duration;

/// The inputs of each round.
const ROUNDS: [usize; 3] = [1, 3, 12];
/// No round starts after this much CPU time. Arbitrary bits make the interpreter search on each input.
const PATIENCE: Duration = Duration::from_millis(1);

/// A later pass may swap the operands of these, and so change which NaN they give.
const SWAPPED: [Op; 3] = [Op::FAdd, Op::FMul, Op::Fma];

/// Whether what the `source` does on `input` rests on a flag.
fn rests_on_a_flag(source: &Session, input: &Input) -> bool {
    let mut bare = source.function.clone();
    bare.body.iter_mut().for_each(|inst| inst.flags = Flags::NONE);
    source.function.body.iter().any(|inst| !(inst.flags & Flags::FAST).is_empty())
        || !matches!(explain(&bare, &source.function, input, &source.plain), Ok(None))
}

/// Whether what the `lifted` instructions do on `input` rests on the NaN of one that may be [`SWAPPED`].
fn rests_on_a_nan(lifted: &Session, input: &Input) -> bool {
    let mut strict = lifted.function.clone();
    strict.body.iter_mut().filter(|inst| SWAPPED.contains(&inst.op)).for_each(|inst| inst.flags |= Flags::NNAN);
    strict != lifted.function && !matches!(explain(&lifted.function, &strict, input, &lifted.plain), Ok(None))
}

/// Whether the result may come back as packed bits in memory. The compiler's caller unpacks those, rightly or not.
fn may_return_packed(lifted: &Function) -> bool {
    let is_packed = |lane: Scalar| !lane.width().is_multiple_of(8);
    lifted.result_type().element().is_some_and(is_packed) && lifted.body.iter().any(|inst| inst.op == Op::Alloca)
}

impl Execution<'_> {
    /// The `lifted` instructions as a model of the code. `None` if they would run in another mode than the function, as
    /// where only they use a format that flushes.
    pub fn model_of(&self, lifted: &Function) -> Option<Model> {
        let register = |function| (self.code.machine.control_register)(function, Denormals::Kept);
        (register(lifted) == register(&self.model.function)).then(|| Model::exactly(lifted))
    }

    /// An input on which the code does what its `lifted` instructions cannot.
    pub fn disagreement(&self, lifted: &Function) -> Result<Option<Input>> {
        let body = &self.model.linked.body;
        // The callees that run are stubs and stand-ins.
        if body.iter().any(|inst| inst.op == Op::Call) || self.model.open_question.is_some() {
            return Ok(None);
        }
        let (Some(model), vscale) = (self.model_of(lifted), self.lengths()[0]) else { return Ok(None) };
        let sessions = (self.session(vscale), Execution { model: &model, ..*self }.session(vscale));
        let (Ok(mut source), Ok(mut session)) = sessions else { return Ok(None) };
        let mut drawn =
            Draws::new(&source.function, &source.plain, ROUNDS.iter().sum()).round(&source.oracle).unwrap_or_default();
        let drawn_count = drawn.len();
        // The first inputs would be much alike for all functions.
        drawn.rotate_left(lifted.body.len().checked_rem(drawn_count).unwrap_or(0));
        let inputs: Vec<Input> = drawn.into_iter().filter_map(|input| source.place(input, Edge::Upper)).collect();
        let are_defined = source.oracle.is_defined(&inputs);
        let mut defined =
            inputs.into_iter().zip(are_defined).filter_map(|(input, is_defined)| is_defined.then_some(input));
        let (mut tally, start) = (Tally::default(), thread_cpu_time());
        for size in ROUNDS.into_iter().take_while(|_| thread_cpu_time() - start < PATIENCE) {
            session.round(&self.code.program, defined.by_ref().take(size).collect(), &mut tally)?;
        }
        if tally.misses.is_empty() || may_return_packed(lifted) {
            return Ok(None);
        }
        let is_choice = |miss: &Miss| {
            miss.class == Class::NanBits
                || rests_on_a_flag(&source, &miss.input)
                || rests_on_a_nan(&session, &miss.input)
        };
        Ok(tally.misses.into_iter().find(|miss| !is_choice(miss)).map(|miss| miss.input))
    }
}
