//! Reads the attributes of values. Each is modelled, [harmless](super::harmless), or refused by name.

use super::{Parser, effects, harmless, types, value};
use crate::lexer::{Kind, Token};
use crate::{Attrs, Bits, Captured, CapturedAddress, CapturedProvenance, Captures, Result, Type, class};
use std::ops::Range;

/// What a list of attributes belongs to.
#[derive(Clone, Copy)]
pub(super) enum Bearer<'t> {
    /// Its type follows the attributes.
    Result,
    Param(&'t Type),
    Argument(&'t Type),
}

impl Parser<'_, '_> {
    pub(super) fn alignment(&mut self) -> Result<u64> {
        let token = self.cursor.peek();
        let bytes: u64 = if token.is("(") { self.cursor.number_in_parentheses()? } else { self.cursor.number()? };
        let fits = bytes.is_power_of_two() && bytes <= 1 << 32;
        if fits { Ok(bytes) } else { Err(token.invalid("an alignment is a power of two, at most 2^32")) }
    }

    pub(super) fn value_attributes(&mut self, bearer: Bearer) -> Result<Attrs> {
        let first = self.cursor.peek();
        let mut attrs = Attrs::default();
        while self.value_attribute(&mut attrs, bearer)? {}
        if attrs != Attrs::default() {
            let resume = self.cursor;
            let ty = match bearer {
                Bearer::Param(ty) | Bearer::Argument(ty) => ty.clone(),
                Bearer::Result => self.ty()?,
            };
            self.cursor = resume;
            check_fit(&attrs, &ty, first)?;
        }
        Ok(attrs)
    }

    fn value_attribute(&mut self, attrs: &mut Attrs, bearer: Bearer) -> Result<bool> {
        let resume = self.cursor;
        let token = self.cursor.take();
        match (token.kind, token.text) {
            (Kind::Quoted, key) => return Err(token.unsupported(format!("the attribute \"{key}\""))),
            (Kind::Word, "noundef") => attrs.noundef = true,
            (Kind::Word, "returned") => attrs.returned = true,
            (Kind::Word, "nonnull") => attrs.nonnull = true,
            (Kind::Word, "noalias") => attrs.noalias = true,
            (Kind::Word, "readnone" | "readonly" | "writeonly") => {
                attrs.access = attrs.access.and(effects::access_of_attribute(token.text).unwrap_or_default());
            }
            (Kind::Word, "align") => attrs.align = self.alignment()?,
            (Kind::Word, "dereferenceable") => attrs.dereferenceable = self.cursor.number_in_parentheses()?,
            (Kind::Word, "dereferenceable_or_null") => {
                attrs.dereferenceable_or_null = self.cursor.number_in_parentheses()?;
            }
            (Kind::Word, "range") => attrs.ranges = vec![self.range()?],
            (Kind::Word, "writable") if matches!(bearer, Bearer::Param(_)) && !self.header.is_declaration => {
                self.function.claims.writable.push(self.function.params.len());
            }
            (Kind::Word, "nofpclass") => attrs.nofpclass = self.classes()?,
            (Kind::Word, "nocapture") => {
                attrs.captures = Captures { by_return: Captured::NOTHING, otherwise: Captured::NOTHING }
            }
            (Kind::Word, "captures") => {
                let text = self.arguments()?;
                attrs.captures =
                    captures(&text).ok_or_else(|| token.unsupported(format!("the attribute captures({text})")))?;
            }
            (Kind::Word, "initializes") => {
                self.cursor.expect("(")?;
                attrs.initializes = self.list(")", Self::byte_range)?;
            }
            (Kind::Word, "byval") => attrs.byval = Some(self.type_in_parentheses()?),
            (Kind::Word, "sret") => attrs.sret = Some(self.type_in_parentheses()?),
            (Kind::Word, "dead_on_return") if !self.cursor.peek().is("(") => attrs.dead_on_return = true,
            (Kind::Word, "dead_on_unwind") => attrs.dead_on_unwind = true,
            (Kind::Word, "writable" | "nofree" | "allocptr" | "allocalign") => attrs.inert.push(token.text.into()),
            (Kind::Word, word) if harmless::PASSING.has(word) && !self.cursor.peek().is("(") => {
                attrs.inert.push(word.into());
            }
            (Kind::Word, "alignstack") => attrs.inert.push(format!("alignstack({})", self.alignment()?)),
            (Kind::Word, word) if harmless::ON_VALUES.has(word) => {}
            _ => {
                self.cursor = resume;
                if !self.at_attribute(bearer) {
                    return Ok(false);
                }
                self.cursor.take();
                let detail = if harmless::PASSING.has(token.text) { " with a width" } else { "" };
                return Err(token.unsupported(format!("the attribute {}{detail}", token.text)));
            }
        }
        Ok(true)
    }

    /// Whether the next token stands where only an attribute can, so that those of later releases are known as such.
    fn at_attribute(&self, bearer: Bearer) -> bool {
        let (token, next) = (self.cursor.peek(), self.cursor.ahead(1));
        let is_keyword = token.kind == Kind::Word && token.text.starts_with(char::is_alphabetic);
        is_keyword
            && !types::starts_type(token)
            && match bearer {
                Bearer::Result => next.kind != Kind::Global,
                Bearer::Param(_) => true,
                Bearer::Argument(_) => !self.at_value(),
            }
    }

    /// The text between the parentheses that follow, if any do, without spaces.
    pub(super) fn arguments(&mut self) -> Result<String> {
        let tokens = if self.cursor.peek().is("(") { self.cursor.skip_group()? } else { &[] };
        Ok(tokens.iter().filter(|token| !token.is("(") && !token.is(")")).map(|token| token.text).collect())
    }

    pub(super) fn bound(&mut self, width: u32) -> Result<Bits> {
        let token = self.cursor.take();
        value::read_integer(token.text, width).ok_or_else(|| token.instead_of(&format!("a value of type i{width}")))
    }

    fn range(&mut self) -> Result<(Bits, Bits)> {
        self.cursor.expect("(")?;
        let width = self.ty()?.width().max(1);
        let low = self.bound(width)?;
        self.cursor.expect(",")?;
        let high = self.bound(width)?;
        if low == high && !low.is_zero() {
            return Err(self.cursor.previous().invalid("the ends of a range differ, unless both are 0"));
        }
        self.cursor.expect(")").map(|()| (low, high))
    }

    fn byte_range(&mut self) -> Result<Range<i64>> {
        self.cursor.expect("(")?;
        match self.list(")", |parser| parser.cursor.number())?[..] {
            [start, end] if start < end => Ok(start..end),
            _ => Err(self.cursor.previous().invalid("a range of bytes has a start and a later end")),
        }
    }

    fn type_in_parentheses(&mut self) -> Result<Type> {
        self.cursor.expect("(")?;
        let ty = self.type_in_memory()?;
        self.cursor.expect(")").map(|()| ty)
    }

    fn classes(&mut self) -> Result<u16> {
        self.cursor.expect("(")?;
        let mut mask = 0;
        while !self.cursor.eat(")") {
            let token = self.cursor.take();
            let named = class::NAMES.iter().find(|(name, _)| token.is(name)).map(|(_, bits)| *bits);
            let number = token.text.parse().ok().filter(|bits| *bits <= class::ALL);
            mask |= named.or(number).ok_or_else(|| token.instead_of("a floating-point class"))?;
        }
        Ok(mask)
    }
}

fn captures(text: &str) -> Option<Captures> {
    let parts = |text: &str| {
        text.split(',').filter(|word| !word.is_empty()).try_fold(Captured::NOTHING, |mut all, word| {
            match word {
                "none" => {}
                "address" => all.address = CapturedAddress::Whole,
                "address_is_null" => all.address = all.address.max(CapturedAddress::WhetherNull),
                "provenance" => all.provenance = CapturedProvenance::Whole,
                "read_provenance" => all.provenance = all.provenance.max(CapturedProvenance::ToRead),
                _ => return None,
            }
            Some(all)
        })
    };
    let (otherwise, by_return) = text.split_once("ret:").unwrap_or((text, text));
    Some(Captures { by_return: parts(by_return)?, otherwise: parts(otherwise)? })
}

pub(super) fn check_fit(attrs: &Attrs, ty: &Type, at: Token) -> Result<()> {
    if attrs.nofpclass != 0 && ty.has_wide_floats() {
        return Err(at.unsupported(format!("nofpclass on {ty}")));
    }
    let lanes = ty.lane_types();
    let fits_range = |(low, high): &(Bits, Bits)| {
        low.width() == high.width() && lanes.iter().all(|lane| *lane == crate::Scalar::Int(low.width()))
    };
    let sizes = attrs.align | attrs.dereferenceable | attrs.dereferenceable_or_null;
    let points = attrs.byval.is_some() || attrs.sret.is_some() || attrs.dead_on_return || !attrs.initializes.is_empty();
    let fits = attrs.ranges.iter().all(fits_range)
        && (attrs.nofpclass == 0 || lanes.iter().all(|lane| lane.format().is_some()))
        && (sizes == 0 && !attrs.nonnull && !attrs.noalias && !points || ty.is_pointer());
    if fits { Ok(()) } else { Err(at.invalid(format!("this attribute does not apply to {ty}"))) }
}
