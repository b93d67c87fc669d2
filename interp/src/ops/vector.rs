//! Operations that move lanes.

use super::float::with_result_flags;
use super::integer::any_extended;
use crate::Contested;
use crate::eval::{Frame, Sharing, Side, Step, Sym, repacked};
use laneproof_ir::family::Vector;
use laneproof_ir::{Dialect, Lane, Op};
use laneproof_term::{Graph, Rewrites, Roles, Term};

/// The lanes of an operation with constant indices, which reads only the lanes that it keeps. `None` for any other.
pub(super) fn wiring(step: &Step, frame: &Frame) -> Option<(Vec<Sym>, Sharing)> {
    let (inst, choices) = (step.inst, &step.machine.choices);
    let count = || step.type_of(0).lane_count();
    let place = |operand| usize::try_from(inst.immediate(operand)?).ok().filter(|index| *index < count());
    let lane = |operand: usize, index: usize| frame.read_lanes(choices, &inst.args[operand], index..index + 1)[0];
    match inst.op {
        Op::ExtractElement => Some((vec![lane(0, place(1)?)], Sharing::None)),
        Op::InsertElement => {
            let (index, mut lanes) = (place(2)?, frame.read(choices, &inst.args[0]));
            lanes[index] = lane(1, 0);
            Some((lanes, frame.sharing(&inst.args[0])))
        }
        Op::ShuffleVector | Op::VectorShuffle => {
            let uses = [0, 1].map(|operand| as_one_use(step, frame, operand));
            let lane =
                |operand: usize, index| uses[operand].as_ref().map_or_else(|| lane(operand, index), |all| all[index]);
            let entry = |entry: &Lane| match entry.bits().map(|bits| bits.saturated() as usize) {
                Some(index) if index < 2 * count() => lane(index / count(), index % count()),
                _ => unspecified_lane(step),
            };
            Some((inst.args[2].constant()?.lanes.iter().map(entry).collect(), Sharing::None))
        }
        _ => None,
    }
}

/// Each lane of a shuffle is a use of its own. That may mix lanes that share a choice, which LLVM's folds of bitcasts
/// and selects do not allow for, so no refutation rests on it: there the operand is one use.
fn as_one_use(step: &Step, frame: &Frame, operand: usize) -> Option<Vec<Sym>> {
    let (machine, world, operand) = (step.machine, step.machine.world, &step.inst.args[operand]);
    let is_tied = machine.choices.side == Side::After && frame.sharing(operand) == Sharing::AmongLanes;
    let has_choices = || frame.read(&machine.choices, operand).iter().any(|it| step.g.reads(it.bits, Roles::PER_USE));
    if !is_tied || !(world.has_sets || world.given().is_some() && has_choices()) {
        return None;
    }
    world.open_questions.borrow_mut().insert("whether the lanes of a shuffle are one use of a partly undef value");
    world.stance.is_lenient().then(|| frame.read(&machine.choices, operand))
}

fn unspecified_lane(step: &Step) -> Sym {
    let is_poison = match (step.inst.op, step.function.dialect) {
        (Op::ShuffleVector, Dialect::Ir) => step.machine.options.release >= 17,
        _ => step.machine.reads_otherwise(Contested::ShuffleLane),
    };
    step.machine.choices.literal(step.to, if is_poison { &Lane::Poison } else { &Lane::Undef })
}

/// The lane at `index`, or `outside`.
pub(super) fn indexed(g: &Graph, lanes: &[Sym], index: Term, outside: Sym) -> Sym {
    if let Some(index) = g.value(index) {
        return lanes.get(index.saturated() as usize).copied().unwrap_or(outside);
    }
    (0..).zip(lanes).fold(outside, |other, (place, lane)| Sym::pick(g, g.equals(index, place), *lane, other))
}

/// As `indexed`, and a new use of the lanes, like each entry of a shuffle.
pub(super) fn looked_up(step: &Step, lanes: &[Sym], index: Term, outside: Sym) -> Sym {
    let mut copies = Rewrites::default();
    let lanes: Vec<Sym> = lanes.iter().map(|lane| step.machine.choices.reused(*lane, &mut copies)).collect();
    indexed(step.g, &lanes, index, outside)
}

pub(super) fn rearranged(step: &Step, op: Vector, args: &[Vec<Sym>]) -> Vec<Sym> {
    use Vector::*;
    let (g, inst, width) = (step.g, step.inst, step.to.width());
    let (first, count) = (&args[0], inst.ty.lane_count());
    let member = || step.type_of(0).member(&inst.path).map_or(0, |(_, first)| first);
    let part = |moved: &dyn Fn(usize) -> Vec<Sym>| {
        step.function.subvector_start(inst).map_or_else(|| vec![Sym::poison(g, width); count], moved)
    };
    let inserted = |start: usize| [&first[..start], &args[1], &first[start + args[1].len()..]].concat();
    let low_lanes = |change: &dyn Fn(Term) -> Term| {
        first[..count].iter().map(|lane| Sym::new(change(lane.bits), lane.poison)).collect()
    };
    match op {
        Bitcast => repacked(g, first, width, step.machine.world.big_endian),
        ExtractElement => {
            vec![indexed(g, first, args[1][0].bits, Sym::poison(g, width)).poisoned(g, args[1][0].poison)]
        }
        InsertElement => {
            let index = args[2][0];
            let misses = g.or(index.poison, g.not(g.below(index.bits, count as u64)));
            let lane = |(place, old): (u64, &Sym)| Sym::pick(g, g.equals(index.bits, place), args[1][0], *old);
            (0..).zip(first).map(lane).map(|lane| lane.poisoned(g, misses)).collect()
        }
        ShuffleVector | VectorShuffle => {
            let both = args[..2].concat();
            let entry = |entry: &Sym| {
                let unspecified = unspecified_lane(step);
                Sym::pick(g, entry.poison, unspecified, looked_up(step, &both, entry.bits, unspecified))
            };
            args[2].iter().map(entry).collect()
        }
        ExtractSubvector => part(&|start| first[start..][..count].to_vec()),
        ExtractValue => first[member()..][..count].to_vec(),
        InsertSubvector => part(&inserted),
        InsertValue => inserted(member()),
        Reverse => with_result_flags(step, first.iter().rev().copied().collect()),
        BuildVector => args.iter().map(|arg| Sym { bits: g.extract(arg[0].bits, 0, width), ..arg[0] }).collect(),
        ConcatVectors => args.concat(),
        AnyExtendInReg => low_lanes(&|bits| any_extended(step, bits, width)),
        ZeroExtendInReg | SignExtendInReg => low_lanes(&|bits| g.resize(op == SignExtendInReg, bits, width)),
    }
}
