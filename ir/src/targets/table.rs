//! The description of each target.

use super::{MinMaxFlush, NanRule, Overlap, Target, Tininess};
use crate::mode::Effect;
use crate::{Format, Isa, ModeBit, Op, Owner};

const fn flush(name: &'static str, meaning: &'static str, formats: &'static [Format], sides: [bool; 2]) -> ModeBit {
    ModeBit { name, meaning, effect: Effect::Flush { formats, inputs: sides[0], outputs: sides[1] } }
}

const INPUTS: [bool; 2] = [true, false];
const OUTPUTS: [bool; 2] = [false, true];
const BOTH: [bool; 2] = [true, true];
const F32_F64: &[Format] = &[Format::Single, Format::Double];
const F64_F16: &[Format] = &[Format::Double, Format::Half];

pub(super) const X86_64: Target = Target {
    name: "x86_64",
    isa: Isa::X86,
    cpus: &[],
    generation: None,
    big_endian: false,
    nans: NanRule::FirstOperand,
    tininess: Tininess::AfterRounding,
    min_max_flush: MinMaxFlush::Inputs,
    vector_true_is_all_ones: Some(true),
    converts_half_unflushed: false,
    selects_min_max: true,
    min_max_signals: true,
    scales_in_software: true,
    spaces: &[],
    expanded: &[],
    modes: &[
        flush("ftz", "flush tiny f32 and f64 results", F32_F64, OUTPUTS),
        flush("daz", "read f32 and f64 denormals as zero", F32_F64, INPUTS),
    ],
    owners: &[Owner::X86],
};

/// AArch64's FPCR and 32-bit ARM's FPSCR have the same bits.
const ARM_MODES: &[ModeBit] = &[
    flush("fz", "flush f32 and f64 denormals", F32_F64, BOTH),
    flush("fz16", "flush f16 denormals", &[Format::Half], BOTH),
    ModeBit { name: "dn", meaning: "return the default NaN", effect: Effect::DefaultNan },
];

pub(super) const AARCH64: Target = Target {
    name: "aarch64",
    isa: Isa::AArch64,
    cpus: &[],
    generation: None,
    big_endian: false,
    vector_true_is_all_ones: Some(true),
    selects_min_max: false,
    min_max_signals: true,
    scales_in_software: true,
    spaces: &[],
    expanded: &[],
    nans: NanRule::SignalingFirst,
    tininess: Tininess::BeforeRounding,
    converts_half_unflushed: true,
    min_max_flush: MinMaxFlush::InputsAndOutputs,
    modes: ARM_MODES,
    owners: &[Owner::AArch64, Owner::AmdgpuAndAArch64],
};

/// With SSE2, so that x87's wider arithmetic plays no part.
const I686: Target = Target { name: "i686", isa: Isa::I386, ..X86_64 };

/// VFP picks a NaN as AArch64 does, NEON always gives the default one, and the compiler picks the unit. Up to ARMv7,
/// min, max and rounding are library calls.
const ARM: Target = Target {
    name: "arm",
    isa: Isa::Arm,
    cpus: &[],
    generation: None,
    big_endian: false,
    nans: NanRule::QuietInIeeeMode,
    tininess: Tininess::BeforeRounding,
    min_max_flush: MinMaxFlush::InputsAndOutputs,
    vector_true_is_all_ones: Some(true),
    converts_half_unflushed: true,
    selects_min_max: true,
    min_max_signals: true,
    scales_in_software: true,
    spaces: &[],
    expanded: &[DOUBLE_TO_HALF, HALF_ROUNDING, SINGLE_ROUNDING, DOUBLE_ROUNDING],
    modes: ARM_MODES,
    owners: &[],
};

/// With F and D. No mode flushes, and without Zfa rounding passes a NaN through.
const RISCV64: Target = Target {
    name: "riscv64",
    isa: Isa::RiscV,
    cpus: &[],
    generation: None,
    big_endian: false,
    nans: NanRule::Canonical,
    tininess: Tininess::AfterRounding,
    min_max_flush: MinMaxFlush::Never,
    vector_true_is_all_ones: Some(false),
    converts_half_unflushed: true,
    selects_min_max: false,
    min_max_signals: false,
    scales_in_software: true,
    spaces: &[],
    expanded: &[DOUBLE_TO_HALF, HALF_ROUNDING, SINGLE_ROUNDING, DOUBLE_ROUNDING],
    modes: &[],
    owners: &[],
};

