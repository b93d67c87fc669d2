//! A compare and a select of the same two values, as the minimum or maximum that it is where both uses of each agree.
//! That is one of its behaviours, so a proof for such a before side carries over.

use laneproof_ir::{Function, Inst, Op};

/// `None` if the function has no such select.
pub fn with_extremes(function: &Function) -> Option<Function> {
    let mut plain = None;
    for (index, select) in function.body.iter().enumerate() {
        if let Some(op) = extreme(function, select) {
            let inst = &mut plain.get_or_insert_with(|| function.clone()).body[index];
            inst.op = op;
            inst.args.remove(0);
        }
    }
    plain
}

fn extreme(function: &Function, select: &Inst) -> Option<Op> {
    let [condition, a, b] = &select.args[..] else { return None };
    let compare = function.definition(condition).filter(|compare| select.op == Op::Select && compare.op == Op::ICmp)?;
    let predicate = match &compare.args[..] {
        [x, y] if (x, y) == (a, b) => compare.predicate,
        [x, y] if (x, y) == (b, a) => compare.predicate.turned_round(),
        _ => return None,
    };
    select.ty.element().filter(|element| element.is_int())?;
    match (predicate.on_less(), predicate.on_greater(), predicate.is_unsigned()) {
        (true, false, false) => Some(Op::SMin),
        (true, false, true) => Some(Op::UMin),
        (false, true, false) => Some(Op::SMax),
        (false, true, true) => Some(Op::UMax),
        _ => None,
    }
}
