//! The generic opcodes of GlobalISel that are one [`Op`].

use crate::Op::{self, *};

/// Opcodes that are an operation, with the first release that has them. The printer takes an operation's first row.
#[rustfmt::skip]
pub const OPERATIONS: &[(&str, Op, u32)] = &[
    ("G_ADD", Add, 13), ("G_SUB", Sub, 13), ("G_MUL", Mul, 13),
    ("G_UDIV", UDiv, 13), ("G_SDIV", SDiv, 13), ("G_UREM", URem, 13), ("G_SREM", SRem, 13),
    ("G_SHL", Shl, 13), ("G_LSHR", LShr, 13), ("G_ASHR", AShr, 13), ("G_FSHL", FShl, 13), ("G_FSHR", FShr, 13),
    ("G_AND", And, 13), ("G_OR", Or, 13), ("G_XOR", Xor, 13),
    ("G_SMIN", SMin, 13), ("G_SMAX", SMax, 13), ("G_UMIN", UMin, 13), ("G_UMAX", UMax, 13),
    ("G_SCMP", SCmp, 19), ("G_UCMP", UCmp, 19),
    ("G_UADDSAT", UAddSat, 13), ("G_SADDSAT", SAddSat, 13), ("G_USUBSAT", USubSat, 13), ("G_SSUBSAT", SSubSat, 13),
    ("G_USHLSAT", UShlSat, 13), ("G_SSHLSAT", SShlSat, 13),
    ("G_UADDO", UAddOverflow, 13), ("G_SADDO", SAddOverflow, 13), ("G_USUBO", USubOverflow, 13),
    ("G_SSUBO", SSubOverflow, 13), ("G_UMULO", UMulOverflow, 13), ("G_SMULO", SMulOverflow, 13),
    ("G_UMULH", MulHiU, 13), ("G_SMULH", MulHiS, 13), ("G_ABDU", AbdU, 20), ("G_ABDS", AbdS, 20),
    ("G_BSWAP", BSwap, 13), ("G_BITREVERSE", BitReverse, 13), ("G_FREEZE", Freeze, 13),

    ("G_TRUNC", Trunc, 13), ("G_ZEXT", ZExt, 13), ("G_SEXT", SExt, 13), ("G_ANYEXT", AnyExt, 13),
    ("G_TRUNC_SSAT_S", TruncSSatS, 22), ("G_TRUNC_SSAT_U", TruncSSatU, 22), ("G_TRUNC_USAT_U", TruncUSatU, 22),
    ("G_FPEXT", FPExt, 13), ("G_FPTRUNC", FPTrunc, 13), ("G_FPTOSI", FPToSI, 13), ("G_FPTOUI", FPToUI, 13),
    ("G_FPTOSI_SAT", FPToSISat, 20), ("G_FPTOUI_SAT", FPToUISat, 20),
    ("G_SITOFP", SIToFP, 13), ("G_UITOFP", UIToFP, 13),
    ("G_INTRINSIC_LRINT", LRint, 13), ("G_INTRINSIC_LLRINT", LRint, 19), ("G_LROUND", LRound, 14),
    ("G_LLROUND", LRound, 14),

    ("G_FNEG", FNeg, 13), ("G_FABS", FAbs, 13), ("G_FCOPYSIGN", CopySign, 13), ("G_FCANONICALIZE", Canonicalize, 13),
    ("G_FADD", FAdd, 13), ("G_FSUB", FSub, 13), ("G_FMUL", FMul, 13), ("G_FDIV", FDiv, 13), ("G_FREM", FRem, 13),
    ("G_FMA", Fma, 13), ("G_FSQRT", Sqrt, 13), ("G_FLDEXP", Ldexp, 17), ("G_FFREXP", Frexp, 17),
    ("G_FFLOOR", Floor, 13), ("G_FCEIL", Ceil, 13), ("G_INTRINSIC_TRUNC", FTrunc, 13),
    ("G_INTRINSIC_ROUND", Round, 13), ("G_INTRINSIC_ROUNDEVEN", RoundEven, 13), ("G_FRINT", Rint, 13),
    ("G_FNEARBYINT", NearbyInt, 13),
    ("G_FMINNUM", MinNum, 13), ("G_FMAXNUM", MaxNum, 13), ("G_FMINIMUM", Minimum, 13), ("G_FMAXIMUM", Maximum, 13),
    ("G_FMINIMUMNUM", MinimumNum, 21), ("G_FMAXIMUMNUM", MaximumNum, 21),
    ("G_FMINNUM_IEEE", FMinNumIeee, 13), ("G_FMAXNUM_IEEE", FMaxNumIeee, 13),

    ("G_EXTRACT_VECTOR_ELT", ExtractElement, 13), ("G_INSERT_VECTOR_ELT", InsertElement, 13),
    ("G_BUILD_VECTOR", BuildVector, 13), ("G_BUILD_VECTOR_TRUNC", BuildVector, 13),
    ("G_CONCAT_VECTORS", ConcatVectors, 13),
    ("G_VECREDUCE_ADD", ReduceAdd, 13), ("G_VECREDUCE_MUL", ReduceMul, 13), ("G_VECREDUCE_AND", ReduceAnd, 13),
    ("G_VECREDUCE_OR", ReduceOr, 13), ("G_VECREDUCE_XOR", ReduceXor, 13),
    ("G_VECREDUCE_SMIN", ReduceSMin, 13), ("G_VECREDUCE_SMAX", ReduceSMax, 13),
    ("G_VECREDUCE_UMIN", ReduceUMin, 13), ("G_VECREDUCE_UMAX", ReduceUMax, 13),
    ("G_VECREDUCE_SEQ_FADD", ReduceFAdd, 13), ("G_VECREDUCE_SEQ_FMUL", ReduceFMul, 13),
    ("G_VECREDUCE_FMIN", ReduceFMin, 13), ("G_VECREDUCE_FMAX", ReduceFMax, 13),
    ("G_VECREDUCE_FMINIMUM", ReduceFMinimum, 18), ("G_VECREDUCE_FMAXIMUM", ReduceFMaximum, 18),

    ("G_AMDGPU_FMIN_LEGACY", FMinLegacy, 13), ("G_AMDGPU_FMAX_LEGACY", FMaxLegacy, 13),
    ("G_AMDGPU_FMED3", FMed3, 14), ("G_AMDGPU_CLAMP", Clamp, 14),
    ("G_ZIP1", Zip1, 13), ("G_ZIP2", Zip2, 13), ("G_UZP1", Uzp1, 13), ("G_UZP2", Uzp2, 13),
    ("G_TRN1", Trn1, 13), ("G_TRN2", Trn2, 13), ("G_EXT", Ext, 13), ("G_SITOF", SIToFP, 13), ("G_UITOF", UIToFP, 13),
];
