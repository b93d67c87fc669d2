//! AMDGPU takes the square root of a float by scaling it, and then correcting `v_sqrt` or refining `v_rsq`. No solver gets
//! through that, so a sequence whose every step is the known one is read as a whole, as a [division](super::division) is.

use super::shape::Shape::{self, Bits, Compare, Is, Of, Row};
use super::shape::{append_row, made_by};
use laneproof_ir::formula::Builder;
use laneproof_ir::{DenormalMode, Format, Op, Operand, Result};

/// The bits of `v_cmp_class` for both zeros and positive infinity, each of which is its own root.
const OWN_ROOTS: u64 = 0x260;
/// What is below the first is multiplied by the second, and its root by the third.
const TINY: i32 = -96;
const UP: i32 = 32;
const DOWN: i32 = -16;

type Allows<'a> = &'a dyn Fn(usize) -> bool;

fn float(value: f64) -> Shape<'static> {
    Bits(Format::Single.round(value))
}

/// `value`, or the square root of which it is the last step. `allows` says which steps are in the function's mode.
pub fn recognised(builder: &mut Builder, value: Operand, allows: Allows) -> Result<Operand> {
    match radicand(builder, &value, allows) {
        Some(radicand) => append_row(builder, "v_sqrt_sequence", &[radicand]),
        None => Ok(value),
    }
}

fn radicand(builder: &Builder, value: &Operand, allows: Allows) -> Option<Operand> {
    let choice = |value| made_by(builder, value, Op::Select).filter(|it| it.ty.width() == 32).map(|it| &it.args);
    let last = choice(value)?;
    let (scaled, radicand, root) = (&last[1], &choice(&last[1])?[2], &choice(&last[2])?[2]);
    // A negation of the radicand moves into the constants.
    let negated = made_by(builder, radicand, Op::FNeg).map(|negation| (&negation.args[0], -1.0, "ogt"));
    let is_scaled = |(source, sign, predicate): (&Operand, f64, &'static str)| {
        let (limit, up) = ([Is(source), float(sign * 2f64.powi(TINY))], [Is(source), float(sign * 2f64.powi(UP))]);
        let (is_tiny, down) = (Compare(predicate, &limit), [Is(root), float(2f64.powi(DOWN))]);
        let (input, output) = ([is_tiny, Of(Op::FMul, &up), Is(radicand)], [is_tiny, Of(Op::FMul, &down), Is(root)]);
        let class = [Is(scaled), Bits(OWN_ROOTS)];
        let whole = [Row("v_cmp_class", &class), Of(Op::Select, &input), Of(Op::Select, &output)];
        Of(Op::Select, &whole).matches(builder, value, allows)
    };
    let is_root = || match builder.function.mode.denormals(Format::Single) {
        DenormalMode::KEPT => is_corrected(builder, root, scaled, allows),
        DenormalMode::FLUSHED => is_refined(builder, root, scaled, allows),
        _ => false,
    };
    let is_it = [(radicand, 1.0, "olt")].into_iter().chain(negated).any(is_scaled) && is_root();
    is_it.then(|| radicand.clone())
}

/// Whether `root` is `v_sqrt` of `scaled` or one of its neighbours, as the signs of two residues say.
fn is_corrected(builder: &Builder, root: &Operand, scaled: &Operand, allows: Allows) -> bool {
    // Each use of an approximation must be of the same one.
    let otherwise = |value| made_by(builder, value, Op::Select).map(|choice| &choice.args[2]);
    let Some(estimate) = otherwise(root).and_then(otherwise) else { return false };
    let (lower, higher) = ([Is(estimate), Bits(u32::MAX.into())], [Is(estimate), Bits(1)]);
    let (lower, higher) = ([Of(Op::Add, &lower)], [Of(Op::Add, &higher)]);
    let [below, above] = [&lower, &higher].map(|neighbour| [Of(Op::FNeg, neighbour), Is(estimate), Is(scaled)]);
    let [below, above] = [&below, &above].map(|residue| [Of(Op::Fma, residue), Bits(0)]);
    let lowered = [Compare("ole", &below), lower[0], Is(estimate)];
    Row("v_sqrt", &[Is(scaled)]).matches(builder, estimate, allows)
        && Of(Op::Select, &[Compare("ogt", &above), higher[0], Of(Op::Select, &lowered)]).matches(builder, root, allows)
}

/// Whether `root` comes from `v_rsq` of `scaled` by one of Goldschmidt's steps and one of Newton's.
fn is_refined(builder: &Builder, root: &Operand, scaled: &Operand, allows: Allows) -> bool {
    let addend = |value| made_by(builder, value, Op::Fma).map(|sum| &sum.args[2]);
    let product = addend(root).and_then(addend).and_then(|first| made_by(builder, first, Op::FMul));
    let is_estimate = |value: &&Operand| Row("v_rsq", &[Is(scaled)]).matches(builder, value, allows);
    let Some(estimate) = product.and_then(|product| product.args.iter().find(is_estimate)) else { return false };
    let (first, half) = ([Is(scaled), Is(estimate)], [Is(estimate), float(0.5)]);
    let (first, half) = (Of(Op::FMul, &first), [Of(Op::FMul, &half)]);
    let error = [Of(Op::FNeg, &half), first, float(0.5)];
    let [better, better_half] = [first, half[0]].map(|value| [value, Of(Op::Fma, &error), value]);
    let better = [Of(Op::Fma, &better)];
    let residue = [Of(Op::FNeg, &better), better[0], Is(scaled)];
    Of(Op::Fma, &[Of(Op::Fma, &residue), Of(Op::Fma, &better_half), better[0]]).matches(builder, root, allows)
}
