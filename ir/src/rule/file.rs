//! Splits a file into rules, and a rule into its parts.

use super::infer::infer;
use super::lexer::{self, Token, spell};
use super::parser::{Parser, joined};
use super::syntax::{Body, ExprKind, Statement};
use super::variables::{self, Binding, too_many_instances};
use super::{Form, Fuel, Instance, Rule, RuleDefinition};
use crate::{Error, ErrorKind, Position, Result, limits};

/// A line that is not blank, without its comment.
pub(super) struct Line<'t> {
    pub text: &'t str,
    pub number: u32,
    pub offset: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Header {
    Name,
    For,
    Pre,
}

impl Line<'_> {
    fn at(&self) -> Position {
        Position { line: self.number, column: (self.text.len() - self.text.trim_ascii_start().len()) as u32 + 1 }
    }

    /// Its keyword, and the bytes up to the end of the colon.
    fn header(&self) -> Option<(Header, usize)> {
        let (word, _) = self.text.split_once(':')?;
        let headers = [("Name", Header::Name), ("For", Header::For), ("Pre", Header::Pre)];
        headers.into_iter().find(|(name, _)| *name == word.trim_ascii()).map(|(_, header)| (header, word.len() + 1))
    }

    fn is_arrow(&self) -> bool {
        self.text.trim_ascii() == "=>"
    }
}

pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let mut offset = text.len() - text.trim_start_matches('\u{feff}').len();
    let all = crate::text::lines(&text[offset..]).zip(1..).map(|(whole, number)| {
        offset += whole.len();
        Line { text: whole.split(';').next().unwrap_or(whole).trim_ascii_end(), number, offset: offset - whole.len() }
    });
    all.filter(|line| !line.text.is_empty()).collect()
}

/// The lines of one rule, less the one that names it.
pub(super) fn without_name<'l, 't>(lines: &'l [Line<'t>]) -> &'l [Line<'t>] {
    &lines[usize::from(matches!(lines.first().and_then(Line::header), Some((Header::Name, _))))..]
}

impl Rule {
    /// One rule whose instances are those of all the forms that have any. Every place in it is `at`.
    pub fn of_forms(name: &str, at: Position, forms: Vec<Form>) -> Result<Rule> {
        let (mut rule, mut trouble) = (Rule { name: name.into(), at, forms: Vec::new(), instances: Vec::new() }, None);
        for form in forms {
            let mut lines = lines(&form.text);
            lines.iter_mut().for_each(|line| line.number = at.line);
            match Parts::of(&lines, at).and_then(|parts| parts.rule(name, &form.values)) {
                Ok(own) => {
                    rule.instances.extend(own.instances);
                    rule.forms.push(form);
                }
                Err(error) if error.kind == ErrorKind::Unsupported => return Err(error),
                Err(error) => _ = trouble.get_or_insert(error),
            }
            if rule.instances.len() > limits::RULE_INSTANCES {
                return Err(too_many_instances(at));
            }
        }
        // A counterexample in a byte is easier to believe than one in a bit.
        let narrow = |it: &Instance| it.values().iter().filter(|(_, value)| value == "i1" || value == "i4").count();
        rule.instances.sort_by_key(|instance| rule.forms.len() > 1 && narrow(instance) > 0);
        let none = || trouble.unwrap_or_else(|| Error::invalid(at, "this rule never applies"));
        if rule.instances.is_empty() { Err(none()) } else { Ok(rule) }
    }
}

/// Reads the rules of a file.
pub fn read(text: &str) -> Result<Vec<RuleDefinition>> {
    limits::check_file_size(text)?;
    let mut rules: Vec<Vec<Line>> = Vec::new();
    let mut is_past_arrow = false;
    for line in lines(text) {
        let starts_rule = line.header().is_some_and(|(header, _)| header == Header::Name || is_past_arrow);
        is_past_arrow = is_past_arrow && !starts_rule || line.is_arrow();
        match rules.last_mut() {
            Some(lines) if !starts_rule => lines.push(line),
            _ => rules.push(vec![line]),
        }
    }
    Ok(rules.iter().zip(1..).map(|(lines, number)| definition(lines, number)).collect())
}

fn definition(lines: &[Line], number: usize) -> RuleDefinition {
    let (first, last) = (&lines[0], &lines[lines.len() - 1]);
    let name = if let Some((Header::Name, skip)) = first.header() { first.text[skip..].trim_ascii() } else { "" };
    let name = if name.is_empty() { format!("rule {number}") } else { name.into() };
    let rule = Parts::of(without_name(lines), first.at()).and_then(|parts| parts.rule(&name, &[]));
    RuleDefinition { name, at: first.at(), span: first.offset..last.offset + last.text.len(), rule }
}

/// The lines of each part of a rule. Each has its end token.
#[derive(Default)]
pub(super) struct Parts<'t> {
    at: Position,
    variables: Vec<Vec<Token<'t>>>,
    pub conditions: Vec<Vec<Token<'t>>>,
    pub before: Vec<Vec<Token<'t>>>,
    after: Vec<Vec<Token<'t>>>,
}

