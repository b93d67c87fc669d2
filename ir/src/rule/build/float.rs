//! Constant expressions on floats. They are what a compiler folds, whatever the mode of the code that it compiles.

use super::Builder;
use super::value::{int, splat};
use crate::{Bits, Error, Format, Op, Operand, Result, Type, class};

impl Builder<'_> {
    /// `op` is the integer operation that the operator otherwise stands for.
    pub fn float_arithmetic(&mut self, op: Op, args: Vec<Operand>, varies: bool) -> Result<Operand> {
        let folded = [(Op::Add, Op::FoldAdd), (Op::Sub, Op::FoldSub), (Op::Mul, Op::FoldMul), (Op::SDiv, Op::FoldDiv)];
        let found = folded.into_iter().find(|(on_integers, _)| *on_integers == op && !varies);
        let (_, op) =
            found.ok_or_else(|| Error::unsupported(self.at, "arithmetic on floats that are not constants"))?;
        self.emit(op, self.type_of(&args[0]), args)
    }

    /// The exponent of the leading bit, as an integer as wide as the float. A zero counts as the least denormal, and an
    /// infinity or NaN as the first power of two that is too large.
    pub fn exponent(&mut self, a: Operand, format: Format) -> Result<Operand> {
        let bits = self.bits(a)?;
        let (ty, fraction_bits) = (self.type_of(&bits), i64::from(format.fraction_bits()));
        let magnitude = self.total(Op::And, bits, splat(&ty, Bits::sign_bit(format.width()).not()))?;
        let field = self.total(Op::LShr, magnitude.clone(), int(&ty, fraction_bits))?;
        let leading = self.integer_log2(magnitude)?;
        let below_normal = self.total(Op::Sub, leading, int(&ty, fraction_bits - 1))?;
        let is_denormal = self.compare("eq", field.clone(), int(&ty, 0))?;
        let biased = self.select(is_denormal, below_normal, field)?;
        self.total(Op::Sub, biased, int(&ty, format.bias().into()))
    }

    /// Whether each lane is a positive power of two, a denormal one included.
    pub fn is_float_power_of_two(&mut self, a: Operand, format: Format, or_zero: bool) -> Result<Operand> {
        let bits = self.bits(a.clone())?;
        let ty = self.type_of(&bits);
        let is_round = self.has_no_fraction(&bits, &ty, format)?;
        let zeros = if or_zero { class::ZERO } else { 0 };
        let is_normal = self.in_class(a, class::NORMAL & class::POSITIVE | zeros)?;
        let is_normal_power = self.total(Op::And, is_normal, is_round)?;
        let ones = self.count(Op::CtPop, bits.clone())?;
        let has_one_bit = self.compare("eq", ones, int(&ty, 1))?;
        let is_small = self.compare("ult", bits, int(&ty, format.min_normal() as i64))?;
        let is_denormal_power = self.total(Op::And, has_one_bit, is_small)?;
        self.total(Op::Or, is_normal_power, is_denormal_power)
    }

    /// As `APFloat::getExactInverse`: a power of two of either sign that is normal, as is its reciprocal.
    pub fn has_exact_inverse(&mut self, a: Operand, format: Format) -> Result<Operand> {
        let (bits, exponent) = (self.bits(a.clone())?, self.exponent(a.clone(), format)?);
        let ty = self.type_of(&bits);
        let (is_round, is_normal) = (self.has_no_fraction(&bits, &ty, format)?, self.in_class(a, class::NORMAL)?);
        let is_power = self.total(Op::And, is_round, is_normal)?;
        let has_room = self.compare("slt", exponent, int(&ty, format.bias().into()))?;
        self.total(Op::And, is_power, has_room)
    }

    fn has_no_fraction(&mut self, bits: &Operand, ty: &Type, format: Format) -> Result<Operand> {
        let fraction = self.total(Op::And, bits.clone(), int(ty, format.min_normal() as i64 - 1))?;
        self.compare("eq", fraction, int(ty, 0))
    }
}
