//! The variables and functions that a function leads to.

use laneproof_ir::{Callee, Function, Initializer, Inst, Op, Symbol};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The symbols that `function` names, and those that they name in turn.
pub(super) fn reached(function: &Function) -> BTreeMap<&Arc<str>, &Symbol> {
    fn named(function: &Function) -> impl Iterator<Item = &Arc<str>> {
        function.body.iter().filter_map(|inst| inst.symbol.as_ref())
    }
    let (mut found, mut names, mut initializers) =
        (BTreeMap::new(), Vec::from_iter(named(function)), Vec::<&Initializer>::new());
    while !names.is_empty() || !initializers.is_empty() {
        match initializers.pop() {
            Some(Initializer::Address(name, _)) => names.push(name),
            Some(Initializer::Members(members)) => initializers.extend(members.iter()),
            _ => {}
        }
        let next = names.pop().and_then(|name| function.symbols.get_key_value(name));
        match next.filter(|(name, symbol)| found.insert(*name, *symbol).is_none()) {
            Some((_, Symbol::Variable(variable))) => initializers.extend(&variable.initializer),
            Some((_, Symbol::Function(callee))) => names.extend(body_of(callee).into_iter().flat_map(named)),
            Some((_, Symbol::Unsupported(_))) | None => {}
        }
    }
    found
}

pub(super) fn body_of(callee: &Callee) -> Option<&Function> {
    callee.body.as_ref()?.as_deref().ok()
}

/// The instructions and blocks of a definition, and one more for having it.
pub(super) fn weight(symbol: &Symbol) -> usize {
    match symbol {
        Symbol::Function(callee) => body_of(callee).map_or(0, |body| 1 + body.body.len() + body.blocks.len()),
        Symbol::Variable(_) | Symbol::Unsupported(_) => 0,
    }
}

pub(super) fn has_contents(symbol: &Symbol) -> bool {
    matches!(symbol, Symbol::Variable(it) if it.initializer.as_ref().is_some_and(|it| *it != Initializer::Zero))
}

/// Whether a direct call still has the types of its callee.
pub(super) fn fits_callee(function: &Function, inst: &Inst) -> bool {
    let callee = inst.symbol.as_ref().filter(|_| inst.op == Op::Call).and_then(|name| function.symbols.get(name));
    let Some(Symbol::Function(callee)) = callee else { return true };
    callee.result == inst.ty && callee.params.iter().zip(&inst.args).all(|((ty, _), arg)| ty == function.type_of(arg))
}
