use crate::flags::{Format, Reading, Running, seconds};
use crate::report::{self, Record, Status};
use crate::reporter::Reporter;
use crate::source::{self, Holds, Source};
use crate::{Outcome, parallel};
use laneproof_campaign::Language;
use laneproof_campaign::VerdictKind;
use laneproof_campaign::{self as campaign, Batch, Checked, Checker, Compiler, Error, Limits, Settings, Step};
use serde_json::json;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How many files are compiled before their functions are checked, for each job.
const FILES_PER_JOB: usize = 4;
/// How many lines of a crash's output the text format shows. JSON has them all.
const CRASH_LINES: usize = 30;

/// Run a real opt or llc on each function, and check what it made
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laneproof validate test.ll -- llc-22 -mtriple=amdgcn-- -mcpu=tahiti")]
#[command(mut_arg("target", |arg| arg.hide(true)), mut_arg("mode", |arg| arg.hide(true)))]
#[command(mut_arg("release", |arg| arg.hide(true)), mut_arg("compiler", |arg| arg.required(true)))]
pub struct Args {
    /// Files of IR or MIR, folders, or `-` for standard input
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Exit with 0 only if every check has this verdict
    #[arg(long, value_name = "VERDICT", value_parser = crate::flags::expected_verdict())]
    expect: Option<VerdictKind>,
    #[command(flatten)]
    compiling: Compiling,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    running: Running,
}

/// The compiler under test.
#[derive(clap::Args)]
#[command(next_help_heading = "Compiler")]
pub struct Compiling {
    /// Check only what differs from this program's output, and fail only on what it gets right
    #[arg(long, value_name = "OLD_COMPILER", requires = "compiler")]
    pub baseline: Option<String>,
    /// How many inputs machine code runs on [default: 250000, and up to 256 in a campaign]
    #[arg(long, value_name = "N", requires = "compiler")]
    pub inputs: Option<NonZeroUsize>,
    /// After this long on one function the compiler has hung [default: --timeout, and at least 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "compiler")]
    pub compiler_timeout: Option<Duration>,
    /// The memory that the compiler may use; 0 for no limit, which a sanitizer build needs
    #[arg(long, value_name = "MB", default_value = "4096")]
    pub compiler_memory: u64,
    /// opt or llc, and its flags
    #[arg(last = true, value_name = "COMPILER")]
    pub compiler: Vec<String>,
}

impl Compiling {
    pub fn settings(&self, mut settings: Settings, reading: &Reading, running: &Running) -> Result<Settings, String> {
        settings.budget = running.budget()?;
        settings.options = reading.options(None);
        settings.inputs = self.inputs.map_or(settings.inputs, NonZeroUsize::get);
        settings.patience = settings.patience.filter(|_| self.inputs.is_none());
        Ok(settings)
    }

    pub fn limits(&self, running: &Running) -> Limits {
        let mut limits = Limits::default();
        limits.time = self.compiler_timeout.unwrap_or(running.timeout.max(Duration::from_secs(5)));
        limits.memory_bytes = (self.compiler_memory > 0).then(|| self.compiler_memory.saturating_mul(1 << 20));
        limits
    }

    /// A checker with `settings`, as the flags change them.
    pub fn checker(&self, settings: Settings, reading: &Reading, running: &Running) -> Result<Checker, String> {
        if !reading.target.is_empty() || reading.release.is_some() {
            return Err("the compiler decides the target and the release: give it -mtriple and -mcpu".into());
        }
        let (settings, limits) = (self.settings(settings, reading, running)?, self.limits(running));
        let checker = Compiler::new(&self.compiler, limits).map(|compiler| Checker::new(compiler, settings));
        match &self.baseline {
            Some(program) => checker.and_then(|checker| checker.with_baseline(program)),
            None => checker,
        }
        .map_err(|error| error.to_string())
    }
}

fn describe(source: &Source, error: Error) -> String {
    match error {
        Error::Text(error) => source.diagnostic(&error),
        error => format!("{}: {error}", source.name),
    }
}

fn compile<'c>(checker: &'c Checker, path: &Path) -> Result<(Source, Batch<'c>), String> {
    let source = Source::read(path)?;
    if source.holds == Holds::Rules {
        return Err(format!("{} holds rules, not functions", source.name));
    }
    match checker.compile(&source.text) {
        Ok(batch) if batch.is_empty() => Err(format!("{} holds no function", source.name)),
        Ok(batch) => Ok((source, batch)),
        Err(error) => Err(describe(&source, error)),
    }
}

