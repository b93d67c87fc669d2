//! Under `reassoc` a compiler joins constants, which may round though nothing in a run does.

use laneproof_ir::{Dialect, Flags, Function, Inst};
use std::collections::BTreeSet;

/// The precision of each finite float constant of `inst` that is not zero, and its size as the bits of a double.
fn sizes(inst: &Inst) -> impl Iterator<Item = (u32, u64)> {
    let constants = inst.args.iter().filter_map(|arg| Some((arg.constant()?, arg.constant()?.ty.format()?)));
    let lanes = constants.flat_map(|(constant, format)| {
        constant.lanes.iter().filter_map(move |lane| Some((format, format.widen(lane.bits()?.low_word()).abs())))
    });
    lanes.filter(|(_, size)| size.is_normal()).map(|(format, size)| (format.fraction_bits() + 1, size.to_bits()))
}

/// Whether `after`, or code that is not known, may hold a rounded sum or product of constants of `before`.
pub(super) fn may_have_rounded(before: &Function, after: Option<&Function>) -> bool {
    let all = |side: &Function| side.body.iter().flat_map(sizes).collect::<BTreeSet<_>>();
    if after.is_some_and(|after| after.dialect == Dialect::Ir && all(after).is_subset(&all(before))) {
        return false;
    }
    // How many digits a constant has, and the place of the first.
    let digits = |size: u64| (53 - (size | 1 << 52).trailing_zeros(), (size >> 52) as u32);
    let flagged = before.body.iter().filter(|inst| inst.flags.contains(Flags::REASSOC));
    let used: Vec<Vec<(u32, u64)>> =
        flagged.map(|inst| sizes(inst).collect()).filter(|it: &Vec<_>| !it.is_empty()).collect();
    let each = || used.iter().flatten().map(|(_, size)| digits(*size));
    // A power of two adds no digit to a product.
    let longest = |lanes: &Vec<(u32, u64)>| lanes.iter().map(|it| digits(it.1).0).filter(|count| *count > 1).max();
    let in_product: u32 = used.iter().filter_map(longest).sum();
    let ends = each().map(|(_, first)| first + 1).max().zip(each().map(|(count, first)| first - count).min());
    let precision = used.iter().flatten().map(|(precision, _)| *precision).min();
    used.len() > 1 && ends.zip(precision).is_some_and(|((top, bottom), most)| in_product.max(top - bottom) > most)
}
