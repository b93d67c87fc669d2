//! AMDGPU divides floats by fixed sequences around `v_rcp`. No solver gets through those, and AMD's pseudocode for
//! `v_div_scale` and `v_div_fmas` does not add up. So a sequence whose every step is the known one is read as a whole,
//! as a library's routine would be, and becomes an unchecked row. Any other use of those two has no meaning.

use super::intrinsic::{self, Argument, call_with};
use super::quotient::Quotients;
use super::shape::Shape::{self, Bits, Equal, Is, Of, Row};
use super::shape::{append_row, are_same, bare, made_by};
use crate::convention::Call;
use crate::frame::Frame;
use laneproof_ir::formula::Builder;
use laneproof_ir::{DenormalMode, Denormals, Format, Freedom, Op, Operand, Result, Type};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The operand of `s_setreg` that names the two denormal bits of single precision.
const SINGLE_DENORMAL_BITS: i64 = 2305;

/// A `v_div_scale`.
struct Scaling {
    /// What it scales, the denominator and the numerator.
    operands: [Operand; 3],
    scaled: Operand,
    flag: Operand,
}

#[derive(Default)]
pub struct Divisions {
    scalings: Vec<Scaling>,
    /// The operands of each `v_div_fmas`.
    last_steps: FxHashMap<Operand, Vec<Operand>>,
    /// The steps during which single precision kept denormals against the function's mode.
    switched: Vec<Range<usize>>,
    switched_since: Option<usize>,
    pub quotients: Quotients,
}

fn stray(frame: &mut Frame, width: u32, name: &str) -> Result<Operand> {
    frame.unexplained(width, frame.builder.unsupported(format!("{name} outside the known sequence for a division")))
}

/// The two bits that say whether inputs and outputs keep their denormals.
fn denormal_bits(mode: DenormalMode) -> Option<i64> {
    let bit = |way| [Denormals::PreserveSign, Denormals::Kept].iter().position(|known| *known == way);
    Some((bit(mode.input)? | bit(mode.output)? << 1) as i64)
}

impl Divisions {
    /// The operands are in the instruction's order: what is scaled, the denominator and the numerator.
    pub fn scale(&mut self, frame: &mut Frame, call: &Call, operands: [Operand; 3]) -> Result<Vec<Operand>> {
        let [chosen, denominator, numerator] = &operands;
        let width = frame.builder.ty(chosen).width();
        let made = intrinsic::call(&mut frame.builder, call.ir, |builder, site| {
            let Some(which) = site.literal(2).filter(|_| site.is("div.scale")) else { return Ok(None) };
            let suits = are_same(builder, chosen, if which == 0 { denominator } else { numerator });
            let both = [numerator, denominator].map(|it| Argument::Bits(it.clone())).into_iter();
            Ok((suits && site.params()[0].width() == width)
                .then(|| both.chain([Argument::Literal(which as i64)]).collect()))
        })?;
        if let Some((_, results)) = made {
            return Ok(results);
        }
        let (scaled, flag) = (stray(frame, width, "v_div_scale")?, stray(frame, 1, "v_div_scale")?);
        self.scalings.push(Scaling { operands, scaled: scaled.clone(), flag: flag.clone() });
        Ok(vec![scaled, flag])
    }

    pub fn fmas(&mut self, frame: &mut Frame, call: &Call, operands: &[Operand]) -> Result<Operand> {
        if let Some(mut results) = call_with(&mut frame.builder, call.ir, "div.fmas", operands)? {
            return Ok(results.remove(0));
        }
        let result = stray(frame, frame.builder.ty(&operands[0]).width(), "v_div_fmas")?;
        self.last_steps.insert(result.clone(), operands.to_vec());
        Ok(result)
    }

    /// The operands are a quotient, the denominator and the numerator.
    pub fn fixup(&mut self, frame: &mut Frame, call: &Call, operands: &[Operand; 3]) -> Result<Operand> {
        let [quotient, denominator, numerator] = operands;
        let builder = &mut frame.builder;
        let scalings = |builder: &Builder, chosen| {
            let wanted = [chosen, denominator, numerator];
            let is_it =
                |it: &&Scaling| it.operands.iter().zip(wanted).all(|(one, other)| are_same(builder, one, other));
            self.scalings.iter().filter(is_it).collect::<Vec<_>>()
        };
        if let Some(last) = self.last_steps.get(bare(builder, quotient)) {
            for below in scalings(builder, denominator) {
                for above in scalings(builder, numerator) {
                    if self.refines(builder, last, [below, above]) && is_flag(builder, call, &last[3], [below, above])?
                    {
                        return append_row(builder, "v_div_sequence", &[numerator.clone(), denominator.clone()]);
                    }
                }
            }
        }
        match call_with(builder, call.ir, "div.fixup", operands)? {
            Some(mut results) => Ok(results.remove(0)),
            None => stray(frame, frame.builder.ty(quotient).width(), "v_div_fixup"),
        }
    }

