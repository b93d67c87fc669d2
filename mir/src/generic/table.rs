//! The intrinsics whose meaning is a [formula](laneproof_ir::formula). Opcodes are [nodes](laneproof_ir::node).

use laneproof_ir::formula::{Formula, int_like, lane_width};
use laneproof_ir::{Type, node};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// Whether an intrinsic has this type of result and these of operands, which are as many as its formula takes.
type HasTypes = fn(&Type, &[Type]) -> bool;

const INTRINSICS: &[(&str, &str, HasTypes)] = &[
    ("llvm.amdgcn.readfirstlane", "a", are_alike),
    ("llvm.amdgcn.fmed3", "fmed3(a, b, c)", are_like_scalars),
    ("llvm.amdgcn.fmul.legacy", "fmul_legacy(a, b)", are_words),
    ("llvm.amdgcn.fmad.ftz", "flushing_mad(a, b, c)", are_like_scalars),
    ("llvm.amdgcn.ldexp", "ldexp(a, b)", |result, args| are_like_scalars(result, &args[..1]) && is_word(&args[1])),
    ("llvm.amdgcn.class", "in_classes(a, b)", |result, args| *result == Type::BOOL && is_word(&args[1])),
    ("llvm.amdgcn.perm", "perm(a, b, c)", are_words),
    ("llvm.amdgcn.sffbh", "first_unlike_sign(a)", are_words),
    ("llvm.amdgcn.mul.u24", "mul(resize.r(u24(a)), resize.r(u24(b)))", multiplies_words),
    ("llvm.amdgcn.mul.i24", "mul(sresize.r(i24(a)), sresize.r(i24(b)))", multiplies_words),
    ("llvm.amdgcn.mulhi.u24", "mulhu(u24(a), u24(b))", are_words),
    ("llvm.amdgcn.mulhi.i24", "mulhs(i24(a), i24(b))", are_words),
    ("llvm.aarch64.neon.tbl1", "tbl(a, b)", looks_up),
    ("llvm.aarch64.neon.tbl2", "tbl(a, b, c)", looks_up),
    ("llvm.aarch64.neon.fmin", "aarch64_fmin(a, b)", are_alike),
    ("llvm.aarch64.neon.fmax", "aarch64_fmax(a, b)", are_alike),
    ("llvm.aarch64.neon.fminnm", "fminnm(a, b)", are_alike),
    ("llvm.aarch64.neon.fmaxnm", "fmaxnm(a, b)", are_alike),
];

fn is_word(ty: &Type) -> bool {
    ty.shape().is_none() && ty.width() == 32
}

fn are_alike(result: &Type, args: &[Type]) -> bool {
    args.iter().all(|arg| int_like(arg) == int_like(result))
}

fn are_like_scalars(result: &Type, args: &[Type]) -> bool {
    result.shape().is_none() && are_alike(result, args)
}

fn are_words(result: &Type, args: &[Type]) -> bool {
    is_word(result) && are_alike(result, args)
}

fn multiplies_words(result: &Type, args: &[Type]) -> bool {
    result.shape().is_none() && [32, 64].contains(&result.width()) && args.iter().all(is_word)
}

fn looks_up(result: &Type, args: &[Type]) -> bool {
    lane_width(result) == 8 && args.last() == Some(result)
}

static PARSED_INTRINSICS: LazyLock<FxHashMap<&str, (Formula, HasTypes)>> =
    LazyLock::new(|| INTRINSICS.iter().map(|(name, text, types)| (*name, (Formula::of_row(text), *types))).collect());

pub(super) use node::operation;

/// An immediate operand is a constant like the first operand. A result is truncated or zero-extended to its register.
pub(super) fn formula(opcode: &str) -> Option<&'static Formula> {
    node::of_opcode(opcode)?.formula()
}

/// The meaning of the intrinsic with exactly this name, and a test of its types.
pub(super) fn intrinsic(name: &str) -> Option<&'static (Formula, HasTypes)> {
    PARSED_INTRINSICS.get(name)
}

#[test]
fn every_row_parses_and_has_its_own_name() {
    assert_eq!(PARSED_INTRINSICS.len(), INTRINSICS.len());
}
