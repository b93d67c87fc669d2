//! `REQUIRES`, `UNSUPPORTED`, `XFAIL` and `%if`: expressions over the features of a build.

use super::Tools;
use super::script::{Condition, Mistake};
use std::iter::Peekable;

/// What holds wherever laneproof runs.
const ALWAYS: [&str; 7] =
    ["true", "system-linux", "default_triple", "object-emission", "shell", "native", "llvm-64-bits"];
/// The back ends that `llc --version` lists by another name.
const BACK_ENDS: [(&str, &str); 5] = [
    ("amdgpu", "amdgcn"),
    ("powerpc", "ppc64"),
    ("riscv", "riscv64"),
    ("webassembly", "wasm32"),
    ("loongarch", "loongarch64"),
];
const DEEPEST: usize = 64;

pub struct Features<'t> {
    /// What the tools say to `--version`.
    about: &'t str,
}

impl<'t> Features<'t> {
    pub fn of(tools: &'t Tools) -> Self {
        let tool = ["llc", "opt"].into_iter().find_map(|name| tools.get(name).ok());
        Features { about: tool.map_or("", |tool| &tool.about) }
    }

    fn has(&self, feature: &str) -> bool {
        let triple =
            self.about.lines().find_map(|line| line.trim().strip_prefix("Default target: ")).unwrap_or_default();
        if let Some(name) = feature.strip_suffix("-registered-target") {
            let listed = BACK_ENDS.iter().find(|(own, _)| *own == name).map_or(name, |(_, listed)| listed);
            return self.about.lines().any(|line| line.split_whitespace().take(2).eq([listed, "-"]));
        }
        match feature {
            "asserts" => self.about.contains("with assertions"),
            "x86_64-linux" => triple.starts_with("x86_64-"),
            _ => ALWAYS.contains(&feature) || matches(feature, &format!("target={triple}")),
        }
    }

    /// The first condition that keeps `lit` from expecting the test to pass.
    pub fn unmet(&self, conditions: &[(usize, Condition, String)]) -> Result<Option<String>, Mistake> {
        for (line, condition, list) in conditions {
            for expression in list.split(',').map(str::trim).filter(|it| !it.is_empty()) {
                let holds = expression == "*" || self.holds(expression).map_err(|message| (*line, message))?;
                match (condition, holds) {
                    (Condition::Requires, false) => return Ok(Some(format!("REQUIRES: {expression}"))),
                    (Condition::Unsupported, true) => return Ok(Some(format!("UNSUPPORTED: {expression}"))),
                    (Condition::ExpectedToFail, true) => return Ok(Some(format!("XFAIL: {expression}"))),
                    _ => {}
                }
            }
        }
        Ok(None)
    }

    /// `line` with each `%if CONDITION %{ ... %} %else %{ ... %}` decided, from the innermost on.
    pub fn resolved(&self, line: &str) -> Result<String, String> {
        let mut line = line.to_owned();
        while let Some((start, choice)) = line.rsplit_once("%if ") {
            let (condition, chosen, rest) = branch(choice)?;
            let (_, other, rest) = rest.trim_start().strip_prefix("%else").map_or(Ok(("", "", rest)), branch)?;
            line = format!("{start}{}{rest}", if self.holds(condition)? { chosen } else { other });
        }
        Ok(line)
    }

    fn holds(&self, expression: &str) -> Result<bool, String> {
        let mut tokens = tokens(expression).peekable();
        let value = self.any(&mut tokens, 0).filter(|_| tokens.next().is_none());
        value.ok_or_else(|| format!("`{}` is no condition", expression.trim()))
    }

    fn any<'e>(&self, tokens: &mut Peekable<impl Iterator<Item = &'e str>>, depth: usize) -> Option<bool> {
        let (mut any, mut all) = (false, self.one(tokens, depth)?);
        while let Some(joint) = tokens.next_if(|token| ["&&", "||"].contains(token)) {
            let next = self.one(tokens, depth)?;
            (any, all) = if joint == "&&" { (any, all && next) } else { (any || all, next) };
        }
        Some(any || all)
    }

    fn one<'e>(&self, tokens: &mut Peekable<impl Iterator<Item = &'e str>>, depth: usize) -> Option<bool> {
        match tokens.next().filter(|_| depth < DEEPEST)? {
            "!" => self.one(tokens, depth + 1).map(|value| !value),
            "(" => self.any(tokens, depth + 1).filter(|_| tokens.next() == Some(")")),
            ")" | "&&" | "||" | "&" | "|" => None,
            feature => Some(self.has(feature)),
        }
    }
}

/// What stands before `%{`, inside, and after `%}`.
fn branch(text: &str) -> Result<(&str, &str, &str), String> {
    let parts = text.split_once("%{").and_then(|(head, rest)| Some((head, rest.split_once("%}")?)));
    parts.map(|(head, (inside, rest))| (head, inside, rest)).ok_or_else(|| "`%if` needs `%{` and `%}`".into())
}

fn tokens(expression: &str) -> impl Iterator<Item = &str> {
    let mut rest = expression;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let mut length = 0;
        while let Some(c) = rest[length..].chars().next().filter(|c| !c.is_whitespace() && !"!()&|".contains(*c)) {
            let pattern = rest[length..].strip_prefix("{{").and_then(|inside| inside.find("}}"));
            length += pattern.map_or(c.len_utf8(), |inside| inside + 4);
        }
        let operator = if rest.starts_with("&&") || rest.starts_with("||") { 2 } else { 1 };
        let token;
        (token, rest) = rest.split_at_checked(if length == 0 { operator } else { length })?;
        Some(token)
    })
}

/// Whether `feature`, in which `{{...}}` is a regular expression, is all of `text`.
fn matches(feature: &str, text: &str) -> bool {
    let part = |part: &str| match part.split_once("}}") {
        Some((pattern, plain)) => format!("(?:{pattern}){}", regex_lite::escape(plain)),
        None => regex_lite::escape(part),
    };
    let pattern: String = feature.split("{{").map(part).collect();
    regex_lite::Regex::new(&format!("^{pattern}$")).is_ok_and(|pattern| pattern.is_match(text))
}
