//! The float formats that are wider than a word.

use crate::Bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum WideFormat {
    Quad,
    /// x87's, which stores the bit before the point.
    Extended,
}

impl WideFormat {
    pub const ALL: [WideFormat; 2] = [WideFormat::Quad, WideFormat::Extended];

    pub fn name(self) -> &'static str {
        ["fp128", "x86_fp80"][self as usize]
    }

    pub fn width(self) -> u32 {
        [128, 80][self as usize]
    }

    /// LLVM writes the low word of an `fp128` first.
    pub(crate) fn literal(self, bits: &Bits) -> String {
        let (low, high) = (bits.low_word(), bits.lshr(64).low_word());
        match self {
            WideFormat::Quad => format!("0xL{low:016X}{high:016X}"),
            WideFormat::Extended => format!("0xK{high:04X}{low:016X}"),
        }
    }

    pub(crate) fn parse(self, text: &str) -> Option<Bits> {
        let digits =
            text.strip_prefix(["0xL", "0xK"][self as usize]).filter(|it| 4 * it.len() == self.width() as usize)?;
        let bits = Bits::parse(digits, 16)?.resize(self.width());
        Some(if self == WideFormat::Quad { bits.extract(0, 64).concat(&bits.extract(64, 64)) } else { bits })
    }
}
