//! x86's gathers, scatters and `lddqu`, as plain and masked accesses. None needs any alignment.

use crate::formula::{Builder, bits_of, lane_width, number};
use crate::lexer::Token;
use crate::ll::Parser;
use crate::{Flags, Inst, Op, Operand, Predicate, Result, Scalar, Type};

/// The operation that an intrinsic amounts to.
fn decode(name: &str) -> Option<Op> {
    let parts: Vec<&str> = name.strip_prefix("llvm.x86.")?.split('.').collect();
    let (stem, rest) = match parts[..] {
        ["sse3", "ldu", "dq"] | ["avx", "ldu", "dq", "256"] => return Some(Op::Load),
        ["avx2", "gather", "d" | "q", "d" | "q" | "ps" | "pd", ref size @ ..] => {
            return matches!(size, [] | ["256"]).then_some(Op::Gather);
        }
        ["avx512", "mask", stem, ref rest @ ..] | ["avx512", stem, ref rest @ ..] => (stem, rest),
        _ => return None,
    };
    let verbs = [("gather3", Op::Gather), ("gather", Op::Gather), ("scatter", Op::Scatter)];
    let (form, op) = verbs.into_iter().find_map(|(verb, op)| Some((stem.strip_prefix(verb)?, op)))?;
    let is_known = matches!(
        (form, rest),
        ("", ["dpd" | "dps" | "qpd" | "qps" | "dpi" | "dpq" | "qpi" | "qpq", "512"])
            | ("div2" | "div4" | "div8" | "siv2" | "siv4" | "siv8", ["df" | "di" | "sf" | "si"])
    );
    is_known.then_some(op)
}

/// The first `count` lanes of `vector`, and zeros for those that it lacks.
fn resized(builder: &mut Builder, vector: &Operand, count: u32) -> Result<Operand> {
    let ty = builder.ty(vector);
    let (own, zeros) = (ty.lane_count() as u32, number(&ty, 0));
    if own == count {
        return Ok(vector.clone());
    }
    let lanes = (0..count).map(|lane| builder.lane(if lane < own { vector } else { &zeros }, lane % own));
    let lanes = lanes.collect::<Result<_>>()?;
    builder.push(Inst::new(Op::BuildVector, Type::Vector(count, ty.element().expect("it is a vector")), lanes))
}

/// The bits of a number, or the lanes of a vector that are true or negative.
fn lanes_on(builder: &mut Builder, mask: &Operand) -> Result<Operand> {
    match builder.ty(mask) {
        Type::Scalar(lane) => {
            builder.push(Inst::new(Op::Bitcast, Type::Vector(lane.width(), Scalar::BOOL), vec![mask.clone()]))
        }
        ty if lane_width(&ty) == 1 => Ok(mask.clone()),
        _ => {
            let lanes = builder.int(mask)?;
            let args = vec![lanes.clone(), number(&builder.ty(&lanes), 0)];
            let compare = builder.typed(Op::ICmp, Flags::NONE, args, None)?;
            builder.push(compare.with_predicate(Predicate::parse("slt", false).expect("it is a predicate")))
        }
    }
}

fn expand(builder: &mut Builder, op: Op, call: Inst) -> Result<()> {
    let refused = builder.unsupported("a gather, scatter or load of x86 with these operands");
    let is_plain = |arg: &Operand| matches!(builder.ty(arg), Type::Scalar(_) | Type::Vector(..));
    let (value, base, indices, mask, scale) = match (op, &call.args[..]) {
        _ if !call.args.iter().all(is_plain) => return Err(refused),
        (Op::Load, [pointer]) => return builder.push(Inst::new(op, call.ty, vec![pointer.clone()])).map(drop),
        (Op::Gather, [value, base, indices, mask, scale]) if builder.ty(value) == call.ty => {
            (value, base, indices, mask, scale)
        }
        (Op::Scatter, [base, mask, indices, value, scale]) if call.ty == Type::Void => {
            (value, base, indices, mask, scale)
        }
        _ => return Err(refused),
    };
    let scale = bits_of(scale).map(|bits| bits.saturated()).filter(|scale| [1, 2, 4, 8].contains(scale));
    // With a null base the indices are whole addresses, of objects that nothing here names.
    let (Some(scale), [Some(lanes), Some(places)], None) =
        (scale, [value, indices].map(|it| builder.ty(it).shape()), base.constant())
    else {
        return Err(refused);
    };
    let count = lanes.min(places);
    let (mask, indices) = (lanes_on(builder, mask)?, resized(builder, indices, count)?);
    let (mask, value) = (resized(builder, &mask, count)?, resized(builder, value, count)?);
    let indices = builder.resize(&indices, 64, Op::SExt)?;
    let offsets = builder.apply(Op::Mul, &[&indices, &number(&builder.ty(&indices), scale as i64)])?;
    let pointers = builder.pointers_past(base, &offsets)?;
    if op == Op::Scatter {
        return builder.push(Inst::new(op, Type::Void, vec![value, pointers, mask])).map(drop);
    }
    let loaded = builder.push(Inst::new(op, builder.ty(&value), vec![pointers, mask, value]))?;
    resized(builder, &loaded, lanes).map(drop)
}

impl<'t> Parser<'t, '_> {
    /// If `call` is of such an intrinsic, appends its steps but the last, and gives that in its place.
    pub(in crate::ll) fn x86_access(&mut self, call: Inst, token: Token<'t>) -> Result<Inst> {
        match call.symbol.as_deref().and_then(decode).filter(|_| call.flags.is_empty()) {
            Some(op) => self.in_steps(call, token, |builder, call| expand(builder, op, call)),
            None => Ok(call),
        }
    }
}
