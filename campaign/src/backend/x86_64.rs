//! x86_64, whose code runs on this CPU where that is one, and 32-bit x86, whose code runs under qemu.

use super::machine::*;
use super::{BackEnd, FinalCheck};
use laneproof_ir::{Denormals, Format, Function, Scalar, System, Target, Triple};
use std::sync::LazyLock;

pub(super) const X86_64: BackEnd = BackEnd {
    arch: "x86_64",
    target: |_, _| Target::parse("x86_64"),
    has_generic_stages: false,
    obstacle: |_, _| None,
    older_convention,
    final_check: FinalCheck::Run(MACHINE),
};

pub(super) const I686: BackEnd = BackEnd {
    arch: "i686",
    target: |_, _| Target::parse("i686"),
    has_generic_stages: false,
    obstacle: |_, _| None,
    older_convention: |_, _| None,
    final_check: FinalCheck::Run(Machine {
        triple: "i686-linux-gnu",
        pointer_bits: 32,
        emulator: Emulator { program: "qemu-i386", cpus: &["max"] },
        host: None,
        start_up: include_str!("i686.ll"),
        porting: linux_only,
        runtime: |_| Runtime {
            // Other systems align the stack to only four bytes.
            flags: ["-mtriple=i686-linux-gnu", "-mattr=+sse2", "-stackrealign"].map(String::from).into(),
            convention: "",
            halves: Halves::AsArguments,
            helpers: &[Helpers::Wide, Helpers::Arithmetic],
            float_registers: Some("sse2"),
            has_plain_varargs: true,
        },
        linux_convention: "",
        conventions: &["x86_stdcallcc", "x86_fastcallcc", "x86_thiscallcc", "x86_regcallcc"],
        ..MACHINE
    }),
};

const MACHINE: Machine = Machine {
    triple: "x86_64-linux-gnu",
    big_endian: false,
    pointer_bits: 64,
    emulator: Emulator { program: "qemu-x86_64", cpus: &["max"] },
    host: if IS_HOST { Some(Host { lacking, misread: &["lzcnt", "bmi"] }) } else { None },
    start_up: include_str!("x86_64.ll"),
    porting: as_elf,
    runtime,
    linker_flags: &[],
    linux_convention: "x86_64_sysvcc",
    // It takes the last for the convention of C.
    conventions: &[
        "x86_vectorcallcc",
        "x86_regcallcc",
        "x86_64_sysvcc",
        "win64cc",
        "preserve_mostcc",
        "swiftcc",
        "aarch64_vector_pcs",
    ],
    is_trap: |code| matches!(code, [0x0f, 0x0b | 0xb9, ..] | [0x67, 0x0f, 0xb9, ..]),
    control_register: mxcsr,
    scalable_vectors: None,
    features: Features {
        probes: || PROBES.iter().map(|(_, probe)| *probe).collect(),
        declarations: DECLARATIONS,
        choose_the_abi: false,
        flushes_half: None,
        harmless: include_str!("x86_64-features.txt"),
    },
};

fn older_convention(function: &Function, release: u32) -> Option<&'static str> {
    let types = function.params.iter().map(|param| param.ty.clone()).chain([function.result_type()]);
    let has_half = types.flat_map(|ty| ty.lane_types()).any(|lane| lane == Scalar::Float(Format::Half));
    (has_half && release < 15).then_some("half in the calling convention before LLVM 15")
}

fn runtime(built: &Built) -> Runtime {
    let system = Triple(built.triple).system();
    Runtime {
        flags: vec!["-mtriple=x86_64-linux-gnu".into()],
        convention: if system == System::Windows { "win64cc" } else { "" },
        halves: if system == System::Darwin { Halves::AsIntegers("") } else { Halves::AsArguments },
        // Windows passes an `i128` to these in a way that no signature describes.
        helpers: if system == System::Windows { &[] } else { &[Helpers::Wide] },
        float_registers: Some("sse2"),
        has_plain_varargs: true,
    }
}

const IS_HOST: bool = cfg!(all(target_arch = "x86_64", target_os = "linux"));

fn mxcsr(function: &Function, dynamic: Denormals) -> Option<u64> {
    const EXCEPTIONS_MASKED: u64 = 0x1f80;
    const DAZ: u64 = 1 << 6;
    const FTZ: u64 = 1 << 15;
    let flush = Flush::of(function, &[Format::Single, Format::Double, Format::BFloat], dynamic)?;
    (!function.mode.default_nan).then_some(EXCEPTIONS_MASKED | bit_if(flush.inputs, DAZ) | bit_if(flush.outputs, FTZ))
}

const MUL: &str = "%r = mul T %a, %b";
const REVERSE: &str = "%r = call T @llvm.bitreverse.v16i8(T %a)";
const FMA: &str = "%r = call T @llvm.fma.f32(T %a, T %b, T %b)";

