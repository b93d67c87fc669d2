//! One failure: the function, what made its wrong side, and the input that shows it.

pub(crate) mod combines;
pub(crate) mod compiled;

use crate::note::Note;
use crate::reduce::{self, Case, Judge};
use combines::Combines;
use compiled::Compilation;
use laneproof_campaign::{Finding, Result, Symptom, transfer_input};
use laneproof_generator::Oddity;
use laneproof_interp::{Input, Options, Place, Run, run};
use laneproof_ir::Function;

/// A function that was just seen to fail.
#[derive(Clone)]
pub struct Failing {
    pub finding: Finding,
    /// The function's name in the file that it came from.
    pub name: String,
    /// That file, and the name too if several of its functions fail.
    pub(crate) origin: String,
    /// What to know about this result, such as why it is not smaller.
    pub notes: Vec<Note>,
    /// The pass or rule at fault, if one is.
    pub(crate) culprit: Option<String>,
    /// The C++ class of that pass, if `opt` ran it.
    pub(crate) pass_class: Option<String>,
    pub(crate) maker: Maker,
    pub(crate) symptom: Symptom,
    /// `None` if there is nothing to reduce: the maker is absent, or laneproof cannot read what crashed the compiler.
    pub(crate) case: Option<Case>,
    pub(crate) witness: Option<Witness>,
}

/// The two sides of the wrong step, and the input that tells them apart.
#[derive(Clone)]
pub(crate) struct Witness {
    pub(crate) before: Function,
    /// `None` for machine code that was run.
    pub(crate) after: Option<Function>,
    /// `after` as the compiler wrote it.
    pub(crate) output: String,
    pub(crate) input: Input,
    pub(crate) place: Option<Place>,
    pub(crate) options: Options,
}

#[derive(Clone)]
pub(crate) enum Maker {
    Combines(Combines),
    Compiler(Compilation),
    /// The file holds both sides, and nothing at hand makes one of the other.
    Absent,
}

impl Witness {
    pub(crate) fn run_before(&self) -> Option<Run> {
        let mut options = self.options.clone();
        options.after_is_language = true;
        run(&self.before, &self.input, &options).ok()
    }
}

impl Failing {
    /// How many instructions the function has, if laneproof can read it.
    pub fn instructions(&self) -> Option<usize> {
        self.case.as_ref().map(|case| case.function.body.len())
    }

    /// `next`, as a later form of this failure.
    pub(crate) fn becomes(&self, mut next: Failing) -> Failing {
        next.finding.origin.clone_from(&self.finding.origin);
        let culprit = next.culprit.or(self.culprit.clone());
        Failing {
            name: self.name.clone(),
            origin: self.origin.clone(),
            notes: self.notes.clone(),
            culprit,
            pass_class: self.pass_class.clone(),
            ..next
        }
    }

    /// Many edits leave a loop that never ends, so candidates are followed only a few times as far as this function.
    pub(crate) fn impatient_maker(&self) -> Maker {
        let (Maker::Compiler(compilation), Some(case), Some(witness)) = (&self.maker, &self.case, &self.witness) else {
            return self.maker.clone();
        };
        let Some(run) = witness.run_before().filter(|_| !case.function.loops().is_empty()) else {
            return self.maker.clone();
        };
        let made = witness.after.as_ref().map_or(0, |after| after.body.len());
        let checker =
            compilation.checker.with_most_steps(2 * (reduce::most_steps(&witness.before, &run) + made)).into();
        Maker::Compiler(Compilation { checker, ..compilation.clone() })
    }

    pub(crate) fn oddity(&self) -> Oddity {
        let target = self.witness.as_ref().and_then(|witness| witness.options.target);
        self.case.as_ref().map_or(Oddity::Usual, |case| Oddity::of(&case.function, target))
    }

    pub(crate) fn is_like(&self, other: &Failing) -> bool {
        self.symptom == other.symptom && self.finding.latent == other.finding.latent
    }

    pub(crate) fn noting(mut self, note: Note) -> Failing {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
        self
    }
}

impl Maker {
    pub(crate) fn judge(&self) -> &dyn Judge {
        match self {
            Maker::Combines(combines) => combines,
            Maker::Compiler(compilation) => compilation,
            Maker::Absent => self,
        }
    }

    /// The full check of a case, from its text.
    pub(crate) fn confirm(&self, case: &Case) -> Result<Option<Failing>> {
        match self {
            Maker::Combines(combines) => Ok(combines.confirm(case)),
            Maker::Compiler(compilation) => compilation.confirm(case),
            Maker::Absent => Ok(None),
        }
    }
}

/// The slow judge: the full check, one case at a time.
impl Judge for Maker {
    fn first_failing(&self, cases: &[Case], symptom: &Symptom) -> Result<Option<(usize, Input)>> {
        for (index, case) in cases.iter().enumerate() {
            let Some(failing) = self.confirm(case)?.filter(|failing| failing.symptom == *symptom) else { continue };
            let read = failing.case.filter(|read| read.function.vscale == case.function.vscale);
            let input = read.and_then(|read| transfer_input(&read.input, &read.function, &case.function));
            return Ok(Some((index, input.unwrap_or_else(|| case.input.clone()))));
        }
        Ok(None)
    }
}