impl Args {
    pub fn execute(self) -> Outcome {
        let checker = self.compiling.checker(Settings::default(), &self.reading, &self.running)?;
        let mut paths = source::files(&self.paths)?;
        // Of a folder, only the files that this command can take.
        let other = if checker.language() == Language::Mir { ["opt", "ll", "bc"] } else { ["opt", "mir", "mir"] };
        paths.retain(|path| {
            self.paths.contains(path) || !path.extension().is_some_and(|own| other.iter().any(|it| own == *it))
        });
        if paths.is_empty() {
            return Err(format!("no .{} file is there for this command", checker.language().extension()));
        }
        let (jobs, mut reporter) = (self.running.jobs(), Reporter::new(self.running.format, self.expect));
        let (mut turns, mut passed_over) = ((1..=self.running.shard.count).cycle(), BTreeMap::new());
        for paths in paths.chunks(jobs.saturating_mul(FILES_PER_JOB)) {
            let mut files = Vec::new();
            parallel::each(
                jobs,
                paths,
                |path| compile(&checker, path),
                |file| files.extend(file.inspect_err(|it| reporter.error(it))),
            );
            let functions = files.iter().flat_map(|file| (0..file.1.len()).map(move |index| (file, index)));
            let functions: Vec<_> = functions.filter(|_| turns.next() == Some(self.running.shard.index)).collect();
            reporter.await_more(functions.len());
            let check = |&((source, batch), index): &(&(Source, Batch), usize)| {
                batch
                    .check(index, &[])
                    .map(|checked| (source.name.clone(), checked))
                    .map_err(|error| describe(source, error))
            };
            parallel::each(jobs, &functions, check, |outcome| match outcome {
                Ok((file, checked)) => {
                    // What is expected is a verdict on the function, not on each of its stages.
                    let steps =
                        if self.expect.is_some() { std::slice::from_ref(checked.worst()) } else { &checked.steps };
                    reporter.await_more(steps.len() - 1);
                    for step in steps {
                        match record(&file, &checked, step, self.running.format) {
                            Some(record) => reporter.record(&record),
                            None => *passed_over.entry(step.verdict.name()).or_insert(0) += 1,
                        }
                    }
                }
                Err(message) => reporter.error(&message),
            });
        }
        let checked_nothing = reporter.is_empty() && passed_over.is_empty();
        let mut status = reporter.finish();
        if checked_nothing {
            report::inform("nothing was checked: no function is in this shard");
            status = status.max(Status::Undecided);
        }
        let baseline = self.compiling.baseline.unwrap_or_default();
        for (verdict, count) in passed_over {
            report::inform(&format!("{count} {} with {baseline}", verdict.replace('-', " ")));
        }
        Ok(status)
    }
}

/// `None` for a function that the baseline excuses.
fn record(file: &str, checked: &Checked, step: &Step, format: Format) -> Option<Record> {
    let mut record = Record::new(file, &checked.name, checked.target.map(|target| target.name), VerdictKind::Proved);
    (record.seconds, record.notes) = (step.seconds, step.notes.clone());
    record.fields.insert("line".into(), checked.line.into());
    record.fields.extend((!step.stage.is_empty()).then(|| ("stage".into(), step.stage.as_str().into())));
    let at_stage = |text: &str| if step.stage.is_empty() { text.into() } else { format!("{}: {text}", step.stage) };
    (record.verdict, record.reason) = match &step.verdict {
        campaign::Verdict::Proved => (VerdictKind::Proved, step.stage.clone()),
        campaign::Verdict::Tested(inputs) => match &step.coverage {
            Some(coverage) => {
                record.set_tested(coverage);
                (VerdictKind::Tested, at_stage(&record.reason))
            }
            None => {
                record.fields.insert("inputs".into(), (*inputs).into());
                let plural = if *inputs == 1 { "" } else { "s" };
                (VerdictKind::Tested, format!("{} agreed on {inputs} input{plural}", step.stage))
            }
        },
        campaign::Verdict::Refuted(failure) => {
            let (headline, table) = failure.explanation.split_once('\n').unwrap_or_default();
            record.details = table.into();
            let counterexample = json!({
                "class": failure.class.name(),
                "input": failure.input.to_arguments(&failure.before),
                "expected": failure.expected,
                "obtained": failure.obtained,
            });
            record.fields.insert("counterexample".into(), counterexample);
            if !failure.output.is_empty() {
                record.details += &failure
                    .listing()
                    .lines()
                    .fold("the compiler made\n".to_owned(), |text, line| format!("{text}  {line}\n"));
                record.fields.insert("output".into(), failure.output.as_str().into());
            }
            record.fields.insert("latent".into(), step.latent.into());
            let latent = if step.latent { " (latent: the final code is right)" } else { "" };
            (VerdictKind::Refuted, at_stage(headline) + latent)
        }
        campaign::Verdict::Crashed(crash) => {
            let shown = if format == Format::Text { CRASH_LINES } else { 0 };
            record.details = crash.output.lines().take(shown).flat_map(|line| [line, "\n"]).collect();
            record.fields.insert("output".into(), crash.output.as_str().into());
            (VerdictKind::Crashed, crash.summary.clone())
        }
        campaign::Verdict::Unknown(reason) => (VerdictKind::Unknown, at_stage(reason)),
        campaign::Verdict::Unsupported(reason) => (VerdictKind::Unsupported, at_stage(reason)),
        _ => return None,
    };
    Some(record)
}
