//! Integer multiplies, sums across lanes, and dot products.

use super::{Table, add, by_length, form, horizontal, literal};
use crate::formula::{Builder, number};
use crate::row::{Meaning, formula, steps};
use crate::{Op, Operand, Result, Scalar, Type};

pub(super) fn rows(table: &mut Table) {
    let words = "*i16 *i16 -> *i16";
    for (name, text, names, types) in [
        ("pmulhw", "mulhs(a, b)", "sse2.pmulh.w avx2.pmulh.w avx512.pmulh.w.512", words),
        ("pmulhuw", "mulhu(a, b)", "sse2.pmulhu.w avx2.pmulhu.w avx512.pmulhu.w.512", words),
        (
            "pmulhrsw",
            "trunc.a(lshr(add(lshr(mul(sext.wide(a), sext.wide(b)), 14), 1), 1))",
            "ssse3.pmul.hr.sw.128 avx2.pmul.hr.sw avx512.pmul.hr.sw.512",
            words,
        ),
        (
            "pmaddwd",
            "p = mul(sext.wide(a), sext.wide(b)); add(even(p), odd(p))",
            "sse2.pmadd.wd avx2.pmadd.wd avx512.pmaddw.d.512",
            "*i16 *i16 -> *i32",
        ),
        (
            "pmaddubsw",
            "p = mul(zext.wide(a), sext.wide(b)); sadd_sat(even(p), odd(p))",
            "ssse3.pmadd.ub.sw.128 avx2.pmadd.ub.sw avx512.pmaddubs.w.512",
            "*i8 *i8 -> *i16",
        ),
        (
            "psadbw",
            "p = zext.i16(abdu(a, b)); q = add(even(p), odd(p)); r = add(even(q), odd(q)); zext.r(add(even(r), odd(r)))",
            "sse2.psad.bw avx2.psad.bw avx512.psad.bw.512",
            "*i8 *i8 -> *i64",
        ),
    ] {
        add(table, name, formula(text), by_length(names, types));
    }
    for (stem, op, saturating) in [("phadd", "add", "sadd_sat"), ("phsub", "sub", "ssub_sat")] {
        let forms = |size, types| by_length(&format!("ssse3.{stem}.{size}.128 avx2.{stem}.{size}"), types);
        let wrapping = [forms("w", words), forms("d", "*i32 *i32 -> *i32")].concat();
        add(table, stem, horizontal(formula(format!("{op}(a, b)"))), wrapping);
        add(table, &format!("{stem}sw"), horizontal(formula(format!("{saturating}(a, b)"))), forms("sw", words));
    }
    for (half, shift) in [("l", 0), ("h", 52)] {
        let product = "mul(zext.wide(trunc.i52(b)), zext.wide(trunc.i52(c)))";
        let meaning = formula(format!("add(a, zext.a(trunc.i52(lshr({product}, {shift}))))"));
        add(
            table,
            &format!("pmadd52{half}"),
            meaning,
            by_length(&format!("avx512.vpmadd52{half}.uq.#"), "*i64 *i64 *i64 -> *i64"),
        );
    }
    dot_products(table);
    differences(table);
    add(
        table,
        "phminposuw",
        steps(|builder, operands, _| least_and_place(builder, &operands[0])),
        form("sse41.phminposuw", "v8i16 -> v8i16"),
    );
    for (name, text) in [
        ("addcarry", "zext.i8(carry_out(a, b, k)); add_carry(a, b, k)"),
        ("subborrow", "zext.i8(borrow_out(a, b, k)); sub_borrow(a, b, k)"),
    ] {
        let forms = [32, 64].map(|bits| (format!("{name}.{bits}"), format!("i8 i{bits} i{bits} -> i8 i{bits}")));
        add(table, &format!("x86_{name}"), formula(format!("k = nonzero(c); {text}")).on(&[1, 2, 0]), forms);
    }
}

fn dot_products(table: &mut Table) {
    let bytes = "p = mul(zext.i32(b), sext.i32(c)); q = add(even(p), odd(p)); s = sext.i34(add(even(q), odd(q)))";
    let words = "p = sext.i34(mul(sext.i32(b), sext.i32(c))); s = add(even(p), odd(p))";
    for (stem, width, sum) in [("pdpbusd", 8, bytes), ("pdpwssd", 16, words)] {
        for (suffix, narrow) in [("", "trunc"), ("s", "truncate_ssat_s")] {
            let total = formula(format!("{sum}; {narrow}.a(add(sext.i34(a), s))"));
            let meaning = steps(move |builder, operands, result| {
                let parts = Type::Vector(result.width() / width, Scalar::Int(width));
                let [b, c] = [1, 2].map(|place| builder.reinterpret(&operands[place], &parts));
                total.expand(builder, &[operands[0].clone(), b?, c?], result)
            });
            // Before LLVM 22 all three operands have the type of the result.
            let forms = [width, 32]
                .map(|it| by_length(&format!("avx512.v{stem}{suffix}.#"), &format!("*i32 *i{it} *i{it} -> *i32")));
            add(table, &format!("{stem}{suffix}"), meaning, forms.concat());
        }
    }
}

/// Sums of the distances of four pairs of bytes. Given the literal, a lane and a pair, `places` says where those lie.
fn distances(places: fn(u32, u32, u32) -> [u32; 2]) -> Meaning {
    steps(move |builder, operands, result| {
        let (code, count) = (literal(&operands[2]), result.lane_count() as u32);
        (0..4).try_fold(number(result, 0), |sum, pair| {
            let [a, b] = [0, 1].map(|side| {
                builder.shuffle(&[&operands[side]], (0..count).map(|lane| Some(places(code, lane, pair)[side])))
            });
            let distance = builder.apply(Op::AbdU, &[&a?, &b?])?;
            let distance = builder.resize(&distance, 16, Op::ZExt)?;
            builder.apply(Op::Add, &[&sum, &distance])
        })
    })
}

fn differences(table: &mut Table) {
    let sliding = distances(|code, lane, pair| {
        let (start, code) = (lane / 8 * 16, code >> (lane / 8 * 3));
        [start + (code & 4) + lane % 8 + pair, start + 4 * (code & 3) + pair]
    });
    add(table, "mpsadbw", sliding, by_length("sse41.mpsadbw avx2.mpsadbw", "*i8 *i8 i8=0..255 -> *i16"));
    let shuffled = distances(|code, lane, pair| {
        let byte = lane / 4 % 2 * 8 + lane % 4 + pair;
        [lane / 2 * 4 + pair, lane / 8 * 16 + 4 * (code >> (byte / 4 * 2) & 3) + byte % 4]
    });
    add(table, "dbpsadbw", shuffled, by_length("avx512.dbpsadbw.#", "*i8 *i8 i32=0..255 -> *i16"));
}

fn least_and_place(builder: &mut Builder, words: &Operand) -> Result<Operand> {
    let places = builder.vector_of((0..8).map(|place| number(&Type::int(16), place)).collect())?;
    let least = formula("reduce_umin(or(shl(zext.wide(a), 16), zext.wide(b)))");
    let least = least.expand(builder, &[words.clone(), places], &Type::Void)?;
    let halves = builder.reinterpret(&least, &Type::Vector(2, Scalar::Int(16)))?;
    builder.shuffle(&[&halves], (0..8).map(|lane| 1u32.checked_sub(lane)))
}
