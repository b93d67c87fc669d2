//! The System V calling convention, as LLVM extends it to any vector.

use super::features::{self, Level};
use super::registers::span;
use crate::convention::{self, Call, Place, stated_extension};
use crate::frame::Frame;
use crate::registers::{STACK, Span};
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Builder, lane_width};
use laneproof_ir::{Format, Op, Operand, Result, Type};

const ARGUMENTS: [&str; 6] = ["$rdi", "$rsi", "$rdx", "$rcx", "$r8", "$r9"];
const RESULTS: [&str; 3] = ["$rax", "$rdx", "$rcx"];
/// A file in which those lie side by side, so that an integer can fill two.
const WORDS: &str = "a general register";

/// The general and the vector registers that are left, and the next free bit of the stack, if that may be used.
struct Free {
    words: std::ops::Range<u32>,
    vectors: std::ops::Range<u32>,
    stack: Option<u32>,
}

/// The bits from one lane to the next, and those of each register. `None` if each lane travels as a scalar.
fn vector_shape(builder: &Builder, call: &Call, ty: &Type) -> Result<Option<(u32, u32)>> {
    let (count, width, is_half) = (ty.lane_count() as u32, lane_width(ty), ty.format() == Some(Format::Half));
    // Lanes that no register has are widened, but only if a power of two of them then fills one register.
    let is_promoted = ![8, 16, 32, 64].contains(&width);
    let stride = if is_promoted { width.next_power_of_two().max(128 / count).max(8) } else { width };
    let size = stride * count.next_power_of_two();
    if !is_half && (count == 1 || stride > 64 || !count.is_power_of_two() && (is_promoted || size < 128)) {
        return Ok(None);
    }
    let most = match features::level(call) {
        _ if size <= 128 => 128,
        Some(Level::Sse) => 128,
        Some(Level::Avx) => 256,
        Some(Level::Avx512) if width == 1 => 256,
        Some(Level::Avx512 | Level::Avx512Bytes) if size == 256 || features::passes_512_bits(call) => 512,
        _ => return call.refuse_type(builder, ty),
    };
    let is_in_vectors = size <= most || count.is_power_of_two() && !is_promoted;
    if is_half && (count == 1 || !is_in_vectors) {
        return call.refuse_type(builder, ty);
    }
    Ok(is_in_vectors.then_some((stride, size.clamp(128, most))))
}

impl Free {
    fn on_stack(&mut self, builder: &Builder, size: u32) -> Result<Span> {
        let next = self.stack.as_mut().ok_or_else(|| builder.unsupported("a result in memory or on the x87 stack"))?;
        *next = next.next_multiple_of(size) + size;
        Ok(Span::new(STACK, *next - size, size))
    }

    fn vector(&mut self, builder: &Builder, size: u32) -> Result<Span> {
        // Only two scalars are returned in vector registers.
        match self.vectors.next().filter(|index| size >= 128 || *index < 2 || self.stack.is_some()) {
            Some(index) => Ok(Span::new("zmm", 512 * index, size.max(128))),
            None => self.on_stack(builder, size),
        }
    }

    fn scalar(&mut self, builder: &Builder, call: &Call, ty: &Type) -> Result<Span> {
        match (ty.format(), lane_width(ty)) {
            (Some(_), _) => self.vector(builder, 64),
            (None, ..=64) => match self.words.next() {
                Some(index) => Ok(Span::new(WORDS, 64 * index, 64)),
                None => self.on_stack(builder, 64),
            },
            (None, ..=128) => match self.words.nth(1) {
                Some(second) => Ok(Span::new(WORDS, 64 * (second - 1), 128)),
                None => call.refuse_type(builder, ty),
            },
            _ => call.refuse_type(builder, ty),
        }
    }

