//! YAML documents as trees that know their place in the file.

use laneproof_ir::{Error, Position, Result, limits};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Span, StrInput};
use std::ops::Range;

/// Deeper than anything that `llc` writes.
const NESTING: usize = 16;

#[derive(Clone, Copy)]
pub struct Line<'t> {
    pub number: u32,
    /// Without its ending.
    pub text: &'t str,
}

impl Line<'_> {
    /// The position of `part`, which is a slice of this line.
    pub fn position(&self, part: &str) -> Position {
        let offset = (part.as_ptr() as usize).saturating_sub(self.text.as_ptr() as usize);
        Position { line: self.number, column: offset.min(self.text.len()) as u32 + 1 }
    }
}

pub struct Node {
    pub at: Position,
    pub content: Content,
}

pub enum Content {
    Scalar(String),
    /// What follows a `|`, as indices of the file's lines.
    Block(Range<usize>),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

pub struct Entry {
    pub at: Position,
    pub key: String,
    pub value: Node,
}

impl Node {
    pub fn scalar(&self) -> Option<&str> {
        if let Content::Scalar(text) = &self.content { Some(text) } else { None }
    }

    /// A key with nothing after it is an empty map.
    pub fn entries(&self) -> Result<&[Entry]> {
        match &self.content {
            Content::Map(entries) => Ok(entries),
            _ if self.is_empty() => Ok(&[]),
            _ => Err(Error::invalid(self.at, "expected keys with values, such as `name: f`")),
        }
    }

    pub fn items(&self) -> Result<&[Node]> {
        match &self.content {
            Content::List(items) => Ok(items),
            _ if self.is_empty() => Ok(&[]),
            _ => Err(Error::invalid(self.at, "expected a list")),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.scalar(), Some("" | "~"))
    }
}

pub struct Stream<'t> {
    text: &'t str,
    /// Each with its ending.
    lines: Vec<&'t str>,
}

impl<'t> Stream<'t> {
    pub fn new(text: &'t str) -> Result<Stream<'t>> {
        limits::check_file_size(text)?;
        Ok(Stream { text, lines: laneproof_ir::text::lines(text.trim_start_matches('\u{feff}')).collect() })
    }

    pub fn lines(&self, range: Range<usize>) -> Vec<Line<'t>> {
        range.map(|index| Line { number: index as u32 + 1, text: self.lines[index].trim_end() }).collect()
    }

    /// The bytes of some lines.
    pub fn bytes(&self, lines: Range<usize>) -> Range<usize> {
        let offset = |line: &&str| line.as_ptr() as usize - self.text.as_ptr() as usize;
        let start = |index: usize| self.lines.get(index).map_or(self.text.len(), offset);
        start(lines.start)..start(lines.end)
    }

    /// Each document, with its bytes.
    pub fn documents(&self) -> Result<Vec<(Node, Range<usize>)>> {
        // The parser would take this for the end of the file.
        let lines = self.lines(0..self.lines.len());
        if let Some(at) = lines.iter().find_map(|line| Some(line.position(&line.text[line.text.find('\0')?..]))) {
            return Err(Error::invalid(at, "a NUL character"));
        }
        // YAML forbids indenting with tabs, and a comment line would end a block.
        let clean = |line: &&str| {
            // A quoted name keeps its tabs.
            let (content, quoted) = line.trim().split_at(line.trim().find(['\'', '"']).unwrap_or(line.trim().len()));
            let indent = || line[..line.len() - line.trim_start().len()].replace('\t', "  ");
            if is_blank(line) { "\n".into() } else { format!("{}{}{quoted}\n", indent(), content.replace('\t', " ")) }
        };
        let text: String = self.lines.iter().map(clean).collect();
        let (mut events, mut documents) = (Events(Parser::new_from_str(&text)), Vec::new());
        loop {
            match events.next()? {
                (Event::StreamEnd, _) => return Ok(documents),
                (Event::DocumentStart(_), start) => {
                    let first = events.next()?;
                    let (root, end) = (self.node(&mut events, first, 0)?, events.next()?.1);
                    documents.push((root, self.bytes(start.start.line() - 1..self.end_of_document(end.start))));
                }
                _ => {}
            }
        }
    }

    /// The index past a document's last line, which is its `...` if it has one.
    fn end_of_document(&self, next: Marker) -> usize {
        let is_closed = self.lines.get(next.line() - 1).is_some_and(|line| line.starts_with("..."));
        let limit = self.lines.len().min(next.line() - usize::from(!is_closed));
        self.lines[..limit].iter().rposition(|line| !is_blank(line)).map_or(limit, |last| last + 1)
    }

    fn node(&self, events: &mut Events, (event, span): (Event, Span), depth: usize) -> Result<Node> {
        let at = position(span.start);
        let content = match event {
            _ if depth > NESTING => {
                return Err(Error::invalid(at, format!("this is nested past the limit of {NESTING} levels")));
            }
            Event::Scalar(text, ScalarStyle::Literal, ..) => {
                let first = self.lines.len().min(span.start.line());
                Content::Block(first..self.lines.len().min(first + text.lines().count()))
            }
            Event::Scalar(text, ..) => Content::Scalar(text.into_owned()),
            Event::SequenceStart(..) => {
                let mut items = Vec::new();
                while let Some(item) = events.next_inside()? {
                    items.push(self.node(events, item, depth + 1)?);
                }
                Content::List(items)
            }
            Event::MappingStart(..) => Content::Map(self.entries(events, depth + 1)?),
            _ => return Err(Error::unsupported(at, "a YAML alias")),
        };
        Ok(Node { at, content })
    }

    fn entries(&self, events: &mut Events, depth: usize) -> Result<Vec<Entry>> {
        let (mut entries, mut keys) = (Vec::new(), rustc_hash::FxHashSet::default());
        while let Some(first) = events.next_inside()? {
            let Node { at, content } = self.node(events, first, depth)?;
            let Content::Scalar(key) = content else { return Err(Error::invalid(at, "expected a key")) };
            if !keys.insert(key.clone()) {
                return Err(Error::invalid(at, format!("`{key}:` is given twice")));
            }
            let first = events.next()?;
            entries.push(Entry { at, key, value: self.node(events, first, depth)? });
        }
        Ok(entries)
    }
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

fn position(marker: Marker) -> Position {
    Position { line: marker.line() as u32, column: marker.col() as u32 + 1 }
}

struct Events<'y>(Parser<'y, StrInput<'y>>);

impl<'y> Events<'y> {
    fn next(&mut self) -> Result<(Event<'y>, Span)> {
        let next = self.0.next_event().expect("nothing is read past the end of the stream");
        next.map_err(|error| Error::invalid(position(*error.marker()), format!("bad YAML: {}", error.info())))
    }

    /// The start of the next item of a list or map.
    fn next_inside(&mut self) -> Result<Option<(Event<'y>, Span)>> {
        Ok(Some(self.next()?).filter(|(event, _)| !matches!(event, Event::SequenceEnd | Event::MappingEnd)))
    }
}
