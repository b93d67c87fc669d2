//! A real compiler as what makes the wrong code.

use crate::reduce::{Case, Judge};
use crate::{Failing, Maker, Triage, Witness};
use laneproof_campaign::{
    Batch, Checked, Checker, Error, Language, Result, Symptom, Verdict, read_module, transfer_input,
};
use laneproof_generator::{Inputs, Random, Values};
use laneproof_interp::{Explorer, Input, Options, run};
use laneproof_ir::Function;
use std::path::PathBuf;
use std::sync::Arc;

/// How many inputs are drawn to find one without undefined behaviour.
const DRAWS: usize = 16;
/// How far each is followed.
const EXPLORED_STEPS: usize = 2000;

#[derive(Clone)]
pub(crate) struct Compilation {
    pub checker: Arc<Checker>,
    /// The triple that the file states.
    pub triple: Option<String>,
}

/// An input for a function that has no failing one: a defined one, if that is soon found.
pub(crate) fn defined_input(function: &Function) -> Input {
    let mut options = Options::default();
    options.most_steps = EXPLORED_STEPS;
    if !function.is_straight_line() {
        let mut explorer = Explorer::new(function, None, &options, 0);
        if let Some(drawn) = (0..DRAWS).filter_map(|_| explorer.draw().ok()).find(|drawn| drawn.is_defined) {
            return drawn.input;
        }
    }
    let mut inputs = Inputs::new(&[function], Values::Plain).batch(DRAWS, &mut Random::from_seed(0));
    let is_defined =
        |input: &Input| run(function, input, &options).is_ok_and(|run| run.undefined.is_none() && !run.is_unfinished);
    inputs.swap_remove(inputs.iter().position(is_defined).unwrap_or(0))
}

/// The failure in `checked`, which is about the function at `index`.
pub(crate) fn failure_in(checker: &Arc<Checker>, batch: &Batch, index: usize, checked: &Checked) -> Option<Failing> {
    let (function, step) = (batch.function(index), checked.worst());
    let finding = batch.finding(index, checked)?;
    let (symptom, witness) = match &step.verdict {
        Verdict::Refuted(failure) => {
            let witness = Witness {
                before: failure.before.clone(),
                after: failure.after.clone(),
                output: failure.output.clone(),
                input: failure.input.clone(),
                place: failure.place.clone(),
                options: checker.options(checked.target),
            };
            (Symptom::Wrong { stage: step.stage.clone(), class: Some(failure.class) }, Some(witness))
        }
        _ => (Symptom::Crash(finding.look.clone()), None),
    };
    let at_vscale = |function: Function| match function.depends_on_vscale() {
        true => function
            .at_vscale(
                witness
                    .as_ref()
                    .and_then(|it| it.input.vscale.or(it.before.vscale))
                    .unwrap_or(function.vscales(checked.target)[0]),
            )
            .ok(),
        false => Some(function),
    };
    let case = function.and_then(at_vscale).map(|function| {
        let failing = witness.as_ref().and_then(|witness| transfer_input(&witness.input, &witness.before, &function));
        Case { input: failing.unwrap_or_else(|| defined_input(&function)), function }
    });
    let maker = Maker::Compiler(Compilation { checker: checker.clone(), triple: batch.file_triple() });
    Some(Failing {
        finding,
        name: checked.name.clone(),
        origin: String::new(),
        notes: Vec::new(),
        culprit: None,
        pass_class: None,
        maker,
        symptom,
        case,
        witness,
    })
}

impl Compilation {
    /// What it compiles for, even if laneproof cannot check that target.
    pub fn isa(&self) -> Option<laneproof_ir::Isa> {
        laneproof_ir::Triple(&self.checker.compiler().triple(self.triple.as_deref())?).isa()
    }

    pub fn uses_global_isel(&self) -> bool {
        self.checker.compiler().uses_global_isel()
    }

    pub fn print(&self, functions: &[&Function]) -> Result<String> {
        let triple = self.triple.as_ref().filter(|_| self.checker.language() == Language::Ir);
        Ok(triple.map(|triple| format!("target triple = \"{triple}\"\n")).unwrap_or_default()
            + &self.checker.print(functions)?)
    }

    /// The full check of the function of `case` in `text`, which was printed from it or has its parameters.
    pub fn check(&self, text: &str, case: &Case) -> Result<(Batch<'_>, usize, Checked)> {
        let batch = self.checker.compile(text)?;
        if batch.is_empty() {
            return Err(Error::Usage("the compiler left no function".into()));
        }
        let index = position(text, &case.function.name);
        let hint = batch.function(index).and_then(|read| transfer_input(&case.input, &case.function, &read));
        let checked = batch.check(index, hint.as_slice())?;
        Ok((batch, index, checked))
    }

    /// How the function of `case` in `text` fails, if the compiler takes it and it does.
    pub fn examine(&self, text: &str, case: &Case) -> Result<Option<Failing>> {
        Ok(unless_refused(self.check(text, case))?
            .and_then(|(batch, index, checked)| failure_in(&self.checker, &batch, index, &checked)))
    }

