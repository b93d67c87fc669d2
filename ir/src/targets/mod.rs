//! The targets. Each is one description in [`Target::ALL`]; `laneproof-interp` gives the fields their meaning.

mod table;

use crate::{Format, FpMode, Function, Isa, ModeBit, Op, Owner};
use table::{AARCH64, AMDGCN, INTEL_GPU, X86_64};

#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// `ARCH` or `ARCH:CPU`.
    pub name: &'static str,
    pub isa: Isa,
    /// Other CPU names that mean the same.
    pub cpus: &'static [&'static str],
    /// The AMDGPU generation; `None` elsewhere, and for bare `amdgcn`.
    pub generation: Option<u32>,
    pub big_endian: bool,
    pub nans: NanRule,
    pub tininess: Tininess,
    pub min_max_flush: MinMaxFlush,
    /// A true vector compare sets every bit of its lane; otherwise only bit 0, as a scalar compare does.
    /// `None` if that is unconfirmed.
    pub vector_true_is_all_ones: Option<bool>,
    /// Conversions to and from `half` keep its denormals in every mode.
    pub converts_half_unflushed: bool,
    /// `minnum` and its kin become compares and selects.
    pub selects_min_max: bool,
    /// Its own min and max that prefer numbers give a NaN for a signaling one, in IEEE mode if there is such a bit.
    pub min_max_signals: bool,
    /// `ldexp`, `frexp` and `round` are left to a library.
    pub scales_in_software: bool,
    pub modes: &'static [ModeBit],
    /// What is known about pairs of address spaces, the lower first.
    spaces: &'static [(u32, u32, Overlap)],
    /// Generic operations that become integer code, with the formats of operand and result.
    expanded: &'static [(&'static [Op], Format, Format)],
    owners: &'static [Owner],
}

/// Whether an object can be reached from two address spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// Yes, at the same address in both.
    SameAddresses,
    Never,
    Unknown,
}

/// Which NaN an arithmetic operation returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NanRule {
    /// The first NaN operand, quieted; else the negative default NaN.
    FirstOperand,
    /// The first signaling NaN, else the first NaN, quieted; else the positive default NaN.
    SignalingFirst,
    /// The first NaN operand, quieted, with an addend before the second factor; else the positive default NaN.
    FirstOrPositive,
    /// Always the positive default NaN.
    Canonical,
    /// Quiet in IEEE mode, or always where there is no such bit; the rest is unconfirmed.
    QuietInIeeeMode,
    Unconfirmed,
}

/// When a result counts as too small to keep in a flushing mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tininess {
    BeforeRounding,
    AfterRounding,
    Unconfirmed,
}

/// Which denormals the min and max instructions flush in a flushing mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MinMaxFlush {
    Never,
    Inputs,
    InputsAndOutputs,
    Unconfirmed,
}

impl Target {
    /// Reads `ARCH` or `ARCH:CPU`. A bare `amdgcn` has every generation's operations, and behaves as gfx9.
    pub fn parse(text: &str) -> std::result::Result<&'static Target, String> {
        let (arch, cpu) = text.split_once(':').unwrap_or((text, ""));
        let known = Self::NEWER.iter().chain(Self::ALL).chain(Self::NARROWER).chain([&AMDGCN]);
        let mut candidates = known.filter(|target| target.arch() == arch).peekable();
        candidates.peek().ok_or_else(|| format!("unknown target `{arch}`; `laneproof targets` lists them"))?;
        let names_it = |target: &&Target| match target.generation {
            Some(_) if Self::NEWER.contains(target) => target.cpus.contains(&cpu),
            Some(generation) => target.cpus.contains(&cpu) || generation_of(cpu) == Some(generation),
            None => cpu.is_empty() || arch != AMDGCN.name,
        };
        candidates.find(names_it).ok_or_else(|| format!("unknown {arch} CPU `{cpu}`; `laneproof targets` lists them"))
    }

    pub fn arch(&self) -> &'static str {
        self.name.split(':').next().unwrap_or(self.name)
    }

    /// A triple that has its data layout.
    pub fn triple(&self) -> &'static str {
        if self.name == INTEL_GPU.name { "spirv64" } else { self.arch() }
    }

    /// Whether it is an AMDGPU without the IEEE and clamp bits, as gfx12 and gfx1170 are.
    pub fn lacks_ieee_bit(&self) -> bool {
        self.isa == Isa::Amdgpu && self.mode_bit("ieee").is_none()
    }

    /// Whether `op` is generic or one of its own.
    pub fn has(&self, op: Op) -> bool {
        self.owns(op.owner())
    }

    /// Whether it is among the targets that `owner` stands for.
    pub fn owns(&self, owner: Owner) -> bool {
        owner == Owner::Any || self.owners.contains(&owner)
    }

    /// How two address spaces are related.
    pub fn overlap(&self, one: u32, other: u32) -> Overlap {
        let known = self.spaces.iter().find(|row| (row.0, row.1) == (one.min(other), one.max(other)));
        if one == other { Overlap::SameAddresses } else { known.map_or(Overlap::Unknown, |row| row.2) }
    }

    /// Whether a generic operation becomes integer code, which need neither quiet nor flush. Every target converts
    /// `bfloat` with shifts.
    pub fn expands(&self, op: Op, from: Format, to: Format) -> bool {
        from != to && [from, to].contains(&Format::BFloat)
            || self.expanded.iter().any(|row| row.0.contains(&op) && (row.1, row.2) == (from, to))
    }

    /// The target that the operations of these functions imply, if they use any target's.
    pub fn implied_by(functions: &[&Function]) -> Option<&'static Target> {
        let ops = || functions.iter().flat_map(|function| &function.body).map(|inst| inst.op);
        let first = ops().find(|op| op.is_target_specific())?;
        let bare = [&AMDGCN, &X86_64, &AARCH64];
        let has_all = bare.into_iter().find(|target| ops().all(|op| target.has(op)));
        has_all.or(bare.into_iter().find(|target| target.has(first)))
    }

    pub fn mode_bit(&self, name: &str) -> Option<&'static ModeBit> {
        self.modes.iter().find(|bit| bit.name == name)
    }

    /// The names of the bits that are on in `mode`.
    pub fn bits_on(&self, mode: &FpMode) -> Vec<&'static str> {
        self.modes.iter().filter(|bit| bit.is_on(mode)).map(|bit| bit.name).collect()
    }

    /// Every setting of the bits that concern `formats`, the default first.
    pub fn modes_for(&self, formats: &[Format]) -> Vec<FpMode> {
        let mut modes = vec![FpMode::default()];
        for bit in self.modes.iter().filter(|bit| formats.iter().any(|format| bit.concerns(*format))) {
            for mut mode in modes.clone() {
                let was_on = bit.is_on(&mode);
                bit.set(&mut mode, !was_on);
                modes.push(mode);
            }
        }
        modes
    }
}

/// The generation in `gfx9`, `gfx90a`, `gfx1030` or `gfx10-3-generic`. gfx125x forms addresses otherwise than gfx12.
fn generation_of(cpu: &str) -> Option<u32> {
    let number = cpu.strip_prefix("gfx").filter(|number| !number.starts_with("125"))?.split('-').next()?;
    number.get(..if number.len() > 2 { number.len() - 2 } else { number.len() })?.parse().ok()
}
