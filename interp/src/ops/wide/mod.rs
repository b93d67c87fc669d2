//! `fp128` and `x86_fp80`. Signs, compares and classes are exact. Arithmetic and conversions are exact on known operands,
//! and uninterpreted functions of others.

mod exact;

use super::float::{Encoding, NOT_CANONICAL, distrust_rewrites, forbidden};
use crate::eval::{Step, Sym, bits_of, each_lane};
use laneproof_ir::{Family, Flags, Op, Result, Scalar, class};
use laneproof_term::Term;

const SUPPORTED: &[Op] = {
    use Op::*;
    &[
        FNeg, FAbs, CopySign, FCmp, IsFPClass, FAdd, FSub, FMul, FDiv, FRem, Fma, FMulAdd, Sqrt, Floor, Ceil, FTrunc,
        Round, RoundEven, Rint, NearbyInt, FPExt, FPTrunc, SIToFP, UIToFP, FPToSI, FPToUI,
    ]
};

/// Whether the instruction does more with a wide float than move it.
pub(super) fn computes(step: &Step) -> bool {
    let (inst, mut types) = (step.inst, (0..step.inst.args.len()).map(|index| step.type_of(index)));
    let only_moves = || match inst.op.family() {
        Family::Value(_) | Family::Vector(_) | Family::Sequence(_) | Family::Plain(_) | Family::Query(_) => true,
        Family::Masked(_) => matches!(inst.op.spelling(), laneproof_ir::Spelling::Intrinsic(..)),
        _ => inst.op == Op::Call,
    };
    (inst.ty.has_wide_floats() || types.any(|ty| ty.has_wide_floats())) && !only_moves()
}

pub(super) fn has(op: Op) -> bool {
    SUPPORTED.contains(&op)
}

pub(super) fn lanes(step: &Step, args: &[Vec<Sym>]) -> Result<Vec<Sym>> {
    if !has(step.inst.op) {
        return Err(step.machine.unsupported(format!("{} of fp128 or x86_fp80", step.inst.op.name())));
    }
    distrust_rewrites(step);
    Ok(each_lane(args, |lanes| lane(step, if step.inst.op == Op::IsFPClass { &lanes[..1] } else { lanes })))
}

fn lane(step: &Step, lanes: &[Sym]) -> Sym {
    use Op::*;
    let (g, inst, machine, [a, mut b, c]) = (step.g, step.inst, step.machine, bits_of(lanes));
    let (from, to) = (Encoding::of(g, step.from), Encoding::of(g, step.to));
    let choice = || machine.choices.in_operation(&bits_of(lanes), 1);
    let any_zero_sign = |encoding: Encoding, x: Term| match inst.flags.contains(Flags::NSZ) {
        true => g.ite(encoding.is_in(class::ZERO, x), g.with_sign(choice(), x), x),
        false => x,
    };
    let forbidden = forbidden(inst.flags);
    let mut poison = g.any(lanes.iter().map(|lane| lane.poison));
    if let Some(from) = from {
        let is_odd = g.any(lanes.iter().map(|lane| from.is_not_canonical(lane.bits)));
        machine.world.distrust(g.and(machine.state.is_reached(), is_odd), NOT_CANONICAL);
        poison = g.or(poison, g.any(lanes.iter().map(|lane| from.is_in(forbidden, lane.bits))));
        b = if matches!(inst.op, FDiv | CopySign) { any_zero_sign(from, b) } else { b };
    }
    let source = || from.expect("it takes floats");
    let bits = match inst.op {
        FNeg => g.negated(a),
        FAbs => g.absolute(a),
        CopySign => g.with_sign(g.sign(b), a),
        FCmp => source().compare(inst.predicate, a, b),
        IsFPClass => source().is_in(inst.immediate(1).unwrap_or(0) as u16, a),
        FPToSI | FPToUI => {
            let answer = applied(step, inst.op, &[a], step.to.width() + 1);
            poison = g.or(poison, g.sign(answer));
            g.extract(answer, 0, step.to.width())
        }
        FSub => float(step, FAdd, &[a, g.negated(b)]),
        FMulAdd => g.ite(choice(), float(step, Fma, &[a, b, c]), float(step, FAdd, &[float(step, FMul, &[a, b]), c])),
        Rint | NearbyInt => float(step, RoundEven, &[a]),
        op => float(step, op, &[a, b, c][..lanes.len()]),
    };
    poison = g.or(poison, g.and(g.truth(inst.flags.contains(Flags::NNEG)), g.sign(a)));
    to.map_or(Sym::new(bits, poison), |to| Sym::new(any_zero_sign(to, bits), g.or(poison, to.is_in(forbidden, bits))))
}

/// A float result. A NaN has either sign, and no payload or that of a NaN operand, quieted or not.
fn float(step: &Step, op: Op, operands: &[Term]) -> Term {
    let (g, to) = (step.g, Encoding::of(step.g, step.to).expect("it gives a float"));
    let number = applied(step, op, operands, step.to.width());
    let Some(from) = Encoding::of(g, step.from).filter(|_| to.is_in(class::NAN, number) != Term::FALSE) else {
        return number;
    };
    let choice = || step.machine.choices.in_operation(operands, 1);
    let fraction = operands.iter().fold(to.quiet_bit(), |other, operand| {
        let own = to.aligned(from.fraction(*operand));
        let own = g.ite(g.or(g.is_zero(own), choice()), g.or(own, to.quiet_bit()), own);
        g.ite(g.and(from.is_in(class::NAN, *operand), choice()), own, other)
    });
    g.ite(to.is_in(class::NAN, number), to.nan(choice(), fraction), number)
}

fn applied(step: &Step, op: Op, operands: &[Term], width: u32) -> Term {
    let (g, world, from) = (step.g, step.machine.world, Encoding::of(step.g, step.from));
    let plain =
        |a: &Term| from.map_or(*a, |it| g.ite(it.is_in(class::NAN, *a), it.nan(Term::FALSE, it.quiet_bit()), *a));
    let mut operands: Vec<Term> = operands.iter().map(plain).collect();
    let known: Option<Vec<_>> = operands.iter().map(|operand| g.value(*operand)).collect();
    if let Some(bits) = known.and_then(|known| exact::result(op, [step.from, step.to], &known)) {
        return g.constant(&bits);
    }
    if op.commutes() {
        (operands[0], operands[1]) = (g.min(false, operands[0], operands[1]), g.max(false, operands[0], operands[1]));
    }
    world.open_questions.borrow_mut().insert("what arithmetic on fp128 or x86_fp80 gives");
    let [from, to]: [Scalar; 2] = [step.from, step.to];
    world.applied(g, &format!("{} from {from} to {to}", op.name()), g.join(operands), width)
}
