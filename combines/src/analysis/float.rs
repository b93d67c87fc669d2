//! The classes that the floating-point operations can give.

use super::integer::decide;
use super::{Facts, KnownLane};
use laneproof_ir::class::{ALL, DENORMAL, INFINITY, NAN, NEGATIVE, NORMAL, POSITIVE, QUIET_NAN, SIGNALING_NAN, ZERO};
use laneproof_ir::{Bits, DenormalMode, Denormals, Flags, Format, FpMode, Inst, Op, Predicate};

const NUMBER: u16 = ALL & !NAN;

pub(super) fn operation(facts: Facts, inst: &Inst, lane: usize) -> Option<KnownLane> {
    use Op::*;
    let count = match inst.op {
        FNeg | FAbs | Canonicalize | Sqrt | FPExt | FPTrunc | SIToFP | UIToFP | IsFPClass | Clamp => 1,
        Floor | Ceil | FTrunc | Round | RoundEven | Rint | NearbyInt => 1,
        CopySign | FAdd | FSub | FMul | FDiv | FRem | FCmp | FMinLegacy | FMaxLegacy | X86Min | X86Max => 2,
        MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum | FMinNumIeee | FMaxNumIeee => 2,
        Fma | FMulAdd | FMed3 => 3,
        _ => return None,
    };
    let operands: Vec<_> = (0..count).map(|arg| facts.operand(inst, arg, lane)).collect();
    let format = facts.function.type_of(&inst.args[0]).format();
    let flushes = format.is_some_and(|format| facts.function.mode.denormals(format) != DenormalMode::KEPT);
    // What an operation that computes can read: a denormal may be a zero, and under nsz a zero may be the other.
    let read = |known: &KnownLane| {
        let any_zero = flushes && known.may_be(DENORMAL) || inst.flags.contains(Flags::NSZ) && known.may_be(ZERO);
        known.classes | if any_zero { ZERO } else { 0 }
    };
    let (a, b) = (&operands[0], &operands[count - 1]);
    let known = match inst.op {
        FNeg | FAbs | CopySign => sign_operation(inst, a, b),
        IsFPClass => {
            let tested = inst.immediate(1)? as u16;
            KnownLane::boolean(decide([(a.may_be(tested), true), (a.may_be(!tested), false)]))
        }
        FCmp => KnownLane::boolean(compare(inst.predicate, read(a), read(b))),
        SIToFP | UIToFP => of_classes(from_integer(inst.op, a, inst.ty.format()?), inst)?,
        Canonicalize => of_classes(canonicalized(read(a), &facts.function.mode, format?), inst)?,
        _ => {
            let any = operands.iter().fold(0, |any, operand| any | read(operand));
            of_classes(computed(inst.op, read(a), read(b), any), inst)?
        }
    };
    Some(known.made_from(&operands))
}

fn of_classes(classes: u16, inst: &Inst) -> Option<KnownLane> {
    Some(KnownLane { classes, ..KnownLane::any_value(inst.ty.format()?.width()) })
}

/// The classes of the negated values.
fn negated(classes: u16) -> u16 {
    classes & NAN | (classes & NUMBER).reverse_bits() >> 4
}

fn sign_operation(inst: &Inst, a: &KnownLane, b: &KnownLane) -> KnownLane {
    let sign = Bits::sign_bit(a.width());
    let sign_of = |known: &KnownLane| {
        let is_free = inst.flags.contains(Flags::NSZ) && known.may_be(ZERO);
        decide([(is_free || !known.zeros.is_negative(), true), (is_free || !known.ones.is_negative(), false)])
    };
    let negative = match inst.op {
        Op::FNeg => sign_of(a).map(|negative| !negative),
        Op::FAbs => Some(false),
        _ => sign_of(b),
    };
    let with_sign = |bits: &Bits, set: bool| if set { bits.or(&sign) } else { bits.and(&sign.not()) };
    let bits =
        KnownLane::bits(with_sign(&a.zeros, negative == Some(false)), with_sign(&a.ones, negative == Some(true)));
    KnownLane { classes: negated(a.classes) | if inst.op == Op::FNeg { 0 } else { a.classes }, ..bits }
}

fn from_integer(op: Op, a: &KnownLane, format: Format) -> u16 {
    let zero = if a.ones.is_zero() { ZERO & POSITIVE } else { 0 };
    let infinity = if a.width() as i32 > format.bias() { INFINITY } else { 0 };
    (zero | NORMAL | infinity) & if op == Op::UIToFP { POSITIVE } else { ALL }
}

/// `a` and `b` are the first and last operand's classes, `any` those of all.
fn computed(op: Op, a: u16, b: u16, any: u16) -> u16 {
    use Op::*;
    let both = |first: u16, second: u16| a & first != 0 && b & second != 0;
    let nan_operand = any & NAN != 0;
    // A signaling NaN may come through unchanged, but none is made.
    let nan_if = |possible: bool| if possible { QUIET_NAN | any & SIGNALING_NAN } else { 0 };
    // Some readings of min and max leave the sign of a zero open.
    let zeros = if any & ZERO != 0 { ZERO } else { 0 };
    match op {
        Minimum | Maximum | FMinLegacy | FMaxLegacy | X86Min | X86Max | FMed3 => {
            any & NUMBER | nan_if(nan_operand) | zeros
        }
        MinNum | MaxNum | MinimumNum | MaximumNum | FMinNumIeee | FMaxNumIeee => {
            any & NUMBER | nan_if(both(NAN, NAN) || any & SIGNALING_NAN != 0) | zeros
        }
        FAdd | FSub => NUMBER | nan_if(nan_operand || both(INFINITY, INFINITY)),
        FMul => NUMBER | nan_if(nan_operand || both(INFINITY, ZERO) || both(ZERO, INFINITY)),
        Floor | Ceil | FTrunc | Round | RoundEven | Rint | NearbyInt => NUMBER & !DENORMAL | nan_if(nan_operand),
        FPExt | FPTrunc | Clamp => NUMBER | nan_if(nan_operand),
        _ => NUMBER | nan_if(true),
    }
}

fn canonicalized(classes: u16, mode: &FpMode, format: Format) -> u16 {
    let DenormalMode { input, output } = mode.denormals(format);
    let flushes = [input, output].iter().any(|side| matches!(side, Denormals::PreserveSign | Denormals::PositiveZero));
    let removed = if flushes { DENORMAL } else { 0 } | if mode.ieee { SIGNALING_NAN } else { 0 };
    classes & !removed | if classes & NAN != 0 { QUIET_NAN } else { 0 }
}

fn compare(predicate: Predicate, a: u16, b: u16) -> Option<bool> {
    // The class bits of numbers ascend with their values, but for the two zeros, which are equal.
    let span = |classes: u16| {
        let numbers = classes & NUMBER | if classes & ZERO != 0 { ZERO } else { 0 };
        (numbers != 0).then(|| (numbers.trailing_zeros(), numbers.ilog2()))
    };
    let may_be_less = |a: u16, b: u16| {
        let only_zeros = a & NEGATIVE & !ZERO == 0 && b & POSITIVE & !ZERO == 0;
        !only_zeros && span(a).zip(span(b)).is_some_and(|((least, _), (_, most))| least <= most)
    };
    decide([
        ((a | b) & NAN != 0, predicate.on_unordered()),
        (a & b & NUMBER != 0 || a & ZERO != 0 && b & ZERO != 0, predicate.on_equal()),
        (may_be_less(a, b), predicate.on_less()),
        (may_be_less(b, a), predicate.on_greater()),
    ])
}
