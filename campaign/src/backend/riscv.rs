//! RISC-V in either width, under qemu with V at each length that the code allows.

use super::machine::*;
use super::{BackEnd, FinalCheck};
use laneproof_ir::Target;

pub(super) const RISCV64: BackEnd = BackEnd {
    arch: "riscv64",
    target: |_, _| Target::parse("riscv64"),
    has_generic_stages: false,
    obstacle: |_, _| None,
    older_convention: |_, _| None,
    final_check: FinalCheck::Run(MACHINE),
};

pub(super) const RISCV32: BackEnd = BackEnd {
    arch: "riscv32",
    target: |_, _| Target::parse("riscv32"),
    final_check: FinalCheck::Run(Machine {
        triple: "riscv32-linux-gnu",
        pointer_bits: 32,
        emulator: Emulator {
            program: "qemu-riscv32",
            cpus: &[
                "max,rvv_ta_all_1s=true,rvv_ma_all_1s=true",
                "rv32,v=true,vext_spec=v1.0,Zfh=true,rvv_ta_all_1s=true,rvv_ma_all_1s=true",
            ],
        },
        ..MACHINE
    }),
    ..RISCV64
};

const MACHINE: Machine = Machine {
    triple: "riscv64-linux-gnu",
    big_endian: false,
    pointer_bits: 64,
    // Lanes that an instruction may leave or overwrite are overwritten, so that code which counts on them shows it.
    emulator: Emulator {
        program: "qemu-riscv64",
        cpus: &[
            "max,rvv_ta_all_1s=true,rvv_ma_all_1s=true",
            "rv64,v=true,vext_spec=v1.0,Zfh=true,rvv_ta_all_1s=true,rvv_ma_all_1s=true",
        ],
    },
    host: None,
    start_up: include_str!("riscv.ll"),
    porting: linux_only,
    runtime,
    linker_flags: &[],
    linux_convention: "",
    conventions: &["riscv_vector_cc"],
    // `unimp`, compressed or not.
    is_trap: |code| matches!(code, [0, 0, ..] | [0x73, 0x10, 0, 0xc0, ..]),
    control_register: without_modes,
    scalable_vectors: Some(ScalableVectors {
        name: "RISC-V",
        feature: "v",
        bits_per_vscale: 64,
        vscales: &[2, 4, 8, 16],
        cpu_option: |bits| format!("vlen={bits}"),
        flags: ["riscv-v-vector-bits-min", "riscv-v-vector-bits-max"],
        promised_bits: |text| {
            text.split("zvl").filter_map(|rest| rest.split_once('b')?.0.parse().ok()).fold(0, u32::max)
        },
    }),
    features: Features {
        probes: || vec![probe("v", "<4 x i32>", "%r = mul T %a, %b", &["vmul"])],
        declarations: "",
        choose_the_abi: true,
        flushes_half: None,
        harmless: include_str!("riscv-features.txt"),
    },
};

fn runtime(built: &Built) -> Runtime {
    let (arch, integers) = if built.triple.starts_with("riscv32") { ("riscv32", "ilp32") } else { ("riscv64", "lp64") };
    // EF_RISCV_FLOAT_ABI
    let floats = ["", "f", "d", "d"][(built.elf_flags >> 1 & 3) as usize];
    Runtime {
        flags: vec![
            format!("-mtriple={arch}-linux-gnu"),
            "-mattr=+m,+f,+d".into(),
            format!("-target-abi={integers}{floats}"),
        ],
        convention: "",
        halves: if built.release < 17 { Halves::AsIntegers("") } else { Halves::AsArguments },
        helpers: &[Helpers::Wide, Helpers::Arithmetic],
        float_registers: None,
        has_plain_varargs: false,
    }
}
