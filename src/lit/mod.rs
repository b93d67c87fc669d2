//! Finds in a test of LLVM's the calls of `opt` and `llc` that its RUN lines ask for. A test is nobody's script here:
//! no line is run as it stands, and a call is built anew from the flags that are allowed.

mod conditions;
mod flags;
mod script;
mod shell;
mod tools;

use conditions::Features;
use script::Script;
use shell::Command;
pub use tools::Tools;

/// The file under test.
const FILE: &str = "%s";

/// A call of a tool that is to be checked.
#[derive(Clone, PartialEq)]
pub struct Call {
    /// The calls of `opt` that the file goes through first.
    pub feeders: Vec<Vec<String>>,
    pub command: Vec<String>,
}

/// Why a command gives no call.
pub enum Refusal {
    /// It checks nothing of ours, for this reason.
    Skipped(String),
    /// It is wrong, and would fail under `lit` too.
    Mistake(String),
}

fn skipped<T>(reason: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal::Skipped(reason.into()))
}

/// What each RUN line of `text` asks for, with the number of its first line. No call comes twice.
pub fn calls(text: &str, tools: &Tools) -> Vec<(usize, Result<Call, Refusal>)> {
    let mistake = |(line, message)| vec![(line, Err(Refusal::Mistake(message)))];
    let script = match Script::read(text) {
        Ok(script) => script,
        Err(wrong) => return mistake(wrong),
    };
    let features = Features::of(tools);
    let unmet = match features.unmet(&script.conditions) {
        Ok(unmet) => unmet,
        Err(wrong) => return mistake(wrong),
    };
    let mut all: Vec<(usize, Result<Call, Refusal>)> = Vec::new();
    for (line, run) in &script.runs {
        let pipelines = features.resolved(run).and_then(|run| shell::pipelines(&run)).map_err(Refusal::Mistake);
        let found = match (&unmet, pipelines) {
            (Some(condition), _) => vec![skipped(condition)],
            (None, Ok(pipelines)) => of_line(&pipelines, tools),
            (None, Err(mistake)) => vec![Err(mistake)],
        };
        for call in found {
            let is_known = |call: &Call| all.iter().any(|(_, known)| known.as_ref().is_ok_and(|known| known == call));
            let call =
                call.and_then(|call| if is_known(&call) { skipped("the call of an earlier line") } else { Ok(call) });
            all.push((*line, call));
        }
    }
    all
}

/// A line is skipped only if none of its pipelines is of use.
fn of_line(pipelines: &[Vec<Command>], tools: &Tools) -> Vec<Result<Call, Refusal>> {
    let (skips, mut rest): (Vec<_>, Vec<_>) = pipelines
        .iter()
        .flat_map(|pipeline| of_pipeline(pipeline, tools))
        .partition(|call| matches!(call, Err(Refusal::Skipped(_))));
    if rest.is_empty() {
        rest.push(skips.into_iter().next().unwrap_or(skipped("an empty line")));
    }
    rest
}

/// The calls at the start of a pipeline, and what ends them.
fn of_pipeline(pipeline: &[Command], tools: &Tools) -> Vec<Result<Call, Refusal>> {
    let (mut calls, mut feeders) = (Vec::new(), Vec::new());
    for (position, command) in pipeline.iter().enumerate() {
        let Some((program, words)) = command.words.split_first() else { break };
        let check_input = |operands: &[String]| {
            let mut inputs = operands.iter().chain(&command.input).filter(|word| *word != "-");
            match (inputs.next().map(String::as_str), inputs.next(), position) {
                (Some(FILE), None, _) | (None, _, 1..) => Ok(()),
                _ => skipped("an input other than the file"),
            }
        };
        let call = match program.as_str() {
            // The tools read text as they do bitcode.
            "cat" | "llvm-as" | "llvm-dis" => {
                let named: Vec<String> = words.iter().filter(|word| !word.starts_with('-')).cloned().collect();
                match check_input(&named) {
                    Ok(()) if position + 1 < pipeline.len() => continue,
                    other => other.and_then(|()| skipped(format!("the tool {program}"))),
                }
            }
            "opt" | "llc" => tools.get(program).and_then(|tool| {
                let allowed = flags::allowed(tool, words)?;
                check_input(&allowed.operands)?;
                if allowed.operands.iter().chain(&command.input).any(|word| word == FILE) {
                    feeders.clear();
                }
                Ok(Call { feeders: feeders.clone(), command: [vec![tool.path.clone()], allowed.flags].concat() })
            }),
            "not" => skipped("`not`, which expects a failure"),
            _ => skipped(format!("the tool {program}")),
        };
        let goes_on = call.is_ok() && program == "opt" && !command.has_output_file;
        feeders.extend(call.iter().map(|call| call.command.clone()));
        calls.push(call);
        if !goes_on {
            break;
        }
    }
    calls
}

/// The compiler of a RUN line that was pasted, word by word or in quotes: without its input and what follows it.
pub fn pasted(words: &[String]) -> Result<Vec<String>, String> {
    let words = match words {
        [line] if line.contains(char::is_whitespace) && !std::path::Path::new(line).exists() => {
            let line = line.split_once("RUN:").map_or(line.as_str(), |(_, line)| line);
            shell::pipelines(line)?.into_iter().flatten().next().map(|command| command.words).unwrap_or_default()
        }
        words => words.to_vec(),
    };
    let is_past = |word: &String| ["|", "&&", ";", "2>&1"].contains(&word.as_str()) || word.starts_with('>');
    let own = words.into_iter().skip_while(|word| ["RUN:", ";"].contains(&word.as_str())).take_while(|it| !is_past(it));
    Ok(own.filter(|word| ![FILE, "<", "<%s"].contains(&word.as_str())).collect())
}
