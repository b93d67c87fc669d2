//! Conversions between floats and integers, between formats, and to narrower lanes.

use super::{Forms, LENGTHS, NEAREST, Table, add, form};
use crate::formula::lane_width;
use crate::row::{Meaning, formula, steps};
use crate::{Result, Type};

/// What does not fit gives the least signed or the greatest unsigned number.
pub fn to_integer(signed: bool, truncates: bool) -> Meaning {
    steps(move |builder, operands, result| {
        let bits = lane_width(result) - u32::from(signed);
        let (value, limit) = (if truncates { "a" } else { "roundeven(a)" }, 2f64.powi(bits as i32));
        let converted = match signed {
            true => format!("select(fcmp.olt(x, {limit:.1}), fptosi_sat.r(x), {})", -1i64 << bits),
            false => format!("select(and(fcmp.ogt(x, -1.0), fcmp.olt(x, {limit:.1})), fptoui_sat.r(x), -1)"),
        };
        formula(format!("x = {value}; {converted}")).expand(builder, operands, result)
    })
}

/// `meaning` on as many lanes as both the first operand and the result have. The others are zero.
fn on_low_lanes(meaning: Meaning) -> Meaning {
    steps(move |builder, operands, result| {
        let count = builder.ty(&operands[0]).lane_count().min(result.lane_count()) as u32;
        let cut = |ty: &Type| if let Type::Vector(_, lane) = ty { Type::Vector(count, *lane) } else { ty.clone() };
        let low = operands.iter().map(|operand| builder.slice(operand, 0, &cut(&builder.ty(operand))));
        let low = low.collect::<Result<Vec<_>>>()?;
        let value = meaning.expand(builder, &low, &cut(result))?;
        builder.shuffle(&[&value], (0..result.lane_count() as u32).map(|lane| (lane < count).then_some(lane)))
    })
}

/// The masked forms from lanes of `from` to lanes of `to`, with `#` for the length of the wider. Those of 512 bits end
/// in `last`.
fn masked(name: &str, lengths: &[u32], [from, to]: [&str; 2], last: &str) -> Forms {
    let bits = |lane: &str| lane[1..].parse::<u32>().expect("it is a lane");
    let form = |length: &u32| {
        let count = length / bits(from).max(bits(to));
        let [from, to] = [from, to].map(|lane| format!("v{}{lane}", count.max(128 / bits(lane))));
        let last = if *length == 512 { last } else { "" };
        (name.replace('#', &length.to_string()), format!("{from} {to} i{} {last} -> {to}", count.max(8)))
    };
    lengths.iter().map(form).collect()
}

pub(super) fn rows(table: &mut Table) {
    for (truncates, signed) in [(false, true), (true, true), (false, false), (true, false)] {
        vectors_to_integers(table, truncates, signed);
        scalars_to_integers(table, truncates, signed);
    }
    formats(table);
    for (sign, op) in [("", "sitofp"), ("u", "uitofp")] {
        let names = match sign {
            "" => [
                "avx512.cvtsi2ss32",
                "avx512.cvtsi2ss64",
                "avx512.cvtsi2sd64",
                "avx512fp16.vcvtsi2sh",
                "avx512fp16.vcvtsi642sh",
            ],
            _ => [
                "avx512.cvtusi2ss",
                "avx512.cvtusi642ss",
                "avx512.cvtusi642sd",
                "avx512fp16.vcvtusi2sh",
                "avx512fp16.vcvtusi642sh",
            ],
        };
        let types = [("v4f32", 32), ("v4f32", 64), ("v2f64", 64), ("v8f16", 32), ("v8f16", 64)];
        let forms = names
            .into_iter()
            .zip(types)
            .map(|(name, (ty, bits))| (name.into(), format!("{ty} i{bits} {NEAREST} -> {ty}")));
        add(table, &format!("cvt{sign}si2s"), formula(format!("{op}.r(b)")).scalar(0), forms);
    }
    let pairs = [("wb", 16, 8), ("db", 32, 8), ("dw", 32, 16), ("qb", 64, 8), ("qw", 64, 16), ("qd", 64, 32)];
    for (kind, op) in [("", "trunc"), ("s", "truncate_ssat_s"), ("us", "truncate_usat_u")] {
        let forms = pairs.map(|(sizes, from, to)| {
            // LLVM writes these as `trunc`.
            let lengths = if kind.is_empty() && matches!(sizes, "wb" | "qd") { &LENGTHS[..1] } else { &LENGTHS };
            masked(&format!("avx512.mask.pmov{kind}.{sizes}.#"), lengths, [&format!("i{from}"), &format!("i{to}")], "")
        });
        add(
            table,
            &format!("mask_pmov{kind}"),
            on_low_lanes(formula(format!("{op}.r(a)")).merging(2, 1)),
            forms.concat(),
        );
    }
}

