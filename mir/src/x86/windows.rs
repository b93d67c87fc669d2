//! The arguments of Microsoft's calling convention. Its results travel as in System V.

use super::cut::{Cut, cut};
use super::registers::span;
use crate::convention::{self, Call, Place};
use crate::frame::Frame;
use crate::registers::{STACK, Span};
use crate::text::objects::Declaration;
use laneproof_ir::formula::lane_width;
use laneproof_ir::{Result, Scalar, System, Triple, Type};

const WORDS: [&str; 4] = ["$rcx", "$rdx", "$r8", "$r9"];
/// The file of the vectors that the caller copies to memory.
const COPIES: &str = "a copy of an argument";

pub fn is_used(call: &Call) -> bool {
    let is_default = matches!(Triple(call.triple).system(), System::Windows | System::Uefi);
    call.ir.convention == "win64cc" || is_default && call.ir.convention != "x86_64_sysvcc"
}

/// Each position has a register of either kind, or else a word of the stack.
pub fn position(index: u32, is_float: bool) -> Span {
    match WORDS.get(index as usize) {
        Some(_) if is_float => Span::new("zmm", 512 * index, 128),
        Some(name) => span(name).expect("it is a register"),
        None => Span::new(STACK, 64 * index, 64),
    }
}

/// Passes them from the position `first` on. A vector travels as the address of a copy.
pub fn pass_arguments(frame: &mut Frame, call: &Call, first: u32) -> Result<()> {
    let (mut next, mut copies) = (first, Vec::<(u32, Span)>::new());
    for index in call.arguments() {
        convention::pass(frame, index, |builder, ty| {
            let cut = cut(builder, call, ty)?;
            let place = cut.place(ty, || {
                next += 1;
                match cut {
                    Cut::Vectors { size, .. } => {
                        copies.push((next - 1, Span::new(COPIES, 512 * next, size)));
                        Ok(Span::new(COPIES, 512 * next, size))
                    }
                    Cut::Lanes if lane_width(ty) <= 64 => Ok(position(next - 1, ty.format().is_some())),
                    Cut::Lanes => call.refuse_type(builder, ty),
                }
            })?;
            Ok(Place { extension: convention::stated_extension(&call.ir.params[index].attrs, ty), ..place })
        })?;
    }
    for (index, copy) in copies {
        let size = u64::from(copy.width / 8);
        let value = frame.read(&copy, &Type::Vector(copy.width / 8, Scalar::Int(8)))?;
        let declared = Declaration { size, align: size, ..Declaration::default() };
        let slot = crate::memory::slot(&mut frame.builder, &declared, 0)?;
        frame.fill(&slot, value)?;
        frame.registers.set(&position(index, false), frame.builder.whole(&slot));
        frame.registers.forget(&copy);
    }
    Ok(())
}
