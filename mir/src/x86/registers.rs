//! x86-64's registers.

use crate::lift::Classes;
use crate::registers::{RegisterSet, Span, numbered};

/// The names of the low 8, 16, 32 and 64 bits of each general register but the stack pointer.
const GENERAL: [[&str; 4]; 15] = [
    ["$al", "$ax", "$eax", "$rax"],
    ["$cl", "$cx", "$ecx", "$rcx"],
    ["$dl", "$dx", "$edx", "$rdx"],
    ["$bl", "$bx", "$ebx", "$rbx"],
    ["$bpl", "$bp", "$ebp", "$rbp"],
    ["$sil", "$si", "$esi", "$rsi"],
    ["$dil", "$di", "$edi", "$rdi"],
    ["$r8b", "$r8w", "$r8d", "$r8"],
    ["$r9b", "$r9w", "$r9d", "$r9"],
    ["$r10b", "$r10w", "$r10d", "$r10"],
    ["$r11b", "$r11w", "$r11d", "$r11"],
    ["$r12b", "$r12w", "$r12d", "$r12"],
    ["$r13b", "$r13w", "$r13d", "$r13"],
    ["$r14b", "$r14w", "$r14d", "$r14"],
    ["$r15b", "$r15w", "$r15d", "$r15"],
];
/// Bits 8 to 15 of the first four.
const HIGH_BYTES: [&str; 4] = ["$ah", "$ch", "$dh", "$bh"];
/// Calls change them, and what they hold is not modelled.
pub const STACK_POINTERS: [&str; 2] = ["$rsp", "$ssp"];
const VECTORS: [(&str, u32); 3] = [("$xmm", 128), ("$ymm", 256), ("$zmm", 512)];

pub const REGISTERS: RegisterSet = RegisterSet {
    span,
    name,
    cleared: |span| (span.file == "gpr" && span.width == 32).then(|| Span { width: 64, ..span.clone() }),
    is_zero: |_| false,
};

pub static CLASSES: Classes = Classes {
    width,
    subregister,
    flags: &["$eflags", STACK_POINTERS[0], STACK_POINTERS[1]],
    clearing_copies: &[("vk", "gr32")],
};

fn width(class: &str) -> Option<u32> {
    let kind = class.split('_').next()?;
    let (prefix, bits) = numbered(kind.trim_end_matches(char::is_alphabetic))?;
    match prefix {
        "gr" | "fr" | "vr" if kind != "vr64" => Some(bits),
        // GlobalISel gives this class to some values of 32 bits.
        "low" if kind == "low32" => Some(32),
        // LLVM counts on the zeros that a compare leaves above a narrow mask.
        "vk" if !kind.ends_with("pair") => Some(64),
        _ => None,
    }
}

fn subregister(name: &str, _size: u32) -> Option<(u32, u32)> {
    Some(match name {
        "sub_8bit" => (0, 8),
        "sub_8bit_hi" => (8, 8),
        "sub_16bit" => (0, 16),
        "sub_32bit" => (0, 32),
        "sub_xmm" => (0, 128),
        "sub_ymm" => (0, 256),
        _ => return None,
    })
}

pub fn span(name: &str) -> Option<Span> {
    let general = GENERAL.iter().zip(0..).find_map(|(names, index)| {
        Some(Span::new("gpr", 64 * index, 8 << names.iter().position(|known| *known == name)?))
    });
    let high = || HIGH_BYTES.iter().position(|known| *known == name).map(|it| Span::new("gpr", 64 * it as u32 + 8, 8));
    let vector = || {
        let (prefix, index) = numbered(name)?;
        VECTORS.iter().find(|(known, _)| *known == prefix).map(|(_, width)| Span::new("zmm", 512 * index, *width))
    };
    let special =
        || [("$eflags", 32), (STACK_POINTERS[0], 64), (STACK_POINTERS[1], 64)].into_iter().find(|it| it.0 == name);
    general.or_else(high).or_else(vector).or_else(|| special().map(|(_, width)| Span::new(name, 0, width)))
}

fn name(span: &Span) -> Option<String> {
    match &span.file[..] {
        "gpr" => {
            let size = (0..4).find(|size| 8 << size >= span.low % 64 + span.width)?;
            let high = HIGH_BYTES.get(span.low as usize / 64).filter(|_| (span.low % 64, span.width) == (8, 8));
            Some((*high.unwrap_or(&GENERAL.get(span.low as usize / 64)?[size])).into())
        }
        "zmm" => {
            let (prefix, _) = VECTORS.iter().find(|(_, width)| *width >= span.low % 512 + span.width)?;
            Some(format!("{prefix}{}", span.low / 512))
        }
        _ => None,
    }
}
