//! Takes the names of opcodes apart.

use crate::text::syntax::Statement;

/// What changes only the encoding, or which registers may be chosen.
const TAGS: [&str; 6] = ["_alt", "_REV", "_NOREX", "_NOVLX", "_EVEX", "_ND"];

fn untagged(opcode: &str) -> &str {
    TAGS.iter().fold(opcode, |name, tag| name.strip_suffix(tag).unwrap_or(name))
}

/// An instruction on general registers, such as `ADD` `32` `ri`.
#[derive(Debug, PartialEq)]
pub struct General<'t> {
    pub stem: &'t str,
    pub width: u32,
    pub form: &'t str,
}

impl<'t> General<'t> {
    pub fn parse(opcode: &'t str) -> Option<General<'t>> {
        let name = untagged(opcode);
        let (stem, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let (width, form) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        Some(General { stem, width: width.parse().ok().filter(|width| [8, 16, 32, 64].contains(width))?, form })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Masking {
    None,
    Merging,
    Zeroing,
}

/// An instruction on vector or mask registers, such as `V` `PADDD` `Z128` `rmbkz`.
#[derive(Debug, PartialEq)]
pub struct Vector {
    /// It has a VEX or EVEX prefix: it clears the rest of its register, and takes any address.
    pub is_vex: bool,
    pub is_evex: bool,
    pub stem: String,
    pub length: u32,
    /// On a memory operand this broadcasts, and otherwise it chooses a rounding.
    pub has_b: bool,
    pub masking: Masking,
}

impl Vector {
    pub fn parse(opcode: &str) -> Option<Vector> {
        let name = untagged(opcode).replacen("_Int", "", 1);
        let name = name.strip_suffix("0").filter(|name| name.ends_with(['r', 'm'])).unwrap_or(&name);
        let (head, form) = name.split_at(name.trim_end_matches(['r', 'm', 'i', 'b', 'k', 'z']).len());
        let sized = [("Z128", 128), ("Z256", 256), ("Z", 512), ("Y", 256), ("", 128)].into_iter();
        let (stem, suffix, length) =
            sized.into_iter().find_map(|(suffix, length)| Some((head.strip_suffix(suffix)?, suffix, length)))?;
        // Those that move 128 bits of a longer vector leave out the `Y`.
        let length = if stem.ends_with("128") { 256 } else { length };
        let is_evex = suffix.starts_with('Z');
        let masking = match form {
            _ if !is_evex || stem.starts_with("VPMOVM2") => Masking::None,
            _ if form.ends_with("kz") => Masking::Zeroing,
            _ if form.ends_with('k') => Masking::Merging,
            _ => Masking::None,
        };
        let (is_vex, stem) = (stem.starts_with('V'), stem.strip_prefix('V').unwrap_or(stem).into());
        (!form.is_empty()).then_some(Vector { is_vex, is_evex, stem, length, has_b: form.contains('b'), masking })
    }
}

pub fn is_call(statement: &Statement) -> bool {
    matches!(statement.opcode, "CALL64pcrel32" | "CALL64m")
}

pub fn is_tail_call(statement: &Statement) -> bool {
    matches!(statement.opcode, "TCRETURNdi64" | "TCRETURNmi64")
}