/// A `float` lies in its register as a `double`, so widening it is no instruction. AltiVec's non-Java mode, which
/// flushes vectors alone, is taken to be off.
const POWERPC64: Target = Target {
    name: "powerpc64",
    isa: Isa::PowerPc,
    cpus: &[],
    generation: None,
    big_endian: true,
    nans: NanRule::FirstOrPositive,
    tininess: Tininess::BeforeRounding,
    min_max_flush: MinMaxFlush::Never,
    vector_true_is_all_ones: Some(true),
    converts_half_unflushed: true,
    selects_min_max: true,
    min_max_signals: true,
    scales_in_software: true,
    spaces: &[],
    expanded: &[
        (&[Op::FPExt], Format::Single, Format::Double),
        DOUBLE_TO_HALF,
        HALF_ROUNDING,
        SINGLE_ROUNDING,
        DOUBLE_ROUNDING,
    ],
    modes: &[],
    owners: &[],
};

/// Flat, global and constant pointers share their addresses. Region, local and private memory are each apart.
const AMDGPU_SPACES: &[(u32, u32, Overlap)] = {
    use Overlap::*;
    &[
        (0, 1, SameAddresses),
        (0, 4, SameAddresses),
        (1, 4, SameAddresses),
        (0, 2, Never),
        (1, 2, Never),
        (1, 3, Never),
        (1, 5, Never),
        (2, 3, Never),
        (2, 4, Never),
        (2, 5, Never),
        (2, 6, Never),
        (3, 4, Never),
        (3, 5, Never),
        (3, 6, Never),
        (4, 5, Never),
        (5, 6, Never),
    ]
};

const fn amdgpu_modes(others: &'static [Format]) -> [ModeBit; 6] {
    [
        flush("flush-f32-inputs", "read f32 denormals as zero", &[Format::Single], INPUTS),
        flush("flush-f32-outputs", "flush tiny f32 results", &[Format::Single], OUTPUTS),
        flush("flush-f64-f16-inputs", "read f64 denormals as zero, and f16 from gfx8 on", others, INPUTS),
        flush("flush-f64-f16-outputs", "flush tiny f64 results, and f16 from gfx8 on", others, OUTPUTS),
        ModeBit { name: "ieee", meaning: "quiet signaling NaNs", effect: Effect::Ieee },
        ModeBit { name: "dx10-clamp", meaning: "clamp NaN to zero", effect: Effect::Dx10Clamp },
    ]
}

const AMDGPU_MODES: &[ModeBit] = &amdgpu_modes(F64_F16);
const MODES_WITHOUT_HALF: &[ModeBit] = &amdgpu_modes(&[Format::Double]);

const DOUBLE_TO_HALF: (&[Op], Format, Format) = (&[Op::FPTrunc], Format::Double, Format::Half);
const ROUNDING: &[Op] = &[Op::FTrunc, Op::Floor, Op::Ceil, Op::Round, Op::RoundEven, Op::Rint, Op::NearbyInt];
const HALF_ROUNDING: (&[Op], Format, Format) = (ROUNDING, Format::Half, Format::Half);
const SINGLE_ROUNDING: (&[Op], Format, Format) = (ROUNDING, Format::Single, Format::Single);
const DOUBLE_ROUNDING: (&[Op], Format, Format) = (ROUNDING, Format::Double, Format::Double);

pub(super) const AMDGCN: Target = Target {
    name: "amdgcn",
    isa: Isa::Amdgpu,
    cpus: &[],
    generation: None,
    big_endian: false,
    converts_half_unflushed: false,
    selects_min_max: false,
    min_max_signals: true,
    scales_in_software: false,
    spaces: AMDGPU_SPACES,
    nans: NanRule::QuietInIeeeMode,
    tininess: Tininess::Unconfirmed,
    min_max_flush: MinMaxFlush::InputsAndOutputs,
    vector_true_is_all_ones: None,
    modes: AMDGPU_MODES,
    expanded: &[DOUBLE_TO_HALF],
    owners: &[Owner::Amdgpu, Owner::AmdgpuAndAArch64, Owner::UpToGfx7, Owner::FromGfx8],
};

