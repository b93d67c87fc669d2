//! Reads the statements of one line.

use super::Parser;
use crate::rule::lexer::{Kind, Token};
use crate::rule::names;
use crate::rule::syntax::{Action, Expr, ExprKind, Statement};
use crate::{Error, Flags, Op, Result};

const CONTROL: [&str; 4] = ["br", "ret", "switch", "unreachable"];

impl<'t> Parser<'t> {
    /// A line with several results is a statement for each. `side` keeps the names that are made up for it apart.
    pub fn statements(&mut self, side: &str) -> Result<Vec<Statement>> {
        let (first, mut results) = (self.cursor.peek(), Vec::new());
        while self.cursor.peek().kind == Kind::Value && (results.is_empty() || self.cursor.follows(",")) {
            results.push(self.cursor.take().text.to_string());
            if !self.cursor.eat(",") {
                self.cursor.expect("=")?;
            }
        }
        if self.cursor.follows(",") {
            return Err(self.cursor.peek().instead_of("the name of a result"));
        }
        let (word, mut statement) = (self.cursor.peek(), Statement::new(results.join(""), first.at, Action::Alias));
        statement.action = self.action()?;
        match (statement.action, &*word.text) {
            (Action::Alias, _) if results.is_empty() => return Err(first.instead_of("a statement")),
            (Action::Alias, name @ ("G_IMPLICIT_DEF" | "G_POISON")) => {
                self.cursor.take();
                let kind = if name == "G_POISON" { ExprKind::Poison } else { ExprKind::Undef };
                statement.args.push(Expr::new(kind, Vec::new(), word.at));
                statement.stated = self.cursor.eat("to").then(|| self.ty()).transpose()?;
            }
            (Action::Alias, name) => {
                if self.names_a_copy(name) {
                    self.cursor.take();
                }
                statement.args.push(self.operand()?);
            }
            _ => self.instruction(word, &mut statement)?,
        }
        self.finish()?;
        let count = results.len() as u32;
        match (statement.action, statement.action.slots().1.len(), count) {
            (Action::Part { .. }, _, 2..) => {
                let part =
                    |(index, name)| Statement { name, action: Action::Part { index, count }, ..statement.clone() };
                Ok((0..).zip(results).map(part).collect())
            }
            (Action::Part { .. }, ..) => Err(word.invalid("unmerge_values has several results, as in `%low, %high =`")),
            (_, 0, 1..) => Err(word.invalid(format!("{} has no result to name", word.text))),
            (_, 1.., 0) => Err(word.invalid(format!("the result of {} needs a name", word.text))),
            (_, _, 0 | 1) => Ok(vec![statement]),
            (_, 2, 2) => {
                statement.name = format!("{}.{}.{side}", results[0], &results[1][1..]);
                let pair = Expr::new(ExprKind::Value(statement.name.clone()), Vec::new(), first.at);
                let member = |(member, name)| Statement {
                    args: vec![pair.clone()],
                    member,
                    ..Statement::new(name, first.at, Action::Apply(Op::ExtractValue))
                };
                Ok([statement].into_iter().chain((0..).zip(results).map(member)).collect())
            }
            _ => Err(first.invalid(format!("this does not have {count} results"))),
        }
    }

    fn names_a_copy(&mut self, word: &str) -> bool {
        ["G_CONSTANT", "G_FCONSTANT"].contains(&word) || word == "COPY" && self.operands_follow()
    }

    /// Whether what follows the next word cannot go on an expression.
    fn operands_follow(&mut self) -> bool {
        let (start, next) = (self.cursor.index(), self.cursor.ahead(1));
        self.cursor.take();
        let is_type = self.at_type() && !next.is("[");
        self.cursor.seek(start);
        is_type || matches!(next.kind, Kind::Word | Kind::Number | Kind::Value) && !next.is("%u")
    }

    /// Takes the name of an operation. If an expression stands there, it takes nothing.
    fn action(&mut self) -> Result<Action> {
        let is_qualified = self.cursor.ahead(1).is(":") && self.cursor.ahead(2).is(":");
        let namespace = if is_qualified { &*self.cursor.peek().text } else { "" };
        self.cursor.seek(self.cursor.index() + 3 * usize::from(is_qualified));
        let word = self.cursor.peek();
        let unsupported = || Error::unsupported(word.at, format!("`{}` in a rule", word.text));
        if CONTROL.contains(&&*word.text) || word.kind == Kind::Word && self.cursor.ahead(1).is(":") {
            return Err(unsupported());
        }
        // `abs(C)` is a constant expression; `abs (C), 0` is an instruction.
        let is_call = self.cursor.ahead(1).is("(") && !self.cursor.ahead(1).spaced;
        if !is_qualified && (word.kind != Kind::Word || is_call || self.at_type() || self.names_a_copy(&word.text)) {
            return Ok(Action::Alias);
        }
        // `ADD` by itself is a symbolic constant.
        let is_operation =
            is_qualified || self.operands_follow() && !["G_IMPLICIT_DEF", "G_POISON"].contains(&&*word.text);
        let may_be_constant = word.text.starts_with(char::is_uppercase) && !word.text.starts_with("G_");
        match names::action(namespace, &word.text) {
            Some(action) if is_operation || !may_be_constant || action == Action::Resize => {
                self.cursor.take();
                if action.is_in_rules() { Ok(action) } else { Err(unsupported()) }
            }
            _ if is_operation => {
                let name = if is_qualified { format!("{namespace}::{}", word.text) } else { word.text.to_string() };
                Err(word.invalid(names::unknown_operation(&name)))
            }
            _ => Ok(Action::Alias),
        }
    }

