//! Finds types for an operation from its signature, given the type of its result or of one operand.

use crate::Builder;
use laneproof_ir::signature::{Shape, Slot};
use laneproof_ir::{Constant, Family, Function, Inst, Lane, Op, Operand, Predicate, Scalar, Type};

/// The one type that is given.
#[derive(Clone, Copy)]
pub(crate) enum Given<'t> {
    Result(&'t Type),
    Operand(usize, &'t Type),
}

/// The lane types and shapes chosen so far for a signature's variables.
#[derive(Default)]
struct Bindings {
    elements: Vec<(u8, Scalar)>,
    shapes: Vec<(Shape, Option<u32>)>,
    is_scalable: bool,
}

impl Bindings {
    fn bind(&mut self, slot: &Slot, ty: &Type) -> Option<()> {
        let element = ty.element().filter(|element| slot.kind.admits(*element))?;
        let fits = match slot.shape {
            Shape::Scalar => ty.shape().is_none(),
            Shape::Vector(_) => ty.shape().is_some(),
            Shape::ScalarOrVector(_) => true,
        };
        self.elements.push((slot.element, element));
        self.shapes.push((slot.shape, ty.shape()));
        fits.then_some(())
    }
}

/// Stands for an operand of that type that is yet to be made.
pub(crate) fn placeholder(ty: Type) -> Operand {
    Constant::splat(ty, Lane::Poison).into()
}

impl Builder<'_, '_> {
    /// A well-typed instruction whose literal operands are final and whose others are placeholders.
    pub fn outline(&mut self, op: Op, given: Given) -> Option<Inst> {
        let needs_address =
            op.reads_memory() || op.writes_memory() || matches!(op, Op::Gep | Op::PtrToInt | Op::PtrToAddr);
        if needs_address || !self.settings.allows(op) {
            return None;
        }
        for _ in 0..6 {
            let inst = self.propose(op, given)?;
            let parts = match &inst.ty {
                Type::Struct { fields, .. } => &fields[..],
                ty => std::slice::from_ref(ty),
            };
            let operands = inst.args.iter().map(|arg| self.function.type_of(arg));
            // Lane indices and shuffle masks are not values that the limits are meant for.
            let values = operands.take(if takes_indices(op) { inst.args.len() - 1 } else { usize::MAX });
            let allowed = values.chain(parts).all(|ty| self.settings.allows_type(ty));
            if allowed && is_common(&inst, &self.function) && self.function.check(&inst).is_ok() {
                return Some(inst);
            }
        }
        None
    }

    /// `None` if the given type cannot stand there.
    fn propose(&mut self, op: Op, given: Given) -> Option<Inst> {
        let signature = op.signature();
        let mut bindings = Bindings::default();
        let (slot, ty) = match given {
            Given::Result(ty) => (signature.results.first()?, ty),
            Given::Operand(index, ty) => (signature.args.get(index).filter(|slot| !slot.immediate)?, ty),
        };
        bindings.is_scalable = ty.is_scalable() || ty.shape().is_none() && self.settings.has_scalable_vectors();
        // The only shuffle of scalable vectors is a splat.
        if bindings.is_scalable && matches!(op, Op::ShuffleVector | Op::VectorShuffle) {
            return None;
        }
        bindings.bind(slot, ty)?;
        self.suggest(op, given, ty, &mut bindings);
        let mut results: Vec<Type> = signature.results.iter().map(|slot| self.fill(slot, &mut bindings)).collect();
        let mut types: Vec<Type> = signature.args.iter().map(|slot| self.fill(slot, &mut bindings)).collect();
        let result = if results.len() == 1 { results.pop()? } else { Type::structure(results) };
        if matches!(op, Op::BuildVector | Op::ConcatVectors) {
            types = vec![types[0].clone(); (result.lane_count() / types[0].lane_count()).max(2)];
        }
        let mut inst = Inst::new(op, result, types.iter().cloned().map(placeholder).collect());
        for (index, _) in signature.args.iter().enumerate().filter(|(_, slot)| slot.immediate) {
            inst.args[index] = Constant::int(types[index].clone(), self.immediate(&inst, &types)).into();
        }
        if op.has_predicate() {
            inst.predicate = self.random.choose(Predicate::all(types[0].format().is_some()))?;
        }
        Some(inst)
    }

    /// Binds the variables that a blind draw would rarely get right.
    fn suggest(&mut self, op: Op, given: Given, ty: &Type, bindings: &mut Bindings) -> Option<()> {
        let signature = op.signature();
        let other = if matches!(given, Given::Result(_)) { &signature.args[0] } else { signature.results.first()? };
        match (op, given) {
            (Op::Bitcast, _) => bindings.bind(other, &self.same_size(ty)),
            (Op::Select, Given::Operand(0, _)) => {
                bindings.shapes.push((signature.results[0].shape, Some(ty.shape()?)));
                Some(())
            }
            (Op::Select, _) => {
                let shape = ty.shape().filter(|_| !self.random.one_in(6));
                bindings.bind(&signature.args[0], &Type::shaped(shape, Scalar::BOOL))
            }
            (Op::ExtractElement | Op::InsertElement, _) => bindings.bind(signature.args.last()?, &self.index_type()),
            // Vectorizers count the lanes of masks, and of nothing else.
            (Op::CountZeroLanes, Given::Result(_)) if !self.random.one_in(4) => {
                bindings.elements.push((other.element, Scalar::BOOL));
                Some(())
            }
            (Op::BuildVector, _) => {
                bindings.elements.push((other.element, ty.element()?));
                Some(())
            }
            (Op::Ldexp, _) => bindings.bind(&signature.args[1], &ty.with_element(Scalar::Int(32))),
            (Op::Frexp, _) => bindings.bind(&signature.results[1], &ty.with_element(Scalar::Int(32))),
            _ => None,
        }
    }

    fn fill(&mut self, slot: &Slot, bindings: &mut Bindings) -> Type {
        let element = bindings.elements.iter().find(|(variable, _)| *variable == slot.element);
        let element = element.map_or_else(|| self.element(slot.kind), |(_, element)| *element);
        let shape = match (bindings.shapes.iter().find(|(shape, _)| *shape == slot.shape), slot.shape) {
            (Some((_, shape)), _) => *shape,
            (None, Shape::Scalar) => None,
            (None, Shape::Vector(_)) => Some(self.lane_count(element, bindings.shapes[0].1)),
            (None, Shape::ScalarOrVector(_)) => self.shape(element),
        };
        let ty = super::types::shaped(shape, element, bindings.is_scalable);
        bindings.bind(slot, &ty);
        ty
    }

    fn immediate(&mut self, inst: &Inst, types: &[Type]) -> i64 {
        let mut start =
            |part: &Type, whole: &Type| self.random.below(whole.lane_count() / part.lane_count()) * part.lane_count();
        (match inst.op {
            Op::ExtractSubvector => start(&inst.ty, &types[0]),
            Op::InsertSubvector => start(&types[1], &inst.ty),
            Op::IsFPClass => match self.random.below(3) {
                0 => 1 << self.random.below(10),
                1 => usize::from(*self.random.pick(CLASS_SETS)) ^ if self.random.one_in(3) { 1023 } else { 0 },
                _ => self.random.below(1024),
            },
            op if matches!(op.family(), Family::Product(_)) => {
                self.random.below(inst.ty.element().map_or(0, Scalar::width) as usize)
            }
            Op::Ext => self.random.below(inst.ty.width() as usize / 8),
            _ => self.random.below(2),
        }) as i64
    }
}

const CLASS_SETS: &[u16] = {
    use laneproof_ir::class::*;
    &[NAN, INFINITY, NORMAL, DENORMAL, ZERO, NEGATIVE, POSITIVE, ZERO | DENORMAL, NAN | INFINITY, NAN | ZERO]
};

pub(crate) fn takes_indices(op: Op) -> bool {
    matches!(op, Op::ExtractElement | Op::InsertElement | Op::ShuffleVector | Op::VectorShuffle)
}

/// Leaves out well-typed instructions that do nothing, or that some LLVM releases refuse.
pub(crate) fn is_common(inst: &Inst, function: &Function) -> bool {
    match inst.op {
        Op::Bitcast => *function.type_of(&inst.args[0]) != inst.ty,
        Op::LRint | Op::LRound => inst.ty == Type::int(32) || inst.ty == Type::int(64),
        _ => true,
    }
}
