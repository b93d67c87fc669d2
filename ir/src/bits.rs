//! Fixed-width bit patterns of any width. Arithmetic wraps, and is total in the way SMT-LIB defines.

use num_bigint::BigUint;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bits {
    width: u32,
    digits: Digits,
}

/// The width alone decides the variant, so that equal values compare equal.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Digits {
    Word(u64),
    Wide(Arc<BigUint>),
}

/// The low `width` bits of a word, set.
#[inline]
pub fn word_mask(width: u32) -> u64 {
    if width >= 64 { u64::MAX } else { (1 << width) - 1 }
}

impl Bits {
    /// `value`, truncated or zero-extended to `width`.
    pub fn new(width: u32, value: u64) -> Self {
        let digits =
            if width <= 64 { Digits::Word(value & word_mask(width)) } else { Digits::Wide(Arc::new(value.into())) };
        Self { width, digits }
    }

    pub fn signed(width: u32, value: i64) -> Self {
        Self::new(64, value as u64).resize_signed(width)
    }

    /// From 64-bit words, least significant first.
    pub fn from_words(width: u32, mut next_word: impl FnMut() -> u64) -> Self {
        if width <= 64 {
            return Self::new(width, next_word());
        }
        let bytes: Vec<u8> = (0..width.div_ceil(64)).flat_map(|_| next_word().to_le_bytes()).collect();
        Self::from_big(width, BigUint::from_bytes_le(&bytes))
    }

    /// Reads unsigned digits. The result is just wide enough, and at least one bit wide.
    pub fn parse(digits: &str, radix: u32) -> Option<Self> {
        let plausible = digits.len() <= crate::limits::INTEGER_BITS as usize + 8;
        let plain = plausible && digits.chars().all(|c| c.is_digit(radix));
        let value = plain.then(|| BigUint::parse_bytes(digits.as_bytes(), radix))??;
        Some(Self::from_big(value.bits().max(1) as u32, value))
    }

    fn from_big(width: u32, value: BigUint) -> Self {
        if width <= 64 {
            return Self::new(width, value.iter_u64_digits().next().unwrap_or(0));
        }
        let fits = value.bits() <= u64::from(width);
        let value = if fits { value } else { value & ((BigUint::from(1u8) << width) - 1u8) };
        Self { width, digits: Digits::Wide(Arc::new(value)) }
    }

    fn big(&self) -> BigUint {
        match &self.digits {
            Digits::Word(word) => (*word).into(),
            Digits::Wide(value) => (**value).clone(),
        }
    }

    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    pub fn ones(width: u32) -> Self {
        if width <= 64 {
            Self::new(width, u64::MAX)
        } else {
            Self::from_big(width, (BigUint::from(1u8) << width) - 1u8)
        }
    }

    /// Only the top bit set: the least signed value.
    pub fn sign_bit(width: u32) -> Self {
        Self::new(width, 1).shl(width - 1)
    }

    pub fn from_bool(value: bool) -> Self {
        Self::new(1, value.into())
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn low_word(&self) -> u64 {
        match &self.digits {
            Digits::Word(word) => *word,
            Digits::Wide(value) => value.iter_u64_digits().next().unwrap_or(0),
        }
    }

    /// The unsigned value, or `u64::MAX` if it is larger.
    pub fn saturated(&self) -> u64 {
        if self.significant_bits() <= 64 { self.low_word() } else { u64::MAX }
    }

    /// The signed value of the low 64 bits.
    pub fn low_signed(&self) -> i64 {
        self.resize_signed(64).low_word() as i64
    }

    /// The position of the highest set bit, plus one.
    pub fn significant_bits(&self) -> u32 {
        match &self.digits {
            Digits::Word(word) => 64 - word.leading_zeros(),
            Digits::Wide(value) => value.bits() as u32,
        }
    }

    pub fn trailing_zeros(&self) -> u32 {
        match &self.digits {
            Digits::Word(word) => word.trailing_zeros().min(self.width),
            Digits::Wide(value) => value.trailing_zeros().map_or(self.width, |count| count as u32),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.significant_bits() == 0
    }

    pub fn is_ones(&self) -> bool {
        self.not().is_zero()
    }

    pub fn is_negative(&self) -> bool {
        self.significant_bits() == self.width
    }

    /// `n`, if the value is 2 to the `n`.
    pub fn exact_log2(&self) -> Option<u32> {
        (self.trailing_zeros() + 1 == self.significant_bits()).then(|| self.trailing_zeros())
    }

    pub fn bit(&self, index: u32) -> bool {
        match &self.digits {
            Digits::Word(word) => index < 64 && word >> index & 1 == 1,
            Digits::Wide(value) => value.bit(index.into()),
        }
    }

    fn zip(&self, other: &Self, word: fn(u64, u64) -> u64, wide: fn(&BigUint, &BigUint) -> BigUint) -> Self {
        debug_assert_eq!(self.width, other.width);
        match (&self.digits, &other.digits) {
            (Digits::Word(a), Digits::Word(b)) => Self::new(self.width, word(*a, *b)),
            _ => Self::from_big(self.width, wide(&self.big(), &other.big())),
        }
    }

    pub fn and(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a & b, |a, b| a & b)
    }

    pub fn or(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a | b, |a, b| a | b)
    }

