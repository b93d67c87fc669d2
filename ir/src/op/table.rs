//! One row for each operation. The columns are the fields of [`Columns`], in order.

use super::columns::*;
use crate::Flags;
use crate::signature as sig;

operations! {
    /// Integer operations on one lane.
    Integer {
        Add "add" Binary, INT_2, WRAP, Each, Pure, Commutes, Keeps, Exact, Any;
        Sub "sub" Binary, INT_2, WRAP, Each, Pure, Ordered, Keeps, Exact, Any;
        Mul "mul" Binary, INT_2, WRAP, Each, Pure, Commutes, Keeps, Exact, Any;
        UDiv "udiv" Binary, INT_2, EXACT, Each, MayTrap, Ordered, Keeps, Exact, Any;
        SDiv "sdiv" Binary, INT_2, EXACT, Each, MayTrap, Ordered, Keeps, Exact, Any;
        URem "urem" Binary, INT_2, NONE, Each, MayTrap, Ordered, Keeps, Exact, Any;
        SRem "srem" Binary, INT_2, NONE, Each, MayTrap, Ordered, Keeps, Exact, Any;
        Shl "shl" Binary, INT_2, WRAP, Each, Pure, Ordered, Keeps, Exact, Any;
        LShr "lshr" Binary, INT_2, EXACT, Each, Pure, Ordered, Keeps, Exact, Any;
        AShr "ashr" Binary, INT_2, EXACT, Each, Pure, Ordered, Keeps, Exact, Any;
        And "and" Binary, INT_2, NONE, Each, Pure, Commutes, Keeps, Exact, Any;
        Or "or" Binary, INT_2, DISJOINT, Each, Pure, Commutes, Keeps, Exact, Any;
        Xor "xor" Binary, INT_2, NONE, Each, Pure, Commutes, Keeps, Exact, Any;
        SMin "smin" Intrinsic("smin", FIRST), INT_2, NONE, Each, Pure, Commutes, Keeps, Exact, Any;
        SMax "smax" Intrinsic("smax", FIRST), INT_2, NONE, Each, Pure, Commutes, Keeps, Exact, Any;
        UMin "umin" Intrinsic("umin", FIRST), INT_2, NONE, Each, Pure, Commutes, Keeps, Exact, Any;
        UMax "umax" Intrinsic("umax", FIRST), INT_2, NONE, Each, Pure, Commutes, Keeps, Exact, Any;
        Abs "abs" Intrinsic("abs", FIRST), INT_AND_SWITCH, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        SCmp "scmp" Intrinsic("scmp", RESULT_FIRST), THREE_WAY, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        UCmp "ucmp" Intrinsic("ucmp", RESULT_FIRST), THREE_WAY, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        UAddSat "uadd_sat" Intrinsic("uadd.sat", FIRST), INT_2, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        SAddSat "sadd_sat" Intrinsic("sadd.sat", FIRST), INT_2, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        USubSat "usub_sat" Intrinsic("usub.sat", FIRST), INT_2, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        SSubSat "ssub_sat" Intrinsic("ssub.sat", FIRST), INT_2, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        UShlSat "ushl_sat" Intrinsic("ushl.sat", FIRST), INT_2, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        SShlSat "sshl_sat" Intrinsic("sshl.sat", FIRST), INT_2, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        FShl "fshl" Intrinsic("fshl", FIRST), INT_3, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        FShr "fshr" Intrinsic("fshr", FIRST), INT_3, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        CtPop "ctpop" Intrinsic("ctpop", FIRST), INT_1, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        Ctlz "ctlz" Intrinsic("ctlz", FIRST), INT_AND_SWITCH, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        Cttz "cttz" Intrinsic("cttz", FIRST), INT_AND_SWITCH, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        BSwap "bswap" Intrinsic("bswap", FIRST), BYTE_SWAP, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        BitReverse "bitreverse" Intrinsic("bitreverse", FIRST), INT_1, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        MulHiU "mulhu" Node, INT_2, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        MulHiS "mulhs" Node, INT_2, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        AbdU "abdu" Node, INT_2, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        AbdS "abds" Node, INT_2, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        Trunc "trunc" Cast, INT_NARROW, WRAP, Each, Pure, Ordered, Keeps, Exact, Any;
        ZExt "zext" Cast, INT_WIDEN, NNEG, Each, Pure, Ordered, Keeps, Exact, Any;
        SExt "sext" Cast, INT_WIDEN, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        AnyExt "any_extend" Node, INT_WIDEN, NONE, Each, Pure, Ordered, Keeps, MakesUndef, Any;
        TruncSSatS "truncate_ssat_s" Node, INT_NARROW, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        TruncSSatU "truncate_ssat_u" Node, INT_NARROW, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        TruncUSatU "truncate_usat_u" Node, INT_NARROW, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
    }

    /// Integer arithmetic that also says whether it wrapped.
    Overflow {
        UAddOverflow "uadd_overflow" Intrinsic("uadd.with.overflow", FIRST), OVERFLOW, NONE,
            Each, Pure, Ordered, Keeps, Exact, Any;
        SAddOverflow "sadd_overflow" Intrinsic("sadd.with.overflow", FIRST), OVERFLOW, NONE,
            Each, Pure, Ordered, Keeps, Exact, Any;
        USubOverflow "usub_overflow" Intrinsic("usub.with.overflow", FIRST), OVERFLOW, NONE,
            Each, Pure, Ordered, Keeps, Exact, Any;
        SSubOverflow "ssub_overflow" Intrinsic("ssub.with.overflow", FIRST), OVERFLOW, NONE,
            Each, Pure, Ordered, Keeps, Exact, Any;
        UMulOverflow "umul_overflow" Intrinsic("umul.with.overflow", FIRST), OVERFLOW, NONE,
            Each, Pure, Ordered, Keeps, Exact, Any;
        SMulOverflow "smul_overflow" Intrinsic("smul.with.overflow", FIRST), OVERFLOW, NONE,
            Each, Pure, Ordered, Keeps, Exact, Any;
    }

    /// Operations with a predicate.
    Compare {
        ICmp "icmp" Binary, INT_COMPARE, SAMESIGN, Each, Pure, Commutes, Keeps, Exact, Any;
        FCmp "fcmp" Binary, FLOAT_COMPARE, FAST, Each, Pure, Commutes, Keeps, MayFlush, Any;
        /// A compare of integers or floats whose result follows the target's boolean contents.
        SetCC "setcc" Node, SETCC, FAST, Each, Pure, Ordered, Keeps, MakesUndef, Any;
    }

    /// Operations that choose among values, or ask whether they are defined.
    Value {
        Select "select" Instruction, SELECT, FAST, Each, Pure, Ordered, Keeps, Exact, Any;
        /// A select on integers that follow the target's boolean contents.
        VSelect "vselect" Node, VSELECT, FAST, Each, Pure, Ordered, Keeps, Exact, Any;
        /// One operand for each of [`Inst::incoming`](crate::Inst::incoming).
        Phi "phi" Instruction, PHI, FAST, Each, Pure, Ordered, Breaks, Exact, Any;
        Freeze "freeze" Instruction, ANY_1, REREAD, Each, Pure, Ordered, Keeps, Chooses, Any;
        /// The operand itself: a place for attributes, such as those of an `llvm.assume` bundle.
        Copy "copy" Node, ANY_1, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        /// One use of the operand, which all uses of this value share, so that they agree on what undef came out as. An
        /// operation that expands into several reads its operands, and its inner values, through this. Only that expansion
        /// may use it. Each use of the expansion's result still chooses afresh.
        Once "once" Node, ANY_1, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        Assume "assume" Intrinsic("assume", UNTYPED), ASSUME, NONE, Each, Assumes, Ordered, Keeps, Exact, Any;
        /// What an analysis reports: true if every lane of the condition is true or poison.
        Known "known" Node, KNOWN, NONE, Across, Pure, Ordered, Breaks, Exact, Any;
        /// True if no lane is poison.
        NotPoison "not_poison" Node, TEST_ANY, NONE, Across, Pure, Ordered, Breaks, Exact, Any;
    }

    /// From floats to another type, or back.
    Conversion {
        FPExt "fpext" Cast, FLOAT_WIDEN, FAST, Each, Pure, Ordered, Keeps, Rounds, Any;
        FPTrunc "fptrunc" Cast, FLOAT_NARROW, FAST, Each, Pure, Ordered, Keeps, Rounds, Any;
        FPToSI "fptosi" Cast, FLOAT_TO_INT, NONE, Each, Pure, Ordered, Keeps, MayFlush, Any;
        FPToUI "fptoui" Cast, FLOAT_TO_INT, NONE, Each, Pure, Ordered, Keeps, MayFlush, Any;
        FPToSISat "fptosi_sat" Intrinsic("fptosi.sat", RESULT_FIRST), FLOAT_TO_INT, NONE,
            Each, Pure, Ordered, Keeps, MayFlush, Any;
        FPToUISat "fptoui_sat" Intrinsic("fptoui.sat", RESULT_FIRST), FLOAT_TO_INT, NONE,
            Each, Pure, Ordered, Keeps, MayFlush, Any;
        SIToFP "sitofp" Cast, INT_TO_FLOAT, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        UIToFP "uitofp" Cast, INT_TO_FLOAT, NNEG, Each, Pure, Ordered, Keeps, Exact, Any;
        LRint "lrint" Intrinsic("lrint", RESULT_FIRST), FLOAT_TO_INT, NONE, Each, Pure, Ordered, Keeps, Chooses, Any;
        LRound "lround" Intrinsic("lround", RESULT_FIRST), FLOAT_TO_INT, NONE, Each, Pure, Ordered, Keeps, Chooses, Any;
        IsFPClass "is_fpclass" Intrinsic("is.fpclass", FIRST), FLOAT_CLASS, NONE,
            Each, Pure, Ordered, Keeps, Exact, Any;
        Frexp "frexp" Intrinsic("frexp", FIRST_EXPONENT), FREXP, FAST, Each, Pure, Ordered, Keeps, Rounds, Any;
    }

    /// From floats to a float of the same format.
    Float {
        FNeg "fneg" Instruction, FLOAT_1, FAST, Each, Pure, Ordered, Keeps, Exact, Any;
        FAbs "fabs" Intrinsic("fabs", FIRST), FLOAT_1, FAST, Each, Pure, Ordered, Keeps, Exact, Any;
        CopySign "copysign" Intrinsic("copysign", FIRST), FLOAT_2, FAST, Each, Pure, Ordered, Keeps, Exact, Any;
        FAdd "fadd" Binary, FLOAT_2, FAST, Each, Pure, Commutes, Keeps, Rounds, Any;
        FSub "fsub" Binary, FLOAT_2, FAST, Each, Pure, Ordered, Keeps, Rounds, Any;
        FMul "fmul" Binary, FLOAT_2, FAST, Each, Pure, Commutes, Keeps, Rounds, Any;
        FDiv "fdiv" Binary, FLOAT_2, FAST, Each, Pure, Ordered, Keeps, Rounds, Any;
        FRem "frem" Binary, FLOAT_2, FAST, Each, Pure, Ordered, Keeps, Rounds, Any;
        Fma "fma" Intrinsic("fma", FIRST), FLOAT_3, FAST, Each, Pure, Commutes, Keeps, Rounds, Any;
        FMulAdd "fmuladd" Intrinsic("fmuladd", FIRST), FLOAT_3, FAST, Each, Pure, Commutes, Keeps, Rounds, Any;
        Sqrt "sqrt" Intrinsic("sqrt", FIRST), FLOAT_1, FAST, Each, Pure, Ordered, Keeps, Rounds, Any;
        Ldexp "ldexp" Intrinsic("ldexp", FIRST_TWO), LDEXP, FAST, Each, Pure, Ordered, Keeps, Rounds, Any;
        Floor "floor" Intrinsic("floor", FIRST), FLOAT_1, FAST, Each, Pure, Ordered, Keeps, Chooses, Any;
        Ceil "ceil" Intrinsic("ceil", FIRST), FLOAT_1, FAST, Each, Pure, Ordered, Keeps, Chooses, Any;
        FTrunc "ftrunc" Intrinsic("trunc", FIRST), FLOAT_1, FAST, Each, Pure, Ordered, Keeps, Chooses, Any;
        Round "round" Intrinsic("round", FIRST), FLOAT_1, FAST, Each, Pure, Ordered, Keeps, Chooses, Any;
        RoundEven "roundeven" Intrinsic("roundeven", FIRST), FLOAT_1, FAST, Each, Pure, Ordered, Keeps, Chooses, Any;
        Rint "rint" Intrinsic("rint", FIRST), FLOAT_1, FAST, Each, Pure, Ordered, Keeps, Chooses, Any;
        NearbyInt "nearbyint" Intrinsic("nearbyint", FIRST), FLOAT_1, FAST, Each, Pure, Ordered, Keeps, Chooses, Any;
        Canonicalize "fcanonicalize" Intrinsic("canonicalize", FIRST), FLOAT_1, FAST,
            Each, Pure, Ordered, Keeps, Chooses, Any;
    }

    /// The arithmetic of a rule's float constants, which a compiler folds in the same way in every mode.
    Folded {
        FoldAdd "fold_fadd" Node, FLOAT_2, NONE, Each, Pure, Commutes, Keeps, Exact, Any;
        FoldSub "fold_fsub" Node, FLOAT_2, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        FoldMul "fold_fmul" Node, FLOAT_2, NONE, Each, Pure, Commutes, Keeps, Exact, Any;
        FoldDiv "fold_fdiv" Node, FLOAT_2, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
    }

    /// The language's three kinds of floating-point minimum and maximum.
    MinMax {
        MinNum "fminnum" Intrinsic("minnum", FIRST), FLOAT_2, FAST, Each, Pure, Commutes, Keeps, Chooses, Any;
        MaxNum "fmaxnum" Intrinsic("maxnum", FIRST), FLOAT_2, FAST, Each, Pure, Commutes, Keeps, Chooses, Any;
        Minimum "fminimum" Intrinsic("minimum", FIRST), FLOAT_2, FAST, Each, Pure, Commutes, Keeps, Chooses, Any;
        Maximum "fmaximum" Intrinsic("maximum", FIRST), FLOAT_2, FAST, Each, Pure, Commutes, Keeps, Chooses, Any;
        MinimumNum "fminimumnum" Intrinsic("minimumnum", FIRST), FLOAT_2, FAST,
            Each, Pure, Commutes, Keeps, Chooses, Any;
        MaximumNum "fmaximumnum" Intrinsic("maximumnum", FIRST), FLOAT_2, FAST,
            Each, Pure, Commutes, Keeps, Chooses, Any;
    }

    /// Operations that rearrange lanes.
    Vector {
        Bitcast "bitcast" Cast, BITCAST, NONE, Across, Pure, Ordered, Keeps, Exact, Any;
        ExtractElement "extractelement" Instruction, EXTRACT_ELEMENT, NONE, Moved, Pure, Ordered, Keeps, Exact, Any;
        InsertElement "insertelement" Instruction, INSERT_ELEMENT, NONE, Moved, Pure, Ordered, Keeps, Exact, Any;
        /// The mask is the third operand. An entry that is undef, poison or out of range is unspecified.
        ShuffleVector "shufflevector" Instruction, SHUFFLE, NONE,
            Moved, Pure, Ordered, KeepsIfMaskIsLiteral, MayLeaveLanesUndef, Any;
        /// As `ShuffleVector`, below IR: an unspecified lane is undef.
        VectorShuffle "vector_shuffle" Node, SHUFFLE, NONE,
            Moved, Pure, Ordered, KeepsIfMaskIsLiteral, MayLeaveLanesUndef, Any;
        ExtractSubvector "extract_subvector" Intrinsic("vector.extract", RESULT_FIRST), EXTRACT_SUBVECTOR, NONE,
            Moved, Pure, Ordered, Keeps, Exact, Any;
        InsertSubvector "insert_subvector" Intrinsic("vector.insert", FIRST_TWO), INSERT_SUBVECTOR, NONE,
            Moved, Pure, Ordered, Keeps, Exact, Any;
        Reverse "vector_reverse" Intrinsic("vector.reverse", FIRST), VECTOR_1, FAST,
            Moved, Pure, Ordered, Keeps, Exact, Any;
        /// Integer operands may be wider than the lane, and are truncated.
        BuildVector "build_vector" Node, BUILD_VECTOR, NONE, Moved, Pure, Ordered, Keeps, Exact, Any;
        ConcatVectors "concat_vectors" Node, CONCAT, NONE, Moved, Pure, Ordered, Keeps, Exact, Any;
        AnyExtendInReg "any_extend_vector_inreg" Node, EXTEND_IN_REGISTER, NONE,
            Across, Pure, Ordered, Keeps, MakesUndef, Any;
        ZeroExtendInReg "zero_extend_vector_inreg" Node, EXTEND_IN_REGISTER, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        SignExtendInReg "sign_extend_vector_inreg" Node, EXTEND_IN_REGISTER, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        ExtractValue "extractvalue" Instruction, EXTRACT_VALUE, NONE, Moved, Pure, Ordered, Keeps, Exact, Any;
        InsertValue "insertvalue" Instruction, INSERT_VALUE, NONE, Moved, Pure, Ordered, Keeps, Exact, Any;
    }

    /// Fixed-point arithmetic, whose last operand counts the bits after the point, and other products.
    Product {
        SMulFix "smul_fix" Intrinsic("smul.fix", FIRST), SIGNED_FIXED, NONE, Each, Pure, Ordered, Keeps, Chooses, Any;
        UMulFix "umul_fix" Intrinsic("umul.fix", FIRST), FIXED, NONE, Each, Pure, Ordered, Keeps, Chooses, Any;
        SMulFixSat "smul_fix_sat" Intrinsic("smul.fix.sat", FIRST), SIGNED_FIXED, NONE,
            Each, Pure, Ordered, Keeps, Chooses, Any;
        UMulFixSat "umul_fix_sat" Intrinsic("umul.fix.sat", FIRST), FIXED, NONE,
            Each, Pure, Ordered, Keeps, Chooses, Any;
        SDivFix "sdiv_fix" Intrinsic("sdiv.fix", FIRST), SIGNED_FIXED, NONE,
            Each, MayTrap, Ordered, Breaks, Chooses, Any;
        UDivFix "udiv_fix" Intrinsic("udiv.fix", FIRST), FIXED, NONE, Each, MayTrap, Ordered, Breaks, Chooses, Any;
        SDivFixSat "sdiv_fix_sat" Intrinsic("sdiv.fix.sat", FIRST), SIGNED_FIXED, NONE,
            Each, MayTrap, Ordered, Keeps, Chooses, Any;
        UDivFixSat "udiv_fix_sat" Intrinsic("udiv.fix.sat", FIRST), FIXED, NONE,
            Each, MayTrap, Ordered, Keeps, Chooses, Any;
        ClMul "clmul" Intrinsic("clmul", FIRST), INT_2, NONE, Each, Pure, Commutes, Keeps, Exact, Any;
    }

    /// Operations on the order of lanes, for vectors of any length.
    Sequence {
        /// Up to LLVM 21. A negative offset counts back from the end of the first vector.
        Splice "vector_splice" Intrinsic("vector.splice", FIRST), SPLICE, FAST,
            Across, Pure, Ordered, Keeps, Exact, Any;
        SpliceLeft "vector_splice_left" Intrinsic("vector.splice.left", FIRST), SPLICE_BY, FAST,
            Across, Pure, Ordered, Keeps, Exact, Any;
        SpliceRight "vector_splice_right" Intrinsic("vector.splice.right", FIRST), SPLICE_BY, FAST,
            Across, Pure, Ordered, Keeps, Exact, Any;
        /// LLVM IR adds the number of parts, 2 to 8, to the name of this and the next.
        Interleave "vector_interleave" Intrinsic("vector.interleave", RESULT), INTERLEAVE, FAST,
            Across, Pure, Ordered, Keeps, Exact, Any;
        Deinterleave "vector_deinterleave" Intrinsic("vector.deinterleave", FIRST), DEINTERLEAVE, FAST,
            Across, Pure, Ordered, Keeps, Exact, Any;
        /// Value, mask, passthru.
        Compress "vector_compress" Intrinsic("experimental.vector.compress", FIRST), COMPRESS, FAST,
            Across, Pure, Ordered, Keeps, Exact, Any;
        LastActive "extract_last_active" Intrinsic("experimental.vector.extract.last.active", FIRST), LAST_ACTIVE, FAST,
            Across, Pure, Ordered, Keeps, Exact, Any;
        CountZeroLanes "cttz_elts" Intrinsic("experimental.cttz.elts", RESULT_FIRST), COUNT_LANES, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        /// Lanes, the values that are looked for, mask.
        Match "vector_match" Intrinsic("experimental.vector.match", FIRST_TWO), MATCH, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        ActiveLaneMask "get_active_lane_mask" Intrinsic("get.active.lane.mask", RESULT_FIRST), LANE_MASK, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        PartialReduceAdd "partial_reduce_add" Intrinsic("vector.partial.reduce.add", FIRST_TWO), PARTIAL_REDUCE, NONE,
            Across, Pure, Ordered, Keeps, Chooses, Any;
        /// It always has `reassoc`.
        PartialReduceFAdd "partial_reduce_fadd" Intrinsic("vector.partial.reduce.fadd", FIRST_TWO),
            PARTIAL_FLOAT_REDUCE, FAST, Across, Pure, Ordered, Keeps, Rounds, Any;
    }

    /// Questions whose answers depend on more than the values of the operands.
    Query {
        /// Count, lanes, whether those are scalable.
        VectorLength "get_vector_length" Intrinsic("experimental.get.vector.length", FIRST), VECTOR_LENGTH, NONE,
            Across, Pure, Ordered, Breaks, Exact, Any;
        /// Two pointers and the bytes of a lane.
        WriteAfterReadMask "war_mask" Intrinsic("loop.dependence.war.mask", RESULT), DEPENDENCE_MASK, NONE,
            Across, Pure, Ordered, Breaks, Exact, Any;
        ReadAfterWriteMask "raw_mask" Intrinsic("loop.dependence.raw.mask", RESULT), DEPENDENCE_MASK, NONE,
            Across, Pure, Ordered, Breaks, Exact, Any;
        /// Pointer, whether a lower bound is wanted, whether null has an unknown size, whether code may be added.
        ObjectSize "objectsize" Intrinsic("objectsize", RESULT_FIRST), OBJECT_SIZE, NONE,
            Across, Pure, Ordered, Breaks, Chooses, Any;
        IsConstant "is_constant" Intrinsic("is.constant", FIRST), TEST_ANY, NONE,
            Across, Pure, Ordered, Breaks, Chooses, Any;
    }

    /// Updates of what each of some pointers leads to, one lane after another. Pointers, value, mask.
    Histogram {
        HistogramAdd "histogram_add" Intrinsic("experimental.vector.histogram.add", FIRST_TWO), HISTOGRAM, NONE,
            Across, Acts, Ordered, Breaks, Exact, Any;
        HistogramUAddSat "histogram_uadd_sat" Intrinsic("experimental.vector.histogram.uadd.sat", FIRST_TWO),
            HISTOGRAM, NONE, Across, Acts, Ordered, Breaks, Exact, Any;
        HistogramUMin "histogram_umin" Intrinsic("experimental.vector.histogram.umin", FIRST_TWO), HISTOGRAM, NONE,
            Across, Acts, Ordered, Breaks, Exact, Any;
        HistogramUMax "histogram_umax" Intrinsic("experimental.vector.histogram.umax", FIRST_TWO), HISTOGRAM, NONE,
            Across, Acts, Ordered, Breaks, Exact, Any;
    }

    /// Operations that tell how long vectors are.
    Length {
        VScale "vscale" Intrinsic("vscale", RESULT), VSCALE, NONE, Across, Pure, Ordered, Keeps, Exact, Any;
        StepVector "step_vector" Intrinsic("stepvector", RESULT), STEPS, NONE, Across, Pure, Ordered, Keeps, Exact, Any;
    }

    /// From all lanes to one.
    Reduction {
        ReduceAdd "reduce_add" Intrinsic("vector.reduce.add", FIRST), INT_REDUCE, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        ReduceMul "reduce_mul" Intrinsic("vector.reduce.mul", FIRST), INT_REDUCE, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        ReduceAnd "reduce_and" Intrinsic("vector.reduce.and", FIRST), INT_REDUCE, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        ReduceOr "reduce_or" Intrinsic("vector.reduce.or", FIRST), INT_REDUCE, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        ReduceXor "reduce_xor" Intrinsic("vector.reduce.xor", FIRST), INT_REDUCE, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        ReduceSMin "reduce_smin" Intrinsic("vector.reduce.smin", FIRST), INT_REDUCE, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        ReduceSMax "reduce_smax" Intrinsic("vector.reduce.smax", FIRST), INT_REDUCE, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        ReduceUMin "reduce_umin" Intrinsic("vector.reduce.umin", FIRST), INT_REDUCE, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        ReduceUMax "reduce_umax" Intrinsic("vector.reduce.umax", FIRST), INT_REDUCE, NONE,
            Across, Pure, Ordered, Keeps, Exact, Any;
        ReduceFAdd "reduce_fadd" Intrinsic("vector.reduce.fadd", SECOND), FLOAT_FOLD, FAST,
            Across, Pure, Ordered, Keeps, Rounds, Any;
        ReduceFMul "reduce_fmul" Intrinsic("vector.reduce.fmul", SECOND), FLOAT_FOLD, FAST,
            Across, Pure, Ordered, Keeps, Rounds, Any;
        ReduceFMin "reduce_fmin" Intrinsic("vector.reduce.fmin", FIRST), FLOAT_REDUCE, FAST,
            Across, Pure, Ordered, Keeps, Chooses, Any;
        ReduceFMax "reduce_fmax" Intrinsic("vector.reduce.fmax", FIRST), FLOAT_REDUCE, FAST,
            Across, Pure, Ordered, Keeps, Chooses, Any;
        ReduceFMinimum "reduce_fminimum" Intrinsic("vector.reduce.fminimum", FIRST), FLOAT_REDUCE, FAST,
            Across, Pure, Ordered, Keeps, Chooses, Any;
        ReduceFMaximum "reduce_fmaximum" Intrinsic("vector.reduce.fmaximum", FIRST), FLOAT_REDUCE, FAST,
            Across, Pure, Ordered, Keeps, Chooses, Any;
    }

    /// Operations that make pointers, or numbers of them.
    Pointer {
        Gep "getelementptr" Instruction, ADDRESS, ADDRESS, Each, Pure, Ordered, Keeps, Exact, Any;
        PtrToInt "ptrtoint" Cast, POINTER_TO_INT, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        PtrToAddr "ptrtoaddr" Cast, POINTER_TO_INT, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        IntToPtr "inttoptr" Cast, INT_TO_POINTER, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        AddrSpaceCast "addrspacecast" Cast, POINTER_CAST, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        PtrMask "ptrmask" Intrinsic("ptrmask", FIRST_TWO), POINTER_MASK, NONE, Each, Pure, Ordered, Keeps, Exact, Any;
        /// The address of [`Inst::symbol`](crate::Inst::symbol). LLVM IR writes it as a constant.
        Address "address" Node, SYMBOL, NONE, Each, Pure, Ordered, Breaks, Exact, Any;
    }

    /// Loads and stores of whole values.
    Plain {
        Load "load" Instruction, LOAD, WIDENED, Across, Reads(POINTER), Ordered, Keeps, Exact, Any;
        Store "store" Instruction, STORE, NONE, Across, Writes(VALUE_POINTER), Ordered, Keeps, Exact, Any;
    }

    /// Loads and stores of some lanes.
    Masked {
        /// Pointer, mask, passthru.
        MaskedLoad "masked_load" Intrinsic("masked.load", RESULT_FIRST), MASKED_LOAD, FAST,
            Across, Reads(POINTER_MASK_VALUE), Ordered, Keeps, Exact, Any;
        /// Value, pointer, mask.
        MaskedStore "masked_store" Intrinsic("masked.store", FIRST_TWO), MASKED_STORE, NONE,
            Across, Writes(VALUE_POINTER_MASK), Ordered, Keeps, Exact, Any;
        Gather "masked_gather" Intrinsic("masked.gather", RESULT_FIRST), GATHER, FAST,
            Across, Reads(POINTER_MASK_VALUE), Ordered, Keeps, Exact, Any;
        Scatter "masked_scatter" Intrinsic("masked.scatter", FIRST_TWO), SCATTER, NONE,
            Across, Writes(VALUE_POINTER_MASK), Ordered, Keeps, Exact, Any;
        ExpandLoad "masked_expandload" Intrinsic("masked.expandload", RESULT), MASKED_LOAD, FAST,
            Across, Reads(POINTER_MASK_VALUE), Ordered, Keeps, Exact, Any;
        CompressStore "masked_compressstore" Intrinsic("masked.compressstore", FIRST), MASKED_STORE, NONE,
            Across, Writes(VALUE_POINTER_MASK), Ordered, Keeps, Exact, Any;
        /// The extending loads and truncating stores take the bits of a lane in memory as a last operand.
        MaskedExtLoad "masked_extload" Node, EXTENDING_LOAD, NONE,
            Across, Reads(POINTER_MASK_VALUE), Ordered, Keeps, Chooses, Any;
        MaskedZExtLoad "masked_zextload" Node, INT_EXTENDING_LOAD, NONE,
            Across, Reads(POINTER_MASK_VALUE), Ordered, Keeps, Exact, Any;
        MaskedSExtLoad "masked_sextload" Node, INT_EXTENDING_LOAD, NONE,
            Across, Reads(POINTER_MASK_VALUE), Ordered, Keeps, Exact, Any;
        MaskedTruncStore "masked_truncstore" Node, TRUNCATING_STORE, NONE,
            Across, Writes(VALUE_POINTER_MASK), Ordered, Keeps, Chooses, Any;
        MaskedTruncStoreSSat "masked_truncstore_ssat" Node, INT_TRUNCATING_STORE, NONE,
            Across, Writes(VALUE_POINTER_MASK), Ordered, Keeps, Exact, Any;
        MaskedTruncStoreUSat "masked_truncstore_usat" Node, INT_TRUNCATING_STORE, NONE,
            Across, Writes(VALUE_POINTER_MASK), Ordered, Keeps, Exact, Any;
        CompressTruncStore "masked_compress_truncstore" Node, TRUNCATING_STORE, NONE,
            Across, Writes(VALUE_POINTER_MASK), Ordered, Keeps, Chooses, Any;
        /// Pointer, mask of sign bits.
        X86MaskLoad "maskload" ByTypes, X86_MASK_LOAD, FAST, Across, Reads(POINTER_MASK), Ordered, Keeps, Exact, X86;
        /// Pointer, mask of sign bits, value.
        X86MaskStore "maskstore" ByTypes, X86_MASK_STORE, NONE,
            Across, Writes(POINTER_MASK_VALUE), Ordered, Keeps, Exact, X86;
        /// Pointer, value, mask as an integer of at least 8 bits, bits of a lane in memory.
        PMovStore "pmov_store" ByTypes, X86_NARROW_STORE, NONE,
            Across, Writes(POINTER_VALUE_MASK), Ordered, Keeps, Exact, X86;
        PMovSStore "pmovs_store" ByTypes, X86_NARROW_STORE, NONE,
            Across, Writes(POINTER_VALUE_MASK), Ordered, Keeps, Exact, X86;
        PMovUSStore "pmovus_store" ByTypes, X86_NARROW_STORE, NONE,
            Across, Writes(POINTER_VALUE_MASK), Ordered, Keeps, Exact, X86;
    }

    /// Operations on whole objects and runs of bytes.
    Object {
        /// A new stack object: the operand counts values of [`Inst::pointee`](crate::Inst::pointee).
        Alloca "alloca" Instruction, ALLOCA, NONE, Across, Allocates, Ordered, Breaks, Chooses, Any;
        /// The size that releases before 22 give is not kept.
        LifetimeStart "lifetime_start" Intrinsic("lifetime.start", FIRST), LIFETIME, NONE,
            Across, Acts, Ordered, Breaks, Exact, Any;
        LifetimeEnd "lifetime_end" Intrinsic("lifetime.end", FIRST), LIFETIME, NONE,
            Across, Acts, Ordered, Breaks, Exact, Any;
        StackSave "stacksave" Intrinsic("stacksave", RESULT), STACK_SAVE, NONE,
            Across, Allocates, Ordered, Breaks, Exact, Any;
        StackRestore "stackrestore" Intrinsic("stackrestore", FIRST), LIFETIME, NONE,
            Across, Acts, Ordered, Breaks, Exact, Any;
        /// Size, pointer: the memory does not change from here on.
        InvariantStart "invariant_start" Intrinsic("invariant.start", SECOND), INVARIANT_START, NONE,
            Across, Acts, Ordered, Breaks, Exact, Any;
        /// What the start gave, size, pointer.
        InvariantEnd "invariant_end" Intrinsic("invariant.end", THIRD), INVARIANT_END, NONE,
            Across, Acts, Ordered, Breaks, Exact, Any;
        /// Starts a new instance of each of its alias scopes.
        ScopeStart "scope_start" Intrinsic("experimental.noalias.scope.decl", UNTYPED), NOTHING, NONE,
            Across, Acts, Ordered, Breaks, Exact, Any;
        /// Destination, source, length. The alignments are attributes of the arguments.
        MemCpy "memcpy" Intrinsic("memcpy", FIRST_THREE), MEMORY_COPY, NONE, Across, Acts, Ordered, Breaks, Exact, Any;
        MemMove "memmove" Intrinsic("memmove", FIRST_THREE), MEMORY_COPY, NONE,
            Across, Acts, Ordered, Breaks, Exact, Any;
        /// Destination, byte, length.
        MemSet "memset" Intrinsic("memset", FIRST_THIRD), MEMORY_FILL, NONE, Across, Acts, Ordered, Breaks, Exact, Any;
    }

    /// What the world outside the function can see happen.
    Event {
        /// Pointer, value.
        AtomicRmw "atomicrmw" Instruction, ATOMIC_UPDATE, NONE, Across, Acts, Ordered, Breaks, Exact, Any;
        /// Pointer, expected value, new value.
        CmpXchg "cmpxchg" Instruction, ATOMIC_EXCHANGE, NONE, Across, Acts, Ordered, Breaks, Chooses, Any;
        Fence "fence" Instruction, NOTHING, NONE, Across, Acts, Ordered, Breaks, Exact, Any;
        /// A call of [`Inst::symbol`](crate::Inst::symbol); without one, of the pointer that is the last operand.
        Call "call" Instruction, CALL, FAST, Across, Acts, Ordered, Breaks, Chooses, Any;
    }

    /// AMDGPU's own operations.
    Amdgpu {
        FMinLegacy "fmin_legacy" Intrinsic("amdgcn.fmin.legacy", FIRST), SINGLE_2, FAST,
            Each, Pure, Ordered, Keeps, Chooses, UpToGfx7;
        FMaxLegacy "fmax_legacy" Intrinsic("amdgcn.fmax.legacy", FIRST), SINGLE_2, FAST,
            Each, Pure, Ordered, Keeps, Chooses, UpToGfx7;
        FMulLegacy "fmul_legacy" Intrinsic("amdgcn.fmul.legacy", UNTYPED), SINGLE_2, FAST,
            Each, Pure, Ordered, Keeps, Rounds, Amdgpu;
        FMinNumIeee "fminnum_ieee" Node, IEEE_2, FAST, Each, Pure, Ordered, Keeps, Chooses, AmdgpuAndAArch64;
        FMaxNumIeee "fmaxnum_ieee" Node, IEEE_2, FAST, Each, Pure, Ordered, Keeps, Chooses, AmdgpuAndAArch64;
        FMed3 "fmed3" Intrinsic("amdgcn.fmed3", FIRST), MEDIAN, FAST, Each, Pure, Ordered, Keeps, Chooses, Amdgpu;
        Clamp "clamp" Intrinsic("amdgcn.clamp", FIRST), IEEE_1, FAST, Each, Pure, Ordered, Keeps, Chooses, Amdgpu;
        BytePermute "perm" Intrinsic("amdgcn.perm", UNTYPED), WORD_3, NONE, Each, Pure, Ordered, Keeps, Exact, FromGfx8;
    }

    /// x86's own operations on registers.
    X86 {
        X86Min "x86_fmin" ByTypes, X86_FLOAT_2, FAST, Each, Pure, Ordered, Keeps, Chooses, X86;
        X86Max "x86_fmax" ByTypes, X86_FLOAT_2, FAST, Each, Pure, Ordered, Keeps, Chooses, X86;
        /// Lane 0 as `X86Min`; the other lanes are the first operand's.
        X86MinScalar "x86_fmin_scalar" ByTypes, X86_SCALAR_2, FAST, Across, Pure, Ordered, Keeps, Chooses, X86;
        X86MaxScalar "x86_fmax_scalar" ByTypes, X86_SCALAR_2, FAST, Across, Pure, Ordered, Keeps, Chooses, X86;
        PShufB "pshufb" ByTypes, X86_BYTES_2, NONE, Across, Pure, Ordered, Keeps, Exact, X86;
        BlendV "blendv" ByTypes, X86_BLEND, FAST, Each, Pure, Ordered, Keeps, Exact, X86;
        PackSS "packss" ByTypes, X86_PACK, NONE, Across, Pure, Ordered, Keeps, Exact, X86;
        PackUS "packus" ByTypes, X86_PACK, NONE, Across, Pure, Ordered, Keeps, Exact, X86;
        PAvg "pavg" ByTypes, X86_AVERAGE, NONE, Each, Pure, Ordered, Keeps, Exact, X86;
        PSign "psign" ByTypes, X86_SIGN, NONE, Each, Pure, Ordered, Keeps, Exact, X86;
        /// Every lane shifted by the low 64 bits of a 128-bit vector.
        PSll "psll" ByTypes, X86_SHIFT, NONE, Across, Pure, Ordered, Keeps, Exact, X86;
        PSrl "psrl" ByTypes, X86_SHIFT, NONE, Across, Pure, Ordered, Keeps, Exact, X86;
        PSra "psra" ByTypes, X86_SHIFT, NONE, Across, Pure, Ordered, Keeps, Exact, X86;
        /// Every lane shifted by an `i32`.
        PSllI "pslli" ByTypes, X86_SHIFT_BY_SCALAR, NONE, Each, Pure, Ordered, Keeps, Exact, X86;
        PSrlI "psrli" ByTypes, X86_SHIFT_BY_SCALAR, NONE, Each, Pure, Ordered, Keeps, Exact, X86;
        PSraI "psrai" ByTypes, X86_SHIFT_BY_SCALAR, NONE, Each, Pure, Ordered, Keeps, Exact, X86;
        /// Each lane shifted by its own amount.
        PSllV "psllv" ByTypes, X86_SHIFT_BY_LANE, NONE, Each, Pure, Ordered, Keeps, Exact, X86;
        PSrlV "psrlv" ByTypes, X86_SHIFT_BY_LANE, NONE, Each, Pure, Ordered, Keeps, Exact, X86;
        PSraV "psrav" ByTypes, X86_SHIFT_BY_LANE, NONE, Each, Pure, Ordered, Keeps, Exact, X86;
    }

    /// AArch64's own operations.
    AArch64 {
        Zip1 "zip1" Node, NEON_PERMUTE, NONE, Moved, Pure, Ordered, Keeps, Exact, AArch64;
        Zip2 "zip2" Node, NEON_PERMUTE, NONE, Moved, Pure, Ordered, Keeps, Exact, AArch64;
        Uzp1 "uzp1" Node, NEON_PERMUTE, NONE, Moved, Pure, Ordered, Keeps, Exact, AArch64;
        Uzp2 "uzp2" Node, NEON_PERMUTE, NONE, Moved, Pure, Ordered, Keeps, Exact, AArch64;
        Trn1 "trn1" Node, NEON_PERMUTE, NONE, Moved, Pure, Ordered, Keeps, Exact, AArch64;
        Trn2 "trn2" Node, NEON_PERMUTE, NONE, Moved, Pure, Ordered, Keeps, Exact, AArch64;
        /// The last operand counts bytes.
        Ext "ext" Node, NEON_EXTRACT, NONE, Moved, Pure, Ordered, Keeps, Exact, AArch64;
        /// One to four tables, then the indices. LLVM IR adds the number of tables to the name.
        Tbl "tbl" Intrinsic("aarch64.neon.tbl", RESULT), NEON_TABLE, NONE, Across, Pure, Ordered, Keeps, Exact, AArch64;
        /// The bytes for indices out of range, one to four tables, then the indices.
        Tbx "tbx" Intrinsic("aarch64.neon.tbx", RESULT), NEON_TABLE_OR_KEEP, NONE,
            Across, Pure, Ordered, Keeps, Exact, AArch64;
        A64Min "aarch64_fmin" Intrinsic("aarch64.neon.fmin", FIRST), IEEE_2, FAST,
            Each, Pure, Ordered, Keeps, Chooses, AArch64;
        A64Max "aarch64_fmax" Intrinsic("aarch64.neon.fmax", FIRST), IEEE_2, FAST,
            Each, Pure, Ordered, Keeps, Chooses, AArch64;
        A64MinNm "fminnm" Intrinsic("aarch64.neon.fminnm", FIRST), IEEE_2, FAST,
            Each, Pure, Ordered, Keeps, Chooses, AArch64;
        A64MaxNm "fmaxnm" Intrinsic("aarch64.neon.fmaxnm", FIRST), IEEE_2, FAST,
            Each, Pure, Ordered, Keeps, Chooses, AArch64;
    }
}
