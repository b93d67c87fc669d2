//! Runs the machine code that `llc` made: natively for x86_64, and under qemu-user for AArch64.

mod block;
mod caller;
mod features;
mod link;
mod machine;
mod program;
mod runtime;
#[cfg(test)]
mod tests;
pub(crate) mod unknowns;

use crate::compiler::Compiler;
use crate::error::Result;
pub(crate) use block::{Edge, alignment, is_plain, place};
pub(crate) use caller::Style;
use features::Implied;
use laneproof_ir::{DenormalMode, Denormals, Format, Function, Op, Scalar};
pub(crate) use link::{Linker, Unit};
pub(crate) use machine::Machine;
pub(crate) use program::{Fault, Program};

/// Conventions that an ordinary function can call.
const CONVENTIONS: [&str; 9] =
    ["", "ccc", "fastcc", "coldcc", "tailcc", "x86_vectorcallcc", "x86_regcallcc", "win64cc", "aarch64_vector_pcs"];

/// What keeps `function` from being run, if anything does.
pub(crate) fn obstacle(machine: Machine, compiler: &Compiler, function: &Function) -> Option<String> {
    // Without an answer a run may still pass, and `unknowns` keeps it from failing.
    let implied = Implied::ask(machine, compiler, function).ok().flatten();
    let lacking = implied.as_ref().and_then(|implied| implied.refused(compiler, function));
    let has_halves = implied.as_ref().is_some_and(|implied| implied.has(features::HALVES));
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
    } else if !CONVENTIONS.contains(&function.convention.as_str()) {
        Some(format!("the calling convention {}", function.convention))
    } else if has_odd_pointer {
        Some("a pointer outside address space 0".into())
    } else if machine.control_register(function, Denormals::Kept).is_none() || flushes_half(function) && !has_halves {
        Some(format!("a floating-point mode that {} cannot be set to", machine.arch()))
    } else if machine != Machine::X86_64 && !allows_sve_of_512_bits(compiler, function) {
        Some("code for an SVE vector length other than 512 bits".into())
    } else if let Some(feature) = missing_registers {
        Some(format!("soft float, or floating point without {feature}"))
    } else {
        (!block::Block::new(machine, function).fits()).then(|| "arguments too large to pass".into())
    }
}

/// The features that `function` is compiled for, and this CPU lacks.
pub(crate) fn lacking(machine: Machine, compiler: &Compiler, function: &Function) -> Result<Vec<&'static str>> {
    Ok(Implied::ask(machine, compiler, function)?.iter().flat_map(Implied::lacking).collect())
}

/// qemu's vectors have that length. An upper bound of 0 is none.
fn allows_sve_of_512_bits(compiler: &Compiler, function: &Function) -> bool {
    let range = function.inert_attrs.iter().find_map(|text| text.strip_prefix("vscale_range(")?.strip_suffix(')'));
    let number = |text: Option<&str>| text.and_then(|text| text.trim().parse::<u64>().ok()).unwrap_or(0);
    let [least, most] = match range {
        Some(range) => [range.split(',').next(), range.rsplit(',').next()].map(|end| number(end).saturating_mul(128)),
        None => ["min", "max"].map(|end| number(compiler.arguments.value(&format!("aarch64-sve-vector-bits-{end}")))),
    };
    least <= 512 && (most == 0 || most >= 512)
}

/// Whether the function has to flush a `half`. Only `canonicalize` ever has to.
fn flushes_half(function: &Function) -> bool {
    function.mode.denormals(Format::Half) != DenormalMode::KEPT
        && function.body.iter().any(|inst| inst.op == Op::Canonicalize && inst.ty.format() == Some(Format::Half))
}
