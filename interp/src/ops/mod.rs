//! What each operation means. This file sends an instruction to its family.

mod aarch64;
mod amdgpu;
mod attributes;
mod float;
mod freedom;
mod integer;
pub(crate) mod memory;
mod minmax;
mod pointer;
mod vector;
mod x86;

use crate::machine::{Held, Machine, Sym};
use crate::term::{Rewrites, Term};
use laneproof_ir::{Attrs, Inst, Op, Result, Scalar, Type};

/// One lane of an instruction.
pub(crate) struct At<'i> {
    pub inst: &'i Inst,
    /// The lane types of the first operand and of the result, or of its first member.
    pub from: Scalar,
    pub to: Scalar,
}

impl Machine<'_> {
    pub(crate) fn execute(&self, inst: &Inst) -> Result<Held> {
        let reads_lanes = inst.arg_attrs.is_empty().then(|| self.wiring(inst)).flatten();
        let (lanes, entangled) = match reads_lanes {
            Some(wired) => wired,
            None => {
                let none = Attrs::default();
                let args = inst.args.iter().enumerate().map(|(index, arg)| {
                    self.with_attributes(
                        self.read(arg),
                        self.function.type_of(arg),
                        inst.arg_attrs.get(index).unwrap_or(&none),
                    )
                });
                let args: Vec<Vec<Sym>> = args.collect();
                let (lanes, mixes) = self.compute(inst, &args)?;
                (lanes, mixes || inst.args.iter().any(|arg| self.held(arg).is_some_and(|held| held.entangled)))
            }
        };
        let mut held = Held::new(self.with_attributes(lanes, &inst.ty, &inst.result_attrs), entangled);
        held.is_shared = inst.op == Op::Once;
        Ok(held)
    }

    /// The result's lanes, and whether one lane of an operand reaches several of them.
    fn compute(&self, inst: &Inst, args: &[Vec<Sym>]) -> Result<(Vec<Sym>, bool)> {
        use Op::*;
        let (g, op) = (self.g, inst.op);
        let first_lane = |ty: &Type| ty.element().or_else(|| ty.lane_types().first().copied()).unwrap_or(Scalar::BOOL);
        let at = At { inst, from: first_lane(self.function.type_of(&inst.args[0])), to: first_lane(&inst.ty) };
        let spreads = args.iter().any(|arg| arg.len() < args.iter().map(Vec::len).max().unwrap_or(0));
        let is_float = at.from.format().is_some() || at.to.format().is_some();
        Ok(match op {
            _ if op.reads_memory() || op.writes_memory() => (self.access(&at, args)?, true),
            Copy => (args[0].clone(), false),
            Once => (args[0].clone(), true),
            Freeze => {
                let mut pins = Rewrites::default();
                (args[0].iter().map(|lane| self.frozen(*lane, &mut pins)).collect(), false)
            }
            Assume => {
                self.hazard(g.or(args[0][0].poison, g.not(args[0][0].bits)), "the assumption does not hold");
                (Vec::new(), false)
            }
            Known => (vec![Sym::plain(g.all(args[0].iter().map(|lane| g.or(lane.poison, lane.bits))))], false),
            NotPoison => (vec![Sym::plain(g.not(g.any(args[0].iter().map(|lane| lane.poison))))], false),
            Select => (self.select(&at, args), spreads),
            VSelect => (self.each_lane(args, |lanes| self.vector_select(&at, lanes)), false),
            Gep => (self.each_lane(args, |lanes| self.address(inst, lanes)), spreads),
            Frexp => (self.each_pair(args, |lanes| self.fraction_and_exponent(&at, lanes[0])), true),
            _ if (UAddOverflow..=SMulOverflow).contains(&op) => {
                (self.each_pair(args, |lanes| self.overflowing(op, lanes)), true)
            }
            _ if (ReduceAdd..=ReduceFMaximum).contains(&op) => (vec![self.reduce(&at, args)], false),
            _ if op == Bitcast || (ExtractElement..=InsertValue).contains(&op) && op != SetCC => {
                (self.rearrange(&at, args), true)
            }
            _ if (X86MinScalar..=PSraV).contains(&op) => (self.x86(&at, args), true),
            _ if (Zip1..=Tbx).contains(&op) => (self.neon(&at, args), true),
            _ if is_float => (self.each_lane(args, |lanes| self.float_lane(&at, lanes)), false),
            _ => (self.each_lane(args, |lanes| self.integer_lane(&at, lanes)), false),
        })
    }

    /// Applies `compute` to each lane of the operands. A scalar operand goes with every lane.
    fn each_lane<T>(&self, args: &[Vec<Sym>], mut compute: impl FnMut(&[Sym]) -> T) -> Vec<T> {
        let count = args.iter().map(Vec::len).max().unwrap_or(0);
        let mut lanes = Vec::with_capacity(args.len());
        let lane = |index: usize| {
            lanes.clear();
            lanes.extend(args.iter().map(|arg| arg[index.min(arg.len() - 1)]));
            compute(&lanes)
        };
        (0..count).map(lane).collect()
    }

    /// As `each_lane`, for a result that is a struct of two.
    fn each_pair(&self, args: &[Vec<Sym>], compute: impl FnMut(&[Sym]) -> (Sym, Sym)) -> Vec<Sym> {
        let (first, second): (Vec<Sym>, Vec<Sym>) = self.each_lane(args, compute).into_iter().unzip();
        [first, second].concat()
    }

    fn select(&self, at: &At, args: &[Vec<Sym>]) -> Vec<Sym> {
        let types = at.inst.ty.lane_types();
        let lane = |index: usize| {
            let condition = args[0][index.min(args[0].len() - 1)];
            let picked = self.poisoned(self.pick(condition.bits, args[1][index], args[2][index]), condition.poison);
            self.with_float_flags(at.inst.flags, types[index], picked)
        };
        (0..types.len()).map(lane).collect()
    }

    /// A condition that is neither false nor the target's true has no meaning, so it gives poison.
    fn vector_select(&self, at: &At, lanes: &[Sym]) -> Sym {
        let (g, condition) = (self.g, lanes[0]);
        let conforms = g.or(g.is_zero(condition.bits), g.eq(condition.bits, self.truth_value(at, at.from.width())));
        let picked = self.pick(g.bit(condition.bits, 0), lanes[1], lanes[2]);
        self.with_float_flags(at.inst.flags, at.to, self.poisoned(picked, g.or(condition.poison, g.not(conforms))))
    }

    /// What a true compare gives in a lane of that width.
    fn truth_value(&self, at: &At, width: u32) -> Term {
        let (g, one) = (self.g, self.g.word(width, 1));
        if width == 1 || at.inst.ty.shape().is_none() {
            return one;
        }
        let known = self.target.and_then(|target| target.vector_true_is_all_ones).map(|is| g.truth(is));
        let all_ones = known.unwrap_or_else(|| self.world.fact(g, "whether a true vector compare sets every bit"));
        g.ite(all_ones, g.like(one, -1), one)
    }

    /// The result of a compare, in the result's lane type.
    fn compare_result(&self, at: &At, holds: Term) -> Term {
        let width = at.to.width();
        if width == 1 { holds } else { self.g.ite(holds, self.truth_value(at, width), self.g.word(width, 0)) }
    }
}
