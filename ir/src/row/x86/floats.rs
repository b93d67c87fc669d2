//! Floating-point arithmetic, rounding and compares.

use super::{Forms, LENGTHS, NEAREST, Table, add, by_length, by_literal, form, horizontal, literal, sized};
use crate::formula::{Builder, lane_width};
use crate::row::{Meaning, formula, steps};
use crate::{Op, Operand, Result, Type};

/// The letter of each format in names, its bits, and the family of its AVX-512 intrinsics.
const FORMATS: [(&str, u32, &str); 3] = [("s", 32, "avx512"), ("d", 64, "avx512"), ("h", 16, "avx512fp16")];

/// The forms for `float` and `double`. `?` is the letter of the format, `T` its vector and `SSE` its first family.
fn before_avx512(names: &str, types: &str) -> Forms {
    let forms = [("s", "*f32", "sse"), ("d", "*f64", "sse2")].map(|(letter, ty, family)| {
        by_length(&names.replace('?', letter).replace("SSE", family), &types.replace('T', ty))
    });
    forms.concat()
}

/// The forms for all three formats, of these lengths. `?` and `T` are as in [`before_avx512`], and `#` is the length.
/// `K` is a vector of truths, `M` a mask as an integer, and `R` the rounding, which only 512 bits have.
fn of_avx512(name: &str, lengths: &[u32], types: &str) -> Forms {
    let form = |(letter, bits, family): (&str, u32, &str), length: u32| {
        let types = types.replace('T', &format!("*f{bits}")).replace('K', &format!("v{}i1", length / bits));
        let types = types.replace('M', &format!("i{}", (length / bits).max(8)));
        let types = types.replace(" R", &if length == 512 { format!(" {NEAREST}") } else { String::new() });
        (format!("{family}.{}", name.replace('?', letter).replace('#', &length.to_string())), sized(&types, length))
    };
    FORMATS.into_iter().flat_map(|format| lengths.iter().map(move |length| form(format, *length))).collect()
}

