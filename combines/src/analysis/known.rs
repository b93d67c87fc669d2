use laneproof_ir::{Bits, Format, Lane, Scalar, class};

/// What is known about one lane. The bits and classes hold for every value that any use can see,
/// **unless the lane is poison**.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KnownLane {
    /// The bits that are clear.
    pub zeros: Bits,
    /// The bits that are set.
    pub ones: Bits,
    /// The [`class`] bits that a float may have.
    pub classes: u16,
    pub may_be_poison: bool,
    /// Two uses may see different values.
    pub may_be_undef: bool,
}

impl KnownLane {
    pub(super) fn nothing(width: u32) -> KnownLane {
        KnownLane { may_be_poison: true, may_be_undef: true, ..KnownLane::any_value(width) }
    }

    pub(super) fn any_value(width: u32) -> KnownLane {
        KnownLane::bits(Bits::zero(width), Bits::zero(width))
    }

    pub(super) fn bits(zeros: Bits, ones: Bits) -> KnownLane {
        KnownLane { zeros, ones, classes: class::ALL, may_be_poison: false, may_be_undef: false }
    }

    pub(super) fn exactly(bits: &Bits) -> KnownLane {
        KnownLane::bits(bits.not(), bits.clone())
    }

    pub(super) fn boolean(value: Option<bool>) -> KnownLane {
        value.map_or(KnownLane::any_value(1), |value| KnownLane::exactly(&Bits::from_bool(value)))
    }

    pub(super) fn of_constant(lane: &Lane, width: u32) -> KnownLane {
        match lane {
            Lane::Bits(bits) => KnownLane::exactly(bits),
            Lane::Undef => KnownLane { may_be_undef: true, ..KnownLane::any_value(width) },
            // Anything holds of a lane that is always poison; zero is the most useful.
            Lane::Poison => KnownLane { may_be_poison: true, ..KnownLane::exactly(&Bits::zero(width)) },
        }
    }

    /// Whether the lane is zero or poison.
    pub fn is_zero(&self) -> bool {
        self.zeros.is_ones()
    }

    /// The lane's bits unless it is poison, if all are known.
    pub fn value(&self) -> Option<&Bits> {
        self.zeros.or(&self.ones).is_ones().then_some(&self.ones)
    }

    /// Whether a float may be in any of these [`class`]es.
    pub fn may_be(&self, classes: u16) -> bool {
        self.classes & classes != 0
    }

    pub(super) fn width(&self) -> u32 {
        self.zeros.width()
    }

    pub(crate) fn truth(&self) -> Option<bool> {
        self.value().map(|bits| !bits.is_zero())
    }

    /// What holds for a lane that is one of the two.
    pub(super) fn either(&self, other: &KnownLane) -> KnownLane {
        let bits = KnownLane::bits(self.zeros.and(&other.zeros), self.ones.and(&other.ones));
        KnownLane { classes: self.classes | other.classes, ..bits }.made_from([self, other])
    }

    /// Takes on the poison and undef of `operands`.
    pub(super) fn made_from<'a>(mut self, operands: impl IntoIterator<Item = &'a KnownLane>) -> KnownLane {
        for operand in operands {
            self.may_be_poison |= operand.may_be_poison;
            self.may_be_undef |= operand.may_be_undef;
        }
        self
    }

    /// Moves the known bits about; `rearrange` must fill with zeros, which stand for unknown bits.
    pub(super) fn rearranged(&self, rearrange: impl Fn(&Bits) -> Bits) -> KnownLane {
        KnownLane::bits(rearrange(&self.zeros), rearrange(&self.ones))
    }

    /// Rules out the classes that the known bits of a lane of type `ty` exclude.
    pub(super) fn typed(mut self, ty: Scalar) -> KnownLane {
        self.classes = ty.format().map_or(class::ALL, |format| self.classes & self.classes_of_bits(format));
        self
    }

    fn classes_of_bits(&self, format: Format) -> u16 {
        if let Some(bits) = self.value() {
            return format.classify(bits.low_word());
        }
        let (zeros, ones) = (self.zeros.low_word(), self.ones.low_word());
        let excluded = [
            (zeros & format.sign_mask(), class::NEGATIVE),
            (ones & format.sign_mask(), class::POSITIVE),
            (zeros & format.infinity(), class::NAN | class::INFINITY),
            (ones & format.infinity(), class::ZERO | class::DENORMAL),
            (ones & (format.min_normal() - 1), class::ZERO | class::INFINITY),
            (ones & format.quiet_bit(), class::SIGNALING_NAN),
        ];
        excluded.iter().filter(|(bits, _)| *bits != 0).fold(class::ALL, |classes, (_, gone)| classes & !gone)
    }

    /// The least and greatest value, as unsigned or signed numbers.
    pub(super) fn bounds(&self, signed: bool) -> (Bits, Bits) {
        let free = self.zeros.or(&self.ones).not();
        let free_sign = if signed { free.and(&Bits::sign_bit(self.width())) } else { Bits::zero(self.width()) };
        (self.ones.or(&free_sign), self.zeros.not().xor(&free_sign))
    }
}
