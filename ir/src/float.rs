//! The floating-point formats, and their values as bit patterns.

use crate::bits::word_mask;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Format {
    Half,
    BFloat,
    Single,
    Double,
}

/// Evaluates `$body` with `$soft` naming the soft-float type of `$format`. The caller needs the crate `rustc_apfloat`.
#[macro_export]
macro_rules! with_soft_float {
    ($format:expr, $soft:ident => $body:expr) => {
        match $format {
            $crate::Format::Half => $crate::with_soft_float!(@Half, $soft => $body),
            $crate::Format::BFloat => $crate::with_soft_float!(@BFloat, $soft => $body),
            $crate::Format::Single => $crate::with_soft_float!(@Single, $soft => $body),
            $crate::Format::Double => $crate::with_soft_float!(@Double, $soft => $body),
        }
    };
    (@$name:ident, $soft:ident => $body:expr) => {{
        type $soft = rustc_apfloat::ieee::$name;
        $body
    }};
}

/// The bits of an `llvm.is.fpclass` or `nofpclass` mask.
pub mod class {
    pub const SIGNALING_NAN: u16 = 1;
    pub const QUIET_NAN: u16 = 2;
    pub const NAN: u16 = 0x003;
    pub const INFINITY: u16 = 0x204;
    pub const NORMAL: u16 = 0x108;
    pub const DENORMAL: u16 = 0x090;
    pub const ZERO: u16 = 0x060;
    pub const NEGATIVE: u16 = 0x03c;
    pub const POSITIVE: u16 = 0x3c0;
    pub const ALL: u16 = 0x3ff;

    /// The names that `nofpclass` takes, wider sets first.
    pub(crate) const NAMES: [(&str, u16); 16] = [
        ("all", ALL),
        ("nan", NAN),
        ("inf", INFINITY),
        ("norm", NORMAL),
        ("sub", DENORMAL),
        ("zero", ZERO),
        ("snan", SIGNALING_NAN),
        ("qnan", QUIET_NAN),
        ("ninf", INFINITY & NEGATIVE),
        ("nnorm", NORMAL & NEGATIVE),
        ("nsub", DENORMAL & NEGATIVE),
        ("nzero", ZERO & NEGATIVE),
        ("pzero", ZERO & POSITIVE),
        ("psub", DENORMAL & POSITIVE),
        ("pnorm", NORMAL & POSITIVE),
        ("pinf", INFINITY & POSITIVE),
    ];
}

impl Format {
    pub const ALL: [Format; 4] = [Format::Half, Format::BFloat, Format::Single, Format::Double];

    /// The IEEE format of that many bits.
    pub fn of_width(width: u32) -> Option<Self> {
        [Format::Half, Format::Single, Format::Double].into_iter().find(|format| format.width() == width)
    }

