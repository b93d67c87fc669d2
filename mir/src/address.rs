//! Addresses: making pointers of them, and which loads may reach past their object.

use laneproof_ir::formula::{Builder, bits_of, number};
use laneproof_ir::{Flags, Function, Inst, Op, Operand, Result, Type};
use rustc_hash::FxHashSet;

/// The pointers whose addresses went into an integer.
pub fn origins(builder: &Builder, address: &Operand) -> Vec<Operand> {
    let (mut pending, mut seen, mut found) = (vec![address], FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        match builder.function.definition(value) {
            _ if !seen.insert(value) => {}
            Some(inst) if matches!(inst.op, Op::Gep | Op::Copy | Op::Once | Op::IntToPtr) => {
                pending.push(&inst.args[0])
            }
            _ if builder.function.type_of(value).is_pointer() && value.constant().is_none() => {
                found.push(value.clone())
            }
            Some(inst) if inst.op == Op::Select => pending.extend(&inst.args[1..]),
            Some(inst) if !inst.op.reads_memory() && !inst.op.has_predicate() => pending.extend(&inst.args),
            _ => {}
        }
    }
    found
}

/// The pointer of type `ty` with this address. Its object is found once the whole function is read.
pub fn pointer(builder: &mut Builder, address: &Operand, ty: &Type) -> Result<Operand> {
    let address = builder.cast(address, ty)?;
    match bits_of(&address) {
        _ if builder.ty(&address) == *ty => Ok(address),
        Some(bits) if bits.is_zero() => Ok(number(ty, 0)),
        _ => builder.push(Inst::new(Op::IntToPtr, ty.clone(), vec![address])),
    }
}

/// As [`pointer`], in an address space.
pub fn pointer_in(builder: &mut Builder, address: &Operand, space: u32) -> Result<Operand> {
    let lane = builder.function.layout.pointer(space).filter(|lane| lane.width() == builder.ty(address).width());
    let lane = lane.ok_or_else(|| builder.unsupported(format!("this address in address space {space}")))?;
    pointer(builder, address, &lane.into())
}

pub fn advance(builder: &mut Builder, base: Operand, bytes: Operand, flags: Flags) -> Result<Operand> {
    builder.push(stepped(builder.ty(&base), base, bytes).with_flags(flags & Flags::ADDRESS))
}

pub fn stepped(ty: Type, base: Operand, bytes: Operand) -> Inst {
    let mut inst = Inst::new(Op::Gep, ty, vec![base, bytes]);
    inst.pointee = Type::int(8);
    inst
}

/// A back end may widen a load of `before` within its alignment, since the hardware cannot fault on the rest. The other
/// loads keep their promise to be in bounds, on which a later stage may rely.
pub fn allow_widening(before: &Function, after: &mut Function) {
    let is_load = |inst: &&Inst| inst.op == Op::Load;
    let widths: Vec<u32> = before.body.iter().filter(is_load).map(|load| load.ty.width()).collect();
    for load in after.body.iter_mut().filter(|inst| inst.op == Op::Load) {
        let width = load.ty.width();
        if u64::from(width) <= 8 * load.align && widths.iter().any(|other| !other.is_multiple_of(width)) {
            load.flags |= Flags::WIDENED;
        }
    }
}
