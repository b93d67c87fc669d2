//! What a function can reach beyond its virtual registers: physical registers and a kernel's arguments.

use super::registers::{Registers, Span};
use crate::formula::{Builder, Expander, Piece, bits_of, window};
use crate::{Error, Function, Operand, Output, Position, Result, Type};

/// Where a kernel's arguments are put. With a known address, a load of them folds to the arguments themselves.
pub(super) const KERNEL_ARGUMENTS: u64 = 0x7f00_0000_0000;

pub(super) struct Frame {
    pub builder: Builder,
    pub registers: Registers,
    /// A calling convention filled the registers, so the others are no parameters.
    pub has_convention: bool,
    /// The bits at [`KERNEL_ARGUMENTS`].
    pub kernel_arguments: Vec<Piece>,
    written: Vec<(String, Span, Type)>,
}

impl Expander for Frame {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl Frame {
    pub fn new(function: Function) -> Frame {
        let (registers, kernel_arguments, written) = Default::default();
        Frame { builder: Builder::new(function), registers, has_convention: false, kernel_arguments, written }
    }

    /// What a register that nothing wrote holds.
    fn on_entry(&mut self, name: &str, ty: &Type) -> Result<Operand> {
        if self.has_convention {
            let unknown = self.builder.garbage(ty.width())?;
            self.builder.name(&unknown, name);
            return Ok(unknown);
        }
        let function = &mut self.builder.function;
        let known = function.params.iter().position(|param| param.name == name && param.ty == *ty);
        Ok(known.map_or_else(|| function.add_param(name, ty.clone()), Operand::Param))
    }

    pub fn read(&mut self, span: &Span, ty: &Type) -> Result<Operand> {
        let mut pieces = Vec::new();
        for part in self.registers.read(span) {
            pieces.push(match part {
                Ok(piece) => piece,
                Err(gap) => {
                    let ty = if gap == *span { ty.clone() } else { Type::int(gap.width) };
                    let value = self.on_entry(&gap.name(), &ty)?;
                    self.builder.whole(&value)
                }
            });
        }
        self.builder.assemble(&pieces, ty)
    }

    /// As `read`, for a value that is no operand of an instruction.
    pub fn read_once(&mut self, span: &Span, ty: &Type) -> Result<Operand> {
        Ok(self.operation(|frame| Ok(vec![frame.read(span, ty)?]))?.remove(0))
    }

    pub fn write(&mut self, name: &str, value: &Operand) {
        let span = self.registers.write(&self.builder, name, value);
        self.written.retain(|(_, earlier, _)| !span.contains(earlier));
        self.written.push((name.into(), span, self.builder.ty(value)));
    }

    /// Makes a result of a physical register that nothing wrote, so that the other side may not change it.
    pub fn keep(&mut self, name: &str) {
        if let Some(span) = Span::of(name).filter(|span| self.registers.read(span).iter().all(|part| part.is_err())) {
            self.written.push((name.into(), span.clone(), Type::int(span.width)));
        }
    }

    fn kernel_argument_bits(&self) -> u32 {
        self.kernel_arguments.iter().map(|piece| piece.width).sum()
    }

    fn kernel_argument_offset(&self, address: &Operand) -> Option<u64> {
        let offset = bits_of(address)?.saturated().checked_sub(KERNEL_ARGUMENTS)?;
        (offset < u64::from(self.kernel_argument_bits() / 8)).then_some(offset)
    }

    pub fn is_kernel_argument(&self, address: &Operand) -> bool {
        self.kernel_argument_offset(address).is_some()
    }

    /// The value at `address`, if that is among the kernel's arguments. The access needs the alignment `align`.
    pub fn kernel_argument(&mut self, address: &Operand, ty: &Type, align: u64) -> Result<Option<Operand>> {
        let Some(offset) = self.kernel_argument_offset(address) else { return Ok(None) };
        if !offset.is_multiple_of(align) {
            return Err(self.builder.unsupported("a misaligned load of a kernel's arguments"));
        }
        let size = self.kernel_argument_bits();
        let mut pieces = window(&self.kernel_arguments, offset as u32 * 8, ty.width());
        if let Some(beyond @ 1..) = (offset as u32 * 8 + ty.width()).checked_sub(size) {
            let padding = self.builder.garbage(beyond)?;
            pieces.push(self.builder.whole(&padding));
        }
        self.builder.assemble(&pieces, ty).map(Some)
    }

    /// The function, with a result for each register that it wrote.
    pub fn finish_with_registers(mut self) -> Result<Function> {
        for (name, span, ty) in std::mem::take(&mut self.written) {
            let value = self.read_once(&span, &ty)?;
            self.builder.function.results.push(Output { name, value });
        }
        Ok(self.builder.finish())
    }

    /// The function, unless it depends on a register that the calling convention does not explain.
    pub fn finish_with_result(mut self, result: Option<Operand>) -> Result<Function> {
        self.builder.function.results = result.map(|value| Output { name: String::new(), value }).into_iter().collect();
        let function = self.builder.finish();
        match function.body.iter().find(|inst| inst.name.starts_with('$')) {
            Some(unknown) => {
                let at = Position { line: unknown.line, column: 1 };
                Err(Error::unsupported(at, format!("what {} holds on entry", unknown.name)))
            }
            None => Ok(function),
        }
    }
}
