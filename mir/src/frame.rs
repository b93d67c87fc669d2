//! What a function can reach beyond its virtual registers: physical registers and objects in memory.

use crate::blocks::Block;
use crate::memory::{self, Memory};
use crate::registers::{RegisterSet, Registers, STACK, Span};
use crate::text::objects::{Declaration, Declarations, Object};
use laneproof_ir::formula::{Builder, Expander, Piece, undef};
use laneproof_ir::{Dialect, Error, Function, Inst, Op, Operand, Output, Result, Scalar, Type, limits};

/// The bits of the widest load.
const WIDEST_LOAD: u32 = 512;

pub struct Frame {
    pub builder: Builder,
    pub set: &'static RegisterSet,
    pub registers: Registers,
    pub memory: Memory,
    /// A calling convention filled the registers, so the others are no parameters.
    pub has_convention: bool,
    /// Where the caller wants a result that fits no registers.
    pub result_slot: Option<Operand>,
    /// Why each value of [`Frame::unexplained`] may not be used. Such a value is named `$` and its index here.
    pub refusals: Vec<Error>,
    /// Without a calling convention, the results: these virtual registers, and then these physical ones.
    pub kept: Vec<Output>,
    pub written: Vec<(String, Span, Type)>,
}

impl Expander for Frame {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl Frame {
    pub fn new(function: Function, set: &'static RegisterSet) -> Frame {
        let (registers, memory, refusals, kept, written) = Default::default();
        Frame {
            builder: Builder::new(function),
            set,
            registers,
            memory,
            has_convention: false,
            result_slot: None,
            refusals,
            kept,
            written,
        }
    }

    /// Bits that have no known meaning. A function that depends on them is refused.
    pub fn unexplained(&mut self, width: u32, refusal: Error) -> Result<Operand> {
        let value = self.builder.garbage(width)?;
        self.builder.name(&value, &format!("${}", self.refusals.len()));
        self.refusals.push(refusal);
        Ok(value)
    }

    /// What a span that nothing wrote holds.
    fn on_entry(&mut self, span: &Span, ty: &Type) -> Result<Piece> {
        let name = self.set.name_of(span);
        if self.has_convention {
            let unknown =
                self.unexplained(span.width, self.builder.unsupported(format!("what {name} holds on entry")))?;
            return Ok(self.builder.whole(&unknown));
        }
        let (whole, function) = (self.set.with_lower_bits(span), &mut self.builder.function);
        let ty = if whole.width == ty.width() && whole == *span { ty.clone() } else { Type::int(whole.width) };
        let known = function.params.iter().position(|param| param.name == name && param.ty == ty);
        let value = known.map_or_else(|| function.add_register(name, ty), Operand::Param);
        Ok(Piece { value, low: span.low - whole.low, width: span.width })
    }

    fn pieces(&mut self, span: &Span, ty: &Type) -> Result<Vec<Piece>> {
        self.registers.read(span).into_iter().map(|part| part.or_else(|gap| self.on_entry(&gap, ty))).collect()
    }

    pub fn read(&mut self, span: &Span, ty: &Type) -> Result<Operand> {
        let pieces = self.pieces(span, ty)?;
        self.builder.assemble(&pieces, ty)
    }

    /// The low bits of a physical register.
    pub fn read_register(&mut self, name: &str, ty: &Type) -> Result<Operand> {
        self.read(&self.set.holding(name, ty.width()), ty)
    }

    /// As `read`, for a value that is no operand of an instruction.
    pub fn read_once(&mut self, span: &Span, ty: &Type) -> Result<Operand> {
        Ok(self.operation(|frame| Ok(vec![frame.read(span, ty)?]))?.remove(0))
    }

    pub fn write(&mut self, name: &str, value: &Operand) -> Span {
        let span = self.registers.write(self.set, &self.builder, name, value);
        self.written.retain(|(_, earlier, _)| !span.contains(earlier));
        self.written.push((name.into(), span.clone(), self.builder.ty(value)));
        span
    }

