//! What the failures of one cause have in common once they are reduced.

use crate::reduce::Case;
use crate::{Failing, Maker, Witness};
use laneproof_campaign::{Result, Tool};
use laneproof_ir::{Constant, Dialect, Function, Inst, Op, Operand, Type};
use std::collections::BTreeSet;

pub(crate) const ARGUMENTS: &str = "arguments";
pub(crate) const WITH_FLAGS: &str = " with flags";
/// Families of instructions that only place bits. Which of them holds a wrong lane depends on the types, not the bug.
pub(crate) const MOVES: [&str; 11] =
    ["AND", "OR", "LSHLREV", "LSHRREV", "LSHL_OR", "PERM", "PACK", "MOV", "REG_SEQUENCE", "IMPLICIT_DEF", "SI_RETURN"];

/// A reduced failure, less what it would fail without.
#[derive(Default)]
pub(crate) struct Essence {
    pub shape: String,
    /// The family of the selected instruction that makes the wrong lane, unless any other would do there.
    pub instruction: Option<String>,
}

pub(crate) fn essence(reduced: &Failing) -> Result<Essence> {
    let Some(case) = &reduced.case else { return Ok(Essence::default()) };
    if has_wrong_argument(reduced, case)? {
        return Ok(Essence { shape: ARGUMENTS.into(), instruction: None });
    }
    let mut matters = work_of(&case.function);
    // Other arithmetic would keep a loop from ending.
    for (index, inst) in
        case.function.body.iter().enumerate().rev().skip(1).filter(|_| case.function.loops().is_empty())
    {
        let Some(op) = other_arithmetic(inst.op) else { continue };
        let mut changed = case.clone();
        let other = changed.function.add_param("other", inst.ty.clone());
        changed.input.args.push(Constant::int(inst.ty.clone(), 0).lanes.iter().cloned().map(Into::into).collect());
        changed.function.body[index] = Inst::new(op, inst.ty.clone(), vec![inst.args[0].clone(), other]);
        matters[index] = reduced.maker.confirm(&changed)?.is_none_or(|failing| failing.symptom != reduced.symptom);
    }
    let body = case.function.body.iter().zip(matters);
    let shape = shape_of(body.filter_map(|(inst, matters)| matters.then_some(inst)).collect());
    let instruction = reduced.witness.as_ref().and_then(Witness::wrong_instruction).and_then(|line| family(&line));
    let is_whole = shape == self::shape(&case.function);
    // Where the wrong lane comes straight from arithmetic that could be any, its instruction is not at fault.
    let is_own = |family: &String| is_whole || shape.contains("select") && family.starts_with("MIN/MAX");
    Ok(Essence { instruction: instruction.filter(|family| is_own(family) && !MOVES.contains(&family.as_str())), shape })
}

/// The opcode in a line of MIR, less its unit, width and encoding, with mirror images as one: `MIN/MAX_LEGACY`.
pub(crate) fn family(line: &str) -> Option<String> {
    let words = line.split_once(" = ").map_or(line, |(_, rest)| rest).split(' ');
    let opcode = words.into_iter().find(|word| word.starts_with(|c: char| c.is_ascii_uppercase()))?;
    let is_detail = |part: &str| {
        let is_type = part.starts_with(['F', 'I', 'U', 'B']) && part.ends_with(|c: char| c.is_ascii_digit());
        is_type || ["V", "S", "G", "PK"].contains(&part) || part.starts_with(|c: char| c.is_ascii_lowercase())
    };
    let parts = opcode.split('_').filter(|part| !is_detail(part));
    Some(parts.map(|part| part.replace("MAX", "MIN").replace("MIN", "MIN/MAX")).collect::<Vec<_>>().join("_"))
}

