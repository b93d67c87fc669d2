//! The System V calling convention, as LLVM extends it to any vector. [`windows`] has the other.

use super::cut::{Cut, cut};
use super::opcode::is_tail_call;
use super::registers::span;
use super::windows;
use crate::calls::Calling;
use crate::convention::{self, Call, Place, stated_extension};
use crate::frame::Frame;
use crate::registers::{STACK, Span};
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Builder, lane_width};
use laneproof_ir::{Attrs, Op, Operand, Result, Triple, Type};

const ARGUMENTS: [&str; 6] = ["$rdi", "$rsi", "$rdx", "$rcx", "$r8", "$r9"];
const RESULTS: [&str; 3] = ["$rax", "$rdx", "$rcx"];
/// A file in which those lie side by side, so that an integer can fill two.
const WORDS: &str = "a general register";

pub static CALLING: Calling = Calling {
    harmless_flags: &["x86-plt", "x86-gotpcrel"],
    arguments: arguments_of_call,
    set_result: set_result_of_call,
};

/// The general and the vector registers that are left, and the next free bit of the stack, if that may be used.
struct Free {
    words: std::ops::Range<u32>,
    vectors: std::ops::Range<u32>,
    stack: Option<u32>,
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
        place if is_tail_call(exit) || lists(exit, &RESULTS, &place) => {
            Ok(Place { extension: result_extension(&call.ir.result_attrs, ty), ..place })
        }
        _ => call.refuse_type(builder, ty),
    })
}
