//! Checks what a real compiler makes of functions: by proof where its output can be read, else by running it.

mod agreement;
mod baseline;
mod build;
mod changes;
mod class;
mod draws;
mod execute;
mod listing;
mod other_causes;
pub(crate) mod place;
mod probe;
mod prove;
mod reading;
mod route;
mod selected;
mod session;
mod source_file;
mod task;
mod transfer;
mod variant;
mod verdict;

use crate::Finding;
use crate::backend::BackEnd;
use crate::compiler::{Attempt, Compiler, Crash, Platform, Tool, Trouble, narrow};
use crate::error::{Error, Result};
use crate::native::Linker;
use crate::source::{Language, ModuleText};
use build::Builder;
pub use class::classes;
use laneproof_interp::{Input, Options};
use laneproof_ir::{ErrorKind, Function, Target, ll};
use laneproof_mir as mir;
use laneproof_verifier::Budget;
pub use probe::Symptom;
use route::Route;
use rustc_hash::FxHashMap;
pub(crate) use selected::{DISAGREEMENT, NO_PROOF};
pub use source_file::{SourceBatch, SourceFile};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use task::{Task, Work, settled};
pub use transfer::transfer_input;
pub use verdict::{Checked, Failure, Step, Verdict};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// For the proof of one stage, or the runs of one function.
    pub budget: Budget,
    /// How to read functions. The compiler decides the target, the release and whether the after side is language.
    pub options: Options,
    /// How many inputs machine code runs on.
    pub inputs: usize,
    /// CPU time after which no further round of inputs starts. The interpreter is a hundred times slower on a few
    /// functions than on the rest, and a campaign would spend most of its time on those.
    pub patience: Option<Duration>,
    /// Of the functions whose code is run, how many in a hundred are proved too. Each of those proofs gets that share of
    /// the time limit: most need little of it, and the rest would take most of a campaign.
    pub proved_percent: u8,
    /// Once this is set, calls end with [`Error::Stopped`].
    pub stop: Arc<AtomicBool>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            budget: Budget::default(),
            options: Options::default(),
            inputs: 250_000,
            patience: None,
            proved_percent: 100,
            stop: Arc::default(),
        }
    }
}

impl Settings {
    /// A campaign gains more from the next function than from another second on this one.
    pub fn for_campaigns() -> Settings {
        let mut budget = Budget::new(Duration::from_secs(1));
        // That only decides the notes of a proof, which a campaign does not show.
        budget.tries_other_readings = false;
        Settings {
            budget,
            inputs: 64,
            proved_percent: 5,
            patience: Some(Duration::from_millis(5)),
            ..Settings::default()
        }
    }
}

/// A compiler, and what its checks share. Any number of threads may use one.
pub struct Checker {
    compiler: Compiler,
    settings: Settings,
    baseline: Option<Box<Checker>>,
    linker: Linker,
    routes: Mutex<FxHashMap<(Language, Option<String>), Route>>,
    /// Answers in the compiler's place, for a source file that a front end compiles as a whole.
    maker: Option<Maker>,
}

/// What a front end makes, given the flags that would ask `opt` or `llc` for it.
type Maker = Box<dyn Fn(&[&str]) -> Attempt<Vec<u8>> + Send + Sync>;

/// The functions of one file, compiled and ready to be checked in any order.
pub struct Batch<'c> {
    checker: &'c Checker,
    source: ModuleText,
    platform: Platform,
    route: Route,
    tasks: Vec<Vec<Task>>,
    /// The compiler's message for each function that it declined.
    refusals: FxHashMap<usize, String>,
    /// Each function's share of the compiler's time.
    seconds: f64,
    baseline: Option<Box<Batch<'c>>>,
    unchanged: Vec<bool>,
}

impl Checker {
    pub fn new(mut compiler: Compiler, settings: Settings) -> Checker {
        compiler.stop = settings.stop.clone();
        Checker { compiler, settings, baseline: None, linker: Linker::default(), routes: Mutex::default(), maker: None }
    }

    /// Checks only what differs from the output of `baseline`, and fails only on what that gets right. That is a
    /// program, flags, or both. It also gets those flags of the compiler that it does not set itself.
    pub fn with_baseline(mut self, baseline: &str) -> Result<Checker> {
        self.baseline = Some(Box::new(Checker::new(self.compiler.varied(baseline)?, self.settings.clone())));
        Ok(self)
    }

