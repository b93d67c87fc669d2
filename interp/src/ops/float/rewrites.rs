//! `contract`, `arcp` and `!fpmath` as sets of results, and where the rewrite flags leave a result open.
//!
//! A proof may use only the results that are listed here. A refutation must allow for all that a flag might mean, so
//! where flagged operations meet in another way, the before side may give anything.

use super::{Floats, arithmetic};
use crate::eval::{Frame, Side, Step, Sym, each_lane};
use crate::stance::Stance;
use laneproof_ir::family::Float;
use laneproof_ir::{Flags, Format, Freedom, Inst, Op, Operand, class};
use laneproof_term::Term;
use rustc_hash::FxHashSet;

pub const REWRITE_FLAGS: &str = "how reassoc, arcp, contract and afn let results round";

/// Past this many instructions that only pass a value on, it may come from anywhere.
const MOST_FOLLOWED: usize = 64;

/// `lanes`, the plain result of an operation on `args`, or another that its flags allow.
pub fn with_rewrites(step: &Step, frame: &Frame, args: &[Vec<Sym>], mut lanes: Vec<Sym>) -> Vec<Sym> {
    let (g, machine, inst) = (step.g, step.machine, step.inst);
    let is_flagged = inst.op.freedom() == Freedom::Rounds && !(inst.flags & Flags::REWRITE).is_empty();
    let Some(format) = step.to.format().filter(|_| is_flagged) else { return lanes };
    let (is_before, stance) = (machine.choices.side == Side::Before, machine.world.stance);
    machine.world.open_questions.borrow_mut().extend(is_before.then_some(REWRITE_FLAGS));
    if stance != Stance::ForRefutation && !(is_before && stance == Stance::ForProofWithRewrites) {
        return lanes;
    }
    let is_generous = is_before && stance == Stance::ForRefutation;
    let is_open = is_generous && is_open(step);
    let others = if is_open { Vec::new() } else { Rewrite { step, frame, format }.results(args) };
    let count = inst.ty.lane_types().into_iter().filter(|ty| *ty == step.to).count();
    for (index, lane) in lanes.iter_mut().enumerate().take(count) {
        let is_own = |arg: &Vec<Sym>, at: usize| count == 1 || at == index.min(arg.len() - 1);
        let own = args.iter().flat_map(|arg| arg.iter().enumerate().filter(move |(at, _)| is_own(arg, *at)));
        let operands: Vec<Term> = own.map(|(_, lane)| lane.bits).collect();
        let (floats, any) = (Floats::new(step, &operands), || machine.choices.in_operation(&operands, format.width()));
        *lane = others.iter().fold(*lane, |so_far, other| Sym::pick(g, floats.choice(), other[index], so_far));
        let bits = match inst.most_ulps {
            _ if is_open => any(),
            Some(ulps) => floats.near(format, lane.bits, any(), ulps, is_generous),
            None => continue,
        };
        *lane = floats.with_flags(inst.flags, step.to, Sym { bits, ..*lane });
    }
    lanes
}

/// The flags of a whole function hold of its variables too: a load of one may become a `phi` that has them.
pub fn as_if_promoted(step: &Step, lanes: Vec<Sym>) -> Vec<Sym> {
    let (function, inst) = (step.function, step.inst);
    let is_variable = || function.definition(&inst.args[0]).is_some_and(|pointer| pointer.op == Op::Alloca);
    let is_plain_load = inst.op == Op::Load && !inst.is_event() && step.machine.choices.side == Side::Before;
    if function.claims.fast_math.is_empty() || !is_plain_load || inst.ty.format().is_none() || !is_variable() {
        return lanes;
    }
    let flagged = |lane: Sym| Floats::new(step, &[lane.bits]).with_flags(function.claims.fast_math, step.to, lane);
    lanes.into_iter().map(flagged).collect()
}

/// For an operation whose results under the rewrite flags are not listed: only a run in which nothing rounds refutes.
pub fn distrust_rewrites(step: &Step) {
    let machine = step.machine;
    if note_rewrites(step) && machine.world.stance == Stance::ForRefutation {
        machine.world.distrust(machine.state.is_reached(), REWRITE_FLAGS);
    }
}

