//! The table of operations. Readers, printers, type inference and the generator all derive from it.

use crate::signature::{self as sig, Signature};
use crate::{Flags, Inst, Type};

/// How LLVM IR writes an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// An instruction of the operation's name.
    Instruction,
    /// A call of `llvm.` and this name.
    Intrinsic(&'static str),
    /// A call of an x86 intrinsic whose name depends on the types.
    X86,
    /// LLVM IR has none, so it is written as a call of `laneproof.` and the operation's name.
    Node,
}

struct Row {
    name: &'static str,
    spelling: Spelling,
    signature: &'static Signature,
    flags: Flags,
}

macro_rules! operations {
    ($($(#[$doc:meta])* $op:ident $name:literal $spelling:expr, $signature:ident, $flags:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Op { $($(#[$doc])* $op),* }

        impl Op {
            pub const ALL: &[Op] = &[$(Op::$op),*];
        }

        static ROWS: &[Row] = {
            use Spelling::*;
            &[$(Row { name: $name, spelling: $spelling, signature: &sig::$signature, flags: Flags::$flags }),*]
        };
    };
}

operations! {
    Add "add" Instruction, INT_2, WRAP;
    Sub "sub" Instruction, INT_2, WRAP;
    Mul "mul" Instruction, INT_2, WRAP;
    UDiv "udiv" Instruction, INT_2, EXACT;
    SDiv "sdiv" Instruction, INT_2, EXACT;
    URem "urem" Instruction, INT_2, NONE;
    SRem "srem" Instruction, INT_2, NONE;
    Shl "shl" Instruction, INT_2, WRAP;
    LShr "lshr" Instruction, INT_2, EXACT;
    AShr "ashr" Instruction, INT_2, EXACT;
    And "and" Instruction, INT_2, NONE;
    Or "or" Instruction, INT_2, DISJOINT;
    Xor "xor" Instruction, INT_2, NONE;
    SMin "smin" Intrinsic("smin"), INT_2, NONE;
    SMax "smax" Intrinsic("smax"), INT_2, NONE;
    UMin "umin" Intrinsic("umin"), INT_2, NONE;
    UMax "umax" Intrinsic("umax"), INT_2, NONE;
    Abs "abs" Intrinsic("abs"), INT_AND_SWITCH, NONE;
    SCmp "scmp" Intrinsic("scmp"), THREE_WAY, NONE;
    UCmp "ucmp" Intrinsic("ucmp"), THREE_WAY, NONE;
    UAddSat "uadd_sat" Intrinsic("uadd.sat"), INT_2, NONE;
    SAddSat "sadd_sat" Intrinsic("sadd.sat"), INT_2, NONE;
    USubSat "usub_sat" Intrinsic("usub.sat"), INT_2, NONE;
    SSubSat "ssub_sat" Intrinsic("ssub.sat"), INT_2, NONE;
    UShlSat "ushl_sat" Intrinsic("ushl.sat"), INT_2, NONE;
    SShlSat "sshl_sat" Intrinsic("sshl.sat"), INT_2, NONE;
    UAddOverflow "uadd_overflow" Intrinsic("uadd.with.overflow"), OVERFLOW, NONE;
    SAddOverflow "sadd_overflow" Intrinsic("sadd.with.overflow"), OVERFLOW, NONE;
    USubOverflow "usub_overflow" Intrinsic("usub.with.overflow"), OVERFLOW, NONE;
    SSubOverflow "ssub_overflow" Intrinsic("ssub.with.overflow"), OVERFLOW, NONE;
    UMulOverflow "umul_overflow" Intrinsic("umul.with.overflow"), OVERFLOW, NONE;
    SMulOverflow "smul_overflow" Intrinsic("smul.with.overflow"), OVERFLOW, NONE;
    FShl "fshl" Intrinsic("fshl"), INT_3, NONE;
    FShr "fshr" Intrinsic("fshr"), INT_3, NONE;
    CtPop "ctpop" Intrinsic("ctpop"), INT_1, NONE;
    Ctlz "ctlz" Intrinsic("ctlz"), INT_AND_SWITCH, NONE;
    Cttz "cttz" Intrinsic("cttz"), INT_AND_SWITCH, NONE;
    BSwap "bswap" Intrinsic("bswap"), BYTE_SWAP, NONE;
    BitReverse "bitreverse" Intrinsic("bitreverse"), INT_1, NONE;
    MulHiU "mulhu" Node, INT_2, NONE;
    MulHiS "mulhs" Node, INT_2, NONE;
    AbdU "abdu" Node, INT_2, NONE;
    AbdS "abds" Node, INT_2, NONE;

    ICmp "icmp" Instruction, INT_COMPARE, SAMESIGN;
    FCmp "fcmp" Instruction, FLOAT_COMPARE, FAST;
    Select "select" Instruction, SELECT, FAST;
    Freeze "freeze" Instruction, ANY_1, NONE;
    /// The operand itself: a place for attributes, such as those of an `llvm.assume` bundle.
    Copy "copy" Node, ANY_1, NONE;
    /// One use of the operand, which all uses of this value share, so that they agree on what undef came out as. An
    /// operation that expands into several reads its operands, and its inner values, through this. Only that expansion
    /// may use it. Each use of the expansion's result still chooses afresh.
    Once "once" Node, ANY_1, NONE;
    Assume "assume" Intrinsic("assume"), ASSUME, NONE;

    Trunc "trunc" Instruction, INT_NARROW, WRAP;
    ZExt "zext" Instruction, INT_WIDEN, NNEG;
    SExt "sext" Instruction, INT_WIDEN, NONE;
    AnyExt "any_extend" Node, INT_WIDEN, NONE;
    TruncSSatS "truncate_ssat_s" Node, INT_NARROW, NONE;
    TruncSSatU "truncate_ssat_u" Node, INT_NARROW, NONE;
    TruncUSatU "truncate_usat_u" Node, INT_NARROW, NONE;
    Bitcast "bitcast" Instruction, BITCAST, NONE;
    PtrToInt "ptrtoint" Instruction, POINTER_TO_INT, NONE;
    FPExt "fpext" Instruction, FLOAT_WIDEN, FAST;
    FPTrunc "fptrunc" Instruction, FLOAT_NARROW, FAST;
    FPToSI "fptosi" Instruction, FLOAT_TO_INT, NONE;
    FPToUI "fptoui" Instruction, FLOAT_TO_INT, NONE;
    FPToSISat "fptosi_sat" Intrinsic("fptosi.sat"), FLOAT_TO_INT, NONE;
    FPToUISat "fptoui_sat" Intrinsic("fptoui.sat"), FLOAT_TO_INT, NONE;
    SIToFP "sitofp" Instruction, INT_TO_FLOAT, NONE;
    UIToFP "uitofp" Instruction, INT_TO_FLOAT, NNEG;
    LRint "lrint" Intrinsic("lrint"), FLOAT_TO_INT, NONE;
    LRound "lround" Intrinsic("lround"), FLOAT_TO_INT, NONE;

    FNeg "fneg" Instruction, FLOAT_1, FAST;
    FAbs "fabs" Intrinsic("fabs"), FLOAT_1, FAST;
    CopySign "copysign" Intrinsic("copysign"), FLOAT_2, FAST;
    FAdd "fadd" Instruction, FLOAT_2, FAST;
    FSub "fsub" Instruction, FLOAT_2, FAST;
    FMul "fmul" Instruction, FLOAT_2, FAST;
    FDiv "fdiv" Instruction, FLOAT_2, FAST;
    FRem "frem" Instruction, FLOAT_2, FAST;
    Fma "fma" Intrinsic("fma"), FLOAT_3, FAST;
    FMulAdd "fmuladd" Intrinsic("fmuladd"), FLOAT_3, FAST;
    Sqrt "sqrt" Intrinsic("sqrt"), FLOAT_1, FAST;
    Frexp "frexp" Intrinsic("frexp"), FREXP, FAST;
    Ldexp "ldexp" Intrinsic("ldexp"), LDEXP, FAST;
    Floor "floor" Intrinsic("floor"), FLOAT_1, FAST;
    Ceil "ceil" Intrinsic("ceil"), FLOAT_1, FAST;
    FTrunc "ftrunc" Intrinsic("trunc"), FLOAT_1, FAST;
    Round "round" Intrinsic("round"), FLOAT_1, FAST;
    RoundEven "roundeven" Intrinsic("roundeven"), FLOAT_1, FAST;
    Rint "rint" Intrinsic("rint"), FLOAT_1, FAST;
    NearbyInt "nearbyint" Intrinsic("nearbyint"), FLOAT_1, FAST;
    IsFPClass "is_fpclass" Intrinsic("is.fpclass"), FLOAT_CLASS, NONE;
    Canonicalize "fcanonicalize" Intrinsic("canonicalize"), FLOAT_1, FAST;
    MinNum "fminnum" Intrinsic("minnum"), FLOAT_2, FAST;
    MaxNum "fmaxnum" Intrinsic("maxnum"), FLOAT_2, FAST;
    Minimum "fminimum" Intrinsic("minimum"), FLOAT_2, FAST;
    Maximum "fmaximum" Intrinsic("maximum"), FLOAT_2, FAST;
    MinimumNum "fminimumnum" Intrinsic("minimumnum"), FLOAT_2, FAST;
    MaximumNum "fmaximumnum" Intrinsic("maximumnum"), FLOAT_2, FAST;

    ExtractElement "extractelement" Instruction, EXTRACT_ELEMENT, NONE;
    InsertElement "insertelement" Instruction, INSERT_ELEMENT, NONE;
    /// The mask is the third operand. An entry that is undef, poison or out of range is unspecified.
    ShuffleVector "shufflevector" Instruction, SHUFFLE, NONE;
    /// As `ShuffleVector`, below IR: an unspecified lane is undef.
    VectorShuffle "vector_shuffle" Node, SHUFFLE, NONE;
    ExtractSubvector "extract_subvector" Intrinsic("vector.extract"), EXTRACT_SUBVECTOR, NONE;
    InsertSubvector "insert_subvector" Intrinsic("vector.insert"), INSERT_SUBVECTOR, NONE;
    Reverse "vector_reverse" Intrinsic("vector.reverse"), VECTOR_1, FAST;
    /// Integer operands may be wider than the lane, and are truncated.
    BuildVector "build_vector" Node, BUILD_VECTOR, NONE;
    ConcatVectors "concat_vectors" Node, CONCAT, NONE;
    AnyExtendInReg "any_extend_vector_inreg" Node, EXTEND_IN_REGISTER, NONE;
    ZeroExtendInReg "zero_extend_vector_inreg" Node, EXTEND_IN_REGISTER, NONE;
    SignExtendInReg "sign_extend_vector_inreg" Node, EXTEND_IN_REGISTER, NONE;
    /// A select on integers that follow the target's boolean contents.
    VSelect "vselect" Node, VSELECT, FAST;
    /// A compare of integers or floats whose result follows the target's boolean contents.
    SetCC "setcc" Node, SETCC, FAST;
    ExtractValue "extractvalue" Instruction, EXTRACT_VALUE, NONE;
    InsertValue "insertvalue" Instruction, INSERT_VALUE, NONE;

    ReduceAdd "reduce_add" Intrinsic("vector.reduce.add"), INT_REDUCE, NONE;
    ReduceMul "reduce_mul" Intrinsic("vector.reduce.mul"), INT_REDUCE, NONE;
    ReduceAnd "reduce_and" Intrinsic("vector.reduce.and"), INT_REDUCE, NONE;
    ReduceOr "reduce_or" Intrinsic("vector.reduce.or"), INT_REDUCE, NONE;
    ReduceXor "reduce_xor" Intrinsic("vector.reduce.xor"), INT_REDUCE, NONE;
    ReduceSMin "reduce_smin" Intrinsic("vector.reduce.smin"), INT_REDUCE, NONE;
    ReduceSMax "reduce_smax" Intrinsic("vector.reduce.smax"), INT_REDUCE, NONE;
    ReduceUMin "reduce_umin" Intrinsic("vector.reduce.umin"), INT_REDUCE, NONE;
    ReduceUMax "reduce_umax" Intrinsic("vector.reduce.umax"), INT_REDUCE, NONE;
    ReduceFAdd "reduce_fadd" Intrinsic("vector.reduce.fadd"), FLOAT_FOLD, FAST;
    ReduceFMul "reduce_fmul" Intrinsic("vector.reduce.fmul"), FLOAT_FOLD, FAST;
    ReduceFMin "reduce_fmin" Intrinsic("vector.reduce.fmin"), FLOAT_REDUCE, FAST;
    ReduceFMax "reduce_fmax" Intrinsic("vector.reduce.fmax"), FLOAT_REDUCE, FAST;
    ReduceFMinimum "reduce_fminimum" Intrinsic("vector.reduce.fminimum"), FLOAT_REDUCE, FAST;
    ReduceFMaximum "reduce_fmaximum" Intrinsic("vector.reduce.fmaximum"), FLOAT_REDUCE, FAST;

    Load "load" Instruction, LOAD, WIDENED;
    Store "store" Instruction, STORE, NONE;
    Gep "getelementptr" Instruction, ADDRESS, ADDRESS;
    /// Pointer, mask, passthru.
    MaskedLoad "masked_load" Intrinsic("masked.load"), MASKED_LOAD, FAST;
    /// Value, pointer, mask.
    MaskedStore "masked_store" Intrinsic("masked.store"), MASKED_STORE, NONE;
    Gather "masked_gather" Intrinsic("masked.gather"), GATHER, FAST;
    Scatter "masked_scatter" Intrinsic("masked.scatter"), SCATTER, NONE;
    ExpandLoad "masked_expandload" Intrinsic("masked.expandload"), MASKED_LOAD, FAST;
    CompressStore "masked_compressstore" Intrinsic("masked.compressstore"), MASKED_STORE, NONE;
    /// The extending loads and truncating stores take the bits of a lane in memory as a last operand.
    MaskedExtLoad "masked_extload" Node, EXTENDING_LOAD, NONE;
    MaskedZExtLoad "masked_zextload" Node, INT_EXTENDING_LOAD, NONE;
    MaskedSExtLoad "masked_sextload" Node, INT_EXTENDING_LOAD, NONE;
    MaskedTruncStore "masked_truncstore" Node, TRUNCATING_STORE, NONE;
    MaskedTruncStoreSSat "masked_truncstore_ssat" Node, INT_TRUNCATING_STORE, NONE;
    MaskedTruncStoreUSat "masked_truncstore_usat" Node, INT_TRUNCATING_STORE, NONE;
    CompressTruncStore "masked_compress_truncstore" Node, TRUNCATING_STORE, NONE;

    /// What an analysis reports: true if every lane of the condition is true or poison.
    Known "known" Node, KNOWN, NONE;
    /// True if no lane is poison.
    NotPoison "not_poison" Node, TEST_ANY, NONE;

    FMinLegacy "fmin_legacy" Intrinsic("amdgcn.fmin.legacy"), SINGLE_2, FAST;
    FMaxLegacy "fmax_legacy" Intrinsic("amdgcn.fmax.legacy"), SINGLE_2, FAST;
    FMulLegacy "fmul_legacy" Intrinsic("amdgcn.fmul.legacy"), SINGLE_2, FAST;
    FMinNumIeee "fminnum_ieee" Node, IEEE_2, FAST;
    FMaxNumIeee "fmaxnum_ieee" Node, IEEE_2, FAST;
    FMed3 "fmed3" Intrinsic("amdgcn.fmed3"), MEDIAN, FAST;
    Clamp "clamp" Intrinsic("amdgcn.clamp"), IEEE_1, FAST;
    BytePermute "perm" Intrinsic("amdgcn.perm"), WORD_3, NONE;

    X86Min "x86_fmin" X86, X86_FLOAT_2, FAST;
    X86Max "x86_fmax" X86, X86_FLOAT_2, FAST;
    /// Lane 0 as `X86Min`; the other lanes are the first operand's.
    X86MinScalar "x86_fmin_scalar" X86, X86_SCALAR_2, FAST;
    X86MaxScalar "x86_fmax_scalar" X86, X86_SCALAR_2, FAST;
    PShufB "pshufb" X86, X86_BYTES_2, NONE;
    BlendV "blendv" X86, X86_BLEND, FAST;
    PackSS "packss" X86, X86_PACK, NONE;
    PackUS "packus" X86, X86_PACK, NONE;
    PAvg "pavg" X86, X86_AVERAGE, NONE;
    PSign "psign" X86, X86_SIGN, NONE;
    /// Every lane shifted by the low 64 bits of a 128-bit vector.
    PSll "psll" X86, X86_SHIFT, NONE;
    PSrl "psrl" X86, X86_SHIFT, NONE;
    PSra "psra" X86, X86_SHIFT, NONE;
    /// Every lane shifted by an `i32`.
    PSllI "pslli" X86, X86_SHIFT_BY_SCALAR, NONE;
    PSrlI "psrli" X86, X86_SHIFT_BY_SCALAR, NONE;
    PSraI "psrai" X86, X86_SHIFT_BY_SCALAR, NONE;
    /// Each lane shifted by its own amount.
    PSllV "psllv" X86, X86_SHIFT_BY_LANE, NONE;
    PSrlV "psrlv" X86, X86_SHIFT_BY_LANE, NONE;
    PSraV "psrav" X86, X86_SHIFT_BY_LANE, NONE;
    /// Pointer, mask of sign bits.
    X86MaskLoad "maskload" X86, X86_MASK_LOAD, FAST;
    /// Pointer, mask of sign bits, value.
    X86MaskStore "maskstore" X86, X86_MASK_STORE, NONE;
    /// Pointer, value, mask as an integer of at least 8 bits, bits of a lane in memory.
    PMovStore "pmov_store" X86, X86_NARROW_STORE, NONE;
    PMovSStore "pmovs_store" X86, X86_NARROW_STORE, NONE;
    PMovUSStore "pmovus_store" X86, X86_NARROW_STORE, NONE;

    Zip1 "zip1" Node, NEON_PERMUTE, NONE;
    Zip2 "zip2" Node, NEON_PERMUTE, NONE;
    Uzp1 "uzp1" Node, NEON_PERMUTE, NONE;
    Uzp2 "uzp2" Node, NEON_PERMUTE, NONE;
    Trn1 "trn1" Node, NEON_PERMUTE, NONE;
    Trn2 "trn2" Node, NEON_PERMUTE, NONE;
    /// The last operand counts bytes.
    Ext "ext" Node, NEON_EXTRACT, NONE;
    /// One to four tables, then the indices. LLVM IR adds the number of tables to the name.
    Tbl "tbl" Intrinsic("aarch64.neon.tbl"), NEON_TABLE, NONE;
    /// The bytes for indices out of range, one to four tables, then the indices.
    Tbx "tbx" Intrinsic("aarch64.neon.tbx"), NEON_TABLE_OR_KEEP, NONE;
    A64Min "aarch64_fmin" Intrinsic("aarch64.neon.fmin"), IEEE_2, FAST;
    A64Max "aarch64_fmax" Intrinsic("aarch64.neon.fmax"), IEEE_2, FAST;
    A64MinNm "fminnm" Intrinsic("aarch64.neon.fminnm"), IEEE_2, FAST;
    A64MaxNm "fmaxnm" Intrinsic("aarch64.neon.fmaxnm"), IEEE_2, FAST;
}

impl Op {
    /// The name in rule files, and of the instruction if LLVM IR has one.
    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub fn named(name: &str) -> Option<Op> {
        Op::ALL.iter().copied().find(|op| op.name() == name)
    }

    pub fn spelling(self) -> Spelling {
        ROWS[self as usize].spelling
    }

    pub fn signature(self) -> &'static Signature {
        ROWS[self as usize].signature
    }

    /// The flags that it may carry.
    pub fn flags(self) -> Flags {
        ROWS[self as usize].flags
    }

    pub fn reads_memory(self) -> bool {
        use Op::*;
        let extending = matches!(self, MaskedExtLoad | MaskedZExtLoad | MaskedSExtLoad);
        extending || matches!(self, Load | MaskedLoad | Gather | ExpandLoad | X86MaskLoad)
    }

    pub fn writes_memory(self) -> bool {
        self != Op::Assume && self.signature().results.is_empty()
    }

    pub fn has_predicate(self) -> bool {
        matches!(self, Op::ICmp | Op::FCmp | Op::SetCC)
    }
}

impl Inst {
    /// Whether the instruction must stay even if nothing uses its value.
    pub fn has_effect(&self) -> bool {
        self.ty == Type::Void || self.arg_attrs.iter().any(|attrs| attrs.noundef)
    }
}
