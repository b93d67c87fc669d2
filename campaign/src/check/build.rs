//! Calls the compiler on some functions of a file, and turns what it makes into work for each of them.

use super::route::{End, Route, STAGE, STOP_FLAGS};
use super::task::{Code, Selection, Task, Work, settled};
use super::{Batch, Checker, Verdict};
use crate::backend::{BackEnd, Machine};
use crate::compiler::{Attempt, Platform, Trouble};
use crate::error::Result;
use crate::finding::MACHINE_CODE;
use crate::native::{self, Model, Names, Style, Toolchain, Unit, unknowns};
use crate::source::ModuleText;
use laneproof_ir::{Function, Module, Target, ll};
use laneproof_mir as mir;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Leaves the function with the compiler's trouble, if it had any.
macro_rules! attempt {
    ($call:expr) => {
        match $call? {
            Ok(value) => value,
            Err(trouble) => return Ok(Err(trouble)),
        }
    };
}

pub(super) struct Builder<'a> {
    pub checker: &'a Checker,
    pub source: &'a ModuleText,
    pub platform: &'a Platform,
    pub route: &'a Route,
}

impl Builder<'_> {
    /// The tasks of each function of `range`.
    pub fn build(&self, range: Range<usize>) -> Attempt<Vec<Vec<Task>>> {
        let text = self.source.only(range.clone());
        let call = |except: &[&str], more: &[&str]| self.call(except, more, &text, range.len());
        let all = Vec::from_iter(range.clone());
        let tasks = match self.route {
            Route::Passes => {
                let output = attempt!(call(&[], &["-S"]));
                self.proofs(&all, "opt", &output, false, |_| ll::read_with(&output, &self.platform.context()))
            }
            Route::MirPasses { stage } => {
                let output = attempt!(call(&[], &["-x", "mir"]));
                self.proofs(&all, stage, &output, false, |_| mir::read_with(&output, &self.platform.context()))
            }
            Route::Closed(reason) => {
                attempt!(call(&[], &["-x", if self.source.language == crate::Language::Mir { "mir" } else { "ir" }]));
                range.map(|_| settled("", Verdict::Unsupported(reason.clone()))).collect()
            }
            Route::Lower { stages, end } => return self.lower(range, &text, stages, end.as_ref()),
        };
        Ok(Ok(tasks.into_iter().map(|task| vec![task]).collect()))
    }

    pub fn call(&self, except: &[&str], more: &[&str], text: &str, functions: usize) -> Attempt<String> {
        let output = attempt!(self.checker.call(except, more, text, functions));
        Ok(Ok(String::from_utf8(output).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())))
    }

    /// The tasks of each function. Where the code is run, only a share of the functions has any other.
    fn lower(&self, range: Range<usize>, text: &str, stages: &[String], end: Option<&End>) -> Attempt<Vec<Vec<Task>>> {
        let (ir, mut proved) = (&self.source.module, Vec::from_iter(range.clone()));
        let stop = |flag: &str, text: &str| self.call(&STOP_FLAGS, &[flag], text, range.len());
        // The last stage goes first, as it meets any crash that the others would.
        let last = match end {
            Some(End::Selected { flag, stage }) => self.selected(&proved, stage, &attempt!(stop(flag, text))),
            Some(End::Run(machine)) => attempt!(self.runs(range.clone(), text, machine)),
            None => Vec::new(),
        };
        let is_run = matches!(end, Some(End::Run(_)));
        proved.retain(|index| !is_run || self.is_in_proved_share(*index));
        let mut tasks: Vec<Vec<Task>> = range.clone().map(|_| Vec::new()).collect();
        let mut add =
            |own: Vec<Task>| proved.iter().zip(own).for_each(|(index, it)| tasks[index - range.start].push(it));
        for stage in stages.iter().filter(|_| !is_run || !proved.is_empty()) {
            let output = attempt!(stop(&format!("-stop-after={stage}"), &self.source.only(proved.iter().copied())));
            let read = |target: Option<&Target>| mir::read_translated(&output, ir, target.ok_or_else(unknown_target)?);
            add(self.proofs(&proved, stage, &output, true, read));
        }
        if is_run {
            add(self.selections(&proved));
        }
        tasks.iter_mut().zip(last).for_each(|(tasks, last)| tasks.push(last));
        Ok(Ok(tasks))
    }

    /// The proofs of the selected instructions in `output`.
    pub fn selected(&self, indices: &[usize], stage: &str, output: &str) -> Vec<Task> {
        let ir = &self.source.module;
        let read = |target: Option<&Target>| mir::read_selected(output, ir, target.ok_or_else(unknown_target)?);
        let mut tasks = self.proofs(indices, stage, output, false, read);
        for (task, function) in tasks.iter_mut().zip(indices.iter().map(|index| self.source.function(*index))) {
            let target = self.checker.target(self.platform.triple.as_deref(), function);
            let older = |(function, target): (_, &Target)| {
                (BackEnd::of(target.arch()).ok()?.older_convention)(function, self.checker.compiler.release())
            };
            if let Some(reason) = function.zip(target).and_then(older) {
                task.work = Work::Settled(Verdict::Unsupported(reason.into()));
            }
        }
        tasks
    }

    /// Finds each function in `output`, which is read once for each target among them.
    fn proofs(
        &self,
        indices: &[usize],
        stage: &str,
        output: &str,
        against_previous: bool,
        read: impl Fn(Option<&'static Target>) -> laneproof_ir::Result<Module>,
    ) -> Vec<Task> {
        let mut by_target = FxHashMap::default();
        let unsupported =
            |error: &laneproof_ir::Error| Work::Settled(Verdict::Unsupported(super::place::in_output(error)));
        let task = |index: usize| {
            let target = self.checker.target(self.platform.triple.as_deref(), self.source.function(index));
            let definitions = by_target.entry(target.map(|target| target.name)).or_insert_with(|| {
                let definitions = read(target)?.definitions.into_iter();
                Ok(definitions.map(|definition| (definition.name.clone(), definition)).collect::<FxHashMap<_, _>>())
            });
            let work = match definitions.as_mut().map(|all| all.remove(&self.source.module.definitions[index].name)) {
                Err(error) => unsupported(error),
                Ok(None) => Work::Settled(Verdict::Unsupported("a function that the compiler's output lacks".into())),
                Ok(Some(definition)) => match definition.function {
                    Ok(after) => {
                        Work::Prove { after: after.into(), output: output[definition.span].into(), against_previous }
                    }
                    Err(error) => unsupported(&error),
                },
            };
            Task { stage: stage.into(), work }
        };
        indices.iter().copied().map(task).collect()
    }

    fn runs(&self, range: Range<usize>, text: &str, machine: &'static Machine) -> Attempt<Vec<Task>> {
        let (compiler, triple) = (&self.checker.compiler, self.platform.triple.clone().unwrap_or_default());
        let toolchain = Toolchain::new(machine, compiler, &triple).expect("the route is open");
        let (mut object, names) =
            (attempt!(self.checker.call(&[], &["-filetype=obj"], text, range.len())), Names::of(text));
        let runnable = names.applied(text);
        if toolchain.note().is_some() || runnable != text {
            // Only a crash on the user's own text and flags is a finding.
            let trouble =
                |it: Trouble| Trouble::Unrunnable(format!("it cannot be compiled to run here: {}", it.message()));
            let again = toolchain.call(&[], &["-filetype=obj"], &runnable, range.len());
            object = attempt!(again.map(|made| made.map_err(trouble)));
        }
        let abi = unknowns::stated_abi(text)
            .map(|abi| format!("!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !\"target-abi\", !{abi}}}\n"));
        let unit = Unit { runtime: toolchain.runtime(&object), object, names, module_flags: abi.unwrap_or_default() };
        let model = |index| {
            let model = Model::of(self.source.function(index).ok_or_else(String::new)?, &toolchain);
            native::obstacle(&toolchain, &unit.runtime, &model.function).map_or(Ok(model), Err)
        };
        let models: Vec<std::result::Result<Model, String>> = range.map(model).collect();
        let obstacles: Vec<Option<String>> = models.iter().map(|model| model.as_ref().err().cloned()).collect();
        let models: Vec<Option<Model>> = models.into_iter().map(std::result::Result::ok).collect();
        let rows: Vec<Option<&Function>> = models.iter().map(|model| model.as_ref().map(|it| &it.function)).collect();
        let mut code = None;
        if rows.iter().any(Option::is_some) {
            let program = attempt!(self.checker.linker.link(&toolchain, &unit, &rows, Style::Quick));
            code = Some(Arc::new(Code { machine, triple, unit, models, program }));
        }
        let task = |(row, obstacle): (usize, Option<String>)| match (obstacle, &code) {
            (None, Some(code)) => Task { stage: MACHINE_CODE.into(), work: Work::Run { code: code.clone(), row } },
            (obstacle, _) => settled(MACHINE_CODE, Verdict::Unsupported(obstacle.unwrap_or_default())),
        };
        Ok(Ok(obstacles.into_iter().enumerate().map(task).collect()))
    }
}

