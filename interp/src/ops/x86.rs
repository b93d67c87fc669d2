//! x86's own operations on registers.

use super::At;
use super::freedom::Flush;
use crate::machine::{Machine, Sym};
use crate::term::{Rewrites, Term};
use laneproof_ir::{Format, Op};

impl Machine<'_> {
    pub(super) fn x86_min_max(&self, is_max: bool, format: Format, a: Term, b: Term) -> Term {
        let flush = if format == Format::Half { Flush::Never } else { Flush::Must };
        let [a, b] = [a, b].map(|arg| self.flushed_input(format, flush, arg));
        let (lesser, greater) = if is_max { (b, a) } else { (a, b) };
        self.g.ite(self.g.float_less(format, lesser, greater), a, b)
    }

    pub(super) fn x86(&self, at: &At, args: &[Vec<Sym>]) -> Vec<Sym> {
        use Op::*;
        let (g, op, width) = (self.g, at.inst.op, at.to.width());
        let pairwise = |compute: &dyn Fn(Term, Term) -> Term| {
            self.each_lane(args, |lanes| self.made_from(compute(lanes[0].bits, lanes[1].bits), lanes))
        };
        // Each lane is a use of the count, as it would be of a splat.
        let shifted_by = |count: Sym| {
            let lane = |lane: &Sym| {
                let count = self.reused(count, &mut Rewrites::default());
                self.made_from(self.x86_shift(op, lane.bits, count.bits), &[*lane, count])
            };
            args[0].iter().map(lane).collect()
        };
        match op {
            X86MinScalar | X86MaxScalar => {
                let step = if op == X86MinScalar { X86Min } else { X86Max };
                let first = self.float_step(at, step, at.inst.flags, &[args[0][0], args[1][0]]);
                [&[first], &args[0][1..]].concat()
            }
            PShufB => {
                let byte = |(index, control): (usize, &Sym)| {
                    let picked = self.looked_up(
                        &args[0][index / 16 * 16..][..16],
                        g.extract(control.bits, 0, 4),
                        Sym::plain(g.word(8, 0)),
                    );
                    self.poisoned(self.pick(g.sign(control.bits), Sym::plain(g.word(8, 0)), picked), control.poison)
                };
                args[1].iter().enumerate().map(byte).collect()
            }
            BlendV => self.each_lane(args, |lanes| {
                let picked = self.poisoned(self.pick(g.sign(lanes[2].bits), lanes[1], lanes[0]), lanes[2].poison);
                self.with_float_flags(at.inst.flags, at.to, picked)
            }),
            PackSS | PackUS => {
                let group = 128 / at.from.width() as usize;
                let in_order = args[0].chunks(group).zip(args[1].chunks(group)).flat_map(|(a, b)| a.iter().chain(b));
                in_order
                    .map(|lane| Sym::new(self.narrowed(true, op == PackSS, lane.bits, width), lane.poison))
                    .collect()
            }
            PAvg => pairwise(&|a, b| {
                let sum = g.add(g.resize(false, a, width + 1), g.resize(false, b, width + 1));
                g.extract(g.add(sum, g.like(sum, 1)), 1, width)
            }),
            PSign => pairwise(&|a, b| g.ite(g.sign(b), g.neg(a), g.ite(g.is_zero(b), b, a))),
            PSll | PSrl | PSra => {
                let low_half = &args[1][..args[1].len() / 2];
                let count = self.made_from(g.join(low_half.iter().map(|lane| lane.bits)), low_half);
                shifted_by(count)
            }
            PSllI | PSrlI | PSraI => shifted_by(args[1][0]),
            _ => pairwise(&|a, count| self.x86_shift(op, a, count)),
        }
    }

    /// A count past the width shifts everything out.
    fn x86_shift(&self, op: Op, a: Term, count: Term) -> Term {
        let (g, width) = (self.g, self.g.width(a));
        let count = g.ite(g.below(count, width.into()), g.resize(false, count, width), g.word(width, width.into()));
        match op {
            Op::PSll | Op::PSllI | Op::PSllV => g.shl(a, count),
            Op::PSrl | Op::PSrlI | Op::PSrlV => g.lshr(a, count),
            _ => g.ashr(a, count),
        }
    }
}
