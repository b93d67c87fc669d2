//! Real numbers to far more bits than any float has, and the elementary functions on them.

use astro_float_num::{BigFloat, Consts, RoundingMode, Sign};
use laneproof_ir::{Elementary, Format};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert};
use std::cell::RefCell;
use std::hash::{Hash, Hasher};

const BITS: usize = 256;
/// So many leading bits are taken to be right, also after some steps of arithmetic.
const SURE_BITS: usize = 100;
const ANY_WAY: RoundingMode = RoundingMode::None;
/// Past this, `exp` is out of the range of every format.
const HUGE: f64 = 2048.0;

thread_local! {
    static CONSTANTS: RefCell<Consts> = RefCell::new(Consts::new().expect("it only allocates"));
}

/// A finite number.
#[derive(Clone, Debug)]
pub struct Precise(BigFloat);

impl Precise {
    pub fn of(value: f64) -> Precise {
        // The library misreads denormals.
        match value.is_subnormal() {
            true => Precise::of(value / f64::EPSILON).times(&Precise::of(f64::EPSILON)),
            false => Precise(BigFloat::from_f64(value, BITS)),
        }
    }

    fn finite(value: BigFloat) -> Option<Precise> {
        (!value.is_nan() && !value.is_inf()).then_some(Precise(value))
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub fn negated(&self) -> Precise {
        Precise(self.0.neg())
    }

    /// What is left when all but the error cancels is zero.
    pub fn plus(&self, other: &Precise) -> Precise {
        let sum = self.0.add(&other.0, BITS, ANY_WAY);
        let lost = self.0.exponent().zip(sum.exponent()).map_or(0, |(old, new)| old - new);
        if !self.is_zero() && lost > (BITS - SURE_BITS) as i32 { Precise::of(0.0) } else { Precise(sum) }
    }

    pub fn times(&self, other: &Precise) -> Precise {
        Precise(self.0.mul(&other.0, BITS, ANY_WAY))
    }

    pub fn over(&self, other: &Precise) -> Option<Precise> {
        Precise::finite(self.0.div(&other.0, BITS, ANY_WAY))
    }

    pub fn root(&self) -> Option<Precise> {
        Precise::finite(self.0.sqrt(BITS, ANY_WAY))
    }

    /// The sure bits, rounded, and the power of two that they count. `None` for zero.
    fn leading(&self) -> Option<(i128, i32)> {
        let (words, _, sign, exponent, _) = self.0.as_raw_parts().filter(|_| !self.is_zero())?;
        let bytes = words.iter().rev().flat_map(|word| word.to_be_bytes()).chain(std::iter::repeat(0)).take(16);
        let top = bytes.fold(0, |top, byte| top << 8 | u128::from(byte));
        let rounded = (top >> (127 - SURE_BITS)).div_ceil(2) as i128;
        let carry = (rounded >> SURE_BITS) as i32;
        Some(((rounded >> carry) * if sign == Sign::Neg { -1 } else { 1 }, exponent + carry - SURE_BITS as i32))
    }

    /// The same for numbers whose sure bits are the same.
    pub fn key(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        self.leading().hash(&mut hasher);
        hasher.finish()
    }

    /// The nearest float, if it were off by so many units of its last sure bit.
    pub fn nearest(&self, format: Format, error: i128) -> u64 {
        fn narrowed<F: Float>(wide: Quad) -> u64
        where
            Quad: FloatConvert<F>,
        {
            FloatConvert::<F>::convert(wide, &mut false).value.to_bits() as u64
        }
        let Some((count, unit)) = self.leading() else { return 0 };
        let wide = Quad::from_i128(count + error).value.scalbn(unit.clamp(-8000, 8000));
        match format {
            Format::Half => narrowed::<Half>(wide),
            Format::BFloat => narrowed::<BFloat>(wide),
            Format::Single => narrowed::<Single>(wide),
            Format::Double => narrowed::<Double>(wide),
        }
    }

    /// The nearest float, unless the number is too near a tie to tell.
    pub fn rounded(&self, format: Format) -> Option<u64> {
        Some(self.nearest(format, 2)).filter(|above| *above == self.nearest(format, -2))
    }

    /// `None` where the function has no real value, and where it cannot be computed.
    pub fn apply(function: Elementary, args: &[Precise]) -> Option<Precise> {
        CONSTANTS.with_borrow_mut(|constants| {
            Precise::finite(value(function, &args[0].0, &args[args.len() - 1].0, constants)?)
        })
    }
}

fn value(function: Elementary, x: &BigFloat, y: &BigFloat, cache: &mut Consts) -> Option<BigFloat> {
    use Elementary::*;
    let number = |value: f64| Precise::of(value).0;
    let bounded = |x: &BigFloat| x.clamp(&number(-HUGE), &number(HUGE));
    let power = |base: &BigFloat, exponent: &BigFloat, cache: &mut Consts| {
        bounded(&base.ln(BITS, ANY_WAY, cache).mul(exponent, BITS, ANY_WAY)).exp(BITS, ANY_WAY, cache)
    };
    let is_tiny = x.is_zero() || x.exponent()? < -(BITS as i32) / 2;
    Some(match function {
        Sin | Tan | Asin | Atan | Sinh | Tanh | Asinh | Atanh | Expm1 | Log1p if is_tiny => x.clone(),
        Cos | Cosh | Exp if is_tiny => number(1.0),
        Sin => x.sin(BITS, ANY_WAY, cache),
        Cos => x.cos(BITS, ANY_WAY, cache),
        Tan => x.tan(BITS, ANY_WAY, cache),
        Asin => x.asin(BITS, ANY_WAY, cache),
        Acos => x.acos(BITS, ANY_WAY, cache),
        Atan => x.atan(BITS, ANY_WAY, cache),
        Sinh => bounded(x).sinh(BITS, ANY_WAY, cache),
        Cosh => bounded(x).cosh(BITS, ANY_WAY, cache),
        Tanh => bounded(x).tanh(BITS, ANY_WAY, cache),
        Asinh => x.asinh(BITS, ANY_WAY, cache),
        Acosh => x.acosh(BITS, ANY_WAY, cache),
        Atanh => x.atanh(BITS, ANY_WAY, cache),
        Exp => bounded(x).exp(BITS, ANY_WAY, cache),
        Exp2 => power(&number(2.0), x, cache),
        Exp10 => power(&number(10.0), x, cache),
        Expm1 => bounded(x).exp(BITS, ANY_WAY, cache).sub(&number(1.0), BITS, ANY_WAY),
        Log => x.ln(BITS, ANY_WAY, cache),
        Log2 => x.log2(BITS, ANY_WAY, cache),
        Log10 => x.log10(BITS, ANY_WAY, cache),
        Log1p => x.add(&number(1.0), BITS, ANY_WAY).ln(BITS, ANY_WAY, cache),
        Cbrt => x.cbrt(BITS, ANY_WAY),
        Hypot => x.mul(x, BITS, ANY_WAY).add(&y.mul(y, BITS, ANY_WAY), BITS, ANY_WAY).sqrt(BITS, ANY_WAY),
        // The sign of a zero counts, which a real number lacks.
        Atan2 if x.is_zero() || y.is_zero() => return None,
        Atan2 => {
            let angle = value(Atan, &x.div(y, BITS, ANY_WAY), y, cache)?;
            let turn = cache.pi(BITS, ANY_WAY).mul(&x.signum(), BITS, ANY_WAY);
            if y.is_negative() { angle.add(&turn, BITS, ANY_WAY) } else { angle }
        }
        Pow | Powi if y.is_zero() => number(1.0),
        Pow | Powi if x.is_zero() => Some(x.clone()).filter(|_| y.is_positive())?,
        Pow | Powi if x.is_negative() && !y.is_int() => return None,
        Pow | Powi => {
            let size = power(&x.abs(), y, cache);
            if x.is_negative() && !y.mul(&number(0.5), BITS, ANY_WAY).is_int() { size.neg() } else { size }
        }
        Remainder => return None,
    })
}

#[cfg(test)]
mod tests;
