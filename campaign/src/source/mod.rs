//! The text that goes to the compiler, and parts of it.

mod file;
pub(crate) mod origin;
pub(crate) mod printed;
pub(crate) mod text;

use crate::error::Result;
pub use file::file_bytes;
use laneproof_ir::text::decode;
use laneproof_ir::{Definition, Function, Module, ll};
use laneproof_mir as mir;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use text::{global_names, symbol};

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
        // `body:` and `---:` alone are labels of IR.
        let is_yaml = |line: &str| {
            line.strip_prefix("---").is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
                || line.strip_prefix("body:").is_some_and(|rest| rest.trim_start().starts_with('|'))
        };
        let is_mir = decode(text.as_bytes()).lines().any(is_yaml);
        if is_mir { Language::Mir } else { Language::Ir }
    }

    pub fn read(self, text: &str, context: &ll::Context) -> laneproof_ir::Result<Module> {
        match self {
            Language::Ir => ll::read_with(text, context),
            Language::Mir => mir::read_with(text, context),
        }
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

/// Reads a file of IR or MIR that no compiler has been asked about.
pub fn read_module(text: &str) -> Result<Module> {
    let text = decode(text.as_bytes());
    Ok(Language::of(&text).read(&text, &ll::Context::default())?)
}

/// The value of `target KEY` in a [decoded](decode) file of either language.
pub(crate) fn stated<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    match Language::of(text) {
        Language::Ir => text::target_value(text, key),
        // A comment of YAML may hold half a string.
        Language::Mir => {
            text.lines().filter(|line| line.starts_with(' ')).find_map(|line| text::target_value(line, key))
        }
    }
}

/// A file that can be cut down to some of its functions.
pub(crate) struct ModuleText {
    pub language: Language,
    pub module: Module,
    text: String,
    /// For each function, whether anything else in the file refers to it.
    referred_to: Vec<bool>,
    /// For each machine function, where its function is in the embedded IR.
    embedded: Vec<Option<Range<usize>>>,
}

impl ModuleText {
    pub fn read(text: &str, context: &ll::Context) -> Result<ModuleText> {
        let text = decode(text.as_bytes());
        let language = Language::of(&text);
        let module = language.read(&text, context)?;
        let mut mentions = FxHashMap::<Vec<u8>, usize>::default();
        for name in global_names(&text) {
            *mentions.entry(name).or_default() += 1;
        }
        let is_referred_to = |definition: &Definition| match language {
            Language::Ir => mentions.get(&symbol(&definition.name)) != Some(&1),
            Language::Mir => mentions.get(&symbol(&definition.name)) > Some(&1),
        };
        let referred_to = module.definitions.iter().map(is_referred_to).collect();
        let head = module.definitions.first().filter(|_| language == Language::Mir).map_or(0, |first| first.span.start);
        let mut spans = embedded_functions(&text[..head], context);
        let embedded = module.definitions.iter().map(|definition| spans.remove(&symbol(&definition.name))).collect();
        Ok(ModuleText { language, module, text, referred_to, embedded })
    }

    /// Lists only the functions that other files can call. The others are checked as a part of their callers.
    pub fn without_local_functions(mut self) -> ModuleText {
        for index in (0..self.embedded.len()).rev() {
            if local_linkage(self.definition(index)).is_some() {
                self.module.definitions.remove(index);
                self.referred_to.remove(index);
                self.embedded.remove(index);
            }
        }
        self
    }

    pub fn names(&self) -> Vec<&str> {
        self.module.definitions.iter().map(|definition| definition.name.as_str()).collect()
    }

    pub fn function(&self, index: usize) -> Option<&Function> {
        self.module.definitions[index].function.as_ref().ok()
    }

    /// The text of one function.
    pub fn definition(&self, index: usize) -> &str {
        &self.text[self.module.definitions[index].span.clone()]
    }

    /// The triple that the file itself states.
    pub fn stated_triple(&self) -> Option<&str> {
        stated(&self.text, "triple")
    }

    /// The symbols that the functions of `kept` name, and those that these name in turn.
    fn reached_from(&self, kept: &FxHashSet<usize>) -> FxHashSet<Vec<u8>> {
        let mut reached = FxHashSet::default();
        if self.language == Language::Mir || kept.len() == self.referred_to.len() || !self.referred_to.contains(&true) {
            return reached;
        }
        let variables = self.text.lines().filter(|line| line.trim_start().starts_with('@'));
        let parts = variables.chain((0..self.referred_to.len()).map(|index| self.definition(index)));
        let by_name: FxHashMap<_, _> = parts.filter_map(|part| Some((global_names(part).next()?, part))).collect();
        let mut left: Vec<&str> = kept.iter().map(|index| self.definition(*index)).collect();
        while let Some(part) = left.pop() {
            left.extend(global_names(part).filter_map(|name| by_name.get(&name).filter(|_| reached.insert(name))));
        }
        reached
    }

