//! What the name of a load, store or atomic says: its size, its action and the roles of its operands.

use super::opcode::stem;
use super::processor::Unit;
use laneproof_ir::{Op, Update};

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Load,
    Store,
    Update(Update),
    /// Its data is the new value and then the expected one, unless `is_reversed`.
    Exchange {
        is_reversed: bool,
    },
}

/// What an operand is.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A load has none.
    Data,
    /// 64 bits.
    Address,
    /// 32 bits, unsigned: an offset, or an address in local or private memory.
    Word,
    /// A buffer's descriptor.
    Buffer,
    /// An immediate, in bytes.
    Offset,
    /// An immediate, in the unit of scalar loads.
    ScalarOffset,
    /// An immediate that places one of two elements.
    Element,
}

pub struct Access {
    pub action: Action,
    pub unit: Unit,
    pub space: u32,
    /// Of one element.
    pub width: u32,
    pub extend: Op,
    /// The first bit of the half of the register that a `D16` form uses.
    pub half: Option<u32>,
    /// The elements that one step of a [`Role::Element`] passes.
    pub stride: u32,
    pub roles: Vec<Role>,
}

/// The start of each family's names, what makes the access, and its address space.
const FAMILIES: [(&str, Unit, u32); 6] = [
    ("GLOBAL_", Unit::Vector, 1),
    ("FLAT_", Unit::Vector, 0),
    ("BUFFER_", Unit::Vector, 1),
    ("SCRATCH_", Unit::Scratch, 5),
    ("S_LOAD_", Unit::Scalar, 4),
    ("DS_", Unit::Local, 3),
];

/// The names of each size in bits. `SBYTE`, `SSHORT` and those with `I` are signed.
const SIZES: [(&str, u32); 8] = [
    ("BYTE UBYTE SBYTE B8 U8 I8", 8),
    ("SHORT USHORT SSHORT B16 U16 I16", 16),
    ("DWORD B32", 32),
    ("DWORDX2 B64", 64),
    ("DWORDX3 B96", 96),
    ("DWORDX4 B128", 128),
    ("DWORDX8", 256),
    ("DWORDX16", 512),
];

/// The name of each atomic in global memory, and in local memory with the letter of its type.
const ATOMICS: [(&str, &str, Action); 18] = [
    ("SWAP", "WRXCHG B", Action::Update(Update::Exchange)),
    ("ADD", "ADD U", Action::Update(Update::Apply(Op::Add))),
    ("SUB", "SUB U", Action::Update(Update::Apply(Op::Sub))),
    ("SMIN", "MIN I", Action::Update(Update::Apply(Op::SMin))),
    ("SMAX", "MAX I", Action::Update(Update::Apply(Op::SMax))),
    ("UMIN", "MIN U", Action::Update(Update::Apply(Op::UMin))),
    ("UMAX", "MAX U", Action::Update(Update::Apply(Op::UMax))),
    ("AND", "AND B", Action::Update(Update::Apply(Op::And))),
    ("OR", "OR B", Action::Update(Update::Apply(Op::Or))),
    ("XOR", "XOR B", Action::Update(Update::Apply(Op::Xor))),
    ("INC", "INC U", Action::Update(Update::IncrementWrapping)),
    ("DEC", "DEC U", Action::Update(Update::DecrementWrapping)),
    ("FADD", "ADD F", Action::Update(Update::Apply(Op::FAdd))),
    ("FMIN", "MIN F", Action::Update(Update::Apply(Op::MinNum))),
    ("FMAX", "MAX F", Action::Update(Update::Apply(Op::MaxNum))),
    ("CMPSWAP", "", Action::Exchange { is_reversed: false }),
    ("", "CMPSTORE B", Action::Exchange { is_reversed: false }),
    ("", "CMPST B", Action::Exchange { is_reversed: true }),
];

