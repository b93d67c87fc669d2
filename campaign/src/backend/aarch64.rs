//! AArch64 in either byte order. Its code always runs under qemu, which has all of its features.

use super::machine::{Features, Flush, Machine, Probe, ScalableVectors, bit_if, probe};
use super::{BackEnd, FinalCheck};
use laneproof_ir::{Denormals, Format, Function, Target};

pub(super) const LITTLE_ENDIAN: BackEnd = BackEnd {
    arch: "aarch64",
    aliases: &["arm64"],
    target: |_, _| Target::parse("aarch64"),
    has_generic_stages: true,
    obstacle: |_, _| None,
    final_check: FinalCheck::Run(machine("aarch64-linux-gnu", false, &["qemu-aarch64", "-cpu", "max"])),
};

pub(super) const BIG_ENDIAN: BackEnd = BackEnd {
    arch: "aarch64_be",
    aliases: &[],
    target: |_, _| Target::parse("aarch64_be"),
    has_generic_stages: false,
    obstacle: |_, _| None,
    final_check: FinalCheck::Run(machine("aarch64_be-linux-gnu", true, &["qemu-aarch64_be", "-cpu", "max"])),
};

const fn machine(triple: &'static str, big_endian: bool, emulator: &'static [&'static str]) -> Machine {
    Machine {
        triple,
        big_endian,
        emulator,
        host: None,
        start_up: include_str!("aarch64.ll"),
        conventions: &["aarch64_vector_pcs", "win64cc"],
        is_trap: |code| matches!(code, [_, _, 0, 0, ..]),
        control_register: fpcr,
        scalable_vectors: Some(ScalableVectors {
            name: "SVE",
            bits: 512,
            bits_per_vscale: 128,
            flags: ["aarch64-sve-vector-bits-min", "aarch64-sve-vector-bits-max"],
        }),
        features: Features {
            probes: || PROBES.into(),
            declarations: "",
            float_registers: "fp-armv8",
            flushes_half: Some("fullfp16"),
            harmless: include_str!("aarch64-features.txt"),
        },
    }
}

const FMUL: &str = "%r = fmul T %a, %b";
const PROBES: [Probe; 2] =
    [probe("fp-armv8", "double", FMUL, &["d0"]), probe("fullfp16", "half", FMUL, &["fmul", "h0"])];

fn fpcr(function: &Function, dynamic: Denormals) -> Option<u64> {
    const FZ16: u64 = 1 << 19;
    const FZ: u64 = 1 << 24;
    const DN: u64 = 1 << 25;
    // One bit flushes both inputs and outputs.
    let flushes =
        |formats| Flush::of(function, formats, dynamic).filter(|it| it.inputs == it.outputs).map(|it| it.inputs);
    let (wide, half) = (flushes(&[Format::Single, Format::Double, Format::BFloat])?, flushes(&[Format::Half])?);
    Some(bit_if(wide, FZ) | bit_if(half, FZ16) | bit_if(function.mode.default_nan, DN))
}
