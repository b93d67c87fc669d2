//! AAPCS64 with Apple's changes, for the types as LLVM's legalizer cuts them up.

use super::sve;
use crate::calls::Calling;
use crate::convention::{self, Call, Place, stated_extension};
use crate::frame::Frame;
use crate::registers::{STACK, Span};
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Builder, lane_width};
use laneproof_ir::{Attrs, Constant, Inst, Lane, Op, Operand, Result, System, Triple, Type};

pub static CALLING: Calling =
    Calling { harmless_flags: &[], arguments: arguments_of_call, set_result: set_result_of_call };

/// How a value is cut into parts that each take one register.
struct Parts {
    is_general: bool,
    /// The bits of a part, and from one of its lanes to the next.
    size: u32,
    stride: u32,
}

fn parts(ty: &Type) -> Option<Parts> {
    let (width, is_float) = (lane_width(ty), ty.format().is_some());
    let is_legal = [8, 16, 32, 64].contains(&width);
    let vector = |bits: u32, stride| Some(Parts { is_general: false, size: bits.clamp(64, 128), stride });
    let apart = |is_general, size| Some(Parts { is_general, size, stride: size });
    // Small integer lanes are promoted until they fill a register.
    let stride = |lanes: u32| if is_float { width } else { width.next_power_of_two().max(64 / lanes).max(8) };
    match ty.shape() {
        None if is_float => apart(false, width),
        Some(1) if is_legal && !(is_float && width == 16) => vector(64, width),
        Some(lanes @ 2..) if lanes.is_power_of_two() && (is_legal || stride(lanes) * lanes <= 128) => {
            vector(stride(lanes) * lanes, stride(lanes))
        }
        Some(lanes @ 2..) if is_legal && [64, 128].contains(&(lanes.next_power_of_two() * width)) => {
            vector(lanes.next_power_of_two() * width, width)
        }
        Some(_) if is_float || width == 64 => apart(false, width),
        _ if width <= 128 => apart(true, width.next_power_of_two().max(8)),
        _ => None,
    }
}

/// The next free registers and bit of the stack.
#[derive(Default)]
struct Free {
    general: u32,
    vector: u32,
    predicate: u32,
    /// `None` for a result, which never travels there.
    stack: Option<u32>,
}

fn is_apple(call: &Call) -> bool {
    Triple(call.triple).system() == System::Darwin
}

impl Free {
    /// `may_spill` is false for the members of an array, which stay together. An argument of several 64-bit integers
    /// starts at an even register.
    fn take(&mut self, call: &Call, parts: &Parts, starts_several: bool, may_spill: bool) -> Option<Span> {
        let (file, next, pitch) =
            if parts.is_general { ("x", &mut self.general, 64) } else { ("q", &mut self.vector, 128) };
        let count = parts.size.div_ceil(pitch);
        let is_paired = starts_several && parts.is_general && parts.size >= 64 && self.stack.is_some();
        let first = if is_paired && !is_apple(call) { next.next_multiple_of(2) } else { *next };
        if is_paired && first >= 7 {
            return None;
        }
        *next = first + count;
        if *next <= 8 {
            return Some(Span::new(file, first * pitch, count * pitch));
        }
        let slot = if is_apple(call) { parts.size } else { parts.size.max(64) };
        let low = self.stack.filter(|_| may_spill && count == 1)?.next_multiple_of(slot);
        self.stack = Some(low + slot);
        Some(Span::new(STACK, low, slot))
    }

    /// The names of the registers of a scalable vector.
    fn scalable(&mut self, builder: &Builder, call: &Call, ty: &Type) -> Result<Vec<String>> {
        let (letter, next, end) =
            if lane_width(ty) == 1 { ('p', &mut self.predicate, 4) } else { ('z', &mut self.vector, 8) };
        match sve::registers_for(ty).filter(|(count, _)| *next + count <= end && !call.target.big_endian) {
            Some((count, _)) => {
                Ok((std::mem::replace(next, *next + count)..*next).map(|it| format!("${letter}{it}")).collect())
            }
            None => call.refuse_type(builder, ty),
        }
    }

    fn place(&mut self, builder: &Builder, call: &Call, ty: &Type, whole: &Type) -> Result<Place> {
        let is_big_endian = call.target.big_endian;
        let lacks = |feature| call.feature(feature) == Some(false);
        let has_registers =
            |parts: &Parts| parts.is_general || !lacks("fp-armv8") && (ty.shape().is_none() || !lacks("neon"));
        let is_one_span = |parts: &Parts| !(is_big_endian && parts.is_general && parts.size > 64);
        let Some(parts) = parts(ty).filter(|parts| has_registers(parts) && is_one_span(parts) && !ty.is_scalable())
        else {
            return call.refuse_type(builder, ty);
        };
        // Apple packs the stack by a value's own type, which says little of the parts of another.
        let is_plain = whole == ty && (ty.width() == parts.size || *ty == Type::BOOL);
        let may_spill = !matches!(whole, Type::Array(..)) && (is_plain || !is_apple(call) || parts.size >= 64);
        let (each, mut place) =
            (parts.size / parts.stride, Place { registers: vec![], lanes: vec![], extension: None });
        for index in 0..ty.lane_count() as u32 {
            if index % each == 0 {
                let span = self.take(call, &parts, index == 0 && (ty.lane_count() > 1 || parts.size > 64), may_spill);
                place.registers.push(span.ok_or_else(|| builder.unsupported(format!("{whole} on the stack")))?);
            }
            // A big-endian register holds a vector as one load of all its bits would leave it.
            let position = if is_big_endian { each - 1 - index % each } else { index % each };
            let span = place.registers.last().expect("there is one by now");
            place.lanes.push(Span::new(&span.file, span.low + position * parts.stride, lane_width(ty)));
        }
        Ok(place)
    }
}

