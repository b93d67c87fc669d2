//! Products, bit fields, sums of differences, dot products and packs of integers.

use super::{ALL, FROM_GFX7, SOME, Spelling, add};
use crate::row::{Meaning, Table, formula};

const OF_TWO: &str = "i32 i32 -> i32";
const OF_THREE: &str = "i32 i32 i32 -> i32";
const DOT: &str = "i32 i32 i32 i1=0..1 -> i32";
const DOT_OF_HALVES: &str = "v2i16 v2i16 i32 i1=0..1 -> i32";
const MIXED_DOT: &str = "i1=0..1 i32 i1=0..1 i32 i32 i1=0..1 -> i32";

/// The products of the parts of `a` and `b`, added to `c`. With `d` the sum saturates.
fn dot(is_signed: bool, part: u32) -> Meaning {
    let (extend, limited) =
        if is_signed { ("sext", "smin(smax(t, -2147483648), 2147483647)") } else { ("zext", "umin(t, 4294967295)") };
    let sum = |bits: u32| {
        let wide = |operand| format!("{extend}.i{bits}(parts.i{part}({operand}))");
        format!("reduce_add(mul({}, {}))", wide('a'), wide('b'))
    };
    formula(format!("t = add({}, {extend}.i35(c)); select(d, trunc.i32({limited}), add({}, c))", sum(35), sum(32)))
}

/// The same of `b` and `d`, each of which follows whether its parts are signed.
fn mixed_dot(part: u32) -> Meaning {
    formula(format!(
        "p = reduce_add(mul(extended(parts.i{part}(b), a), extended(parts.i{part}(d), c)));
         select(f, sadd_sat(p, e), add(p, e))"
    ))
}

/// A sum of differences of `b` and each of the four words that start at the first bytes of `a`.
fn sliding(sum: &str, lane: u32) -> Meaning {
    let one = |at: u32| format!("resize.i{lane}({sum}(bits.i32(a, {}), b, resize.i32(lane_{at})))", 8 * at);
    let lanes: String = (0..4).map(|at| format!("lane_{at} = bits.i{lane}(join(c), {});", lane * at)).collect();
    formula(format!("{lanes} join({})", [0, 1, 2, 3].map(one).join(", ")))
}

