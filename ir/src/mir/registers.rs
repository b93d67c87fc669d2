//! Physical registers, as spans of bits in a register file, so that `$w0` overlaps `$x0` and `$vgpr1` overlaps
//! `$vgpr0_vgpr1`.

use crate::formula::Piece;
use crate::formula::{Builder, number};
use crate::{Layout, Operand, Type};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span {
    /// `vgpr`, `sgpr`, `agpr`, `x` or `q`. Any other register is a file of its own.
    pub file: String,
    pub low: u32,
    pub width: u32,
}

/// The prefix, the file and the width of each kind of register.
const KINDS: [(&str, &str, u32); 10] = [
    ("vgpr", "vgpr", 32),
    ("sgpr", "sgpr", 32),
    ("agpr", "agpr", 32),
    ("w", "x", 32),
    ("x", "x", 64),
    ("b", "q", 8),
    ("h", "q", 16),
    ("s", "q", 32),
    ("d", "q", 64),
    ("q", "q", 128),
];

/// The bits from one register of a file to the next.
pub(super) fn pitch(file: &str) -> Option<u32> {
    KINDS.iter().find(|(prefix, other, _)| *prefix == file && *other == file).map(|(.., width)| *width)
}

/// The layout, as far as pointers go, of the one target that has the registers and opcodes in these lines.
pub(super) fn layout_implied_by<'t>(lines: impl Iterator<Item = &'t str>) -> Option<Layout> {
    let words: Vec<&str> = lines.flat_map(|line| line.split([' ', '\t', ',', '(', '='])).collect();
    let has = |starts: &[&str]| words.iter().any(|word| starts.iter().any(|start| word.starts_with(start)));
    if has(&["$vgpr", "$sgpr", "$agpr", "G_AMDGPU", "S_ENDPGM", "SI_RETURN"]) {
        return Some(Layout::of_triple("amdgcn"));
    }
    // RISC-V has `$x` registers of either size, and passes nothing in the first ones.
    let is_argument = |word: &&str| Span::of(word).is_some_and(|span| span.file == "x" && span.low < 8 * 64);
    let has_64_bits =
        has(&["RET_ReallyLR", "$rdi", "$rsi", "$rax"]) || words.iter().any(is_argument) && !has(&["PseudoRET"]);
    // The names say nothing about byte order. These targets give all address spaces the default size.
    has_64_bits.then(Layout::default)
}

/// What the names of two registers outside [`KINDS`] share if they overlap, as `$eax` and `$al`, or `$xmm0` and `$ymm0`.
fn family(name: &str) -> &str {
    let name = name.trim_start_matches('$');
    let stem = match name.rfind(|c: char| c.is_ascii_digit()) {
        Some(last) => {
            return if name.contains("mm") {
                name[..=last].trim_start_matches(['x', 'y', 'z'])
            } else {
                &name[..=last]
            };
        }
        None => name.trim_start_matches(['r', 'e']).trim_end_matches(['l', 'h', 'x']),
    };
    if stem.is_empty() { name } else { stem }
}

/// Two of `names` that may overlap in a way that is not modelled.
pub(super) fn unknown_overlap<'n>(names: impl Iterator<Item = &'n str>) -> Option<[&'n str; 2]> {
    let mut seen = BTreeMap::new();
    let mut others = names.filter(|name| name.starts_with('$') && Span::of(name).is_none());
    others.find_map(|name| seen.insert(family(name), name).filter(|other| *other != name).map(|other| [other, name]))
}

impl Span {
    pub fn new(file: &str, low: u32, width: u32) -> Span {
        Span { file: file.into(), low, width }
    }

