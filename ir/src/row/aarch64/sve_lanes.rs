//! SVE's operations that make or move lanes.

use super::arithmetic::literal;
use super::forms::scalable::{FROM_16, INTS, NUMBERS, PREDICATES};
use super::forms::sve;
use super::predicates::last_of;
use crate::formula::{Builder, Formula, int_like, lane_width, number};
use crate::row::{Meaning, Table, formula, steps};
use crate::{Op, Operand, Result, Scalar, Type};

const PERMUTES: [(&str, &str); 6] = [
    ("zip1", "interleave(low_half(a), low_half(b))"),
    ("zip2", "interleave(high_half(a), high_half(b))"),
    ("uzp1", "even(a, b)"),
    ("uzp2", "odd(a, b)"),
    ("trn1", "interleave(even(a), even(b))"),
    ("trn2", "interleave(odd(a), odd(b))"),
];

/// The numbers of the lanes of `ty`.
fn counting(builder: &mut Builder, ty: &Type) -> Result<Operand> {
    let lane = Type::int(lane_width(ty));
    builder.vector_of((0..ty.lane_count() as i64).map(|index| number(&lane, index)).collect())
}

/// The lanes of `table` at `places`, or those of `outside` where it has no such lane.
fn looked_up(builder: &mut Builder, table: &Operand, places: &Operand, outside: &Operand) -> Result<Operand> {
    let (found, wide) = (builder.lookup(table, places)?, builder.resize(places, 64, Op::ZExt)?);
    let count = number(&builder.ty(&wide), builder.ty(table).lane_count() as i64);
    builder.compute(Formula::of_row("select(icmp.ult(a, b), c, d)"), &[&wide, &count, &found, outside])
}

/// The last lane that is on, or the one after it. With none on it is the middle operand, if there are three.
fn last(is_after: bool) -> Meaning {
    steps(move |builder, operands, result| {
        let (mut lanes, mask) = (builder.lanes(&operands[operands.len() - 1])?, builder.lanes(&operands[0])?);
        lanes.rotate_left(is_after.into());
        let otherwise = if operands.len() == 3 { operands[1].clone() } else { lanes[lanes.len() - 1].clone() };
        let lanes = lanes.iter().map(|lane| builder.splat(lane, result)).collect::<Result<Vec<_>>>()?;
        last_of(builder, mask.into_iter().zip(lanes), otherwise)
    })
}

/// The same, of the bits of predicates in groups. Each place in a group is moved apart, and keeps its own poison.
fn in_groups(bits: u32, meaning: Meaning) -> Meaning {
    steps(move |builder, operands, result| {
        let count = result.width() / bits;
        let at_place = |place: u32| {
            let pick = |operand| builder.shuffle(&[operand], (0..count).map(|group| Some(group * bits + place)));
            let picked = operands.iter().map(pick).collect::<Result<Vec<_>>>()?;
            meaning.expand(builder, &picked, &Type::Vector(count, Scalar::BOOL))
        };
        let moved = (0..bits).map(at_place).collect::<Result<Vec<_>>>()?;
        builder.shuffle(&Vec::from_iter(&moved), (0..result.width()).map(|bit| Some(bit % bits * count + bit / bits)))
    })
}

