//! What a function calls.

use laneproof_ir::{Callee, Function, Inst, Op, Symbol};
use std::collections::BTreeSet;

/// `function`, and the definitions that it may call.
pub(crate) fn reached(function: &Function) -> Vec<&Function> {
    let (mut all, mut seen, mut next) = (vec![function], BTreeSet::new(), 0);
    while let Some(caller) = all.get(next).copied() {
        for (inst, callee) in caller.body.iter().filter_map(|inst| Some((inst, callee_of(function, inst)?))) {
            all.extend(callee.body.iter().flatten().filter(|_| seen.insert(&inst.symbol)).map(|body| &**body));
        }
        next += 1;
    }
    all
}

/// What `inst` calls by name in the module of `outer`.
pub(super) fn callee_of<'f>(outer: &'f Function, inst: &Inst) -> Option<&'f Callee> {
    match outer.symbols.get(inst.symbol.as_ref().filter(|_| inst.op == Op::Call)?)? {
        Symbol::Function(callee) => Some(callee),
        Symbol::Variable(_) | Symbol::Unsupported(_) => None,
    }
}
