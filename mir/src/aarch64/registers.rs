//! AArch64's registers.

use crate::lift::Classes;
use crate::registers::{RegisterSet, Span, numbered};

/// The prefix, the file and the width of each kind of register, the narrowest of a file first.
const KINDS: [(&str, &str, u32); 8] = [
    ("p", "p", 16),
    ("w", "x", 32),
    ("x", "x", 64),
    ("b", "q", 8),
    ("h", "q", 16),
    ("s", "q", 32),
    ("d", "q", 64),
    ("q", "q", 128),
];

pub const REGISTERS: RegisterSet = RegisterSet {
    span,
    name,
    cleared: |span| pitch(&span.file).map(|pitch| Span { width: span.width.next_multiple_of(pitch), ..span.clone() }),
    is_zero: |name| matches!(name, "$wzr" | "$xzr"),
};

/// The bits from one register of a file to the next.
fn pitch(file: &str) -> Option<u32> {
    KINDS.iter().rfind(|(_, known, _)| *known == file).map(|(.., width)| *width)
}

pub fn span(name: &str) -> Option<Span> {
    match name {
        "$nzcv" => Some(Span::new(name, 0, 4)),
        "$wzr" => Some(Span::new(name, 0, 32)),
        "$xzr" | "$sp" | "$lr" => Some(Span::new(name, 0, 64)),
        _ => Span::of_tuple(name, |name| {
            let (prefix, index) = numbered(name)?;
            // SVE's sizes are those where `vscale` is 1.
            let prefix = if prefix == "z" { "q" } else { prefix };
            let (_, file, width) = KINDS.iter().find(|(known, ..)| *known == prefix)?;
            Some(Span::new(file, index * pitch(file)?, *width))
        }),
    }
}

fn name(span: &Span) -> Option<String> {
    let pitch = pitch(&span.file)?;
    let fitting = KINDS.iter().find(|(_, file, width)| *file == span.file && *width >= span.low % pitch + span.width);
    Some(span.tuple_name(fitting.map_or(&span.file[..], |(prefix, ..)| prefix), pitch))
}

pub static CLASSES: Classes = Classes { width, subregister, flags: &["$nzcv", "$sp", "$lr"], clearing_copies: &[] };

/// The name of a class goes on with which registers it has, as `gpr64common` and `fpr128_lo` do.
fn width(class: &str) -> Option<u32> {
    let name = class.split('_').next()?.trim_end_matches(|c: char| c.is_ascii_lowercase() && class.contains("pr"));
    match (name.strip_prefix("gpr").or(name.strip_prefix("fpr")), name) {
        (Some(width), _) => width.parse().ok(),
        (_, "dd" | "ddd" | "dddd") => Some(64 * name.len() as u32),
        (_, "qq" | "qqq" | "qqqq") => Some(128 * name.len() as u32),
        _ if class == "zpr" || class.starts_with("zpr_") => Some(128),
        _ if class == "ppr" || class.starts_with("ppr_") => Some(16),
        _ => class.starts_with("tcgpr").then_some(64),
    }
}

fn subregister(name: &str, _size: u32) -> Option<(u32, u32)> {
    let (letter, index) = name.split_once("sub")?;
    let width = KINDS.iter().find(|(prefix, file, _)| *prefix == letter && *file == "q").map(|(.., width)| *width);
    match (letter, index) {
        ("", "_32") => Some((0, 32)),
        ("z", "") => Some((0, 128)),
        (_, "") => Some((0, width?)),
        ("d" | "q", "0" | "1" | "2" | "3") => Some((index.parse::<u32>().ok()? * width?, width?)),
        _ => None,
    }
}
