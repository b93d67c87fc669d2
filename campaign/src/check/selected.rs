//! Proves the selected instructions of code that is also run, and makes one verdict of the two checks.
//!
//! A failed run is a miscompile whatever the proof says, since it owes nothing to the lifter. A failed proof is one
//! unless the code does something on that input that the lifted function cannot: then the lifter is wrong. Nor does a
//! proof count where the two [disagree](super::agreement) on another input.

use super::execute::Execution;
use super::route::STAGE;
use super::task::{Task, Work};
use super::verdict::NOT_RUN;
use super::{Batch, Step, Verdict, prove};
use crate::error::Result;
use laneproof_interp::{Input, Options, explain};
use laneproof_ir::Function;
use std::time::Instant;

pub(crate) const DISAGREEMENT: &str =
    "a fault in laneproof: it reads the selected instructions otherwise than the code runs";

/// How the note starts that says why code that ran is not proved.
pub(crate) const NO_PROOF: &str = "no proof: ";

impl Batch<'_> {
    /// The step for the back end, given the step of the run.
    pub(super) fn with_proof(
        &self,
        index: usize,
        function: &Function,
        options: &Options,
        hints: &[Input],
        mut run: Step,
    ) -> Result<Step> {
        let [.., Task { work: Work::Selected(selection), .. }, last] = &self.tasks[index][..] else { return Ok(run) };
        let (checker, start) = (self.checker, Instant::now());
        let (after, output) = match (self.lifted(index, selection)?, &run.verdict) {
            (Ok((after, _)), Verdict::Refuted(failure)) => {
                if matches!(explain(function, after, &failure.input, options), Ok(None)) {
                    let causes =
                        "a later pass is wrong, or the compiler's code that calls it, or laneproof misreads them";
                    run.notes.push(format!("the instructions after {STAGE} are right on this input: {causes}"));
                }
                return Ok(run);
            }
            (Ok(lifted), _) => lifted,
            (Err(reason), _) => {
                run.notes.extend(run.verdict.class().is_none().then(|| format!("{NO_PROOF}unsupported: {reason}")));
                return Ok(run);
            }
        };
        let disagreement = |input: &Input| {
            let input = crate::finding::shell_words(&input.to_arguments(function));
            let verdict = Verdict::Unknown(format!("{DISAGREEMENT}, on {input}"));
            Ok(Step::new(STAGE, verdict, run.seconds + start.elapsed().as_secs_f64()))
        };
        if let (Verdict::Tested(_), Work::Run { code, row }) = (&run.verdict, &last.work)
            && let Some(input) = Execution::new(checker, options, code, *row).disagreement(after)?
        {
            return disagreement(&input);
        }
        let mut proof = Step::new(STAGE, Verdict::Proved, 0.0);
        let check =
            prove::Proof { budget: self.budget(), options, before: function, after, output, has_registers: false };
        proof.verdict = check.check(hints, &mut proof.notes, &mut proof.coverage);
        if let (Verdict::Refuted(failure), Work::Run { code, row }) = (&proof.verdict, &last.work) {
            let execution = Execution::new(checker, options, code, *row);
            let witness = std::slice::from_ref(&failure.input);
            let fails = |it: &Execution| it.classes(witness).map(|found| found.iter().any(Option::is_some));
            if fails(&execution)? {
                proof.notes.push("the final code fails on this input too".into());
            } else if let Some(lifted) = &execution.model_of(after)
                && fails(&Execution { model: lifted, ..execution })?
            {
                return disagreement(&failure.input);
            }
            proof.verdict = self.unless_otherwise_explained(index, &execution, proof.verdict)?;
        }
        let seconds = run.seconds + start.elapsed().as_secs_f64();
        Ok(Step { seconds, ..joined(proof, run) })
    }
}

/// The one of two steps that says more, with what the other adds. The run is not refuted.
fn joined(mut proof: Step, mut run: Step) -> Step {
    let reason = |step: &Step| match &step.verdict {
        Verdict::Unknown(reason) | Verdict::Unsupported(reason) => format!("{}: {reason}", step.verdict.name()),
        _ => step.coverage.as_ref().map(ToString::to_string).unwrap_or_default(),
    };
    match (&proof.verdict, &run.verdict) {
        (Verdict::Proved, Verdict::Tested(inputs)) => proof.coverage.get_or_insert_default().inputs = *inputs,
        (Verdict::Refuted(_), Verdict::Tested(_)) => {}
        (_, Verdict::Tested(_)) => {
            run.notes.push(format!("{NO_PROOF}{}", reason(&proof)));
            return run;
        }
        _ => proof.notes.push(format!("{NOT_RUN}{}", reason(&run))),
    }
    run.notes.retain(|note| !proof.notes.contains(note));
    proof.notes.append(&mut run.notes);
    proof
}
