//! A formula once it is parsed. Every name in it is resolved.

use super::lanes::Move;
use crate::row::Row;
use crate::{Flags, Op, Predicate, Scalar};

#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub(super) operand_count: usize,
    /// Each step uses only earlier ones.
    pub(super) steps: Vec<Step>,
    pub(super) results: Vec<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Term {
    Operand(usize),
    Step(usize),
    /// The lane width of the first operand.
    Width,
    Int(i64),
    Float(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    pub callee: Callee,
    pub args: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Callee {
    Operation { op: Op, flags: Flags, predicate: Predicate, lane: Option<LaneType> },
    Helper(&'static Formula),
    Resize { extend: Op, lane: LaneType },
    Bits { low: u32, lane: LaneType },
    Row(&'static Row),
    Move(Move),
    Splat,
    Lookup,
    Join,
    Parts(Scalar),
    Member(u32),
    Arbitrary,
    Word,
}

/// The lanes of a step's result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum LaneType {
    Exactly(Scalar),
    /// Twice as wide as those of the step's operand.
    Wide,
    OfFirstOperand,
    OfResult,
}

impl Formula {
    pub fn operand_count(&self) -> usize {
        self.operand_count
    }

    pub fn result_count(&self) -> usize {
        self.results.len()
    }
}
