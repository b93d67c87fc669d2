//! What each kind of program is made of.

use laneproof_ir::Op;
use laneproof_ir::Op::*;
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Profile {
    Shuffles,
    Selects,
    /// Chains of `insertelement` and `extractelement`.
    Chains,
    /// Float min, max and canonicalize.
    Floats,
    /// Masked loads and stores.
    Memory,
    Mixed,
    /// Integers of up to three bits in up to two lanes, small enough to try every input and choice.
    Tiny,
    /// Counted loops over arrays, as a loop vectorizer takes them.
    Loops,
    /// Branches, runs of neighbouring loads and stores, stack objects, globals and calls.
    Whole,
    /// Floating-point expressions with the flags that license rewrites.
    FastMath,
    /// The target's intrinsics and the generic ones.
    Intrinsics,
    /// Scalable vectors, with the target's intrinsics on them.
    Scalable,
    /// Integer arithmetic as C has it: promotions, divisions, and checks for overflow.
    Integers,
    /// As `Mixed`, mostly on widths and lengths that no register has.
    Odd,
}

/// One way to make a value.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    OneOf(&'static [Op]),
    Idiom(Idiom),
    /// Any row of the table of operations.
    Anything,
}

#[derive(Clone, Copy)]
pub(crate) enum Idiom {
    /// A select whose arms derive from the operands of its compare.
    CompareAndSelect,
    /// A vector built lane by lane.
    Chain,
    /// One scalar in every lane.
    Splat,
    /// A shuffle that moves lanes apart and fills the gaps from its other operand.
    Spread,
    /// A compare widened to all ones or all zeros, perhaps seen as lanes of another size.
    LaneMask,
    /// An operation on two results of one other operation that share an operand.
    Twins,
    /// A min and a max, perhaps before a truncation.
    Bounds,
    /// `-x` or `~x`.
    Negation,
    /// Arithmetic on narrow integers in a wider type, perhaps rounded, scaled and narrowed again.
    Promoted,
    Load,
    /// A row of the target's table.
    TargetIntrinsic,
    /// `vscale`, or a scalable vector made from no other.
    AnyLength,
}

impl Idiom {
    /// The operation that best stands for the idiom where only one is wanted.
    pub fn last_operation(self) -> Op {
        match self {
            Idiom::CompareAndSelect | Idiom::Load => Op::Select,
            Idiom::Chain => Op::ExtractElement,
            Idiom::Splat | Idiom::Spread => Op::ShuffleVector,
            Idiom::LaneMask => Op::SExt,
            Idiom::Twins | Idiom::Negation => Op::Xor,
            Idiom::Bounds => Op::SMin,
            Idiom::Promoted => Op::Trunc,
            Idiom::TargetIntrinsic => Op::Bitcast,
            Idiom::AnyLength => Op::ReduceAdd,
        }
    }
}

const PLAIN_INT: Step = Step::OneOf(&[Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr, SMin, SMax, UMin, UMax]);
const OTHER_INT: Step = Step::OneOf(&[
    Abs, UAddSat, SAddSat, USubSat, SSubSat, FShl, FShr, CtPop, Ctlz, Cttz, BSwap, BitReverse, UDiv, SDiv, URem, SRem,
]);
const RESIZE: Step = Step::OneOf(&[Trunc, ZExt, SExt, FPExt, FPTrunc]);
const CAST: Step = Step::OneOf(&[Bitcast]);
const COMPARE: Step = Step::OneOf(&[ICmp, FCmp, ICmp, FCmp, IsFPClass]);
const SIGN: Step = Step::OneOf(&[FNeg, FNeg, FAbs, CopySign]);
const ARITHMETIC: Step = Step::OneOf(&[FAdd, FSub, FMul, FMul, FDiv, Fma, FMulAdd, FMulLegacy]);
const MIN_MAX: Step = Step::OneOf(&[MinNum, MaxNum, MinNum, MaxNum, Minimum, Maximum, MinimumNum, MaximumNum]);
const TARGET_MIN_MAX: Step = Step::OneOf(&[
    FMinLegacy,
    FMaxLegacy,
    FMinNumIeee,
    FMaxNumIeee,
    FMed3,
    Clamp,
    X86Min,
    X86Max,
    A64Min,
    A64Max,
    A64MinNm,
    A64MaxNm,
]);
const SHUFFLE: Step = Step::OneOf(&[ShuffleVector]);
const LANES: Step = Step::OneOf(&[InsertElement, ExtractElement]);
const PARTS: Step =
    Step::OneOf(&[ExtractSubvector, InsertSubvector, Reverse, VectorShuffle, BuildVector, ConcatVectors]);
