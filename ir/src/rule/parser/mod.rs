//! Reads types from the tokens of one line.

mod expression;
mod statement;

use super::Fuel;
use super::lexer::Token;
use super::syntax::{Element, Expr, Stated};
use crate::cursor::Cursor;
use crate::{Error, Format, Result, Scalar, limits};
pub(super) use expression::joined;

pub(super) struct Parser<'t> {
    pub cursor: Cursor<'t, Token<'t>, &'t Token<'t>>,
    /// The variables of the enclosing `all`, `any` and lane lists.
    pub counters: Vec<(&'t str, i128)>,
    /// Directly between `<` and `>`, where `>` is no operator.
    pub in_angles: bool,
    pub fuel: &'t Fuel,
}

fn has_digits_after(prefix: &str, word: &str) -> bool {
    word.strip_prefix(prefix).is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
}

impl<'t> Parser<'t> {
    pub fn new(tokens: &'t [Token<'t>], fuel: &'t Fuel) -> Self {
        Parser { cursor: Cursor::new(tokens), counters: Vec::new(), in_angles: false, fuel }
    }

    pub fn finish(&self) -> Result<()> {
        if self.cursor.at_end() { Ok(()) } else { Err(self.cursor.peek().instead_of("the end of the line")) }
    }

    /// Counts one more level of nesting.
    pub fn descend(&mut self) -> Result<()> {
        self.cursor.enter()?;
        self.fuel.spend(1, self.cursor.peek().at)
    }

    /// Reads an expression that must come to a number from `least` to `most`.
    pub fn count(&mut self, what: &str, least: u64, most: u64) -> Result<u64> {
        let first = self.cursor.peek();
        let number = self.arithmetic()?.number().and_then(|number| u64::try_from(number).ok());
        let wrong = || first.invalid(format!("{what} must be a number from {least} to {most}"));
        number.filter(|number| (least..=most).contains(number)).ok_or_else(wrong)
    }

    pub fn at_type(&self) -> bool {
        let token = self.cursor.peek();
        match &*token.text {
            "<" => {
                let mut inside = self.cursor.rest()[1..].iter();
                inside.find(|token| ["x", "<", ">", ",", ":"].contains(&&*token.text)).is_some_and(|end| end.is("x"))
            }
            "i" => self.cursor.ahead(1).is("("),
            "{" | "[" | "ptr" | "fp128" | "x86_fp80" => true,
            word => {
                let is_float = Format::ALL.iter().any(|format| format.name() == word);
                is_float || has_digits_after("i", word) || has_digits_after("Ty", word)
            }
        }
    }

    fn element(&mut self) -> Result<Element> {
        let token = self.cursor.take();
        let float = Format::ALL.into_iter().find(|format| token.is(format.name()));
        let element = match (&*token.text, float) {
            (_, Some(format)) => Element::Known(Scalar::Float(format)),
            ("ptr", _) => Element::Known(Scalar::POINTER),
            ("[", _) => return Err(Error::unsupported(token.at, "an array in a rule")),
            ("i", _) => {
                self.cursor.expect("(")?;
                let width = self.count("a width", 1, limits::INTEGER_BITS.into())?;
                self.cursor.expect(")").map(|()| Element::Known(Scalar::Int(width as u32)))?
            }
            (word, _) if has_digits_after("Ty", word) => Element::Named(word.into()),
            (word, _) if has_digits_after("i", word) => {
                let width = word[1..].parse().ok().filter(|width| (1..=limits::INTEGER_BITS).contains(width));
                let wrong = || token.invalid(format!("an integer has 1 to {} bits", limits::INTEGER_BITS));
                Element::Known(Scalar::Int(width.ok_or_else(wrong)?))
            }
            (word @ ("fp128" | "x86_fp80"), _) => {
                return Err(Error::unsupported(token.at, format!("the type {word}")));
            }
            _ => return Err(token.instead_of("a type")),
        };
        let is_pointer = std::iter::from_fn(|| self.cursor.eat("*").then_some(())).count() > 0;
        Ok(if is_pointer { Element::Known(Scalar::POINTER) } else { element })
    }

    fn lanes(&mut self) -> Result<Stated> {
        if !self.cursor.eat("<") {
            return Ok(Stated::Lanes(None, self.element()?));
        }
        if self.cursor.peek().is("vscale") {
            return Err(Error::unsupported(self.cursor.peek().at, "a scalable vector"));
        }
        let lanes = self.count("a lane count", 1, limits::LANES as u64)?;
        self.cursor.expect("x")?;
        let element = self.element()?;
        self.cursor.expect(">").map(|()| Stated::Lanes(Some(lanes as u32), element))
    }

    pub fn ty(&mut self) -> Result<Stated> {
        if !self.cursor.eat("{") {
            return self.lanes();
        }
        let first = self.lanes()?;
        self.cursor.expect(",")?;
        let second = self.lanes()?;
        self.cursor.expect("}").map(|()| Stated::Pair(Box::new([first, second])))
    }

    pub fn optional_type(&mut self) -> Result<Option<Stated>> {
        self.at_type().then(|| self.ty()).transpose()
    }

    /// An expression, perhaps after its type.
    pub fn operand(&mut self) -> Result<Expr> {
        let stated = self.optional_type()?;
        let expr = self.expression()?;
        Ok(Expr { stated: stated.or(expr.stated), ..expr })
    }
}
