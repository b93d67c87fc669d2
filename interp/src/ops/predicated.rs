//! `llvm.vp.*`: a plain operation on the lanes that a mask and a length leave on.

use super::vector::indexed;
use super::{compute, reduce, with_result_flags};
use crate::eval::{Sharing, Side, Step, Sym};
use laneproof_ir::family::Reduction;
use laneproof_ir::{Effect, Family, Lane, Result, Wrapper};
use laneproof_term::Term;

/// `step` is that of the plain operation, and `args` are the wrapper's.
pub(super) fn lanes(step: &Step, wrapper: Wrapper, args: &[Vec<Sym>]) -> Result<Vec<Sym>> {
    use Wrapper::*;
    let (g, last) = (step.g, args.len() - 1);
    let mask = match wrapper {
        Select | Merge => &args[0],
        Splice => &args[3],
        Lanewise | Reduction | Access | FirstFault | Strided | Reverse | CountZeros => &args[last - 1],
        Constrained { .. } => unreachable!("it has no mask"),
    };
    let length = args[last][0];
    // The last operand of a merge is a pivot, which may lie anywhere.
    if wrapper != Merge {
        require_length(step, length, mask.len());
    }
    let place = |index: usize| g.word(32, index as u64);
    let within = |index: usize| Sym::new(g.ult(place(index), length.bits), length.poison);
    let lane_is_on = |(index, lane): (usize, &Sym)| {
        Sym::pick(g, within(index).bits, *lane, Sym::plain(Term::FALSE)).poisoned(g, length.poison)
    };
    let on: Vec<Sym> = mask.iter().enumerate().map(lane_is_on).collect();
    let plain = |args: &[Vec<Sym>]| compute(step, args, Sharing::AmongLanes).map(|(lanes, _)| lanes);
    let off = || off_lane(step);
    let masked = |lanes: Vec<Sym>| or_else(step, &on, &lanes, &off);
    Ok(match wrapper {
        Lanewise if step.inst.op.effect() == Effect::MayTrap => {
            // A poison mask lane counts as on, as in a masked access.
            let divides = Vec::from_iter(on.iter().map(|on| Sym::plain(g.or(on.bits, on.poison))));
            let one = || Sym::plain(g.word(step.to.width(), 1));
            masked(plain(&[args[0].clone(), or_else(step, &divides, &args[1], &one)])?)
        }
        Lanewise => masked(plain(&args[..last - 1])?),
        Reduction => vec![reduced(step, args[0][0], &args[1], &on)],
        Access | Strided => {
            let mut args = args[..last - 1].to_vec();
            if wrapper == Strided {
                let (stride, base) = (args.remove(last - 2)[0], args[last - 3][0]);
                args[last - 3] = (0..on.len()).map(|index| strided(step, base, stride, index)).collect();
            }
            args.push(on.clone());
            args.extend(step.inst.op.reads_memory().then(|| on.iter().map(|_| off()).collect()));
            plain(&args)?
        }
        FirstFault => {
            let (pointer, count) = (args[0][0], lanes_read(step, length));
            let bytes = u64::from(step.to.width().div_ceil(8));
            let is_read = |(index, on): (usize, &Sym)| {
                let own = strided(step, pointer, Sym::plain(g.word(64, bytes)), index);
                let is_there = g.and_not(step.machine.memory.is_within(own, step.space_of(0), bytes), own.poison);
                let is_read = g.and(g.ult(place(index), count.bits), g.or(g.truth(index == 0), is_there));
                Sym::pick(g, is_read, *on, Sym::plain(Term::FALSE))
            };
            let skipped = vec![Sym::poison(g, step.to.width()); on.len()];
            [plain(&[args[0].clone(), on.iter().enumerate().map(is_read).collect(), skipped])?, vec![count]].concat()
        }
        Select => or_else(step, &Vec::from_iter((0..on.len()).map(within)), &plain(&args[..3])?, &off),
        Merge => plain(&[on, args[1].clone(), args[2].clone()])?,
        Reverse => {
            let lane = |index: usize| indexed(g, &args[0], g.sub(length.bits, place(index + 1)), off());
            with_result_flags(step, masked((0..on.len()).map(lane).collect()))
        }
        Splice => with_result_flags(step, masked(spliced(step, args))),
        CountZeros => {
            let lanes = or_else(step, &on, &args[0], &|| Sym::plain(g.word(step.from.width(), 0)));
            let count = plain(&[lanes, args[1].clone()])?[0];
            vec![Sym { bits: g.min(false, count.bits, g.resize(false, length.bits, step.to.width())), ..count }]
        }
        Constrained { .. } => unreachable!("it has no mask"),
    })
}

