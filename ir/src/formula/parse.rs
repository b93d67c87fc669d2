//! Reads the text of a formula.

use super::helpers::HELPERS;
use super::lanes::Move;
use super::tree::{Callee, Formula, LaneType, Step, Term};
use crate::{Flags, Format, Op, Predicate, Scalar, class};
use rustc_hash::FxHashMap;
use std::sync::{LazyLock, PoisonError, RwLock};

struct Parser<'t> {
    rest: &'t str,
    names: Vec<(&'t str, Term)>,
    formula: Formula,
}

impl Formula {
    /// The error says which word is wrong.
    pub fn parse(text: &str) -> Result<Formula, String> {
        let names =
            ["a", "b", "c", "d", "e", "f"].into_iter().zip((0..).map(Term::Operand)).chain([("w", Term::Width)]);
        let formula = Formula { operand_count: 0, steps: Vec::new(), results: Vec::new() };
        let mut parser = Parser { rest: "", names: names.collect(), formula };
        text.split(';').try_for_each(|statement| parser.statement(statement))?;
        if parser.formula.results.is_empty() { Err("a formula needs a result".into()) } else { Ok(parser.formula) }
    }

    /// A row of a table in the program, where a mistake is the program's. Each text is parsed once.
    pub fn of_row(text: &str) -> &'static Formula {
        static PARSED: LazyLock<RwLock<FxHashMap<String, &Formula>>> = LazyLock::new(RwLock::default);
        if let Some(formula) = PARSED.read().unwrap_or_else(PoisonError::into_inner).get(text) {
            return formula;
        }
        let formula = Formula::parse(text).unwrap_or_else(|error| panic!("in the formula `{text}`: {error}"));
        let mut parsed = PARSED.write().unwrap_or_else(PoisonError::into_inner);
        parsed.entry(text.into()).or_insert_with(|| Box::leak(Box::new(formula)))
    }
}

