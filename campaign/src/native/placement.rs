//! Where the objects of an input lie in the driver's memory: each in a region of its own, against a guard page.

use super::callees::reached;
use crate::backend::Machine;
use laneproof_interp::{Byte, Input, Object, Value};
use laneproof_ir::{Function, Lane, Rounding};
use std::ops::Range;

pub(super) const REGION_BYTES: u64 = 128 << 10;
pub(super) const REGION_STRIDE: u64 = 1 << 20;
pub(super) const REGIONS: u64 = 64;
const GUARD_BYTES: u64 = 128;

/// Above 4 GiB, so that a truncated address faults; or else where an address is negative.
pub(super) fn first_region(machine: &Machine) -> u64 {
    if machine.pointer_bits < 64 { 0x9000_0000 } else { 0x70_0000_0000 }
}

/// Which guard page the objects of an input touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    Upper,
    Lower,
}

/// Whether each lane of the arguments is one value, as real code needs, and no byte is partly undef.
pub(crate) fn is_plain(input: &Input) -> bool {
    !input.is_partly_undef()
        && input.args.iter().flatten().all(|value| matches!(value, Value::Lane(Lane::Bits(_)) | Value::Pointer { .. }))
}

/// Places the inputs of one function.
pub(crate) struct Placer {
    first_region: u64,
    /// The largest that the function states, which an object has to keep when it moves.
    alignment: u64,
}

impl Placer {
    pub fn new(machine: &Machine, function: &Function) -> Placer {
        let stated = |function: &Function| {
            let of_calls = function.body.iter().flat_map(|inst| inst.arg_attrs.iter().chain([&inst.result_attrs]));
            let attrs =
                function.params.iter().map(|param| &param.attrs).chain([&function.result_attrs]).chain(of_calls);
            attrs.map(|attrs| attrs.align).chain(function.body.iter().map(|inst| inst.align)).fold(1, u64::max)
        };
        let alignment = reached(function).into_iter().map(stated).fold(1, u64::max).min(REGION_BYTES / 2);
        Placer { first_region: first_region(machine), alignment }
    }

    /// Moves each object that is no global as close to a guard page as its alignment allows. `None` if real memory
    /// cannot hold the input.
    pub fn place(&self, mut input: Input, edge: Edge) -> Option<Input> {
        let fits = |object: &Object| {
            (object.global.is_some() || object.size <= REGION_BYTES / 2)
                && object.runs().all(|(_, bytes)| bytes.iter().all(|byte| matches!(byte, Byte::Value(_))))
        };
        let own: Vec<usize> = (0..input.objects.len()).filter(|index| input.objects[*index].global.is_none()).collect();
        // The runtime knows only one way to round.
        let rounds_as_usual = input.rounding == Rounding::NearestEven;
        if !is_plain(&input) || !rounds_as_usual || own.len() > REGIONS as usize || !input.objects.iter().all(fits) {
            return None;
        }
        for (index, region) in own.into_iter().zip((self.first_region..).step_by(REGION_STRIDE as usize)) {
            let Object { address, size, .. } = input.objects[index];
            let lowest = address % self.alignment;
            let room = if edge == Edge::Upper { REGION_BYTES - size - lowest } else { 0 };
            input.move_object(index, region + lowest + room / self.alignment * self.alignment);
        }
        Some(input)
    }
}

/// A placed object with its guard bytes. A global has none.
pub(super) fn window(object: &Object) -> Range<u64> {
    if object.global.is_some() {
        return object.address..object.address + object.size;
    }
    let region = object.address / REGION_STRIDE * REGION_STRIDE;
    let end = (object.address + object.size + GUARD_BYTES).next_multiple_of(8);
    ((object.address - GUARD_BYTES) / 8 * 8).max(region)..end.min(region + REGION_BYTES)
}