impl Builder<'_> {
    /// This depends on the function alone, and not on its batch.
    pub(super) fn is_in_proved_share(&self, index: usize) -> bool {
        let hash = xxhash_rust::xxh3::xxh3_64(self.source.definition(index).as_bytes());
        hash % 100 < self.checker.settings.proved_percent.into()
    }

    /// A task for each of these functions, unless the target has no lifter.
    pub(super) fn selections(&self, indices: &[usize]) -> Vec<Task> {
        let is_lifted = self.checker.target(self.platform.triple.as_deref(), None).is_some_and(mir::lifts);
        let selection = Arc::new(Selection { indices: indices.into(), tasks: OnceLock::new() });
        let task = |_| Task { stage: STAGE.into(), work: Work::Selected(selection.clone()) };
        indices.iter().filter(|_| is_lifted).map(task).collect()
    }

    pub(super) fn lift(&self, indices: &[usize]) -> Vec<Task> {
        let (text, flag) = (self.source.only(indices.iter().copied()), format!("-stop-after={STAGE}"));
        let verdict = match self.call(&STOP_FLAGS, &[&flag], &text, indices.len()) {
            Ok(Ok(output)) => return self.selected(indices, STAGE, &output),
            Ok(Err(_)) | Err(_) => {
                Verdict::Unsupported("a compiler that does not print its selected instructions".into())
            }
        };
        indices.iter().map(|_| settled(STAGE, verdict.clone())).collect()
    }
}

