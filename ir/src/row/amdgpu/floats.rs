//! Classes, parts, approximations and conversions of floats.

use super::{ALL, FROM_GFX8, SOME, Spelling, add};
use crate::row::{Meaning, Table, formula, steps};

/// The formulas for half, float and double.
fn by_format(texts: [&str; 3]) -> Meaning {
    let meanings = texts.map(formula);
    steps(move |builder, operands, result| {
        meanings[result.width().ilog2() as usize - 4].expand(builder, operands, result)
    })
}

fn except_on_gfx6(usual: Meaning, oldest: Meaning) -> Meaning {
    steps(move |builder, operands, result| {
        let is_oldest = builder.target.is_some_and(|target| target.generation == Some(6));
        (if is_oldest { &oldest } else { &usual }).expand(builder, operands, result)
    })
}

/// One of three formulas, by the axis along which the vector (`a`, `b`, `c`) is longest.
fn by_major_axis([x, y, z]: [&str; 3]) -> Meaning {
    formula(format!(
        "is_z = and(fcmp.oge(fabs(c), fabs(a)), fcmp.oge(fabs(c), fabs(b)));
         select(is_z, {z}, select(fcmp.oge(fabs(b), fabs(a)), {y}, {x}))"
    ))
}

const FRACTION: &str = "below_one(fsub(a, floor(a)))";
const OF_THREE: &str = "f32 f32 f32 -> f32";

