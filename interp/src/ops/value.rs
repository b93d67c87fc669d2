//! Operations that choose among values, or ask whether they are defined.

use super::compare::truth_value;
use super::float::Floats;
use crate::eval::{Side, Step, Sym, bits_of, each_lane};
use laneproof_ir::family::Value;
use laneproof_ir::{Flags, Operand, ParamKind};
use laneproof_term::{Rewrites, Term};

pub(super) fn lanes(step: &Step, op: Value, args: &[Vec<Sym>]) -> Vec<Sym> {
    let (g, machine, first) = (step.g, step.machine, &args[0]);
    match op {
        Value::Select => select(step, args),
        Value::VSelect => each_lane(args, |lanes| vector_select(step, lanes)),
        // A thread's index has ten bits. Addresses that are computed from it are the same terms once that shows.
        Value::Copy if is_thread_index(step) => {
            vec![Sym { bits: step.g.resize(false, step.g.extract(first[0].bits, 0, 10), 32), ..first[0] }]
        }
        // A phi outside a block has one way to it.
        Value::Copy | Value::Once | Value::Phi => first.clone(),
        Value::Freeze if step.inst.flags.contains(Flags::REREAD) && may_read_other_bits(step) => {
            first.iter().map(|lane| Sym::plain(machine.choices.once(g.width(lane.bits)))).collect()
        }
        Value::Freeze => {
            let mut pins = Rewrites::default();
            first.iter().map(|lane| machine.choices.frozen(*lane, &mut pins)).collect()
        }
        Value::Assume => {
            machine.state.hazard(g.or(first[0].poison, g.not(first[0].bits)), "the assumption does not hold");
            Vec::new()
        }
        Value::Known => vec![Sym::plain(g.all(first.iter().map(|lane| g.or(lane.poison, lane.bits))))],
        Value::NotPoison => vec![Sym::plain(g.not(g.any(first.iter().map(|lane| lane.poison))))],
    }
}

/// Only the register allocator decides what each use of an undefined register sees, so no refutation rests on that.
fn may_read_other_bits(step: &Step) -> bool {
    let (world, is_after) = (step.machine.world, step.machine.choices.side == Side::After);
    world
        .open_questions
        .borrow_mut()
        .extend(is_after.then_some("whether all uses of an undefined register see one value"));
    !(is_after && world.stance.is_lenient())
}

/// The second or third of `lanes` as `condition` says, with the instruction's flags. The first is where that came from.
pub(super) fn selected(step: &Step, condition: Term, lanes: [Sym; 3], ty: laneproof_ir::Scalar) -> Sym {
    let picked = Sym::pick(step.g, condition, lanes[1], lanes[2]).poisoned(step.g, lanes[0].poison);
    Floats::new(step, &bits_of(&lanes)).with_flags(step.inst.flags, ty, picked)
}

fn select(step: &Step, args: &[Vec<Sym>]) -> Vec<Sym> {
    let lane = |(index, ty): (usize, _)| {
        let condition = args[0][index.min(args[0].len() - 1)];
        selected(step, condition.bits, [condition, args[1][index], args[2][index]], ty)
    };
    step.inst.ty.lane_types().into_iter().enumerate().map(lane).collect()
}

/// A condition that is neither false nor the target's true has no meaning, so it gives poison.
fn vector_select(step: &Step, lanes: &[Sym]) -> Sym {
    let (g, condition) = (step.g, lanes[0]);
    let conforms = g.or(g.is_zero(condition.bits), g.eq(condition.bits, truth_value(step, step.from.width())));
    selected(step, g.bit(condition.bits, 0), [condition.poisoned(g, g.not(conforms)), lanes[1], lanes[2]], step.to)
}

fn is_thread_index(step: &Step) -> bool {
    matches!(step.inst.args[0], Operand::Param(index) if matches!(step.function.params[index].kind, ParamKind::WorkItemId(_)))
}
