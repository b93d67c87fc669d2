//! Whether an instruction is well typed.

use crate::op::{Form, Row};
use crate::signature::{ANY, INT, Use};
use crate::{Constant, Function, Inst, Lane, Op, Operand, Scalar, Type, Update, Wrapped, Wrapper};
use std::ops::RangeInclusive;

impl Function {
    /// Checks the types and flags of an instruction whose operands are values of this function.
    pub fn check(&self, inst: &Inst) -> Result<(), String> {
        let (name, signature) = (inst.op.name(), inst.op.signature());
        let args: Vec<&Type> = inst.args.iter().map(|arg| self.type_of(arg)).collect();
        let stray = inst.flags.without(inst.op.flags());
        if !stray.is_empty() {
            return Err(format!("{name} does not take `{stray}`"));
        }
        let mut slots = signature.slots(args.len()).unwrap_or_default().into_iter().enumerate();
        if let Some((index, _)) = slots.find(|(index, slot)| slot.immediate && inst.immediate(*index).is_none()) {
            return Err(format!("operand {} of {name} must be a literal", index + 1));
        }
        let varies = |it: &Constant| it.ty.vscale().is_some() && it.lanes.iter().any(|lane| *lane != it.lanes[0]);
        if inst.args.iter().filter_map(|arg| arg.constant()).any(varies) {
            return Err("a scalable constant has the same in every lane".into());
        }
        let is_admitted = match inst.op {
            Op::Call => true,
            Op::Wrapped(wrapped) => wrapped.admits(self, inst),
            Op::Row(row) => signature.admits(&used(inst, &args)) && row.forms.iter().any(|form| form.fits(inst, &args)),
            _ => signature.admits(&used(inst, &args)),
        };
        if is_admitted {
            return Ok(());
        }
        let args: Vec<_> = args.iter().map(|ty| ty.to_string()).collect();
        let indexed = matches!(inst.op, Op::Gep | Op::ExtractValue | Op::InsertValue);
        let detail = if indexed { " with these indices" } else { "" };
        Err(format!("{name} cannot make {} from ({}){detail}", inst.ty, args.join(", ")))
    }
}

fn used<'a>(inst: &'a Inst, args: &'a [&'a Type]) -> Use<'a> {
    let updated = inst.atomic.as_ref().and_then(|atomic| atomic.update).map(|update| match update {
        Update::Exchange => ANY,
        Update::Apply(op) => op.signature().args[0],
        Update::Nand | Update::IncrementWrapping | Update::DecrementWrapping | Update::SubtractIfAtLeast => INT,
    });
    Use {
        operands: &inst.args,
        args,
        result: &inst.ty,
        flags: inst.flags,
        predicate: inst.predicate,
        path: &inst.path,
        pointee: &inst.pointee,
        incoming: &inst.incoming,
        has_symbol: inst.symbol.is_some(),
        is_atomic: inst.atomic.is_some(),
        updated,
    }
}

impl Wrapped {
    /// The type of the plain instruction inside `inst`.
    pub(crate) fn plain_type<'i>(&self, inst: &'i Inst) -> &'i Type {
        inst.ty.member(&[0]).filter(|_| self.wrapper == Wrapper::FirstFault).map_or(&inst.ty, |(ty, _)| ty)
    }

    /// The plain instruction inside `inst`. Poison stands for each operand that the wrapper computes. `None` if what
    /// the wrapper adds has other types than it should.
    pub fn unwrapped(&self, function: &Function, inst: &Inst) -> Option<Inst> {
        use Wrapper::*;
        let (args, ty) = (&inst.args[..], |operand| function.type_of(operand));
        let computed = |ty: Type| Operand::from(Constant::splat(ty, Lane::Poison));
        let is_length = |operand| *ty(operand) == Type::int(32);
        let masks = |mask, vector: &Type| vector.shape().is_some() && *ty(mask) == vector.with_element(Scalar::BOOL);
        let result = self.plain_type(inst).clone();
        let plain: Vec<Operand> = match (self.wrapper, args) {
            (Constrained { .. }, _) => args.to_vec(),
            (_, [.., length]) if !is_length(length) => return None,
            (Lanewise | Reverse | CountZeros, [first, .., mask, _]) if masks(mask, ty(first)) => {
                args[..args.len() - 2].to_vec()
            }
            (Splice, [first, _, _, mask, length, _]) if masks(mask, ty(first)) && is_length(length) => {
                args[..3].to_vec()
            }
            (Select | Merge, [mask, _, _, _]) if masks(mask, &inst.ty) => args[..3].to_vec(),
            (Reduction, [start, vector, mask, _]) if masks(mask, ty(vector)) && *ty(start) == inst.ty => {
                args[2 - self.plain.signature().args.len()..2].to_vec()
            }
            (Access, [pointer, mask, _]) => vec![pointer.clone(), mask.clone(), computed(inst.ty.clone())],
            (FirstFault, [pointer, mask, _]) if inst.ty == Type::structure(vec![result.clone(), Type::int(32)]) => {
                vec![pointer.clone(), mask.clone(), computed(result.clone())]
            }
            (Access, [_, _, _, _]) if self.plain.writes_memory() => args[..3].to_vec(),
            (Strided, [value @ .., pointer, stride, mask, _]) if matches!(ty(stride), Type::Scalar(Scalar::Int(_))) => {
                let Type::Scalar(pointer) = ty(pointer) else { return None };
                let passthru = self.plain.reads_memory().then(|| computed(inst.ty.clone()));
                let pointers = computed(ty(mask).with_element(*pointer));
                value.iter().cloned().chain([pointers, mask.clone()]).chain(passthru).collect()
            }
            _ => return None,
        };
        let (flags, arg_attrs) = (inst.flags & self.plain.flags(), Vec::new());
        Some(Inst { op: self.plain, ty: result, args: plain, flags, arg_attrs, constraints: None, ..inst.clone() })
    }

    fn admits(&self, function: &Function, inst: &Inst) -> bool {
        let is_elementary = || {
            let (exponent, count) = (Type::int(32), 1 + usize::from(matches!(self.stem, "atan2" | "pow" | "powi")));
            let wanted = [&inst.ty, if self.stem == "powi" { &exponent } else { &inst.ty }];
            inst.ty.format().is_some() && inst.args.iter().map(|arg| function.type_of(arg)).eq(wanted[..count].to_vec())
        };
        let is_constrained = matches!(self.wrapper, Wrapper::Constrained { .. });
        is_constrained == inst.constraints.is_some()
            && (self.plain != Op::Call || is_elementary())
            && self.unwrapped(function, inst).is_some_and(|plain| function.check(&plain).is_ok())
    }
}

impl Row {
    /// The form that `inst` has, whose operands are values of `function`.
    pub fn form_of(&self, function: &Function, inst: &Inst) -> Option<&Form> {
        let args: Vec<&Type> = inst.args.iter().map(|arg| function.type_of(arg)).collect();
        self.forms.iter().find(|form| form.fits(inst, &args))
    }
}

impl Form {
    pub(crate) fn fits(&self, inst: &Inst, args: &[&Type]) -> bool {
        let is_allowed = |(index, ranges): (usize, &Vec<RangeInclusive<u64>>)| {
            ranges.is_empty() || inst.immediate(index).is_some_and(|it| ranges.iter().any(|range| range.contains(&it)))
        };
        let has_types =
            inst.ty.at_vscale(1) == self.result && self.args.iter().cloned().eq(args.iter().map(|ty| ty.at_vscale(1)));
        has_types && self.literals.iter().enumerate().all(is_allowed)
    }
}
