//! AMDGPU's own operations.

use super::float::{Floats, Flush, flagged};
use crate::Contested;
use crate::eval::{Step, Sym, bits_of};
use laneproof_ir::family::Amdgpu;
use laneproof_ir::{Denormals, Format};
use laneproof_term::{FloatOp, Graph, Term};

pub(super) fn lane(step: &Step, op: Amdgpu, lanes: &[Sym]) -> Sym {
    use Amdgpu::*;
    let g = step.g;
    let float = |compute: &dyn Fn(Floats, Format, [Term; 3]) -> Term| {
        let format = step.to.format().expect("the result is a float");
        flagged(step, step.inst.flags, lanes, |floats, args| Sym::plain(compute(floats.on_hardware(), format, args)))
    };
    match op {
        FMinLegacy | FMaxLegacy => {
            float(&|unit, format, [a, b, _]| unit.legacy_min_max(op == FMaxLegacy, format, a, b))
        }
        FMinNumIeee | FMaxNumIeee => {
            float(&|unit, format, [a, b, _]| unit.vector_alu_min_max(op == FMaxNumIeee, format, a, b))
        }
        FMed3 => float(&|unit, format, [a, b, c]| unit.median(format, a, b, c)),
        Clamp => float(&|unit, format, [a, ..]| unit.clamp(format, a)),
        FMulLegacy => float(&|unit, format, [a, b, _]| {
            let is_zero = |arg| g.is_float_zero(format, unit.operand(format, arg));
            g.ite(g.or(is_zero(a), is_zero(b)), g.like(a, 0), unit.arithmetic(FloatOp::Mul, format, &[a, b]))
        }),
        BytePermute => Sym::made_from(g, permuted_bytes(g, bits_of(lanes)), lanes),
    }
}

fn permuted_bytes(g: &Graph, [high, low, selectors]: [Term; 3]) -> Term {
    let data = g.concat(high, low);
    let source = |index: u32| match index {
        0..8 => g.extract(data, 8 * index, 8),
        8..12 => g.resize(true, g.bit(data, 16 * (index - 8) + 15), 8),
        _ => g.word(8, 0),
    };
    g.join((0..4).map(|byte| {
        let selector = g.extract(selectors, 8 * byte, 8);
        (0..13).fold(g.word(8, 0xff), |other, index| g.ite(g.equals(selector, index.into()), source(index), other))
    }))
}

impl Floats<'_> {
    fn legacy_min_max(self, is_max: bool, format: Format, a: Term, b: Term) -> Term {
        let (g, mode) = (self.g, self.mode.denormals(format));
        let maybe = |mode: Denormals, question, flushed: Term, kept: Term| match mode {
            Denormals::Kept => kept,
            _ => g.ite(self.machine.world.unconfirmed(g, question, 1), flushed, kept),
        };
        let flushed = |arg| self.flushed_input(format, Flush::Must, arg);
        let [x, y] = [a, b]
            .map(|arg| maybe(mode.input, "whether legacy min and max compare denormals as zero", flushed(arg), arg));
        let takes_first = match is_max {
            false => g.float_less(format, x, y),
            true if self.machine.reads_otherwise(Contested::LegacyMaxTie) => g.float_less(format, y, x),
            true => g.not(g.or(g.unordered(format, x, y), g.float_less(format, x, y))),
        };
        let result = g.ite(takes_first, a, b);
        let either = if mode.output == Denormals::Kept { mode.input } else { mode.output };
        let zeroed = self.flushed_output(format, Flush::Must, flushed(result));
        maybe(either, "whether legacy min and max flush their result", zeroed, result)
    }

    /// `v_min` and `v_max`; on gfx12 their `_num` forms. On AArch64 the node is `fminnm`.
    fn vector_alu_min_max(self, is_max: bool, format: Format, a: Term, b: Term) -> Term {
        let signals = self.ieee_mode() && self.hardware.is_none_or(|target| target.min_max_signals);
        self.number_min_max(is_max, signals, format, a, b)
    }

    fn median(self, format: Format, a: Term, b: Term, c: Term) -> Term {
        let g = self.g;
        let (min, max) =
            (|x, y| self.vector_alu_min_max(false, format, x, y), |x, y| self.vector_alu_min_max(true, format, x, y));
        let [inputs, outputs] = self.min_max_flush(format);
        let [x, y, z] = [a, b, c].map(|arg| self.flushed_input(format, inputs, g.numeric(format, arg)));
        let greatest = self.extreme(true, format, self.extreme(true, format, x, y), z);
        let orders_zeros = !self.machine.reads_otherwise(Contested::MedianZeros);
        let is_greatest = |arg| if orders_zeros { g.eq(arg, greatest) } else { g.float_equal(format, arg, greatest) };
        let rest = [g.ite(is_greatest(x), y, x), g.ite(g.or(is_greatest(x), is_greatest(y)), z, y)];
        let middle = self.flushed_output(format, outputs, g.numeric(format, max(rest[0], rest[1])));
        g.ite(g.or(g.unordered(format, a, b), g.is_nan(format, c)), min(min(a, b), c), middle)
    }

    fn clamp(self, format: Format, a: Term) -> Term {
        let g = self.g;
        let [inputs, outputs] = self.min_max_flush(format);
        let (x, zero) = (self.flushed_input(format, inputs, g.numeric(format, a)), g.like(a, 0));
        let bounded = self.extreme(false, format, self.extreme(true, format, x, zero), g.float_constant(format, 1.0));
        let nan_is_zero = match self.hardware.is_some_and(|target| target.mode_bit("dx10-clamp").is_none()) {
            true => self.machine.world.unconfirmed(g, "whether clamp turns NaN into zero on gfx12", 1),
            false => g.truth(self.mode.dx10_clamp),
        };
        let from_nan = g.ite(nan_is_zero, zero, self.nan(format, &[a], false));
        g.ite(g.is_nan(format, a), from_nan, self.flushed_output(format, outputs, bounded))
    }
}
