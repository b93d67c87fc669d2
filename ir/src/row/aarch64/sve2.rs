//! SVE's arithmetic without a predicate, most of which came with SVE2. A name that ends in `b` or `t` takes or makes
//! the even (bottom) or the odd (top) lanes.

use super::arithmetic::{
    after, by_literal, dot, lanewise, literal, matrix_product, of, polynomial, widening_fma, with_sign,
};
use super::forms::scalable::{FLOATS, FROM_16, FROM_32, INTS};
use super::forms::sve;
use super::neon::{turned, used_part};
use super::sve::{by_angle, complex_product};
use crate::formula::{Builder, lane_width, number};
use crate::row::{Meaning, Table, formula, steps};
use crate::{Operand, Type};

const HALVES: [(char, &str); 2] = [('b', "even"), ('t', "odd")];

/// The operand after `place` is a literal. It picks a group of `size` lanes in each 128 bits of the one at `place`.
fn indexed(place: usize, size: u32, meaning: Meaning) -> Meaning {
    let picked = move |builder: &mut Builder, operands: &[Operand]| {
        let (ty, first) = (builder.ty(&operands[place]), size * literal(&operands[place + 1]));
        let each = 128 / lane_width(&ty);
        let places = (0..ty.lane_count() as u32).map(|lane| Some(lane / each * each + first + lane % size));
        Ok([&operands[..place], &[builder.shuffle(&[&operands[place]], places)?], &operands[place + 2..]].concat())
    };
    after(picked, meaning)
}

/// `combine` of the first operand and the meaning of the others.
fn accumulating(combine: &str, meaning: Meaning) -> Meaning {
    let combine = lanewise(combine);
    steps(move |builder, operands, result| {
        let value = meaning.expand(builder, &operands[1..], result)?;
        combine.expand(builder, &[operands[0].clone(), value], result)
    })
}

/// The narrow lanes go to the even places, with zeros between; or to the odd ones of the first operand.
fn narrowing(is_top: bool, meaning: Meaning) -> Meaning {
    let (top, bottom) = (formula("interleave(even(a), b)"), formula("interleave(b, a)"));
    steps(move |builder, operands, result| {
        let half = Type::Vector(result.lane_count() as u32 / 2, result.element().expect("it is a vector"));
        let value = meaning.expand(builder, &operands[usize::from(is_top)..], &half)?;
        match is_top {
            true => top.expand(builder, &[operands[0].clone(), value], result),
            false => bottom.expand(builder, &[number(&half, 0), value], result),
        }
    })
}

pub(super) fn rows(table: &mut Table) {
    for name in ["sqdmulh", "sqrdmulh"] {
        sve(table, name, lanewise(name)).each(INTS, ".X: X X -> X");
    }
    for name in ["sqadd", "uqadd", "sqsub", "uqsub", "frecps", "frsqrts"] {
        let shapes = if name.starts_with('f') { FLOATS } else { INTS };
        sve(table, &format!("{name}.x"), lanewise(name)).each(shapes, ".X: X X -> X");
    }
    for name in "bcax eor3 bsl bsl1n bsl2n nbsl saba uaba sclamp uclamp sqrdmlah sqrdmlsh".split(' ') {
        sve(table, name, lanewise(name)).each(INTS, ".X: X X X -> X");
    }
    sve(table, "pmul", polynomial(1)).each("nxv16i8", ".X: X X -> X");
    sve(table, "eorbt", formula("interleave(xor(even(b), odd(c)), odd(a))")).each(INTS, ".X: X X X -> X");
    sve(table, "eortb", formula("interleave(even(a), xor(odd(b), even(c)))")).each(INTS, ".X: X X X -> X");
    sve(table, "sli", by_literal(lanewise("sli"))).each(INTS, ".X: X X i32=0..M -> X");
    let right_shifts = [("ssra", "asr"), ("usra", "lsr"), ("srsra", "srshr"), ("ursra", "urshr")];
    let sums = right_shifts.map(|(name, shift)| (name, accumulating("add", lanewise(shift))));
    for (name, meaning) in sums.into_iter().chain(["sri", "xar"].map(|name| (name, lanewise(name)))) {
        sve(table, name, by_literal(meaning)).each(INTS, ".X: X X i32=1..B -> X");
    }
    for name in "mul sqdmulh sqrdmulh fmul mla mls sqrdmlah sqrdmlsh fmla fmls".split(' ') {
        let (place, pattern) = match name.contains("mul") {
            true => (1, ".X: X X i32=0..K -> X"),
            false => (2, ".X: X X X i32=0..K -> X"),
        };
        let shapes = if name.starts_with('f') { FLOATS } else { FROM_16 };
        sve(table, &format!("{name}.lane"), indexed(place, 1, lanewise(name))).each(shapes, pattern);
    }
    widening(table);
    narrowed(table);
    products(table);
}

