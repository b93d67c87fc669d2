//! How the scalable types of the IR lie in registers.

use crate::frame::Frame;
use laneproof_ir::formula::{Builder, int_like, lane_width, number, undef};
use laneproof_ir::{Inst, Op, Operand, Result, Scalar, Type, row};

pub const PREDICATE: Type = Type::Scalable { least: 16, vscale: 1, element: Scalar::BOOL };

/// The integer lanes that fill a `z` register.
pub fn packed(width: u32) -> Type {
    Type::Scalable { least: 128 / width, vscale: 1, element: Scalar::Int(width) }
}

pub fn arbitrary(builder: &mut Builder, ty: &Type) -> Result<Operand> {
    builder.push(Inst::new(Op::Freeze, ty.clone(), vec![undef(ty)]))
}

fn named_row(builder: &mut Builder, name: &str, operand: &Operand, result: &Type) -> Result<Operand> {
    builder.row(row::named(name).expect("the table has it"), std::slice::from_ref(operand), Some(result))
}

/// A predicate in a register, with zeros between its lanes.
pub fn spread(builder: &mut Builder, predicate: &Operand) -> Result<Operand> {
    match builder.ty(predicate) {
        PREDICATE => Ok(predicate.clone()),
        _ => named_row(builder, "sve_convert_to_svbool", predicate, &PREDICATE),
    }
}

/// What a register holds, as a packed type or a predicate.
pub fn as_type(builder: &mut Builder, value: &Operand, ty: &Type) -> Result<Operand> {
    let (own, is_predicate) = (builder.ty(value), lane_width(ty) == 1);
    if own.width() != if is_predicate { 16 } else { 128 } {
        return Err(builder.unsupported(format!("a register of {} bits as {ty}", own.width())));
    }
    match (own.is_scalable(), is_predicate) {
        _ if own == *ty => Ok(value.clone()),
        (true, true) => named_row(builder, "sve_convert_from_svbool", value, ty),
        (true, false) => builder.wire(Op::Bitcast, ty.clone(), vec![value.clone()]),
        (false, true) => arbitrary(builder, ty),
        (false, false) => {
            let args =
                vec![arbitrary(builder, ty)?, builder.reinterpret(value, &ty.fixed())?, number(&Type::int(64), 0)];
            builder.push(Inst::new(Op::InsertSubvector, ty.clone(), args))
        }
    }
}

/// What a physical `z` or `p` register holds.
pub fn held(frame: &mut Frame, name: &str) -> Result<Operand> {
    let span = (frame.set.span)(name).ok_or_else(|| frame.builder.unsupported(format!("the register {name}")))?;
    match &frame.registers.read(&span)[..] {
        [Ok(piece)] if frame.builder.ty(&piece.value).width() == span.width => Ok(piece.value.clone()),
        _ => frame.read(&span, &Type::int(span.width)),
    }
}

/// How many registers a value takes, and the part of it that each holds.
pub fn registers_for(ty: &Type) -> Option<(u32, Type)> {
    let &Type::Scalable { least, element, .. } = ty else { return None };
    let each = least.min(if element == Scalar::BOOL { 16 } else { 128 / element.width() });
    let is_legal = least.is_power_of_two() && each > 1 && [1, 8, 16, 32, 64].contains(&element.width());
    is_legal.then(|| (least / each, Type::Scalable { least: each, vscale: 1, element }))
}

/// The contents of the registers that hold `value`. The bits between its lanes are arbitrary.
pub fn in_registers(builder: &mut Builder, value: &Operand) -> Result<Vec<Operand>> {
    let (count, part) = registers_for(&builder.ty(value)).expect("the caller found registers for it");
    let (lanes, width) = (part.lane_count() as u32, lane_width(&part));
    let register = |index: u32| {
        let mut own = value.clone();
        if count > 1 {
            let args = vec![own, number(&Type::int(64), (index * lanes).into())];
            own = builder.push(Inst::new(Op::ExtractSubvector, part.clone(), args))?;
        }
        let (own, covered) = match width {
            _ if part == PREDICATE || part.width() == 128 => return builder.int(&own),
            1 => (spread(builder, &own)?, spread(builder, &number(&part, 1))?),
            _ => (builder.resize(&own, 128 / lanes, Op::ZExt)?, number(&packed(128 / lanes), (1 << width) - 1)),
        };
        let ty = builder.ty(&own);
        let (garbage, between) = (arbitrary(builder, &ty)?, builder.apply(Op::Xor, &[&covered, &number(&ty, -1)])?);
        let garbage = builder.apply(Op::And, &[&garbage, &between])?;
        builder.apply(Op::Or, &[&own, &garbage])
    };
    (0..count).map(register).collect()
}

/// The value of type `ty` that lies in these registers.
pub fn of_registers(builder: &mut Builder, registers: &[Operand], ty: &Type) -> Result<Operand> {
    let (count, part) = registers_for(ty).expect("the caller found registers for it");
    let (lanes, width, mut whole) = (part.lane_count() as u32, lane_width(&part), number(&int_like(ty), 0));
    for (index, register) in (0..).zip(registers) {
        let own = as_type(builder, register, &if width == 1 { part.clone() } else { packed(128 / lanes) })?;
        let own = builder.resize(&own, width, Op::ZExt)?;
        whole = match count {
            1 => own,
            _ => {
                let args = vec![whole, own, number(&Type::int(64), (index * lanes).into())];
                builder.push(Inst::new(Op::InsertSubvector, int_like(ty), args))?
            }
        };
    }
    if ty.is_pointer() { crate::address::pointer(builder, &whole, ty) } else { builder.cast(&whole, ty) }
}
