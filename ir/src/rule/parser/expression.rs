//! Reads expressions. What depends on numbers alone is worked out here, exactly, whatever type it later gets.

use super::Parser;
use crate::rule::builtin::Builtin;
use crate::rule::lexer::{Kind, Token};
use crate::rule::syntax::{Element, Expr, ExprKind, Stated, TargetSet};
use crate::{Op, Position, Result, Target, limits};
use ExprKind::{Binary, Bool, Compare, Number};

const COMPARISON: u8 = 1;
const SUM: u8 = 6;

/// Alive's precedences: unlike in C, comparisons bind less tightly than `&`, `^` and `|`.
fn infix(mark: &str) -> Option<(u8, ExprKind)> {
    Some(match mark {
        "==" => (COMPARISON, Compare("eq")),
        "!=" => (COMPARISON, Compare("ne")),
        "<" => (COMPARISON, Compare("slt")),
        "<=" => (COMPARISON, Compare("sle")),
        ">" => (COMPARISON, Compare("sgt")),
        ">=" => (COMPARISON, Compare("sge")),
        "u<" => (COMPARISON, Compare("ult")),
        "u<=" => (COMPARISON, Compare("ule")),
        "u>" => (COMPARISON, Compare("ugt")),
        "u>=" => (COMPARISON, Compare("uge")),
        "|" => (2, Binary(Op::Or)),
        "^" => (3, Binary(Op::Xor)),
        "&" => (4, Binary(Op::And)),
        "<<" => (5, Binary(Op::Shl)),
        ">>" => (5, Binary(Op::AShr)),
        "u>>" => (5, Binary(Op::LShr)),
        "+" => (SUM, Binary(Op::Add)),
        "-" => (SUM, Binary(Op::Sub)),
        "*" => (7, Binary(Op::Mul)),
        "/" => (7, Binary(Op::SDiv)),
        "/u" => (7, Binary(Op::UDiv)),
        "%" => (7, Binary(Op::SRem)),
        "%u" => (7, Binary(Op::URem)),
        _ => return None,
    })
}

/// `None` where the answer depends on a width.
fn exact(kind: &ExprKind, a: i128, b: i128) -> Option<ExprKind> {
    let natural = a >= 0 && b >= 0;
    let power = || 2i128.checked_pow(b.try_into().ok()?);
    Some(match kind {
        Compare(name) if name.starts_with('u') && !natural => return None,
        Compare(name) => Bool(match name.trim_start_matches(['s', 'u']) {
            "eq" => a == b,
            "ne" => a != b,
            "lt" => a < b,
            "le" => a <= b,
            "gt" => a > b,
            _ => a >= b,
        }),
        Binary(Op::UDiv | Op::URem | Op::LShr) if !natural => return None,
        Binary(op) | ExprKind::Call(Builtin::Binary(op)) => Number(match op {
            Op::Add => a.checked_add(b)?,
            Op::Sub => a.checked_sub(b)?,
            Op::Mul => a.checked_mul(b)?,
            Op::SDiv | Op::UDiv => a.checked_div(b)?,
            Op::SRem | Op::URem => a.checked_rem(b)?,
            Op::Shl => a.checked_mul(power()?)?,
            Op::AShr => a.div_euclid(power()?),
            Op::LShr if natural => a / power()?,
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::SMin => a.min(b),
            Op::SMax => a.max(b),
            _ => return None,
        }),
        _ => return None,
    })
}

/// An expression, or its value if numbers decide it.
fn folded(kind: ExprKind, mut args: Vec<Expr>, at: Position) -> Expr {
    let kinds: Vec<_> = args.iter().take(3).map(|arg| &arg.kind).collect();
    let value = match (&kind, &kinds[..]) {
        (ExprKind::Choose, [Bool(first), ..]) => return args.swap_remove(if *first { 1 } else { 2 }),
        (ExprKind::Not, [Bool(truth)]) => Some(Bool(!truth)),
        (ExprKind::Negate, [Number(number)]) => number.checked_neg().map(Number),
        (ExprKind::Negate, [ExprKind::Literal(text)]) if !text.starts_with('-') && !text.starts_with("0x") => {
            Some(ExprKind::Literal(format!("-{text}")))
        }
        (ExprKind::Complement, [Number(number)]) => Some(Number(!number)),
        (_, [Number(a), Number(b)]) => exact(&kind, *a, *b),
        _ => None,
    };
    match value {
        Some(value) => Expr::new(value, Vec::new(), at),
        None => Expr::new(kind, args, at),
    }
}

