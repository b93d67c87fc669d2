//! The simple arithmetic that stands for elementary functions, in the runtime and in the [model](super::Model).

use laneproof_ir::Op;

/// What an elementary function is taken to be. Each rounds once, so a `half` may go through `float`.
#[derive(Clone, Copy)]
pub(super) enum StandIn {
    Times(f64),
    Binary(Op),
    Scale,
}

const UNARY: [&str; 15] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "exp2", "exp10", "log", "log2", "log10",
];

pub(super) fn elementary() -> impl Iterator<Item = (&'static str, StandIn)> {
    let unary = UNARY.into_iter().zip(1..).map(|(name, step)| (name, StandIn::Times(1.0 + f64::from(step) / 32.0)));
    unary.chain([("pow", StandIn::Binary(Op::FSub)), ("atan2", StandIn::Binary(Op::FDiv)), ("powi", StandIn::Scale)])
}
