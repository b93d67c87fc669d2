//! Checks what a front end makes of a source file: its optimized IR against its unoptimized IR, and its machine code
//! against the optimized IR. The file is compiled as the user's command compiles it, so that the same inlining and the
//! same faults occur. A local function is thus checked only as a part of its callers.

use super::place::{self, Line};
use super::{Batch, Checked, Checker, Failure, Settings, Step, Verdict};
use crate::compiler::{Compiler, FrontEnd, Product, Trouble};
use crate::error::{Error, Result};
use crate::finding::{MACHINE_CODE, shell_words};
use crate::source::origin::{Origins, source_name};
use crate::source::printed;
use laneproof_interp::{Contested, Place};
use laneproof_ir::{Linkage, Symbol};
use laneproof_verifier::Budget;
use std::path::{Path, PathBuf};
use std::time::Duration;

const OPTIMIZER: &str = "opt";
/// While passes are turned off, the known input decides, and no other is looked for.
const GLANCE: Duration = Duration::from_millis(50);

/// A source file, and the IR that its front end makes of it.
pub struct SourceFile {
    front_end: FrontEnd,
    path: PathBuf,
    /// An error is the optimizer's trouble.
    stages: std::result::Result<Stages, Trouble>,
}

struct Stages {
    optimizer: Stage,
    optimized: String,
    /// An error says why machine code cannot be checked.
    back_end: std::result::Result<Stage, String>,
}

/// A half of the front end's work: the IR that it starts from, and what checks its output.
struct Stage {
    text: String,
    checker: Checker,
    product: Product,
}

/// The functions of a [`SourceFile`] that other files can call, ready to be checked in any order.
pub struct SourceBatch<'f> {
    file: &'f SourceFile,
    /// `None` if the optimizer made nothing.
    optimizer: Option<(&'f Stage, Batch<'f>)>,
    back_end: std::result::Result<(&'f Stage, Batch<'f>), String>,
}

impl FrontEnd {
    /// Compiles the file at `path`. `llvm_bin` is the first place where `llc` is looked for.
    pub fn compile(&self, path: &Path, settings: &Settings, llvm_bin: Option<&Path>) -> Result<SourceFile> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let stages = match self.make(path, Product::Unoptimized, &[])? {
            Err(Trouble::Rejected(message)) => return Err(Error::Usage(format!("it does not compile:\n{message}"))),
            Err(trouble) => Err(trouble),
            Ok(unoptimized) => self.make(path, Product::Optimized, &[])?.map(|optimized| {
                let back_end = self.back_end(llvm_bin).map(|llc| Stage {
                    text: text(&optimized),
                    checker: self.checker(path, llc.clone(), with_either_zero(settings, llc.release()), None),
                    product: Product::Object,
                });
                let (unoptimized, optimized) = (text(&unoptimized), text(&optimized));
                let constants = printed::variables_only_read(&unoptimized);
                let (mut checker, made) =
                    (Checker::new(self.optimizer(), settings.clone()), printed::with_constants(&optimized, &constants));
                checker.maker = Some(Box::new(move |_| Ok(Ok(made.clone().into_bytes()))));
                let text = printed::without_unwinding(&printed::with_constants(&unoptimized, &constants));
                Stages { optimizer: Stage { text, checker, product: Product::Optimized }, optimized, back_end }
            }),
        };
        Ok(SourceFile { front_end: self.clone(), path: path.into(), stages })
    }

    /// A checker for which this front end does the work of `compiler`, with only the first `limit` optional passes.
    fn checker(&self, path: &Path, compiler: Compiler, settings: Settings, limit: Option<usize>) -> Checker {
        let (front_end, path, made) = (self.clone(), path.to_owned(), std::sync::Mutex::new(Vec::new()));
        let make = move |asked: &[&str]| {
            let product = match asked {
                ["-S"] => Product::Optimized,
                _ if asked.contains(&"-filetype=obj") => Product::Object,
                _ => Product::Listing,
            };
            let stops = asked.iter().filter(|flag| flag.starts_with("-stop-")).map(|flag| flag.to_string());
            let key = (product, stops.chain(limit.map(bisecting)).collect::<Vec<_>>());
            let mut made = made.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            if let Some((_, output)) = made.iter().find(|(known, _)| *known == key) {
                return Ok(Clone::clone(output));
            }
            let mut output = front_end.make(&path, product, &key.1)?;
            if let (Ok(bytes), Product::Optimized) = (&mut output, product) {
                // With few passes it is much like the unoptimized IR.
                let text = printed::without_unwinding(&String::from_utf8_lossy(bytes));
                *bytes = printed::with_constants(&text, &printed::variables_only_read(&text)).into();
            }
            made.push((key, output.clone()));
            Ok(output)
        };
        let mut checker = Checker::new(compiler, settings);
        checker.maker = Some(Box::new(make));
        checker
    }
}