    pub fn compiler(&self) -> &Compiler {
        &self.compiler
    }

    pub fn baseline(&self) -> Option<&Compiler> {
        self.baseline.as_ref().map(|baseline| &baseline.compiler)
    }

    /// What the command takes.
    pub fn language(&self) -> Language {
        if self.compiler.arguments.value("run-pass").is_some() { Language::Mir } else { Language::Ir }
    }

    /// The newest release whose text both the compiler and the baseline read.
    pub(crate) fn release(&self) -> u32 {
        self.compiler.release().min(self.baseline().map_or(u32::MAX, Compiler::release))
    }

    /// Writes functions, which need distinct names, as a file for this command.
    pub fn print(&self, functions: &[&Function]) -> Result<String> {
        match (self.language(), self.compiler.target()) {
            (Language::Ir, _) if self.compiler.tool() == Tool::Opt => Ok(ll::print(functions, self.release())),
            // `llc` has its own layout, which another release may not be able to read.
            (Language::Ir, _) => {
                let text = ll::print(functions, self.release());
                let rest = text.strip_prefix("target datalayout").and_then(|rest| rest.split_once('\n'));
                Ok(rest.map_or(&*text, |(_, rest)| rest.trim_start()).into())
            }
            // An empty text would be taken for IR.
            (Language::Mir, _) if functions.is_empty() => Ok("--- |\n...\n".into()),
            (Language::Mir, Some(target)) => Ok(mir::print(functions, target, self.release())?),
            (Language::Mir, None) => Err(Error::Usage("MIR needs a target that laneproof knows: give -mtriple".into())),
        }
    }

    /// Compiles a file of IR or MIR, in one call unless that fails.
    pub fn compile(&self, text: &str) -> Result<Batch<'_>> {
        let mut batch = self.compile_alone(text)?;
        if let Some(baseline) = &self.baseline {
            batch.compare_with(baseline.compile_alone(text)?)?;
        }
        Ok(batch)
    }

    fn compile_alone(&self, text: &str) -> Result<Batch<'_>> {
        let start = Instant::now();
        let (platform, source) = self.read(text)?;
        let route = self.route(source.language, &platform.triple)?;
        let builder = Builder { checker: self, source: &source, platform: &platform, route: &route };
        let is_usable = std::cell::Cell::new(false);
        let build = |range| {
            let built = builder.build(range)?;
            let reached_a_pass = match &built {
                Ok(_) | Err(Trouble::Crashed(Crash { pass: Some(_), .. })) => true,
                Err(crash @ Trouble::Crashed(_)) => source.names().iter().any(|name| crash.accuses(name)),
                Err(_) => false,
            };
            if !is_usable.replace(true) && !reached_a_pass {
                self.blame_no_function(&builder)?;
            }
            Ok(built)
        };
        let (mut tasks, mut refusals) = (Vec::new(), FxHashMap::default());
        for (range, built) in narrow(&source.names(), &build)? {
            if let Err(Trouble::Rejected(message)) = &built {
                refusals.extend(range.clone().map(|index| (index, message.clone())));
            }
            tasks.extend(
                built.unwrap_or_else(|trouble| range.map(|_| vec![settled("", trouble.clone().into())]).collect()),
            );
        }
        let seconds = start.elapsed().as_secs_f64() / tasks.len().max(1) as f64;
        Ok(Batch {
            checker: self,
            source,
            platform,
            route,
            tasks,
            refusals,
            seconds,
            baseline: None,
            unchanged: Vec::new(),
        })
    }

    /// An error if the compiler declines even without the functions: then its flags or the rest of the file are wrong.
    fn blame_no_function(&self, builder: &Builder) -> Result<()> {
        let message = match builder.build(0..0)? {
            Err(Trouble::Rejected(message)) => message,
            // Some flags, such as the name of a pass, are refused with a fatal error.
            Err(Trouble::Crashed(Crash { summary, pass: None, .. })) if summary.starts_with("LLVM ERROR") => summary,
            _ => return Ok(()),
        };
        let program = self.compiler.command().remove(0);
        Err(Error::Usage(if message.contains("<stdin>:") {
            format!("`{program}` rejects this file: {message}")
        } else {
            format!("`{program}` rejects its flags: {message}")
        }))
    }

    fn route(&self, language: Language, triple: &Option<String>) -> Result<Route> {
        let mut routes = self.routes.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (language, triple.clone());
        if let Some(route) = routes.get(&key) {
            return Ok(route.clone());
        }
        let route = Route::choose(&self.compiler, language, triple.as_deref())?;
        routes.insert(key, route.clone());
        Ok(route)
    }

    fn call(&self, except: &[&str], more: &[&str], text: &str, functions: usize) -> Attempt<Vec<u8>> {
        self.go_on()?;
        let output = match &self.maker {
            Some(make) => make(more)?,
            None => self.compiler.call(except, more, text, functions)?,
        };
        // Whatever told us to stop may have signalled the compiler too.
        self.go_on().map(|()| output)
    }

    fn go_on(&self) -> Result<()> {
        if self.settings.stop.load(Ordering::Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }

    fn target(&self, triple: Option<&str>, function: Option<&Function>) -> Option<&'static Target> {
        self.compiler.target_for(triple?, function).ok()
    }

    /// What in `function` this compiler reads otherwise than the target says.
    fn obstacle(&self, function: &Function, target: &Target) -> Option<&'static str> {
        if self.compiler.tool() == Tool::Opt {
            let differs = function.layout.big_endian() == Some(!target.big_endian);
            return differs.then_some("a data layout whose byte order is not the target's");
        }
        (BackEnd::of(target.arch()).ok()?.obstacle)(function, self.compiler.release())
    }

    /// How the two sides are read for this compiler.
    pub fn options(&self, target: Option<&'static Target>) -> Options {
        let mut options = self.settings.options.clone();
        options.target = target;
        options.release = self.compiler.release();
        options.after_is_language = self.compiler.tool() == Tool::Opt;
        // The vectorizer takes a forced width as leave to reorder.
        let flag = |name| self.compiler.arguments.value(name);
        options.reorders_in_loops |= flag("force-vector-width").is_some_and(|width| !["0", "1"].contains(&width))
            && (flag("hints-allow-reordering").is_none() || self.compiler.arguments.is_on("hints-allow-reordering"));
        options
    }
}