const DECLARATIONS: &str = "declare <16 x i8> @llvm.bitreverse.v16i8(<16 x i8>)
declare float @llvm.fma.f32(float, float, float)
declare i32 @llvm.ctlz.i32(i32, i1)
declare i32 @llvm.ctpop.i32(i32)
declare i32 @llvm.bswap.i32(i32)
declare <2 x i64> @llvm.smax.v2i64(<2 x i64>, <2 x i64>)
declare <16 x i32> @llvm.ctlz.v16i32(<16 x i32>, i1)
declare <16 x i32> @llvm.ctpop.v16i32(<16 x i32>)
declare <64 x i8> @llvm.ctpop.v64i8(<64 x i8>)
declare <16 x i32> @llvm.fshl.v16i32(<16 x i32>, <16 x i32>, <16 x i32>)
";

/// The CPUID leaf, the register (0 to 3 for EAX to EDX), and the bit.
type Bit = (u32, usize, u32);
const EXTENDED: u32 = 0x8000_0001;

/// Code for a feature that is not here meets an illegal instruction on a CPU that lacks it.
#[rustfmt::skip]
static PROBES: [(Bit, Probe); 24] = [
    ((1, 3, 26), probe("sse2", "double", FMUL, &["xmm"])),
    ((1, 2, 19), probe("sse4.1", "<4 x i32>", MUL, &["pmulld"])),
    ((1, 2, 22), probe("movbe", "i32", "%r = call T @llvm.bswap.i32(T %a)", &["movbe"])),
    ((1, 2, 23), probe("popcnt", "i32", "%r = call T @llvm.ctpop.i32(T %a)", &["popcnt"])),
    ((1, 2, 28), probe("avx", "<8 x float>", FMUL, &["vmulps"])),
    ((1, 2, 12), probe("fma", "float", FMA, &["vfmadd", "3"])),
    ((1, 2, 29), probe("f16c", "half", FMUL, &["vcvtph2ps"])),
    ((7, 1, 3), probe("bmi", "i32", "%n = xor T %a, -1\n%r = and T %n, %b", &["andn"])),
    ((7, 1, 8), probe("bmi2", "i32", "%r = shl T %b, %a", &["shlx"])),
    ((7, 1, 5), probe("avx2", "<8 x i32>", MUL, &["vpmulld", "ymm"])),
    ((7, 1, 16), probe("avx512f", "<16 x float>", FMUL, &["zmm"])),
    ((7, 1, 17), probe("avx512dq", "<8 x i64>", MUL, &["vpmullq"])),
    ((7, 1, 28), probe("avx512cd", "<16 x i32>", "%r = call T @llvm.ctlz.v16i32(T %a, i1 false)", &["vplzcnt"])),
    ((7, 1, 30), probe("avx512bw", "<32 x i16>", MUL, &["vpmullw", "zmm"])),
    ((7, 1, 31), probe("avx512vl", "<2 x i64>", "%r = call T @llvm.smax.v2i64(T %a, T %b)", &["vpmaxsq", "xmm"])),
    ((7, 2, 6), probe("avx512vbmi2", "<16 x i32>", "%r = call T @llvm.fshl.v16i32(T %a, T %b, T %b)", &["vpshldv"])),
    ((7, 2, 8), probe("gfni", "<16 x i8>", REVERSE, &["gf2p8"])),
    ((7, 2, 12), probe("avx512bitalg", "<64 x i8>", "%r = call T @llvm.ctpop.v64i8(T %a)", &["vpopcntb"])),
    ((7, 2, 14), probe("avx512vpopcntdq", "<16 x i32>", "%r = call T @llvm.ctpop.v16i32(T %a)", &["vpopcntd"])),
    ((7, 3, 23), probe("avx512fp16", "half", FMUL, &["vmulsh"])),
    ((EXTENDED, 2, 5), probe("lzcnt", "i32", "%r = call T @llvm.ctlz.i32(T %a, i1 false)", &["lzcnt"])),
    ((EXTENDED, 2, 11), probe("xop", "<16 x i8>", REVERSE, &["vpperm"])),
    ((EXTENDED, 2, 16), probe("fma4", "float", FMA, &["vfmaddss"])),
    ((EXTENDED, 2, 21), probe("tbm", "i32", "%n = add T %a, 1\n%r = and T %n, %a", &["blcfill"])),
];

fn lacking() -> &'static [&'static str] {
    // CPUID traps to the hypervisor in a virtual machine, so it is asked once.
    static ABSENT: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let is_absent = |(leaf, register, bit): Bit| cpuid(leaf, 0)[register] >> bit & 1 == 0;
        PROBES.iter().filter(|(bit, _)| is_absent(*bit)).map(|(_, probe)| probe.feature).collect()
    });
    &ABSENT
}

#[cfg(target_arch = "x86_64")]
#[allow(unused_unsafe, reason = "older Rust declares CPUID unsafe")]
fn cpuid(leaf: u32, subleaf: u32) -> [u32; 4] {
    use std::arch::x86_64::__cpuid_count;
    // SAFETY: every x86_64 CPU has the instruction.
    let (highest, answer) = unsafe { (__cpuid_count(leaf & 0x8000_0000, 0).eax, __cpuid_count(leaf, subleaf)) };
    if leaf <= highest { [answer.eax, answer.ebx, answer.ecx, answer.edx] } else { [0; 4] }
}

#[cfg(not(target_arch = "x86_64"))]
fn cpuid(_leaf: u32, _subleaf: u32) -> [u32; 4] {
    [0; 4]
}