/// Whether the before side may rewrite the operation, which a verdict must then allow for.
pub fn note_rewrites(step: &Step) -> bool {
    let may_rewrite = step.machine.choices.side == Side::Before && !(step.inst.flags & Flags::REWRITE).is_empty();
    step.machine.world.open_questions.borrow_mut().extend(may_rewrite.then_some(REWRITE_FLAGS));
    may_rewrite
}

impl Floats<'_> {
    /// `other` if it is within `ulps` of the number that was rounded to `rounded`: surely, or else possibly.
    fn near(self, format: Format, rounded: Term, other: Term, ulps: f32, possibly: bool) -> Term {
        let (g, size) = (self.g, |term| self.g.resize(false, self.g.magnitude(term), 65));
        let signed = |term| g.ite(g.sign(term), g.neg(size(term)), size(term));
        let steps = (if possibly { 2.0 * ulps + 2.0 } else { ulps - 0.5 } as u64).min(format.min_normal());
        let is_near = g.ule(g.add(g.sub(signed(other), signed(rounded)), g.word(65, steps)), g.word(65, 2 * steps));
        let exponent = |term| g.extract(term, format.fraction_bits(), format.exponent_bits());
        let is_allowed = match possibly {
            // Estimates flush, and lose range at both ends.
            true => g.or(is_near, g.not(g.is_in_class(format, rounded, class::NORMAL))),
            false => g.all([
                is_near,
                g.eq(exponent(other), exponent(rounded)),
                g.is_in_class(format, rounded, class::NORMAL),
            ]),
        };
        g.ite(is_allowed, other, rounded)
    }
}

struct Rewrite<'r> {
    step: &'r Step<'r>,
    frame: &'r Frame<'r>,
    format: Format,
}

/// The instruction that gives `operand`, if its own operands still have the values that it read.
fn maker<'f>(step: &Step<'f>, operand: &Operand) -> Option<&'f Inst> {
    let (function, Operand::Inst(index)) = (step.function, operand) else { return None };
    let in_block = || function.body[function.instructions_of(function.block_of(*index))].iter();
    let is_fresh = function.blocks.is_empty() || in_block().any(|inst| std::ptr::eq(inst, step.inst));
    is_fresh.then(|| &function.body[*index])
}

/// The `contract` multiply that `operand` is, through extensions, and whether it is negated on the way.
fn product_in<'f>(step: &Step<'f>, operand: &Operand) -> Option<(&'f Inst, bool)> {
    let inst = maker(step, operand)?;
    match inst.op {
        Op::FMul if inst.flags.contains(Flags::CONTRACT) => Some((inst, false)),
        Op::FNeg | Op::FPExt => product_in(step, &inst.args[0]).map(|(it, flips)| (it, flips != (inst.op == Op::FNeg))),
        _ => None,
    }
}

impl Rewrite<'_> {
    fn results(&self, args: &[Vec<Sym>]) -> Vec<Vec<Sym>> {
        let (inst, mut results) = (self.step.inst, Vec::new());
        if matches!(inst.op, Op::FAdd | Op::FSub) && inst.flags.contains(Flags::CONTRACT) {
            results.extend([0, 1].into_iter().filter_map(|place| self.fused(args, place)));
        }
        if !inst.flags.contains(Flags::ARCP) {
            return results;
        }
        let quotient = |place: usize| {
            let inner = maker(self.step, &inst.args[place])?;
            (inner.op == Op::FDiv && inner.flags.contains(Flags::ARCP)).then(|| [0, 1].map(|at| self.read(inner, at)))
        };
        let one = vec![Sym::plain(self.step.g.float_constant(self.format, 1.0))];
        let (divided, times) = (|a, b| self.apply(Float::FDiv, &[a, b]), |a, b| self.apply(Float::FMul, &[a, b]));
        if inst.op == Op::FDiv {
            results.push(times(args[0].clone(), divided(one, args[1].clone())));
            results.extend(quotient(1).map(|[b, c]| times(args[0].clone(), divided(c, b))));
        } else if inst.op == Op::FMul {
            for (a, [c, b]) in [0, 1].into_iter().filter_map(|place| Some((&args[1 - place], quotient(place)?))) {
                results.push(divided(a.clone(), if c.iter().all(|lane| *lane == one[0]) { b } else { divided(b, c) }));
            }
        }
        results
    }

    /// The sum, with no rounding of the product that is its operand at `place`.
    fn fused(&self, args: &[Vec<Sym>], place: usize) -> Option<Vec<Sym>> {
        let (g, inst) = (self.step.g, self.step.inst);
        let (product, is_negated) = product_in(self.step, &inst.args[place])?;
        let signed = |lanes: Vec<Sym>, flips: bool| -> Vec<Sym> {
            lanes
                .into_iter()
                .map(|lane| if flips { Sym { bits: g.negated(lane.bits), ..lane } } else { lane })
                .collect()
        };
        let subtracts = |at: usize| inst.op == Op::FSub && at == 1;
        let factor = signed(self.read(product, 0), is_negated != subtracts(place));
        Some(
            self.apply(
                Float::Fma,
                &[factor, self.read(product, 1), signed(args[1 - place].clone(), subtracts(1 - place))],
            ),
        )
    }

    /// Another use of an operand of `inst`, in the format of the result.
    fn read(&self, inst: &Inst, place: usize) -> Vec<Sym> {
        let from = inst.ty.format().expect("it gives floats");
        let extended = |lane: Sym| match from == self.format {
            true => lane,
            false => Sym { bits: Floats::new(self.step, &[lane.bits]).converted(from, self.format, lane.bits), ..lane },
        };
        self.frame.read(&self.step.machine.choices, &inst.args[place]).into_iter().map(extended).collect()
    }

    fn apply(&self, op: Float, args: &[Vec<Sym>]) -> Vec<Sym> {
        each_lane(args, |lanes| arithmetic(self.step, op, self.step.inst.flags, lanes))
    }
}

