//! The instructions `load` and `store`.

use super::access::{load, pointer_of, reader, store, stored_size, touch, usable};
use super::atomic;
use crate::eval::{Sharing, Step, Sym, repacked};
use crate::memory::{Extent, Touch};
use crate::world::Wanted;
use laneproof_ir::family::Plain;
use laneproof_ir::{Flags, Result, Scalar, Type};
use laneproof_term::Term;

pub(super) fn lanes(step: &Step, op: Plain, args: &[Vec<Sym>], shared: Sharing) -> Result<(Vec<Sym>, Sharing)> {
    let places = step.inst.op.places().expect("it is an access");
    let ty = places.value.map_or(&step.inst.ty, |value| step.type_of(value));
    if ty.is_scalable() && ty.lane_types().iter().any(|lane| !lane.width().is_multiple_of(8)) && !fills_bytes(ty) {
        return Err(step.machine.unsupported(format!("an access to {ty}, which fills no whole bytes")));
    }
    let place = usable(step, args[places.pointer][0], places.pointer, Term::TRUE, step.inst.align);
    let touch =
        touch(step, place, Extent::Bytes(stored_size(&step.function.layout, ty)), Term::TRUE, op == Plain::Store);
    let (g, memory) = (step.g, &step.machine.memory);
    if step.inst.flags.contains(Flags::WIDENED) {
        return Ok((widened(step, &touch, ty), Sharing::AmongLanes));
    }
    // A volatile access may go where no object is.
    if step.inst.is_volatile {
        let strays = g.not(memory.is_within(pointer_of(place), place.space, stored_size(&step.function.layout, ty)));
        step.machine.world.distrust(g.and(step.machine.state.is_reached(), strays), "what lies where no object is");
        memory.touch_volatile(touch.clone());
    } else {
        memory.touch(touch.clone());
    }
    let value = places.value.map(|value| &args[value][..]);
    let seen = step.inst.is_event().then(|| atomic::access(step, place, ty, value.as_slice())).flatten();
    Ok(match value {
        Some(lanes) => {
            store(step, &touch, ty, lanes, if step.inst.is_event() { Sharing::AmongLanes } else { shared });
            (Vec::new(), Sharing::None)
        }
        None => seen.map_or_else(|| load(step, &touch, ty), |lanes| (lanes, Sharing::None)),
    })
}

/// LLVM does not say where the padding of other scalable vectors lies.
fn fills_bytes(ty: &Type) -> bool {
    ty.element().is_some() && ty.at_vscale(1).width().is_multiple_of(8)
}

/// A load of machine code, which may reach past its object.
fn widened(step: &Step, touch: &Touch, ty: &Type) -> Vec<Sym> {
    let (g, machine, place) = (step.g, step.machine, touch.place);
    let count = ty.width().div_ceil(8);
    let is_safe = machine.memory.is_on_its_pages(pointer_of(place), place.space, count.into());
    machine.state.hazard(g.not(is_safe), "the access is outside the object");
    let is_outside =
        |offset: u32| machine.memory.is_within(pointer_of(place.plus(g, offset.into())), place.space, 1) == Term::FALSE;
    // Over all inputs the bytes outside are already anything, but one input does not give them.
    if !machine.world.is_concrete() || !(0..count).any(is_outside) {
        return load(step, touch, ty).0;
    }
    let mut reader = reader(step, touch);
    let byte = |offset: u32| match is_outside(offset) {
        true => Sym::plain(machine.choices.once(8)),
        false => {
            machine.memory.read(place.plus(g, offset.into()), Wanted { bytes: 1, ty: Scalar::Int(8) }, &mut reader)
        }
    };
    let whole = repacked(g, &(0..count).map(byte).collect::<Vec<_>>(), 8 * count, machine.world.big_endian)[0];
    repacked(
        g,
        &[Sym { bits: g.extract(whole.bits, 0, ty.width()), ..whole }],
        step.to.width(),
        machine.world.big_endian,
    )
}
