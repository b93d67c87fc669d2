use crate::compiling::Compiling;
use crate::flags::{Format, Reading, Running, seconds, skippable};
use crate::report::{self, Status};
use crate::{Outcome, parallel};
use clap::builder::{PossibleValuesParser, Resettable};
use indicatif::ProgressBar;
use laneproof_campaign::{self as campaign, Settings};
use laneproof_search::{Search, targets};
use laneproof_triage::Standing::{Dropped, Foreign, NoCompiler, Passes, Undecided, Unreadable};
use laneproof_triage::{Files, Group, Known, Report, Reports, Standing, Triage};
use std::path::PathBuf;
use std::time::Duration;

/// How many files of each kind that is in no group are named on standard error.
const NAMED_FILES: usize = 10;

/// Replay, reduce and group failing files, and write a report for each group
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laneproof triage night --out reports --releases 16,19 --known known.txt")]
pub struct Args {
    /// Campaign folders, cargo-fuzz artifact and corpus folders, and .ll or .mir files
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The folder for index.html, findings.jsonl and the reports
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Mark as known the groups whose ids start the lines of this file
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
    /// Try each group on these too: programs, or numbers for opt-N and llc-N
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    releases: Vec<String>,
    /// Put failures of these classes, or latent ones, in no group
    #[arg(long, value_name = "CLASS", value_delimiter = ',', value_parser = skippable())]
    skip: Vec<String>,
    #[command(flatten)]
    replaying: Replaying,
}

/// The flags that `triage` and `reduce` share.
#[derive(clap::Args)]
#[command(mut_arg("baseline", |arg| arg.hide(true)), mut_arg("mode", |arg| arg.hide(true)))]
#[command(mut_arg("release", |arg| arg.hide(true)))]
// A finding names its own compiler.
#[command(mut_arg("inputs", |arg| arg.requires(Resettable::Reset)))]
#[command(mut_arg("compiler_timeout", |arg| arg.requires(Resettable::Reset)))]
#[command(mut_arg("target", |arg| arg.help("With no compiler, combine plain files for this target; repeatable, or `all`")))]
pub struct Replaying {
    /// Apply these rules, in place of the built-in combines and those that findings carry
    #[arg(long, value_name = "PATH")]
    rules: Vec<PathBuf>,
    /// The cargo-fuzz target that raw bytes are for [default: their folder's name]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(targets::NAMES))]
    fuzz_target: Option<String>,
    /// How long one function is reduced for
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    reduce_time: Duration,
    #[command(flatten)]
    compiling: Compiling,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    pub running: Running,
}

impl Replaying {
    pub fn triage(&self, releases: &[String]) -> Result<Triage, String> {
        let Replaying { compiling, reading, running, .. } = self;
        if compiling.baseline.is_some() || !reading.mode.is_empty() || reading.release.is_some() {
            return Err(
                "a failure is replayed as it was found, so --baseline, --mode and --release do not apply".into()
            );
        }
        if !compiling.compiler.is_empty() && !reading.target.is_empty() {
            return Err("the compiler decides the target: give it -mtriple and -mcpu".into());
        }
        let mut triage = Triage::default();
        triage.settings = compiling.settings(Settings::default(), reading, running)?;
        triage.limits = compiling.limits(running);
        triage.targets = reading.targets()?.into_iter().flatten().map(|named| named.target).collect();
        triage.rules = (!self.rules.is_empty()).then(|| Search::of_rules(&self.rules, &[])).transpose()?;
        (triage.compiler, triage.releases) = (crate::lit::pasted(&compiling.compiler)?, releases.into());
        (triage.fuzz_target, triage.time) = (self.fuzz_target.clone(), self.reduce_time);
        triage.check_compilers().map_err(|error| error.to_string())?;
        Ok(triage)
    }
}

/// Does `work` for each item, with a progress bar. The first error ends it.
fn each<T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T) -> campaign::Result<R> + Sync,
) -> campaign::Result<Vec<R>> {
    let (progress, mut results, error) = (ProgressBar::new(items.len() as u64), Vec::new(), std::sync::OnceLock::new());
    let work = |item: &T| error.get().is_none().then(|| work(item).map_err(|first| error.set(first)).ok()).flatten();
    parallel::each(jobs, items, work, |result| {
        progress.inc(1);
        results.extend(result);
    });
    progress.finish_and_clear();
    error.into_inner().map_or(Ok(results), Err)
}

