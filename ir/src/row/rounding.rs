//! Which of the targets' operations depend on the rounding mode.

use crate::formula::Builder;
use crate::{Constant, Freedom, Function, Inst, Op, Operand};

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
