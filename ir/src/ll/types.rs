//! Reads types.

use super::Parser;
use crate::lexer::{Kind, Token};
use crate::{Format, Result, Scalar, Type, limits};
use std::sync::Arc;

const UNSUPPORTED: [&str; 10] =
    ["fp128", "x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx", "token", "label", "metadata", "target", "opaque"];

/// Named types can double in size with each definition, so their parts are counted.
const MOST_PARTS: usize = 1 << 12;

fn scalar(word: &str) -> Option<Scalar> {
    let float = Format::ALL.into_iter().find(|format| format.name() == word).map(Scalar::Float);
    let digits = word.strip_prefix('i').filter(|digits| digits.starts_with(|c: char| c.is_ascii_digit()));
    float.or_else(|| digits?.parse().ok().map(Scalar::Int))
}

/// The byte types, such as `b8`, came after LLVM 22.
fn is_unsupported(word: &str) -> bool {
    UNSUPPORTED.contains(&word) || word.strip_prefix('b').is_some_and(|width| width.parse::<u32>().is_ok())
}

pub(super) fn starts_type(token: Token) -> bool {
    match token.kind {
        Kind::Local => true,
        Kind::Mark => matches!(token.text, "<" | "[" | "{"),
        Kind::Word => {
            scalar(token.text).is_some() || matches!(token.text, "void" | "ptr") || is_unsupported(token.text)
        }
        _ => false,
    }
}

impl<'t> Parser<'t, '_> {
    /// The type of a value: one that is within the limit on lanes.
    pub(super) fn ty(&mut self) -> Result<Type> {
        let first = self.cursor.peek();
        let ty = self.any_type()?;
        if ty.lane_count() > limits::LANES {
            return Err(first.unsupported(format!("a value with more than the limit of {} lanes", limits::LANES)));
        }
        Ok(ty)
    }

    pub(super) fn any_type(&mut self) -> Result<Type> {
        self.counted_type(&mut 0)
    }

    fn counted_type(&mut self, parts: &mut usize) -> Result<Type> {
        self.cursor.enter()?;
        let first = self.cursor.peek();
        // What a typed pointer points to has no meaning, and may be a type that refers to itself.
        let mut past = self.cursor;
        let is_pointee = past.skip_group().is_ok() && (past.peek().is("*") || past.peek().is("addrspace"));
        let mut ty = if is_pointee && !first.is("ptr") && starts_type(first) {
            self.cursor = past;
            Type::Void
        } else {
            self.base_type(parts)?
        };
        while self.cursor.peek().is("*") || self.cursor.peek().is("addrspace") {
            ty = self.pointer()?;
            self.cursor.expect("*")?;
        }
        *parts += 1;
        if *parts > MOST_PARTS {
            return Err(first.unsupported(format!("a type with more than the limit of {MOST_PARTS} parts")));
        }
        self.cursor.leave();
        Ok(ty)
    }

    fn pointer(&mut self) -> Result<Type> {
        let at = self.cursor.peek();
        if at.is("addrspace") && self.cursor.ahead(2).kind == Kind::Quoted {
            return Err(at.unsupported("an address space that is given by name"));
        }
        let space = if self.cursor.eat("addrspace") { self.cursor.number_in_parentheses()? } else { 0 };
        let pointer = self.scope.layout.pointer(space).map(Type::Scalar);
        pointer
            .ok_or_else(|| at.unsupported(format!("pointers of address space {space}, which are no plain addresses")))
    }

    fn base_type(&mut self, parts: &mut usize) -> Result<Type> {
        let token = self.cursor.take();
        match (token.kind, token.text) {
            (Kind::Word, "void") => Ok(Type::Void),
            (Kind::Word, "ptr") => self.pointer(),
            (Kind::Word, name) if is_unsupported(name) => Err(token.unsupported(format!("the type {name}"))),
            (Kind::Word, name) => match scalar(name) {
                Some(Scalar::Int(width)) if width > limits::INTEGER_BITS => {
                    Err(token.unsupported(format!("an integer wider than the limit of {} bits", limits::INTEGER_BITS)))
                }
                None | Some(Scalar::Int(0)) => Err(token.instead_of("a type")),
                Some(scalar) => Ok(scalar.into()),
            },
            (Kind::Local, _) => self.named_type(token, parts),
            (Kind::Mark, "{") => self.fields(false, parts),
            (Kind::Mark, "<") if self.cursor.eat("{") => {
                let packed = self.fields(true, parts)?;
                self.cursor.expect(">").map(|()| packed)
            }
            (Kind::Mark, "<") if self.cursor.eat("vscale") => Err(token.unsupported("a scalable vector")),
            (Kind::Mark, "<") => match self.repeated(">", parts)? {
                (lanes, _) if lanes > limits::LANES as u64 => {
                    Err(token.unsupported(format!("a vector with more than the limit of {} lanes", limits::LANES)))
                }
                (lanes @ 1.., Type::Scalar(element)) => Ok(Type::Vector(lanes as u32, element)),
                _ => Err(token.invalid("a vector has one or more lanes of a scalar type")),
            },
            (Kind::Mark, "[") => match self.repeated("]", parts)? {
                (length @ 1.., element) if element.lane_count() == 0 => {
                    Err(token.unsupported(format!("an array of {length} empty values")))
                }
                (length, element) => Ok(Type::Array(length, Arc::new(element))),
            },
            _ => Err(token.instead_of("a type")),
        }
    }

    fn repeated(&mut self, close: &str, parts: &mut usize) -> Result<(u64, Type)> {
        let count = self.cursor.number()?;
        self.cursor.expect("x")?;
        let element = self.member_type(parts)?;
        self.cursor.expect(close).map(|()| (count, element))
    }

    fn fields(&mut self, packed: bool, parts: &mut usize) -> Result<Type> {
        Ok(Type::Struct { fields: self.list("}", |parser| parser.member_type(parts))?.into(), packed })
    }

    fn member_type(&mut self, parts: &mut usize) -> Result<Type> {
        let first = self.cursor.peek();
        Some(self.counted_type(parts)?).filter(|ty| *ty != Type::Void).ok_or_else(|| first.instead_of("a value's type"))
    }

    fn named_type(&mut self, name: Token<'t>, parts: &mut usize) -> Result<Type> {
        let known = self.scope.known_types.borrow().get(&name.name()).cloned();
        let (ty, count) = match known {
            Some(known) => known,
            None => {
                let index = *self.scope.types.get(&name.name()).ok_or_else(|| name.instead_of("a type"))?;
                let mut count = 0;
                let ty = self.elsewhere(index, |parser| parser.counted_type(&mut count))?;
                self.scope.known_types.borrow_mut().insert(name.name(), (ty.clone(), count));
                (ty, count)
            }
        };
        *parts += count;
        Ok(ty)
    }
}
