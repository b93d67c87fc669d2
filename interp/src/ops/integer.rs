//! Integer operations on one lane.

use crate::eval::{Step, Sym, bits_of};
use laneproof_ir::Flags;
use laneproof_ir::family::{Integer, Overflow};
use laneproof_term::{Graph, Prim, Term};

pub(super) fn lane(step: &Step, op: Integer, lanes: &[Sym]) -> Sym {
    use Integer::*;
    let (g, width, flags, [a, b, c]) = (step.g, step.to.width(), step.inst.flags, bits_of(lanes));
    let with = |flag: Flags, broken: &dyn Fn() -> Term| if flags.contains(flag) { broken() } else { Term::FALSE };
    let wrapping =
        |wraps: &dyn Fn(bool) -> Term| g.or(with(Flags::NUW, &|| wraps(false)), with(Flags::NSW, &|| wraps(true)));
    let too_far = || g.not(g.below(b, width.into()));
    let total = |bits| (bits, Term::FALSE);
    let may_wrap = |prim| (g.apply(prim, width, &[a, b]), wrapping(&|signed| wraps(g, prim, signed, a, b)));
    let shifted_right = |bits| (bits, g.or(too_far(), with(Flags::EXACT, &|| g.ne(g.shl(bits, b), a))));
    let divided = |signed, prim| {
        require_divisible(step, signed, lanes[0], lanes[1]);
        let leaves_a_rest = || g.not(g.is_zero(if signed { g.srem(a, b) } else { g.urem(a, b) }));
        (g.apply(prim, width, &[a, b]), with(Flags::EXACT, &leaves_a_rest))
    };
    let (bits, poison) = match op {
        Add => may_wrap(Prim::Add),
        Sub => may_wrap(Prim::Sub),
        Mul => may_wrap(Prim::Mul),
        UDiv => divided(false, Prim::UDiv),
        SDiv => divided(true, Prim::SDiv),
        URem => divided(false, Prim::URem),
        SRem => divided(true, Prim::SRem),
        Shl => (g.shl(a, b), g.or(too_far(), may_wrap(Prim::Shl).1)),
        LShr => shifted_right(g.lshr(a, b)),
        AShr => shifted_right(g.ashr(a, b)),
        And => total(g.and(a, b)),
        Or => (g.or(a, b), with(Flags::DISJOINT, &|| g.not(g.is_zero(g.and(a, b))))),
        Xor => total(g.xor(a, b)),
        SMin | UMin => total(g.min(op == SMin, a, b)),
        SMax | UMax => total(g.max(op == SMax, a, b)),
        Abs => (g.ite(g.sign(a), g.neg(a), a), g.and(b, g.eq(a, g.sign_bit(width)))),
        AbdU | AbdS => total(g.sub(g.max(op == AbdS, a, b), g.min(op == AbdS, a, b))),
        SCmp | UCmp => {
            let above = g.resize(false, g.less(op == SCmp, b, a), width);
            total(g.ite(g.less(op == SCmp, a, b), g.like(above, -1), above))
        }
        UAddSat | SAddSat => total(saturating(g, Prim::Add, op == SAddSat, a, b)),
        USubSat | SSubSat => total(saturating(g, Prim::Sub, op == SSubSat, a, b)),
        UShlSat | SShlSat => (saturating(g, Prim::Shl, op == SShlSat, a, b), too_far()),
        FShl | FShr => total(funnel_shift(g, op == FShl, a, b, c)),
        CtPop => total(g.resize(false, count_ones(g, a, 0..width), width)),
        Ctlz => (g.leading_zeros(a), g.and(b, g.is_zero(a))),
        Cttz => (g.leading_zeros(g.reversed(a, 1)), g.and(b, g.is_zero(a))),
        BSwap => total(g.reversed(a, 8)),
        BitReverse => total(g.reversed(a, 1)),
        MulHiU | MulHiS => {
            let [a, b] = [a, b].map(|arg| g.resize(op == MulHiS, arg, 2 * width));
            total(g.extract(g.mul(a, b), width, width))
        }
        Trunc => {
            let low = g.extract(a, 0, width);
            (low, wrapping(&|signed| g.ne(g.resize(signed, low, g.width(a)), a)))
        }
        ZExt => (g.resize(false, a, width), with(Flags::NNEG, &|| g.sign(a))),
        SExt => total(g.resize(true, a, width)),
        AnyExt => total(any_extended(step, a, width)),
        TruncSSatS | TruncSSatU | TruncUSatU => total(narrowed(g, op != TruncUSatU, op == TruncSSatS, a, width)),
    };
    Sym::made_from(g, bits, lanes).poisoned(g, poison)
}

