//! Arithmetic as a compiler folds it: to nearest even, with denormals kept, and one NaN.

use crate::eval::{Step, Sym};
use laneproof_ir::family::Folded;
use laneproof_term::{FloatOp, Rounding};

pub fn lane(step: &Step, op: Folded, lanes: &[Sym]) -> Sym {
    let (g, format) = (step.g, step.to.format().expect("the result is a float"));
    let [a, b] = [lanes[0], lanes[1]].map(|lane| g.numeric(format, lane.bits));
    let (op, b) = match op {
        Folded::FoldAdd => (FloatOp::Add, b),
        Folded::FoldSub => (FloatOp::Add, g.negated(b)),
        Folded::FoldMul => (FloatOp::Mul, b),
        Folded::FoldDiv => (FloatOp::Div, b),
    };
    let number = g.arithmetic(op, format, Rounding::NearestEven, &[a, b]);
    let bits = g.with_nan(format, number, g.like(number, format.quiet_nan() as i64));
    Sym::new(bits, g.or(lanes[0].poison, lanes[1].poison))
}
