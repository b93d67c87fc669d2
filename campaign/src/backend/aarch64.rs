//! AArch64 in either byte order. Its code always runs under qemu, which has all of its features.

use super::machine::*;
use super::{BackEnd, FinalCheck};
use laneproof_ir::{Denormals, Format, Function, System, Target, Triple};

pub(super) const LITTLE_ENDIAN: BackEnd = BackEnd {
    arch: "aarch64",
    target: |_, _| Target::parse("aarch64"),
    has_generic_stages: true,
    obstacle: |_, _| None,
    older_convention: |_, _| None,
    final_check: FinalCheck::Run(machine("aarch64-linux-gnu", false, "qemu-aarch64")),
};

pub(super) const BIG_ENDIAN: BackEnd = BackEnd {
    arch: "aarch64_be",
    target: |_, _| Target::parse("aarch64_be"),
    has_generic_stages: false,
    obstacle: |_, _| None,
    older_convention: |_, _| None,
    final_check: FinalCheck::Run(machine("aarch64_be-linux-gnu", true, "qemu-aarch64_be")),
};

const fn machine(triple: &'static str, big_endian: bool, program: &'static str) -> Machine {
    Machine {
        triple,
        big_endian,
        pointer_bits: 64,
        emulator: Emulator { program, cpus: &["max"] },
        host: None,
        start_up: include_str!("aarch64.ll"),
        porting: if big_endian { linux_only } else { as_elf },
        runtime,
        linker_flags: &[],
        linux_convention: "",
        conventions: &["aarch64_vector_pcs", "aarch64_sve_vector_pcs", "win64cc", "preserve_mostcc", "swiftcc"],
        is_trap: |code| matches!(code, [_, _, 0, 0, ..]),
        control_register: fpcr,
        scalable_vectors: Some(ScalableVectors {
            name: "SVE",
            feature: "sve",
            bits_per_vscale: 128,
            vscales: &[1, 2, 4, 8, 16],
            cpu_option: |bits| format!("sve-default-vector-length={}", bits / 8),
            flags: ["aarch64-sve-vector-bits-min", "aarch64-sve-vector-bits-max"],
            promised_bits: |_| 0,
        }),
        features: Features {
            probes: || PROBES.into(),
            declarations: "",
            choose_the_abi: false,
            flushes_half: Some("fullfp16"),
            harmless: include_str!("aarch64-features.txt"),
        },
    }
}

fn runtime(built: &Built) -> Runtime {
    let arch = Triple(built.triple).arch();
    Runtime {
        flags: vec![format!("-mtriple={arch}-linux-gnu")],
        convention: "",
        halves: Halves::AsArguments,
        helpers: &[Helpers::Wide],
        float_registers: Some("fp-armv8"),
        has_plain_varargs: matches!(Triple(built.triple).system(), System::LikeLinux | System::BareMachO),
    }
}

const PROBES: [Probe; 3] = [
    probe("fp-armv8", "double", FMUL, &["d0"]),
    probe("fullfp16", "half", FMUL, &["fmul", "h0"]),
    probe("sve", "<4 x i32>", "%r = sdiv T %a, %b", &["sdiv", "p0/m"]),
];

/// FPSCR of 32-bit ARM has the same bits.
pub(super) fn fpcr(function: &Function, dynamic: Denormals) -> Option<u64> {
    const FZ16: u64 = 1 << 19;
    const FZ: u64 = 1 << 24;
    const DN: u64 = 1 << 25;
    // One bit flushes both inputs and outputs.
    let flushes =
        |formats| Flush::of(function, formats, dynamic).filter(|it| it.inputs == it.outputs).map(|it| it.inputs);
    let (wide, half) = (flushes(&[Format::Single, Format::Double, Format::BFloat])?, flushes(&[Format::Half])?);
    Some(bit_if(wide, FZ) | bit_if(half, FZ16) | bit_if(function.mode.default_nan, DN))
}
