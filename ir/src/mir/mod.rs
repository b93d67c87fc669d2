//! LLVM's machine IR as text: GlobalISel's generic opcodes, and the instructions that are selected for AMDGPU.

mod amdgpu;
mod builder;
mod convention;
mod document;
mod formula;
mod frame;
mod generic;
mod print;
mod registers;
mod share;
mod syntax;
mod wiring;

pub use print::{print, printable};
pub use share::share_parameters;

use crate::{Dialect, Error, Function, Module, Result, Target};
use document::File;
use frame::Frame;

/// The entry of [`Function::inert_attrs`] that keeps `legalized: true` for the printer.
const LEGALIZED: &str = "\"legalized\"=\"true\"";

/// Reads generic MIR. The physical registers that a function reads are its parameters, and those that it writes
/// are its results. An error in one function is kept with that function.
pub fn read(text: &str) -> Result<Module> {
    Ok(File::split(text)?.module(|document, header| {
        let mut frame = Frame::new(Function { dialect: Dialect::Mir, ..header.function });
        generic::read(&mut frame, &syntax::statements(document)?, header.fast_math)?;
        share::merge_overlaps(&frame.finish_with_registers()?)
    }))
}

/// Reads the generic MIR that `llc -global-isel` made of `ir`. By the calling convention of `target`, each function
/// gets the parameters and the result type of its IR function.
pub fn read_translated(text: &str, ir: &Module, target: &Target) -> Result<Module> {
    let file = File::split(text)?;
    let originals = convention::Originals::new(&file, ir, target);
    Ok(file.module(|document, header| {
        let (mut frame, call) = originals.enter(document, Function { dialect: Dialect::Mir, ..header.function })?;
        let statements = syntax::statements(document)?;
        generic::read(&mut frame, &statements, header.fast_math)?;
        call.leave(frame, &statements)
    }))
}

/// Reads the instructions that `llc` selected from `ir` for AMDGPU, with their meaning for one thread. Each function
/// gets the parameters and the result type of its IR function.
pub fn read_selected(text: &str, ir: &Module, target: &Target) -> Result<Module> {
    let file = File::split(text)?;
    let originals = convention::Originals::new(&file, ir, target);
    Ok(file.module(|document, header| {
        if !target.is_amdgpu() {
            return Err(Error::unsupported(document.at, format!("selected instructions of {}", target.name)));
        }
        let (mut frame, call) = originals.enter(document, Function { dialect: Dialect::Machine, ..header.function })?;
        let statements = syntax::statements(document)?;
        amdgpu::read(&mut frame, &statements, call.ir, target)?;
        call.leave(frame, &statements)
    }))
}