fn widening(table: &mut Table) {
    for (letter, half) in HALVES {
        let halves = |meaning| of(format!("{half}(a); {half}(b)"), meaning);
        let mut product = |name: &str, meaning: Meaning, operands: &str| {
            let name = format!("{name}{letter}");
            let (place, is_float) = (operands.split(' ').count() - 1, name.starts_with('f'));
            sve(table, &name, meaning.clone())
                .each(if is_float { "nxv4f32" } else { FROM_16 }, &format!(".X: {operands} -> X"));
            sve(table, &format!("{name}.lane"), indexed(place, 1, meaning))
                .each(if is_float { "nxv4f32" } else { "nxv4i32" }, &format!(".X: {operands} i32=0..7 -> X"))
                .each(if is_float { "" } else { "nxv2i64" }, &format!(".X: {operands} i32=0..3 -> X"));
        };
        for (stem, add, subtract) in [("s", "add", "sub"), ("u", "add", "sub"), ("sqd", "sqadd", "sqsub")] {
            let long = halves(lanewise(&format!("{stem}mull")));
            product(&format!("{stem}mull"), long.clone(), "H H");
            product(&format!("{stem}mlal"), accumulating(add, long.clone()), "X H H");
            product(&format!("{stem}mlsl"), accumulating(subtract, long), "X H H");
        }
        for name in ["fmlal", "fmlsl"] {
            product(name, widening_fma(half, name == "fmlsl"), "X H H");
        }
        for sign in ['s', 'u'] {
            for stem in ["addl", "subl", "abdl"] {
                sve(table, &format!("{sign}{stem}{letter}"), halves(lanewise(&format!("{sign}{stem}"))))
                    .each(FROM_16, ".X: H H -> X");
            }
            let difference = halves(lanewise(&format!("{sign}abdl")));
            sve(table, &format!("{sign}abal{letter}"), accumulating("add", difference)).each(FROM_16, ".X: X H H -> X");
            for stem in ["add", "sub"] {
                let meaning = formula(with_sign(&format!("{stem}(a, ?ext.wide({half}(b)))"), sign));
                sve(table, &format!("{sign}{stem}w{letter}"), meaning).each(FROM_16, ".X: X H -> X");
            }
            let shifted = formula(with_sign(&format!("shl(?ext.wide({half}(a)), zext.wide({half}(b)))"), sign));
            sve(table, &format!("{sign}shll{letter}"), by_literal(shifted))
                .each("nxv16i8 nxv8i16 nxv4i32", ".D: X i32=0..M -> D");
        }
    }
    for (name, stem, halves) in [
        ("saddlbt", "saddl", "even(a); odd(b)"),
        ("ssublbt", "ssubl", "even(a); odd(b)"),
        ("ssubltb", "ssubl", "odd(a); even(b)"),
    ] {
        sve(table, name, of(halves, lanewise(stem))).each(FROM_16, ".X: H H -> X");
    }
}

fn narrowed(table: &mut Table) {
    let kinds = [
        ("addhn subhn raddhn rsubhn", "X X"),
        ("sqxtn uqxtn sqxtun", "X"),
        ("shrn rshrn sqshrn uqshrn sqshrun sqrshrn uqrshrn sqrshrun", "X i32=1..N"),
    ];
    for (names, operands) in kinds {
        for name in names.split(' ') {
            let meaning = if operands.contains('=') { by_literal(lanewise(name)) } else { lanewise(name) };
            sve(table, &format!("{name}b"), narrowing(false, meaning.clone()))
                .each(FROM_16, &format!(".X: {operands} -> H"));
            sve(table, &format!("{name}t"), narrowing(true, meaning)).each(FROM_16, &format!(".X: H {operands} -> H"));
        }
    }
}

/// Each lane of `a` gains two products of complex numbers: their real parts, or at odd angles their imaginary ones.
fn complex_dot(quarters: u32) -> Meaning {
    let (with_real, with_imaginary) = if quarters.is_multiple_of(2) { ("even", "odd") } else { ("odd", "even") };
    let combine = if quarters == 0 || quarters == 3 { "sub" } else { "add" };
    formula(format!(
        "x = sext.a(b); y = sext.a(c); p = {combine}(mul(even(x), {with_real}(y)), mul(odd(x), {with_imaginary}(y)));
         add(a, add(even(p), odd(p)))"
    ))
}

fn products(table: &mut Table) {
    const ANGLE: &str = "i32=0,90,180,270";
    for name in ["sdot", "udot", "usdot", "sudot"] {
        let is_mixed = name.len() > 4;
        if name != "sudot" {
            sve(table, name, dot(name)).each(if is_mixed { "nxv4i32" } else { FROM_32 }, ".X: X Q Q -> X");
        }
        sve(table, &format!("{name}.lane"), indexed(2, 4, dot(name)))
            .each(if is_mixed { "nxv4i32" } else { FROM_32 }, ".X: X Q Q i32=0..K -> X");
    }
    for name in ["smmla", "ummla", "usmmla"] {
        sve(table, name, matrix_product(name)).each("nxv4i32", ".X: X Q Q -> X");
    }
    sve(table, "cdot", by_angle(complex_dot)).each(FROM_32, &format!(".X: X Q Q {ANGLE} -> X"));
    sve(table, "cdot.lane", indexed(2, 4, by_angle(complex_dot)))
        .each(FROM_32, &format!(".X: X Q Q i32=0..K {ANGLE} -> X"));
    let sum = by_angle(|quarters| formula(format!("add(a, {})", turned(quarters, "b", "sub(0, "))));
    sve(table, "cadd.x", sum).each(INTS, ".X: X X i32=90,270 -> X");
    let product = by_angle(|quarters| {
        formula(format!("add(a, mul({}, {}))", used_part(quarters, "b"), turned(quarters, "c", "sub(0, ")))
    });
    sve(table, "cmla.x", product.clone()).each(INTS, &format!(".X: X X X {ANGLE} -> X"));
    for (name, meaning, [short, long]) in [
        ("cmla.lane.x", product, ["nxv8i16", "nxv4i32"]),
        ("fcmla.lane", by_angle(complex_product), ["nxv8f16", "nxv4f32"]),
    ] {
        sve(table, name, indexed(2, 2, meaning))
            .each(short, &format!(".X: X X X i32=0..3 {ANGLE} -> X"))
            .each(long, &format!(".X: X X X i32=0..1 {ANGLE} -> X"));
    }
}
