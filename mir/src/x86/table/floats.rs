//! Floating-point arithmetic, compares and conversions. The rounding mode is the default one.

use super::{ALONE, Direction, Kind, PACKED, PS_PD, SCALARS, Table, by_immediate, row};
use laneproof_ir::formula::{Builder, Formula, lane_width};
use laneproof_ir::row::x86::{alternating, classes, compare, rounding, scaled, to_integer};
use laneproof_ir::row::{Meaning, formula, steps};
use laneproof_ir::{Bits, Constant, DenormalMode, Lane, Op, Operand, Result};

pub(super) fn add(table: &mut Table) {
    for suffixes in [PACKED, SCALARS] {
        for (stem, op) in [("ADD*", "fadd"), ("SUB*", "fsub"), ("MUL*", "fmul"), ("DIV*", "fdiv")] {
            table.add(stem, suffixes, "T T > T", formula(format!("{op}(a, b)")));
        }
        for (stem, op) in [("MIN*", "x86_fmin"), ("MINC*", "x86_fmin"), ("MAX*", "x86_fmax"), ("MAXC*", "x86_fmax")] {
            table.add(stem, suffixes, "T T > T", formula(format!("{op}(a, b)")));
        }
        table.add("SCALEF*", suffixes, "T T > T", scaled());
        table.add("SQRT*", suffixes, "T > T", formula("sqrt(a)"));
        table.add("ROUND*", suffixes, "T imm > T", by_immediate(|code| Some(rounding(code))));
        table.add("RNDSCALE*", suffixes, "T imm > T", by_immediate(|code| (code < 16).then(|| rounding(code))));
        table.add("CMP*", suffixes, "T T imm > k", by_immediate(|code| Some(compare(code))));
        table.add("FPCLASS*", suffixes, "T imm > k", by_immediate(|code| Some(classes(code))));
    }
    for stem in ["COMI*", "UCOMI*"] {
        table.add_as(Kind::FloatFlags, stem, SCALARS, "T T > i1:1", formula("a"));
    }
    table.add("HADD*", PS_PD, "T T > T", row("hadd"));
    table.add("HSUB*", PS_PD, "T T > T", row("hsub"));
    table.add("ADDSUB*", PS_PD, "T T > T", row("addsub"));
    table.add("DP*", PS_PD, "T T imm > T", row("dpp"));
    fused(table);
    conversions(table);
}

/// A number with the other sign, or a NaN with its own.
fn negated(builder: &mut Builder, value: &Operand) -> Result<Operand> {
    let value = builder.float(value)?;
    let ty = builder.ty(&value);
    let mode = builder.function.mode.denormals(ty.format().expect("it is a float"));
    // The difference from -0 is far easier to prove, but it must not flush what the instruction reads as it is.
    if ![DenormalMode::KEPT, DenormalMode::FLUSHED].contains(&mode) {
        return builder.compute(Formula::of_row("select(is_fpclass(a, nan), a, fneg(a))"), &[&value]);
    }
    let zero = Lane::Bits(Bits::sign_bit(lane_width(&ty)));
    builder.apply(Op::FSub, &[&Constant::splat(ty, zero).into(), &value])
}

/// A multiply-add with the operands at these places [`negated`].
fn negating(places: &'static [usize]) -> Meaning {
    let sum = formula("fma(a, b, c)");
    steps(move |builder, operands, result| {
        let mut args = operands.to_vec();
        for place in places {
            args[*place] = negated(builder, &args[*place])?;
        }
        sum.expand(builder, &args, result)
    })
}

fn fused(table: &mut Table) {
    let (sum, difference) = (|| negating(&[]), || negating(&[2]));
    for (stem, meaning) in [
        ("FMADD", sum()),
        ("FMSUB", difference()),
        ("FNMADD", negating(&[0])),
        ("FNMSUB", negating(&[0, 2])),
        ("FMADDSUB", alternating(difference(), sum())),
        ("FMSUBADD", alternating(sum(), difference())),
    ] {
        for (order, places) in [("132", [0, 2, 1]), ("213", [1, 0, 2]), ("231", [1, 2, 0])] {
            for suffixes in [PACKED, SCALARS] {
                table.add_as(
                    Kind::Tied,
                    &format!("{stem}{order}*"),
                    suffixes,
                    "T T T > T",
                    meaning.clone().on(&places),
                );
            }
        }
        // The scalar forms with four operands clear the other lanes.
        for suffixes in [PACKED, SCALARS] {
            let stem = format!("{stem}*4");
            table.add_with(Direction::Any, &stem, suffixes, "T T T > T", meaning.clone(), |it| it.is_scalar = false);
        }
    }
}

fn conversions(table: &mut Table) {
    let mut add = |stem: String, (from, to): (&str, &str), is_scalar: bool, meaning: Meaning| {
        let [narrow, wide] = [from, to].map(|lane| lane[1..].parse::<u32>().expect("it is a lane"));
        let part = |width: u32| if is_scalar { ":1".into() } else { format!("/{}", narrow.max(wide) / width) };
        let types = format!("{from}{} > {to}{}", part(narrow), part(wide));
        table.add_with(Direction::Any, &stem, ALONE, &types, meaning, |it| it.is_scalar = is_scalar);
    };
    let integers = [
        (false, [("W", "i16"), ("DQ", "i32"), ("QQ", "i64")].as_slice(), PACKED),
        (true, &[("SI", "i32"), ("SI64", "i64")], SCALARS),
    ];
    for (is_scalar, integers, floats) in integers {
        let floats = || floats.iter().map(|(name, lane)| (*name, lane.trim_end_matches(":1")));
        for (name, float) in floats() {
            for ((letters, int), signed) in integers.iter().flat_map(|it| [(*it, true), (*it, false)]) {
                let (sign, op) = if signed { ("", "sitofp.r(a)") } else { ("U", "uitofp.r(a)") };
                add(format!("CVT{sign}{letters}2{name}"), (int, float), is_scalar, formula(op));
                add(format!("CVT{name}2{sign}{letters}"), (float, int), is_scalar, to_integer(signed, false));
                add(format!("CVTT{name}2{sign}{letters}"), (float, int), is_scalar, to_integer(signed, true));
            }
            for (other, to) in floats().filter(|(other, _)| *other != name) {
                let op = if float < to { "fpext.r(a)" } else { "fptrunc.r(a)" };
                add(format!("CVT{name}2{other}"), (float, to), is_scalar, formula(op));
                add(format!("CVT{name}2{other}X"), (float, to), is_scalar, formula(op));
            }
        }
    }
    let to_nearest = |code| (code & 4 != 0 || code & 3 == 0).then(|| formula("fptrunc.r(a)"));
    table.add("CVTPS2PH", ALONE, "f32 imm > f16/2", by_immediate(to_nearest));
}