/// A function as its instructions were selected, and their text.
pub(super) type Lifted<'s> = std::result::Result<(&'s Function, &'s str), &'s str>;

impl Batch<'_> {
    pub(super) fn lifted<'s>(&self, index: usize, selection: &'s Selection) -> Result<Lifted<'s>> {
        let Batch { checker, source, platform, route, .. } = self;
        let tasks =
            selection.tasks.get_or_init(|| Builder { checker, source, platform, route }.lift(&selection.indices));
        checker.go_on()?;
        Ok(match &tasks[selection.indices.partition_point(|other| *other < index)].work {
            Work::Prove { after, .. }
                if after.depends_on_vscale()
                    && checker.compiler.flags().any(|(name, _)| name.contains("vector-bits")) =>
            {
                Err("a vector length that a flag sets")
            }
            Work::Prove { after, output, .. } => Ok((after, output)),
            Work::Settled(Verdict::Unsupported(reason)) => Err(reason),
            _ => Err("a function that was not lifted"),
        })
    }
}

fn unknown_target() -> laneproof_ir::Error {
    laneproof_ir::Error::unsupported(Default::default(), "this CPU")
}

impl From<Trouble> for Verdict {
    fn from(trouble: Trouble) -> Verdict {
        match trouble {
            Trouble::Crashed(crash) => Verdict::Crashed(crash),
            Trouble::Rejected(message) | Trouble::Unrunnable(message) => Verdict::Unsupported(message),
        }
    }
}
