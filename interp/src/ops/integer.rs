//! Integer operations on one lane.

use super::At;
use crate::machine::{Machine, Sym};
use crate::term::{Prim, Term};
use laneproof_ir::{Flags, Op, Predicate};

impl Machine<'_> {
    pub(super) fn integer_lane(&self, at: &At, lanes: &[Sym]) -> Sym {
        let [a, b, c] = [0, 1, 2].map(|index| lanes[index.min(lanes.len() - 1)].bits);
        if matches!(at.inst.op, Op::UDiv | Op::SDiv | Op::URem | Op::SRem) {
            self.require_divisible(matches!(at.inst.op, Op::SDiv | Op::SRem), lanes[0], lanes[1]);
        }
        let bits = self.integer(at, at.inst.op, [a, b, c]);
        self.poisoned(self.made_from(bits, lanes), self.integer_poison(at.inst.op, at.inst.flags, [a, b], bits))
    }

    pub(super) fn integer(&self, at: &At, op: Op, [a, b, c]: [Term; 3]) -> Term {
        use Op::*;
        let (g, width) = (self.g, at.to.width());
        let signed = matches!(op, SMin | SMax | SCmp | SAddSat | SSubSat | SShlSat | MulHiS | AbdS | SExt);
        match op {
            Add => g.add(a, b),
            Sub => g.sub(a, b),
            Mul => g.mul(a, b),
            UDiv => g.udiv(a, b),
            SDiv => g.sdiv(a, b),
            URem => g.urem(a, b),
            SRem => g.srem(a, b),
            Shl => g.shl(a, b),
            LShr => g.lshr(a, b),
            AShr => g.ashr(a, b),
            And => g.and(a, b),
            Or => g.or(a, b),
            Xor => g.xor(a, b),
            SMin | UMin => g.min(signed, a, b),
            SMax | UMax => g.max(signed, a, b),
            Abs => g.ite(g.sign(a), g.neg(a), a),
            AbdU | AbdS => g.sub(g.max(signed, a, b), g.min(signed, a, b)),
            SCmp | UCmp => {
                let above = g.resize(false, g.less(signed, b, a), width);
                g.ite(g.less(signed, a, b), g.like(above, -1), above)
            }
            UAddSat | SAddSat => self.saturating(Prim::Add, signed, a, b),
            USubSat | SSubSat => self.saturating(Prim::Sub, signed, a, b),
            UShlSat | SShlSat => self.saturating(Prim::Shl, signed, a, b),
            FShl | FShr => self.funnel_shift(op == FShl, a, b, c),
            CtPop => g.resize(false, self.count_ones(a, 0..width), width),
            Ctlz => g.leading_zeros(a),
            Cttz => g.leading_zeros(g.reversed(a, 1)),
            BSwap => g.reversed(a, 8),
            BitReverse => g.reversed(a, 1),
            MulHiU | MulHiS => {
                g.extract(g.mul(g.resize(signed, a, 2 * width), g.resize(signed, b, 2 * width)), width, width)
            }
            ICmp | SetCC => self.compare_result(at, self.integer_compare(at.inst.predicate, a, b)),
            Trunc | ZExt | SExt | PtrToInt => g.resize(signed, a, width),
            AnyExt => self.any_extended(a, width),
            TruncSSatS | TruncSSatU | TruncUSatU => self.narrowed(op != TruncUSatU, op == TruncSSatS, a, width),
            BytePermute => self.permute_bytes(a, b, c),
            _ => unreachable!("{op:?} is no integer operation"),
        }
    }

    fn integer_poison(&self, op: Op, flags: Flags, [a, b]: [Term; 2], result: Term) -> Term {
        use Op::*;
        let g = self.g;
        let with = |flag: Flags, broken: &dyn Fn() -> Term| if flags.contains(flag) { broken() } else { Term::FALSE };
        let wrapping =
            |wraps: &dyn Fn(bool) -> Term| g.or(with(Flags::NUW, &|| wraps(false)), with(Flags::NSW, &|| wraps(true)));
        let too_far = || g.not(g.below(b, g.width(a).into()));
        match op {
            Add => wrapping(&|signed| self.wraps(Prim::Add, signed, a, b)),
            Sub => wrapping(&|signed| self.wraps(Prim::Sub, signed, a, b)),
            Mul => wrapping(&|signed| self.wraps(Prim::Mul, signed, a, b)),
            Shl => g.or(too_far(), wrapping(&|signed| self.wraps(Prim::Shl, signed, a, b))),
            Trunc => wrapping(&|signed| g.ne(g.resize(signed, result, g.width(a)), a)),
            LShr | AShr => g.or(too_far(), with(Flags::EXACT, &|| g.ne(g.shl(result, b), a))),
            UShlSat | SShlSat => too_far(),
            UDiv => with(Flags::EXACT, &|| g.not(g.is_zero(g.urem(a, b)))),
            SDiv => with(Flags::EXACT, &|| g.not(g.is_zero(g.srem(a, b)))),
            Or => with(Flags::DISJOINT, &|| g.not(g.is_zero(g.and(a, b)))),
            ZExt => with(Flags::NNEG, &|| g.sign(a)),
            ICmp => with(Flags::SAMESIGN, &|| g.xor(g.sign(a), g.sign(b))),
            Abs => g.and(b, g.eq(a, g.sign_bit(g.width(a)))),
            Ctlz | Cttz => g.and(b, g.is_zero(a)),
            _ => Term::FALSE,
        }
    }

    /// A poison dividend may be the least value.
    fn require_divisible(&self, signed: bool, dividend: Sym, divisor: Sym) {
        let g = self.g;
        self.hazard(g.or(divisor.poison, g.is_zero(divisor.bits)), "the divisor is zero or poison");
        if signed {
            let is_least = g.or(dividend.poison, g.eq(dividend.bits, g.sign_bit(g.width(dividend.bits))));
            self.hazard(g.and(is_least, g.eq(divisor.bits, g.like(divisor.bits, -1))), "the division overflows");
        }
    }

    pub(super) fn wraps(&self, prim: Prim, signed: bool, a: Term, b: Term) -> Term {
        let (g, width) = (self.g, self.g.width(a));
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

    fn saturating(&self, prim: Prim, signed: bool, a: Term, b: Term) -> Term {
        let (g, width) = (self.g, self.g.width(a));
        let least = g.sign_bit(width);
        let limit =
            if signed { g.ite(g.sign(a), least, g.not(least)) } else { g.like(a, -i64::from(prim != Prim::Sub)) };
        g.ite(self.wraps(prim, signed, a, b), limit, g.apply(prim, width, &[a, b]))
    }

    pub(super) fn overflowing(&self, op: Op, lanes: &[Sym]) -> (Sym, Sym) {
        let prim = match op {
            Op::UAddOverflow | Op::SAddOverflow => Prim::Add,
            Op::USubOverflow | Op::SSubOverflow => Prim::Sub,
            _ => Prim::Mul,
        };
        let signed = matches!(op, Op::SAddOverflow | Op::SSubOverflow | Op::SMulOverflow);
        let (a, b) = (lanes[0].bits, lanes[1].bits);
        (
            self.made_from(self.g.apply(prim, self.g.width(a), &[a, b]), lanes),
            self.made_from(self.wraps(prim, signed, a, b), lanes),
        )
    }

    /// A tree of adders, each only as wide as its sum, is far easier for the solver than a chain.
    fn count_ones(&self, a: Term, bits: std::ops::Range<u32>) -> Term {
        let (g, count) = (self.g, bits.end - bits.start);
        if count == 1 {
            return g.bit(a, bits.start);
        }
        let middle = bits.start + count / 2;
        let half = |half| g.resize(false, self.count_ones(a, half), count.ilog2() + 1);
        g.add(half(bits.start..middle), half(middle..bits.end))
    }

    fn funnel_shift(&self, left: bool, high: Term, low: Term, amount: Term) -> Term {
        let g = self.g;
        let width = g.word(g.width(high), g.width(high).into());
        let amount = g.urem(amount, width);
        let (up, down) = if left { (amount, g.sub(width, amount)) } else { (g.sub(width, amount), amount) };
        g.or(g.shl(high, up), g.lshr(low, down))
    }

    fn integer_compare(&self, predicate: Predicate, a: Term, b: Term) -> Term {
        let g = self.g;
        let less = |a, b| g.less(!predicate.on_unordered(), a, b);
        match (predicate.on_less(), predicate.on_equal(), predicate.on_greater()) {
            (true, false, false) => less(a, b),
            (true, true, false) => g.not(less(b, a)),
            (false, false, true) => less(b, a),
            (false, true, true) => g.not(less(a, b)),
            (false, ..) => g.eq(a, b),
            _ => g.ne(a, b),
        }
    }

    pub(super) fn any_extended(&self, a: Term, width: u32) -> Term {
        self.g.concat(self.undef(width - self.g.width(a)), a)
    }

    /// Truncates, saturating to the range of the result.
    pub(super) fn narrowed(&self, from_signed: bool, to_signed: bool, a: Term, width: u32) -> Term {
        let g = self.g;
        let least = if to_signed { g.sign_bit(width) } else { g.word(width, 0) };
        let limit = if from_signed { g.ite(g.sign(a), least, g.not(least)) } else { g.not(least) };
        let low = g.extract(a, 0, width);
        g.ite(g.eq(g.resize(to_signed, low, g.width(a)), a), low, limit)
    }
}
