//! Floating-point operations on one lane.

use super::At;
use super::freedom::Flush;
use crate::Contested;
use crate::machine::{Machine, Side, Sym};
use crate::term::{FloatOp, Rounding, Term};
use laneproof_ir::{Flags, Format, NanRule, Op, Predicate};

/// The operations that `reassoc`, `arcp`, `contract` and `afn` allow to be computed in another way.
fn is_rewritable(op: Op) -> bool {
    (Op::FAdd..=Op::Ldexp).contains(&op) || matches!(op, Op::FPExt | Op::FPTrunc)
}

impl Machine<'_> {
    pub(super) fn float_lane(&self, at: &At, lanes: &[Sym]) -> Sym {
        self.float_step(at, at.inst.op, at.inst.flags, lanes)
    }

    /// One lane of `op`.
    pub(super) fn float_step(&self, at: &At, op: Op, mut flags: Flags, lanes: &[Sym]) -> Sym {
        let g = self.g;
        let mut operands: Vec<Term> = lanes.iter().map(|lane| lane.bits).collect();
        self.taint_by(&operands);
        let is_min_max = (Op::MinNum..=Op::MaximumNum).contains(&op);
        // From LLVM 23 on, nsz frees the signs of zero operands and not that of the result.
        let frees_operands = self.options.release >= 23 && flags.contains(Flags::NSZ);
        if frees_operands && !is_min_max {
            let count = if op == Op::Ldexp { 1 } else { operands.len() };
            for (format, operand) in at.from.format().into_iter().cycle().zip(&mut operands[..count]) {
                *operand = self.any_zero_sign(format, *operand);
            }
            flags = flags.without(Flags::NSZ);
        }
        let args = [0, 1, 2].map(|index| operands[index.min(operands.len() - 1)]);
        let mut result = match (at.from.format(), at.to.format()) {
            (Some(from), Some(to)) if from != to => Sym::plain(self.converted(from, to, args[0])),
            (Some(format), Some(_)) => {
                Sym::plain(self.as_lowered(op, [format; 2], || self.float(op, flags, format, args)))
            }
            (Some(format), None) => self.float_to_integer(at, format, args),
            (None, format) => {
                let (format, signed) = (format.expect("one end is a float"), op == Op::SIToFP);
                let op = if signed { FloatOp::FromSigned } else { FloatOp::FromUnsigned };
                let negative = if flags.contains(Flags::NNEG) { g.sign(args[0]) } else { Term::FALSE };
                Sym::new(g.arithmetic(op, format, Rounding::NearestEven, &args[..1]), negative)
            }
        };
        if is_rewritable(op) && !(flags & Flags::REWRITE).is_empty() && self.side == Side::Before {
            self.world.doubts.borrow_mut().insert(crate::engine::REWRITE_FLAGS);
            if self.world.generous && !self.world.exact_only {
                result.bits = self.granted(at.to.width());
            }
        }
        let floats = if op == Op::Ldexp { &lanes[..1] } else { lanes };
        for lane in floats.iter().filter(|lane| g.width(lane.bits) == at.from.width()) {
            let broken = at.from.format().map_or(Term::FALSE, |format| self.breaks_flags(flags, format, lane.bits));
            result = self.poisoned(result, broken);
        }
        if flags.contains(Flags::NSZ) && is_min_max && (frees_operands || self.reads_otherwise(Contested::NszMinMax)) {
            flags = flags.without(Flags::NSZ);
        }
        self.with_float_flags(flags, at.to, self.poisoned(result, g.any(lanes.iter().map(|lane| lane.poison))))
    }

    fn float(&self, op: Op, flags: Flags, format: Format, [a, b, c]: [Term; 3]) -> Term {
        use Op::*;
        let g = self.g;
        // Elsewhere the sign of a zero operand shows only in the sign of a zero result.
        let b =
            if matches!(op, FDiv | CopySign) && flags.contains(Flags::NSZ) { self.any_zero_sign(format, b) } else { b };
        let integral = |rounding| {
            let result = g.arithmetic(FloatOp::ToIntegral, format, rounding, &[self.operand(format, a)]);
            g.with_nan(format, result, self.nan(format, &[a], false))
        };
        match op {
            FNeg => g.negated(a),
            FAbs => g.absolute(a),
            CopySign => g.with_sign(g.sign(b), a),
            FAdd => self.arithmetic(FloatOp::Add, format, &[a, b]),
            FSub => {
                let result =
                    self.rounded(FloatOp::Add, format, &[self.operand(format, a), g.negated(self.operand(format, b))]);
                self.noted_exact(FloatOp::Add, format, &[a, g.negated(b)]);
                g.with_nan(format, result, self.nan(format, &[a, b], false))
            }
            FMul => self.arithmetic(FloatOp::Mul, format, &[a, b]),
            FDiv => self.arithmetic(FloatOp::Div, format, &[a, b]),
            FRem => self.in_software(|| self.arithmetic(FloatOp::Rem, format, &[a, b])),
            Fma => self.fused(format, a, b, c),
            FMulAdd => {
                let apart = self.arithmetic(FloatOp::Add, format, &[self.arithmetic(FloatOp::Mul, format, &[a, b]), c]);
                g.ite(self.choice(), self.fused(format, a, b, c), apart)
            }
            Sqrt => self.arithmetic(FloatOp::Sqrt, format, &[a]),
            Ldexp => self.native_on_amdgpu(|| self.scaled(format, a, b)),
            Floor => integral(Rounding::Down),
            Ceil => integral(Rounding::Up),
            FTrunc => integral(Rounding::TowardZero),
            Round => self.native_on_amdgpu(|| integral(Rounding::NearestAway)),
            RoundEven | Rint | NearbyInt => integral(Rounding::NearestEven),
            Canonicalize => self.canonical(format, a),
            _ if (MinNum..=MaximumNum).contains(&op) => self.generic_min_max(op, flags, format, a, b),
            X86Min | X86Max => self.x86_min_max(op == X86Max, format, a, b),
            A64Min | A64Max | A64MinNm | A64MaxNm => self.on_hardware(|| self.neon_min_max(op, format, a, b)),
            _ => self.on_hardware(|| self.amdgpu(op, format, [a, b, c])),
        }
    }

    /// For an operation that CPUs leave to a library.
    fn native_on_amdgpu<T>(&self, operation: impl FnOnce() -> T) -> T {
        if self.target.is_some_and(|target| target.is_amdgpu()) { operation() } else { self.in_software(operation) }
    }

    pub(super) fn arithmetic(&self, op: FloatOp, format: Format, args: &[Term]) -> Term {
        let operands: Vec<Term> = args.iter().map(|arg| self.operand(format, *arg)).collect();
        self.noted_exact(op, format, args);
        self.g.with_nan(format, self.rounded(op, format, &operands), self.nan(format, args, false))
    }

    fn fused(&self, format: Format, a: Term, b: Term, c: Term) -> Term {
        let g = self.g;
        if self.hardware.get().is_none_or(|target| target.nans != NanRule::SignalingFirst) {
            return self.arithmetic(FloatOp::Fma, format, &[a, b, c]);
        }
        // AArch64 looks at the addend first, and an invalid product beats a quiet NaN there.
        let [x, y, z] = [a, b, c].map(|arg| self.operand(format, arg));
        let invalid = g.and_not(
            g.is_nan(format, g.arithmetic(FloatOp::Mul, format, Rounding::NearestEven, &[x, y])),
            g.unordered(format, a, b),
        );
        let nan = g.ite(
            g.and_not(invalid, g.is_signaling(format, c)),
            self.nan(format, &[], false),
            self.nan(format, &[c, a, b], false),
        );
        self.noted_exact(FloatOp::Fma, format, &[a, b, c]);
        g.with_nan(format, self.rounded(FloatOp::Fma, format, &[x, y, z]), nan)
    }

    /// Records when an operation rounds, for [`Stance::ExactOnly`](crate::engine::Stance).
    fn noted_exact(&self, op: FloatOp, format: Format, args: &[Term]) {
        let g = self.g;
        if self.world.exact_only {
            let [up, down] = [Rounding::Up, Rounding::Down].map(|rounding| g.arithmetic(op, format, rounding, args));
            let is_ordinary = g.is_in_class(format, up, laneproof_ir::class::NORMAL);
            let is_exact = g.all([g.truth(op != FloatOp::Sqrt), g.eq(up, down), is_ordinary]);
            self.world.inexact.borrow_mut().push(g.not(is_exact));
        }
    }

    fn scaled(&self, format: Format, a: Term, exponent: Term) -> Term {
        let g = self.g;
        let exponent = g.resize(true, exponent, g.width(exponent).max(16));
        let bounded = g.max(true, g.min(true, exponent, g.like(exponent, 4096)), g.like(exponent, -4096));
        let result = self.rounded(FloatOp::Scale, format, &[self.operand(format, a), g.extract(bounded, 0, 16)]);
        g.with_nan(format, result, self.nan(format, &[a], false))
    }

    fn canonical(&self, format: Format, a: Term) -> Term {
        let g = self.g;
        // It flushes in any mode, even one that the hardware lacks.
        let number = self.in_software(|| {
            self.flushed_output(format, Flush::Must, self.flushed_input(format, Flush::Must, g.numeric(format, a)))
        });
        let must_quiet = !self.reads_otherwise(Contested::CanonicalizeQuiets) && self.ieee_mode();
        let mut nan = self.nan(format, &[a], must_quiet);
        let is_default = self.hardware.get().is_some() && self.function.mode.default_nan;
        if self.reads_otherwise(Contested::CanonicalizePayload) && !is_default {
            let payload = format.fraction_bits() - 1;
            let is_quiet = g.or(g.bit(nan, payload), g.bit(a, payload));
            nan = g.join([g.extract(a, 0, payload), is_quiet, g.extract(nan, payload + 1, format.exponent_bits() + 1)]);
        }
        g.with_nan(format, number, nan)
    }

    pub(super) fn converted(&self, from: Format, to: Format, a: Term) -> Term {
        let g = self.g;
        let (have, want) = (from.fraction_bits(), to.fraction_bits());
        let fraction = match want.checked_sub(have) {
            Some(extra) => g.concat(g.extract(a, 0, have), g.word(extra, 0)),
            None => {
                let top = g.extract(a, have - want, want);
                g.ite(g.is_zero(top), g.word(want, to.quiet_bit()), top)
            }
        };
        let payload = g.join([fraction, g.word(to.exponent_bits(), u64::MAX), g.sign(a)]);
        self.as_lowered(if want < have { Op::FPTrunc } else { Op::FPExt }, [from, to], || {
            let operand = self.flushed_input(from, self.conversion_flush(from), g.numeric(from, a));
            self.noted_exact(FloatOp::Convert(from), to, &[a]);
            let number = self.rounded_with(self.conversion_flush(to), FloatOp::Convert(from), to, &[operand]);
            g.with_nan(to, number, self.nan(to, &[payload], false))
        })
    }

    fn float_to_integer(&self, at: &At, format: Format, [a, b, _]: [Term; 3]) -> Sym {
        use Op::*;
        let (g, op, width) = (self.g, at.inst.op, at.to.width());
        match op {
            FCmp | SetCC => Sym::plain(self.compare_result(at, self.float_compare(at.inst.predicate, format, a, b))),
            IsFPClass => Sym::plain(g.is_in_class(format, a, at.inst.immediate(1).unwrap_or(0) as u16)),
            LRint | LRound => {
                let rounding = if op == LRint { Rounding::NearestEven } else { Rounding::NearestAway };
                let integral = g.arithmetic(FloatOp::ToIntegral, format, rounding, &[g.numeric(format, a)]);
                let (bits, fits) = self.truncated(true, format, integral, width);
                Sym::plain(g.ite(fits, bits, self.frozen(Sym::new(bits, Term::TRUE), &mut Default::default()).bits))
            }
            _ => {
                let (signed, a) = (matches!(op, FPToSI | FPToSISat), g.numeric(format, a));
                let (bits, fits) = self.truncated(signed, format, a, width);
                if matches!(op, FPToSI | FPToUI) {
                    return Sym::new(bits, g.not(fits));
                }
                let least = if signed { g.sign_bit(width) } else { g.word(width, 0) };
                let limit = g.ite(g.is_nan(format, a), g.word(width, 0), g.ite(g.sign(a), least, g.not(least)));
                Sym::plain(g.ite(fits, bits, limit))
            }
        }
    }

    /// `a` rounded toward zero, and whether that fits.
    fn truncated(&self, signed: bool, format: Format, a: Term, width: u32) -> (Term, Term) {
        let (g, point) = (self.g, format.fraction_bits());
        let room = (width + 1).max(point + 1).max(16);
        let exponent = g.extract(a, point, format.exponent_bits());
        let significand = g.resize(false, g.concat(Term::TRUE, g.extract(a, 0, point)), room);
        let (scale, unit) = (g.resize(false, exponent, room), g.word(room, format.bias() as u64 + u64::from(point)));
        let size =
            g.ite(g.ult(scale, unit), g.lshr(significand, g.sub(unit, scale)), g.shl(significand, g.sub(scale, unit)));
        let top = (format.bias() as u64 + u64::from(width)).min(format.infinity() >> point);
        let (negative, half) = (g.sign(a), g.resize(false, g.sign_bit(width), room));
        let in_range = if signed {
            g.ite(negative, g.ule(size, half), g.ult(size, half))
        } else {
            g.or(g.not(negative), g.is_zero(size))
        };
        let size = g.extract(size, 0, width);
        (if signed { g.ite(negative, g.neg(size), size) } else { size }, g.and(g.below(exponent, top), in_range))
    }

    fn float_compare(&self, predicate: Predicate, format: Format, a: Term, b: Term) -> Term {
        let g = self.g;
        let unordered = g.unordered(format, a, b);
        let (a, b) = (self.operand(format, a), self.operand(format, b));
        // A predicate and its inverse become a term and its negation.
        let inverted = predicate.on_unordered();
        let ordered = match [predicate.on_less(), predicate.on_equal(), predicate.on_greater()].map(|on| on != inverted)
        {
            [false, false, false] => Term::FALSE,
            [true, false, false] => g.float_less(format, a, b),
            [false, false, true] => g.float_less(format, b, a),
            [false, true, false] => g.float_equal(format, a, b),
            [true, true, false] => g.not(g.or(unordered, g.float_less(format, b, a))),
            [false, true, true] => g.not(g.or(unordered, g.float_less(format, a, b))),
            [true, false, true] => g.not(g.or(unordered, g.float_equal(format, a, b))),
            [true, true, true] => g.not(unordered),
        };
        match (predicate.ignores_nan(), inverted) {
            (true, _) => g.ite(unordered, self.undef(1), ordered),
            (_, true) => g.not(ordered),
            _ => ordered,
        }
    }

    pub(super) fn fraction_and_exponent(&self, at: &At, lane: Sym) -> (Sym, Sym) {
        let (g, format) = (self.g, at.from.format().expect("frexp takes a float"));
        let width = at.inst.ty.member(&[1]).and_then(|(ty, _)| ty.element()).map_or(32, |ty| ty.width());
        self.taint_by(&[lane.bits]);
        let (a, nan) =
            self.native_on_amdgpu(|| (self.operand(format, lane.bits), self.nan(format, &[lane.bits], false)));
        let point = format.fraction_bits();
        let (stored, fraction) =
            (g.resize(false, g.extract(a, point, format.exponent_bits()), 16), g.extract(a, 0, point));
        let (denormal, zeros) = (g.is_denormal(format, a), g.leading_zeros(fraction));
        let fraction = g.ite(denormal, g.shl(fraction, g.add(zeros, g.like(zeros, 1))), fraction);
        let exponent = g.add(
            g.ite(denormal, g.neg(g.resize(false, zeros, 16)), stored),
            g.like(stored, (1 - format.bias()).into()),
        );
        let scaled = g.join([fraction, g.word(format.exponent_bits(), format.bias() as u64 - 1), g.sign(a)]);
        let (is_zero, is_special) = (g.is_float_zero(format, a), g.or(g.is_nan(format, a), g.is_infinite(format, a)));
        let unspecified = self.frozen(Sym::new(g.word(width, 0), Term::TRUE), &mut Default::default()).bits;
        let exponent =
            g.ite(is_special, unspecified, g.ite(is_zero, g.word(width, 0), g.resize(true, exponent, width)));
        let fraction = Sym::new(g.with_nan(format, g.ite(g.or(is_zero, is_special), a, scaled), nan), lane.poison);
        let fraction = self.with_float_flags(at.inst.flags, at.from, fraction);
        (fraction, Sym::new(exponent, fraction.poison))
    }
}
