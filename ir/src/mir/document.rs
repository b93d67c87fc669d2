//! The YAML wrapper of a `.mir` file: the embedded IR, and one document for each function.
//!
//! LLVM's tests are looser than YAML allows and only a few scalar keys matter, so this reads lines.

use crate::ll::{self, Header};
use crate::{Definition, Denormals, Error, Format, Function, Layout, Module, Position, Result, limits};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    pub number: u32,
    pub text: &'t str,
}

impl Line<'_> {
    /// The position of `part`, which is a slice of this line.
    pub fn position(&self, part: &str) -> Position {
        let offset = (part.as_ptr() as usize).saturating_sub(self.text.as_ptr() as usize);
        Position { line: self.number, column: offset.min(self.text.len()) as u32 + 1 }
    }

    fn start(&self) -> Position {
        self.position(self.text.trim_start())
    }
}

/// One machine function.
#[derive(Default)]
pub(super) struct Document<'t> {
    pub name: &'t str,
    pub at: Position,
    span: Range<usize>,
    /// Everything but the body, without comments.
    fields: Vec<Line<'t>>,
    pub body: Vec<Line<'t>>,
}

pub(super) struct File<'t> {
    pub triple: Option<String>,
    /// The embedded IR.
    pub ir: &'t str,
    layout: Arc<Layout>,
    headers: FxHashMap<String, Result<Header>>,
    documents: Vec<Document<'t>>,
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['\'', '"'])
}

impl<'t> Document<'t> {
    /// The line that has `key` at any depth, and what follows the colon.
    fn after_key(&self, key: &str) -> Option<(Line<'t>, &'t str)> {
        self.fields.iter().find_map(|line| {
            let starts_word = |at: &usize| *at == 0 || line.text[..*at].ends_with([' ', '\t', '{', ',']);
            let mut places = line.text.match_indices(key).map(|(at, _)| at).filter(starts_word);
            places.find_map(|at| line.text[at + key.len()..].trim_start().strip_prefix(':')).map(|rest| (*line, rest))
        })
    }

    pub fn switch(&self, key: &str) -> Result<Option<bool>> {
        let Some((line, rest)) = self.after_key(key) else { return Ok(None) };
        match unquoted(rest.split([',', '}']).next().unwrap_or_default()) {
            "true" | "True" | "TRUE" | "yes" | "on" => Ok(Some(true)),
            "false" | "False" | "FALSE" | "no" | "off" => Ok(Some(false)),
            _ => Err(Error::invalid(line.position(rest.trim_start()), format!("{key} is `true` or `false`"))),
        }
    }

    /// An entry of AMDGPU's `argumentInfo`: the register, and the mask of the bits that hold the value.
    pub fn special_argument(&self, key: &str) -> Option<(&'t str, u32)> {
        let (_, rest) = self.after_key(key)?;
        let item = |name| rest.split_once(name).and_then(|(_, value)| value.split([',', '}']).next()).map(unquoted);
        Some((item("reg:")?, item("mask:").map_or(Some(u32::MAX), |mask| mask.parse().ok())?))
    }

