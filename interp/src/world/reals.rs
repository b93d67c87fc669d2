//! Exact arithmetic behind floats, as residues of a large prime: sums, products and quotients that are equal as real
//! numbers get the same bits, in whatever order they were computed.

use laneproof_ir::{Format, class};
use laneproof_term::FloatOp;
use rustc_hash::FxHashMap;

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

#[derive(Default)]
pub struct Reals {
    /// The numbers that no float is, both ways, and each with both signs.
    residues: FxHashMap<(Format, u64), u64>,
    stand_ins: FxHashMap<(Format, u64), u64>,
}

impl Reals {
    fn residue(&self, format: Format, bits: u64) -> u64 {
        self.residues.get(&(format, bits)).copied().unwrap_or_else(|| literal(format, bits))
    }

    /// Bits near `rounded` that stand for the exact result. `None` if a number is out of the normal range.
    pub fn result(&mut self, op: FloatOp, format: Format, args: &[u64], rounded: u64) -> Option<u64> {
        let is_plain = |bits: &u64| format.classify(*bits) & (class::NORMAL | class::ZERO) != 0;
        args.iter().chain([&rounded]).all(is_plain).then_some(())?;
        let exact = match (op, &args.iter().map(|arg| self.residue(format, *arg)).collect::<Vec<_>>()[..]) {
            (FloatOp::Add, &[a, b]) => sum(a, b),
            (FloatOp::Mul, &[a, b]) => product(a, b),
            (FloatOp::Div, &[a, b]) => product(a, power(b, PRIME - 2)),
            (FloatOp::Fma, &[a, b, c]) => sum(product(a, b), c),
            _ => return Some(rounded),
        };
        if let Some(known) = self.stand_ins.get(&(format, exact)) {
            return Some(*known);
        }
        if exact == literal(format, rounded) || exact == 0 {
            let bits = if exact == 0 { rounded & format.sign_mask() } else { rounded };
            return Some(bits).filter(|bits| !self.residues.contains_key(&(format, *bits)));
        }
        // Inputs and constants have few bits, so an odd stand-in is none of them.
        let mut near = (rounded | 1..).step_by(2).take(64).take_while(is_plain);
        let bits = near.find(|bits| !self.residues.contains_key(&(format, *bits)))?;
        self.name(format, bits, exact);
        Some(bits)
    }

    /// Makes a number that an operation of the before side read or gave the only bits for its residue.
    pub fn keep(&mut self, format: Format, bits: u64) {
        if format.classify(bits) & class::NORMAL != 0 {
            self.name(format, bits, self.residue(format, bits));
        }
    }

    fn name(&mut self, format: Format, bits: u64, residue: u64) {
        for (bits, residue) in [(bits, residue), (bits ^ format.sign_mask(), negative(residue))] {
            self.residues.insert((format, bits), residue);
            self.stand_ins.entry((format, residue)).or_insert(bits);
        }
    }
}
