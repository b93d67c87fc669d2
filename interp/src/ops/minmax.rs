//! The three min and max families of the language.

use super::At;
use super::freedom::Flush;
use crate::Contested;
use crate::machine::{Machine, Sym};
use crate::term::Term;
use laneproof_ir::{Flags, Format, MinMaxFlush, NanRule, Op};

impl Machine<'_> {
    /// The lesser or greater of two numbers, with -0 below +0.
    pub(super) fn extreme(&self, is_max: bool, format: Format, a: Term, b: Term) -> Term {
        let g = self.g;
        // One order of the operands lets commuted operations meet.
        let (a, b) = if g.node(a).skeleton <= g.node(b).skeleton { (a, b) } else { (b, a) };
        let (if_below, otherwise) = if is_max { (b, a) } else { (a, b) };
        g.ite(g.precedes(format, a, b), if_below, otherwise)
    }

    /// How the target's min and max instructions flush their inputs and outputs.
    pub(super) fn min_max_flush(&self, format: Format) -> [Flush; 2] {
        let flush = self.flush(format);
        match self.hardware.get().map(|target| target.min_max_flush) {
            None | Some(MinMaxFlush::InputsAndOutputs) => [flush; 2],
            Some(MinMaxFlush::Inputs) => [flush, Flush::Never],
            Some(MinMaxFlush::Never) => [Flush::Never; 2],
            Some(MinMaxFlush::Unconfirmed) => [Flush::Unconfirmed; 2],
        }
    }

    pub(super) fn generic_min_max(&self, op: Op, flags: Flags, format: Format, a: Term, b: Term) -> Term {
        // x86 builds these from compares and selects, which keep every freedom.
        if self.hardware.get().is_some_and(|target| target.nans == NanRule::FirstOperand) {
            return self.in_software(|| self.generic_min_max(op, flags, format, a, b));
        }
        let g = self.g;
        let is_max = matches!(op, Op::MaxNum | Op::Maximum | Op::MaximumNum);
        let is_minnum = matches!(op, Op::MinNum | Op::MaxNum);
        // An instruction that does not flush may still get operands that were canonicalized for it.
        let [inputs, outputs] =
            self.min_max_flush(format).map(|flush| if flush == Flush::Never { Flush::May } else { flush });
        let [x, y] = [a, b].map(|arg| self.flushed_input(format, inputs, g.numeric(format, arg)));
        let mut number = self.extreme(is_max, format, x, y);
        let newer_wording = self.options.release >= 21 && self.world.starts_as_ir;
        if flags.contains(Flags::NSZ) || is_minnum && newer_wording == self.reads_otherwise(Contested::MinNumZeros) {
            let either = g.ite(self.choice(), number, self.extreme(!is_max, format, x, y));
            number = g.ite(g.are_zeros(format, x, y), either, number);
        }
        let (a_is_nan, b_is_nan) = (g.is_nan(format, a), g.is_nan(format, b));
        let some_nan = g.word(format.width(), format.quiet_nan());
        let mut result = g.ite(a_is_nan, y, g.ite(b_is_nan, x, number));
        let mut must_quiet = false;
        if matches!(op, Op::Minimum | Op::Maximum) {
            result = g.ite(g.or(a_is_nan, b_is_nan), some_nan, number);
        } else if is_minnum && !flags.contains(Flags::NNAN) {
            let is_strict = self.reads_otherwise(Contested::MinNumSignaling);
            must_quiet = is_strict && newer_wording;
            let gives_nan = match self.hardware.get() {
                _ if is_strict => g.truth(newer_wording),
                Some(target) if target.is_amdgpu() && !self.ieee_mode() => Term::FALSE,
                _ => self.choice(),
            };
            let signals = g.or(g.is_signaling(format, a), g.is_signaling(format, b));
            result = g.ite(signals, g.ite(gives_nan, some_nan, result), result);
        }
        g.with_nan(format, self.flushed_output(format, outputs, result), self.nan(format, &[a, b], must_quiet))
    }

    /// A reduction by minnum or maxnum has no fixed order. A signaling NaN can turn any partial result into a quiet
    /// NaN, which the next step drops, so any lane can come out.
    pub(super) fn in_any_order(&self, at: &At, lanes: &[Sym], folded: Sym) -> Sym {
        let Some(format) = at.to.format().filter(|_| !at.inst.flags.contains(Flags::NNAN)) else { return folded };
        let (g, lanes): (_, Vec<Term>) = (self.g, lanes.iter().map(|lane| lane.bits).collect());
        self.taint_by(&lanes);
        let nan = self.in_software(|| self.nan(format, &lanes, false));
        let any = lanes.iter().fold(g.ite(self.choice(), nan, folded.bits), |other, lane| {
            let number = self.flushed_output(format, Flush::May, self.flushed_input(format, Flush::May, *lane));
            g.ite(self.choice(), g.ite(g.is_nan(format, *lane), nan, number), other)
        });
        let any = self.with_float_flags(at.inst.flags, at.to, Sym::plain(any)).bits;
        Sym { bits: g.ite(g.any(lanes.iter().map(|lane| g.is_signaling(format, *lane))), any, folded.bits), ..folded }
    }

    /// The hardware's min or max that prefers numbers. With `quiets`, a signaling NaN gives a NaN.
    pub(super) fn number_min_max(&self, is_max: bool, quiets: bool, format: Format, a: Term, b: Term) -> Term {
        let g = self.g;
        let [inputs, outputs] = self.min_max_flush(format);
        let [x, y] = [a, b].map(|arg| self.flushed_input(format, inputs, g.numeric(format, arg)));
        let mut result =
            g.ite(g.is_nan(format, a), y, g.ite(g.is_nan(format, b), x, self.extreme(is_max, format, x, y)));
        if quiets {
            let signals = g.or(g.is_signaling(format, a), g.is_signaling(format, b));
            result = g.ite(signals, g.word(format.width(), format.quiet_nan()), result);
        }
        g.with_nan(format, self.flushed_output(format, outputs, result), self.nan(format, &[a, b], false))
    }
}
