//! The tokens of LLVM IR, and a cursor over them.

use crate::cursor::Lexeme;
use crate::text::ends_line;
use crate::{Error, Position, Result};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A keyword, type or number.
    Word,
    /// `%name`. The text of this and the next three kinds has no sigil and no quotes.
    Local,
    Global,
    Metadata,
    /// `#0`, or a debug record.
    Group,
    Quoted,
    Mark,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub at: Position,
    /// The byte at which it starts.
    pub offset: usize,
    pub is_quoted: bool,
}

impl<'t> Token<'t> {
    /// The one spelling of a name or string, however the text escapes it. Only what cannot stand between quotes as it
    /// is stays escaped.
    pub fn name(&self) -> Cow<'t, str> {
        if !self.is_quoted {
            return self.text.into();
        }
        let bytes = unescaped(self.text);
        // `%"0"` is not `%0`.
        if self.kind == Kind::Local && bytes.iter().all(u8::is_ascii_digit) {
            return bytes.iter().map(|digit| format!("\\{digit:02X}")).collect();
        }
        escaped(&bytes).into()
    }

    /// Whether it is that keyword or punctuation mark.
    pub fn is(&self, text: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Mark) && self.text == text
    }

    pub fn invalid(&self, message: impl Into<String>) -> Error {
        Error::invalid(self.at, message)
    }

    pub fn unsupported(&self, construct: impl Into<String>) -> Error {
        Error::unsupported(self.at, construct)
    }

    /// The error for finding this token in place of `wanted`.
    pub fn instead_of(&self, wanted: &str) -> Error {
        let text: String = self.text.chars().take(40).flat_map(char::escape_debug).collect();
        let sigil = match self.kind {
            Kind::End => return self.invalid(format!("expected {wanted}, found the end of the text")),
            Kind::Local => "%",
            Kind::Global => "@",
            Kind::Metadata => "!",
            Kind::Group => "#",
            _ => "",
        };
        self.invalid(format!("expected {wanted}, found `{sigil}{text}`"))
    }
}

/// The one spelling that a name with these bytes has in a [`Function`](crate::Function).
pub fn escaped(bytes: &[u8]) -> String {
    let mut name = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_ascii_control() || matches!(c, '"' | '\\') {
                name += &format!("\\{:02X}", c as u8);
            } else {
                name.push(c);
            }
        }
        name.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:02X}")));
    }
    name
}

/// The bytes that the text between quotes stands for.
pub fn unescaped(text: &str) -> Vec<u8> {
    let (mut rest, mut bytes) = (text.as_bytes(), Vec::new());
    let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
    loop {
        let (byte, length) = match rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((b'\\', 1), |(high, low)| (16 * high + low, 3))
            }
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-')
}

fn word_length(rest: &[u8]) -> usize {
    let is_number = rest.iter().take(2).any(u8::is_ascii_digit) && !rest[0].is_ascii_alphabetic();
    let is_exponent_sign =
        |at: usize| is_number && rest[at] == b'+' && matches!(rest[at - 1], b'e' | b'E' | b'p' | b'P');
    (1..rest.len()).find(|at| !is_name_byte(rest[*at]) && !is_exponent_sign(*at)).unwrap_or(rest.len())
}

