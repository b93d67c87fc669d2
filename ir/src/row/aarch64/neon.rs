//! NEON's intrinsics on registers.

use super::arithmetic::{
    after, by_literal, dot, in_pairs, lanewise, literal, matrix_product, of, polynomial, shift, widening_fma, with_sign,
};
use super::forms::row;
use crate::formula::{Builder, lane_width};
use crate::row::{Meaning, Table, formula, steps};
use crate::{Operand, Type};

const INTS: &str = "v8i8 v16i8 v4i16 v8i16 v2i32 v4i32 v1i64 v2i64";
const INTS_AND_SCALARS: &str = "v8i8 v16i8 v4i16 v8i16 v2i32 v4i32 v1i64 v2i64 i32 i64";
const INTS_AND_LONG: &str = "v8i8 v16i8 v4i16 v8i16 v2i32 v4i32 v1i64 v2i64 i64";
const SHORT_INTS: &str = "v8i8 v16i8 v4i16 v8i16 v2i32 v4i32";
const FRACTIONS: &str = "v4i16 v8i16 v2i32 v4i32 i32";
/// Those whose lanes can be made twice as wide.
const NARROW: &str = "v8i8 v4i16 v2i32";
const FLOATS: &str = "v4f16 v8f16 v2f32 v4f32 v2f64";
const FLOATS_AND_SCALARS: &str = "v4f16 v8f16 v2f32 v4f32 v2f64 f16 f32 f64";

const UNARY: &str = ".X: X -> X";
const BINARY: &str = ".X: X X -> X";
const TERNARY: &str = ".X: X X X -> X";

/// Names, shapes and pattern of the rows whose meaning is the formula of that name.
const LANEWISE: &[(&str, &str, &str)] = &[
    ("smax smin umax umin sabd uabd shadd uhadd srhadd urhadd shsub uhsub", SHORT_INTS, BINARY),
    ("sqadd uqadd sqsub uqsub suqadd usqadd", INTS_AND_SCALARS, BINARY),
    ("sqabs sqneg", INTS_AND_SCALARS, UNARY),
    ("abs", INTS_AND_LONG, UNARY),
    ("cls", SHORT_INTS, UNARY),
    ("sqdmulh sqrdmulh", FRACTIONS, BINARY),
    ("sqrdmlah sqrdmlsh", FRACTIONS, TERNARY),
    ("sqshlu", INTS_AND_SCALARS, ".X: X X=0..M -> X"),
    ("smull umull", NARROW, ".W: X X -> W"),
    ("sqdmull", "v4i16 v2i32", ".W: X X -> W"),
    ("saddlp uaddlp", SHORT_INTS, ".D.X: X -> D"),
    ("addhn subhn raddhn rsubhn", NARROW, ".X: W W -> X"),
    ("sqxtn uqxtn sqxtun", NARROW, ".X: W -> X"),
    ("fabd", FLOATS, BINARY),
    ("fmulx frecps frsqrts", FLOATS_AND_SCALARS, BINARY),
];

fn neon(name: &str) -> String {
    format!("neon.{name}")
}

pub(super) fn rows(table: &mut Table) {
    for (names, shapes, pattern) in LANEWISE {
        names.split(' ').for_each(|name| _ = row(table, &neon(name), lanewise(name)).each(shapes, pattern));
    }
    shifts(table);
    products(table);
    across_lanes(table);
    floats(table);
    for name in ["sqxtn", "uqxtn", "sqxtun"] {
        row(table, &format!("neon.scalar.{name}"), lanewise(name)).each("i32", ".X.W: W -> X");
    }
    for name in ["eor3s", "eor3u", "bcaxs", "bcaxu"] {
        row(table, &format!("crypto.{name}"), lanewise(&name[..4])).each("v16i8 v8i16 v4i32 v2i64", TERNARY);
    }
    row(table, "crypto.rax1", lanewise("rax1")).only("v2i64 v2i64 -> v2i64");
    row(table, "crypto.xar", by_literal(lanewise("xar"))).only("v2i64 v2i64 i64=0..63 -> v2i64");
}