const REDUCE: Step = Step::OneOf(&[
    ReduceAdd, ReduceMul, ReduceAnd, ReduceOr, ReduceXor, ReduceSMin, ReduceSMax, ReduceUMin, ReduceUMax, ReduceFAdd,
    ReduceFMin, ReduceFMax,
]);
const CONVERT: Step = Step::OneOf(&[SIToFP, UIToFP, FPToSI, FPToUI, FPToSISat, FPToUISat]);
const ROUND: Step = Step::OneOf(&[Floor, Ceil, FTrunc, Round, RoundEven, Rint, Sqrt, Ldexp, Frexp]);
const OVERFLOW: Step = Step::OneOf(&[
    UAddOverflow,
    SAddOverflow,
    USubOverflow,
    SSubOverflow,
    UMulOverflow,
    SMulOverflow,
    UShlSat,
    SShlSat,
    SCmp,
    UCmp,
]);
const PRODUCT: Step =
    Step::OneOf(&[SMulFix, UMulFix, SMulFixSat, UMulFixSat, SDivFix, UDivFix, SDivFixSat, UDivFixSat, ClMul]);
const SEQUENCE: Step = Step::OneOf(&[
    SpliceLeft,
    SpliceRight,
    Interleave,
    Deinterleave,
    Compress,
    LastActive,
    CountZeroLanes,
    Match,
    ActiveLaneMask,
    PartialReduceAdd,
]);
const SELECT: Step = Step::OneOf(&[Select]);
const FREEZE: Step = Step::OneOf(&[Freeze]);
const CANONICALIZE: Step = Step::OneOf(&[Canonicalize]);

const fn idiom(weight: usize, idiom: Idiom) -> (usize, Step) {
    (weight, Step::Idiom(idiom))
}

#[rustfmt::skip]
const SHUFFLES: &[(usize, Step)] = &[
    (12, SHUFFLE), (5, CAST), (3, RESIZE), (3, PLAIN_INT), (2, ARITHMETIC), (2, LANES), (2, PARTS), (1, SELECT),
    (1, COMPARE), (1, FREEZE), (2, REDUCE), idiom(3, Idiom::Spread), idiom(2, Idiom::LaneMask),
    idiom(1, Idiom::Splat), idiom(2, Idiom::Twins),
];
#[rustfmt::skip]
const SELECTS: &[(usize, Step)] = &[
    idiom(12, Idiom::CompareAndSelect), (6, SELECT), (4, COMPARE), (4, PLAIN_INT), (3, RESIZE), (2, SIGN),
    (1, ARITHMETIC), (1, FREEZE), (1, SHUFFLE), (1, REDUCE), idiom(2, Idiom::LaneMask), idiom(3, Idiom::Twins),
    idiom(2, Idiom::Bounds), idiom(2, Idiom::Negation),
];
#[rustfmt::skip]
const CHAINS: &[(usize, Step)] = &[
    idiom(12, Idiom::Chain), (6, LANES), (2, SHUFFLE), (3, CAST), (2, PLAIN_INT), (1, ARITHMETIC), (1, RESIZE),
    (1, PARTS), (1, FREEZE), idiom(1, Idiom::Splat),
];
#[rustfmt::skip]
const FLOATS: &[(usize, Step)] = &[
    (8, CANONICALIZE), (6, MIN_MAX), (3, TARGET_MIN_MAX), idiom(6, Idiom::CompareAndSelect), (5, SIGN),
    (5, ARITHMETIC), (3, RESIZE), (3, COMPARE), (1, SELECT), (1, LANES), (1, SHUFFLE), (1, PARTS), (1, CAST),
    idiom(2, Idiom::Bounds), idiom(2, Idiom::Twins),
];
#[rustfmt::skip]
const MEMORY: &[(usize, Step)] = &[
    idiom(12, Idiom::Load), (4, SELECT), (5, RESIZE), (3, COMPARE), (2, SHUFFLE), (2, PLAIN_INT), (1, CAST),
    idiom(2, Idiom::Bounds),
];
#[rustfmt::skip]
const MIXED: &[(usize, Step)] = &[
    (10, Step::Anything), (8, PLAIN_INT), (5, OTHER_INT), (7, RESIZE), (4, CAST), (4, COMPARE), (3, SIGN),
    (5, ARITHMETIC), (2, MIN_MAX), (1, CANONICALIZE), (5, SHUFFLE), (3, LANES), (1, PARTS), (3, REDUCE), (3, SELECT),
    (1, FREEZE), idiom(4, Idiom::CompareAndSelect), idiom(1, Idiom::Chain), idiom(2, Idiom::LaneMask),
    idiom(1, Idiom::Splat), idiom(1, Idiom::Spread), idiom(3, Idiom::Twins), idiom(2, Idiom::Bounds),
    idiom(1, Idiom::Negation), idiom(1, Idiom::Load),
];
#[rustfmt::skip]
const TINY: &[(usize, Step)] = &[
    (8, PLAIN_INT), (2, OTHER_INT), (5, FREEZE), (4, SELECT), (3, COMPARE), (2, RESIZE), (2, CAST), (2, SHUFFLE),
    (2, LANES), (1, REDUCE), idiom(1, Idiom::CompareAndSelect),
];

