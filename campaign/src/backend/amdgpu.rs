//! AMDGPU, whose selected instructions are proved.

use super::{BackEnd, FinalCheck, Selection};
use laneproof_generator::{Profile, Settings};
use laneproof_ir::{Format, Function, Op, Scalar, Target, Type};

pub(super) const AMDGCN: BackEnd = BackEnd {
    arch: "amdgcn",
    target,
    has_generic_stages: true,
    obstacle,
    older_convention: |_, _| None,
    final_check: FinalCheck::Prove(Selection { pass: "finalize-isel", restrict, follows_signature }),
};

/// These are computed from approximations, which have no exact meaning.
const APPROXIMATED: [Op; 3] = [Op::FDiv, Op::FRem, Op::Sqrt];
/// These are built on an approximation too. That is enough to refute them, but most proofs run out of time.
const DIVISIONS: [Op; 4] = [Op::UDiv, Op::SDiv, Op::URem, Op::SRem];
/// Past this many, arguments and results travel on the stack.
const REGISTERS: usize = 30;

fn target(triple: &str, cpu: Option<&str>) -> Result<&'static Target, String> {
    let generic = if triple.contains("amdhsa") { "gfx7" } else { "gfx6" };
    let cpu = cpu.filter(|cpu| !cpu.starts_with("generic")).unwrap_or(generic);
    Target::parse(&format!("amdgcn:{cpu}")).map_err(|_| format!("the amdgcn CPU {cpu}"))
}

fn obstacle(function: &Function, release: u32) -> Option<&'static str> {
    let mut types = function.params.iter().map(|param| param.ty.clone()).chain([function.result_type()]);
    let has_bfloat = types.any(|ty| ty.lane_types().contains(&Scalar::Float(Format::BFloat)));
    (has_bfloat && release < 19).then_some("bfloat in AMDGPU's calling convention before LLVM 19")
}

fn restrict(settings: &mut Settings) {
    (settings.memory, settings.max_bits, settings.without) = (false, 128, APPROXIMATED.into());
    if settings.profile != Profile::Integers {
        settings.without.extend(DIVISIONS);
    }
}

fn follows_signature(function: &Function, target: &Target) -> bool {
    let registers = |ty: &Type| ty.lane_types().iter().map(|lane| lane.width().div_ceil(32) as usize).sum::<usize>();
    let travels_as_float = |ty: &Type| {
        target.generation.is_some_and(|generation| generation < 8)
            && matches!(ty.format(), Some(Format::Half | Format::BFloat))
    };
    let (result, params) = (function.result_type(), || function.params.iter().map(|param| &param.ty));
    params().map(registers).sum::<usize>().max(registers(&result)) <= REGISTERS
        && !params().chain([&result]).any(travels_as_float)
}
