//! Promises that no run of a function can break by itself, since they speak of its callers or permit later rewrites.
//! They change no run. The verifier asks that the after side makes none that the before side does not.

use crate::{AccessTag, Flags};
use std::ops::{Range, RangeInclusive};

/// The promises of a function's header.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Claims {
    pub speculatable: bool,
    /// What `"no-nans-fp-math"` and its kin assume of every value, arguments included.
    pub fast_math: Flags,
    /// The numbers of the `writable` parameters.
    pub writable: Vec<usize>,
    /// A loop has `llvm.loop.parallel_accesses`: some accesses of one iteration do not depend on those of another.
    pub parallel_loops: bool,
    /// The lines of its calls of `llvm.sideeffect`, each of which keeps a loop from being taken to end.
    pub side_effects: Vec<u32>,
    /// From `!llvm.errno.tbaa`: the types that `errno` has.
    pub errno_types: Vec<AccessTag>,
    /// From `vscale_range`. An open end is `u32::MAX`.
    pub vscale: Option<RangeInclusive<u32>>,
    /// From `"amdgpu-flat-work-group-size"`.
    pub work_group_size: Option<RangeInclusive<u32>>,
    /// From `!reqd_work_group_size`.
    pub work_group_shape: Option<Vec<u64>>,
}

/// A promise about the memory that an instruction accesses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MemoryClaim {
    /// `!invariant.load`, or a `!tbaa` tag that says that the memory is constant.
    Invariant,
    /// `!invariant.group`.
    InvariantGroup,
    /// `!amdgpu.noclobber`.
    NotClobbered,
    /// `!tbaa.struct`: the types of some of the bytes that are copied.
    FieldTypes(Vec<(Range<u64>, AccessTag)>),
    /// `!llvm.access.group`, with the groups that `llvm.loop.parallel_accesses` names. Their numbers hold in one module.
    Parallel(Vec<usize>),
}

impl MemoryClaim {
    /// Whether it promises that the memory does not change.
    pub fn is_about_change(&self) -> bool {
        matches!(self, MemoryClaim::Invariant | MemoryClaim::InvariantGroup | MemoryClaim::NotClobbered)
    }

    pub fn name(&self) -> &'static str {
        match self {
            MemoryClaim::Invariant => "!invariant.load",
            MemoryClaim::InvariantGroup => "!invariant.group",
            MemoryClaim::NotClobbered => "!amdgpu.noclobber",
            MemoryClaim::FieldTypes(_) => "!tbaa.struct",
            MemoryClaim::Parallel(_) => "!llvm.access.group",
        }
    }
}