    pub fn confirm(&self, case: &Case) -> Result<Option<Failing>> {
        unless_refused(self.print(&[&case.function]))?.map_or(Ok(None), |text| self.examine(&text, case))
    }
}

/// Where the function `name` is among those of `text`, which may define its callees first.
pub(crate) fn position(text: &str, name: &str) -> usize {
    let module = read_module(text).ok();
    module.and_then(|module| module.definitions.iter().position(|definition| definition.name == name)).unwrap_or(0)
}

/// `None` where laneproof or the compiler declined a text or a flag that laneproof made up.
pub(crate) fn unless_refused<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Text(_) | Error::Usage(_)) => Ok(None),
        other => other.map(Some),
    }
}

impl Judge for Compilation {
    fn first_failing(&self, cases: &[Case], symptom: &Symptom) -> Result<Option<(usize, Input)>> {
        let mut start = 0;
        // The functions of one module share their symbols.
        for module in cases.chunk_by(|one, other| Arc::ptr_eq(&one.function.symbols, &other.function.symbols)) {
            if let Some((index, input)) = self.first_failing_in_module(module, symptom)? {
                return Ok(Some((start + index, input)));
            }
            start += module.len();
        }
        Ok(None)
    }
}

impl Compilation {
    fn first_failing_in_module(&self, cases: &[Case], symptom: &Symptom) -> Result<Option<(usize, Input)>> {
        let is_printable =
            |case: &Case| self.checker.language() == Language::Ir || self.print(&[&case.function]).is_ok();
        let named = |(index, case): (usize, &Case)| {
            let mut function = case.function.clone();
            function.name = format!("candidate{index}");
            (index, function)
        };
        let functions: Vec<_> = cases.iter().enumerate().filter(|(_, case)| is_printable(case)).map(named).collect();
        let text = self.print(&functions.iter().map(|(_, function)| function).collect::<Vec<_>>());
        let Some(batch) = unless_refused(text.and_then(|text| self.checker.compile(&text)))? else { return Ok(None) };
        for (row, (index, function)) in functions.iter().enumerate().take(batch.len()) {
            let mut inputs = cases[*index].inputs();
            if let Some(failing) = batch.probe(row, function, &inputs, symptom)? {
                return Ok(Some((*index, inputs.swap_remove(failing))));
            }
        }
        Ok(None)
    }
}

impl Triage {
    /// The checker for a file with this `text`. Printed MIR has no triple of its own, so a flag must carry the file's.
    pub(crate) fn checker_for(&self, command: &[String], readings: &[String], text: &str) -> Result<Arc<Checker>> {
        let checker = self.checker(command, readings)?;
        if checker.language() == Language::Ir || checker.compiler().flags().any(|(name, _)| name == "mtriple") {
            return Ok(checker);
        }
        let flag = read_module(text)?.triple.map(|triple| format!("-mtriple={triple}"));
        self.checker(&command.iter().cloned().chain(flag).collect::<Vec<_>>(), readings)
    }

    /// An error if the user's compiler takes its flags neither alone nor with the triple of any of `files`.
    pub fn check_flags(&self, files: &[PathBuf]) -> Result<()> {
        if self.compiler.is_empty() {
            return Ok(());
        }
        let accepts = |checker: Arc<Checker>, triple| {
            let compilation = Compilation { checker, triple };
            compilation.checker.compile(&compilation.print(&[])?).map(drop)
        };
        let mut tried = std::collections::BTreeSet::new();
        let mut accepts_triple_of = |file: &PathBuf| {
            let text = laneproof_ir::text::read(file).ok()?;
            let triple = read_module(&text).ok()?.triple.filter(|triple| tried.insert(triple.clone()))?;
            accepts(self.checker_for(&self.compiler, &[], &text).ok()?, Some(triple)).ok()
        };
        accepts(self.checker(&self.compiler, &[])?, None)
            .or_else(|error| files.iter().filter(|file| file.is_file()).find_map(&mut accepts_triple_of).ok_or(error))
    }

    /// The same file under another command.
    pub(crate) fn under(&self, failing: &Failing, like: &Compilation, command: &[String]) -> Result<Compilation> {
        Ok(Compilation { checker: self.checker(command, &failing.finding.readings)?, triple: like.triple.clone() })
    }

    /// The same failure, under a command that reads pointers as laneproof prints them.
    pub(crate) fn able_to_read_pointers(&self, failing: &Failing) -> Result<Failing> {
        let (Maker::Compiler(compilation), Some(case)) = (&failing.maker, &failing.case) else {
            return Ok(failing.clone());
        };
        let (compiler, function) = (compilation.checker.compiler(), &case.function);
        let has_pointers = function.operands().any(|operand| function.type_of(operand).is_pointer());
        let Some(flag) = compiler.flag_for_pointers().filter(|_| has_pointers) else { return Ok(failing.clone()) };
        let command = [compiler.command(), vec![flag.into()]].concat();
        Ok(Failing { maker: Maker::Compiler(self.under(failing, compilation, &command)?), ..failing.clone() })
    }
}