/// A truth fills a byte, and Apple's stack has no room for more than the value.
fn argument_extension(attrs: &Attrs, ty: &Type, place: &Place) -> Option<(Op, u32)> {
    let stated = stated_extension(attrs, ty).filter(|(_, width)| *width <= place.registers[0].width);
    stated.or((*ty == Type::BOOL).then_some((Op::ZExt, 8)))
}

/// Whether the result has more parts than there are registers for.
fn returns_in_memory(call: &Call) -> bool {
    let (whole, mut counts) = (call.ir.result_type(), [0, 0]);
    for (_, ty) in convention::leaves(&whole).iter().filter(|_| !whole.is_scalable()) {
        let Some(Parts { is_general, size, stride }) = parts(ty) else { return false };
        let each = if is_general { size.div_ceil(64) } else { 1 };
        counts[usize::from(is_general)] += (ty.lane_count() as u32).div_ceil(size / stride) * each;
    }
    counts.iter().any(|count| *count > 8)
}

pub fn pass_arguments(frame: &mut Frame, call: &Call) -> Result<()> {
    let is_usual =
        call.is_plain() || ["aarch64_vector_pcs", "aarch64_sve_vector_pcs"].contains(&&call.ir.convention[..]);
    if !is_usual || Triple(call.triple).arch() == "arm64ec" || Triple(call.triple).is_ilp32() {
        return call.refuse_convention(&frame.builder);
    }
    call.check_attributes(&frame.builder, &["sret"])?;
    if returns_in_memory(call) {
        convention::pass_result_slot(frame, call, Span::new("x", 8 * 64, 64))?;
    }
    let mut free = Free { stack: Some(0), ..Free::default() };
    call.arguments().try_for_each(|index| {
        let param = &call.ir.params[index];
        if param.ty.vscale().is_some() {
            let names = free.scalable(&frame.builder, call, &param.ty)?;
            let contents = sve::in_registers(&mut frame.builder, &Operand::Param(index))?;
            names.iter().zip(&contents).for_each(|(name, value)| _ = frame.write(name, value));
            return Ok(());
        }
        convention::pass(frame, index, |builder, ty| {
            if param.attrs.sret.is_some() {
                return Ok(Place::within(Span::new("x", 8 * 64, 64), ty, 64));
            }
            let place = free.place(builder, call, ty, &param.ty)?;
            Ok(Place { extension: argument_extension(&param.attrs, ty, &place), ..place })
        })
    })
}

/// A scalable vector, or a struct of them.
fn scalable_result(frame: &mut Frame, call: &Call, free: &mut Free, ty: &Type) -> Result<Operand> {
    if let Type::Struct { fields, .. } = ty {
        return (0..).zip(fields.iter()).try_fold(
            Constant::splat(ty.clone(), Lane::Poison).into(),
            |whole, (index, field)| {
                let args = vec![whole, scalable_result(frame, call, free, field)?];
                frame.builder.push(Inst::new(Op::InsertValue, ty.clone(), args).with_path(vec![index]))
            },
        );
    }
    let names = free.scalable(&frame.builder, call, ty)?;
    let contents = names.iter().map(|name| sve::held(frame, name)).collect::<Result<Vec<_>>>()?;
    sve::of_registers(&mut frame.builder, &contents, ty)
}

fn arguments_of_call(frame: &mut Frame, call: &Call, _: &Statement, params: &[(Type, Attrs)]) -> Result<Vec<Operand>> {
    let mut free = Free { stack: Some(0), ..Free::default() };
    let argument = |(whole, attrs): &(Type, Attrs)| {
        convention::returned(frame, whole, |builder, ty| match free.place(builder, call, ty, whole)? {
            _ if free.stack != Some(0) => Err(builder.unsupported("a call with arguments on the stack")),
            place => Ok(Place { extension: argument_extension(attrs, ty, &place), ..place }),
        })
    };
    params.iter().map(argument).collect()
}

fn set_result_of_call(frame: &mut Frame, call: &Call, result: &Operand, attrs: &Attrs) -> Result<()> {
    let (mut free, whole) = (Free::default(), frame.builder.ty(result));
    convention::put(frame, result, |builder, ty| {
        Ok(Place { extension: stated_extension(attrs, ty), ..free.place(builder, call, ty, &whole)? })
    })
}

pub fn result(frame: &mut Frame, call: &Call, exit: &Statement) -> Result<Operand> {
    let (mut free, whole) = (Free::default(), call.ir.result_type());
    if returns_in_memory(call) {
        let is_as_expected = exit.kept_alive().next().is_none();
        return if is_as_expected {
            convention::stored_result(frame, call)
        } else {
            call.refuse_type(&frame.builder, &whole)
        };
    }
    if whole.is_scalable() {
        return scalable_result(frame, call, &mut free, &whole);
    }
    convention::returned(frame, &whole, |builder, ty| {
        Ok(Place { extension: stated_extension(&call.ir.result_attrs, ty), ..free.place(builder, call, ty, &whole)? })
    })
}
