//! Rewrites that make equal terms the same term. Each holds for all values, and a property test checks them.

use crate::{Graph, Prim, Term};
use laneproof_ir::Bits;

impl Graph {
    /// The operands of `term`, if it applies `prim`.
    pub fn operands(&self, term: Term, prim: Prim) -> Option<[Term; 3]> {
        let node = self.node(term);
        (node.prim == prim).then_some(node.operands)
    }

    /// `term` as `prim` of something and a constant.
    fn with_constant(&self, term: Term, prim: Prim) -> Option<(Term, Term)> {
        self.operands(term, prim).filter(|[_, b, _]| self.is_constant(*b)).map(|[a, b, _]| (a, b))
    }

    /// `term` as a base and a constant offset.
    pub fn offset_from_base(&self, term: Term) -> (Term, Term) {
        self.with_constant(term, Prim::Add).unwrap_or((term, self.like(term, 0)))
    }

    fn are_opposite(&self, a: Term, b: Term) -> bool {
        [(a, b), (b, a)].iter().any(|(a, b)| self.operands(*a, Prim::Not).is_some_and(|[inner, ..]| inner == *b))
    }

    /// What a constant operand decides on its own. This much is evaluation, so it is never switched off.
    pub(crate) fn decided(&self, prim: Prim, width: u32, [a, b, c]: [Term; 3]) -> Option<Term> {
        match (prim, a, b) {
            (Prim::Ite | Prim::WithNan(_) | Prim::Choice, Term::TRUE, _) => Some(b),
            (Prim::Ite | Prim::WithNan(_) | Prim::Choice, Term::FALSE, _) => Some(c),
            _ if width > 1 => None,
            (Prim::And, Term::TRUE, other) | (Prim::And, other, Term::TRUE) => Some(other),
            (Prim::Or, Term::FALSE, other) | (Prim::Or, other, Term::FALSE) => Some(other),
            (Prim::And, Term::FALSE, _) | (Prim::And, _, Term::FALSE) => Some(Term::FALSE),
            (Prim::Or, Term::TRUE, _) | (Prim::Or, _, Term::TRUE) => Some(Term::TRUE),
            _ => None,
        }
    }

    pub(crate) fn simplified(&self, prim: Prim, width: u32, [a, b, c]: [Term; 3]) -> Option<Term> {
        match prim {
            Prim::Not => self.operands(a, Prim::Not).map(|[inner, ..]| inner),
            Prim::And => self.logic(prim, a, b).or_else(|| self.masked(a, b)),
            Prim::Or => self.logic(prim, a, b).or_else(|| self.interlocked(a, b)),
            Prim::Xor => self.exclusive(a, b).or_else(|| self.interlocked(a, b)),
            Prim::Add | Prim::Sub if width == 1 => Some(self.xor(a, b)),
            Prim::Mul if width == 1 => Some(self.and(a, b)),
            Prim::Add => self.sum(prim, a, b).or_else(|| self.interlocked(a, b)),
            Prim::Sub => self.sum(prim, a, b),
            Prim::Mul | Prim::UDiv | Prim::URem | Prim::SDiv => self.scaled(prim, a, &self.value(b)?),
            Prim::Shl | Prim::LShr | Prim::AShr => self.shifted(prim, a, self.value(b)?.saturated()),
            Prim::Eq => self.equality(a, b),
            Prim::Ult | Prim::Slt => self.order(prim == Prim::Slt, a, b),
            Prim::Ite => self.choice(a, b, c),
            Prim::Choice if b == c || self.var(b).is_none() || self.var(c).is_none() => Some(self.ite(a, b, c)),
            Prim::Extract(low) => self.slice(a, low, width),
            Prim::Concat => self.joined(a, b),
            Prim::SignExtend => self.operands(a, prim).map(|[inner, ..]| self.resize(true, inner, width)),
            _ => None,
        }
    }

