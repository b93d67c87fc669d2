//! Functions without loops: branches, runs of neighbouring accesses, stack objects, globals and calls.

use super::arrays::{Array, OFFSETS, long};
use crate::Builder;
use laneproof_ir::{Bits, Constant, Exit, Function, Inst, Op, Operand, Scalar, Type, ll};
use std::sync::LazyLock;

/// Every function names the same symbols, so that many can share a module. An object holds the longest run of the
/// widest elements at the greatest offset.
static MODULE: LazyLock<Function> = LazyLock::new(|| {
    let text = "@first = global [16 x i64] zeroinitializer, align 16
        @second = global [16 x i64] zeroinitializer, align 16
        declare void @use(i32)
        declare i32 @get()
        declare void @touch(ptr)
        declare i32 @peek(ptr) readonly nounwind willreturn
        declare i32 @pure(i32) readnone nounwind willreturn
        define void @all(i32 %x) {
          %object = alloca [16 x i64], align 16
          call void @use(i32 %x)
          %a = call i32 @get()
          call void @touch(ptr @first)
          %b = call i32 @peek(ptr @second)
          %c = call i32 @pure(i32 %x)
          ret void
        }";
    ll::read(text).and_then(|mut module| module.definitions.remove(0).function).expect("this is a module")
});
const OBJECT_BYTES: usize = 128;
const MOST_NESTING: usize = 2;

#[derive(Clone, Copy)]
enum Statement {
    Choice,
    Run,
    Store,
    Bytes,
    Call,
}

const STATEMENTS: &[(usize, Statement)] =
    &[(4, Statement::Choice), (4, Statement::Run), (3, Statement::Store), (2, Statement::Bytes), (2, Statement::Call)];

impl Builder<'_, '_> {
    /// Writes all but the return. Returns what the function should return, if anything.
    pub fn whole(&mut self) -> Option<Option<Operand>> {
        self.function.symbols = MODULE.symbols.clone();
        self.index = Some(long(0));
        if self.settings.has_memory() {
            (0..self.random.below(3)).try_for_each(|_| self.object())?;
        }
        let mut result = None;
        for _ in 0..=self.random.below(self.settings.max_operations.div_ceil(2)) {
            result = self.statement(0)?.or(result);
        }
        if result.is_none() && self.random.one_in(2) {
            let ty = self.array_element();
            result = Some(self.expression(&ty));
        }
        Some(result)
    }

    fn one_of_module(&mut self, op: Op) -> Option<Inst> {
        let mut inst = self.random.choose(MODULE.body.iter().filter(|inst| inst.op == op))?.clone();
        (inst.name, inst.line) = Default::default();
        Some(inst)
    }

    /// Adds a global or a filled stack object to the arrays.
    fn object(&mut self) -> Option<()> {
        let op = *self.random.pick(&[Op::Alloca, Op::Address]);
        let inst = self.one_of_module(op)?;
        let base = self.function.push(inst);
        if op == Op::Alloca {
            self.write_bytes(base.clone(), long(OBJECT_BYTES));
        }
        self.arrays.push(Array { base, element: None, stride: 1 });
        Some(())
    }

    /// Returns its value, if it has one.
    fn statement(&mut self, depth: usize) -> Option<Option<Operand>> {
        match *self.random.weighted(STATEMENTS) {
            Statement::Choice if depth < MOST_NESTING => return self.choice(depth).map(Some),
            Statement::Run => return Some(self.run()),
            Statement::Call => return Some(self.call()),
            Statement::Choice | Statement::Store => self.store_expression(),
            Statement::Bytes => {
                let length = if self.random.one_in(4) {
                    let any = self.leaf(&Type::int(64));
                    self.apply(Op::And, vec![any, long(31)])?
                } else {
                    long(*self.random.pick(&[1, 2, 3, 4, 7, 8, 12, 16, 24, 32, 64]))
                };
                self.any_address().into_iter().for_each(|to| self.write_bytes(to, length.clone()));
            }
        }
        Some(None)
    }

    fn any_address(&mut self) -> Option<Operand> {
        let ty = self.array_element();
        self.element_address(&ty)
    }

    /// A `memset`, a `memcpy` or a `memmove`.
    fn write_bytes(&mut self, to: Operand, length: Operand) {
        let op = *self.random.pick(&[Op::MemSet, Op::MemSet, Op::MemCpy, Op::MemCpy, Op::MemMove]);
        let ty = self.array_element();
        let (op, from) = match (op != Op::MemSet).then(|| self.array(&ty)).flatten() {
            Some(source) => {
                let overlaps = self.function.definition(&to).is_some_and(|it| it.args.first() == Some(&source.base));
                (if overlaps { Op::MemMove } else { op }, source.base)
            }
            None if self.random.one_in(2) => (Op::MemSet, Constant::int(Type::int(8), 0).into()),
            None => (Op::MemSet, self.value(&Type::int(8))),
        };
        self.function.push(Inst::new(op, Type::Void, vec![to, from, length]));
    }