    /// The file with only the functions of `kept` and those that they may call. One that something else refers to
    /// stays, with an empty body.
    pub fn only(&self, kept: impl IntoIterator<Item = usize>) -> String {
        let kept: FxHashSet<usize> = kept.into_iter().collect();
        let reached = self.reached_from(&kept);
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
            if kept.contains(&index) || reached.contains(&symbol(&definition.name)) {
                text += &exported(own);
            } else if self.referred_to[index] && self.language == Language::Mir {
                let name = own.lines().find(|line| line.starts_with("name:")).unwrap_or_default();
                text += &format!("---\n{name}\nbody: |\n  bb.0:\n...\n");
            } else if self.referred_to[index] {
                text += &emptied(own);
            }
        }
        text += &self.text[copied..];
        let is_unnamed = |definition: &Definition| is_number(&definition.name);
        if self.language == Language::Ir && self.module.definitions.iter().any(is_unnamed) {
            return with_numbers_as_names(&text);
        }
        text
    }

    /// One function as a file of its own, without comments.
    pub fn alone(&self, index: usize) -> String {
        let marker = self.language.comment_marker();
        let whole = self.only(index..index + 1);
        let lines: Vec<&str> = whole.lines().filter(|line| !line.trim_start().starts_with(marker)).collect();
        let used: Vec<Vec<u8>> =
            lines.iter().filter(|line| !line.starts_with("declare ")).flat_map(|line| global_names(line)).collect();
        let is_needed = |line: &&str| {
            !line.starts_with("declare ") || !line.contains(')') || global_names(line).any(|name| used.contains(&name))
        };
        let mut lines: Vec<&str> = lines.iter().copied().filter(is_needed).collect();
        lines.dedup_by(|line, last| line.is_empty() && last.is_empty());
        lines.join("\n").trim().to_owned() + "\n"
    }
}

/// Where each function is in the IR that a file of MIR starts with: the indented lines of its first document.
fn embedded_functions(head: &str, context: &ll::Context) -> FxHashMap<Vec<u8>, Range<usize>> {
    let lines = || head.split_inclusive('\n');
    let above = lines().position(|line| line.starts_with("---")).map_or(usize::MAX, |marker| marker + 1);
    let start: usize = lines().take(above).map(str::len).sum();
    let length: usize =
        lines().skip(above).take_while(|line| line.starts_with(char::is_whitespace)).map(str::len).sum();
    let definitions =
        ll::read_with(&head[start..][..length], context).into_iter().flat_map(|module| module.definitions);
    definitions.map(|it| (symbol(&it.name), start + it.span.start..start + it.span.end)).collect()
}

fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// `@0` as `@"0"`. A function with no name cannot be called from another file, and has no name in MIR.
fn with_numbers_as_names(text: &str) -> String {
    let (mut named, mut copied) = (String::new(), 0);
    for (at, word) in ll::words(text) {
        if let Some(number) = word.strip_prefix('@').filter(|name| is_number(name)) {
            named.extend([&text[copied..at], "@\"", number, "\""]);
            copied = at + word.len();
        }
    }
    named + &text[copied..]
}

/// Where the word is that makes the function local.
fn local_linkage(definition: &str) -> Option<Range<usize>> {
    let mut words = ll::words(definition).into_iter();
    match (words.next()?, words.next()?) {
        ((_, "define"), (at, linkage)) if LOCAL_LINKAGE.contains(&linkage) => Some(at..at + linkage.len()),
        _ => None,
    }
}

fn exported(definition: &str) -> String {
    local_linkage(definition).map_or(definition.into(), |word| format!("define{}", &definition[word.end..]))
}

/// An optimizer that sees every use of a variable may split it, shrink it or drop its stores. That is right for the
/// module, and yet for no function alone. Every other word keeps its line and column.
pub(crate) fn with_variables_exported(text: &str) -> String {
    let mut exported = text.to_owned();
    let words = if text.contains("global") { ll::words(text) } else { Vec::new() };
    for (index, three) in words.windows(3).enumerate() {
        if let [(_, name), (_, "="), (at, linkage @ ("internal" | "private"))] = three
            && name.starts_with('@')
        {
            let mut rest = words[index..].iter().map(|(_, word)| *word);
            if rest.find(|word| ["global", "constant", "alias", "ifunc"].contains(word)) == Some("global") {
                exported.replace_range(*at..at + linkage.len(), &" ".repeat(linkage.len()));
            }
        }
    }
    exported
}

fn emptied(definition: &str) -> String {
    let (mut depth, mut body) = (0, definition.len());
    for (at, piece) in ll::words(definition) {
        body = if piece == "{" && depth == 0 { at } else { body };
        depth += i32::from(piece == "{") - i32::from(piece == "}");
    }
    format!("{}{{\n  unreachable\n}}", &definition[..body])
}