    fn logic(&self, prim: Prim, a: Term, b: Term) -> Option<Term> {
        let (is_and, dual) = if prim == Prim::And { (true, Prim::Or) } else { (false, Prim::And) };
        let absorbing = || self.like(a, if is_and { 0 } else { -1 });
        if a == b {
            return Some(a);
        }
        if self.are_opposite(a, b) {
            return Some(absorbing());
        }
        if let Some(mask) = self.value(b) {
            if mask.is_zero() || mask.is_ones() {
                return Some(if mask.is_zero() == is_and { b } else { a });
            }
            let (inner, first) = self.with_constant(a, prim)?;
            return Some(self.apply(prim, mask.width(), &[inner, self.apply(prim, mask.width(), &[first, b])]));
        }
        let holds = |outer, prim, inner| self.operands(outer, prim).is_some_and(|[x, y, _]| x == inner || y == inner);
        [(a, b), (b, a)].into_iter().find_map(|(outer, inner)| {
            if holds(outer, prim, inner) { Some(outer) } else { holds(outer, dual, inner).then_some(inner) }
        })
    }

    fn exclusive(&self, a: Term, b: Term) -> Option<Term> {
        if a == b {
            return Some(self.like(a, 0));
        }
        for (one, other) in [(a, b), (b, a)] {
            if let Some([inner, ..]) = self.operands(one, Prim::Not) {
                return Some(self.not(self.xor(inner, other)));
            }
            match self.operands(one, Prim::Xor) {
                Some([x, y, _]) if x == other || y == other => return Some(if x == other { y } else { x }),
                _ => {}
            }
        }
        match self.value(b)? {
            mask if mask.is_zero() => Some(a),
            mask if mask.is_ones() => Some(self.not(a)),
            _ => self.with_constant(a, Prim::Xor).map(|(inner, first)| self.xor(inner, self.xor(first, b))),
        }
    }

    /// Keeps the constant part of a sum outermost.
    fn sum(&self, prim: Prim, a: Term, b: Term) -> Option<Term> {
        let apply = |x, y| self.apply(prim, self.width(a), &[x, y]);
        let ((x, first), (y, second)) = (self.offset_from_base(a), self.offset_from_base(b));
        if let Some(offset) = self.value(b) {
            return match prim {
                _ if offset.is_zero() => Some(a),
                Prim::Sub => Some(self.add(a, self.constant(&offset.neg()))),
                _ => (x != a).then(|| self.add(x, self.add(first, b))),
            };
        }
        if !self.is_constant(a) && (x != a || y != b) {
            return Some(self.add(apply(x, y), apply(first, second)));
        }
        match (prim, self.operands(a, Prim::Add)) {
            (Prim::Sub, _) if a == b => Some(self.like(a, 0)),
            (Prim::Sub, Some([x, y, _])) if x == b || y == b => Some(if x == b { y } else { x }),
            (Prim::Add, _) if a == b => Some(self.shl(a, self.like(a, 1))),
            _ => None,
        }
    }

    fn scaled(&self, prim: Prim, a: Term, factor: &Bits) -> Option<Term> {
        let width = factor.width();
        match (prim, factor.exact_log2()) {
            (Prim::Mul, _) if factor.is_zero() => Some(self.like(a, 0)),
            (Prim::Mul, Some(log)) => self.shifted(Prim::Shl, a, log.into()),
            (Prim::Mul, _) if factor.is_ones() => Some(self.neg(a)),
            (Prim::Mul, _) => {
                let (inner, first) = self.with_constant(a, prim)?;
                Some(self.mul(inner, self.mul(first, self.constant(factor))))
            }
            (Prim::UDiv, Some(log)) => self.shifted(Prim::LShr, a, log.into()),
            (Prim::URem, Some(_)) => Some(self.and(a, self.constant(&factor.sub(&Bits::new(width, 1))))),
            (Prim::SDiv, Some(0)) => Some(a),
            _ => None,
        }
    }

