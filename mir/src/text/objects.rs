//! The stack objects and pool constants that a function declares, and the operands that name an object.

use super::syntax::{Word, items, split_unquoted};
use super::yaml::{Entry, Node};
use laneproof_ir::{Error, Position, Result, ll};
use rustc_hash::FxHashMap;

/// Something that has an address.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    Stack(u32),
    /// A part of the caller's stack, such as an argument.
    FixedStack(u32),
    Constant(u32),
    Global(String),
}

/// An operand such as `%stack.0` or `target-flags(aarch64-page) @table + 8`.
pub struct Reference<'t> {
    pub object: Object,
    pub offset: i64,
    /// What `target-flags` lists. These say which part of the address is meant, or that it is looked up in a table.
    pub flags: Vec<&'t str>,
}

/// An entry of `stack:`, `fixedStack:` or `constants:`.
#[derive(Clone, Default)]
pub struct Declaration {
    pub at: Position,
    pub size: u64,
    pub align: u64,
    /// Of a fixed object, from the first argument on the stack.
    pub offset: i64,
    pub is_immutable: bool,
    /// Of a constant: its type and value, as LLVM IR writes them.
    pub value: String,
}

/// Only a function that names a refused object is refused.
pub type Declarations = FxHashMap<Object, Result<Declaration>>;

const HARMLESS_FIELDS: [&str; 9] = [
    "id",
    "name",
    "isAliased",
    "local-offset",
    "callee-saved-register",
    "callee-saved-restored",
    "debug-info-variable",
    "debug-info-expression",
    "debug-info-location",
];

fn number<N: std::str::FromStr>(field: &Entry) -> Result<N> {
    let number = field.value.scalar().and_then(|text| text.parse().ok());
    number.ok_or_else(|| Error::invalid(field.value.at, format!("`{}` takes a number", field.key)))
}

fn declaration(node: &Node) -> Result<Declaration> {
    let mut declared = Declaration { at: node.at, align: 1, ..Declaration::default() };
    for field in node.entries()? {
        match (&field.key[..], field.value.scalar().unwrap_or_default()) {
            ("size", _) => declared.size = number(field)?,
            ("alignment", _) => declared.align = number::<u64>(field)?.max(1),
            ("offset", _) => declared.offset = number(field)?,
            ("isImmutable", text) => declared.is_immutable = text == "true",
            ("value", text) => declared.value = text.into(),
            ("type", "default" | "spill-slot") | ("stack-id", "default") | ("isTargetSpecific", "false") => {}
            (key, _) if HARMLESS_FIELDS.contains(&key) => {}
            (key, text) => return Err(Error::unsupported(field.at, format!("an object with `{key}: {text}`"))),
        }
    }
    if !declared.align.is_power_of_two() {
        return Err(Error::invalid(node.at, "an alignment is a power of two"));
    }
    Ok(declared)
}

pub(super) fn declare(list: &Node, kind: fn(u32) -> Object, declarations: &mut Declarations) -> Result<()> {
    for node in list.items()? {
        let id = node.entries()?.iter().find(|field| field.key == "id");
        let id = id.ok_or_else(|| Error::invalid(node.at, "this object has no `id:`"))?;
        declarations.insert(kind(number(id)?), declaration(node));
    }
    Ok(())
}

impl<'t> Word<'t> {
    /// What `target-flags` lists, and the operand without it.
    pub fn target_flags(&self) -> (Vec<&'t str>, &'t str) {
        let flagged = self.text.strip_prefix("target-flags(").and_then(|rest| rest.split_once(')'));
        flagged.map_or((Vec::new(), self.text), |(flags, text)| (items(flags).collect(), text.trim_start()))
    }

    pub fn reference(&self) -> Option<Reference<'t>> {
        let (flags, text) = self.target_flags();
        let (name, offset) = match (split_unquoted(text, " + "), split_unquoted(text, " - ")) {
            (Some((name, offset)), _) => (name.trim(), offset.trim().parse().ok()?),
            (_, Some((name, offset))) => (name.trim(), offset.trim().parse::<i64>().ok()?.checked_neg()?),
            _ => (text.trim(), 0),
        };
        let id = |kind: &str| name.strip_prefix(kind)?.split('.').next()?.parse().ok();
        let global = || Some(Object::Global(ll::escaped(&ll::unescaped(name.strip_prefix('@')?.trim_matches('"')))));
        let on_stack = id("%stack.").map(Object::Stack).or(id("%fixed-stack.").map(Object::FixedStack));
        let object = on_stack.or(id("%const.").map(Object::Constant)).or_else(global)?;
        Some(Reference { object, offset, flags })
    }
}
