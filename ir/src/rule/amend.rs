//! Changes to the conditions and flags of a rule. They are made in its text, so that what is checked is what is printed.

use super::file::{Parts, lines, without_name};
use super::lexer::{Kind, Token, spell};
use super::{Form, Rule};
use crate::{Flags, Position, Result};
use std::fmt;

/// What makes a rule apply less often.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Amendment {
    /// Each becomes a `Pre:` line.
    pub conditions: Vec<String>,
    /// One flag for the statement of the before side that defines that value.
    pub flags: Vec<(String, Flags)>,
    /// Only the [forms](Form) stay in which that variable has one of those values.
    pub only: Vec<(String, Vec<String>)>,
}

impl Amendment {
    /// The text of one rule with the conditions and flags added. Its comments and layout stay.
    pub fn applied_to(&self, text: &str) -> Result<String> {
        let lines = lines(text);
        let parts = Parts::of(without_name(&lines), Position::default())?;
        let line_of = |token: &Token| &lines[lines.partition_point(|line| line.number < token.at.line)];
        let first = line_of(&parts.before[0][0]);
        let indent = &first.text[..first.text.len() - first.text.trim_ascii_start().len()];
        let newline = ["\r\n", "\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");
        let conditions = self.conditions.iter().map(|condition| format!("{indent}Pre: {condition}{newline}"));
        let mut insertions = vec![(first.offset, conditions.collect::<String>())];
        for statement in &parts.before {
            let is_qualified = statement.get(3).is_some_and(|token| token.is(":"));
            let Some(operation) = statement.get(if is_qualified { 5 } else { 2 }) else { continue };
            let flags = self.flags.iter().filter(|(name, _)| statement[0].is(name) && statement[1].is("="));
            let end = line_of(operation).offset + operation.end().at.column as usize - 1;
            insertions.push((end, flags.map(|(_, flag)| format!(" {flag}")).collect()));
        }
        let mut amended = text.to_owned();
        insertions.iter().rev().for_each(|(offset, more)| amended.insert_str(*offset, more));
        Ok(amended)
    }
}

/// In words, on one line.
impl fmt::Display for Amendment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let only = self.only.iter().map(|(name, values)| format!("{name} in {{{}}}", values.join(", ")));
        let conditions = self.conditions.iter().map(|condition| format!("`{condition}`"));
        let flags = self.flags.iter().map(|(name, flag)| format!("{flag} on {name}"));
        f.write_str(&only.chain(conditions).chain(flags).collect::<Vec<_>>().join(" and "))
    }
}

/// The parts of a line of `Pre:` that `&&` joins, if nothing looser joins them too.
fn conjuncts<'l, 't>(line: &'l [Token<'t>]) -> Vec<&'l [Token<'t>]> {
    let line = &line[..line.len() - 1];
    let (mut depth, mut start, mut parts) = (0, 0, Vec::new());
    for (index, token) in line.iter().enumerate() {
        match &*token.text {
            "(" | "[" => depth += 1,
            ")" | "]" => depth -= 1,
            // A colon out here belongs to a `?` or to a list of lanes.
            "||" | "?" | ":" if depth == 0 => return vec![line],
            "&&" if depth == 0 => parts.push(&line[std::mem::replace(&mut start, index + 1)..index]),
            _ => {}
        }
    }
    parts.push(&line[start..]);
    parts
}

impl Rule {
    pub fn amended(&self, amendment: &Amendment) -> Result<Rule> {
        let is_allowed = |(name, value): &(String, String)| {
            amendment.only.iter().all(|(limited, values)| limited != name || values.contains(value))
        };
        let kept = self.forms.iter().filter(|form| form.values.iter().all(is_allowed));
        let amend = |form: &Form| Ok(Form { values: form.values.clone(), text: amendment.applied_to(&form.text)? });
        Rule::of_forms(&self.name, self.at, kept.map(amend).collect::<Result<_>>()?)
    }

    /// The conjuncts of its precondition, as written.
    pub fn conjuncts(&self) -> Vec<String> {
        let lines = lines(&self.forms[0].text);
        let conditions = Parts::of(&lines, self.at).map(|parts| parts.conditions).unwrap_or_default();
        conditions.iter().flat_map(|line| conjuncts(line)).map(spell).collect()
    }

    /// The rule without the [conjuncts](Rule::conjuncts) at these places.
    pub fn without_conjuncts(&self, dropped: &[usize]) -> Result<Rule> {
        let relax = |form: &Form| {
            let lines = lines(&form.text);
            let mut parts = Parts::of(&lines, self.at)?;
            let all = std::mem::take(&mut parts.conditions);
            let kept = all.iter().flat_map(|line| conjuncts(line)).enumerate().filter(|(at, _)| !dropped.contains(at));
            parts.conditions = kept.map(|(_, tokens)| tokens.to_vec()).collect();
            debug_assert!(parts.conditions.iter().flatten().all(|token| token.kind != Kind::End));
            Ok(Form { values: form.values.clone(), text: parts.text() })
        };
        Rule::of_forms(&self.name, self.at, self.forms.iter().map(relax).collect::<Result<_>>()?)
    }
}