/// C's `fmin` and Rust's `min` may give either zero, though LLVM's wording of the `minnum` that they become orders them.
fn with_either_zero(settings: &Settings, release: u32) -> Settings {
    let mut settings = settings.clone();
    let readings = &mut settings.options.other_readings;
    if release >= 21 {
        match readings.contains(&Contested::MinNumZeros) {
            true => readings.retain(|point| *point != Contested::MinNumZeros),
            false => readings.push(Contested::MinNumZeros),
        }
    }
    settings
}

fn bisecting(limit: usize) -> String {
    format!("-opt-bisect-limit={limit}")
}

impl SourceFile {
    pub fn batch(&self) -> Result<SourceBatch<'_>> {
        let Ok(Stages { optimizer, back_end, .. }) = &self.stages else {
            return Ok(SourceBatch { file: self, optimizer: None, back_end: Err(String::new()) });
        };
        let back_end = match back_end.as_ref().map(|stage| (stage, stage.checker.compile(&stage.text))) {
            Ok((stage, Ok(batch))) => Ok((stage, batch)),
            Ok((_, Err(Error::Text(error)))) => Err(error.message),
            Ok((_, Err(error))) => return Err(error),
            Err(reason) => Err(reason.clone()),
        };
        let batch = optimizer.checker.compile(&optimizer.text).map_err(unreadable)?;
        Ok(SourceBatch { file: self, optimizer: Some((optimizer, batch)), back_end })
    }
}

/// Its line is none of the user's file.
fn unreadable(error: Error) -> Error {
    match error {
        Error::Text(error) => Error::Usage(format!("its IR cannot be read: {error}")),
        error => error,
    }
}

