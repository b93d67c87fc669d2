//! The notation in which the opcode tables give a meaning: calls of [`Op`]s by their rule-file names.
//!
//! `a` to `d` are the operands, and `w` is the lane width of `a`. `t = ...;` names a step; every other statement is
//! a result. A literal takes the type of the operand beside it. After a dot comes a flag, a predicate, or the lane
//! type of the result: `i16`, `f32`, `wide` (twice the operand's), `a`, or `r` (that of the opcode's first result).

use super::builder::{Builder, bits_of, float_like, int_like, lane_width, number};
use crate::signature::Kind;
use crate::{Bits, Constant, Flags, Format, Lane, Op, Operand, Predicate, Result, Scalar, Type};

/// Formulas that other formulas call.
const HELPERS: &[(&str, &str)] = &[
    ("not", "xor(a, -1)"),
    ("nonzero", "icmp.ne(a, 0)"),
    ("low_mask", "select(icmp.ult(a, w), sub(shl(1, a), 1), -1)"),
    ("sext_inreg", "n = sub(w, b); ashr(shl(a, n), n)"),
    ("amount", "and(resize.a(b), sub(w, 1))"),
    ("u24", "and(a, 16777215)"),
    ("i24", "sext_inreg(a, 24)"),
    ("smed3", "smax(smin(a, b), smin(smax(a, b), c))"),
    ("umed3", "umax(umin(a, b), umin(umax(a, b), c))"),
    ("carry", "icmp.ult(add(a, b), a)"),
    ("add_carry", "add(add(a, b), zext.a(c))"),
    ("carry_out", "or(carry(a, b), carry(add(a, b), zext.a(c)))"),
    ("sub_borrow", "sub(sub(a, b), zext.a(c))"),
    ("borrow_out", "or(icmp.ult(a, b), icmp.ult(sub(a, b), zext.a(c)))"),
    ("blend", "or(and(a, b), and(not(a), c))"),
    ("first_high_bit", "select(nonzero(a), ctlz(a, 0), -1)"),
    ("first_low_bit", "select(nonzero(a), cttz(a, 0), -1)"),
    ("first_unlike_sign", "first_high_bit(xor(a, ashr(a, sub(w, 1))))"),
    ("unsigned_field", "and(lshr(a, b), low_mask(c))"),
    ("signed_field", "select(nonzero(c), sext_inreg(ashr(a, b), umax(umin(c, w), 1)), 0)"),
    ("byte_to_float", "uitofp.f32(trunc.i8(lshr(a, b)))"),
    ("flush", "select(is_fpclass(a, 144), copysign(0.0, a), a)"),
    ("moved_as_float", "select(is_fpclass(a, 2), a, fcanonicalize(a))"),
    ("field_at_top", "shl(a, sub.nuw(sub.nuw(w, resize.a(b)), resize.a(c)))"),
    ("flushing_mad", "flush(fadd(flush(fmul(flush(a), flush(b))), flush(c)))"),
    ("in_classes", "n = class_bit(a); nonzero(and(n, resize.i32(b)))"),
    (
        "class_bit",
        "p = select(is_fpclass(a, 96), i32(1), select(is_fpclass(a, 144), i32(2), select(is_fpclass(a, 264), i32(3), 4)));
         n = select(is_fpclass(a, 60), sub(6, p), add(p, 5));
         shl(1, select(is_fpclass(a, 3), zext.i32(is_fpclass(a, 2)), n))",
    ),
];

#[derive(Clone)]
enum Term {
    Value(Operand),
    Int(i64),
    Float(f64),
}

struct Expansion<'b, 'f> {
    builder: &'b mut Builder,
    rest: &'f str,
    names: Vec<(&'f str, Term)>,
    result: &'b Type,
}

impl Builder {
    /// Appends the steps of `formula`, and returns its results.
    pub fn expand(&mut self, formula: &str, args: &[Operand], result: &Type) -> Result<Vec<Operand>> {
        expand(self, formula, args.iter().cloned().map(Term::Value).collect(), result)
    }

