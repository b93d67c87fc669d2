//! Checks one rule on all the chosen targets, and words the results.

use crate::flags::{Named, Reading};
use crate::report::Record;
use crate::source::Source;
use laneproof_campaign::VerdictKind;
use laneproof_interp::{Counterexample, Options};
use laneproof_ir::rule::{self, Instance, Rule, RuleDefinition};
use laneproof_ir::{Error, ErrorKind, FpMode, Target};
use laneproof_verifier::{self as verifier, Assumption, Budget, Case, RuleOutcome, RuleReport, RuleVerifier};
use laneproof_verifier::{Inference, Inferred};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::Instant;

pub struct RuleFile {
    pub source: Source,
    pub definitions: Vec<RuleDefinition>,
    /// For a file of TableGen, the names of the rules that have a predicate in C++.
    guarded: Option<Vec<String>>,
}

/// The last release whose IR gives `minnum` and `maxnum` the meaning that they have in MIR.
const RELEASE_OF_MIR_MINNUM: u32 = 20;

impl RuleFile {
    pub fn definitions_of(source: &Source) -> Result<Vec<RuleDefinition>, String> {
        let definitions = rule::read(&source.text).map_err(|error| source.diagnostic(&error))?;
        if definitions.is_empty() {
            return Err(format!("{} holds no rule", source.name));
        }
        Ok(definitions)
    }

    pub fn of(source: Source) -> Result<RuleFile, String> {
        Ok(RuleFile { definitions: RuleFile::definitions_of(&source)?, source, guarded: None })
    }

    pub fn of_tablegen(source: Source, includes: &[PathBuf]) -> Result<RuleFile, String> {
        let rules = crate::tablegen::read(&source, includes)?;
        if rules.is_empty() {
            return Err(format!("{} holds no GICombineRule", source.name));
        }
        let guarded = rules.iter().filter(|rule| rule.is_guarded).map(|rule| rule.definition.name.clone()).collect();
        Ok(RuleFile {
            source,
            definitions: rules.into_iter().map(|it| it.definition).collect(),
            guarded: Some(guarded),
        })
    }

    /// The first rule of that name, or else the one that starts at that line.
    pub fn find(&self, wanted: &str) -> Option<&RuleDefinition> {
        let at_line = |it: &&RuleDefinition| wanted == format!("line {}", it.at.line);
        self.definitions.iter().find(|it| it.name == wanted).or_else(|| self.definitions.iter().find(at_line))
    }

    /// What [`RuleFile::find`] finds the rule by.
    fn key(&self, definition: &RuleDefinition) -> String {
        let is_first = self.find(&definition.name).is_some_and(|first| first.at == definition.at);
        if is_first { definition.name.clone() } else { format!("line {}", definition.at.line) }
    }
}

/// What became of one rule.
pub struct Row {
    pub file: String,
    pub name: String,
    /// For each target, or for none, the result; `None` where the rule does not apply.
    pub cells: Vec<(Option<String>, Option<Record>)>,
    pub errors: Vec<String>,
}

pub struct RuleCheck<'a> {
    pub file: &'a RuleFile,
    pub definition: &'a RuleDefinition,
    pub reading: &'a Reading,
    pub budget: &'a Budget,
    pub shortcuts: bool,
}

/// The chosen targets. With none, a rule that is about targets implies them all.
pub fn targets_of(rule: &Rule, chosen: &[Option<Named>]) -> Vec<Option<Named>> {
    let has_meaning = |it: &Instance| !it.needs_target() && it.build(None, FpMode::default()).is_some();
    if matches!(chosen, [None]) && !rule.instances().iter().all(has_meaning) { every_target() } else { chosen.to_vec() }
}

pub fn every_target() -> Vec<Option<Named>> {
    Target::ALL.iter().map(|target| Some(Named { name: target.name.into(), target, from_all: true })).collect()
}

