//! Finds the rule, pass or instruction at fault.

use crate::failing::compiled::{Compilation, unless_refused};
use crate::reduce::Case;
use crate::{Failing, Maker, Note, Triage, Witness};
use laneproof_campaign::{Language, Result, Symptom, Tool, Verdict};
use laneproof_interp::{Place, explain, run};
use laneproof_ir::{Bits, Dialect, Function, Op, Operand, ll};
use laneproof_verifier as verifier;

/// The flags of `opt` that choose its passes.
const PIPELINE_FLAGS: [&str; 8] = ["passes", "p", "O0", "O1", "O2", "O3", "Os", "Oz"];

/// The module after one pass of `opt`.
struct Dump {
    /// As LLVM's source names it, such as `InstCombinePass`.
    pass: String,
    text: String,
    function: Option<Function>,
}

impl Triage {
    /// The same failure with the one rule or pass at fault, on what that was given.
    pub(crate) fn narrow(&self, failing: &Failing) -> Result<Failing> {
        let (Some(case), Symptom::Wrong { stage, .. }) = (&failing.case, &failing.symptom) else {
            return Ok(failing.clone());
        };
        let mut failing = failing.clone();
        failing.notes.retain(|note| !matches!(note, Note::OnlyAllSteps | Note::UndecidedSteps));
        match &failing.maker {
            Maker::Combines(combines) => Ok(match &failing.culprit {
                Some(rule) => {
                    combines.narrowed(case, rule).map_or_else(|| failing.clone(), |alone| failing.becomes(alone))
                }
                None => failing.noting(Note::OnlyAllRules),
            }),
            Maker::Compiler(it) if it.checker.compiler().tool() == Tool::Opt => {
                self.first_wrong_pass(&failing, it, case)
            }
            Maker::Compiler(it) if it.checker.language() == Language::Mir => {
                self.first_wrong_mir_pass(&failing, it, case)
            }
            Maker::Compiler(_) => Ok(Failing { culprit: Some(stage.clone()), ..failing }),
            Maker::Absent => Ok(failing),
        }
    }

    fn first_wrong_pass(&self, failing: &Failing, compilation: &Compilation, case: &Case) -> Result<Failing> {
        let Some(witness) = &failing.witness else { return Ok(failing.clone()) };
        let first =
            Dump { pass: String::new(), text: failing.finding.program.clone(), function: Some(case.function.clone()) };
        let mut dumps = vec![first];
        let printed = self.ask(compilation, &["-print-changed=quiet", "-print-module-scope"], &dumps[0].text)?;
        dumps.extend(read_dumps(&printed.diagnostics, &case.function.name));
        let steps =
            || dumps.windows(2).filter_map(|pair| Some((pair, pair[0].function.as_ref()?, pair[1].function.as_ref()?)));
        // The known input goes first, so that the pass is the one that made this failure.
        let mut wrong = steps().find_map(|(pair, before, after)| {
            Some((pair, explain(before, after, &case.input, &witness.options).ok()??))
        });
        let mut proved = 0;
        for (pair, before, after) in steps().take(if wrong.is_some() { 0 } else { usize::MAX }) {
            match verifier::verify(before, after, &witness.options, &self.settings.budget).verdict {
                verifier::Verdict::Proved => proved += 1,
                verifier::Verdict::Refuted(found) => {
                    wrong = Some((pair, *found));
                    break;
                }
                _ => {}
            }
        }
        let Some(([before, after], found)) = wrong else {
            let last = dumps.last().and_then(|dump| dump.function.as_ref()).map(ll::print_instructions);
            let is_whole = proved + 1 == dumps.len() && last == witness.after.as_ref().map(ll::print_instructions);
            return Ok(failing.clone().noting(if is_whole { Note::OnlyAllSteps } else { Note::UndecidedSteps }));
        };
        let (name, [function, made]) = (self.pass_name(compilation, &after.pass, &dumps[0].text)?, found.functions);
        let compiler = compilation.checker.compiler();
        let (case, mut alone) = (Case { function: function.clone(), input: found.input.clone() }, None);
        for pass in name.as_ref().map_or(Ok(Vec::new()), |name| self.spellings(compilation, name))? {
            let command = [compiler.command_without(&PIPELINE_FLAGS), vec![format!("-passes={pass}")]].concat();
            let Some(single) = unless_refused(self.under(failing, compilation, &command))? else { continue };
            alone = single.examine(&before.text, &case)?.filter(|alone| alone.witness.is_some());
            if alone.is_some() {
                break;
            }
        }
        let narrow = alone.map(|alone| failing.becomes(alone)).unwrap_or_else(|| {
            let (output, place) = (ll::print(&[&made], compiler.release()), Some(found.mismatch.place));
            let witness = Witness {
                before: function,
                after: Some(made),
                output,
                input: found.input,
                place,
                options: witness.options.clone(),
            };
            Failing { witness: Some(witness), ..failing.clone() }.noting(Note::OnlyInPipeline)
        });
        Ok(Failing { culprit: name.or(Some(after.pass.clone())), pass_class: Some(after.pass.clone()), ..narrow })
    }