pub(super) fn rows(table: &mut Table) {
    for (name, text) in PERMUTES {
        sve(table, name, formula(text)).each(NUMBERS, ".X: X X -> X").each(PREDICATES, ".X: X X -> X");
    }
    let reversed = || formula("vector_reverse(a)");
    for width in [16, 32, 64] {
        for (name, text) in PERMUTES {
            sve(table, &format!("{name}.b{width}"), in_groups(width / 8, formula(text)))
                .only("nxv16i1 nxv16i1 -> nxv16i1");
        }
        sve(table, &format!("rev.b{width}"), in_groups(width / 8, reversed())).only("nxv16i1 -> nxv16i1");
    }
    sve(table, "rev", reversed()).each(NUMBERS, ".X: X -> X").each(PREDICATES, ".X: X -> X");
    sve(table, "sel", formula("select(a, b, c)")).each(NUMBERS, ".X: P X X -> X").each(PREDICATES, ".X: X X X -> X");
    sve(table, "dup", formula("select(b, splat(c), a)")).each(NUMBERS, ".X: X P E -> X");
    sve(table, "dup.x", formula("splat(a)")).each(NUMBERS, ".X: E -> X").each(PREDICATES, ".X: E -> X");
    for (sign, extend) in [('s', "sext"), ('u', "zext")] {
        for (name, half) in [("lo", "low_half"), ("hi", "high_half")] {
            sve(table, &format!("{sign}unpk{name}"), formula(format!("{extend}.wide({half}(a))")))
                .each(FROM_16, ".X: H -> X");
        }
    }
    let series = formula("add(splat(a), mul(c, splat(b)))");
    let index = steps(move |builder, operands, result| {
        let counts = counting(builder, result)?;
        series.expand(builder, &[operands, &[counts]].concat(), result)
    });
    sve(table, "index", index).each(INTS, ".X: E E -> X");
    let inserted = steps(|builder, operands, result| {
        let mut lanes = builder.lanes(&operands[0])?;
        lanes.insert(0, operands[1].clone());
        builder.vector_of(lanes[..result.lane_count()].to_vec())
    });
    sve(table, "insr", inserted).each(NUMBERS, ".X: X E -> X");
    let extracted = steps(|builder, operands, result| {
        let count = result.lane_count() as u32;
        let first = Some(literal(&operands[2])).filter(|first| *first < count).unwrap_or(0);
        builder.shuffle(&[&operands[0], &operands[1]], (first..first + count).map(Some))
    });
    sve(table, "ext", extracted)
        .each("nxv16i8", ".X: X X i32=0..255 -> X")
        .each("nxv8i16 nxv8f16 nxv8bf16", ".X: X X i32=0..127 -> X")
        .each("nxv4i32 nxv4f32", ".X: X X i32=0..63 -> X")
        .each("nxv2i64 nxv2f64", ".X: X X i32=0..31 -> X");
    for (name, is_after) in [("lasta", true), ("lastb", false)] {
        sve(table, name, last(is_after)).each(NUMBERS, ".X: P X -> E");
        sve(table, &format!("c{name}"), last(is_after)).each(NUMBERS, ".X: P X X -> X");
        sve(table, &format!("c{name}.n"), last(is_after)).each(NUMBERS, ".X: P E X -> E");
    }
    lookups(table);
}

fn lookups(table: &mut Table) {
    let or_zero = || {
        steps(|builder, operands, result| looked_up(builder, &operands[0], &operands[1], &number(&int_like(result), 0)))
    };
    sve(table, "tbl", or_zero()).each(NUMBERS, ".X: X I -> X");
    sve(table, "tbl2", super::arithmetic::of("concat(a, b); c", or_zero())).each(NUMBERS, ".X: X X I -> X");
    let or_kept = steps(|builder, operands, _| looked_up(builder, &operands[1], &operands[2], &operands[0]));
    sve(table, "tbx", or_kept).each(NUMBERS, ".X: X X I -> X");
    // This is what LLVM makes of it: a lookup of two 64-bit lanes, whose numbers may wrap.
    let quadword = steps(|builder, operands, result| {
        let each = 128 / lane_width(result);
        let index = builder.slice(&operands[1], 0, &Type::int(63))?;
        let blocks = (0..result.width() / 128).map(|block| {
            let is_it =
                builder.compute(Formula::of_row("icmp.eq(a, b)"), &[&index, &number(&Type::int(63), block.into())])?;
            Ok((is_it, builder.shuffle(&[&operands[0]], (0..each).map(|lane| Some(block * each + lane)))?))
        });
        let blocks = blocks.collect::<Result<Vec<_>>>()?;
        let zero = number(&Type::Vector(each, Scalar::Int(128 / each)), 0);
        let block = last_of(builder, blocks.into_iter(), zero)?;
        builder.shuffle(&[&block], (0..result.lane_count() as u32).map(|lane| Some(lane % each)))
    });
    sve(table, "dupq.lane", quadword).each(NUMBERS, ".X: X i64 -> X");
}