    pub fn name(self) -> &'static str {
        ["half", "bfloat", "float", "double"][self as usize]
    }

    pub fn width(self) -> u32 {
        [16, 16, 32, 64][self as usize]
    }

    pub fn fraction_bits(self) -> u32 {
        [10, 7, 23, 52][self as usize]
    }

    pub fn exponent_bits(self) -> u32 {
        self.width() - 1 - self.fraction_bits()
    }

    pub fn bias(self) -> i32 {
        (1 << (self.exponent_bits() - 1)) - 1
    }

    pub fn sign_mask(self) -> u64 {
        1 << (self.width() - 1)
    }

    pub fn min_normal(self) -> u64 {
        1 << self.fraction_bits()
    }

    pub fn quiet_bit(self) -> u64 {
        self.min_normal() >> 1
    }

    pub fn infinity(self) -> u64 {
        word_mask(self.exponent_bits()) << self.fraction_bits()
    }

    /// The positive quiet NaN with no payload.
    pub fn quiet_nan(self) -> u64 {
        self.infinity() | self.quiet_bit()
    }

    pub fn is_nan(self, bits: u64) -> bool {
        bits & !self.sign_mask() > self.infinity()
    }

    /// The one [`class`] bit that `bits` belongs to.
    pub fn classify(self, bits: u64) -> u16 {
        let side = if bits & self.sign_mask() == 0 { class::POSITIVE } else { class::NEGATIVE };
        match bits & !self.sign_mask() {
            0 => class::ZERO & side,
            magnitude if magnitude < self.min_normal() => class::DENORMAL & side,
            magnitude if magnitude < self.infinity() => class::NORMAL & side,
            magnitude if magnitude == self.infinity() => class::INFINITY & side,
            magnitude if magnitude < self.quiet_nan() => class::SIGNALING_NAN,
            _ => class::QUIET_NAN,
        }
    }

    /// The same value as a double. A NaN keeps its sign, quiet bit and payload.
    pub fn widen(self, bits: u64) -> f64 {
        if self.is_nan(bits) {
            let sign = (bits & self.sign_mask()) << (64 - self.width());
            let fraction = (bits & (self.min_normal() - 1)) << (52 - self.fraction_bits());
            return f64::from_bits(sign | Format::Double.infinity() | fraction);
        }
        match self {
            Format::Half => half::f16::from_bits(bits as u16).to_f64(),
            Format::BFloat => half::bf16::from_bits(bits as u16).to_f64(),
            Format::Single => f32::from_bits(bits as u32).into(),
            Format::Double => f64::from_bits(bits),
        }
    }

    /// `value` rounded to nearest. A NaN keeps its sign and the top of its fraction.
    pub fn round(self, value: f64) -> u64 {
        let bits = value.to_bits();
        if value.is_nan() {
            let fraction = (bits & word_mask(52)) >> (52 - self.fraction_bits());
            let sign = (bits >> 63) << (self.width() - 1);
            return sign | self.infinity() | if fraction == 0 { self.quiet_bit() } else { fraction };
        }
        let value = Double::from_bits(bits.into());
        let rounded = match self {
            Format::Half => FloatConvert::<Half>::convert(value, &mut false).value.to_bits(),
            Format::BFloat => FloatConvert::<BFloat>::convert(value, &mut false).value.to_bits(),
            Format::Single => FloatConvert::<Single>::convert(value, &mut false).value.to_bits(),
            Format::Double => bits.into(),
        };
        rounded as u64
    }

    /// Reads any of LLVM's spellings of a literal of this format.
    pub fn parse(self, text: &str) -> Option<u64> {
        let hex = |digits: &str| {
            let plain = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            u64::from_str_radix(digits, 16).ok().filter(|_| plain)
        };
        let raw = |digits| hex(digits).filter(|bits| *bits <= word_mask(self.width()));
        for (prefix, format) in [("0xH", Format::Half), ("0xR", Format::BFloat), ("f0x", self)] {
            if let Some(digits) = text.strip_prefix(prefix) {
                return raw(digits).filter(|_| format == self);
            }
        }
        if let Some(double) = text.strip_prefix("0x").and_then(hex) {
            let bits = self.round(f64::from_bits(double));
            return (self.widen(bits).to_bits() == double).then_some(bits);
        }
        let sign = if text.starts_with('-') { self.sign_mask() } else { 0 };
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let payload = |prefix: &str| {
            let digits = unsigned.strip_prefix(prefix)?.strip_suffix(')')?;
            hex(digits).filter(|payload| *payload < self.quiet_bit())
        };
        let magnitude = match unsigned {
            "inf" => self.infinity(),
            "nan" | "qnan" => self.quiet_nan(),
            "snan" => self.infinity() | 1,
            _ if unsigned.starts_with("nan(") => self.quiet_nan() | payload("nan(0x")?,
            _ if unsigned.starts_with("snan(") => self.infinity() | payload("snan(0x").filter(|bits| *bits != 0)?,
            _ if unsigned.len() > 2000 || !unsigned.starts_with(|c: char| c.is_ascii_digit()) => return None,
            _ => {
                with_soft_float!(self, Soft => Soft::from_str_r(unsigned, Round::NearestTiesToEven).ok()?.value.to_bits())
                    as u64
            }
        };
        Some(sign | magnitude)
    }

    /// A literal that every LLVM release reads back to the same bits.
    pub fn literal(self, bits: u64) -> String {
        let value = self.widen(bits);
        let short = value.abs() < 1e9 && (value * 256.0).fract() == 0.0;
        match self {
            _ if short => format!("{value:?}"),
            Format::Half => format!("0xH{bits:04X}"),
            Format::BFloat => format!("0xR{bits:04X}"),
            _ => format!("0x{:016X}", value.to_bits()),
        }
    }

    /// Value and bits for people, such as `sNaN 0x7c01` or `-0.0 0x8000`.
    pub fn describe(self, bits: u64) -> String {
        let value = match self {
            Format::Double => format!("{:?}", self.widen(bits)),
            _ => format!("{:?}", self.widen(bits) as f32),
        };
        let value = match self.classify(bits) {
            class::SIGNALING_NAN => "sNaN".into(),
            class::QUIET_NAN => "qNaN".into(),
            kind if kind & class::DENORMAL != 0 => format!("denormal {value}"),
            _ => value,
        };
        format!("{value} {}", crate::Bits::new(self.width(), bits))
    }
}
