//! Loads and stores of some lanes.

use super::access::{reader, touch, usable};
use super::float::Floats;
use super::integer::{any_extended, narrowed};
use crate::Contested;
use crate::eval::{Sharing, Step, Sym};
use crate::memory::{Content, Extent, Place, Touch};
use crate::world::Wanted;
use laneproof_ir::family::Masked;
use laneproof_ir::{Format, Result, Scalar};
use laneproof_term::{Rewrites, Roles, Term};
use std::cell::Cell;

/// Where the lanes lie.
#[derive(Clone, Copy, PartialEq)]
enum Addressing {
    InARow,
    /// Only the lanes that are on take room.
    Packed,
    /// Each has its own pointer.
    Scattered,
}

/// How a lane changes between a register and memory, if it is narrower there.
#[derive(Clone, Copy, PartialEq)]
enum Resizing {
    /// Bits are dropped or undefined; a float is converted.
    Plain,
    Unsigned,
    Signed,
}

/// Also says whether the mask is the bits of one integer, and not the sign bits of a vector.
fn form(op: Masked) -> (Addressing, Resizing, bool) {
    use {Addressing::*, Masked::*, Resizing::*};
    match op {
        MaskedLoad | MaskedStore | X86MaskLoad | X86MaskStore | MaskedExtLoad | MaskedTruncStore => {
            (InARow, Plain, false)
        }
        Gather | Scatter => (Scattered, Plain, false),
        ExpandLoad | CompressStore | CompressTruncStore => (Packed, Plain, false),
        MaskedZExtLoad | MaskedTruncStoreUSat => (InARow, Unsigned, false),
        MaskedSExtLoad | MaskedTruncStoreSSat => (InARow, Signed, false),
        PMovStore => (InARow, Plain, true),
        PMovSStore => (InARow, Signed, true),
        PMovUSStore => (InARow, Unsigned, true),
    }
}

pub(super) fn lanes(step: &Step, op: Masked, args: &[Vec<Sym>], shared: Sharing) -> Result<(Vec<Sym>, Sharing)> {
    let (g, inst, memory) = (step.g, step.inst, &step.machine.memory);
    let (places, (addressing, resizing, _)) = (inst.op.places().expect("it is an access"), form(op));
    let ty = places.value.map_or(&inst.ty, |value| step.type_of(value));
    let element = ty.element().expect("it is a vector");
    // A fourth operand gives the bits of a lane in memory.
    let width = inst.immediate(3).map_or(element.width(), |bits| bits as u32);
    if !width.is_multiple_of(8) {
        return Err(step.machine.unsupported(format!("a masked access to {ty}, whose lanes fill no whole bytes")));
    }
    let slots = slots(step, op, args, ty.lane_count(), u64::from(width / 8));
    let Some(first) = slots.first().map(|(touch, _)| touch) else { return Ok((Vec::new(), Sharing::None)) };
    if inst.op.writes_memory() {
        let store = memory.time();
        for ((touch, poison), lane) in slots.iter().zip(&args[places.value.expect("a store has a value")]) {
            let lane = Sym { bits: for_memory(step, resizing, element, lane.bits, width), ..lane.poisoned(g, *poison) };
            memory.write(
                touch,
                touch.place,
                touch.extent,
                Content::Lane { lane, is_taken: Cell::new(shared != Sharing::None), store },
            );
        }
        return Ok((Vec::new(), Sharing::None));
    }
    let mut reader = reader(step, first);
    let wanted = Wanted { bytes: width / 8, ty: if width == element.width() { element } else { Scalar::Int(width) } };
    let lane = |(index, (touch, poison)): (usize, &(Touch, Term))| {
        let passthru = places.value.map_or(Sym::plain(g.word(element.width(), 0)), |value| args[value][index]);
        // Each lane of a gather is a load of its own.
        if addressing == Addressing::Scattered {
            reader = super::access::reader(step, &slots[index].0);
        }
        let loaded =
            if touch.on == Term::FALSE { Sym::poison(g, width) } else { memory.read(touch.place, wanted, &mut reader) };
        let loaded = Sym { bits: for_register(step, resizing, element, loaded.bits), ..loaded.poisoned(g, *poison) };
        // It is a load and a select, so where the mask is undef, each use of a lane that was read may see either.
        let mask = args[places.mask.expect("it has a mask")][index];
        let is_taken = if addressing == Addressing::Packed { Term::TRUE } else { g.or(g.sign(mask.bits), mask.poison) };
        let is_taken = if g.reads(is_taken, Roles::PER_USE) { g.and(touch.on, is_taken) } else { touch.on };
        let lane = Sym::pick(g, is_taken, loaded, passthru);
        Floats::new(step, &[lane.bits]).with_flags(inst.flags, element, lane)
    };
    let lanes = slots.iter().enumerate().map(lane).collect();
    Ok((lanes, if reader.has_copied() { Sharing::AmongLanes } else { shared }))
}

