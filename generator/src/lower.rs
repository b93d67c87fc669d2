//! Writes the nodes of a rule as the LLVM IR from which a back end makes them.
//!
//! The result is only a program to compile, and is checked by its own meaning. So it need not mean just what the node
//! does: what counts is that the compiler arrives at the node.

use crate::{Settings, Syntax};
use laneproof_ir::formula::{Builder, Formula, int_like, lane_width, number};
use laneproof_ir::{Constant, Flags, Format, Function, Inst, Lane, Op, Operand, Predicate, Result, Scalar, Type};

/// The steps of one node may be nodes again.
const MOST_PASSES: usize = 4;

const FORMULAS: &[(Op, &str)] = &[
    (Op::MulHiU, "trunc.r(lshr(mul(zext.wide(a), zext.wide(b)), w))"),
    (Op::MulHiS, "trunc.r(lshr(mul(sext.wide(a), sext.wide(b)), w))"),
    (Op::AbdU, "sub(umax(a, b), umin(a, b))"),
    (Op::AbdS, "sub(smax(a, b), smin(a, b))"),
    (Op::AnyExt, "zext.r(a)"),
    (Op::VSelect, "select(icmp.ne(a, 0), b, c)"),
    (Op::FMinLegacy, "select(fcmp.olt(a, b), a, b)"),
    (Op::FMaxLegacy, "select(fcmp.oge(a, b), a, b)"),
    (Op::X86Min, "select(fcmp.olt(a, b), a, b)"),
    (Op::X86Max, "select(fcmp.ogt(a, b), a, b)"),
    (Op::FMinNumIeee, "fminnum(a, b)"),
    (Op::FMaxNumIeee, "fmaxnum(a, b)"),
    (Op::Clamp, "fminnum(fmaxnum(a, 0.0), 1.0)"),
];

/// `None` if some operation has no spelling in the syntax of `settings`.
pub fn lowered(mut function: Function, settings: &Settings) -> Option<Function> {
    for _ in 0..MOST_PASSES {
        if function.body.iter().all(|inst| is_spelled(&function, inst, settings)) {
            return Some(function);
        }
        let body = std::mem::take(&mut function.body);
        let (mut builder, mut values) = (Builder::new(function), Vec::new());
        let moved = |values: &[Operand], value: &mut Operand| {
            if let Operand::Inst(index) = *value {
                *value = values[index].clone();
            }
        };
        for mut inst in body {
            inst.args.iter_mut().for_each(|arg| moved(&values, arg));
            let (first, flags) = (builder.function.body.len(), inst.flags & Flags::FAST);
            let value = match is_spelled(&builder.function, &inst, settings) {
                true => builder.push(inst),
                false => steps(&mut builder, inst),
            };
            values.push(value.ok()?);
            for step in
                builder.function.body[first..].iter_mut().filter(|it| it.ty.format().is_some() || it.op == Op::FCmp)
            {
                step.flags |= flags & step.op.flags();
            }
        }
        function = builder.function;
        function.results.iter_mut().for_each(|output| moved(&values, &mut output.value));
        function.remove_dead_code();
    }
    None
}

fn is_spelled(function: &Function, inst: &Inst, settings: &Settings) -> bool {
    let has_formula = FORMULAS.iter().any(|(op, _)| *op == inst.op);
    match inst.op {
        Op::Once | Op::Copy => false,
        _ if settings.without.contains(&inst.op) => false,
        Op::Row(row) => row.form_of(function, inst).is_some_and(|form| !form.intrinsic.is_empty()),
        Op::Assume => true,
        // The printer of MIR says which opcodes it has.
        _ if settings.syntax == Syntax::Mir => true,
        op => {
            settings.allows(op)
                || op.is_target_specific() && op.spelling() != laneproof_ir::Spelling::Node && !has_formula
        }
    }
}

fn shuffle(builder: &mut Builder, [a, b]: [&Operand; 2], count: usize, pick: impl Fn(u32) -> u32) -> Result<Operand> {
    let ty = Type::Vector(count as u32, builder.ty(a).element().unwrap_or(Scalar::BOOL));
    let mask = Constant::mask((0..count as u32).map(pick).map(Some));
    builder.push(Inst::new(Op::ShuffleVector, ty, vec![a.clone(), b.clone(), mask.into()]))
}

/// `value` in lanes of `bits`, by the cast for integers or else for floats.
fn converted(builder: &mut Builder, value: &Operand, bits: u32, casts: [Op; 2]) -> Result<Operand> {
    let from = builder.ty(value);
    let format = from.format().and(Format::of_width(bits));
    let ty = from.with_element(format.map_or(Scalar::Int(bits), Scalar::Float));
    builder.push(Inst::new(casts[usize::from(format.is_some())], ty, vec![value.clone()]))
}

/// `value` within the range of `bits`, as the truncation `op` saturates it.
fn clamped(builder: &mut Builder, value: &Operand, bits: u32, op: Op) -> Result<Operand> {
    let ty = builder.ty(value);
    let ones = |count: u32| laneproof_ir::Bits::ones(lane_width(&ty)).shl(count).not();
    let splat = |bits| Operand::from(Constant::splat(ty.clone(), Lane::Bits(bits)));
    let (least, most) = match op {
        Op::TruncSSatS => (splat(ones(bits - 1).not()), splat(ones(bits - 1))),
        Op::TruncSSatU => (number(&ty, 0), splat(ones(bits))),
        _ => return builder.apply(Op::UMin, &[value, &splat(ones(bits))]),
    };
    let below = builder.apply(Op::SMin, &[value, &most])?;
    builder.apply(Op::SMax, &[&below, &least])
}

