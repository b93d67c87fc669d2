//! Finds the inputs that steer a function: those on which the end of a loop or an address depends.

use laneproof_ir::{Function, Op, Operand, Symbol, Symbols};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Steering {
    /// The parameters on which the end of a loop depends, and those on which it or an address does.
    pub counts: BTreeSet<usize>,
    pub params: BTreeSet<usize>,
    /// The lines of the loads and calls whose values steer, in callees too.
    pub lines: BTreeSet<u32>,
}

impl Steering {
    pub fn of(function: &Function) -> Steering {
        Steering::within(function, &function.symbols, &mut vec![function.name.as_str()])
    }

    fn within<'f>(function: &'f Function, symbols: &'f Symbols, callers: &mut Vec<&'f str>) -> Steering {
        let (mut steering, mut ends, mut indices) = (Steering::default(), Vec::new(), Vec::new());
        for blocks in function.loops() {
            let exits = function.blocks[blocks.clone()].iter().map(|block| &block.exit);
            ends.extend(
                exits.filter(|exit| exit.targets().iter().any(|it| !blocks.contains(it))).filter_map(|it| it.operand()),
            );
        }
        for inst in &function.body {
            let body =
                inst.symbol.as_ref().filter(|_| inst.op == Op::Call).and_then(|name| match symbols.get(name)? {
                    Symbol::Function(callee) => callee.body.as_ref()?.as_deref().ok(),
                    Symbol::Variable(_) | Symbol::Unsupported(_) => None,
                });
            match (inst.op, body) {
                (Op::Gep, _) => indices.extend(&inst.args[1..]),
                (Op::MemCpy | Op::MemMove | Op::MemSet, _) => ends.push(&inst.args[2]),
                (Op::Alloca, _) => ends.push(&inst.args[0]),
                // A function that calls itself may end on any argument.
                (_, Some(callee)) if callers.contains(&callee.name.as_str()) => ends.extend(&inst.args),
                (_, Some(callee)) if callers.len() < 8 => {
                    callers.push(&callee.name);
                    let inner = Steering::within(callee, symbols, callers);
                    callers.pop();
                    ends.extend(inner.counts.iter().filter_map(|param| inst.args.get(*param)));
                    indices.extend(inner.params.iter().filter_map(|param| inst.args.get(*param)));
                    steering.lines.extend(inner.lines);
                }
                _ => {}
            }
        }
        steering.counts = sources(function, ends, &mut steering.lines);
        steering.params = &steering.counts | &sources(function, indices, &mut steering.lines);
        steering
    }
}

/// The stack object or other pointer that `pointer` is an offset from.
fn base<'f>(function: &'f Function, mut pointer: &'f Operand) -> &'f Operand {
    while let Some(inst) = function.definition(pointer).filter(|inst| matches!(inst.op, Op::Gep | Op::Bitcast)) {
        pointer = &inst.args[0];
    }
    pointer
}

/// The parameters that `pending` come from, through stack objects too. Adds the lines of the loads and calls.
fn sources<'f>(function: &'f Function, mut pending: Vec<&'f Operand>, lines: &mut BTreeSet<u32>) -> BTreeSet<usize> {
    let (mut params, mut is_seen, mut holders) = (BTreeSet::new(), vec![false; function.body.len()], Vec::new());
    while let Some(operand) = pending.pop() {
        match *operand {
            Operand::Param(index) => _ = params.insert(index),
            Operand::Inst(index) if !std::mem::replace(&mut is_seen[index], true) => {
                let inst = &function.body[index];
                lines.extend(inst.op.reads_memory().then_some(inst.line));
                let Some(places) = inst.op.places() else {
                    pending.extend(&inst.args);
                    continue;
                };
                let holder = base(function, &inst.args[places.pointer]);
                if function.definition(holder).is_some_and(|it| it.op == Op::Alloca) && !holders.contains(&holder) {
                    holders.push(holder);
                    let stores =
                        function.body.iter().filter(|it| it.op == Op::Store && base(function, &it.args[1]) == holder);
                    pending.extend(stores.map(|store| &store.args[0]));
                }
            }
            Operand::Inst(_) | Operand::Const(_) => {}
        }
    }
    params
}
