//! The operations of the targets' tables, each of which is some steps of the others.

use super::float::{distrust_rewrites, flagged};
use super::vector::indexed;
use crate::eval::{Binding, Frame, Machine, Sharing, Step, Sym, each_lane};
use laneproof_ir::formula::Builder;
use laneproof_ir::row::Row;
use laneproof_ir::{Constant, Family, Function, Inst, Lanes, Op, Operand, Result};
use laneproof_term::{Prim, Rewrites};
use rustc_hash::FxHashSet;

pub(super) fn lanes(step: &Step, row: &Row, args: &[Vec<Sym>], shared: Sharing) -> Result<(Vec<Sym>, Sharing)> {
    if step.inst.flags.is_empty() {
        return without_flags(step, row, args, shared);
    }
    distrust_rewrites(step);
    let mut outcome = Ok(());
    let lane = flagged(step, step.inst.flags, &args.concat(), |_, operands| {
        let args: Vec<_> = operands[..args.len()].iter().map(|bits| vec![Sym::plain(*bits)]).collect();
        let lane = without_flags(step, row, &args, shared).map(|(lanes, _)| lanes[0]);
        lane.map_err(|error| outcome = Err(error)).unwrap_or(Sym::poison(step.g, step.to.width()))
    });
    outcome.map(|()| (vec![lane], Sharing::None))
}

fn without_flags(step: &Step, row: &Row, args: &[Vec<Sym>], shared: Sharing) -> Result<(Vec<Sym>, Sharing)> {
    let (machine, inst) = (step.machine, step.inst);
    let mut function = Function::new(&row.name);
    (function.dialect, function.mode, function.at.line) = (step.function.dialect, step.function.mode, inst.line);
    let mut params = Vec::new();
    let operand = |(index, arg): (usize, &Operand)| match arg.constant() {
        Some(constant) if constant.lanes.iter().all(|lane| lane.bits().is_some()) => {
            Constant { ty: constant.ty.fixed(), lanes: constant.lanes.clone() }.into()
        }
        _ => {
            params.push(Binding::new(args[index].clone(), Sharing::AmongUses));
            function.add_param("", step.type_of(index).fixed())
        }
    };
    let operands: Vec<Operand> = inst.args.iter().enumerate().map(operand).collect();
    let mut builder = Builder::new(function);
    builder.target = machine.world.target;
    let result = row.expand(&mut builder, &operands, &inst.ty.fixed())?;
    let mut frame = Frame::new(&builder.function, params);
    for (index, inner) in builder.function.body.iter().enumerate() {
        frame.values[index] = Some(Binding::new(without_new_poison(machine, &frame, inner)?, Sharing::AmongUses));
    }
    let lanes = frame.read(&machine.choices, &result);
    let keeps_lanes = |inner: &Inst| {
        let is_alike = |arg| builder.function.type_of(arg).shape() == inst.ty.shape();
        (inner.op.lanes() == Lanes::Each || inner.op == Op::Bitcast) && inner.args.iter().all(is_alike)
    };
    Ok(match inst.ty.shape() {
        None if lanes.len() == 1 => (lanes, Sharing::None),
        None => (lanes, Sharing::AmongLanes),
        Some(_) if builder.function.body.iter().all(keeps_lanes) => (lanes, shared),
        Some(_) if !only_moves_lanes(&builder.function, &result) => (lanes, Sharing::AmongLanes),
        Some(_) => {
            let own_use = |lane| machine.choices.reused(lane, &mut Rewrites::default());
            (lanes.into_iter().map(own_use).collect(), Sharing::None)
        }
    })
}

/// Whether each lane of `result` is picked from the operands. LLVM turns such an intrinsic into a shuffle.
fn only_moves_lanes(function: &Function, result: &Operand) -> bool {
    let (mut pending, mut seen) = (vec![result], FxHashSet::default());
    while let Some(value) = pending.pop() {
        let Some(inst) = function.definition(value).filter(|_| seen.insert(value)) else { continue };
        pending.extend(match inst.op {
            Op::Select => &inst.args[1..],
            Op::ExtractElement | Op::Bitcast => &inst.args[..1],
            op if op.lanes() == Lanes::Moved => &inst.args[..],
            _ => return false,
        });
    }
    true
}

fn without_new_poison(machine: &Machine, frame: &Frame, inst: &Inst) -> Result<Vec<Sym>> {
    let (g, operands) = (machine.g, || super::operands(machine, frame, inst));
    if inst.op == Op::ExtractElement && inst.immediate(1).is_none() {
        let args = operands();
        let (table, place) = (&args[0], args[1][0]);
        return Ok(vec![indexed(g, table, place.bits, table[0]).poisoned(g, place.poison)]);
    }
    let divisions = [(Op::UDiv, Prim::UDiv), (Op::SDiv, Prim::SDiv), (Op::URem, Prim::URem)];
    if let Some((_, prim)) = divisions.into_iter().find(|(op, _)| *op == inst.op) {
        let quotient = |lanes: &[Sym]| g.apply(prim, g.width(lanes[0].bits), &[lanes[0].bits, lanes[1].bits]);
        return Ok(each_lane(&operands(), |lanes| Sym::made_from(g, quotient(lanes), lanes)));
    }
    let mut lanes = super::execute(machine, frame, inst)?.lanes;
    if matches!(inst.op.family(), Family::Integer(_) | Family::Conversion(_)) {
        let read = each_lane(&operands(), |lanes| g.any(lanes.iter().map(|lane| lane.poison)));
        lanes.iter_mut().zip(read.into_iter().cycle()).for_each(|(lane, poison)| lane.poison = poison);
    }
    Ok(lanes)
}
