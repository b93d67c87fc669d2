//! Logic, bit fields, tests, and arithmetic without carries.

use super::{Table, add, by_length, by_literal, form, literal};
use crate::formula::{Builder, lane_width, number, undef};
use crate::row::{Meaning, formula, steps};
use crate::{Op, Operand, Result, Scalar, Type};

pub(super) fn rows(table: &mut Table) {
    let tables = [("d", 32), ("q", 64)].map(|(size, bits)| {
        by_length(&format!("avx512.pternlog.{size}.#"), &format!("*i{bits} *i{bits} *i{bits} i32=0..255 -> *i{bits}"))
    });
    add(table, "pternlog", ternary_logic(), tables.concat());
    let signs = steps(|builder, operands, result| {
        let negative = formula("icmp.slt(a, 0)").expand(builder, operands, result)?;
        let bits = builder.reinterpret(&negative, &Type::int(builder.ty(&negative).width()))?;
        builder.resize(&bits, 32, Op::ZExt)
    });
    let forms = [
        ("sse2.pmovmskb.128 avx2.pmovmskb", "i8"),
        ("sse.movmsk.ps avx.movmsk.ps.256", "f32"),
        ("sse2.movmsk.pd avx.movmsk.pd.256", "f64"),
    ];
    add(
        table,
        "movmsk",
        signs,
        forms.into_iter().flat_map(|(names, lane)| by_length(names, &format!("*{lane} -> i32"))),
    );
    let forms = [by_length("avx512.conflict.d.#", "*i32 -> *i32"), by_length("avx512.conflict.q.#", "*i64 -> *i64")];
    add(table, "pconflict", steps(|builder, operands, _| conflicts(builder, &operands[0])), forms.concat());
    let masks = [("b", 8), ("w", 16), ("d", 32), ("q", 64)];
    let sum = steps(|builder, operands, result| {
        let [a, b] = [0, 1].map(|place| builder.reinterpret(&operands[place], &Type::int(result.width())));
        builder.apply(Op::Add, &[&a?, &b?])
    });
    add(table, "kadd", sum, masks.map(|(size, n)| (format!("avx512.kadd.{size}"), format!("v{n}i1 v{n}i1 -> v{n}i1"))));
    for (kind, truth) in [("z", "z"), ("c", "k"), ("nzc", "not(or(z, k))")] {
        let test = |is_clear: &str| {
            let flags = format!(
                "z = icmp.{is_clear}(reduce_or(and(a, b)), 0); k = icmp.{is_clear}(reduce_or(and(not(a), b)), 0)"
            );
            formula(format!("{flags}; zext.i32({truth})"))
        };
        let mut forms = by_length(&format!("sse41.ptest{kind} avx.ptest{kind}.256"), "*i64 *i64 -> i32");
        let of_masks = masks.map(|(size, n)| (format!("avx512.ktest{kind}.{size}"), format!("v{n}i1 v{n}i1 -> i32")));
        forms.extend(of_masks.into_iter().filter(|_| kind != "nzc"));
        add(table, &format!("ptest{kind}"), test("eq"), forms);
        let forms = [("ps", 32), ("pd", 64)].map(|(size, bits)| {
            by_length(
                &format!("avx.vtest{kind}.{size} avx.vtest{kind}.{size}.256"),
                &format!("*f{bits} *f{bits} -> i32"),
            )
        });
        add(table, &format!("vtest{kind}"), test("sge"), forms.concat());
    }
    fields(table);
    without_carries(table);
}

