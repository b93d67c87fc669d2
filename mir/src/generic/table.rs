//! The generic opcodes whose meaning is one operation, or a [formula](laneproof_ir::formula).

use laneproof_ir::Op::{self, *};
use laneproof_ir::Type;
use laneproof_ir::formula::{Formula, int_like, lane_width};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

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

/// An immediate operand is a constant like the first operand. A result is truncated or zero-extended to its
/// register. The instruction's flags go on each floating-point step.
const FORMULAS: &[(&str, &str)] = &[
    ("G_ABS", "abs(a, 0)"),
    ("G_CTPOP", "ctpop(a)"),
    ("G_CTLZ", "ctlz(a, 0)"),
    ("G_CTTZ", "cttz(a, 0)"),
    ("G_CTLZ_ZERO_UNDEF", "ctlz(a, 1)"),
    ("G_CTTZ_ZERO_UNDEF", "cttz(a, 1)"),
    ("G_CTLZ_ZERO_POISON", "ctlz(a, 1)"),
    ("G_CTTZ_ZERO_POISON", "cttz(a, 1)"),
    ("G_CTLS", "sub(ctlz(xor(a, ashr(a, sub(w, 1))), 0), 1)"),
    ("G_ROTL", "fshl(a, a, b)"),
    ("G_ROTR", "fshr(a, a, b)"),
    ("G_UDIVREM", "udiv(a, b); urem(a, b)"),
    ("G_SDIVREM", "sdiv(a, b); srem(a, b)"),
    ("G_UADDE", "k = resize.i1(c); add_carry(a, b, k); carry_out(a, b, k)"),
    ("G_USUBE", "k = resize.i1(c); sub_borrow(a, b, k); borrow_out(a, b, k)"),
    ("G_SADDE", "s = add_carry(a, b, resize.i1(c)); s; icmp.slt(and(xor(s, a), xor(s, b)), 0)"),
    ("G_SSUBE", "s = sub_borrow(a, b, resize.i1(c)); s; icmp.slt(and(xor(s, a), xor(a, b)), 0)"),
    ("G_UAVGFLOOR", "lshr(add(zext.wide(a), zext.wide(b)), 1)"),
    ("G_SAVGFLOOR", "ashr(add(sext.wide(a), sext.wide(b)), 1)"),
    ("G_UAVGCEIL", "lshr(add(add(zext.wide(a), zext.wide(b)), 1), 1)"),
    ("G_SAVGCEIL", "ashr(add(add(sext.wide(a), sext.wide(b)), 1), 1)"),
    ("G_SEXT_INREG", "sext_inreg(a, b)"),
    ("G_ASSERT_SEXT", "n = sub(w, b); ashr(shl.nsw(a, n), n)"),
    ("G_ASSERT_ZEXT", "n = sub(w, b); lshr(shl.nuw(a, n), n)"),
    ("G_UBFX", "lshr(field_at_top(a, b, c), sub(w, resize.a(c)))"),
    ("G_SBFX", "ashr(field_at_top(a, b, c), sub(w, resize.a(c)))"),
    ("G_PTRTOINT", "resize.r(a)"),
    ("G_INTTOPTR", "resize.r(a)"),
    ("G_PTRMASK", "and(a, b)"),
    ("G_FMAD", "fadd(fmul(a, b), c)"),
    // AMDGPU
    ("G_AMDGPU_SMED3", "smed3(a, b, c)"),
    ("G_AMDGPU_UMED3", "umed3(a, b, c)"),
    ("G_AMDGPU_MED3", "smed3(a, b, c)"),
    ("G_AMDGPU_FFBH_U32", "first_high_bit(a)"),
    ("G_AMDGPU_FFBL_B32", "first_low_bit(a)"),
    ("G_AMDGPU_CVT_F32_UBYTE0", "byte_to_float(a, 0)"),
    ("G_AMDGPU_CVT_F32_UBYTE1", "byte_to_float(a, 8)"),
    ("G_AMDGPU_CVT_F32_UBYTE2", "byte_to_float(a, 16)"),
    ("G_AMDGPU_CVT_F32_UBYTE3", "byte_to_float(a, 24)"),
    ("G_AMDGPU_CVT_PK_I16_I32", "build_vector.r(truncate_ssat_s.i16(a), truncate_ssat_s.i16(b))"),
    ("G_AMDGPU_MAD_U64_U32", "p = mul(zext.wide(a), zext.wide(b)); add(p, c); carry(p, c)"),
    ("G_AMDGPU_MAD_I64_I32", "s = add(mul(sext.i65(a), sext.i65(b)), sext.i65(c)); s; icmp.slt(s, 0)"),
    ("G_AMDGPU_S_MUL_U64_U32", "mul(lshr(shl.nuw(a, 32), 32), lshr(shl.nuw(b, 32), 32))"),
    ("G_AMDGPU_S_MUL_I64_I32", "mul(ashr(shl.nsw(a, 32), 32), ashr(shl.nsw(b, 32), 32))"),
    ("G_AMDGPU_READANYLANE", "a"),
    ("G_AMDGPU_COPY_SCC_VCC", "a"),
    ("G_AMDGPU_COPY_VCC_SCC", "a"),
    // AArch64
    ("G_VASHR", "ashr(a, umin(b, sub(w, 1)))"),
    ("G_VLSHR", "select(icmp.ult(b, w), lshr(a, b), 0)"),
    ("G_UMULL", "mul(zext.r(a), zext.r(b))"),
    ("G_SMULL", "mul(sext.r(a), sext.r(b))"),
    ("G_BSP", "blend(a, b, c)"),
    ("G_BIT", "blend(c, b, a)"),
    ("G_FCMEQ", "sext.r(fcmp.oeq(a, b))"),
    ("G_FCMGE", "sext.r(fcmp.oge(a, b))"),
    ("G_FCMGT", "sext.r(fcmp.ogt(a, b))"),
    ("G_FCMEQZ", "sext.r(fcmp.oeq(a, 0.0))"),
    ("G_FCMGEZ", "sext.r(fcmp.oge(a, 0.0))"),
    ("G_FCMGTZ", "sext.r(fcmp.ogt(a, 0.0))"),
    ("G_FCMLEZ", "sext.r(fcmp.ole(a, 0.0))"),
    ("G_FCMLTZ", "sext.r(fcmp.olt(a, 0.0))"),
];

