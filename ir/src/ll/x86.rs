//! The names of x86 intrinsics, which depend on the types.

mod access;

use crate::{Function, Inst, Op, Type};

/// The operation of `llvm.x86.NAME`, and for a narrowing store the bits of a lane in memory.
pub(super) fn operation(name: &str) -> Option<(Op, Option<u32>)> {
    let parts: Vec<&str> = name.split('.').collect();
    let op = match parts[..] {
        ["avx512", "mask", kind, sizes, "mem", _] => {
            let op = [Op::PMovStore, Op::PMovSStore, Op::PMovUSStore].into_iter().find(|op| stem(*op) == kind)?;
            return Some((op, Some(8 << "bwd".find(sizes.chars().nth(1)?)?)));
        }
        ["mmx", ..] | ["ssse3", "pshuf" | "psign", _] | ["avx512", "min" | "max", ..] => return None,
        [_, "min", "ps" | "pd", ..] => Op::X86Min,
        [_, "max", "ps" | "pd", ..] => Op::X86Max,
        [_, "min", "ss" | "sd"] => Op::X86MinScalar,
        [_, "max", "ss" | "sd"] => Op::X86MaxScalar,
        [_, "pshuf", "b", ..] => Op::PShufB,
        [_, "pblendvb" | "blendvps" | "blendvpd" | "blendv", ..] => Op::BlendV,
        [_, "packsswb" | "packssdw", ..] => Op::PackSS,
        [_, "packuswb" | "packusdw", ..] => Op::PackUS,
        [_, _, "dq", ..] => return None,
        [_, name, ..] => Op::named(name).filter(|op| op.spelling() == crate::Spelling::ByTypes)?,
        _ => return None,
    };
    Some((op, None))
}

fn stem(op: Op) -> &'static str {
    op.name().trim_end_matches("_store")
}

/// What follows `llvm.x86.` in the name of the intrinsic for `inst`, if LLVM has one for these types.
pub(super) fn name(function: &Function, inst: &Inst) -> Option<String> {
    use Op::*;
    let stored = inst.op.places().and_then(|places| places.value);
    let ty: &Type = stored.map_or(&inst.ty, |value| function.type_of(&inst.args[value]));
    let (bits, lane, float) = (ty.width(), ty.element()?.width(), ty.format().is_some());
    let letter = |width: u32| ["b", "w", "d", "q"].get(width.ilog2().checked_sub(3)? as usize).copied();
    let (size, packed, stem) = (letter(lane)?, if lane == 32 { "ps" } else { "pd" }, stem(inst.op));
    let wide = if bits == 256 { ".256" } else { "" };
    let by_width = |oldest: &str, name: String| match bits {
        128 => format!("{oldest}.{name}"),
        256 => format!("avx2.{name}"),
        _ => format!("avx512.{name}.512"),
    };
    let sse = if lane == 32 { "sse" } else { "sse2" };
    let side = if matches!(inst.op, X86Min | X86MinScalar) { "min" } else { "max" };
    Some(match (inst.op, bits) {
        (X86Min | X86Max | X86MinScalar | X86MaxScalar, _) if lane < 32 || ty.lane_count() < 2 => return None,
        (X86Min | X86Max, 128) => format!("{sse}.{side}.{packed}"),
        (X86Min | X86Max, 256) => format!("avx.{side}.{packed}.256"),
        (X86MinScalar | X86MaxScalar, _) => format!("{sse}.{side}.s{}", &packed[1..]),
        (PShufB, 128) => "ssse3.pshuf.b.128".into(),
        (PShufB, _) => by_width("", "pshuf.b".into()),
        (BlendV, 128 | 256) if lane == 8 => by_width("sse41", "pblendvb".into()),
        (BlendV, 128) if float => format!("sse41.blendv{packed}"),
        (BlendV, 256) if float => format!("avx.blendv.{packed}.256"),
        (PackUS, 128) if lane == 16 => "sse41.packusdw".into(),
        (PackSS | PackUS, _) => {
            by_width("sse2", format!("{stem}{}{size}", letter(2 * lane)?)) + if bits == 128 { ".128" } else { "" }
        }
        (PSign, 128) => format!("ssse3.psign.{size}.128"),
        (PSra | PSraI | PSraV, _) if lane == 64 => format!("avx512.{stem}.q.{bits}"),
        (PAvg | PSll | PSrl | PSra | PSllI | PSrlI | PSraI, _) | (PSign, 256) => {
            by_width("sse2", format!("{stem}.{size}"))
        }
        (PSllV | PSrlV | PSraV, _) if lane == 16 || bits == 512 => format!("avx512.{stem}.{size}.{bits}"),
        (PSllV | PSrlV | PSraV, _) => format!("avx2.{stem}.{size}{wide}"),
        (X86MaskLoad | X86MaskStore, _) if float => format!("avx.{stem}.{packed}{wide}"),
        (X86MaskLoad | X86MaskStore, _) => format!("avx2.{stem}.{size}{wide}"),
        (PMovStore | PMovSStore | PMovUSStore, _) => {
            format!("avx512.mask.{stem}.{size}{}.mem.{bits}", letter(inst.immediate(3)? as u32)?)
        }
        _ => return None,
    })
}
