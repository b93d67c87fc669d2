//! Exact arithmetic behind floats, as residues of a large prime: sums, products and quotients that are equal as real
//! numbers get the same bits, in whatever order they were computed. Roots and elementary functions have no residues, so
//! where those are rewritten, every number is computed to some hundred bits instead.

use crate::precise::Precise;
use laneproof_ir::{Elementary, Format, class};
use laneproof_term::FloatOp;
use rustc_hash::{FxHashMap, FxHashSet};

const PRIME: u64 = u64::MAX - 58;

fn sum(a: u64, b: u64) -> u64 {
    ((u128::from(a) + u128::from(b)) % u128::from(PRIME)) as u64
}

fn product(a: u64, b: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(PRIME)) as u64
}

fn negative(a: u64) -> u64 {
    (PRIME - a) % PRIME
}

fn power(base: u64, exponent: u64) -> u64 {
    (0..64 - exponent.leading_zeros()).rev().fold(1, |so_far, bit| {
        let square = product(so_far, so_far);
        if exponent >> bit & 1 == 1 { product(square, base) } else { square }
    })
}

/// The residue of the number that finite `bits` stand for.
fn literal(format: Format, bits: u64) -> u64 {
    let (point, magnitude) = (format.fraction_bits(), bits & !format.sign_mask());
    let (stored, fraction) = (magnitude >> point, magnitude & (format.min_normal() - 1));
    let exponent = stored.max(1) as i64 - i64::from(format.bias()) - i64::from(point);
    let scale = power(if exponent < 0 { PRIME.div_ceil(2) } else { 2 }, exponent.unsigned_abs());
    let size = product(if stored == 0 { fraction } else { fraction | format.min_normal() }, scale);
    if bits == magnitude { size } else { negative(size) }
}

#[derive(Clone)]
enum Number {
    Residue(u64),
    Precise(Precise),
}

impl Number {
    fn key(&self) -> u64 {
        match self {
            Number::Residue(residue) => *residue,
            Number::Precise(number) => number.key(),
        }
    }

    /// Computed numbers with one key may still differ, by less than it shows.
    fn is(&self, other: &Number) -> bool {
        match (self, other) {
            (Number::Precise(ours), Number::Precise(theirs)) => ours.plus(&theirs.negated()).is_zero(),
            _ => self.key() == other.key(),
        }
    }

    fn is_zero(&self) -> bool {
        match self {
            Number::Residue(residue) => *residue == 0,
            Number::Precise(number) => number.is_zero(),
        }
    }

    fn negated(&self) -> Number {
        match self {
            Number::Residue(residue) => Number::Residue(negative(*residue)),
            Number::Precise(number) => Number::Precise(number.negated()),
        }
    }
}

/// Why a result has no bits that stand for it.
#[derive(Clone, Copy, PartialEq)]
pub enum Lack {
    /// A number is out of the normal range, or too near another to tell.
    Range,
    /// The function has no real value there.
    Domain,
}

#[derive(Default)]
pub struct Reals {
    /// Whether numbers are computed, and not their residues. The first operation decides.
    pub is_precise: Option<bool>,
    /// The calls that the before side made with no right to rewrite them.
    pub fixed_calls: FxHashSet<(Elementary, Format, Vec<u64>)>,
    /// The numbers that no float is, both ways, and each with both signs.
    numbers: FxHashMap<(Format, u64), Number>,
    stand_ins: FxHashMap<(Format, u64), u64>,
}

fn is_plain(format: Format, bits: u64) -> bool {
    format.classify(bits) & (class::NORMAL | class::ZERO) != 0
}

impl Reals {
    fn literal(&self, format: Format, bits: u64) -> Number {
        match self.is_precise {
            Some(true) => Number::Precise(Precise::of(format.widen(bits))),
            Some(false) | None => Number::Residue(literal(format, bits)),
        }
    }

    fn number(&self, format: Format, bits: u64) -> Number {
        self.numbers.get(&(format, bits)).cloned().unwrap_or_else(|| self.literal(format, bits))
    }

    fn numbers(&self, format: Format, args: &[u64]) -> Result<Vec<Number>, Lack> {
        args.iter().map(|arg| is_plain(format, *arg).then(|| self.number(format, *arg)).ok_or(Lack::Range)).collect()
    }

