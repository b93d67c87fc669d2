//! What a function's processor and features ask of addresses. The rules are those of LLVM's
//! `allowsMisalignedMemoryAccessesImpl`.

use crate::convention::Call;
use laneproof_ir::Result;
use laneproof_ir::formula::Builder;

/// The part of the processor that makes an access.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// Global, flat and buffer instructions.
    Vector,
    Scalar,
    Local,
    /// Private memory, through a buffer or not.
    Scratch,
}

pub struct Processor {
    /// The registers that describe the buffer of private memory.
    pub scratch_descriptor: Option<String>,
    pub generation: u32,
    pub wave_size: u32,
    pub has_ieee_bit: bool,
    has_unaligned_vector_access: bool,
    has_unaligned_local_access: bool,
    has_unaligned_scratch_access: bool,
    /// gfx10.1 gets a misaligned local access of several words wrong, unless it is in CU mode.
    has_misaligned_local_bug: bool,
}

/// Whether each half of an image's data has a word of its own, as on gfx8.0.
pub fn spreads_halves(call: &Call) -> bool {
    call.target.generation == Some(8) && !["gfx810", "stoney"].contains(&call.attribute("target-cpu"))
}

impl Processor {
    pub fn new(builder: &Builder, call: &Call) -> Result<Processor> {
        let (target, cpu) = (call.target, call.attribute("target-cpu"));
        let generation = target
            .generation
            .ok_or_else(|| builder.unsupported(format!("selected instructions of {}", target.name)))?;
        let has = |name: &str, by_default: bool| call.feature(name).unwrap_or(by_default);
        let is_hsa = laneproof_ir::Triple(call.triple).has(&["amdhsa"]);
        let allows_unaligned = has("unaligned-access-mode", is_hsa);
        let is_gfx10_1 = cpu.starts_with("gfx101") || cpu == "gfx10-1-generic";
        Ok(Processor {
            generation,
            scratch_descriptor: call.properties.scratch_descriptor.clone(),
            has_unaligned_scratch_access: allows_unaligned && has("unaligned-scratch-access", generation >= 9),
            wave_size: if has("wavefrontsize64", generation < 10) { 64 } else { 32 },
            has_ieee_bit: !target.lacks_ieee_bit(),
            has_unaligned_vector_access: allows_unaligned && has("unaligned-buffer-access", generation >= 7),
            has_unaligned_local_access: allows_unaligned && has("unaligned-ds-access", generation >= 9),
            has_misaligned_local_bug: has("lds-misaligned-bug", is_gfx10_1) && !has("cumode", false),
        })
    }

    /// The alignment without which an access of this many bytes goes to other bytes, or faults.
    pub fn alignment(&self, unit: Unit, bytes: u64) -> u64 {
        match unit {
            Unit::Vector if self.has_unaligned_vector_access => 1,
            Unit::Scratch if self.has_unaligned_scratch_access => 1,
            Unit::Vector | Unit::Scalar | Unit::Scratch => bytes.min(4),
            Unit::Local if self.has_unaligned_local_access && !(self.has_misaligned_local_bug && bytes > 4) => 1,
            Unit::Local => bytes.next_power_of_two(),
        }
    }
}
