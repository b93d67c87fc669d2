//! Loads and stores, plain and masked.

use super::At;
use crate::Contested;
use crate::machine::{Machine, Sym};
use crate::term::{Rewrites, Term};
use laneproof_ir::{Attrs, Format, Op, Result, Scalar, Type};
use rustc_hash::FxHashMap;

/// What a run has done to memory so far.
#[derive(Default)]
pub(crate) struct Memory {
    /// The stored bytes by the base of their address, each base in order.
    stored: FxHashMap<Term, Vec<Stored>>,
    /// The index in `stored` of each byte at an address.
    places: FxHashMap<Term, Vec<usize>>,
    /// Every address that was stored to, in order.
    pub written: Vec<Term>,
    accesses: Vec<Access>,
    /// The address spaces that were accessed, each with the line of an access.
    spaces: std::collections::BTreeMap<u32, u32>,
}

#[derive(Clone, Copy)]
struct Stored {
    time: usize,
    address: Term,
    on: Term,
    byte: Sym,
}

#[derive(Clone, Copy)]
struct Access {
    pointer: Sym,
    bytes: u64,
    on: Term,
    writes: bool,
    line: u32,
}

/// One lane of a masked access.
struct Slot {
    pointer: Sym,
    on: Term,
    /// The mask lane is poison, so the data is.
    poison: Term,
}