    fn place(&mut self, builder: &Builder, call: &Call, ty: &Type) -> Result<Place> {
        let is_known = matches!(ty.format(), None | Some(Format::Half | Format::Single | Format::Double));
        let needs_vectors = ty.format().is_some() || ty.shape().is_some();
        if !is_known || needs_vectors && features::level(call) == Some(Level::NoVectors) {
            return call.refuse_type(builder, ty);
        }
        let (count, width) = (ty.lane_count() as u32, lane_width(ty));
        let shape = ty.shape().map(|_| vector_shape(builder, call, ty)).transpose()?.flatten();
        let (stride, each) = shape.map_or((0, 1), |(stride, size)| (stride, size / stride));
        let register = |_| match shape {
            Some((_, size)) => self.vector(builder, size),
            None => self.scalar(builder, call, ty),
        };
        let registers: Vec<Span> = (0..count.div_ceil(each)).map(register).collect::<Result<_>>()?;
        let lane = |index: u32| {
            let register = &registers[(index / each) as usize];
            Span::new(&register.file, register.low + index % each * stride, width)
        };
        Ok(Place { lanes: (0..count).map(lane).collect(), registers, extension: None })
    }
}

fn words(names: &'static [&'static str]) -> impl Iterator<Item = (Span, Span)> {
    (0..).zip(names).map(|(index, name)| (Span::new(WORDS, 64 * index, 64), span(name).expect("it is a register")))
}

fn copy(frame: &mut Frame, from: &Span, to: &Span) {
    let mut low = to.low;
    for part in frame.registers.read(from) {
        let width = part.as_ref().map_or_else(|gap| gap.width, |piece| piece.width);
        part.into_iter().for_each(|piece| frame.registers.set(&Span::new(&to.file, low, width), piece));
        low += width;
    }
}

pub fn pass_arguments(frame: &mut Frame, call: &Call) -> Result<()> {
    let is_windows = ["windows", "win32", "mingw", "cygwin", "uefi"].iter().any(|it| call.triple.contains(it));
    if call.ir.convention != "x86_64_sysvcc" && (is_windows || !call.is_plain()) || call.triple.ends_with("x32") {
        return call.refuse_convention(&frame.builder);
    }
    call.check_attributes(&frame.builder, &["sret", "inreg"])?;
    let mut free = Free { words: 0..6, vectors: 0..8, stack: Some(0) };
    for index in call.arguments() {
        convention::pass(frame, index, |builder, ty| {
            let extension = stated_extension(&call.ir.params[index].attrs, ty);
            Ok(Place { extension, ..free.place(builder, call, ty)? })
        })?;
    }
    for (word, register) in words(&ARGUMENTS) {
        copy(frame, &word, &register);
        frame.registers.forget(&word);
    }
    Ok(())
}

pub fn result(frame: &mut Frame, call: &Call, exit: &Statement) -> Result<Operand> {
    words(&RESULTS).for_each(|(word, register)| copy(frame, &register, &word));
    let named: Vec<Span> = exit.kept_alive().filter_map(|word| span(word.text)).collect();
    let is_named = |wanted: &Span| {
        let word = words(&RESULTS).find(|(word, _)| wanted.file == WORDS && word.low == wanted.low);
        let wanted = word.map_or(wanted.clone(), |(_, register)| Span { width: 8, ..register });
        named.iter().any(|register| register.contains(&wanted))
    };
    let mut free = Free { words: 0..3, vectors: 0..4, stack: None };
    convention::returned(frame, &call.ir.result_type(), |builder, ty| {
        // LLVM extends a result to a whole byte or word, and no further.
        let to_bytes = |(op, _): (Op, u32)| (op, ty.width().max(8).next_power_of_two());
        let extension = stated_extension(&call.ir.result_attrs, ty).map(to_bytes).filter(|(_, to)| *to > ty.width());
        let place = free.place(builder, call, ty)?;
        if place.registers.iter().all(is_named) {
            Ok(Place { extension, ..place })
        } else {
            call.refuse_type(builder, ty)
        }
    })
}
