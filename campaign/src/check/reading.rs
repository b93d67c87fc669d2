//! Reads the text that a checker is given, as its compiler will.

use super::Checker;
use crate::compiler::{Platform, Tool};
use crate::error::Result;
use crate::source::{ModuleText, with_variables_exported};

impl Checker {
    pub(super) fn read(&self, text: &str) -> Result<(Platform, ModuleText)> {
        let text = laneproof_ir::text::decode(text.as_bytes());
        if self.maker.is_some() {
            let platform = Platform::stated(&text, self.compiler.release());
            let source = ModuleText::read(&text, &platform.context())?.without_local_functions();
            return Ok((platform, source));
        }
        let platform = self.compiler.platform(&text)?;
        let text = if self.compiler.tool() == Tool::Opt { with_variables_exported(&text) } else { text };
        let source = ModuleText::read(&text, &platform.context())?;
        Ok((platform, source))
    }
}
