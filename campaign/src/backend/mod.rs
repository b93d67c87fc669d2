//! What laneproof knows of each of LLVM's back ends. A new one is a file here and its place in [`BackEnd::ALL`]; no
//! other code asks which back end it has. No field has a default, so each description answers every question.

mod aarch64;
mod amdgpu;
mod arm;
mod machine;
mod powerpc;
mod riscv;
mod x86_64;

use crate::listed::lists;
use laneproof_generator::Settings;
use laneproof_ir::{Function, Target, Triple};
pub(crate) use machine::{Built, Halves, Helpers, Machine, Porting, Probe, Runtime, borrowing_intrinsics};

pub(crate) struct BackEnd {
    /// As [`Triple::arch`] gives it.
    pub arch: &'static str,
    /// The hardware, given the triple and the CPU. An error names what is unknown.
    pub target: fn(&str, Option<&str>) -> Result<&'static Target, String>,
    /// Whether laneproof knows how GlobalISel passes its arguments, and so can prove the generic stages.
    pub has_generic_stages: bool,
    /// What in a function this release of `llc` reads otherwise than the target says.
    pub obstacle: fn(&Function, u32) -> Option<&'static str>,
    /// What this release passes otherwise than the lifter of selected instructions expects. The code can still be run.
    pub older_convention: fn(&Function, u32) -> Option<&'static str>,
    pub final_check: FinalCheck,
}

/// How the code that a back end ends with is checked.
#[expect(clippy::large_enum_variant, reason = "there is one constant for each back end")]
pub(crate) enum FinalCheck {
    Prove(Selection),
    Run(Machine),
}

/// Selected instructions that laneproof can read.
pub(crate) struct Selection {
    /// The first pass after which all of them are selected.
    pub pass: &'static str,
    /// Keeps a campaign to the operations that can then be proved.
    pub restrict: fn(&mut Settings),
    /// Whether the arguments and the result travel in a way that laneproof follows.
    pub follows_signature: fn(&Function, &Target) -> bool,
}

impl BackEnd {
    pub const ALL: &[&BackEnd] = &[
        &x86_64::X86_64,
        &x86_64::I686,
        &aarch64::LITTLE_ENDIAN,
        &aarch64::BIG_ENDIAN,
        &amdgpu::AMDGCN,
        &arm::LITTLE_ENDIAN,
        &arm::BIG_ENDIAN,
        &riscv::RISCV64,
        &riscv::RISCV32,
        &powerpc::BIG_ENDIAN,
        &powerpc::LITTLE_ENDIAN,
        &powerpc::POWERPC32,
    ];

    /// An error names what is unknown.
    pub fn of(triple: &str) -> Result<&'static BackEnd, String> {
        let named = BackEnd::ALL.iter().copied().find(|back_end| back_end.arch == Triple(triple).arch());
        named.ok_or_else(|| format!("the target {}", triple.split('-').next().unwrap_or_default()))
    }

    /// Whether laneproof knows a feature of this name.
    pub fn has_feature(&self, name: &str) -> bool {
        match &self.final_check {
            FinalCheck::Run(machine) => lists(machine.features.harmless, name, None),
            FinalCheck::Prove(_) => false,
        }
    }

    #[cfg(test)]
    pub fn machines() -> impl Iterator<Item = &'static Machine> {
        BackEnd::ALL.iter().filter_map(|back_end| match &back_end.final_check {
            FinalCheck::Run(machine) => Some(machine),
            FinalCheck::Prove(_) => None,
        })
    }
}
