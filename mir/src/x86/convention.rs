//! The System V calling convention, for scalars and for vectors of 128 bits.

use super::registers::span;
use crate::convention::{self, Call, Place, stated_extension};
use crate::frame::Frame;
use crate::registers::{STACK, Span};
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Builder, lane_width};
use laneproof_ir::{Format, Op, Operand, Result, Type};

const ARGUMENTS: [&[&str]; 2] = [
    &["$rdi", "$rsi", "$rdx", "$rcx", "$r8", "$r9"],
    &["$xmm0", "$xmm1", "$xmm2", "$xmm3", "$xmm4", "$xmm5", "$xmm6", "$xmm7"],
];
const RESULTS: [&[&str]; 2] = [&["$rax", "$rdx"], &["$xmm0", "$xmm1"]];

/// The general and the vector registers that are left, and the next free bit of the stack, if that may be used.
struct Free {
    registers: [&'static [&'static str]; 2],
    stack: Option<u32>,
}

impl Free {
    fn place(&mut self, builder: &Builder, call: &Call, ty: &Type) -> Result<Place> {
        let (is_vector, size) = match (ty.shape(), ty.format()) {
            (None, None) if ty.width() <= 64 => (false, 64),
            (None, Some(Format::Single | Format::Double)) => (true, 64),
            (Some(2..), None | Some(Format::Single | Format::Double)) if ty.width() == 128 && lane_width(ty) >= 8 => {
                (true, 128)
            }
            _ => return call.refuse_type(builder, ty),
        };
        let all = match (self.registers[usize::from(is_vector)].split_off_first(), &mut self.stack) {
            (Some(name), _) => span(name).expect("it is a register"),
            (None, Some(next)) => {
                *next = next.next_multiple_of(size) + size;
                Span::new(STACK, *next - size, size)
            }
            (None, None) => return Err(builder.unsupported("a result in memory")),
        };
        Ok(Place::within(all, ty, lane_width(ty)))
    }
}

pub fn pass_arguments(frame: &mut Frame, call: &Call) -> Result<()> {
    if !call.is_plain() || ["windows", "win32", "mingw", "cygwin", "uefi"].iter().any(|it| call.triple.contains(it)) {
        return call.refuse_convention(&frame.builder);
    }
    call.check_attributes(&frame.builder, &[])?;
    let mut free = Free { registers: ARGUMENTS, stack: Some(0) };
    call.arguments().try_for_each(|index| {
        convention::pass(frame, index, |builder, ty| {
            Ok(Place {
                extension: stated_extension(&call.ir.params[index].attrs, ty),
                ..free.place(builder, call, ty)?
            })
        })
    })
}

pub fn result(frame: &mut Frame, call: &Call, _: &Statement) -> Result<Operand> {
    let mut free = Free { registers: RESULTS, stack: None };
    convention::returned(frame, &call.ir.result_type(), |builder, ty| {
        // LLVM extends a result to a whole byte or word, and no further.
        let to_bytes = |(op, _): (Op, u32)| (op, ty.width().max(8).next_power_of_two());
        let extension = stated_extension(&call.ir.result_attrs, ty).map(to_bytes).filter(|(_, to)| *to > ty.width());
        Ok(Place { extension, ..free.place(builder, call, ty)? })
    })
}
