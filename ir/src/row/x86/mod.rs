//! x86's rows, and the meanings that its machine instructions share with them.

mod bits;
mod conversions;
mod floats;
mod integers;
mod shuffles;

pub use bits::ternary_logic;
pub use conversions::to_integer;
pub use floats::{alternating, classes, compare, rounding, scaled};

use super::{Meaning, Table, steps};
use crate::Operand;
use crate::formula::{bits_of, lane_width};

/// The families of intrinsics that neither every CPU with AVX2 nor qemu has.
const UNCHECKED: [&str; 6] = ["avx512", "xop", "vgf2p8", "sse4a", "tbm", "pclmulqdq."];
const LENGTHS: [u32; 3] = [128, 256, 512];
/// The literal that chooses the current rounding or the nearest, or that only silences exceptions. They are the same.
const NEAREST: &str = "i32=4,8";

pub(super) fn rows(table: &mut Table) {
    integers::rows(table);
    bits::rows(table);
    shuffles::rows(table);
    floats::rows(table);
    conversions::rows(table);
}

/// What follows `llvm.x86.` in the name of an intrinsic, and its types.
type Forms = Vec<(String, String)>;

/// Forms with one operand more than the first, which is their rounding, are the row `NAME_round`.
fn add(table: &mut Table, name: &str, meaning: Meaning, forms: impl IntoIterator<Item = (String, String)>) {
    let (forms, count) = (Forms::from_iter(forms), |(_, types): &(String, String)| types.split_whitespace().count());
    let fewest = forms.iter().map(count).min();
    let (plain, rounded): (Forms, Forms) = forms.into_iter().partition(|form| Some(count(form)) == fewest);
    for (name, forms) in [(name.into(), plain), (format!("{name}_round"), rounded)] {
        if forms.is_empty() {
            continue;
        }
        let row = table.row(name, meaning.clone());
        for (intrinsic, types) in forms {
            match UNCHECKED.iter().any(|family| intrinsic.starts_with(family)) {
                true => row.unchecked_form(format!("x86.{intrinsic}"), types),
                false => row.form(format!("x86.{intrinsic}"), types),
            };
        }
    }
}

/// `types` with each word such as `*i32` as a vector of `length` bits.
fn sized(types: &str, length: u32) -> String {
    let word = |word: &str| match word.strip_prefix('*') {
        Some(lane) => format!("v{}{lane}", length / lane[1..].parse::<u32>().expect("it is a lane")),
        None => word.into(),
    };
    types.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// The forms of 128, 256 and 512 bits. `-` stands for one that is missing, and a name with `#` for all that are left,
/// each with its length there.
fn by_length(names: &str, types: &str) -> Forms {
    let every = names.split(' ').filter(|name| name.contains('#')).cycle();
    let names = names.split(' ').chain(every).zip(LENGTHS).filter(|(name, _)| *name != "-");
    names.map(|(name, length)| (name.replace('#', &length.to_string()), sized(types, length))).collect()
}

fn form(name: impl Into<String>, types: impl Into<String>) -> Forms {
    vec![(name.into(), types.into())]
}

fn literal(operand: &Operand) -> u32 {
    bits_of(operand).map_or(0, |bits| bits.saturated() as u32)
}

/// The meaning that `choose` gives for the literal at `place`.
fn by_literal(place: usize, choose: impl Fn(u32) -> Meaning + Send + Sync + 'static) -> Meaning {
    steps(move |builder, operands, result| choose(literal(&operands[place])).expand(builder, operands, result))
}

/// `pair` of each even lane and the odd one beside it: in each 128 bits first the first operand's, then the second's.
fn horizontal(pair: Meaning) -> Meaning {
    steps(move |builder, operands, result| {
        let (count, half) = (result.lane_count() as u32, 64 / lane_width(result));
        let even = |index: u32| index / half % 2 * count + index / (2 * half) * 2 * half + 2 * (index % half);
        let mut side = |odd| builder.shuffle(&[&operands[0], &operands[1]], (0..count).map(|it| Some(even(it) + odd)));
        let sides = [side(0)?, side(1)?];
        pair.expand(builder, &sides, result)
    })
}
