//! What each operation means. This file sends an instruction to its family.

mod aarch64;
mod access;
mod amdgpu;
mod atomic;
mod call;
mod compare;
mod constrained;
mod elementary;
mod float;
mod folded;
mod histogram;
mod integer;
mod length;
mod masked;
mod object;
mod plain;
mod pointer;
mod predicated;
mod product;
mod query;
mod reduce;
mod row;
mod sequence;
mod value;
mod vector;
mod wide;
mod x86;

pub use float::{REWRITE_FLAGS, with_result_flags, without_hidden_nsz};
pub use object::copy_of;

use crate::eval::{Binding, Frame, Machine, Sharing, Step, Sym, each_lane, each_pair, with_attributes};
use laneproof_ir::{Family, Inst, Lanes, Op, Result, Wrapper};

/// One use of each operand.
pub fn operands(machine: &Machine, frame: &Frame, inst: &Inst) -> Vec<Vec<Sym>> {
    let read = |(index, arg)| match (frame.read(&machine.choices, arg), inst.arg_attrs.get::<usize>(index)) {
        (lanes, Some(attrs)) => with_attributes(machine, lanes, frame.function.type_of(arg), attrs),
        (lanes, None) => lanes,
    };
    inst.args.iter().enumerate().map(read).collect()
}

pub fn execute(machine: &Machine, frame: &Frame, inst: &Inst) -> Result<Binding> {
    let step = &Step::new(machine, frame.function, inst);
    let (lanes, sharing) = match inst.arg_attrs.is_empty().then(|| vector::wiring(step, frame)).flatten() {
        Some(wired) => wired,
        None => {
            let args = operands(machine, frame, inst);
            let shared = inst.args.iter().map(|arg| frame.sharing(arg)).max().unwrap_or(Sharing::None);
            constrained::watch_plain(step, &args);
            let (lanes, sharing) = compute(step, &args, shared)?;
            (float::as_if_promoted(step, float::with_rewrites(step, frame, &args, lanes)), sharing)
        }
    };
    Ok(Binding::new(with_attributes(machine, lanes, &inst.ty, &inst.result_attrs), sharing))
}

/// The result, and how its lanes share choices if those of the operands do as `shared` says.
fn compute(step: &Step, args: &[Vec<Sym>], shared: Sharing) -> Result<(Vec<Sym>, Sharing)> {
    let inst = step.inst;
    let lanes = match inst.op.family() {
        _ if wide::computes(step) => wide::lanes(step, args)?,
        Family::Integer(op) => each_lane(args, |lanes| integer::lane(step, op, lanes)),
        Family::Overflow(op) => each_pair(args, |lanes| integer::overflowing(step.g, op, lanes)),
        Family::Compare(_) => each_lane(args, |lanes| compare::lane(step, lanes)),
        Family::Value(op) => value::lanes(step, op, args),
        Family::Conversion(op) => float::conversion(step, op, args),
        Family::Float(op) => each_lane(args, |lanes| float::arithmetic(step, op, step.inst.flags, lanes)),
        Family::Folded(op) => each_lane(args, |lanes| folded::lane(step, op, lanes)),
        Family::MinMax(op) => each_lane(args, |lanes| float::min_max(step, op, lanes)),
        Family::Vector(op) => vector::rearranged(step, op, args),
        Family::Product(op) => each_lane(args, |lanes| product::lane(step, op, lanes)),
        Family::Sequence(op) => with_result_flags(step, sequence::lanes(step, op, args)?),
        Family::Query(op) => query::lanes(step, op, args),
        Family::Histogram(op) => histogram::update(step, op, args).map(|()| Vec::new())?,
        Family::Length(op) => length::lanes(step, op),
        Family::Wrapped(wrapped) => {
            let plain = &wrapped.unwrapped(step.function, inst).expect("the instruction was checked");
            let inner = Step::new(step.machine, step.function, plain);
            float::distrust_rewrites(step);
            match wrapped.wrapper {
                Wrapper::Constrained { rounds } => constrained::lanes(step, inner, wrapped, rounds, args)?,
                wrapper => predicated::lanes(&inner, wrapper, args)?,
            }
        }
        Family::Reduction(op) => vec![reduce::lane(step, op, &args.concat())],
        Family::Pointer(op) => pointer::lanes(step, op, args)?,
        Family::Plain(op) => return plain::lanes(step, op, args, shared),
        Family::Masked(op) => return masked::lanes(step, op, args, shared),
        Family::Object(op) => object::lanes(step, op, args)?,
        Family::Event(op) => atomic::lanes(step, op, args)?,
        Family::Amdgpu(op) => each_lane(args, |lanes| amdgpu::lane(step, op, lanes)),
        Family::Row(row) => return row::lanes(step, row, args, shared),
        Family::X86(op) => x86::lanes(step, op, args),
        Family::AArch64(op) => aarch64::lanes(step, op, args),
    };
    let is_spread = |(index, arg): (usize, &Vec<Sym>)| arg.len() != lanes.len() && inst.immediate(index).is_none();
    let sharing = match inst.op.lanes() {
        _ if inst.op == Op::Once => Sharing::AmongUses,
        _ if lanes.len() == 1 => Sharing::None,
        Lanes::Each if !args.iter().enumerate().any(is_spread) => shared,
        Lanes::Each | Lanes::Moved | Lanes::Across => Sharing::AmongLanes,
    };
    Ok((lanes, sharing))
}
