//! Splits the lines of a body into instructions and their operands.

use super::document::{Document, Line};
use crate::{Error, Flags, Format, Layout, Position, Result, Scalar, Type, limits};

pub(super) struct Statement<'t> {
    pub at: Position,
    pub opcode: &'t str,
    pub flags: Flags,
    pub defs: Vec<Word<'t>>,
    pub args: Vec<Word<'t>>,
    pub implicit_uses: Vec<Word<'t>>,
    /// What follows `::`.
    pub memory: &'t str,
}

/// One operand, without words such as `killed`.
#[derive(Clone, Copy)]
pub(super) struct Word<'t> {
    pub at: Position,
    pub text: &'t str,
    pub is_undef: bool,
}

/// A register operand: `%name.subregister:class(type)`, in which only the name must be there.
#[derive(Clone, Copy)]
pub(super) struct Register<'t> {
    /// With its `%` or `$`.
    pub name: &'t str,
    pub subregister: &'t str,
    pub class: &'t str,
    pub ty: &'t str,
}

const OPERAND_WORDS: [&str; 7] = ["killed", "dead", "renamable", "early-clobber", "internal", "debug-use", "def"];
const INERT_FLAGS: [&str; 5] = ["nofpexcept", "frame-setup", "frame-destroy", "unpredictable", "noconvergent"];
const ANNOTATIONS: [&str; 5] = ["debug-location", "debug-instr-number", "pcsections", "mmra", "heap-alloc-marker"];
const NOT_REGISTERS: [&str; 6] = ["%stack.", "%fixed-stack.", "%const.", "%bb.", "%subreg.", "%jump-table."];

impl<'t> Word<'t> {
    pub fn register(&self) -> Option<Register<'t>> {
        if !self.text.starts_with(['%', '$']) || NOT_REGISTERS.iter().any(|kind| self.text.starts_with(kind)) {
            return None;
        }
        let (rest, ty) = self.text.split_once('(').unwrap_or((self.text, ""));
        let ty = if ty.starts_with("tied-def") { "" } else { ty.split(')').next().unwrap_or_default() };
        let (rest, class) = rest.split_once(':').unwrap_or((rest, ""));
        let (name, subregister) = rest.split_once('.').unwrap_or((rest, ""));
        Some(Register { name: name.trim(), subregister: subregister.trim(), class: class.trim(), ty: ty.trim() })
    }

    pub fn expect_register(&self) -> Result<Register<'t>> {
        match self.register() {
            Some(register) => Ok(register),
            None if self.text.starts_with(['%', '@', '&']) || self.text.starts_with("target-flags") => {
                Err(Error::unsupported(self.at, format!("the operand {}", self.text)))
            }
            None => Err(self.instead_of("a register")),
        }
    }

    pub fn number(&self) -> Result<i64> {
        let unsigned = || self.text.parse::<u64>().map(|bits| bits as i64);
        self.text.parse().or_else(|_| unsigned()).map_err(|_| self.instead_of("a number"))
    }

    /// What stands between the parentheses of `name(...)`.
    pub fn inside(&self, name: &str) -> Option<&'t str> {
        self.text.strip_prefix(name)?.trim_start().strip_prefix('(')?.strip_suffix(')').map(str::trim)
    }

    pub fn instead_of(&self, wanted: &str) -> Error {
        let text: String = self.text.chars().take(40).flat_map(char::escape_debug).collect();
        Error::invalid(self.at, format!("expected {wanted}, found `{text}`"))
    }
}

impl Register<'_> {
    pub fn is_physical(&self) -> bool {
        self.name.starts_with('$')
    }
}

impl<'t> Statement<'t> {
    pub fn unsupported(&self) -> Error {
        Error::unsupported(self.at, format!("the opcode {}", self.opcode))
    }

    pub fn malformed(&self) -> Error {
        Error::invalid(self.at, format!("{} does not take these operands", self.opcode))
    }