#[rustfmt::skip]
pub(super) fn rows(table: &mut Table) {
    let mut row = |name, meaning, forms: &[Spelling]| add(table, name, meaning, forms);
    row("v_cmp_class", formula("in_classes(a, b)"), &[
        ("class.f16", "f16 i32 -> i1", FROM_GFX8), ("class.f32", "f32 i32 -> i1", ALL), ("class.f64", "f64 i32 -> i1", ALL)]);

    // LLVM limits the result itself there, and nothing says what the hardware makes of a difference that rounds to 1.
    let unlimited = "t = fsub(a, floor(a)); select(arbitrary(nonzero(a)), t, below_one(t))";
    row("v_fract", except_on_gfx6(formula(FRACTION), by_format([FRACTION, FRACTION, unlimited])), &[
        ("fract.f16", "f16 -> f16", FROM_GFX8), ("fract.f32", "f32 -> f32", ALL), ("fract.f64", "f64 -> f64", ALL)]);
    let mantissa = ["first(frexp.i32(a))", "select(is_fpclass(a, inf), fsub(a, a), first(frexp.i32(a)))"].map(formula);
    let [usual, oldest] = mantissa;
    row("v_frexp_mant", except_on_gfx6(usual, oldest), &[
        ("frexp.mant.f16", "f16 -> f16", FROM_GFX8), ("frexp.mant.f32", "f32 -> f32", ALL),
        ("frexp.mant.f64", "f64 -> f64", ALL)]);
    let exponent = |otherwise| formula(format!("resize.r(select(is_fpclass(a, nan|inf), {otherwise}, second(frexp.i32(a))))"));
    row("v_frexp_exp", except_on_gfx6(exponent(0), exponent(-1)), &[
        ("frexp.exp.i16.f16", "f16 -> i16", FROM_GFX8), ("frexp.exp.i32.f32", "f32 -> i32", ALL),
        ("frexp.exp.i32.f64", "f64 -> i32", ALL)]);

    row("v_mad", formula("flushing_mad(a, b, c)"), &[
        ("fmad.ftz.f16", "f16 f16 f16 -> f16", SOME), ("fmad.ftz.f32", OF_THREE, SOME)]);
    // For a zero factor AMD's pseudocode gives the addend, and LLVM's folder adds it to +0.
    let legacy = "z = or(fcmp.oeq(a, 0.0), fcmp.oeq(b, 0.0));
        select(z, select(arbitrary(z), c, fadd(c, 0.0)), fma(a, b, c))";
    row("v_fma_legacy", formula(legacy), &[("fma.legacy", OF_THREE, SOME)]);

    // Approximations, within the error that AMD states. Those of single precision flush in every mode.
    row("v_rcp", by_format([
        "q = fdiv(1.0, fpext.f64(a)); near(fptrunc.f16(q), q, 0.51)",
        "flush(reciprocal_within_an_ulp(flush(a)))",
        "of_single_precision(fdiv(1.0, a))",
    ]), &[("rcp.f16", "f16 -> f16", FROM_GFX8), ("rcp.f32", "f32 -> f32", ALL), ("rcp.f64", "f64 -> f64", ALL)]);
    row("v_rsq", by_format([
        "q = fdiv(1.0, sqrt(fpext.f64(a))); near(fptrunc.f16(q), q, 0.51)",
        "q = fdiv(1.0, sqrt(fpext.f64(flush(a)))); near(fptrunc.f32(q), q, 1.0)",
        "of_single_precision(fdiv(1.0, sqrt(a)))",
    ]), &[("rsq.f16", "f16 -> f16", FROM_GFX8), ("rsq.f32", "f32 -> f32", ALL), ("rsq.f64", "f64 -> f64", ALL)]);
    row("v_sqrt", by_format([
        "q = sqrt(fpext.f64(a)); near(fptrunc.f16(q), q, 0.51)",
        "q = sqrt(fpext.f64(flush(a))); near(fptrunc.f32(q), q, 1.0)",
        "of_single_precision(sqrt(a))",
    ]), &[("sqrt.f16", "f16 -> f16", FROM_GFX8), ("sqrt.f32", "f32 -> f32", ALL), ("sqrt.f64", "f64 -> f64", ALL)]);

    // The quotient `a` of `c` and `b`, mended where one of those is zero, infinite or a NaN.
    let mended = "n = fcanonicalize(c); m = fcanonicalize(b);
        select(or(is_fpclass(n, nan|inf|zero), is_fpclass(m, nan|inf|zero)), fdiv(n, m), copysign(a, xor(b, c)))";
    row("v_div_fixup_f16", formula(mended), &[("div.fixup.f16", "f16 f16 f16 -> f16", FROM_GFX8)]);
    // All the steps from `v_div_scale` to `v_div_fixup`, which exist to round a quotient correctly.
    row("v_div_sequence", formula("fdiv(a, b)"), &[("", "f32 f32 -> f32", SOME), ("", "f64 f64 -> f64", SOME)]);
    // The same for a square root, from the scaling of its operand on.
    row("v_sqrt_sequence", formula("sqrt(a)"), &[("", "f32 -> f32", SOME)]);

    row("v_cubeid", by_major_axis([
        "select(fcmp.olt(a, 0.0), 1.0, 0.0)", "select(fcmp.olt(b, 0.0), 3.0, 2.0)", "select(fcmp.olt(c, 0.0), 5.0, 4.0)",
    ]), &[("cubeid", OF_THREE, ALL)]);
    row("v_cubesc", by_major_axis(["select(fcmp.olt(a, 0.0), c, fneg(c))", "a", "select(fcmp.olt(c, 0.0), fneg(a), a)"]),
        &[("cubesc", OF_THREE, ALL)]);
    row("v_cubetc", by_major_axis(["fneg(b)", "select(fcmp.olt(b, 0.0), fneg(c), c)", "fneg(b)"]),
        &[("cubetc", OF_THREE, ALL)]);
    row("v_cubema", by_major_axis(["fmul(a, 2.0)", "fmul(b, 2.0)", "fmul(c, 2.0)"]), &[("cubema", OF_THREE, ALL)]);

    row("v_cvt_pkrtz", formula("concat(half_toward_zero(a), half_toward_zero(b))"), &[("cvt.pkrtz", "f32 f32 -> v2f16", ALL)]);
    row("v_cvt_off_f32_i4", formula("fmul(sitofp.f32(trunc.i4(a)), 0.0625)"), &[("cvt.off.f32.i4", "i32 -> f32", ALL)]);
}
