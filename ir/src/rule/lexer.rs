//! The tokens of one line of a rule. They are not LLVM IR's: here `C-1` is three tokens and `%u` may be an operator.

use crate::cursor::Lexeme;
use crate::{Error, Position, Result};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    /// `%name`, with its sigil.
    Value,
    Mark,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'t> {
    pub kind: Kind,
    pub text: Cow<'t, str>,
    pub at: Position,
    /// White space comes before it.
    pub spaced: bool,
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn invalid(&self, message: impl Into<String>) -> Error {
        Error::invalid(self.at, message)
    }

    /// The error for finding this token in place of `wanted`.
    pub fn instead_of(&self, wanted: &str) -> Error {
        let text: String = self.text.chars().take(40).collect();
        match self.kind {
            Kind::End => self.invalid(format!("expected {wanted}, found the end of the line")),
            _ => self.invalid(format!("expected {wanted}, found `{text}`")),
        }
    }

    /// Whether a line that ends with this token goes on in the next.
    pub fn continues_line(&self) -> bool {
        ["&&", "||", ",", ":", "?", "(", "{"].contains(&&*self.text)
    }

    /// The token that closes a line whose last token is this one.
    pub fn end(&self) -> Token<'static> {
        let at = Position { column: self.at.column + self.text.len() as u32, ..self.at };
        Token { kind: Kind::End, text: "".into(), at, spaced: false }
    }
}

impl Lexeme for &Token<'_> {
    fn spells(self, text: &str) -> bool {
        self.is(text)
    }

    fn is_end(self) -> bool {
        self.kind == Kind::End
    }

    fn fault(self, message: String) -> Error {
        self.invalid(message)
    }

    fn in_place_of(self, wanted: &str) -> Error {
        self.instead_of(wanted)
    }
}

/// The tokens as text, with one space wherever the source had any.
pub(super) fn spell(tokens: &[Token]) -> String {
    let spelled = tokens.iter().flat_map(|token| [if token.spaced { " " } else { "" }, &token.text]);
    spelled.collect::<String>().trim().into()
}

/// Longer marks come first.
const MARKS: [&str; 37] = [
    "u>>", "u<=", "u>=", "u<", "u>", "=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "..", "<", ">", "=", "!",
    "&", "|", "^", "~", "+", "-", "*", "/", "%", "(", ")", "[", "]", "{", "}", ",", ":", "?",
];

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn span(bytes: &[u8], from: usize, admits: impl Fn(&u8) -> bool) -> usize {
    from + bytes.iter().skip(from).take_while(|byte| admits(byte)).count()
}

fn number_length(bytes: &[u8]) -> usize {
    if bytes.starts_with(b"0x") {
        return span(bytes, 0, is_word_byte);
    }
    let mut length = span(bytes, 0, u8::is_ascii_digit);
    if let [b'.', b'0'..=b'9', ..] = bytes[length..] {
        length = span(bytes, length + 1, u8::is_ascii_digit);
    }
    match bytes[length..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
            span(bytes, length + 2, u8::is_ascii_digit)
        }
        _ => length,
    }
}

/// Splits a line that has no comment. `skip` bytes at its start are passed over.
pub(super) fn tokens(text: &str, line: u32, skip: usize) -> Result<Vec<Token<'_>>> {
    let (mut offset, mut spaced, mut tokens) = (skip, true, Vec::<Token>::new());
    while let Some(first) = text[offset..].chars().next() {
        let (rest, at) = (&text[offset..], Position { line, column: offset as u32 + 1 });
        if first.is_ascii_whitespace() {
            (offset, spaced) = (offset + 1, true);
            continue;
        }
        let bytes = rest.as_bytes();
        let touches_number = !spaced && tokens.last().is_some_and(|token| token.kind == Kind::Number);
        let is_name_byte = |byte: &u8| is_word_byte(byte) || *byte == b'.';
        let (kind, length) = match (bytes, MARKS.iter().find(|mark| rest.starts_with(**mark))) {
            ([b'%', next, ..], _) if is_name_byte(next) => (Kind::Value, span(bytes, 1, is_name_byte)),
            ([b'/', b'u', ..], _) if span(bytes, 1, is_word_byte) == 2 => (Kind::Mark, 2),
            (_, Some(mark)) => (Kind::Mark, mark.len()),
            // As in `<2xfloat>`.
            ([b'x', ..], _) if touches_number => (Kind::Word, 1),
            _ if first.is_ascii_digit() => (Kind::Number, number_length(bytes)),
            _ if is_word_byte(&bytes[0]) => (Kind::Word, span(bytes, 0, is_word_byte)),
            _ => return Err(Error::invalid(at, format!("unexpected character `{}`", first.escape_debug()))),
        };
        tokens.push(Token { kind, text: rest[..length].into(), at, spaced });
        (offset, spaced) = (offset + length, false);
    }
    Ok(tokens)
}
