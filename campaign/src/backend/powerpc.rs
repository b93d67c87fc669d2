//! PowerPC under qemu: POWER10 in either byte order, and a 32-bit CPU with AltiVec.

use super::machine::*;
use super::{BackEnd, FinalCheck};
use laneproof_ir::Target;

pub(super) const BIG_ENDIAN: BackEnd = BackEnd {
    arch: "powerpc64",
    target: |_, _| Target::parse("powerpc64"),
    has_generic_stages: false,
    obstacle: |_, _| None,
    older_convention: |_, _| None,
    final_check: FinalCheck::Run(MACHINE),
};

pub(super) const LITTLE_ENDIAN: BackEnd = BackEnd {
    arch: "powerpc64le",
    target: |_, _| Target::parse("powerpc64le"),
    final_check: FinalCheck::Run(Machine {
        triple: "powerpc64le-linux-gnu",
        big_endian: false,
        emulator: Emulator { program: "qemu-ppc64le", cpus: &["power10"] },
        porting: linux_only,
        runtime: |_| runtime(&["-mtriple=powerpc64le-linux-gnu"]),
        ..MACHINE
    }),
    ..BIG_ENDIAN
};

pub(super) const POWERPC32: BackEnd = BackEnd {
    arch: "powerpc",
    target: |_, _| Target::parse("powerpc"),
    final_check: FinalCheck::Run(Machine {
        triple: "powerpc-linux-gnu",
        pointer_bits: 32,
        emulator: Emulator { program: "qemu-ppc", cpus: &["7457"] },
        porting: linux_only,
        runtime: |_| Runtime {
            helpers: &[Helpers::Wide, Helpers::Arithmetic],
            ..runtime(&["-mtriple=powerpc-linux-gnu", "-mattr=+altivec,+fsqrt"])
        },
        ..MACHINE
    }),
    ..BIG_ENDIAN
};

const MACHINE: Machine = Machine {
    triple: "powerpc64-linux-musl",
    big_endian: true,
    pointer_bits: 64,
    emulator: Emulator { program: "qemu-ppc64", cpus: &["power10"] },
    host: None,
    start_up: include_str!("powerpc.ll"),
    porting: as_elf_v2,
    runtime: |_| runtime(&["-mtriple=powerpc64-linux-musl", "-target-abi=elfv2", "-mcpu=pwr8"]),
    linker_flags: &[],
    linux_convention: "",
    conventions: &[],
    // A trap has a signal of its own.
    is_trap: |_| false,
    control_register: without_modes,
    scalable_vectors: None,
    features: Features {
        probes: || vec![probe("hard-float", "double", FMUL, &["mul", ","])],
        declarations: "",
        choose_the_abi: false,
        flushes_half: None,
        harmless: include_str!("powerpc-features.txt"),
    },
};

/// lld does not link the function descriptors of ELFv1.
fn as_elf_v2(triple: &str, abi: Option<&str>) -> Porting {
    let note = "it was compiled again and run with the ELFv2 calling convention";
    match linux_only(triple, abi) {
        Porting::Nothing if abi != Some("elfv2") => Porting::With { flag: "target-abi", value: "elfv2".into(), note },
        porting => porting,
    }
}

fn runtime(flags: &[&str]) -> Runtime {
    Runtime {
        flags: flags.iter().map(|flag| (*flag).into()).collect(),
        convention: "",
        halves: Halves::AsIntegers(""),
        helpers: &[Helpers::Wide],
        float_registers: Some("hard-float"),
        has_plain_varargs: true,
    }
}
