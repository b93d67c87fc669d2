//! Functions, and the modules that hold them. A function's symbols hold the functions that it calls.

mod block;
mod check;
mod symbol;

pub use block::{Block, Exit};
pub use symbol::{Callee, Initializer, Linkage, Symbol, Symbols, Variable};

use crate::{Attrs, Claims, Effects, Flags, FpMode, Inst, Layout, Op, Operand, Position, Result, Type};
use std::ops::Range;
use std::sync::Arc;

/// A function. Every text format reads into this.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Function {
    pub name: String,
    pub at: Position,
    pub dialect: Dialect,
    pub params: Vec<Param>,
    /// Each instruction but a phi uses only earlier ones.
    pub body: Vec<Inst>,
    /// Empty if the body is one block that returns.
    pub blocks: Vec<Block>,
    /// LLVM IR has at most one, unnamed. MIR has one per register, and a rule one per value.
    pub results: Vec<Output>,
    pub result_attrs: Attrs,
    pub return_line: u32,
    pub mode: FpMode,
    /// `strictfp`: the rounding mode may be any, and exceptions may be seen.
    pub is_strict: bool,
    pub effects: Effects,
    pub linkage: Linkage,
    /// The variables of its module, and the functions that are called or named there.
    pub symbols: Arc<Symbols>,
    pub claims: Claims,
    pub layout: Arc<Layout>,
    /// The calling convention's keyword, or empty.
    pub convention: String,
    /// Function attributes that steer a compiler, and so how its output is read, such as `"target-features"="+avx2"`.
    pub compiler_attrs: Vec<String>,
    /// The keys of the floating-point attributes that the text states. A compiler's flags yield to those.
    pub stated_keys: Vec<String>,
    /// Generic MIR that has passed the legalizer, which decides the passes that may run on it.
    pub is_legalized: bool,
    /// The length of its scalable vectors, once [`Function::at_vscale`] has chosen one. Until then its types are those
    /// of `vscale` 1, and it cannot be run.
    pub vscale: Option<u32>,
    /// The greatest `vscale` that its triple has.
    pub most_vscale: Option<u32>,
}

/// The language that a function was written in, where languages differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    #[default]
    Ir,
    /// Parameters are registers, which hold plain values. `fminnum` has its older wording.
    Mir,
    /// Selected instructions: as `Mir`, and always read as the hardware runs them.
    Machine,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    /// Without `%`. A register is named with its `$`.
    pub name: String,
    pub ty: Type,
    pub attrs: Attrs,
    pub kind: ParamKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ParamKind {
    /// The caller passes it.
    #[default]
    Passed,
    /// What a physical register holds on entry to MIR that has no IR function.
    Register,
    /// The index of a GPU thread along the axis `x`, `y` or `z`, which LLVM IR reads with a call.
    WorkItemId(char),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub name: String,
    pub value: Operand,
}

impl Param {
    /// Its name as a text has it.
    pub fn label(&self) -> String {
        if self.kind == ParamKind::Passed { format!("%{}", self.name) } else { self.name.clone() }
    }
}

impl Output {
    /// Its name as a text has it, if it has one.
    pub fn label(&self) -> Option<String> {
        let sigil = if self.name.starts_with('$') { "" } else { "%" };
        (!self.name.is_empty()).then(|| format!("{sigil}{}", self.name))
    }
}

/// The functions of one file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Module {
    pub triple: Option<String>,
    pub definitions: Vec<Definition>,
}

/// One function of a file. Trouble in it leaves the others readable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Definition {
    pub name: String,
    pub at: Position,
    /// The bytes of the file that define it.
    pub span: Range<usize>,
    pub function: Result<Function>,
}

impl Definition {
    pub fn new(name: String, at: Position, span: Range<usize>, function: Result<Function>) -> Definition {
        Definition { name, at, span, function }
    }
}

impl Module {
    pub fn new(triple: Option<String>, definitions: Vec<Definition>) -> Module {
        Module { triple, definitions }
    }

    pub fn find(&self, name: &str) -> Option<&Definition> {
        self.definitions.iter().find(|definition| definition.name == name)
    }
}

impl Function {
    pub fn new(name: impl Into<String>) -> Function {
        Function { name: name.into(), ..Function::default() }
    }

    pub fn type_of<'a>(&'a self, operand: &'a Operand) -> &'a Type {
        match operand {
            Operand::Param(index) => &self.params[*index].ty,
            Operand::Inst(index) => &self.body[*index].ty,
            Operand::Const(constant) => &constant.ty,
        }
    }

    /// The instruction that computes `operand`, if one does.
    pub fn definition(&self, operand: &Operand) -> Option<&Inst> {
        if let Operand::Inst(index) = operand { Some(&self.body[*index]) } else { None }
    }

