//! Addresses: which object an integer points into, and which loads may reach past their object.

use crate::formula::{Builder, bits_of, int_like, number};
use crate::{Bits, Flags, Function, Inst, Op, Operand, Result, Type};
use rustc_hash::FxHashSet;

/// The pointers whose addresses went into an integer.
pub(super) fn origins(builder: &Builder, address: &Operand) -> Vec<Operand> {
    let (mut pending, mut seen, mut found) = (vec![address], FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        match builder.function.definition(value) {
            _ if !seen.insert(value) => {}
            Some(inst) if matches!(inst.op, Op::Gep | Op::Copy | Op::Once) => pending.push(&inst.args[0]),
            _ if builder.function.type_of(value).is_pointer() && value.constant().is_none() => {
                found.push(value.clone())
            }
            Some(inst) if inst.op == Op::Select => pending.extend(&inst.args[1..]),
            Some(inst) if !matches!(inst.op, Op::Load | Op::ICmp) => pending.extend(&inst.args),
            _ => {}
        }
    }
    found
}

/// The pointer with this address, in the object of the one pointer that the address was computed from.
pub(super) fn pointer(builder: &mut Builder, address: &Operand) -> Result<Operand> {
    if builder.ty(address).is_pointer() {
        return Ok(address.clone());
    }
    let address = builder.int(address)?;
    let fits = |base: &Operand| int_like(&builder.ty(base)) == builder.ty(&address);
    let base = match &origins(builder, &address)[..] {
        [base] if fits(base) => base.clone(),
        _ => return Err(builder.unsupported("an address that does not come from exactly one pointer argument")),
    };
    let start = builder.int(&base)?;
    // Summing the other terms spares the solver from cancelling the base.
    let (mut rest, mut offset) = (address, number(&builder.ty(&start), 0));
    while let Some(sum) = builder.function.definition(&rest).filter(|inst| inst.op == Op::Add && inst.flags.is_empty())
    {
        let Some(index) = sum.args.iter().position(|arg| origins(builder, arg).is_empty()) else { break };
        let term = sum.args[index].clone();
        rest = sum.args[1 - index].clone();
        offset = builder.apply(Op::Add, &[&term, &offset])?;
    }
    if rest != start {
        let distance = builder.apply(Op::Sub, &[&rest, &start])?;
        offset = builder.apply(Op::Add, &[&distance, &offset])?;
    }
    if bits_of(&offset).is_some_and(Bits::is_zero) { Ok(base) } else { advance(builder, base, offset, Flags::NONE) }
}

pub(super) fn advance(builder: &mut Builder, base: Operand, bytes: Operand, flags: Flags) -> Result<Operand> {
    let inst = Inst::new(Op::Gep, builder.ty(&base), vec![base, bytes]);
    builder.push(Inst { pointee: Type::int(8), flags: flags & Flags::ADDRESS, ..inst })
}

/// A back end may widen a load of `before` within its alignment, since the hardware cannot fault on the rest. The other
/// loads keep their promise to be in bounds, on which a later stage may rely.
pub(super) fn allow_widening(before: &Function, after: &mut Function) {
    let is_load = |inst: &&Inst| inst.op == Op::Load;
    let widths: Vec<u32> = before.body.iter().filter(is_load).map(|load| load.ty.width()).collect();
    for load in after.body.iter_mut().filter(|inst| inst.op == Op::Load) {
        let width = load.ty.width();
        if u64::from(width) <= 8 * load.align && widths.iter().any(|other| !other.is_multiple_of(width)) {
            load.flags |= Flags::WIDENED;
        }
    }
}
