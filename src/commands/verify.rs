use crate::flags::{Format, Named, Reading, Running};
use crate::pairs::{self, File, Pair, Trouble};
use crate::report::{Record, Status, inform};
use crate::reporter::Reporter;
use crate::rules::{Row, RuleCheck, RuleFile};
use crate::rules_table::Table;
use crate::source::{self, Holds, Source};
use crate::{Outcome, parallel};
use laneproof_campaign::Language;
use laneproof_campaign::VerdictKind;
use laneproof_interp::Counterexample;
use laneproof_ir::ErrorKind;
use laneproof_ir::rule::RuleDefinition;
use laneproof_triage::VerifyPage;
use laneproof_verifier::{self as verifier, Budget};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Prove or refute rules (.opt, .td) and src/tgt pairs (.ll, .bc, .mir)
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  laneproof verify examples/right/zero-extend.ll --target x86_64 --target aarch64_be"
)]
pub struct Args {
    /// Files, folders, or `-` for standard input
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Where the includes of a .td file are; repeatable
    #[arg(short = 'I', long = "include", value_name = "DIR")]
    includes: Vec<PathBuf>,
    /// Pair the functions of the one file with those of the same name in this one
    #[arg(long, value_name = "AFTER")]
    against: Option<PathBuf>,
    /// How the names of before sides start
    #[arg(long, value_name = "NAME", default_value = "src")]
    src_fn: String,
    /// How the names of after sides start
    #[arg(long, value_name = "NAME", default_value = "tgt")]
    tgt_fn: String,
    /// Exit with 0 only if every check has this verdict
    #[arg(long, value_name = "VERDICT", value_parser = crate::flags::expected_verdict())]
    expect: Option<VerdictKind>,
    /// Also write a page with the table of verdicts and each counterexample
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Turn every shortcut off: slow, and a check on the fast path
    #[arg(long)]
    no_shortcuts: bool,
    /// As --timeout, in milliseconds
    #[arg(long, value_name = "MS", conflicts_with = "timeout")]
    smt_to: Option<u64>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    running: Running,
}

enum Loaded {
    Functions(File),
    Rules(RuleFile),
}

/// A rule's targets stay together, since they share most of their proofs.
enum Check<'a> {
    Pair(Pair<'a>, Option<&'a Named>),
    Rule(&'a RuleFile, &'a RuleDefinition),
}

enum Checked {
    Pair(Result<Option<Record>, String>),
    Rule(Row),
}

impl Checked {
    fn add_to(&self, page: &mut VerifyPage) {
        let add = |page: &mut VerifyPage, it: &Record| {
            page.add(
                [&it.file, &it.name],
                it.target.as_deref(),
                it.verdict.name(),
                &it.reason,
                it.counterexample.as_deref(),
            );
        };
        match self {
            Checked::Pair(checked) => checked.iter().flatten().for_each(|record| add(page, record)),
            Checked::Rule(row) => row.cells.iter().for_each(|(target, record)| match record {
                Some(record) => add(page, record),
                None => page.add([&row.file, &row.name], target.as_deref(), "n/a", "", None),
            }),
        }
    }
}

