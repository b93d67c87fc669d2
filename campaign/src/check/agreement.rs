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
use laneproof_ir::{Flags, Function, Op};
use std::time::Duration;

/// The inputs of each round.
const ROUNDS: [usize; 3] = [1, 3, 12];
/// No round starts after this much CPU time. Arbitrary bits make the interpreter search on each input.
const PATIENCE: Duration = Duration::from_millis(1);

/// Whether the flags of the function may allow other results on `input` than it has without them.
fn flags_matter(session: &Session, input: &Input) -> bool {
    let mut bare = session.function.clone();
    bare.body.iter_mut().for_each(|inst| inst.flags = Flags::NONE);
    let is_fast = |flags: Flags| !(flags & Flags::FAST).is_empty();
    session.function.body.iter().any(|inst| is_fast(inst.flags))
        || !matches!(explain(&bare, &session.function, input, &session.plain), Ok(None))
}

impl Execution<'_> {
    /// An input on which the code does what its `lifted` instructions cannot.
    pub fn disagreement(&self, lifted: &Function) -> Result<Option<Input>> {
        let body = &self.model.linked.body;
        // The callees that run are stubs and stand-ins.
        if body.iter().any(|inst| inst.op == Op::Call) || self.model.doubt.is_some() {
            return Ok(None);
        }
        let (model, vscale) = (Model::exactly(lifted), self.lengths()[0]);
        let sessions = (Session::new(self, vscale), Session::new(&Execution { model: &model, ..*self }, vscale));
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
        let is_choice = |miss: &Miss| miss.class == Class::NanBits || flags_matter(&source, &miss.input);
        Ok(tally.misses.into_iter().find(|miss| !is_choice(miss)).map(|miss| miss.input))
    }
}