/// The function of three operands whose truth table is the fourth.
pub fn ternary_logic() -> Meaning {
    /// The formula for a table over `names`, of which the first selects its upper half.
    fn text(table: u32, names: &[&str]) -> String {
        let Some((name, rest)) = names.split_first() else { return if table & 1 == 0 { "0" } else { "-1" }.into() };
        let [on, off] = [table >> (1 << rest.len()), table].map(|half| text(half, rest));
        match (&on[..], &off[..]) {
            _ if on == off => on,
            ("-1", "0") => (*name).into(),
            ("0", "-1") => format!("not({name})"),
            (_, "0") => format!("and({name}, {on})"),
            ("0", _) => format!("and(not({name}), {off})"),
            ("-1", _) => format!("or({name}, {off})"),
            (_, "-1") => format!("or(not({name}), {on})"),
            _ => format!("blend({name}, {on}, {off})"),
        }
    }
    by_literal(3, |table| formula(text(table, &["a", "b", "c"])))
}

/// For each lane, the set of earlier ones that equal it.
fn conflicts(builder: &mut Builder, vector: &Operand) -> Result<Operand> {
    let (lanes, equal) = (builder.lanes(vector)?, formula("icmp.eq(a, b)"));
    let width = lane_width(&builder.ty(vector));
    let mut sets = Vec::new();
    for (index, lane) in lanes.iter().enumerate() {
        let bits =
            lanes[..index].iter().map(|other| equal.expand(builder, &[lane.clone(), other.clone()], &Type::BOOL));
        let mut bits = bits.collect::<Result<Vec<_>>>()?;
        bits.push(number(&Type::int(width - index as u32), 0));
        sets.push(builder.join(&bits, &Type::int(width))?);
    }
    builder.vector_of(sets)
}

/// Starts from zero, and applies `step` for each bit of the second operand, from the top. There `a` and `e` are the
/// operands, `b` is the value so far, `c` the bit and `d` its number.
fn for_each_bit(step: &'static str) -> Meaning {
    let step = formula(step);
    steps(move |builder, operands, result| {
        (0..result.width()).rev().try_fold(number(result, 0), |so_far, bit| {
            let is_set = builder.slice(&operands[1], bit, &Type::BOOL)?;
            let args = [operands[0].clone(), so_far, is_set, number(result, bit.into()), operands[1].clone()];
            step.expand(builder, &args, result)
        })
    })
}

fn fields(table: &mut Table) {
    let forms = |stem: &str| [32, 64].map(|bits| (format!("{stem}{bits}"), format!("i{bits} i{bits} -> i{bits}")));
    let field = formula("s = and(b, 255); and(select(icmp.ult(s, w), lshr(a, s), 0), low_mask(and(lshr(b, 8), 255)))");
    add(table, "bextr", field.clone(), forms("bmi.bextr."));
    add(table, "bextri", field, [32, 64].map(|n| (format!("tbm.bextri.u{n}"), format!("i{n} i{n}=0..65535 -> i{n}"))));
    add(table, "bzhi", formula("and(a, low_mask(and(b, 255)))"), forms("bmi.bzhi."));
    add(table, "pext", for_each_bit("select(c, or(shl(b, 1), and(lshr(a, d), 1)), b)"), forms("bmi.pext."));
    let deposit = "select(c, or(b, shl(and(lshr(a, ctpop(and(e, low_mask(d)))), 1), d)), b)";
    add(table, "pdep", for_each_bit(deposit), forms("bmi.pdep."));
    let rotated = steps(|builder, operands, result| {
        let words = builder.reinterpret(&operands[1], &Type::Vector(result.width() / 64, Scalar::Int(64)))?;
        let words = builder.shuffle(&[&words], (0..result.lane_count() as u32).map(|byte| Some(byte / 8)))?;
        formula("trunc.a(fshr(b, b, zext.i64(a)))").expand(builder, &[operands[0].clone(), words], result)
    });
    add(table, "pmultishift", rotated, by_length("avx512.pmultishift.qb.#", "*i8 *i8 -> *i8"));
    let (extract, insert) = ("and(lshr(a, i), m)", "blend(shl(m, i), shl(b, i), a)");
    for (name, types, [length, index], text) in [
        ("extrq", "v2i64 v16i8", [(1, 0), (1, 8)], extract),
        ("extrqi", "v2i64 i8=0..255 i8=0..255", [(1, 0), (2, 0)], extract),
        ("insertq", "v2i64 v2i64", [(1, 64), (1, 72)], insert),
        ("insertqi", "v2i64 v2i64 i8=0..255 i8=0..255", [(2, 0), (3, 0)], insert),
    ] {
        // The upper half is undefined, and so is a field that reaches past the lower.
        let sizes = "n = add(zext.a(sub(c, 1)), 1); i = zext.a(d); m = low_mask(n)";
        let low_half = formula(format!("{sizes}; select(icmp.ule(add(n, i), 64), {text}, e)"));
        let meaning = steps(move |builder, operands, _| {
            let [length, index] =
                [length, index].map(|(place, low)| builder.slice(&operands[place], low, &Type::int(6)));
            let (half, [a, b]) = (Type::int(64), [0, 1].map(|place| builder.lane(&operands[place], 0)));
            let low = low_half.expand(builder, &[a?, b?, length?, index?, undef(&half)], &half)?;
            builder.vector_of(vec![low, undef(&half)])
        });
        add(table, name, meaning, form(format!("sse4a.{name}"), format!("{types} -> v2i64")));
    }
}

