//! Edits to the variables and functions that a function leads to. A use of one is dropped like any instruction.

use super::named::{body_of, fits_callee, has_contents, reached};
use super::tidy::tidied;
use super::{Case, control, places};
use laneproof_ir::{Constant, Function, Initializer, Linkage, Op, Operand, Symbol, Type};
use std::sync::Arc;

pub(super) fn edits(case: &Case) -> Vec<Case> {
    let function = &case.function;
    let calls = places(function.body.len()).filter_map(|index| inlined(function, index));
    let mut found: Vec<Case> = calls.filter_map(|inlined| case.with_function(inlined)).collect();
    for (name, symbol) in reached(function).into_iter().filter(|(name, _)| ***name != *function.name) {
        for simpler in simpler_symbols(symbol) {
            found.extend(
                case.edited(|case| Arc::make_mut(&mut case.function.symbols).insert(name.clone(), simpler).map(drop)),
            );
        }
    }
    found
}

fn simpler_symbols(symbol: &Symbol) -> Vec<Symbol> {
    match symbol {
        Symbol::Variable(variable) if has_contents(symbol) => {
            let mut zeroed = variable.clone();
            zeroed.initializer = Some(Initializer::Zero);
            vec![Symbol::Variable(zeroed)]
        }
        Symbol::Function(callee) => {
            let Some(body) = body_of(callee) else { return Vec::new() };
            let mut declared = callee.clone();
            (declared.body, declared.linkage) = (None, Linkage::External);
            let defined = smaller_bodies(body).map(|body| {
                let mut defined = callee.clone();
                defined.body = Some(Ok(Arc::new(body)));
                defined
            });
            defined.chain([declared]).map(Symbol::Function).collect()
        }
        Symbol::Variable(_) | Symbol::Unsupported(_) => Vec::new(),
    }
}

/// A callee keeps its parameters, so an instruction gives way to an operand or to zero.
fn smaller_bodies(body: &Function) -> impl Iterator<Item = Function> {
    let bypassed = places(body.body.len()).flat_map(move |index| {
        let inst = &body.body[index];
        let zero = Operand::from(Constant::int(inst.ty.clone(), 0));
        let stand_ins = inst.args.iter().filter(|arg| *body.type_of(arg) == inst.ty).cloned().chain([zero]);
        stand_ins.map(move |stand_in| {
            let mut smaller = body.clone();
            smaller.operands_mut().filter(|it| **it == Operand::Inst(index)).for_each(|it| *it = stand_in.clone());
            smaller.retain(|other| other != index);
            smaller
        })
    });
    control::with_fewer_edges(body).chain(bypassed).filter_map(|mut smaller| {
        smaller.remove_dead_code();
        tidied(smaller)
    })
}

/// `function` with the body of a callee of one block in place of the call at `index`.
fn inlined(function: &Function, index: usize) -> Option<Function> {
    let call = Some(&function.body[index]).filter(|inst| inst.op == Op::Call && fits_callee(function, inst))?;
    let Symbol::Function(callee) = function.symbols.get(call.symbol.as_ref()?)? else { return None };
    let body = body_of(callee).filter(|body| body.blocks.is_empty() && body.params.len() == call.args.len())?;
    let (mut draft, first) = (laneproof_ir::arrange::Draft::of(function.clone()), function.body.len());
    let moved = |operand: &Operand| match operand {
        Operand::Param(param) => call.args[*param].clone(),
        Operand::Inst(inner) => Operand::Inst(first + inner),
        Operand::Const(_) => operand.clone(),
    };
    for inst in &body.body {
        let mut inst = inst.clone();
        inst.args = inst.args.iter().map(moved).collect();
        draft.function.body.push(inst);
    }
    let insts = &mut draft.blocks[function.block_of(index)].insts;
    let place = insts.iter().position(|other| *other == index)?;
    insts.splice(place..=place, first..first + body.body.len());
    if call.ty != Type::Void {
        let result = moved(&body.results.first()?.value);
        draft.operands_mut().filter(|it| **it == Operand::Inst(index)).for_each(|it| *it = result.clone());
    }
    draft.arrange().ok()
}
