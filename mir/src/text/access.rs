//! Memory operands. Each word of one is modelled, known to change no result, or refused.

use super::syntax::{Statement, items, low_level_type, split_unquoted, words};
use laneproof_ir::{Atomic, Error, Inst, Layout, Op, Ordering, Result, Type};

/// Hints for caches and schedulers. `dereferenceable` asks no more than the access does, where it stands.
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
pub enum Promise {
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
pub struct Access {
    pub ty: Type,
    pub align: u64,
    pub is_volatile: bool,
    pub atomic: Option<Atomic>,
    /// Each with its spelling.
    pub promises: Vec<(&'static str, Promise)>,
}

impl Access {
    /// Makes `inst` as volatile or atomic as this access is.
    pub fn mark(&self, inst: &mut Inst) {
        inst.is_volatile |= self.is_volatile;
        inst.atomic = inst.atomic.take().or(self.atomic.clone().map(Box::new));
    }
}

/// Each with its number in `G_FENCE`.
pub const ORDERINGS: [(&str, Ordering, i64); 6] = [
    ("unordered", Ordering::Unordered, 1),
    ("monotonic", Ordering::Monotonic, 2),
    ("acquire", Ordering::Acquire, 4),
    ("release", Ordering::Release, 5),
    ("acq_rel", Ordering::AcquireRelease, 6),
    ("seq_cst", Ordering::Sequential, 7),
];

/// The instruction's memory operands.
pub fn accesses(statement: &Statement, layout: &Layout) -> Result<Vec<Access>> {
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
    let (mut head_words, is_verb) = (words(head).peekable(), |word: &&str| ["load", "store"].contains(word));
    let flags: Vec<&str> = head_words.by_ref().take_while(|word| !is_verb(word)).collect();
    flags.iter().filter(|word| **word != "volatile").try_for_each(|word| annotate(word))?;
    head_words.next_if(is_verb);
    let scope = head_words.next_if(|word| word.starts_with("syncscope(")).and_then(|word| word.split('"').nth(1));
    let mut ordering = || {
        let (_, ordering, _) = ORDERINGS.iter().find(|(name, ..)| Some(name) == head_words.peek())?;
        head_words.next().and(Some(*ordering))
    };
    let (scope, on_success, on_failure) = (scope.unwrap_or_default().into(), ordering(), ordering());
    let atomic = on_success.map(|ordering| Atomic { ordering, on_failure, scope, is_weak: false, update: None });
    let size = head_words.next().ok_or_else(malformed)?;
    let ty = match (size.strip_prefix('(').and_then(|size| size.strip_suffix(')')), size.parse::<u16>()) {
        (Some(ty), _) => low_level_type(ty, layout, at)?,
        (_, Ok(bytes)) => low_level_type(&format!("s{}", u32::from(bytes) * 8), layout, at)?,
        _ => return Err(refused(size)),
    };
    // The value that the address came from only names what the address operand already gives.
    let offset = match &head_words.collect::<Vec<_>>()[..] {
        [.., "+" | "-", offset] => offset.parse::<u64>().map_err(|_| malformed())?,
        [] | ["from" | "into" | "on", ..] => 0,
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
    Ok(Access {
        ty,
        align: 1 << (base | offset).trailing_zeros(),
        is_volatile: flags.contains(&"volatile"),
        atomic,
        promises,
    })
}

/// The scopes that have the same number in every module.
pub const SCOPES: [&str; 2] = ["singlethread", ""];

/// The fence of an instruction whose operands are the numbers of an ordering and of a scope.
pub fn fence(statement: &Statement) -> Result<Inst> {
    let (code, scope) = (statement.arg(0)?.number()?, statement.arg(1)?.number()?);
    let (_, ordering, _) = *ORDERINGS.iter().find(|row| row.2 == code).ok_or_else(|| statement.malformed())?;
    let refused = || Error::unsupported(statement.at, "a fence with a scope of the target's, which MIR only numbers");
    let scope = (*SCOPES.get(scope as usize).ok_or_else(refused)?).into();
    let mut fence = Inst::new(Op::Fence, Type::Void, Vec::new());
    fence.atomic = Some(Box::new(Atomic { ordering, on_failure: None, scope, is_weak: false, update: None }));
    Ok(fence)
}
