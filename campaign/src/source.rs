//! The text that goes to the compiler, and parts of it.

use crate::error::Result;
use laneproof_ir::{Definition, Function, Module, ll};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A function with one of these may be dropped, or changed to suit its callers.
const LOCAL_LINKAGE: [&str; 5] = ["internal", "private", "available_externally", "linkonce", "linkonce_odr"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Ir,
    Mir,
}

impl Language {
    /// Tells by the text, since standard input has no file name.
    pub fn of(text: &str) -> Language {
        let is_mir = text
            .trim_start_matches('\u{feff}')
            .split(['\n', '\r'])
            .any(|line| line.starts_with("---") || line.starts_with("body:"));
        if is_mir { Language::Mir } else { Language::Ir }
    }

    pub fn comment_marker(self) -> char {
        match self {
            Language::Ir => ';',
            Language::Mir => '#',
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Language::Ir => "ll",
            Language::Mir => "mir",
        }
    }
}

/// `text` with newlines for line endings, and without the byte-order mark that LLVM cannot read.
pub(crate) fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) struct Source {
    pub language: Language,
    pub module: Module,
    text: String,
    /// For each function, whether anything else in the file refers to it.
    referred_to: Vec<bool>,
    /// For each machine function, where its function is in the embedded IR.
    embedded: Vec<Option<Range<usize>>>,
}

impl Source {
    pub fn read(text: &str) -> Result<Source> {
        let text = plain(text);
        let language = Language::of(&text);
        let module = match language {
            Language::Ir => ll::read(&text)?,
            Language::Mir => laneproof_ir::mir::read(&text)?,
        };
        let mut mentions = FxHashMap::<&str, usize>::default();
        for name in global_names(&text) {
            *mentions.entry(name).or_default() += 1;
        }
        let is_referred_to = |definition: &Definition| match language {
            Language::Ir => mentions.get(definition.name.as_str()) != Some(&1),
            Language::Mir => mentions.get(definition.name.as_str()) > Some(&1),
        };
        let referred_to = module.definitions.iter().map(is_referred_to).collect();
        let head = module.definitions.first().filter(|_| language == Language::Mir).map_or(0, |first| first.span.start);
        let mut spans = function_spans(&text[..head]);
        let embedded = module.definitions.iter().map(|definition| spans.remove(definition.name.as_str())).collect();
        Ok(Source { language, module, text, referred_to, embedded })
    }

    pub fn names(&self) -> Vec<&str> {
        self.module.definitions.iter().map(|definition| definition.name.as_str()).collect()
    }

    pub fn function(&self, index: usize) -> Option<&Function> {
        self.module.definitions[index].function.as_ref().ok()
    }

    /// The file with only the functions of `kept`. One that something refers to stays, with an empty body.
    pub fn only(&self, kept: Range<usize>) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        // llc makes up a machine function with no block for IR that has none, and passes crash on that.
        let dropped = (0..self.embedded.len()).filter(|index| !kept.contains(index) && !self.referred_to[*index]);
        let mut spans: Vec<_> = dropped.filter_map(|index| self.embedded[index].as_ref()).collect();
        spans.sort_by_key(|span| span.start);
        for span in spans {
            text += &self.text[copied..span.start];
            copied = span.end;
        }
        for (index, definition) in self.module.definitions.iter().enumerate() {
            text += &self.text[copied..definition.span.start];
            copied = definition.span.end;
            let own = &self.text[definition.span.clone()];
            if kept.contains(&index) {
                text += &exported(own);
            } else if self.referred_to[index] && self.language == Language::Mir {
                let name = own.lines().find(|line| line.starts_with("name:")).unwrap_or_default();
                text += &format!("---\n{name}\nbody: |\n  bb.0:\n...\n");
            } else if self.referred_to[index] {
                text += &emptied(own);
            }
        }
        text + &self.text[copied..]
    }

    /// One function as a file of its own, without comments.
    pub fn alone(&self, index: usize) -> String {
        let marker = self.language.comment_marker();
        let whole = self.only(index..index + 1);
        let lines: Vec<&str> = whole.lines().filter(|line| !line.trim_start().starts_with(marker)).collect();
        let used: Vec<&str> =
            lines.iter().filter(|line| !line.starts_with("declare ")).flat_map(|line| global_names(line)).collect();
        let is_needed = |line: &&str| {
            !line.starts_with("declare ") || !line.contains(')') || global_names(line).any(|name| used.contains(&name))
        };
        let mut lines: Vec<&str> = lines.iter().copied().filter(is_needed).collect();
        lines.dedup_by(|line, last| line.is_empty() && last.is_empty());
        lines.join("\n").trim().to_owned() + "\n"
    }
}

/// The offset and text of each string, comment, word and mark: enough of a lexer to cut a file up.
fn pieces(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = &text[at..];
        let is_name = |c: char| c.is_ascii_alphanumeric() || "._$-".contains(c);
        let length = match rest.chars().next()? {
            ';' => rest.find('\n'),
            '"' => rest[1..].find('"').map(|end| end + 2),
            '@' if rest[1..].starts_with('"') => rest[2..].find('"').map(|end| end + 3),
            first if first == '@' || is_name(first) => rest[1..].find(|c| !is_name(c)).map(|end| end + 1),
            other => Some(other.len_utf8()),
        };
        let piece = (at, &rest[..length.unwrap_or(rest.len())]);
        at += piece.1.len();
        Some(piece)
    })
}

fn global_names(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).filter_map(|(_, piece)| piece.strip_prefix('@')).map(|name| name.trim_matches('"'))
}

/// The functions that a text of IR defines, by name. A body is the first pair of braces after the parameters.
fn function_spans(text: &str) -> FxHashMap<&str, Range<usize>> {
    let (mut spans, mut pieces) = (FxHashMap::default(), pieces(text));
    let starts_line = |at: usize| text[..at].trim_end_matches([' ', '\t']).ends_with('\n');
    while let Some((start, _)) = pieces.find(|(at, piece)| *piece == "define" && starts_line(*at)) {
        let name = pieces.find_map(|(_, piece)| piece.strip_prefix('@'));
        let mut depth = 0;
        let end = pieces.find(|(_, piece)| {
            depth += i32::from(matches!(*piece, "(" | "{")) - i32::from(matches!(*piece, ")" | "}"));
            depth == 0 && *piece == "}"
        });
        spans.extend(name.zip(end).map(|(name, (end, _))| (name.trim_matches('"'), start..end + 1)));
    }
    spans
}

fn exported(definition: &str) -> String {
    let mut words = pieces(definition).filter(|(_, piece)| !piece.trim().is_empty());
    match (words.next(), words.next()) {
        (Some((_, "define")), Some((at, linkage))) if LOCAL_LINKAGE.contains(&linkage) => {
            format!("define{}", &definition[at + linkage.len()..])
        }
        _ => definition.into(),
    }
}

fn emptied(definition: &str) -> String {
    let (mut depth, mut body) = (0, definition.len());
    for (at, piece) in pieces(definition) {
        body = if piece == "{" && depth == 0 { at } else { body };
        depth += i32::from(piece == "{") - i32::from(piece == "}");
    }
    format!("{}{{\n  unreachable\n}}", &definition[..body])
}