    /// Runs the passes of `-run-pass` one at a time.
    fn first_wrong_mir_pass(&self, failing: &Failing, compilation: &Compilation, case: &Case) -> Result<Failing> {
        let compiler = compilation.checker.compiler();
        let lists = compiler.flags().filter(|(name, _)| *name == "run-pass").filter_map(|(_, list)| list);
        let passes: Vec<&str> = lists.flat_map(|list| list.split(',')).collect();
        if let [only] = passes[..] {
            return Ok(Failing { culprit: Some(only.into()), ..failing.clone() });
        }
        let (mut text, mut proved) = (failing.finding.program.clone(), 0);
        for pass in &passes {
            let command = [compiler.command_without(&["run-pass"]), vec![format!("-run-pass={pass}")]].concat();
            let alone = self.under(failing, compilation, &command)?;
            let Some((batch, index, checked)) = unless_refused(alone.check(&text, case))? else { break };
            if let Some(wrong) = crate::failing::compiled::failure_in(&alone.checker, &batch, index, &checked) {
                return Ok(Failing { culprit: Some((*pass).into()), ..failing.becomes(wrong) });
            }
            proved += usize::from(matches!(checked.worst().verdict, Verdict::Proved));
            let Some(output) = alone.checker.compiler().output(&["-x", "mir"], &text)? else { break };
            text = output;
        }
        Ok(failing.clone().noting(if proved == passes.len() { Note::OnlyAllSteps } else { Note::UndecidedSteps }))
    }
}

/// What to say of GlobalISel's stages before the one that is blamed. The last is compared with the IR.
pub(crate) fn note_on_stages(failing: &Failing) -> Result<Option<Note>> {
    let (Maker::Compiler(compilation), Some(case)) = (&failing.maker, &failing.case) else { return Ok(None) };
    if !compilation.uses_global_isel() || failing.witness.is_none() {
        return Ok(None);
    }
    let Some((batch, index, checked)) = unless_refused(compilation.check(&failing.finding.program, case))? else {
        return Ok(None);
    };
    let earlier =
        &checked.steps[..checked.steps.iter().position(|step| std::ptr::eq(step, checked.worst())).unwrap_or(0)];
    let is_last = earlier.len() + 1 == checked.steps.len();
    Ok(match earlier.iter().all(|step| matches!(step.verdict, Verdict::Proved)) {
        true => (is_last && batch.last_step_refines(index)).then_some(Note::OnlyAllSteps),
        false => Some(Note::UndecidedStages),
    })
}

fn read_dumps<'t>(printed: &'t str, name: &'t str) -> impl Iterator<Item = Dump> + 't {
    crate::passes::dumps(printed).map(move |(pass, text)| {
        let function = ll::read(text).ok().and_then(|module| module.find(name)?.function.clone().ok());
        Dump { pass: pass.into(), text: text.into(), function }
    })
}

impl Witness {
    /// The selected instruction that makes the wrong bits: what follows it only moves them to the result.
    pub(crate) fn wrong_instruction(&self) -> Option<String> {
        use Op::*;
        let after = self.after.as_ref().filter(|after| after.dialect == Dialect::Machine)?;
        let line = match self.place.as_ref()? {
            Place::Line(line) => *line,
            Place::Event { .. } => return None,
            Place::Byte { .. } => after.body.iter().rev().find(|inst| inst.op.writes_memory())?.line,
            Place::Lane { output, lane } => {
                let run = run(after, &self.input, &self.options).ok()?;
                let wrong = run.results.get(*output)?.get(*lane)?.bits.clone();
                let holds = |bits: &Bits, wrong: &Bits| {
                    let step = wrong.width().min(32);
                    let pieces = |bits: &Bits| {
                        (0..bits.width() / step).map(|piece| bits.extract(piece * step, step)).collect::<Vec<_>>()
                    };
                    pieces(bits).iter().any(|piece| pieces(wrong).contains(piece))
                };
                let carrier = |operand: &Operand| {
                    let Operand::Inst(index) = operand else { return None };
                    let mut lanes = run.values[*index].iter().map(|lane| lane.bits.as_ref().zip(wrong.as_ref()));
                    lanes.any(|pair| pair.is_none_or(|(bits, wrong)| holds(bits, wrong))).then_some(*index)
                };
                let Operand::Inst(last) = after.results.get(*output)?.value else { return None };
                let source = |index: &usize| {
                    let inst = &after.body[*index];
                    let moves = matches!(
                        inst.op,
                        Copy | Bitcast | Freeze | Trunc | ZExt | AnyExt | Or | And | Shl | LShr | BytePermute
                    ) || crate::lanes::moves_lanes(inst.op);
                    inst.args.iter().filter(|_| moves).find_map(carrier)
                };
                let way: Vec<usize> = std::iter::successors(Some(last), source).collect();
                let is_real = |index: &&usize| {
                    self.output_line(after.body[**index].line).is_some_and(|text| !text.contains("COPY"))
                };
                after.body[*way.iter().rev().find(is_real)?].line
            }
        };
        self.output_line(line)?.split(", implicit").next().map(String::from)
    }

    /// The text of a line of the compiler's output, of which `output` is a part.
    fn output_line(&self, line: u32) -> Option<&str> {
        let lines = self.output.lines().skip_while(|text| !text.starts_with("name:"));
        lines.map(str::trim).nth(line.checked_sub(self.after.as_ref()?.at.line).filter(|below| *below > 0)? as usize)
    }
}