    /// The parameter that `pointer` is an offset from.
    pub fn base_param<'f>(&'f self, mut pointer: &'f Operand) -> Option<usize> {
        while let Some(inst) = self.definition(pointer).filter(|inst| inst.op == Op::Gep) {
            pointer = &inst.args[0];
        }
        if let Operand::Param(index) = pointer { Some(*index) } else { None }
    }

    /// The type of what it returns: `void`, its one result's, or a struct of all.
    pub fn result_type(&self) -> Type {
        match &self.results[..] {
            [] => Type::Void,
            [only] => self.type_of(&only.value).clone(),
            all => Type::structure(all.iter().map(|output| self.type_of(&output.value).clone())),
        }
    }

    /// The value of a string attribute such as `target-cpu`. As in LLVM, the last one counts.
    pub fn string_attribute(&self, key: &str) -> Option<&str> {
        let start = format!("\"{key}\"=\"");
        self.compiler_attrs.iter().rev().find_map(|attribute| attribute.strip_prefix(&start)?.strip_suffix('"'))
    }

    /// Gives `flags` to every floating-point instruction, as an attribute such as `no-nans-fp-math` does.
    pub fn promise_fast_math(&mut self, flags: Flags) {
        self.claims.fast_math |= flags;
        for inst in self.body.iter_mut().filter(|inst| inst.op == Op::FCmp || inst.ty.format().is_some()) {
            inst.flags |= flags & inst.op.flags();
            inst.most_ulps = inst.most_ulps.filter(|_| !flags.contains(Flags::AFN));
        }
    }

    pub fn add_param(&mut self, name: impl Into<String>, ty: Type) -> Operand {
        self.params.push(Param { name: name.into(), ty, attrs: Attrs::default(), kind: ParamKind::Passed });
        Operand::Param(self.params.len() - 1)
    }

    pub fn add_register(&mut self, name: impl Into<String>, ty: Type) -> Operand {
        self.params.push(Param { name: name.into(), ty, attrs: Attrs::default(), kind: ParamKind::Register });
        Operand::Param(self.params.len() - 1)
    }

    /// Appends an instruction, which the caller has [checked](Function::check) or knows to be well typed.
    pub fn push(&mut self, inst: Inst) -> Operand {
        debug_assert_eq!(self.check(&inst), Ok(()));
        self.body.push(inst);
        Operand::Inst(self.body.len() - 1)
    }

    /// Makes `value` the one, unnamed result.
    pub fn set_result(&mut self, value: Operand) {
        self.results = vec![Output { name: String::new(), value }];
    }

    /// Every operand of every instruction, then those of the blocks' exits, then the results.
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.body.iter().flat_map(|inst| &inst.args).chain(self.outer_operands())
    }

    pub(crate) fn value_types(&self) -> impl Iterator<Item = &Type> {
        let constants = self.operands().filter_map(Operand::constant).map(|constant| &constant.ty);
        self.params.iter().map(|param| &param.ty).chain(self.body.iter().map(|inst| &inst.ty)).chain(constants)
    }

    pub fn has_wide_floats(&self) -> bool {
        self.value_types().any(Type::has_wide_floats)
    }

    fn outer_operands(&self) -> impl Iterator<Item = &Operand> {
        let exits = self.blocks.iter().filter_map(|block| block.exit.operand());
        exits.chain(self.results.iter().map(|output| &output.value))
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        let exits = self.blocks.iter_mut().filter_map(|block| block.exit.operand_mut());
        let results = self.results.iter_mut().map(|output| &mut output.value);
        self.body.iter_mut().flat_map(|inst| &mut inst.args).chain(exits).chain(results)
    }

    /// Drops the instructions that nothing needs. A dropped division or load takes its undefined behaviour along.
    pub fn remove_dead_code(&mut self) {
        let mut is_live: Vec<bool> = self.body.iter().map(Inst::has_effect).collect();
        let effects = self.body.iter().filter(|inst| inst.has_effect()).flat_map(|inst| &inst.args);
        let mut pending: Vec<&Operand> = effects.chain(self.outer_operands()).collect();
        while let Some(operand) = pending.pop() {
            if let Operand::Inst(index) = operand
                && !std::mem::replace(&mut is_live[*index], true)
            {
                pending.extend(&self.body[*index].args);
            }
        }
        self.retain(|index| is_live[index]);
    }

    /// Keeps the instructions whose index `stays`. They must use no others.
    pub fn retain(&mut self, stays: impl Fn(usize) -> bool) {
        let mut new_index = vec![0];
        self.body.retain(|_| {
            let index = new_index.len() - 1;
            new_index.push(new_index[index] + usize::from(stays(index)));
            stays(index)
        });
        self.blocks.iter_mut().for_each(|block| block.end = new_index[block.end]);
        for operand in self.operands_mut() {
            if let Operand::Inst(index) = operand {
                *index = new_index[*index];
            }
        }
    }
}
