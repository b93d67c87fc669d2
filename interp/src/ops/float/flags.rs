//! What fast-math flags do to one lane of an operation.

use super::{Encoding, Floats, NOT_CANONICAL};
use crate::Contested;
use crate::eval::{Step, Sym, bits_of};
use laneproof_ir::{Family, Flags, Format, Op, Scalar, class};
use laneproof_term::Term;

/// The lane that `compute` makes of the bits of `lanes`, under `flags`. It is poison if one of them is.
pub fn flagged(step: &Step, flags: Flags, lanes: &[Sym], compute: impl FnOnce(Floats, [Term; 3]) -> Sym) -> Sym {
    let (g, machine, op, read) = (step.g, step.machine, step.inst.op, bits_of(lanes));
    let (floats, mut operands, mut result_flags) = (Floats::new(step, &read), read, flags);
    let count = if op == Op::Ldexp { 1 } else { lanes.len() };
    let is_float = |index: &usize| g.width(read[*index]) == step.from.width();
    let float_operands = || step.from.format().into_iter().cycle().zip((0..count).filter(is_float));
    if flags.contains(Flags::NSZ) {
        let is_min_max = matches!(op.family(), Family::MinMax(_))
            || matches!(op, Op::ReduceFMin | Op::ReduceFMax | Op::ReduceFMinimum | Op::ReduceFMaximum);
        // From LLVM 23 on, nsz frees the signs of zero operands and not that of the result.
        let frees_operands = machine.options.release >= 23;
        // Before that, only these show the sign of a zero operand in more than the sign of a zero result.
        let shows = |index: usize| index == 1 && matches!(op, Op::FDiv | Op::CopySign) || matches!(op, Op::Row(_));
        for (format, index) in float_operands().filter(|(_, index)| frees_operands && !is_min_max || shows(*index)) {
            operands[index] = floats.any_zero_sign(format, read[index]);
        }
        if frees_operands || is_min_max && machine.reads_otherwise(Contested::NszMinMax) {
            result_flags = flags.without(Flags::NSZ);
        }
    }
    let result = compute(floats, operands);
    let broken = float_operands().map(|(format, index)| floats.breaks_flags(flags, format, read[index]));
    let poison = g.any(broken.chain(lanes.iter().map(|lane| lane.poison)));
    floats.with_flags(result_flags, step.to, result.poisoned(g, poison))
}

/// The lanes of a result that was only passed on, under the instruction's flags.
pub fn with_result_flags(step: &Step, lanes: Vec<Sym>) -> Vec<Sym> {
    if step.inst.flags.is_empty() {
        return lanes;
    }
    let lane = |(lane, ty): (Sym, Scalar)| Floats::new(step, &[lane.bits]).with_flags(step.inst.flags, ty, lane);
    lanes.into_iter().zip(step.inst.ty.lane_types()).map(lane).collect()
}

impl Floats<'_> {
    /// What `nsz` allows.
    fn any_zero_sign(self, format: Format, a: Term) -> Term {
        self.g.with_zero_sign(format, a, || self.choice())
    }

    /// Whether `nnan` or `ninf` makes poison of `a`.
    pub fn breaks_flags(self, flags: Flags, format: Format, a: Term) -> Term {
        if !flags.contains(Flags::NNAN) && !flags.contains(Flags::NINF) {
            return Term::FALSE;
        }
        let (g, a) = (self.g, self.g.up_to_zero_sign(format, a));
        let nan = if flags.contains(Flags::NNAN) { g.is_nan(format, a) } else { Term::FALSE };
        g.or(nan, if flags.contains(Flags::NINF) { g.is_infinite(format, a) } else { Term::FALSE })
    }

    /// Applies `nnan`, `ninf` and `nsz` to a result.
    pub fn with_flags(self, flags: Flags, ty: Scalar, lane: Sym) -> Sym {
        let format = match ty {
            Scalar::Float(format) if !flags.is_empty() => format,
            Scalar::Wide(_) => return wide_with_flags(self, flags, ty, lane),
            Scalar::Float(_) | Scalar::Int(_) | Scalar::Pointer { .. } => return lane,
        };
        let bits = if flags.contains(Flags::NSZ) { self.any_zero_sign(format, lane.bits) } else { lane.bits };
        let lane = lane.poisoned(self.g, self.breaks_flags(flags, format, bits));
        Sym { bits: if flags.contains(Flags::NNAN) { self.g.numeric(format, bits) } else { bits }, ..lane }
    }
}

/// The classes of which `flags` make poison.
pub fn forbidden(flags: Flags) -> u16 {
    let classes = [(Flags::NNAN, class::NAN), (Flags::NINF, class::INFINITY)].into_iter();
    classes.filter(|(flag, _)| flags.contains(*flag)).fold(0, |all, (_, bits)| all | bits)
}

/// Applies `nnan`, `ninf` and `nsz` to an `fp128` or `x86_fp80`.
fn wide_with_flags(floats: Floats, flags: Flags, ty: Scalar, mut lane: Sym) -> Sym {
    let (g, Some(encoding)) = (floats.g, Encoding::of(floats.g, ty).filter(|_| !flags.is_empty())) else { return lane };
    let is_odd = g.and(floats.machine.state.is_reached(), encoding.is_not_canonical(lane.bits));
    floats.machine.world.distrust(is_odd, NOT_CANONICAL);
    lane = lane.poisoned(g, encoding.is_in(forbidden(flags), lane.bits));
    if flags.contains(Flags::NSZ) {
        lane.bits = g.ite(encoding.is_in(class::ZERO, lane.bits), g.with_sign(floats.choice(), lane.bits), lane.bits);
    }
    lane
}
