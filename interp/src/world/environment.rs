//! The floating-point environment of a `strictfp` function.

use super::World;
use laneproof_ir::{Exceptions, Function, Rounding};
use laneproof_term::{Graph, Role, Term};
use std::cell::OnceCell;

/// A mode is its place in [`Rounding::ALL`].
pub const ROUNDING_BITS: u32 = 3;

pub struct Environment {
    /// The before side may start in any rounding mode.
    pub is_strict: bool,
    /// Nothing in the before side says that exceptions are ignored, or something says that they are not.
    pub sees_exceptions: bool,
    /// The mode at the start, if it mattered and no input gave it.
    pub rounding: OnceCell<Term>,
}

impl Environment {
    pub fn of(before: &Function) -> Environment {
        let ignores =
            || before.body.iter().filter_map(|inst| inst.constraints).map(|it| it.exceptions == Exceptions::Ignore);
        let only_ignores = ignores().any(|ignores| ignores) && ignores().all(|ignores| ignores);
        Environment {
            is_strict: before.is_strict,
            sees_exceptions: before.is_strict && !only_ignores,
            rounding: OnceCell::new(),
        }
    }
}

impl World {
    pub fn first_rounding(&self, g: &Graph) -> Term {
        let number = |rounding: Rounding| g.word(ROUNDING_BITS, rounding as u64);
        match self.given() {
            _ if !self.environment.is_strict => number(Rounding::NearestEven),
            Some(input) => number(input.rounding),
            None => *self.environment.rounding.get_or_init(|| {
                let any = g.fresh(Role::Input, ROUNDING_BITS);
                g.ite(g.below(any, Rounding::ALL.len() as u64), any, number(Rounding::NearestEven))
            }),
        }
    }
}
