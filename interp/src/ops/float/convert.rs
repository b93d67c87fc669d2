//! From floats to another type, or back.

use super::{Floats, flagged};
use crate::eval::{Step, Sym, each_lane, each_pair};
use laneproof_ir::family::Conversion;
use laneproof_ir::{Flags, Format, Op};
use laneproof_term::{FloatOp, Graph, Rounding, Term};

pub fn conversion(step: &Step, op: Conversion, args: &[Vec<Sym>]) -> Vec<Sym> {
    use Conversion::*;
    let (g, flags, width) = (step.g, step.inst.flags, step.to.width());
    let (from, to) = (|| step.from.format().expect("it takes a float"), || step.to.format().expect("it gives a float"));
    let each = |convert: &dyn Fn(Floats, Term) -> Sym| {
        each_lane(args, |lanes| flagged(step, flags, &lanes[..1], |floats, [a, ..]| convert(floats, a)))
    };
    match op {
        FPExt | FPTrunc => each(&|floats, a| Sym::plain(floats.converted(from(), to(), a))),
        SIToFP | UIToFP => each(&|floats, a| {
            let op = if op == SIToFP { FloatOp::FromSigned } else { FloatOp::FromUnsigned };
            let negative = if flags.contains(Flags::NNEG) { g.sign(a) } else { Term::FALSE };
            Sym::new(floats.in_mode(|rounding| g.arithmetic(op, to(), rounding, &[a])), negative)
        }),
        FPToSI | FPToUI => each(&|_, a| {
            let (bits, fits) = truncated(g, op == FPToSI, from(), g.numeric(from(), a), width);
            Sym::new(bits, g.not(fits))
        }),
        FPToSISat | FPToUISat => each(&|_, a| {
            let a = g.numeric(from(), a);
            let (bits, fits) = truncated(g, op == FPToSISat, from(), a, width);
            let least = if op == FPToSISat { g.sign_bit(width) } else { g.word(width, 0) };
            let limit = g.ite(g.is_nan(from(), a), g.word(width, 0), g.ite(g.sign(a), least, g.not(least)));
            Sym::plain(g.ite(fits, bits, limit))
        }),
        LRint | LRound => each(&|floats, a| {
            let rounded = |rounding| g.arithmetic(FloatOp::ToIntegral, from(), rounding, &[g.numeric(from(), a)]);
            let integral = if op == LRint { floats.in_mode(rounded) } else { rounded(Rounding::NearestAway) };
            let (bits, fits) = truncated(g, true, from(), integral, width);
            Sym::plain(g.ite(fits, bits, step.machine.choices.once(width)))
        }),
        IsFPClass => each(&|_, a| Sym::plain(g.is_in_class(from(), a, step.inst.immediate(1).unwrap_or(0) as u16))),
        Frexp => each_pair(args, |lanes| fraction_and_exponent(step, from(), lanes[0])),
    }
}

impl Floats<'_> {
    pub fn converted(self, from: Format, to: Format, a: Term) -> Term {
        let g = self.g;
        let (have, want) = (from.fraction_bits(), to.fraction_bits());
        let this = self.as_lowered(if want < have { Op::FPTrunc } else { Op::FPExt }, [from, to]);
        let operand = this.flushed_input(from, this.conversion_flush(from), g.numeric(from, a));
        this.note_rounding(FloatOp::Convert(from), to, &[a]);
        let number = this.rounded_with(this.conversion_flush(to), FloatOp::Convert(from), to, &[operand]);
        let fraction = match want.checked_sub(have) {
            Some(extra) => g.concat(g.extract(a, 0, have), g.word(extra, 0)),
            None => {
                let top = g.extract(a, have - want, want);
                g.ite(g.is_zero(top), g.word(want, to.quiet_bit()), top)
            }
        };
        this.or_nan(to, number, &[g.join([fraction, g.word(to.exponent_bits(), u64::MAX), g.sign(a)])])
    }
}

/// `a` rounded toward zero, and whether that fits.
fn truncated(g: &Graph, signed: bool, format: Format, a: Term, width: u32) -> (Term, Term) {
    let point = format.fraction_bits();
    let room = (width + 1).max(point + 1).max(16);
    let exponent = g.extract(a, point, format.exponent_bits());
    let significand = g.resize(false, g.concat(Term::TRUE, g.extract(a, 0, point)), room);
    let (scale, unit) = (g.resize(false, exponent, room), g.word(room, format.bias() as u64 + u64::from(point)));
    let size =
        g.ite(g.ult(scale, unit), g.lshr(significand, g.sub(unit, scale)), g.shl(significand, g.sub(scale, unit)));
    let top = (format.bias() as u64 + u64::from(width)).min(format.infinity() >> point);
    let (negative, half) = (g.sign(a), g.resize(false, g.sign_bit(width), room));
    let in_range = match signed {
        true => g.ite(negative, g.ule(size, half), g.ult(size, half)),
        false => g.or(g.not(negative), g.is_zero(size)),
    };
    let size = g.extract(size, 0, width);
    (if signed { g.ite(negative, g.neg(size), size) } else { size }, g.and(g.below(exponent, top), in_range))
}

fn fraction_and_exponent(step: &Step, format: Format, lane: Sym) -> (Sym, Sym) {
    let (g, operands) = (step.g, [lane.bits]);
    let width = step.inst.ty.member(&[1]).and_then(|(ty, _)| ty.element()).map_or(32, |ty| ty.width());
    let floats = Floats::new(step, &operands).for_scaling();
    let (a, point) = (floats.operand(format, lane.bits), format.fraction_bits());
    let (stored, fraction) = (g.resize(false, g.extract(a, point, format.exponent_bits()), 16), g.extract(a, 0, point));
    let (denormal, zeros) = (g.is_denormal(format, a), g.leading_zeros(fraction));
    let fraction = g.ite(denormal, g.shl(fraction, g.add(zeros, g.like(zeros, 1))), fraction);
    let exponent =
        g.add(g.ite(denormal, g.neg(g.resize(false, zeros, 16)), stored), g.like(stored, (1 - format.bias()).into()));
    let scaled = g.join([fraction, g.word(format.exponent_bits(), format.bias() as u64 - 1), g.sign(a)]);
    let (is_zero, is_special) = (g.is_float_zero(format, a), g.or(g.is_nan(format, a), g.is_infinite(format, a)));
    let exponent = g.ite(is_zero, g.word(width, 0), g.resize(true, exponent, width));
    let exponent = g.ite(is_special, step.machine.choices.once(width), exponent);
    let fraction = floats.or_nan(format, g.ite(g.or(is_zero, is_special), a, scaled), &operands);
    let fraction = floats.with_flags(step.inst.flags, step.from, Sym::new(fraction, lane.poison));
    (fraction, Sym::new(exponent, fraction.poison))
}
