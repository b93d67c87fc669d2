//! Integer arithmetic, logic, shifts and compares, and the operations on masks.

use super::{ALONE, BW, BWDQ, DQ, Direction, Kind, PS_PD, Table, WDQ, by_immediate, immediate, row};
use laneproof_ir::Scalar;
use laneproof_ir::row::{Meaning, formula, steps};

const MASKS: super::Suffixes = &[("B", "i1:8"), ("W", "i1:16"), ("D", "i1:32"), ("Q", "i1:64")];

pub(super) fn add(table: &mut Table) {
    arithmetic(table);
    logic(table);
    shifts(table);
    compares(table);
    masks(table);
}

fn arithmetic(table: &mut Table) {
    for (stem, suffixes, text) in [
        ("PADD*", BWDQ, "add(a, b)"),
        ("PSUB*", BWDQ, "sub(a, b)"),
        ("PMULL*", WDQ, "mul(a, b)"),
        ("PADDS*", BW, "sadd_sat(a, b)"),
        ("PADDUS*", BW, "uadd_sat(a, b)"),
        ("PSUBS*", BW, "ssub_sat(a, b)"),
        ("PSUBUS*", BW, "usub_sat(a, b)"),
        ("PMAXS*", BWDQ, "smax(a, b)"),
        ("PMAXU*", BWDQ, "umax(a, b)"),
        ("PMINS*", BWDQ, "smin(a, b)"),
        ("PMINU*", BWDQ, "umin(a, b)"),
        ("PAVG*", BW, "pavg(a, b)"),
        ("PSIGN*", &BWDQ[..3], "psign(a, b)"),
        ("PMULH*", &WDQ[..1], "mulhs(a, b)"),
        ("PMULHU*", &WDQ[..1], "mulhu(a, b)"),
        ("PMULHRS*", &WDQ[..1], "pmulhrsw(a, b)"),
        ("PHADD*", &WDQ[..2], "phadd(a, b)"),
        ("PHSUB*", &WDQ[..2], "phsub(a, b)"),
        ("PHADDS*", &WDQ[..1], "phaddsw(a, b)"),
        ("PHSUBS*", &WDQ[..1], "phsubsw(a, b)"),
        ("PMULUD*", &DQ[1..], "mul(zext.a(trunc.i32(a)), zext.a(trunc.i32(b)))"),
        ("PMULD*", &DQ[1..], "mul(sext.a(trunc.i32(a)), sext.a(trunc.i32(b)))"),
        ("GF2P8MUL*", &BW[..1], "gf2p8mulb(a, b)"),
    ] {
        table.add(stem, suffixes, "T T > T", formula(text));
    }
    table.add("PABS*", BWDQ, "T > T", formula("abs(a, 0)"));
    table.add("POPCNT*", BWDQ, "T > T", formula("ctpop(a)"));
    table.add("PLZCNT*", DQ, "T > T", formula("ctlz(a, 0)"));
    table.add("PCONFLICT*", DQ, "T > T", row("pconflict"));
    table.add("PHMINPOSUW", ALONE, "i16 > i16", row("phminposuw"));
    table.add("PMADDWD", ALONE, "i16 i16 > i32", row("pmaddwd"));
    table.add("PMADDUBSW", ALONE, "i8 i8 > i16", row("pmaddubsw"));
    table.add("PSADBW", ALONE, "i8 i8 > i64", row("psadbw"));
    table.add("MPSADBW", ALONE, "i8 i8 imm > i16", row("mpsadbw"));
    table.add("DBPSADBW", ALONE, "i8 i8 imm > i16", row("dbpsadbw"));
    table.add("PCLMULQDQ", ALONE, "i64 i64 imm > i64", row("pclmulqdq"));
    table.add_as(Kind::Tied, "PMADD52LUQ", ALONE, "i64 i64 i64 > i64", row("pmadd52l"));
    table.add_as(Kind::Tied, "PMADD52HUQ", ALONE, "i64 i64 i64 > i64", row("pmadd52h"));
    for name in ["pdpbusd", "pdpbusds", "pdpwssd", "pdpwssds"] {
        table.add_as(Kind::Tied, &name.to_uppercase(), ALONE, "i32 i32 i32 > i32", row(name));
    }
    for (stem, types, name) in
        [("PMULTISHIFTQB", "i8 i8 > i8", "pmultishift"), ("GF2P8AFFINEQB", "i8 i8 imm > i8", "gf2p8affine")]
    {
        table.add_with(Direction::Any, stem, ALONE, types, row(name), |entry| entry.broadcast = Some(Scalar::Int(64)));
    }
}

