//! Physical registers, as spans of bits in a register file, so that `$w0` overlaps `$x0` and `$vgpr1` overlaps
//! `$vgpr0_vgpr1`.

use laneproof_ir::formula::{Builder, Piece, number};
use laneproof_ir::{Operand, Type};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    /// A register that its set does not know is a file of its own, with its name.
    pub file: String,
    pub low: u32,
    pub width: u32,
}

/// The file in which a calling convention puts the arguments that travel on the stack.
pub const STACK: &str = "stack";

/// The names of some physical registers, each with its `$`.
pub struct RegisterSet {
    pub span: fn(&str) -> Option<Span>,
    /// The smallest register that holds a span.
    pub name: fn(&Span) -> Option<String>,
    /// The bits that a write of a span clears, if there are any.
    pub cleared: fn(&Span) -> Option<Span>,
    /// Whether a register reads as zero, and drops what is written to it.
    pub is_zero: fn(&str) -> bool,
}

impl RegisterSet {
    /// The low `width` bits of any register.
    pub fn holding(&self, name: &str, width: u32) -> Span {
        Span { width, ..(self.span)(name).unwrap_or_else(|| Span::new(name, 0, 0)) }
    }

    pub fn name_of(&self, span: &Span) -> String {
        (self.name)(span).unwrap_or_else(|| format!("${}", span.file.trim_start_matches('$')))
    }

    /// The bits of `span`, and those below it in its register.
    pub fn with_lower_bits(&self, span: &Span) -> Span {
        let low = self.holding(&self.name_of(span), 0).low.min(span.low);
        Span::new(&span.file, low, span.end() - low)
    }

    /// Two of `names` that the set does not know and that may overlap, as `$f8_f` and `$f8_d` do.
    pub fn unknown_overlap<'n>(&self, names: impl Iterator<Item = &'n str>) -> Option<[&'n str; 2]> {
        let family = |name: &'n str| name.rfind(|c: char| c.is_ascii_digit()).map_or(name, |last| &name[..=last]);
        let mut seen = BTreeMap::new();
        let mut others = names.filter(|name| name.starts_with('$') && (self.span)(name).is_none());
        others
            .find_map(|name| seen.insert(family(name), name).filter(|other| *other != name).map(|other| [other, name]))
    }
}

impl Span {
    pub fn new(file: &str, low: u32, width: u32) -> Span {
        Span { file: file.into(), low, width }
    }

    pub fn end(&self) -> u32 {
        self.low + self.width
    }

    pub fn contains(&self, other: &Span) -> bool {
        self.file == other.file && self.low <= other.low && other.end() <= self.end()
    }

    /// A tuple such as `$vgpr0_vgpr1`, from the span of each register, which `single` gets without a `$`.
    pub fn of_tuple(name: &str, single: impl Fn(&str) -> Option<Span>) -> Option<Span> {
        let mut parts = name.strip_prefix('$')?.split('_').map(single);
        let first = parts.next()??;
        parts.try_fold(first, |span, next| {
            let next = next.filter(|next| next.file == span.file && next.low == span.end())?;
            Some(Span { width: span.width + next.width, ..span })
        })
    }

    /// The name of the tuple that holds it, where a register starts every `pitch` bits.
    pub fn tuple_name(&self, prefix: &str, pitch: u32) -> String {
        let registers = (self.low / pitch..self.end().div_ceil(pitch)).map(|index| format!("{prefix}{index}"));
        format!("${}", registers.collect::<Vec<_>>().join("_"))
    }
}

/// Splits a name such as `vgpr12`.
pub fn numbered(name: &str) -> Option<(&str, u32)> {
    let (prefix, index) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    Some((prefix, index.parse::<u16>().ok()?.into()))
}

/// What the physical registers hold, by file and first bit.
#[derive(Clone, Default)]
pub struct Registers(BTreeMap<(String, u32), Piece>);

impl Registers {
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.0.iter().map(|((file, low), piece)| Span::new(file, *low, piece.width))
    }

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

    /// Drops what lies wholly in `span`.
    pub fn forget(&mut self, span: &Span) {
        self.0.retain(|(file, low), piece| !span.contains(&Span::new(file, *low, piece.width)));
    }

    /// Writes a register of `set`, with whatever that does to the bits around it.
    pub fn write(&mut self, set: &RegisterSet, builder: &Builder, name: &str, value: &Operand) -> Span {
        let span = set.holding(name, builder.ty(value).width());
        if let Some(cleared) = (set.cleared)(&span) {
            self.set(&cleared, builder.whole(&number(&Type::int(cleared.width), 0)));
        }
        self.set(&span, builder.whole(value));
        span
    }
}
