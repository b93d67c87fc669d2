//! Asks the compiler for the data layout and triple that it gives to a file.

use super::{Compiler, Tool};
use crate::error::Result;
use crate::source::stated;
use laneproof_ir::ll::Context;

/// They choose the passes of `llc`, and a question needs its own.
pub(crate) const PIPELINE_FLAGS: [&str; 7] =
    ["run-pass", "start-after", "start-before", "stop-after", "stop-before", "passes", "enable-new-pm"];

#[derive(Clone, Debug)]
pub(crate) struct Platform {
    /// `None` if the compiler does not say.
    pub layout: Option<String>,
    pub triple: Option<String>,
    release: u32,
    tool: Tool,
}

impl Platform {
    /// That of a front end's output, which states both.
    pub fn stated(text: &str, compiler: &Compiler) -> Platform {
        let [layout, triple] = ["datalayout", "triple"].map(|key| stated(text, key).map(String::from));
        Platform { layout, triple, release: compiler.release, tool: compiler.tool }
    }

    pub fn context(&self) -> Context<'_> {
        Context {
            layout: self.layout.as_deref(),
            triple: self.triple.as_deref(),
            release: self.release,
            is_for_machine_code: self.tool == Tool::Llc,
            ..Context::default()
        }
    }
}

impl Compiler {
    /// Compiles the file's `target` lines alone. `llc` replaces the layout, and `opt` keeps, upgrades or infers it.
    pub(crate) fn platform(&self, text: &str) -> Result<Platform> {
        let line = |key| stated(text, key).map(|value| format!("target {key} = \"{value}\"\n"));
        let head: String = ["datalayout", "triple"].into_iter().filter_map(line).collect();
        let printed = match self.tool {
            Tool::Opt => self.ask(&[], &["-S"], &head)?,
            Tool::Llc => self.ask(&PIPELINE_FLAGS, &["-stop-after=finalize-isel"], &head)?,
        };
        let said = |key| printed.as_deref().and_then(|printed| stated(printed, key));
        // `opt` prints no line for LLVM's default layout.
        let unprinted = (self.tool == Tool::Opt && printed.is_some()).then(|| stated(text, "datalayout").unwrap_or(""));
        Ok(Platform {
            layout: said("datalayout").or(unprinted).map(String::from),
            triple: self.triple(said("triple").or(stated(text, "triple"))),
            release: self.release,
            tool: self.tool,
        })
    }
}
