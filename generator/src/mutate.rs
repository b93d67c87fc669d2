//! Small edits to existing functions, so that a user's own tests are seeds.

use crate::builder::blocks::out_of_sight;
use crate::builder::types::is_number;
use crate::builder::typing::{Given, is_common};
use crate::{Builder, Random, Settings};
use laneproof_ir::arrange::Draft;
use laneproof_ir::{Constant, Function, Inst, Lane, Op, Operand, Predicate, Type};

#[derive(Clone, Copy)]
enum Edit {
    Flag,
    Predicate,
    Operation,
    Swap,
    Constant,
    Operand,
    Bypass,
    Wrap,
}

const EDITS: &[(usize, Edit)] = &[
    (2, Edit::Flag),
    (2, Edit::Predicate),
    (3, Edit::Operation),
    (2, Edit::Swap),
    (4, Edit::Constant),
    (3, Edit::Operand),
    (1, Edit::Bypass),
    (2, Edit::Wrap),
];

/// `function` after one to three edits. Its parameters and result types stay.
pub fn mutate(function: &Function, settings: &Settings, random: &mut Random) -> Function {
    let mut mutant = function.clone();
    for _ in 0..*random.pick(&[1, 1, 1, 2, 2, 3]) {
        if let Some(edited) = (0..16).find_map(|_| edit_once(&mutant, settings, random)) {
            mutant = edited;
        }
    }
    mutant
}

/// A relative of `function` to test in its place: a mutant, or one with more operations on its result.
pub fn vary(function: &Function, settings: &Settings, random: &mut Random) -> Function {
    let is_plain = |ty: Type| ty.element().is_some_and(is_number);
    let last = function.blocks.len().checked_sub(1);
    let returns = last.is_none_or(|last| function.blocks.iter().any(|block| block.exit.targets().contains(&last)));
    if !returns || function.results.len() != 1 || !is_plain(function.result_type()) || !random.one_in(3) {
        return mutate(function, settings, random);
    }
    let mut builder = resume(function, settings, random);
    builder.function.body.clone_from(&function.body);
    if let Some(last) = last {
        builder.hidden = out_of_sight(function, last, function.body.len());
    }
    builder.max_params += 1;
    builder.steps = builder.random.below(2);
    let result = builder.user_of(&function.results[0].value);
    let mut varied = builder.function;
    varied.result_attrs = Default::default();
    varied.params.iter_mut().for_each(|param| param.attrs.returned = false);
    varied.results[0].value = result;
    varied.blocks.last_mut().into_iter().for_each(|last| last.end = varied.body.len());
    varied.remove_dead_code();
    varied
}

/// A builder that has the header and knows the constants of `function`, with an empty body.
fn resume<'b, 'r>(function: &Function, settings: &'b Settings, random: &'b mut Random<'r>) -> Builder<'b, 'r> {
    let mut builder = Builder::new(settings, random);
    builder.function = function.clone();
    builder.function.body.clear();
    builder.max_params = function.params.len();
    let constants = function.operands().filter_map(Operand::constant);
    builder.constants = constants.filter(|constant| constant.ty.element().is_some_and(is_number)).cloned().collect();
    builder
}

/// For each instruction, whether the test at the top or the bottom of a loop depends on it.
fn counting(function: &Function) -> Vec<bool> {
    let ends = function.loops().into_iter().map(|blocks| [*blocks.end(), *blocks.start()]);
    let mut pending: Vec<&Operand> =
        ends.filter_map(|ends| ends.iter().find_map(|block| function.blocks[*block].exit.operand())).collect();
    let mut counts = vec![false; function.body.len()];
    while let Some(operand) = pending.pop() {
        if let Operand::Inst(index) = operand
            && !std::mem::replace(&mut counts[*index], true)
        {
            pending.extend(&function.body[*index].args);
        }
    }
    counts
}

/// Leaves the counting of loops alone, since few would still end.
fn edit_in_blocks(function: &Function, settings: &Settings, random: &mut Random) -> Option<Function> {
    let counts = counting(function);
    let is_open = |index: &usize| !counts[*index] && function.body[*index].op != Op::Phi;
    let place = random.choose((0..function.body.len()).filter(is_open))?;
    let (block, mut draft) = (function.block_of(place), Draft::of(function.clone()));
    let mut builder = resume(function, settings, random);
    (builder.function, builder.hidden) = (draft.function, out_of_sight(function, block, place));
    let value = builder.edit(function.body[place].clone())?;
    draft.function = builder.function;
    let at = place - function.instructions_of(block).start;
    draft.blocks[block].insts.splice(at..=at, function.body.len()..draft.function.body.len());
    draft.operands_mut().filter(|operand| **operand == Operand::Inst(place)).for_each(|it| *it = value.clone());
    let mut mutant = draft.arrange().ok()?;
    mutant.remove_dead_code();
    (mutant != *function).then_some(mutant)
}

