//! Questions whose answers depend on more than the values of the operands.

use super::length::vscale;
use crate::eval::{Step, Sym};
use crate::memory::Escape;
use crate::world::Kind;
use laneproof_ir::family::Query;
use laneproof_term::Term;

const WHAT_IS_KNOWN: &str = "what the compiler knows of a value or an object";

pub(super) fn lanes(step: &Step, op: Query, args: &[Vec<Sym>]) -> Vec<Sym> {
    let (g, machine) = (step.g, step.machine);
    let sometimes = |known: Term, unknown: Term| {
        machine.world.distrust(machine.state.is_reached(), WHAT_IS_KNOWN);
        vec![Sym::plain(if known == unknown { known } else { g.ite(machine.choices.once(1), known, unknown) })]
    };
    match op {
        Query::VectorLength => vec![Sym { bits: vector_length(step, args[0][0].bits), ..args[0][0] }],
        Query::WriteAfterReadMask | Query::ReadAfterWriteMask => {
            dependence_mask(step, op == Query::ReadAfterWriteMask, args[0][0], args[1][0])
        }
        Query::ObjectSize => {
            let unknown = g.like(g.word(step.to.width(), 0), if args[1][0].bits == Term::TRUE { 0 } else { -1 });
            sometimes(bytes_left(step, args[0][0]).unwrap_or(unknown), unknown)
        }
        Query::IsConstant => {
            let is_literal = step.inst.args[0].constant().is_some();
            let is_folded = !machine.world.is_concrete() && args[0].iter().all(|lane| g.is_constant(lane.bits));
            sometimes(g.truth(is_literal || is_folded), Term::FALSE)
        }
    }
}

/// Where the hardware has a say, a proof allows whatever it may answer, and one input takes the most.
fn vector_length(step: &Step, count: Term) -> Term {
    let (g, world) = (step.g, step.machine.world);
    let lanes = step.inst.immediate(1).unwrap_or(1) * if step.inst.immediate(2) == Some(1) { vscale(step) } else { 1 };
    let count = g.resize(false, count, g.width(count).max(64) + 1);
    let (most, one) = (g.like(count, lanes as i64), g.like(count, 1));
    let mut length = g.min(false, count, most);
    if world.given().is_none() && !world.stance.is_lenient() && g.ule(count, most) != Term::TRUE {
        world.open_questions.borrow_mut().insert("how the hardware splits a count into vector lengths");
        let rounded_up = |divisor| g.udiv(g.add(count, g.sub(divisor, one)), divisor);
        let own = g.resize(false, world.applied(g, &format!("vector length of {lanes}"), count, 32), g.width(count));
        let is_allowed = g.all([g.ult(most, count), g.ule(own, most), g.ule(rounded_up(rounded_up(most)), own)]);
        length = g.ite(is_allowed, own, length);
    }
    g.extract(length, 0, 32)
}

fn dependence_mask(step: &Step, is_either_way: bool, first: Sym, second: Sym) -> Vec<Sym> {
    let (g, machine, count) = (step.g, step.machine, step.inst.ty.lane_count() as u64);
    [first, second].into_iter().for_each(|pointer| machine.memory.escape(pointer, Escape::Address));
    let (size, difference) = (step.inst.immediate(2).unwrap_or(1), g.sub(second.bits, first.bits));
    let (is_behind, span) = (g.sign(difference), g.like(difference, (count * size) as i64));
    let distance = g.ite(is_behind, g.neg(difference), difference);
    let is_near = g.ult(distance, span);
    let wraps = g.any([first, second].map(|pointer| g.ult(g.add(pointer.bits, span), span)));
    let poison = g.any([first.poison, second.poison, g.and(is_near, wraps)]);
    let is_partial = g.and_not(is_near, g.is_zero(g.urem(distance, g.like(distance, size as i64))));
    machine
        .world
        .distrust(g.and(machine.state.is_reached(), is_partial), "whether a lane that overlaps in part is safe");
    let is_safe = g.or(g.is_zero(difference), g.and_not(is_behind, g.truth(is_either_way)));
    (0..count).map(|lane| Sym::new(g.or(is_safe, g.not(g.below(distance, lane * size + 1))), poison)).collect()
}

/// The bytes from `pointer` to the end of its object, if that is plainly a stack object.
fn bytes_left(step: &Step, pointer: Sym) -> Option<Term> {
    let (g, roots) = (step.g, &step.machine.world.roots);
    let root = Some(roots.get(roots.eldest(g.as_word(pointer.origin)? as usize)))
        .filter(|root| root.kind == Kind::Stack && g.width(root.address) == g.width(pointer.bits))?;
    let (offset, size) = (g.sub(pointer.bits, root.start(g)), g.add(root.below, root.above));
    let left = g.ite(g.ule(offset, size), g.sub(size, offset), g.like(size, 0));
    (step.to.width() >= g.width(left)).then(|| g.resize(false, left, step.to.width()))
}