    pub fn xor(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    pub fn not(&self) -> Self {
        self.xor(&Self::ones(self.width))
    }

    pub fn add(&self, other: &Self) -> Self {
        self.zip(other, u64::wrapping_add, |a, b| a + b)
    }

    pub fn neg(&self) -> Self {
        self.not().add(&Self::new(self.width, 1))
    }

    pub fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    pub fn mul(&self, other: &Self) -> Self {
        self.zip(other, u64::wrapping_mul, |a, b| a * b)
    }

    /// All ones when `other` is zero.
    pub fn udiv(&self, other: &Self) -> Self {
        if other.is_zero() { Self::ones(self.width) } else { self.zip(other, |a, b| a / b, |a, b| a / b) }
    }

    /// `self` when `other` is zero.
    pub fn urem(&self, other: &Self) -> Self {
        if other.is_zero() { self.clone() } else { self.zip(other, |a, b| a % b, |a, b| a % b) }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { self.neg() } else { self.clone() }
    }

    pub fn sdiv(&self, other: &Self) -> Self {
        let quotient = self.abs().udiv(&other.abs());
        if self.is_negative() == other.is_negative() { quotient } else { quotient.neg() }
    }

    pub fn srem(&self, other: &Self) -> Self {
        let remainder = self.abs().urem(&other.abs());
        if self.is_negative() { remainder.neg() } else { remainder }
    }

    pub fn shl(&self, amount: u32) -> Self {
        match &self.digits {
            _ if amount >= self.width => Self::zero(self.width),
            Digits::Word(word) => Self::new(self.width, word << amount),
            Digits::Wide(value) => Self::from_big(self.width, &**value << amount),
        }
    }

    pub fn lshr(&self, amount: u32) -> Self {
        match &self.digits {
            _ if amount >= self.width => Self::zero(self.width),
            Digits::Word(word) => Self::new(self.width, word >> amount),
            Digits::Wide(value) => Self::from_big(self.width, &**value >> amount),
        }
    }

    pub fn ashr(&self, amount: u32) -> Self {
        if self.is_negative() { self.not().lshr(amount).not() } else { self.lshr(amount) }
    }

    /// Truncates or zero-extends.
    pub fn resize(&self, width: u32) -> Self {
        match &self.digits {
            Digits::Word(word) => Self::new(width, *word),
            Digits::Wide(_) => Self::from_big(width, self.big()),
        }
    }

    /// Truncates or sign-extends.
    pub fn resize_signed(&self, width: u32) -> Self {
        if self.is_negative() { self.not().resize(width).not() } else { self.resize(width) }
    }

    pub fn extract(&self, low: u32, width: u32) -> Self {
        self.lshr(low).resize(width)
    }

    /// `self` above `low`.
    pub fn concat(&self, low: &Self) -> Self {
        let width = self.width + low.width;
        self.resize(width).shl(low.width).or(&low.resize(width))
    }

    pub fn cmp_unsigned(&self, other: &Self) -> Ordering {
        match (&self.digits, &other.digits) {
            (Digits::Word(a), Digits::Word(b)) => a.cmp(b),
            _ => self.big().cmp(&other.big()),
        }
    }

    pub fn cmp_signed(&self, other: &Self) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.cmp_unsigned(other))
    }

    pub fn unsigned_decimal(&self) -> String {
        self.big().to_string()
    }

    pub(crate) fn signed_decimal(&self) -> String {
        format!("{}{}", if self.is_negative() { "-" } else { "" }, self.abs().big())
    }
}

/// Hexadecimal with every digit of the width, such as `0x00ff`.
impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "0x{:0digits$x}", self.big(), digits = self.width.div_ceil(4) as usize)
    }
}

impl fmt::Debug for Bits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "i{} {self}", self.width)
    }
}
