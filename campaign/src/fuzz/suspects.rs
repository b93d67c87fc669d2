//! Learns which functions are likely to crash the compiler, from the operations and types of those that did.

use laneproof_ir::{Function, Op, Scalar, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// A function with a greater risk is a suspect. To try one costs a hundredth of what a crash in a batch does.
pub(super) const LEAST_RISK: f64 = 1.0 / 32.0;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Trait {
    /// An operation, the lane of its result, and whether that is a vector.
    Kind(Op, Option<Scalar>, bool),
    /// An operation, its result and its first operand.
    Typed(Op, Type, Option<Type>),
    Parameter(Type),
}

#[derive(Default)]
pub(super) struct Suspects {
    /// How many functions had each trait, and how many of those crashed.
    seen: FxHashMap<Trait, (u64, u64)>,
}

fn traits(function: &Function) -> impl Iterator<Item = Trait> {
    let of_body = function.body.iter().flat_map(|inst| {
        let operand = inst.args.first().map(|arg| function.type_of(arg).clone());
        [
            Trait::Kind(inst.op, inst.ty.element(), inst.ty.shape().is_some()),
            Trait::Typed(inst.op, inst.ty.clone(), operand),
        ]
    });
    of_body.chain(function.params.iter().map(|param| Trait::Parameter(param.ty.clone())))
}

impl Suspects {
    /// A crash that a known trait explains says nothing of the function's other traits.
    pub fn learn(&mut self, function: &Function, crashed: bool) {
        let explained = crashed.then(|| self.risk(function)).filter(|risk| *risk > 4.0 * LEAST_RISK);
        for own in traits(function).collect::<FxHashSet<_>>() {
            if explained.is_none_or(|risk| self.risk_of(&own) >= risk / 2.0) {
                let (all, crashes) = self.seen.entry(own).or_default();
                (*all, *crashes) = (*all + 1, *crashes + u64::from(crashed));
            }
        }
    }

    fn risk_of(&self, own: &Trait) -> f64 {
        self.seen.get(own).map_or(0.0, |(all, crashes)| *crashes as f64 / (all + 1) as f64)
    }

    /// The share of crashes among the functions with its worst trait.
    pub fn risk(&self, function: &Function) -> f64 {
        traits(function).map(|own| self.risk_of(&own)).fold(0.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn function(ty: &str, first: &str, second: &str) -> Function {
        let text =
            format!("define {ty} @f({ty} %x) {{\n%a = {first} {ty} %x, %x\n%r = {second} {ty} %a, %x\nret {ty} %r\n}}");
        laneproof_ir::ll::read(&text).unwrap().definitions.remove(0).function.unwrap()
    }

    #[test]
    fn an_operation_is_suspect_while_it_often_crashes() {
        let (mut suspects, [quotient, product]) =
            (Suspects::default(), ["udiv", "mul"].map(|op| function("i8", "add", op)));
        suspects.learn(&quotient, true);
        (0..32).for_each(|_| suspects.learn(&product, false));
        assert_eq!([&quotient, &product].map(|it| suspects.risk(it) > LEAST_RISK), [true, false]);
        (0..32).for_each(|_| suspects.learn(&quotient, false));
        assert!(suspects.risk(&quotient) < LEAST_RISK);
    }

    #[test]
    fn one_type_that_crashes_is_told_from_its_kin_and_from_the_operations_beside_it() {
        let mut suspects = Suspects::default();
        for _ in 0..100 {
            suspects.learn(&function("<4 x i8>", "add", "udiv"), false);
            suspects.learn(&function("<2 x i8>", "add", "mul"), false);
        }
        ["add", "xor", "xor"].iter().for_each(|op| suspects.learn(&function("<2 x i8>", op, "udiv"), true));
        let cases = [("<2 x i8>", "udiv"), ("<4 x i8>", "udiv"), ("<2 x i8>", "xor")];
        assert_eq!(cases.map(|(ty, op)| suspects.risk(&function(ty, "add", op)) > LEAST_RISK), [true, false, false]);
    }
}
