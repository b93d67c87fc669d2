//! Loads and stores, plain and masked, through pointers whose stated alignment can be met.

use super::masks::bools;
use super::typing::placeholder;
use crate::Builder;
use laneproof_ir::signature::Kind;
use laneproof_ir::{Bits, Constant, Flags, Inst, Lane, Op, Operand, Scalar, Type};

const LOADS: &[(usize, Op)] = &[
    (10, Op::MaskedLoad),
    (4, Op::Load),
    (2, Op::ExpandLoad),
    (1, Op::Gather),
    (1, Op::MaskedZExtLoad),
    (1, Op::MaskedSExtLoad),
    (1, Op::X86MaskLoad),
];
const STORES: &[(usize, Op)] = &[
    (10, Op::MaskedStore),
    (4, Op::Store),
    (2, Op::CompressStore),
    (1, Op::Scatter),
    (1, Op::MaskedTruncStore),
    (1, Op::X86MaskStore),
];

impl Builder<'_, '_> {
    pub fn load(&mut self, ty: &Type) -> Option<Operand> {
        let op = *self.random.weighted(LOADS);
        self.access(op, ty)
    }

    /// Stores a value of type `ty`.
    pub fn store(&mut self, ty: &Type) -> Option<Operand> {
        (0..4).find_map(|_| {
            let op = *self.random.weighted(STORES);
            self.access(op, ty)
        })
    }

    fn access(&mut self, op: Op, ty: &Type) -> Option<Operand> {
        // The layout of other lane sizes in memory is not one that every target agrees on.
        let element = ty.element().filter(|element| [8, 16, 32, 64].contains(&element.width()))?;
        if !self.settings.has_memory() || !self.settings.allows(op) || element.is_pointer() {
            return None;
        }
        let slots = op.signature().args;
        let outline = slots.iter().map(|slot| match slot.kind {
            _ if slot.immediate => Constant::int(Type::int(32), (element.width() / 2).max(8).into()).into(),
            Kind::Pointer if matches!(op, Op::Gather | Op::Scatter) => placeholder(ty.with_element(Scalar::POINTER)),
            Kind::Pointer => placeholder(Scalar::POINTER.into()),
            Kind::Exactly(mask) => placeholder(ty.with_element(mask)),
            Kind::Int => placeholder(ty.with_element(Scalar::Int(element.width()))),
            _ => placeholder(ty.clone()),
        });
        let mut inst = Inst::new(op, if op.reads_memory() { ty.clone() } else { Type::Void }, outline.collect());
        self.function.check(&inst).ok()?;
        for (index, slot) in slots.iter().enumerate().filter(|(_, slot)| !slot.immediate) {
            let operand_type = self.function.type_of(&inst.args[index]).clone();
            inst.args[index] = match slot.kind {
                Kind::Pointer => self.address(element, operand_type.shape())?,
                Kind::Exactly(_) => self.access_mask(ty.shape()?),
                _ if op.reads_memory() && index == 2 && self.random.one_in(2) => self.filler(&operand_type),
                _ => self.value(&operand_type),
            };
        }
        let states_alignment = matches!(op, Op::Load | Op::Store | Op::MaskedLoad | Op::MaskedStore);
        if states_alignment && !self.random.one_in(4) {
            inst.align = (element.width() / 8).into();
        }
        self.try_push(inst)
    }

    /// Never a constant with an undef or poison lane, whose meaning in a mask is contested.
    fn access_mask(&mut self, count: u32) -> Operand {
        let ty = bools(count);
        let mask = match self.existing(&ty) {
            Some(mask) if self.random.one_in(2) => mask,
            _ => self.value(&ty),
        };
        let is_defined = mask.constant().is_none_or(|mask| mask.lanes.iter().all(|lane| lane.bits().is_some()));
        if is_defined && !self.random.one_in(6) {
            return mask;
        }
        let lanes = self.lanes_on(count as usize).into_iter().map(Bits::from_bool);
        Constant::new(ty, lanes.map(Lane::Bits)).into()
    }

    /// A pointer parameter plus a few whole lanes, or a vector of such pointers.
    fn address(&mut self, element: Scalar, shape: Option<u32>) -> Option<Operand> {
        let params = self.function.params.iter().enumerate();
        let known = self.random.choose(params.filter(|(_, param)| param.ty == Scalar::POINTER.into()));
        let is_full = self.function.params.len() >= self.max_params;
        let base = match known {
            Some((index, _)) if is_full || !self.random.one_in(4) => Operand::Param(index),
            _ if is_full => return None,
            _ => self.parameter(&Scalar::POINTER.into()),
        };
        if shape.is_none() && !self.random.one_in(4) {
            return Some(base);
        }
        let index_type = Type::shaped(shape, Scalar::Int(64));
        let index = |_| Lane::Bits(Bits::new(64, self.random.below(9) as u64));
        let indices = Constant::new(index_type.clone(), (0..index_type.lane_count()).map(index));
        let mut inst = Inst::new(Op::Gep, Type::shaped(shape, Scalar::POINTER), vec![base, indices.into()]);
        inst.pointee = element.into();
        inst.flags = self.some_of(Flags::INBOUNDS);
        self.try_push(inst)
    }
}
