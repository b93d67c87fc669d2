//! Keeps the functions for which the compiler wrote an opcode, or two in a row, that it had not written before.

use crate::check::Checker;
use crate::error::{Error, Result};
use crate::{Language, Tool, opcode};
use laneproof_ir::Function;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A longer function is not kept, so that mutants of mutants do not grow without end.
const MOST_INSTRUCTIONS: usize = 32;

#[derive(Default)]
pub(super) struct Steering {
    reached: Mutex<Reached>,
}

#[derive(Default)]
struct Reached {
    /// An opcode alone is a pair with an empty one.
    pairs: FxHashSet<[String; 2]>,
    /// The text of each.
    kept: Vec<String>,
}

impl Steering {
    fn reached(&self) -> MutexGuard<'_, Reached> {
        self.reached.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many opcodes and pairs have been seen.
    pub fn count(&self) -> usize {
        self.reached().pairs.len()
    }

    /// The texts of the functions that were kept after the first `known`.
    pub fn kept_since(&self, known: usize) -> Vec<String> {
        self.reached().kept[known..].to_vec()
    }

    /// Compiles `functions`, and gives the text of each that is kept, by its name. If the compiler fails, none is.
    pub fn observe(&self, checker: &Checker, functions: &[&Function]) -> Result<FxHashMap<String, String>> {
        let flags: &[&str] = match (checker.compiler().tool(), checker.language()) {
            (Tool::Opt, _) => &["-S"],
            (Tool::Llc, Language::Mir) => &["-x", "mir"],
            (Tool::Llc, Language::Ir) => &[],
        };
        let output = match checker.print(functions) {
            Err(Error::Text(_)) => Vec::new(),
            text => checker.compiler().call(&[], flags, &text?, functions.len())?.unwrap_or_default(),
        };
        let places: FxHashMap<&str, usize> = functions.iter().map(|it| it.name.as_str()).zip(0..).collect();
        let (mut is_kept, mut reached) = (vec![false; functions.len()], self.reached());
        let (output, mut current, mut last) = (String::from_utf8_lossy(&output), None, "");
        for line in output.lines() {
            if let Some(place) = heading(line).and_then(|name| places.get(name)) {
                (current, last) = (Some(*place), "");
            } else if let Some((place, opcode)) = current.zip(opcode(line)) {
                for first in ["", std::mem::replace(&mut last, opcode)] {
                    let is_new = reached.pairs.insert([first.into(), opcode.into()]);
                    is_kept[place] |= is_new && functions[place].body.len() <= MOST_INSTRUCTIONS;
                }
            }
        }
        let mut texts = FxHashMap::default();
        for (function, _) in functions.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept) {
            let text = checker.print(&[function])?;
            reached.kept.push(text.clone());
            texts.insert(function.name.clone(), text);
        }
        Ok(texts)
    }
}

/// The name in a line that may start a function.
fn heading(line: &str) -> Option<&str> {
    match (line.strip_prefix("define "), line.strip_prefix("name:")) {
        (Some(header), _) => header.split_once('@')?.1.split('(').next(),
        (_, Some(name)) => Some(name.trim()),
        // Mach-O puts an underscore before a symbol.
        _ => Some(line.split_once(':')?.0.trim_start_matches('_')),
    }
}
