//! Where the sign of a zero makes no difference.

use laneproof_ir::family::Float;
use laneproof_ir::{Attrs, Family, Flags, Function, Op, Operand};

/// Whether the sign of a zero operand shows at most in that of a zero result.
pub(super) fn is_sum_or_product(op: Float) -> bool {
    matches!(op, Float::FAdd | Float::FSub | Float::FMul | Float::Fma | Float::FMulAdd)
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
        let is_arithmetic = matches!(inst.op.family(), Family::Float(op) if is_sum_or_product(op));
        let is_hidden = shown[place] == 0 || is_arithmetic && inst.flags.contains(Flags::NSZ);
        let passes_it_on = is_arithmetic
            || matches!(inst.op.family(), Family::MinMax(_))
            || matches!(inst.op, Op::FNeg | Op::Select | Op::ShuffleVector | Op::InsertElement | Op::ExtractElement);
        for (number, arg) in inst.args.iter().enumerate().filter(|(_, arg)| function.type_of(arg).format().is_some()) {
            let ignores_it = inst.op == Op::FCmp || number == 0 && matches!(inst.op, Op::FAbs | Op::CopySign);
            if ignores_it || is_hidden && passes_it_on {
                index(arg).inspect(|index| shown[*index] -= 1);
            }
        }
        if shown[place] == 0 && is_arithmetic {
            inst.flags = inst.flags.without(Flags::NSZ);
        }
    }
    plain
}