    /// As in `llc`, a missing field is true. The denormal fields cannot say all that the IR attributes can.
    fn apply_mode(&self, function: &mut Function) -> Result<()> {
        let mode = &mut function.mode;
        mode.ieee = self.switch("ieee")?.unwrap_or(true);
        mode.dx10_clamp = self.switch("dx10-clamp")?.unwrap_or(true);
        for format in Format::ALL {
            let group = if format == Format::Single { "fp32" } else { "fp64-fp16" };
            let denormals = mode.denormals_mut(format);
            for (side, setting) in [("input", &mut denormals.input), ("output", &mut denormals.output)] {
                if self.switch(&format!("{group}-{side}-denormals"))? == Some(false) && *setting == Denormals::Kept {
                    *setting = Denormals::PreserveSign;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, line: Line<'t>, in_body: &mut bool) -> Result<()> {
        let content = line.text.split(" #").next().unwrap_or_default();
        if line.text.starts_with([' ', '\t']) {
            if *in_body {
                self.body.push(line)
            } else {
                self.fields.push(Line { text: content, ..line })
            }
            return Ok(());
        }
        let Some((key, value)) = content.split_once(':') else {
            return Err(Error::invalid(line.start(), "expected a key of a machine function, such as `name:`"));
        };
        *in_body = key.trim_end() == "body";
        if key.trim_end() == "name" {
            (self.name, self.at) = (unquoted(value), line.start());
        } else {
            self.fields.push(Line { text: content, ..line });
        }
        Ok(())
    }
}

enum Within {
    Nothing,
    Ir,
    Function { in_body: bool },
}

impl<'t> File<'t> {
    pub fn split(text: &'t str) -> Result<File<'t>> {
        if text.len() > limits::FILE_BYTES {
            let message = format!("the file is larger than the limit of {} bytes", limits::FILE_BYTES);
            return Err(Error::invalid(Position { line: 1, column: 1 }, message));
        }
        let mut end = text.len() - text.trim_start_matches('\u{feff}').len();
        let (mut documents, mut within) = (Vec::<Document>::new(), Within::Nothing);
        let (mut ir, mut ir_line) = (0..0, 1);
        for (whole, number) in crate::lexer::lines(&text[end..]).zip(1..) {
            let (start, line) = (end, Line { number, text: whole.trim_end() });
            end += whole.len();
            let opens = line.text.strip_prefix("---").map(str::trim_start);
            let is_blank = line.text.is_empty() || line.text.trim_start().starts_with('#');
            let new_document = Document { at: line.start(), span: start..end, ..Document::default() };
            match (opens, &mut within) {
                (Some(rest), _) if rest.starts_with('|') => (within, ir, ir_line) = (Within::Ir, end..end, number + 1),
                (Some(_), _) => {
                    documents.push(new_document);
                    within = Within::Function { in_body: false };
                }
                (None, Within::Ir) if line.text.is_empty() || line.text.starts_with([' ', '\t']) => ir.end = end,
                (None, Within::Ir) if is_blank => within = Within::Nothing,
                _ if is_blank => {}
                (None, Within::Nothing | Within::Ir) if line.text.starts_with("...") => within = Within::Nothing,
                (None, Within::Nothing | Within::Ir) => {
                    let (mut document, mut in_body) = (new_document, false);
                    document.add(line, &mut in_body)?;
                    documents.push(document);
                    within = Within::Function { in_body };
                }
                (None, Within::Function { in_body }) => {
                    let document = documents.last_mut().expect("a document is open");
                    document.span.end = end;
                    if line.text.starts_with("...") { within = Within::Nothing } else { document.add(line, in_body)? }
                }
            }
        }
        documents.retain(|document| !(document.name.is_empty() && document.fields.is_empty()));
        if let Some(nameless) = documents.iter().find(|document| document.name.is_empty()) {
            return Err(Error::invalid(nameless.at, "this machine function has no `name:`"));
        }
        let ir = &text[ir];
        let ll::Headers { triple, mut layout, functions: headers } = ll::headers(ir, ir_line)?;
        // A test leaves its triple to the RUN line, but the sizes of pointers depend on it.
        let names_amdgpu = |line: &Line| ["$vgpr", "$sgpr", "G_AMDGPU"].iter().any(|word| line.text.contains(word));
        if layout.text().is_empty() && documents.iter().flat_map(|document| &document.body).any(names_amdgpu) {
            layout = Arc::new(Layout::of_triple("amdgcn"));
        }
        Ok(File { triple, ir, layout, headers, documents })
    }

    /// What the wrapper and the embedded IR say about a function, as a function with no parameters and no body.
    fn header(&self, document: &Document) -> Result<Header> {
        let mut header = self.headers.get(document.name).cloned().transpose()?.unwrap_or_default();
        let function = &mut header.function;
        (function.name, function.at, function.layout) = (document.name.into(), document.at, self.layout.clone());
        document.apply_mode(function)?;
        if document.switch("failedISel")? == Some(true) {
            return Err(Error::unsupported(document.at, "a function that GlobalISel gave up on"));
        }
        if document.switch("legalized")? == Some(true) {
            function.inert_attrs.push(super::LEGALIZED.into());
        }
        Ok(header)
    }

    pub fn module(&self, mut read: impl FnMut(&Document<'t>, Header) -> Result<Function>) -> Module {
        let mut names = FxHashSet::default();
        let definitions = self.documents.iter().map(|document| {
            let function = if names.insert(document.name) {
                self.header(document).and_then(|header| read(document, header))
            } else {
                Err(Error::invalid(document.at, format!("{} is defined twice", document.name)))
            };
            Definition { name: document.name.into(), at: document.at, span: document.span.clone(), function }
        });
        Module { triple: self.triple.clone(), definitions: definitions.collect() }
    }
}
