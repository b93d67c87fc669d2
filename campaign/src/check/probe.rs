//! The quick question that a reducer asks: does a function still fail on just these inputs? No solver is asked and
//! nothing is confirmed, so what comes of it must go through [`Batch::check`] before it is shown.

use super::execute::Execution;
use super::session::Tally;
use super::task::Work;
use super::{Batch, Step, class, transfer_input};
use crate::error::Result;
use crate::native;
use laneproof_interp::{Byte, Class, Input, Options, Oracle, Outcome};
use laneproof_ir::{Dialect, Function, Lane};
use laneproof_mir as mir;
use laneproof_verifier as verifier;

/// What a failure is known by while its function shrinks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// The output of this stage is wrong, in this way if one is given.
    Wrong { stage: String, class: Option<Class> },
    /// A crash with these words.
    Crash(String),
}

impl Batch<'_> {
    /// The function at `index`, as the compiler's flags make it.
    pub fn function(&self, index: usize) -> Option<Function> {
        let mut function = self.source.function(index)?.clone();
        self.checker.compiler.arguments.apply_to(&mut function);
        Some(function)
    }

    /// The triple that the file itself states.
    pub fn file_triple(&self) -> Option<String> {
        self.source.stated_triple().map(String::from)
    }

    fn options(&self, function: &Function) -> Options {
        self.checker.options(self.checker.target(self.platform.triple.as_deref(), Some(function)))
    }

    /// The first of `inputs` on which the function at `index` shows `symptom`. They are inputs of `written`, which
    /// is what the function was printed from.
    pub fn probe(
        &self,
        index: usize,
        written: &Function,
        inputs: &[Input],
        symptom: &Symptom,
    ) -> Result<Option<usize>> {
        let (stage, class) = match (symptom, &self.tasks[index][0].work) {
            (Symptom::Crash(look), Work::Settled(verdict)) => {
                let step = Step::new("", verdict.clone(), 0.0);
                return Ok((class::look(&step, None) == *look).then_some(0));
            }
            (Symptom::Crash(_), _) => return Ok(None),
            (Symptom::Wrong { stage, class }, _) => (stage, class),
        };
        let Some(function) = self.function(index) else { return Ok(None) };
        let (options, mut previous) = (self.options(&function), &function);
        for task in &self.tasks[index] {
            let classes = match &task.work {
                Work::Selected(selection) if task.stage == *stage => {
                    let after = self.lifted(index, selection)?.ok();
                    after
                        .and_then(|(after, _)| compare(&function, after, written, inputs, &options))
                        .unwrap_or_default()
                }
                Work::Settled(_) | Work::Selected(_) => continue,
                Work::Prove { after, against_previous, .. } => {
                    let before = if *against_previous { std::mem::replace(&mut previous, after) } else { &function };
                    compare(before, after, written, inputs, &options).unwrap_or_default()
                }
                Work::Run { code, row } => Execution::new(self.checker, &options, code, *row).classes(inputs)?,
            };
            if task.stage == *stage {
                return Ok(classes
                    .iter()
                    .position(|found| found.is_some_and(|found| class.is_none_or(|class| class == found))));
            }
            // A failure that is as grave would stand for the function.
            if classes.iter().flatten().any(|found| class.is_none_or(|class| *found <= class)) {
                break;
            }
        }
        Ok(None)
    }

    /// Whether the selected instructions are proved against the last generic stage. [`Batch::check`] compares them
    /// with the IR.
    pub fn last_step_refines(&self, index: usize) -> bool {
        let [.., generic, selected] = &self.tasks[index][..] else { return false };
        let (Work::Prove { after: before, .. }, Work::Prove { after, against_previous: false, .. }) =
            (&generic.work, &selected.work)
        else {
            return false;
        };
        let report = verifier::verify(before, after, &self.options(before), &self.checker.settings.budget);
        matches!(report.verdict, verifier::Verdict::Proved)
    }
}

/// Allowing for undef costs a copy of a value's whole history at each use, so it is done only for an input that has some.
fn options_for(input: &Input, options: &Options) -> Options {
    let mut options = options.clone();
    let mut bytes = input.objects.iter().flat_map(|object| object.runs()).flat_map(|(_, bytes)| bytes);
    options.undef_input &= input.is_partly_undef()
        || input.args.iter().flatten().any(|value| *value == Lane::Undef.into())
        || bytes.any(|byte| *byte == Byte::Undef);
    options
}

/// How `after` fails on each input.
fn compare(
    before: &Function,
    after: &Function,
    written: &Function,
    inputs: &[Input],
    options: &Options,
) -> Option<Vec<Option<Class>>> {
    let (read, mut before, mut after) = (before, before.clone(), after.clone());
    if let Some(vscale) = written.vscale {
        (before, after) = (before.at_vscale(vscale).ok()?, after.at_vscale(vscale).ok()?);
    }
    if before.dialect != Dialect::Ir && before.params != after.params {
        mir::share_parameters(&mut before, &mut after).ok()?;
    }
    let class = |input: &Input| {
        let input = transfer_input(&transfer_input(input, written, read)?, read, &before)?;
        let mut oracle = Oracle::new(&before, &after, &options_for(&input, options)).ok()?;
        match oracle.check(&[(after.dialect == Dialect::Ir || native::is_plain(&input)).then_some(input)?]).pop()? {
            Outcome::Fails(mismatch) => Some(mismatch.class),
            _ => None,
        }
    };
    Some(inputs.iter().map(class).collect())
}

impl Execution<'_> {
    /// How the machine code fails on each input.
    pub fn classes(&self, inputs: &[Input]) -> Result<Vec<Option<Class>>> {
        let mut classes = vec![None; inputs.len()];
        for vscale in self.lengths() {
            let is_wanted = |input: &Input| input.vscale.is_none_or(|own| Some(own) == vscale);
            let session = inputs.iter().any(is_wanted).then(|| self.session(vscale));
            let Some(Ok(mut session)) = session else { continue };
            for (input, class) in inputs.iter().zip(&mut classes).filter(|(_, class)| class.is_none()) {
                let mut tally = Tally::default();
                session.round(&self.code.program, session.at_both_edges(input), &mut tally)?;
                *class = tally
                    .misses
                    .first()
                    .filter(|miss| session.open_question_about(miss).is_none())
                    .map(|miss| miss.class);
            }
        }
        Ok(classes)
    }
}
