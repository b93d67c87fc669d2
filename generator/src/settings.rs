//! What a program may contain, given who has to read it.

use crate::Profile;
use laneproof_ir::ll::NEWEST_RELEASE;
use laneproof_ir::{Family, Flags, Format, Inst, Op, Scalar, Spelling, Target, Type};

/// The text format that a program must be printable in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// Target-independent LLVM IR, as [`Settings::release`] reads it.
    Llvm,
    /// Generic MIR.
    Mir,
    /// Whatever laneproof reads: also DAG nodes and the target's own operations.
    Any,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    pub profile: Profile,
    pub syntax: Syntax,
    /// The LLVM release whose operations, flags and attributes may appear.
    pub release: u32,
    pub target: Option<&'static Target>,
    /// The most steps in a program. An idiom is one step of several instructions.
    pub max_operations: usize,
    /// Whether constants may have undef lanes.
    pub undef: bool,
    /// Whether constants may have poison lanes.
    pub poison: bool,
    /// Whether floating-point modes other than the default may appear: the target's, if there is one.
    pub modes: bool,
    /// Whether pointers may appear.
    pub memory: bool,
    /// The size of the largest value.
    pub max_bits: u32,
    /// Operations that never appear.
    pub without: Vec<Op>,
}

/// The first release with each operation that release 13 lacks.
const OPERATIONS_SINCE: &[(u32, &[Op])] = &[
    (15, &[Op::IsFPClass]),
    (17, &[Op::Frexp, Op::Ldexp, Op::ReduceFMinimum, Op::ReduceFMaximum]),
    (19, &[Op::SCmp, Op::UCmp]),
    (20, &[Op::MinimumNum, Op::MaximumNum]),
];

/// The first release in which an operation takes flags, where that is after 13.
const FLAGS_SINCE: &[(u32, &[Op])] =
    &[(18, &[Op::Or, Op::ZExt]), (19, &[Op::Trunc, Op::UIToFP]), (20, &[Op::ICmp, Op::FPExt, Op::FPTrunc])];

/// What generic MIR has no opcode for, or only one that its consumers rarely accept.
const NOT_IN_MIR: &[Op] = {
    use Op::*;
    &[ExtractSubvector, InsertSubvector, Reverse, LRint, LRound, Frexp, Ldexp, FMulAdd, ExtractValue]
};

impl Settings {
    pub fn new(profile: Profile) -> Settings {
        Settings {
            profile,
            syntax: Syntax::Llvm,
            release: NEWEST_RELEASE,
            target: None,
            max_operations: if profile == Profile::Tiny { 4 } else { 6 },
            undef: true,
            poison: true,
            modes: true,
            memory: true,
            max_bits: 512,
            without: Vec::new(),
        }
    }

    fn has_reached(&self, table: &[(u32, &[Op])], op: Op) -> bool {
        table.iter().all(|(release, ops)| self.release >= *release || !ops.contains(&op))
    }

    pub(crate) fn has_memory(&self) -> bool {
        self.memory && self.syntax != Syntax::Mir && self.profile != Profile::Tiny
    }

    /// Which of the rarer intrinsics an older release has is not listed.
    pub(crate) fn has_all_intrinsics(&self) -> bool {
        let is_readable = self.release >= NEWEST_RELEASE && self.syntax != Syntax::Mir;
        is_readable && matches!(self.profile, Profile::Intrinsics | Profile::Scalable)
    }

    pub(crate) fn has_scalable_vectors(&self) -> bool {
        self.profile == Profile::Scalable && self.syntax != Syntax::Mir
    }

    pub(crate) fn has_poison(&self) -> bool {
        self.poison && self.syntax != Syntax::Mir
    }

    pub(crate) fn allows(&self, op: Op) -> bool {
        use Op::*;
        let in_llvm = op.spelling() != Spelling::Node && !op.is_target_specific();
        let readable = match self.syntax {
            Syntax::Llvm => in_llvm,
            Syntax::Mir => in_llvm && !NOT_IN_MIR.contains(&op) || matches!(op, AnyExt | BuildVector | ConcatVectors),
            Syntax::Any if op.is_target_specific() => self.target.is_some_and(|target| target.has(op)),
            // These follow the target's boolean contents.
            Syntax::Any => self.target.is_some() || !matches!(op, VSelect | SetCC),
        };
        let is_annotation = matches!(op, Copy | Assume | Known | NotPoison);
        readable
            && !is_annotation
            && (!matches!(op.family(), Family::Product(_) | Family::Sequence(_))
                || self.has_all_intrinsics() && op != Splice)
            && !op.needs_a_module()
            && self.has_reached(OPERATIONS_SINCE, op)
            && !self.without.contains(&op)
    }

    pub(crate) fn allows_type(&self, ty: &Type) -> bool {
        let (lanes, element) = (ty.shape(), ty.element());
        let is_usual = element.is_some_and(|element| [1, 8, 16, 32, 64].contains(&element.width()));
        let lanes_fit = match self.profile {
            _ if ty.is_scalable() => is_usual && [2, 4, 8, 16].contains(&ty.lane_count()),
            Profile::Loops | Profile::Whole => is_usual && lanes.is_none() && ty.format() != Some(Format::BFloat),
            Profile::Tiny => ty.lane_count() <= 2 && matches!(element, Some(Scalar::Int(..=3))),
            _ => ty.lane_count() <= 64 && element.is_none_or(|element| element.width() <= 128),
        };
        // MIR has no vectors of one lane, and tells floats apart by size alone.
        let in_mir = lanes != Some(1) && ty.format() != Some(Format::BFloat);
        lanes_fit && ty.width() <= self.max_bits.max(64) && (in_mir || self.syntax != Syntax::Mir)
    }

    /// The flags that `inst` may carry. Only one profile has those that license rewrites: they define no set of results.
    pub(crate) fn flags_for(&self, inst: &Inst) -> Flags {
        let takes_fast_math = inst.op == Op::FCmp || inst.ty.format().is_some();
        let rewrites = if self.profile == Profile::FastMath { Flags::NONE } else { Flags::REWRITE };
        let flags = inst.op.flags().without(Flags::OF_MACHINE_CODE).without(if takes_fast_math {
            rewrites
        } else {
            Flags::FAST
        });
        let flags = if self.release < 19 && inst.op == Op::Gep { Flags::INBOUNDS } else { flags };
        if self.has_reached(FLAGS_SINCE, inst.op) { flags } else { Flags::NONE }
    }
}
