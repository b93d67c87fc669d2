//! The objects that a module's variables and functions are.

use super::{Input, Object};
use laneproof_ir::{Function, Initializer, Op, Symbol};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The size of a variable that is only declared, with a type of no size.
const UNSTATED_SIZE: u64 = 1 << 16;
/// Where globals lie, if the pointers are wide enough.
const FIRST_ADDRESS: u64 = 0x4000_0000;

/// The symbols whose addresses a run of `function` can come by.
pub(crate) fn named_symbols(function: &Function) -> BTreeSet<Arc<str>> {
    let (mut named, mut called) = (BTreeSet::new(), BTreeSet::new());
    let (mut functions, mut initializers) = (vec![function], Vec::<&Initializer>::new());
    loop {
        let mut found: Vec<&Arc<str>> = Vec::new();
        if let Some(next) = functions.pop() {
            for (inst, name) in next.body.iter().filter_map(|inst| Some((inst, inst.symbol.as_ref()?))) {
                match function.symbols.get(name) {
                    _ if inst.op == Op::Address => found.push(name),
                    Some(Symbol::Function(callee)) if called.insert(name) => {
                        functions.extend(callee.body.iter().flatten().map(|body| &**body));
                    }
                    _ => {}
                }
            }
        } else {
            match initializers.pop() {
                Some(Initializer::Address(name, _)) => found.push(name),
                Some(Initializer::Members(members)) => initializers.extend(members.iter()),
                Some(_) => {}
                None => return named,
            }
        }
        for name in found.into_iter().filter(|name| named.insert(Arc::clone(name))) {
            if let Some(Symbol::Variable(variable)) = function.symbols.get(name) {
                initializers.extend(&variable.initializer);
            }
        }
    }
}

impl Input {
    /// Adds an object for each global that the functions name and it lacks.
    pub fn add_globals(&mut self, functions: &[&Function]) {
        for (function, name) in
            functions.iter().flat_map(|it| named_symbols(it).into_iter().map(move |name| (it, name)))
        {
            if self.objects.iter().any(|object| object.global.as_ref() == Some(&name)) {
                continue;
            }
            let (size, space) = size_and_space(function, &name);
            let align = functions.iter().filter_map(|function| match function.symbols.get(&name)? {
                Symbol::Variable(variable) => Some(variable.align),
                Symbol::Function(_) | Symbol::Unsupported(_) => None,
            });
            let align = align.fold(64, u64::max);
            let is_narrow = function.layout.pointer(space).is_some_and(|pointer| pointer.width() < 32);
            let mut object = Object::zeroed(if is_narrow { 0x4000 } else { FIRST_ADDRESS }, size);
            // A gap keeps one object's end from being another's start.
            let is_near = |object: &Object, other: &Object| {
                object.address <= other.address.saturating_add(other.size)
                    && other.address <= object.address.saturating_add(object.size)
            };
            while let Some(other) = self.objects.iter().find(|other| is_near(&object, other)) {
                let after = other.address.saturating_add(other.size).saturating_add(1);
                let Some(address) = after.checked_next_multiple_of(align) else { break };
                object.address = address;
            }
            object.global = Some(name);
            self.objects.push(object);
        }
    }
}

pub(super) fn size_and_space(function: &Function, name: &str) -> (u64, u32) {
    match function.symbols.get(name) {
        Some(Symbol::Variable(variable)) => match function.layout.stride(&variable.ty) {
            0 if variable.initializer.is_none() => (UNSTATED_SIZE, variable.space),
            size => (size, variable.space),
        },
        _ => (1, 0),
    }
}
