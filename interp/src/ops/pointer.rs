//! Addresses, bounds and alignment.

use crate::machine::{Machine, Sym};
use crate::term::{Prim, Term};
use crate::world::Extent;
use laneproof_ir::{Flags, Inst, Type};

impl Machine<'_> {
    /// What `answer` says about the argument that `pointer` came from, or `otherwise`.
    pub(crate) fn by_origin(&self, pointer: Sym, otherwise: Term, answer: impl Fn(&Extent) -> Term) -> Term {
        let g = self.g;
        let same_size =
            (1..).zip(&self.world.extents).filter(|(_, extent)| g.width(extent.address) == g.width(pointer.bits));
        same_size.fold(otherwise, |other, (origin, extent)| match g.equals(pointer.origin, origin) {
            Term::FALSE => other,
            is_it => g.ite(is_it, answer(extent), other),
        })
    }

    /// Whether the `bytes` from `pointer` on are inside its object.
    pub(super) fn is_within(&self, pointer: Sym, bytes: u64) -> Term {
        let (g, width) = (self.g, self.g.width(pointer.bits));
        if bytes >> (width - 1) != 0 {
            return Term::FALSE;
        }
        self.by_origin(pointer, Term::FALSE, |extent| {
            let offset = g.sub(pointer.bits, extent.address);
            let at_least = |room: Term, needed: i64| g.not(g.slt(room, g.like(room, needed)));
            let ends =
                g.value(offset).map(|it| it.low_signed()).and_then(|it| Some([it, it.checked_add(bytes as i64)?]));
            match ends.filter(|ends| ends.iter().all(|end| end.unsigned_abs() >> (width - 1) == 0)) {
                Some([start, end]) => g.and(at_least(extent.below, -start), at_least(extent.above, end)),
                None => {
                    let is_outside = g.or(g.slt(offset, g.neg(extent.below)), g.slt(extent.above, offset));
                    g.not(g.or(is_outside, g.below(g.sub(extent.above, offset), bytes)))
                }
            }
        })
    }

    /// Whether the `bytes` from `pointer` on are all on pages that hold a byte of its object.
    pub(super) fn is_on_its_pages(&self, pointer: Sym, bytes: u64) -> Term {
        let (g, width) = (self.g, self.g.width(pointer.bits));
        let page = |address| g.extract(address, 12, width - 12);
        let last = g.add(pointer.bits, g.word(width, bytes - 1));
        let is_near = self.by_origin(pointer, Term::FALSE, |extent| {
            let (start, end) = (g.sub(extent.address, extent.below), g.add(extent.address, extent.above));
            let reaches = g.ule(page(last), page(g.sub(end, g.word(width, 1))));
            g.all([g.ult(start, end), g.ule(page(start), page(pointer.bits)), reaches, g.ule(pointer.bits, last)])
        });
        g.or(self.is_within(pointer, bytes), is_near)
    }

    pub(super) fn is_misaligned(&self, address: Term, alignment: u64) -> Term {
        if alignment <= 1 {
            return Term::FALSE;
        }
        let (g, (base, offset)) = (self.g, self.g.offset_from_base(address));
        let low = |term| g.extract(term, 0, alignment.ilog2().min(g.width(address)));
        g.ne(low(base), g.neg(low(offset)))
    }

    /// One lane of `getelementptr`.
    pub(super) fn address(&self, inst: &Inst, lanes: &[Sym]) -> Sym {
        let (g, base, layout) = (self.g, lanes[0], &self.function.layout);
        let (width, inbounds) = (g.width(base.bits), inst.flags.contains(Flags::INBOUNDS));
        let checks = [(true, inbounds || inst.flags.contains(Flags::NUSW)), (false, inst.flags.contains(Flags::NUW))];
        let (mut ty, mut total, mut address) = (inst.pointee.clone(), g.word(width, 0), base.bits);
        let (mut wraps, mut moves, mut escapes) = (Term::FALSE, Term::FALSE, g.not(self.is_within(base, 0)));
        for (place, lane) in lanes.iter().enumerate().skip(1) {
            let index = g.resize(true, lane.bits, width);
            let (count, stride) = match (place, ty.clone()) {
                (1, _) => (index, layout.stride(&ty)),
                (_, Type::Struct { fields, packed }) => {
                    let field = inst.immediate(place).unwrap_or(0) as usize;
                    ty = fields[field].clone();
                    (g.word(width, layout.field_offset(&fields, packed, field)), 1)
                }
                (_, Type::Vector(_, lane)) => (index, layout.lane_stride(lane, self.options.release)),
                (_, Type::Array(_, element)) => {
                    ty = (*element).clone();
                    (index, layout.stride(&ty))
                }
                (_, Type::Void | Type::Scalar(_)) => unreachable!("the indices were checked"),
            };
            let stride = g.word(width, stride);
            let step = g.mul(count, stride);
            for (signed, _) in checks.into_iter().filter(|(_, is_checked)| *is_checked) {
                let truncates = g.ne(g.resize(signed, index, g.width(lane.bits)), lane.bits);
                // An address that stays inside an object cannot wrap.
                let address_wraps = match signed {
                    true if inbounds => Term::FALSE,
                    true => {
                        g.ite(g.sign(step), g.ult(address, g.neg(step)), self.wraps(Prim::Add, false, address, step))
                    }
                    false => self.wraps(Prim::Add, false, address, step),
                };
                let scaling = self.scaling_wraps(signed, count, stride);
                wraps = g.any([wraps, truncates, scaling, self.wraps(Prim::Add, signed, total, step), address_wraps]);
            }
            (total, address, moves) = (g.add(total, step), g.add(address, step), g.or(moves, g.not(g.is_zero(index))));
            escapes = g.or(escapes, g.not(self.is_within(Sym { bits: address, ..base }, 0)));
        }
        let poison =
            g.any(lanes.iter().map(|lane| lane.poison).chain([wraps, g.all([g.truth(inbounds), moves, escapes])]));
        Sym { bits: address, poison, origin: base.origin }
    }

    fn scaling_wraps(&self, signed: bool, count: Term, stride: Term) -> Term {
        let g = self.g;
        match g.value(stride).and_then(|stride| stride.exact_log2()).filter(|log| log + 1 < g.width(stride)) {
            Some(log) => self.wraps(Prim::Shl, signed, count, g.like(count, log.into())),
            None => self.wraps(Prim::Mul, signed, count, stride),
        }
    }
}
