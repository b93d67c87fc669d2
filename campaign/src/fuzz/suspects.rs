//! Learns which functions are likely to crash the compiler, from the operations and types of those that did.

use laneproof_ir::{Function, Op, Scalar};
use rustc_hash::{FxHashMap, FxHashSet};

/// A trait makes a function a suspect if more than one in this many with it crashed.
const ODDS: u64 = 12;

/// An operation, the lane of its result, and whether that is a vector.
type Trait = (Op, Option<Scalar>, bool);

#[derive(Default)]
pub(super) struct Suspects {
    /// How many functions had each trait, and how many of those crashed.
    seen: FxHashMap<Trait, (u64, u64)>,
}

fn traits(function: &Function) -> impl Iterator<Item = Trait> {
    function.body.iter().map(|inst| (inst.op, inst.ty.element(), inst.ty.shape().is_some()))
}

impl Suspects {
    pub fn learn(&mut self, function: &Function, crashed: bool) {
        for own in traits(function).collect::<FxHashSet<_>>() {
            let (all, crashes) = self.seen.entry(own).or_default();
            (*all, *crashes) = (*all + 1, *crashes + u64::from(crashed));
        }
    }

    pub fn include(&self, function: &Function) -> bool {
        traits(function).any(|own| self.seen.get(&own).is_some_and(|(all, crashes)| crashes * ODDS > *all))
    }
}

#[test]
fn an_operation_is_suspect_while_it_often_crashes() {
    let read = |op: &str| {
        let text = format!("define i8 @f(i8 %x) {{\n%a = add i8 %x, 1\n%r = {op} i8 %a, 3\nret i8 %r\n}}");
        laneproof_ir::ll::read(&text).unwrap().definitions.remove(0).function.unwrap()
    };
    let (mut suspects, quotient, product) = (Suspects::default(), read("udiv"), read("mul"));
    suspects.learn(&quotient, true);
    (0..ODDS).for_each(|_| suspects.learn(&product, false));
    assert_eq!([&quotient, &product].map(|it| suspects.include(it)), [true, false]);
    (0..ODDS).for_each(|_| suspects.learn(&quotient, false));
    assert!(!suspects.include(&quotient));
}
