//! Fixed-point arithmetic and other products, on one lane.

use super::integer::narrowed;
use crate::eval::{Step, Sym, bits_of};
use laneproof_ir::family::Product;
use laneproof_term::Term;

pub(super) fn lane(step: &Step, op: Product, lanes: &[Sym]) -> Sym {
    use Product::*;
    let [a, b, _] = bits_of(lanes);
    let (bits, poison) = match op {
        SMulFix | SMulFixSat => product(step, true, op == SMulFixSat, a, b),
        UMulFix | UMulFixSat => product(step, false, op == UMulFixSat, a, b),
        SDivFix | SDivFixSat => (quotient(step, true, op == SDivFixSat, lanes[0], lanes[1]), Term::FALSE),
        UDivFix | UDivFixSat => (quotient(step, false, op == UDivFixSat, lanes[0], lanes[1]), Term::FALSE),
        ClMul => {
            let g = step.g;
            let row = |bit: u32| g.ite(g.bit(b, bit), g.shl(a, g.like(a, bit.into())), g.like(a, 0));
            ((0..step.to.width()).map(row).fold(g.like(a, 0), |sum, row| g.xor(sum, row)), Term::FALSE)
        }
    };
    Sym::made_from(step.g, bits, lanes).poisoned(step.g, poison)
}

/// The operands with room for any exact result, and the number of bits after the point.
fn widened(step: &Step, signed: bool, a: Term, b: Term) -> [Term; 3] {
    let (g, room) = (step.g, 2 * step.to.width() + 1);
    [g.resize(signed, a, room), g.resize(signed, b, room), g.word(room, step.inst.immediate(2).unwrap_or(0))]
}

/// `down`, or the next number if `may_go_up`, saturated; and whether it was out of range.
fn rounded(step: &Step, signed: bool, down: Term, may_go_up: Term, operands: &[Term]) -> (Term, Term) {
    let (g, width) = (step.g, step.to.width());
    let goes_up = if may_go_up == Term::FALSE { may_go_up } else { step.machine.choices.in_operation(operands, 1) };
    let wide = g.add(down, g.resize(false, g.and(may_go_up, goes_up), g.width(down)));
    (narrowed(g, signed, signed, wide, width), g.ne(g.resize(signed, g.extract(wide, 0, width), g.width(wide)), wide))
}

/// LangRef calls an overflow undefined behaviour, but LLVM speculates the intrinsic, so it is poison.
fn product(step: &Step, signed: bool, saturates: bool, a: Term, b: Term) -> (Term, Term) {
    let (g, [x, y, scale]) = (step.g, widened(step, signed, a, b));
    let exact = g.mul(x, y);
    let down = g.ashr(exact, scale);
    let (bits, overflows) = rounded(step, signed, down, g.ne(g.shl(down, scale), exact), &[a, b]);
    (bits, g.and_not(overflows, g.truth(saturates)))
}

fn quotient(step: &Step, signed: bool, saturates: bool, a: Sym, b: Sym) -> Term {
    let (g, state, [x, y, scale]) = (step.g, &step.machine.state, widened(step, signed, a.bits, b.bits));
    state.hazard(g.or(b.poison, g.is_zero(b.bits)), "the divisor is zero or poison");
    let x = g.shl(x, scale);
    let is_inexact = g.not(g.is_zero(g.srem(x, y)));
    let went_up = g.and(is_inexact, g.xor(g.sign(x), g.sign(y)));
    let down = g.sub(g.sdiv(x, y), g.resize(false, went_up, g.width(x)));
    let (bits, overflows) = rounded(step, signed, down, is_inexact, &[a.bits, b.bits]);
    state.hazard(g.and_not(overflows, g.or(a.poison, g.truth(saturates))), "the division overflows");
    bits
}