fn edit_once(function: &Function, settings: &Settings, random: &mut Random) -> Option<Function> {
    if !function.blocks.is_empty() {
        return edit_in_blocks(function, settings, random);
    }
    let mut builder = resume(function, settings, random);
    let place = builder.random.below(function.body.len());
    let mut values: Vec<Operand> = Vec::new();
    let moved = |values: &[Operand], operand: &Operand| match operand {
        Operand::Inst(index) => values[*index].clone(),
        _ => operand.clone(),
    };
    for (index, inst) in function.body.iter().enumerate() {
        let mut inst = inst.clone();
        inst.args = inst.args.iter().map(|arg| moved(&values, arg)).collect();
        values.push(if index == place { builder.edit(inst)? } else { builder.function.push(inst) });
    }
    for index in 0..function.results.len() {
        let value = moved(&values, &function.results[index].value);
        builder.function.results[index].value = if values.is_empty() { builder.wrap(value)? } else { value };
    }
    let mut mutant = builder.function;
    mutant.remove_dead_code();
    (mutant != *function).then_some(mutant)
}

impl Builder<'_, '_> {
    /// Appends something like `inst`, and returns the value that stands for it.
    fn edit(&mut self, mut inst: Inst) -> Option<Operand> {
        let index = self.random.below(inst.args.len());
        let ty = self.function.type_of(inst.args.get(index)?).clone();
        let is_fixed = match inst.op {
            // A changed address, size or alignment would mostly make undefined behaviour.
            Op::Gep | Op::Alloca => true,
            Op::MemCpy | Op::MemMove | Op::MemSet => index == 2,
            // LLVM may want a literal here.
            Op::SpliceLeft | Op::SpliceRight => index == 2,
            Op::Call => inst.symbol.as_ref().is_some_and(|name| name.starts_with("llvm.")),
            _ => false,
        };
        let is_data = !is_fixed && ty.element().is_some_and(is_number);
        let is_bare = inst.arg_attrs.is_empty() && inst.result_attrs == Default::default();
        let is_mask = index == 2 && matches!(inst.op, Op::ShuffleVector | Op::VectorShuffle);
        match *self.random.weighted(EDITS) {
            Edit::Flag => {
                let flag = self.random.choose((self.settings.flags_for(&inst) | inst.flags).each())?;
                inst.flags = if inst.flags.contains(flag) { inst.flags.without(flag) } else { inst.flags | flag };
            }
            Edit::Predicate if inst.op.has_predicate() => {
                inst.predicate = self.random.choose(Predicate::all(ty.format().is_some()))?;
            }
            Edit::Operation if is_bare && !matches!(inst.op, Op::Wrapped(_)) => {
                let is_alike = |op: &Op| std::ptr::eq(op.signature(), inst.op.signature()) && self.settings.allows(*op);
                inst.op = self.random.choose(Op::ALL.iter().copied().filter(is_alike))?;
                is_common(&inst, &self.function).then_some(())?;
                inst.flags = inst.flags & self.settings.flags_for(&inst);
            }
            Edit::Swap if is_data && inst.arg_attrs.is_empty() && inst.op.signature().args.len() > 1 && !is_mask => {
                let other = self.random.below(if inst.op == Op::ShuffleVector { 2 } else { inst.args.len() });
                (*self.function.type_of(&inst.args[other]) == ty).then(|| inst.args.swap(index, other))?;
            }
            Edit::Constant if is_mask => {
                let source = self.function.type_of(&inst.args[0]).lane_count();
                let fresh = self.shuffle_mask(ty.lane_count(), source);
                inst.args[index] = self.crossed(inst.args[index].constant()?, &fresh).into();
            }
            Edit::Constant if is_data => {
                let old = inst.args[index].constant()?.clone();
                let fresh = match self.undefined_lane().filter(|_| self.random.one_in(4)) {
                    Some(lane) => Constant::splat(ty, lane),
                    None if self.random.one_in(2) => self.relative(&old, &ty),
                    None => self.constant(&ty),
                };
                inst.args[index] = self.crossed(&old, &fresh).into();
            }
            Edit::Operand if is_data => {
                self.steps = self.random.below(2);
                inst.args[index] = self.operand(&inst, index);
            }
            Edit::Bypass if ty == inst.ty => return Some(inst.args[index].clone()),
            Edit::Wrap if is_data && !is_mask => inst.args[index] = self.wrap(inst.args[index].clone())?,
            Edit::Wrap => {
                let value = self.function.push(inst);
                return self.wrap(value);
            }
            _ => return None,
        }
        self.function.check(&inst).is_ok().then(|| self.function.push(inst))
    }

    /// `fresh`, or `old` with one lane of `fresh`.
    fn crossed(&mut self, old: &Constant, fresh: &Constant) -> Constant {
        if self.random.one_in(2) {
            return fresh.clone();
        }
        let mut lanes: Vec<Lane> = old.lanes.to_vec();
        let index = self.random.below(lanes.len());
        lanes[index] = fresh.lanes[index].clone();
        Constant::new(old.ty.clone(), lanes)
    }

    /// A new operation on `value` of the same type.
    fn wrap(&mut self, value: Operand) -> Option<Operand> {
        let ty = self.function.type_of(&value).clone();
        ty.element().filter(|element| is_number(*element))?;
        let step = *self.random.weighted(self.settings.profile.steps());
        let op = self.operation_of(step);
        let inst = self.outline(op, Given::Result(&ty)).filter(|inst| inst.ty == ty)?;
        let index = inst.args.iter().take(2).position(|arg| *self.function.type_of(arg) == ty)?;
        self.complete(inst, Some((index, &value)))
    }
}