    /// As `expand`, for one result that has no `r`.
    pub fn compute(&mut self, formula: &str, args: &[&Operand]) -> Result<Operand> {
        let args = args.iter().map(|arg| Term::Value((*arg).clone())).collect();
        Ok(expand(self, formula, args, &Type::Void)?.remove(0))
    }
}

fn expand(builder: &mut Builder, formula: &str, args: Vec<Term>, result: &Type) -> Result<Vec<Operand>> {
    let names = ["a", "b", "c", "d"].into_iter().zip(args).collect();
    let mut expansion = Expansion { builder, rest: "", names, result };
    let mut results = Vec::new();
    for statement in formula.split(';') {
        let (name, expression) = statement.split_once('=').unwrap_or(("", statement));
        expansion.rest = expression;
        let term = expansion.term()?;
        match name.trim() {
            "" => results.push(expansion.value(term, &expansion.first_type())?),
            name => expansion.names.push((name, term)),
        }
    }
    Ok(results)
}

impl<'f> Expansion<'_, 'f> {
    fn eat(&mut self, mark: char) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn type_among<'t>(&self, mut terms: impl Iterator<Item = &'t Term>) -> Option<Type> {
        terms.find_map(|term| if let Term::Value(value) = term { Some(self.builder.ty(value)) } else { None })
    }

    fn first_type(&self) -> Type {
        self.type_among(self.names.iter().map(|(_, term)| term)).unwrap_or_else(|| self.result.clone())
    }

    fn value(&self, term: Term, ty: &Type) -> Result<Operand> {
        match (term, float_like(ty)) {
            (Term::Value(value), _) => Ok(value),
            (Term::Int(value), _) => Ok(number(&int_like(ty), value)),
            (Term::Float(value), Some(ty)) => {
                let bits = ty.format().map_or(0, |format| format.round(value));
                Ok(Constant::splat(ty.clone(), Lane::Bits(Bits::new(lane_width(&ty), bits))).into())
            }
            (Term::Float(_), None) => Err(self.builder.unsupported(format!("floating point of type {ty}"))),
        }
    }

    fn term(&mut self) -> Result<Term> {
        let text = self.rest.trim_start();
        let word;
        (word, self.rest) = text.split_at(text.find(['(', ')', ',']).unwrap_or(text.len()));
        if self.eat('(') {
            let mut args = vec![self.term()?];
            while self.eat(',') {
                args.push(self.term()?);
            }
            self.eat(')');
            return self.call(word, args).map(Term::Value);
        }
        let word = word.trim_end();
        let named = self.names.iter().rev().find(|(name, _)| *name == word).map(|(_, term)| term.clone());
        let width = (word == "w").then(|| Term::Int(lane_width(&self.first_type()).into()));
        let literal = || word.parse().map(Term::Int).or_else(|_| word.parse().map(Term::Float)).ok();
        named.or(width).or_else(literal).ok_or_else(|| self.builder.invalid("this instruction lacks an operand"))
    }

    fn lane_type(&self, suffix: &str, operand: &Type) -> Option<Type> {
        let lane = match (suffix, suffix.get(1..).and_then(|width| width.parse().ok())) {
            ("r", _) => return Some(self.result.clone()),
            ("a", _) => Scalar::Int(lane_width(&self.first_type())),
            ("wide", _) => Scalar::Int(2 * lane_width(operand)),
            (_, Some(width)) if suffix.starts_with('f') => Scalar::Float(Format::of_width(width)?),
            (_, width) => Scalar::Int(width?),
        };
        Some(operand.with_element(lane))
    }

    fn call(&mut self, word: &str, args: Vec<Term>) -> Result<Operand> {
        let (name, suffix) = word.split_once('.').unwrap_or((word, ""));
        if let Some((_, formula)) = HELPERS.iter().find(|(helper, _)| *helper == name) {
            return Ok(expand(self.builder, formula, args, self.result)?.remove(0));
        }
        let beside = self.type_among(args.iter().skip(usize::from(name == "select"))).unwrap_or(self.first_type());
        let stated = self.lane_type(suffix, &beside);
        let slots = Op::named(name).and_then(|op| op.signature().slots(args.len())).unwrap_or_default();
        let values = args.into_iter().enumerate().map(|(index, term)| match slots.get(index).map(|slot| slot.kind) {
            Some(Kind::Exactly(lane)) => self.value(term, &lane.into()),
            _ => self.value(term, &if name == "i32" { Type::int(32) } else { beside.clone() }),
        });
        let values = values.collect::<Result<Vec<_>>>()?;
        let builder = &mut *self.builder;
        match (name, &values[..], &stated) {
            ("i32", [value], _) => Ok(value.clone()),
            ("arbitrary", [like], _) => builder.garbage(builder.ty(like).width()),
            ("resize", [value], Some(ty)) => builder.resize(value, lane_width(ty), Op::ZExt),
            ("sresize", [value], Some(ty)) => builder.resize(value, lane_width(ty), Op::SExt),
            ("bits", [value, low], Some(ty)) => {
                builder.slice(value, bits_of(low).map_or(0, |low| low.low_word() as u32), ty)
            }
            ("join", parts, _) => {
                builder.join(parts, &Type::int(parts.iter().map(|part| builder.ty(part).width()).sum()))
            }
            ("first" | "second", [pair], _) => builder.member(pair, u32::from(name == "second")),
            _ => {
                let op =
                    Op::named(name).ok_or_else(|| builder.invalid(format!("a table names no operation `{name}`")))?;
                let inst = builder.typed(op, Flags::parse(suffix).unwrap_or_default(), values, stated.as_ref())?;
                builder.step(inst.with_predicate(Predicate::parse(suffix, op == Op::FCmp).unwrap_or_default()))
            }
        }
    }
}
