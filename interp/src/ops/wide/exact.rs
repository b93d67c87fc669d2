//! Arithmetic and conversions on known operands. Every other format converts to `fp128` with no rounding.

use laneproof_ir::{Bits, Format, Op, Scalar, WideFormat};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

macro_rules! with_type {
    ($ty:expr, $soft:ident => $body:expr) => {
        with_type!($ty, $soft, $body, Scalar::Wide(WideFormat::Quad) => Quad,
            Scalar::Wide(WideFormat::Extended) => X87DoubleExtended, Scalar::Float(Format::Half) => Half,
            Scalar::Float(Format::BFloat) => BFloat, Scalar::Float(Format::Single) => Single,
            Scalar::Float(Format::Double) => Double)
    };
    ($ty:expr, $soft:ident, $body:expr, $($pattern:pat => $own:ty),*) => {
        match $ty {
            $($pattern => { type $soft = $own; $body })*
            Scalar::Int(_) | Scalar::Pointer { .. } => return None,
        }
    };
}

fn number(bits: &Bits) -> u128 {
    let bits = bits.resize(128);
    u128::from(bits.lshr(64).low_word()) << 64 | u128::from(bits.low_word())
}

fn bits(number: u128, width: u32) -> Bits {
    Bits::new(64, (number >> 64) as u64).concat(&Bits::new(64, number as u64)).resize(width)
}

/// An integer result has one more bit, which says that it does not fit. `None` for what is not computed here.
pub fn result(op: Op, [from, to]: [Scalar; 2], operands: &[Bits]) -> Option<Bits> {
    let (first, width) = (&operands[0], to.width());
    if from.width().max(width) > 128 {
        return None;
    }
    let wide =
        || -> Option<Quad> { Some(with_type!(from, F => F::from_bits(number(first)).convert(&mut false).value)) };
    let result = match op {
        Op::FPToSI | Op::FPToUI => {
            let converted = match op {
                Op::FPToSI => wide()?.to_i128(width as usize).map(|value| value as u128),
                _ => wide()?.to_u128(width as usize),
            };
            return Some(
                Bits::from_bool(converted.status.contains(Status::INVALID_OP)).concat(&bits(converted.value, width)),
            );
        }
        Op::SIToFP => with_type!(to, F => F::from_i128(number(&first.resize_signed(128)) as i128).value.to_bits()),
        Op::UIToFP => with_type!(to, F => F::from_u128(number(first)).value.to_bits()),
        Op::FPExt | Op::FPTrunc => with_type!(to, F => FloatConvert::<F>::convert(wide()?, &mut false).value.to_bits()),
        _ => with_type!(to, F => arithmetic::<F>(op, operands)?),
    };
    Some(bits(result, width))
}

fn arithmetic<F: Float>(op: Op, operands: &[Bits]) -> Option<u128> {
    let operand = |index: usize| F::from_bits(number(&operands[index]));
    let result = match op {
        Op::FAdd => operand(0) + operand(1),
        Op::FMul => operand(0) * operand(1),
        Op::FDiv => operand(0) / operand(1),
        Op::FRem => operand(0).c_fmod(operand(1)),
        Op::Fma => operand(0).mul_add(operand(1), operand(2)),
        Op::Floor => operand(0).round_to_integral(Round::TowardNegative),
        Op::Ceil => operand(0).round_to_integral(Round::TowardPositive),
        Op::FTrunc => operand(0).round_to_integral(Round::TowardZero),
        Op::Round => operand(0).round_to_integral(Round::NearestTiesToAway),
        Op::RoundEven => operand(0).round_to_integral(Round::NearestTiesToEven),
        _ => return None,
    };
    Some(result.value.to_bits())
}
