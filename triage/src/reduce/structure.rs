//! Edits that drop instructions, results and arguments.

use super::{Case, control, parts, places};
use laneproof_interp::Run;
use laneproof_ir::{Constant, Inst, Lane, Operand, Type};

/// How many instructions deep the slices are. A combine seldom looks further.
const DEPTHS: [usize; 5] = [1, 2, 3, 4, 6];

pub(super) fn edits(case: &Case, run: Option<&Run>) -> Vec<Case> {
    let (function, mut found) = (&case.function, earlier_values(case, run));
    let lanes = |index: usize| run.map(|run| &run.values[index][..]).filter(|lanes| !lanes.is_empty());
    let remove = |case: &mut Case, index: usize| case.remove(index, run);
    let mut attempt = |edit: &dyn Fn(&mut Case) -> Option<()>| found.extend(case.edited(edit));
    attempt(&|_| Some(()));
    for part in parts(function.body.len()) {
        attempt(&|case| {
            part.clone().for_each(|index| remove(case, index));
            Some(())
        });
    }
    for index in places(function.body.len()) {
        let (inst, value) = (&function.body[index], Operand::Inst(index));
        for depth in DEPTHS {
            attempt(&|case| {
                beyond(case, index, depth).into_iter().for_each(|index| remove(case, index));
                end_at(case, index, false, run)
            });
        }
        attempt(&|case| {
            remove(case, index);
            Some(())
        });
        let known = lanes(index)
            .and_then(|lanes| lanes.iter().map(|lane| lane.bits.clone().map(Lane::Bits)).collect::<Option<Vec<_>>>());
        let constant = known.filter(|_| inst.ty.element().is_some() && !inst.ty.is_pointer());
        let constant = constant.map(|lanes| Constant::new(inst.ty.clone(), lanes).into());
        for stand_in in inst.args.iter().filter(|arg| *function.type_of(arg) == inst.ty).chain(&constant) {
            attempt(&|case| {
                case.replace(&value, stand_in);
                case.drop_effect(index, run);
                Some(())
            });
        }
    }
    // A fold that looks through two negations may not look through one.
    let is_unary = |inst: &Inst| matches!(&inst.args[..], [arg] if *function.type_of(arg) == inst.ty);
    let mut unary = Vec::from_iter(function.body.iter().enumerate().filter(|(_, inst)| is_unary(inst)));
    unary.sort_by_key(|(_, inst)| inst.op.name());
    for alike in unary.chunk_by(|(_, one), (_, other)| one.op == other.op).filter(|alike| alike.len() > 1) {
        attempt(&|case| {
            for (index, inst) in alike.iter().rev() {
                case.replace(&Operand::Inst(*index), &inst.args[0]);
            }
            Some(())
        });
    }
    for part in parts(function.results.len()).chain(std::iter::once(0..function.results.len())) {
        attempt(&|case| {
            case.function.results.drain(part.clone());
            Some(())
        });
    }
    for later in places(function.params.len()) {
        let is_twin = |first: &usize| {
            function.params[*first].ty == function.params[later].ty && case.input.args[*first] == case.input.args[later]
        };
        attempt(&|case| {
            case.replace(&Operand::Param(later), &Operand::Param((0..later).find(is_twin)?));
            Some(())
        });
    }
    found
}

/// The function up to each of its instructions, with and without its stores.
pub(super) fn earlier_values(case: &Case, run: Option<&Run>) -> Vec<Case> {
    let choices: &[bool] =
        if case.function.body.iter().any(|inst| inst.has_effect()) { &[false, true] } else { &[false] };
    let ends = places(case.function.body.len())
        .flat_map(|index| choices.iter().map(move |keeps_effects| (index, *keeps_effects)));
    let cases = ends.filter_map(|(index, keeps_effects)| case.edited(|case| end_at(case, index, keeps_effects, run)));
    let blocks = if case.function.blocks.is_empty() { 0 } else { case.function.body.len() };
    let stopped =
        places(blocks).filter_map(|index| case.with_function(control::returning(&case.function, index, true)?));
    cases
        .chain(stopped)
        .filter(|shorter| shorter.size() < case.size() && shorter.function.body.len() < case.function.body.len())
        .collect()
}

/// Makes the value or the effect of the instruction at `root` the outcome.
fn end_at(case: &mut Case, root: usize, keeps_effects: bool, run: Option<&Run>) -> Option<()> {
    let dropped = (0..case.function.body.len()).filter(|index| *index > root || *index < root && !keeps_effects);
    dropped.for_each(|index| case.drop_effect(index, run));
    case.function.result_attrs = Default::default();
    match case.function.body[root].ty {
        _ if !case.function.blocks.is_empty() => case.function = control::returning(&case.function, root, false)?,
        Type::Void => case.function.results.clear(),
        _ => case.function.set_result(Operand::Inst(root)),
    }
    Some(())
}

/// The instructions that are exactly `depth` operands away from `root`, by the shortest way.
fn beyond(case: &Case, root: usize, depth: usize) -> Vec<usize> {
    let (mut seen, mut level) = (vec![false; case.function.body.len()], vec![root]);
    seen[root] = true;
    for _ in 0..depth {
        let operands = level.iter().flat_map(|index| &case.function.body[*index].args);
        let instructions =
            operands.filter_map(|operand| if let Operand::Inst(index) = operand { Some(*index) } else { None });
        level = instructions.filter(|index| !std::mem::replace(&mut seen[*index], true)).collect();
    }
    level
}
