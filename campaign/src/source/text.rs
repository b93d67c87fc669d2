//! Enough of a lexer to cut up IR that the reader may not understand.

use rustc_hash::FxHashMap;
use std::ops::Range;

/// The offset and text of each string, comment, word and mark.
pub(crate) fn pieces(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = &text[at..];
        let is_name = |c: char| c.is_ascii_alphanumeric() || "._$-".contains(c);
        let length = match rest.chars().next()? {
            ';' => rest.find('\n'),
            '"' => rest[1..].find('"').map(|end| end + 2),
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map(|end| end + 4),
            '@' | '%' if rest[1..].starts_with('"') => rest[2..].find('"').map(|end| end + 3),
            first if "@%#!".contains(first) || is_name(first) => rest[1..].find(|c| !is_name(c)).map(|end| end + 1),
            other => Some(other.len_utf8()),
        };
        let piece = (at, &rest[..length.unwrap_or(rest.len())]);
        at += piece.1.len();
        Some(piece)
    })
}

/// The pieces, less spaces and comments.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_word = |piece: &&str| !piece.trim().is_empty() && !piece.starts_with(';') && !piece.starts_with("/*");
    pieces(text).map(|(_, piece)| piece).filter(is_word)
}

/// The bytes that a name stands for, however it is escaped.
pub(crate) fn symbol(name: &str) -> Vec<u8> {
    laneproof_ir::ll::unescaped(name.trim_matches('"'))
}

pub(crate) fn global_names(text: &str) -> impl Iterator<Item = Vec<u8>> {
    pieces(text).filter_map(|(_, piece)| piece.strip_prefix('@')).map(symbol)
}

/// The functions that a text of IR defines, by name. A body is the first pair of braces after the parameters.
pub(super) fn function_spans(text: &str) -> FxHashMap<Vec<u8>, Range<usize>> {
    let (mut spans, mut pieces) = (FxHashMap::default(), pieces(text));
    let starts_line = |at: usize| text[..at].trim_end_matches([' ', '\t']).ends_with('\n');
    while let Some((start, _)) = pieces.find(|(at, piece)| *piece == "define" && starts_line(*at)) {
        let name = pieces.find_map(|(_, piece)| piece.strip_prefix('@'));
        let mut depth = 0;
        let end = pieces.find(|(_, piece)| {
            depth += i32::from(matches!(*piece, "(" | "{")) - i32::from(matches!(*piece, ")" | "}"));
            depth == 0 && *piece == "}"
        });
        spans.extend(name.zip(end).map(|(name, (end, _))| (symbol(name), start..end + 1)));
    }
    spans
}

/// The value of `target KEY = "..."`.
pub(crate) fn target_value<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    // Most files are generated, and have none.
    let words: Vec<&str> = words(text.contains(key).then_some(text)?).collect();
    words.windows(4).rev().find(|four| four[..3] == ["target", key, "="]).map(|four| four[3].trim_matches('"'))
}

/// The attributes, metadata, types, globals and declarations in what LLVM printed, by name.
pub(crate) struct Definitions<'t>(FxHashMap<&'t str, &'t str>);

impl<'t> Definitions<'t> {
    pub fn of(printed: &'t str) -> Self {
        let entry = |line: &'t str| {
            let mut words = words(line);
            match words.next()? {
                "attributes" => Some((words.next()?, line.split_once('=')?.1)),
                "declare" => Some((words.find(|word| word.starts_with('@'))?, line)),
                name if name.starts_with(['@', '!']) || name.starts_with('%') && line.contains(" = type ") => {
                    Some((name, &line.trim_start()[name.len()..]))
                }
                _ => None,
            }
        };
        Definitions(printed.lines().filter_map(entry).collect())
    }

    /// `definition` with all that it reaches. Numbers are given anew, so that other functions do not change the text.
    pub fn closure(&self, definition: &'t str) -> String {
        let (mut parts, mut numbers, mut text) = (vec![definition], FxHashMap::default(), String::new());
        while let Some(part) = parts.pop() {
            for word in words(part) {
                let Some(reached) = self.0.get(word) else {
                    text.extend([word, " "]);
                    continue;
                };
                let next = numbers.len();
                let number = *numbers.entry(word).or_insert(next);
                parts.extend((number == next).then_some(*reached));
                text += &if word.starts_with(['#', '!']) { format!("#{number} ") } else { format!("{word} ") };
            }
        }
        text
    }
}
