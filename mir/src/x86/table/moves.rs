//! Moves, shuffles, and changes of the lanes' width.

use super::{ALONE, BWDQ, DQ, Direction, Kind, PS_PD, SCALARS, Suffixes, Table, immediate, row};
use laneproof_ir::formula::{lane_width, number};
use laneproof_ir::row::{Meaning, formula, steps};
use laneproof_ir::{Operand, Type};

const NUMBERS: Suffixes = &[BWDQ[0], BWDQ[1], BWDQ[2], BWDQ[3], PS_PD[0], PS_PD[1]];
/// The parts of a vector that are moved as a whole.
const PARTS: Suffixes =
    &[("128", "i32:4"), ("32X2", "i32:2"), ("32X4", "i32:4"), ("64X2", "i64:2"), ("32X8", "i32:8"), ("64X4", "i64:4")];

/// A lane of a shuffle's result.
#[derive(Clone, Copy)]
struct Lane {
    index: u32,
    /// Of the result, and of each 128 bits.
    count: u32,
    group: u32,
    immediate: u32,
}

impl Lane {
    /// The first lane of its 128 bits.
    fn start(self) -> u32 {
        self.index - self.within()
    }

    fn within(self) -> u32 {
        self.index % self.group
    }

    /// The field of the immediate with this number, if each has so many bits.
    fn field(self, number: u32, bits: u32) -> u32 {
        self.immediate >> (number * bits % 8) & ((1 << bits) - 1)
    }

    /// The lane of its 128 bits that its own field of the immediate names.
    fn chosen(self) -> u32 {
        self.start() + self.field(self.index, self.group.ilog2())
    }
}

/// `source` gives the place of each lane among those of the sources, end to end, or `None` for zero.
fn shuffle(sources: usize, source: impl Fn(Lane) -> Option<u32> + Send + Sync + 'static) -> Meaning {
    steps(move |builder, operands, result| {
        let (count, group, immediate) = (result.lane_count() as u32, 128 / lane_width(result), immediate(operands));
        let parts: Vec<&Operand> = operands[..sources].iter().collect();
        builder.shuffle(&parts, (0..count).map(|index| source(Lane { index, count, group, immediate })))
    })
}

pub(super) fn add(table: &mut Table) {
    copies(table);
    parts(table);
    shuffles(table);
    widths(table);
}

fn copies(table: &mut Table) {
    let sized: Suffixes = &[("", "i32"), ("8", "i8"), ("16", "i16"), ("32", "i32"), ("64", "i64")];
    for (stem, suffixes, is_aligned) in [
        ("MOVA*", PS_PD, true),
        ("MOVNT*", &[PS_PD[0], PS_PD[1], ("DQ", "i32"), ("DQA", "i32")], true),
        ("MOVDQA*", sized, true),
        ("MOVU*", PS_PD, false),
        ("MOVDQU*", sized, false),
        ("LDDQU", &sized[..1], false),
        ("MOV*", SCALARS, false),
    ] {
        table.add_with(Direction::Any, stem, suffixes, "T > T", formula("a"), |entry| {
            (entry.kind, entry.is_bitwise) = (Kind::Move { is_aligned }, !entry.is_scalar);
        });
    }
    for (stems, types) in [
        ("MOVW MOVW2SH MOVSH2W", "i16:1 > i16:1"),
        ("MOVDI2PDI MOVDI2SS MOVSS2DI MOVPDI2DI MOVNTI", "i32:1 > i32:1"),
        ("MOV64toPQI MOV64toSD MOVSDto64 MOVPQIto64 MOVQI2PQI MOVPQI2QI MOVZPQILo2PQI", "i64:1 > i64:1"),
    ] {
        stems.split(' ').for_each(|stem| table.add(stem, ALONE, types, formula("a")));
    }
    for (stem, index) in [("MOVL*", 0), ("MOVH*", 1)] {
        let inserted = steps(move |builder, operands, _| builder.overwrite(&operands[0], 64 * index, &operands[1]));
        table.add_with(Direction::Load, stem, PS_PD, "i64:2 i64:1 > i64:2", inserted, |_| {});
        table.add_with(Direction::Store, stem, PS_PD, "i64:2 > i64:1", shuffle(1, move |_| Some(index)), |_| {});
    }
    table.add_as(Kind::Blend, "PBLENDM*", BWDQ, "T T > T", formula("b"));
    table.add_as(Kind::Blend, "BLENDM*", PS_PD, "T T > T", formula("b"));
    for (prefix, suffixes) in [("P", BWDQ), ("", PS_PD)] {
        table.add_as(Kind::Compress, &format!("{prefix}COMPRESS*"), suffixes, "T > T", row("compress"));
        table.add_as(Kind::Expand, &format!("{prefix}EXPAND*"), suffixes, "T > T", row("expand"));
    }
}

