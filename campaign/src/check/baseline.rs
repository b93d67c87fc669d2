//! "What did my patch break?": compares a compiler with an older one.

use super::build::Work;
use super::{Batch, Checked, Checker, Verdict, witnesses};
use crate::compiler::narrow;
use crate::error::Result;
use laneproof_interp::Input;
use laneproof_ir::{Function, Op, ll};
use rustc_hash::FxHashMap;

impl<'c> Batch<'c> {
    /// Has `baseline` compile the file too, and notes the functions of which both make the same.
    pub(super) fn compare_with(&mut self, baseline: &'c Checker) -> Result<()> {
        let old = baseline.compile_source(self.source.clone())?;
        let (new_code, old_code) = (self.assembly()?, old.assembly()?);
        let is_unchanged = |index: usize| {
            let name = &self.source.module.definitions[index].name;
            let (new, old) = (&self.tasks[index], &old.tasks[index]);
            new.len() == old.len()
                && new.iter().zip(old).all(|(new, old)| match (&new.work, &old.work) {
                    (Work::Prove { after: new, .. }, Work::Prove { after: old, .. }) => {
                        new.mode == old.mode && essence(new) == essence(old)
                    }
                    (Work::Run { .. }, Work::Run { .. }) => {
                        new_code.get(name).is_some_and(|new| old_code.get(name) == Some(new))
                    }
                    _ => false,
                })
        };
        self.unchanged = (0..self.len()).map(is_unchanged).collect();
        self.baseline = Some(Box::new(old));
        Ok(())
    }

    /// The assembly of each function that is to be run, with its constants. Objects keep those apart from the code.
    fn assembly(&self) -> Result<FxHashMap<String, String>> {
        let mut functions = FxHashMap::default();
        if !self.tasks.iter().flatten().any(|task| matches!(task.work, Work::Run { .. })) {
            return Ok(functions);
        }
        let compile = |range: std::ops::Range<usize>| {
            self.checker.call(&["asm-verbose"], &["-asm-verbose"], &self.source.only(range.clone()), range.len())
        };
        for (_, output) in narrow(&self.source.names(), &compile)? {
            for part in String::from_utf8_lossy(&output.unwrap_or_default()).split("-- Begin function ").skip(1) {
                let (name, rest) = part.split_once('\n').unwrap_or_default();
                let lines = rest.lines().take_while(|line| !line.contains("-- End function")).map(instruction);
                functions.insert(name.into(), lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"));
            }
        }
        Ok(functions)
    }

    /// Lets a failure stand only if the baseline gets the function right.
    pub(super) fn excuse(&self, index: usize, checked: &mut Checked) -> Result<()> {
        let Some(old) = self.baseline.as_ref().filter(|_| checked.worst().verdict.class().is_some()) else {
            return Ok(());
        };
        let program = old.checker.compiler.command().remove(0);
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
fn essence(function: &Function) -> String {
    let mut function = function.clone();
    function.body.iter_mut().for_each(|inst| inst.name.clear());
    function.inert_attrs.clear();
    let is_big_endian = function.layout.big_endian() == Some(true);
    // Only a `getelementptr` reads sizes and offsets from the layout.
    if !is_big_endian && function.body.iter().all(|inst| inst.op != Op::Gep) {
        function.layout = Default::default();
    }
    let outputs: Vec<&str> = function.results.iter().map(|output| output.name.as_str()).collect();
    ll::print(&[&function], ll::NEWEST_RELEASE) + &outputs.join(",")
}

/// A line of assembly without its comment; empty for one that only describes the code.
fn instruction(line: &str) -> &str {
    let code = ["# ", "// "].iter().fold(line, |line, marker| line.split(marker).next().unwrap_or_default()).trim();
    if [".cfi", ".p2align", ".type", ".size"].iter().any(|directive| code.starts_with(directive)) { "" } else { code }
}
