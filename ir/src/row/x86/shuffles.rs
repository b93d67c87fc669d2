//! Permutes by a vector of indices or by a mask.

use super::{Forms, LENGTHS, Table, add, by_length, form, literal};
use crate::formula::{Builder, lane_width, number};
use crate::row::{formula, steps};
use crate::{Op, Operand, Result, Scalar, Type};

/// The forms of a permute. In `types`, `T` is a vector of `lane` and `I` one of indices.
fn permutes(names: &str, lane: &str, types: &str) -> Forms {
    by_length(names, &types.replace('T', &format!("*{lane}")).replace('I', &format!("*i{}", &lane[1..])))
}

pub(super) fn rows(table: &mut Table) {
    let lanes = [("ps", "f32"), ("pd", "f64")];
    let names = |size| format!("avx.vpermilvar.{size} avx.vpermilvar.{size}.256 avx512.vpermilvar.{size}.512");
    let forms = lanes.map(|(size, lane)| permutes(&names(size), lane, "T I -> T"));
    add(
        table,
        "permilvar",
        steps(|builder, operands, _| within_groups(builder, &operands[0], &operands[1])),
        forms.concat(),
    );
    let forms = [
        ("avx512.permvar.qi.#", "i8"),
        ("avx512.permvar.hi.#", "i16"),
        ("- avx2.permd avx512.permvar.si.512", "i32"),
        ("- avx2.permps avx512.permvar.sf.512", "f32"),
        ("- avx512.permvar.di.#", "i64"),
        ("- avx512.permvar.df.#", "f64"),
    ];
    add(
        table,
        "permvar",
        formula("lookup(a, b)"),
        forms.map(|(names, lane)| permutes(names, lane, "T I -> T")).concat(),
    );
    let lanes = [("qi", "i8"), ("hi", "i16"), ("d", "i32"), ("q", "i64"), lanes[0], lanes[1]];
    let forms = lanes.map(|(size, lane)| permutes(&format!("avx512.vpermi2var.{size}.#"), lane, "T I T -> T"));
    add(table, "permi2var", formula("lookup(concat(a, c), b)"), forms.concat());
    for (name, moved) in [("compress", compressed as fn(&mut Builder, &[Operand], &Type) -> _), ("expand", expanded)] {
        let forms = lanes.iter().flat_map(|(_, lane)| {
            LENGTHS.map(|length| {
                let count = length / lane[1..].parse::<u32>().expect("it is a lane");
                (
                    format!("avx512.mask.{name}.v{count}{lane}"),
                    format!("v{count}{lane} v{count}{lane} v{count}i1 -> v{count}{lane}"),
                )
            })
        });
        add(table, name, steps(moved), forms);
    }
    let inserted = steps(|builder, operands, _| {
        let code = literal(&operands[2]);
        let source =
            |lane| (code >> lane & 1 == 0).then_some(if lane == code >> 4 & 3 { 4 + (code >> 6) } else { lane });
        builder.shuffle(&[&operands[0], &operands[1]], (0..4).map(source))
    });
    add(table, "insertps", inserted, form("sse41.insertps", "v4f32 v4f32 i8=0..255 -> v4f32"));
    // The top three bits of a selector say what is done to its byte.
    let altered = "x = lookup(concat(a, b), c); k = lshr(c, 6);
        y = select(icmp.ult(k, 2), select(nonzero(k), bitreverse(x), x), select(icmp.eq(k, 2), 0, ashr(x, 7)));
        xor(y, ashr(shl(c, 2), 7))";
    add(table, "vpperm", formula(altered), form("xop.vpperm", "v16i8 v16i8 v16i8 -> v16i8"));
}

/// Each lane from its own 128 bits. Lanes of 64 bits take their place from bit 1.
fn within_groups(builder: &mut Builder, vector: &Operand, places: &Operand) -> Result<Operand> {
    let (ty, width) = (builder.ty(places), lane_width(&builder.ty(places)));
    let places = builder.apply(Op::LShr, &[places, &number(&ty, (width / 64).into())])?;
    let (group, mut groups) = (Type::Vector(128 / width, Scalar::Int(width)), Vec::new());
    for low in (0..ty.width()).step_by(128) {
        let (table, places) = (builder.slice(vector, low, &group)?, builder.slice(&places, low, &group)?);
        groups.push(builder.lookup(&table, &places)?);
    }
    builder.join(&groups, &ty)
}

/// The lanes of the first operand that are on, side by side, and then the rest of the second's.
fn compressed(builder: &mut Builder, operands: &[Operand], ty: &Type) -> Result<Operand> {
    let (count, truths) = (ty.lane_count() as u32, ty.with_element(Scalar::BOOL));
    let mut state = [operands[1].clone(), number(&truths, 0)];
    for index in (0..count).rev() {
        let is_on = builder.lane(&operands[2], index)?;
        for (lanes, source) in state.iter_mut().zip([&operands[0], &number(&truths, 1)]) {
            let pushed =
                builder.shuffle(&[lanes, source], (0..count).map(|it| it.checked_sub(1).or(Some(count + index))))?;
            *lanes = builder.apply(Op::Select, &[&is_on, &pushed, lanes])?;
        }
    }
    builder.merge(&state[1], &state[0], &operands[1])
}

/// The first lanes of the first operand in the lanes that are on, and the second operand's in the others.
fn expanded(builder: &mut Builder, operands: &[Operand], ty: &Type) -> Result<Operand> {
    let (count, mut left, mut lanes) = (ty.lane_count() as u32, operands[0].clone(), Vec::new());
    for index in 0..count {
        lanes.push(builder.lane(&left, 0)?);
        let rest = builder.shuffle(&[&left], (1..=count).map(|it| Some(it % count)))?;
        let is_on = builder.lane(&operands[2], index)?;
        left = builder.apply(Op::Select, &[&is_on, &rest, &left])?;
    }
    let lanes = builder.vector_of(lanes)?;
    builder.merge(&operands[2], &lanes, &operands[1])
}
