//! The typing rules of the operations, as patterns that both checking and inference can use.

mod table;

use crate::{Flags, Operand, Predicate, Scalar, Type};
pub(crate) use table::*;

/// What the lanes of an operand or result may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int,
    Float,
    /// Integer or float.
    Number,
    Pointer,
    IntOrPointer,
    /// Any scalar or vector.
    Lanes,
    /// Any value, aggregates included.
    Any,
    Exactly(Scalar),
}

/// Slots with the same number have the same shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar,
    Vector(u8),
    ScalarOrVector(u8),
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub kind: Kind,
    /// Slots with the same number have the same lane type.
    pub element: u8,
    pub shape: Shape,
    /// The operand must be a literal.
    pub immediate: bool,
}

pub struct Signature {
    pub args: &'static [Slot],
    /// The argument slot that stands for any number of operands.
    pub repeated: Option<usize>,
    /// None for `void`; two for a struct of both.
    pub results: &'static [Slot],
    /// The result slot that stands for any number of members.
    repeated_result: Option<usize>,
    /// What the slots cannot say.
    condition: fn(&Use) -> bool,
}

/// An instruction with its operands' types, and without its operation.
pub(crate) struct Use<'a> {
    pub operands: &'a [Operand],
    pub args: &'a [&'a Type],
    pub result: &'a Type,
    pub flags: Flags,
    pub predicate: Predicate,
    pub path: &'a [u32],
    pub pointee: &'a Type,
    pub incoming: &'a [usize],
    pub has_symbol: bool,
    pub is_atomic: bool,
    /// What the update of an `atomicrmw` takes.
    pub updated: Option<Slot>,
}

impl Use<'_> {
    fn immediate(&self, index: usize) -> u64 {
        self.operands.get(index).and_then(Operand::immediate).unwrap_or(u64::MAX)
    }
}

pub(crate) const fn slot(kind: Kind, element: u8, shape: Shape) -> Slot {
    Slot { kind, element, shape, immediate: false }
}

fn same_shape(a: &Type, b: &Type) -> bool {
    a.shape() == b.shape() && a.vscale() == b.vscale()
}

impl Kind {
    pub fn admits(self, element: Scalar) -> bool {
        match self {
            Kind::Int => element.is_int(),
            Kind::Float => element.is_float(),
            Kind::Number => !element.is_pointer(),
            Kind::Pointer => element.is_pointer(),
            Kind::IntOrPointer => !element.is_float(),
            Kind::Lanes | Kind::Any => true,
            Kind::Exactly(scalar) => element == scalar,
        }
    }
}

impl Slot {
    fn admits(&self, ty: &Type) -> bool {
        let Some(element) = ty.element() else { return self.kind == Kind::Any && *ty != Type::Void };
        let shape_fits = match self.shape {
            Shape::Scalar => ty.shape().is_none(),
            Shape::Vector(_) => ty.shape().is_some(),
            Shape::ScalarOrVector(_) => true,
        };
        shape_fits && self.kind.admits(element)
    }

    /// Whether two slots may hold these two types together.
    fn agrees(&self, ty: &Type, other: &Slot, other_ty: &Type) -> bool {
        let same_element = ty.element().map_or(ty == other_ty, |element| Some(element) == other_ty.element());
        let tied_shape = self.shape == other.shape;
        (self.element != other.element || same_element) && (!tied_shape || same_shape(ty, other_ty))
    }
}

impl Signature {
    /// One that says no more than its slots.
    pub(crate) fn of_slots(args: &'static [Slot], results: &'static [Slot]) -> Signature {
        Signature { args, repeated: None, results, repeated_result: None, condition: |_| true }
    }

    /// The slot of each of `count` operands, or `None` if the operation does not take that many.
    /// The indices of `getelementptr` have no slots, so there the list is shorter.
    pub fn slots(&self, count: usize) -> Option<Vec<Slot>> {
        let extra = count.checked_sub(self.args.len())?;
        let mut slots = self.args.to_vec();
        match self.repeated {
            Some(at) if at < slots.len() => drop(slots.splice(at..at, vec![self.args[at]; extra])),
            None if extra > 0 => return None,
            _ => {}
        }
        Some(slots)
    }

    /// The result type, where the operands' types decide it.
    pub fn infer(&self, args: &[&Type]) -> Option<Type> {
        let slots = self.slots(args.len())?;
        let source = |tied: &dyn Fn(&Slot) -> bool| slots.iter().position(tied).map(|index| args[index]);
        let infer = |slot: &Slot| {
            let element = match slot.kind {
                Kind::Exactly(element) => element,
                Kind::Any => return source(&|arg| arg.element == slot.element).cloned(),
                _ => source(&|arg| arg.element == slot.element)?.element()?,
            };
            if slot.shape == Shape::Scalar {
                return Some(element.into());
            }
            Some(source(&|arg| arg.shape == slot.shape)?.with_element(element))
        };
        match self.results {
            [] => Some(Type::Void),
            [slot] => infer(slot),
            slots => slots.iter().map(infer).collect::<Option<Vec<_>>>().map(Type::structure),
        }
    }

    pub(crate) fn admits(&self, used: &Use) -> bool {
        let Some(slots) = self.slots(used.args.len()) else { return false };
        let results: Vec<&Type> = match (self.results.len(), used.result) {
            (0, Type::Void) => Vec::new(),
            (1, ty) => vec![ty],
            (2, Type::Struct { fields, packed: false }) if fields.len() == 2 => fields.iter().collect(),
            (2, Type::Struct { fields, packed: false }) if self.repeated_result.is_some() && fields.len() > 2 => {
                fields.iter().collect()
            }
            _ => return false,
        };
        let filled: Vec<_> =
            self.results.iter().zip(results).chain(slots.iter().zip(used.args.iter().copied())).collect();
        // A repeated slot ties to its first operand, so a short prefix holds every tie.
        let leaders = &filled[..filled.len().min(8)];
        let fits = |(slot, ty): &(&Slot, &Type)| {
            slot.admits(ty) && leaders.iter().all(|(other, other_ty)| slot.agrees(ty, other, other_ty))
        };
        filled.iter().all(fits) && (self.condition)(used)
    }
}