fn steps(builder: &mut Builder, mut inst: Inst) -> Result<Operand> {
    use Op::*;
    if let Some((_, text)) = FORMULAS.iter().find(|(op, _)| *op == inst.op) {
        let value = builder.expand(Formula::of_row(text), &inst.args, &inst.ty)?.remove(0);
        return builder.cast(&value, &inst.ty);
    }
    let (args, count, bits) = (inst.args.clone(), inst.ty.lane_count(), lane_width(&inst.ty));
    let (Some(a), Some(b)) = (args.first(), args.get(1).or(args.first())) else {
        return Err(builder.unsupported(inst.op.name()));
    };
    let (lanes, narrow) = (count as u32, inst.immediate(3).unwrap_or(0) as u32);
    match inst.op {
        Once | Copy => Ok(a.clone()),
        Row(row) => row.expand(builder, &args, &inst.ty),
        VectorShuffle => builder.push(Inst::new(ShuffleVector, inst.ty, args)),
        SetCC => {
            let is_float = builder.ty(a).format().is_some();
            // A code that says nothing of NaNs comes from a compare with `nnan`.
            let ordered = Predicate::parse(&format!("o{}", inst.predicate.name(true)), true).filter(|_| is_float);
            let flags = if ordered.is_some() { Flags::NNAN } else { Flags::NONE };
            let compare = Inst::new(if is_float { FCmp } else { ICmp }, inst.ty.with_element(Scalar::BOOL), args);
            let truth = builder.push(compare.with_predicate(ordered.unwrap_or(inst.predicate)).with_flags(flags))?;
            builder.resize(&truth, bits, if inst.ty.shape().is_some() { SExt } else { ZExt })
        }
        BuildVector => {
            (0..).zip(&args).try_fold(Constant::splat(inst.ty.clone(), Lane::Poison).into(), |vector, (index, lane)| {
                let lane =
                    if builder.ty(lane).width() > bits { builder.resize(lane, bits, ZExt)? } else { lane.clone() };
                builder.push(Inst::new(
                    InsertElement,
                    inst.ty.clone(),
                    vec![vector, lane, number(&Type::int(32), index)],
                ))
            })
        }
        ConcatVectors if args.len() == 2 => shuffle(builder, [a, b], count, |index| index),
        ConcatVectors => {
            let part = builder.ty(a).lane_count() as u32;
            let wide = args.iter().map(|arg| shuffle(builder, [arg, arg], count, |index| index % part));
            let mut wide = wide.collect::<Result<Vec<_>>>()?.into_iter().zip(0..);
            let (first, _) = wide.next().expect("it has an operand");
            wide.try_fold(first, |all, (next, at)| {
                shuffle(builder, [&all, &next], count, |it| if it / part == at { lanes + it } else { it })
            })
        }
        AnyExtendInReg | ZeroExtendInReg | SignExtendInReg => {
            let low = shuffle(builder, [a, a], count, |index| index)?;
            builder.resize(&low, bits, if inst.op == SignExtendInReg { SExt } else { ZExt })
        }
        TruncSSatS | TruncSSatU | TruncUSatU => {
            clamped(builder, a, bits, inst.op).and_then(|it| builder.resize(&it, bits, ZExt))
        }
        Zip1 | Zip2 => {
            shuffle(builder, [a, b], count, |it| it / 2 + it % 2 * lanes + u32::from(inst.op == Zip2) * lanes / 2)
        }
        Uzp1 | Uzp2 => shuffle(builder, [a, b], count, |it| 2 * it + u32::from(inst.op == Uzp2)),
        Trn1 | Trn2 => shuffle(builder, [a, b], count, |it| it / 2 * 2 + it % 2 * lanes + u32::from(inst.op == Trn2)),
        Ext => shuffle(builder, [a, b], count, |it| it + inst.immediate(2).unwrap_or(0) as u32 * 8 / bits),
        MaskedExtLoad | MaskedZExtLoad | MaskedSExtLoad => {
            let rest = converted(builder, &args[2], narrow, [Trunc, FPTrunc])?;
            let load =
                Inst::new(MaskedLoad, builder.ty(&rest), vec![a.clone(), b.clone(), rest]).with_align(inst.align);
            let loaded = builder.push(load)?;
            converted(builder, &loaded, bits, [if inst.op == MaskedSExtLoad { SExt } else { ZExt }, FPExt])
        }
        MaskedTruncStore | MaskedTruncStoreSSat | MaskedTruncStoreUSat | CompressTruncStore => {
            let value = match inst.op {
                MaskedTruncStoreSSat => clamped(builder, a, narrow, TruncSSatS)?,
                MaskedTruncStoreUSat => clamped(builder, a, narrow, TruncUSatU)?,
                _ => a.clone(),
            };
            inst.args = vec![converted(builder, &value, narrow, [Trunc, FPTrunc])?, b.clone(), args[2].clone()];
            inst.op = if inst.op == CompressTruncStore { CompressStore } else { MaskedStore };
            builder.push(inst)
        }
        op => Err(builder.unsupported(format!("{} of {}", op.name(), int_like(&inst.ty)))),
    }
}
