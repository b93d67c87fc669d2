//! Bounds and alignment.

use super::{Memory, Place};
use crate::eval::{Side, Sym};
use crate::world::{Kind, Root};
use laneproof_term::{Graph, Term};

const PAGE_BITS: u32 = 12;
/// A pointer that was made from a number is checked at this many bytes of an access.
const MOST_PROBED_BYTES: u64 = 256;
/// A constant this small is kept apart from the rest of an offset, so that neighbouring accesses share that rest.
const NEAR: u64 = 1 << 16;

pub fn is_misaligned(g: &Graph, address: Term, alignment: u64) -> Term {
    if alignment <= 1 {
        return Term::FALSE;
    }
    if let Some(address) = g.as_word(address) {
        return g.truth(!address.is_multiple_of(alignment));
    }
    let (base, offset) = g.offset_from_base(address);
    let low = |term| g.extract(term, 0, alignment.ilog2().min(g.width(address)));
    g.ne(low(base), g.neg(low(offset)))
}

impl Memory<'_> {
    /// Whether the `bytes` from `pointer` on are inside its object.
    pub fn is_within(&self, pointer: Sym, space: u32, bytes: u64) -> Term {
        let (g, roots) = (self.g, &self.world.roots);
        roots.ask(g, pointer.origin, |root| match roots.kind(root) {
            Kind::Nowhere => g.and(g.truth(bytes == 0), g.is_zero(pointer.bits)),
            Kind::Anywhere => self.is_somewhere(pointer.bits, self.world.leader(space), bytes),
            _ => self.is_inside(&roots.get(root), pointer.bits, bytes),
        })
    }

    fn is_inside(&self, root: &Root, address: Term, bytes: u64) -> Term {
        let (g, width) = (self.g, self.g.width(address));
        if g.width(root.address) != width || bytes >> (width - 1) != 0 {
            return Term::FALSE;
        }
        if let [Some(address), Some(own), Some(below), Some(above)] =
            [address, root.address, root.below, root.above].map(|term| g.as_word(term))
        {
            let mask = laneproof_ir::word_mask(width);
            let (start, size) = (own.wrapping_sub(below) & mask, below.wrapping_add(above) & mask);
            let is_inside = (address.wrapping_sub(start) & mask).checked_add(bytes).is_some_and(|end| end <= size);
            if let Some(drawer) = self.world.drawer.as_ref().filter(|_| is_inside) {
                drawer.borrow_mut().needs(start, address, address + bytes);
            }
            return g.truth(is_inside);
        }
        let offset = g.sub(address, root.address);
        let (rest, constant) =
            if g.is_constant(offset) { (g.like(offset, 0), offset) } else { g.offset_from_base(offset) };
        let most = if g.is_constant(rest) { 1 << (width - 1) } else { NEAR * u64::from(width >= 32) };
        let ends = g.value(constant).map(|it| it.low_signed()).and_then(|it| Some([it, it.checked_add(bytes as i64)?]));
        match ends.filter(|ends| ends.iter().all(|end| end.unsigned_abs() < most)) {
            Some([start, end]) if g.is_constant(rest) && start >= 0 && end as u64 <= root.least => Term::TRUE,
            Some([start, end]) => {
                let at_least = |room: Term, needed: i64| g.not(g.slt(room, g.like(room, needed)));
                g.and(at_least(g.add(root.below, rest), -start), at_least(g.sub(root.above, rest), end))
            }
            None => self.has_room(root, offset, g.word(width, bytes)),
        }
    }

    fn has_room(&self, root: &Root, offset: Term, length: Term) -> Term {
        let g = self.g;
        let is_outside = g.or(g.slt(offset, g.neg(root.below)), g.slt(root.above, offset));
        g.not(g.or(is_outside, g.ult(g.sub(root.above, offset), length)))
    }

    /// As [`Memory::is_within`], for a length that is as wide as the address.
    pub(super) fn is_range_within(&self, place: Place, length: Term) -> Term {
        let (g, roots) = (self.g, &self.world.roots);
        roots.ask(g, place.origin, |root| match roots.get(root) {
            Root { kind: Kind::Anywhere, .. } => {
                let name = format!("whether there are bytes in address space {}", place.space);
                self.world.distrust(self.state.is_reached(), "what lies behind a pointer that was made from a number");
                if self.world.is_concrete() {
                    Term::TRUE
                } else {
                    self.world.applied(g, &name, g.concat(place.address, length), 1)
                }
            }
            root if root.has_bounds() && g.width(root.address) == g.width(length) => {
                self.has_room(&root, g.sub(place.address, root.address), length)
            }
            _ => Term::FALSE,
        })
    }

    /// Whether the bytes belong to any object. For none, whether the address is in one or at its end.
    fn is_somewhere(&self, address: Term, space: u32, bytes: u64) -> Term {
        let (g, world) = (self.g, self.world);
        let mut roots = world.roots.bounded();
        roots.retain(|(index, root)| root.space == space && (root.kind != Kind::Stack || self.has_escaped(*index)));
        let in_root =
            |roots: &[(usize, Root)]| g.any(roots.iter().map(|(_, root)| self.is_inside(root, address, bytes)));
        let is_allocated = |offset: i64| world.is_allocated(g, space, g.add(address, g.like(address, offset)));
        let elsewhere = match bytes {
            0 => g.or(is_allocated(0), is_allocated(-1)),
            _ => g.all((0..bytes.min(MOST_PROBED_BYTES)).chain([bytes - 1]).map(|offset| is_allocated(offset as i64))),
        };
        let anywhere = g.or(in_root(&roots), elsewhere);
        // Such a pointer may be based only on those that the function turned into numbers.
        roots.retain(|(index, _)| self.was_made_a_number(*index));
        if self.choices.side == Side::Before && !roots.is_empty() {
            let strays = g.and_not(self.state.is_reached(), in_root(&roots));
            world.distrust(strays, "what a pointer that was made from a number is based on");
        }
        anywhere
    }

    /// Whether the `bytes` from `pointer` on are all on pages that hold a byte of its object.
    pub fn is_on_its_pages(&self, pointer: Sym, space: u32, bytes: u64) -> Term {
        let (g, roots, width) = (self.g, &self.world.roots, self.g.width(pointer.bits));
        let is_within = self.is_within(pointer, space, bytes);
        let page = |address| g.extract(address, PAGE_BITS, width - PAGE_BITS);
        let last = g.add(pointer.bits, g.word(width, bytes - 1));
        let is_near = roots.ask(g, pointer.origin, |root| match roots.get(root) {
            root if root.has_bounds() && g.width(root.address) == width => {
                let (start, end) = (root.start(g), root.end(g));
                let reaches = g.ule(page(last), page(g.sub(end, g.word(width, 1))));
                g.all([g.ult(start, end), g.ule(page(start), page(pointer.bits)), reaches, g.ule(pointer.bits, last)])
            }
            _ => self.is_within(pointer, space, 1),
        });
        g.or(is_within, is_near)
    }

    /// Whether a run may know more of where a stack object lies than its `alloca` says. Notes that it counts on that.
    fn may_have_checked_alignment(&self, pointer: Sym) -> bool {
        let root = self.world.roots.eldest(self.g.as_word(pointer.origin).expect("it has one root") as usize);
        let (key, is_before) = (("an alloca's alignment", root), self.choices.side == Side::Before);
        let may_know = match is_before {
            true => self.worst_escape(root).is_some(),
            false => self.was_made_a_number(root) || self.world.broken.borrow().contains_key(&key),
        };
        if may_know {
            self.world.broken.borrow_mut().extend(is_before.then_some((key, Term::TRUE)));
            self.breach(super::sight::STACK_LAYOUT, "", self.state.is_reached());
        }
        may_know
    }

    /// Whether an access through `pointer` lacks its alignment. A stack object may lie anywhere that its own allows.
    pub fn is_misaligned(&self, pointer: Sym, alignment: u64) -> Term {
        let g = self.g;
        let on_stack = g.as_word(pointer.origin).and_then(|root| self.stack_alignment(root as usize));
        match on_stack.and_then(|(start, own)| Some((g.as_word(g.sub(pointer.bits, start))?, own))) {
            Some((_, own)) if alignment > own && self.may_have_checked_alignment(pointer) => {
                is_misaligned(g, pointer.bits, alignment)
            }
            Some((offset, own)) if !self.world.is_concrete() || alignment > own => {
                g.truth(alignment > own || !offset.is_multiple_of(alignment.max(1)))
            }
            _ => is_misaligned(g, pointer.bits, alignment),
        }
    }
}