impl Machine<'_> {
    pub(super) fn access(&self, at: &At, args: &[Vec<Sym>]) -> Result<Vec<Sym>> {
        use Op::*;
        let (inst, op) = (at.inst, at.inst.op);
        // The places of the pointer, the mask, and the value or passthru among the operands.
        let (pointer, mask, data) = match op {
            Load => (0, None, None),
            Store => (1, None, Some(0)),
            X86MaskLoad => (0, Some(1), None),
            PMovStore | PMovSStore | PMovUSStore => (0, Some(2), Some(1)),
            _ if op.reads_memory() || op == X86MaskStore => (0, Some(1), Some(2)),
            _ => (1, Some(2), Some(0)),
        };
        if let Some(Scalar::Pointer { space, .. }) = self.function.type_of(&inst.args[pointer]).element() {
            self.memory.borrow_mut().spaces.insert(space, inst.line);
            if space != 0 && args[pointer].iter().any(|lane| self.g.is_zero(lane.origin) != Term::FALSE) {
                return Err(self.unsupported(format!("an access through null in address space {space}")));
            }
        }
        let ty: &Type = data.map_or(&inst.ty, |data| self.function.type_of(&inst.args[data]));
        let Some(element) = ty.element().filter(|element| !element.is_pointer()) else {
            return Err(self.unsupported(format!("{ty} in memory")));
        };
        let width = if args.len() == 4 { inst.immediate(3).unwrap_or(0) as u32 } else { element.width() };
        if !if mask.is_some() { width } else { ty.width() }.is_multiple_of(8) {
            return Err(self.unsupported(format!("{ty} in memory, where it fills no whole bytes")));
        }
        let Some(mask) = mask else {
            return Ok(self.plain_access(at, args[pointer][0], ty, data.map(|data| &args[data][..])));
        };
        let slots = self.slots(at, &args[pointer], &args[mask], ty.lane_count(), u64::from(width / 8));
        if op.writes_memory() {
            for (slot, lane) in slots.iter().zip(&args[data.unwrap_or(0)]) {
                let lane =
                    Sym::new(self.for_memory(op, element, lane.bits, width), self.g.or(lane.poison, slot.poison));
                self.store(slot.pointer.bits, slot.on, &self.repacked(&[lane], 8, self.big_endian));
            }
            return Ok(Vec::new());
        }
        let mut copies = Rewrites::default();
        let lane = |(index, slot): (usize, &Slot)| {
            // Each lane of a gather is a load of its own.
            if op == Gather {
                copies.clear();
            }
            let loaded = self.repacked(&self.load(slot.pointer, width / 8, &mut copies), width, self.big_endian)[0];
            let loaded = Sym::new(self.for_register(op, element, loaded.bits), self.g.or(loaded.poison, slot.poison));
            let passthru = data.map_or(Sym::plain(self.g.like(loaded.bits, 0)), |data| args[data][index]);
            self.with_float_flags(inst.flags, element, self.pick(slot.on, loaded, passthru))
        };
        Ok(slots.iter().enumerate().map(lane).collect())
    }

    fn plain_access(&self, at: &At, pointer: Sym, ty: &Type, value: Option<&[Sym]>) -> Vec<Sym> {
        let pointer = self.usable(pointer, Term::TRUE, at.inst.align);
        if at.inst.flags.contains(laneproof_ir::Flags::WIDENED) {
            return self.repacked(&self.widened_load(pointer, ty.width() / 8), at.to.width(), self.big_endian);
        }
        self.touch(pointer, (ty.width() / 8).into(), Term::TRUE, value.is_some());
        match value {
            Some(lanes) => {
                self.store(pointer.bits, Term::TRUE, &self.repacked(lanes, 8, self.big_endian));
                Vec::new()
            }
            None => self.repacked(
                &self.load(pointer, ty.width() / 8, &mut Rewrites::default()),
                at.to.width(),
                self.big_endian,
            ),
        }
    }

    fn widened_load(&self, pointer: Sym, count: u32) -> Vec<Sym> {
        let g = self.g;
        self.hazard(g.not(self.is_on_its_pages(pointer, count.into())), "the access is outside the object");
        let mut bytes = self.load(pointer, count, &mut Rewrites::default());
        // Over all inputs the bytes outside are already anything, but one input does not give them.
        for (offset, byte) in (0..).zip(&mut bytes) {
            let place = Sym { bits: g.add(pointer.bits, g.like(pointer.bits, offset)), ..pointer };
            if self.is_within(place, 1) == Term::FALSE {
                *byte = self.frozen(Sym::new(byte.bits, Term::TRUE), &mut Rewrites::default());
            }
        }
        bytes
    }

    /// Where each lane of a masked access goes, and whether it does. An undef mask lane is chosen once.
    fn slots(&self, at: &At, pointers: &[Sym], mask: &[Sym], count: usize, bytes: u64) -> Vec<Slot> {
        let (g, op) = (self.g, at.inst.op);
        let packs = matches!(op, Op::ExpandLoad | Op::CompressStore | Op::CompressTruncStore);
        let mut pins = Rewrites::default();
        let mut switch = |index: usize| {
            let lane = match op {
                Op::PMovStore | Op::PMovSStore | Op::PMovUSStore => {
                    Sym::new(g.bit(mask[0].bits, index as u32), mask[0].poison)
                }
                _ => Sym::new(g.sign(mask[index].bits), mask[index].poison),
            };
            let [on, poison] = [lane.bits, lane.poison].map(|term| self.frozen(Sym::plain(term), &mut pins).bits);
            if poison != Term::FALSE && self.reads_otherwise(Contested::PoisonMask) {
                self.hazard(poison, "a mask lane is poison");
            }
            // Where a lane moves those above it, poison cannot stand for both answers.
            (if packs { self.frozen(Sym::new(on, poison), &mut pins).bits } else { g.or(on, poison) }, poison)
        };
        let switches: Vec<(Term, Term)> = (0..count).map(&mut switch).collect();
        let is_scattered = matches!(op, Op::Gather | Op::Scatter);
        let mut next =
            (!is_scattered).then(|| self.usable(pointers[0], g.any(switches.iter().map(|(on, _)| *on)), at.inst.align));
        let slot = |(index, (on, poison)): (usize, (Term, Term))| {
            let pointer = next.unwrap_or_else(|| self.usable(pointers[index], on, at.inst.align));
            let (stride, none) = (g.word(g.width(pointer.bits), bytes), g.like(pointer.bits, 0));
            next = next.map(|next| Sym {
                bits: g.add(next.bits, if packs { g.ite(on, stride, none) } else { stride }),
                ..next
            });
            self.touch(pointer, bytes, on, op.writes_memory());
            Slot { pointer, on, poison }
        };
        switches.into_iter().enumerate().map(slot).collect()
    }

    fn for_memory(&self, op: Op, element: Scalar, bits: Term, width: u32) -> Term {
        match (op, element.format().zip(Format::of_width(width))) {
            _ if width == element.width() => bits,
            (Op::MaskedTruncStoreSSat | Op::PMovSStore, _) => self.narrowed(true, true, bits, width),
            (Op::MaskedTruncStoreUSat | Op::PMovUSStore, _) => self.narrowed(false, false, bits, width),
            (_, Some((from, to))) => {
                self.taint_by(&[bits]);
                self.converted(from, to, bits)
            }
            _ => self.g.extract(bits, 0, width),
        }
    }

    fn for_register(&self, op: Op, element: Scalar, bits: Term) -> Term {
        match (op, Format::of_width(self.g.width(bits)).zip(element.format())) {
            (Op::MaskedExtLoad, Some((from, to))) => {
                self.taint_by(&[bits]);
                self.converted(from, to, bits)
            }
            (Op::MaskedExtLoad, None) => self.any_extended(bits, element.width()),
            _ => self.g.resize(op == Op::MaskedSExtLoad, bits, element.width()),
        }
    }

    fn usable(&self, pointer: Sym, on: Term, alignment: u64) -> Sym {
        let pointer = self.defined(pointer, on, "the pointer is undef or poison");
        self.hazard(self.g.and(on, self.is_misaligned(pointer.bits, alignment)), "the access is misaligned");
        pointer
    }

    fn touch(&self, pointer: Sym, bytes: u64, on: Term, writes: bool) {
        self.hazard(self.g.and_not(on, self.is_within(pointer, bytes)), "the access is outside the object");
        self.memory.borrow_mut().accesses.push(Access { pointer, bytes, on, writes, line: self.line.get() });
    }

    fn store(&self, start: Term, on: Term, bytes: &[Sym]) {
        let (g, memory) = (self.g, &mut *self.memory.borrow_mut());
        for (offset, byte) in (0..).zip(bytes).filter(|_| on != Term::FALSE) {
            let address = g.add(start, g.like(start, offset));
            let same_base = memory.stored.entry(self.base_of(address)).or_default();
            memory.places.entry(address).or_default().push(same_base.len());
            same_base.push(Stored { time: memory.written.len(), address, on, byte: *byte });
            memory.written.push(address);
        }
    }

    /// Addresses with one base are equal only if they are the same term.
    fn base_of(&self, address: Term) -> Term {
        match self.g.offset_from_base(address) {
            _ if self.g.is_constant(address) => Term::FALSE,
            (base, _) if self.options.shortcuts => base,
            _ => address,
        }
    }

    fn load(&self, pointer: Sym, count: u32, copies: &mut Rewrites) -> Vec<Sym> {
        let (g, start) = (self.g, pointer.bits);
        let hidden = self.pointer_params().filter(|(attrs, _)| attrs.access.never_reads);
        let is_hidden = g.any(hidden.map(|(_, origin)| g.equals(pointer.origin, origin)));
        let is_hidden = g.or(is_hidden, g.truth(self.function.access.never_reads));
        (0..count)
            .map(|offset| self.byte_or_poison(g.add(start, g.like(start, offset.into())), is_hidden, copies))
            .collect()
    }

    /// The attributes and the origin of each pointer lane among the parameters.
    fn pointer_params(&self) -> impl Iterator<Item = (&Attrs, u64)> {
        let params = self.function.params.iter().zip(&self.world.args);
        params.flat_map(|(param, lanes)| lanes.iter().filter_map(|lane| Some((&param.attrs, lane.pointer? as u64 + 1))))
    }

    /// Equal addresses are one place only within an address space, and in AMDGPU's flat, global and constant ones.
    pub(crate) fn check_address_spaces(&self) -> Result<()> {
        let mut spaces = self.world.spaces.borrow_mut();
        for (space, line) in &self.memory.borrow().spaces {
            let is_flat = self.target.is_some_and(|target| target.is_amdgpu()) && [1, 4].contains(space);
            spaces.insert(if is_flat { 0 } else { *space });
            if spaces.len() > 1 {
                self.line.set(*line);
                return Err(self.unsupported("accesses to two address spaces"));
            }
        }
        Ok(())
    }

    /// A use of the byte at `address`, as memory is now.
    pub(crate) fn byte_at(&self, address: Term, copies: &mut Rewrites) -> Sym {
        self.byte_or_poison(address, Term::FALSE, copies)
    }

    /// Under `writeonly`, a byte that was not yet written reads as poison.
    fn byte_or_poison(&self, address: Term, is_hidden: Term, copies: &mut Rewrites) -> Sym {
        let (g, memory, base) = (self.g, self.memory.borrow(), self.base_of(address));
        let same = memory.places.get(&address).into_iter().flatten().map(|index| &memory.stored[&base][*index]);
        let unrelated = memory.stored.iter().filter(|(other, _)| **other != base).flat_map(|(_, stored)| stored);
        let mut candidates: Vec<&Stored> = same.chain(unrelated).collect();
        candidates.sort_unstable_by_key(|stored| stored.time);
        let initial = self.poisoned(self.argument(&self.world.initial_byte(g, address)), is_hidden);
        candidates.into_iter().fold(initial, |older, stored| {
            self.pick(g.and(stored.on, g.eq(stored.address, address)), self.reused(stored.byte, copies), older)
        })
    }

    /// Breaking `readonly`, `readnone`, `memory(...)` or `noalias` is undefined behaviour.
    pub(super) fn keep_memory_promises(&self) {
        let (g, memory, function) = (self.g, self.memory.borrow(), self.function);
        let forbids = |promise: laneproof_ir::Access, access: &Access| {
            promise.never_writes && (access.writes || promise.never_reads)
        };
        let pointers: Vec<(&Attrs, u64)> = self.pointer_params().collect();
        let return_line = self.line.get();
        for access in &memory.accesses {
            self.line.set(access.line);
            self.hazard(
                g.and(access.on, g.truth(function.access.never_writes && access.writes)),
                "an attribute forbids the access",
            );
            for (attrs, origin) in &pointers {
                let through_it = |access: &Access| g.equals(access.pointer.origin, *origin);
                let is_ours = g.and(access.on, through_it(access));
                self.hazard(g.and(is_ours, g.truth(forbids(attrs.access, access))), "an attribute forbids the access");
                let rivals = memory.accesses.iter().filter(|other| attrs.noalias && (access.writes || other.writes));
                for other in rivals.filter(|other| g.width(other.pointer.bits) == g.width(access.pointer.bits)) {
                    let starts_in = |a: &Access, b: &Access| g.below(g.sub(a.pointer.bits, b.pointer.bits), b.bytes);
                    let overlaps = g.or(starts_in(access, other), starts_in(other, access));
                    self.hazard(
                        g.all([is_ours, other.on, g.not(through_it(other)), overlaps]),
                        "a noalias pointer is aliased",
                    );
                }
            }
        }
        self.line.set(return_line);
    }
}
