//! Constants: edges, relatives of those already in the program, and lanes that are undef or poison.

use crate::edges::{converted, edge, related};
use crate::{Builder, Profile};
use laneproof_ir::{Bits, Constant, Lane, Scalar, Type};

fn uniform_if_scalable(constant: Constant) -> Constant {
    if constant.ty.is_scalable() { Constant::splat(constant.ty, constant.lanes[0].clone()) } else { constant }
}

impl Builder<'_, '_> {
    /// A constant of any type, which later ones may be related to.
    pub fn constant(&mut self, ty: &Type) -> Constant {
        let odds = if self.settings.profile == Profile::Tiny { 4 } else { 24 };
        if let Some(lane) = self.undefined_lane().filter(|_| self.random.one_in(odds)) {
            return Constant::splat(ty.clone(), lane);
        }
        let constant = uniform_if_scalable(self.defined_constant(ty));
        self.constants.push(constant.clone());
        self.with_holes(constant)
    }

    fn defined_constant(&mut self, ty: &Type) -> Constant {
        let Some(element) = ty.element().filter(|element| !element.is_pointer()) else {
            return Constant::int(ty.clone(), 0);
        };
        let is_kin = |known: &&Constant| {
            known.ty.element().is_some_and(|other| other != Scalar::BOOL && other.is_int() == element.is_int())
        };
        let earlier = self.random.choose(self.constants.iter().filter(is_kin)).cloned();
        if let Some(earlier) = earlier.filter(|_| element != Scalar::BOOL && self.random.below(5) < 2) {
            return self.relative(&earlier, ty);
        }
        let count = ty.lane_count();
        let lanes: Vec<Bits> = match self.random.below(8) {
            _ if element == Scalar::BOOL => self.lanes_on(count).into_iter().map(Bits::from_bool).collect(),
            0..=4 => vec![edge(element, self.random); count],
            5 => {
                let on = if element.is_int() { Bits::ones(element.width()) } else { edge(element, self.random) };
                let lane = |is_on| if is_on { on.clone() } else { Bits::zero(element.width()) };
                self.lanes_on(count).into_iter().map(lane).collect()
            }
            _ => (0..count).map(|_| edge(element, self.random)).collect(),
        };
        Constant::new(ty.clone(), lanes.into_iter().map(Lane::Bits))
    }

    /// `K`, `-K`, `K + 1` or the like in type `ty`, with the same relation in every lane.
    pub fn relative(&mut self, to: &Constant, ty: &Type) -> Constant {
        let (Some(from), Some(element), false) = (to.ty.element(), ty.element(), ty.is_pointer()) else {
            return Constant::int(ty.clone(), 0);
        };
        let relation = self.random.word();
        let relate = |bits| related(&converted(bits, from, element), element, &mut crate::Random::from_seed(relation));
        let lanes = to.lanes.iter().cycle().take(ty.lane_count());
        let lanes = lanes.map(|lane| lane.bits().map_or(lane.clone(), |bits| Lane::Bits(relate(bits))));
        uniform_if_scalable(Constant::new(ty.clone(), lanes))
    }

    /// A constant whose lanes are drawn by `lane`: the same in all, mostly.
    pub fn constant_by(&mut self, ty: &Type, mut lane: impl FnMut(&mut Self) -> Bits) -> Constant {
        let first = lane(self);
        let is_splat = ty.is_scalable() || !self.random.one_in(4);
        let lanes = (0..ty.lane_count()).map(|_| Lane::Bits(if is_splat { first.clone() } else { lane(self) }));
        Constant::new(ty.clone(), lanes)
    }

    /// Undef or poison, if the settings allow either.
    pub fn undefined_lane(&mut self) -> Option<Lane> {
        let kinds = [(self.settings.undef, Lane::Undef), (self.settings.has_poison(), Lane::Poison)];
        self.random.choose(kinds.into_iter().filter(|(allowed, _)| *allowed).map(|(_, lane)| lane))
    }

    /// Now and then makes some lanes of a vector undef or poison.
    pub fn with_holes(&mut self, constant: Constant) -> Constant {
        let count = if constant.ty.is_scalable() { 1 } else { constant.lanes.len() };
        let Some(hole) = self.undefined_lane().filter(|_| count > 1 && self.random.one_in(6)) else { return constant };
        let first = self.random.below(count);
        let lanes = constant.lanes.iter().enumerate();
        let lanes = lanes.map(|(index, lane)| if index == first || self.random.one_in(6) { &hole } else { lane });
        Constant::new(constant.ty.clone(), lanes.cloned())
    }
}
