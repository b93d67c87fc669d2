//! AArch64's own operations.

use super::At;
use crate::machine::{Machine, Sym};
use crate::term::Term;
use laneproof_ir::{Format, Op};

impl Machine<'_> {
    pub(super) fn neon_min_max(&self, op: Op, format: Format, a: Term, b: Term) -> Term {
        let number = self.number_min_max(matches!(op, Op::A64Max | Op::A64MaxNm), true, format, a, b);
        match op {
            Op::A64MinNm | Op::A64MaxNm => number,
            _ => self.g.ite(self.g.unordered(format, a, b), self.nan(format, &[a, b], false), number),
        }
    }

    pub(super) fn neon(&self, at: &At, args: &[Vec<Sym>]) -> Vec<Sym> {
        use Op::*;
        let (op, count) = (at.inst.op, at.inst.ty.lane_count());
        let part = usize::from(matches!(op, Zip2 | Uzp2 | Trn2));
        let both = args[..2].concat();
        let permuted = |source: &dyn Fn(usize) -> usize| (0..count).map(|index| both[source(index)]).collect();
        match op {
            Zip1 | Zip2 => permuted(&|index| index % 2 * count + part * count / 2 + index / 2),
            Uzp1 | Uzp2 => permuted(&|index| 2 * index + part),
            Trn1 | Trn2 => permuted(&|index| index % 2 * count + index / 2 * 2 + part),
            Ext => {
                let first = at.inst.immediate(2).unwrap_or(0) as usize;
                let bytes = self.repacked(&both, 8, false);
                self.repacked(&bytes[first..][..bytes.len() / 2], at.to.width(), false)
            }
            _ => {
                let (indices, tables) = args.split_last().expect("there are indices");
                let table = tables[usize::from(op == Tbx)..].concat();
                let byte = |(lane, index): (usize, &Sym)| {
                    let outside = if op == Tbx { args[0][lane] } else { Sym::plain(self.g.word(8, 0)) };
                    self.poisoned(self.looked_up(&table, index.bits, outside), index.poison)
                };
                indices.iter().enumerate().map(byte).collect()
            }
        }
    }
}
