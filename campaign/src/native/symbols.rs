//! The symbols of the code under test: what they are called in the program, and where they lie in it.

use super::runtime::has_routine;
use crate::source::text::symbol;
use laneproof_interp::{Input, Object};
use laneproof_ir::{Function, Symbol, ll};
use object::{Object as _, ObjectSegment, ObjectSymbol};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// An object for each variable and function whose address a run of `function` can come by.
pub(super) fn named(function: &Function) -> Vec<Object> {
    let mut input = Input::default();
    input.add_globals(&[function]);
    input.objects
}

/// Gives another name to what has none in an object file, or one that the runtime needs.
#[derive(Clone, Default)]
pub(crate) struct Names {
    taken: FxHashSet<Vec<u8>>,
}

impl Names {
    pub fn of(text: &str) -> Names {
        let words = ll::words(text);
        let mut taken = FxHashSet::default();
        for (index, (_, word)) in words.iter().enumerate() {
            let mut rest = words[index..].iter().map(|(_, word)| *word);
            let defines =
                *word == "define" || word.starts_with('@') && words.get(index + 1).is_some_and(|it| it.1 == "=");
            let name = if defines { rest.find_map(|word| word.strip_prefix('@')) } else { None };
            taken.extend(
                name.filter(|name| name.parse::<u32>().is_ok() || has_routine(name.trim_matches('"'))).map(symbol),
            );
        }
        Names { taken }
    }

    pub fn in_module(&self, name: &str) -> Vec<u8> {
        let bytes = symbol(name);
        if self.taken.contains(&bytes) { [b"laneproof.own.", &bytes[..]].concat() } else { bytes }
    }

    /// As IR writes it.
    pub fn spelled(&self, name: &str) -> String {
        spelled(&self.in_module(name))
    }

    /// `text` with these names, and with a symbol for each private variable.
    pub fn applied(&self, text: &str) -> String {
        let (words, mut applied, mut copied) = (ll::words(text), String::new(), 0);
        for (index, (at, word)) in words.iter().enumerate() {
            let new = match word.strip_prefix('@') {
                Some(name) if self.taken.contains(&symbol(name)) => self.spelled(name),
                None if word.strip_prefix('$').is_some_and(|comdat| self.taken.contains(&symbol(comdat))) => {
                    self.spelled(&word[1..]).replacen('@', "$", 1)
                }
                None if *word == "private" && index > 0 && words[index - 1].1 == "=" => "internal".into(),
                _ => continue,
            };
            applied += &text[copied..*at];
            applied += &new;
            copied = at + word.len();
        }
        applied + &text[copied..]
    }

    /// IR that defines the variables which `functions` only declare.
    pub fn variables<'f>(&self, functions: impl Iterator<Item = &'f Function>) -> String {
        let (mut seen, mut text) = (FxHashSet::default(), String::new());
        for (function, object) in functions.flat_map(|it| named(it).into_iter().map(move |object| (it, object))) {
            let Some(name) = object.global.filter(|name| seen.insert(name.clone())) else { continue };
            if let Some(Symbol::Variable(variable)) = function.symbols.get(&name)
                && variable.initializer.is_none()
            {
                let (name, size, align) = (self.spelled(&name), object.size, variable.align);
                text += &format!("{name} = global [{size} x i8] zeroinitializer, align {align}\n");
            }
        }
        text
    }
}

pub(super) fn spelled(name: &[u8]) -> String {
    format!("@\"{}\"", name.iter().map(|byte| format!("\\{byte:02X}")).collect::<String>())
}

pub(super) struct Global {
    pub address: u64,
    /// What it holds when the program starts; `None` if it cannot be written.
    pub bytes: Option<Vec<u8>>,
}

pub(super) type Globals = FxHashMap<Arc<str>, Global>;

/// Finds the globals of `functions` in a linked program. An error names one that it lacks.
pub(super) fn find<'f>(
    executable: &[u8],
    names: &Names,
    functions: impl Iterator<Item = &'f Function>,
) -> Result<Globals, String> {
    let mut objects = functions.flat_map(|it| named(it).into_iter().map(move |object| (it, object))).peekable();
    let mut globals = Globals::default();
    if objects.peek().is_none() {
        return Ok(globals);
    }
    let file = object::File::parse(executable).map_err(|error| error.to_string())?;
    let addresses: FxHashMap<&[u8], u64> =
        file.symbols().filter_map(|it| Some((it.name_bytes().ok()?, it.address()))).collect();
    for (function, Object { global, size, .. }) in objects {
        let name = global.unwrap_or_default();
        let own = names.in_module(&name);
        // A first byte of 1 only keeps a name from being mangled.
        let address =
            *addresses.get(own.strip_prefix(b"\x01").unwrap_or(&own)).ok_or(format!("@{name} has no symbol"))?;
        let is_written = matches!(function.symbols.get(&name), Some(Symbol::Variable(it)) if !it.is_constant || it.initializer.is_none());
        let initial = || {
            let in_file =
                file.segments().find_map(|it| it.data().ok()?.get(address.checked_sub(it.address())? as usize..));
            let mut bytes: Vec<u8> = in_file.unwrap_or_default().iter().copied().take(size as usize).collect();
            bytes.resize(size as usize, 0);
            bytes
        };
        globals.entry(name).or_insert_with(|| Global { address, bytes: is_written.then(initial) });
    }
    Ok(globals)
}