/// The operands of each form of a family, in order.
fn roles(family: &str, form: &str, action: Action) -> Option<&'static [Role]> {
    use Role::*;
    Some(match (family, form) {
        ("GLOBAL_" | "FLAT_", "") => &[Address, Data, Offset],
        ("GLOBAL_", "SADDR") if action == Action::Load => &[Address, Word, Offset],
        ("GLOBAL_", "SADDR") => &[Word, Data, Address, Offset],
        ("BUFFER_", "OFFSET") => &[Data, Buffer, Word, Offset],
        ("BUFFER_", "OFFEN") => &[Data, Word, Buffer, Word, Offset],
        ("BUFFER_", "ADDR64") => &[Data, Address, Buffer, Word, Offset],
        ("SCRATCH_", "" | "SADDR") => &[Data, Word, Offset],
        ("SCRATCH_", "SVS") => &[Data, Word, Word, Offset],
        ("S_LOAD_", "IMM" | "IMM_ci") => &[Address, ScalarOffset],
        ("S_LOAD_", "SGPR") => &[Address, Word],
        ("S_LOAD_", "SGPR_IMM") => &[Address, Word, Offset],
        ("DS_", "") if matches!(action, Action::Exchange { .. }) => &[Word, Data, Data, Offset],
        ("DS_", "") => &[Word, Data, Offset],
        ("DS_", "2") => &[Word, Data, Data, Element, Element],
        _ => return None,
    })
}

/// The bits that a word of a name stands for, and how a load extends them.
pub fn size(word: &str) -> Option<(u32, Op)> {
    let (_, width) = SIZES.iter().find(|(names, _)| names.split(' ').any(|known| known == word))?;
    Some((*width, if word.starts_with('I') || ["SBYTE", "SSHORT"].contains(&word) { Op::SExt } else { Op::ZExt }))
}

pub fn is_access(opcode: &str) -> bool {
    FAMILIES.iter().any(|(start, ..)| opcode.starts_with(start))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once('_').unwrap_or((text, ""))
}

/// The action, the width and the form of an atomic. Whether it returns the old value shows in its operands.
fn atomic<'n>(unit: Unit, verb: &str, rest: &'n str) -> Option<(Action, u32, &'n str)> {
    if unit == Unit::Local {
        let (letter, width) = rest.trim_start_matches("RTN_").split_at_checked(1)?;
        let (.., action) = ATOMICS.iter().find(|(_, local, _)| local.split_once(' ') == Some((verb, letter)))?;
        return Some((*action, width.parse().ok().filter(|width| [32, 64].contains(width))?, ""));
    }
    let (name, rest) = first_word(rest.trim_end_matches("_RTN"));
    let (name, width, form) = match first_word(rest) {
        ("X2", form) => (name.into(), 64, form),
        ("F32", form) => (format!("F{name}"), 32, form),
        ("F64", form) => (format!("F{name}"), 64, form),
        _ => (name.into(), 32, rest),
    };
    let (.., action) = ATOMICS.iter().find(|(global, ..)| verb == "ATOMIC" && *global == name)?;
    Some((*action, width, form))
}

pub fn decode(opcode: &str) -> Option<Access> {
    let name = stem(opcode).0;
    let &(family, unit, space) = FAMILIES.iter().find(|(start, ..)| name.starts_with(start))?;
    let (verb, rest) =
        if unit == Unit::Scalar { ("LOAD", &name[family.len()..]) } else { first_word(&name[family.len()..]) };
    let (verb, pair) = verb.split_once('2').map_or((verb, None), |(verb, stride)| (verb, Some(stride)));
    let stride = [("", 1), ("ST64", 64)].into_iter().find(|(known, _)| *known == pair.unwrap_or_default())?.1;
    let (size, after_size) = (size(first_word(rest).0), first_word(rest).1);
    let plain = |action| Some((action, size?.0, after_size));
    let (action, width, form) = match verb {
        "LOAD" | "READ" => plain(Action::Load)?,
        "STORE" | "WRITE" => plain(Action::Store)?,
        _ => atomic(unit, verb, rest).filter(|_| pair.is_none())?,
    };
    let halves = [("D16_HI", Some(16)), ("D16", Some(0)), ("", None)];
    let (form, half) = halves.iter().find_map(|(word, half)| Some((form.strip_prefix(word)?, *half)))?;
    let roles = roles(family, if pair.is_some() { "2" } else { form.trim_start_matches('_') }, action)?;
    let roles = roles.iter().copied().filter(|role| action != Action::Load || *role != Role::Data).collect();
    let extend = size.map_or(Op::ZExt, |(_, extend)| extend);
    Some(Access { action, unit, space, width, extend, half, stride, roles })
}
