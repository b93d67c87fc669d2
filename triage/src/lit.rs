//! Regression tests for lit. Each fails while the bug is there.

use crate::reduce::Case;
use crate::{Failing, Maker};
use laneproof_campaign::{Compiler, Language, Result, Tool, shell_words};
use laneproof_ir::ll;

/// The lines of the first machine function's body.
pub(crate) fn mir_body(text: &str) -> Option<Vec<&str>> {
    // A block of IR, or a symbol of assembly, may be named `body` too.
    let mut lines = text.lines();
    lines.find(|line| line.strip_prefix("body:").is_some_and(|rest| rest.trim_start().starts_with('|')))?;
    Some(
        lines
            .take_while(|line| line.is_empty() || line.starts_with(' '))
            .filter(|line| !line.trim().is_empty())
            .collect(),
    )
}

/// The lines of the function in what the finding's command prints; none if it crashes.
pub(crate) fn made_of(failing: &Failing) -> Result<Vec<String>> {
    let (Maker::Compiler(compilation), Some(case), Some(_)) = (&failing.maker, &failing.case, &failing.witness) else {
        return Ok(Vec::new());
    };
    code(compilation.checker.compiler(), &failing.finding.program, case)
}

/// The lines of the function of `case` in what `compiler` prints for `program`.
pub(crate) fn code(compiler: &Compiler, program: &str, case: &Case) -> Result<Vec<String>> {
    let flags: &[&str] = match (compiler.tool(), Language::of(program)) {
        (Tool::Opt, _) => &["-S"],
        (_, Language::Mir) => &["-x", "mir"],
        _ => &[],
    };
    let text = compiler.output(flags, program)?.unwrap_or_default();
    // Assembly has its own way to quote a name, which the symbol's type shows.
    let mut symbols =
        text.lines().filter_map(|line| line.trim().strip_prefix(".type")?.trim().strip_suffix("function"));
    let index = crate::failing::compiled::position(program, &case.function.name);
    let symbol = symbols.nth(index).map(|symbol| symbol.trim_end_matches(['@', '%']).trim_end_matches(','));
    let is_label =
        |line: &str| line.strip_prefix(symbol.unwrap_or(&case.function.name)).is_some_and(|rest| rest.starts_with(':'));
    let of_ir = || {
        let module = ll::read(&text).ok().filter(|_| compiler.tool() == Tool::Opt)?;
        Some(text[module.find(&case.function.name)?.span.clone()].lines().filter(|line| !line.is_empty()).collect())
    };
    let lines = mir_body(&text).or_else(of_ir).unwrap_or_else(|| {
        let lines = text.lines().skip_while(|line| !is_label(line));
        lines.take_while(|line| !line.starts_with(".Lfunc_end") && !line.is_empty()).collect()
    });
    Ok(lines.into_iter().map(String::from).collect())
}

/// A test of `function`, of which the compiler has `made` these lines.
pub(crate) fn test(failing: &Failing, function: &str, made: &[String]) -> String {
    let finding = &failing.finding;
    let mut lines = Vec::new();
    match &failing.maker {
        Maker::Combines(_) | Maker::Absent => {
            let rules = if finding.rules.is_empty() { "" } else { " --rules %S/rule.opt" };
            let target =
                if finding.target.is_empty() { String::new() } else { format!(" --target {}", finding.target) };
            lines.push(format!("RUN: laneproof triage %s{rules}{target} --out %t"));
        }
        Maker::Compiler(compilation) => {
            let compiler = compilation.checker.compiler();
            // lit finds the tool of the build under test by its bare name, and reads `%` itself.
            let flags = shell_words(&compiler.flag_words()).replace('%', "%%").replace('\n', " ");
            let run = match compiler.tool() {
                Tool::Opt => format!("RUN: opt {flags} -S %s"),
                Tool::Llc => format!("RUN: llc {flags} %s"),
            };
            if finding.is_crash() {
                lines.push(format!("{run} -o /dev/null"));
            } else {
                lines.push(format!("{run} -o - | not FileCheck %s --check-prefix=WRONG"));
                lines.extend(
                    ["", "This is the wrong code. After the fix, pipe to plain FileCheck and generate the checks."]
                        .map(String::from),
                );
                lines.extend(made.iter().enumerate().map(|(index, line)| check(index, line, made)));
            }
        }
    }
    if !finding.is_crash() {
        let outcome = format!(
            "On {}: expected {}, obtained {}.",
            shell_words(&finding.input),
            finding.expected,
            finding.obtained
        );
        lines.extend([String::new(), outcome.replace(['\n', '\r'], " ")]);
    }
    let marker = finding.language().comment_marker();
    lines.iter().map(|line| format!("{marker} {line}").trim_end().to_owned() + "\n").collect::<String>()
        + "\n"
        + function
}

fn check(index: usize, line: &str, made: &[String]) -> String {
    // There is an empty line before a block, and in MIR after its successors and live registers.
    let starts_block = line.trim_start().starts_with("bb.") || !line.starts_with([' ', '\t', '}']);
    let ends_head = |line: &str| ["liveins:", "successors:"].iter().any(|key| line.trim().starts_with(key));
    let follows = index > 0 && !starts_block && !ends_head(&made[index - 1]);
    let literal = if line.contains("[[") || line.contains("{{") { "{LITERAL}" } else { "" };
    format!(
        "WRONG{}{literal}: {}",
        if follows { "-NEXT" } else { "" },
        line.split_whitespace().collect::<Vec<_>>().join(" ")
    )
}
