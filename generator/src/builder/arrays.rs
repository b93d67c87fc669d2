//! The arrays that loops and runs of neighbouring accesses read and write.

use crate::Builder;
use laneproof_ir::{Constant, Flags, Format, Inst, Op, Operand, Scalar, Type};

/// An access is fewer than this many elements past the index.
pub(crate) const OFFSETS: usize = 4;
/// One access of a loop in this many takes its index from another array.
const INDIRECT: usize = 16;

#[derive(Clone)]
pub(crate) struct Array {
    pub base: Operand,
    /// `None` if it serves for every type.
    pub element: Option<Type>,
    /// The elements from one index of a loop to the next.
    pub stride: i64,
}

pub(crate) fn is_element(ty: &Type) -> bool {
    matches!(ty, Type::Scalar(Scalar::Int(8 | 16 | 32 | 64) | Scalar::Float(Format::Single | Format::Double)))
}

pub(crate) fn long(value: usize) -> Operand {
    Constant::int(Type::int(64), value as i64).into()
}

impl Builder<'_, '_> {
    /// An array of `ty`: one used before, or a new parameter.
    pub fn array(&mut self, ty: &Type) -> Option<Array> {
        (self.settings.has_memory() && is_element(ty)).then_some(())?;
        let is_full = self.function.params.len() >= self.max_params;
        let fits = |array: &&Array| is_full || array.element.as_ref().is_none_or(|element| element == ty);
        let known = self.random.choose(self.arrays.iter().filter(fits)).cloned();
        if known.is_some() && (is_full || self.random.one_in(2)) {
            return known;
        }
        let base = self.parameter(&Scalar::POINTER.into());
        self.function.params.last_mut()?.attrs.noalias = !self.random.one_in(3);
        let stride = *self.random.weighted(&[(10, 1), (2, 2), (1, 3), (1, 4)]);
        self.arrays.push(Array { base, element: Some(ty.clone()), stride });
        self.arrays.last().cloned()
    }

    /// The address of an element at or soon after the current index.
    pub fn element_address(&mut self, ty: &Type) -> Option<Operand> {
        let (mut index, array) = (self.index.clone()?, self.array(ty)?);
        let offset = if array.stride > 1 || self.random.one_in(3) { self.random.below(OFFSETS) } else { 0 };
        if let Some(first) = index.constant() {
            index = long(first.splat_bits()?.saturated() as usize + offset);
        } else if self.random.one_in(INDIRECT) {
            index = self.looked_up_index()?;
        } else {
            if array.stride > 1 {
                index = self.exactly(Op::Mul, vec![index, long(array.stride as usize)], Flags::WRAP);
            }
            if offset > 0 {
                index = self.exactly(Op::Add, vec![index, long(offset)], Flags::WRAP);
            }
        }
        let mut address = Inst::new(Op::Gep, Scalar::POINTER.into(), vec![array.base, index]);
        address.pointee = ty.clone();
        address.flags = if self.random.one_in(6) { Flags::NONE } else { Flags::INBOUNDS };
        Some(self.function.push(address))
    }

    /// It has few values, so that iterations meet at one element.
    fn looked_up_index(&mut self) -> Option<Operand> {
        let element = self.load_element(&Type::int(32))?;
        let (wide, mask) = (self.resized(element, &Type::int(64))?, long(*self.random.pick(&[3, 15])));
        Some(self.exactly(Op::And, vec![wide, mask], Flags::NONE))
    }

    /// As `a[i] += x`.
    pub fn update_element(&mut self) -> Option<()> {
        let ty = self.array_element();
        let (change, address, align) = (self.expression(&ty), self.element_address(&ty)?, (ty.width() / 8).into());
        let old = self.function.push(Inst::new(Op::Load, ty.clone(), vec![address.clone()]).with_align(align));
        let (op, flags) = self.reduction(&ty);
        let new = self.exactly(op, vec![old, change], flags);
        self.function.push(Inst::new(Op::Store, Type::Void, vec![new, address]).with_align(align));
        Some(())
    }

    pub fn load_element(&mut self, ty: &Type) -> Option<Operand> {
        let address = self.element_address(ty)?;
        Some(self.function.push(Inst::new(Op::Load, ty.clone(), vec![address]).with_align((ty.width() / 8).into())))
    }

    /// Does nothing where there can be no such array.
    pub fn store_element(&mut self, value: Operand) {
        let ty = self.function.type_of(&value).clone();
        if let Some(address) = self.element_address(&ty) {
            let store = Inst::new(Op::Store, Type::Void, vec![value, address]);
            self.function.push(store.with_align((ty.width() / 8).into()));
        }
    }

    pub fn store_expression(&mut self) {
        let ty = self.array_element();
        let value = self.expression(&ty);
        self.store_element(value);
    }
}
