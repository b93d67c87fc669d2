//! The System V calling convention, as LLVM extends it to any vector. [`windows`] has the other.

use super::features::{self, Level};
use super::registers::span;
use super::windows;
use crate::calls::Calling;
use crate::convention::{self, Call, Place, stated_extension};
use crate::frame::Frame;
use crate::registers::{STACK, Span};
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Builder, lane_width};
use laneproof_ir::{Attrs, Format, Op, Operand, Result, Triple, Type};

const ARGUMENTS: [&str; 6] = ["$rdi", "$rsi", "$rdx", "$rcx", "$r8", "$r9"];
const RESULTS: [&str; 3] = ["$rax", "$rdx", "$rcx"];
/// A file in which those lie side by side, so that an integer can fill two.
const WORDS: &str = "a general register";

pub static CALLING: Calling = Calling {
    harmless_flags: &["x86-plt", "x86-gotpcrel"],
    arguments: arguments_of_call,
    set_result: set_result_of_call,
};

/// How a scalar or vector is cut into parts that each have a place.
#[derive(Clone, Copy)]
pub enum Cut {
    Lanes,
    /// With the bits from one lane to the next, and those of each register.
    Vectors {
        stride: u32,
        size: u32,
    },
}

/// The general and the vector registers that are left, and the next free bit of the stack, if that may be used.
struct Free {
    words: std::ops::Range<u32>,
    vectors: std::ops::Range<u32>,
    stack: Option<u32>,
}

