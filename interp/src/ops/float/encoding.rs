//! The fields of a float of any width.

use laneproof_ir::{Predicate, Scalar, WideFormat, class};
use laneproof_term::{Graph, Term};

pub const NOT_CANONICAL: &str = "what an x86_fp80 that is not canonical means";

#[derive(Clone, Copy)]
pub struct Encoding<'g> {
    g: &'g Graph,
    exponent_bits: u32,
    fraction_bits: u32,
    /// The bit before the point is stored.
    has_unit: bool,
}

impl<'g> Encoding<'g> {
    pub fn of(g: &'g Graph, ty: Scalar) -> Option<Self> {
        let (exponent_bits, fraction_bits) = match ty {
            Scalar::Float(format) => (format.exponent_bits(), format.fraction_bits()),
            Scalar::Wide(WideFormat::Quad) => (15, 112),
            Scalar::Wide(WideFormat::Extended) => (15, 63),
            Scalar::Int(_) | Scalar::Pointer { .. } => return None,
        };
        Some(Encoding { g, exponent_bits, fraction_bits, has_unit: ty == Scalar::Wide(WideFormat::Extended) })
    }

    pub fn fraction(self, a: Term) -> Term {
        self.g.extract(a, 0, self.fraction_bits)
    }

    fn exponent(self, a: Term) -> Term {
        self.g.extract(a, self.fraction_bits + u32::from(self.has_unit), self.exponent_bits)
    }

    pub fn quiet_bit(self) -> Term {
        self.g.sign_bit(self.fraction_bits)
    }

    /// The top bits of the fraction of another format.
    pub fn aligned(self, fraction: Term) -> Term {
        let (g, have) = (self.g, self.g.width(fraction));
        match self.fraction_bits.saturating_sub(have) {
            0 => g.extract(fraction, have - self.fraction_bits, self.fraction_bits),
            extra => g.concat(fraction, g.word(extra, 0)),
        }
    }

    pub fn nan(self, sign: Term, fraction: Term) -> Term {
        let g = self.g;
        g.join([fraction, g.not(g.word(self.exponent_bits + u32::from(self.has_unit), 0)), sign])
    }

    /// Whether the bit before the point is not the one that the exponent implies.
    pub fn is_not_canonical(self, a: Term) -> Term {
        let g = self.g;
        if self.has_unit { g.eq(g.bit(a, self.fraction_bits), g.is_zero(self.exponent(a))) } else { Term::FALSE }
    }

    /// As on x87, a stray bit before the point makes the least exponent 1, and a missing one makes a NaN.
    fn magnitude(self, a: Term) -> Term {
        let (g, exponent) = (self.g, self.exponent(a));
        let odd = g.ite(
            g.is_zero(exponent),
            g.concat(g.like(exponent, 1), self.fraction(a)),
            g.not(g.word(self.exponent_bits + self.fraction_bits, 0)),
        );
        g.ite(self.is_not_canonical(a), odd, g.concat(exponent, self.fraction(a)))
    }

    /// Whether `a` is in one of the [`class`]es of `mask`.
    pub fn is_in(self, mask: u16, a: Term) -> Term {
        let (g, magnitude) = (self.g, self.magnitude(a));
        let (exponent, fraction) =
            (g.extract(magnitude, self.fraction_bits, self.exponent_bits), self.fraction(magnitude));
        let (is_least, is_greatest, is_whole) = (g.is_zero(exponent), g.is_zero(g.not(exponent)), g.is_zero(fraction));
        let has = |bits: u16| g.truth(mask & bits != 0);
        let signed = |bits: u16| g.ite(g.sign(a), has(bits & class::NEGATIVE), has(bits & class::POSITIVE));
        let nan = g.ite(g.sign(fraction), has(class::QUIET_NAN), has(class::SIGNALING_NAN));
        let finite =
            g.ite(is_least, g.ite(is_whole, signed(class::ZERO), signed(class::DENORMAL)), signed(class::NORMAL));
        g.ite(is_greatest, g.ite(is_whole, signed(class::INFINITY), nan), finite)
    }

    pub fn compare(self, predicate: Predicate, a: Term, b: Term) -> Term {
        let g = self.g;
        let [x, y] = [a, b].map(|it| {
            let size = g.concat(Term::FALSE, self.magnitude(it));
            g.ite(g.sign(it), g.neg(size), size)
        });
        let unequal = g.ite(g.less(true, x, y), g.truth(predicate.on_less()), g.truth(predicate.on_greater()));
        let ordered = g.ite(g.eq(x, y), g.truth(predicate.on_equal()), unequal);
        g.ite(g.or(self.is_in(class::NAN, a), self.is_in(class::NAN, b)), g.truth(predicate.on_unordered()), ordered)
    }
}
