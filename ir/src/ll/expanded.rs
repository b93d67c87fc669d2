//! Intrinsics that are read as the few plain operations that they amount to.

use super::Parser;
use crate::formula::{Builder, int_like, lane_width, number};
use crate::lexer::Token;
use crate::{Attrs, Format, Inst, Op, Operand, Predicate, Result, Scalar, Type};

#[derive(Clone, Copy)]
enum Expansion {
    /// From and to a `half` that is held in an `i16`.
    FromHalf,
    ToHalf,
    Prefetch,
    UnalignedLoad,
    /// Passthru, base, indices, mask, scale.
    Gather,
    /// Base, mask, indices, value, scale.
    Scatter,
}

fn decode(name: &str) -> Option<Expansion> {
    let is_lane = |part: &str| ["d", "q", "ps", "pd"].contains(&part);
    let is_pair = |part: &str| part.strip_prefix(['d', 'q']).is_some_and(|it| ["ps", "pd", "pi", "pq"].contains(&it));
    let is_short = |part: &str, stems: [&str; 2]| {
        stems.iter().filter_map(|stem| part.strip_prefix(stem)).any(|count| ["2", "4", "8"].contains(&count))
    };
    Some(match name.strip_prefix("llvm.")?.split('.').collect::<Vec<_>>()[..] {
        ["convert", "from", "fp16"] | ["convert", "from", "fp16", _] => Expansion::FromHalf,
        ["convert", "to", "fp16"] | ["convert", "to", "fp16", _] => Expansion::ToHalf,
        ["prefetch"] | ["prefetch", _] => Expansion::Prefetch,
        ["x86", "sse3", "ldu", "dq"] | ["x86", "avx", "ldu", "dq", "256"] => Expansion::UnalignedLoad,
        ["x86", "avx2", "gather", "d" | "q", lane] | ["x86", "avx2", "gather", "d" | "q", lane, "256"]
            if is_lane(lane) =>
        {
            Expansion::Gather
        }
        ["x86", "avx512", "mask", "gather", pair, "512"] if is_pair(pair) => Expansion::Gather,
        ["x86", "avx512", "mask", "scatter", pair, "512"] if is_pair(pair) => Expansion::Scatter,
        ["x86", "avx512", "mask", stem, "df" | "di" | "sf" | "si"] if is_short(stem, ["gather3div", "gather3siv"]) => {
            Expansion::Gather
        }
        ["x86", "avx512", "mask", stem, "df" | "di" | "sf" | "si"] if is_short(stem, ["scatterdiv", "scattersiv"]) => {
            Expansion::Scatter
        }
        _ => return None,
    })
}

fn low_lanes(builder: &mut Builder, vector: &Operand, count: usize) -> Result<Operand> {
    let ty = builder.ty(vector);
    match ty.element().filter(|_| count < ty.lane_count()) {
        Some(lane) => builder.push(Inst::new(
            Op::ExtractSubvector,
            Type::Vector(count as u32, lane),
            vec![vector.clone(), number(&Type::int(64), 0)],
        )),
        None => Ok(vector.clone()),
    }
}

/// The values, pointers and mask of the lanes that have both a value and an index.
fn scattered(builder: &mut Builder, [value, base, indices, mask, scale]: [&Operand; 5]) -> Result<[Operand; 3]> {
    let count = builder.ty(value).lane_count().min(builder.ty(indices).lane_count());
    let scale = scale.constant().and_then(|it| it.splat_bits()).map(|it| it.saturated() as i64);
    let scale = scale
        .filter(|it| [1, 2, 4, 8].contains(it))
        .ok_or_else(|| builder.invalid("the scale must be 1, 2, 4 or 8"))?;
    let [value, indices, mask] = [value, indices, mask].map(|vector| low_lanes(builder, vector, count));
    let (indices, mut mask) = (builder.resize(&indices?, 64, Op::SExt)?, mask?);
    let offsets = builder.apply(Op::Mul, &[&indices, &number(&builder.ty(&indices), scale)])?;
    // From a null base the indices are addresses.
    let pointers = match (base.constant(), builder.ty(base).element()) {
        (Some(null), Some(pointer)) if null.splat_bits().is_some_and(|bits| bits.is_zero()) => {
            builder.push(Inst::new(Op::IntToPtr, builder.ty(&offsets).with_element(pointer), vec![offsets]))?
        }
        _ => builder.pointers_past(base, &offsets)?,
    };
    let ty = int_like(&builder.ty(&mask));
    if lane_width(&ty) > 1 {
        let signs = vec![builder.cast(&mask, &ty)?, number(&ty, 0)];
        let below = Predicate::parse("slt", false).expect("it is one");
        mask = builder.push(Inst::new(Op::ICmp, ty.with_element(Scalar::BOOL), signs).with_predicate(below))?;
    }
    Ok([value?, pointers, mask])
}

