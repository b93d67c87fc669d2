//! Gives every value and block of a function a name of its own, for printing.

use crate::{Function, Inst, Op, Operand, Type};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Names {
    params: Vec<String>,
    insts: Vec<String>,
    blocks: Vec<String>,
    /// Each name in use, with the last suffix that was tried on it.
    taken: FxHashMap<String, u32>,
}

impl Names {
    pub fn of(function: &Function) -> Names {
        let mut names = Names::default();
        names.params = function.params.iter().map(|param| names.fresh(&param.name)).collect();
        let name = |inst: &Inst| match &inst.symbol {
            Some(symbol) if inst.op == Op::Address => symbol.to_string(),
            _ if inst.ty == Type::Void => String::new(),
            _ => names.fresh(&inst.name),
        };
        names.insts = function.body.iter().map(name).collect();
        names.blocks = function.blocks.iter().map(|block| names.fresh(&block.name)).collect();
        names
    }

    /// A name like `wish` that is not yet in use. Numbers get a prefix, since LLVM wants those in order.
    pub fn fresh(&mut self, wish: &str) -> String {
        let wish = wish.trim_start_matches('$');
        let is_number = wish.bytes().all(|byte| byte.is_ascii_digit());
        let stem = if is_number { format!("v{wish}") } else { wish.into() };
        let mut name = stem.clone();
        while self.taken.contains_key(&name) {
            let suffix = self.taken.entry(stem.clone()).and_modify(|suffix| *suffix += 1).or_default();
            name = format!("{stem}.{suffix}");
        }
        self.taken.insert(name.clone(), 0);
        name
    }

    pub fn block(&self, index: usize) -> &str {
        &self.blocks[index]
    }

    pub fn name(&self, operand: &Operand) -> &str {
        match operand {
            Operand::Param(index) => &self.params[*index],
            Operand::Inst(index) => &self.insts[*index],
            Operand::Const(_) => "",
        }
    }
}