    fn call(&mut self) -> Option<Operand> {
        let mut call = self.one_of_module(Op::Call)?;
        for arg in &mut call.args {
            let ty = MODULE.type_of(arg).clone();
            *arg = if ty == Scalar::POINTER.into() { self.any_address()? } else { self.expression(&ty) };
        }
        let has_value = call.ty != Type::Void;
        Some(self.function.push(call)).filter(|_| has_value)
    }

    /// A branch or a switch, its arms, and the phi that joins them.
    fn choice(&mut self, depth: usize) -> Option<Operand> {
        let (ty, is_switch) = (self.array_element(), self.random.one_in(4));
        let selector = if is_switch { self.expression(&Type::int(8)) } else { self.condition()? };
        let skipping = self.random.one_in(3).then(|| self.value(&ty));
        let test = self.end_block("test", Exit::Unreachable);
        let count = if is_switch { 3 + self.random.below(2) } else { 2 };
        let (mut targets, mut entries) = (Vec::new(), Vec::new());
        for _ in usize::from(skipping.is_some())..count {
            let first = self.function.body.len();
            targets.push(self.blocks.len());
            if self.random.one_in(2) {
                self.statement(depth + 1)?;
            }
            let value = if self.random.one_in(3) { self.constant(&ty).into() } else { self.expression(&ty) };
            entries.push((self.end_block("arm", Exit::Jump(Self::OPEN)), value));
            self.hide_from(first);
        }
        entries.iter().for_each(|(from, _)| self.lead_here(*from));
        targets.resize(count, self.blocks.len());
        entries.extend(skipping.map(|value| (test, value)));
        self.blocks[test].exit = if is_switch {
            let (least, gap) = (self.random.below(4) as i64 - 1, *self.random.pick(&[1, 1, 2, 5]));
            let cases = (0..).zip(&targets[..count - 1]).map(|(at, to)| (Bits::signed(8, least + at * gap), *to));
            Exit::Switch { value: selector, cases: cases.collect(), default: targets[count - 1] }
        } else {
            Exit::Branch { condition: selector, if_true: targets[0], if_false: targets[1] }
        };
        Some(self.phi(entries))
    }

    /// Nearly the same expression on neighbouring elements. The values are stored side by side, or reduced to one.
    fn run(&mut self) -> Option<Operand> {
        let (ty, lanes) = (self.array_element(), *self.random.pick(&[2, 3, 4, 4, 4, 8]));
        let first = self.function.body.len();
        let value = self.expression(&ty);
        let stored = self.function.body.len();
        let reduces = self.random.one_in(4) || !self.settings.has_memory();
        if !reduces {
            self.store_element(value.clone());
        }
        let pattern = self.function.body.split_off(first);
        let (expression, store) = pattern.split_at(stored - first);
        let orders: Vec<usize> = pattern.iter().map(|_| *self.random.pick(&[0, 0, 0, 0, 0, 1, lanes - 1])).collect();
        let mut copies: Vec<Vec<Operand>> = vec![Vec::new(); lanes];
        let moved = |copy: &[Operand], value: &Operand| match value {
            Operand::Inst(index) if *index >= first => copy[index - first].clone(),
            _ => value.clone(),
        };
        // With the stores last, it does not matter to a vectorizer whether the arrays overlap.
        for part in if self.random.one_in(3) { [&pattern[..], &[]] } else { [expression, store] } {
            for (lane, copy) in copies.iter_mut().enumerate() {
                for inst in part {
                    let mut inst = inst.clone();
                    inst.args.iter_mut().for_each(|arg| *arg = moved(copy, arg));
                    let place = Some(lane ^ orders[copy.len()]).filter(|_| lanes.is_power_of_two()).unwrap_or(lane);
                    copy.push(self.in_lane(inst, place));
                }
            }
        }
        let (op, flags) = self.reduction(&ty);
        let values = copies.iter().map(|copy| moved(copy, &value)).filter(|_| reduces);
        values.reduce(|all, value| self.exactly(op, vec![all, value], flags))
    }

    /// Appends `inst` for the element `lane` places on, now and then with a difference.
    fn in_lane(&mut self, mut inst: Inst, lane: usize) -> Operand {
        use Op::*;
        match (inst.op, self.random.below(12)) {
            (Gep, _) => inst.args[1] = long(inst.immediate(1).map_or(0, |it| it as usize % OFFSETS) + lane),
            (op, 0) if op.commutes() && !op.has_predicate() => inst.args.swap(0, 1),
            (Add, 1) => inst.op = Sub,
            (Sub | Mul | Shl, 1) => inst.op = Add,
            (FAdd, 1) => inst.op = FSub,
            (FSub | FMul, 1) => inst.op = FAdd,
            (_, 2) => inst.flags = self.some_of(inst.flags),
            (op, 3..=7) if op.signature().args.len() == 2 && inst.args[1].constant().is_some() => {
                self.steps = 0;
                inst.args[1] = self.operand(&inst, 1);
            }
            _ => {}
        }
        self.function.push(inst)
    }
}