/// The access of each lane, and whether its mask lane is poison. An undef mask lane is chosen once.
fn slots(step: &Step, op: Masked, args: &[Vec<Sym>], count: usize, bytes: u64) -> Vec<(Touch, Term)> {
    let (g, machine, (addressing, _, has_bit_mask)) = (step.g, step.machine, form(op));
    let places = step.inst.op.places().expect("it is an access");
    let (pointers, mask) = (&args[places.pointer], &args[places.mask.expect("it has a mask")]);
    let mut pins = Rewrites::default();
    let mut switch = |index: usize| {
        let lane = match has_bit_mask {
            true => Sym::new(g.bit(mask[0].bits, index as u32), mask[0].poison),
            false => Sym::new(g.sign(mask[index].bits), mask[index].poison),
        };
        let [on, poison] =
            [lane.bits, lane.poison].map(|term| machine.choices.frozen(Sym::plain(term), &mut pins).bits);
        if poison != Term::FALSE && machine.reads_otherwise(Contested::PoisonMask) {
            machine.state.hazard(poison, "a mask lane is poison");
        }
        // Where a lane moves those above it, poison cannot stand for both answers.
        match addressing {
            Addressing::Packed => (machine.choices.frozen(Sym::new(on, poison), &mut pins).bits, poison),
            Addressing::InARow | Addressing::Scattered => (g.or(on, poison), poison),
        }
    };
    let switches: Vec<(Term, Term)> = (0..count).map(&mut switch).collect();
    let usable = |index: usize, on| usable(step, pointers[index], places.pointer, on, step.inst.align);
    let mut next = (addressing != Addressing::Scattered).then(|| usable(0, g.any(switches.iter().map(|(on, _)| *on))));
    let slot = |(index, (on, poison)): (usize, (Term, Term))| {
        let place = next.unwrap_or_else(|| usable(index, on));
        next = next.map(|next| match (addressing, next.plus(g, bytes)) {
            (Addressing::Packed, past) => {
                let stride = g.ite(on, g.like(next.address, bytes as i64), g.like(next.address, 0));
                Place { address: g.add(next.address, stride), ..past }
            }
            (_, past) => past,
        });
        let touch = touch(step, place, Extent::Bytes(bytes), on, step.inst.op.writes_memory());
        if on != Term::FALSE {
            machine.memory.touch(touch.clone());
        }
        (touch, poison)
    };
    switches.into_iter().enumerate().map(slot).collect()
}

fn for_memory(step: &Step, resizing: Resizing, element: Scalar, bits: Term, width: u32) -> Term {
    match (resizing, element.format().zip(Format::of_width(width))) {
        _ if width == element.width() => bits,
        (Resizing::Signed, _) => narrowed(step.g, true, true, bits, width),
        (Resizing::Unsigned, _) => narrowed(step.g, false, false, bits, width),
        (Resizing::Plain, Some((from, to))) => Floats::new(step, &[bits]).converted(from, to, bits),
        (Resizing::Plain, None) => step.g.extract(bits, 0, width),
    }
}

fn for_register(step: &Step, resizing: Resizing, element: Scalar, bits: Term) -> Term {
    let width = step.g.width(bits);
    match (resizing, Format::of_width(width).zip(element.format())) {
        _ if width == element.width() => bits,
        (Resizing::Signed | Resizing::Unsigned, _) => {
            step.g.resize(resizing == Resizing::Signed, bits, element.width())
        }
        (Resizing::Plain, Some((from, to))) => Floats::new(step, &[bits]).converted(from, to, bits),
        (Resizing::Plain, None) => any_extended(step, bits, element.width()),
    }
}
