//! A `.mir` file: the embedded IR, and one document for each function.

use super::properties::Properties;
use super::syntax::{self, Labelled};
use super::yaml::{Content, Node, Stream};
use laneproof_ir::ll;
use laneproof_ir::{Definition, Dialect, Error, Flags, Function, Isa, Layout, Module, Position, Result, Triple};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::sync::Arc;

/// One machine function.
pub struct Document<'t> {
    /// With its name, mode and attributes, and no parameters or body.
    pub function: Function,
    /// The flags that the function gives to every instruction.
    pub fast_math: Flags,
    pub properties: Properties,
    pub body: Vec<Labelled<'t>>,
}

struct Part {
    name: String,
    at: Position,
    span: Range<usize>,
    root: Node,
}

pub struct File<'t> {
    pub triple: Option<String>,
    /// The embedded IR.
    pub ir: &'t str,
    layout: Arc<Layout>,
    knows_pointer_sizes: bool,
    headers: FxHashMap<String, Definition>,
    stream: Stream<'t>,
    parts: Vec<Part>,
}

impl<'t> File<'t> {
    /// `implied_layout` tells from the words of the bodies what a file without a triple leaves open.
    pub fn split(
        text: &'t str,
        context: &ll::Context,
        implied_layout: fn(&[&str]) -> Option<Layout>,
    ) -> Result<File<'t>> {
        let (stream, mut ir_lines, mut parts) = (Stream::new(text)?, 0..0, Vec::new());
        for (index, (root, span)) in stream.documents()?.into_iter().filter(|(root, _)| !root.is_empty()).enumerate() {
            if let (0, Content::Block(lines)) = (index, &root.content) {
                ir_lines = lines.clone();
                continue;
            }
            let name = root.entries()?.iter().find(|entry| entry.key == "name" && !entry.value.is_empty());
            let name = name.and_then(|entry| Some((ll::escaped(entry.value.scalar()?.as_bytes()), entry.at)));
            let (name, at) = name.ok_or_else(|| Error::invalid(root.at, "this machine function has no `name:`"))?;
            parts.push(Part { name, at, span, root });
        }
        let ir = &text[stream.bytes(ir_lines.clone())];
        let (Module { triple, definitions, .. }, layout) = ll::read_headers(ir, ir_lines.start as u32 + 1, context)?;
        let headers = definitions.into_iter().map(|header| (header.name.clone(), header)).collect();
        let knows_pointer_sizes = context.layout.is_some() || !layout.text().is_empty();
        let mut file = File { triple, ir, layout, knows_pointer_sizes, headers, stream, parts };
        // A test leaves its triple to the RUN line, but its registers may tell.
        if !knows_pointer_sizes && file.layout.gap().is_none() {
            let bodies = file.parts.iter().filter_map(|part| file.body(part).ok());
            let lines: Vec<_> = bodies.flat_map(|body| file.stream.lines(body)).collect();
            let words =
                lines.iter().flat_map(|line| syntax::without_comment(line.text).split([' ', '\t', ',', '(', '=']));
            if let Some(layout) = implied_layout(&words.collect::<Vec<_>>()) {
                (file.layout, file.knows_pointer_sizes) = (Arc::new(layout), true);
            }
        }
        Ok(file)
    }

    /// The text of a function of the embedded IR.
    pub fn embedded(&self, name: &str) -> Option<&'t str> {
        self.headers.get(name).map(|header| &self.ir[header.span.clone()])
    }

    fn body(&self, part: &Part) -> Result<Range<usize>> {
        let Some(body) = part.root.entries()?.iter().find(|entry| entry.key == "body") else { return Ok(0..0) };
        match &body.value.content {
            Content::Block(lines) => Ok(lines.clone()),
            _ if body.value.is_empty() => Ok(0..0),
            _ => Err(Error::invalid(body.value.at, "a body starts with `|`")),
        }
    }

    fn document(&self, part: &Part, dialect: Dialect) -> Result<Document<'t>> {
        if let Some(gap) = self.layout.gap() {
            return Err(Error::unsupported(part.at, gap));
        }
        if self.triple.as_deref().and_then(|triple| Triple(triple).isa()) == Some(Isa::Arm) {
            return Err(Error::unsupported(part.at, "the registers of 32-bit Arm"));
        }
        let mut function =
            self.headers.get(&part.name).map(|header| header.function.clone()).transpose()?.unwrap_or_default();
        let mut fast_math = std::mem::take(&mut function.claims).fast_math;
        (function.name, function.at, function.layout) = (part.name.clone(), part.at, self.layout.clone());
        function.dialect = dialect;
        let properties = Properties::read(part.root.entries()?, &mut function)?;
        if properties.ignores_signed_zeros {
            fast_math |= Flags::NSZ;
        }
        let body = syntax::body(&self.stream.lines(self.body(part)?))?;
        let mut defs = body.iter().flat_map(|block| &block.statements).flat_map(|statement| &statement.defs);
        if !self.knows_pointer_sizes
            && let Some(def) = defs.find(|def| def.register().is_some_and(|it| it.is_pointer()))
        {
            return Err(Error::unsupported(def.at, "a pointer without a `target triple` that gives its size"));
        }
        Ok(Document { function, fast_math, properties, body })
    }

    pub fn module(&self, dialect: Dialect, mut read: impl FnMut(Document<'t>) -> Result<Function>) -> Module {
        let mut names = FxHashSet::default();
        let definitions = self.parts.iter().map(|part| {
            let function = if names.insert(&part.name) {
                self.document(part, dialect).and_then(&mut read)
            } else {
                Err(Error::invalid(part.at, format!("{} is defined twice", part.name)))
            };
            Definition::new(part.name.clone(), part.at, part.span.clone(), function)
        });
        Module::new(self.triple.clone(), definitions.collect())
    }
}