/// Appends the steps but the last, and gives that. `None` if the arguments are not the intrinsic's.
fn expand(builder: &mut Builder, expansion: Expansion, args: &[Operand], ty: &Type) -> Result<Option<Inst>> {
    let half = Type::from(Scalar::Float(Format::Half));
    let (op, args) = match (expansion, args) {
        (Expansion::FromHalf, [_]) => (Op::FPExt, vec![builder.push(Inst::new(Op::Bitcast, half, args.to_vec()))?]),
        (Expansion::ToHalf, [_]) => (Op::Bitcast, vec![builder.push(Inst::new(Op::FPTrunc, half, args.to_vec()))?]),
        (Expansion::Prefetch, _) => (Op::Assume, vec![number(&Type::BOOL, 1)]),
        (Expansion::UnalignedLoad, [_]) => (Op::Load, args.to_vec()),
        (Expansion::Gather, [passthru, base, indices, mask, scale]) => {
            let [passthru, pointers, mask] = scattered(builder, [passthru, base, indices, mask, scale])?;
            let (own, args) = (builder.ty(&passthru), vec![pointers, mask, passthru]);
            if own == *ty {
                return Ok(Some(Inst::new(Op::Gather, own, args)));
            }
            let low = builder.push(Inst::new(Op::Gather, own, args))?;
            (Op::InsertSubvector, vec![number(ty, 0), low, number(&Type::int(64), 0)])
        }
        (Expansion::Scatter, [base, mask, indices, value, scale]) => {
            (Op::Scatter, scattered(builder, [value, base, indices, mask, scale])?.into())
        }
        _ => return Ok(None),
    };
    Ok(Some(Inst::new(op, ty.clone(), args)))
}

impl<'t> Parser<'t, '_> {
    /// Reads what follows the name, if that is such an intrinsic's. `start` has what came before it.
    pub(super) fn expanded(&mut self, callee: Token<'t>, start: &Inst) -> Result<Option<Inst>> {
        let Some(expansion) = decode(&callee.name()) else { return Ok(None) };
        let mut call = start.clone();
        self.call_arguments(&mut call)?;
        self.call_attributes(if let Expansion::Scatter = expansion { Op::Scatter } else { Op::Load }, true)?;
        let first = self.function.body.len();
        let mut builder = Builder::new(std::mem::take(&mut self.function));
        builder.at = callee.at;
        let with_attributes = |(arg, attrs): (Operand, Attrs)| {
            // What the call does with a pointer is known.
            let attrs = Attrs { access: Default::default(), captures: Default::default(), ..attrs };
            let copy = Inst::new(Op::Copy, builder.ty(&arg), vec![arg.clone()]);
            if attrs == Attrs::default() { Ok(arg) } else { builder.push(Inst { arg_attrs: vec![attrs], ..copy }) }
        };
        let args: Result<Vec<Operand>> = call.args.into_iter().zip(call.arg_attrs).map(with_attributes).collect();
        let last = args.and_then(|args| expand(&mut builder, expansion, &args, &call.ty));
        self.function = builder.function;
        self.body.open.extend(first..self.function.body.len());
        let last =
            last?.ok_or_else(|| callee.unsupported(format!("a call of @{} with these arguments", callee.text)))?;
        if last.op == Op::InsertSubvector && !call.flags.is_empty() {
            return Err(callee.unsupported(format!("fast-math flags on @{}", callee.text)));
        }
        Ok(Some(Inst { op: last.op, args: last.args, ..start.clone() }))
    }
}
