//! Chooses the compiler that a file is replayed with, and replays it.

use crate::failing::compiled::failure_in;
use crate::header::{hints, tool_name};
use crate::outcome::NAME_ONE;
use crate::{Replay, Standing, Triage};
use laneproof_campaign::{Checker, Compiler, Error, Finding, Result, Step, Tool, Verdict, read_module};
use laneproof_ir::Target;
use std::path::Path;
use std::sync::Arc;

/// A finding may come from anywhere, so outside a campaign's folder its command is run only if that is plain LLVM.
fn may_run(path: &Path, command: &[String]) -> bool {
    let is_plain = tool_name(&command[0]).is_some()
        && !command.iter().any(|word| word.starts_with('@') || word.trim_start_matches('-').starts_with("load"));
    is_plain
        || path.canonicalize().ok().and_then(|path| Some(path.ancestors().nth(2)?.join("campaign.json").is_file()))
            == Some(true)
}

impl Triage {
    /// Whether the user's compiler comes with flags.
    pub(crate) fn has_flags(&self) -> bool {
        self.compiler.iter().any(|word| word.starts_with(['-', '@']))
    }

    /// A file that names its compiler as one of `commands`. The user's wins, and takes the file's flags if it has none.
    pub(crate) fn replay_named(&self, path: &Path, commands: &[Vec<String>], finding: &Finding) -> Result<Replay> {
        let (stated, is_trusted) = (&commands[0], may_run(path, &commands[0]));
        let lacking = |reason: String| Ok(Replay::refusing(path, Standing::NoCompiler, reason));
        if !self.compiler.is_empty() {
            let flags = stated.iter().skip_while(|word| !word.starts_with('-'));
            if self.has_flags() || flags.clone().next().is_none() {
                return self.replay_compiled(path, &self.compiler, finding);
            }
            let given = if self.checker(&self.compiler, &[])?.compiler().tool() == Tool::Opt { "opt" } else { "llc" };
            if !is_trusted || tool_name(&stated[0]).is_some_and(|tool| tool != given) {
                return lacking(format!("its flags are not for a plain {given}: {NAME_ONE}, with flags"));
            }
            return self.replay_compiled(
                path,
                &self.compiler.iter().chain(flags).cloned().collect::<Vec<_>>(),
                finding,
            );
        }
        if !is_trusted {
            return Err(Error::Usage(format!("its command is no plain opt or llc: {NAME_ONE}")));
        }
        let mut first_trouble = None;
        for command in commands {
            match self.checker(command, &[]) {
                Err(Error::Usage(trouble)) => first_trouble = first_trouble.or(Some(trouble)),
                checker => return checker.and_then(|_| self.replay_compiled(path, command, finding)),
            }
        }
        lacking(first_trouble.unwrap_or_default())
    }

    pub(crate) fn replay_compiled(&self, path: &Path, command: &[String], finding: &Finding) -> Result<Replay> {
        let checker = self.checker_for(command, &finding.readings, &finding.program)?;
        let replay = replay_under(&checker, finding)?;
        if !finding.needs_baseline() || replay.undecided.is_empty() {
            return Ok(replay);
        }
        let program = finding.baseline.split(" (").next().unwrap_or_default();
        let lacking = |why: &str| {
            let reason = format!("it is a compile error, which replays only with its baseline `{program}`: {why}");
            Ok(Replay::refusing(path, Standing::NoCompiler, reason))
        };
        if !Compiler::words_of(program).is_ok_and(|words| may_run(path, &words)) {
            return lacking("that is no plain opt or llc, so it is run only from the campaign's folder");
        }
        match Checker::new(checker.compiler().clone(), self.settings.clone()).with_baseline(program) {
            Err(Error::Usage(trouble)) => lacking(&trouble),
            checker => replay_under(&Arc::new(checker?), finding),
        }
    }
}

fn replay_under(checker: &Arc<Checker>, finding: &Finding) -> Result<Replay> {
    let (batch, mut replay) = (checker.compile(&finding.program)?, Replay::default());
    if batch.is_empty() {
        return Err(Error::Usage("it holds no function".into()));
    }
    for index in 0..batch.len() {
        let hints = batch.function(index).map(|function| hints(finding, &function)).unwrap_or_default();
        let checked = match batch.check(index, &hints) {
            Err(Error::Text(error)) if batch.len() > 1 => {
                let name = read_module(&finding.program)?.definitions.swap_remove(index).name;
                replay.add(&name, Err(error.to_string()));
                continue;
            }
            checked => checked?,
        };
        let (verdict, arch) = (&checked.worst().verdict, checked.target.map(Target::arch));
        let found_on = finding.target.split(':').next().filter(|arch| !arch.is_empty());
        let outcome = match verdict {
            Verdict::Refuted(_) | Verdict::Crashed(_) => Ok(failure_in(checker, &batch, index, &checked)),
            Verdict::Unknown(reason) | Verdict::Unsupported(reason) => Err(format!("{}: {reason}", verdict.name())),
            _ if found_on.is_some() && found_on != arch => {
                Err(format!("it was found on {}, and this command compiles for another target", finding.target))
            }
            Verdict::Tested(_) if hints.is_empty() && !finding.input.is_empty() => {
                Err("its `input` does not fit the function, and no other input fails".into())
            }
            Verdict::Proved | Verdict::Tested(_) => {
                checked.steps.iter().find_map(Step::missing_run).map_or(Ok(None), |note| Err(note.clone()))
            }
            _ => Err(verdict.name().into()),
        };
        replay.add(&checked.name, outcome);
    }
    Ok(replay)
}
