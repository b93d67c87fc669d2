//! The three min and max families of the language.

use super::{Floats, Flush, flagged};
use crate::Contested;
use crate::eval::{Step, Sym};
use laneproof_ir::family::MinMax;
use laneproof_ir::{Flags, Format, MinMaxFlush};
use laneproof_term::Term;

pub fn min_max(step: &Step, op: MinMax, lanes: &[Sym]) -> Sym {
    let (flags, format) = (step.inst.flags, step.to.format().expect("the result is a float"));
    flagged(step, flags, lanes, |floats, [a, b, _]| {
        let floats = if floats.hardware.is_some_and(|it| it.selects_min_max) { floats.in_software() } else { floats };
        Sym::plain(floats.generic_min_max(op, flags, format, a, b))
    })
}

/// A reduction by minnum or maxnum has no fixed order. A signaling NaN can turn any partial result into a quiet NaN,
/// which the next step drops, so any lane can come out.
pub fn in_any_order(step: &Step, lanes: &[Sym], folded: Sym) -> Sym {
    let Some(format) = step.to.format().filter(|_| !step.inst.flags.contains(Flags::NNAN)) else { return folded };
    let (g, lanes): (_, Vec<Term>) = (step.g, lanes.iter().map(|lane| lane.bits).collect());
    let floats = Floats::new(step, &lanes);
    let nan = floats.in_software().nan(format, &lanes, false);
    let any = lanes.iter().fold(g.ite(floats.choice(), nan, folded.bits), |other, lane| {
        let number = floats.flushed_output(format, Flush::May, floats.flushed_input(format, Flush::May, *lane));
        g.ite(floats.choice(), g.ite(g.is_nan(format, *lane), nan, number), other)
    });
    let any = floats.with_flags(step.inst.flags, step.to, Sym::plain(any)).bits;
    Sym { bits: g.ite(g.any(lanes.iter().map(|lane| g.is_signaling(format, *lane))), any, folded.bits), ..folded }
}

impl Floats<'_> {
    /// The lesser or greater of two numbers, with -0 below +0.
    pub fn extreme(self, is_max: bool, format: Format, a: Term, b: Term) -> Term {
        let g = self.g;
        // One order of the operands lets commuted operations meet.
        let (a, b) = if g.node(a).skeleton <= g.node(b).skeleton { (a, b) } else { (b, a) };
        let (if_below, otherwise) = if is_max { (b, a) } else { (a, b) };
        g.ite(g.precedes(format, a, b), if_below, otherwise)
    }

    /// How the target's min and max instructions flush their inputs and outputs.
    pub fn min_max_flush(self, format: Format) -> [Flush; 2] {
        let flush = self.flush(format);
        match self.hardware.map(|target| target.min_max_flush) {
            None | Some(MinMaxFlush::InputsAndOutputs) => [flush; 2],
            Some(MinMaxFlush::Inputs) => [flush, Flush::Never],
            Some(MinMaxFlush::Never) => [Flush::Never; 2],
            Some(MinMaxFlush::Unconfirmed) => [Flush::Unconfirmed; 2],
        }
    }

    fn generic_min_max(self, op: MinMax, flags: Flags, format: Format, a: Term, b: Term) -> Term {
        let g = self.g;
        let (is_max, is_minnum, keeps_nan) = match op {
            MinMax::MinNum => (false, true, false),
            MinMax::MaxNum => (true, true, false),
            MinMax::Minimum => (false, false, true),
            MinMax::Maximum => (true, false, true),
            MinMax::MinimumNum => (false, false, false),
            MinMax::MaximumNum => (true, false, false),
        };
        // An instruction that does not flush may still get operands that were canonicalized for it.
        let [inputs, outputs] =
            self.min_max_flush(format).map(|flush| if flush == Flush::Never { Flush::May } else { flush });
        // Where the flag frees the sign of a zero result, that of an operand makes no difference.
        let is_free = flags.contains(Flags::NSZ)
            && self.machine.options.release < 23
            && !self.machine.reads_otherwise(Contested::NszMinMax);
        let [a, b] = [a, b].map(|arg| if is_free { g.up_to_zero_sign(format, arg) } else { arg });
        let [x, y] = [a, b].map(|arg| self.flushed_input(format, inputs, g.numeric(format, arg)));
        let mut number = self.extreme(is_max, format, x, y);
        let newer_wording = self.machine.options.release >= 21 && self.machine.world.starts_as_ir;
        let gives_either_zero = match flags.contains(Flags::NSZ) {
            true => !is_free,
            false => is_minnum && newer_wording == self.machine.reads_otherwise(Contested::MinNumZeros),
        };
        if gives_either_zero {
            let either = g.ite(self.choice(), number, self.extreme(!is_max, format, x, y));
            number = g.ite(g.are_zeros(format, x, y), either, number);
        }
        let (a_is_nan, b_is_nan) = (g.is_nan(format, a), g.is_nan(format, b));
        let some_nan = g.word(format.width(), format.quiet_nan());
        let mut result = g.ite(a_is_nan, y, g.ite(b_is_nan, x, number));
        let mut must_quiet = false;
        if keeps_nan {
            result = g.ite(g.or(a_is_nan, b_is_nan), some_nan, number);
        } else if is_minnum && !flags.contains(Flags::NNAN) {
            let is_strict = self.machine.reads_otherwise(Contested::MinNumSignaling);
            must_quiet = is_strict && newer_wording;
            let gives_nan = match self.hardware {
                _ if is_strict => g.truth(newer_wording),
                Some(_) if !self.ieee_mode() => Term::FALSE,
                _ => self.choice(),
            };
            let signals = g.or(g.is_signaling(format, a), g.is_signaling(format, b));
            result = g.ite(signals, g.ite(gives_nan, some_nan, result), result);
        }
        g.with_nan(format, self.flushed_output(format, outputs, result), self.nan(format, &[a, b], must_quiet))
    }

    /// The hardware's min or max that prefers numbers. With `quiets`, a signaling NaN gives a NaN.
    pub fn number_min_max(self, is_max: bool, quiets: bool, format: Format, a: Term, b: Term) -> Term {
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
