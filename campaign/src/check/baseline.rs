//! "What did my patch break?": compares a compiler with an older one.

use super::task::{Work, settled};
use super::{Batch, Checked, Verdict, witnesses};
use crate::compiler::Crash;
use crate::error::Result;
use crate::finding::NEW_COMPILE_ERROR;
use laneproof_interp::Input;
use laneproof_ir::{Function, Op, ll};

impl<'c> Batch<'c> {
    /// Notes the functions of which the baseline made the same in `old`, and those that only it compiles.
    pub(super) fn compare_with(&mut self, old: Batch<'c>) -> Result<()> {
        let is_read = |batch: &Batch| batch.tasks.iter().flatten().all(|task| matches!(task.work, Work::Prove { .. }));
        let listings = if is_read(self) && is_read(&old) { None } else { Some((self.listings()?, old.listings()?)) };
        let is_unchanged = |index: usize| {
            let has_same_text =
                listings.as_ref().is_some_and(|(new, old)| new[index].is_some() && new[index] == old[index]);
            let (new, old) = (&self.tasks[index], &old.tasks[index]);
            new.len() == old.len()
                && new.iter().zip(old).all(|(new, old)| match (&new.work, &old.work) {
                    (Work::Prove { after: new, .. }, Work::Prove { after: old, .. }) => {
                        new.mode == old.mode && essence(new) == essence(old)
                    }
                    _ => has_same_text,
                })
        };
        self.unchanged = (0..self.len()).map(is_unchanged).collect();
        for (index, message) in self.refusals.iter().filter(|(index, _)| !old.refusals.contains_key(index)) {
            let summary = format!("{NEW_COMPILE_ERROR}: {message}");
            let crash = Crash { summary, pass: None, is_hang: false, output: message.clone() };
            self.tasks[*index] = vec![settled("", Verdict::Crashed(crash))];
        }
        self.baseline = Some(Box::new(old));
        Ok(())
    }

    /// Lets a failure stand only if the baseline gets the function right.
    pub(super) fn excuse(&self, index: usize, checked: &mut Checked) -> Result<()> {
        let Some(old) = self.baseline.as_ref().filter(|_| checked.worst().verdict.class().is_some()) else {
            return Ok(());
        };
        let program = old.checker.compiler.difference_from(&self.checker.compiler);
        let old = old.check(index, &witnesses(&checked.steps).collect::<Vec<Input>>())?;
        let old_end = old.steps.last().expect("a check has a step");
        for step in checked.steps.iter_mut().filter(|step| step.verdict.class().is_some()) {
            // A stage that was wrong excuses only itself. Wrong final code excuses all.
            let same_stage = old.steps.iter().find(|old| old.stage == step.stage && old_end.verdict.class().is_none());
            match (&same_stage.unwrap_or(old_end).verdict, &step.verdict) {
                (Verdict::Refuted(_), Verdict::Refuted(_)) | (Verdict::Crashed(_), _) => {
                    step.verdict = Verdict::AlreadyWrong
                }
                (Verdict::Unknown(reason) | Verdict::Unsupported(reason), Verdict::Refuted(_)) => {
                    step.verdict =
                        Verdict::Unknown(format!("it is refuted, but there is no verdict for `{program}`: {reason}"));
                }
                (_, Verdict::Crashed(_)) => step.notes.push(format!("`{program}` does not crash")),
                (old, _) => step.notes.push(format!("with `{program}` it is {}", old.name())),
            }
            step.latent &= step.verdict.class().is_some();
        }
        Ok(())
    }
}

/// Releases number their values differently, and add attributes and address spaces of their own.
pub(super) fn essence(function: &Function) -> String {
    let mut function = function.clone();
    function.body.iter_mut().for_each(|inst| inst.name.clear());
    function.compiler_attrs.clear();
    let is_big_endian = function.layout.big_endian() == Some(true);
    // Only a `getelementptr` reads sizes and offsets from the layout.
    if !is_big_endian && function.body.iter().all(|inst| inst.op != Op::Gep) {
        function.layout = Default::default();
    }
    let outputs: Vec<&str> = function.results.iter().map(|output| output.name.as_str()).collect();
    ll::print(&[&function], ll::NEWEST_RELEASE) + &outputs.join(",")
}
