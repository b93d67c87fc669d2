//! Turns the check of one function into records.

use super::{Compiled, Functions, Gate};
use crate::flags::Format;
use crate::report::{Pardon, Record, course, objects};
use laneproof_campaign::{Checked, Failure, LATENT, Step, Verdict, shell_words};
use serde_json::json;

/// How many lines of a crash's output the text format shows. JSON has them all.
const CRASH_LINES: usize = 30;

/// A record for each stage, or under `--expect` only for the one that stands for the function.
pub(super) fn of_function(
    file: &Compiled,
    index: usize,
    checked: &Checked,
    format: Format,
    gate: &Gate,
) -> Vec<Record> {
    let is_whole = gate.expect.is_some();
    let steps = checked.steps.iter().enumerate().filter(|(_, step)| !is_whole || std::ptr::eq(*step, checked.worst()));
    let record = |(stage, step): (usize, &Step)| {
        let mut record = of_step(file.file, checked, step, format);
        let names_it = |word: &String| step.verdict.class() == Some(word) || step.latent && word == LATENT;
        record.pardon = gate.skip.iter().any(names_it).then_some(Pardon::Skipped);
        match &file.functions {
            Functions::OfText(job, _) => {
                record.changed = file.changes[index].get(stage).copied().flatten();
                record.run_line = job.run_line;
                let command = job.run_line.map(|_| shell_words(&job.checker.compiler().command()));
                record.fields.extend(command.map(|command| ("command".into(), command.into())));
            }
            Functions::OfProgram(_) => {
                // All that follows the optimizer translates.
                record.changed = file.changes[index].get(stage).copied().unwrap_or(Some(true));
                record.source_line = Some(checked.line).filter(|line| *line > 0);
                record.fields.insert("line".into(), record.source_line.into());
            }
        }
        record.fields.insert("changed".into(), record.changed.into());
        record
    };
    steps.map(record).collect()
}

/// Returns the words for a run that agreed on so many inputs.
fn set_inputs(record: &mut Record, inputs: usize) -> String {
    record.fields.insert("inputs".into(), inputs.into());
    format!("agreed on {inputs} input{}", if inputs == 1 { "" } else { "s" })
}

fn of_step(file: &str, checked: &Checked, step: &Step, format: Format) -> Record {
    let mut record = Record::new(file, &checked.name, checked.target.map(|target| target.name), step.verdict.kind());
    (record.seconds, record.notes) = (step.seconds, step.notes.clone());
    record.fields.insert("line".into(), checked.line.into());
    record.fields.extend((!step.stage.is_empty()).then(|| ("stage".into(), step.stage.as_str().into())));
    record.fields.extend(step.pass.as_deref().map(|pass| ("pass".into(), pass.into())));
    let stage = step.pass.as_ref().unwrap_or(&step.stage);
    let at_stage = |text: &str| if stage.is_empty() { text.into() } else { format!("{stage}: {text}") };
    record.reason = match (&step.verdict, &step.coverage) {
        (Verdict::Tested(_), Some(coverage)) => {
            record.set_tested(coverage);
            at_stage(&record.reason)
        }
        (Verdict::Tested(inputs), None) => format!("{stage} {}", set_inputs(&mut record, *inputs)),
        (Verdict::Proved, Some(run)) => {
            format!("{stage}, and the machine code {}", set_inputs(&mut record, run.inputs))
        }
        (Verdict::Refuted(failure), _) => {
            let headline = set_failure(&mut record, failure);
            record.fields.insert("latent".into(), step.latent.into());
            at_stage(headline) + if step.latent { " (latent: the final code is right)" } else { "" }
        }
        (Verdict::Crashed(crash), _) => {
            let shown = if format == Format::Text { CRASH_LINES } else { 0 };
            record.details = crash.output.lines().take(shown).flat_map(|line| [line, "\n"]).collect();
            record.fields.insert("output".into(), crash.output.as_str().into());
            crash.summary.clone()
        }
        (Verdict::Unknown(reason) | Verdict::Unsupported(reason), _) => at_stage(reason),
        _ => stage.clone(),
    };
    record
}

/// Returns the first line of its explanation.
fn set_failure<'f>(record: &mut Record, failure: &'f Failure) -> &'f str {
    let (headline, table) = failure.explanation.split_once('\n').unwrap_or_default();
    record.details = table.into();
    let mut counterexample = json!({
        "class": failure.class.name(),
        "input": failure.input.to_arguments(&failure.before),
        "expected": failure.expected,
        "obtained": failure.obtained,
    });
    let sides = [("before", Some(&failure.before)), ("after", failure.after.as_ref())];
    for (side, function) in sides.into_iter().filter_map(|(side, function)| Some((side, function?))) {
        if !function.is_straight_line()
            && let Ok(run) = laneproof_interp::run(function, &failure.input, &Default::default())
        {
            (counterexample[side], counterexample["objects"]) = (course(function, &run), objects(&failure.input));
        }
    }
    record.fields.insert("counterexample".into(), counterexample);
    if !failure.output.is_empty() {
        let listing = failure.listing().lines();
        record.details += &listing.fold("the compiler made\n".to_owned(), |text, line| format!("{text}  {line}\n"));
        record.fields.insert("output".into(), failure.output.as_str().into());
    }
    headline
}