/// Whether an intrinsic has this type of result and these of operands, which are as many as its formula takes.
type HasTypes = fn(&Type, &[Type]) -> bool;

const INTRINSICS: &[(&str, &str, HasTypes)] = &[
    ("llvm.amdgcn.readfirstlane", "a", are_alike),
    ("llvm.amdgcn.fmed3", "fmed3(a, b, c)", are_like_scalars),
    ("llvm.amdgcn.fmul.legacy", "fmul_legacy(a, b)", are_words),
    ("llvm.amdgcn.fmad.ftz", "flushing_mad(a, b, c)", are_like_scalars),
    ("llvm.amdgcn.ldexp", "ldexp(a, b)", |result, args| are_like_scalars(result, &args[..1]) && is_word(&args[1])),
    ("llvm.amdgcn.class", "in_classes(a, b)", |result, args| *result == Type::BOOL && is_word(&args[1])),
    ("llvm.amdgcn.perm", "perm(a, b, c)", are_words),
    ("llvm.amdgcn.sffbh", "first_unlike_sign(a)", are_words),
    ("llvm.amdgcn.mul.u24", "mul(resize.r(u24(a)), resize.r(u24(b)))", multiplies_words),
    ("llvm.amdgcn.mul.i24", "mul(sresize.r(i24(a)), sresize.r(i24(b)))", multiplies_words),
    ("llvm.amdgcn.mulhi.u24", "mulhu(u24(a), u24(b))", are_words),
    ("llvm.amdgcn.mulhi.i24", "mulhs(i24(a), i24(b))", are_words),
    ("llvm.aarch64.neon.tbl1", "tbl(a, b)", looks_up),
    ("llvm.aarch64.neon.tbl2", "tbl(a, b, c)", looks_up),
    ("llvm.aarch64.neon.fmin", "aarch64_fmin(a, b)", are_alike),
    ("llvm.aarch64.neon.fmax", "aarch64_fmax(a, b)", are_alike),
    ("llvm.aarch64.neon.fminnm", "fminnm(a, b)", are_alike),
    ("llvm.aarch64.neon.fmaxnm", "fmaxnm(a, b)", are_alike),
];

fn is_word(ty: &Type) -> bool {
    ty.shape().is_none() && ty.width() == 32
}

fn are_alike(result: &Type, args: &[Type]) -> bool {
    args.iter().all(|arg| int_like(arg) == int_like(result))
}

fn are_like_scalars(result: &Type, args: &[Type]) -> bool {
    result.shape().is_none() && are_alike(result, args)
}

fn are_words(result: &Type, args: &[Type]) -> bool {
    is_word(result) && are_alike(result, args)
}

fn multiplies_words(result: &Type, args: &[Type]) -> bool {
    result.shape().is_none() && [32, 64].contains(&result.width()) && args.iter().all(is_word)
}

fn looks_up(result: &Type, args: &[Type]) -> bool {
    lane_width(result) == 8 && args.last() == Some(result)
}

static PARSED_FORMULAS: LazyLock<FxHashMap<&str, Formula>> =
    LazyLock::new(|| FORMULAS.iter().map(|(name, text)| (*name, Formula::of_row(text))).collect());

static PARSED_INTRINSICS: LazyLock<FxHashMap<&str, (Formula, HasTypes)>> =
    LazyLock::new(|| INTRINSICS.iter().map(|(name, text, types)| (*name, (Formula::of_row(text), *types))).collect());

pub(super) fn operation(opcode: &str) -> Option<Op> {
    OPERATIONS.iter().find(|(name, ..)| *name == opcode).map(|(_, op, _)| *op)
}

pub(super) fn formula(opcode: &str) -> Option<&'static Formula> {
    PARSED_FORMULAS.get(opcode)
}

/// The meaning of the intrinsic with exactly this name, and a test of its types.
pub(super) fn intrinsic(name: &str) -> Option<&'static (Formula, HasTypes)> {
    PARSED_INTRINSICS.get(name)
}

#[test]
fn every_row_parses_and_has_its_own_name() {
    assert_eq!((PARSED_FORMULAS.len(), PARSED_INTRINSICS.len()), (FORMULAS.len(), INTRINSICS.len()));
}
