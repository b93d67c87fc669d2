//! `reassoc`, `arcp`, `contract` and `afn` define no results, so a proof cannot see one that appears from nowhere.

use laneproof_ir::{Flags, Function, Inst, Op, Operand, Predicate};
use rustc_hash::{FxHashMap, FxHashSet};

/// Whether an operand is an instruction, and its number.
type Argument = (bool, usize);

/// Gives instructions that compute the same thing from the same operands the same number.
#[derive(Default)]
struct Numbering {
    leaves: FxHashMap<Operand, usize>,
    computed: FxHashMap<(Op, Predicate, Vec<Argument>), usize>,
}

impl Numbering {
    /// The live instructions on which the flags allow something, with their numbers.
    fn rewritable(&mut self, function: &Function) -> Vec<(usize, Inst)> {
        let (mut function, mut numbers) = (function.clone(), Vec::new());
        function.remove_dead_code();
        for inst in &function.body {
            let number = |arg: &Operand| match (arg, self.leaves.len()) {
                (Operand::Inst(index), _) => (true, numbers[*index]),
                (leaf, next) => (false, *self.leaves.entry(leaf.clone()).or_insert(next)),
            };
            let mut args: Vec<Argument> = inst.args.iter().map(number).collect();
            if matches!(inst.op, Op::FAdd | Op::FMul | Op::Fma | Op::FMulAdd) {
                args[..2].sort_unstable();
            }
            let next = self.computed.len();
            numbers.push(*self.computed.entry((inst.op, inst.predicate, args)).or_insert(next));
        }
        let rounds = |op| {
            (Op::FAdd..=Op::Ldexp).contains(&op)
                || matches!(op, Op::FPExt | Op::FPTrunc | Op::ReduceFAdd | Op::ReduceFMul)
        };
        numbers.into_iter().zip(function.body).filter(|(_, inst)| rounds(inst.op)).collect()
    }
}

/// The flags that `after` has no right to. An instruction that both sides have keeps its own. A new one may have
/// those of a replaced one of its kind, or those that all replaced ones share.
pub fn added(before: &Function, after: &Function) -> Flags {
    if after.body.iter().all(|inst| (inst.flags & Flags::REWRITE).is_empty()) {
        return Flags::NONE;
    }
    let mut numbering = Numbering::default();
    let (old, new) = (numbering.rewritable(before), numbering.rewritable(after));
    let kept: FxHashSet<usize> = new.iter().map(|(number, _)| *number).collect();
    let (mut of_twin, mut of_kind, mut shared) = (FxHashMap::default(), FxHashMap::default(), None);
    for (number, inst) in &old {
        if kept.contains(number) {
            *of_twin.entry(*number).or_default() |= inst.flags;
        } else {
            *of_kind.entry(inst.op).or_default() |= inst.flags;
            shared = Some(shared.unwrap_or(inst.flags) & inst.flags);
        }
    }
    new.iter().fold(Flags::NONE, |added, (number, inst)| {
        let inherited = of_kind.get(&inst.op).copied().unwrap_or(Flags::NONE) | shared.unwrap_or_default();
        added | (inst.flags & Flags::REWRITE).without(of_twin.get(number).copied().unwrap_or(inherited))
    })
}