    pub fn arg(&self, index: usize) -> Result<Word<'t>> {
        self.args.get(index).copied().ok_or_else(|| self.malformed())
    }

    pub fn is_return(&self) -> bool {
        const RETURNS: [&str; 9] = [
            "SI_RETURN",
            "SI_RETURN_TO_EPILOG",
            "S_SETPC_B64_return",
            "S_SETPC_B64",
            "S_ENDPGM",
            "RET_ReallyLR",
            "RET",
            "RET64",
            "PseudoRET",
        ];
        RETURNS.contains(&self.opcode)
    }

    /// The operands that a return or a `S_NOP` keeps alive.
    pub fn kept_alive(&self) -> impl Iterator<Item = &Word<'t>> {
        let explicit = if self.opcode == "SI_RETURN_TO_EPILOG" { &self.args[..] } else { &[] };
        explicit.iter().chain(&self.implicit_uses)
    }
}

/// Splits at the commas outside brackets.
fn items(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0i32;
    let is_separator = move |c: char| {
        depth += i32::from("(<[{".contains(c)) - i32::from(")>]}".contains(c));
        c == ',' && depth <= 0
    };
    text.split(is_separator).map(str::trim).filter(|item| !item.is_empty())
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// The operand, and `implicit`, `implicit-def` or nothing.
fn operand<'t>(line: &Line<'t>, mut text: &'t str) -> (Word<'t>, &'t str) {
    let (mut role, mut is_undef) = ("", false);
    loop {
        match first_word(text) {
            (_, "") => break,
            (word @ ("implicit" | "implicit-def"), rest) => (role, text) = (word, rest),
            ("undef", rest) => (is_undef, text) = (true, rest),
            (word, rest) if OPERAND_WORDS.contains(&word) => text = rest,
            _ => break,
        }
    }
    let text = text.split("/*").next().unwrap_or_default().trim_end();
    (Word { at: line.position(text), text, is_undef }, role)
}

fn statement<'t>(line: &Line<'t>, text: &'t str) -> Result<Statement<'t>> {
    let (text, memory) = text.split_once("::").unwrap_or((text, ""));
    let (defs, mut rest) = text.split_once('=').filter(|(defs, _)| !defs.contains('"')).unwrap_or(("", text));
    let mut flags = Flags::NONE;
    let opcode = loop {
        let word;
        (word, rest) = first_word(rest.trim_start());
        match Flags::parse(word) {
            Some(flag) => flags |= flag,
            None if INERT_FLAGS.contains(&word) => {}
            None => break word,
        }
    };
    let at = line.position(opcode);
    if !opcode.starts_with(char::is_alphabetic) || !opcode.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Err(Word { at, text: opcode, is_undef: false }.instead_of("an opcode"));
    }
    let defs = items(defs).map(|text| operand(line, text).0).collect();
    let mut statement = Statement { at, opcode, flags, defs, args: Vec::new(), implicit_uses: Vec::new(), memory };
    for (word, role) in items(rest).map(|text| operand(line, text)) {
        match role {
            "implicit" => statement.implicit_uses.push(word),
            "" if !ANNOTATIONS.contains(&first_word(word.text).0) => statement.args.push(word),
            _ => {}
        }
    }
    Ok(statement)
}

/// The instructions up to the return. A block may only fall through, or branch, to the next one.
pub(super) fn statements<'t>(document: &Document<'t>) -> Result<Vec<Statement<'t>>> {
    let mut statements = Vec::<Statement>::new();
    for line in &document.body {
        let text = line.text.split(';').next().unwrap_or_default().trim();
        let block = |text: &'t str| text.split(['.', ':', ' ']).nth(1);
        if text.starts_with("bb.") {
            let leads_here = |last: &mut Statement<'t>| {
                last.opcode == "G_BR" && last.args.first().is_some_and(|label| block(label.text) == block(text))
            };
            statements.pop_if(leads_here);
        } else if !["liveins:", "successors:", "DBG_"].iter().any(|start| text.starts_with(start)) && !text.is_empty() {
            let statement = statement(line, text)?;
            if statements.last().is_some_and(Statement::is_return) {
                return Err(Error::unsupported(statement.at, "control flow (code after a return)"));
            }
            statements.push(statement);
        }
    }
    let branches = |statement: &&Statement| statement.args.iter().any(|word| word.text.starts_with("%bb."));
    match statements.iter().find(branches) {
        Some(branch) => Err(Error::unsupported(branch.at, format!("control flow ({})", branch.opcode))),
        None => Ok(statements),
    }
}

