//! A place among tokens, for the readers of LLVM IR and of rules.

use crate::{Error, Result, limits};
use std::marker::PhantomData;

pub(crate) trait Lexeme: Copy {
    /// Whether it is that keyword or punctuation mark.
    fn spells(self, text: &str) -> bool;
    fn is_end(self) -> bool;
    fn fault(self, message: String) -> Error;
    /// The error for finding it in place of `wanted`.
    fn in_place_of(self, wanted: &str) -> Error;
}

/// It hands out each stored token `S` as a `T`. The last one is the end.
pub(crate) struct Cursor<'t, S, T> {
    tokens: &'t [S],
    index: usize,
    pub depth: usize,
    handed_out: PhantomData<T>,
}

impl<S, T> Clone for Cursor<'_, S, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, T> Copy for Cursor<'_, S, T> {}

impl<'t, S, T: Lexeme + From<&'t S>> Cursor<'t, S, T> {
    pub fn new(tokens: &'t [S]) -> Self {
        Cursor { tokens, index: 0, depth: 0, handed_out: PhantomData }
    }

    pub fn index(&self) -> usize {
        self.index
    }

    /// Goes to the token at `index`, or to the end if the text stops short of it.
    pub fn seek(&mut self, index: usize) {
        self.index = index.min(self.tokens.len() - 1);
    }

    /// The tokens that were taken from `start` on.
    pub fn since(&self, start: usize) -> &'t [S] {
        &self.tokens[start..self.index]
    }

    pub fn rest(&self) -> &'t [S] {
        &self.tokens[self.index..]
    }

    pub fn ahead(&self, count: usize) -> T {
        self.token_at(self.index + count)
    }

    pub fn token_at(&self, index: usize) -> T {
        (&self.tokens[index.min(self.tokens.len() - 1)]).into()
    }

    pub fn peek(&self) -> T {
        self.ahead(0)
    }

    pub fn previous(&self) -> T {
        self.token_at(self.index.saturating_sub(1))
    }

    pub fn follows(&self, text: &str) -> bool {
        self.index > 0 && self.previous().spells(text)
    }

    pub fn at_end(&self) -> bool {
        self.peek().is_end()
    }

    pub fn take(&mut self) -> T {
        let token = self.peek();
        self.index += usize::from(!token.is_end());
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().spells(text);
        self.index += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.peek().in_place_of(&format!("`{text}`"))) }
    }

    /// Counts one level of nesting, which [`Cursor::leave`] gives back.
    pub fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(self.peek().fault(format!("nesting is deeper than the limit of {}", limits::NESTING)));
        }
        Ok(())
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }
}
