//! Runs the machine code that `llc` made: on this CPU or under an emulator, as its back end says.

mod block;
mod callees;
mod caller;
mod elementary;
mod features;
mod link;
mod placement;
mod program;
mod runtime;
mod slots;
mod stand_in;
mod stub;
mod symbols;
#[cfg(test)]
mod tests;
mod toolchain;
pub(crate) mod unknowns;

use crate::backend::Runtime;
use crate::compiler::Implied;
use crate::error::Result;
pub(crate) use callees::reached;
use laneproof_ir::{DenormalMode, Denormals, Format, Function, Op, Scalar, Symbol};
pub(crate) use link::{Linker, Unit};
pub(crate) use placement::{Edge, Placer, is_plain};
pub(crate) use program::{Fault, Program};
pub(crate) use slots::Style;
pub(crate) use stand_in::Model;
pub(crate) use symbols::Names;
pub(crate) use toolchain::Toolchain;

/// Conventions that an ordinary function can call on every back end.
const CONVENTIONS: [&str; 5] = ["", "ccc", "fastcc", "coldcc", "tailcc"];

/// What keeps `function`, which has its [stand-ins](Model), from being run, if anything does.
pub(crate) fn obstacle(toolchain: &Toolchain, runtime: &Runtime, function: &Function) -> Option<String> {
    let (machine, all) = (toolchain.machine, reached(function));
    // Without an answer a run may still pass, and `unknowns` keeps it from failing.
    let implied = Implied::ask(toolchain, function).ok().flatten();
    let lacks = |feature: &&str| implied.as_ref().is_some_and(|implied| !implied.has(feature));
    let has_halves = implied.is_some() && machine.features.flushes_half.is_some_and(|feature| !lacks(&feature));
    let types = all.iter().flat_map(|it| {
        let own = it.params.iter().map(|param| &param.ty).chain(it.body.iter().map(|inst| &inst.ty));
        own.chain(it.operands().map(|operand| it.type_of(operand)))
    });
    let lanes: Vec<Scalar> = types.flat_map(|ty| ty.element().map_or_else(|| ty.lane_types(), |it| vec![it])).collect();
    let pointer = Scalar::Pointer { space: 0, bits: machine.pointer_bits };
    let has_floats = lanes.iter().any(|lane| lane.format().is_some());
    let insts = || all.iter().flat_map(|it| &it.body);
    let mut conventions =
        insts().filter_map(|inst| Some(&inst.call.as_ref()?.convention)).chain([&function.convention]);
    let is_known = |name: &&String| CONVENTIONS.iter().chain(machine.conventions).any(|known| known == name);
    let slots = slots::Slots::of(function.params.iter().map(|param| &param.ty), &function.result_type());
    if let Some(feature) = implied.as_ref().and_then(|implied| implied.refused(toolchain.compiler, function)) {
        Some(format!("code for {feature}, a feature that this CPU lacks"))
    } else if let Some(convention) = conventions.find(|name| !is_known(name)) {
        Some(format!("the calling convention {convention}"))
    } else if lanes.iter().any(|lane| lane.is_pointer() && *lane != pointer) {
        Some("a pointer outside address space 0".into())
    } else if (machine.control_register)(function, Denormals::Kept).is_none() || flushes_half(function) && !has_halves {
        Some(format!("a floating-point mode that {} cannot be set to", machine.arch()))
    } else if let Some(feature) = runtime.float_registers.filter(|feature| has_floats && lacks(feature)) {
        Some(format!("soft float, or floating point without {feature}"))
    } else if slots.bytes > block::PART_BYTES {
        Some("arguments too large to pass".into())
    } else {
        let in_calls = insts().find_map(|inst| stub::obstacle(function, inst));
        in_calls.or_else(|| in_globals(function)).or_else(|| vscales(toolchain, function).err())
    }
}

fn in_globals(function: &Function) -> Option<String> {
    let objects = symbols::named(function);
    let is_per_thread = |name: &&std::sync::Arc<str>| matches!(function.symbols.get(*name), Some(Symbol::Variable(it)) if it.prefix.contains("thread_local"));
    let bytes = objects.iter().map(|object| object.size).fold(0, u64::saturating_add);
    match objects.iter().flat_map(|object| &object.global).find(is_per_thread) {
        Some(name) => Some(format!("the thread-local variable @{name}")),
        None => (bytes > block::PART_BYTES as u64)
            .then(|| format!("variables past the limit of {} bytes", block::PART_BYTES)),
    }
}

/// The features that `function` is compiled for, and this CPU lacks.
pub(crate) fn lacking(toolchain: &Toolchain, function: &Function) -> Result<Vec<&'static str>> {
    Ok(Implied::ask(toolchain, function)?.iter().flat_map(Implied::lacking).collect())
}

/// The values of `vscale` at which `function` is to be run; none if its code has no scalable vectors. An error says
/// why there is none that will do.
pub(crate) fn vscales(toolchain: &Toolchain, function: &Function) -> std::result::Result<Vec<u32>, String> {
    let (compiler, is_scalable) = (toolchain.compiler, function.depends_on_vscale());
    let Some(vectors) = &toolchain.machine.scalable_vectors else {
        return if is_scalable {
            Err(format!("scalable vectors on {}", toolchain.machine.arch()))
        } else {
            Ok(Vec::new())
        };
    };
    let implied = Implied::ask(toolchain, function).ok().flatten();
    // Older releases use scalable vectors for fixed ones only where they are promised a length. A bound of 0 is none.
    let [least, most] =
        vectors.flags.map(|flag| compiler.arguments.value(flag).and_then(|it| it.trim().parse().ok()).unwrap_or(0));
    let named = features::named(compiler, function).filter(|item| !item.starts_with('-')).map(vectors.promised_bits);
    let least = named.chain(implied.as_ref().map(|it| it.promised_bits)).fold(least, u32::max);
    if !is_scalable
        && least == 0
        && function.claims.vscale.is_none()
        && !implied.is_some_and(|it| it.has(vectors.feature))
    {
        return Ok(Vec::new());
    }
    let is_allowed = |vscale: &u32| {
        let bits = vscale * vectors.bits_per_vscale;
        least <= bits && (most == 0 || bits <= most) && function.vscale_range(None).contains(vscale)
    };
    let allowed: Vec<u32> = vectors.vscales.iter().copied().filter(is_allowed).collect();
    if allowed.is_empty() {
        Err(format!("code for a length of {} vectors that qemu lacks", vectors.name))
    } else {
        Ok(allowed)
    }
}

/// Whether the function has to flush a `half`. Only `canonicalize` ever has to.
fn flushes_half(function: &Function) -> bool {
    function.mode.denormals(Format::Half) != DenormalMode::KEPT
        && function.body.iter().any(|inst| inst.op == Op::Canonicalize && inst.ty.format() == Some(Format::Half))
}