/// Any number from one up to `length`.
fn lanes_read(step: &Step, length: Sym) -> Sym {
    if super::sequence::is_trial(step) {
        return length;
    }
    let (g, any) = (step.g, step.machine.choices.in_operation(&[length.bits], 32));
    Sym { bits: g.min(false, length.bits, g.max(false, any, g.like(any, 1))), ..length }
}

fn require_length(step: &Step, length: Sym, lanes: usize) {
    let (g, machine) = (step.g, step.machine);
    let is_past = g.and_not(g.not(g.below(length.bits, lanes as u64 + 1)), length.poison);
    // LLVM also declares these intrinsics speculatable.
    if machine.choices.side == Side::After && step.inst.op.effect() == Effect::Pure {
        let question = "whether a length past the end is undefined behaviour in an operation that may be speculated";
        machine.world.distrust(g.and(machine.state.is_reached(), machine.choices.settled(is_past)), question);
    }
    machine.state.hazard(is_past, "the length is past the end of the vector");
}

fn off_lane(step: &Step) -> Sym {
    step.machine.choices.literal(step.to, if step.machine.options.release < 16 { &Lane::Undef } else { &Lane::Poison })
}

fn or_else(step: &Step, on: &[Sym], lanes: &[Sym], other: &dyn Fn() -> Sym) -> Vec<Sym> {
    let lane = |(on, lane): (&Sym, &Sym)| Sym::pick(step.g, on.bits, *lane, other()).poisoned(step.g, on.poison);
    on.iter().zip(lanes).map(lane).collect()
}

fn reduced(step: &Step, start: Sym, lanes: &[Sym], on: &[Sym]) -> Sym {
    use Reduction::*;
    let Family::Reduction(op) = step.inst.op.family() else { unreachable!("only a reduction is wrapped so") };
    let (g, width) = (step.g, step.to.width());
    let neutral = match op {
        ReduceAdd | ReduceXor => Sym::plain(g.word(width, 0)),
        ReduceMul => Sym::plain(g.word(width, 1)),
        ReduceFAdd => Sym::plain(g.sign_bit(width)),
        ReduceFMul => Sym::plain(g.float_constant(step.to.format().expect("it gives a float"), 1.0)),
        ReduceAnd | ReduceOr | ReduceSMin | ReduceSMax | ReduceUMin | ReduceUMax | ReduceFMin | ReduceFMax
        | ReduceFMinimum | ReduceFMaximum => start,
    };
    reduce::lane(step, op, &[vec![start], or_else(step, on, lanes, &|| neutral)].concat())
}

fn strided(step: &Step, base: Sym, stride: Sym, index: usize) -> Sym {
    let (g, width) = (step.g, step.g.width(base.bits));
    let offset = g.mul(g.resize(true, stride.bits, width), g.word(width, index as u64));
    Sym { bits: g.add(base.bits, offset), ..base.poisoned(g, stride.poison) }
}

fn spliced(step: &Step, args: &[Vec<Sym>]) -> Vec<Sym> {
    let (g, offset, length) = (step.g, args[2][0].bits, args[4][0]);
    require_length(step, length, args[0].len());
    let start = g.ite(g.sign(offset), g.add(length.bits, offset), offset);
    let is_outside = g.and_not(g.not(g.ult(start, length.bits)), length.poison);
    step.machine.state.hazard(is_outside, "the offset is outside the first vector");
    let lane = |index: usize| {
        let (place, outside) = (g.add(start, g.word(32, index as u64)), Sym::poison(g, step.to.width()));
        let [first, second] =
            [(0, place), (1, g.sub(place, length.bits))].map(|(arg, at)| indexed(g, &args[arg], at, outside));
        Sym::pick(g, g.ult(place, length.bits), first, second).poisoned(g, length.poison)
    };
    (0..args[0].len()).map(lane).collect()
}
