//! The signs of zeros. Where one makes no difference, the choice that `nsz` made of it is left out.

use crate::float::DEPTH;
use crate::store::Question;
use crate::{FloatOp, Graph, Prim, Rounding, Term};
use laneproof_ir::Format;

impl Graph {
    /// `a`, but with that sign if it is a zero.
    pub fn with_zero_sign(&self, format: Format, a: Term, sign: impl FnOnce() -> Term) -> Term {
        let a = self.up_to_zero_sign(format, a);
        let a = match self.operands(a, Prim::WithNan(format)) {
            _ if !self.simplifies => a,
            Some([is_nan, nan, sum]) => {
                self.apply(Prim::WithNan(format), format.width(), &[is_nan, nan, self.plainer_sum(format, sum)])
            }
            None => self.plainer_sum(format, a),
        };
        match self.is_float_zero(format, a) {
            Term::FALSE => a,
            is_zero => self.ite(is_zero, self.with_sign(sign(), self.like(a, 0)), a),
        }
    }

    /// The same number, or the other zero. A sum loses a zero operand, and the negation of both operands.
    fn plainer_sum(&self, format: Format, a: Term) -> Term {
        let Some([x, y, _]) = self.operands(a, Prim::Float(FloatOp::Add, format, Rounding::NearestEven)) else {
            return a;
        };
        match (self.under_negation(x), self.under_negation(y)) {
            _ if self.as_word(y) == Some(0) => x,
            (Some(x), Some(y)) => self.negated(self.arithmetic(FloatOp::Add, format, Rounding::NearestEven, &[x, y])),
            _ => a,
        }
    }

    /// The same float, except that it may be the other zero. This keeps `nsz` out of what does not show it.
    pub fn up_to_zero_sign(&self, format: Format, a: Term) -> Term {
        if self.simplifies { self.up_to_zero_sign_within(format, a, DEPTH) } else { a }
    }

    fn up_to_zero_sign_within(&self, format: Format, a: Term, depth: u32) -> Term {
        let (node, inner) = (self.node(a), |term| self.up_to_zero_sign_within(format, term, depth - 1));
        let is_zero = |term| self.is_zero(self.magnitude(term)) == Term::TRUE;
        self.remembered(Question::UpToZeroSign(format), a, || match (node.prim, node.args()) {
            _ if depth == 0 => a,
            (Prim::Ite, &[condition, x, y]) if is_zero(x) && condition == self.is_float_zero(format, y) => inner(y),
            (Prim::Ite, &[condition, x, y]) => self.ite(condition, inner(x), inner(y)),
            (Prim::WithNan(own), &[is_nan, nan, number]) if own == format => {
                self.apply(node.prim, node.width, &[is_nan, nan, inner(number)])
            }
            (_, &[x, mask]) if self.under_sign(a).is_some() => self.apply(node.prim, node.width, &[inner(x), mask]),
            _ => a,
        })
    }
}
