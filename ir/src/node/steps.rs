//! The nodes that no formula can state.

use super::Call;
use crate::formula::{Builder, bits_of, int_like, lane_width, number, undef};
use crate::{Bits, Constant, Flags, Inst, Lane, Op, Operand, Result, Scalar, Type};

type Values = Result<Vec<Operand>>;

/// An amount of any width as the amount of `op` on the result's type.
pub(super) fn amount(builder: &mut Builder, call: &Call, op: Op) -> Values {
    let mut args = vec![undef(call.ty); op.signature().args.len() - 1];
    args.push(call.args[0].clone());
    Ok(builder.typed(op, Flags::NONE, args, None)?.args.pop().into_iter().collect())
}

pub(super) fn select_on_compare(builder: &mut Builder, call: &Call) -> Values {
    let compared = builder.ty(&call.args[0]);
    let op = match compared.format() {
        Some(_) if call.predicate.ignores_nan() => Op::SetCC,
        Some(_) => Op::FCmp,
        None => Op::ICmp,
    };
    let compare = Inst::new(op, compared.with_element(Scalar::BOOL), call.args[..2].to_vec());
    let truth = builder.push(compare.with_predicate(call.predicate))?;
    let args = vec![truth, call.args[2].clone(), call.args[3].clone()];
    Ok(vec![builder.push(Inst::new(Op::Select, call.ty.clone(), args))?])
}

pub(super) fn add_bytes(builder: &mut Builder, call: &Call) -> Values {
    let address = Inst::new(Op::Gep, call.ty.clone(), call.args.to_vec()).with_flags(call.flags);
    Ok(vec![builder.push(Inst { pointee: Type::int(8), ..address })?])
}

/// The other lanes are poison.
pub(super) fn into_first_lane(builder: &mut Builder, call: &Call) -> Values {
    let rest = Constant::splat(call.ty.clone(), Lane::Poison).into();
    let args = vec![rest, call.args[0].clone(), number(&Type::int(32), 0)];
    Ok(vec![builder.push(Inst::new(Op::InsertElement, call.ty.clone(), args))?])
}

pub(super) fn into_every_lane(builder: &mut Builder, call: &Call) -> Values {
    Ok(vec![builder.vector(vec![call.args[0].clone(); call.ty.lane_count()], call.ty)?])
}

/// Checks that `part` can be the bits of `whole` from `low` on. LLVM does not say which bits come first when lanes are
/// regrouped on a big-endian target, so a part of a vector is whole lanes.
fn place(builder: &Builder, whole: &Type, low: u64, part: &Type) -> Result<u32> {
    let fits = low.saturating_add(part.width().into()) <= whole.width().into();
    let keeps_lanes = match whole.shape() {
        Some(_) => whole.element() == part.element() && low.is_multiple_of(lane_width(whole).into()),
        None => part.shape().is_none() && whole.format().is_none() && part.format().is_none(),
    };
    let misfit = || builder.invalid(format!("{whole} has no part of type {part} at bit {low}"));
    (fits && keeps_lanes).then_some(low as u32).ok_or_else(misfit)
}

pub(crate) fn bits_at(builder: &mut Builder, whole: &Operand, low: u64, part: &Type) -> Result<Operand> {
    let low = place(builder, &builder.ty(whole), low, part)?;
    builder.slice(whole, low, part)
}

fn literal(builder: &Builder, value: &Operand) -> Result<u64> {
    bits_of(value).map(Bits::saturated).ok_or_else(|| builder.invalid("the last operand must be a literal"))
}

pub(super) fn extract_bits(builder: &mut Builder, call: &Call) -> Values {
    let low = literal(builder, &call.args[1])?;
    Ok(vec![bits_at(builder, &call.args[0], low, call.ty)?])
}

pub(super) fn insert_bits(builder: &mut Builder, call: &Call) -> Values {
    let low = place(builder, call.ty, literal(builder, &call.args[2])?, &builder.ty(&call.args[1]))?;
    Ok(vec![builder.overwrite(&call.args[0], low, &call.args[1])?])
}

/// Lane `i` of the result is lane `pick(i)` of `source`.
fn picked(builder: &mut Builder, source: &Operand, ty: &Type, pick: impl Fn(u32) -> u32) -> Result<Operand> {
    let count = ty.lane_count() as u32;
    let lanes = Type::Vector(count, ty.element().unwrap_or(Scalar::BOOL));
    let args = vec![source.clone(), source.clone(), Constant::mask((0..count).map(pick).map(Some)).into()];
    let inst = builder.typed(Op::VectorShuffle, Flags::NONE, args, Some(&lanes))?;
    let shuffled = builder.push(inst)?;
    if ty.shape().is_none() { builder.lane(&shuffled, 0) } else { Ok(shuffled) }
}

pub(super) fn reverse_within(builder: &mut Builder, call: &Call, bits: u32) -> Values {
    let group = bits / lane_width(call.ty);
    if call.ty.shape().is_none_or(|count| group < 2 || !group.is_power_of_two() || count % group != 0) {
        return Err(builder.unsupported(format!("G_REV{bits} of {}", call.ty)));
    }
    Ok(vec![picked(builder, &call.args[0], call.ty, |index| index ^ (group - 1))?])
}

pub(super) fn repeat_lane(builder: &mut Builder, call: &Call) -> Values {
    let lane = literal(builder, &call.args[1])?;
    if lane >= builder.ty(&call.args[0]).lane_count() as u64 {
        return Err(builder.invalid(format!("there is no lane {lane}")));
    }
    Ok(vec![picked(builder, &call.args[0], call.ty, |_| lane as u32)?])
}

/// The sum of each two neighbouring lanes, twice as wide.
pub(super) fn add_pairs(builder: &mut Builder, call: &Call, extend: Op) -> Values {
    let from = builder.ty(&call.args[0]);
    if (from.lane_count(), from.width()) != (2 * call.ty.lane_count(), call.ty.width()) {
        return Err(builder.invalid(format!("the sums of the pairs of {from} are no {}", call.ty)));
    }
    let wide = builder.resize(&call.args[0], lane_width(call.ty), extend)?;
    let even = picked(builder, &wide, call.ty, |index| 2 * index)?;
    let odd = picked(builder, &wide, call.ty, |index| 2 * index + 1)?;
    Ok(vec![builder.apply(Op::Add, &[&even, &odd])?])
}

/// The sum of all lanes, twice as wide, in the low bits of zeros.
pub(super) fn add_all(builder: &mut Builder, call: &Call, extend: Op) -> Values {
    let wide = builder.resize(&call.args[0], 2 * lane_width(&builder.ty(&call.args[0])), extend)?;
    let sum = builder.apply(Op::ReduceAdd, &[&wide])?;
    Ok(vec![builder.overwrite(&number(&int_like(call.ty), 0), 0, &sum)?])
}
