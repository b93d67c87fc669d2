//! Splits the lines of a body into instructions and their operands.

use super::yaml::Line;
use laneproof_ir::{Error, Flags, Format, Layout, Position, Result, Scalar, Type, limits};

pub struct Statement<'t> {
    pub at: Position,
    pub opcode: &'t str,
    pub flags: Flags,
    pub defs: Vec<Word<'t>>,
    pub args: Vec<Word<'t>>,
    pub implicit_uses: Vec<Word<'t>>,
    pub implicit_defs: Vec<Word<'t>>,
    /// What follows `::`.
    pub memory: &'t str,
}

/// One operand, without words such as `killed`.
#[derive(Clone, Copy)]
pub struct Word<'t> {
    pub at: Position,
    pub text: &'t str,
    pub is_undef: bool,
}

/// A register operand: `%name.subregister:class(type)`, in which only the name must be there.
#[derive(Clone, Copy)]
pub struct Register<'t> {
    /// With its `%` or `$`.
    pub name: &'t str,
    pub subregister: &'t str,
    pub class: &'t str,
    pub ty: &'t str,
}

const OPERAND_WORDS: [&str; 7] = ["killed", "dead", "renamable", "early-clobber", "internal", "debug-use", "def"];
/// No value depends on these: exceptions are not visible, and there is one thread.
const HARMLESS_FLAGS: [&str; 6] =
    ["nofpexcept", "frame-setup", "frame-destroy", "unpredictable", "noconvergent", "nomerge"];
const FLAGS: [Flags; 7] =
    [Flags::FAST, Flags::WRAP, Flags::ADDRESS, Flags::EXACT, Flags::DISJOINT, Flags::NNEG, Flags::SAMESIGN];
/// Trailing items that only label an instruction.
const ANNOTATIONS: [&str; 8] = [
    "debug-location",
    "debug-instr-number",
    "pcsections",
    "mmra",
    "heap-alloc-marker",
    "pre-instr-symbol",
    "post-instr-symbol",
    "cfi-type",
];
const NOT_REGISTERS: [&str; 6] = ["%stack.", "%fixed-stack.", "%const.", "%bb.", "%subreg.", "%jump-table."];

impl<'t> Word<'t> {
    pub fn register(&self) -> Option<Register<'t>> {
        if !self.text.starts_with(['%', '$']) || NOT_REGISTERS.iter().any(|kind| self.text.starts_with(kind)) {
            return None;
        }
        let (rest, ty) = split_unquoted(self.text, "(").unwrap_or((self.text, ""));
        let ty = if ty.starts_with("tied-def") { "" } else { ty.split(')').next().unwrap_or_default() };
        let (rest, class) = split_unquoted(rest, ":").unwrap_or((rest, ""));
        let (name, subregister) = split_unquoted(rest, ".").unwrap_or((rest, ""));
        Some(Register { name: name.trim(), subregister: subregister.trim(), class: class.trim(), ty: ty.trim() })
    }

    pub fn expect_register(&self) -> Result<Register<'t>> {
        match self.register() {
            Some(register) => Ok(register),
            None if self.text.starts_with(|c: char| "%@&!<".contains(c) || c.is_ascii_lowercase()) => {
                Err(Error::unsupported(self.at, format!("the operand {}", self.text)))
            }
            None => Err(self.instead_of("a register")),
        }
    }

    /// The number of the block that it names.
    pub fn block(&self) -> Option<&'t str> {
        self.text.strip_prefix("%bb.")?.split('.').next()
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
    pub fn is_pointer(&self) -> bool {
        self.ty.rsplit([' ', 'x']).next().is_some_and(|lane| lane.starts_with('p'))
    }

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

    pub fn expect_operands(&self, count: usize) -> Result<()> {
        if self.args.len() == count { Ok(()) } else { Err(self.malformed()) }
    }

    pub fn def(&self, index: usize) -> Result<Word<'t>> {
        self.defs.get(index).copied().ok_or_else(|| self.malformed())
    }

    pub fn is_phi(&self) -> bool {
        matches!(self.opcode, "PHI" | "G_PHI")
    }

    /// The operands that a return or a `S_NOP` keeps alive.
    pub fn kept_alive(&self) -> impl Iterator<Item = &Word<'t>> {
        let explicit =
            if ["SI_RETURN_TO_EPILOG", "RET", "RET64"].contains(&self.opcode) { &self.args[..] } else { &[] };
        explicit.iter().chain(&self.implicit_uses)
    }
}

