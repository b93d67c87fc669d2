//! Reads and writes whole values, for each operation that does.

use crate::eval::{Sharing, Side, Step, Sym, repacked};
use crate::memory::{Content, Extent, Manner, Place, Reader, Touch};
use crate::world::Wanted;
use laneproof_ir::{Layout, MemoryClaim, Op, Scalar, Type};
use laneproof_term::Term;
use std::cell::Cell;

const PADDING: &str = "what fills a stored value up to whole bytes";

pub(super) fn pointer_of(place: Place) -> Sym {
    Sym { origin: place.origin, ..Sym::plain(place.address) }
}

/// Requires that a pointer, which is a lane of that operand, is defined and aligned when `on`.
pub(super) fn usable(step: &Step, pointer: Sym, operand: usize, on: Term, align: u64) -> Place {
    let machine = step.machine;
    let pointer = machine.defined(pointer, on, "the pointer is undef or poison");
    machine.state.hazard(step.g.and(on, machine.memory.is_misaligned(pointer, align)), "the access is misaligned");
    machine.memory.place(pointer, step.space_of(operand), align)
}

/// An access with the promises of the instruction.
pub(super) fn touch(step: &Step, place: Place, extent: Extent, on: Term, writes: bool) -> Touch {
    if step.function.claims.parallel_loops && step.machine.choices.side == Side::Before {
        step.machine.world.distrust(step.machine.state.is_reached(), "what llvm.loop.parallel_accesses promises");
    }
    let (inst, memory) = (step.inst, &step.machine.memory);
    // What a call's metadata says is about its callee, and not about the copy of a `byval` argument.
    let is_own = inst.op != Op::Call;
    let mut claims = if is_own { inst.claims.clone() } else { Vec::new() };
    claims.extend((claims.is_empty() && memory.is_parallel(inst)).then(|| MemoryClaim::Parallel(Vec::new())));
    let manner = match inst.op {
        _ if inst.is_event() => Manner::Event,
        Op::Load if inst.ty.shape().is_some() => Manner::VectorLoad,
        Op::Load => Manner::Load,
        _ => Manner::Other,
    };
    let aliasing = memory.in_current_scopes(inst.aliasing.as_ref().filter(|_| is_own));
    Touch { place, extent, on, writes, aliasing, claims, manner }
}

pub(super) fn reader<'t>(step: &Step, touch: &'t Touch) -> Reader<'t> {
    let mut reader: Reader<'t> = step.machine.memory.reader(touch.place);
    (reader.aliasing, reader.is_atomic) = (touch.aliasing.as_deref(), step.inst.atomic.is_some());
    reader
}

pub(super) fn stored_size(layout: &Layout, ty: &Type) -> u64 {
    if ty.element().is_some() { ty.width().div_ceil(8).into() } else { layout.stride(ty) }
}

/// The scalars and vectors that a value is made of, each with its offset.
fn members<'t>(layout: &Layout, ty: &'t Type, start: u64, found: &mut Vec<(u64, &'t Type)>) {
    match ty {
        Type::Array(length, element) => {
            (0..*length).for_each(|index| members(layout, element, start + index * layout.stride(element), found));
        }
        Type::Struct { fields, packed } => {
            for (index, field) in fields.iter().enumerate() {
                members(layout, field, start + layout.field_offset(fields, *packed, index), found);
            }
        }
        Type::Scalar(_) | Type::Vector(..) | Type::Scalable { .. } => found.push((start, ty)),
        Type::Void => {}
    }
}

pub(super) fn load(step: &Step, touch: &Touch, ty: &Type) -> (Vec<Sym>, Sharing) {
    let (g, machine, mut parts) = (step.g, step.machine, Vec::new());
    members(&step.function.layout, ty, 0, &mut parts);
    let (mut reader, mut lanes, mut is_packed) = (reader(step, touch), Vec::new(), false);
    let mut read = |place: Place, wanted: Wanted| {
        let is_unset = machine.memory.is_unset(place, wanted.bytes.into());
        machine.memory.read(place, wanted, &mut reader).poisoned(g, is_unset)
    };
    for (offset, ty) in parts {
        let (place, element) = (touch.place.plus(g, offset), ty.element().expect("it is no aggregate"));
        if element.width().is_multiple_of(8) {
            let wanted = Wanted { bytes: element.width() / 8, ty: element };
            let places = (0..ty.lane_count() as u64).map(|index| place.plus(g, index * u64::from(wanted.bytes)));
            lanes.extend(places.map(|place| read(place, wanted)));
            continue;
        }
        let wanted = Wanted { bytes: ty.width().div_ceil(8), ty: Scalar::Int(ty.width()) };
        let whole = read(place, wanted);
        lanes.extend(repacked(g, &[unpadded(step, whole, ty.width())], element.width(), machine.world.big_endian));
        is_packed = true;
    }
    (lanes, if is_packed || reader.has_copied() { Sharing::AmongLanes } else { Sharing::None })
}

/// The low `width` bits. They are undef unless a store of that many can have left the others.
fn unpadded(step: &Step, whole: Sym, width: u32) -> Sym {
    let (g, spare) = (step.g, step.g.width(whole.bits) - width);
    if spare == 0 {
        return whole;
    }
    let padding = g.extract(whole.bits, width, spare);
    let varies = g.ne(padding, step.machine.choices.settled(padding));
    if step.machine.choices.side == Side::Before && step.machine.world.is_all_ir {
        step.machine.world.distrust(g.and(step.machine.state.is_reached(), varies), PADDING);
    }
    let fits = match g.is_zero(padding) {
        Term::TRUE => Term::TRUE,
        is_zero => g.or(is_zero, g.eq(padding, step.machine.world.unconfirmed(g, PADDING, spare))),
    };
    Sym::new(g.ite(fits, g.extract(whole.bits, 0, width), step.machine.choices.undef(width)), whole.poison)
}

/// `shared` says how the lanes share choices.
pub(super) fn store(step: &Step, touch: &Touch, ty: &Type, mut lanes: &[Sym], shared: Sharing) {
    let (g, machine, layout, mut parts) = (step.g, step.machine, &step.function.layout, Vec::new());
    members(layout, ty, 0, &mut parts);
    let store = machine.memory.time();
    let write = |offset: u64, lane: Sym| {
        let (extent, is_taken) = (Extent::Bytes((g.width(lane.bits) / 8).into()), Cell::new(shared != Sharing::None));
        machine.memory.write(touch, touch.place.plus(g, offset), extent, Content::Lane { lane, is_taken, store });
    };
    let mut end = 0;
    for (offset, ty) in parts.into_iter().chain([(stored_size(layout, ty), &Type::Void)]) {
        machine.memory.write(
            touch,
            touch.place.plus(g, end),
            Extent::Bytes(offset.saturating_sub(end)),
            Content::Undef,
        );
        let (own, element);
        ((own, lanes), element) = (lanes.split_at(ty.lane_count()), ty.element().map_or(8, Scalar::width));
        end = offset + stored_size(layout, ty);
        if element.is_multiple_of(8) {
            (0..).zip(own).for_each(|(index, lane)| write(offset + index * u64::from(element / 8), *lane));
            continue;
        }
        let whole = repacked(g, own, ty.width(), machine.world.big_endian)[0];
        let bits = match ty.width().next_multiple_of(8) - ty.width() {
            0 => whole.bits,
            spare => g.concat(machine.world.unconfirmed(g, PADDING, spare), whole.bits),
        };
        write(offset, Sym::new(bits, whole.poison));
    }
}
