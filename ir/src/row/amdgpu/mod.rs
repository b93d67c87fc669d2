//! AMDGPU's rows. Nothing here can run them, so all are unchecked.

use super::{Table, formula};

/// The name of a row, its formula, and each intrinsic after `amdgcn.` with its types.
type Entry = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const WORDS_2: &str = "i32 i32 -> i32";
const WORDS_3: &str = "i32 i32 i32 -> i32";

#[rustfmt::skip]
const ROWS: &[Entry] = &[
    ("v_cmp_class", "in_classes(a, b)",
        &[("class.f16", "f16 i32 -> i1"), ("class.f32", "f32 i32 -> i1"), ("class.f64", "f64 i32 -> i1")]),
    ("v_fract", "below_one(fsub(a, floor(a)))", &[("fract.f16", "f16 -> f16"), ("fract.f32", "f32 -> f32")]),
    ("v_rcp_f16", "q = fdiv(1.0, fpext.f64(a)); near(fptrunc.f16(q), q, 0.51)", &[("rcp.f16", "f16 -> f16")]),
    ("v_rsq_f16", "q = fdiv(1.0, sqrt(fpext.f64(a))); near(fptrunc.f16(q), q, 0.51)", &[("rsq.f16", "f16 -> f16")]),
    ("v_rcp_f32", "flush(reciprocal_within_an_ulp(flush(a)))", &[("rcp.f32", "f32 -> f32")]),
    ("v_rsq_f32", "q = fdiv(1.0, sqrt(fpext.f64(flush(a)))); near(fptrunc.f32(q), q, 1.0)", &[("rsq.f32", "f32 -> f32")]),
    ("v_sqrt_f32", "q = sqrt(fpext.f64(flush(a))); near(fptrunc.f32(q), q, 1.0)", &[("sqrt.f32", "f32 -> f32")]),
    ("v_rcp_f64", "of_single_precision(fdiv(1.0, a))", &[("rcp.f64", "f64 -> f64")]),
    ("v_rsq_f64", "of_single_precision(fdiv(1.0, sqrt(a)))", &[("rsq.f64", "f64 -> f64")]),
    ("v_sqrt_f64", "of_single_precision(sqrt(a))", &[("sqrt.f64", "f64 -> f64")]),
    ("v_mul_u32_u24", "mul(u24(a), u24(b))", &[("mul.u24.i32", WORDS_2)]),
    ("v_mul_i32_i24", "mul(i24(a), i24(b))", &[("mul.i24.i32", WORDS_2)]),
    ("v_mul_hi_u32_u24", "mulhu(u24(a), u24(b))", &[("mulhi.u24", WORDS_2)]),
    ("v_mul_hi_i32_i24", "mulhs(i24(a), i24(b))", &[("mulhi.i24", WORDS_2)]),
    ("v_alignbyte", "fshr(a, b, shl(c, 3))", &[("alignbyte", WORDS_3)]),
    ("v_cvt_pk_i16", "join(truncate_ssat_s.i16(a), truncate_ssat_s.i16(b))", &[("cvt.pk.i16", "i32 i32 -> v2i16")]),
    ("v_cvt_pk_u16", "join(truncate_usat_u.i16(a), truncate_usat_u.i16(b))", &[("cvt.pk.u16", "i32 i32 -> v2i16")]),
];

pub(super) fn rows(table: &mut Table) {
    for (name, text, forms) in ROWS {
        let row = table.row(*name, formula(*text));
        forms.iter().for_each(|(intrinsic, types)| _ = row.unchecked_form(format!("amdgcn.{intrinsic}"), types));
    }
}
