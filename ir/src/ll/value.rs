//! Reads operands: names, literals and constant expressions.

use super::{Parser, Scope, types};
use crate::lexer::{self, Cursor, Kind, Token};
use crate::{Bits, Constant, Format, Inst, Lane, Op, Operand, Result, Scalar, Type};

fn read_whole<T>(text: &str, read: impl FnOnce(&mut Parser) -> Result<T>) -> Result<T> {
    let (tokens, scope) = (lexer::tokens(text, 1)?, Scope::default());
    let mut parser = Parser::new(Cursor::new(&tokens), &scope);
    let found = read(&mut parser)?;
    parser.cursor.expect_kind(Kind::End, "nothing more").map(|_| found)
}

/// Reads a type on its own.
pub fn read_type(text: &str) -> Result<Type> {
    read_whole(text, |parser| parser.ty())
}

/// Reads a constant of type `ty` as a user types one. Types may be left out, one lane stands for all, and
/// hexadecimal with no more digits than the lane has gives its bits.
pub fn read_constant(text: &str, ty: &Type) -> Result<Constant> {
    read_whole(text, |parser| parser.loose_lanes(ty).map(|lanes| Constant::new(ty.clone(), lanes)))
}

/// An integer literal. It may be too large as a signed or as an unsigned number, but not as both.
pub fn read_integer(text: &str, width: u32) -> Option<Bits> {
    let (negative, digits) = text.strip_prefix('-').map_or((false, text), |digits| (true, digits));
    let value = match (digits, digits.strip_prefix(['u', 's']).unwrap_or(digits).strip_prefix("0x")) {
        ("true" | "false", _) if width == 1 => Bits::from_bool(digits == "true"),
        (_, Some(hex)) if digits.starts_with('s') => return Some(Bits::parse(hex, 16)?.resize_signed(width)),
        (_, Some(hex)) => Bits::parse(hex, 16)?,
        _ => Bits::parse(digits, 10)?,
    };
    let fits = value.significant_bits() <= width;
    fits.then(|| if negative { value.resize(width).neg() } else { value.resize(width) })
}

fn raw_bits(text: &str, format: Format) -> Option<u64> {
    let digits = text.strip_prefix("0x").filter(|digits| digits.len() as u32 * 4 <= format.width())?;
    Bits::parse(digits, 16).map(|bits| bits.low_word())
}

impl Parser<'_, '_> {
    pub(super) fn typed_value(&mut self) -> Result<Operand> {
        // Up to LLVM 18 it stands before an index of a constant `getelementptr`.
        if self.cursor.peek().is("inrange") {
            return Err(self.cursor.peek().unsupported("the flag inrange"));
        }
        let ty = self.ty()?;
        self.value(&ty)
    }

    pub(super) fn value(&mut self, ty: &Type) -> Result<Operand> {
        self.cursor.enter()?;
        let token = self.cursor.peek();
        let is_expression = |op: &Op| op.is_instruction() && !op.needs_a_module() && op.places().is_none();
        let value = match token.kind {
            _ if *ty == Type::Void => return Err(token.invalid("no value has the type void")),
            Kind::Local => {
                self.cursor.take();
                self.local(token, ty)
            }
            Kind::Global => {
                self.named.push(self.cursor.take());
                let address =
                    Inst { symbol: Some(token.name().into()), ..Inst::new(Op::Address, ty.clone(), Vec::new()) };
                self.add_expression(address, token)?
            }
            Kind::Word if token.text.starts_with(char::is_alphabetic) && !self.is_literal_word(token) => {
                match Op::named(token.text).filter(is_expression) {
                    Some(op) => self.expression(op)?,
                    None if self.cursor.ahead(1).is("(") || self.cursor.ahead(1).kind == Kind::Global => {
                        return Err(token.unsupported(token.text));
                    }
                    None => self.literal(ty)?,
                }
            }
            _ => self.literal(ty)?,
        };
        let found = self.function.type_of(&value);
        if found != ty {
            return Err(token.invalid(format!("this value has the type {found}, not {ty}")));
        }
        self.cursor.leave();
        Ok(value)
    }

    /// Whether the next word begins a value, and so is no attribute.
    pub(super) fn at_value(&self) -> bool {
        let (token, mut past) = (self.cursor.peek(), self.cursor);
        past.take();
        let is_last =
            (!past.peek().is("(") || past.skip_group().is_ok()) && (past.peek().is(",") || past.peek().is(")"));
        is_last || token.is("c") || Op::named(token.text).is_some_and(|op| op.is_instruction())
    }

