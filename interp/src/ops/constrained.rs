//! Constrained intrinsics: a plain operation in the rounding mode that is in force.
//!
//! The status flags are not computed. An operation whose exceptions may be seen is an event instead, so that no proof
//! drops, adds or moves one. Compilers may do that where nothing is raised, so no refutation rests on it.

use super::{compute, elementary};
use crate::eval::{EventKind, Sharing, Step, Sym, each_lane};
use laneproof_ir::{Effects, Elementary, Exceptions, Freedom, Op, Result, Rounding, Wrapped, class};
use laneproof_term::{Rewrites, Term};

const EXCEPTIONS: &str = "which floating-point exceptions are raised, and when";
const NEW_MODE: &str = "which rounding mode a call leaves";
const ON_HARDWARE: &str = "what machine code and a target's operations do in another rounding mode";

/// `step` is that of the intrinsic, and `plain` that of the operation inside it.
pub(super) fn lanes(step: &Step, plain: Step, wrapped: &Wrapped, rounds: bool, args: &[Vec<Sym>]) -> Result<Vec<Sym>> {
    let (g, world) = (step.g, step.machine.world);
    let constraints = step.inst.constraints.expect("the instruction was checked");
    let number = |rounding: Rounding| g.word(crate::world::ROUNDING_BITS, rounding as u64);
    if let Some(promised) = constraints.rounding {
        step.machine.state.hazard(g.ne(mode(step), number(promised)), "another rounding mode is in force");
    }
    let in_mode = |rounding: Option<Term>| {
        let plain = &Step { rounding, ..plain };
        if wrapped.plain != Op::Call {
            return compute(plain, args, Sharing::AmongLanes).map(|(lanes, _)| lanes);
        }
        world.unmodelled.borrow_mut().insert(format!("llvm.{}", wrapped.stem).into());
        let function = Elementary::named(wrapped.stem).expect("only those wrap a call");
        Ok(each_lane(args, |lanes| elementary::lane(plain, function, lanes)))
    };
    let is_seen = constraints.exceptions != Exceptions::Ignore || world.environment.sees_exceptions;
    let is_known = args.iter().flatten().all(|lane| is_ordinary(step, *lane, step.from.format()));
    let is_quiet = is_seen && is_known && !is_inexact_in_every_mode(wrapped.plain) && {
        let [up, down] = [Rounding::Up, Rounding::Down].map(|rounding| in_mode(Some(number(rounding))));
        let is_exact = |(up, down): (&Sym, &Sym)| {
            let are_zeros =
                step.to.format().is_some_and(|format| g.are_zeros(format, up.bits, down.bits) == Term::TRUE);
            is_ordinary(step, *up, step.to.format()) && (up == down || are_zeros)
        };
        up?.iter().zip(&down?).all(is_exact)
    };
    if is_seen && !is_quiet {
        record(step, args, constraints.exceptions);
    }
    in_mode(rounds.then(|| constraints.rounding.map_or_else(|| mode(step), number)))
}

/// In a `strictfp` function any other operation on floats may raise an exception too, and may depend on the mode.
pub(super) fn watch_plain(step: &Step, args: &[Vec<Sym>]) {
    let op = step.inst.op;
    if !step.machine.world.environment.is_strict || step.inst.constraints.is_some() {
        return;
    }
    let computes = match op.freedom() {
        Freedom::MayFlush | Freedom::Chooses | Freedom::Rounds => true,
        Freedom::Exact | Freedom::MakesUndef | Freedom::MayLeaveLanesUndef => {
            op.has_predicate() && step.from.format().is_some() || matches!(op, Op::SIToFP | Op::UIToFP)
        }
    };
    let has_floats = (0..args.len()).any(|index| step.type_of(index).format().is_some()) || step.to.format().is_some();
    // Below IR, floats may lie in integers.
    if computes && (has_floats || op.is_target_specific()) && !matches!(op, Op::Call | Op::Freeze) {
        record(step, args, Exceptions::Ignore);
    }
}

/// They raise the inexact exception on what is no integer, though every mode may give one result.
fn is_inexact_in_every_mode(op: Op) -> bool {
    matches!(op, Op::FPToSI | Op::FPToUI | Op::LRound | Op::Call)
}

/// Whether it is a known integer, zero or normal number.
fn is_ordinary(step: &Step, lane: Sym, format: Option<laneproof_ir::Format>) -> bool {
    let is_plain = |bits: laneproof_ir::Bits| {
        let format = format.filter(|format| format.width() == bits.width());
        format.is_none_or(|format| format.classify(bits.low_word()) & (class::NORMAL | class::ZERO) != 0)
    };
    lane.poison == Term::FALSE && step.g.value(lane.bits).is_some_and(is_plain)
}

/// The rounding mode that is in force.
fn mode(step: &Step) -> Term {
    let (g, machine, world) = (step.g, step.machine, step.machine.world);
    let is_call = |kind: &EventKind| matches!(kind, EventKind::Call(..));
    let has_called = g.any(machine.events.borrow().iter().filter(|event| is_call(&event.kind)).map(|event| event.on));
    let mut mode = world.first_rounding(g);
    if world.may_estimate {
        world.distrust(g.and_not(machine.state.is_reached(), g.is_zero(mode)), ON_HARDWARE);
    }
    // One input has no callee that changes the mode, which is one thing that callees may do.
    if has_called != Term::FALSE && world.environment.is_strict && world.given().is_none() && !world.stance.is_lenient()
    {
        world.open_questions.borrow_mut().insert(NEW_MODE);
        let count =
            machine.state.count.borrow().select(|count| g.word(32, count.into()), |when, a, b| g.ite(when, a, b));
        mode = g.ite(has_called, world.applied(g, NEW_MODE, count, g.width(mode)), mode);
    }
    mode
}

fn record(step: &Step, args: &[Vec<Sym>], exceptions: Exceptions) {
    let (machine, inst, world) = (step.machine, step.inst, step.machine.world);
    world.open_questions.borrow_mut().insert(EXCEPTIONS);
    // An event would change the numbers of the replies that an input gives.
    if world.stance.is_lenient() || world.is_concrete() {
        return;
    }
    let mut copies = Rewrites::default();
    let types = (0..args.len()).flat_map(|index| step.type_of(index).lane_types());
    let lanes = args.iter().flatten().map(|lane| machine.choices.reused(*lane, &mut copies));
    let kind = EventKind::Raising(inst.op, inst.ty.clone(), exceptions);
    let mut effects = Effects::default();
    (effects.will_return, effects.never_unwinds, effects.never_frees) = (true, true, true);
    (effects.never_recurses, effects.never_syncs) = (true, true);
    machine.record(machine.event(kind, types.zip(lanes).collect(), effects, None));
}