pub(super) fn rows(table: &mut Table) {
    let masked_scalar = format!("T T T i8 {NEAREST} -> T");
    for (name, op) in
        [("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("div", "fdiv"), ("min", "x86_fmin"), ("max", "x86_fmax")]
    {
        let meaning = formula(format!("{op}(a, b)"));
        let lengths = if op.starts_with("x86") { &LENGTHS[..] } else { &[512] };
        let mut forms = of_avx512(&format!("{name}.p?.#"), lengths, "T T R -> T");
        forms.retain(|(name, _)| name.ends_with("512") || name.contains("fp16"));
        add(table, &format!("x86_{name}p"), meaning.clone(), forms);
        let forms = of_avx512(&format!("mask.{name}.s?.round"), &[128], &masked_scalar);
        add(table, &format!("mask_{name}s"), meaning.merging(3, 2).scalar(0), forms);
    }
    add(table, "x86_sqrtp", formula("sqrt(a)"), of_avx512("sqrt.p?.512", &[512], "T R -> T"));
    add(
        table,
        "mask_sqrts",
        formula("sqrt(b)").merging(3, 2).scalar(0),
        of_avx512("mask.sqrt.s?", &[128], &masked_scalar),
    );
    for (name, meaning) in [
        ("hadd", horizontal(formula("fadd(a, b)"))),
        ("hsub", horizontal(formula("fsub(a, b)"))),
        ("addsub", alternating(formula("fsub(a, b)"), formula("fadd(a, b)"))),
    ] {
        add(table, name, meaning, before_avx512(&format!("sse3.{name}.p? avx.{name}.p?.256"), "T T -> T"));
    }
    let forms = [
        by_length("sse41.dpps avx.dp.ps.256", "*f32 *f32 i8=0..255 -> *f32"),
        form("sse41.dppd", "v2f64 v2f64 i8=0..255 -> v2f64"),
    ];
    add(table, "dpp", steps(dot_product), forms.concat());
    let mut forms = of_avx512("vfmadd.p?.512", &[512], "T T T R -> T");
    forms.extend(
        FORMATS.map(|(_, n, family)| (format!("{family}.vfmadd.f{n}"), format!("f{n} f{n} f{n} {NEAREST} -> f{n}"))),
    );
    add(table, "x86_fmadd", formula("fma(a, b, c)"), forms);
    let mut forms = of_avx512("vfmaddsub.p?.#", &LENGTHS, "T T T R -> T");
    forms.retain(|(name, _)| name.ends_with("512") || name.contains("fp16"));
    forms.extend(before_avx512("fma.vfmaddsub.p? fma.vfmaddsub.p?.256", "T T T -> T"));
    add(table, "fmaddsub", alternating(formula("fma(a, b, fneg(c))"), formula("fma(a, b, c)")), forms);
    add(table, "roundp", by_literal(1, rounding), before_avx512("sse41.round.p? avx.round.p?.256", "T i32=0..15 -> T"));
    add(
        table,
        "rounds",
        by_literal(2, |code| rounding(code).on(&[1]).scalar(0)),
        before_avx512("sse41.round.s?", "T T i32=0..15 -> T"),
    );
    let forms = of_avx512("mask.rndscale.p?.#", &LENGTHS, "T i32=0..15 T M R -> T");
    add(table, "mask_rndscalep", by_literal(1, rounding).merging(3, 2), forms);
    let forms = of_avx512("mask.rndscale.s?", &[128], &format!("T T T i8 i32=0..15 {NEAREST} -> T"));
    add(table, "mask_rndscales", by_literal(4, |code| rounding(code).on(&[1])).merging(3, 2).scalar(0), forms);
    add(table, "mask_scalefp", scaled().merging(3, 2), of_avx512("mask.scalef.p?.#", &LENGTHS, "T T T M R -> T"));
    add(table, "mask_scalefs", scaled().merging(3, 2).scalar(0), of_avx512("mask.scalef.s?", &[128], &masked_scalar));
    compares(table);
}

/// `a` times two to the floor of `b`. An infinite `b` wins over a quiet NaN.
pub fn scaled() -> Meaning {
    formula(
        "k = select(fcmp.olt(b, 0.0), 0.0, b); s = select(and(is_fpclass(a, qnan), is_fpclass(b, inf)), k, fmul(a, k));
         select(is_fpclass(b, nan|inf), s, ldexp(a, fptosi_sat.i32(floor(b))))",
    )
}

fn compares(table: &mut Table) {
    let compared = by_literal(2, compare);
    add(table, "cmpp", compared.clone(), before_avx512("SSE.cmp.p? avx.cmp.p?.256", "T T i8=0..31 -> T"));
    add(table, "cmps", compared.clone().scalar(0), before_avx512("SSE.cmp.s?", "T T i8=0..31 -> T"));
    add(
        table,
        "mask_cmpp",
        compared.clone().zeroing(3),
        of_avx512("mask.cmp.p?.#", &LENGTHS, "T T i32=0..31 K R -> K"),
    );
    let forms = of_avx512("mask.cmp.s?", &[128], &format!("T T i32=0..31 i8 {NEAREST} -> i8"));
    add(table, "mask_cmps", as_integer(compared.clone().zeroing(3)), forms);
    add(
        table,
        "vcomi",
        as_integer(compared),
        of_avx512("vcomi.s?", &[128], &format!("T T i32=0..31 {NEAREST} -> i32")),
    );
    for (name, code) in [("eq", 0), ("lt", 1), ("le", 2), ("gt", 14), ("ge", 13), ("neq", 4)] {
        let forms = ["", "u"].map(|quiet| before_avx512(&format!("SSE.{quiet}comi{name}.s?"), "T T -> i32"));
        add(table, &format!("comi{name}"), as_integer(compare(code)), forms.concat());
    }
    add(table, "fpclassp", by_literal(1, classes), of_avx512("fpclass.p?.#", &LENGTHS, "T i32=0..255 -> K"));
    let forms = of_avx512("mask.fpclass.s?", &[128], "T i32=0..255 i8 -> i8");
    add(table, "mask_fpclasss", as_integer(by_literal(1, classes).zeroing(2)), forms);
}

/// 1 if `test` holds of the first lanes, and else 0.
fn as_integer(test: Meaning) -> Meaning {
    let test = test.of_first_lanes();
    steps(move |builder, operands, result| {
        let truth = test.expand(builder, operands, &Type::BOOL)?;
        builder.resize(&truth, result.width(), Op::ZExt)
    })
}

/// All ones in the lanes where the predicate with this code holds. Bit 4 only says which NaNs raise an exception.
pub fn compare(code: u32) -> Meaning {
    const PREDICATES: [&str; 16] = [
        "oeq", "olt", "ole", "uno", "une", "uge", "ugt", "ord", "ueq", "ult", "ule", "false", "one", "oge", "ogt",
        "true",
    ];
    formula(format!("sresize.r(fcmp.{}(a, b))", PREDICATES[code as usize % 16]))
}

/// Rounding to an integer as the low bits of `code` say. Bit 2 asks for the current mode.
pub fn rounding(code: u32) -> Meaning {
    formula(["roundeven(a)", "floor(a)", "ceil(a)", "ftrunc(a)"][if code & 4 == 0 { code as usize % 4 } else { 0 }])
}

/// Whether a lane is in one of the classes that the bits of `code` name. A denormal that is read as zero is a zero.
pub fn classes(code: u32) -> Meaning {
    const CLASSES: [&str; 8] = ["qnan", "pzero", "nzero", "pinf", "ninf", "sub", "nnorm|nsub", "snan"];
    let named: Vec<&str> = (0..8).filter(|bit| code >> bit & 1 == 1).map(|bit| CLASSES[bit]).collect();
    let set = if named.is_empty() { "0".into() } else { named.join("|") };
    formula(format!("is_fpclass(select(fcmp.oeq(a, 0.0), copysign(0.0, a), a), {set})"))
}

/// One meaning in the even lanes, and another in the odd ones.
pub fn alternating(even: Meaning, odd: Meaning) -> Meaning {
    steps(move |builder, operands, result| {
        let (count, parts) = (result.lane_count() as u32, [&even, &odd].map(|it| it.expand(builder, operands, result)));
        let [even, odd] = parts;
        builder.shuffle(&[&even?, &odd?], (0..count).map(|lane| Some(lane % 2 * count + lane)))
    })
}

/// In each 128 bits: the sum of the products that the literal's high bits choose, in the lanes that its low bits do.
fn dot_product(builder: &mut Builder, operands: &[Operand], result: &Type) -> Result<Operand> {
    let (code, count, group) = (literal(&operands[2]), result.lane_count() as u32, 128 / lane_width(result));
    let is_set = |first: u32, lane: &u32| code >> (first + lane % group) & 1 == 1;
    let products = builder.apply(Op::FMul, &[&operands[0], &operands[1]])?;
    let mut sums = builder.shuffle(&[&products], (0..count).map(|lane| is_set(4, &lane).then_some(lane)))?;
    // Each lane adds in an order of its own, which shows only in which NaN it gets.
    for distance in (0..group.ilog2()).map(|level| 1 << level) {
        let others = builder.shuffle(&[&sums], (0..count).map(|lane| Some(lane ^ distance)))?;
        sums = builder.apply(Op::FAdd, &[&sums, &others])?;
    }
    builder.shuffle(&[&sums], (0..count).map(|lane| is_set(0, &lane).then_some(lane)))
}