fn logic(table: &mut Table) {
    let mut bitwise = |kind, stem: &str, suffixes: super::Suffixes, types, meaning| {
        table.add_with(Direction::Any, stem, suffixes, types, meaning, |it| (it.kind, it.is_bitwise) = (kind, true));
    };
    for (stem, text) in [("AND", "and(a, b)"), ("ANDN", "and(not(a), b)"), ("OR", "or(a, b)"), ("XOR", "xor(a, b)")] {
        bitwise(Kind::Plain, &format!("P{stem}*"), &[("", "i32"), DQ[0], DQ[1]], "T T > T", formula(text));
        bitwise(Kind::Plain, &format!("{stem}*"), PS_PD, "T T > T", formula(text));
    }
    bitwise(Kind::Plain, "PCMOV", ALONE, "i32 i32 i32 > i32", formula("blend(c, a, b)"));
    bitwise(Kind::Tied, "PTERNLOG*", DQ, "T T T imm > T", laneproof_ir::row::x86::ternary_logic());
    let tested = "icmp.eq(reduce_or(and(a, b)), 0); icmp.eq(reduce_or(and(not(a), b)), 0)";
    table.add_as(Kind::Flags, "PTEST", ALONE, "i64 i64 > i1:1", formula(tested));
    let signs = "icmp.sge(reduce_or(and(a, b)), 0); icmp.sge(reduce_or(and(not(a), b)), 0)";
    table.add_as(Kind::Flags, "TEST*", PS_PD, "T T > i1:1", formula(signs));
}

fn shifts(table: &mut Table) {
    for name in ["psll", "psrl", "psra"] {
        let stem = name.to_uppercase();
        table.add(&format!("{stem}*"), WDQ, "T imm > T", formula(format!("{name}i(a, zext.i32(b))")));
        table.add(&format!("{stem}V*"), WDQ, "T T > T", formula(format!("{name}v(a, b)")));
        table.add(&format!("{stem}*"), WDQ, "T T:xmm > T", formula(format!("{name}(a, b)")));
    }
    for (stem, op) in [("PROL", "fshl"), ("PROR", "fshr"), ("PROT", "fshl")] {
        table.add(&format!("{stem}*"), BWDQ, "T imm > T", formula(format!("{op}(a, a, resize.a(splat(b)))")));
        let by_lane = if stem == "PROT" { "PROT*".into() } else { format!("{stem}V*") };
        table.add(&by_lane, BWDQ, "T T > T", formula(format!("{op}(a, a, b)")));
    }
    // The low byte of a count is signed, and says which way.
    for (stem, right) in [("PSHL*", "lshr"), ("PSHA*", "ashr")] {
        for (letter, lane) in BWDQ {
            let text = format!(
                "n = sresize.a(resize.i8(b)); m = sub(0, n);
                t = select(icmp.ult(m, w), {right}(a, amount(a, m)), parts.{lane}(arbitrary(a)));
                select(icmp.ult(n, w), shl(a, amount(a, n)), t)"
            );
            table.add(stem, &[(letter, lane)], "T T > T", formula(text));
        }
    }
    table.add("PSHLD*", WDQ, "T T imm > T", formula("fshl(a, b, resize.a(splat(c)))"));
    table.add("PSHRD*", WDQ, "T T imm > T", formula("fshr(b, a, resize.a(splat(c)))"));
    table.add_as(Kind::Tied, "PSHLDV*", WDQ, "T T T > T", formula("fshl(a, b, c)"));
    table.add_as(Kind::Tied, "PSHRDV*", WDQ, "T T T > T", formula("fshr(b, a, c)"));
}