impl Args {
    pub fn execute(mut self) -> Outcome {
        self.running.timeout = self.smt_to.map_or(self.running.timeout, Duration::from_millis);
        let (targets, budget) = (self.reading.targets()?, self.running.budget()?);
        let contexts: Vec<_> = targets.iter().map(|target| self.reading.context(target.as_ref())).collect();
        let load = |path| File::read(Source::read(path)?, &contexts);
        let (paths, against) = (source::files(&self.paths)?, self.against.as_deref().map(load).transpose()?);
        if against.is_some() && paths.len() > 1 {
            return Err("--against takes one file on each side".into());
        }
        let mut reporter = Reporter::new(self.running.format, self.expect);
        let mut files = Vec::new();
        for path in &paths {
            let loaded = Source::read(path).and_then(|source| match source.holds {
                _ if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("td")) && against.is_none() => {
                    RuleFile::of_tablegen(source, &self.includes).map(Loaded::Rules)
                }
                Holds::Rules if against.is_none() => RuleFile::of(source).map(Loaded::Rules),
                _ => File::read(source, &contexts).map(Loaded::Functions),
            });
            files.extend(loaded.inspect_err(|message| reporter.error(message)));
        }
        let mut checks = Vec::new();
        for file in &files {
            match file {
                Loaded::Rules(file) => checks.extend(file.definitions.iter().map(|rule| Check::Rule(file, rule))),
                Loaded::Functions(file) => {
                    for readings in self
                        .pairs(file, against.as_ref())
                        .inspect_err(|message| reporter.error(message))
                        .unwrap_or_default()
                    {
                        checks.extend(
                            readings.into_iter().zip(&targets).map(|(pair, target)| Check::Pair(pair, target.as_ref())),
                        );
                    }
                }
            }
        }
        let checks = self.running.shard.share(checks);
        reporter.await_more(checks.len());
        let (reading, budget, shortcuts) = (&self.reading, &budget, !self.no_shortcuts);
        let work = |check: &Check| match *check {
            Check::Pair(pair, target) => Checked::Pair(self.check(&pair, target, budget)),
            Check::Rule(file, definition) => {
                Checked::Rule(RuleCheck { file, definition, reading, budget, shortcuts }.row(&targets))
            }
        };
        let mut table = Table::new(self.running.format);
        let mut page = self.html.as_ref().map(|path| (path, VerifyPage::default()));
        parallel::each(self.running.jobs(), &checks, work, |checked| {
            page.iter_mut().for_each(|(_, page)| checked.add_to(page));
            match checked {
                Checked::Pair(Ok(record)) => record.iter().for_each(|record| reporter.record(record)),
                Checked::Pair(Err(message)) => reporter.error(&message),
                Checked::Rule(row) => table.add(row, &mut reporter),
            }
        });
        if let Some(Err(error)) = page.map(|(path, page)| page.write(path)) {
            reporter.error(&error.to_string());
        }
        table.finish(&reporter);
        if checks.is_empty() && reporter.is_empty() && self.running.format != Format::Alive {
            inform("nothing was checked: no rule or pair is in this shard");
            return Ok(reporter.finish().max(Status::Undecided));
        }
        Ok(reporter.finish())
    }

    fn pairs<'f>(&self, file: &'f File, against: Option<&'f File>) -> Result<Vec<Vec<Pair<'f>>>, String> {
        let (src, tgt) = (&self.src_fn, &self.tgt_fn);
        let found = match against {
            Some(after) => pairs::find(file, after, |name| Some(name.into())),
            None => pairs::find(file, file, |name| {
                name.strip_prefix(src).filter(|_| name != tgt).map(|suffix| format!("{tgt}{suffix}"))
            }),
        };
        if !found.iter().flatten().any(|pair| pair.has_partner) {
            let wanted = if against.is_some() {
                "function that the other file has".into()
            } else {
                format!("pair of @{src} and @{tgt}")
            };
            return Err(format!("{} holds no {wanted}", file.source.name));
        }
        Ok(found)
    }

    /// `None` if the pair uses an operation that a target chosen by `all` lacks.
    fn check(&self, pair: &Pair, target: Option<&Named>, budget: &Budget) -> Result<Option<Record>, String> {
        let (start, name) = (Instant::now(), &pair.before.definition.name);
        let mut record =
            Record::new(&pair.before.source.name, name, target.map(|it| it.name.as_str()), VerdictKind::Unsupported);
        let [before, after] = match pair.functions() {
            Ok(functions) => functions.map(|function| self.reading.in_mode(&function, target)),
            Err(Trouble::Unreadable(message)) => return Err(message),
            Err(Trouble::Unsupported(error)) => {
                record.set_unsupported(&error);
                return Ok(Some(record));
            }
        };
        let mut options = self.reading.options(target);
        options.shortcuts = !self.no_shortcuts;
        let report = verifier::verify(&before, &after, &options, budget);
        record.set_report(&report);
        match &report.verdict {
            verifier::Verdict::Unsupported(error) if error.kind == ErrorKind::Invalid => {
                let is_before =
                    before.body.iter().any(|inst| inst.line == error.at.line && inst.op.is_target_specific());
                let source = if is_before { pair.before.source } else { pair.after.source };
                return if target.is_some_and(|it| it.from_all) { Ok(None) } else { Err(source.diagnostic(error)) };
            }
            verifier::Verdict::Refuted(counterexample) => record.add_replay(&self.replay(pair, target, counterexample)),
            _ => {}
        }
        record.seconds = start.elapsed().as_secs_f64();
        Ok(Some(record))
    }

    fn replay(&self, pair: &Pair, target: Option<&Named>, counterexample: &Counterexample) -> [Vec<String>; 2] {
        let implied = laneproof_ir::Target::implied_by(&counterexample.functions.each_ref());
        let implied = implied.map(|target| Named { name: target.name.into(), target, from_all: false });
        let flags = self.reading.repeated(target.or(implied.as_ref()));
        [(pair.before, true), (pair.after, false)].map(|(side, is_before)| {
            let mut words =
                vec!["run".into(), side.source.name.clone(), format!("--function={}", side.definition.name)];
            words.extend(flags.iter().cloned());
            words.extend((is_before && target.or(implied.as_ref()).is_some()).then(|| "--language".into()));
            // MIR takes its registers from both sides.
            let other = if is_before { pair.after } else { pair.before };
            if side.source.holds == Holds::Functions(Language::Mir) {
                let flag = if is_before { "before" } else { "after" };
                words.push(format!("--{flag}={}@{}", other.source.name, other.definition.name));
            }
            words.push("--".into());
            words.extend(counterexample.input.to_arguments(&counterexample.functions[0]));
            words
        })
    }
}