fn parts(table: &mut Table) {
    let place = |whole: &Type, part: &Type, operands: &[Operand]| immediate(operands) * part.width() % whole.width();
    let extracted = steps(move |builder, operands, result| {
        builder.slice(&operands[0], place(&builder.ty(&operands[0]), result, operands), result)
    });
    let inserted = steps(move |builder, operands, result| {
        builder.overwrite(&operands[0], place(result, &builder.ty(&operands[1]), operands), &operands[1])
    });
    let repeated = steps(|builder, operands, result| {
        let count = builder.ty(&operands[0]).lane_count() as u32;
        builder.shuffle(&[&operands[0]], (0..result.lane_count() as u32).map(|index| Some(index % count)))
    });
    table.add("PEXTR*", BWDQ, "T:xmm imm > T:1", extracted.clone());
    table.add("EXTRACTPS", ALONE, "f32:4 imm > f32:1", extracted.clone());
    table.add("PINSR*", BWDQ, "T:xmm T:1 imm > T:xmm", inserted.clone());
    table.add("PBROADCAST*", BWDQ, "T:1 > T", repeated.clone());
    table.add("PBROADCAST*r", BWDQ, "T:1 > T", repeated.clone());
    table.add("BROADCAST*", &[("SS", "f32"), ("SD", "f64")], "T:1 > T", repeated.clone());
    for (name, part) in PARTS {
        let lane = &part[..3];
        // Before LLVM 20 the names have a small `x`.
        for name in
            ["F", "I"].into_iter().flat_map(|kind| [format!("{kind}{name}"), format!("{kind}{}", name.to_lowercase())])
        {
            table.add(&format!("EXTRACT{name}"), ALONE, &format!("{lane} imm > {part}"), extracted.clone());
            table.add(&format!("INSERT{name}"), ALONE, &format!("{lane} {part} imm > {lane}"), inserted.clone());
            table.add(&format!("BROADCAST{name}"), ALONE, &format!("{part} > {lane}"), repeated.clone());
        }
    }
    table.add("INSERTPS", ALONE, "f32:4 f32:4 imm > f32:4", row("insertps"));
    let loaded = steps(|builder, operands, result| {
        let (lanes, code) = (builder.splat(&operands[1], result)?, number(&Type::int(8), immediate(operands).into()));
        row("insertps").expand(builder, &[operands[0].clone(), lanes, code], result)
    });
    table.add_with(Direction::Load, "INSERTPS", ALONE, "f32:4 f32:1 imm > f32:4", loaded, |_| {});
}

