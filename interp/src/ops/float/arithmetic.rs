//! From floats to a float of the same format.

use super::zeros::is_sum_or_product;
use super::{Floats, Flush, flagged};
use crate::Contested;
use crate::eval::{Step, Sym};
use laneproof_ir::family::Float;
use laneproof_ir::{Flags, Format, NanRule};
use laneproof_term::{FloatOp, Graph, Rounding, Term};

pub fn arithmetic(step: &Step, op: Float, flags: Flags, lanes: &[Sym]) -> Sym {
    let format = step.to.format().expect("the result is a float");
    let hides_signs = flags.contains(Flags::NSZ) && step.machine.options.release < 23 && is_sum_or_product(op);
    flagged(step, flags, lanes, |floats, args| {
        let args = args.map(|arg| if hides_signs { step.g.up_to_zero_sign(format, arg) } else { arg });
        Sym::plain(floats.as_lowered(step.inst.op, [format; 2]).apply(op, format, args))
    })
}

/// A signed exponent as [`FloatOp::Scale`] takes it.
pub fn scale(g: &Graph, exponent: Term) -> Term {
    let exponent = g.resize(true, exponent, g.width(exponent).max(32));
    g.extract(g.max(true, g.min(true, exponent, g.like(exponent, 4096)), g.like(exponent, -4096)), 0, 16)
}

impl Floats<'_> {
    fn apply(self, op: Float, format: Format, [a, b, c]: [Term; 3]) -> Term {
        use Float::*;
        let g = self.g;
        match op {
            FNeg => g.negated(a),
            FAbs => g.absolute(a),
            CopySign => g.with_sign(g.sign(b), a),
            FAdd => self.arithmetic(FloatOp::Add, format, &[a, b]),
            FSub => {
                let operands = [self.operand(format, a), g.negated(self.operand(format, b))];
                self.note_rounding(FloatOp::Add, format, &[a, g.negated(b)]);
                self.or_nan(format, self.rounded(FloatOp::Add, format, &operands), &[a, b])
            }
            FMul => self.arithmetic(FloatOp::Mul, format, &[a, b]),
            FDiv => self.arithmetic(FloatOp::Div, format, &[a, b]),
            FRem => self.in_software().arithmetic(FloatOp::Rem, format, &[a, b]),
            Fma => self.fused(format, a, b, c),
            FMulAdd => {
                let apart = self.arithmetic(FloatOp::Add, format, &[self.arithmetic(FloatOp::Mul, format, &[a, b]), c]);
                let fused = self.fused(format, a, b, c);
                if fused == apart { fused } else { g.ite(self.choice(), fused, apart) }
            }
            Sqrt => self.arithmetic(FloatOp::Sqrt, format, &[a]),
            Ldexp => self.for_scaling().scaled(format, a, b),
            Floor => self.integral(Rounding::Down, format, a),
            Ceil => self.integral(Rounding::Up, format, a),
            FTrunc => self.integral(Rounding::TowardZero, format, a),
            Round => self.for_scaling().integral(Rounding::NearestAway, format, a),
            RoundEven => self.integral(Rounding::NearestEven, format, a),
            Rint | NearbyInt => {
                let operand = [self.operand(format, a)];
                self.or_nan(
                    format,
                    self.in_mode(|mode| g.arithmetic(FloatOp::ToIntegral, format, mode, &operand)),
                    &[a],
                )
            }
            Canonicalize => self.canonical(format, a),
        }
    }

    pub fn arithmetic(self, op: FloatOp, format: Format, args: &[Term]) -> Term {
        let operands: Vec<Term> = args.iter().map(|arg| self.operand(format, *arg)).collect();
        self.note_rounding(op, format, args);
        self.or_nan(format, self.rounded(op, format, &operands), args)
    }

    fn integral(self, rounding: Rounding, format: Format, a: Term) -> Term {
        self.or_nan(format, self.g.arithmetic(FloatOp::ToIntegral, format, rounding, &[self.operand(format, a)]), &[a])
    }

    fn fused(self, format: Format, a: Term, b: Term, c: Term) -> Term {
        let g = self.g;
        if self.hardware.is_some_and(|target| target.nans == NanRule::FirstOrPositive) {
            let number = self.arithmetic(FloatOp::Fma, format, &[a, b, c]);
            return self.or_nan(format, g.numeric(format, number), &[a, c, b]);
        }
        if self.hardware.is_none_or(|target| target.nans != NanRule::SignalingFirst) {
            return self.arithmetic(FloatOp::Fma, format, &[a, b, c]);
        }
        // AArch64 looks at the addend first, and an invalid product beats a quiet NaN there.
        let [x, y, z] = [a, b, c].map(|arg| self.operand(format, arg));
        let product = g.arithmetic(FloatOp::Mul, format, Rounding::NearestEven, &[x, y]);
        let invalid = g.and_not(g.is_nan(format, product), g.unordered(format, a, b));
        let nan = g.ite(
            g.and_not(invalid, g.is_signaling(format, c)),
            self.nan(format, &[], false),
            self.nan(format, &[c, a, b], false),
        );
        self.note_rounding(FloatOp::Fma, format, &[a, b, c]);
        g.with_nan(format, self.rounded(FloatOp::Fma, format, &[x, y, z]), nan)
    }

    fn scaled(self, format: Format, a: Term, exponent: Term) -> Term {
        let result = self.rounded(FloatOp::Scale, format, &[self.operand(format, a), scale(self.g, exponent)]);
        self.or_nan(format, result, &[a])
    }

    fn canonical(self, format: Format, a: Term) -> Term {
        let (g, software) = (self.g, self.in_software());
        // It flushes in any mode, even one that the hardware lacks.
        let operand = software.flushed_input(format, Flush::Must, g.numeric(format, a));
        let number = software.flushed_output(format, Flush::Must, operand);
        let must_quiet = !self.machine.reads_otherwise(Contested::CanonicalizeQuiets) && self.ieee_mode();
        let mut nan = self.nan(format, &[a], must_quiet);
        let is_default = self.hardware.is_some() && self.mode.default_nan;
        if self.machine.reads_otherwise(Contested::CanonicalizePayload) && !is_default {
            let payload = format.fraction_bits() - 1;
            let is_quiet = g.or(g.bit(nan, payload), g.bit(a, payload));
            nan = g.join([g.extract(a, 0, payload), is_quiet, g.extract(nan, payload + 1, format.exponent_bits() + 1)]);
        }
        g.with_nan(format, number, nan)
    }
}
