//! The uses that a rule's inner `freeze` has outside the rule. They must agree with the result, before and after.

use laneproof_ir::rule::Rewrite;
use laneproof_ir::{Function, Op, Operand, Output};

/// The two sides, with each freeze that may outlive the rewrite as one more result.
pub fn with_other_uses(rewrite: Rewrite) -> [Function; 2] {
    let Rewrite { mut before, mut after, root, pattern, one_use, kept, .. } = rewrite;
    let replaced: Vec<Operand> = before.results.iter().map(|output| output.value.clone()).chain([root]).collect();
    // Where each instruction of the before side stands on the after side.
    let mut places: Vec<Option<Operand>> = vec![None; before.body.len()];
    for (place, index) in kept.iter().enumerate().filter_map(|(place, index)| Some((place, (*index)?))) {
        places[index] = Some(Operand::Inst(place));
    }
    for (old, new) in before.results.iter().zip(&after.results) {
        if let Operand::Inst(index) = old.value {
            places[index] = Some(new.value.clone());
        }
    }
    // A value stays if it may have another use, or if one that stays uses it.
    let mut stays = vec![false; before.body.len()];
    for (index, inst) in before.body.iter().enumerate().rev() {
        let value = Operand::Inst(index);
        let is_open = pattern[index] && !inst.has_effect() && !one_use.contains(&value);
        stays[index] = (stays[index] || is_open) && !replaced.contains(&value);
        for arg in &inst.args {
            if let (Operand::Inst(used), true) = (arg, stays[index]) {
                stays[*used] = true;
            }
        }
    }
    for index in (0..before.body.len()).filter(|index| stays[*index] && before.body[*index].op == Op::Freeze) {
        let name = before.body[index].name.clone();
        let value = repeated(&before, index, &mut after, &mut places);
        after.results.push(Output { name: name.clone(), value });
        before.results.push(Output { name, value: Operand::Inst(index) });
    }
    [before, after]
}

/// The after side's copy of the before side's instruction `index`, added with its operands if it has none.
fn repeated(before: &Function, index: usize, after: &mut Function, places: &mut [Option<Operand>]) -> Operand {
    if let Some(known) = &places[index] {
        return known.clone();
    }
    let mut inst = before.body[index].clone();
    for arg in &mut inst.args {
        if let Operand::Inst(used) = *arg {
            *arg = repeated(before, used, after, places);
        }
    }
    // A load that stays still comes before the stores of the replacement.
    let first_store = after.body.iter().position(|inst| inst.op.writes_memory());
    let needs = inst.args.iter().filter_map(|arg| if let Operand::Inst(used) = arg { Some(used + 1) } else { None });
    let place = first_store.unwrap_or(after.body.len()).max(needs.max().unwrap_or(0));
    for operand in after.operands_mut().chain(places.iter_mut().flatten()) {
        if let Operand::Inst(later) = operand {
            *later += usize::from(*later >= place);
        }
    }
    after.body.insert(place, inst);
    places[index].insert(Operand::Inst(place)).clone()
}