    fn shifted(&self, prim: Prim, a: Term, amount: u64) -> Option<Term> {
        let width = self.width(a);
        let amount = amount.min(u64::from(width - u32::from(prim == Prim::AShr))) as u32;
        Some(match prim {
            _ if amount == 0 => a,
            _ if amount == width => self.like(a, 0),
            Prim::Shl => self.concat(self.extract(a, 0, width - amount), self.word(amount, 0)),
            _ => self.resize(prim == Prim::AShr, self.extract(a, amount, width - amount), width),
        })
    }

    fn equality(&self, a: Term, b: Term) -> Option<Term> {
        if a == b {
            return Some(Term::TRUE);
        }
        if self.width(a) == 1 {
            return Some(self.not(self.xor(a, b)));
        }
        let ((x, first), (y, second)) = (self.offset_from_base(a), self.offset_from_base(b));
        if x == y {
            return Some(self.eq(first, second));
        }
        if !self.is_constant(b) {
            // Every test of whether two runs of bytes meet then shares one subtraction.
            let distance = self.sub(second, first);
            return match (x, y) == (a, b) {
                true => None,
                false if first == second => Some(self.eq(x, y)),
                false if self.rank(x) < self.rank(y) => Some(self.eq(self.sub(x, y), distance)),
                false => Some(self.eq(self.sub(y, x), self.neg(distance))),
            };
        }
        if x != a {
            return Some(self.eq(x, self.sub(b, first)));
        }
        let node = self.node(a);
        let [p, q, r] = node.operands;
        match node.prim {
            Prim::Ite if self.is_constant(q) && self.is_constant(r) => Some(self.ite(p, self.eq(q, b), self.eq(r, b))),
            Prim::Concat if self.is_constant(p) || self.is_constant(q) => {
                let (high, low) = (self.extract(b, self.width(q), self.width(p)), self.extract(b, 0, self.width(q)));
                Some(self.and(self.eq(p, high), self.eq(q, low)))
            }
            _ => None,
        }
    }

    fn order(&self, signed: bool, a: Term, b: Term) -> Option<Term> {
        let width = self.width(a);
        let least = if signed { Bits::sign_bit(width) } else { Bits::zero(width) };
        match (self.value(a), self.value(b)) {
            _ if a == b => Some(Term::FALSE),
            (_, Some(bound)) if bound == least => Some(Term::FALSE),
            (_, Some(bound)) if signed && bound.is_zero() => Some(self.sign(a)),
            (Some(bound), _) if bound == least.not() => Some(Term::FALSE),
            // A constant bound goes to the right, so that `x > 3` and `x >= 4` meet.
            (Some(_), _) => Some(self.not(self.less(signed, b, self.add(a, self.word(width, 1))))),
            _ => None,
        }
    }

    fn choice(&self, condition: Term, a: Term, b: Term) -> Option<Term> {
        if a == b {
            return Some(a);
        }
        if let Some([inner, ..]) = self.operands(condition, Prim::Not) {
            return Some(self.ite(inner, b, a));
        }
        if self.operands(condition, Prim::Eq).is_some_and(|[x, y, _]| (x, y) == (a, b) || (y, x) == (a, b)) {
            return Some(b);
        }
        let tests_it = |arm| self.operands(arm, Prim::Ite).filter(|[inner, ..]| *inner == condition);
        match (a, b, tests_it(a), tests_it(b)) {
            (_, _, Some([_, a, _]), _) => Some(self.ite(condition, a, b)),
            (_, _, _, Some([_, _, b])) => Some(self.ite(condition, a, b)),
            (Term::TRUE, ..) => Some(self.or(condition, b)),
            (Term::FALSE, ..) => Some(self.and_not(b, condition)),
            (_, Term::TRUE, ..) => Some(self.or(self.not(condition), a)),
            (_, Term::FALSE, ..) => Some(self.and(condition, a)),
            _ => None,
        }
    }
}
