//! What attributes do to parameters, arguments and results.

use crate::machine::{Machine, Sym};
use crate::term::{Rewrites, Roles, Term};
use laneproof_ir::{Attrs, Type};

impl Machine<'_> {
    pub(crate) fn with_attributes(&self, lanes: Vec<Sym>, ty: &Type, attrs: &Attrs) -> Vec<Sym> {
        if *attrs == Attrs::default() {
            return lanes;
        }
        let g = self.g;
        let apply = |(mut lane, ty): (Sym, laneproof_ir::Scalar)| {
            let bits = lane.bits;
            if !attrs.ranges.is_empty() {
                let within = attrs
                    .ranges
                    .iter()
                    .map(|(low, high)| g.ult(g.sub(bits, g.constant(low)), g.constant(&high.sub(low))));
                lane = self.poisoned(lane, g.not(g.any(within)));
            }
            if let Some(format) = ty.format().filter(|_| attrs.nofpclass != 0) {
                lane = self.poisoned(lane, g.is_in_class(format, bits, attrs.nofpclass));
            }
            if ty.is_pointer() {
                lane = self.poisoned(lane, g.and(g.truth(attrs.nonnull), g.is_zero(bits)));
                lane = self.poisoned(lane, self.is_misaligned(bits, attrs.align));
            }
            if attrs.noundef || attrs.dereferenceable > 0 || attrs.dereferenceable_or_null > 0 {
                lane = self.defined(lane, Term::TRUE, "a value that must be defined is undef or poison");
            }
            for (bytes, null_will_do) in [(attrs.dereferenceable, false), (attrs.dereferenceable_or_null, true)] {
                if bytes > 0 {
                    let fine = g.or(self.is_within(lane, bytes), g.and(g.truth(null_will_do), g.is_zero(lane.bits)));
                    self.hazard(g.not(fine), "the pointer is not dereferenceable");
                }
            }
            lane
        };
        lanes.into_iter().zip(ty.lane_types()).map(apply).collect()
    }

    /// The results, once the function's own promises are checked.
    pub(crate) fn returned(&self) -> Vec<Vec<Sym>> {
        let (g, function) = (self.g, self.function);
        self.keep_memory_promises();
        let results = function.results.iter().map(|output| {
            self.with_attributes(self.read(&output.value), function.type_of(&output.value), &function.result_attrs)
        });
        let results: Vec<Vec<Sym>> = results.collect();
        let promised = function.params.iter().zip(&self.params).filter(|(param, _)| param.attrs.returned);
        for ((param, held), lanes) in promised.zip(&results) {
            let mut done = Rewrites::default();
            let mut settled = |lane: &Sym| lane.map(|term| g.settled(term, Roles::PER_USE, &mut done));
            let same_type =
                param.ty.lane_types().iter().map(|ty| ty.width()).eq(lanes.iter().map(|lane| g.width(lane.bits)));
            for (argument, result) in held.lanes.iter().zip(lanes).filter(|_| same_type) {
                let (argument, result) = (settled(argument), settled(result));
                let differs = g.or(argument.poison, g.ne(argument.bits, result.bits));
                self.hazard(g.and_not(differs, result.poison), "the result is not the `returned` argument");
            }
        }
        results
    }
}
