//! Code that is only run does not show in which order it adds, so a run counts only if no order would round.

use laneproof_ir::Format;

/// The digits that some numbers cover between them.
#[derive(Default)]
pub struct Span {
    total: f64,
    /// The greatest power of two of which each is a multiple.
    unit: Option<f64>,
}

impl Span {
    /// Takes in a finite size.
    pub fn add(&mut self, size: f64) {
        if size == 0.0 {
            return;
        }
        let bits = size.to_bits();
        let is_power = bits.trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
        let unit = if is_power { size } else { size - f64::from_bits(bits & (bits - 1)) };
        self.total += size;
        self.unit = Some(self.unit.map_or(unit, |least| least.min(unit)));
    }

    /// Whether every sum of some of them is exact, with any signs.
    pub fn fits(&self, format: Format) -> bool {
        self.unit.is_none_or(|unit| self.total / unit < f64::from(format.fraction_bits() + 1).exp2())
    }
}
