//! NEON's arithmetic, by the stem of its opcodes. A stem that is not here means the row of its intrinsic, if
//! [`ROWS`] lists it.

/// How the sizes of the operands follow from the arrangement in the opcode.
#[derive(Clone, Copy, PartialEq)]
pub enum Sizes {
    Same,
    /// It is that of the sources, of which 128 bits mean the upper half. This many operands before them are wide.
    Long(usize),
    /// The last is that of the result. 128 bits mean its upper half, above the lower one of the first operand.
    Narrow,
    /// The first operand has lanes this many times as wide, and as many bits.
    Gathering(u32),
}

use Sizes::*;

/// The stems whose operands are those of the row `neon_` and their name in small letters.
pub const ROWS: &[(&str, Sizes)] = &[
    ("SHADD UHADD SRHADD URHADD SHSUB UHSUB SUQADD USQADD SQABS SQNEG CLS PMUL", Same),
    ("SQDMULH SQRDMULH SQRDMLAH SQRDMLSH SSHL USHL SRSHL URSHL SQSHL UQSHL SQRSHL UQRSHL SQSHLU", Same),
    ("ADDP SMAXP SMINP UMAXP UMINP FADDP FMAXP FMINP FMAXNMP FMINNMP FMAXV FMINV FMAXNMV FMINNMV", Same),
    ("SADDLP UADDLP FMULX FRECPS FRSQRTS", Same),
    ("FCVTAS FCVTAU FCVTMS FCVTMU FCVTNS FCVTNU FCVTPS FCVTPU FCVTZS FCVTZU", Same),
    ("SMULL UMULL SQDMULL PMULL", Long(0)),
    ("ADDHN SUBHN RADDHN RSUBHN SQXTN UQXTN SQXTUN RSHRN SQSHRN UQSHRN SQSHRUN SQRSHRN UQRSHRN SQRSHRUN", Narrow),
    ("FCVTXN", Narrow),
    ("SDOT UDOT USDOT SMMLA UMMLA USMMLA", Gathering(4)),
];

