use crate::flags::{Format, Named, Reading, Running};
use crate::report::{Record, Status, complain, inform, print};
use crate::reporter::Reporter;
use crate::source::{Holds, Source};
use crate::{Outcome, parallel};
use laneproof_campaign::Language;
use laneproof_campaign::VerdictKind;
use laneproof_combines::{self as combines, Combined, Combiner, Step};
use laneproof_ir::{Error, ErrorKind, Function, ll};
use laneproof_mir as mir;
use serde_json::json;
use std::path::PathBuf;
use std::time::Instant;

/// Apply the built-in combines, or your rules, and print the functions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laneproof combine examples/combine.ll --target x86_64 --prove")]
pub struct Args {
    /// A .ll, .bc or .mir file, or `-` for standard input
    file: PathBuf,
    /// Apply the rules of this .opt file or folder instead; repeatable
    #[arg(long, value_name = "PATH")]
    rules: Vec<PathBuf>,
    /// Combine only this function
    #[arg(short, long, value_name = "NAME")]
    function: Option<String>,
    /// Prove each step, and all steps together
    #[arg(long)]
    pub prove: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let [target] = &self.reading.targets()?[..] else { return Err("`combine` takes one target".into()) };
        let combiner =
            if self.rules.is_empty() { Combiner::builtin() } else { laneproof_search::read_rules(&self.rules)? };
        let source = Source::read(&self.file)?;
        let mut definitions = source.module(&self.reading.context(target.as_ref()))?.definitions;
        let wanted = self.function.as_deref().map(crate::source::function_name);
        definitions.retain(|definition| wanted.is_none_or(|name| name == definition.name));
        if definitions.is_empty() {
            return Err(format!(
                "{} defines no {}",
                source.name,
                wanted.map_or("function".into(), |name| format!("@{name}"))
            ));
        }

        let (mut status, mut results) = (Status::Success, Vec::new());
        let run = if self.prove { Combiner::trace } else { Combiner::run };
        for definition in self.running.shard.share(definitions) {
            let before = definition.function.map(|function| self.reading.in_mode(&function, target.as_ref()));
            match before.map(|before| (run(&combiner, &before, target.as_ref().map(|it| it.target)), before)) {
                Ok((Ok(combined), before)) => results.push((before, combined)),
                Ok((Err(error), before)) => status = status.max(stuck(&source, &before, &error)),
                Err(error) => status = status.max(refuse(&source, &error)),
            }
        }
        if self.prove {
            status = status.max(self.prove(&source, &results, target.as_ref())?);
        }
        let results: Vec<&Combined> = results.iter().map(|(_, combined)| combined).collect();
        match self.running.format {
            Format::Json if self.prove => {}
            Format::Json => results.iter().for_each(|combined| print(&self.json(&source, combined, target.as_ref()))),
            _ => print(&self.text(&source, &results, target.as_ref())),
        }
        Ok(status)
    }

    /// Steps that each hold can still add up to a miscompile, so the whole is a check of its own.
    fn prove(&self, source: &Source, results: &[(Function, Combined)], target: Option<&Named>) -> Outcome {
        let mut checks = Vec::new();
        for (before, combined) in results {
            let changes = combined.steps.iter().filter_map(|step| Some((describe(step), step.change.as_ref()?)));
            checks.extend(changes.map(|(what, (before, after))| (what, before, after)));
            checks
                .extend((combined.steps.len() > 1).then(|| ("all steps together".into(), before, &combined.function)));
        }
        let (options, budget) = (self.reading.options(target), self.running.budget()?);
        let check = |(what, before, after): &(String, &Function, &Function)| {
            let (start, name) = (Instant::now(), format!("{}: {what}", before.name));
            let mut record = Record::new(&source.name, &name, target.map(|it| it.name.as_str()), VerdictKind::Unknown);
            record.set_report(&laneproof_verifier::verify(before, after, &options, &budget));
            record.fields.insert("text".into(), self.printed(source, &[after], target).0.into());
            record.seconds = start.elapsed().as_secs_f64();
            record
        };
        let mut reporter = Reporter::new(self.running.format, None);
        reporter.await_more(checks.len());
        parallel::each(self.running.jobs(), &checks, check, |record| reporter.record(&record));
        Ok(reporter.finish())
    }

    /// MIR stays MIR where the target has the opcodes for it, and is otherwise shown as IR.
    fn printed(&self, source: &Source, functions: &[&Function], target: Option<&Named>) -> (String, Language) {
        let release = self.reading.release.unwrap_or(ll::NEWEST_RELEASE);
        let target = target.filter(|_| source.holds == Holds::Functions(Language::Mir));
        match target.and_then(|it| mir::print(functions, it.target, release).ok()) {
            Some(text) => (text, Language::Mir),
            None => (ll::print(functions, release), Language::Ir),
        }
    }

    /// The steps as comments, unless the verdicts have named them, and then the functions.
    fn text(&self, source: &Source, results: &[&Combined], target: Option<&Named>) -> String {
        let functions: Vec<_> = results.iter().map(|combined| &combined.function).collect();
        let (text, language) = self.printed(source, &functions, target);
        let mark = language.comment_marker();
        let steps = results.iter().filter(|_| !self.prove).flat_map(|combined| &combined.steps);
        steps.map(|step| format!("{mark} {}\n", describe(step))).collect::<String>() + &text
    }

    fn json(&self, source: &Source, combined: &Combined, target: Option<&Named>) -> String {
        let step = |step: &Step| json!({ "combine": step.combine, "line": step.line, "value": step.value });
        let object = json!({
            "file": source.name,
            "name": combined.function.name,
            "target": target.map(|it| &it.name),
            "steps": combined.steps.iter().map(step).collect::<Vec<_>>(),
            "text": self.printed(source, &[&combined.function], target).0,
        });
        format!("{object}\n")
    }
}

fn describe(step: &Step) -> String {
    format!("line {}, {}: {}", step.line, step.op.name(), step.combine)
}

fn stuck(source: &Source, function: &Function, error: &combines::Error) -> Status {
    complain(&format!("{}:{}: in @{}: {error}", source.name, error.line(), function.name));
    Status::Failure
}

fn refuse(source: &Source, error: &Error) -> Status {
    if error.kind == ErrorKind::Invalid {
        complain(&source.diagnostic(error));
        return Status::BadUsage;
    }
    inform(&format!("unsupported: {}", source.diagnostic(error)));
    Status::Undecided
}