    /// Whether `last` are the residue, the reciprocal and the quotient after Newton's steps on the scaled operands.
    fn refines(&self, builder: &Builder, last: &[Operand], [below, above]: [&Scaling; 2]) -> bool {
        let Some(format) = Format::of_width(builder.ty(&below.scaled).width()) else { return false };
        let (denominator, numerator, one) = ([Is(&below.scaled)], Is(&above.scaled), Bits(format.round(1.0)));
        let (negated, estimate) = (Of(Op::FNeg, &denominator), Row("v_rcp", &denominator));
        let error = [negated, estimate, one];
        let better = [Of(Op::Fma, &error), estimate, estimate];
        let better = Of(Op::Fma, &better);
        let next_error = [negated, better, one];
        let best = [Of(Op::Fma, &next_error), better, better];
        // Single precision improves the quotient where double precision improves the reciprocal once more.
        let reciprocal = if format == Format::Single { better } else { Of(Op::Fma, &best) };
        let product = [numerator, reciprocal];
        let product = Of(Op::FMul, &product);
        let residue = [negated, product, numerator];
        let corrected = [Of(Op::Fma, &residue), reciprocal, product];
        let quotient = if format == Format::Single { Of(Op::Fma, &corrected) } else { product };
        let last_residue = [negated, quotient, numerator];
        let keeps_denormals = |index: usize| {
            !matches!(builder.function.body[index].op, Op::Fma | Op::FMul)
                || builder.function.mode.denormals(format) == DenormalMode::KEPT
                || format == Format::Single && self.switched.iter().any(|range| range.contains(&index))
        };
        let shapes = [Of(Op::Fma, &last_residue), reciprocal, quotient];
        shapes.iter().zip(last).all(|(shape, value)| shape.matches(builder, value, &keeps_denormals))
    }

    /// Whether the step with this index is computed in the function's own mode.
    pub fn is_in_own_mode(&self, index: usize) -> bool {
        self.switched_since.is_none_or(|start| index < start) && !self.switched.iter().any(|it| it.contains(&index))
    }

    /// Sets the [`denormal_bits`] of single precision: to keep all, or back again. What is computed in between has a
    /// meaning only as a part of a division.
    pub fn switch_mode(&mut self, frame: &mut Frame, bits: Option<i64>) -> Result<()> {
        let (function, refusal) =
            (&frame.builder.function, frame.builder.unsupported("a change of the floating-point mode"));
        let (now, own) = (function.body.len(), denormal_bits(function.mode.denormals(Format::Single)));
        match self.switched_since.take() {
            None if bits == denormal_bits(DenormalMode::KEPT) => self.switched_since = Some(now),
            Some(start) if bits.is_some() && bits == own => {
                let steps = frame.builder.function.body[start..].iter_mut();
                let depends = |op: Op| op == Op::Call || op != Op::Freeze && op.freedom() != Freedom::Exact;
                steps.filter(|inst| depends(inst.op)).for_each(|inst| inst.name = format!("${}", frame.refusals.len()));
                frame.refusals.push(refusal);
                self.switched.push(start..now);
            }
            _ => return Err(refusal),
        }
        Ok(())
    }
}

/// Whether `flag` tells `v_div_fmas` to scale back. For a double, gfx6 must find that out from which operand changed.
fn is_flag(builder: &mut Builder, call: &Call, flag: &Operand, [below, above]: [&Scaling; 2]) -> Result<bool> {
    let mut flag = bare(builder, flag).clone();
    while let Some(narrowed) = made_by(builder, &flag, Op::Trunc) {
        flag = bare(builder, &narrowed.args[0]).clone();
    }
    if builder.ty(&above.scaled).width() == 32 || call.target.generation != Some(6) {
        return Ok(flag == above.flag);
    }
    let was_without_poison = std::mem::replace(&mut builder.without_poison, true);
    let values = [&below.operands[0], &below.scaled, &above.operands[0], &above.scaled];
    let highs = values.into_iter().map(|value| builder.slice(value, 32, &Type::int(32))).collect::<Result<Vec<_>>>();
    builder.without_poison = was_without_poison;
    let highs = highs?;
    let highs: Vec<Shape> = highs.iter().map(Is).collect();
    Ok(Of(Op::Xor, &[Equal(&highs[..2]), Equal(&highs[2..])]).matches(builder, &flag, &|_| true))
}

/// Refuses a block that ends in another mode than it starts in.
pub fn expect_mode_restored(blocks: &[crate::blocks::Block]) -> Result<()> {
    for block in blocks {
        let changes = Vec::from_iter(block.statements.iter().filter(|it| sets_mode(it.opcode)));
        if let Some(last) = changes.last().filter(|_| changes.len() % 2 == 1) {
            return Err(laneproof_ir::Error::unsupported(last.at, "a change of the floating-point mode"));
        }
    }
    Ok(())
}

pub fn sets_mode(opcode: &str) -> bool {
    opcode.starts_with("S_SETREG_") || opcode == "S_DENORM_MODE"
}

/// The [`denormal_bits`] of single precision that such an instruction sets, if it changes nothing else.
pub fn bits_set(builder: &Builder, opcode: &str, operands: &[Option<i64>]) -> Option<i64> {
    match (opcode, operands) {
        ("S_DENORM_MODE", [Some(bits)]) => {
            (denormal_bits(builder.function.mode.denormals(Format::Double)) == Some(bits >> 2)).then_some(bits & 3)
        }
        (_, [bits, Some(SINGLE_DENORMAL_BITS)]) => *bits,
        _ => None,
    }
}