    fn is_literal_word(&self, token: Token) -> bool {
        matches!(token.text, "poison" | "undef" | "zeroinitializer" | "splat" | "nan" | "snan" | "true" | "false")
    }

    fn literal(&mut self, ty: &Type) -> Result<Operand> {
        if let Some(filled) = self.filler(ty) {
            return Ok(filled.into());
        }
        let first = self.cursor.peek();
        let members = match ty {
            Type::Scalar(scalar) => return Ok(Constant::splat(ty.clone(), self.lane(*scalar, false)?).into()),
            Type::Vector(..) | Type::Scalable { .. } if self.cursor.eat("splat") => {
                self.cursor.expect("(")?;
                let lane = self.typed_value()?;
                self.cursor.expect(")")?;
                if ty.is_scalable() && lane.constant().is_none() {
                    return Err(first.unsupported("a scalable splat of what is no literal"));
                }
                vec![lane; ty.lane_count()]
            }
            Type::Scalable { .. } => return Err(first.instead_of(&format!("a value of type {ty}"))),
            Type::Array(..) if first.is("c") => {
                let lanes = self.string(ty)?.into_iter().map(|byte| Lane::Bits(Bits::new(8, byte.into())));
                return Ok(Constant::new(ty.clone(), lanes).into());
            }
            _ => self.members(ty, |parser, _| parser.typed_value())?,
        };
        let expected = |index: usize| match ty {
            Type::Vector(_, element) | Type::Scalable { element, .. } => Some(Type::Scalar(*element)),
            _ => ty.member(&[index as u32]).map(|(member, _)| member.clone()),
        };
        if !members
            .iter()
            .enumerate()
            .all(|(index, member)| expected(index).as_ref() == Some(self.function.type_of(member)))
        {
            return Err(first.invalid(format!("the members of this constant do not fit {ty}")));
        }
        let lanes = members.iter().flat_map(|member| match member.constant() {
            Some(constant) => constant.lanes.to_vec(),
            None => vec![Lane::Poison; self.function.type_of(member).lane_count()],
        });
        let literals = Constant::new(ty.clone(), lanes).into();
        let mut computed = members.into_iter().zip(0..).filter(|(member, _)| member.constant().is_none());
        computed.try_fold(literals, |whole, (member, index)| {
            let inst = if ty.shape().is_some() {
                Inst::new(
                    Op::InsertElement,
                    ty.clone(),
                    vec![whole, member, Constant::int(Type::int(32), index).into()],
                )
            } else {
                Inst { path: vec![index as u32], ..Inst::new(Op::InsertValue, ty.clone(), vec![whole, member]) }
            };
            self.add_expression(inst, first)
        })
    }

    /// Reads `c"..."`.
    pub(super) fn string(&mut self, ty: &Type) -> Result<Vec<u8>> {
        let (first, bytes) =
            (self.cursor.take(), lexer::unescaped(self.cursor.expect_kind(Kind::Quoted, "a string")?.text));
        let found = Type::Array(bytes.len() as u64, Type::int(8).into());
        if found == *ty { Ok(bytes) } else { Err(first.invalid(format!("this value has the type {found}, not {ty}"))) }
    }

    /// `poison`, `undef` or `zeroinitializer`.
    fn filler(&mut self, ty: &Type) -> Option<Constant> {
        if self.cursor.eat("zeroinitializer") {
            return Some(Constant::int(ty.clone(), 0));
        }
        let lane =
            [("poison", Lane::Poison), ("undef", Lane::Undef)].into_iter().find(|(word, _)| self.cursor.eat(word));
        lane.map(|(_, lane)| Constant::splat(ty.clone(), lane))
    }

    /// Reads the bracketed members of a vector or aggregate; `member` is told the index.
    pub(super) fn members<T>(
        &mut self,
        ty: &Type,
        mut member: impl FnMut(&mut Self, usize) -> Result<T>,
    ) -> Result<Vec<T>> {
        let first = self.cursor.peek();
        let (open, close, count) = match ty {
            Type::Array(length, _) => ("[", "]", *length as usize),
            Type::Struct { fields, .. } => ("{", "}", fields.len()),
            _ => ("<", ">", ty.lane_count()),
        };
        let packed = matches!(ty, Type::Struct { packed: true, .. });
        if packed && !self.cursor.eat("<") || !self.cursor.eat(open) {
            return Err(first.instead_of(&format!("a value of type {ty}")));
        }
        let miscount = || first.invalid(format!("a constant of type {ty} has {count} members"));
        let mut indices = 0..count;
        let members = self.list(close, |parser| member(parser, indices.next().ok_or_else(miscount)?))?;
        if packed {
            self.cursor.expect(">")?;
        }
        if members.len() == count { Ok(members) } else { Err(miscount()) }
    }