/// Reads a low-level type. `sN` is an integer until an opcode says otherwise.
pub(super) fn low_level_type(text: &str, layout: &Layout, at: Position) -> Result<Type> {
    let invalid = || Word { at, text, is_undef: false }.instead_of("a type such as `s32`, `p0` or `<4 x s16>`");
    let unsupported = || Error::unsupported(at, format!("the type {text}"));
    if text.contains("vscale") || text.contains("bf16") {
        return Err(unsupported());
    }
    let (lanes, lane) = match text.strip_prefix('<').and_then(|text| text.strip_suffix('>')) {
        Some(inner) => {
            let (lanes, lane) = inner.split_once('x').ok_or_else(invalid)?;
            (Some(lanes.trim().parse::<u32>().map_err(|_| invalid())?), lane.trim())
        }
        None => (None, text),
    };
    let (kind, number) = lane.split_at_checked(1).ok_or_else(invalid)?;
    let element = match (kind, number.parse::<u32>().map_err(|_| invalid())?) {
        ("s" | "i", width @ 1..) => Scalar::Int(width),
        ("f", width) => Scalar::Float(Format::of_width(width).ok_or_else(unsupported)?),
        ("p", space) => layout.pointer(space).ok_or_else(unsupported)?,
        _ => return Err(invalid()),
    };
    if element.width() > limits::INTEGER_BITS || lanes.is_some_and(|lanes| lanes as usize > limits::LANES) {
        let (bits, lanes) = (limits::INTEGER_BITS, limits::LANES);
        return Err(Error::invalid(at, format!("this type is past the limit of {bits} bits a lane or {lanes} lanes")));
    }
    if lanes == Some(0) { Err(invalid()) } else { Ok(Type::shaped(lanes, element)) }
}

/// What a memory operand says.
pub(super) struct Access {
    pub ty: Type,
    pub align: u64,
}

impl Statement<'_> {
    pub fn access(&self, layout: &Layout) -> Result<Access> {
        const REFUSED: [&str; 9] = [
            "volatile",
            "unordered",
            "monotonic",
            "acquire",
            "release",
            "acq_rel",
            "seq_cst",
            "!range",
            "unknown-size",
        ];
        let words = || self.memory.split([' ', '\t', '(', ')', ',']).filter(|word| !word.is_empty());
        if let Some(word) = words().find(|word| REFUSED.contains(word)) {
            return Err(Error::unsupported(self.at, format!("a memory operand with `{word}`")));
        }
        let missing = || Error::invalid(self.at, format!("{} needs a memory operand with a size", self.opcode));
        let verbs = ["load", "store"].iter().filter_map(|verb| self.memory.split_once(verb));
        let size = verbs.min_by_key(|(before, _)| before.len()).ok_or_else(missing)?.1.trim_start();
        let ty = match size.strip_prefix('(') {
            Some(rest) => low_level_type(rest.split(')').next().unwrap_or_default(), layout, self.at)?,
            None => {
                let bytes = size.split([' ', ')', ',']).next().and_then(|bytes| bytes.parse::<u16>().ok());
                low_level_type(&format!("s{}", u32::from(bytes.ok_or_else(missing)?) * 8), layout, self.at)?
            }
        };
        let number_after = |key| words().skip_while(|word| *word != key).nth(1).map(|bytes| bytes.parse().unwrap_or(0));
        let natural = u64::from(ty.width().div_ceil(8)).next_power_of_two();
        let base: u64 = number_after("align").or(number_after("basealign")).unwrap_or(natural);
        if !base.is_power_of_two() {
            return Err(Error::invalid(self.at, "an alignment is a power of two"));
        }
        let offset: u64 = number_after("+").or(number_after("-")).unwrap_or(0);
        Ok(Access { ty, align: 1 << (base | offset).trailing_zeros() })
    }
}
