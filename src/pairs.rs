//! Finds the before and after sides in one file or two.

use crate::source::{Language, Source};
use laneproof_ir::{Definition, Error, ErrorKind, Function, Module, mir};

/// A function, with the file that it is in.
#[derive(Clone, Copy)]
pub struct Side<'f> {
    pub source: &'f Source,
    pub definition: &'f Definition,
}

#[derive(Clone, Copy)]
pub struct Pair<'f> {
    pub before: Side<'f>,
    pub after: Side<'f>,
    /// If not, `after` repeats `before`.
    pub has_partner: bool,
}

/// Why a pair cannot be checked.
pub enum Trouble {
    Unsupported(Error),
    Unreadable(String),
}

pub type File = (Source, Module);

fn sides((source, module): &File) -> impl Iterator<Item = Side<'_>> {
    module.definitions.iter().map(move |definition| Side { source, definition })
}

/// Pairs each function of `before` with the one of `after` that `partner` names, or passes over it if that is `None`.
pub fn find<'f>(before: &'f File, after: &'f File, partner: impl Fn(&str) -> Option<String>) -> Vec<Pair<'f>> {
    let mut by_name = std::collections::HashMap::new();
    for side in sides(after) {
        let known = by_name.entry(side.definition.name.as_str()).or_insert(side);
        // A name that is defined twice must not hide its error.
        *known = if side.definition.function.is_err() { side } else { *known };
    }
    let pair = |side: Side<'f>| {
        let found = by_name.get(partner(&side.definition.name)?.as_str()).copied();
        Some(Pair { before: side, after: found.unwrap_or(side), has_partner: found.is_some() })
    };
    sides(before).filter_map(pair).collect()
}

impl Side<'_> {
    pub fn trouble(&self, error: &Error) -> Trouble {
        match error.kind {
            ErrorKind::Unsupported => Trouble::Unsupported(error.clone()),
            ErrorKind::Invalid => Trouble::Unreadable(self.source.diagnostic(error)),
        }
    }
}

impl Pair<'_> {
    /// Both functions, with the same parameters.
    pub fn functions(&self) -> Result<[Function; 2], Trouble> {
        if !self.has_partner {
            return Err(Trouble::Unsupported(Error::unsupported(
                self.before.definition.at,
                "a function with no after side",
            )));
        }
        let read = |side: Side| side.definition.function.clone().map_err(|error| side.trouble(&error));
        let [mut before, mut after] = match (read(self.before), read(self.after)) {
            (Ok(before), Ok(after)) => [before, after],
            (_, Err(trouble @ Trouble::Unreadable(_))) | (Err(trouble), _) | (_, Err(trouble)) => return Err(trouble),
        };
        if [self.before, self.after].iter().all(|side| side.source.language == Language::Mir) {
            mir::share_parameters(&mut before, &mut after).map_err(|error| self.after.trouble(&error))?;
        }
        Ok([before, after])
    }
}
