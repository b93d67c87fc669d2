//! Recognises how a value was computed.

use laneproof_ir::formula::{Builder, bits_of};
use laneproof_ir::{Inst, Op, Operand, Predicate, Result, row};

#[derive(Clone, Copy)]
pub enum Shape<'s> {
    Is(&'s Operand),
    /// A constant with these bits.
    Bits(u64),
    Of(Op, &'s [Shape<'s>]),
    Row(&'static str, &'s [Shape<'s>]),
    Equal(&'s [Shape<'s>]),
    /// Of floats, with this predicate.
    Compare(&'static str, &'s [Shape<'s>]),
}

/// The value whose bits these are. A truth is the same in a mask of any size.
pub fn bare<'f>(builder: &'f Builder, value: &'f Operand) -> &'f Operand {
    let (function, width) = (&builder.function, |value| builder.function.type_of(value).width());
    match function.definition(value) {
        Some(inst) if matches!(inst.op, Op::Bitcast | Op::Once) => bare(builder, &inst.args[0]),
        _ => match function.definition(value).filter(|inst| inst.op == Op::ZExt) {
            Some(inst) if width(&inst.args[0]) == 1 => bare(builder, &inst.args[0]),
            _ => value,
        },
    }
}

/// The instruction that made the bits of `value`, if it is an `op`.
pub fn made_by<'f>(builder: &'f Builder, value: &'f Operand, op: Op) -> Option<&'f Inst> {
    builder.function.definition(bare(builder, value)).filter(|inst| inst.op == op)
}

/// Whether two values are one, or are the same moves of its bits.
pub fn are_same(builder: &Builder, one: &Operand, other: &Operand) -> bool {
    let (one, other) = (bare(builder, one), bare(builder, other));
    let moves_alike = |(one, other): (&Inst, &Inst)| {
        matches!(one.op, Op::FNeg | Op::FAbs | Op::Trunc | Op::LShr)
            && (one.op, &one.ty) == (other.op, &other.ty)
            && one.args.iter().zip(&other.args).all(|(one, other)| are_same(builder, one, other))
    };
    one == other
        || bits_of(one).is_some_and(|bits| bits_of(other) == Some(bits))
        || builder.function.definition(one).zip(builder.function.definition(other)).is_some_and(moves_alike)
}

impl Shape<'_> {
    /// `allows` has a say on each instruction, by its index.
    pub fn matches(&self, builder: &Builder, value: &Operand, allows: &dyn Fn(usize) -> bool) -> bool {
        let value = bare(builder, value);
        let (inst, operands) = match (*self, value) {
            (Shape::Is(other), _) => return are_same(builder, value, other),
            (Shape::Bits(own), _) => return bits_of(value).is_some_and(|bits| bits.saturated() == own),
            (
                Shape::Of(_, operands) | Shape::Row(_, operands) | Shape::Equal(operands) | Shape::Compare(_, operands),
                Operand::Inst(index),
            ) if allows(*index) => (&builder.function.body[*index], operands),
            _ => return false,
        };
        let is_it = match *self {
            Shape::Compare(name, _) => {
                let has_sides = |predicate: Predicate, order: [usize; 2]| {
                    let mut sides = operands.iter().zip(order);
                    predicate.name(true) == name
                        && sides.all(|(shape, index)| shape.matches(builder, &inst.args[index], allows))
                };
                return inst.op == Op::FCmp
                    && (has_sides(inst.predicate, [0, 1]) || has_sides(inst.predicate.turned_round(), [1, 0]));
            }
            Shape::Of(op, _) => inst.op == op,
            Shape::Row(name, _) => matches!(inst.op, Op::Row(row) if row.name == name),
            _ => inst.op == Op::ICmp && inst.predicate == Predicate::EQ,
        };
        let in_order = |order: [usize; 3]| {
            operands.iter().zip(order).all(|(shape, index)| shape.matches(builder, &inst.args[index], allows))
        };
        let may_wrap = inst.ty.format().is_some() || inst.flags.is_empty();
        may_wrap
            && is_it
            && inst.args.len() == operands.len()
            && (in_order([0, 1, 2]) || inst.op.commutes() && in_order([1, 0, 2]))
    }
}

/// Appends the row that stands for a sequence which was recognised.
pub fn append_row(builder: &mut Builder, name: &str, args: &[Operand]) -> Result<Operand> {
    builder.row(row::named(name).expect("the table has it"), args, None)
}