/// The conjunction or the disjunction of `parts`.
pub(in crate::rule) fn joined(all: bool, mut parts: Vec<Expr>, at: Position) -> Expr {
    parts.retain(|part| part.kind != Bool(all));
    match &parts[..] {
        [] => Expr::new(Bool(all), Vec::new(), at),
        _ if parts.iter().any(|part| part.kind == Bool(!all)) => Expr::new(Bool(!all), Vec::new(), at),
        [_] => parts.remove(0),
        _ => Expr::new(if all { ExprKind::All } else { ExprKind::Any }, parts, at),
    }
}

impl<'t> Parser<'t> {
    /// Runs `read` one level deeper.
    fn nested<T>(&mut self, in_angles: bool, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = (self.cursor.depth, std::mem::replace(&mut self.in_angles, in_angles));
        self.descend()?;
        let found = read(self)?;
        (self.cursor.depth, self.in_angles) = outer;
        Ok(found)
    }

    pub fn expression(&mut self) -> Result<Expr> {
        let condition = self.junction(false)?;
        let at = self.cursor.peek().at;
        if !self.cursor.eat("?") {
            return Ok(condition);
        }
        self.nested(self.in_angles, |parser| {
            let chosen = parser.expression()?;
            parser.cursor.expect(":")?;
            Ok(folded(ExprKind::Choose, vec![condition, chosen, parser.expression()?], at))
        })
    }

    /// An expression with no operator weaker than `+`.
    pub fn arithmetic(&mut self) -> Result<Expr> {
        self.binary(SUM)
    }

    fn junction(&mut self, all: bool) -> Result<Expr> {
        let at = self.cursor.peek().at;
        let mut parts = Vec::new();
        while parts.is_empty() || self.cursor.eat(if all { "&&" } else { "||" }) {
            parts.push(if all { self.binary(COMPARISON)? } else { self.junction(true)? });
        }
        Ok(joined(all, parts, at))
    }