/// A poison dividend may be the least value.
fn require_divisible(step: &Step, signed: bool, dividend: Sym, divisor: Sym) {
    let (g, state) = (step.g, &step.machine.state);
    state.hazard(g.or(divisor.poison, g.is_zero(divisor.bits)), "the divisor is zero or poison");
    if signed {
        let is_least = g.or(dividend.poison, g.eq(dividend.bits, g.sign_bit(g.width(dividend.bits))));
        state.hazard(g.and(is_least, g.eq(divisor.bits, g.like(divisor.bits, -1))), "the division overflows");
    }
}

/// Whether a sum, difference, left shift or product wraps.
pub(super) fn wraps(g: &Graph, prim: Prim, signed: bool, a: Term, b: Term) -> Term {
    let width = g.width(a);
    let result = g.apply(prim, width, &[a, b]);
    let differs = |x, y| g.xor(g.sign(x), g.sign(y));
    match (prim, signed) {
        (Prim::Add, false) => g.ult(result, a),
        (Prim::Add, true) => g.and_not(differs(a, result), differs(a, b)),
        (Prim::Sub, false) => g.ult(a, b),
        (Prim::Sub, true) => g.and(differs(a, result), differs(a, b)),
        (Prim::Shl, _) => g.ne(if signed { g.ashr(result, b) } else { g.lshr(result, b) }, a),
        _ => {
            let exact = g.mul(g.resize(signed, a, 2 * width), g.resize(signed, b, 2 * width));
            g.ne(g.resize(signed, g.extract(exact, 0, width), 2 * width), exact)
        }
    }
}

fn saturating(g: &Graph, prim: Prim, signed: bool, a: Term, b: Term) -> Term {
    let (width, least) = (g.width(a), g.sign_bit(g.width(a)));
    let limit = if signed { g.ite(g.sign(a), least, g.not(least)) } else { g.like(a, -i64::from(prim != Prim::Sub)) };
    g.ite(wraps(g, prim, signed, a, b), limit, g.apply(prim, width, &[a, b]))
}

pub(super) fn overflowing(g: &Graph, op: Overflow, lanes: &[Sym]) -> (Sym, Sym) {
    let (prim, signed) = match op {
        Overflow::UAddOverflow => (Prim::Add, false),
        Overflow::SAddOverflow => (Prim::Add, true),
        Overflow::USubOverflow => (Prim::Sub, false),
        Overflow::SSubOverflow => (Prim::Sub, true),
        Overflow::UMulOverflow => (Prim::Mul, false),
        Overflow::SMulOverflow => (Prim::Mul, true),
    };
    let [a, b, _] = bits_of(lanes);
    [g.apply(prim, g.width(a), &[a, b]), wraps(g, prim, signed, a, b)].map(|bits| Sym::made_from(g, bits, lanes)).into()
}

/// A tree of adders, each only as wide as its sum, is far easier for the solver than a chain.
fn count_ones(g: &Graph, a: Term, bits: std::ops::Range<u32>) -> Term {
    let count = bits.end - bits.start;
    if count == 1 {
        return g.bit(a, bits.start);
    }
    let middle = bits.start + count / 2;
    let half = |half| g.resize(false, count_ones(g, a, half), count.ilog2() + 1);
    g.add(half(bits.start..middle), half(middle..bits.end))
}

fn funnel_shift(g: &Graph, left: bool, high: Term, low: Term, amount: Term) -> Term {
    let width = g.word(g.width(high), g.width(high).into());
    let amount = g.urem(amount, width);
    let (up, down) = if left { (amount, g.sub(width, amount)) } else { (g.sub(width, amount), amount) };
    g.or(g.shl(high, up), g.lshr(low, down))
}

pub(super) fn any_extended(step: &Step, a: Term, width: u32) -> Term {
    step.g.concat(step.machine.choices.undef(width - step.g.width(a)), a)
}

/// Truncates, saturating to the range of the result.
pub(super) fn narrowed(g: &Graph, from_signed: bool, to_signed: bool, a: Term, width: u32) -> Term {
    let least = if to_signed { g.sign_bit(width) } else { g.word(width, 0) };
    let limit = if from_signed { g.ite(g.sign(a), least, g.not(least)) } else { g.not(least) };
    let low = g.extract(a, 0, width);
    g.ite(g.eq(g.resize(to_signed, low, g.width(a)), a), low, limit)
}