    fn instruction(&mut self, word: &Token, statement: &mut Statement) -> Result<()> {
        let action = statement.action;
        let op = if let Action::Apply(op) = action { op } else { Op::Copy };
        while let Some(flag) = Flags::parse(&self.cursor.peek().text) {
            let token = self.cursor.take();
            if !action.flags().contains(flag) {
                return Err(token.invalid(format!("{} does not take `{}`", word.text, token.text)));
            }
            statement.flags |= flag;
        }
        if action.has_predicate() {
            statement.predicate = self.predicate(action)?;
        }
        let (slots, _, repeats) = action.slots();
        if !slots.is_empty() {
            self.leading_type(op, statement)?;
            self.operands(op, statement)?;
        }
        if self.cursor.eat("to") {
            statement.stated = Some(self.ty()?);
        }
        // Alive2 writes a mask as a bare list of numbers.
        if matches!(op, Op::ShuffleVector | Op::VectorShuffle)
            && statement.args.get(2).is_some_and(|first| first.number().is_some() && first.stated.is_none())
        {
            let entries = statement.args.split_off(2);
            let at = entries[0].at;
            statement.args.push(Expr::new(ExprKind::Vector, entries, at));
        }
        // Below IR these have no operand that makes an input poison.
        if let (Op::Abs | Op::Ctlz | Op::Cttz, [only]) = (op, &statement.args[..]) {
            statement.args.push(Expr::new(ExprKind::Bool(false), Vec::new(), only.at));
        }
        let (count, least) = (statement.args.len(), slots.len());
        if count < least || count > least && !repeats {
            let (more, plural) = (if repeats { "at least " } else { "" }, if least == 1 { "" } else { "s" });
            return Err(word.invalid(format!("{} takes {more}{least} operand{plural}", word.text)));
        }
        Ok(())
    }

    fn operands(&mut self, op: Op, statement: &mut Statement) -> Result<()> {
        let is_indexed = matches!(op, Op::ExtractValue | Op::InsertValue);
        statement.args.push(self.operand()?);
        while self.cursor.eat(",") {
            if (op.reads_memory() || op.writes_memory()) && self.cursor.eat("align") {
                let first = self.cursor.peek();
                statement.align = self.count("an alignment", 1, 1 << 32)?;
                let wrong = || first.invalid("an alignment must be a power of two");
                return statement.align.is_power_of_two().then_some(()).ok_or_else(wrong);
            } else if is_indexed && statement.args.len() == op.signature().args.len() {
                return self.count("the member of a pair", 0, 1).map(|member| statement.member = member as u32);
            }
            statement.args.push(self.operand()?);
        }
        Ok(())
    }

    fn predicate(&mut self, action: Action) -> Result<String> {
        let token = self.cursor.take();
        let (int, float) = (names::predicate(&token.text, false), names::predicate(&token.text, true));
        let known = match action {
            Action::Apply(Op::ICmp) => int,
            Action::Apply(Op::FCmp) => float.filter(|predicate| !predicate.ignores_nan()),
            _ => int.or(float),
        };
        let wrong = || token.instead_of(&format!("a predicate of {}", action.name()));
        known.map(|_| token.text.to_string()).ok_or_else(wrong)
    }

    /// A first type that belongs to no operand: `load i8, ...`, `getelementptr i8, ...`, `scmp i2 i8 ...`.
    fn leading_type(&mut self, op: Op, statement: &mut Statement) -> Result<()> {
        let start = self.cursor.index();
        let ty = self.optional_type()?;
        if ty.is_none() || !(self.cursor.eat(",") || self.at_type()) {
            self.cursor.seek(start);
        } else if op == Op::Gep {
            statement.pointee = ty;
        } else {
            statement.stated = ty;
        }
        if op == Op::Gep && statement.pointee.is_none() {
            return Err(Error::unsupported(self.cursor.peek().at, "a getelementptr that does not say what it indexes"));
        }
        Ok(())
    }
}
