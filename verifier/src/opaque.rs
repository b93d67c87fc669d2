//! Weakens a formula by leaving arithmetic opaque: equal operands give equal results, and little else is known.

use crate::prepare::Applications;
use laneproof_ir::Format;
use laneproof_term::{FloatOp, Graph, Prim, Rewrites, Role, Roles, Rounding, Term};

/// Congruence is stated for this many opaque terms of one kind; leaving it out only weakens a formula.
const MOST_CONGRUENT: usize = 48;

const LIMB: u32 = 32;

type Kind = (FloatOp, Format, Rounding);

pub struct Weakened {
    /// It is satisfiable if the original is.
    pub formula: Term,
    /// Where this holds, no opaque result is used, so that the formula means what the original does.
    pub is_exact: Term,
    /// Each operation that was left opaque, with the terms that stand for its operands and its result.
    pub replaced: Vec<(Prim, Vec<Term>, Term)>,
}

/// A formula that is satisfiable if `formula` is, with multiplies, divides and FP arithmetic left opaque. Conversions,
/// which cost a solver far less than arithmetic, stay exact unless `all`.
pub fn weakened(g: &Graph, formula: Term, all: bool) -> Weakened {
    let terms = g.walk(&[formula], |_| true);
    let multiplies = |width| terms.iter().any(|term| g.node(*term).prim == Prim::Mul && g.width(*term) == width);
    let (inner, whole, exact) = Default::default();
    let mut numbers = Numbers { g, inner, whole, exact, in_limbs: multiplies(LIMB) && multiplies(2 * LIMB) };
    let mut replaced = Vec::new();
    let formula = g.rewrite(formula, Roles::ALL, &mut Rewrites::default(), |_, node, args| {
        let result = match node.prim {
            _ if args.iter().all(|arg| g.is_constant(*arg)) => return None,
            Prim::Mul | Prim::UDiv | Prim::URem | Prim::SDiv | Prim::SRem if node.width > 8 => {
                numbers.integer(node.prim, args)
            }
            Prim::Float(op, format, rounding) if all || !converts(op) => numbers.float((op, format, rounding), args),
            _ => return None,
        };
        replaced.push((node.prim, args.to_vec(), result));
        Some(result)
    });
    Weakened { formula, is_exact: g.all(numbers.exact), replaced }
}

pub fn converts(op: FloatOp) -> bool {
    matches!(op, FloatOp::Convert(_) | FloatOp::FromSigned | FloatOp::FromUnsigned | FloatOp::ToIntegral)
}

struct Numbers<'g> {
    g: &'g Graph,
    /// The opaque results.
    inner: Applications,
    /// The results with their exact cases. That these are congruent too follows, but is slow for a solver to see.
    whole: Applications,
    exact: Vec<Term>,
    /// Whether products are made of those of limbs, as a machine with narrow registers makes them.
    in_limbs: bool,
}

/// Conditions, each with the result if it is the first that holds.
type Cases = Vec<(Term, Term)>;

