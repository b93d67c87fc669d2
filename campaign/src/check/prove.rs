//! Proves what the compiler made against what it was given.

use super::{Failure, Verdict};
use laneproof_generator::{Inputs, Random, Values};
use laneproof_interp::{Class, Counterexample, Input, Options, Oracle, Outcome, explain};
use laneproof_ir::Function;
use laneproof_mir as mir;
use laneproof_verifier::{self as verifier, Budget, Coverage};

/// How many inputs are tried for a graver failure, once a slight one is known.
const GRAVER_TRIES: usize = 64;

pub(super) struct Proof<'a> {
    pub budget: Budget,
    pub options: &'a Options,
    pub before: &'a Function,
    pub after: &'a Function,
    pub output: &'a str,
    /// The sides read and write registers, not the arguments and result of an IR function.
    pub has_registers: bool,
}

impl Proof<'_> {
    /// Sets `covered` if the verdict is `tested`.
    pub fn check(&self, hints: &[Input], notes: &mut Vec<String>, covered: &mut Option<Coverage>) -> Verdict {
        if !self.has_registers {
            return self.check_pair([self.before, self.after], hints, notes, covered);
        }
        let (mut before, mut after) = (self.before.clone(), self.after.clone());
        match mir::share_parameters(&mut before, &mut after) {
            Ok(()) => self.check_pair([&before, &after], hints, notes, covered),
            Err(error) => Verdict::Unsupported(error.message),
        }
    }

    fn check_pair(
        &self,
        [before, after]: [&Function; 2],
        hints: &[Input],
        notes: &mut Vec<String>,
        covered: &mut Option<Coverage>,
    ) -> Verdict {
        if let Some(found) = hints.iter().find_map(|hint| explain(before, after, hint, self.options).ok().flatten()) {
            let contested = Oracle::new(before, after, self.options).map(|oracle| oracle.contested());
            notes.extend(contested.into_iter().flatten().map(|point| self.options.note_on(point)));
            return self.refuted(found);
        }
        let report = verifier::verify(before, after, self.options, &self.budget);
        notes.extend(report.notes);
        match report.verdict {
            verifier::Verdict::Proved => Verdict::Proved,
            verifier::Verdict::Tested(coverage) => Verdict::Tested(covered.insert(coverage).inputs),
            verifier::Verdict::Refuted(found) => {
                self.refuted(self.graver(before, after, found.mismatch.class).unwrap_or(*found))
            }
            verifier::Verdict::Unknown(reason) => Verdict::Unknown(reason.to_string()),
            verifier::Verdict::Unsupported(error) => Verdict::Unsupported(error.message),
        }
    }

    /// A wrong number must not hide behind the sign of a zero, which the user may have chosen to skip.
    fn graver(&self, before: &Function, after: &Function, known: Class) -> Option<Counterexample> {
        let mut oracle = (known > Class::Undef).then(|| Oracle::new(before, after, self.options).ok())??;
        let inputs = Inputs::new(&[before, after], Values::Plain).batch(GRAVER_TRIES, &mut Random::from_seed(0));
        let is_grave =
            |outcome: &Outcome| matches!(outcome, Outcome::Fails(mismatch) if mismatch.class <= Class::WrongValue);
        let index = oracle.check(&inputs).iter().position(is_grave)?;
        explain(before, after, &inputs[index], self.options).ok()?
    }

    fn refuted(&self, found: Counterexample) -> Verdict {
        let explanation = found.to_string();
        let Counterexample { input, mismatch, functions: [before, after], .. } = found;
        Verdict::Refuted(Box::new(Failure {
            class: mismatch.class,
            input,
            place: Some(mismatch.place),
            expected: mismatch.expected,
            obtained: mismatch.obtained,
            explanation,
            before,
            after: Some(after),
            output: self.output.into(),
        }))
    }
}
