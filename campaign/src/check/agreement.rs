//! Holds the lifted instructions against the code that runs, which tests each row of the lifter that a function meets.
//!
//! Both may be right and still differ, where the IR leaves a later pass a choice: of a NaN, or under a flag.

use super::draws::Draws;
use super::execute::Execution;
use super::session::{Miss, Session, Tally};
use crate::error::Result;
use crate::native::{Edge, Model};
use laneproof_interp::{Class, Input, explain};
use laneproof_ir::{Flags, Function, Op};

const INPUTS: usize = 16;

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
        let drawn = Draws::new(&source.function, &source.plain, INPUTS).round(&source.oracle).unwrap_or_default();
        let inputs: Vec<Input> = drawn.into_iter().filter_map(|input| source.place(input, Edge::Upper)).collect();
        let are_defined = source.oracle.is_defined(&inputs);
        let defined = inputs.into_iter().zip(are_defined).filter_map(|(input, is_defined)| is_defined.then_some(input));
        let mut tally = Tally::default();
        session.round(&self.code.program, defined.collect(), &mut tally)?;
        let is_choice = |miss: &Miss| miss.class == Class::NanBits || flags_matter(&source, &miss.input);
        Ok(tally.misses.into_iter().find(|miss| !is_choice(miss)).map(|miss| miss.input))
    }
}
