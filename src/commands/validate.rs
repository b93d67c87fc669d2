use crate::compiling::{self, Compiling};
use crate::flags::{Reading, Running};
use crate::lit::{self, Tools};
use crate::source::{self, Holds, Source};
use crate::validation::{Gate, Job, Plan, RunLines, Session};
use crate::{Outcome, parallel};
use clap::builder::Resettable;
use laneproof_campaign::{Checker, FrontEnd, Language, Settings};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How many files are compiled before their functions are checked, for each job.
const FILES_PER_JOB: usize = 4;

/// Run a real compiler on each function, and check what it made
#[derive(clap::Args)]
#[command(after_help = "Examples:
  laneproof validate test.ll -- llc-22 -mtriple=amdgcn-- -mcpu=tahiti
  laneproof validate llvm/test/Transforms/InstCombine --llvm-bin build/bin
  laneproof validate kernel.c -- clang-22 -O2 -march=haswell")]
#[command(mut_arg("target", |arg| arg.hide(true)), mut_arg("mode", |arg| arg.hide(true)))]
#[command(mut_arg("release", |arg| arg.hide(true)))]
#[command(mut_arg("compiler", |arg| arg.required_unless_present("llvm_bin").help("opt, llc, clang or rustc, and its flags")))]
#[command(mut_arg("baseline", |arg| arg.requires(Resettable::Reset)))]
#[command(mut_arg("inputs", |arg| arg.requires(Resettable::Reset)))]
#[command(mut_arg("compiler_timeout", |arg| arg.requires(Resettable::Reset)))]
pub struct Args {
    /// Files of IR, MIR, C, C++ or Rust, folders, or `-` for standard input
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The folder of opt and llc. With no compiler after `--`, each file is checked by its own RUN lines
    #[arg(long, value_name = "DIR")]
    llvm_bin: Option<PathBuf>,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    compiling: Compiling,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub fn execute(self) -> Outcome {
        self.reading.leave_target_to_compiler()?;
        let settings = self.compiling.settings(Settings::default(), &self.reading, &self.running)?;
        let (limits, baseline) = (self.compiling.limits(&self.running), self.compiling.baseline.as_deref());
        let mut session = Session::new(&self.gate, &self.running, &settings, limits)?;
        let mut command = lit::pasted(&self.compiling.compiler)?;
        let source_file = self.paths.iter().find(|path| source::is_program(path));
        match (command.first_mut(), &self.llvm_bin) {
            (Some(program), _) if source_file.is_some() || FrontEnd::is_named(program) => {
                self.find_in_llvm_bin(program);
                let front_end = FrontEnd::new(&command, limits).map_err(|error| error.to_string())?;
                self.check_programs(&front_end, &settings, &mut session)?;
            }
            (Some(program), _) => {
                self.find_in_llvm_bin(program);
                let checker = Arc::new(compiling::checker(&command, baseline, settings, limits)?);
                self.check_all(&self.files_for(&checker)?, |path| vec![plan(&checker, path)], &mut session);
            }
            (None, Some(folder)) if source_file.is_none() => {
                let lines = RunLines::new(Tools::new(folder, limits)?, baseline, settings, limits);
                let plan = |path: &Path| lines.plans(path, self.paths.iter().any(|own| own == path));
                self.check_all(&self.files_without(&["opt", "bc"])?, plan, &mut session);
            }
            (None, _) => return Err("name the compiler after `--`".into()),
        }
        session.finish(baseline)
    }

    fn find_in_llvm_bin(&self, program: &mut String) {
        let there = self.llvm_bin.as_ref().map(|folder| folder.join(&*program));
        if let Some(path) = there.filter(|path| !program.contains('/') && path.is_file()) {
            *program = path.to_string_lossy().into();
        }
    }

    /// Of a folder, only the files that this command can take.
    fn files_for(&self, checker: &Checker) -> Result<Vec<PathBuf>, String> {
        let paths = self.files_without(if checker.language() == Language::Mir {
            &["opt", "ll", "bc"]
        } else {
            &["opt", "mir"]
        })?;
        if paths.is_empty() {
            return Err(format!("no .{} file is there for this command", checker.language().extension()));
        }
        Ok(paths)
    }

    fn files_without(&self, extensions: &[&str]) -> Result<Vec<PathBuf>, String> {
        let mut paths = source::files(&self.paths)?;
        let is_other = |path: &Path| path.extension().is_some_and(|own| extensions.iter().any(|it| own == *it));
        paths.retain(|path| self.paths.contains(path) || !is_other(path));
        Ok(paths)
    }

    fn check_all(&self, paths: &[PathBuf], plan: impl Fn(&Path) -> Vec<Plan> + Sync, session: &mut Session) {
        let jobs = self.running.jobs();
        for paths in paths.chunks(jobs.saturating_mul(FILES_PER_JOB)) {
            let mut plans = Vec::new();
            parallel::each(jobs, paths, |path| plan(path), |some| plans.extend(some));
            session.check(&plans);
        }
    }

    fn check_programs(&self, front_end: &FrontEnd, settings: &Settings, session: &mut Session) -> Result<(), String> {
        if self.compiling.baseline.is_some() {
            return Err("--baseline is for opt and llc".into());
        }
        let plan = |path: &Path| {
            let name = path.display().to_string();
            vec![match std::fs::File::open(path).map(|_| front_end.compile(path, settings, self.llvm_bin.as_deref())) {
                Ok(Ok(file)) => Plan::Program(name, file.into()),
                Ok(Err(error)) => Plan::Mistake(format!("{name}: {error}")),
                Err(error) => Plan::Mistake(format!("cannot read {name}: {error}")),
            }]
        };
        self.check_all(&source::files_with(&self.paths, front_end.extensions())?, plan, session);
        Ok(())
    }
}

fn plan(checker: &Arc<Checker>, path: &Path) -> Plan {
    let functions = |source: Source| match source.holds {
        Holds::Rules => crate::rule_seeds::functions(checker, source),
        _ => Ok(source),
    };
    match Source::read(path).and_then(functions) {
        Ok(source) => Plan::Functions(Job { source, checker: checker.clone(), run_line: None }),
        Err(message) => Plan::Mistake(message),
    }
}