/// Splits `text`, whose first line has the number `first_line`. The last token is [`Kind::End`].
pub(crate) fn tokens(text: &str, first_line: u32) -> Result<Vec<Token<'_>>> {
    let bytes = text.as_bytes();
    let mut offset = text.len() - text.trim_start_matches('\u{feff}').len();
    let (mut line, mut line_start) = (first_line, offset);
    let mut tokens = Vec::new();
    loop {
        let at = Position { line, column: (offset - line_start + 1) as u32 };
        let rest = &text[offset..];
        let closed = |skip: usize, close: &str, what: &str| {
            let end = rest[skip..].find(close).ok_or_else(|| Error::invalid(at, format!("this {what} never ends")));
            end.map(|end| (&rest[skip..skip + end], skip + end + close.len()))
        };
        let (kind, (token_text, length)) = match rest.as_bytes() {
            [] => {
                tokens.push(Token { kind: Kind::End, text: "", at, offset, is_quoted: false });
                return Ok(tokens);
            }
            [byte, ..] if byte.is_ascii_whitespace() => (None, ("", 1)),
            [b';', ..] => (None, ("", rest.find(['\n', '\r']).unwrap_or(rest.len()))),
            [b'/', b'*', ..] => (None, closed(2, "*/", "comment")?),
            [b'"', ..] => (Some(Kind::Quoted), closed(1, "\"", "string")?),
            [sigil @ (b'%' | b'@' | b'!' | b'#'), name @ ..] => {
                let kind = match sigil {
                    b'%' => Kind::Local,
                    b'@' => Kind::Global,
                    b'!' => Kind::Metadata,
                    _ => Kind::Group,
                };
                let length = 1 + name.iter().take_while(|byte| is_name_byte(**byte)).count();
                (
                    Some(kind),
                    if name.starts_with(b"\"") { closed(2, "\"", "name")? } else { (&rest[1..length], length) },
                )
            }
            [byte, ..] if is_name_byte(*byte) || *byte == b'+' => {
                let length = word_length(rest.as_bytes());
                (Some(Kind::Word), (&rest[..length], length))
            }
            _ => {
                let length = rest.chars().next().map_or(1, char::len_utf8);
                (Some(Kind::Mark), (&rest[..length], length))
            }
        };
        let is_quoted = rest[..length].ends_with('"');
        tokens.extend(kind.map(|kind| Token { kind, text: token_text, at, offset, is_quoted }));
        for newline in (offset..offset + length).filter(|index| ends_line(bytes, *index)) {
            (line, line_start) = (line + 1, newline + 1);
        }
        offset += length;
    }
}

impl<'t> From<&Token<'t>> for Token<'t> {
    fn from(token: &Token<'t>) -> Self {
        *token
    }
}

impl Lexeme for Token<'_> {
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

pub(crate) type Cursor<'t> = crate::cursor::Cursor<'t, Token<'t>, Token<'t>>;

impl<'t> Cursor<'t> {
    /// Whether the next token is the first of its line.
    pub fn at_line_start(&self) -> bool {
        self.index() == 0 || self.previous().at.line != self.peek().at.line
    }

    pub fn expect_kind(&mut self, kind: Kind, wanted: &str) -> Result<Token<'t>> {
        if self.peek().kind == kind { Ok(self.take()) } else { Err(self.peek().instead_of(wanted)) }
    }

    pub fn number<N: std::str::FromStr>(&mut self) -> Result<N> {
        let token = self.take();
        token.text.parse().ok().filter(|_| token.kind == Kind::Word).ok_or_else(|| token.instead_of("a number"))
    }

    /// Reads `(N)`.
    pub fn number_in_parentheses<N: std::str::FromStr>(&mut self) -> Result<N> {
        self.expect("(")?;
        let number = self.number()?;
        self.expect(")").map(|()| number)
    }

    /// Takes one token, or a bracket with all that it holds, and returns the tokens.
    pub fn skip_group(&mut self) -> Result<&'t [Token<'t>]> {
        let (first, start, mut open) = (self.peek(), self.index(), 0i64);
        loop {
            let token = self.take();
            match (token.kind, token.text) {
                (Kind::End, _) if open == 0 => return Err(token.instead_of("a value")),
                (Kind::End, _) => return Err(first.invalid("this bracket is never closed")),
                (Kind::Mark, "(" | "[" | "{" | "<") => open += 1,
                (Kind::Mark, ")" | "]" | "}" | ">") => open -= 1,
                _ => {}
            }
            if open <= 0 {
                return Ok(self.since(start));
            }
        }
    }

    /// Whether another item follows in a list that ends with `close`; takes the comma or the bracket.
    pub fn more_before(&mut self, close: &str, first: bool) -> Result<bool> {
        if self.eat(close) {
            return Ok(false);
        }
        if first || self.eat(",") { Ok(true) } else { Err(self.peek().instead_of(&format!("`,` or `{close}`"))) }
    }
}