/// Splits where `is_separator` holds outside quotes and brackets.
fn split_outermost(text: &str, is_separator: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted) = (0i32, false);
    let separates = move |c: char| {
        is_quoted ^= c == '"';
        if !is_quoted {
            depth += i32::from("(<[{".contains(c)) - i32::from(")>]}".contains(c));
        }
        is_separator(c) && depth <= 0 && !is_quoted
    };
    text.split(separates).map(str::trim).filter(|item| !item.is_empty())
}

pub fn items(text: &str) -> impl Iterator<Item = &str> {
    split_outermost(text, |c| c == ',')
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    split_outermost(text, char::is_whitespace)
}

/// Splits at the first `mark` outside quotes. A quote within a name is written `\22`.
pub fn split_unquoted<'t>(text: &'t str, mark: &str) -> Option<(&'t str, &'t str)> {
    let mut is_quoted = false;
    let (at, _) = text.char_indices().find(|(at, c)| {
        is_quoted ^= *c == '"';
        !is_quoted && text[*at..].starts_with(mark)
    })?;
    Some((&text[..at], &text[at + mark.len()..]))
}

/// The code of a line. YAML's comments are taken too, where they fill the line.
pub fn without_comment(line: &str) -> &str {
    let code = split_unquoted(line, ";").map_or(line, |(code, _)| code).trim();
    if code.starts_with('#') { "" } else { code }
}

#[derive(Clone, Copy)]
enum Role {
    Explicit,
    ImplicitUse,
    ImplicitDef,
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, rest.trim_start())
}

fn operand<'t>(line: &Line<'t>, mut text: &'t str) -> (Word<'t>, Role) {
    let (mut role, mut is_undef) = (Role::Explicit, false);
    loop {
        match first_word(text) {
            (_, "") => break,
            ("implicit", rest) => (role, text) = (Role::ImplicitUse, rest),
            ("implicit-def", rest) => (role, text) = (Role::ImplicitDef, rest),
            ("undef", rest) => (is_undef, text) = (true, rest),
            (word, rest) if OPERAND_WORDS.contains(&word) => text = rest,
            _ => break,
        }
    }
    let text = split_unquoted(text, "/*").map_or(text, |(code, _)| code).trim_end();
    (Word { at: line.position(text), text, is_undef }, role)
}

fn statement<'t>(line: &Line<'t>, text: &'t str) -> Result<Statement<'t>> {
    let (text, memory) = split_unquoted(text, "::").unwrap_or((text, ""));
    let (defs, mut rest) = split_unquoted(text, "=").unwrap_or(("", text));
    let mut flags = Flags::NONE;
    let opcode = loop {
        let word;
        (word, rest) = first_word(rest.trim_start());
        match Flags::parse(word).filter(|flag| FLAGS.iter().any(|known| known.contains(*flag))) {
            Some(flag) => flags |= flag,
            None if HARMLESS_FLAGS.contains(&word) => {}
            None if word.starts_with(char::is_lowercase)
                && !word.contains(char::is_uppercase)
                && rest.starts_with(char::is_alphabetic) =>
            {
                return Err(Error::unsupported(line.position(word), format!("the flag {word}")));
            }
            None => break word,
        }
    };
    let at = line.position(opcode);
    if !opcode.starts_with(char::is_alphabetic) || !opcode.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Err(Word { at, text: opcode, is_undef: false }.instead_of("an opcode"));
    }
    if rest.ends_with('{') {
        return Err(Error::unsupported(at, "a bundle of instructions"));
    }
    let defs = items(defs).map(|text| operand(line, text).0).collect();
    let (args, implicit_uses, implicit_defs) = Default::default();
    let mut statement = Statement { at, opcode, flags, defs, args, implicit_uses, implicit_defs, memory };
    for (word, role) in items(rest).map(|text| operand(line, text)) {
        match role {
            Role::ImplicitUse => statement.implicit_uses.push(word),
            Role::ImplicitDef => statement.implicit_defs.push(word),
            Role::Explicit if ANNOTATIONS.contains(&first_word(word.text).0) => {}
            Role::Explicit => statement.args.push(word),
        }
    }
    Ok(statement)
}

