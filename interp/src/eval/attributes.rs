//! What attributes do to parameters, arguments and results.

use super::machine::{Machine, space_of};
use super::value::Sym;
use crate::memory::is_misaligned;
use laneproof_ir::{Attrs, Scalar, Type};
use laneproof_term::Term;

pub fn with_attributes(machine: &Machine, lanes: Vec<Sym>, ty: &Type, attrs: &Attrs) -> Vec<Sym> {
    if *attrs == Attrs::default() {
        return lanes;
    }
    lanes.into_iter().zip(ty.lane_types()).map(|(lane, ty)| lane_with_attributes(machine, lane, ty, attrs)).collect()
}

fn lane_with_attributes(machine: &Machine, mut lane: Sym, ty: Scalar, attrs: &Attrs) -> Sym {
    let (g, bits) = (machine.g, lane.bits);
    if !attrs.ranges.is_empty() {
        let within =
            |(low, high): &(_, laneproof_ir::Bits)| g.ult(g.sub(bits, g.constant(low)), g.constant(&high.sub(low)));
        lane = lane.poisoned(g, g.not(g.any(attrs.ranges.iter().map(within))));
    }
    if let Some(format) = ty.format().filter(|_| attrs.nofpclass != 0) {
        lane = lane.poisoned(g, g.is_in_class(format, bits, attrs.nofpclass));
    }
    if ty.is_pointer() {
        lane = lane.poisoned(g, g.and(g.truth(attrs.nonnull), g.is_zero(bits)));
        lane = lane.poisoned(g, is_misaligned(g, bits, attrs.align));
    }
    let held = attrs.byval.as_ref().or(attrs.sret.as_ref()).map_or(0, |ty| machine.function.layout.stride(ty));
    let sizes = [(attrs.dereferenceable.max(held), false), (attrs.dereferenceable_or_null, true)];
    if attrs.noundef || sizes.iter().any(|(bytes, _)| *bytes > 0) {
        lane = machine.defined(lane, Term::TRUE, "a value that must be defined is undef or poison");
    }
    for (bytes, null_will_do) in sizes.into_iter().filter(|(bytes, _)| *bytes > 0) {
        let is_within = machine.memory.is_within(lane, space_of(ty), bytes);
        let fine = g.or(is_within, g.and(g.truth(null_will_do), g.is_zero(lane.bits)));
        machine.state.hazard(g.not(fine), "the pointer is not dereferenceable");
    }
    lane
}

/// Requires that `result` is the argument that is `returned`.
pub fn require_returned(machine: &Machine, argument: &[Sym], result: &[Sym]) {
    let g = machine.g;
    let widths = |lanes: &[Sym]| lanes.iter().map(|lane| g.width(lane.bits)).collect::<Vec<_>>();
    for lanes in argument.iter().zip(result).filter(|_| widths(argument) == widths(result)) {
        let [argument, result] = [lanes.0, lanes.1].map(|lane| lane.map(|term| machine.choices.settled(term)));
        let differs = g.or(argument.poison, g.ne(argument.bits, result.bits));
        machine.state.hazard(g.and_not(differs, result.poison), "the result is not the `returned` argument");
    }
}