fn compared(predicate: &str) -> Meaning {
    formula(match predicate {
        "false" => "sresize.r(icmp.ne(a, a))".into(),
        "true" => "sresize.r(icmp.eq(a, a))".into(),
        _ => format!("sresize.r(icmp.{predicate}(a, b))"),
    })
}

fn compares(table: &mut Table) {
    table.add("PCMPEQ*", BWDQ, "T T > k", compared("eq"));
    table.add("PCMPGT*", BWDQ, "T T > k", compared("sgt"));
    table.add("PTESTM*", BWDQ, "T T > k", formula("nonzero(and(a, b))"));
    table.add("PTESTNM*", BWDQ, "T T > k", formula("icmp.eq(and(a, b), 0)"));
    for (stem, predicates) in [
        ("PCMP*", ["eq", "slt", "sle", "false", "ne", "sge", "sgt", "true"]),
        ("PCMPU*", ["eq", "ult", "ule", "false", "ne", "uge", "ugt", "true"]),
        ("PCOM*", ["slt", "sle", "sgt", "sge", "eq", "ne", "false", "true"]),
        ("PCOMU*", ["ult", "ule", "ugt", "uge", "eq", "ne", "false", "true"]),
    ] {
        table.add(stem, BWDQ, "T T imm > k", by_immediate(move |code| Some(compared(predicates[code as usize % 8]))));
    }
}

fn masks(table: &mut Table) {
    for (stem, text) in [
        ("KAND*", "and(a, b)"),
        ("KANDN*", "and(not(a), b)"),
        ("KOR*", "or(a, b)"),
        ("KXOR*", "xor(a, b)"),
        ("KXNOR*", "not(xor(a, b))"),
    ] {
        table.add(stem, MASKS, "T T > T", formula(text));
    }
    table.add("KNOT*", MASKS, "T > T", formula("not(a)"));
    table.add("KMOV*", MASKS, "T > T", formula("a"));
    table.add("KADD*", BWDQ, "T:1 T:1 > T:1", formula("add(a, b)"));
    for (stem, types) in [("BW", "i1:8 i1:8 > i1:16"), ("WD", "i1:16 i1:16 > i1:32"), ("DQ", "i1:32 i1:32 > i1:64")] {
        table.add(&format!("KUNPCK{stem}"), ALONE, types, formula("concat(b, a)"));
    }
    for (stem, direction) in [("KSHIFTL*", -1), ("KSHIFTR*", 1)] {
        let shifted = steps(move |builder, operands, result| {
            let (count, by) = (result.lane_count() as u32, direction * immediate(operands) as i32);
            builder
                .shuffle(&[&operands[0]], (0..count).map(|lane| lane.checked_add_signed(by).filter(|it| *it < count)))
        });
        table.add(stem, MASKS, "T imm > T", shifted);
    }
    table.add_as(
        Kind::Flags,
        "KORTEST*",
        MASKS,
        "T T > i1:1",
        formula("t = or(a, b); not(reduce_or(t)); reduce_and(t)"),
    );
    let tested = formula("not(reduce_or(and(a, b))); not(reduce_or(and(not(a), b)))");
    table.add_as(Kind::Flags, "KTEST*", MASKS, "T T > i1:1", tested);
    table.add("PMOVM2*", BWDQ, "k > T", formula("sext.r(a)"));
    table.add("PMOV*2M", BWDQ, "T > k", formula("icmp.slt(a, 0)"));
    table.add("PMOVMSKB", ALONE, "i8 > i32:1", row("movmsk"));
    table.add("MOVMSK*", PS_PD, "T > i32:1", row("movmsk"));
    table.add("PBROADCASTMB2Q", ALONE, "i8:1 > i64", formula("splat(zext.i64(a))"));
    table.add("PBROADCASTMW2D", ALONE, "i16:1 > i32", formula("splat(zext.i32(a))"));
}
