//! Reads types and statements from the tokens of one line.

use super::Fuel;
use super::lexer::{Kind, Token};
use super::syntax::{Action, Element, Expr, ExprKind, Stated, Statement};
use super::unify::Ty;
use crate::{Error, Flags, Format, Op, Predicate, Result, Scalar, Spelling, limits};

pub(super) struct Parser<'t> {
    /// The last is [`Kind::End`].
    tokens: &'t [Token<'t>],
    pub index: usize,
    pub depth: usize,
    /// The variables of the enclosing `all`, `any` and lane lists.
    pub counters: Vec<(&'t str, i128)>,
    /// Directly between `<` and `>`, where `>` is no operator.
    pub in_angles: bool,
    pub fuel: &'t Fuel,
}

const UNSUPPORTED: [&str; 11] =
    ["alloca", "br", "ret", "phi", "call", "switch", "unreachable", "inttoptr", "insertvalue", "fp128", "x86_fp80"];

fn operation(name: &str) -> Option<Action> {
    let is_intrinsic =
        |op: &&Op| matches!(op.spelling(), Spelling::Intrinsic(known) if known.replace('.', "_") == name);
    let op = match name {
        "ZExtOrTrunc" => return Some(Action::Resize),
        "fmin" => Op::MinNum,
        "fmax" => Op::MaxNum,
        _ => Op::named(name)
            .or_else(|| Op::ALL.iter().find(is_intrinsic).copied())
            .or_else(|| crate::row::named(name).map(Op::Row))?,
    };
    (!matches!(op, Op::Known | Op::NotPoison)).then_some(Action::Apply(op))
}

fn has_digits_after(prefix: &str, word: &str) -> bool {
    word.strip_prefix(prefix).is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
}

