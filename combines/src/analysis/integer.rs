//! Known bits of the integer operations.

use super::{Facts, KnownLane};
use laneproof_ir::{Bits, Inst, Op, Predicate};

pub(super) fn operation(facts: Facts, inst: &Inst, lane: usize, width: u32) -> Option<KnownLane> {
    let unary = |apply: &dyn Fn(&KnownLane) -> KnownLane| {
        let a = facts.operand(inst, 0, lane);
        Some(apply(&a).made_from([&a]))
    };
    let binary = |apply: &dyn Fn(&KnownLane, &KnownLane) -> KnownLane| {
        let (a, b) = (facts.operand(inst, 0, lane), facts.operand(inst, 1, lane));
        Some(apply(&a, &b).made_from([&a, &b]))
    };
    match inst.op {
        Op::Trunc => unary(&|a| a.rearranged(|bits| bits.resize(width))),
        Op::ZExt | Op::ZeroExtendInReg => {
            unary(&|a| KnownLane::bits(a.zeros.not().resize(width).not(), a.ones.resize(width)))
        }
        Op::SExt | Op::SignExtendInReg => unary(&|a| a.rearranged(|bits| bits.resize_signed(width))),
        Op::AnyExt | Op::AnyExtendInReg => {
            unary(&|a| KnownLane { may_be_undef: true, ..a.rearranged(|bits| bits.resize(width)) })
        }
        Op::CtPop => unary(&count_ones),
        Op::And => binary(&|a, b| KnownLane::bits(a.zeros.or(&b.zeros), a.ones.and(&b.ones))),
        Op::Or => binary(&|a, b| KnownLane::bits(a.zeros.and(&b.zeros), a.ones.or(&b.ones))),
        Op::Xor => binary(&|a, b| {
            KnownLane::bits(
                a.zeros.and(&b.zeros).or(&a.ones.and(&b.ones)),
                a.zeros.and(&b.ones).or(&a.ones.and(&b.zeros)),
            )
        }),
        Op::Add => binary(&|a, b| add(a, b, 0)),
        Op::Sub => binary(&|a, b| add(a, &KnownLane::bits(b.ones.clone(), b.zeros.clone()), 1)),
        Op::Mul => binary(&multiply),
        Op::Shl | Op::LShr | Op::AShr => binary(&|a, amount| shift(inst.op, a, amount)),
        Op::UMin => binary(&|a, b| below(width, significant_bits(a).min(significant_bits(b)))),
        Op::UMax | Op::SMin | Op::SMax => binary(&KnownLane::either),
        Op::ICmp if inst.args[0] == inst.args[1] => {
            unary(&|a| KnownLane::boolean((!a.may_be_undef).then_some(inst.predicate.on_equal())))
        }
        Op::ICmp => binary(&|a, b| KnownLane::boolean(compare(inst.predicate, a, b))),
        _ => None,
    }
}

fn significant_bits(known: &KnownLane) -> u32 {
    known.zeros.not().significant_bits()
}

/// A value less than 2 to the `bits`.
fn below(width: u32, bits: u32) -> KnownLane {
    KnownLane::bits(Bits::ones(width).shl(bits), Bits::zero(width))
}

fn count_ones(a: &KnownLane) -> KnownLane {
    let count = |bits: &Bits| Bits::new(a.width(), (0..a.width()).filter(|index| bits.bit(*index)).count() as u64);
    let (least, most) = (count(&a.ones), count(&a.zeros.not()));
    if least == most { KnownLane::exactly(&least) } else { below(a.width(), most.significant_bits()) }
}

/// A bit of the sum is known where both operands' are, and the least and the greatest sum carry alike into it.
fn add(a: &KnownLane, b: &KnownLane, carry: u64) -> KnownLane {
    let ((a_least, a_most), (b_least, b_most)) = (a.bounds(false), b.bounds(false));
    let carry = Bits::new(a.width(), carry);
    let (least, most) = (a_least.add(&b_least).add(&carry), a_most.add(&b_most).add(&carry));
    let known = a_least.xor(&a_most).or(&b_least.xor(&b_most)).or(&least.xor(&most)).not();
    KnownLane::bits(least.not().and(&known), least.and(&known))
}

fn multiply(a: &KnownLane, b: &KnownLane) -> KnownLane {
    if let (Some(a), Some(b)) = (a.value(), b.value()) {
        return KnownLane::exactly(&a.mul(b));
    }
    let low_zeros = Bits::ones(a.width()).shl(a.zeros.not().trailing_zeros() + b.zeros.not().trailing_zeros()).not();
    let small = below(a.width(), significant_bits(a) + significant_bits(b));
    KnownLane::bits(small.zeros.or(&low_zeros), small.ones)
}

fn shift(op: Op, a: &KnownLane, amount: &KnownLane) -> KnownLane {
    let width = a.width();
    let shifted = |bits: &Bits, by: u32| match op {
        Op::Shl => bits.shl(by),
        Op::LShr => bits.lshr(by),
        _ => bits.ashr(by),
    };
    let (least, most) = amount.bounds(false);
    let by = |by: u64| KnownLane::bits(shifted(&a.zeros.not(), by as u32).not(), shifted(&a.ones, by as u32));
    let amounts = least.saturated()..=most.saturated().min(u64::from(width) - 1);
    let known = amounts.map(by).reduce(|all, next| all.either(&next)).unwrap_or_else(|| KnownLane::any_value(width));
    KnownLane { may_be_poison: most.saturated() >= width.into(), ..known }
}

fn compare(predicate: Predicate, a: &KnownLane, b: &KnownLane) -> Option<bool> {
    let signed = !predicate.is_unsigned();
    let order = if signed { Bits::cmp_signed } else { Bits::cmp_unsigned };
    let ((a_least, a_most), (b_least, b_most)) = (a.bounds(signed), b.bounds(signed));
    let differ = !a.zeros.and(&b.ones).or(&a.ones.and(&b.zeros)).is_zero();
    decide([
        (order(&a_least, &b_most).is_lt(), predicate.on_less()),
        (order(&a_most, &b_least).is_gt(), predicate.on_greater()),
        (!differ, predicate.on_equal()),
    ])
}

/// The answer on which all possible outcomes agree, from pairs of "is possible" and the answer.
pub(super) fn decide<const N: usize>(outcomes: [(bool, bool); N]) -> Option<bool> {
    let always = |wanted: bool| outcomes.iter().all(|(possible, answer)| !possible || *answer == wanted);
    [true, false].into_iter().find(|wanted| always(*wanted))
}
