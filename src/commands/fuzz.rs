use crate::Outcome;
use crate::compiling::Compiling;
use crate::flags::{Format, Reading, Running, seconds, skippable};
use crate::report::{self, Status};
use crate::source::{self, Holds, Source};
use crate::summary::{Case, Summaries, table};
use indicatif::{ProgressBar, ProgressStyle};
use laneproof_campaign::{
    Campaign, Checker, Combined, Compiled, Counts, Event, Finding, Paced, Settings, Subject, finding_files,
};
use laneproof_generator::Profile;
use laneproof_ir::Op;
use laneproof_search::Search;
use serde_json::json;
use signal_hook::consts::{SIGINT, SIGTERM};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// Without a terminal, progress is a line this often.
const LOG_SECONDS: u64 = 10;
const REASONS_SHOWN: usize = 10;

/// Run a campaign against a real compiler, the built-in combines or your rules
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laneproof fuzz --out found --time 600 -- llc-22 -mtriple=aarch64")]
#[command(mut_arg("timeout", |arg| arg.default_value("1")))]
#[command(mut_arg("mode", |arg| arg.hide(true)), mut_arg("release", |arg| arg.hide(true)))]
#[command(mut_arg("target", |arg| arg.help("With no compiler: combine for this target; repeatable [default: all]")))]
pub struct Args {
    /// The folder for findings. A campaign that is already there is resumed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Stop after this long [default: at Ctrl-C]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Stop when the first N functions are done, counting all shards and earlier runs
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// The same seed gives the same functions [default: the folder's, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Mutate the functions of these files or folders, and build on the left sides of their rules, in place of generating
    #[arg(long, value_name = "PATH", requires = "compiler")]
    seeds: Vec<PathBuf>,
    /// Generate only this kind of function: shuffles, selects, chains, floats, memory, mixed; or, only when named, tiny,
    /// loops, whole, fast-math, intrinsics, scalable, integers, odd
    #[arg(long, value_name = "NAME", value_delimiter = ',', requires = "compiler")]
    profile: Vec<Profile>,
    /// Never generate these operations, named as in rules
    #[arg(long, value_name = "OP", value_delimiter = ',', value_parser = operation, requires = "compiler")]
    without: Vec<Op>,
    /// Apply the rules of these files or folders, in place of the built-in combines
    #[arg(long, value_name = "PATH", conflicts_with = "compiler")]
    rules: Vec<PathBuf>,
    /// Count findings of these classes, or latent ones, but neither keep them nor fail on them
    #[arg(long, value_name = "CLASS", value_delimiter = ',', value_parser = skippable())]
    skip: Vec<String>,
    /// Keep at most this many findings that look alike
    #[arg(long, value_name = "N", default_value = "10")]
    cap: NonZeroU64,
    /// Where machine code is run, also prove this share of the functions, each within that share of --timeout
    #[arg(long, value_name = "PERCENT", default_value_t = Settings::for_campaigns().proved_percent)]
    #[arg(value_parser = clap::value_parser!(u8).range(..=100))]
    prove: u8,
    /// Keep the functions for which the compiler writes a new opcode or pair of them, and make this share by mutating those
    #[arg(long, value_name = "PERCENT", requires = "compiler", value_parser = clap::value_parser!(u8).range(..100))]
    steer: Option<u8>,
    /// Functions in one call of the compiler
    #[arg(long, value_name = "N", default_value = "400")]
    batch: NonZeroU64,
    #[command(flatten)]
    summaries: Summaries,
    #[command(flatten)]
    compiling: Compiling,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    running: Running,
}

fn operation(name: &str) -> Result<Op, String> {
    Op::named(name).ok_or_else(|| "no operation has this name".into())
}

impl Args {
    pub fn has_compiler(&self) -> bool {
        !self.compiling.compiler.is_empty()
    }

