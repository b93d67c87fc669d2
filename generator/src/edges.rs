//! The lane values at which operations change behaviour. Constants and inputs both draw from here.

use crate::Random;
use laneproof_ir::{Bits, Format, Scalar, word_mask};

const SMALL_FLOATS: &[f64] = &[1.0, 1.0, 2.0, 0.5, 3.0, 4.0, 1.5, 2.5, 8.0, 0.25, 10.0, 255.0];

/// An edge of the type, or now and then any value.
pub(crate) fn edge(element: Scalar, random: &mut Random) -> Bits {
    match element {
        Scalar::Float(format) => Bits::new(format.width(), float_edge(format, random)),
        _ => int_edge(element.width(), random),
    }
}

pub(crate) fn uniform(width: u32, random: &mut Random) -> Bits {
    Bits::from_words(width, || random.word())
}

fn int_edge(width: u32, random: &mut Random) -> Bits {
    let one = Bits::new(width, 1);
    // The limits of a narrower type are where saturation and truncation differ.
    let narrower = |random: &mut Random| one.shl(random.pick(&[7, 8, 15, 16, 31, 32]) % width);
    let any_bit = |random: &mut Random| one.shl(random.below(width as usize) as u32);
    match random.below(16) {
        0 | 1 => Bits::zero(width),
        2 => one,
        3 | 4 => Bits::ones(width),
        5 => Bits::sign_bit(width),
        6 => Bits::sign_bit(width).not(),
        7 | 8 => Bits::signed(width, random.below(17) as i64 - 6),
        9 => Bits::new(width, u64::from(width) - random.below(2) as u64),
        10 => any_bit(random),
        11 => any_bit(random).sub(&one),
        12 => any_bit(random).neg(),
        13 => narrower(random).sub(&Bits::new(width, random.below(2) as u64)),
        14 => narrower(random).neg(),
        _ => uniform(width, random),
    }
}

fn float_edge(format: Format, random: &mut Random) -> u64 {
    let fraction = format.min_normal() - 1;
    let payload = |random: &mut Random| (random.word() & (format.quiet_bit() - 1)).max(1);
    let magnitude = match random.below(20) {
        0..=3 => 0,
        4..=8 => format.round(*random.pick(SMALL_FLOATS)),
        9 => format.infinity(),
        10 => format.quiet_nan() | if random.one_in(2) { payload(random) } else { 0 },
        11 => format.infinity() | if random.one_in(2) { payload(random) } else { 1 },
        12 => *random.pick(&[1, fraction, format.quiet_bit()]),
        13 => (random.word() & fraction) >> random.below(format.fraction_bits() as usize),
        14 => *random.pick(&[format.min_normal(), format.infinity() - 1]),
        15 => format.round(2f64.powi(*random.pick(&[7, 8, 15, 16, 23, 24, 31, 32, 52, 63, 64]))),
        16 => narrowing_tie(format, random),
        17 | 18 => few_bits(format, random),
        _ => random.word() & word_mask(format.width() - 1),
    };
    magnitude | if random.below(5) < 2 { format.sign_mask() } else { 0 }
}

/// A number with a short significand: the sum or product of two is often exactly between two floats.
fn few_bits(format: Format, random: &mut Random) -> u64 {
    let bits = format.fraction_bits();
    let kept = 1 + random.below(bits as usize) as u32;
    let fraction = ((random.word() | 1) & word_mask(kept)) << (bits - kept);
    let spread = if random.one_in(2) { 2 } else { bits.min(12) as usize };
    let exponent = format.bias() as usize - spread + random.below(2 * spread + 1);
    (exponent as u64) << bits | fraction
}

/// Halfway between two neighbours of a narrower format, or one step off that.
fn narrowing_tie(format: Format, random: &mut Random) -> u64 {
    let narrow = if format == Format::Double && random.one_in(2) { Format::Single } else { Format::Half };
    let any = random.word() % narrow.infinity();
    let low = *random.pick(&[0, narrow.min_normal() - 1, narrow.infinity() - 1, any, any, any]);
    let step = narrow.widen(low.max(1)) - narrow.widen(low.max(1) - 1);
    (format.round(narrow.widen(low) + step / 2.0) + random.below(3) as u64).saturating_sub(1)
}

/// `bits` itself, its negation, a neighbour, or its complement.
pub(crate) fn related(bits: &Bits, element: Scalar, random: &mut Random) -> Bits {
    let one = Bits::new(bits.width(), 1);
    match (random.below(10), element) {
        (0..=3, _) => bits.clone(),
        (4..=7, Scalar::Float(_)) => bits.xor(&Bits::sign_bit(bits.width())),
        (4 | 5, _) => bits.neg(),
        (6, _) => bits.not(),
        (7 | 8, _) => bits.add(&one),
        _ => bits.sub(&one),
    }
}

/// The same number in another lane type, as nearly as that has it.
pub(crate) fn converted(bits: &Bits, from: Scalar, to: Scalar) -> Bits {
    match (from, to) {
        _ if from == to => bits.clone(),
        (Scalar::Float(from), Scalar::Float(to)) => Bits::new(to.width(), to.round(from.widen(bits.low_word()))),
        (Scalar::Float(from), _) => Bits::signed(to.width(), from.widen(bits.low_word()) as i64),
        (_, Scalar::Float(to)) => Bits::new(to.width(), to.round(bits.low_signed() as f64)),
        _ => bits.resize_signed(to.width()),
    }
}