fn shifts(table: &mut Table) {
    for name in ["sshl", "ushl", "srshl", "urshl", "sqshl", "uqshl", "sqrshl", "uqrshl"] {
        let shapes = if name.contains('q') { INTS_AND_SCALARS } else { INTS_AND_LONG };
        row(table, &neon(name), shift(name, "sresize.a(resize.i8(b))")).each(shapes, BINARY);
    }
    for name in ["rshrn", "sqshrn", "uqshrn", "sqshrun", "sqrshrn", "uqrshrn", "sqrshrun"] {
        let shapes = if name == "rshrn" { NARROW } else { "v8i8 v4i16 v2i32 i32" };
        row(table, &neon(name), by_literal(lanewise(name))).each(shapes, ".X: W i32=1..B -> X");
    }
    row(table, "neon.vsli", by_literal(lanewise("sli"))).each(INTS, ".X: X X i32=0..M -> X");
    row(table, "neon.vsri", by_literal(lanewise("sri"))).each(INTS, ".X: X X i32=1..B -> X");
}

fn products(table: &mut Table) {
    row(table, "neon.pmul", polynomial(1)).each("v8i8 v16i8", BINARY);
    row(table, "neon.pmull", polynomial(2)).each("v8i8", ".W: X X -> W");
    row(table, "neon.pmull64", polynomial(2)).only("i64 i64 -> v16i8");
    row(table, "neon.sqdmulls.scalar", lanewise("sqdmull")).only("i32 i32 -> i64");
    for name in ["sqdmulh", "sqrdmulh"] {
        let picked = |builder: &mut Builder, operands: &[Operand]| {
            let lane = builder.lane(&operands[1], literal(&operands[2]))?;
            Ok(vec![operands[0].clone(), builder.splat(&lane, &builder.ty(&operands[0]))?])
        };
        row(table, &format!("neon.{name}.lane"), after(picked, lanewise(name)))
            .each("v4i16 v8i16", ".X.v4i16: X v4i16 i32=0..3 -> X")
            .each("v2i32 v4i32", ".X.v2i32: X v2i32 i32=0..1 -> X");
        row(table, &format!("neon.{name}.laneq"), after(picked, lanewise(name)))
            .each("v4i16 v8i16", ".X.v8i16: X v8i16 i32=0..7 -> X")
            .each("v2i32 v4i32", ".X.v4i32: X v4i32 i32=0..3 -> X");
    }
    for signs in ["s", "u", "us"] {
        let [dots, matrices] = ["dot", "mmla"].map(|name| format!("{signs}{name}"));
        row(table, &neon(&dots), dot(&dots)).each("v2i32 v4i32", ".X.Q: X Q Q -> X");
        row(table, &neon(&matrices), matrix_product(&matrices)).each("v4i32", ".X.Q: X Q Q -> X");
    }
}

/// A reduction whose result may be wider than what the instruction makes. Unless `has_zeros`, LLVM counts on nothing
/// above that.
fn reduction(text: String, has_zeros: bool) -> Meaning {
    let reduced = formula(text);
    steps(move |builder, operands, result| {
        let value = reduced.expand(builder, operands, result)?;
        match result.width() - builder.ty(&value).width() {
            0 => Ok(value),
            _ if has_zeros => builder.resize(&value, result.width(), crate::Op::ZExt),
            above => builder.garbage(above).and_then(|above| builder.join(&[value, above], result)),
        }
    })
}

fn across_lanes(table: &mut Table) {
    for name in ["add", "smax", "smin", "umax", "umin", "fadd", "fmax", "fmin", "fmaxnm", "fminnm"] {
        let shapes = if name.starts_with('f') { FLOATS } else { SHORT_INTS };
        row(table, &format!("neon.{name}p"), of("even(a, b); odd(a, b)", lanewise(name)))
            .each(shapes, BINARY)
            .each(if name == "add" { "v2i64" } else { "" }, BINARY);
    }
    for name in ["saddv", "uaddv", "smaxv", "sminv", "umaxv", "uminv"] {
        let operation = if name.contains("add") { "add" } else { &name[..4] };
        row(table, &neon(name), reduction(format!("reduce_{operation}(a)"), operation.starts_with('u')))
            .each(SHORT_INTS, ".i32.X: X -> i32")
            .each(if operation == "add" { "v2i64" } else { "" }, ".i64.X: X -> i64");
    }
    for sign in ['s', 'u'] {
        row(table, &format!("neon.{sign}addlv"), reduction(with_sign("reduce_add(?ext.wide(a))", sign), sign == 'u'))
            .each("v8i8 v16i8 v4i16 v8i16", ".i32.X: X -> i32")
            .each("v2i32 v4i32", ".i64.X: X -> i64");
    }
    for name in ["fadd", "fmax", "fmin", "fmaxnm", "fminnm"] {
        let shapes = if name == "fadd" { "v2f32 v4f32 v2f64" } else { FLOATS };
        row(table, &format!("neon.{name}v"), in_pairs(name)).each(shapes, ".E.X: X -> E");
    }
}

