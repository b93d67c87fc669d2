//! Clears away the blocks and phis that an edit has made needless.

use laneproof_ir::arrange::Draft;
use laneproof_ir::{Exit, Function, Op, Operand};

/// Without the phis that have one value, and with each block joined to the one before it if nothing else leads there.
/// `None` if an edit left a use that its definition does not dominate.
pub(super) fn tidied(function: Function) -> Option<Function> {
    if function.blocks.is_empty() && function.body.iter().all(|inst| inst.op != Op::Phi) {
        return Some(function);
    }
    let mut draft = Draft::of(function);
    for index in 0..draft.function.body.len() {
        let (inst, own) = (&draft.function.body[index], Operand::Inst(index));
        let mut values = inst.args.iter().filter(|arg| inst.op == Op::Phi && **arg != own);
        if let Some(only) = values.next().filter(|first| values.all(|other| other == *first)).cloned() {
            draft.operands_mut().filter(|operand| **operand == own).for_each(|operand| *operand = only.clone());
            draft.blocks.iter_mut().for_each(|block| block.insts.retain(|other| *other != index));
        }
    }
    let mut entries = vec![0; draft.blocks.len()];
    draft.blocks.iter().flat_map(|block| block.exit.targets()).for_each(|target| entries[target] += 1);
    for block in 0..draft.blocks.len() {
        while let Exit::Jump(next) = draft.blocks[block].exit
            && entries[next] == 1
            && next != block
        {
            let joined = draft.blocks[next].clone();
            (draft.blocks[next].exit, draft.blocks[next].insts) = (Exit::Unreachable, Vec::new());
            let sources = draft.function.body.iter_mut().flat_map(|inst| &mut inst.incoming);
            sources.filter(|from| **from == next).for_each(|from| *from = block);
            let own = &mut draft.blocks[block];
            own.insts.extend(joined.insts);
            (own.exit, own.returned, own.loop_options) = (joined.exit, joined.returned, joined.loop_options);
        }
    }
    draft.arrange().ok()
}
