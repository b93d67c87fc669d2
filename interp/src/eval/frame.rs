//! The values of one call of a function, and which of them were used before.

use super::choices::Choices;
use super::value::Sym;
use laneproof_ir::{Function, Operand};
use laneproof_term::Rewrites;
use std::cell::Cell;
use std::ops::Range;

/// How the lanes of a value share per-use choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sharing {
    None,
    /// A use of one lane is a use of all.
    AmongLanes,
    /// All uses see the same choices.
    AmongUses,
}

/// The lanes of a parameter or instruction.
#[derive(Clone)]
pub struct Binding {
    pub lanes: Vec<Sym>,
    pub sharing: Sharing,
    is_used: Vec<Cell<bool>>,
}

impl Binding {
    pub fn new(lanes: Vec<Sym>, sharing: Sharing) -> Binding {
        Binding { is_used: vec![Cell::new(false); lanes.len()], lanes, sharing }
    }

    /// A value whose choices something else has too, so that even its first use copies them.
    pub fn used(lanes: Vec<Sym>, sharing: Sharing) -> Binding {
        Binding { is_used: vec![Cell::new(true); lanes.len()], lanes, sharing }
    }
}

pub struct Frame<'f> {
    pub function: &'f Function,
    pub params: Vec<Binding>,
    /// What each instruction gave when it last ran.
    pub values: Vec<Option<Binding>>,
}

impl<'f> Frame<'f> {
    pub fn new(function: &'f Function, params: Vec<Binding>) -> Self {
        Frame { function, params, values: vec![None; function.body.len()] }
    }

    fn binding(&self, operand: &Operand) -> Option<&Binding> {
        match operand {
            Operand::Param(index) => Some(&self.params[*index]),
            Operand::Inst(index) => Some(self.values[*index].as_ref().expect("a definition dominates its uses")),
            Operand::Const(_) => None,
        }
    }

    /// How the lanes of one use of `operand` share choices.
    pub fn sharing(&self, operand: &Operand) -> Sharing {
        self.binding(operand).map_or(Sharing::None, |binding| binding.sharing.min(Sharing::AmongLanes))
    }

    /// One use of a whole operand.
    pub fn read(&self, choices: &Choices, operand: &Operand) -> Vec<Sym> {
        self.read_lanes(choices, operand, 0..self.function.type_of(operand).lane_count())
    }

    /// One use of some lanes. The first use has the value's own per-use choices, and later ones get new ones.
    pub fn read_lanes(&self, choices: &Choices, operand: &Operand, lanes: Range<usize>) -> Vec<Sym> {
        let Some(binding) = self.binding(operand) else {
            let constant = operand.constant().expect("only constants are not bound");
            let types = if constant.ty.element().is_some() { Vec::new() } else { constant.ty.lane_types() };
            let ty = |index: usize| constant.ty.element().unwrap_or_else(|| types[index]);
            return lanes.map(|index| choices.literal(ty(index), &constant.lanes[index])).collect();
        };
        let all_were_used =
            binding.sharing == Sharing::AmongLanes && !lanes.is_empty() && binding.is_used[0].replace(true);
        let mut copies = Rewrites::default();
        let lane = |index: usize| {
            let was_used = all_were_used || binding.sharing == Sharing::None && binding.is_used[index].replace(true);
            if was_used { choices.reused(binding.lanes[index], &mut copies) } else { binding.lanes[index] }
        };
        lanes.map(lane).collect()
    }
}
