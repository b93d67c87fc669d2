//! Runs the machine code that `llc` made: on this CPU or under an emulator, as its back end says.

mod block;
mod caller;
mod features;
mod link;
mod program;
mod runtime;
#[cfg(test)]
mod tests;
pub(crate) mod unknowns;

use crate::backend::{Machine, ScalableVectors};
use crate::compiler::Compiler;
use crate::error::Result;
pub(crate) use block::{Edge, alignment, is_plain, place};
pub(crate) use caller::Style;
use features::Implied;
use laneproof_ir::{DenormalMode, Denormals, Format, Function, Op, Scalar};
pub(crate) use link::{Linker, Unit};
pub(crate) use program::{Fault, Program};

/// Conventions that an ordinary function can call on every back end.
const CONVENTIONS: [&str; 5] = ["", "ccc", "fastcc", "coldcc", "tailcc"];

/// Systems whose objects or calling conventions are not those of a 64-bit Linux program.
const FOREIGN_SYSTEMS: [&str; 12] =
    ["darwin", "macos", "ios", "tvos", "watchos", "apple", "win", "mingw", "macho", "uefi", "x32", "ilp32"];

pub(crate) fn can_run(triple: &str) -> bool {
    !FOREIGN_SYSTEMS.iter().any(|system| triple.contains(system))
}

/// What keeps `function` from being run, if anything does.
pub(crate) fn obstacle(machine: &'static Machine, compiler: &Compiler, function: &Function) -> Option<String> {
    // Without an answer a run may still pass, and `unknowns` keeps it from failing.
    let implied = Implied::ask(machine, compiler, function).ok().flatten();
    let lacking = implied.as_ref().and_then(|implied| implied.refused(compiler, function));
    let has_halves =
        implied.as_ref().zip(machine.features.flushes_half).is_some_and(|(implied, feature)| implied.has(feature));
    let types = function
        .params
        .iter()
        .map(|param| &param.ty)
        .chain(function.body.iter().map(|inst| &inst.ty))
        .chain(function.operands().map(|operand| function.type_of(operand)));
    let lanes: Vec<Scalar> = types.flat_map(|ty| ty.lane_types()).collect();
    let has_odd_pointer = lanes.iter().any(|lane| lane.is_pointer() && *lane != Scalar::POINTER);
    let has_floats = lanes.iter().any(|lane| lane.format().is_some());
    let missing_registers = implied.as_ref().and_then(Implied::missing_registers).filter(|_| has_floats);
    if let Some(feature) = lacking {
        Some(format!("code for {feature}, a feature that this CPU lacks"))
    } else if !CONVENTIONS.iter().chain(machine.conventions).any(|known| *known == function.convention) {
        Some(format!("the calling convention {}", function.convention))
    } else if has_odd_pointer {
        Some("a pointer outside address space 0".into())
    } else if (machine.control_register)(function, Denormals::Kept).is_none() || flushes_half(function) && !has_halves {
        Some(format!("a floating-point mode that {} cannot be set to", machine.arch()))
    } else if let Some(vectors) = machine.scalable_vectors.as_ref().filter(|it| !allows_length(it, compiler, function))
    {
        Some(format!("code for an {} vector length other than {} bits", vectors.name, vectors.bits))
    } else if let Some(feature) = missing_registers {
        Some(format!("soft float, or floating point without {feature}"))
    } else {
        (!block::Block::new(machine, function).fits()).then(|| "arguments too large to pass".into())
    }
}

/// The features that `function` is compiled for, and this CPU lacks.
pub(crate) fn lacking(
    machine: &'static Machine,
    compiler: &Compiler,
    function: &Function,
) -> Result<Vec<&'static str>> {
    Ok(Implied::ask(machine, compiler, function)?.iter().flat_map(Implied::lacking).collect())
}

/// An upper bound of 0 is none.
fn allows_length(vectors: &ScalableVectors, compiler: &Compiler, function: &Function) -> bool {
    let promised = |flag| compiler.arguments.value(flag).and_then(|bits| bits.trim().parse().ok()).unwrap_or(0);
    let [least, most] = match &function.claims.vscale {
        Some(range) => [range.start(), range.end()].map(|vscale| u64::from(*vscale) * vectors.bits_per_vscale),
        None => vectors.flags.map(promised),
    };
    least <= vectors.bits && (most == 0 || most >= vectors.bits)
}

/// Whether the function has to flush a `half`. Only `canonicalize` ever has to.
fn flushes_half(function: &Function) -> bool {
    function.mode.denormals(Format::Half) != DenormalMode::KEPT
        && function.body.iter().any(|inst| inst.op == Op::Canonicalize && inst.ty.format() == Some(Format::Half))
}
