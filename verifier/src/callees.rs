//! The functions that a function runs.

use laneproof_ir::{Function, Op, Symbol};
use std::collections::BTreeMap;

/// The functions of the module of `root` that `function` calls.
fn callees<'f>(root: &'f Function, function: &'f Function) -> impl Iterator<Item = &'f Function> {
    let called = function.body.iter().filter(|inst| inst.op == Op::Call);
    called.filter_map(|call| match root.symbols.get(call.symbol.as_ref()?)? {
        Symbol::Function(callee) => callee.body.as_ref()?.as_deref().ok(),
        Symbol::Variable(_) | Symbol::Unsupported(_) => None,
    })
}

/// `root`, and all that it runs.
pub fn all_run_by(root: &Function) -> BTreeMap<&str, &Function> {
    let (mut found, mut pending) = (BTreeMap::new(), vec![root]);
    while let Some(function) = pending.pop() {
        if found.insert(function.name.as_str(), function).is_none() {
            pending.extend(callees(root, function));
        }
    }
    found
}

/// Whether the function, or one that it runs, has a loop or calls itself.
pub fn repeats(function: &Function) -> bool {
    fn visit<'f>(root: &'f Function, function: &'f Function, is_done: &mut BTreeMap<&'f str, bool>) -> bool {
        if let Some(is_done) = is_done.get(function.name.as_str()) {
            return !is_done;
        }
        is_done.insert(&function.name, false);
        let repeats = !function.loops().is_empty() || callees(root, function).any(|body| visit(root, body, is_done));
        is_done.insert(&function.name, true);
        repeats
    }
    visit(function, function, &mut BTreeMap::new())
}