#[rustfmt::skip]
pub(super) fn rows(table: &mut Table) {
    let mut row = |name, meaning, forms: &[Spelling]| add(table, name, meaning, forms);
    row("v_mul_u32_u24", formula("mul(resize.r(u24(a)), resize.r(u24(b)))"), &[
        ("mul.u24.i32", OF_TWO, ALL), ("mul.u24.i64", "i32 i32 -> i64", ALL), ("mul.u24", OF_TWO, SOME)]);
    row("v_mul_i32_i24", formula("mul(sresize.r(i24(a)), sresize.r(i24(b)))"), &[
        ("mul.i24.i32", OF_TWO, ALL), ("mul.i24.i64", "i32 i32 -> i64", ALL), ("mul.i24", OF_TWO, SOME)]);
    row("v_mul_hi_u32_u24", formula("mulhu(u24(a), u24(b))"), &[("mulhi.u24", OF_TWO, ALL)]);
    row("v_mul_hi_i32_i24", formula("mulhs(i24(a), i24(b))"), &[("mulhi.i24", OF_TWO, ALL)]);

    // What the steps from `v_rcp` to the second `v_mul_hi` make of the quotient of `a` and `b`: it is too low by as many
    // as `c` has bits set. The second result is the true remainder.
    let estimate = "select(nonzero(b), usub_sat(udiv(a, b), zext.a(ctpop(c))), usub_sat(a, 1)); urem(a, b)";
    row("v_udiv_estimate", formula(estimate), &[("", "i32 i32 i2 -> i32 i32", SOME)]);

    row("v_bfe_u32", formula("unsigned_field(a, amount(a, b), amount(a, c))"), &[("ubfe.i32", OF_THREE, ALL)]);
    row("v_bfe_i32", formula("signed_field(a, amount(a, b), amount(a, c))"), &[("sbfe.i32", OF_THREE, ALL)]);
    row("v_ffbh_i32", formula("first_unlike_sign(a)"), &[("sffbh.i32", "i32 -> i32", ALL)]);
    row("v_alignbyte", formula("fshr(a, b, shl(c, 3))"), &[("alignbyte", OF_THREE, ALL)]);
    row("v_bitop3", formula("blend(a, by_table(b, c, lshr(d, 4)), by_table(b, c, d))"), &[
        ("bitop3.i16", "i16 i16 i16 i32=0..255 -> i16", SOME), ("bitop3.i32", "i32 i32 i32 i32=0..255 -> i32", SOME)]);

    let mean = "x = zext.i9(parts.i8(a)); trunc.i8(lshr(add(add(x, zext.i9(parts.i8(b))), zext.i9(trunc.i1(parts.i8(c)))), 1))";
    row("v_lerp_u8", formula(mean), &[("lerp", OF_THREE, ALL)]);
    row("v_sad_u8", formula("byte_differences(a, b, c)"), &[("sad.u8", OF_THREE, ALL)]);
    row("v_sad_hi_u8", formula("add(shl(byte_differences(a, b, 0), 16), c)"), &[("sad.hi.u8", OF_THREE, ALL)]);
    row("v_sad_u16", formula("add(reduce_add(zext.i32(abdu(parts.i16(a), parts.i16(b)))), c)"), &[("sad.u16", OF_THREE, ALL)]);
    row("v_msad_u8", formula("masked_differences(a, b, c)"), &[("msad.u8", OF_THREE, ALL)]);
    row("v_qsad_pk_u16_u8", sliding("byte_differences", 16), &[("qsad.pk.u16.u8", "i64 i32 i64 -> i64", FROM_GFX7)]);
    row("v_mqsad_pk_u16_u8", sliding("masked_differences", 16), &[("mqsad.pk.u16.u8", "i64 i32 i64 -> i64", ALL)]);
    row("v_mqsad_u32_u8", sliding("masked_differences", 32), &[("mqsad.u32.u8", "i64 i32 v4i32 -> v4i32", FROM_GFX7)]);

    row("v_dot2_i32_i16", dot(true, 16), &[("sdot2", DOT_OF_HALVES, SOME)]);
    row("v_dot2_u32_u16", dot(false, 16), &[("udot2", DOT_OF_HALVES, SOME)]);
    row("v_dot4_i32_i8", dot(true, 8), &[("sdot4", DOT, SOME)]);
    row("v_dot4_u32_u8", dot(false, 8), &[("udot4", DOT, SOME)]);
    row("v_dot8_i32_i4", dot(true, 4), &[("sdot8", DOT, SOME)]);
    row("v_dot8_u32_u4", dot(false, 4), &[("udot8", DOT, SOME)]);
    row("v_dot4_i32_iu8", mixed_dot(8), &[("sudot4", MIXED_DOT, Some(11))]);
    row("v_dot8_i32_iu4", mixed_dot(4), &[("sudot8", MIXED_DOT, Some(11))]);

    row("v_cvt_pk_i16", formula("concat(truncate_ssat_s.i16(a), truncate_ssat_s.i16(b))"), &[("cvt.pk.i16", "i32 i32 -> v2i16", ALL)]);
    row("v_cvt_pk_u16", formula("concat(truncate_usat_u.i16(a), truncate_usat_u.i16(b))"), &[("cvt.pk.u16", "i32 i32 -> v2i16", ALL)]);
    let shifted = |narrow| formula(format!("n = amount(a, c); join({narrow}.i8(ashr(a, n)), {narrow}.i8(ashr(b, n)))"));
    row("v_ashr_pk_i8_i32", shifted("truncate_ssat_s"), &[("ashr.pk.i8.i32", "i32 i32 i32 -> i16", SOME)]);
    row("v_ashr_pk_u8_i32", shifted("truncate_ssat_u"), &[("ashr.pk.u8.i32", "i32 i32 i32 -> i16", SOME)]);
}