impl Numbers<'_> {
    fn first_of(&mut self, cases: &[(Term, Term)], otherwise: Term, unused: Term) -> Term {
        let g = self.g;
        self.exact.push(g.or(unused, g.any(cases.iter().map(|(when, _)| *when))));
        cases.iter().rev().fold(otherwise, |later, (when, then)| g.ite(*when, *then, later))
    }

    fn integer(&mut self, prim: Prim, args: &[Term]) -> Term {
        let (g, width) = (self.g, self.g.width(args[0]));
        self.exact.push(Term::FALSE);
        if let (Prim::SDiv | Prim::SRem, &[a, b]) = (prim, args) {
            let negated = |when, term| g.ite(when, g.neg(term), term);
            let (unsigned, sign) =
                if prim == Prim::SDiv { (Prim::UDiv, g.xor(g.sign(a), g.sign(b))) } else { (Prim::URem, g.sign(a)) };
            return negated(sign, self.integer(unsigned, &[a, b].map(|term| negated(g.sign(term), term))));
        }
        if prim != Prim::Mul || !self.in_limbs || ![LIMB, 2 * LIMB].contains(&width) {
            return self.inner.stand_in(g, prim, width, args, MOST_CONGRUENT);
        }
        let mut product = |ours: u32, theirs: u32| {
            let limbs = [g.extract(args[0], ours, LIMB), g.extract(args[1], theirs, LIMB)];
            match limbs.map(|limb| g.value(limb).filter(|bits| bits.low_word() <= 1)) {
                [None, None] => self.inner.stand_in(g, prim, 2 * LIMB, &limbs, MOST_CONGRUENT),
                _ => g.mul(g.resize(false, limbs[0], 2 * LIMB), g.resize(false, limbs[1], 2 * LIMB)),
            }
        };
        let (lowest, low) = (product(0, 0), |term| g.extract(term, 0, LIMB));
        if width == LIMB {
            return low(lowest);
        }
        let crossed = g.add(low(product(0, LIMB)), low(product(LIMB, 0)));
        g.concat(g.add(g.extract(lowest, LIMB, LIMB), crossed), low(lowest))
    }

    fn float(&mut self, kind: Kind, args: &[Term]) -> Term {
        let (g, (op, format, rounding)) = (self.g, kind);
        let is_nan = g.gives_nan(op, format, args);
        let (cases, otherwise) = self.number(kind, args);
        let number = self.first_of(&cases, otherwise, is_nan);
        let result = g.ite(is_nan, g.word(format.width(), format.quiet_nan()), number);
        self.whole.congruent(g, Prim::Float(op, format, rounding), result, args, MOST_CONGRUENT)
    }

    /// Any number.
    fn unknown(&mut self, (op, format, rounding): Kind, args: &[Term]) -> Term {
        let g = self.g;
        let value = self.inner.stand_in(g, Prim::Float(op, format, rounding), format.width(), args, MOST_CONGRUENT);
        g.ite(g.is_nan(format, value), g.like(value, 0), value)
    }

    /// A result that is no NaN. Signs, zeros and infinities need no arithmetic, so they stay exact.
    fn number(&mut self, kind: Kind, args: &[Term]) -> (Cases, Term) {
        let (g, (op, format, rounding)) = (self.g, kind);
        let (zero, infinity) = (g.word(format.width(), 0), g.word(format.width(), format.infinity()));
        let (is_zero, is_infinite) = (|term| g.is_float_zero(format, term), |term| g.is_infinite(format, term));
        let signed = |sign, (cases, otherwise): (Cases, Term)| {
            let cases = cases.into_iter().map(|(when, then)| (when, g.with_sign(sign, then)));
            (cases.collect(), g.with_sign(sign, otherwise))
        };
        match (op, args) {
            (FloatOp::Convert(_) | FloatOp::ToIntegral | FloatOp::Sqrt | FloatOp::Scale, &[a, ref rest @ ..]) => {
                let from = if let FloatOp::Convert(from) = op { from } else { format };
                let cases = vec![(g.is_float_zero(from, a), zero), (g.is_infinite(from, a), infinity)];
                let is_symmetric = !matches!(rounding, Rounding::Up | Rounding::Down);
                let size = self.unknown(kind, &[&[if is_symmetric { g.absolute(a) } else { a }], rest].concat());
                signed(g.sign(a), (cases, size))
            }
            _ if matches!(rounding, Rounding::Up | Rounding::Down) => (Vec::new(), self.unknown(kind, args)),
            (FloatOp::Add, &[a, b]) if a == b => {
                self.number((FloatOp::Mul, format, rounding), &[a, g.float_constant(format, 2.0)])
            }
            (FloatOp::Add, &[a, b]) => {
                let keeps = |kept, other| (g.or(is_infinite(kept), g.and_not(is_zero(other), is_zero(kept))), kept);
                let cancels = (g.eq(a, g.negated(b)), zero);
                // The sum has the sign of the larger operand, and negating both negates it.
                let is_larger = g.ult(g.magnitude(b), g.magnitude(a));
                let (large, small) = (g.ite(is_larger, a, b), g.ite(is_larger, b, a));
                let size = self.unknown(kind, &[g.absolute(large), g.with_sign(g.xor(g.sign(a), g.sign(b)), small)]);
                let sum = g.with_sign(g.sign(large), g.ite(is_zero(size), g.like(size, 1), size));
                (vec![cancels, (g.and(is_zero(a), is_zero(b)), a), keeps(a, b), keeps(b, a)], sum)
            }
            (FloatOp::Mul | FloatOp::Div, &[a, b]) => {
                let (x, y, one) = (g.absolute(a), g.absolute(b), g.float_constant(format, 1.0));
                let (vanishes, overflows, special) = match op {
                    FloatOp::Mul => (is_zero(y), is_infinite(y), (g.eq(x, one), y)),
                    _ => (is_infinite(y), is_zero(y), (g.eq(x, y), one)),
                };
                let cases = vec![
                    (g.or(is_zero(x), vanishes), zero),
                    (g.or(is_infinite(x), overflows), infinity),
                    (g.eq(y, one), x),
                    special,
                ];
                signed(g.xor(g.sign(a), g.sign(b)), (cases, self.unknown(kind, &[x, y])))
            }
            (FloatOp::Fma, &[a, b, c]) => {
                let (sign, vanishes) = (g.xor(g.sign(a), g.sign(b)), g.or(is_zero(a), is_zero(b)));
                let cases = vec![
                    (is_infinite(c), c),
                    (g.or(is_infinite(a), is_infinite(b)), g.with_sign(sign, infinity)),
                    (g.and(vanishes, is_zero(c)), g.with_sign(g.and(sign, g.sign(c)), zero)),
                    (vanishes, c),
                ];
                // Negating the product and the addend negates the result, but for a zero.
                let addend = g.with_sign(g.xor(sign, g.sign(c)), c);
                let size = self.unknown(kind, &[g.absolute(a), g.absolute(b), addend]);
                (cases, g.with_sign(g.ite(is_zero(size), g.fresh(Role::Input, 1), g.xor(sign, g.sign(size))), size))
            }
            _ => (Vec::new(), self.unknown(kind, args)),
        }
    }
}
