//! Follows a lane back through the operations that only move bits.

use laneproof_ir::{Attrs, Function, Inst, Lane, Op, Operand};

/// Moves followed for one lane, which keeps a long run of shuffles from taking quadratic time.
const MOVES: usize = 64;

/// Where a lane's bits come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Constant(Lane),
    /// A lane of a parameter or instruction. It has the same width, and perhaps another type.
    Lane(Operand, usize),
}

pub(crate) fn source(function: &Function, value: &Operand, lane: usize) -> Source {
    let mut source = at(value, lane);
    for _ in 0..MOVES {
        let Source::Lane(value, lane) = &source else { break };
        let Some(moved) = function.definition(value).and_then(|inst| moved(function, inst, *lane)) else { break };
        source = moved;
    }
    source
}

fn at(value: &Operand, lane: usize) -> Source {
    match value {
        Operand::Const(constant) => Source::Constant(constant.lanes[lane].clone()),
        _ => Source::Lane(value.clone(), lane),
    }
}

/// Whether an attribute can make a value poison, or the program undefined.
pub(crate) fn restricts(attrs: &Attrs) -> bool {
    let mut plain = Attrs::default();
    plain.inert.clone_from(&attrs.inert);
    *attrs != plain
}

pub(crate) fn has_attributes(inst: &Inst) -> bool {
    inst.arg_attrs.iter().chain([&inst.result_attrs]).any(restricts)
}

/// A constant lane index. Poison counts as out of range, which has the same effect; undef is no one index.
pub fn lane_index(operand: &Operand) -> Option<usize> {
    match &operand.constant()?.lanes[0] {
        Lane::Bits(bits) => Some(usize::try_from(bits.saturated()).unwrap_or(usize::MAX)),
        Lane::Poison => Some(usize::MAX),
        Lane::Undef => None,
    }
}

fn moved(function: &Function, inst: &Inst, lane: usize) -> Option<Source> {
    const POISON: Source = Source::Constant(Lane::Poison);
    if !inst.flags.is_empty() || has_attributes(inst) {
        return None;
    }
    let (args, first_ty) = (&inst.args, function.type_of(inst.args.first()?));
    let count = first_ty.lane_count();
    Some(match inst.op {
        Op::Copy => at(&args[0], lane),
        Op::Bitcast if count == inst.ty.lane_count() => at(&args[0], lane),
        Op::Reverse => at(&args[0], count - 1 - lane),
        Op::ConcatVectors => at(&args[lane / count], lane % count),
        Op::BuildVector if first_ty.element() == inst.ty.element() => at(&args[lane], 0),
        Op::ExtractElement => match lane_index(&args[1])? {
            index if index < count => at(&args[0], index),
            _ => POISON,
        },
        Op::InsertElement => match lane_index(&args[2])? {
            index if index >= count => POISON,
            index if index == lane => at(&args[1], 0),
            _ => at(&args[0], lane),
        },
        Op::ExtractSubvector => at(&args[0], inst.immediate(1)? as usize + lane),
        Op::InsertSubvector => match lane.checked_sub(inst.immediate(2)? as usize) {
            Some(inner) if inner < function.type_of(&args[1]).lane_count() => at(&args[1], inner),
            _ => at(&args[0], lane),
        },
        Op::ShuffleVector | Op::VectorShuffle => match args[2].constant()?.lanes[lane].bits() {
            Some(entry) if entry.saturated() < 2 * count as u64 => {
                let entry = entry.low_word() as usize;
                at(&args[entry / count], entry % count)
            }
            _ if inst.op == Op::ShuffleVector => POISON,
            _ => Source::Constant(Lane::Undef),
        },
        _ => return None,
    })
}
