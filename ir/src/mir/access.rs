//! Memory operands. Each word of one is modelled, known to change no result, or refused.

use super::syntax::{Statement, items, low_level_type, split_unquoted, words};
use crate::{Error, Layout, Result, Type};

/// Hints for caches and schedulers. `dereferenceable` asks no more of straight-line code than the access does.
const HARMLESS_FLAGS: [&str; 8] = [
    "non-temporal",
    "dereferenceable",
    "\"amdgpu-last-use\"",
    "\"amdgpu-cooperative\"",
    "\"amdgpu-thread-private\"",
    "\"aarch64-suppress-pair\"",
    "\"aarch64-strided-access\"",
    "!mem.cache_hint",
];

/// A claim about an access that only matters to a later pass.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Promise {
    /// No store touches these bytes.
    Invariant,
    /// No earlier store does.
    NotClobbered,
    /// Certain other accesses do not.
    NoAlias,
    /// About the value that is loaded, or about the address.
    Range,
}

const PROMISES: [(&str, Promise); 7] = [
    ("invariant", Promise::Invariant),
    ("\"amdgpu-noclobber\"", Promise::NotClobbered),
    ("!tbaa", Promise::NoAlias),
    ("!alias.scope", Promise::NoAlias),
    ("!noalias", Promise::NoAlias),
    ("!range", Promise::Range),
    ("!noalias.addrspace", Promise::Range),
];

/// What a memory operand says.
pub(super) struct Access {
    pub ty: Type,
    pub align: u64,
    /// Each with its spelling.
    pub promises: Vec<(&'static str, Promise)>,
}

/// The instruction's memory operands.
pub(super) fn accesses(statement: &Statement, layout: &Layout) -> Result<Vec<Access>> {
    items(statement.memory).map(|text| access(statement, text, layout)).collect()
}

fn access(statement: &Statement, text: &str, layout: &Layout) -> Result<Access> {
    let at = statement.at;
    let malformed = || Error::invalid(at, format!("{} needs a memory operand with a size", statement.opcode));
    let refused = |word: &str| Error::unsupported(at, format!("a memory operand with `{word}`"));
    let mut promises = Vec::new();
    let mut annotate = |word: &str| {
        let promise = PROMISES.iter().find(|(known, _)| *known == word);
        promises.extend(promise);
        if promise.is_some() || HARMLESS_FLAGS.contains(&word) { Ok(()) } else { Err(refused(word)) }
    };
    let mut items = items(text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).ok_or_else(malformed)?);
    let head = items.next().ok_or_else(malformed)?;
    let mut head_words = words(head);
    head_words.by_ref().take_while(|word| !["load", "store"].contains(word)).try_for_each(&mut annotate)?;
    let size = head_words.next().ok_or_else(malformed)?;
    let ty = match (size.strip_prefix('(').and_then(|size| size.strip_suffix(')')), size.parse::<u16>()) {
        (Some(ty), _) => low_level_type(ty, layout, at)?,
        (_, Ok(bytes)) => low_level_type(&format!("s{}", u32::from(bytes) * 8), layout, at)?,
        _ => return Err(refused(size)),
    };
    // The value that the address came from only names what the address operand already gives.
    let offset = match &head_words.collect::<Vec<_>>()[..] {
        [.., "+" | "-", offset] => offset.parse::<u64>().map_err(|_| malformed())?,
        [] | ["from" | "into", ..] => 0,
        [word, ..] => return Err(refused(word)),
    };
    let (mut align, mut base_align) = (None, None);
    for item in items {
        let (key, value) = split_unquoted(item, " ").unwrap_or((item, ""));
        let bytes = value.trim().parse::<u64>().ok().filter(|bytes| bytes.is_power_of_two());
        let bytes = || bytes.ok_or_else(|| Error::invalid(at, "an alignment is a power of two"));
        match key {
            "align" => align = Some(bytes()?),
            "basealign" => base_align = Some(bytes()?),
            "addrspace" => {}
            _ => annotate(key)?,
        }
    }
    let base = align.or(base_align).unwrap_or(u64::from(ty.width().div_ceil(8)).next_power_of_two());
    Ok(Access { ty, align: 1 << (base | offset).trailing_zeros(), promises })
}