fn shuffles(table: &mut Table) {
    let pairs: Suffixes = &[("BW", "i8"), ("WD", "i16"), ("DQ", "i32"), ("QDQ", "i64")];
    for (half, upper) in [("L", 0), ("H", 1)] {
        let unpacked =
            shuffle(2, move |it| Some(it.index % 2 * it.count + it.start() + (upper * it.group + it.within()) / 2));
        table.add(&format!("PUNPCK{half}*"), pairs, "T T > T", unpacked.clone());
        table.add(&format!("UNPCK{half}*"), PS_PD, "T T > T", unpacked);
        let words = move |it: Lane| match it.within() / 4 == upper {
            true => Some(it.index / 4 * 4 + it.field(it.index, 2)),
            false => Some(it.index),
        };
        table.add(&format!("PSHUF{half}W"), ALONE, "i16 imm > i16", shuffle(1, words));
        table.add(&format!("MOVS{half}DUP"), ALONE, "f32 > f32", shuffle(1, move |it| Some(it.index / 2 * 2 + upper)));
    }
    table.add("MOVDDUP", ALONE, "f64:dup > f64", shuffle(1, |it| Some(it.start())));
    table.add("MOVLHPS", ALONE, "f32:4 f32:4 > f32:4", shuffle(2, |it| Some([0, 1, 4, 5][it.index as usize % 4])));
    table.add("MOVHLPS", ALONE, "f32:4 f32:4 > f32:4", shuffle(2, |it| Some([6, 7, 2, 3][it.index as usize % 4])));
    table.add("PSHUFD", ALONE, "i32 imm > i32", shuffle(1, |it| Some(it.chosen())));
    table.add("PERMIL*", PS_PD, "T imm > T", shuffle(1, |it| Some(it.chosen())));
    table.add(
        "SHUF*",
        PS_PD,
        "T T imm > T",
        shuffle(2, |it| Some(2 * it.within() / it.group * it.count + it.chosen())),
    );
    let quads: Suffixes = &[DQ[1], PS_PD[1]];
    table.add("PERM*", quads, "T imm > T", shuffle(1, |it| Some(it.index / 4 * 4 + it.field(it.index, 2))));
    let blended = shuffle(2, |it| Some(it.field(it.index, 1) * it.count + it.index));
    table.add("PBLEND*", &BWDQ[1..3], "T T imm > T", blended.clone());
    table.add("BLEND*", PS_PD, "T T imm > T", blended);
    table.add("PBLENDVB", ALONE, "i8 i8 i8 > i8", formula("blendv(a, b, c)"));
    table.add("BLENDV*", PS_PD, "T T T > T", formula("blendv(a, b, c)"));
    table.add(
        "PSLLDQ",
        ALONE,
        "i8 imm > i8",
        shuffle(1, |it| Some(it.start() + it.within().checked_sub(it.immediate)?)),
    );
    table.add(
        "PSRLDQ",
        ALONE,
        "i8 imm > i8",
        shuffle(1, |it| (it.within() + it.immediate < 16).then_some(it.index + it.immediate)),
    );
    let aligned = |it: Lane| match it.within() + it.immediate {
        byte @ ..16 => Some(it.count + it.start() + byte),
        byte @ ..32 => Some(it.start() + byte - 16),
        _ => None,
    };
    table.add("PALIGNR", ALONE, "i8 i8 imm > i8", shuffle(2, aligned));
    table.add("ALIGN*", DQ, "T T imm > T", shuffle(2, |it| Some(it.index + it.immediate % it.count)).on(&[1, 0, 2]));
    let halves = |it: Lane| {
        Some(it.field(it.index / it.group, 4))
            .filter(|code| code & 8 == 0)
            .map(|code| code % 4 * it.group + it.within())
    };
    table.add("PERM2*128", &[("F", "i32"), ("I", "i32")], "T T imm > T", shuffle(2, halves));
    let groups = |it: Lane| {
        let chosen = it.field(it.index / it.group, (it.count / it.group).ilog2());
        Some(2 * it.index / it.count * it.count + chosen * it.group + it.within())
    };
    let wide: Suffixes = &[("F32X4", "i32"), ("I32X4", "i32"), ("F64X2", "i64"), ("I64X2", "i64")];
    table.add("SHUF*", wide, "T T imm > T", shuffle(2, groups));
    table.add("PSHUFB", ALONE, "i8 i8 > i8", formula("pshufb(a, b)"));
    table.add("PPERM", ALONE, "i8 i8 i8 > i8", row("vpperm"));
    table.add("PERMIL*", PS_PD, "T T > T", row("permilvar"));
    table.add("PERM*", NUMBERS, "T T > T", row("permvar").on(&[1, 0]));
    table.add_as(Kind::Tied, "PERMT2*", NUMBERS, "T T T > T", row("permi2var"));
    table.add_as(Kind::Tied, "PERMI2*", NUMBERS, "T T T > T", row("permi2var").on(&[1, 0, 2]));
}

fn widths(table: &mut Table) {
    for (index, (small, narrow)) in BWDQ.iter().enumerate() {
        for (steps, (large, wide)) in BWDQ[index..].iter().enumerate().skip(1) {
            let narrow = format!("{narrow}/{}", 1 << steps);
            for (kind, op) in [("ZX", "zext"), ("SX", "sext")] {
                table.add(
                    &format!("PMOV{kind}{small}{large}"),
                    ALONE,
                    &format!("{narrow} > {wide}"),
                    formula(format!("{op}.r(a)")),
                );
            }
            for (kind, op) in [("", "trunc"), ("S", "truncate_ssat_s"), ("US", "truncate_usat_u")] {
                table.add(
                    &format!("PMOV{kind}{large}{small}"),
                    ALONE,
                    &format!("{wide} > {narrow}"),
                    formula(format!("{op}.r(a)")),
                );
            }
        }
    }
    for (stem, op) in [("PACKSS", "packss.r(a, b)"), ("PACKUS", "packus.r(a, b)")] {
        table.add(&format!("{stem}WB"), ALONE, "i16 i16 > i8", formula(op));
        table.add(&format!("{stem}DW"), ALONE, "i32 i32 > i16", formula(op));
    }
}
