//! Finds the before and after sides in one file or two.

use crate::source::{Holds, Source};
use laneproof_campaign::Language;
use laneproof_ir::{Definition, Error, ErrorKind, Function, Module, ll};
use laneproof_mir as mir;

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

/// A file of functions, read once for each target, since that may choose the data layout.
pub struct File {
    pub source: Source,
    modules: Vec<Module>,
}

impl File {
    pub fn read(source: Source, contexts: &[ll::Context]) -> Result<File, String> {
        let modules = contexts.iter().map(|context| source.module(context)).collect::<Result<_, _>>()?;
        Ok(File { source, modules })
    }

    fn sides(&self, reading: usize) -> impl Iterator<Item = Side<'_>> {
        self.modules[reading].definitions.iter().map(|definition| Side { source: &self.source, definition })
    }
}

/// Pairs each function of `before` with the one of `after` that `partner` names, or passes over it if that is `None`.
/// Each pair comes once for each context that the files were read in.
pub fn find<'f>(before: &'f File, after: &'f File, partner: impl Fn(&str) -> Option<String>) -> Vec<Vec<Pair<'f>>> {
    let readings: Vec<_> = (0..before.modules.len()).map(|reading| find_in(reading, before, after, &partner)).collect();
    let count = readings.first().map_or(0, Vec::len);
    (0..count).map(|index| readings.iter().map(|pairs| pairs[index]).collect()).collect()
}

fn find_in<'f>(
    reading: usize,
    before: &'f File,
    after: &'f File,
    partner: impl Fn(&str) -> Option<String>,
) -> Vec<Pair<'f>> {
    let mut by_name = std::collections::HashMap::new();
    for side in after.sides(reading) {
        let known = by_name.entry(side.definition.name.as_str()).or_insert(side);
        // A name that is defined twice must not hide its error.
        *known = if side.definition.function.is_err() { side } else { *known };
    }
    let pair = |side: Side<'f>| {
        let found = by_name.get(partner(&side.definition.name)?.as_str()).copied();
        Some(Pair { before: side, after: found.unwrap_or(side), has_partner: found.is_some() })
    };
    before.sides(reading).filter_map(pair).collect()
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
        if [self.before, self.after].iter().all(|side| side.source.holds == Holds::Functions(Language::Mir)) {
            mir::share_parameters(&mut before, &mut after).map_err(|error| self.after.trouble(&error))?;
        }
        Ok([before, after])
    }
}