impl<'t> Parser<'t> {
    pub fn new(tokens: &'t [Token<'t>], fuel: &'t Fuel) -> Self {
        Parser { tokens, index: 0, depth: 0, counters: Vec::new(), in_angles: false, fuel }
    }

    pub fn ahead(&self, count: usize) -> &'t Token<'t> {
        &self.tokens[(self.index + count).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> &'t Token<'t> {
        self.ahead(0)
    }

    pub fn take(&mut self) -> &'t Token<'t> {
        let token = self.peek();
        self.index += usize::from(token.kind != Kind::End);
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().is(text);
        self.index += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.peek().instead_of(&format!("`{text}`"))) }
    }

    pub fn finish(&self) -> Result<()> {
        if self.peek().kind == Kind::End { Ok(()) } else { Err(self.peek().instead_of("the end of the line")) }
    }

    /// Counts one more level of nesting.
    pub fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(self.peek().invalid(format!("nesting is deeper than the limit of {}", limits::NESTING)));
        }
        self.fuel.spend(1, self.peek().at)
    }

    /// Reads an expression that must come to a number from `least` to `most`.
    pub fn count(&mut self, what: &str, least: u64, most: u64) -> Result<u64> {
        let first = self.peek();
        let number = self.arithmetic()?.number().and_then(|number| u64::try_from(number).ok());
        let wrong = || first.invalid(format!("{what} must be a number from {least} to {most}"));
        number.filter(|number| (least..=most).contains(number)).ok_or_else(wrong)
    }

    pub fn at_type(&self) -> bool {
        let token = self.peek();
        match &*token.text {
            "<" => {
                let mut inside = self.tokens[self.index + 1..].iter();
                inside.find(|token| ["x", "<", ">", ",", ":"].contains(&&*token.text)).is_some_and(|end| end.is("x"))
            }
            "i" => self.ahead(1).is("("),
            "{" | "[" | "ptr" | "fp128" | "x86_fp80" => true,
            word => {
                let is_float = Format::ALL.iter().any(|format| format.name() == word);
                is_float || has_digits_after("i", word) || has_digits_after("Ty", word)
            }
        }
    }

    fn element(&mut self) -> Result<Element> {
        let token = self.take();
        let float = Format::ALL.into_iter().find(|format| token.is(format.name()));
        let element = match (&*token.text, float) {
            (_, Some(format)) => Element::Known(Scalar::Float(format)),
            ("ptr", _) => Element::Known(Scalar::POINTER),
            ("[", _) => return Err(Error::unsupported(token.at, "an array in a rule")),
            ("i", _) => {
                self.expect("(")?;
                let width = self.count("a width", 1, limits::INTEGER_BITS.into())?;
                self.expect(")").map(|()| Element::Known(Scalar::Int(width as u32)))?
            }
            (word, _) if has_digits_after("Ty", word) => Element::Named(word.into()),
            (word, _) if has_digits_after("i", word) => {
                let width = word[1..].parse().ok().filter(|width| (1..=limits::INTEGER_BITS).contains(width));
                let wrong = || token.invalid(format!("an integer has 1 to {} bits", limits::INTEGER_BITS));
                Element::Known(Scalar::Int(width.ok_or_else(wrong)?))
            }
            (word, _) if UNSUPPORTED.contains(&word) => {
                return Err(Error::unsupported(token.at, format!("the type {word}")));
            }
            _ => return Err(token.instead_of("a type")),
        };
        let is_pointer = std::iter::from_fn(|| self.eat("*").then_some(())).count() > 0;
        Ok(if is_pointer { Element::Known(Scalar::POINTER) } else { element })
    }

    fn lanes(&mut self) -> Result<Stated> {
        if !self.eat("<") {
            return Ok(Stated::Lanes(None, self.element()?));
        }
        if self.peek().is("vscale") {
            return Err(Error::unsupported(self.peek().at, "a scalable vector"));
        }
        let lanes = self.count("a lane count", 1, limits::LANES as u64)?;
        self.expect("x")?;
        let element = self.element()?;
        self.expect(">").map(|()| Stated::Lanes(Some(lanes as u32), element))
    }

    pub fn ty(&mut self) -> Result<Stated> {
        if !self.eat("{") {
            return self.lanes();
        }
        let first = self.lanes()?;
        self.expect(",")?;
        let second = self.lanes()?;
        self.expect("}").map(|()| Stated::Pair(Box::new([first, second])))
    }

    fn optional_type(&mut self) -> Result<Option<Stated>> {
        self.at_type().then(|| self.ty()).transpose()
    }

    /// An expression, perhaps after its type.
    pub fn operand(&mut self) -> Result<Expr> {
        let stated = self.optional_type()?;
        let expr = self.expression()?;
        Ok(Expr { stated: stated.or(expr.stated), ..expr })
    }

    pub fn statement(&mut self) -> Result<Statement> {
        let first = self.peek();
        let name = if first.kind == Kind::Value { self.take().text.to_string() } else { String::new() };
        if !name.is_empty() {
            self.expect("=")?;
        }
        let word = self.peek();
        if UNSUPPORTED.contains(&&*word.text) || word.kind == Kind::Word && self.ahead(1).is(":") {
            return Err(Error::unsupported(word.at, format!("`{}` in a rule", word.text)));
        }
        // `abs(C)` is a constant expression; `abs (C), 0` is an instruction.
        let is_call = self.ahead(1).is("(") && !self.ahead(1).spaced;
        let action = operation(&word.text).filter(|_| !is_call).unwrap_or(Action::Alias);
        let mut statement = Statement {
            name,
            at: first.at,
            action,
            flags: Flags::NONE,
            predicate: String::new(),
            args: Vec::new(),
            stated: None,
            pointee: None,
            align: 1,
            member: 0,
            ty: Ty::Void,
            pointee_ty: Ty::Void,
        };
        let next = self.ahead(1);
        let has_operands = matches!(next.kind, Kind::Word | Kind::Number | Kind::Value) && !next.is("%u");
        match action {
            Action::Alias if word.kind == Kind::Word && has_operands && !self.at_type() => {
                return Err(word.invalid(format!("unknown operation `{}`", word.text)));
            }
            Action::Alias if statement.name.is_empty() => return Err(first.instead_of("a statement")),
            Action::Alias => statement.args.push(self.operand()?),
            Action::Resize => self.instruction(Op::ZExt, &mut statement)?,
            Action::Apply(op) => self.instruction(op, &mut statement)?,
        }
        self.finish().map(|()| statement)
    }

    fn instruction(&mut self, op: Op, statement: &mut Statement) -> Result<()> {
        let word = self.take();
        while let Some(flag) = Flags::parse(&self.peek().text) {
            let token = self.take();
            if !op.flags().contains(flag) {
                return Err(token.invalid(format!("{} does not take `{}`", word.text, token.text)));
            }
            statement.flags |= flag;
        }
        if op.has_predicate() {
            statement.predicate = self.predicate(op)?;
        }
        self.leading_type(op, statement)?;
        statement.args.push(self.operand()?);
        while self.eat(",") {
            if (op.reads_memory() || op.writes_memory()) && self.eat("align") {
                let first = self.peek();
                statement.align = self.count("an alignment", 1, 1 << 32)?;
                if !statement.align.is_power_of_two() {
                    return Err(first.invalid("an alignment must be a power of two"));
                }
                break;
            } else if op == Op::ExtractValue {
                statement.member = self.count("the member of a pair", 0, 1)? as u32;
                break;
            }
            statement.args.push(self.operand()?);
        }
        if self.eat("to") {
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
        let signature = op.signature();
        if signature.slots(statement.args.len()).is_none() {
            let (least, count) = (if signature.repeated.is_some() { "at least " } else { "" }, signature.args.len());
            let plural = if count == 1 { "" } else { "s" };
            return Err(word.invalid(format!("{} takes {least}{count} operand{plural}", word.text)));
        }
        match (signature.results.is_empty(), statement.name.is_empty()) {
            (true, false) => Err(word.invalid(format!("{} has no result to name", word.text))),
            (false, true) => Err(word.invalid(format!("the result of {} needs a name", word.text))),
            _ => Ok(()),
        }
    }

    fn predicate(&mut self, op: Op) -> Result<String> {
        let token = self.take();
        let (int, float) = (Predicate::parse(&token.text, false), Predicate::parse(&token.text, true));
        let known = match op {
            Op::ICmp => int,
            Op::FCmp => float.filter(|predicate| !predicate.ignores_nan()),
            _ => int.or(float),
        };
        known.map(|_| token.text.to_string()).ok_or_else(|| token.instead_of(&format!("a predicate of {}", op.name())))
    }

    /// A first type that belongs to no operand: `load i8, ...`, `getelementptr i8, ...`, `scmp i2 i8 ...`.
    fn leading_type(&mut self, op: Op, statement: &mut Statement) -> Result<()> {
        let start = self.index;
        let ty = self.optional_type()?;
        if ty.is_none() || !(self.eat(",") || self.at_type()) {
            self.index = start;
        } else if op == Op::Gep {
            statement.pointee = ty;
        } else {
            statement.stated = ty;
        }
        if op == Op::Gep && statement.pointee.is_none() {
            return Err(Error::unsupported(self.peek().at, "a getelementptr that does not say what it indexes"));
        }
        Ok(())
    }
}
