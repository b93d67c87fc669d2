use crate::flags::{Format, Named, Reading, Running, seconds};
use crate::report::{Status, complain, print};
use crate::rules::{RuleFile, every_target, targets_of};
use crate::source::Source;
use crate::{Outcome, parallel};
use laneproof_ir::ErrorKind;
use laneproof_ir::rule::{Rule, RuleDefinition};
use laneproof_verifier::{Budget, Exactness, Inference, Inferred, Mended};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Print a rule file with the conditions and flags added under which its rules are proved
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laneproof infer examples/infer.opt")]
#[command(mut_arg("shard", |arg| arg.hide(true)))]
pub struct Args {
    /// A file of rules, or `-` for standard input
    path: PathBuf,
    /// Only the rule of this name
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
    /// How long the search for one rule may take
    #[arg(long, value_name = "SECONDS", default_value = "50", value_parser = seconds)]
    time: Duration,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    running: Running,
}

/// What came of one rule.
struct Answer {
    status: Status,
    /// What the comment above it says.
    remarks: Vec<String>,
    /// The rule as it is printed.
    text: String,
    fields: Value,
}

impl Args {
    pub fn execute(self) -> Outcome {
        if self.running.format == Format::Alive {
            return Err("infer has the formats text and json".into());
        }
        let (file, targets) = (RuleFile::of(Source::read(&self.path)?)?, self.reading.targets()?);
        let (text, budget) = (&file.source.text, self.running.budget()?);
        let definitions = match &self.rule {
            Some(name) => vec![file.find(name).ok_or_else(|| format!("{} has no rule `{name}`", file.source.name))?],
            None => file.definitions.iter().collect(),
        };
        let (mut status, mut printed, mut rest) = (Status::Success, 0, definitions.iter());
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let work = |definition: &&RuleDefinition| self.answer(&file, definition, &targets, &budget);
        parallel::each(self.running.jobs(), &definitions, work, |answer| {
            let definition = rest.next().expect("there is one answer for each rule");
            status = status.max(answer.status);
            if self.running.format == Format::Json {
                return print(&format!("{}\n", answer.fields));
            }
            let remarks: String = answer.remarks.iter().map(|remark| format!("; infer: {remark}{newline}")).collect();
            // The remarks of an earlier run give way to these.
            let above = text[printed..definition.span.start].split_inclusive('\n');
            print(&(above.filter(|line| !line.starts_with("; infer: ")).collect::<String>() + &remarks + &answer.text));
            printed = definition.span.end;
        });
        if self.running.format == Format::Text {
            print(&text[printed..]);
        }
        Ok(status)
    }

    fn answer(
        &self,
        file: &RuleFile,
        definition: &RuleDefinition,
        targets: &[Option<Named>],
        budget: &Budget,
    ) -> Answer {
        let (start, text) = (Instant::now(), file.source.text[definition.span.clone()].to_owned());
        let fields = json!({ "file": file.source.name, "name": definition.name, "line": definition.at.line });
        let mut answer = Answer { status: Status::Success, remarks: Vec::new(), text, fields };
        match &definition.rule {
            Ok(rule) => self.infer(rule, &targets_of(rule, targets), budget, &mut answer),
            Err(error) if error.kind == ErrorKind::Unsupported => {
                answer.end("unsupported", Status::Undecided, format!("unsupported: {}", error.message));
            }
            Err(error) => answer.end("error", Status::BadUsage, error.message.clone()),
        }
        if answer.status == Status::BadUsage {
            let own = laneproof_ir::Error::invalid(definition.at, &answer.remarks[0]);
            complain(&file.source.diagnostic(definition.rule.as_ref().err().unwrap_or(&own)));
        }
        answer.fields["reason"] = answer.remarks.join("; ").into();
        answer.fields["rule"] = answer.text.clone().into();
        answer.fields["seconds"] = start.elapsed().as_secs_f64().into();
        answer
    }

    fn infer(&self, rule: &Rule, targets: &[Option<Named>], budget: &Budget, answer: &mut Answer) {
        let (pinned, start) = (self.reading.bits().unwrap_or_default(), Instant::now());
        let on = |targets: &[Option<Named>]| {
            let options: Vec<_> = targets.iter().map(|target| self.reading.options(target.as_ref())).collect();
            let time = self.time.saturating_sub(start.elapsed());
            Inference { options: &options, pinned: &pinned, budget, time, is_pattern: false }.infer(rule)
        };
        let mut inferred = on(targets);
        // What is missing may be a mode or a target, with which the rule is checked on every target.
        if let (Inferred::NotFound { .. }, [None]) = (&inferred, targets)
            && let Inferred::Mended(mended) = on(&every_target())
            && targets_of(&mended.rule, targets).len() > 1
        {
            inferred = Inferred::Mended(mended);
        }
        match inferred {
            Inferred::Holds { needless } => {
                answer.end("proved", Status::Success, "proved as it is".into());
                answer.remarks.extend(needless.iter().map(|conjunct| format!("not needed: {conjunct}")));
                answer.fields["not_needed"] = needless.into();
            }
            Inferred::Mended(mended) => answer.mend(rule, mended),
            Inferred::NotFound { tried, ran_out_of_time } => {
                let limit = if ran_out_of_time { " in the time that it had" } else { "" };
                let remark = format!("refuted, and no condition was found{limit} ({tried} candidates were checked)");
                answer.end("refuted", Status::Failure, remark);
            }
            Inferred::Undecided(reason) => answer.end("unknown", Status::Undecided, format!("unknown: {reason}")),
            Inferred::NotApplicable => {
                answer.end("n/a", Status::Success, "not applicable on the chosen targets".into())
            }
            Inferred::NeverHolds => {
                answer.end("error", Status::BadUsage, "the precondition of this rule can never hold".into());
            }
        }
    }
}

impl Answer {
    fn end(&mut self, result: &str, status: Status, remark: String) {
        (self.status, self.fields["result"]) = (status, result.into());
        self.remarks.push(remark);
    }

    fn mend(&mut self, old: &Rule, Mended { amendment, rule, exactness }: Mended) {
        self.end("mended", Status::Success, format!("proved with {amendment}"));
        self.text = amendment.applied_to(&self.text).expect("the rule was read before");
        let (is_exact, remark) = match exactness {
            Exactness::Exact => (Some(true), "exact: the rule is wrong wherever this excludes it".into()),
            Exactness::Excludes(case) => (Some(false), format!("not exact: the rule also holds for {case}")),
            Exactness::Unknown(reason) => (None, format!("not shown to be exact: {reason}")),
        };
        self.remarks.push(remark);
        if rule.instances().len() < old.instances().len() {
            self.remarks.push(format!("it is now checked only for {}", rule.coverage()));
        }
        let flags = amendment.flags.iter().map(|(value, flag)| json!({ "value": value, "flag": flag.to_string() }));
        self.fields["flags"] = flags.collect();
        self.fields["conditions"] = amendment.conditions.into();
        self.fields["exact"] = is_exact.into();
    }
}