pub fn cut(builder: &Builder, call: &Call, ty: &Type) -> Result<Cut> {
    let is_known = matches!(ty.format(), None | Some(Format::Half | Format::Single | Format::Double));
    let needs_vectors = ty.format().is_some() || ty.shape().is_some();
    if !is_known || needs_vectors && features::level(call) == Some(Level::NoVectors) {
        return call.refuse_type(builder, ty);
    }
    if ty.shape().is_none() {
        return Ok(Cut::Lanes);
    }
    let (count, width, is_half) = (ty.lane_count() as u32, lane_width(ty), ty.format() == Some(Format::Half));
    // Lanes that no register has are widened, but only if a power of two of them then fills one register.
    let is_promoted = ![8, 16, 32, 64].contains(&width);
    let stride = if is_promoted { width.next_power_of_two().max(128 / count).max(8) } else { width };
    let size = stride * count.next_power_of_two();
    if !is_half && (count == 1 || stride > 64 || !count.is_power_of_two() && (is_promoted || size < 128)) {
        return Ok(Cut::Lanes);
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
    Ok(if is_in_vectors { Cut::Vectors { stride, size: size.clamp(128, most) } } else { Cut::Lanes })
}

impl Cut {
    /// The bits from one lane to the next, and the lanes of a part.
    fn lanes(self) -> (u32, u32) {
        match self {
            Cut::Lanes => (0, 1),
            Cut::Vectors { stride, size } => (stride, size / stride),
        }
    }

    /// `next` gives the place of each part in turn.
    pub fn place(self, ty: &Type, mut next: impl FnMut() -> Result<Span>) -> Result<Place> {
        let ((stride, each), count) = (self.lanes(), ty.lane_count() as u32);
        let registers: Vec<Span> = (0..count.div_ceil(each)).map(|_| next()).collect::<Result<_>>()?;
        let lane = |index: u32| {
            let register = &registers[(index / each) as usize];
            Span::new(&register.file, register.low + index % each * stride, lane_width(ty))
        };
        Ok(Place { lanes: (0..count).map(lane).collect(), registers, extension: None })
    }
}

/// Whether the result has more parts than there are registers for. Two floats may go on the x87 stack.
fn returns_in_memory(builder: &Builder, call: &Call) -> Result<bool> {
    let (mut words, mut vectors, mut floats) = (0, 0, 0);
    for (_, ty) in convention::leaves(&call.ir.result_type()) {
        let (cut, count) = (cut(builder, call, &ty)?, ty.lane_count() as u32);
        match (cut, ty.format()) {
            (Cut::Vectors { .. }, _) => vectors += count.div_ceil(cut.lanes().1),
            (Cut::Lanes, Some(_)) => floats += count,
            (Cut::Lanes, None) => words += count * lane_width(&ty).div_ceil(64),
        }
    }
    Ok(words > 3 || vectors > 4 || floats > 4)
}

impl Free {
    fn for_arguments() -> Free {
        Free { words: 0..6, vectors: 0..8, stack: Some(0) }
    }

    fn for_results() -> Free {
        Free { words: 0..3, vectors: 0..4, stack: None }
    }

    fn on_stack(&mut self, builder: &Builder, size: u32) -> Result<Span> {
        let next = self.stack.as_mut().ok_or_else(|| builder.unsupported("a result on the x87 stack"))?;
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
        let cut = cut(builder, call, ty)?;
        cut.place(ty, || match cut {
            Cut::Vectors { size, .. } => self.vector(builder, size),
            Cut::Lanes => self.scalar(builder, call, ty),
        })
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

/// Moves what was put among the [`WORDS`] to the registers of these names.
fn spread(frame: &mut Frame, names: &'static [&'static str]) {
    for (word, register) in words(names) {
        copy(frame, &word, &register);
        frame.registers.forget(&word);
    }
}

/// Whether `statement` lists all the registers of `place`. One that does not is of some other convention.
fn lists(statement: &Statement, names: &'static [&'static str], place: &Place) -> bool {
    let named: Vec<Span> = statement.kept_alive().filter_map(|word| span(word.text)).collect();
    place.registers.iter().all(|wanted| {
        let word = words(names).find(|(word, _)| wanted.file == WORDS && word.low == wanted.low);
        let wanted = word.map_or(wanted.clone(), |(_, register)| Span { width: 8, ..register });
        named.iter().any(|register| register.contains(&wanted))
    })
}

pub fn pass_arguments(frame: &mut Frame, call: &Call) -> Result<()> {
    let is_known = call.is_plain() || ["x86_64_sysvcc", "win64cc"].contains(&&call.ir.convention[..]);
    if !is_known || Triple(call.triple).is_ilp32() {
        return call.refuse_convention(&frame.builder);
    }
    call.check_attributes(&frame.builder, &["sret", "inreg"])?;
    let (mut free, has_slot) = (Free::for_arguments(), returns_in_memory(&frame.builder, call)?);
    if has_slot {
        let first = if windows::is_used(call) { windows::position(0, false) } else { Span::new(WORDS, 0, 64) };
        convention::pass_result_slot(frame, call, first)?;
        free.words.next();
    }
    if windows::is_used(call) {
        return windows::pass_arguments(frame, call, has_slot.into());
    }
    for index in call.arguments() {
        convention::pass(frame, index, |builder, ty| {
            let extension = stated_extension(&call.ir.params[index].attrs, ty);
            Ok(Place { extension, ..free.place(builder, call, ty)? })
        })?;
    }
    spread(frame, &ARGUMENTS);
    Ok(())
}

fn arguments_of_call(
    frame: &mut Frame,
    call: &Call,
    site: &Statement,
    params: &[(Type, Attrs)],
) -> Result<Vec<Operand>> {
    words(&ARGUMENTS).for_each(|(word, register)| copy(frame, &register, &word));
    let mut free = Free::for_arguments();
    let argument = |(whole, attrs): &(Type, Attrs)| {
        convention::returned(frame, whole, |builder, ty| match free.place(builder, call, ty)? {
            place if lists(site, &ARGUMENTS, &place) => Ok(Place { extension: stated_extension(attrs, ty), ..place }),
            _ => call.refuse_type(builder, ty),
        })
    };
    params.iter().map(argument).collect()
}

/// LLVM extends a result to a whole byte or word, and no further.
fn result_extension(attrs: &Attrs, ty: &Type) -> Option<(Op, u32)> {
    let to_bytes = |(op, _): (Op, u32)| (op, ty.width().max(8).next_power_of_two());
    stated_extension(attrs, ty).map(to_bytes).filter(|(_, to)| *to > ty.width())
}

fn set_result_of_call(frame: &mut Frame, call: &Call, result: &Operand, attrs: &Attrs) -> Result<()> {
    let mut free = Free::for_results();
    convention::put(frame, result, |builder, ty| {
        Ok(Place { extension: result_extension(attrs, ty), ..free.place(builder, call, ty)? })
    })?;
    spread(frame, &RESULTS);
    Ok(())
}

pub fn result(frame: &mut Frame, call: &Call, exit: &Statement) -> Result<Operand> {
    let whole = call.ir.result_type();
    if frame.result_slot.is_some() {
        let is_as_expected = exit.kept_alive().filter(|word| word.register().is_some()).map(|it| it.text).eq(["$rax"]);
        return if is_as_expected {
            convention::stored_result(frame, call)
        } else {
            call.refuse_type(&frame.builder, &whole)
        };
    }
    words(&RESULTS).for_each(|(word, register)| copy(frame, &register, &word));
    let mut free = Free::for_results();
    convention::returned(frame, &whole, |builder, ty| match free.place(builder, call, ty)? {
        // After a tail call the registers hold nothing but its result.
        place if super::calls::is_tail_call(exit) || lists(exit, &RESULTS, &place) => {
            Ok(Place { extension: result_extension(&call.ir.result_attrs, ty), ..place })
        }
        _ => call.refuse_type(builder, ty),
    })
}
