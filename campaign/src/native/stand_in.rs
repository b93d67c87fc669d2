//! The function that machine code is compared with.
//!
//! The interpreter does not know what `sin` gives, or what `printf` does, so any run at all would agree with it. Here
//! such a callee becomes one that both sides know: simple arithmetic, or a stub whose calls are events. A run that
//! agrees has then passed the right values to it. One that does not may only show that the compiler knows more.

use super::Toolchain;
use super::callees::{callee_of, reached};
use super::elementary::{StandIn, elementary};
use super::runtime::has_routine;
use crate::backend::borrowing_intrinsics;
use laneproof_ir::{Bits, Callee, Constant, Function, Inst, Lane, Linkage, Maths, Op, Predicate, Scalar, Symbol, Type};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The functions of libm that are these operations stay calls of a stub.
const STUBBED: [Op; 5] = [Op::Minimum, Op::Maximum, Op::MinimumNum, Op::MaximumNum, Op::Ldexp];

pub(crate) struct Model {
    /// As the program has it: with the compiler's flags on its callees, and the definitions that were linked.
    pub linked: Function,
    /// The same with stand-ins.
    pub function: Function,
    /// The callees that have one.
    pub replaced: BTreeSet<Arc<str>>,
    /// What a failed run may rest on even where [`Model::linked`] rules it out.
    pub open_question: Option<String>,
}

/// `function` after `change` has seen it and each definition that it may call, with each callee.
fn rewritten(
    function: &Function,
    mut change: impl FnMut(&mut Function),
    mut declare: impl FnMut(&str, &mut Callee),
) -> Function {
    let calls = reached(function).into_iter().flat_map(|it| &it.body).filter(|inst| inst.op == Op::Call);
    let mut changed = function.clone();
    for name in calls.filter_map(|inst| inst.symbol.as_ref()).collect::<BTreeSet<_>>() {
        if let Some(Symbol::Function(callee)) = Arc::make_mut(&mut changed.symbols).get_mut(name) {
            declare(name, callee);
            callee.body.iter_mut().flatten().for_each(|body| change(Arc::make_mut(body)));
        }
    }
    change(&mut changed);
    changed
}

/// The operation that stands for the call `inst` of `function`.
fn operation(function: &Function, inst: &Inst, name: &str) -> Option<Inst> {
    let format = inst.ty.format()?;
    let stem = match (name.strip_prefix("llvm."), &inst.ty) {
        (Some(rest), _) => rest.split('.').next()?,
        (None, Type::Scalar(_)) if format.width() == 32 => name.strip_suffix('f')?,
        (None, Type::Scalar(_)) if format.width() == 64 => name,
        (None, _) => return None,
    };
    let mut args = inst.args.clone();
    let op = match elementary().find(|(own, _)| *own == stem).map(|(_, stand_in)| stand_in) {
        Some(StandIn::Times(factor)) => {
            args.push(
                Constant::splat(inst.ty.clone(), Lane::Bits(Bits::new(format.width(), format.round(factor)))).into(),
            );
            Op::FMul
        }
        Some(StandIn::Binary(op)) => op,
        Some(StandIn::Scale) => Op::Ldexp,
        None => Maths::operation_named(stem).filter(|op| !STUBBED.contains(op))?,
    };
    let mut new = Inst::new(op, inst.ty.clone(), args).with_flags(inst.flags & op.flags());
    (new.name, new.line, new.result_attrs) = (inst.name.clone(), inst.line, inst.result_attrs.clone());
    function.check(&new).is_ok().then_some(new)
}

/// Whether it has objects on the stack and asks which of two pointers is the lower.
fn orders_stack_objects(function: &Function) -> bool {
    let all = reached(function);
    let has_stack = |it: &&Function| {
        it.body.iter().any(|inst| inst.op == Op::Alloca) || it.params.iter().any(|param| param.attrs.byval.is_some())
    };
    let orders = |it: &&Function| {
        let compares = it
            .body
            .iter()
            .filter(|inst| inst.op == Op::ICmp && ![Predicate::EQ, Predicate::NE].contains(&inst.predicate));
        compares.into_iter().any(|inst| it.type_of(&inst.args[0]).element().is_some_and(Scalar::is_pointer))
    };
    all.iter().any(has_stack) && all.iter().any(orders)
}

impl Model {
    pub fn exactly(function: &Function) -> Model {
        Model { linked: function.clone(), function: function.clone(), replaced: BTreeSet::new(), open_question: None }
    }

    pub fn of(function: &Function, toolchain: &Toolchain) -> Model {
        let keep_body = |_: &str, callee: &mut Callee| {
            if callee.body.is_some() && callee.linkage == Linkage::Replaceable {
                callee.linkage = Linkage::External;
            }
        };
        let linked = rewritten(function, |it| toolchain.compiler.arguments.apply_to(it), keep_body);
        let (mut replaced, mut opaque) = (BTreeSet::new(), BTreeSet::<Arc<str>>::new());
        let replace = |it: &mut Function| {
            for index in 0..it.body.len() {
                let inst = &it.body[index];
                let Some((name, callee)) =
                    inst.symbol.clone().zip(callee_of(&linked, inst).filter(|it| it.body.is_none()))
                else {
                    continue;
                };
                let effects =
                    inst.call.iter().fold(callee.effects.and(linked.effects), |all, site| all.and(site.effects));
                let only_computes = effects.everywhere().never_writes && effects.will_return && effects.never_unwinds;
                if let Some(operation) = operation(it, inst, &name).filter(|_| callee.is_builtin) {
                    it.body[index] = operation;
                } else if only_computes || callee.is_builtin {
                    // The compiler may drop the first kind of call, and add the second.
                    opaque.extend((only_computes || has_routine(&name)).then(|| name.clone()));
                    it.body[index].call.iter_mut().for_each(|site| site.effects.will_return = false);
                    it.effects.will_return = false;
                } else {
                    continue;
                }
                replaced.insert(name);
            }
        };
        let mut with_stand_ins = rewritten(&linked, replace, |_, _| {});
        if !replaced.is_empty() {
            let as_event = |name: &str, callee: &mut Callee| {
                (callee.is_builtin, callee.effects.will_return) = if replaced.contains(name) {
                    (false, false)
                } else {
                    (callee.is_builtin, callee.effects.will_return)
                };
            };
            with_stand_ins = rewritten(&with_stand_ins, |it| it.effects.will_return = false, as_event);
        }
        let on_stack = || orders_stack_objects(function).then(|| "where the stack objects lie".into());
        let borrowing = borrowing_intrinsics(laneproof_ir::Triple(&toolchain.triple).system());
        opaque.extend(replaced.iter().filter(|name| borrowing.iter().any(|start| name.starts_with(start))).cloned());
        let open_question = opaque.first().map(|name| format!("what @{name} does")).or_else(on_stack);
        Model { linked, function: with_stand_ins, replaced, open_question }
    }
}
