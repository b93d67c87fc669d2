//! Runs machine code on many inputs, at each vector length, and asks the interpreter whether the language allows what
//! it does.

use super::draws::Draws;
use super::session::{Session, Tally};
use super::task::Code;
use super::{Checker, Verdict};
use crate::error::Result;
use crate::native::{self, Edge, Fault, Model, Program, Style, Toolchain};
use crate::process;
use laneproof_interp::{Class, Input, Options};
use laneproof_verifier::Coverage;
use std::time::Instant;

/// After this many failing inputs, the search for a graver one ends.
const ENOUGH_FAILURES: usize = 16;

pub(super) struct Execution<'a> {
    pub checker: &'a Checker,
    pub options: &'a Options,
    pub code: &'a Code,
    pub row: usize,
    /// What the code is compared with.
    pub model: &'a Model,
}

impl<'a> Execution<'a> {
    pub fn new(checker: &'a Checker, options: &'a Options, code: &'a Code, row: usize) -> Self {
        let model = code.models[row].as_ref().expect("only a function that can run has this work");
        Execution { checker, options, code, row, model }
    }

    pub fn toolchain(&self) -> Toolchain<'a> {
        Toolchain::new(self.code.machine, &self.checker.compiler, &self.code.triple).expect("its code was built")
    }

    pub fn session(&self, vscale: Option<u32>) -> laneproof_ir::Result<Session<'a>> {
        Session::new(self.code.machine, self.row, self.model, self.options, vscale)
    }

    /// The lengths at which it runs; `None` alone if it has no scalable vectors.
    pub fn lengths(&self) -> Vec<Option<u32>> {
        let vscales = native::vscales(&self.toolchain(), &self.model.function).unwrap_or_default();
        if vscales.is_empty() { vec![None] } else { vscales.into_iter().map(Some).collect() }
    }

    /// Sets `covered` if it is tested at some vector lengths.
    pub fn check(&self, hints: &[Input], notes: &mut Vec<String>, covered: &mut Option<Coverage>) -> Result<Verdict> {
        notes.extend(self.toolchain().note().map(String::from));
        let (mut lengths, mut coverage) = (self.lengths(), Coverage::default());
        lengths.sort_by_key(|length| !hints.iter().any(|hint| hint.vscale == *length));
        for vscale in lengths.iter().copied() {
            let mut session = match self.session(vscale) {
                Ok(session) => session,
                // Its vectors have grown past the limit on lanes.
                Err(_) if coverage.vscale.len() >= 2 => break,
                Err(error) => return Ok(Verdict::Unsupported(error.message)),
            };
            let mut own = session.oracle.contested().into_iter().map(|point| self.options.note_on(point)).collect();
            let verdict = self.confirmed(&mut session, hints, lengths.len(), &mut own)?;
            notes.extend(own.into_iter().filter(|note| !notes.contains(note)).collect::<Vec<_>>());
            let Verdict::Tested(inputs) = verdict else { return Ok(verdict) };
            coverage.inputs += inputs;
            coverage.vscale.extend(vscale);
        }
        notes.extend(self.model.replaced.iter().map(|name| format!("a stand-in ran in the place of @{name}")));
        let mut insts = native::reached(&self.model.function).into_iter().flat_map(|function| &function.body);
        let is_partial = |name: &&_| self.code.program.stubs.iter().any(|stub| stub.is_partial && stub.name == **name);
        let partial = insts.find_map(|inst| inst.symbol.as_ref().filter(is_partial));
        notes.extend(partial.map(|name| format!("not all variable arguments of @{name} were compared")));
        coverage.vscale.sort_unstable();
        let inputs = coverage.inputs;
        *covered = (!coverage.vscale.is_empty()).then_some(coverage);
        Ok(Verdict::Tested(inputs))
    }

    /// One length gets its part of the inputs and of the time.
    fn confirmed(
        &self,
        session: &mut Session,
        hints: &[Input],
        parts: usize,
        notes: &mut Vec<String>,
    ) -> Result<Verdict> {
        let verdict = self.search(session, &self.code.program, hints, parts, notes)?;
        let Verdict::Refuted(failure) = &verdict else { return Ok(verdict) };
        // A caller only moves bits, so its mistakes do not look like these.
        if matches!(failure.class, Class::ZeroSign | Class::Denormal) {
            return Ok(verdict);
        }
        // The compiler built the caller too. A failure is the function's only if it shows with another caller.
        let mut functions = vec![None; self.row];
        functions.push(Some(&self.model.function));
        let Ok(other) = self.checker.linker.link(&self.toolchain(), &self.code.unit, &functions, Style::Careful)?
        else {
            notes.push("no second caller could be built to confirm it".into());
            return Ok(verdict);
        };
        if session.miss_on(&other, &failure.input)?.is_some() {
            return Ok(verdict);
        }
        notes.push("it failed under a caller that was built at -O0, and was run again under another".into());
        self.search(session, &other, hints, parts, notes)
    }

    fn search(
        &self,
        session: &mut Session,
        program: &Program,
        hints: &[Input],
        parts: usize,
        notes: &mut Vec<String>,
    ) -> Result<Verdict> {
        let mut tally = Tally::default();
        for hint in hints {
            session.round(program, session.at_both_edges(hint), &mut tally)?;
            if !tally.misses.is_empty() {
                return self.conclude(session, program, tally, notes);
            }
        }
        let (start, settings, function) = (Instant::now(), &self.checker.settings, session.function.clone());
        let mut draws = Draws::new(&function, &session.plain, settings.inputs.div_ceil(parts));
        let (cpu_at_start, time) = (process::thread_cpu_time(), settings.budget.timeout / parts as u32);
        while draws.drawn < draws.wanted && !is_conclusive(&tally) {
            // Each length needs one input that agrees, however short its share of the time.
            if draws.drawn > 0 && start.elapsed() > if tally.agreed > 0 { time } else { settings.budget.timeout } {
                notes.push(match function.vscale {
                    Some(_) => "time ran out before all inputs were tried".into(),
                    None => format!("time ran out after {} of {} inputs", draws.drawn, draws.wanted),
                });
                break;
            }
            if tally.agreed > 0
                && settings.patience.is_some_and(|most| process::thread_cpu_time() - cpu_at_start > most)
            {
                break;
            }
            let inputs = match draws.round(&session.oracle) {
                Ok(inputs) => inputs,
                Err(error) => return Ok(Verdict::Unsupported(error.message)),
            };
            let edge = |index| if index % 4 == 3 { Edge::Lower } else { Edge::Upper };
            let placed = inputs.into_iter().enumerate().filter_map(|(index, input)| session.place(input, edge(index)));
            session.round(program, placed.collect(), &mut tally)?;
        }
        self.conclude(session, program, tally, notes)
    }

    fn conclude(
        &self,
        session: &mut Session,
        program: &Program,
        mut tally: Tally,
        notes: &mut Vec<String>,
    ) -> Result<Verdict> {
        tally.misses.sort_by_key(|miss| miss.class);
        let mut open_question = None;
        for miss in tally.misses.iter().take(ENOUGH_FAILURES) {
            if let Some(own) = session.open_question_about(miss) {
                open_question = open_question.or(Some(own));
                continue;
            }
            let simple = session.simplified(program, miss.clone())?;
            for input in [&simple.input, &miss.input] {
                program.restart();
                if let Some(miss) =
                    session.miss_on(program, input)?.filter(|miss| session.open_question_about(miss).is_none())
                {
                    return Ok(session.refuted(miss));
                }
            }
        }
        notes.extend(
            (tally.undecided > 0).then(|| format!("the interpreter could not decide {} more inputs", tally.undecided)),
        );
        Ok(match (tally.misses.first(), open_question, tally.lacking) {
            (Some(miss), Some(open_question), _) => {
                Verdict::Unknown(format!("a failure ({}) that may rest on {open_question}", miss.class.name()))
            }
            (Some(miss), None, _) => {
                Verdict::Unknown(format!("a failure ({}) that does not repeat in a new process", miss.class.name()))
            }
            (.., Some(Fault::Illegal)) => {
                let features = native::lacking(&self.toolchain(), &session.function)?;
                let named = if features.is_empty() { String::new() } else { format!(" ({})", features.join(", ")) };
                Verdict::Unsupported(match self.code.machine.host {
                    Some(_) => format!("{}{named}", Fault::Illegal),
                    None => format!("an instruction that {} cannot run", self.code.machine.emulator.program),
                })
            }
            (.., Some(lacking)) => Verdict::Unsupported(lacking.to_string()),
            _ if tally.agreed > 0 => Verdict::Tested(tally.agreed),
            _ if tally.undecided > 0 => Verdict::Unknown("the interpreter could decide no input".into()),
            _ => Verdict::Unknown("no input was found on which the function ends and is defined".into()),
        })
    }
}

fn is_conclusive(tally: &Tally) -> bool {
    tally.lacking.is_some()
        || tally.misses.len() >= ENOUGH_FAILURES
        || tally.misses.iter().any(|miss| miss.class <= Class::WrongValue)
}