/// A conversion between a float and a number with `operands[1]` bits after its point. Halves go through doubles, in
/// which the scaling is exact. Unlike a conversion between floats, it flushes them under FZ16.
fn fixed_point(to_float: bool, sign: char) -> Meaning {
    steps(move |builder, operands, result| {
        let float: Type = if to_float { result.clone() } else { builder.ty(&operands[0]) };
        let scale = format!("{:.1}", 2f64.powi(literal(&operands[1]) as i32));
        let text = match (to_float, lane_width(&float)) {
            (true, 16) => format!("fcanonicalize(fptrunc.r(fdiv(?itofp.f64(a), {scale})))"),
            (true, _) => format!("fdiv(?itofp.r(a), {scale})"),
            (false, 16) => format!("fpto?i_sat.r(fmul(fpext.f64(fcanonicalize(a)), {scale}))"),
            (false, _) => format!("fpto?i_sat.r(fmul(a, {scale}))"),
        };
        formula(with_sign(&text, sign)).expand(builder, operands, result)
    })
}

/// Each pair of lanes is a complex number. This gives `b` times i to the power `quarters`.
pub(super) fn turned(quarters: u32, value: &str, negate: &str) -> String {
    let (real, imaginary) = (format!("even({value})"), format!("odd({value})"));
    match quarters % 4 {
        0 => value.into(),
        1 => format!("interleave({negate}{imaginary}), {real})"),
        2 => format!("{negate}{value})"),
        _ => format!("interleave({imaginary}, {negate}{real}))"),
    }
}

/// The part of each complex number in `value` that a multiplication at this angle uses, in both of its lanes.
pub(super) fn used_part(quarters: u32, value: &str) -> String {
    let part = if quarters.is_multiple_of(2) { "even" } else { "odd" };
    format!("interleave({part}({value}), {part}({value}))")
}

fn floats(table: &mut Table) {
    row(table, "neon.fcvtxn", lanewise("fcvtxn")).each("v2f32", ".X.W: W -> X");
    row(table, "sisd.fcvtxn", lanewise("fcvtxn")).only("f64 -> f32");
    row(table, "sisd.fabd", lanewise("fabd")).each("f16 f32 f64", BINARY);
    for name in ["facge", "facgt"] {
        row(table, &neon(name), formula(format!("sext.r(fcmp.o{}(fabs(a), fabs(b)))", &name[3..])))
            .each("v4f16 v8f16 v2f32 v4f32 v2f64 f32 f64", ".I.X: X X -> I");
    }
    for sign in ['s', 'u'] {
        for rounding in ['a', 'm', 'n', 'p', 'z'] {
            let name = format!("fcvt{rounding}{sign}");
            row(table, &neon(&name), lanewise(&name))
                .each("v4f16 v8f16 v2f32 v4f32 v1f64 v2f64", ".I.X: X -> I")
                .each("f16 f32 f64", ".i32.X: X -> i32")
                .each("f16 f32 f64", ".i64.X: X -> i64");
        }
        let shapes = "v4f16 v8f16 v2f32 v4f32 v1f64 v2f64 f32 f64";
        row(table, &format!("neon.vcvtfp2fx{sign}"), fixed_point(false, sign)).each(shapes, ".I.X: X i32=1..B -> I");
        row(table, &format!("neon.vcvtfx{sign}2fp"), fixed_point(true, sign)).each(shapes, ".X.I: I i32=1..B -> X");
    }
    for name in ["fmlal", "fmlsl"] {
        for (suffix, half) in [("", "low_half"), ("2", "high_half")] {
            let meaning = widening_fma(half, name == "fmlsl");
            row(table, &format!("neon.{name}{suffix}"), meaning).each("v2f32 v4f32", ".X.H: X H H -> X");
        }
    }
    row(table, "neon.vcvtfp2hf", formula("fptrunc.f16(a)")).only("v4f32 -> v4i16");
    row(table, "neon.vcvthf2fp", formula("fpext.f32(a)")).only("v4i16 -> v4f32");
    for quarters in 0..4 {
        let (angle, turned) = (90 * quarters, |value| turned(quarters, value, "fneg("));
        let product = format!("fma({}, {}, a)", used_part(quarters, "b"), turned("c"));
        row(table, &format!("neon.vcmla.rot{angle}"), formula(product)).each(FLOATS, TERNARY);
        if quarters % 2 == 1 {
            row(table, &format!("neon.vcadd.rot{angle}"), formula(format!("fadd(a, {})", turned("b"))))
                .each(FLOATS, BINARY);
        }
    }
}
