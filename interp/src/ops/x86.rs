//! x86's own operations on registers.

use super::float::{Flush, flagged};
use super::integer::narrowed;
use super::value::selected;
use super::vector::looked_up;
use crate::eval::{Step, Sym, each_lane};
use laneproof_ir::Format;
use laneproof_ir::family::X86;
use laneproof_term::{Graph, Prim, Rewrites, Term};

pub(super) fn lanes(step: &Step, op: X86, args: &[Vec<Sym>]) -> Vec<Sym> {
    use X86::*;
    let (g, width) = (step.g, step.to.width());
    let pairwise = |compute: &dyn Fn(Term, Term) -> Term| {
        each_lane(args, |lanes| Sym::made_from(g, compute(lanes[0].bits, lanes[1].bits), lanes))
    };
    // Each lane is a use of the count, as it would be of a splat.
    let shifted_by = |prim: Prim, count: Sym| {
        let lane = |lane: &Sym| {
            let count = step.machine.choices.reused(count, &mut Rewrites::default());
            Sym::made_from(g, shifted(g, prim, lane.bits, count.bits), &[*lane, count])
        };
        args[0].iter().map(lane).collect()
    };
    let low_half = || {
        let lanes = &args[1][..args[1].len() / 2];
        Sym::made_from(g, g.join(lanes.iter().map(|lane| lane.bits)), lanes)
    };
    match op {
        X86Min | X86Max => each_lane(args, |lanes| min_max(step, op == X86Max, lanes)),
        X86MinScalar | X86MaxScalar => {
            [&[min_max(step, op == X86MaxScalar, &[args[0][0], args[1][0]])], &args[0][1..]].concat()
        }
        PShufB => {
            let zero = Sym::plain(g.word(8, 0));
            let byte = |(index, control): (usize, &Sym)| {
                let picked = looked_up(step, &args[0][index / 16 * 16..][..16], g.extract(control.bits, 0, 4), zero);
                Sym::pick(g, g.sign(control.bits), zero, picked).poisoned(g, control.poison)
            };
            args[1].iter().enumerate().map(byte).collect()
        }
        BlendV => {
            each_lane(args, |lanes| selected(step, g.sign(lanes[2].bits), [lanes[2], lanes[1], lanes[0]], step.to))
        }
        PackSS | PackUS => {
            let group = 128 / step.from.width() as usize;
            let in_order = args[0].chunks(group).zip(args[1].chunks(group)).flat_map(|(a, b)| a.iter().chain(b));
            in_order.map(|lane| Sym::new(narrowed(g, true, op == PackSS, lane.bits, width), lane.poison)).collect()
        }
        PAvg => pairwise(&|a, b| {
            let sum = g.add(g.resize(false, a, width + 1), g.resize(false, b, width + 1));
            g.extract(g.add(sum, g.like(sum, 1)), 1, width)
        }),
        PSign => pairwise(&|a, b| g.ite(g.sign(b), g.neg(a), g.ite(g.is_zero(b), b, a))),
        PSll => shifted_by(Prim::Shl, low_half()),
        PSrl => shifted_by(Prim::LShr, low_half()),
        PSra => shifted_by(Prim::AShr, low_half()),
        PSllI => shifted_by(Prim::Shl, args[1][0]),
        PSrlI => shifted_by(Prim::LShr, args[1][0]),
        PSraI => shifted_by(Prim::AShr, args[1][0]),
        PSllV => pairwise(&|a, count| shifted(g, Prim::Shl, a, count)),
        PSrlV => pairwise(&|a, count| shifted(g, Prim::LShr, a, count)),
        PSraV => pairwise(&|a, count| shifted(g, Prim::AShr, a, count)),
    }
}

fn min_max(step: &Step, is_max: bool, lanes: &[Sym]) -> Sym {
    let (g, format) = (step.g, step.to.format().expect("the result is a float"));
    let flush = if format == Format::Half { Flush::Never } else { Flush::Must };
    flagged(step, step.inst.flags, lanes, |floats, [a, b, _]| {
        let [a, b] = [a, b].map(|arg| floats.flushed_input(format, flush, arg));
        let (lesser, greater) = if is_max { (b, a) } else { (a, b) };
        Sym::plain(g.ite(g.float_less(format, lesser, greater), a, b))
    })
}

/// A count past the width shifts everything out.
fn shifted(g: &Graph, prim: Prim, a: Term, count: Term) -> Term {
    let width = g.width(a);
    let count = g.ite(g.below(count, width.into()), g.resize(false, count, width), g.word(width, width.into()));
    g.apply(prim, width, &[a, count])
}