    /// Bits near `rounded` that stand for the exact result.
    pub fn result(&mut self, op: FloatOp, format: Format, args: &[u64], rounded: u64) -> Result<u64, Lack> {
        use Number::{Precise as P, Residue as R};
        let exact = match (op, &self.numbers(format, args)?[..]) {
            (FloatOp::Sqrt, [P(a)]) => P(a.root().ok_or(Lack::Domain)?),
            _ if !is_plain(format, rounded) => return Err(Lack::Range),
            (FloatOp::Add, &[R(a), R(b)]) => R(sum(a, b)),
            (FloatOp::Mul, &[R(a), R(b)]) => R(product(a, b)),
            (FloatOp::Div, &[R(a), R(b)]) => R(product(a, power(b, PRIME - 2))),
            (FloatOp::Fma, &[R(a), R(b), R(c)]) => R(sum(product(a, b), c)),
            (FloatOp::Add, [P(a), P(b)]) => P(a.plus(b)),
            (FloatOp::Mul, [P(a), P(b)]) => P(a.times(b)),
            (FloatOp::Div, [P(a), P(b)]) => P(a.over(b).ok_or(Lack::Range)?),
            (FloatOp::Fma, [P(a), P(b), P(c)]) => P(a.times(b).plus(c)),
            _ => return Ok(rounded),
        };
        self.stand_in(format, exact, rounded)
    }

    /// As [`Reals::result`], if numbers are computed. `integer` is one more operand.
    pub fn call(
        &mut self,
        function: Elementary,
        format: Format,
        args: &[u64],
        integer: Option<i32>,
    ) -> Result<u64, Lack> {
        let precise = |number| if let Number::Precise(number) = number { Ok(number) } else { Err(Lack::Range) };
        let mut args: Vec<Precise> = self.numbers(format, args)?.into_iter().map(precise).collect::<Result<_, _>>()?;
        args.extend(integer.map(|integer| Precise::of(integer.into())));
        let lack = if args.iter().any(Precise::is_zero) { Lack::Range } else { Lack::Domain };
        self.stand_in(format, Number::Precise(Precise::apply(function, &args).ok_or(lack)?), 0)
    }

    /// A computed number that no float is stays that number in a narrower format.
    pub fn narrowed(&mut self, from: Format, to: Format, bits: u64) -> Option<Result<u64, Lack>> {
        let number = self.numbers.get(&(from, bits)).filter(|it| !it.is(&self.literal(from, bits)))?;
        matches!(number, Number::Precise(_)).then(|| number.clone()).map(|it| self.stand_in(to, it, 0))
    }

    fn stand_in(&mut self, format: Format, exact: Number, mut rounded: u64) -> Result<u64, Lack> {
        if let (Number::Precise(number), false) = (&exact, exact.is_zero()) {
            rounded = Some(number.nearest(format, 0))
                .filter(|it| format.classify(*it) & class::NORMAL != 0)
                .ok_or(Lack::Range)?;
        }
        if let Some(known) = self.stand_ins.get(&(format, exact.key())) {
            return Some(*known).filter(|known| exact.is(&self.number(format, *known))).ok_or(Lack::Range);
        }
        let is_free = |bits: &u64| !self.numbers.contains_key(&(format, *bits));
        if exact.is_zero() || exact.is(&self.literal(format, rounded)) {
            let bits = if exact.is_zero() { rounded & format.sign_mask() } else { rounded };
            return Some(bits).filter(is_free).ok_or(Lack::Range);
        }
        // Inputs and constants have few bits, so an odd stand-in is none of them.
        let mut near = (rounded | 1..).step_by(2).take(64).take_while(|bits| is_plain(format, *bits));
        let bits = near.find(is_free).ok_or(Lack::Range)?;
        self.name(format, bits, exact);
        Ok(bits)
    }

    /// Makes a number that an operation of the before side read or gave the only bits for its value.
    pub fn keep(&mut self, format: Format, bits: u64) {
        if format.classify(bits) & class::NORMAL != 0 {
            self.name(format, bits, self.number(format, bits));
        }
    }

    fn name(&mut self, format: Format, bits: u64, number: Number) {
        for (bits, number) in [(bits ^ format.sign_mask(), number.negated()), (bits, number)] {
            self.stand_ins.entry((format, number.key())).or_insert(bits);
            self.numbers.insert((format, bits), number);
        }
    }
}