/// The last operand may also be zero, an immediate or one lane, as the end of the opcode says.
pub const FORMULAS: &[(&str, (Sizes, &str))] = &[
    ("ADD", (Same, "add(a, b)")),
    ("SUB", (Same, "sub(a, b)")),
    ("MUL", (Same, "mul(a, b)")),
    ("MLA", (Same, "add(a, mul(b, c))")),
    ("MLS", (Same, "sub(a, mul(b, c))")),
    ("NEG", (Same, "sub(0, a)")),
    ("ABS", (Same, "abs(a, 0)")),
    ("SMAX", (Same, "smax(a, b)")),
    ("SMIN", (Same, "smin(a, b)")),
    ("UMAX", (Same, "umax(a, b)")),
    ("UMIN", (Same, "umin(a, b)")),
    ("SABD", (Same, "abds(a, b)")),
    ("UABD", (Same, "abdu(a, b)")),
    ("SABA", (Same, "add(a, abds(b, c))")),
    ("UABA", (Same, "add(a, abdu(b, c))")),
    ("SQADD", (Same, "sadd_sat(a, b)")),
    ("UQADD", (Same, "uadd_sat(a, b)")),
    ("SQSUB", (Same, "ssub_sat(a, b)")),
    ("UQSUB", (Same, "usub_sat(a, b)")),
    ("CLZ", (Same, "ctlz(a, 0)")),
    ("CNT", (Same, "ctpop(a)")),
    ("RBIT", (Same, "bitreverse(a)")),
    ("CMEQ", (Same, "sext.a(icmp.eq(a, b))")),
    ("CMGE", (Same, "sext.a(icmp.sge(a, b))")),
    ("CMGT", (Same, "sext.a(icmp.sgt(a, b))")),
    ("CMLE", (Same, "sext.a(icmp.sle(a, b))")),
    ("CMLT", (Same, "sext.a(icmp.slt(a, b))")),
    ("CMHS", (Same, "sext.a(icmp.uge(a, b))")),
    ("CMHI", (Same, "sext.a(icmp.ugt(a, b))")),
    ("CMTST", (Same, "sext.a(nonzero(and(a, b)))")),
    ("SHL", (Same, "shl(a, b)")),
    ("SSHR", (Same, "ashr(a, umin(b, sub(w, 1)))")),
    ("USHR", (Same, "select(icmp.ult(b, w), lshr(a, umin(b, sub(w, 1))), 0)")),
    ("SSRA", (Same, "add(a, ashr(b, umin(c, sub(w, 1))))")),
    ("USRA", (Same, "add(a, select(icmp.ult(c, w), lshr(b, umin(c, sub(w, 1))), 0))")),
    ("SRSHR", (Same, "neon_srshl(a, sub(0, b))")),
    ("URSHR", (Same, "neon_urshl(a, sub(0, b))")),
    ("SRSRA", (Same, "add(a, neon_srshl(b, sub(0, c)))")),
    ("URSRA", (Same, "add(a, neon_urshl(b, sub(0, c)))")),
    ("ZIP1", (Same, "zip1(a, b)")),
    ("ZIP2", (Same, "zip2(a, b)")),
    ("UZP1", (Same, "uzp1(a, b)")),
    ("UZP2", (Same, "uzp2(a, b)")),
    ("TRN1", (Same, "trn1(a, b)")),
    ("TRN2", (Same, "trn2(a, b)")),
    ("ADDV", (Same, "reduce_add(a)")),
    ("SMAXV", (Same, "reduce_smax(a)")),
    ("SMINV", (Same, "reduce_smin(a)")),
    ("UMAXV", (Same, "reduce_umax(a)")),
    ("UMINV", (Same, "reduce_umin(a)")),
    ("SADDLV", (Same, "reduce_add(sext.wide(a))")),
    ("UADDLV", (Same, "reduce_add(zext.wide(a))")),
    ("FMLA", (Same, "fma(b, c, a)")),
    ("FMLS", (Same, "fma(fneg(b), c, a)")),
    ("FABD", (Same, "fabs(fsub(a, b))")),
    ("FCMEQ", (Same, "sext.a(fcmp.oeq(a, b))")),
    ("FCMGE", (Same, "sext.a(fcmp.oge(a, b))")),
    ("FCMGT", (Same, "sext.a(fcmp.ogt(a, b))")),
    ("FCMLE", (Same, "sext.a(fcmp.ole(a, b))")),
    ("FCMLT", (Same, "sext.a(fcmp.olt(a, b))")),
    ("FACGE", (Same, "sext.a(fcmp.oge(fabs(a), fabs(b)))")),
    ("FACGT", (Same, "sext.a(fcmp.ogt(fabs(a), fabs(b)))")),
    ("SCVTF", (Same, "sitofp.r(a)")),
    ("UCVTF", (Same, "uitofp.r(a)")),
    ("RAX1", (Same, "crypto_rax1(a, b)")),
    ("SADDL", (Long(0), "add(sext.wide(a), sext.wide(b))")),
    ("UADDL", (Long(0), "add(zext.wide(a), zext.wide(b))")),
    ("SSUBL", (Long(0), "sub(sext.wide(a), sext.wide(b))")),
    ("USUBL", (Long(0), "sub(zext.wide(a), zext.wide(b))")),
    ("SABDL", (Long(0), "zext.wide(abds(a, b))")),
    ("UABDL", (Long(0), "zext.wide(abdu(a, b))")),
    ("SSHLL", (Long(0), "shl(sext.wide(a), b)")),
    ("USHLL", (Long(0), "shl(zext.wide(a), b)")),
    ("SHLL", (Long(0), "shl(zext.wide(a), w)")),
    ("FCVTL", (Long(0), "fpext.r(a)")),
    ("SADDW", (Long(1), "add(a, sext.wide(b))")),
    ("UADDW", (Long(1), "add(a, zext.wide(b))")),
    ("SSUBW", (Long(1), "sub(a, sext.wide(b))")),
    ("USUBW", (Long(1), "sub(a, zext.wide(b))")),
    ("SABAL", (Long(1), "add(a, zext.wide(abds(b, c)))")),
    ("UABAL", (Long(1), "add(a, zext.wide(abdu(b, c)))")),
    ("SMLAL", (Long(1), "add(a, neon_smull(b, c))")),
    ("UMLAL", (Long(1), "add(a, neon_umull(b, c))")),
    ("SMLSL", (Long(1), "sub(a, neon_smull(b, c))")),
    ("UMLSL", (Long(1), "sub(a, neon_umull(b, c))")),
    ("SQDMLAL", (Long(1), "sadd_sat(a, neon_sqdmull(b, c))")),
    ("SQDMLSL", (Long(1), "ssub_sat(a, neon_sqdmull(b, c))")),
    ("XTN", (Narrow, "trunc.r(a)")),
    ("SHRN", (Narrow, "trunc.r(lshr(a, b))")),
    ("FCVTN", (Narrow, "fptrunc.r(a)")),
    ("SADALP", (Gathering(2), "add(a, neon_saddlp(b))")),
    ("UADALP", (Gathering(2), "add(a, neon_uaddlp(b))")),
];

/// Those that treat all bits alike, so that any lanes will do.
pub const BITWISE: &[(&str, &str)] = &[
    ("AND", "and(a, b)"),
    ("ORR", "or(a, b)"),
    ("EOR", "xor(a, b)"),
    ("BIC", "and(a, not(b))"),
    ("ORN", "or(a, not(b))"),
    ("NOT", "not(a)"),
    ("BSP BSL", "blend(a, b, c)"),
    ("BIT", "blend(c, b, a)"),
    ("BIF", "blend(c, a, b)"),
    ("EOR3", "xor(xor(a, b), c)"),
    ("BCAX", "xor(a, and(b, not(c)))"),
];

/// The rows that an opcode with an immediate means, where they have another name.
pub const WITH_LITERAL: &[(&str, &str)] = &[
    ("SLI", "neon_vsli"),
    ("SRI", "neon_vsri"),
    ("SCVTF", "neon_vcvtfxs2fp"),
    ("UCVTF", "neon_vcvtfxu2fp"),
    ("FCVTZS", "neon_vcvtfp2fxs"),
    ("FCVTZU", "neon_vcvtfp2fxu"),
    ("XAR", "crypto_xar"),
];

/// The opcodes that do not spell out their arrangement, as they would be named if they did.
pub const IRREGULAR: &[(&str, &str)] = &[
    ("EOR3", "EOR3v16i8"),
    ("BCAX", "BCAXv16i8"),
    ("RAX1", "RAX1v2i64"),
    ("XAR", "XARv2i64_shift"),
    ("SMMLA", "SMMLAv16i8"),
    ("UMMLA", "UMMLAv16i8"),
    ("USMMLA", "USMMLAv16i8"),
];
