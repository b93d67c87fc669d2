//! Shows a lane of a run on one input, and what is free in it as free.

use crate::engine::{Sampler, choice_bits, known_bits};
use crate::eval::Sym;
use crate::world::World;
use laneproof_ir::{Bits, Lane, Scalar};
use laneproof_term::{Batch, Graph, Prim, Roles, Term};

/// One lane of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shown {
    /// Its bits, unless it is poison or free.
    pub bits: Option<Bits>,
    /// Such as `poison`, `any NaN`, `undef bits 0x??01` or `-0.0 0x8000`.
    pub text: String,
}

/// An address as an offset into an object, whose end counts if no other starts there.
pub(crate) fn address_text(g: &Graph, world: &World, address: u64) -> Option<String> {
    let input = world.given()?;
    let given = input
        .objects
        .iter()
        .enumerate()
        .map(|(index, it)| (format!("@{}", input.object_name(index)), it.address, it.size));
    let on_stack = world.stack_objects().into_iter().filter_map(|(name, root)| {
        let root = world.roots.get(root);
        Some((format!("%{name}"), g.as_word(root.address)?, g.as_word(root.above)?))
    });
    let places = given.chain(on_stack).map(|(name, start, size)| (name, address.wrapping_sub(start), size));
    let (name, offset, _) =
        places.filter(|(_, offset, size)| offset <= size).min_by_key(|(_, offset, size)| offset == size)?;
    Some(format!("{name}+{offset}"))
}

/// The values of `term` under all choices if there are few, else under a sample of them.
pub(crate) fn possible_values(g: &Graph, term: Term) -> Vec<Bits> {
    if let Some(bits) = g.value(term) {
        return vec![bits];
    }
    let mut batch = Batch::new(g, &[term], 256);
    Sampler::new(g, &[term]).fill(g, &mut batch, Roles::ALL);
    if choice_bits(g, term) <= 8 {
        let mut shift = 0;
        for var in batch.variables().to_vec() {
            (0..256).for_each(|row| batch.set(var, row, &Bits::new(g.width(var), row as u64 >> shift)));
            shift += g.width(var);
        }
    }
    batch.run(256, &|_, _, _| 0);
    let mut values: Vec<Bits> = (0..256).map(|row| batch.get(term, row)).collect();
    values.sort_by(Bits::cmp_unsigned);
    values.dedup();
    values
}

pub(crate) fn show(g: &Graph, world: &World, lane: Sym, ty: Scalar) -> Shown {
    let poison = possible_values(g, lane.poison);
    if poison.iter().all(Bits::is_ones) {
        return Shown { bits: None, text: "poison".into() };
    }
    let describe = |bits: &Bits| match ty {
        Scalar::Pointer { .. } if !bits.is_zero() => {
            address_text(g, world, bits.low_word()).unwrap_or(bits.to_string())
        }
        _ => Lane::Bits(bits.clone()).describe(ty),
    };
    let values = possible_values(g, lane.bits);
    let is_nan = |bits: &&Bits| ty.format().is_some_and(|format| format.is_nan(bits.low_word()));
    let (nans, numbers): (Vec<&Bits>, Vec<&Bits>) = values.iter().partition(is_nan);
    let is_undef = g.var(lane.bits).is_some() && g.reads(lane.bits, Roles::PER_USE);
    let text = if is_undef {
        "undef".into()
    } else if numbers.len() <= 4 {
        let quiet = ty.format().is_some_and(|format| nans.iter().all(|nan| nan.low_word() & format.quiet_bit() != 0));
        let nans = match nans[..] {
            [] => None,
            [only] => Some(describe(only)),
            _ => Some(if quiet { "any quiet NaN" } else { "any NaN" }.into()),
        };
        numbers.into_iter().map(describe).chain(nans).collect::<Vec<_>>().join(" or ")
    } else if matches!(g.node(lane.bits).prim, Prim::Var(_)) {
        "any one value".into()
    } else {
        let kind = if g.reads(lane.bits, Roles::PER_USE) { "undef bits" } else { "free bits" };
        format!("{kind} {}", pattern(known_bits(g, lane.bits)))
    };
    let bits = (values.len() == 1 && poison.len() == 1).then(|| values[0].clone());
    Shown { bits, text: if poison.len() > 1 { format!("{text} or poison") } else { text } }
}

/// Digits, with `?` for those that are not known: in hexadecimal if that loses nothing.
fn pattern([zeros, ones]: [Bits; 2]) -> String {
    let known = zeros.or(&ones);
    let nibbles =
        || (0..known.width() / 4).rev().map(|index| [&known, &ones].map(|bits| bits.extract(4 * index, 4).low_word()));
    if known.width().is_multiple_of(4) && nibbles().all(|[known, _]| known == 0 || known == 15) {
        return nibbles()
            .fold("0x".into(), |text, [known, ones]| if known == 0 { text + "?" } else { format!("{text}{ones:x}") });
    }
    let digit = |index| {
        if zeros.bit(index) {
            '0'
        } else if ones.bit(index) {
            '1'
        } else {
            '?'
        }
    };
    format!("0b{}", (0..known.width()).rev().map(digit).collect::<String>())
}
