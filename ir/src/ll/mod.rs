//! LLVM IR as text, as releases 13 and later print it and as tests write it.

mod aarch64;
mod aliasing;
mod assembly;
mod attributes;
mod body;
mod call;
mod context;
mod control;
mod effects;
mod expanded;
mod facts;
mod file;
mod harmless;
mod header;
mod intrinsic;
mod library;
mod memory;
mod metadata;
mod operation;
mod print;
mod steps;
mod symbols;
mod types;
mod value;
mod variable;
mod words;
mod wrapped;
mod x86;

pub use crate::lexer::{escaped, unescaped};
pub use assembly::is_blank_assembly;
pub use context::Context;
pub use file::{read, read_headers, read_with};
pub use intrinsic::is_overload;
pub use print::{print, print_instructions, value_names};
pub use value::{read_constant, read_integer, read_type};
pub use words::words;

use crate::lexer::{Cursor, Token};
use crate::{Function, Layout, Operand, Symbols, Type};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

/// The newest release whose text and semantics laneproof knows.
pub const NEWEST_RELEASE: u32 = 22;

type TypeName<'t> = (Cow<'t, str>, bool);

/// What a function may refer to. The maps lead to the index of the first token of a definition.
#[derive(Default)]
struct Scope<'t> {
    layout: Arc<Layout>,
    is_for_machine_code: bool,
    types: FxHashMap<Cow<'t, str>, usize>,
    /// Named types that were read, for memory or for a value, each with its number of parts.
    known_types: RefCell<FxHashMap<TypeName<'t>, (Type, usize)>>,
    known_aliasing: RefCell<aliasing::Known>,
    /// Where each variable and function starts.
    globals: FxHashMap<Cow<'t, str>, Cursor<'t>>,
    /// Those that were read.
    symbols: RefCell<Symbols>,
    /// As in LLVM, a group that is defined twice has the attributes of both definitions.
    groups: FxHashMap<&'t str, Vec<usize>>,
    metadata: FxHashMap<&'t str, usize>,
    /// The module has the flag `SemanticInterposition`.
    is_interposable: bool,
}

/// Reads one function or variable.
struct Parser<'t, 's> {
    cursor: Cursor<'t>,
    scope: &'s Scope<'t>,
    function: Function,
    values: FxHashMap<String, Operand>,
    /// The number of the next unnamed value or block.
    unnamed: u64,
    header: header::Notes<'t>,
    body: control::Body<'t>,
    /// The symbols whose addresses it takes.
    named: Vec<Token<'t>>,
}

impl<'t, 's> Parser<'t, 's> {
    fn new(cursor: Cursor<'t>, scope: &'s Scope<'t>) -> Self {
        let function = Function { layout: scope.layout.clone(), ..Function::default() };
        let (values, header, body, named) = Default::default();
        Parser { cursor, scope, function, values, unnamed: 0, header, body, named }
    }

    /// Reads from another place in the file, and comes back.
    fn elsewhere<T>(&mut self, index: usize, read: impl FnOnce(&mut Self) -> crate::Result<T>) -> crate::Result<T> {
        self.cursor.enter()?;
        let resume = self.cursor.index();
        self.cursor.seek(index);
        let found = read(self)?;
        self.cursor.seek(resume);
        self.cursor.leave();
        Ok(found)
    }

    /// Reads items separated by commas, and the bracket `close`.
    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> crate::Result<T>) -> crate::Result<Vec<T>> {
        let mut items = Vec::new();
        while self.cursor.more_before(close, items.is_empty())? {
            items.push(item(self)?);
        }
        Ok(items)
    }
}
