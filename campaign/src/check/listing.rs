//! The compiler's output for each function as text, which can be compared even where it cannot be read.

use super::Batch;
use super::route::{End, Route, STOP_FLAGS};
use super::task::Work;
use crate::compiler::{Tool, narrow};
use crate::error::Result;
use crate::source::Language;
use crate::source::text::{Definitions, global_names, symbol};
use laneproof_ir::ll::Context;
use object::{Object, ObjectSection, ObjectSymbol};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// They describe the code, and differ between releases.
const DESCRIPTIONS: [&str; 5] = [".cfi", ".type", ".size", ".ident", ".file"];

impl Batch<'_> {
    /// `None` for a function of which the compiler makes nothing.
    pub(super) fn listings(&self) -> Result<Vec<Option<String>>> {
        let is_opt = self.checker.compiler.tool() == Tool::Opt;
        let (except, more): (&[&str], Vec<&str>) = match &self.route {
            _ if is_opt => (&[], vec!["-S"]),
            _ if self.source.language == Language::Mir => (&[], vec!["-x", "mir"]),
            Route::Lower { end: Some(End::Selected { flag, .. }), .. } => (&STOP_FLAGS, vec![flag]),
            _ => (&["asm-verbose"], vec!["-asm-verbose"]),
        };
        let compile =
            |range: Range<usize>| self.checker.call(except, &more, &self.source.only(range.clone()), range.len());
        let (names, mut listings) = (self.source.names(), Vec::new());
        for (range, output) in narrow(&names, &compile)? {
            let output = output.unwrap_or_default();
            let output = String::from_utf8_lossy(&output);
            let (mut functions, data) = if is_opt || Language::of(&output) == Language::Mir {
                (definitions(&output, &self.platform.context()), String::new())
            } else {
                assembly(&output)
            };
            for index in range {
                // A function's own name is the first.
                let uses_globals =
                    global_names(self.source.definition(index)).skip(1).any(|name| !name.starts_with(b"llvm."));
                listings.push(
                    functions.remove(&symbol(names[index])).map(|text| text + if uses_globals { &data } else { "" }),
                );
            }
        }
        // The same assembly may be encoded in another way.
        for ((listing, tasks), name) in listings.iter_mut().zip(&self.tasks).zip(names) {
            if let Some(Work::Run { code, .. }) = tasks.last().map(|task| &task.work) {
                let bytes = encoding(&code.unit.object, &code.unit.names.in_module(name));
                *listing = listing.take().zip(bytes).map(|(text, bytes)| format!("{text}{bytes:x?}"));
            }
        }
        Ok(listings)
    }
}

fn encoding<'o>(object: &'o [u8], name: &[u8]) -> Option<&'o [u8]> {
    let file = object::File::parse(object).ok()?;
    let symbol = file.symbols().find(|symbol| symbol.name_bytes() == Ok(name))?;
    // The address of a Thumb function is odd.
    let start = symbol.address() & !u64::from(file.architecture() == object::Architecture::Arm);
    file.section_by_index(symbol.section_index()?).ok()?.data_range(start, symbol.size()).ok()?
}

fn definitions(output: &str, context: &Context) -> FxHashMap<Vec<u8>, String> {
    let module = Language::of(output).read(output, context);
    let others = Definitions::of(output);
    let all = module.into_iter().flat_map(|module| module.definitions);
    all.map(|definition| (symbol(&definition.name), others.closure(&output[definition.span]))).collect()
}

/// Each function with its constants, and what lies between the functions.
fn assembly(output: &str) -> (FxHashMap<Vec<u8>, String>, String) {
    let code = |text: &str| text.lines().filter_map(instruction).flat_map(|line| [line, "\n"]).collect::<String>();
    let (mut functions, mut data) = (FxHashMap::default(), String::new());
    for part in output.split("-- Begin function ").skip(1) {
        let (name, rest) = part.split_once('\n').unwrap_or_default();
        let (own, after) = rest.split_once("-- End function").unwrap_or((rest, ""));
        functions.insert(name.into(), code(own));
        data += &code(after);
    }
    (functions, data)
}

/// A line of assembly without its comment, unless it only describes the code.
fn instruction(line: &str) -> Option<&str> {
    // A marker may stand in a string.
    let markers: &[&str] = if line.contains('"') { &[] } else { &["# ", "// ", "@ ", "; "] };
    let code = markers.iter().fold(line, |line, marker| line.split(marker).next().unwrap_or_default()).trim();
    // Releases pad with different bytes.
    let code = if code.starts_with(".p2align") { code.split(',').next()? } else { code };
    (!code.is_empty() && !DESCRIPTIONS.iter().any(|directive| code.starts_with(directive))).then_some(code)
}
