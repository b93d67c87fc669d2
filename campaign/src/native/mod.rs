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

use crate::compiler::{Compiler, attribute};
pub(crate) use block::{Edge, alignment, place};
pub(crate) use caller::Style;
use laneproof_ir::{DenormalMode, Denormals, Format, Function, Op, Scalar};
pub(crate) use link::{Linker, Unit};
pub(crate) use machine::Machine;
pub(crate) use program::{Fault, Program};

/// Conventions that an ordinary function can call.
const CONVENTIONS: [&str; 9] =
    ["", "ccc", "fastcc", "coldcc", "tailcc", "x86_vectorcallcc", "x86_regcallcc", "win64cc", "aarch64_vector_pcs"];

/// What keeps `function` from being run, if anything does.
pub(crate) fn obstacle(machine: Machine, compiler: &Compiler, function: &Function) -> Option<String> {
    let lists = compiler.arguments.values("mattr").chain(attribute(function, "target-features"));
    let lacking = machine.is_native().then(|| features::missing(compiler.cpu(Some(function)), lists)).flatten();
    let types = function
        .params
        .iter()
        .map(|param| &param.ty)
        .chain(function.operands().map(|operand| function.type_of(operand)));
    let has_odd_pointer = types.flat_map(|ty| ty.element()).any(|lane| lane.is_pointer() && lane != Scalar::POINTER);
    if let Some(feature) = lacking {
        Some(format!("code for {feature}, a feature that this CPU lacks"))
    } else if !CONVENTIONS.contains(&function.convention.as_str()) {
        Some(format!("the calling convention {}", function.convention))
    } else if has_odd_pointer {
        Some("a pointer outside address space 0".into())
    } else if machine.control_register(function, Denormals::Kept).is_none() || needs_half_flush(compiler, function) {
        Some(format!("a floating-point mode that {} cannot be set to", machine.arch()))
    } else if attribute(function, "use-soft-float") == Some("true") {
        Some("soft float".into())
    } else {
        (!block::Block::new(machine, function).fits()).then(|| "arguments too large to pass".into())
    }
}

/// Whether the function has to flush a `half` on a machine with no mode that does. Only `canonicalize` ever has to.
fn needs_half_flush(compiler: &Compiler, function: &Function) -> bool {
    let mut lists = compiler.arguments.values("mattr").chain(attribute(function, "target-features"));
    function.mode.denormals(Format::Half) != DenormalMode::KEPT
        && function.body.iter().any(|inst| inst.op == Op::Canonicalize && inst.ty.format() == Some(Format::Half))
        && !lists.any(|list| list.contains("+fullfp16"))
}