impl RuleCheck<'_> {
    pub fn row(&self, targets: &[Option<Named>]) -> Row {
        let (source, definition) = (&self.file.source, self.definition);
        let mut row =
            Row { file: source.name.clone(), name: definition.name.clone(), cells: Vec::new(), errors: Vec::new() };
        match &definition.rule {
            Ok(rule) => self.fill(&mut row, rule, &targets_of(rule, targets)),
            Err(error) if error.kind == ErrorKind::Unsupported => {
                for target in targets {
                    let mut record = self.record(target.as_ref());
                    record.set_unsupported(error);
                    row.cells.push((record.target.clone(), Some(record)));
                }
            }
            Err(error) => row.errors.push(source.diagnostic(error)),
        }
        row
    }

    fn record(&self, target: Option<&Named>) -> Record {
        let target = target.map(|named| named.name.as_str());
        let mut record = Record::new(&self.file.source.name, &self.definition.name, target, VerdictKind::Unsupported);
        record.fields.insert("line".into(), self.definition.at.line.into());
        record
    }

    fn fill(&self, row: &mut Row, rule: &Rule, targets: &[Option<Named>]) {
        let (source, pinned) = (&self.file.source, self.reading.bits().unwrap_or_default());
        let (prover, mut is_contradictory) = (RuleVerifier::new(rule), false);
        for target in targets.iter().map(Option::as_ref) {
            let (start, options) = (Instant::now(), self.options(target));
            let record = match prover.verify(&pinned, &options, self.budget) {
                RuleOutcome::Checked(report) => {
                    let asks = self.file.guarded.is_none();
                    let rescues = asks.then(|| Assumption::that_rescue(rule, &report, &options, self.budget));
                    let record = self.worded(rule, &report, &rescues.unwrap_or_default(), target);
                    Some(Record { seconds: start.elapsed().as_secs_f64(), ..record })
                }
                RuleOutcome::NeverHolds => {
                    is_contradictory = true;
                    None
                }
                RuleOutcome::NotApplicable => {
                    let lacks =
                        |named: &Named| rule.instances().iter().find_map(|it| it.check_operations(named.target).err());
                    row.errors
                        .extend(target.filter(|it| !it.from_all).and_then(lacks).map(|it| source.diagnostic(&it)));
                    None
                }
            };
            row.cells.push((target.map(|named| named.name.clone()), record));
        }
        if is_contradictory && row.cells.iter().all(|(_, record)| record.is_none()) {
            let error = Error::invalid(self.definition.at, "the precondition of this rule can never hold");
            row.errors.push(source.diagnostic(&error));
        }
        self.add_what_is_missing(row, rule, targets);
    }

    /// Looks once, for all targets, for a condition under which a refuted rule holds.
    fn add_what_is_missing(&self, row: &mut Row, rule: &Rule, targets: &[Option<Named>]) {
        let is_guarded = self.file.guarded.as_ref().is_some_and(|names| names.contains(&self.definition.name));
        let is_open = |record: &&mut Record| {
            record.verdict == VerdictKind::Refuted && record.fields["rescued_by"].as_array().is_some_and(Vec::is_empty)
        };
        let open: Vec<&mut Record> =
            row.cells.iter_mut().filter_map(|(_, record)| record.as_mut()).filter(is_open).collect();
        if open.is_empty() {
            return;
        }
        let options: Vec<Options> = targets.iter().map(|target| self.options(target.as_ref())).collect();
        let (pinned, is_pattern) = (self.reading.bits().unwrap_or_default(), self.file.guarded.is_some());
        let time = self.budget.timeout.saturating_mul(if is_guarded { 3 } else { 1 });
        let inference = Inference { options: &options, pinned: &pinned, budget: self.budget, time, is_pattern };
        let found = match is_guarded.then(|| inference.infer(rule)) {
            Some(Inferred::Mended(mended)) => Some(mended.amendment),
            Some(_) => None,
            None => inference.hint(rule),
        };
        for record in open {
            record.fields.extend(found.as_ref().map(|found| ("holds_with".into(), found.to_string().into())));
            if !is_guarded {
                record.notes.extend(found.as_ref().map(|found| format!("it is proved with {found}")));
                continue;
            }
            record.details.insert_str(0, &format!("without the predicate: {}\n", record.reason));
            (record.verdict, record.counterexample) = (VerdictKind::Unknown, None);
            record.reason = match &found {
                Some(found) => format!("it holds if its C++ predicate implies {found}"),
                None => "it holds only if its C++ predicate excludes the input below".into(),
            };
        }
    }

    fn options(&self, target: Option<&Named>) -> Options {
        let mut options = self.reading.options(target);
        options.shortcuts = self.shortcuts;
        if self.file.guarded.is_some() {
            options.release = options.release.min(RELEASE_OF_MIR_MINNUM);
        }
        options
    }

    fn worded(&self, rule: &Rule, report: &RuleReport, rescues: &[Assumption], target: Option<&Named>) -> Record {
        let mut record = self.record(target);
        record.notes.clone_from(&report.notes);
        match &report.verdict {
            verifier::Verdict::Proved => (record.verdict, record.reason) = (VerdictKind::Proved, report.coverage()),
            verifier::Verdict::Tested(coverage) => record.set_tested(coverage),
            verifier::Verdict::Refuted(counterexample) => record.set_counterexample(counterexample),
            verifier::Verdict::Unknown(reason) => record.set_unknown(reason),
            verifier::Verdict::Unsupported(error) => record.set_unsupported(error),
        }
        if let Some(case) = report.case {
            let changes = mode_changes(case.mode, target);
            let mode = (!changes.is_empty()).then(|| format!("with {}", changes.join(", ")));
            let label = Some(case.instance.label()).filter(|it| !it.is_empty()).map(|it| format!("for {it}"));
            let place = label.into_iter().chain(mode).collect::<Vec<_>>().join(" ");
            record.details.insert_str(0, &if place.is_empty() { place } else { place + "\n" });
            record.fields.insert("instance".into(), case.instance.label().into());
            record.fields.insert("mode".into(), bits_on(case.mode, target));
        }
        if let (verifier::Verdict::Refuted(counterexample), Some(case)) = (&report.verdict, report.case) {
            let rescues: Vec<_> = rescues.iter().map(|assumption| assumption.name()).collect();
            record.notes.extend(rescues.iter().map(|name| format!("it holds if this alone is assumed: {name}")));
            record.fields.insert("rescued_by".into(), rescues.into());
            match rule.forms().iter().find(|form| case.instance.values().starts_with(&form.values)) {
                Some(form) if self.file.guarded.is_some() => {
                    record.details +=
                        &form.text.lines().fold("as a rule\n".to_owned(), |text, line| format!("{text}  {line}\n"));
                    record.fields.insert("rule".into(), form.text.clone().into());
                }
                _ => record.add_replay(&self.replay(case, target, counterexample)),
            }
        } else if record.verdict != VerdictKind::Proved && !report.proved.is_empty() {
            record.notes.push(format!("proved only for {}", report.coverage()));
        }
        let instance = |cases: &[Case]| {
            let modes: Vec<_> = cases.iter().map(|case| bits_on(case.mode, target)).collect();
            json!({ "instance": cases[0].instance.label(), "modes": modes })
        };
        record
            .fields
            .insert("proved_for".into(), report.proved.chunk_by(Case::shares_instance).map(instance).collect());
        record
    }

    fn replay(&self, case: Case, target: Option<&Named>, counterexample: &Counterexample) -> [Vec<String>; 2] {
        let reading = Reading { mode: mode_changes(case.mode, target), ..self.reading.clone() };
        let label = Some(case.instance.label()).filter(|label| !label.is_empty());
        ["before", "after"].map(|side| {
            let rule = format!("--rule={}", self.file.key(self.definition));
            let mut words = vec!["run".into(), self.file.source.name.clone(), rule];
            words.extend(label.map(|label| format!("--instance={label}")));
            words.push(format!("--side={side}"));
            words.extend(reading.repeated(target));
            words.push("--".into());
            words.extend(counterexample.input.to_arguments(&counterexample.functions[0]));
            words
        })
    }
}

fn bits_on(mode: FpMode, target: Option<&Named>) -> Value {
    target.map(|named| named.target.bits_on(&mode)).unwrap_or_default().into()
}

/// The values of `--mode` that lead from the default to `mode`.
fn mode_changes(mode: FpMode, target: Option<&Named>) -> Vec<String> {
    let bits = target.iter().flat_map(|named| named.target.modes);
    let changed = bits.filter(|bit| bit.is_on(&mode) != bit.is_on(&FpMode::default()));
    changed.map(|bit| format!("{}={}", bit.name, if bit.is_on(&mode) { "on" } else { "off" })).collect()
}
