//! Reads the text that a checker is given, as its compiler will.

use super::Checker;
use crate::compiler::{Platform, Tool};
use crate::error::{Error, Result};
use crate::source::{Language, ModuleText, with_variables_exported};

impl Checker {
    /// Why no check fits what the command makes of this file, if none does.
    pub fn misfit(&self, text: &str) -> Result<Option<String>> {
        let triple = self.compiler.platform(text)?.triple;
        match self.route(Language::of(text), &triple) {
            Err(Error::Usage(reason)) => Ok(Some(reason)),
            route => route.map(|_| None),
        }
    }

    pub(super) fn read(&self, text: &str) -> Result<(Platform, ModuleText)> {
        let text = laneproof_ir::text::decode(text.as_bytes());
        if self.maker.is_some() {
            let platform = Platform::stated(&text, &self.compiler);
            let source = ModuleText::read(&text, &platform.context())?.without_local_functions();
            return Ok((platform, source));
        }
        let platform = self.compiler.platform(&text)?;
        let text = if self.compiler.tool() == Tool::Opt { with_variables_exported(&text) } else { text };
        let source = ModuleText::read(&text, &platform.context())?;
        Ok((platform, source))
    }
}
