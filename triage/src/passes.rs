//! Asks `opt` about its passes. Its dumps name them by C++ class, and `-passes` by other names.

use crate::Triage;
use crate::failing::compiled::Compilation;
use laneproof_campaign::{Printed, Result};
use std::sync::PoisonError;

/// The class of the pass, and the module after it, for each dump that `opt` printed.
pub(crate) fn dumps(printed: &str) -> impl Iterator<Item = (&str, &str)> {
    printed.split("*** IR Dump After ").skip(1).filter_map(|section| {
        let (header, text) = section.split_once('\n')?;
        Some((header.split([' ', '<']).next()?, text))
    })
}

impl Triage {
    pub(crate) fn ask(&self, compilation: &Compilation, flags: &[&str], text: &str) -> Result<Printed> {
        compilation.checker.compiler().printed(&[flags, &["-disable-output"]].concat(), text)
    }

    /// What `-passes` calls the pass of this `class`, which runs on `text`: `mem2reg` for `PromotePass`. It is the name
    /// for which `-print-after` dumps that class, and halving the list of names finds it.
    pub(crate) fn pass_name(&self, compilation: &Compilation, class: &str, text: &str) -> Result<Option<String>> {
        let key = [compilation.checker.compiler().command().join(" "), class.into()];
        let known = || self.pass_names.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(name) = known().get(&key) {
            return Ok(Some(name.clone()));
        }
        let listed = self.ask(compilation, &["-print-passes"], "")?.output;
        let rows = listed.lines().filter(|line| line.starts_with(' '));
        let names: Vec<&str> = rows.filter_map(|line| line.trim().split('<').next()).collect();
        let dumps_class = |names: &[&str]| -> Result<bool> {
            let printed = self.ask(compilation, &[&format!("-print-after={}", names.join(","))], text)?;
            Ok(dumps(&printed.diagnostics).any(|(dumped, _)| dumped == class))
        };
        let mut names = &names[..];
        while names.len() > 1 {
            let (first, second) = names.split_at(names.len() / 2);
            names = if dumps_class(first)? { first } else { second };
        }
        if names.is_empty() || !dumps_class(names)? {
            return Ok(None);
        }
        Ok(Some(known().entry(key).or_insert(names[0].into()).clone()))
    }

    /// The pass `name` bare, and then with each set of parameters that the pipeline gives it.
    pub(crate) fn spellings(&self, compilation: &Compilation, name: &str) -> Result<Vec<String>> {
        let pipeline = self.ask(compilation, &["-print-pipeline-passes"], "")?.output;
        let mut spellings = vec![name.to_owned()];
        for pass in pipeline.trim().split([',', '(', ')']) {
            if pass.split('<').next() == Some(name) && !spellings.iter().any(|known| known == pass) {
                spellings.push(pass.into());
            }
        }
        Ok(spellings)
    }
}
