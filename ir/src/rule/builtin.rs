//! The table of the functions and predicates that expressions may call.

use super::unify::Kinds;
use crate::{DenormalMode, Op, class};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Builtin {
    Abs,
    /// The operation, made total.
    Binary(Op),
    Cast(Op),
    Count(Op),
    Log2,
    Width,
    Splat,
    Quiet,
    Analysis(Analysis),

    PowerOfTwo {
        or_zero: bool,
    },
    ExactInverse,
    ShiftedMask,
    SignBit,
    MaskedZero,
    NoOverflow(Op),
    NoShiftOverflow,
    SameAddress,
    /// In one of these classes.
    Class(u16),
    NotPoison,
    NotUndef,
    NotUndefOrPoison,
    OneUse,
    LittleEndian,
    Denormals(DenormalMode),
}

/// An analysis that answers with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Analysis {
    Zeros,
    Ones,
    SignBits,
}

/// The type of a call. Its arguments all have one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gives {
    Same,
    /// Any integer type of the arguments' shape.
    Integer,
    /// Any integer type of any shape.
    Number,
    /// A vector of the argument.
    Vector,
    Truth,
}

pub(super) struct Row {
    pub name: &'static str,
    pub builtin: Builtin,
    pub arity: usize,
    pub takes: Kinds,
    pub gives: Gives,
}

macro_rules! builtins {
    ($($name:literal $builtin:expr, $arity:literal $takes:ident -> $gives:ident;)*) => {
        static ROWS: &[Row] = {
            use Builtin::*;
            &[$(Row { name: $name, builtin: $builtin, arity: $arity, takes: Kinds::$takes, gives: Gives::$gives }),*]
        };
    };
}

builtins! {
    "abs" Abs, 1 NUMBER -> Same;
    "lshr" Binary(Op::LShr), 2 INT -> Same;
    "max" Binary(Op::SMax), 2 INT -> Same;
    "min" Binary(Op::SMin), 2 INT -> Same;
    "umax" Binary(Op::UMax), 2 INT -> Same;
    "umin" Binary(Op::UMin), 2 INT -> Same;
    "copysign" Binary(Op::CopySign), 2 FLOAT -> Same;
    "quiet" Quiet, 1 FLOAT -> Same;
    "zext" Cast(Op::ZExt), 1 INT -> Integer;
    "sext" Cast(Op::SExt), 1 INT -> Integer;
    "trunc" Cast(Op::Trunc), 1 INT -> Integer;
    "countLeadingZeros" Count(Op::Ctlz), 1 INT -> Integer;
    "countTrailingZeros" Count(Op::Cttz), 1 INT -> Integer;
    "countPopulation" Count(Op::CtPop), 1 INT -> Integer;
    "log2" Log2, 1 ARITHMETIC -> Integer;
    "width" Width, 1 ANY -> Number;
    "splat" Splat, 1 ANY -> Vector;
    "computeKnownZeroBits" Analysis(self::Analysis::Zeros), 1 INT -> Same;
    "computeKnownOneBits" Analysis(self::Analysis::Ones), 1 INT -> Same;
    "ComputeNumSignBits" Analysis(self::Analysis::SignBits), 1 INT -> Integer;

    "isPowerOf2" PowerOfTwo { or_zero: false }, 1 ARITHMETIC -> Truth;
    "isPowerOf2OrZero" PowerOfTwo { or_zero: true }, 1 ARITHMETIC -> Truth;
    "hasExactInverse" ExactInverse, 1 FLOAT -> Truth;
    "isShiftedMask" ShiftedMask, 1 INT -> Truth;
    "isSignBit" SignBit, 1 INT -> Truth;
    "MaskedValueIsZero" MaskedZero, 2 INT -> Truth;
    "WillNotOverflowSignedAdd" NoOverflow(Op::SAddOverflow), 2 INT -> Truth;
    "WillNotOverflowUnsignedAdd" NoOverflow(Op::UAddOverflow), 2 INT -> Truth;
    "WillNotOverflowSignedSub" NoOverflow(Op::SSubOverflow), 2 INT -> Truth;
    "WillNotOverflowUnsignedSub" NoOverflow(Op::USubOverflow), 2 INT -> Truth;
    "WillNotOverflowSignedMul" NoOverflow(Op::SMulOverflow), 2 INT -> Truth;
    "WillNotOverflowUnsignedMul" NoOverflow(Op::UMulOverflow), 2 INT -> Truth;
    "WillNotOverflowUnsignedShl" NoShiftOverflow, 2 INT -> Truth;
    "equivalentAddressValues" SameAddress, 2 POINTER -> Truth;
    "isNaN" Class(class::NAN), 1 FLOAT -> Truth;
    "isSignalingNaN" Class(class::SIGNALING_NAN), 1 FLOAT -> Truth;
    "isQuietNaN" Class(class::QUIET_NAN), 1 FLOAT -> Truth;
    "isInfinity" Class(class::INFINITY), 1 FLOAT -> Truth;
    "isNormal" Class(class::NORMAL), 1 FLOAT -> Truth;
    "isDenormal" Class(class::DENORMAL), 1 FLOAT -> Truth;
    "isZero" Class(class::ZERO), 1 FLOAT -> Truth;
    "isNegative" Class(class::NEGATIVE), 1 FLOAT -> Truth;
    "isKnownNeverNaN" Class(class::ALL & !class::NAN), 1 FLOAT -> Truth;
    "isKnownNeverSNaN" Class(class::ALL & !class::SIGNALING_NAN), 1 FLOAT -> Truth;
    "isKnownNeverInfinity" Class(class::ALL & !class::INFINITY), 1 FLOAT -> Truth;
    "isKnownNeverDenormal" Class(class::ALL & !class::DENORMAL), 1 FLOAT -> Truth;
    "isKnownNeverZero" Class(class::ALL & !class::ZERO), 1 FLOAT -> Truth;
    "isGuaranteedNotToBePoison" NotPoison, 1 ANY -> Truth;
    "isGuaranteedNotToBeUndef" NotUndef, 1 ANY -> Truth;
    "isGuaranteedNotToBeUndefOrPoison" NotUndefOrPoison, 1 ANY -> Truth;
    "hasOneUse" OneUse, 1 ANY -> Truth;
    "littleEndian" LittleEndian, 0 ANY -> Truth;
    "denormalsKept" Denormals(DenormalMode::KEPT), 1 FLOAT -> Truth;
    "denormalsFlushed" Denormals(DenormalMode::FLUSHED), 1 FLOAT -> Truth;
}

impl Builtin {
    pub fn named(name: &str) -> Option<Builtin> {
        ROWS.iter().find(|row| row.name == name).map(|row| row.builtin)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        ROWS.iter().map(|row| row.name)
    }

    pub fn row(self) -> &'static Row {
        ROWS.iter().find(|row| row.builtin == self).expect("every builtin comes from the table")
    }

    pub fn is_condition(self) -> bool {
        self.row().gives == Gives::Truth
    }

    /// Whether the answer is fixed at compile time even if the argument is not.
    pub fn is_static(self) -> bool {
        matches!(self, Builtin::Width | Builtin::Analysis(_) | Builtin::Denormals(_))
    }
}
