//! Floats that are extensions of narrower ones, and arithmetic on them that the narrower format does as well.

use crate::{FloatOp, Graph, Prim, Rounding, Term};
use laneproof_ir::Format;

/// How far an extension is looked for. Nothing is remembered, so each level may double the work.
const NARROWING_DEPTH: u32 = 5;

fn holds_all_of(wide: Format, narrow: Format) -> bool {
    wide.fraction_bits() >= narrow.fraction_bits() && wide.exponent_bits() >= narrow.exponent_bits()
}

impl Graph {
    /// The narrower float that `a` is an extension of, with its format.
    pub(crate) fn unextended(&self, format: Format, a: Term) -> Option<(Format, Term)> {
        self.unextended_within(format, a, if self.simplifies { NARROWING_DEPTH } else { 0 })
    }

    fn unextended_within(&self, format: Format, a: Term, depth: u32) -> Option<(Format, Term)> {
        let (node, inner) = (self.node(a), |term| self.unextended_within(format, term, depth - 1));
        match (node.prim, node.args()) {
            _ if depth == 0 => None,
            (Prim::Float(FloatOp::Convert(from), own, _), &[narrow]) if own == format && holds_all_of(format, from) => {
                Some((from, narrow))
            }
            (Prim::Ite, &[condition, x, y]) => {
                let ((from, x), (other, y)) = inner(x).zip(inner(y))?;
                (from == other).then(|| (from, self.ite(condition, x, y)))
            }
            (_, &[x, _]) if self.under_sign(a).is_some() => {
                inner(x).map(|(from, narrow)| (from, self.signed_like(a, narrow)))
            }
            _ => None,
        }
    }

    /// `other` with the change of sign that `a` makes.
    fn signed_like(&self, a: Term, other: Term) -> Term {
        match self.node(a).prim {
            Prim::Xor => self.negated(other),
            Prim::And => self.absolute(other),
            _ => self.negated(self.absolute(other)),
        }
    }

    /// Both in the narrower format that holds them, if there plainly is one. They then compare as they do here.
    pub(crate) fn narrowed_together(&self, format: Format, a: Term, b: Term) -> (Term, Term) {
        let in_format = |(to, _)| Some((self.exactly_in(format, to, a)?, self.exactly_in(format, to, b)?));
        [a, b].into_iter().find_map(|term| self.unextended(format, term).and_then(in_format)).unwrap_or((a, b))
    }

    /// `a` in the narrower format `to`, if it is plainly a value of that.
    fn exactly_in(&self, format: Format, to: Format, a: Term) -> Option<Term> {
        if let Some(value) = self.as_word(a).map(|bits| format.widen(bits)) {
            return (to.widen(to.round(value)) == value).then(|| self.float_constant(to, value));
        }
        match self.unextended(format, a)? {
            (from, inner) if from == to => Some(inner),
            (from, inner) => holds_all_of(to, from)
                .then(|| self.arithmetic(FloatOp::Convert(from), to, Rounding::NearestEven, &[inner])),
        }
    }

    /// The same in the narrowest format that gives the same result.
    pub(crate) fn narrower(&self, op: FloatOp, format: Format, rounding: Rounding, a: Term) -> Option<Term> {
        let from = match op {
            FloatOp::ToIntegral => {
                let (from, inner) = self.unextended(format, a)?;
                let integral = self.arithmetic(op, from, rounding, &[inner]);
                return Some(self.arithmetic(FloatOp::Convert(from), format, Rounding::NearestEven, &[integral]));
            }
            FloatOp::Convert(from) => from,
            _ => return None,
        };
        let (node, converted) = (self.node(a), |term| self.arithmetic(op, format, rounding, &[term]));
        match (self.unextended(from, a), node.prim) {
            (None, _) if rounding == Rounding::NearestEven && self.under_sign(a).is_some() => {
                Some(self.signed_like(a, converted(node.args()[0])))
            }
            (Some((first, inner)), _) if first == format => Some(inner),
            (Some((first, inner)), _) => Some(self.arithmetic(FloatOp::Convert(first), format, rounding, &[inner])),
            // With twice the bits and two more, and a wider range, rounding twice is rounding once.
            (
                None,
                Prim::Float(
                    inner @ (FloatOp::Add | FloatOp::Mul | FloatOp::Div | FloatOp::Sqrt | FloatOp::Rem),
                    own,
                    first,
                ),
            ) if (own, first, rounding) == (from, Rounding::NearestEven, Rounding::NearestEven)
                && from.fraction_bits() >= 2 * format.fraction_bits() + 3
                && from.exponent_bits() >= format.exponent_bits() + 2 =>
            {
                let args: Option<Vec<Term>> =
                    node.args().iter().map(|arg| self.exactly_in(from, format, *arg)).collect();
                Some(self.arithmetic(inner, format, rounding, &args?))
            }
            _ => None,
        }
    }
}
