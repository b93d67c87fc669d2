//! Reads types.

use super::Parser;
use crate::lexer::{Kind, Token};
use crate::{Format, Result, Scalar, Type, limits};
use std::sync::Arc;

const UNSUPPORTED: [&str; 8] = ["ppc_fp128", "x86_mmx", "x86_amx", "token", "label", "metadata", "target", "opaque"];

/// Named types can double in size with each definition, so their parts are counted.
const MOST_PARTS: usize = 1 << 12;

#[derive(Default)]
struct Progress {
    parts: usize,
    /// No value has the type, so another of the same size and alignment can stand for one that is not supported.
    is_in_memory: bool,
}

fn scalar(word: &str) -> Option<Scalar> {
    let float = Format::ALL.into_iter().find(|format| format.name() == word).map(Scalar::Float);
    let float = float.or(crate::WideFormat::ALL.into_iter().find(|format| format.name() == word).map(Scalar::Wide));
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
        let ty = self.counted_type(&mut Progress::default())?;
        if ty.lane_count() > limits::LANES {
            return Err(first.unsupported(format!("a value with more than the limit of {} lanes", limits::LANES)));
        }
        Ok(ty)
    }

    /// A type of any size of which only the layout counts.
    pub(super) fn type_in_memory(&mut self) -> Result<Type> {
        self.counted_type(&mut Progress { parts: 0, is_in_memory: true })
    }

    /// Moves to the address space or star that ends a typed pointer. What that points to has no meaning, and may be a
    /// function or a type that refers to itself.
    fn skip_pointee(&mut self) -> bool {
        let (mut past, mut last) = (self.cursor, None);
        let mut goes_on = starts_type(past.peek()) && past.skip_group().is_ok();
        while goes_on {
            let start = past;
            let has_space = past.eat("addrspace") && past.skip_group().is_ok();
            if past.eat("*") {
                last = Some(start);
            } else {
                goes_on = has_space || past.peek().is("(") && past.skip_group().is_ok();
            }
        }
        last.map(|last| self.cursor = last).is_some()
    }

    fn counted_type(&mut self, progress: &mut Progress) -> Result<Type> {
        self.cursor.enter()?;
        let first = self.cursor.peek();
        let ty = if self.skip_pointee() {
            self.pointer().and_then(|pointer| self.cursor.expect("*").map(|()| pointer))?
        } else {
            self.base_type(progress)?
        };
        progress.parts += 1;
        if progress.parts > MOST_PARTS {
            return Err(first.unsupported(format!("a type with more than the limit of {MOST_PARTS} parts")));
        }
        self.cursor.leave();
        Ok(ty)
    }

    /// Reads an address space, if one follows.
    pub(super) fn pointer(&mut self) -> Result<Type> {
        let at = self.cursor.peek();
        if at.is("addrspace") && self.cursor.ahead(2).kind == Kind::Quoted {
            return Err(at.unsupported("an address space that is given by name"));
        }
        let space = if self.cursor.eat("addrspace") { self.cursor.number_in_parentheses()? } else { 0 };
        let pointer = self.scope.layout.pointer(space).map(Type::Scalar);
        pointer
            .ok_or_else(|| at.unsupported(format!("pointers of address space {space}, which are no plain addresses")))
    }

    fn base_type(&mut self, progress: &mut Progress) -> Result<Type> {
        let token = self.cursor.take();
        match (token.kind, token.text) {
            (Kind::Word, "void") => Ok(Type::Void),
            (Kind::Word, "ptr") => self.pointer(),
            (Kind::Word, "opaque") if progress.is_in_memory => Ok(Type::structure([])),
            (Kind::Word, "ppc_fp128") if progress.is_in_memory => self.room_for_float(128, token),
            (Kind::Word, name) if is_unsupported(name) => Err(token.unsupported(format!("the type {name}"))),
            (Kind::Word, name) => match scalar(name) {
                Some(Scalar::Int(width)) if width > limits::INTEGER_BITS => {
                    Err(token.unsupported(format!("an integer wider than the limit of {} bits", limits::INTEGER_BITS)))
                }
                None | Some(Scalar::Int(0)) => Err(token.instead_of("a type")),
                Some(scalar) => Ok(scalar.into()),
            },
            (Kind::Local, _) => self.named_type(token, progress),
            (Kind::Mark, "{") => self.fields(false, progress),
            (Kind::Mark, "<") if self.cursor.eat("{") => {
                let packed = self.fields(true, progress)?;
                self.cursor.expect(">").map(|()| packed)
            }
            (Kind::Mark, "<") => self.vector(token),
            (Kind::Mark, "[") => match self.repeated("]", progress)? {
                (length @ 1.., element) if element.lane_count() == 0 => {
                    Err(token.unsupported(format!("an array of {length} empty values")))
                }
                (length, element) => Ok(Type::Array(length, Arc::new(element))),
            },
            _ => Err(token.instead_of("a type")),
        }
    }

    fn vector(&mut self, token: Token) -> Result<Type> {
        let is_scalable = self.cursor.eat("vscale");
        if is_scalable {
            self.cursor.expect("x")?;
        }
        match self.repeated(">", &mut Progress::default())? {
            (lanes, _) if lanes > limits::LANES as u64 => {
                Err(token.unsupported(format!("a vector with more than the limit of {} lanes", limits::LANES)))
            }
            (least @ 1.., Type::Scalar(element)) if is_scalable => {
                Ok(Type::Scalable { least: least as u32, vscale: 1, element })
            }
            (lanes @ 1.., Type::Scalar(element)) => Ok(Type::Vector(lanes as u32, element)),
            _ => Err(token.invalid("a vector has one or more lanes of a scalar type")),
        }
    }

    fn room_for_float(&self, bits: u32, token: Token) -> Result<Type> {
        let (layout, align) = (&self.scope.layout, self.scope.layout.float_alignment(bits));
        let units = [Type::int(8 * align as u32), Type::Vector(align as u32, Scalar::Int(8))];
        let unit = units.into_iter().find(|unit| layout.alignment(unit) == align);
        let unit = unit.ok_or_else(|| token.unsupported(format!("the type {}", token.text)))?;
        Ok(Type::Array(u64::from(bits / 8).div_ceil(align), Arc::new(unit)))
    }

    fn repeated(&mut self, close: &str, progress: &mut Progress) -> Result<(u64, Type)> {
        let count = self.cursor.number()?;
        self.cursor.expect("x")?;
        let element = self.member_type(progress)?;
        self.cursor.expect(close).map(|()| (count, element))
    }

    fn fields(&mut self, packed: bool, progress: &mut Progress) -> Result<Type> {
        Ok(Type::Struct { fields: self.list("}", |parser| parser.member_type(progress))?.into(), packed })
    }

    fn member_type(&mut self, progress: &mut Progress) -> Result<Type> {
        let first = self.cursor.peek();
        Some(self.counted_type(progress)?)
            .filter(|ty| *ty != Type::Void)
            .ok_or_else(|| first.instead_of("a value's type"))
    }

    fn named_type(&mut self, name: Token<'t>, progress: &mut Progress) -> Result<Type> {
        let key = (name.name(), progress.is_in_memory);
        let known = self.scope.known_types.borrow().get(&key).cloned();
        let (ty, parts) = match known {
            Some(known) => known,
            None => {
                let index = *self.scope.types.get(&key.0).ok_or_else(|| name.instead_of("a type"))?;
                let mut own = Progress { parts: 0, ..*progress };
                let ty = self.elsewhere(index, |parser| parser.counted_type(&mut own))?;
                self.scope.known_types.borrow_mut().insert(key, (ty.clone(), own.parts));
                (ty, own.parts)
            }
        };
        progress.parts += parts;
        Ok(ty)
    }
}
