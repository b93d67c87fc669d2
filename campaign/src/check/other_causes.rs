//! A run that fails blames the compiler only if the code was called as it expects, and had all that it needs.

use super::execute::Execution;
use super::{Batch, Verdict};
use crate::error::Result;
use crate::native::unknowns;

impl Batch<'_> {
    /// `verdict` on a run of the function at `index`, unless that is a failure which something unknown may have caused.
    pub(super) fn unless_otherwise_explained(
        &self,
        index: usize,
        execution: &Execution,
        verdict: Verdict,
    ) -> Result<Verdict> {
        let Verdict::Refuted(failure) = &verdict else { return Ok(verdict) };
        let (compiler, file) = (&self.checker.compiler, self.source.alone(index));
        let mut unknown = unknowns::in_text(execution.code.machine, &file);
        unknown.extend(unknowns::in_target(&execution.toolchain(), &execution.model.linked, &file)?);
        // A flag that leaves the object as it is needs no list.
        let object = |except: &[&str]| self.checker.call(except, &["-filetype=obj"], &file, 1).map(|made| made.ok());
        let flags = unknowns::flags(compiler);
        if !flags.is_empty() && object(&flags)? != object(&[])? {
            unknown.extend(flags.iter().map(|flag| format!("the flag -{flag}")));
        }
        if unknown.is_empty() {
            return Ok(verdict);
        }
        Ok(Verdict::Unsupported(format!(
            "{}, which may change how code is called or what it needs, and so explain a failed run ({})",
            unknown.join(" and "),
            failure.class.name()
        )))
    }
}