    /// Makes a result of a physical register that nothing wrote, so that the other side may not change it.
    pub fn keep(&mut self, name: &str) {
        let is_listed = self.written.iter().any(|(listed, ..)| listed == name);
        let is_unwritten = |span: &Span| self.registers.read(span).iter().all(|part| part.is_err());
        if let Some(span) = (self.set.span)(name).filter(|span| !is_listed && is_unwritten(span)) {
            self.written.push((name.into(), span.clone(), Type::int(span.width)));
        }
    }

    /// Makes each object that the blocks name, so that it is there on every path.
    pub fn make_objects(&mut self, blocks: &[Block], declarations: &Declarations, stack_space: u32) {
        let mut fixed = declarations.iter().filter(|(object, _)| matches!(object, Object::FixedStack(_)));
        let stays = fixed.all(|(_, declared)| declared.as_ref().is_ok_and(|it| it.is_immutable));
        for statement in blocks.iter().flat_map(Block::all_statements) {
            for (word, reference) in statement.args.iter().filter_map(|word| Some((word, word.reference()?))) {
                if self.memory.pointers.contains_key(&reference.object) {
                    continue;
                }
                self.builder.at = word.at;
                let undeclared = || Err(Error::invalid(word.at, format!("{} is not declared", word.text)));
                let declared = declarations.get(&reference.object).cloned().unwrap_or_else(undeclared);
                let pointer = match &reference.object {
                    Object::Global(name) => memory::global(&mut self.builder, name),
                    Object::Constant(id) => declared.and_then(|it| self.memory.constant(&mut self.builder, *id, &it)),
                    Object::Stack(_) => declared.and_then(|declared| self.stack_object(&declared, stack_space)),
                    Object::FixedStack(_) => {
                        declared.and_then(|declared| self.stack_argument(&declared, stack_space, stays))
                    }
                };
                self.memory.pointers.insert(reference.object, pointer);
            }
        }
    }

    pub fn fill(&mut self, slot: &Operand, value: Operand) -> Result<()> {
        self.builder.push(Inst::new(Op::Store, Type::Void, vec![value, slot.clone()])).map(drop)
    }

    pub fn stack_object(&mut self, declared: &Declaration, space: u32) -> Result<Operand> {
        let slot = memory::slot(&mut self.builder, declared, space)?;
        // A machine has no undef: a slot starts with arbitrary bytes.
        if self.builder.function.dialect == Dialect::Machine && declared.size > 0 {
            if declared.size > limits::LANES as u64 {
                return Err(self.builder.unsupported(format!("a stack object of more than {} bytes", limits::LANES)));
            }
            let bytes = Type::Vector(declared.size as u32, Scalar::Int(8));
            let garbage = self.builder.apply(Op::Freeze, &[&undef(&bytes)])?;
            self.fill(&slot, garbage)?;
        }
        Ok(slot)
    }

    /// A copy of the part of the caller's stack that the calling convention filled. If all of that `stays` as it is, one
    /// load may reach on into the next arguments.
    fn stack_argument(&mut self, declared: &Declaration, space: u32, stays: bool) -> Result<Operand> {
        let is_small = (0..1 << 20).contains(&declared.offset) && (1..=limits::LANES as u64).contains(&declared.size);
        if !self.has_convention || !is_small || self.builder.function.layout.big_endian() == Some(true) {
            return Err(self.builder.unsupported("this object in the caller's stack"));
        }
        let bytes = Type::Vector(declared.size as u32, Scalar::Int(8));
        let span = Span::new(STACK, 8 * declared.offset as u32, bytes.width());
        let mut pieces = self.pieces(&span, &bytes)?;
        let (slot, value) =
            (memory::slot(&mut self.builder, declared, space)?, self.builder.assemble(&pieces, &bytes)?);
        self.fill(&slot, value)?;
        if declared.is_immutable {
            let next = self.registers.read(&Span::new(STACK, span.end(), WIDEST_LOAD));
            pieces.extend(next.into_iter().filter(|_| stays).map_while(|piece| piece.ok()));
            self.memory.remember(&self.builder, slot.clone(), declared.align, pieces);
        }
        Ok(slot)
    }
}
