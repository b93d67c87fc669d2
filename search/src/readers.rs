//! Checks of the three readers: no text makes one panic, and what one reads prints as text that reads back the same.

use crate::Finding;
use laneproof_ir::{Function, Module, Result, ll, rule};

/// Reads a text, and prints each part that it could read and can print as a text of its own.
type Reprint = fn(&str) -> Result<Vec<Result<String>>>;

pub fn check_ll(bytes: &[u8]) -> Option<Finding> {
    round_trip(bytes, "ll", |text| {
        Ok(functions(ll::read(text)?).map(|it| Ok(ll::print(&[&it?], ll::NEWEST_RELEASE))).collect())
    })
}

pub fn check_rules(bytes: &[u8]) -> Option<Finding> {
    round_trip(bytes, "opt", |text| Ok(rule::read(text)?.into_iter().map(|it| Ok(it.rule?.to_string())).collect()))
}

fn functions(module: Module) -> impl Iterator<Item = Result<Function>> {
    module.definitions.into_iter().map(|definition| definition.function)
}

fn round_trip(bytes: &[u8], extension: &'static str, reprint: Reprint) -> Option<Finding> {
    let text = String::from_utf8_lossy(bytes);
    let problem = reprint(&text).ok()?.into_iter().flatten().find_map(|printed| {
        let what = match reprint(&printed).as_deref() {
            Ok([Ok(again)]) if *again == printed => return None,
            Ok([Ok(again)]) => format!("which reads back as\n{again}"),
            Ok([Err(error)]) | Err(error) => format!("which does not read back: {error}"),
            Ok(parts) => format!("which reads back as {} definitions", parts.len()),
        };
        Some(format!("this prints as\n{printed}\n{what}"))
    })?;
    Some(Finding { problem, text: text.into_owned(), extension })
}