    /// The span of a register of AMDGPU or AArch64, named with its `$`.
    pub fn of(name: &str) -> Option<Span> {
        let single = |name: &str| {
            let (prefix, index) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
            let (_, file, width) = KINDS.iter().find(|(known, ..)| *known == prefix)?;
            Some(Span::new(file, u32::from(index.parse::<u16>().ok()?) * pitch(file)?, *width))
        };
        if let Some(file) = ["$vcc", "$exec"].into_iter().find(|file| name.starts_with(file)) {
            let halves = [("", 0, 64), ("_lo", 0, 32), ("_hi", 32, 32)];
            return halves
                .iter()
                .find(|half| half.0 == &name[file.len()..])
                .map(|half| Span::new(file, half.1, half.2));
        }
        let mut parts = name.strip_prefix('$')?.split('_').map(single);
        let first = parts.next()??;
        parts.try_fold(first, |span, next| {
            let next = next.filter(|next| next.file == span.file && next.low == span.end())?;
            Some(Span { width: span.width + next.width, ..span })
        })
    }

    /// The low `width` bits of any register.
    pub fn holding(name: &str, width: u32) -> Span {
        Span { width, ..Span::of(name).unwrap_or_else(|| Span::new(name, 0, 0)) }
    }

    pub fn end(&self) -> u32 {
        self.low + self.width
    }

    pub fn contains(&self, other: &Span) -> bool {
        self.file == other.file && self.low <= other.low && other.end() <= self.end()
    }

    /// The smallest register or tuple that holds it.
    pub fn name(&self) -> String {
        let Some(pitch) = pitch(&self.file) else { return format!("${}", self.file.trim_start_matches('$')) };
        let fitting =
            KINDS.iter().find(|(_, file, width)| *file == self.file && *width >= self.end() - self.low / pitch * pitch);
        let prefix = fitting.map_or(&self.file[..], |(prefix, ..)| prefix);
        let registers = (self.low / pitch..self.end().div_ceil(pitch)).map(|index| format!("{prefix}{index}"));
        format!("${}", registers.collect::<Vec<_>>().join("_"))
    }
}

/// What the physical registers hold, by file and first bit.
#[derive(Default)]
pub(super) struct Registers(BTreeMap<(String, u32), Piece>);

impl Registers {
    /// The contents of `span` in order: what was written, and the spans that never were.
    pub fn read(&self, span: &Span) -> Vec<Result<Piece, Span>> {
        let (mut next, mut found) = (span.low, Vec::new());
        for ((_, low), piece) in self.0.range((span.file.clone(), 0)..(span.file.clone(), span.end())) {
            let (from, to) = (span.low.max(*low), span.end().min(low + piece.width));
            if from < to {
                found.extend((next < from).then(|| Err(Span::new(&span.file, next, from - next))));
                found.push(Ok(Piece { value: piece.value.clone(), low: piece.low + from - low, width: to - from }));
                next = to;
            }
        }
        found.extend((next < span.end()).then(|| Err(Span::new(&span.file, next, span.end() - next))));
        found
    }

    /// Changes the bits of `span` alone.
    pub fn set(&mut self, span: &Span, piece: Piece) {
        let key = |low| (span.file.clone(), low);
        let earlier = self.0.range(key(0)..key(span.end())).map(|((_, low), old)| (*low, old.clone()));
        for (low, old) in earlier.filter(|(low, old)| low + old.width > span.low).collect::<Vec<_>>() {
            self.0.remove(&key(low));
            if low < span.low {
                self.0.insert(key(low), Piece { width: span.low - low, ..old.clone() });
            }
            if let Some(width @ 1..) = (low + old.width).checked_sub(span.end()) {
                self.0.insert(key(span.end()), Piece { low: old.low + old.width - width, width, ..old });
            }
        }
        self.0.insert(key(span.low), piece);
    }

    /// Writes a register. On AArch64 that clears the rest of it.
    pub fn write(&mut self, builder: &Builder, name: &str, value: &Operand) -> Span {
        let span = Span::holding(name, builder.ty(value).width());
        if let Some(width @ 64..) = pitch(&span.file) {
            self.set(&Span { width, ..span.clone() }, builder.whole(&number(&Type::int(width), 0)));
        }
        self.set(&span, builder.whole(value));
        span
    }
}
