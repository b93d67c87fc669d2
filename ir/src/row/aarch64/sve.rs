//! SVE's arithmetic, compares and reductions. A row sees its scalable types as the fixed ones of one `vscale`.

use super::arithmetic::{after, by_literal, in_pairs, lanewise, literal, of, shift, with_sign};
use super::forms::scalable::{FLOATS, FROM_16, FROM_32, INTS, NUMBERS, UP_TO_32};
use super::forms::sve;
use super::neon::{turned, used_part};
use crate::formula::{Builder, int_like, lane_width, number, undef};
use crate::row::{Meaning, Table, formula, steps};
use crate::{Op, Operand, Type};

const UNARY: &str = ".X: X P X -> X";
const BINARY: &str = ".X: P X X -> X";
const TERNARY: &str = ".X: P X X X -> X";

/// The names of the integer conditions, with their predicates.
pub(super) const CONDITIONS: [(&str, &str); 10] = [
    ("eq", "eq"),
    ("ne", "ne"),
    ("ge", "sge"),
    ("gt", "sgt"),
    ("le", "sle"),
    ("lt", "slt"),
    ("hs", "uge"),
    ("hi", "ugt"),
    ("ls", "ule"),
    ("lo", "ult"),
];

/// Which rows there are besides the one that keeps the first operand in the lanes that are off.
#[derive(Clone, Copy)]
struct Others {
    /// `.u`, which leaves them undef.
    undefined: bool,
    /// `r` at the end, which swaps the operands.
    reversed: bool,
}

const NONE: Others = Others { undefined: false, reversed: false };
const UNDEFINED: Others = Others { undefined: true, reversed: false };
const BOTH: Others = Others { undefined: true, reversed: true };

const PREDICATED: &[(&str, &str, &str, Others)] = &[
    ("add mul and orr eor bic lsl lsr asr smax smin umax umin sabd uabd smulh umulh", INTS, BINARY, UNDEFINED),
    ("sub shsub uhsub sqsub uqsub", INTS, BINARY, BOTH),
    ("shadd uhadd srhadd urhadd sqadd uqadd suqadd usqadd", INTS, BINARY, NONE),
    ("sdiv udiv", FROM_32, BINARY, BOTH),
    ("mla mls", INTS, TERNARY, UNDEFINED),
    ("mad msb", INTS, TERNARY, NONE),
    ("fadd fmul fabd fmax fmin fmaxnm fminnm fmulx", FLOATS, BINARY, UNDEFINED),
    ("fsub fdiv", FLOATS, BINARY, BOTH),
    ("fmla fmls fnmla fnmls", FLOATS, TERNARY, UNDEFINED),
    ("fmad fmsb fnmad fnmsb", FLOATS, TERNARY, NONE),
];

/// These take what the lanes that are off keep, then the predicate.
const ON_ONE: &[(&str, &str, &str)] = &[
    ("abs neg not cnot cls clz rbit sqabs sqneg", INTS, UNARY),
    ("revb sxtb uxtb", FROM_16, UNARY),
    ("revh sxth uxth", FROM_32, UNARY),
    ("revw sxtw uxtw", "nxv2i64", UNARY),
    ("cnt", NUMBERS, ".X: I P X -> I"),
    ("fabs fneg fsqrt frinta frinti frintm frintn frintp frintx frintz", FLOATS, UNARY),
    ("fcvtzs fcvtzu", FLOATS, ".I.X: I P X -> I"),
    ("scvtf ucvtf", FLOATS, ".X.I: X P I -> X"),
];

/// The meaning, of the operands after the predicate.
fn governed(meaning: Meaning) -> Meaning {
    after(|_, operands| Ok(operands[1..].to_vec()), meaning)
}

/// The meaning where the first operand is on. The other lanes are those of the second.
pub(super) fn predicated(meaning: Meaning) -> Meaning {
    governed(meaning).merging(0, 1)
}

fn undefined_elsewhere(meaning: Meaning) -> Meaning {
    let meaning = governed(meaning);
    steps(move |builder, operands, result| {
        let value = meaning.expand(builder, operands, result)?;
        builder.merge(&operands[0], &value, &undef(result))
    })
}

/// Each 64-bit lane of the operand at `place` goes with all the lanes beside it of the one before.
fn against_wide(place: usize, meaning: Meaning) -> Meaning {
    let spread = move |builder: &mut Builder, operands: &[Operand]| {
        let ty = builder.ty(&operands[place - 1]);
        let places = (0..ty.lane_count() as u32).map(|lane| Some(lane * lane_width(&ty) / 64));
        Ok([&operands[..place], &[builder.shuffle(&[&operands[place]], places)?]].concat())
    };
    after(spread, meaning)
}

