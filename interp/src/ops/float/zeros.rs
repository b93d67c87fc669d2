//! Where the sign of a zero makes no difference.

use laneproof_ir::{Attrs, Family, Flags, Function, Op, Operand};

/// Whether the sign of a zero operand makes no difference to `op`, given whether that of a zero result does not.
pub fn hides_zero_signs(op: Op, of_result: bool) -> bool {
    op == Op::FCmp || of_result && (is_sum_or_product(op) || is_min_or_max(op) || op == Op::ReduceFAdd)
}

pub fn is_min_or_max(op: Op) -> bool {
    matches!(op.family(), Family::MinMax(_))
        || matches!(op, Op::ReduceFMin | Op::ReduceFMax | Op::ReduceFMinimum | Op::ReduceFMaximum)
}

fn is_sum_or_product(op: Op) -> bool {
    matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::Fma | Op::FMulAdd)
}

/// A function that does the same as the after side `function`, without the `nsz` flags that no user lets show.
pub fn without_hidden_nsz(function: &Function) -> Function {
    let (mut plain, mut shown) = (function.clone(), vec![0; function.body.len()]);
    let index = |operand: &Operand| if let Operand::Inst(index) = operand { Some(*index) } else { None };
    function.operands().filter_map(index).for_each(|index| shown[index] += 1);
    for (place, inst) in plain.body.iter_mut().enumerate().rev() {
        if !inst.arg_attrs.is_empty() || inst.result_attrs != Attrs::default() {
            continue;
        }
        let is_hidden = shown[place] == 0 || inst.flags.contains(Flags::NSZ) && is_sum_or_product(inst.op);
        let passes_on =
            matches!(inst.op, Op::FNeg | Op::Select | Op::ShuffleVector | Op::InsertElement | Op::ExtractElement);
        for (number, arg) in inst.args.iter().enumerate().filter(|(_, arg)| function.type_of(arg).format().is_some()) {
            let takes_only_the_size = number == 0 && matches!(inst.op, Op::FAbs | Op::CopySign);
            if takes_only_the_size || hides_zero_signs(inst.op, is_hidden) || is_hidden && passes_on {
                index(arg).inspect(|index| shown[*index] -= 1);
            }
        }
        if shown[place] == 0 && is_sum_or_product(inst.op) {
            inst.flags = inst.flags.without(Flags::NSZ);
        }
    }
    plain
}
