//! Functions of several blocks, which are written in the order in which they run.

use crate::{Builder, Profile, Random, Settings};
use laneproof_ir::arrange::{Draft, DraftBlock};
use laneproof_ir::signature::Kind;
use laneproof_ir::{Exit, Flags, Function, Inst, Op, Operand, Predicate, Scalar, Type};
use std::ops::Range;

/// A function of the profile `loops` or `whole`. `None` if the settings rule out what it was going to use.
pub(crate) fn generate(settings: &Settings, random: &mut Random) -> Option<Function> {
    let mut builder = Builder::new(settings, random);
    let result = if settings.profile == Profile::Loops { builder.counted_loop()? } else { builder.whole()? };
    let last = builder.end_block("exit", Exit::Return);
    builder.blocks[last].returned.extend(result.clone());
    result.into_iter().for_each(|value| builder.function.set_result(value));
    let draft = Draft { function: builder.function, blocks: std::mem::take(&mut builder.blocks) };
    builder.function = draft.arrange().expect("a value is hidden from the blocks that it does not dominate");
    let function = builder.finish(None);
    function.body.iter().all(|inst| !settings.without.contains(&inst.op)).then_some(function)
}

/// The instructions that do not come before the one at `place`, in `block`, on every path.
pub(crate) fn out_of_sight(function: &Function, block: usize, place: usize) -> Vec<Range<usize>> {
    // An edge that leads back decides nothing, and the others come from earlier blocks.
    let mut parents: Vec<Option<usize>> = vec![None; function.blocks.len()];
    for (from, source) in function.blocks.iter().enumerate() {
        for to in source.exit.targets().into_iter().filter(|to| *to > from) {
            let (mut one, mut other) = (from, parents[to].unwrap_or(from));
            while one != other {
                (one, other) = (one.min(other), parents[one.max(other)].unwrap_or(0));
            }
            parents[to] = Some(one);
        }
    }
    let dominators: Vec<usize> = std::iter::successors(Some(block), |block| parents[*block]).collect();
    let others = (0..block).filter(|other| !dominators.contains(other));
    others.map(|other| function.instructions_of(other)).chain(std::iter::once(place..function.body.len())).collect()
}

impl Builder<'_, '_> {
    /// Makes a block of the instructions since the last one, and returns its number.
    pub fn end_block(&mut self, name: &str, exit: Exit) -> usize {
        let (number, first) = (self.blocks.len(), self.blocks.iter().map(|block| block.insts.len()).sum::<usize>());
        let mut block = DraftBlock::new(if number == 0 { "entry".into() } else { format!("{name}{number}") }, exit);
        block.insts.extend(first..self.function.body.len());
        self.blocks.push(block);
        number
    }

    /// Ends a block that goes on to the next if `condition` holds. [`lead_here`](Self::lead_here) says where else.
    pub fn branch(&mut self, condition: Operand) -> usize {
        self.end_block("test", Exit::Branch { condition, if_true: self.blocks.len() + 1, if_false: Self::OPEN })
    }

    /// The target of an edge to a block that has no number yet.
    pub const OPEN: usize = usize::MAX;

    /// Leads the open edges of `from` to the block that is being written.
    pub fn lead_here(&mut self, from: usize) {
        let here = self.blocks.len();
        self.blocks[from].exit.targets_mut().into_iter().filter(|to| **to == Self::OPEN).for_each(|to| *to = here);
    }

    /// Keeps later expressions from using the instructions from `first` on.
    pub fn hide_from(&mut self, first: usize) {
        self.hidden.push(first..self.function.body.len());
    }

    pub fn phi(&mut self, entries: Vec<(usize, Operand)>) -> Operand {
        let mut phi = Inst::new(Op::Phi, self.function.type_of(&entries[0].1).clone(), Vec::new());
        (phi.incoming, phi.args) = entries.into_iter().unzip();
        self.function.push(phi)
    }

    /// Appends an operation whose type is that of its last operand, with just these flags.
    pub fn exactly(&mut self, op: Op, args: Vec<Operand>, flags: Flags) -> Operand {
        let ty = self.function.type_of(&args[args.len() - 1]).clone();
        self.function.push(Inst::new(op, ty, args).with_flags(flags))
    }

    pub fn test(&mut self, predicate: &str, left: Operand, right: Operand) -> Operand {
        let predicate = Predicate::parse(predicate, false).expect("integers have this predicate");
        self.function.push(Inst::new(Op::ICmp, Type::BOOL, vec![left, right]).with_predicate(predicate))
    }

    /// A scalar type that arrays have.
    pub fn array_element(&mut self) -> Type {
        let mut draw = || Some(Type::from(self.element(Kind::Number))).filter(super::arrays::is_element);
        (0..8).find_map(|_| draw()).unwrap_or(Scalar::Int(32).into())
    }

    /// A new expression of a few steps.
    pub fn expression(&mut self, ty: &Type) -> Operand {
        self.steps = self.random.below(self.settings.max_operations.div_ceil(2) + 1);
        self.variable(ty)
    }

    pub fn condition(&mut self) -> Option<Operand> {
        let ty = self.array_element();
        self.steps = self.random.below(2);
        let (left, right) = (self.variable(&ty), self.threshold(&ty));
        self.compare(left, right)
    }
}
