//! Rewrites that only move bits. They let packed lanes, as machine code and bitcasts make them, come apart again.

use crate::{Graph, Prim, Term};

/// A chain of parts is followed this far.
const MOST_PARTS: usize = 16;

impl Graph {
    /// The parts that `term` joins, the lowest first, each with its position.
    fn parts(&self, term: Term) -> Vec<(u32, Term)> {
        let (mut parts, mut pending) = (Vec::new(), vec![(0, term)]);
        while let Some((low, term)) = pending.pop() {
            match self.operands(term, Prim::Concat).filter(|_| parts.len() + pending.len() < MOST_PARTS) {
                Some([upper, lower, _]) => pending.extend([(low + self.width(lower), upper), (low, lower)]),
                None => parts.push((low, term)),
            }
        }
        parts
    }

    /// The or, xor or sum of two terms of which, at each bit, one is a constant zero.
    pub(crate) fn interlocked(&self, a: Term, b: Term) -> Option<Term> {
        self.operands(a, Prim::Concat)?;
        let mut cuts: Vec<u32> = [a, b].into_iter().flat_map(|term| self.parts(term)).map(|(low, _)| low).collect();
        cuts.push(self.width(a));
        cuts.sort_unstable();
        cuts.dedup();
        let piece = |ends: &[u32]| {
            let [x, y] = [a, b].map(|term| self.extract(term, ends[0], ends[1] - ends[0]));
            let zero = self.like(x, 0);
            if x == zero { Some(y) } else { (y == zero).then_some(x) }
        };
        Some(self.join(cuts.windows(2).map(piece).collect::<Option<Vec<_>>>()?))
    }

    /// An and with a constant that keeps or clears whole bytes.
    pub(crate) fn masked(&self, a: Term, mask: Term) -> Option<Term> {
        let (mask, width) = (self.value(mask)?, self.width(a));
        let byte = |index: u32| match mask.extract(8 * index, 8).low_word() {
            0 => Some(self.word(8, 0)),
            0xff => Some(self.extract(a, 8 * index, 8)),
            _ => None,
        };
        let bytes =
            (width.is_multiple_of(8) && width <= 128).then(|| (0..width / 8).map(byte).collect::<Option<Vec<_>>>());
        Some(self.join(bytes??))
    }

    /// Whether slices of `term` come out simpler than `term`, looking `depth` operations deep.
    fn is_packed(&self, term: Term, depth: u32) -> bool {
        let node = self.node(term);
        let all_are = |args: &[Term]| depth > 0 && args.iter().all(|arg| self.is_packed(*arg, depth - 1));
        match node.prim {
            Prim::Word(_) | Prim::Wide(_) | Prim::Concat | Prim::SignExtend => true,
            Prim::Not | Prim::And | Prim::Or | Prim::Xor => all_are(node.args()),
            Prim::Ite => all_are(&node.args()[1..]),
            _ => false,
        }
    }

    pub(crate) fn slice(&self, mut a: Term, mut low: u32, width: u32) -> Option<Term> {
        // A loop, since a packed vector is a long chain.
        let whole = a;
        while let Some([upper, lower, _]) = self.operands(a, Prim::Concat) {
            match self.width(lower) {
                split if low >= split => (a, low) = (upper, low - split),
                split if low + width <= split => a = lower,
                split => {
                    let upper = self.extract(upper, 0, low + width - split);
                    return Some(self.concat(upper, self.extract(lower, low, split - low)));
                }
            }
        }
        if a != whole {
            return Some(self.extract(a, low, width));
        }
        let node = self.node(a);
        let [p, q, r] = node.operands;
        let part = |term| self.extract(term, low, width);
        let is_packed = |term| self.is_packed(term, 4);
        match node.prim {
            Prim::Extract(first) => Some(self.extract(p, first + low, width)),
            Prim::SignExtend => {
                let low = low.min(self.width(p) - 1);
                Some(self.resize(true, self.extract(p, low, width.min(self.width(p) - low)), width))
            }
            Prim::Not => Some(self.not(part(p))),
            Prim::And | Prim::Or | Prim::Xor if self.is_constant(q) || is_packed(p) && is_packed(q) => {
                Some(self.apply(node.prim, width, &[part(p), part(q)]))
            }
            Prim::Ite if is_packed(q) && is_packed(r) => Some(self.ite(p, part(q), part(r))),
            _ => None,
        }
    }

    /// Two neighbouring parts as one, if they are pieces of the same thing.
    fn merged(&self, high: Term, low: Term, depth: u32) -> Option<Term> {
        let (upper, lower) = (self.node(high), self.node(low));
        match (upper.prim, lower.prim) {
            (Prim::Extract(top), Prim::Extract(bottom)) => {
                let adjacent = upper.operands == lower.operands && top == bottom + lower.width;
                adjacent.then(|| self.extract(upper.operands[0], bottom, upper.width + lower.width))
            }
            (Prim::Ite, Prim::Ite) if upper.operands[0] == lower.operands[0] => {
                let arm =
                    |index: usize| self.merged(upper.operands[index], lower.operands[index], depth.checked_sub(1)?);
                Some(self.ite(upper.operands[0], arm(1)?, arm(2)?))
            }
            _ => (self.is_constant(high) && self.is_constant(low)).then(|| self.concat(high, low)),
        }
    }

    pub(crate) fn joined(&self, high: Term, low: Term) -> Option<Term> {
        let merged = |high, low| self.merged(high, low, 8);
        merged(high, low).or_else(|| {
            let [middle, rest, _] = self.operands(low, Prim::Concat)?;
            Some(self.concat(merged(high, middle)?, rest))
        })
    }
}