const fn gfx(name: &'static str, generation: u32, cpus: &'static [&'static str]) -> Target {
    Target {
        name,
        cpus,
        generation: Some(generation),
        min_max_flush: if generation < 9 { MinMaxFlush::Never } else { MinMaxFlush::InputsAndOutputs },
        modes: match generation {
            ..8 => MODES_WITHOUT_HALF,
            8..12 => AMDGPU_MODES,
            _ => AMDGPU_MODES.split_at(4).0,
        },
        expanded: if generation < 7 { &[DOUBLE_TO_HALF, DOUBLE_ROUNDING] } else { &[DOUBLE_TO_HALF] },
        min_max_signals: generation < 12,
        owners: match generation {
            ..8 => &[Owner::Amdgpu, Owner::AmdgpuAndAArch64, Owner::UpToGfx7],
            _ => &[Owner::Amdgpu, Owner::AmdgpuAndAArch64, Owner::FromGfx8],
        },
        ..AMDGCN
    }
}

/// A gfx11 that, like gfx12, has neither the IEEE bit nor the clamp bit.
const GFX1170: Target = Target {
    modes: AMDGPU_MODES.split_at(4).0,
    min_max_signals: false,
    ..gfx("amdgcn:gfx1170", 11, &["gfx1170", "gfx1171", "gfx1172", "gfx11-7-generic"])
};

pub(super) const INTEL_GPU: Target = Target {
    name: "intel-gpu",
    isa: Isa::IntelGpu,
    cpus: &[],
    generation: None,
    big_endian: false,
    vector_true_is_all_ones: Some(true),
    converts_half_unflushed: false,
    selects_min_max: false,
    min_max_signals: true,
    scales_in_software: true,
    spaces: &[],
    expanded: &[],
    nans: NanRule::Unconfirmed,
    tininess: Tininess::Unconfirmed,
    min_max_flush: MinMaxFlush::Unconfirmed,
    modes: &[
        flush("flush-f16", "flush f16 denormals", &[Format::Half], BOTH),
        flush("flush-f32", "flush f32 denormals", &[Format::Single], BOTH),
        flush("flush-f64", "flush f64 denormals", &[Format::Double], BOTH),
    ],
    owners: &[],
};

impl Target {
    /// What `--target all` means.
    pub const ALL: &[Target] = &[
        X86_64,
        AARCH64,
        Target { name: "aarch64_be", big_endian: true, ..AARCH64 },
        gfx("amdgcn:gfx6", 6, &["tahiti", "pitcairn", "verde", "oland", "hainan"]),
        gfx("amdgcn:gfx7", 7, &["hawaii", "kaveri", "kabini", "mullins", "bonaire"]),
        gfx("amdgcn:gfx8", 8, &["fiji", "tonga", "iceland", "carrizo", "polaris10", "polaris11", "tongapro", "stoney"]),
        gfx("amdgcn:gfx9", 9, &[]),
        gfx("amdgcn:gfx10", 10, &[]),
        gfx("amdgcn:gfx11", 11, &[]),
        gfx("amdgcn:gfx12", 12, &[]),
        INTEL_GPU,
        RISCV64,
        ARM,
        Target { name: "armeb", big_endian: true, ..ARM },
        POWERPC64,
        Target { name: "powerpc64le", big_endian: false, ..POWERPC64 },
    ];

    /// The targets that compute as a 64-bit one of [`Target::ALL`] does, with narrower pointers.
    pub const NARROWER: &[Target] =
        &[I686, Target { name: "riscv32", ..RISCV64 }, Target { name: "powerpc", ..POWERPC64 }];

    /// The targets that came after LLVM 22. They can be named, but `--target all` leaves them out.
    pub const NEWER: &[Target] = &[GFX1170];
}
