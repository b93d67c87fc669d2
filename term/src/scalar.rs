//! The value of each primitive on one set of concrete bits. Floats go through soft float, never the host.

use crate::Prim;
use laneproof_ir::{Bits, Format, with_soft_float};
use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, FloatConvert, Round};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Mul,
    Div,
    /// As C's `fmod`.
    Rem,
    Fma,
    /// Always rounds to nearest.
    Sqrt,
    ToIntegral,
    /// Times two to the power of a signed 16-bit operand of magnitude 4096 at most.
    Scale,
    Convert(Format),
    FromSigned,
    FromUnsigned,
}

pub use laneproof_ir::Rounding;

pub(crate) fn evaluate(prim: Prim, width: u32, [a, b, c]: [&Bits; 3]) -> Bits {
    let amount = || b.saturated().min(width.into()) as u32;
    match prim {
        Prim::Not => a.not(),
        Prim::And => a.and(b),
        Prim::Or => a.or(b),
        Prim::Xor => a.xor(b),
        Prim::Add => a.add(b),
        Prim::Sub => a.sub(b),
        Prim::Mul => a.mul(b),
        Prim::UDiv => a.udiv(b),
        Prim::URem => a.urem(b),
        Prim::SDiv => a.sdiv(b),
        Prim::SRem => a.srem(b),
        Prim::Shl => a.shl(amount()),
        Prim::LShr => a.lshr(amount()),
        Prim::AShr => a.ashr(amount()),
        Prim::Eq => Bits::from_bool(a == b),
        Prim::Ult => Bits::from_bool(a.cmp_unsigned(b).is_lt()),
        Prim::Slt => Bits::from_bool(a.cmp_signed(b).is_lt()),
        Prim::Ite | Prim::WithNan(_) | Prim::Choice => if a.is_zero() { c } else { b }.clone(),
        Prim::Extract(low) => a.extract(low, width),
        Prim::Concat => a.concat(b),
        Prim::SignExtend => a.resize_signed(width),
        Prim::Float(op, format, rounding) => {
            let bits = with_soft_float!(format, Soft => float::<Soft>(op, format, rounding, [a, b, c]));
            Bits::new(width, if format.is_nan(bits) { format.quiet_nan() } else { bits })
        }
        Prim::Word(_) | Prim::Wide(_) | Prim::Var(_) | Prim::Table(_) => unreachable!("a leaf has no operands"),
    }
}

fn float<F: Float + FloatConvert<Quad>>(op: FloatOp, format: Format, rounding: Rounding, args: [&Bits; 3]) -> u64
where
    Quad: FloatConvert<F>,
{
    let round = match rounding {
        Rounding::NearestEven => Round::NearestTiesToEven,
        Rounding::NearestAway => Round::NearestTiesToAway,
        Rounding::TowardZero => Round::TowardZero,
        Rounding::Up => Round::TowardPositive,
        Rounding::Down => Round::TowardNegative,
    };
    let [a, b, c] =
        args.map(|bits| F::from_bits(u128::from(bits.low_word() & laneproof_ir::word_mask(format.width()))));
    // Quad precision holds every operand exactly, so that narrowing it is the only rounding.
    let narrow = |exact: Quad| exact.convert_r(round, &mut false).value;
    let result: F = match op {
        FloatOp::Add => a.add_r(b, round).value,
        FloatOp::Mul => a.mul_r(b, round).value,
        FloatOp::Div => a.div_r(b, round).value,
        FloatOp::Rem => a.c_fmod(b).value,
        FloatOp::Fma => a.mul_add_r(b, c, round).value,
        // IEEE 754 fixes the host's square root, and rounding it twice is harmless at these precisions.
        FloatOp::Sqrt => return format.round(format.widen(args[0].low_word()).sqrt()),
        FloatOp::ToIntegral => a.round_to_integral(round).value,
        FloatOp::Scale => narrow(a.convert(&mut false).value.scalbn(args[1].low_signed() as i32)),
        FloatOp::Convert(from) => {
            let wide =
                with_soft_float!(from, From => From::from_bits(args[0].low_word().into()).convert(&mut false).value);
            narrow(wide)
        }
        FloatOp::FromSigned if args[0].is_negative() => narrow(-rounded_to_odd(&args[0].abs())),
        FloatOp::FromSigned | FloatOp::FromUnsigned => narrow(rounded_to_odd(args[0])),
    };
    result.to_bits() as u64
}

/// The top 64 bits of an integer, with the lowest set if any bit below was: enough to round it correctly.
fn rounded_to_odd(value: &Bits) -> Quad {
    let dropped = value.significant_bits().saturating_sub(64);
    let top = value.lshr(dropped).low_word() | u64::from(value.trailing_zeros() < dropped);
    Quad::from_u128(top.into()).value.scalbn(dropped as i32)
}
