//! `For:` lines. A variable stands for tokens, so it can be a number, a type, a predicate, an operation or a flag.

use super::Fuel;
use super::lexer::{Kind, Token, spell};
use super::parser::Parser;
use crate::{Error, Position, Result, limits};
use rustc_hash::FxHashSet;

/// `N in {2, 4}`, `I in 0..N` or `(A, B) in {(1, 2), (3, 4)}`.
pub(super) struct Clause<'t> {
    names: Vec<&'t Token<'t>>,
    values: Values<'t>,
}

enum Values<'t> {
    /// The tokens of each name, in each row.
    Rows(Vec<Vec<&'t [Token<'t>]>>),
    Range(&'t [Token<'t>], &'t [Token<'t>]),
}

/// A value for each variable.
#[derive(Clone, Default)]
pub(super) struct Binding<'t> {
    tokens: Vec<(&'t str, Vec<Token<'t>>)>,
    /// The name and value by which each clause shows in a label.
    pub shown: Vec<(String, String)>,
}

/// Splits at the commas that no bracket encloses. No part is empty.
fn split<'t>(tokens: &'t [Token<'t>], before: &Token) -> Result<Vec<&'t [Token<'t>]>> {
    let (mut depth, mut angles) = (0, 0);
    let parts: Vec<_> = tokens
        .split(|token| {
            match &*token.text {
                "(" | "{" | "[" => depth += 1,
                ")" | "}" | "]" => depth -= 1,
                "<" if depth == 0 => angles = 1,
                ">" if depth == 0 => angles = 0,
                _ => {}
            }
            token.is(",") && depth == 0 && angles == 0
        })
        .collect();
    let has_gap = parts.iter().any(|part| part.is_empty());
    if has_gap { Err(before.invalid("an item of this list is missing")) } else { Ok(parts) }
}

/// The items between `open` and `close`, if `tokens` is such a list.
fn items<'t>(tokens: &'t [Token<'t>], open: &str, close: &str) -> Option<Result<Vec<&'t [Token<'t>]>>> {
    let [first, inside @ .., last] = tokens else { return None };
    (first.is(open) && last.is(close)).then(|| split(inside, first))
}

/// Reads the tokens that follow `For:`.
pub(super) fn clauses<'t>(line: &'t [Token<'t>]) -> Result<Vec<Clause<'t>>> {
    let (end, tokens) = line.split_last().expect("a line has its end");
    split(tokens, tokens.first().unwrap_or(end))?.into_iter().map(clause).collect()
}

fn clause<'t>(tokens: &'t [Token<'t>]) -> Result<Clause<'t>> {
    let malformed = || tokens[0].invalid("expected `NAME in {VALUE, ...}` or `NAME in FIRST..END`");
    let keyword = tokens.iter().position(|token| token.is("in")).ok_or_else(malformed)?;
    let (head, set) = (&tokens[..keyword], &tokens[keyword + 1..]);
    let name = |tokens: &'t [Token<'t>]| match tokens {
        [name] if name.kind == Kind::Word && name.text.starts_with(char::is_uppercase) => Ok(name),
        [first, ..] => Err(first.instead_of("a variable, which starts with a capital")),
        [] => Err(malformed()),
    };
    let names = items(head, "(", ")").unwrap_or(Ok(vec![head]))?.into_iter().map(name).collect::<Result<Vec<_>>>()?;
    let row = |tokens: &'t [Token<'t>]| {
        let row = if names.len() == 1 { Some(vec![tokens]) } else { items(tokens, "(", ")").transpose()? };
        let miscount = || tokens[0].invalid(format!("expected {} values in parentheses", names.len()));
        row.filter(|row| row.len() == names.len()).ok_or_else(miscount)
    };
    let values = match (items(set, "{", "}"), set.iter().position(|token| token.is(".."))) {
        (Some(rows), _) => Values::Rows(rows?.into_iter().map(row).collect::<Result<_>>()?),
        (None, Some(dots)) if names.len() == 1 && dots > 0 && dots + 1 < set.len() => {
            Values::Range(&set[..dots], &set[dots + 1..])
        }
        _ => return Err(malformed()),
    };
    Ok(Clause { names, values })
}

fn token(kind: Kind, text: String, at: Position) -> Token<'static> {
    Token { kind, text: text.into(), at, spaced: false }
}

/// Reads all of `tokens`, which has no end yet.
fn read_whole<T>(tokens: &[Token], fuel: &Fuel, read: impl FnOnce(&mut Parser) -> Result<T>) -> Result<T> {
    let line = [tokens, &[tokens[tokens.len() - 1].end()]].concat();
    let mut parser = Parser::new(&line, fuel);
    read(&mut parser).and_then(|found| parser.finish().map(|()| found))
}

impl<'t> Binding<'t> {
    /// `tokens` with each variable replaced by its value.
    pub fn substitute(&self, tokens: &[Token<'t>], fuel: &Fuel) -> Result<Vec<Token<'t>>> {
        let mut replaced = Vec::new();
        for token in tokens {
            let value = self.tokens.iter().find(|(name, _)| token.is(name));
            let value = value.map_or(std::slice::from_ref(token), |(_, value)| value);
            fuel.spend(value.len() + self.tokens.len() / 16, token.at)?;
            let start = replaced.len();
            replaced.extend(value.iter().map(|part| Token { at: token.at, ..part.clone() }));
            replaced[start].spaced = token.spaced;
        }
        Ok(replaced)
    }

    /// A value with earlier variables filled in. An expression stays whole wherever it is put.
    fn value(&self, written: &[Token<'t>], fuel: &Fuel) -> Result<(Vec<Token<'t>>, String)> {
        let (tokens, at) = (self.substitute(written, fuel)?, written[0].at);
        let expression = read_whole(&tokens, fuel, |parser| parser.expression());
        let mark = |text: &str| vec![token(Kind::Mark, text.into(), at)];
        Ok(match expression.map(|expr| expr.number()) {
            Ok(Some(number)) => (vec![token(Kind::Number, number.to_string(), at)], number.to_string()),
            Ok(None) if tokens.len() > 1 => ([mark("("), tokens.clone(), mark(")")].concat(), spell(&tokens)),
            _ => (tokens.clone(), spell(&tokens)),
        })
    }

    /// This binding with each row of `clause`.
    fn extended(&self, clause: &Clause<'t>, fuel: &Fuel) -> Result<Vec<Binding<'t>>> {
        let at = clause.names[0].at;
        let mut rows: Vec<Vec<(Vec<Token>, String)>> = match &clause.values {
            Values::Rows(rows) => {
                let values = |row: &Vec<&[Token<'t>]>| row.iter().map(|value| self.value(value, fuel)).collect();
                rows.iter().map(values).collect::<Result<_>>()?
            }
            Values::Range(first, end) => {
                let bound = |tokens: &[Token<'t>]| {
                    let tokens = self.substitute(tokens, fuel)?;
                    read_whole(&tokens, fuel, |parser| parser.count("a bound", 0, limits::RULE_INSTANCES as u64))
                };
                let row = |number: String| vec![(vec![token(Kind::Number, number.clone(), at)], number)];
                (bound(first)?..bound(end)?).map(|number| row(number.to_string())).collect()
            }
        };
        let mut seen = FxHashSet::default();
        rows.retain(|row| seen.insert(row.iter().map(|(_, shown)| shown.clone()).collect::<Vec<_>>()));
        // Where the first member of a tuple tells the rows apart, it stands for them.
        let firsts: FxHashSet<_> = rows.iter().map(|row| &row[0].1).collect();
        let shown_count = if firsts.len() == rows.len() { 1 } else { clause.names.len() };
        let tuple =
            |parts: Vec<&str>| if shown_count == 1 { parts[0].into() } else { format!("({})", parts.join(", ")) };
        let name = tuple(clause.names.iter().map(|name| &*name.text).collect());
        let size: usize = self.tokens.iter().map(|(_, value)| value.len()).sum();
        fuel.spend(rows.len().saturating_mul(size + 1), at)?;
        let extend = |row: Vec<(Vec<Token<'t>>, String)>| {
            let mut binding = self.clone();
            binding.shown.push((name.clone(), tuple(row.iter().map(|(_, shown)| shown.as_str()).collect())));
            binding.tokens.extend(clause.names.iter().zip(row).map(|(name, (value, _))| (&*name.text, value)));
            binding
        };
        Ok(rows.into_iter().map(extend).collect())
    }
}

pub(super) fn too_many_instances(at: Position) -> Error {
    Error::invalid(at, format!("this rule has more than the limit of {} instances", limits::RULE_INSTANCES))
}

/// Every combination of the clauses' values, the first clause varying slowest.
pub(super) fn bindings<'t>(clauses: &[Clause<'t>], fuel: &Fuel) -> Result<Vec<Binding<'t>>> {
    let mut seen = FxHashSet::default();
    if let Some(again) = clauses.iter().flat_map(|clause| &clause.names).find(|name| !seen.insert(&name.text)) {
        return Err(again.invalid(format!("{} is a variable already", again.text)));
    }
    let mut bindings = vec![Binding::default()];
    for clause in clauses {
        for binding in std::mem::take(&mut bindings) {
            bindings.extend(binding.extended(clause, fuel)?);
            if bindings.len() > limits::RULE_INSTANCES {
                return Err(too_many_instances(clause.names[0].at));
            }
        }
        if bindings.is_empty() {
            return Err(clause.names[0].invalid("this range is always empty"));
        }
    }
    Ok(bindings)
}
