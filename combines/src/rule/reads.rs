//! A proof takes the values of a rule to be like parameters. In a program they may have undef bits, or lanes that
//! rest on one undef together, and then a right side that reads them again or in parts can see what the left side
//! could not. The same goes for memory, once such a value has been stored.

use crate::{Site, lane_index};
use laneproof_ir::{Function, Inst, Op, Operand};
use std::ops::Range;

/// Whether `after` reads the values `params` only in ways that its proof covers. `values` holds those of its
/// instructions that were needed.
pub(super) fn are_covered(after: &Function, params: &[Operand], values: &[Option<Operand>], site: &Site) -> bool {
    let mut times = vec![0usize; after.body.len()];
    // For each parameter, the lanes that are read and how often.
    let mut reads: Vec<Vec<(Range<usize>, usize)>> = vec![Vec::new(); params.len()];
    // For the parameters, and last for memory.
    let mut is_split = vec![false; params.len() + 1];
    let (mut loads, mut stores) = (0usize, false);
    if let Some(Operand::Inst(root)) = after.results.first().map(|result| &result.value) {
        times[*root] = 1;
    }
    for (index, inst) in after.body.iter().enumerate().rev() {
        let is_settled = inst.op == Op::Freeze || inst.has_effect();
        let count = match &values[index] {
            None => continue,
            Some(_) if is_settled => 1,
            Some(_) => times[index],
        };
        if inst.op.reads_memory() {
            loads = loads.saturating_add(count.max(1));
            is_split[params.len()] |= inst.op == Op::Gather;
        }
        stores |= inst.op.writes_memory();
        for arg in operands_read(inst, params, values) {
            match *arg {
                Operand::Inst(arg) => times[arg] = times[arg].saturating_add(count),
                Operand::Param(arg) => {
                    let all = 0..after.params[arg].ty.lane_count();
                    reads[arg]
                        .push((part_read(inst).filter(|_| inst.args[0] == Operand::Param(arg)).unwrap_or(all), count));
                }
                Operand::Const(_) => {}
            }
        }
        if matches!(inst.op, Op::ShuffleVector | Op::VectorShuffle) {
            mark_sources(after, inst, &mut is_split);
        }
    }
    // Bytes that are loaded and stored again come apart from those around them.
    let loads_once = loads == 0 || loads == 1 && !stores && !is_split[params.len()];
    if !loads_once && !site.memory_is_as_on_entry() {
        return false;
    }
    params.iter().zip(&reads).zip(is_split).all(|((value, reads), is_split)| {
        let total = |lane: usize| {
            let counts = reads.iter().filter(|(lanes, _)| lanes.contains(&lane)).map(|(_, count)| *count);
            counts.fold(0, usize::saturating_add)
        };
        let is_read_once = !is_split && reads.len() <= 1 && reads.iter().all(|(_, count)| *count <= 1);
        let mut lanes = 0..site.type_of(value).lane_count();
        is_read_once
            || site.has_independent_lanes(value) && lanes.all(|lane| total(lane) <= 1 || site.is_whole(value, lane))
    })
}

/// The operands, but for the arm that a constant condition passes over.
fn operands_read<'a>(inst: &'a Inst, params: &[Operand], values: &[Option<Operand>]) -> &'a [Operand] {
    let Some(first) = inst.args.first() else { return &[] };
    let first = match first {
        Operand::Inst(index) => values[*index].as_ref(),
        Operand::Param(index) => Some(&params[*index]),
        constant => Some(constant),
    };
    match first.and_then(Operand::constant).and_then(|condition| condition.splat_bits()) {
        Some(condition) if inst.op == Op::Select && condition.is_zero() => &inst.args[2..],
        Some(_) if inst.op == Op::Select => &inst.args[1..2],
        _ => &inst.args,
    }
}

/// The lanes of its first operand that an instruction reads, if that is not all.
fn part_read(inst: &Inst) -> Option<Range<usize>> {
    let takes_part = matches!(inst.op, Op::ExtractElement | Op::ExtractSubvector);
    let first = lane_index(inst.args.get(1).filter(|_| takes_part)?)?;
    Some(first..first.saturating_add(inst.ty.lane_count()))
}

/// Marks the parameters, and memory, that reach a shuffle unfrozen: it reads each lane by itself.
fn mark_sources(after: &Function, shuffle: &Inst, is_split: &mut [bool]) {
    let (mut pending, mut is_seen) = (vec![&shuffle.args[0], &shuffle.args[1]], vec![false; after.body.len()]);
    while let Some(value) = pending.pop() {
        match *value {
            Operand::Param(index) => is_split[index] = true,
            Operand::Inst(index) if after.body[index].op != Op::Freeze && !is_seen[index] => {
                is_seen[index] = true;
                is_split[after.params.len()] |= after.body[index].op.reads_memory();
                pending.extend(&after.body[index].args);
            }
            _ => {}
        }
    }
}
