//! SVE's operations on predicates. A row sees its scalable types as the fixed ones of one `vscale`.

use super::arithmetic::{lanewise, literal};
use super::forms::scalable::PREDICATES;
use super::forms::sve;
use crate::formula::{Builder, number};
use crate::row::{Meaning, Table, formula, steps};
use crate::{Op, Operand, Result, Type};

/// How many of `count` lanes a pattern such as `pow2`, `vl7` or `all` takes.
fn pattern_length(pattern: u32, count: u32) -> u32 {
    let exactly = |length: u32| if length <= count { length } else { 0 };
    match pattern {
        0 => 1 << count.ilog2(),
        1..=8 => exactly(pattern),
        9..=13 => exactly(16 << (pattern - 9)),
        29 => count - count % 4,
        30 => count - count % 3,
        31 => count,
        _ => 0,
    }
}

fn truth(value: bool) -> Operand {
    number(&Type::BOOL, value.into())
}

/// For each lane, whether an earlier one is true, and last whether any is.
pub(super) fn any_before(builder: &mut Builder, lanes: &[Operand]) -> Result<Vec<Operand>> {
    let mut found = vec![truth(false)];
    for lane in lanes {
        found.push(builder.apply(Op::Or, &[lane, &found[found.len() - 1]])?);
    }
    Ok(found)
}

/// Of `choices`, each a truth and a value, the value of the last that is true.
pub(super) fn last_of(
    builder: &mut Builder,
    mut choices: impl Iterator<Item = (Operand, Operand)>,
    otherwise: Operand,
) -> Result<Operand> {
    choices.try_fold(otherwise, |earlier, (is_on, value)| builder.apply(Op::Select, &[&is_on, &value, &earlier]))
}

/// The second operand in the first or the last lane that the first has on.
fn active_end(is_first: bool) -> Meaning {
    steps(move |builder, operands, result| {
        let mut pairs: Vec<_> = builder.lanes(&operands[0])?.into_iter().zip(builder.lanes(&operands[1])?).collect();
        if is_first {
            pairs.reverse();
        }
        // It reads every active lane, as the test for any does, into which LLVM may turn it.
        let (end, any) = (
            last_of(builder, pairs.into_iter(), truth(false))?,
            formula(ANY_ACTIVE).expand(builder, operands, result)?,
        );
        builder.apply(Op::And, &[&end, &any])
    })
}

/// True while a counter, which starts at the first operand, compares so with the second. It wraps around.
fn counting_while(predicate: &str, counts_down: bool) -> Meaning {
    // No lane is past the bound while those before it hold, unless the bound is the extreme that every number meets.
    let is_strict = predicate.ends_with('t');
    let (distance, beyond) = if counts_down { ("sub(a, b)", "sub(b, 1)") } else { ("sub(b, a)", "add(b, 1)") };
    let text = match is_strict {
        true => format!("and(icmp.{predicate}(a, b), icmp.ult(c, {distance}))"),
        false => format!("and(icmp.{predicate}(a, b), or(icmp.ule(c, {distance}), icmp.{predicate}({beyond}, b)))"),
    };
    let lane = formula(text);
    steps(move |builder, operands, result| {
        let (count, ty) = (result.lane_count() as i64, builder.ty(&operands[0]));
        let lane = |index: i64| {
            let steps = number(&ty, if counts_down { count - 1 - index } else { index });
            lane.expand(builder, &[operands[0].clone(), operands[1].clone(), steps], &Type::BOOL)
        };
        let lanes = (0..count).map(lane).collect::<Result<_>>()?;
        builder.vector_of(lanes)
    })
}

/// The lanes before the first that is true in both operands; that one too if `is_after`.
fn breaking(is_after: bool) -> Meaning {
    steps(move |builder, operands, result| {
        let both = builder.apply(Op::Select, &[&operands[0], &operands[1], &number(result, 0)])?;
        let found = builder.lanes(&both).and_then(|lanes| any_before(builder, &lanes))?;
        let is_past = builder.vector_of(found[usize::from(!is_after)..][..result.lane_count()].to_vec())?;
        builder.apply(Op::Xor, &[&is_past, &number(result, 1)])
    })
}

const ANY_ACTIVE: &str = "reduce_or(select(a, b, 0))";

pub(super) fn rows(table: &mut Table) {
    let all_true = steps(|builder, operands, result| {
        let count = result.lane_count() as u32;
        let length = pattern_length(literal(&operands[0]), count);
        builder.vector_of((0..count).map(|lane| truth(lane < length)).collect())
    });
    sve(table, "ptrue", all_true).each(PREDICATES, ".X: i32=0..31 -> X");
    let spread = steps(|builder, operands, result| {
        let (count, step) = (result.width(), result.width() / builder.ty(&operands[0]).width());
        builder.shuffle(&[&operands[0]], (0..count).map(|bit| (bit % step == 0).then_some(bit / step)))
    });
    let picked = steps(|builder, operands, result| {
        let step = builder.ty(&operands[0]).width() / result.width();
        builder.shuffle(&[&operands[0]], (0..result.width()).map(|lane| Some(lane * step)))
    });
    sve(table, "convert.to.svbool", spread).each(PREDICATES, ".X: X -> nxv16i1").each("nxv1i1", ".X: X -> nxv16i1");
    sve(table, "convert.from.svbool", picked).each(PREDICATES, ".X: nxv16i1 -> X").each("nxv1i1", ".X: nxv16i1 -> X");
    for name in ["and", "bic", "eor", "nand", "nor", "orn", "orr"] {
        sve(table, &format!("{name}.z"), lanewise(name).on(&[1, 2]).zeroing(0)).each(PREDICATES, ".X: X X X -> X");
    }
    let tests = [("any", formula(ANY_ACTIVE)), ("first", active_end(true)), ("last", active_end(false))];
    for (name, meaning) in tests {
        sve(table, &format!("ptest.{name}"), meaning).each(PREDICATES, ".X: X X -> i1");
    }
    sve(table, "cntp", formula("zext.i64(reduce_add(zext.i16(select(a, b, 0))))")).each(PREDICATES, ".X: X X -> i64");
    for (name, predicate) in super::sve::CONDITIONS.into_iter().skip(2) {
        sve(table, &format!("while{name}"), counting_while(predicate, predicate.contains('g')))
            .each(PREDICATES, ".X.i32: i32 i32 -> X")
            .each(PREDICATES, ".X.i64: i64 i64 -> X");
    }
    for (name, is_after) in [("brka", true), ("brkb", false)] {
        sve(table, name, breaking(is_after).on(&[1, 2]).merging(1, 0)).each("nxv16i1", ".X: X X X -> X");
        sve(table, &format!("{name}.z"), breaking(is_after).zeroing(0)).each("nxv16i1", ".X: X X -> X");
    }
    for (name, half) in [("punpklo", "low_half(a)"), ("punpkhi", "high_half(a)")] {
        sve(table, name, formula(half))
            .each("nxv16i1", ".X: X -> nxv8i1")
            .each("nxv8i1", ".X: X -> nxv4i1")
            .each("nxv4i1", ".X: X -> nxv2i1");
    }
}