    pub fn execute(self) -> Outcome {
        if self.running.format == Format::Alive {
            return Err("a campaign has the formats text and json".into());
        }
        let mut campaign = Campaign::new(&self.out);
        (campaign.time, campaign.count, campaign.seed) = (self.time, self.count, self.seed);
        (campaign.jobs, campaign.batch, campaign.cap) = (self.running.jobs(), self.batch.get(), self.cap.get());
        campaign.shard = (self.running.shard.index as u64 - 1, self.running.shard.count as u64);
        campaign.skip = self.skip.clone();
        let (mut idle, mut summary) = (None, self.summaries.start("fuzz")?);
        let counts = if !self.has_compiler() {
            let subject = self.combined()?;
            let counts = self.run(&campaign, &subject)?;
            let combines = subject.search.combiner().combines();
            let silent: Vec<&str> =
                combines.map(|it| it.name()).filter(|name| !counts.fired.contains_key(*name)).collect();
            if !silent.is_empty() {
                report::inform(&format!("never fired: {}", silent.join(", ")));
            }
            idle = counts.fired.is_empty().then(|| "no combine fired, so nothing was checked".into());
            counts
        } else {
            let mut settings = Settings::for_campaigns();
            (settings.stop, settings.proved_percent) = (campaign.stop.clone(), self.prove);
            let checker = self.compiling.checker(settings, &self.reading, &self.running)?;
            let mut subject = Paced::new(&checker, self.compiled(&checker)?, campaign.cap);
            self.steer.inspect(|percent| subject.steer(*percent, &self.profile));
            let counts = self.run(&campaign, &subject)?;
            if self.steer.is_some() {
                report::inform(&format!("{} opcodes and pairs of opcodes reached", subject.reached()));
            }
            counts
        };
        let shortfall = counts.shortfall().or(idle).inspect(|reason| report::inform(reason));
        let status = match shortfall {
            _ if counts.findings > 0 => Status::Failure,
            Some(_) => Status::Undecided,
            None => Status::Success,
        };
        self.cases(&counts)?.into_iter().for_each(|case| summary.case(case));
        let own =
            [("findings", json!(counts.findings)), ("classes", json!(counts.classes)), ("fired", json!(counts.fired))];
        summary.fields.extend(own.map(|(key, value)| (key.into(), value)));
        (summary.totals.verdicts, summary.totals.reasons) = (counts.verdicts, counts.reasons);
        summary.write(status).map(|()| status)
    }

    /// The campaign, and each finding of its folder that fails it.
    fn cases(&self, counts: &Counts) -> Result<Vec<Case>, String> {
        if !self.summaries.has_cases() {
            return Ok(Vec::new());
        }
        let case = |name, seconds, status, message, details| Case {
            file: self.out.display().to_string(),
            name,
            seconds,
            status,
            message,
            details,
        };
        let mut cases = vec![case(
            format!("{} functions", counts.functions()),
            counts.seconds,
            Status::Success,
            String::new(),
            String::new(),
        )];
        for path in finding_files(&self.out).map_err(|error| error.to_string())?.unwrap_or_default() {
            let finding = Finding::read(&path).map_err(|error| error.to_string())?;
            if let Some(finding) = finding.filter(|finding| !finding.is_any_of(&self.skip)) {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into();
                cases.push(case(
                    name,
                    0.0,
                    Status::Failure,
                    format!("{}: {}", finding.kind(), finding.look),
                    finding.to_string(),
                ));
            }
        }
        Ok(cases)
    }

    fn combined(&self) -> Result<Combined, String> {
        let Reading { mode, release, other_reading, disable_undef_input, disable_poison_input, .. } = &self.reading;
        if !mode.is_empty()
            || release.is_some()
            || !other_reading.is_empty()
            || *disable_undef_input
            || *disable_poison_input
        {
            return Err("with no compiler, --target is the only flag on semantics".into());
        }
        let targets: Vec<_> = self.reading.targets()?.into_iter().flatten().map(|named| named.target).collect();
        let search =
            if self.rules.is_empty() { Search::builtin(&targets) } else { Search::of_rules(&self.rules, &targets)? };
        Ok(Combined { search, targets: self.reading.target.clone() })
    }