#[rustfmt::skip]
const SCALARS: &[(usize, Step)] = &[
    (12, PLAIN_INT), (3, OTHER_INT), (6, RESIZE), (2, CONVERT), (1, CAST), (3, COMPARE), (2, SIGN), (8, ARITHMETIC),
    (2, MIN_MAX), (2, SELECT), idiom(3, Idiom::CompareAndSelect), idiom(1, Idiom::Twins), idiom(2, Idiom::Bounds),
    idiom(1, Idiom::Negation), idiom(3, Idiom::Promoted),
];
#[rustfmt::skip]
const INTEGERS: &[(usize, Step)] = &[
    idiom(12, Idiom::Promoted), (8, PLAIN_INT), (6, OTHER_INT), (3, OVERFLOW), (4, RESIZE), (2, COMPARE), (2, REDUCE),
    idiom(2, Idiom::CompareAndSelect), idiom(3, Idiom::Bounds), idiom(3, Idiom::Twins), idiom(1, Idiom::Negation),
];
#[rustfmt::skip]
const FAST_MATH: &[(usize, Step)] = &[
    (20, Step::OneOf(&[FAdd, FAdd, FSub, FMul, FMul, FDiv])), (3, Step::OneOf(&[Fma, FMulAdd])),
    (3, Step::OneOf(&[Sqrt])), (4, SIGN), (2, MIN_MAX), (2, RESIZE), (1, CONVERT), (2, COMPARE), (1, SHUFFLE),
    (2, Step::OneOf(&[ReduceFAdd, ReduceFMul, ReduceFMin, ReduceFMax])), idiom(3, Idiom::CompareAndSelect),
    idiom(4, Idiom::Twins),
];
#[rustfmt::skip]
const INTRINSICS: &[(usize, Step)] = &[
    idiom(16, Idiom::TargetIntrinsic), (4, PRODUCT), (6, SEQUENCE), (3, OTHER_INT), (2, OVERFLOW), (2, ROUND),
    (1, MIN_MAX), (2, REDUCE), (3, PLAIN_INT), (2, RESIZE), (2, CAST), (1, CONVERT), (2, SHUFFLE), (1, SELECT),
    (1, COMPARE), idiom(1, Idiom::Splat), idiom(1, Idiom::LaneMask),
];
#[rustfmt::skip]
const SCALABLE: &[(usize, Step)] = &[
    idiom(10, Idiom::TargetIntrinsic), idiom(4, Idiom::AnyLength), (8, PLAIN_INT), (3, OTHER_INT), (4, RESIZE),
    (2, CONVERT), (2, CAST), (4, COMPARE), (3, SELECT), (2, SIGN), (4, ARITHMETIC), (1, MIN_MAX), (2, LANES),
    (2, Step::OneOf(&[Reverse, ExtractSubvector, InsertSubvector])), (3, SEQUENCE), (4, REDUCE),
    idiom(2, Idiom::CompareAndSelect), idiom(1, Idiom::Bounds), idiom(1, Idiom::Twins), idiom(2, Idiom::Promoted),
];

impl Profile {
    /// The profiles that a campaign uses unless others are named. Their functions are straight-line code.
    pub const ALL: &[Profile] =
        &[Profile::Shuffles, Profile::Selects, Profile::Chains, Profile::Floats, Profile::Memory, Profile::Mixed];

    /// The profiles for what lies beyond those: blocks, symbols, rewrite flags, more operations and rarer types.
    pub const FURTHER: &[Profile] = &[
        Profile::Loops,
        Profile::Whole,
        Profile::FastMath,
        Profile::Intrinsics,
        Profile::Scalable,
        Profile::Integers,
        Profile::Odd,
    ];

    /// Its name, its steps, and of ten programs how many start from a float and how many from a vector.
    fn row(self) -> (&'static str, &'static [(usize, Step)], (usize, usize)) {
        match self {
            Profile::Shuffles => ("shuffles", SHUFFLES, (2, 9)),
            Profile::Selects => ("selects", SELECTS, (5, 5)),
            Profile::Chains => ("chains", CHAINS, (3, 9)),
            Profile::Floats => ("floats", FLOATS, (9, 3)),
            Profile::Memory => ("memory", MEMORY, (2, 10)),
            Profile::Mixed => ("mixed", MIXED, (4, 6)),
            Profile::Tiny => ("tiny", TINY, (0, 4)),
            Profile::Loops => ("loops", SCALARS, (3, 0)),
            Profile::Whole => ("whole", SCALARS, (2, 0)),
            Profile::FastMath => ("fast-math", FAST_MATH, (10, 3)),
            Profile::Intrinsics => ("intrinsics", INTRINSICS, (2, 8)),
            Profile::Scalable => ("scalable", SCALABLE, (3, 9)),
            Profile::Integers => ("integers", INTEGERS, (0, 5)),
            Profile::Odd => ("odd", MIXED, (3, 6)),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub(crate) fn steps(self) -> &'static [(usize, Step)] {
        self.row().1
    }

    pub(crate) fn floats_and_vectors(self) -> (usize, usize) {
        self.row().2
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Profile {
    type Err = String;

    fn from_str(name: &str) -> Result<Profile, String> {
        let known = || Profile::ALL.iter().copied().chain([Profile::Tiny]).chain(Profile::FURTHER.iter().copied());
        let names = || known().map(Profile::name).collect::<Vec<_>>().join(", ");
        known().find(|profile| profile.name() == name).ok_or_else(|| format!("the profiles are {}", names()))
    }
}
