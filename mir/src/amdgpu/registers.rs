//! AMDGPU's registers and their classes.

use crate::lift::Classes;
use crate::registers::{RegisterSet, Span, numbered};

const FILES: [&str; 3] = ["vgpr", "sgpr", "agpr"];

pub const REGISTERS: RegisterSet = RegisterSet {
    span,
    name: |span| FILES.contains(&&span.file[..]).then(|| span.tuple_name(&span.file, 32)),
    cleared: |_| None,
    is_zero: |name| matches!(name, "$sgpr_null" | "$sgpr_null64"),
};

pub static CLASSES: Classes = Classes {
    width: |class| class.split('_').find_map(|part| part.trim_start_matches("lo").parse().ok()),
    subregister: |name, _| subregister(name),
    flags: &["$scc", "$vcc"],
    clearing_copies: &[],
};

pub fn span(name: &str) -> Option<Span> {
    let single = |name: &str| {
        numbered(name).filter(|(file, _)| FILES.contains(file)).map(|(file, at)| Span::new(file, 32 * at, 32))
    };
    match name.rsplit_once('_').unwrap_or((name, "")) {
        ("$scc", "") => Some(Span::new(name, 0, 1)),
        ("$private_rsrc", "reg") => Some(Span::new(name, 0, 128)),
        ("$m0" | "$mode", "") | ("$sgpr", "null") | ("$sp" | "$fp", "reg") => Some(Span::new(name, 0, 32)),
        ("$vcc" | "$exec", "") | ("$sgpr", "null64") => Some(Span::new(name, 0, 64)),
        (file @ ("$vcc" | "$exec"), half @ ("lo" | "hi")) => {
            Some(Span::new(file, if half == "lo" { 0 } else { 32 }, 32))
        }
        (word, half @ ("lo16" | "hi16")) => Span::of_tuple(word, single)
            .map(|word| Span::new(&word.file, word.low + if half == "lo16" { 0 } else { 16 }, 16)),
        _ => Span::of_tuple(name, single),
    }
}

/// The first bit and the width of a subregister such as `sub1`, `sub2_sub3` or `hi16`.
fn subregister(name: &str) -> Option<(u32, u32)> {
    name.split('_').try_fold((0, 0), |(low, width), part| match (part, part.strip_prefix("sub")) {
        ("lo16", _) => Some((low, 16)),
        ("hi16", _) => Some((low + 16, 16)),
        (_, index) => {
            let first = 32 * u32::from(index?.parse::<u8>().ok()?);
            (width == 0 || first == low + width).then_some((first - width, width + 32))
        }
    })
}