/// One meaning for each angle, by the last operand.
pub(super) fn by_angle(meaning: impl Fn(u32) -> Meaning) -> Meaning {
    let meanings = [0, 1, 2, 3].map(meaning);
    steps(move |builder, operands, result| {
        let (angle, others) = operands.split_last().expect("there is an angle");
        meanings[literal(angle) as usize / 90].expand(builder, others, result)
    })
}

pub(super) fn complex_product(quarters: u32) -> Meaning {
    formula(format!("fma({}, {}, a)", used_part(quarters, "b"), turned(quarters, "c", "fneg(")))
}

pub(super) fn rows(table: &mut Table) {
    let mut add = |name: &str, meaning: Meaning, shapes: &str, pattern: &str, others: Others| {
        sve(table, name, predicated(meaning.clone())).each(shapes, pattern);
        if others.undefined {
            sve(table, &format!("{name}.u"), undefined_elsewhere(meaning.clone())).making_undef().each(shapes, pattern);
        }
        if others.reversed {
            sve(table, &format!("{name}r"), predicated(meaning.on(&[1, 0]))).each(shapes, pattern);
        }
    };
    for (names, shapes, pattern, others) in PREDICATED {
        names.split(' ').for_each(|name| add(name, lanewise(name), shapes, pattern, *others));
    }
    for name in ["srshl", "urshl", "sqshl", "uqshl", "sqrshl", "uqrshl"] {
        add(name, shift(name, "b"), INTS, BINARY, UNDEFINED);
    }
    for name in ["asrd", "srshr", "urshr"] {
        add(name, by_literal(lanewise(name)), INTS, ".X: P X i32=1..B -> X", NONE);
    }
    add("sqshlu", by_literal(lanewise("sqshlu")), INTS, ".X: P X i32=0..M -> X", NONE);
    for name in ["lsl", "lsr", "asr"] {
        let meaning = against_wide(1, of("a; trunc.a(umin(b, w))", lanewise(name)));
        add(&format!("{name}.wide"), meaning, UP_TO_32, ".X: P X nxv2i64 -> X", NONE);
    }
    for name in ["add", "smax", "smin", "umax", "umin", "fadd", "fmax", "fmin", "fmaxnm", "fminnm"] {
        let meaning = of("interleave(even(a), even(b)); interleave(odd(a), odd(b))", lanewise(name));
        add(&format!("{name}p"), meaning, if name.starts_with('f') { FLOATS } else { INTS }, BINARY, NONE);
    }
    for sign in ['s', 'u'] {
        let meaning = formula(with_sign("add(a, add(?ext.wide(even(b)), ?ext.wide(odd(b))))", sign));
        add(&format!("{sign}adalp"), meaning, FROM_16, ".X: P X H -> X", NONE);
    }
    let complex_sum = by_angle(|quarters| formula(format!("fadd(a, {})", turned(quarters, "b", "fneg("))));
    add("fcadd", complex_sum, FLOATS, ".X: P X X i32=90,270 -> X", NONE);
    add("fcmla", by_angle(complex_product), FLOATS, ".X: P X X X i32=0,90,180,270 -> X", NONE);
    for (names, shapes, pattern) in ON_ONE {
        for name in names.split(' ') {
            sve(table, name, lanewise(name).on(&[2]).merging(1, 0)).each(shapes, pattern);
        }
    }
    conversions(table);
    compares(table);
    reductions(table);
}

/// A conversion between two sizes, whose narrow side lies in the low bits of each wide lane.
fn resizing(text: &str, extend: Op) -> Meaning {
    let convert = formula(text);
    steps(move |builder, operands, result| {
        let count = builder.ty(&operands[1]).lane_count() as u32;
        let step = builder.ty(&operands[2]).lane_count() as u32 / count;
        let source = builder.shuffle(&[&operands[2]], (0..count).map(|lane| Some(lane * step)))?;
        let lanes = Type::Vector(count, result.element().expect("it is a vector"));
        let value = convert.expand(builder, &[source], &lanes)?;
        let value = builder.resize(&value, result.width() / count, extend)?;
        // The kept lanes are not joined, which would spread poison between them.
        let kept = result.lane_count() as u32;
        let is_on = builder.shuffle(&[&operands[1]], (0..kept).map(|lane| Some(lane * count / kept)))?;
        builder.merge(&is_on, &value, &operands[0])
    })
}

