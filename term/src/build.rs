//! Short names for building terms.

use crate::{Graph, Prim, Term};
use laneproof_ir::Bits;

macro_rules! binary {
    ($($name:ident $prim:ident),*) => {
        $(pub fn $name(&self, a: Term, b: Term) -> Term {
            debug_assert_eq!(self.width(a), self.width(b));
            let width = if matches!(Prim::$prim, Prim::Eq | Prim::Ult | Prim::Slt) { 1 } else { self.width(a) };
            self.apply(Prim::$prim, width, &[a, b])
        })*
    };
}

impl Graph {
    binary!(and And, or Or, xor Xor, add Add, sub Sub, mul Mul, udiv UDiv, urem URem, sdiv SDiv, srem SRem);
    binary!(shl Shl, lshr LShr, ashr AShr, eq Eq, ult Ult, slt Slt);

    pub fn truth(&self, value: bool) -> Term {
        if value { Term::TRUE } else { Term::FALSE }
    }

    /// The constant `value`, sign-extended to the width of `term`.
    pub fn like(&self, term: Term, value: i64) -> Term {
        self.constant(&Bits::signed(self.width(term), value))
    }

    pub fn sign_bit(&self, width: u32) -> Term {
        self.constant(&Bits::sign_bit(width))
    }

    pub fn not(&self, a: Term) -> Term {
        self.apply(Prim::Not, self.width(a), &[a])
    }

    pub fn neg(&self, a: Term) -> Term {
        self.sub(self.like(a, 0), a)
    }

    pub fn ne(&self, a: Term, b: Term) -> Term {
        self.not(self.eq(a, b))
    }

    pub fn ule(&self, a: Term, b: Term) -> Term {
        self.not(self.ult(b, a))
    }

    pub fn less(&self, signed: bool, a: Term, b: Term) -> Term {
        if signed { self.slt(a, b) } else { self.ult(a, b) }
    }

    /// Whether `a`, unsigned, is less than `bound`, which may be too large for its width.
    pub fn below(&self, a: Term, bound: u64) -> Term {
        let fits = Bits::new(self.width(a), bound).low_word() == bound;
        if fits { self.ult(a, self.word(self.width(a), bound)) } else { Term::TRUE }
    }

    /// Whether `a`, unsigned, is `value`, which may be too large for its width.
    pub fn equals(&self, a: Term, value: u64) -> Term {
        let fits = Bits::new(self.width(a), value).low_word() == value;
        if fits { self.eq(a, self.word(self.width(a), value)) } else { Term::FALSE }
    }

    pub fn is_zero(&self, a: Term) -> Term {
        self.equals(a, 0)
    }

    pub fn and_not(&self, a: Term, b: Term) -> Term {
        self.and(a, self.not(b))
    }

    pub fn any(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::FALSE, |any, term| self.or(any, term))
    }

    pub fn all(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::TRUE, |all, term| self.and(all, term))
    }

    pub fn ite(&self, condition: Term, a: Term, b: Term) -> Term {
        debug_assert_eq!((self.width(condition), self.width(a)), (1, self.width(b)));
        self.apply(Prim::Ite, self.width(a), &[condition, a, b])
    }

    pub fn extract(&self, a: Term, low: u32, width: u32) -> Term {
        debug_assert!(width > 0 && low + width <= self.width(a));
        if width == self.width(a) { a } else { self.apply(Prim::Extract(low), width, &[a]) }
    }

    pub fn bit(&self, a: Term, index: u32) -> Term {
        self.extract(a, index, 1)
    }

    pub fn sign(&self, a: Term) -> Term {
        self.bit(a, self.width(a) - 1)
    }

    pub fn concat(&self, high: Term, low: Term) -> Term {
        self.apply(Prim::Concat, self.width(high) + self.width(low), &[high, low])
    }

    /// Joins one or more parts, the least significant first.
    pub fn join(&self, parts: impl IntoIterator<Item = Term>) -> Term {
        parts.into_iter().reduce(|low, high| self.concat(high, low)).expect("there is at least one part")
    }

    /// Truncates or extends.
    pub fn resize(&self, signed: bool, a: Term, width: u32) -> Term {
        match width.checked_sub(self.width(a)) {
            None | Some(0) => self.extract(a, 0, width),
            Some(_) if signed => self.apply(Prim::SignExtend, width, &[a]),
            Some(extra) => self.concat(self.word(extra, 0), a),
        }
    }

    pub fn min(&self, signed: bool, a: Term, b: Term) -> Term {
        let (a, b) = self.in_order(a, b);
        self.ite(self.less(signed, a, b), a, b)
    }

    pub fn max(&self, signed: bool, a: Term, b: Term) -> Term {
        let (a, b) = self.in_order(a, b);
        self.ite(self.less(signed, a, b), b, a)
    }

    fn in_order(&self, a: Term, b: Term) -> (Term, Term) {
        if self.simplifies && self.rank(a) > self.rank(b) { (b, a) } else { (a, b) }
    }

    pub fn leading_zeros(&self, a: Term) -> Term {
        let width = self.width(a);
        let count = |zeros: u32| self.word(width, zeros.into());
        (0..width).fold(count(width), |lower, index| self.ite(self.bit(a, index), count(width - 1 - index), lower))
    }

    /// The bits of `a` in groups of `group`, in the opposite order.
    pub fn reversed(&self, a: Term, group: u32) -> Term {
        self.join((0..self.width(a) / group).rev().map(|index| self.extract(a, index * group, group)))
    }
}