/// A block as the text has it.
pub struct Labelled<'t> {
    pub at: Position,
    /// Its number.
    pub label: &'t str,
    /// Its list of successors is empty.
    pub leads_nowhere: bool,
    pub statements: Vec<Statement<'t>>,
}

pub fn body<'t>(lines: &[Line<'t>]) -> Result<Vec<Labelled<'t>>> {
    let mut blocks = Vec::<Labelled>::new();
    for (line, text) in lines.iter().map(|line| (line, without_comment(line.text))) {
        if text.is_empty() || text.starts_with("liveins:") || text.starts_with("DBG_") {
            continue;
        }
        let label = text.strip_prefix("bb.").and_then(|rest| rest.split(['.', ':', ' ']).next());
        if label.is_some() || blocks.is_empty() {
            let (at, statements) = (line.position(text), Vec::new());
            blocks.push(Labelled { at, label: label.unwrap_or_default(), leads_nowhere: false, statements });
        }
        let block = blocks.last_mut().expect("there is one by now");
        match text.strip_prefix("successors:") {
            Some(successors) => block.leads_nowhere = successors.trim().is_empty(),
            None if label.is_some() => {}
            None => block.statements.push(statement(line, text)?),
        }
    }
    Ok(blocks)
}

/// Reads a low-level type. `sN` is an integer until an opcode says otherwise.
pub fn low_level_type(text: &str, layout: &Layout, at: Position) -> Result<Type> {
    let invalid = || Word { at, text, is_undef: false }.instead_of("a type such as `s32`, `p0` or `<4 x s16>`");
    let unsupported = || Error::unsupported(at, format!("the type {text}"));
    if text.contains("vscale") {
        return Err(unsupported());
    }
    let (lanes, lane) = match text.strip_prefix('<').and_then(|text| text.strip_suffix('>')) {
        Some(inner) => {
            let (lanes, lane) = inner.split_once('x').ok_or_else(invalid)?;
            (Some(lanes.trim().parse::<u32>().map_err(|_| invalid())?), lane.trim())
        }
        None => (None, text),
    };
    let (kind, number) = lane.split_at(lane.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let element = match (kind, number.parse::<u32>().map_err(|_| invalid())?) {
        ("s" | "i", width @ 1..) => Scalar::Int(width),
        ("f", width) => Scalar::Float(Format::of_width(width).ok_or_else(unsupported)?),
        ("p", space) => layout.pointer(space).ok_or_else(unsupported)?,
        _ if kind.starts_with(char::is_alphabetic) => return Err(unsupported()),
        _ => return Err(invalid()),
    };
    if element.width() > limits::INTEGER_BITS || lanes.is_some_and(|lanes| lanes as usize > limits::LANES) {
        let (bits, lanes) = (limits::INTEGER_BITS, limits::LANES);
        return Err(Error::invalid(at, format!("this type is past the limit of {bits} bits a lane or {lanes} lanes")));
    }
    if lanes == Some(0) { Err(invalid()) } else { Ok(Type::shaped(lanes, element)) }
}
