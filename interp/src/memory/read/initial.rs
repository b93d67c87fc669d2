//! What a read finds where the function has not written.

use super::Reader;
use crate::eval::{Sym, repacked};
use crate::input::locate;
use crate::memory::initializer::{Piece, piece_at};
use crate::memory::{Memory, Place};
use crate::world::{Kind, Wanted, origin_of};
use laneproof_ir::{Initializer, Layout, Linkage, Scalar, Symbol, Type, Variable};
use laneproof_term::Term;

/// A constant is looked into at an unknown offset if it has at most this many places to read from.
const MOST_PLACES: u64 = 4096;

impl Memory<'_> {
    /// What lay at `place` on entry.
    pub(super) fn initial(&self, place: Place, wanted: Wanted, reader: &mut Reader) -> Sym {
        let (g, world, roots) = (self.g, self.world, &self.world.roots);
        reader.is_patchy |= wanted.bytes > 1 && world.has_poison();
        world.draw_memory(g, place.space, place.address, wanted, self.state.moment.get().line);
        if world.is_concrete() && g.is_constant(place.address) {
            return self.given(place, wanted);
        }
        let mut unknown = None;
        let answer = |root: usize| {
            let root = roots.get(root);
            let variable = root.name.as_ref().and_then(|name| self.constant(name));
            let offset = variable
                .filter(|_| g.width(root.address) == g.width(place.address))
                .map(|_| g.sub(place.address, root.address));
            match variable
                .zip(offset)
                .and_then(|(variable, offset)| self.in_constant(variable, offset, place.align, wanted))
            {
                Some(lane) => lane,
                None if root.kind == Kind::Nowhere => Sym::poison(g, 8 * wanted.bytes),
                None => *unknown.get_or_insert_with(|| self.left_by_world(place, wanted, None).0),
            }
        };
        roots.select(g, place.origin, answer, |condition, a, b| Sym::pick(g, condition, a, b))
    }

    /// The variable of that name in this side's module, if it always holds its initializer.
    fn constant(&self, name: &str) -> Option<&Variable> {
        let Symbol::Variable(variable) = self.function.symbols.get(name)? else { return None };
        (variable.is_constant && variable.initializer.is_some() && variable.linkage != Linkage::Replaceable)
            .then_some(variable)
    }

    /// In one input, a global has its initializer in the bytes that were not set.
    fn given(&self, place: Place, wanted: Wanted) -> Sym {
        let (g, world) = (self.g, self.world);
        let input = world.given().expect("it is one input");
        let global = g
            .as_word(place.address)
            .and_then(|address| locate(&input.objects, place.space, address))
            .and_then(|(index, offset)| {
                let (object, name) = (&input.objects[index], input.objects[index].global.as_ref()?);
                let constant = self.constant(name).map(|variable| (variable, &*self.function.layout));
                let is_unset = |at: &u64| constant.is_some() || object.get(*at).is_none();
                let unset = (offset..offset + u64::from(wanted.bytes)).filter(is_unset).count();
                let (variable, layout) = constant.or(world.variable(name))?;
                Some((variable, variable.initializer.as_ref()?, layout, offset, unset)).filter(|_| unset > 0)
            });
        match global {
            None => self.left_by_world(place, wanted, None).0,
            Some((variable, initializer, layout, offset, unset)) if unset == wanted.bytes as usize => {
                self.in_initializer(initializer, &variable.ty, layout, offset, wanted)
            }
            Some(_) => {
                let byte =
                    |offset: u32| self.given(place.plus(g, offset.into()), Wanted { bytes: 1, ty: Scalar::Int(8) });
                repacked(g, &(0..wanted.bytes).map(byte).collect::<Vec<_>>(), 8 * wanted.bytes, world.big_endian)[0]
            }
        }
    }

    /// What the world has at `place` on entry or after an event, and whether it has anything new there.
    pub(super) fn left_by_world(&self, place: Place, wanted: Wanted, event: Option<u32>) -> (Sym, Term) {
        let (g, world) = (self.g, self.world);
        let source = |offset: u32| world.byte(g, place.space, event, place.plus(g, offset.into()).address);
        let sources: Vec<_> = (0..wanted.bytes).map(source).collect();
        let bytes: Vec<Sym> = sources.iter().map(|(source, _)| self.choices.input(source)).collect();
        let mut lane = repacked(g, &bytes, 8 * wanted.bytes, world.big_endian)[0];
        if wanted.ty.is_pointer() {
            let plain: Vec<Sym> = (0..wanted.ty.width() / 8).map(|offset| Sym::plain(source(offset).0.bits)).collect();
            let value = repacked(g, &plain, wanted.ty.width(), world.big_endian)[0].bits;
            let root = world.pointer_at(g, (place.space, event, place.address, wanted.ty), value);
            lane.origin = root.map_or(Term::FALSE, |root| origin_of(g, root));
        }
        (lane, sources[0].1)
    }

    /// `None` if there are too many places that `offset` may be.
    fn in_constant(&self, variable: &Variable, offset: Term, align: u64, wanted: Wanted) -> Option<Sym> {
        let (g, layout, initializer) = (self.g, &self.function.layout, variable.initializer.as_ref()?);
        let at = |offset: u64| self.in_initializer(initializer, &variable.ty, layout, offset, wanted);
        if let Some(offset) = g.as_word(offset).or((*initializer == Initializer::Zero).then_some(0)) {
            return Some(at(offset));
        }
        let (step, last) =
            (align.min(variable.align).max(1), layout.stride(&variable.ty).saturating_sub(wanted.bytes.into()));
        if last / step >= MOST_PLACES {
            self.world.open_questions.borrow_mut().insert("what a large constant holds at an unknown offset");
            let is_same = |symbol: &&Symbol| matches!(symbol, Symbol::Variable(other) if other.initializer == variable.initializer);
            let name = self
                .function
                .symbols
                .iter()
                .find(|(_, it)| matches!(it, Symbol::Variable(it) if std::ptr::eq(it, variable)))?
                .0;
            if self.world.symbols(name).any(|symbol| !is_same(&symbol)) {
                self.world.gain(format!("another initializer of @{name}"));
            }
            return None;
        }
        let places = (0..=last).step_by(step as usize).skip(1);
        Some(places.fold(at(0), |other, place| Sym::pick(g, g.equals(offset, place), at(place), other)))
    }

    fn in_initializer(
        &self,
        initializer: &Initializer,
        ty: &Type,
        layout: &Layout,
        offset: u64,
        wanted: Wanted,
    ) -> Sym {
        let (g, world) = (self.g, self.world);
        let byte = |offset: u64| match piece_at(initializer, ty, layout, offset, world.big_endian) {
            Piece::Byte(value) => Sym::plain(g.word(8, value.into())),
            Piece::Undef => Sym::plain(self.choices.undef(8)),
            Piece::Poison => Sym::poison(g, 8),
            Piece::Address { name, addend, ty, low_bit } => {
                let root = world.global(g, name, ty);
                let address = world.roots.get(root).address;
                let address = g.resize(false, g.add(address, g.like(address, addend)), ty.width());
                Sym { origin: origin_of(g, root), ..Sym::plain(g.extract(address, low_bit, 8)) }
            }
        };
        let bytes: Vec<Sym> = (0..wanted.bytes).map(|index| byte(offset.wrapping_add(index.into()))).collect();
        Sym { origin: bytes[0].origin, ..repacked(g, &bytes, 8 * wanted.bytes, world.big_endian)[0] }
    }
}