impl SourceBatch<'_> {
    /// If the optimizer made nothing, the file stands for its functions.
    pub fn len(&self) -> usize {
        self.optimizer.as_ref().map_or(1, |(_, batch)| batch.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// As [`Batch::changes`].
    pub fn changes(&self) -> Result<Vec<Vec<Option<bool>>>> {
        self.optimizer.as_ref().map_or(Ok(vec![Vec::new()]), |(_, batch)| batch.changes())
    }

    /// The name and line are the source's. Without debug information the line is 0.
    pub fn check(&self, index: usize) -> Result<Checked> {
        let SourceFile { front_end, path, stages } = self.file;
        let Some((optimizer, batch)) = &self.optimizer else {
            let steps = stages.as_ref().err().map(|trouble| Step::new("", trouble.clone().into(), 0.0));
            return Ok(Checked { name: "the whole file".into(), line: 0, target: None, steps: Vec::from_iter(steps) });
        };
        let mut checked = self.check_stage(optimizer, batch, index, OPTIMIZER)?;
        let absent = |reason: &str| vec![Step::new(MACHINE_CODE, Verdict::Unsupported(reason.into()), 0.0)];
        checked.steps.extend(match &self.back_end {
            Ok((stage, code)) => match code.source.names().iter().position(|name| *name == checked.name) {
                Some(index) => self.check_stage(stage, code, index, MACHINE_CODE)?.steps,
                None => absent("a function that the optimized IR lacks"),
            },
            Err(reason) => absent(reason),
        });
        let origin = Origins::of(&optimizer.text).of_line(checked.line);
        let is_here = |file: &str| Path::new(file).file_name() == path.file_name();
        checked.line = origin.filter(|(file, _)| is_here(file)).map_or(0, |(_, line)| line);
        checked.name = source_name(&checked.name, path, front_end.is_rust());
        Ok(checked)
    }

    fn check_stage(&self, stage: &Stage, batch: &Batch, index: usize, name: &str) -> Result<Checked> {
        let mut checked = batch.check(index, &[]).map_err(unreadable)?;
        let optimized = self.file.stages.as_ref().map_or("", |stages| &stages.optimized);
        for step in &mut checked.steps {
            if step.stage.is_empty() {
                step.stage = name.into();
            }
            let failure = match &mut step.verdict {
                Verdict::Refuted(failure) => failure.clone(),
                Verdict::Unsupported(reason) => {
                    *reason = located(reason, &stage.text, if name == OPTIMIZER { optimized } else { "" });
                    continue;
                }
                Verdict::Proved | Verdict::Tested(_)
                    if name == OPTIMIZER && printed::may_unwind_to_a_pad(&checked.name, &stage.text, optimized) =>
                {
                    step.verdict = Verdict::Unsupported("code that runs while a panic or an exception unwinds".into());
                    continue;
                }
                _ => continue,
            };
            if let Some(variable) = local_variable(&failure).filter(|_| name == OPTIMIZER) {
                let reason = format!("it rests on what the rest of the file does with the static variable {variable}");
                step.verdict = Verdict::Unknown(reason);
                continue;
            }
            if let (Some(Place::Line(line)), OPTIMIZER) = (&failure.place, name) {
                let origin = Origins::of(optimized).of_line(*line);
                let source = origin.map(|(file, line)| format!(", and comes from {file}:{line}")).unwrap_or_default();
                step.notes.push(format!("line {line} is of the optimized IR{source}"));
            }
            self.blame(stage, index, &failure, step)?;
        }
        Ok(checked)
    }

    /// Finds a pass without which, and without all later ones, the function is right on the input of `failure`.
    fn blame(&self, stage: &Stage, index: usize, failure: &Failure, step: &mut Step) -> Result<()> {
        let SourceFile { front_end, path, .. } = self.file;
        let mut settings = stage.checker.settings.clone();
        (settings.budget, settings.inputs) = (Budget::new(GLANCE), 1);
        let is_wrong = |limit: usize| -> Result<bool> {
            let checker = front_end.checker(path, stage.checker.compiler.clone(), settings.clone(), Some(limit));
            let checked = checker.compile(&stage.text)?.check(index, std::slice::from_ref(&failure.input))?;
            Ok(checked.steps.iter().any(|step| matches!(step.verdict, Verdict::Refuted(_))))
        };
        let passes = front_end.passes(path, stage.product)?;
        // The back end's passes are numbered after the optimizer's.
        let right =
            if stage.product == Product::Object { front_end.passes(path, Product::Optimized)?.len() } else { 0 };
        let wrong = passes.len();
        if right >= wrong || is_wrong(right)? {
            step.notes.push("no pass that can be turned off is at fault".into());
            return Ok(());
        }
        if !is_wrong(wrong)? {
            step.notes.push("the failure goes away when passes are counted, so none is named".into());
            return Ok(());
        }
        let wrong = crate::bisect(right as u32, wrong as u32, |limit| is_wrong(limit as usize))? as usize;
        let right = wrong - 1;
        let pass = passes[right].rsplit_once(" on ").map_or(&*passes[right], |(pass, _)| pass);
        let flags = shell_words(&front_end.passing_on(&bisecting(right)));
        step.notes.push(format!("the first wrong pass is {pass}, number {wrong}; `{flags}` stops before it"));
        step.pass = Some(pass.into());
        Ok(())
    }
}

/// A variable of the failing input whose every use the optimizer has seen. It may know its values, and that no
/// argument points into it.
fn local_variable(failure: &Failure) -> Option<&str> {
    let is_local = |name: &&str| matches!(failure.before.symbols.get(*name), Some(Symbol::Variable(it)) if it.linkage == Linkage::Local && !it.is_constant);
    failure.input.objects.iter().filter_map(|object| object.global.as_deref()).find(is_local)
}

/// `reason` with a place in the source for the line of IR that it ends with, or else with the word that it is IR.
fn located(reason: &str, before: &str, after: &str) -> String {
    let (construct, Some(line)) = place::split(reason) else { return reason.into() };
    let (number, text) = match line {
        Line::OfInput(number) => (number, before),
        Line::OfOutput(number) => (number, after),
    };
    match Origins::of(text).of_line(number) {
        Some((file, line)) => format!("{construct} ({file}:{line})"),
        None if line == Line::OfInput(number) => format!("{construct} (line {number} of the IR)"),
        None => reason.into(),
    }
}
