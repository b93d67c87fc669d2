//! Operations that move lanes, and reductions.

use super::At;
use crate::Contested;
use crate::machine::{Machine, Sym};
use crate::term::{Rewrites, Term};
use laneproof_ir::{Dialect, Flags, Inst, Lane, Op, Scalar};

impl Machine<'_> {
    /// The lanes of an operation with constant indices, which reads only the lanes that it keeps, and whether they
    /// are entangled.
    pub(super) fn wiring(&self, inst: &Inst) -> Option<(Vec<Sym>, bool)> {
        let (element, count) = (inst.ty.element()?, self.function.type_of(&inst.args[0]).lane_count());
        match inst.op {
            Op::ExtractElement => {
                let index = usize::try_from(inst.immediate(1)?).ok().filter(|index| *index < count)?;
                Some((self.read_lanes(&inst.args[0], index..index + 1), false))
            }
            Op::InsertElement => {
                let index = usize::try_from(inst.immediate(2)?).ok().filter(|index| *index < count)?;
                let mut lanes = self.read(&inst.args[0]);
                lanes[index] = self.read(&inst.args[1])[0];
                Some((lanes, self.held(&inst.args[0]).is_some_and(|held| held.entangled)))
            }
            Op::ShuffleVector | Op::VectorShuffle => {
                let entry = |entry: &Lane| match entry.bits().map(|bits| bits.saturated() as usize) {
                    Some(index) if index < 2 * count => {
                        self.read_lanes(&inst.args[index / count], index % count..index % count + 1)[0]
                    }
                    _ => self.unspecified_lane(inst.op, element),
                };
                Some((inst.args[2].constant()?.lanes.iter().map(entry).collect(), false))
            }
            _ => None,
        }
    }

    fn unspecified_lane(&self, op: Op, ty: Scalar) -> Sym {
        let is_poison = match (op, self.function.dialect) {
            (Op::ShuffleVector, Dialect::Ir) => self.options.release >= 17,
            _ => self.reads_otherwise(Contested::ShuffleLane),
        };
        self.lane(ty, if is_poison { &Lane::Poison } else { &Lane::Undef })
    }

    /// The lane at `index`, or `outside`.
    pub(super) fn indexed(&self, lanes: &[Sym], index: Term, outside: Sym) -> Sym {
        (0..).zip(lanes).fold(outside, |other, (place, lane)| self.pick(self.g.equals(index, place), *lane, other))
    }

    /// As `indexed`, and a new use of the lanes, like each entry of a shuffle.
    pub(super) fn looked_up(&self, lanes: &[Sym], index: Term, outside: Sym) -> Sym {
        let mut copies = Rewrites::default();
        let lanes: Vec<Sym> = lanes.iter().map(|lane| self.reused(*lane, &mut copies)).collect();
        self.indexed(&lanes, index, outside)
    }

    /// The same bits in lanes of `width`. A lane is poison if any of its bits was.
    pub(crate) fn repacked(&self, lanes: &[Sym], width: u32, big_endian: bool) -> Vec<Sym> {
        let (g, from) = (self.g, self.g.width(lanes[0].bits));
        let source = |index: u32| lanes[if big_endian { lanes.len() - 1 - index as usize } else { index as usize }];
        let lane = |index: u32| {
            let (low, high) = (index * width, (index + 1) * width);
            let sources = low / from..high.div_ceil(from);
            let piece = |index: u32| {
                let (start, end) = (low.max(index * from), high.min((index + 1) * from));
                g.extract(source(index).bits, start - index * from, end - start)
            };
            Sym::new(g.join(sources.clone().map(piece)), g.any(sources.map(|index| source(index).poison)))
        };
        let mut result: Vec<Sym> = (0..from * lanes.len() as u32 / width).map(lane).collect();
        if big_endian {
            result.reverse();
        }
        result
    }

    pub(super) fn rearrange(&self, at: &At, args: &[Vec<Sym>]) -> Vec<Sym> {
        use Op::*;
        let (g, inst, width) = (self.g, at.inst, at.to.width());
        let (first, count) = (&args[0], inst.ty.lane_count());
        let start = || match inst.op {
            ExtractValue | InsertValue => {
                self.function.type_of(&inst.args[0]).member(&inst.path).map_or(0, |(_, first)| first)
            }
            _ => inst.immediate(args.len() - 1).unwrap_or(0) as usize,
        };
        let low_lanes = |change: &dyn Fn(Term) -> Term| {
            first[..count].iter().map(|lane| Sym::new(change(lane.bits), lane.poison)).collect()
        };
        match inst.op {
            Bitcast if at.from.width() == width => first.clone(),
            Bitcast => self.repacked(first, width, self.big_endian),
            ExtractElement => {
                let index = args[1][0];
                let lane = self.indexed(first, index.bits, self.lane(at.to, &Lane::Poison));
                vec![self.poisoned(lane, index.poison)]
            }
            InsertElement => {
                let index = args[2][0];
                let misses = g.or(index.poison, g.not(g.below(index.bits, count as u64)));
                let lane = |(place, old): (u64, &Sym)| {
                    self.poisoned(self.pick(g.equals(index.bits, place), args[1][0], *old), misses)
                };
                (0..).zip(first).map(lane).collect()
            }
            ShuffleVector | VectorShuffle => {
                let entry = |entry: &Sym| {
                    let mut copies = Rewrites::default();
                    let both: Vec<Sym> =
                        first.iter().chain(&args[1]).map(|lane| self.reused(*lane, &mut copies)).collect();
                    let unspecified = self.unspecified_lane(inst.op, at.to);
                    self.pick(entry.poison, unspecified, self.indexed(&both, entry.bits, unspecified))
                };
                args[2].iter().map(entry).collect()
            }
            ExtractSubvector | ExtractValue => first[start()..][..count].to_vec(),
            InsertSubvector | InsertValue => [&first[..start()], &args[1], &first[start() + args[1].len()..]].concat(),
            Reverse => first.iter().rev().map(|lane| self.with_float_flags(inst.flags, at.to, *lane)).collect(),
            BuildVector => args.iter().map(|arg| Sym { bits: g.extract(arg[0].bits, 0, width), ..arg[0] }).collect(),
            ConcatVectors => args.concat(),
            AnyExtendInReg => low_lanes(&|bits| self.any_extended(bits, width)),
            ZeroExtendInReg | SignExtendInReg => low_lanes(&|bits| g.resize(inst.op == SignExtendInReg, bits, width)),
            op => unreachable!("{op:?} moves no lanes"),
        }
    }

    /// Folds from lane 0 upward. One lane alone is copied.
    pub(super) fn reduce(&self, at: &At, args: &[Vec<Sym>]) -> Sym {
        use Op::*;
        const STEPS: [Op; 15] =
            [Add, Mul, And, Or, Xor, SMin, SMax, UMin, UMax, FAdd, FMul, MinNum, MaxNum, Minimum, Maximum];
        let op = STEPS[at.inst.op as usize - ReduceAdd as usize];
        let flags = at.inst.flags;
        // Only a product can come back from infinity, as a NaN.
        let spares_steps = op == FMul && flags.contains(Flags::NINF) && !self.reads_otherwise(Contested::ReductionNinf);
        let step_flags = if spares_steps { flags.without(Flags::NINF) } else { flags };
        let step = |a: Sym, b: Sym| match at.to.format() {
            Some(_) => self.float_step(at, op, step_flags, &[a, b]),
            None => self.made_from(self.integer(at, op, [a.bits, b.bits, b.bits]), &[a, b]),
        };
        let lanes = args.concat();
        match lanes[..] {
            [only] => self.with_float_flags(at.inst.flags, at.to, only),
            _ => {
                let mut folded = lanes.iter().copied().reduce(step).expect("a vector has lanes");
                if let Some(format) = at.to.format().filter(|_| spares_steps) {
                    let is_infinite = |lane: &Sym| self.g.is_infinite(format, lane.bits);
                    folded = self.poisoned(folded, self.g.any(lanes.iter().chain([&folded]).map(is_infinite)));
                }
                if matches!(op, MinNum | MaxNum) { self.in_any_order(at, &lanes, folded) } else { folded }
            }
        }
    }
}
