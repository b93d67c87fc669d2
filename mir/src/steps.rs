//! The formulas that the readers use as a part of an instruction's meaning.

use laneproof_ir::formula::Formula;
use std::sync::LazyLock;

macro_rules! steps {
    ($($(#[$doc:meta])* $name:ident = $text:literal;)*) => {
        $($(#[$doc])* pub static $name: LazyLock<&Formula> = LazyLock::new(|| Formula::of_row($text));)*

        #[test]
        fn every_step_parses() {
            $(assert_eq!($name.result_count(), 1);)*
        }
    };
}

steps! {
    NONZERO = "nonzero(a)";
    EQUAL = "icmp.eq(a, b)";
    MAGNITUDE = "select(icmp.slt(a, 0), sub(0, a), a)";
    /// `b` is a power of two.
    IS_MULTIPLE = "icmp.eq(and(a, sub(b, 1)), 0)";
    FLUSH = "flush(a)";
    TO_SINGLE = "fpext.f32(a)";
    /// `a` times the factor `b`, never -0.
    OUTPUT_MODIFIER = "t = fmul(a, b); select(is_fpclass(t, zero), 0.0, t)";
    /// The address `a` plus the signed `b`: poison if that wraps.
    ADD_NUSW = "sub.nuw(add.nuw(a, smax(b, 0)), sub(0, smin(b, 0)))";
    ADD_NUSW_NUW = "add.nuw(a, lshr(shl.nuw(b, 1), 1))";
    /// `d`, with `b` shifted by `c` in the bits of the mask `a`.
    INSERT_FIELD = "blend(a, shl(b, c), d)";
    /// A float as wide as `a` with the sign of `b`, which is NaN, infinite or zero if `b` is. Flags then mean for it
    /// what they mean for `b`. `c` is a NaN, and `d` infinity.
    SIGN_IN_WIDTH_OF = "n = select(is_fpclass(b, zero), 0, and(d, sub(0, d)));
        or(shl(zext.a(icmp.slt(b, 0)), sub(w, 1)), select(is_fpclass(b, nan), c, select(is_fpclass(b, inf), d, n)))";
}