    fn binary(&mut self, weakest: u8) -> Result<Expr> {
        let (depth, mut left) = (self.cursor.depth, self.unary()?);
        while let Some((level, kind)) = infix(&self.cursor.peek().text).filter(|(level, _)| *level >= weakest) {
            if self.in_angles && self.cursor.peek().text.starts_with('>') {
                break;
            }
            let at = self.cursor.take().at;
            self.descend()?;
            left = folded(kind, vec![left, self.binary(level + 1)?], at);
        }
        self.cursor.depth = depth;
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expr> {
        let token = self.cursor.peek();
        let kind = match &*token.text {
            "-" => ExprKind::Negate,
            "~" => ExprKind::Complement,
            "!" => ExprKind::Not,
            _ => return self.indexed(),
        };
        self.cursor.take();
        let is_not = kind == ExprKind::Not;
        let operand =
            self.nested(self.in_angles, |this| if is_not { this.binary(COMPARISON) } else { this.unary() })?;
        Ok(folded(kind, vec![operand], token.at))
    }

    fn indexed(&mut self) -> Result<Expr> {
        let vector = self.primary()?;
        let at = self.cursor.peek().at;
        if !self.cursor.eat("[") {
            return Ok(vector);
        }
        let index = self.nested(false, Self::expression)?;
        self.cursor.expect("]").map(|()| Expr::new(ExprKind::Lane, vec![vector, index], at))
    }

    fn primary(&mut self) -> Result<Expr> {
        let token = self.cursor.take();
        self.fuel.spend(1, token.at)?;
        let counter = self.counters.iter().rfind(|(name, _)| token.is(name)).copied();
        let kind = match (token.kind, &*token.text, counter) {
            (_, _, Some((_, count))) => Number(count),
            (Kind::Number, text, _) => text.parse().map_or_else(|_| ExprKind::Literal(text.into()), Number),
            (Kind::Value, name, _) => ExprKind::Value(name.into()),
            (_, "(", _) => {
                let inner = self.nested(false, Self::operand)?;
                return self.cursor.expect(")").map(|()| inner);
            }
            (_, "<", _) => return self.nested(true, |parser| parser.vector(token)),
            (_, "true" | "false", _) => Bool(token.is("true")),
            (_, "undef", _) => ExprKind::Undef,
            (_, "poison", _) => ExprKind::Poison,
            (_, "zeroinitializer" | "null", _) => ExprKind::Zero,
            (_, text @ ("inf" | "nan" | "qnan" | "snan"), _) => ExprKind::Literal(text.into()),
            (Kind::Word, ..) if self.cursor.eat("(") => {
                let call = self.nested(false, |parser| parser.call(token))?;
                return self.cursor.expect(")").map(|()| call);
            }
            (Kind::Word, name, _) if name.starts_with(char::is_uppercase) => ExprKind::Constant(name.into()),
            _ => return Err(token.instead_of("a value or a constant")),
        };
        Ok(Expr::new(kind, Vec::new(), token.at))
    }

    fn list(&mut self) -> Result<Vec<Expr>> {
        let mut items = Vec::new();
        while items.is_empty() || self.cursor.eat(",") {
            items.push(self.operand()?);
        }
        Ok(items)
    }

    /// Reads `i<N: EXPRESSION`, and gives the expression for each `i`.
    fn repetition(&mut self, least: u64) -> Result<Vec<Expr>> {
        let name = self.cursor.take();
        if name.kind != Kind::Word {
            return Err(name.instead_of("a counter, as in `i<N: ...`"));
        }
        self.cursor.expect("<")?;
        let count = self.count("a count", least, limits::LANES as u64)?;
        self.cursor.expect(":")?;
        let (start, mut items) = (self.cursor.index(), Vec::new());
        for value in 0..count.max(1) {
            self.cursor.seek(start);
            self.counters.push((&name.text, value.into()));
            items.push(self.operand()?);
            self.counters.pop();
        }
        items.truncate(count as usize);
        Ok(items)
    }

    fn vector(&mut self, open: &Token) -> Result<Expr> {
        let repeats = self.cursor.peek().kind == Kind::Word && self.cursor.ahead(1).is("<") && !self.at_type();
        let lanes = if repeats { self.repetition(1)? } else { self.list()? };
        if lanes.len() > limits::LANES {
            return Err(open.invalid(format!("a vector has at most {} lanes", limits::LANES)));
        }
        self.cursor.expect(">").map(|()| Expr::new(ExprKind::Vector, lanes, open.at))
    }

    fn call(&mut self, name: &Token) -> Result<Expr> {
        match &*name.text {
            "all" | "any" => return Ok(joined(name.is("all"), self.repetition(0)?, name.at)),
            "target" => return Ok(joined(false, self.names(target_set)?, name.at)),
            "mode" => return Ok(joined(true, self.names(mode_bit)?, name.at)),
            "width" if self.at_type() => {
                let first = self.cursor.peek();
                let Stated::Lanes(_, Element::Known(element)) = self.ty()? else {
                    return Err(first.invalid("width takes a value, a constant or a type that is written out"));
                };
                return Ok(Expr::new(Number(element.width().into()), Vec::new(), name.at));
            }
            _ => {}
        }
        let hint = || crate::rule::names::suggestion(&name.text, Builtin::names()).unwrap_or_default();
        let unknown = || name.invalid(format!("unknown function `{}`{}", name.text, hint()));
        let builtin = Builtin::named(&name.text).ok_or_else(unknown)?;
        let (args, arity) = (if self.cursor.peek().is(")") { Vec::new() } else { self.list()? }, builtin.row().arity);
        if args.len() != arity {
            let plural = if arity == 1 { "" } else { "s" };
            return Err(name.invalid(format!("{} takes {arity} argument{plural}", name.text)));
        }
        Ok(folded(ExprKind::Call(builtin), args, name.at))
    }

    /// Reads a list of names such as `amdgcn:gfx9+` or `dx10-clamp`, each of which is several tokens.
    fn names(&mut self, meaning: fn(&str) -> std::result::Result<ExprKind, String>) -> Result<Vec<Expr>> {
        let mut items = Vec::new();
        while items.is_empty() || self.cursor.eat(",") {
            let (first, mut name) = (self.cursor.peek(), String::new());
            while !["", ",", ")"].contains(&&*self.cursor.peek().text) {
                name += &self.cursor.take().text;
            }
            self.fuel.spend(name.len(), first.at)?;
            items.push(Expr::new(meaning(&name).map_err(|message| first.invalid(message))?, Vec::new(), first.at));
        }
        Ok(items)
    }
}

fn target_set(name: &str) -> std::result::Result<ExprKind, String> {
    let (first, onward) = (Target::parse(name.strip_suffix('+').unwrap_or(name))?, name.ends_with('+'));
    if onward && first.generation.is_none() {
        return Err("`+` follows a generation, as in `amdgcn:gfx9+`".into());
    }
    Ok(ExprKind::Target(TargetSet { first, onward }))
}

fn mode_bit(name: &str) -> std::result::Result<ExprKind, String> {
    let bit = Target::ALL.iter().find_map(|target| target.mode_bit(name));
    bit.map(ExprKind::Mode).ok_or_else(|| format!("unknown mode `{name}`; `laneproof targets` lists them"))
}
