//! Checks of the three readers: no text makes one panic, and what one reads prints as text that reads back the same.

use crate::Finding;
use laneproof_ir::{Error, Function, Module, Target, ll, mir, rule};

/// Reads a text, and prints each part that it could read and can print as a text of its own.
type Reprint = fn(&str) -> Result<Vec<Result<String, Error>>, Error>;

pub fn check_ll(bytes: &[u8]) -> Result<(), Finding> {
    round_trip(bytes, "ll", |text| {
        Ok(functions(ll::read(text)?).map(|it| Ok(ll::print(&[&it?], ll::NEWEST_RELEASE))).collect())
    })
}

/// The printer needs a target: the first of these that has the function's registers and operations.
pub fn check_mir(bytes: &[u8]) -> Result<(), Finding> {
    fn print(function: Result<Function, Error>) -> Result<String, Error> {
        let function = function?;
        let on = |name| mir::print(&[&function], Target::parse(name).expect("this is a target"), ll::NEWEST_RELEASE);
        on("amdgcn").or_else(|_| on("aarch64"))
    }
    round_trip(bytes, "mir", |text| Ok(functions(mir::read(text)?).map(print).collect()))
}

pub fn check_opt(bytes: &[u8]) -> Result<(), Finding> {
    round_trip(bytes, "opt", |text| Ok(rule::read(text)?.into_iter().map(|it| Ok(it.rule?.to_string())).collect()))
}

fn functions(module: Module) -> impl Iterator<Item = Result<Function, Error>> {
    module.definitions.into_iter().map(|definition| definition.function)
}

fn round_trip(bytes: &[u8], extension: &'static str, reprint: Reprint) -> Result<(), Finding> {
    let text = String::from_utf8_lossy(bytes);
    let problem = reprint(&text).unwrap_or_default().into_iter().flatten().find_map(|printed| {
        let what = match reprint(&printed).as_deref() {
            Ok([Ok(again)]) if *again == printed => return None,
            Ok([Ok(again)]) => format!("which reads back as\n{again}"),
            Ok([Err(error)]) | Err(error) => format!("which does not read back: {error}"),
            Ok(parts) => format!("which reads back as {} definitions", parts.len()),
        };
        Some(format!("this prints as\n{printed}\n{what}"))
    });
    problem.map_or(Ok(()), |problem| Err(Finding { problem, text: text.into_owned(), extension }))
}