impl<'t> Parser<'t> {
    fn statement(&mut self, text: &'t str) -> Result<(), String> {
        let (name, expression) = text.split_once('=').map_or((None, text), |(name, rest)| (Some(name.trim()), rest));
        self.rest = expression;
        let term = self.term()?;
        if !self.rest.trim().is_empty() {
            return Err(format!("`{}` follows a complete expression", self.rest.trim()));
        }
        match name {
            Some(name) => self.names.push((name, term)),
            None => self.formula.results.push(term),
        }
        Ok(())
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn term(&mut self) -> Result<Term, String> {
        let word;
        (word, self.rest) = self.rest.split_at(self.rest.find(['(', ')', ',']).unwrap_or(self.rest.len()));
        let word = word.trim();
        if !self.eat('(') {
            return self.leaf(word).ok_or_else(|| format!("`{word}` names nothing"));
        }
        let mut args = vec![self.term()?];
        while self.eat(',') {
            args.push(self.term()?);
        }
        if !self.eat(')') {
            return Err(format!("the call of `{word}` is not closed"));
        }
        self.formula.steps.push(step(word, args)?);
        Ok(Term::Step(self.formula.steps.len() - 1))
    }

    fn leaf(&mut self, word: &str) -> Option<Term> {
        let named = self.names.iter().rev().find(|(name, _)| *name == word).map(|(_, term)| *term);
        if let Some(Term::Operand(index)) = named {
            self.formula.operand_count = self.formula.operand_count.max(index + 1);
        }
        let class = |name| class::NAMES.iter().find(|(known, _)| *known == name).map(|(_, bits)| i64::from(*bits));
        let classes = || word.split('|').try_fold(0, |set, name| Some(set | class(name)?)).map(Term::Int);
        let float = || word.parse().ok().filter(|_| word.contains('.')).map(Term::Float);
        named.or_else(classes).or_else(|| word.parse().ok().map(Term::Int)).or_else(float)
    }
}

fn lane_type(suffix: &str) -> Option<LaneType> {
    let width = |letter| suffix.strip_prefix(letter)?.parse().ok().filter(|width| *width > 0);
    let scalar = width('i').map(Scalar::Int).or(width('f').and_then(Format::of_width).map(Scalar::Float));
    let relative = [("wide", LaneType::Wide), ("a", LaneType::OfFirstOperand), ("r", LaneType::OfResult)];
    scalar.map(LaneType::Exactly).or(relative.iter().find(|(name, _)| *name == suffix).map(|(_, lane)| *lane))
}

fn step(word: &str, mut args: Vec<Term>) -> Result<Step, String> {
    let (name, suffix) = word.split_once('.').map_or((word, None), |(name, suffix)| (name, Some(suffix)));
    let misused = || format!("`{word}` is no call that takes these {} operands", args.len());
    let callee = match (name, suffix, suffix.and_then(lane_type), &args[..]) {
        ("resize", _, Some(lane), [_]) => Callee::Resize { extend: Op::ZExt, lane },
        ("sresize", _, Some(lane), [_]) => Callee::Resize { extend: Op::SExt, lane },
        ("bits", _, Some(lane), [_, Term::Int(low @ 0..4096)]) => Callee::Bits { low: *low as u32, lane },
        ("parts", _, Some(LaneType::Exactly(lane)), [_]) => Callee::Parts(lane),
        ("join", None, ..) => Callee::Join,
        ("even", None, ..) => Callee::Move(Move::Even),
        ("odd", None, ..) => Callee::Move(Move::Odd),
        ("low_half", None, ..) => Callee::Move(Move::LowHalf),
        ("high_half", None, ..) => Callee::Move(Move::HighHalf),
        ("concat", None, ..) => Callee::Move(Move::Concat),
        ("interleave", None, ..) => Callee::Move(Move::Interleave),
        ("splat", None, _, [_]) => Callee::Splat,
        ("lookup", None, _, [_, _]) => Callee::Lookup,
        ("first", None, _, [Term::Step(_)]) => Callee::Member(0),
        ("second", None, _, [Term::Step(_)]) => Callee::Member(1),
        ("arbitrary", None, _, [_]) => Callee::Arbitrary,
        ("i32", None, _, [Term::Int(_)]) => Callee::Word,
        _ => helper(word, args.len())
            .or_else(|| operation(name, suffix, args.len()))
            .or_else(|| crate::row::named(word).map(Callee::Row))
            .ok_or_else(misused)?,
    };
    if matches!(callee, Callee::Bits { .. }) {
        args.pop();
    }
    Ok(Step { callee, args })
}

fn helper(name: &str, count: usize) -> Option<Callee> {
    let (_, text) = HELPERS.iter().find(|(known, _)| *known == name)?;
    Some(Formula::of_row(text)).filter(|formula| formula.operand_count == count).map(Callee::Helper)
}

fn operation(name: &str, suffix: Option<&str>, count: usize) -> Option<Callee> {
    let op = Op::named(name).filter(|op| op.signature().slots(count).is_some())?;
    let (mut flags, mut predicate, mut lane) = (Flags::NONE, Predicate::default(), None);
    match suffix {
        _ if op.has_predicate() => predicate = Predicate::parse(suffix?, op == Op::FCmp)?,
        Some(suffix) => match Flags::parse(suffix) {
            Some(flag) => flags = op.flags().contains(flag).then_some(flag)?,
            None => lane = Some(lane_type(suffix)?),
        },
        None => {}
    }
    Some(Callee::Operation { op, flags, predicate, lane })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_helper_parses_and_has_one_result() {
        for (name, text) in HELPERS {
            assert_eq!(Formula::parse(text).map(|formula| formula.result_count()), Ok(1), "{name}");
        }
    }

    #[test]
    fn what_is_not_understood_is_an_error() {
        let wrong = "add.nws(a, b)|add.exact(a, b)|icmp(a, b)|icmp.olt(a, b)|zext.i(a)|fpext.f33(a)|plus(a, b)|add(a)|\
            not(a, b)|not.nuw(a)|add(a, z)|add(a, b|add(a, b))|resize(a)|bits.i8(a, b)|t = a|is_fpclass(a, tiny)|";
        for text in wrong.split('|') {
            assert!(Formula::parse(text).is_err(), "{text}");
        }
    }
}
