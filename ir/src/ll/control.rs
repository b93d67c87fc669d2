//! Reads a body's blocks, with their phis and exits, and ties each use of a name to its definition.

use super::Parser;
use crate::arrange::{Draft, DraftBlock};
use crate::lexer::{Kind, Token};
use crate::{Constant, Exit, Flags, Function, Inst, Lane, Op, Operand, Predicate, Result, Scalar, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// All that tells one constant expression from another.
type Expression = (Op, Flags, Predicate, [Type; 2], Vec<Operand>, Vec<u32>, Option<Arc<str>>);

/// The part of a body that is read so far. Its instructions are in the function's, in the order of reading.
#[derive(Default)]
pub(super) struct Body<'t> {
    /// Their exits and phis refer to `labels`.
    blocks: Vec<DraftBlock>,
    /// The instructions of the block that is being read.
    pub open: Vec<usize>,
    /// Each mention of a block.
    labels: Vec<Token<'t>>,
    block_numbers: FxHashMap<String, usize>,
    /// The instructions that stand in for names that are used before they are defined.
    stand_ins: Vec<(usize, Token<'t>)>,
    awaited: FxHashMap<String, usize>,
    expressions: FxHashMap<Expression, usize>,
    /// The lifetime markers, each with the size that it states.
    pub lifetimes: Vec<(usize, Option<u64>, Token<'t>)>,
}

impl<'t> Parser<'t, '_> {
    pub(super) fn block(&mut self, result: &Type) -> Result<()> {
        let label = self.cursor.ahead(1).is(":").then(|| Token { kind: Kind::Local, ..self.cursor.take() });
        self.cursor.eat(":");
        let name = self.name_or_number(label);
        if self.body.block_numbers.insert(name.clone(), self.body.blocks.len()).is_some() {
            return Err(label.unwrap_or(self.cursor.peek()).invalid(format!("%{name} is defined twice")));
        }
        while !["ret", "br", "switch", "unreachable"].iter().any(|word| self.cursor.peek().is(word)) {
            self.statement()?;
        }
        let opcode = self.cursor.take();
        let mut block = DraftBlock { line: opcode.at.line, ..DraftBlock::new(name, Exit::Unreachable) };
        match opcode.text {
            "ret" => (block.exit, block.returned) = (Exit::Return, self.returned(result)?),
            "br" => block.exit = self.branch()?,
            "switch" => block.exit = self.switch()?,
            _ => {}
        }
        while self.cursor.eat(",") {
            match self.cursor.expect_kind(Kind::Metadata, "metadata")? {
                key if key.text == "llvm.loop" => block.loop_options = self.loop_options()?,
                key => self.attachment(key, None)?,
            }
        }
        block.insts = std::mem::take(&mut self.body.open);
        self.body.blocks.push(block);
        Ok(())
    }

    fn returned(&mut self, result: &Type) -> Result<Vec<Operand>> {
        let first = self.cursor.peek();
        match self.ty()? {
            ty if ty != *result => Err(first.invalid(format!("the function returns {result}, not {ty}"))),
            Type::Void => Ok(Vec::new()),
            ty => Ok(vec![self.value(&ty)?]),
        }
    }

    fn label(&mut self) -> Result<usize> {
        self.body.labels.push(self.cursor.expect_kind(Kind::Local, "a block's name")?);
        Ok(self.body.labels.len() - 1)
    }

    /// Reads `, label %name`.
    fn next_target(&mut self) -> Result<usize> {
        self.cursor.expect(",")?;
        self.cursor.expect("label")?;
        self.label()
    }

    fn branch(&mut self) -> Result<Exit> {
        if self.cursor.eat("label") {
            return self.label().map(Exit::Jump);
        }
        self.cursor.expect("i1")?;
        Ok(Exit::Branch {
            condition: self.value(&Type::BOOL)?,
            if_true: self.next_target()?,
            if_false: self.next_target()?,
        })
    }

    fn switch(&mut self) -> Result<Exit> {
        let first = self.cursor.peek();
        let ty @ Type::Scalar(Scalar::Int(_)) = self.ty()? else { return Err(first.instead_of("an integer type")) };
        let (value, default) = (self.value(&ty)?, self.next_target()?);
        let (mut cases, mut seen) = (Vec::new(), FxHashSet::default());
        self.cursor.expect("[")?;
        while !self.cursor.eat("]") {
            let (first, case) = (self.cursor.peek(), self.typed_value()?);
            let bits = case.constant().filter(|case| case.ty == ty).and_then(Constant::splat_bits);
            let bits = bits.filter(|bits| seen.insert((*bits).clone()));
            let bits = bits.ok_or_else(|| first.invalid(format!("each case is another literal of type {ty}")))?;
            cases.push((bits.clone(), self.next_target()?));
        }
        Ok(Exit::Switch { value, cases, default })
    }

    pub(super) fn phi(&mut self) -> Result<Inst> {
        let flags = self.flags();
        let mut inst = Inst::new(Op::Phi, self.ty()?, Vec::new()).with_flags(flags);
        while self.cursor.eat("[") {
            inst.args.push(self.value(&inst.ty)?);
            self.cursor.expect(",")?;
            inst.incoming.push(self.label()?);
            self.cursor.expect("]")?;
            if self.cursor.ahead(1).is("[") {
                self.cursor.expect(",")?;
            }
        }
        Ok(inst)
    }

    /// The value of a name. One that is not defined yet is taken to be of type `ty`.
    pub(super) fn local(&mut self, token: Token<'t>, ty: &Type) -> Operand {
        let name = token.name();
        self.values.get(&*name).cloned().unwrap_or_else(|| {
            Operand::Inst(*self.body.awaited.entry(name.into()).or_insert_with(|| {
                self.body.stand_ins.push((self.function.body.len(), token));
                self.function.body.push(Inst::new(Op::Copy, ty.clone(), Vec::new()));
                self.function.body.len() - 1
            }))
        })
    }

    /// Adds a constant expression to the start of the entry block, unless it is there.
    pub(super) fn add_expression(&mut self, inst: Inst, token: Token) -> Result<Operand> {
        if inst.op.effect() == crate::Effect::MayTrap {
            // It traps where it is used, which for a phi is on an edge.
            let refusal = || Err(token.unsupported(format!("the constant expression {} past a branch", token.text)));
            return if self.body.blocks.is_empty() { self.add(inst, token) } else { refusal() };
        }
        let Inst { op, flags, predicate, ty, pointee, args, path, symbol, .. } = inst.clone();
        let key = (op, flags, predicate, [ty, pointee], args, path, symbol);
        if let Some(index) = self.body.expressions.get(&key) {
            return Ok(Operand::Inst(*index));
        }
        let value = self.add(inst, token)?;
        self.body.expressions.extend(self.body.open.pop().map(|index| (key, index)));
        Ok(value)
    }

    pub(super) fn finish(mut self, result: Type) -> Result<Function> {
        let Body { mut blocks, labels, block_numbers, stand_ins, expressions, lifetimes, .. } = self.body;
        let number = |label: &Token| {
            block_numbers
                .get(&*label.name())
                .copied()
                .ok_or_else(|| label.invalid(format!("no block is named %{}", label.text)))
        };
        let numbers = labels.iter().map(number).collect::<Result<Vec<_>>>()?;
        let targets = blocks.iter_mut().flat_map(|block| block.exit.targets_mut());
        targets
            .chain(self.function.body.iter_mut().flat_map(|inst| &mut inst.incoming))
            .for_each(|it| *it = numbers[*it]);
        let mut meant = FxHashMap::default();
        for (index, token) in stand_ins {
            let value = self
                .values
                .get(&*token.name())
                .ok_or_else(|| token.invalid(format!("%{} is not defined", token.text)))?;
            let (found, ty) = (self.function.type_of(value), &self.function.body[index].ty);
            if found != ty {
                return Err(token.invalid(format!("this value has the type {found}, not {ty}")));
            }
            meant.insert(Operand::Inst(index), value);
        }
        // Addresses come first and by name, so that a function reads the same after it is printed.
        let mut prologue: Vec<usize> = expressions.into_values().collect();
        prologue.sort_by_key(|index| {
            (self.function.body[*index].op != Op::Address, &self.function.body[*index].symbol, *index)
        });
        blocks[0].insts.splice(0..0, prologue);
        if result != Type::Void {
            self.function.set_result(Constant::splat(result, Lane::Poison).into());
        }
        let mut draft = Draft { function: self.function, blocks };
        for operand in draft.operands_mut().filter(|operand| matches!(operand, Operand::Inst(_))) {
            *operand = meant.get(operand).copied().unwrap_or(operand).clone();
        }
        lifetimes
            .into_iter()
            .try_for_each(|(at, size, token)| super::memory::tie_to_alloca(&mut draft.function, at, size, token))?;
        draft.arrange().map(without_unused_addresses)
    }
}

fn without_unused_addresses(mut function: Function) -> Function {
    let mut stays: Vec<bool> = function.body.iter().map(|inst| inst.op != Op::Address).collect();
    for operand in function.operands() {
        if let Operand::Inst(index) = operand {
            stays[*index] = true;
        }
    }
    function.retain(|index| stays[index]);
    function
}
