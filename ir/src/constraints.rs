//! What a constrained intrinsic states about the floating-point environment.

use crate::formula::Builder;
use crate::{Constant, Freedom, Function, Inst, Op, Operand};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    #[default]
    NearestEven,
    NearestAway,
    TowardZero,
    Up,
    Down,
}

impl Rounding {
    pub const ALL: [Rounding; 5] =
        [Rounding::NearestEven, Rounding::NearestAway, Rounding::TowardZero, Rounding::Up, Rounding::Down];

    /// What follows `round.` in LLVM IR.
    pub fn name(self) -> &'static str {
        ["tonearest", "tonearestaway", "towardzero", "upward", "downward"][self as usize]
    }

    pub fn named(name: &str) -> Option<Rounding> {
        Rounding::ALL.into_iter().find(|rounding| rounding.name() == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exceptions {
    Ignore,
    /// They may be dropped, but not added.
    MayTrap,
    Strict,
}

impl Exceptions {
    pub const ALL: [Exceptions; 3] = [Exceptions::Ignore, Exceptions::MayTrap, Exceptions::Strict];

    /// What follows `fpexcept.` in LLVM IR.
    pub fn name(self) -> &'static str {
        ["ignore", "maytrap", "strict"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Constraints {
    /// The mode that is promised to be in force. `None` for `round.dynamic`, and where none is stated.
    pub rounding: Option<Rounding>,
    pub exceptions: Exceptions,
}

impl Function {
    /// Whether `inst` is a target's operation that may obey the rounding mode. Its meaning rounds to nearest.
    pub fn rounds_on_hardware(&self, inst: &Inst) -> bool {
        let Op::Row(row) = inst.op else { return inst.op.is_target_specific() && rounds(inst.op) };
        let mut steps = Function::new(&row.name);
        let operand = |arg: &Operand| match arg.constant() {
            Some(constant) => Constant { ty: constant.ty.fixed(), lanes: constant.lanes.clone() }.into(),
            None => steps.add_param("", self.type_of(arg).fixed()),
        };
        let operands: Vec<Operand> = inst.args.iter().map(operand).collect();
        let mut builder = Builder::new(steps);
        let is_expanded = row.expand(&mut builder, &operands, &inst.ty.fixed()).is_ok();
        let steps = &builder.function;
        !is_expanded || steps.body.iter().any(|step| rounds(step.op) || steps.rounds_on_hardware(step))
    }
}

/// In a row, `roundeven` also stands for rounding to an integer in the mode that is in force.
fn rounds(op: Op) -> bool {
    op.freedom() == Freedom::Rounds
        || matches!(op, Op::RoundEven | Op::Rint | Op::NearbyInt | Op::LRint | Op::SIToFP | Op::UIToFP)
}