impl Args {
    pub fn execute(self) -> Outcome {
        let mut triage = self.replaying.triage(&self.releases)?;
        triage.skip = self.skip.clone();
        let inputs = Files::find(&self.paths, &self.out).map_err(|error| error.to_string())?;
        let has_results = inputs.has_results;
        let reports = self.reports(&triage, inputs).map_err(|error| error.to_string())?;
        match self.replaying.running.format {
            Format::Json => report::print(&reports.json().map_err(|error| error.to_string())?),
            _ => reports.groups.iter().for_each(|group| report::print(&text(group))),
        }
        let failures: usize = reports.groups.iter().map(|group| group.count).sum();
        // A listed bug is only marked: it is in the user's compiler until the user's own list accepts it.
        let unaccepted = || reports.groups.iter().filter(|group| !group.known);
        let listed = unaccepted().filter(|group| group.listed.is_some()).count();
        let mut summary =
            format!("failures: {failures}, groups: {}, new: {}", reports.groups.len(), unaccepted().count() - listed);
        summary.extend((listed > 0).then(|| format!(", listed: {listed}")));
        for status in [Passes, Dropped, Undecided, Unreadable, NoCompiler].map(Standing::name) {
            let files: Vec<_> = reports.skipped.iter().filter(|file| file.standing.name() == status).collect();
            files
                .iter()
                .take(NAMED_FILES)
                .for_each(|file| report::inform(&format!("{}: {status}: {}", file.file, file.reason)));
            summary.extend((!files.is_empty()).then(|| format!(", {status}: {}", files.len())));
        }
        report::inform(&format!("{summary}; see {}", self.out.join("index.html").display()));
        // A nightly job must not pass on what was not replayed. A log that lies beside the cases does not count.
        let any = |standing| reports.skipped.iter().any(|file| file.standing == standing);
        let has_cases = has_results || failures > 0 || reports.skipped.iter().any(|file| file.standing != Foreign);
        let is_named = |file: &str| self.paths.iter().any(|path| path.display().to_string() == file);
        let is_misread = reports.skipped.iter().any(|it| it.standing == Foreign && (!has_cases || is_named(&it.file)));
        match unaccepted().count() {
            _ if any(NoCompiler) => Err("some findings could not be replayed: name their compiler after `--`".into()),
            1.. => Ok(Status::Failure),
            0 if any(Unreadable) || is_misread => Err("some files could not be read".into()),
            0 if any(Undecided) => Ok(Status::Undecided),
            0 => Ok(Status::Success),
        }
    }

    fn reports(&self, triage: &Triage, Files { files, mut skipped, .. }: Files) -> campaign::Result<Reports> {
        let (running, known) =
            (&self.replaying.running, self.known.as_deref().map(Known::read).transpose()?.unwrap_or_default());
        triage.check_flags(&files)?;
        let _hold = Reports::claim(&self.out)?;
        let mut failures = Vec::new();
        for replay in each(running.jobs(), &running.shard.share(files), |file| triage.replay(file))? {
            failures.extend(replay.failures);
            skipped.extend(replay.skipped);
        }
        let groups = Group::collect(each(running.jobs(), &failures, |failing| triage.trace(failing))?);
        let mut reports = Reports::new(each(running.jobs(), &groups, |group| triage.report(group))?, skipped);
        known.mark(&mut reports.groups).iter().for_each(|note| report::inform(&format!("note: {note}")));
        reports.write(&self.out).map(|()| reports)
    }
}

fn text(group: &Report) -> String {
    let status = format!("{:6}", group.status());
    let status = if group.known || group.listed.is_some() { status } else { Status::Failure.paint(&status) };
    let listed = group.listed.as_ref().map(|bug| format!("; like {bug}")).unwrap_or_default();
    let since = group.regression.as_ref().map(|release| format!("; a regression since {release}")).unwrap_or_default();
    format!("{}  {status} {:>4}  {}{since}{listed}\n", group.id, group.count, group.title)
}