    fn compiled<'c>(&self, checker: &'c Checker) -> Result<Compiled<'c>, String> {
        let mut subject = Compiled::new(checker, &self.profile).map_err(|error| error.to_string())?;
        subject.without = self.without.clone();
        let mut seeds = 0;
        for path in source::files(&self.seeds)? {
            let added = Source::read(&path).and_then(|source| match source.holds {
                Holds::Rules => crate::rule_seeds::add(&mut subject, &source),
                _ => subject.add_seeds(&source.text).map_err(|error| format!("{}:{error}", source.name)),
            });
            seeds += added.inspect_err(|message| report::inform(&format!("no seeds from {message}"))).unwrap_or(0);
        }
        if seeds == 0 && !self.seeds.is_empty() {
            return Err("--seeds holds no function that laneproof supports".into());
        }
        Ok(subject)
    }

    fn run(&self, campaign: &Campaign, subject: &dyn Subject) -> Result<Counts, String> {
        for signal in [SIGINT, SIGTERM] {
            // The first signal ends the run in good order, and a second at once.
            signal_hook::flag::register_conditional_shutdown(signal, 128 + signal, campaign.stop.clone())
                .and_then(|_| signal_hook::flag::register(signal, campaign.stop.clone()))
                .map_err(|error| error.to_string())?;
        }
        let style = ProgressStyle::with_template("{wide_msg}").expect("the template is well formed");
        let (bar, logged) = (ProgressBar::no_length().with_style(style), AtomicU64::new(0));
        let start = Instant::now();
        let show = |event: Event| match event {
            Event::Found(path, finding) => bar.suspend(|| report::print(&self.line(path, finding, start.elapsed()))),
            Event::Notice(text) => report::inform(&format!("note: {text}")),
            Event::Progress(counts) if bar.is_hidden() => {
                let period = start.elapsed().as_secs() / LOG_SECONDS;
                if logged.swap(period, Ordering::Relaxed) != period {
                    report::inform(&progress(counts));
                }
            }
            Event::Progress(counts) => bar.set_message(progress(counts)),
        };
        let counts = campaign.run(subject, &show);
        bar.finish_and_clear();
        let counts = counts.map_err(|error| error.to_string())?;
        report::inform(&progress(&counts));
        table(&counts.fired).for_each(|row| report::inform(&format!("{row} fired")));
        table(&counts.classes).chain(table(&counts.reasons).take(REASONS_SHOWN)).for_each(|row| report::inform(&row));
        Ok(counts)
    }

    fn line(&self, path: &Path, finding: &Finding, elapsed: Duration) -> String {
        let Finding { class, latent, target, stage, input, expected, obtained, look, .. } = finding;
        if self.running.format == Format::Text {
            return format!("{}: {} after {:.0} s: {look}\n", path.display(), finding.kind(), elapsed.as_secs_f64());
        }
        let line = json!({
            "file": path.to_string_lossy(),
            "name": path.file_stem().map(|stem| stem.to_string_lossy()),
            "target": Some(target).filter(|target| !target.is_empty()),
            "verdict": finding.verdict().name(),
            "seconds": elapsed.as_secs_f64(),
            "stage": stage,
            "latent": latent,
            "look": look,
            "counterexample": { "class": class, "input": input, "expected": expected, "obtained": obtained },
        });
        format!("{line}\n")
    }
}

fn progress(counts: &Counts) -> String {
    let (functions, seconds) = (counts.functions(), counts.seconds);
    let verdicts: String = counts.verdicts.iter().map(|(verdict, count)| format!(", {count} {verdict}")).collect();
    let fired = match counts.fired.len() {
        0 => String::new(),
        combines => format!("; {combines} combines fired, {} times", counts.fired.values().sum::<u64>()),
    };
    let rate = functions as f64 / seconds.max(0.001);
    format!("{seconds:.0} s: {functions} functions ({rate:.0}/s){verdicts}{fired}; {} findings kept", counts.findings)
}