/// Whether the flags may allow results that are not listed.
fn is_open(step: &Step) -> bool {
    use Op::*;
    let (inst, has) = (step.inst, |flag| step.inst.flags.contains(flag));
    let is_basic = matches!(inst.op, FAdd | FSub | FMul);
    // Before LLVM 19 it was not said that every operation of an expression needs the flag.
    let stands_alone = !(is_basic || inst.op == FDiv) || step.machine.options.release < 19;
    if has(Flags::REASSOC) && stands_alone || has(Flags::AFN) && inst.most_ulps.is_none() && !is_basic && inst.op != Fma
    {
        return true;
    }
    let combines = |operand: &Operand, earlier: &Inst| {
        let both = |flag| has(flag) && earlier.flags.contains(flag);
        let contracts = || match (earlier.op, inst.op) {
            (FMul, FAdd | FSub) => product_in(step, operand).is_none(),
            // x + x is a product, and (x + 1) * y a sum of two.
            (FAdd, FAdd | FSub) => earlier.args[0] == earlier.args[1],
            (FAdd | FSub, FMul) => earlier.args.iter().any(|arg| arg.constant().is_some()),
            (FDiv, FAdd | FSub) => earlier.flags.contains(Flags::ARCP) || earlier.args[1].constant().is_some(),
            (Sqrt | Call, _) | (_, Sqrt | FPTrunc) => true,
            _ => false,
        };
        let divides = matches!((earlier.op, inst.op), (FDiv, FDiv | FMul) | (FMul, FDiv));
        both(Flags::REASSOC) || both(Flags::ARCP) && divides || both(Flags::CONTRACT) && contracts()
    };
    inst.args.iter().any(|operand| makers(step, operand).is_none_or(|all| all.iter().any(|it| combines(operand, it))))
}

/// The arithmetic that `operand` may be the result of. `None` if that is not known.
fn makers<'f>(step: &Step<'f>, operand: &'f Operand) -> Option<Vec<&'f Inst>> {
    let (function, mut seen, mut pending, mut found) = (step.function, FxHashSet::default(), vec![operand], Vec::new());
    while let Some(operand) = pending.pop() {
        match operand {
            Operand::Param(_) if !std::ptr::eq(function, step.machine.function) => return None,
            Operand::Inst(index) if seen.insert(*index) => match &function.body[*index] {
                _ if seen.len() > MOST_FOLLOWED => return None,
                inst if inst.op == Op::Call && inst.symbol.as_ref().is_none_or(|name| !name.starts_with("llvm.")) => {
                    return None;
                }
                inst if inst.op.reads_memory() && step.machine.memory.time() > 0 => return None,
                inst if inst.op == Op::Call || inst.op.freedom() == Freedom::Rounds && inst.op != Op::FPExt => {
                    found.push(inst)
                }
                inst => pending.extend(&inst.args),
            },
            _ => {}
        }
    }
    Some(found)
}