    fn lane(&mut self, ty: Scalar, hex_is_bits: bool) -> Result<Lane> {
        let token = self.cursor.take();
        let bits = match ty {
            _ if token.kind != Kind::Word => None,
            Scalar::Int(width) => read_integer(token.text, width),
            Scalar::Pointer { bits, .. } => token.is("null").then(|| Bits::zero(bits)),
            Scalar::Wide(format) => {
                let refusal = || token.unsupported(format!("a floating-point literal of {ty} in this form"));
                Some(format.parse(token.text).ok_or_else(refusal)?)
            }
            Scalar::Float(format) => {
                let mut text = token.text.to_owned();
                if text.ends_with("nan") && self.cursor.peek().is("(") {
                    text.extend(self.cursor.skip_group()?.iter().map(|token| token.text));
                }
                let raw = raw_bits(&text, format).filter(|_| hex_is_bits);
                raw.or_else(|| format.parse(&text)).map(|bits| Bits::new(format.width(), bits))
            }
        };
        bits.map(Lane::Bits).ok_or_else(|| token.instead_of(&format!("a value of type {ty}")))
    }

    fn loose_lanes(&mut self, ty: &Type) -> Result<Vec<Lane>> {
        self.cursor.enter()?;
        let first = self.cursor.peek();
        let mut past = self.cursor;
        let is_followed = past.skip_group().is_ok() && !past.at_end() && !",)>]}".contains(past.peek().text);
        if types::starts_type(first) && is_followed {
            let stated = self.ty()?;
            if stated != ty.at_vscale(1) && Some(&stated) != ty.element().map(Type::Scalar).as_ref() {
                return Err(first.invalid(format!("this value has the type {stated}, not {ty}")));
            }
        }
        let lanes = match (self.filler(ty), ty) {
            (Some(filled), _) => filled.lanes.to_vec(),
            (_, Type::Scalar(scalar)) => vec![self.lane(*scalar, true)?],
            (_, Type::Vector(_, element) | Type::Scalable { element, .. }) if self.cursor.peek().is("<") => {
                self.members(ty, |parser, _| parser.loose_lanes(&Type::Scalar(*element)))?.concat()
            }
            (_, Type::Vector(_, element) | Type::Scalable { element, .. }) => {
                let bracketed = self.cursor.eat("splat") && self.cursor.eat("(");
                let lane = self.loose_lanes(&Type::Scalar(*element))?.remove(0);
                if bracketed {
                    self.cursor.expect(")")?;
                }
                vec![lane; ty.lane_count()]
            }
            _ => {
                let member = |index: usize| ty.member(&[index as u32]).map_or(&Type::Void, |(member, _)| member);
                self.members(ty, |parser, index| parser.loose_lanes(member(index)))?.concat()
            }
        };
        self.cursor.leave();
        Ok(lanes)
    }

    /// A constant expression becomes an unnamed instruction. A cast between typed pointers needs none.
    fn expression(&mut self, op: Op) -> Result<Operand> {
        let token = self.cursor.take();
        let mut inst = Inst::new(op, Type::Void, Vec::new()).with_flags(self.flags());
        if op.has_predicate() {
            inst.predicate = self.predicate(op == Op::FCmp)?;
        }
        if self.cursor.peek().is("inrange") {
            return Err(self.cursor.peek().unsupported("the flag inrange"));
        }
        self.cursor.expect("(")?;
        self.operands(&mut inst, true)?;
        self.cursor.expect(")")?;
        if op == Op::Bitcast && inst.ty == *self.function.type_of(&inst.args[0]) {
            return Ok(inst.args.remove(0));
        }
        self.old_splat(&inst).map_or_else(|| self.add_expression(inst, token), |splat| Ok(splat.into()))
    }

    /// Before LLVM 19, a scalable splat is written as a shuffle of an insertion.
    fn old_splat(&self, shuffle: &Inst) -> Option<Constant> {
        let is_splat = shuffle.op == Op::ShuffleVector && shuffle.ty.is_scalable() && shuffle.immediate(2) == Some(0);
        let insert = self.function.definition(&shuffle.args[0]).filter(|_| is_splat)?;
        let is_first = insert.op == Op::InsertElement && insert.immediate(2) == Some(0);
        let lane = insert.args.get(1).filter(|_| is_first)?.constant()?.lanes[0].clone();
        Some(Constant::splat(shuffle.ty.clone(), lane))
    }
}
