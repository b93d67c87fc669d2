//! Operations that tell how long vectors are.

use crate::eval::{Step, Sym};
use laneproof_ir::family::Length;

pub(super) fn lanes(step: &Step, op: Length) -> Vec<Sym> {
    let (g, width) = (step.g, step.to.width());
    let truncated = |number: u64| g.resize(false, g.word(64, number), width);
    match op {
        Length::VScale => vec![Sym::new(truncated(vscale(step)), g.truth(vscale(step).ilog2() >= width))],
        Length::StepVector => (0..step.inst.ty.lane_count() as u64).map(truncated).map(Sym::plain).collect(),
    }
}

pub(super) fn vscale(step: &Step) -> u64 {
    step.function.vscale.expect("a function runs only once its vscale is chosen").into()
}
