//! AAPCS64, for values that travel in registers.

use super::registers::pitch;
use crate::convention::{self, Call, Place, stated_extension};
use crate::frame::Frame;
use crate::registers::Span;
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Builder, lane_width};
use laneproof_ir::{Op, Operand, Result, Type};
use rustc_hash::FxHashMap;

/// The next free bit of each register file.
type Free = FxHashMap<&'static str, u32>;

fn place(builder: &Builder, call: &Call, free: &mut Free, ty: &Type) -> Result<Place> {
    let (width, is_float) = (lane_width(ty), ty.format().is_some());
    let is_legal = [8, 16, 32, 64].contains(&width);
    // The first register is a multiple of `align`.
    let (file, stride, align) = match ty.shape() {
        None if is_float => ("q", width, 1),
        None if width <= 64 => ("x", 64, 1),
        None if width == 128 => ("x", 128, 2),
        Some(1) if width == 64 => ("q", 64, 1),
        Some(3) if is_legal && (16..=32).contains(&width) => ("q", width, 1),
        // Small integer lanes are promoted until they fill a 64-bit register.
        Some(lanes @ 2..) if lanes.is_power_of_two() && (is_legal || width == 1 && lanes <= 16) => {
            ("q", if is_float { width } else { width.max(64 / lanes).max(8) }, 1)
        }
        _ => return call.refuse_type(builder, ty),
    };
    let (size, next) = (pitch(file).expect("it is a file"), free.entry(file).or_default());
    let all =
        Span::new(file, next.next_multiple_of(size * align), (stride * ty.lane_count() as u32).next_multiple_of(size));
    *next = all.end();
    if all.end() > 8 * size {
        return Err(builder.unsupported("an argument or result on the stack"));
    }
    Ok(Place::within(all, ty, stride))
}

pub fn pass_arguments(frame: &mut Frame, call: &Call) -> Result<()> {
    if !call.is_plain() || call.target.big_endian {
        return call.refuse_convention(&frame.builder);
    }
    call.check_attributes(&frame.builder, &[])?;
    let mut free = Free::default();
    call.arguments().try_for_each(|index| {
        convention::pass(frame, index, |builder, ty| {
            let extension =
                stated_extension(&call.ir.params[index].attrs, ty).or((*ty == Type::BOOL).then_some((Op::ZExt, 8)));
            Ok(Place { extension, ..place(builder, call, &mut free, ty)? })
        })
    })
}

pub fn result(frame: &mut Frame, call: &Call, _: &Statement) -> Result<Operand> {
    let mut free = Free::default();
    convention::returned(frame, &call.ir.result_type(), |builder, ty| {
        Ok(Place { extension: stated_extension(&call.ir.result_attrs, ty), ..place(builder, call, &mut free, ty)? })
    })
}