fn conversions(table: &mut Table) {
    let mut add = |stem: &str, pair: &str, text: &str| {
        let (to, from) = pair.split_at(3);
        let count = |lane: &str| 128 / lane[1..].parse::<u32>().expect("a lane has a width");
        let (result, source) = (format!("nxv{}{to}", count(to)), format!("nxv{}{from}", count(from)));
        let meaning = resizing(text, if stem == "fcvtzs" { Op::SExt } else { Op::ZExt });
        sve(table, &format!("{stem}.{pair}"), meaning)
            .only(&format!("{result} nxv{}i1 {source} -> {result}", count(to).min(count(from))));
    };
    ["f32f16", "f64f16", "f64f32"].into_iter().for_each(|pair| add("fcvt", pair, "fpext.r(a)"));
    ["f16f32", "f16f64", "f32f64"].into_iter().for_each(|pair| add("fcvt", pair, "fptrunc.r(a)"));
    for sign in ['s', 'u'] {
        for pair in ["i32f16", "i32f64", "i64f16", "i64f32"] {
            add(&format!("fcvtz{sign}"), pair, &format!("fpto{sign}i_sat.r(a)"));
            add(&format!("{sign}cvtf"), &format!("{}{}", &pair[3..], &pair[..3]), &format!("{sign}itofp.r(a)"));
        }
    }
}

fn compares(table: &mut Table) {
    for (name, predicate) in CONDITIONS {
        if !name.starts_with('l') {
            let meaning = governed(formula(format!("icmp.{predicate}(a, b)"))).zeroing(0);
            sve(table, &format!("cmp{name}"), meaning).each(INTS, ".X: P X X -> P");
        }
        let extend = if predicate.starts_with('u') { "zext" } else { "sext" };
        let meaning = against_wide(1, formula(format!("icmp.{predicate}({extend}.i64(a), b)")));
        sve(table, &format!("cmp{name}.wide"), governed(meaning).zeroing(0)).each(UP_TO_32, ".X: P X nxv2i64 -> P");
    }
    let on_floats = [
        ("fcmpeq", "fcmp.oeq(a, b)"),
        ("fcmpne", "fcmp.une(a, b)"),
        ("fcmpge", "fcmp.oge(a, b)"),
        ("fcmpgt", "fcmp.ogt(a, b)"),
        ("fcmpuo", "fcmp.uno(a, b)"),
        ("facge", "fcmp.oge(fabs(a), fabs(b))"),
        ("facgt", "fcmp.ogt(fabs(a), fabs(b))"),
    ];
    for (name, text) in on_floats {
        sve(table, name, governed(formula(text)).zeroing(0)).each(FLOATS, ".X: P X X -> P");
    }
}

/// The meaning, of the second operand with `neutral` of its type in the lanes that are off.
fn of_active(neutral: fn(&Type) -> i64, meaning: Meaning) -> Meaning {
    let filled = move |builder: &mut Builder, operands: &[Operand]| {
        let ty = builder.ty(&operands[1]);
        Ok(vec![builder.apply(Op::Select, &[&operands[0], &operands[1], &number(&int_like(&ty), neutral(&ty))])?])
    };
    after(filled, meaning)
}

fn reductions(table: &mut Table) {
    fn sign(ty: &Type) -> i64 {
        1 << (lane_width(ty) - 1)
    }
    fn infinity(ty: &Type) -> i64 {
        ty.format().expect("it is a float").infinity() as i64
    }
    let nan = |ty: &Type| ty.format().expect("it is a float").quiet_nan() as i64;
    let mut add = |name: &str, neutral: fn(&Type) -> i64, meaning: Meaning| {
        let pattern = if ["sadd", "uadd"].contains(&name) { ".X: P X -> i64" } else { ".X: P X -> E" };
        let shapes = if name.starts_with('f') { FLOATS } else { INTS };
        sve(table, &format!("{name}v"), of_active(neutral, meaning)).each(shapes, pattern);
    };
    add("sadd", |_| 0, formula("reduce_add(sresize.i64(a))"));
    add("uadd", |_| 0, formula("reduce_add(resize.i64(a))"));
    add("and", |_| -1, formula("reduce_and(a)"));
    add("or", |_| 0, formula("reduce_or(a)"));
    add("eor", |_| 0, formula("reduce_xor(a)"));
    add("smax", sign, formula("reduce_smax(a)"));
    add("smin", |ty| !sign(ty), formula("reduce_smin(a)"));
    add("umax", |_| 0, formula("reduce_umax(a)"));
    add("umin", |_| -1, formula("reduce_umin(a)"));
    add("fadd", |_| 0, in_pairs("fadd"));
    add("fmax", |ty| sign(ty) | infinity(ty), in_pairs("fmax"));
    add("fmin", infinity, in_pairs("fmin"));
    add("fmaxnm", nan, in_pairs("fmaxnm"));
    add("fminnm", nan, in_pairs("fminnm"));
    let in_order = steps(|builder, operands, _| {
        let mut lanes = builder.lanes(&operands[0])?.into_iter().zip(builder.lanes(&operands[2])?);
        lanes.try_fold(operands[1].clone(), |sum, (is_on, lane)| {
            let next = builder.apply(Op::FAdd, &[&sum, &lane])?;
            builder.apply(Op::Select, &[&is_on, &next, &sum])
        })
    });
    sve(table, "fadda", in_order).each(FLOATS, ".X: P E X -> E");
}
