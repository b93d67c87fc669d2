//! What the comments of a file say about how it fails, where it is no finding of laneproof's own format.

use laneproof_campaign::{Error, Finding, Result, comment, comment_field};
use laneproof_interp::Input;
use laneproof_ir::{Function, ll};
use std::path::Path;

const OLDEST_RELEASE: u32 = 13;

pub(crate) enum Header {
    /// A cargo-fuzz target wrote it, as a pair under the command that verifies it.
    Fuzzed(Box<Finding>),
    /// A `run:` line names a compiler. These are the commands that it may mean, the likeliest first.
    Run(Vec<Vec<String>>),
    /// A lit test of a compiler, whose `RUN:` lines are shell.
    CompilerTest {
        has_flags: bool,
    },
    /// A lit test of laneproof's combines.
    CombinesTest,
    Silent,
}

/// The values of the comment lines `key: value`.
pub(crate) fn values<'t>(text: &'t str, key: &'t str) -> impl Iterator<Item = &'t str> {
    text.lines().filter_map(comment_field).filter(move |(own, _)| *own == key).map(|(_, value)| value)
}

/// The input that `finding` states, if it fits `function`.
pub(crate) fn hints(finding: &Finding, function: &Function) -> Vec<Input> {
    Input::from_arguments(function, &finding.input).into_iter().collect()
}

/// `opt` or `llc`, if that is the program's name but for a version.
pub(crate) fn tool_name(program: &str) -> Option<&str> {
    let name = Path::new(program.trim_end_matches(|c: char| c.is_ascii_digit() || "-.".contains(c))).file_name()?;
    name.to_str().filter(|name| ["opt", "llc"].contains(name))
}

impl Header {
    pub fn of(text: &str) -> Result<Header> {
        let comments = || text.lines().filter_map(comment);
        if let Some(flags) = comments().find_map(|line| line.strip_prefix("laneproof verify FILE")) {
            let target = match flags.split_whitespace().collect::<Vec<_>>()[..] {
                [] => "",
                ["--target", target] => target,
                _ => return Err(Error::Usage(format!("its command has flags that triage cannot follow:{flags}"))),
            };
            let blamed = comments().find_map(|line| line.strip_prefix('`')?.trim_end().strip_suffix("` is wrong"));
            let mut finding = Finding::of(text);
            (finding.target, finding.stage) = (target.into(), blamed.unwrap_or_default().into());
            finding.rules = values(text, "rules").collect::<Vec<_>>().join("\n");
            return Ok(Header::Fuzzed(Box::new(finding)));
        }
        if let Some(line) = values(text, "run").next() {
            let command = shlex::split(line).filter(|command| !command.is_empty());
            let command = command.ok_or(Error::Usage("its `run:` line is empty, or has an open quote".into()))?;
            return Ok(Header::Run(commands(text, &command)));
        }
        let words = || values(text, "RUN").flat_map(str::split_whitespace);
        Ok(if words().any(|word| tool_name(word).is_some()) {
            Header::CompilerTest { has_flags: words().any(|word| word.starts_with('-')) }
        } else if words().any(|word| word == "laneproof") {
            Header::CombinesTest
        } else {
            Header::Silent
        })
    }
}

/// A bare `opt` or `llc` stands for a release that the file says has the bug, and for any if it names none.
fn commands(text: &str, command: &[String]) -> Vec<Vec<String>> {
    let program = command[0].as_str();
    if tool_name(program) != Some(program) {
        return vec![command.into()];
    }
    let listed =
        values(text, "wrong-on").chain(values(text, "crashes-on")).flat_map(|list| list.split([' ', '\t', ',']));
    let mut releases: Vec<u32> = listed.filter_map(|word| word.parse().ok()).collect();
    let any = releases.is_empty().then(|| program.to_owned());
    releases.extend((OLDEST_RELEASE..=ll::NEWEST_RELEASE).filter(|_| any.is_some()));
    releases.sort_unstable();
    let programs = any.into_iter().chain(releases.iter().rev().map(|release| format!("{program}-{release}")));
    programs.map(|program| [&[program], &command[1..]].concat()).collect()
}