fn without_carries(table: &mut Table) {
    let product = for_each_bit("xor(b, and(shl(a, d), sext.a(c)))");
    let halves = steps(move |builder, operands, result| {
        let (code, mut products) = (literal(&operands[2]), Vec::new());
        for start in (0..result.lane_count() as u32).step_by(2) {
            let [a, b] = [0, 1].map(|side| {
                let half = builder.lane(&operands[side], start + (code >> (4 * side) & 1))?;
                builder.resize(&half, 128, Op::ZExt)
            });
            products.push(product.expand(builder, &[a?, b?], &Type::int(128))?);
        }
        builder.join(&products, result)
    });
    add(table, "pclmulqdq", halves, by_length("pclmulqdq pclmulqdq.#", "*i64 *i64 i8=0..255 -> *i64"));
    let doubling = |bit| format!("p = xor(xor(shl(p, 1), and(ashr(p, 7), 27)), and(a, ashr(shl(b, {bit}), 7)));");
    let in_field = format!("p = and(a, ashr(b, 7)); {} p", (1..8).map(doubling).collect::<String>());
    add(table, "gf2p8mulb", formula(in_field), by_length("vgf2p8mulb.#", "*i8 *i8 -> *i8"));
    let next = formula(
        "p = and(a, b); q = xor(p, lshr(p, 4)); r = xor(q, lshr(q, 2)); or(shl(c, 1), and(xor(r, lshr(r, 1)), 1))",
    );
    let affine = steps(move |builder, operands, result| {
        let bits = (0..8).try_fold(number(result, 0), |bits, row| {
            let row = builder
                .shuffle(&[&operands[1]], (0..result.lane_count() as u32).map(|byte| Some(byte / 8 * 8 + row)))?;
            next.expand(builder, &[operands[0].clone(), row, bits], result)
        })?;
        builder.apply(Op::Xor, &[&bits, &number(result, literal(&operands[2]).into())])
    });
    add(table, "gf2p8affine", affine, by_length("vgf2p8affineqb.#", "*i8 *i8 i8=0..255 -> *i8"));
    let shift = formula("xor(lshr(a, 1), and(sext.a(trunc.i1(xor(a, resize.a(b)))), 2197175160))");
    let remainder = steps(move |builder, operands, result| {
        let start = builder.resize(&operands[0], 32, Op::ZExt)?;
        let end = (0..builder.ty(&operands[1]).width()).try_fold(start, |sum, bit| {
            let bit = builder.slice(&operands[1], bit, &Type::BOOL)?;
            shift.expand(builder, &[sum, bit], result)
        })?;
        builder.resize(&end, result.width(), Op::ZExt)
    });
    let forms = [(32, 8), (32, 16), (32, 32), (64, 64)]
        .map(|(a, b)| (format!("sse42.crc32.{a}.{b}"), format!("i{a} i{b} -> i{a}")));
    add(table, "x86_crc32", remainder, forms);
}