/// The inputs on which steps are refuted.
fn witnesses(steps: &[Step]) -> impl Iterator<Item = Input> {
    steps.iter().filter_map(|step| match &step.verdict {
        Verdict::Refuted(failure) => Some(failure.input.clone()),
        _ => None,
    })
}

impl Batch<'_> {
    pub fn len(&self) -> usize {
        self.tasks.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Checks the function at `index` in the file. Inputs in `hints` are tried first, and the first that fails is the
    /// failure. A function that is malformed is an [`Error::Text`].
    pub fn check(&self, index: usize, hints: &[Input]) -> Result<Checked> {
        let definition = &self.source.module.definitions[index];
        let target = self.checker.target(self.platform.triple.as_deref(), self.source.function(index));
        let only = |verdict| vec![Step::new("", verdict, self.seconds)];
        let steps = match (&definition.function, &self.tasks[index][0].work) {
            (_, Work::Settled(crashed @ Verdict::Crashed(_))) => only(crashed.clone()),
            _ if self.unchanged.get(index) == Some(&true) => only(Verdict::Unchanged),
            (Err(error), _) if error.kind == ErrorKind::Invalid => return Err(error.clone().into()),
            (Err(error), _) => only(Verdict::Unsupported(place::in_input(error))),
            (_, Work::Prove { .. } | Work::Run { .. } | Work::Selected(_)) if self.platform.layout.is_none() => {
                only(Verdict::Unsupported("a data layout that the compiler does not tell".into()))
            }
            (Ok(function), _) => match target.and_then(|target| self.checker.obstacle(function, target)) {
                Some(construct) => only(Verdict::Unsupported(construct.into())),
                None => self.steps(index, function, target, hints)?,
            },
        };
        let mut checked = Checked { name: definition.name.clone(), line: definition.at.line, target, steps };
        self.excuse(index, &mut checked)?;
        Ok(checked)
    }

    /// For one proof.
    fn budget(&self) -> Budget {
        let Settings { budget, proved_percent, .. } = &self.checker.settings;
        let mut budget = budget.clone();
        if let Route::Lower { end: Some(route::End::Run(_)), .. } = self.route {
            budget.timeout = budget.timeout / 100 * u32::from(*proved_percent);
        }
        budget
    }

    fn steps(
        &self,
        index: usize,
        function: &Function,
        target: Option<&'static Target>,
        hints: &[Input],
    ) -> Result<Vec<Step>> {
        let (checker, tasks) = (self.checker, &self.tasks[index]);
        let mut function = function.clone();
        checker.compiler.arguments.apply_to(&mut function);
        let (options, mut previous, mut steps) = (checker.options(target), &function, Vec::new());
        for task in tasks {
            let (start, mut notes, mut coverage) = (Instant::now(), Vec::new(), None);
            let verdict = match &task.work {
                Work::Settled(verdict) => verdict.clone(),
                Work::Selected(_) => continue,
                Work::Prove { after, output, against_previous } => {
                    let before = if *against_previous { std::mem::replace(&mut previous, after) } else { &function };
                    let has_registers = self.source.language == Language::Mir;
                    prove::Proof { budget: self.budget(), options: &options, before, after, output, has_registers }
                        .check(hints, &mut notes, &mut coverage)
                }
                Work::Run { code, row } => {
                    let hints: Vec<Input> = hints.iter().cloned().chain(witnesses(&steps)).collect();
                    let execution = execute::Execution::new(checker, &options, code, *row);
                    let verdict = execution.check(&hints, &mut notes, &mut coverage)?;
                    self.unless_otherwise_explained(index, &execution, verdict)?
                }
            };
            let seconds = start.elapsed().as_secs_f64() + self.seconds / tasks.len() as f64;
            steps.push(Step { notes, coverage, ..Step::new(&task.stage, verdict, seconds) });
        }
        let last = steps.pop().map(|run| self.with_proof(index, &function, &options, hints, run));
        steps.extend(last.transpose()?);
        steps.last_mut().into_iter().for_each(|last| last.notes.extend(checker.compiler.note_on_features()));
        let ends_in_code =
            tasks.last().is_some_and(|task| !matches!(task.work, Work::Prove { against_previous: true, .. }));
        if ends_in_code && steps.last().is_some_and(|step| matches!(step.verdict, Verdict::Proved | Verdict::Tested(_)))
        {
            steps.iter_mut().for_each(|step| step.latent = matches!(step.verdict, Verdict::Refuted(_)));
        }
        Ok(steps)
    }

    /// The finding for the function at `index`, if `checked` is a failure of it.
    pub fn finding(&self, index: usize, checked: &Checked) -> Option<Finding> {
        let step = checked.worst();
        let compiler = &self.checker.compiler;
        let mut finding = Finding {
            class: step.verdict.class()?.into(),
            latent: step.latent,
            command: compiler.command(),
            compiler: compiler.version().into(),
            baseline: self
                .checker
                .baseline()
                .map(|old| format!("{} ({})", old.difference_from(compiler), old.version()))
                .unwrap_or_default(),
            target: checked.target.map(|target| target.name).unwrap_or_default().into(),
            stage: step.stage.clone(),
            look: class::look(step, self.source.function(index)),
            readings: self.checker.settings.options.other_readings.iter().map(|point| point.name().into()).collect(),
            program: self.source.alone(index),
            ..Finding::default()
        };
        match &step.verdict {
            Verdict::Refuted(failure) => {
                finding.input = failure.input.to_arguments(&failure.before);
                (finding.expected, finding.obtained) = (failure.expected.clone(), failure.obtained.clone());
                finding.details =
                    step.notes.iter().fold(failure.explanation.clone(), |text, note| format!("{text}note: {note}\n"));
                finding.details += failure.listing();
            }
            Verdict::Crashed(crash) => {
                finding.stage = crash.pass.clone().unwrap_or_default();
                (finding.obtained, finding.details) = (crash.summary.clone(), crash.output.clone());
            }
            _ => {}
        }
        Some(finding)
    }
}
