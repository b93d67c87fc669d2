//! How functions are read.

use laneproof_ir::{Target, ll};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The after side runs as on this target. Without one, a target operation implies its own.
    pub target: Option<&'static Target>,
    /// The after side keeps every freedom of the language, as when `opt` made it.
    pub after_is_language: bool,
    /// The LLVM release whose wording holds.
    pub release: u32,
    /// Whether arguments and memory may hold undef.
    pub undef_input: bool,
    /// Whether such an undef may be any set of values, as `and undef, 1` is, and not only the set of all.
    pub partly_undef_input: bool,
    pub poison_input: bool,
    /// The contested points on which to take the other reading.
    pub other_readings: Vec<Contested>,
    /// How many instructions a run may take. A longer one is neither a pass nor undefined behaviour.
    pub most_steps: usize,
    /// How many iterations are followed over all inputs in which no way out of a loop was decided.
    pub most_open_iterations: u32,
    /// Arithmetic in any loop of the before side may be reordered, as where the loop asks to be vectorized.
    pub reorders_in_loops: bool,
    /// How many terms the reuse of values that may be undef may copy on one side.
    pub most_copies: usize,
    /// Turning this off makes proofs slow, and is a check on the shortcuts.
    pub shortcuts: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            target: None,
            after_is_language: false,
            release: ll::NEWEST_RELEASE,
            undef_input: true,
            partly_undef_input: true,
            poison_input: true,
            other_readings: Vec::new(),
            most_steps: 2_000_000,
            most_open_iterations: 8,
            reorders_in_loops: false,
            most_copies: usize::MAX,
            shortcuts: true,
        }
    }
}

macro_rules! contested {
    ($($point:ident $name:literal $usual:literal $other:literal;)*) => {
        /// A point on which the sources disagree.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Contested { $($point),* }

        impl Contested {
            pub const ALL: &[Contested] = &[$(Contested::$point),*];

            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// The reading that is taken by default, or the other one.
            pub fn reading(self, other: bool) -> &'static str {
                [$([$usual, $other]),*][self as usize][usize::from(other)]
            }
        }
    };
}

contested! {
    MinNumSignaling "minnum-snan" "minnum of a number and an sNaN is the number or a NaN"
        "minnum of a number and an sNaN is a quiet NaN in IR from LLVM 21, else the number";
    MinNumZeros "minnum-zeros" "minnum orders -0 below +0 in IR from LLVM 21, and nowhere else"
        "minnum may return either zero in IR from LLVM 21, and orders them elsewhere";
    InputFlush "input-flush" "a flushing mode may read a denormal operand as zero"
        "a flushing mode must read a denormal operand as zero";
    NszMinMax "nsz-minmax" "min and max with nsz may give a zero either sign"
        "min and max with nsz return a zero that an operand had";
    CanonicalizeQuiets "canonicalize" "canonicalize must quiet an sNaN" "canonicalize may keep an sNaN";
    CanonicalizePayload "canonicalize-payload" "canonicalize may drop a NaN's payload, as arithmetic may"
        "canonicalize keeps a NaN's payload";
    ReductionNinf "reduce-ninf" "ninf on a reduction speaks of its operands and its result"
        "ninf on a reduction speaks of its partial results too";
    PoisonMask "poison-mask" "a poison mask lane is on, and moves poison" "a poison mask lane is undefined behaviour";
    ShuffleLane "shuffle-lane" "an unspecified shuffle lane is undef below IR"
        "an unspecified shuffle lane is poison below IR";
    LegacyMaxTie "legacy-max-tie" "fmax_legacy returns its first operand on a tie"
        "fmax_legacy returns its second operand on a tie";
    MedianZeros "med3-zeros" "fmed3 orders -0 below +0"
        "fmed3 takes the two zeros as equal when it drops the greatest operand";
}

impl Options {
    /// The note that tells which reading of `point` is taken.
    pub fn note_on(&self, point: Contested) -> String {
        format!("contested ({}): {}", point.name(), point.reading(self.other_readings.contains(&point)))
    }
}
