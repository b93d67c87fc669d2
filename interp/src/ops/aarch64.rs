//! AArch64's own operations.

use super::float::flagged;
use super::vector::looked_up;
use crate::eval::{Step, Sym, each_lane, repacked};
use laneproof_ir::family::AArch64;

pub(super) fn lanes(step: &Step, op: AArch64, args: &[Vec<Sym>]) -> Vec<Sym> {
    use AArch64::*;
    let (g, count, both) = (step.g, step.inst.ty.lane_count(), args[..2].concat());
    let part = usize::from(matches!(op, Zip2 | Uzp2 | Trn2));
    let permuted = |source: &dyn Fn(usize) -> usize| (0..count).map(|index| both[source(index)]).collect();
    match op {
        Zip1 | Zip2 => permuted(&|index| index % 2 * count + part * count / 2 + index / 2),
        Uzp1 | Uzp2 => permuted(&|index| 2 * index + part),
        Trn1 | Trn2 => permuted(&|index| index % 2 * count + index / 2 * 2 + part),
        Ext => {
            let (first, bytes) = (step.inst.immediate(2).unwrap_or(0) as usize, repacked(g, &both, 8, false));
            repacked(g, &bytes[first..][..bytes.len() / 2], step.to.width(), false)
        }
        Tbl | Tbx => {
            let (indices, tables) = args.split_last().expect("there are indices");
            let table = tables[usize::from(op == Tbx)..].concat();
            let byte = |(lane, index): (usize, &Sym)| {
                let outside = if op == Tbx { args[0][lane] } else { Sym::plain(g.word(8, 0)) };
                looked_up(step, &table, index.bits, outside).poisoned(g, index.poison)
            };
            indices.iter().enumerate().map(byte).collect()
        }
        A64Min | A64Max => each_lane(args, |lanes| min_max(step, op == A64Max, false, lanes)),
        A64MinNm | A64MaxNm => each_lane(args, |lanes| min_max(step, op == A64MaxNm, true, lanes)),
    }
}

fn min_max(step: &Step, is_max: bool, prefers_numbers: bool, lanes: &[Sym]) -> Sym {
    let (g, format) = (step.g, step.to.format().expect("the result is a float"));
    flagged(step, step.inst.flags, lanes, |floats, [a, b, _]| {
        let number = floats.on_hardware().number_min_max(is_max, true, format, a, b);
        let is_nan = if prefers_numbers { g.is_nan(format, number) } else { g.unordered(format, a, b) };
        // LLVM commutes these, so which NaN comes out has the reading of its side.
        Sym::plain(g.ite(is_nan, floats.nan(format, &[a, b], true), number))
    })
}
