//! Moves whole lanes.

use super::builder::{Builder, lane_width, number};
use crate::{Inst, Op, Operand, Result, Scalar, Type};

/// A rearrangement of the lanes of some vectors, which are laid end to end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Move {
    Even,
    Odd,
    LowHalf,
    HighHalf,
    Concat,
    Interleave,
}

impl Builder {
    /// The same bits as another type.
    pub fn reinterpret(&mut self, value: &Operand, ty: &Type) -> Result<Operand> {
        if self.ty(value) == *ty {
            return Ok(value.clone());
        }
        let bits = self.assemble(&[self.whole(value)], ty)?;
        self.cast(&bits, ty)
    }

    /// A vector of `lanes`, which are equally wide.
    pub fn vector_of(&mut self, lanes: Vec<Operand>) -> Result<Operand> {
        let width = lanes.first().map_or(0, |lane| self.ty(lane).width());
        let ty = Type::Vector(lanes.len() as u32, Scalar::Int(width));
        self.vector(lanes, &ty)
    }

    /// The lanes at `places` of `parts`, laid end to end. `None` gives zero.
    pub fn shuffle(&mut self, parts: &[&Operand], places: impl IntoIterator<Item = Option<u32>>) -> Result<Operand> {
        let ty = self.ty(parts[0]);
        let (count, zero) = (ty.lane_count() as u32, number(&Type::int(lane_width(&ty)), 0));
        let lane = |place: Option<u32>| match place {
            Some(place) => self.lane(parts[(place / count) as usize], place % count),
            None => Ok(zero.clone()),
        };
        let lanes = places.into_iter().map(lane).collect::<Result<_>>()?;
        self.vector_of(lanes)
    }

    pub(super) fn moved(&mut self, how: Move, parts: &[&Operand]) -> Result<Operand> {
        let (each, ways) = (self.ty(parts[0]).lane_count() as u32, parts.len() as u32);
        let count = if matches!(how, Move::Concat | Move::Interleave) { each * ways } else { each * ways / 2 };
        let place = |index: u32| match how {
            Move::Even => 2 * index,
            Move::Odd => 2 * index + 1,
            Move::LowHalf | Move::Concat => index,
            Move::HighHalf => count + index,
            Move::Interleave => index % ways * each + index / ways,
        };
        self.shuffle(parts, (0..count).map(place).map(Some))
    }

    /// Lane 0 of `value` in the shape of `like`.
    pub fn splat(&mut self, value: &Operand, like: &Type) -> Result<Operand> {
        match like.shape() {
            Some(count) => self.shuffle(&[value], (0..count).map(|_| Some(0))),
            None => self.lane(value, 0),
        }
    }

    /// The pointers that lie `offsets` bytes past `base`.
    pub fn pointers_past(&mut self, base: &Operand, offsets: &Operand) -> Result<Operand> {
        let ty = self.ty(offsets).with_element(self.ty(base).element().unwrap_or(Scalar::POINTER));
        let mut pointers = Inst::new(Op::Gep, ty, vec![base.clone(), offsets.clone()]);
        pointers.pointee = Type::int(8);
        self.push(pointers)
    }

    /// For each lane of `member`, where it lies if `ways` such vectors take turns from `base` on, and this is that one.
    pub fn pointers_in_turn(&mut self, base: &Operand, member: &Type, turn: u32, ways: u32) -> Result<Operand> {
        let (ty, bytes) = (member.with_element(Scalar::Int(64)), i64::from(lane_width(member) / 8));
        let steps = self.push(Inst::new(Op::StepVector, ty.clone(), Vec::new()))?;
        let starts = self.apply(Op::Mul, &[&steps, &number(&ty, bytes * i64::from(ways))])?;
        let offsets = self.apply(Op::Add, &[&starts, &number(&ty, bytes * i64::from(turn))])?;
        self.pointers_past(base, &offsets)
    }

    /// For each lane of `places`, that lane of `table`, which is a power of two long. Higher bits are ignored.
    pub(crate) fn lookup(&mut self, table: &Operand, places: &Operand) -> Result<Operand> {
        let places = self.resize(places, self.ty(table).lane_count().ilog2().max(1), Op::ZExt)?;
        let lanes = self.lanes(&places)?.into_iter().map(|place| self.apply(Op::ExtractElement, &[table, &place]));
        let lanes = lanes.collect::<Result<_>>()?;
        self.vector_of(lanes)
    }

    /// `value` in the lanes whose bit of `mask` is set, and `kept` in the others. The lanes are those of `kept`.
    pub fn merge(&mut self, mask: &Operand, value: &Operand, kept: &Operand) -> Result<Operand> {
        let ty = self.ty(kept);
        let (is_on, value) = (self.slice(mask, 0, &ty.with_element(Scalar::BOOL))?, self.reinterpret(value, &ty)?);
        self.apply(Op::Select, &[&is_on, &value, kept])
    }
}