fn vectors_to_integers(table: &mut Table, truncates: bool, signed: bool) {
    let (t, u, meaning) =
        (if truncates { "t" } else { "" }, if signed { "" } else { "u" }, to_integer(signed, truncates));
    if signed {
        let forms = [
            (format!("sse2.cvt{t}ps2dq"), "v4f32 -> v4i32".into()),
            (format!("sse2.cvt{t}pd2dq"), "v2f64 -> v4i32".into()),
            (format!("avx.cvt{t}.ps2dq.256"), "v8f32 -> v8i32".into()),
            (format!("avx.cvt{t}.pd2dq.256"), "v4f64 -> v4i32".into()),
        ];
        add(table, &format!("cvt{t}p2si"), on_low_lanes(meaning.clone()), forms);
    }
    let mut forms = Forms::new();
    for (family, float, from) in
        [("avx512.mask.", "ps", "f32"), ("avx512.mask.", "pd", "f64"), ("avx512fp16.mask.v", "ph", "f16")]
    {
        for (int, to) in [("w", "i16"), ("dq", "i32"), ("qq", "i64")] {
            let lengths: &[u32] = match (float, int) {
                ("ps" | "pd", "w") => &[],
                ("pd", "dq") if signed => &[128, 512],
                ("ps", "dq") if signed && truncates => &[512],
                _ => &LENGTHS,
            };
            forms.extend(masked(&format!("{family}cvt{t}{float}2{u}{int}.#"), lengths, [from, to], NEAREST));
        }
    }
    add(table, &format!("mask_cvt{t}p2{u}si"), on_low_lanes(meaning.merging(2, 1)), forms);
}

fn scalars_to_integers(table: &mut Table, truncates: bool, signed: bool) {
    let (t, u, mut forms) = (if truncates { "t" } else { "" }, if signed { "" } else { "u" }, Forms::new());
    for (bits, wide) in [(32, ""), (64, "64")] {
        for (family, float, ty) in [("sse", "ss", "v4f32"), ("sse2", "sd", "v2f64")] {
            forms.extend(signed.then(|| (format!("{family}.cvt{t}{float}2si{wide}"), format!("{ty} -> i{bits}"))));
            let name = if truncates {
                format!("avx512.cvtt{float}2{u}si{wide}")
            } else {
                format!("avx512.vcvt{float}2{u}si{bits}")
            };
            forms.push((name, format!("{ty} {NEAREST} -> i{bits}")));
        }
        forms.push((format!("avx512fp16.vcvt{t}sh2{u}si{bits}"), format!("v8f16 {NEAREST} -> i{bits}")));
    }
    add(table, &format!("cvt{t}s2{u}si"), to_integer(signed, truncates).of_first_lanes(), forms);
}

fn formats(table: &mut Table) {
    let (narrowed, widened) = (formula("fptrunc.r(a)"), formula("fpext.r(a)"));
    let forms = [form("sse2.cvtpd2ps", "v2f64 -> v4f32"), form("avx.cvt.pd2.ps.256", "v4f64 -> v4f32")];
    add(table, "cvtpd2ps", on_low_lanes(narrowed.clone()), forms.concat());
    add(table, "cvtsd2ss", narrowed.clone().on(&[1]).scalar(0), form("sse2.cvtsd2ss", "v4f32 v2f64 -> v4f32"));
    let to_nearest = "i32=0,4..8,12..15";
    let forms = [("128", "v4f32"), ("256", "v8f32")]
        .map(|(n, ty)| (format!("vcvtps2ph.{n}"), format!("{ty} {to_nearest} -> v8i16")));
    add(table, "cvtps2ph", on_low_lanes(narrowed.clone()), forms);
    let forms = [(128, "v4f32", 8), (256, "v8f32", 8), (512, "v16f32", 16)].map(|(length, ty, n)| {
        (format!("avx512.mask.vcvtps2ph.{length}"), format!("{ty} i32=0,4 v{n}i16 i{n} -> v{n}i16"))
    });
    add(table, "mask_cvtps2ph", on_low_lanes(narrowed.clone().merging(3, 2)), forms);
    let forms = [
        masked("avx512.mask.cvtpd2ps", &[128], ["f64", "f32"], ""),
        masked("avx512.mask.cvtpd2ps.#", &[512], ["f64", "f32"], NEAREST),
        masked("avx512fp16.mask.vcvtps2phx.#", &LENGTHS, ["f32", "f16"], NEAREST),
        masked("avx512fp16.mask.vcvtpd2ph.#", &LENGTHS, ["f64", "f16"], NEAREST),
    ];
    add(table, "mask_fptruncp", on_low_lanes(narrowed.clone().merging(2, 1)), forms.concat());
    let forms = [
        masked("avx512.mask.cvtps2pd.#", &[512], ["f32", "f64"], NEAREST),
        masked("avx512.mask.vcvtph2ps.#", &[512], ["i16", "f32"], NEAREST),
        masked("avx512fp16.mask.vcvtph2psx.#", &LENGTHS, ["f16", "f32"], NEAREST),
        masked("avx512fp16.mask.vcvtph2pd.#", &LENGTHS, ["f16", "f64"], NEAREST),
    ];
    add(table, "mask_fpextp", on_low_lanes(widened.clone().merging(2, 1)), forms.concat());
    let [half, single, double] = [("sh", "v8f16"), ("ss", "v4f32"), ("sd", "v2f64")];
    for (name, meaning, is_wider) in [("mask_fptruncs", narrowed, false), ("mask_fpexts", widened, true)] {
        let pairs = [
            ("avx512.mask.", single, double),
            ("avx512fp16.mask.v", half, single),
            ("avx512fp16.mask.v", half, double),
        ];
        let forms = pairs.map(|(family, narrow, wide)| {
            let ((from, source), (to, ty)) = if is_wider { (narrow, wide) } else { (wide, narrow) };
            (format!("{family}cvt{from}2{to}.round"), format!("{ty} {source} {ty} i8 {NEAREST} -> {ty}"))
        });
        add(table, name, meaning.on(&[1]).merging(3, 2).scalar(0), forms);
    }
}
