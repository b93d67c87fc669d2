//! Volatile and atomic accesses. An atomic one means what it does in one thread, and is an event besides, so that no
//! proof drops, adds or moves one. Compilers may do that, so no refutation rests on it.

use super::access::{load, pointer_of, store, stored_size, touch, usable};
use super::{call, float, integer};
use crate::eval::{Count, EventKind, Sharing, Step, Sym, each_lane, repacked};
use crate::memory::{Extent, Place};
use laneproof_ir::family::{Event, Integer};
use laneproof_ir::{Effects, Family, Flags, Inst, Ordering, Result, Scalar, Type, Update};
use laneproof_term::{Rewrites, Term};

pub(super) fn lanes(step: &Step, op: Event, args: &[Vec<Sym>]) -> Result<Vec<Sym>> {
    match op {
        Event::Call => call::lanes(step, args),
        Event::Fence => {
            record_access(step, Vec::new());
            Ok(Vec::new())
        }
        Event::AtomicRmw | Event::CmpXchg => read_and_write(step, op == Event::CmpXchg, args),
    }
}

/// Notes the event of a load or store of `ty`, with the values that it is given. Returns what a volatile load sees.
pub(super) fn access(step: &Step, place: Place, ty: &Type, values: &[&[Sym]]) -> Option<Vec<Sym>> {
    let (g, machine) = (step.g, step.machine);
    let size = Sym::plain(g.word(64, stored_size(&step.function.layout, ty)));
    let as_one = |lanes: &&[Sym]| match ty.element() {
        Some(_) => repacked(g, lanes, ty.width(), machine.world.big_endian),
        None => lanes.to_vec(),
    };
    let mut copies = Rewrites::default();
    let values = values.iter().flat_map(as_one).map(|lane| machine.choices.reused(lane, &mut copies));
    let count = record_access(step, [pointer_of(place), size].into_iter().chain(values).collect())?;
    if !step.inst.is_volatile || step.inst.ty == Type::Void || !machine.world.is_all_ir {
        return None;
    }
    // Only its bits count, so that another type of the same size sees the same.
    let as_bits = ty.element().filter(|element| !element.is_pointer());
    let types = as_bits.map_or_else(|| ty.lane_types(), |_| vec![Scalar::Int(ty.width())]);
    let lanes = call::reply(step, &count, &types, false, false)?;
    Some(as_bits.map_or(lanes.clone(), |element| repacked(g, &lanes, element.width(), machine.world.big_endian)))
}

/// Notes the instruction as an event, if it counts as one. Returns how many came before it.
pub(super) fn record_access(step: &Step, operands: Vec<Sym>) -> Option<Count> {
    let (machine, inst, world) = (step.machine, step.inst, step.machine.world);
    // Machine code may split or merge even a volatile access.
    if !inst.is_volatile || !world.is_all_ir {
        world.open_questions.borrow_mut().insert("whether an atomic or volatile access may be dropped, added or moved");
        if world.stance.is_lenient() {
            return None;
        }
    }
    let orderings = inst.atomic.iter().flat_map(|atomic| [Some(atomic.ordering), atomic.on_failure]).flatten();
    let orders = orderings.into_iter().any(|ordering| !matches!(ordering, Ordering::Unordered | Ordering::Monotonic));
    let sight = orders.then(|| machine.memory.sight(&[], Vec::new(), true));
    let kind = EventKind::Access { op: inst.op, is_volatile: inst.is_volatile, atomic: inst.atomic.clone() };
    let operands = operands.into_iter().map(|lane| (Scalar::Int(step.g.width(lane.bits)), lane)).collect();
    let mut effects = Effects::default();
    (effects.will_return, effects.never_unwinds, effects.never_frees, effects.never_recurses) =
        (!(inst.is_volatile && inst.op == laneproof_ir::Op::Store), true, true, true);
    effects.never_syncs = !orders && !inst.is_volatile;
    let event = machine.event(kind, operands, effects, sight.clone());
    if let Some(sight) = sight.filter(|_| !world.stance.is_lenient()) {
        machine.memory.havoc(crate::memory::Sight { writes: true, ..sight }, None, true);
    }
    Some(machine.record(event))
}

fn read_and_write(step: &Step, compares: bool, args: &[Vec<Sym>]) -> Result<Vec<Sym>> {
    let (g, machine, ty) = (step.g, step.machine, step.type_of(1));
    let atomic = step.inst.atomic.as_ref().expect("it is atomic");
    let place = usable(step, args[0][0], 0, Term::TRUE, step.inst.align);
    let mut touch = touch(step, place, Extent::Bytes(stored_size(&step.function.layout, ty)), Term::TRUE, true);
    [false, true].into_iter().for_each(|writes| machine.memory.touch(crate::memory::Touch { writes, ..touch.clone() }));
    let values: Vec<&[Sym]> = args[1..].iter().map(Vec::as_slice).collect();
    let old = access(step, place, ty, &values).unwrap_or_else(|| load(step, &touch, ty).0);
    if !compares {
        let new = updated(step, atomic.update.expect("it says how"), &[old.clone(), args[1].clone()])?;
        store(step, &touch, ty, &new, Sharing::AmongLanes);
        return Ok(old);
    }
    let [old, expected] = [old[0], args[1][0]].map(|lane| {
        machine.choices.frozen(Sym { poison: Term::FALSE, ..lane }, &mut Rewrites::default()).poisoned(g, lane.poison)
    });
    let may_succeed = if atomic.is_weak { machine.choices.once(1) } else { Term::TRUE };
    let succeeds = Sym::made_from(g, g.and(may_succeed, g.eq(old.bits, expected.bits)), &[old, expected]);
    touch.on = g.or(succeeds.bits, succeeds.poison);
    store(step, &touch, ty, &[args[2][0].poisoned(g, succeeds.poison)], Sharing::AmongLanes);
    Ok(vec![old, succeeds])
}

fn updated(step: &Step, update: Update, args: &[Vec<Sym>]) -> Result<Vec<Sym>> {
    let g = step.g;
    let pairwise = |compute: &dyn Fn(Term, Term) -> Term| {
        each_lane(args, |it| Sym::made_from(g, compute(it[0].bits, it[1].bits), it))
    };
    Ok(match update {
        Update::Exchange => args[1].clone(),
        Update::Nand => pairwise(&|a, b| g.not(g.and(a, b))),
        Update::IncrementWrapping => pairwise(&|a, b| g.ite(g.ult(a, b), g.add(a, g.like(a, 1)), g.like(a, 0))),
        Update::DecrementWrapping => {
            pairwise(&|a, b| g.ite(g.or(g.is_zero(a), g.ult(b, a)), b, g.sub(a, g.like(a, 1))))
        }
        Update::SubtractIfAtLeast => pairwise(&|a, b| g.ite(g.ult(a, b), a, g.sub(a, b))),
        Update::Apply(op) => {
            let inst = Inst::new(op, step.inst.ty.clone(), vec![step.inst.args[1].clone(); 2]);
            let step = &Step::new(step.machine, step.function, &inst);
            match op.family() {
                Family::Integer(op) if op != Integer::AnyExt => each_lane(args, |lanes| integer::lane(step, op, lanes)),
                Family::Float(op) => each_lane(args, |lanes| float::arithmetic(step, op, Flags::NONE, lanes)),
                Family::MinMax(op) => each_lane(args, |lanes| float::min_max(step, op, lanes)),
                _ => return Err(step.machine.unsupported(format!("atomicrmw with {}", op.name()))),
            }
        }
    })
}