impl<'t> Parts<'t> {
    pub fn of(lines: &[Line<'t>], at: Position) -> Result<Parts<'t>> {
        let (mut parts, mut arrow) = (Parts { at, ..Parts::default() }, None);
        let mut lines = lines.iter().peekable();
        while let Some(line) = lines.next() {
            if line.is_arrow() {
                if arrow.replace(line.at()).is_some() {
                    return Err(Error::invalid(line.at(), "a second `=>`; a new rule starts with `Name:`"));
                }
                continue;
            }
            let header = line.header();
            let mut tokens = lexer::tokens(line.text, line.number, header.map_or(0, |(_, skip)| skip))?;
            let goes_on = |tokens: &[Token]| tokens.last().is_none_or(Token::continues_line);
            while let Some(next) = lines.next_if(|next| goes_on(&tokens) && next.header().is_none()) {
                tokens.extend(lexer::tokens(next.text, next.number, 0)?);
            }
            tokens.push(tokens.last().ok_or_else(|| Error::invalid(line.at(), "nothing follows the colon"))?.end());
            match header {
                Some((Header::For, _)) => &mut parts.variables,
                Some(_) => &mut parts.conditions,
                None if arrow.is_some() => &mut parts.after,
                None => &mut parts.before,
            }
            .push(tokens);
        }
        let arrow = arrow.ok_or_else(|| Error::invalid(at, "this rule has no line `=>`"))?;
        if parts.before.iter().all(|line| is_skip(line)) || parts.after.is_empty() {
            return Err(Error::invalid(
                arrow,
                "each side needs a statement; `skip` is an after side that does nothing",
            ));
        }
        Ok(parts)
    }

    pub fn text(&self) -> String {
        let lines = |prefix: &str, lines: &[Vec<Token>]| -> String {
            lines.iter().map(|line| format!("{prefix}{}\n", spell(line))).collect()
        };
        let headers = lines("For: ", &self.variables) + &lines("Pre: ", &self.conditions);
        format!("{headers}{}  =>\n{}", lines("", &self.before), lines("", &self.after))
    }

    /// `None` if numbers alone make the precondition false.
    fn body(&self, binding: &Binding<'t>, fuel: &Fuel) -> Result<Option<Body>> {
        let mut conditions = Vec::new();
        for line in &self.conditions {
            let tokens = binding.substitute(line, fuel)?;
            let mut parser = Parser::new(&tokens, fuel);
            let condition = parser.expression()?;
            parser.finish()?;
            if condition.kind == ExprKind::Bool(false) {
                return Ok(None);
            }
            conditions.push(condition);
        }
        let statements = |lines: &[Vec<Token<'t>>], side: &str| -> Result<Vec<Statement>> {
            let mut statements = Vec::new();
            for line in lines.iter().filter(|line| !is_skip(line)) {
                statements.extend(Parser::new(&binding.substitute(line, fuel)?, fuel).statements(side)?);
            }
            Ok(statements)
        };
        let (before, after) = (statements(&self.before, "old")?, statements(&self.after, "new")?);
        Ok(Some(Body { precondition: joined(true, conditions, self.at), before, after }))
    }

    /// `values` start the label of each instance.
    fn rule(&self, name: &str, values: &[(String, String)]) -> Result<Rule> {
        let fuel = Fuel::full();
        let mut clauses = Vec::new();
        for line in &self.variables {
            clauses.extend(variables::clauses(line)?);
        }
        let (mut instances, mut misfit) = (Vec::new(), None);
        for binding in variables::bindings(&clauses, &fuel)? {
            let Some(body) = self.body(&binding, &fuel)? else { continue };
            let candidates = match infer(name, self.at, body)? {
                Ok(template) => Instance::candidates(template, &[values, &binding.shown].concat(), &fuel)?,
                Err(conflict) => vec![Err(conflict)],
            };
            for candidate in candidates {
                match candidate {
                    Ok(instance) => instances.push(instance),
                    Err(error) if error.kind == ErrorKind::Unsupported => return Err(error),
                    // The widest types come last, and say the most about a fault that all share.
                    Err(error) => misfit = Some(error),
                }
            }
            if instances.len() > limits::RULE_INSTANCES {
                return Err(too_many_instances(self.at));
            }
        }
        if let (true, Some(error)) = (instances.is_empty(), misfit) {
            return Err(Error::invalid(error.at, format!("no types fit this rule: {}", error.message)));
        }
        instances.retain(Instance::applies_somewhere);
        if instances.is_empty() {
            let at = self.conditions.first().map_or(self.at, |line| line[0].at);
            return Err(Error::invalid(at, "this rule never applies: no target and mode meet all its conditions"));
        }
        let forms = vec![Form { values: values.to_vec(), text: self.text() }];
        Ok(Rule { name: name.into(), at: self.at, forms, instances })
    }
}

fn is_skip(line: &[Token]) -> bool {
    matches!(line, [word, _end] if word.is("skip"))
}
