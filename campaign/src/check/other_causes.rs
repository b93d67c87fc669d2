//! A run that fails blames the compiler only if the code was called as it expects, and had all that it needs.

use super::execute::Execution;
use super::{Batch, Verdict};
use crate::error::Result;
use crate::native::unknowns;
use laneproof_interp::Class;

/// The instructions that some release of an emulator runs wrongly: how its name and theirs start, and the one class of
/// failure that this can explain, or `None` for any.
const MISRUN: [(&str, &str, Option<Class>); 8] = [
    // A denormal is in every class.
    ("qemu-ppc", "xststdcsp", None),
    // In a conversion to integers, a NaN spoils the other lanes.
    ("qemu-ppc", "xvcvdpsx", None),
    ("qemu-ppc", "xvcvdpux", None),
    ("qemu-ppc", "xvcvspsx", None),
    ("qemu-ppc", "xvcvspux", None),
    // Of two zeros qemu gives the first, and LLVM expects the second.
    ("qemu-ppc", "xsmaxc", Some(Class::ZeroSign)),
    // In long vectors, a 64-bit lane with its top bit set is taken as negative.
    ("qemu-aarch64", "uqxtnb", None),
    ("qemu-aarch64", "uqxtnt", None),
];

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
        if let Some(instruction) = self.doubted_instruction(execution, &file, failure.class)? {
            let (emulator, class) = (execution.code.machine.emulator.program, failure.class.name());
            return Ok(Verdict::Unknown(format!(
                "a failure ({class}) that may rest on how {emulator} runs {instruction}"
            )));
        }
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

    /// An instruction in the code of `file` with which the emulator may cause a failure of that class.
    fn doubted_instruction(&self, execution: &Execution, file: &str, class: Class) -> Result<Option<String>> {
        let emulator = execution.code.machine.emulator.program;
        let explains = |(name, _, explained): &&(&str, _, Option<Class>)| {
            emulator.starts_with(name) && explained.is_none_or(|it| it == class)
        };
        let starts: Vec<&str> = MISRUN.iter().filter(explains).map(|(_, start, _)| *start).collect();
        if starts.is_empty() {
            return Ok(None);
        }
        let assembly = self.checker.call(&[], &[], file, 1)?.unwrap_or_default();
        let is_doubted = |opcode: &&str| starts.iter().any(|start| opcode.starts_with(start));
        Ok(String::from_utf8_lossy(&assembly).lines().filter_map(crate::opcode).find(is_doubted).map(String::from))
    }
}
