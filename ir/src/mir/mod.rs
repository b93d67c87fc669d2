//! LLVM's machine IR as text: GlobalISel's generic opcodes, and the instructions that are selected for AMDGPU.

mod access;
mod address;
mod amdgpu;
mod convention;
mod document;
mod frame;
mod generic;
mod print;
mod properties;
mod registers;
mod share;
mod steps;
mod syntax;
mod yaml;

pub use amdgpu::amdgpu_rows;
pub use print::{print, printable};
pub use share::share_parameters;

use crate::{Dialect, Error, Module, Result, Target, ll};
use document::File;
use frame::Frame;

/// Reads generic MIR. The physical registers that a function reads are its parameters, and those that it writes
/// are its results. An error in one function is kept with that function.
pub fn read(text: &str) -> Result<Module> {
    read_with(text, &ll::Context::default())
}

/// As [`read`], for a caller that knows the data layout, the triple or the target.
pub fn read_with(text: &str, context: &ll::Context) -> Result<Module> {
    Ok(File::split(text, context)?.module(Dialect::Mir, |document| {
        let mut frame = Frame::new(document.function);
        generic::read(&mut frame, &document.statements, document.fast_math)?;
        share::merge_overlaps(&frame.finish_with_registers()?)
    }))
}

/// Reads the generic MIR that `llc -global-isel` made of `ir`. By the calling convention of `target`, each function
/// gets the parameters and the result type of its IR function.
pub fn read_translated(text: &str, ir: &Module, target: &Target) -> Result<Module> {
    let file = File::split(text, &ll::Context::default())?;
    let originals = convention::Originals::new(&file, ir, target);
    Ok(file.module(Dialect::Mir, |document| {
        let (mut frame, call) = originals.enter(document.function, &document.properties)?;
        generic::read(&mut frame, &document.statements, document.fast_math)?;
        let mut function = call.leave(frame, &document.statements)?;
        address::allow_widening(call.ir, &mut function);
        Ok(function)
    }))
}

/// Reads the instructions that `llc` selected from `ir` for AMDGPU, with their meaning for one thread. Each function
/// gets the parameters and the result type of its IR function.
pub fn read_selected(text: &str, ir: &Module, target: &Target) -> Result<Module> {
    let file = File::split(text, &ll::Context::default())?;
    let originals = convention::Originals::new(&file, ir, target);
    Ok(file.module(Dialect::Machine, |document| {
        let Some(generation) = target.generation else {
            return Err(Error::unsupported(document.function.at, format!("selected instructions of {}", target.name)));
        };
        let processor = amdgpu::Processor::new(generation, target, file.triple.as_deref(), &document.function);
        let (mut frame, call) = originals.enter(document.function, &document.properties)?;
        amdgpu::read(&mut frame, &document.statements, processor)?;
        call.leave(frame, &document.statements)
    }))
}