/// Whether a vector is wrong on arrival. It is returned in two ways, since either could have a bug of its own.
fn has_wrong_argument(reduced: &Failing, case: &Case) -> Result<bool> {
    // Only a back end has a calling convention.
    if !matches!(&reduced.maker, Maker::Compiler(it) if it.checker.compiler().tool() == Tool::Llc) {
        return Ok(false);
    }
    let is_vector = |ty: &Type| ty.shape().is_some() && !ty.is_pointer() && !ty.is_scalable();
    let params = case.function.params.iter().enumerate().filter(|_| case.function.dialect == Dialect::Ir);
    for (index, param) in params.filter(|(_, param)| is_vector(&param.ty)) {
        let mut plain = case.clone();
        (plain.function.body, plain.function.blocks) = (Vec::new(), Vec::new());
        plain.function.result_attrs = Default::default();
        plain.function.set_result(Operand::Param(index));
        let mut packed = plain.clone();
        let bits =
            packed.function.push(Inst::new(Op::Bitcast, Type::int(param.ty.width()), vec![Operand::Param(index)]));
        packed.function.set_result(bits);
        let is_wrong = |case| reduced.maker.confirm(case).map(|found| found.is_some_and(|it| it.witness.is_some()));
        if is_wrong(&plain)? && is_wrong(&packed)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// An operation to try in the place of `op`. If the failure stays, any computed value would do there.
fn other_arithmetic(op: Op) -> Option<Op> {
    use Op::*;
    Some(match op {
        FAdd => FMul,
        FSub | FMul | FDiv | Fma | FMulAdd | MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum => FAdd,
        Add => Xor,
        Sub | Mul | And | Or | Xor | Shl | LShr | AShr | SMin | SMax | UMin | UMax => Add,
        _ => return None,
    })
}

/// The kinds of operation in a reduced function, without those that only move bits unless there are no others.
pub(crate) fn shape(function: &Function) -> String {
    shape_of(
        function.body.iter().zip(work_of(function)).filter_map(|(inst, is_work)| is_work.then_some(inst)).collect(),
    )
}

/// For each instruction, whether it tells this function from others. Every loop counts, addresses, loads and compares,
/// so there it is what becomes of the loaded values, if anything does.
fn work_of(function: &Function) -> Vec<bool> {
    let mut is_data: Vec<bool> = function.body.iter().map(|inst| inst.op.reads_memory()).collect();
    let takes_data = |inst: &Inst, is_data: &[bool]| {
        inst.args.iter().any(|arg| matches!(arg, Operand::Inst(from) if is_data[*from]))
    };
    // The second round follows the phis.
    for (index, inst) in function.body.iter().enumerate().cycle().take(2 * function.body.len()) {
        is_data[index] |= takes_data(inst, &is_data);
    }
    let is_common = |op: Op| matches!(op, Op::Load | Op::Gep | Op::ICmp | Op::FCmp | Op::Phi);
    let work: Vec<bool> =
        function.body.iter().zip(is_data).map(|(inst, is_data)| is_data && !is_common(inst.op)).collect();
    if function.loops().is_empty() || !work.contains(&true) { vec![true; work.len()] } else { work }
}

fn shape_of(body: Vec<&Inst>) -> String {
    let moves = |op: Op| {
        matches!(op, Op::Bitcast | Op::Copy | Op::Freeze | Op::Phi | Op::Address) || crate::lanes::moves_lanes(op)
    };
    let only_moves = body.iter().all(|inst| moves(inst.op));
    // A flag that reducing left is part of the bug, but folds take one flag as readily as another.
    let flags = if body.iter().all(|inst| inst.flags.is_empty()) { "" } else { WITH_FLAGS };
    let kinds: BTreeSet<&str> = body.into_iter().filter(|inst| only_moves || !moves(inst.op)).map(kind).collect();
    if kinds.is_empty() { ARGUMENTS.into() } else { Vec::from_iter(kinds).join(", ") + flags }
}

/// Mirror images are lowered by the same code, and so share their bugs.
fn kind(inst: &Inst) -> &'static str {
    use Op::*;
    match inst.op {
        SMin | SMax => "smin/smax",
        UMin | UMax => "umin/umax",
        MinNum | MaxNum | ReduceFMin | ReduceFMax => "minnum/maxnum",
        Minimum | Maximum | ReduceFMinimum | ReduceFMaximum => "minimum/maximum",
        MinimumNum | MaximumNum => "minimumnum/maximumnum",
        FShl | FShr => "fshl/fshr",
        MemCpy | MemMove => "memcpy/memmove",
        Ctlz | Cttz => "ctlz/cttz",
        FPToSI | FPToUI => "fptosi/fptoui",
        FAdd | FSub | ReduceFAdd => "fadd/fsub",
        FMul | ReduceFMul => "fmul",
        Fma | FMulAdd => "fma/fmuladd",
        FCmp if inst.predicate.on_less() == inst.predicate.on_greater() => "fcmp for equality",
        op => op.name(),
    }
}
