//! 32-bit ARM and Thumb in either byte order, under qemu with NEON.

use super::machine::*;
use super::{BackEnd, FinalCheck};
use laneproof_ir::{Target, Triple};

pub(super) const LITTLE_ENDIAN: BackEnd = BackEnd {
    arch: "arm",
    target: |_, _| Target::parse("arm"),
    has_generic_stages: false,
    obstacle: |_, _| None,
    older_convention: |_, _| None,
    final_check: FinalCheck::Run(MACHINE),
};

pub(super) const BIG_ENDIAN: BackEnd = BackEnd {
    arch: "armeb",
    target: |_, _| Target::parse("armeb"),
    final_check: FinalCheck::Run(Machine {
        triple: "armeb-linux-gnueabi",
        big_endian: true,
        emulator: Emulator { program: "qemu-armeb", cpus: &["max"] },
        // Instructions stay little-endian. This takes lld 17.
        linker_flags: &["--be8"],
        ..MACHINE
    }),
    ..LITTLE_ENDIAN
};

const MACHINE: Machine = Machine {
    triple: "arm-linux-gnueabi",
    big_endian: false,
    pointer_bits: 32,
    emulator: Emulator { program: "qemu-arm", cpus: &["max"] },
    host: None,
    start_up: include_str!("arm.ll"),
    porting: linux_only,
    runtime,
    linker_flags: &[],
    linux_convention: "",
    conventions: &["arm_aapcscc", "arm_aapcs_vfpcc", "arm_apcscc"],
    // `udf`, in ARM and in Thumb.
    is_trap: |code| matches!(code, [0xfe, 0xde, ..]),
    control_register: super::aarch64::fpcr,
    scalable_vectors: None,
    features: Features {
        probes: || vec![probe("vfp2", "float", FMUL, &["vmul.f32"]), probe("fullfp16", "half", FMUL, &["vmul.f16"])],
        declarations: "",
        choose_the_abi: false,
        flushes_half: Some("fullfp16"),
        harmless: include_str!("arm-features.txt"),
    },
};

fn runtime(built: &Built) -> Runtime {
    let (_, system) = built.triple.split_once('-').unwrap_or_default();
    let mut flags =
        vec![format!("-mtriple={}v7-{system}", Triple(built.triple).arch()), "-mattr=+vfp3,+hwdiv-arm".into()];
    flags.extend(built.float_abi.map(|abi| format!("-float-abi={abi}")));
    flags.extend(built.target_abi.map(|abi| format!("-target-abi={abi}")));
    Runtime {
        flags,
        convention: "",
        halves: Halves::AsIntegers("arm_aapcscc"),
        helpers: &[Helpers::Wide, Helpers::Arithmetic, Helpers::Aeabi],
        float_registers: built.float_abi.map_or(system.contains("eabihf"), |abi| abi == "hard").then_some("vfp2"),
        has_plain_varargs: true,
    }
}
