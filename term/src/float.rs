//! Floats as bit patterns: classes, comparisons, and IEEE arithmetic.

use crate::store::Question;
use crate::{FloatOp, Graph, Prim, Rounding, Term};
use laneproof_ir::{Format, class};

/// How far the questions look through a term. They are exact at any depth; depth only makes answers simpler.
pub(crate) const DEPTH: u32 = 48;

impl Graph {
    pub(crate) fn remembered(&self, question: Question, term: Term, answer: impl FnOnce() -> Term) -> Term {
        let known = self.tables.borrow().facts.get(&(question, term)).copied();
        let answer = known.unwrap_or_else(answer);
        self.tables.borrow_mut().facts.insert((question, term), answer);
        answer
    }

    pub fn float_constant(&self, format: Format, value: f64) -> Term {
        self.word(format.width(), format.round(value))
    }

    pub fn negated(&self, a: Term) -> Term {
        self.xor(a, self.sign_bit(self.width(a)))
    }

    pub fn absolute(&self, a: Term) -> Term {
        self.and_not(a, self.sign_bit(self.width(a)))
    }

    /// All bits but the sign.
    pub fn magnitude(&self, a: Term) -> Term {
        self.extract(a, 0, self.width(a) - 1)
    }

    pub fn with_sign(&self, sign: Term, a: Term) -> Term {
        self.concat(sign, self.magnitude(a))
    }

    pub fn quieted(&self, format: Format, a: Term) -> Term {
        self.or(a, self.word(format.width(), format.quiet_bit()))
    }

    /// The operand of a term that changes only the sign bit.
    pub(crate) fn under_sign(&self, a: Term) -> Option<Term> {
        let node = self.node(a);
        let sign = self.sign_bit(node.width);
        match (node.prim, node.args()) {
            (Prim::Xor | Prim::Or, [inner, mask]) if *mask == sign => Some(*inner),
            (Prim::And, [inner, mask]) if *mask == self.not(sign) => Some(*inner),
            _ => None,
        }
    }

    /// The operand of a term that only turns the sign bit.
    pub fn under_negation(&self, a: Term) -> Option<Term> {
        self.operands(a, Prim::Xor).and(self.under_sign(a))
    }

    /// The same float, except that it may be another NaN. This keeps NaN choices out of arithmetic.
    pub fn numeric(&self, format: Format, a: Term) -> Term {
        if self.simplifies { self.numeric_within(format, a, DEPTH) } else { a }
    }

    fn numeric_within(&self, format: Format, a: Term, depth: u32) -> Term {
        let (node, inner) = (self.node(a), |term| self.numeric_within(format, term, depth - 1));
        self.remembered(Question::Numeric(format), a, || match (node.prim, node.args()) {
            _ if depth == 0 => a,
            (Prim::WithNan(own), [_, _, result]) if own == format => inner(*result),
            // Quieting a NaN changes no number.
            (Prim::Ite, [condition, x, y])
                if self.is_constant(*x)
                    && self.is_nan(format, *x) == Term::TRUE
                    && self.implies(*condition, self.is_nan(format, *y), 2) =>
            {
                inner(*y)
            }
            (Prim::Ite, [condition, x, y]) => self.ite(*condition, inner(*x), inner(*y)),
            (_, [x, mask]) if self.under_sign(a).is_some() => self.apply(node.prim, node.width, &[inner(*x), *mask]),
            _ => a,
        })
    }

    /// Whether `claim` follows from `condition` by their shapes, looking `depth` operations deep.
    fn implies(&self, condition: Term, claim: Term, depth: u32) -> bool {
        let does = |term: &Term| self.implies(*term, claim, depth - 1);
        condition == claim
            || depth > 0 && self.operands(condition, Prim::And).is_some_and(|it| it[..2].iter().any(does))
    }

    pub fn is_nan(&self, format: Format, a: Term) -> Term {
        self.is_nan_within(format, a, if self.simplifies { DEPTH } else { 0 })
    }

    fn is_nan_within(&self, format: Format, a: Term, depth: u32) -> Term {
        let (node, inner) = (self.node(a), |term| self.is_nan_within(format, term, depth - 1));
        let by_bits = || self.not(self.below(self.magnitude(a), format.infinity() + 1));
        self.remembered(Question::IsNan(format), a, || match (node.prim, node.args()) {
            _ if depth == 0 => by_bits(),
            (Prim::Float(op, own, _), args) if own == format => {
                let test = self.makes_nan(op, format, args, depth - 1);
                // An older term may be one that the operation itself reads, and a plain test is cheaper as it is.
                let is_its_own = test > a && self.operands(test, Prim::Or).is_some();
                self.tables.borrow_mut().nan_tests.extend(is_its_own.then_some((test, a)));
                test
            }
            (Prim::WithNan(own), [is_nan, ..]) if own == format => *is_nan,
            (Prim::Ite, [condition, x, y]) => self.ite(*condition, inner(*x), inner(*y)),
            _ => self.under_sign(a).map_or_else(by_bits, inner),
        })
    }

    /// The operation of which `term` says whether it gives a NaN, if that is known.
    pub(crate) fn tested_for_nan(&self, term: Term) -> Option<Term> {
        self.tables.borrow().nan_tests.get(&term).copied()
    }

    /// Whether an operation gives a NaN, without doing the arithmetic.
    pub fn gives_nan(&self, op: FloatOp, format: Format, args: &[Term]) -> Term {
        self.makes_nan(op, format, args, DEPTH)
    }

    fn makes_nan(&self, op: FloatOp, format: Format, args: &[Term], depth: u32) -> Term {
        let nan = |index: usize| self.is_nan_within(format, args[index], depth);
        let infinite = |index: usize| self.is_infinite(format, args[index]);
        let (zero, sign) =
            (|index: usize| self.is_zero(self.magnitude(args[index])), |index: usize| self.sign(args[index]));
        let zero_times_infinity = || self.or(self.and(zero(0), infinite(1)), self.and(infinite(0), zero(1)));
        match op {
            FloatOp::Add => {
                self.any([nan(0), nan(1), self.all([infinite(0), infinite(1), self.xor(sign(0), sign(1))])])
            }
            FloatOp::Mul => self.any([nan(0), nan(1), zero_times_infinity()]),
            FloatOp::Div => self.any([nan(0), nan(1), self.and(zero(0), zero(1)), self.and(infinite(0), infinite(1))]),
            FloatOp::Rem => self.any([nan(0), nan(1), infinite(0), zero(1)]),
            FloatOp::Fma => {
                let opposed = self.xor(self.xor(sign(0), sign(1)), sign(2));
                let cancels = self.all([self.or(infinite(0), infinite(1)), infinite(2), opposed]);
                self.any([nan(0), nan(1), nan(2), zero_times_infinity(), cancels])
            }
            FloatOp::Sqrt => self.or(nan(0), self.and_not(sign(0), zero(0))),
            FloatOp::ToIntegral | FloatOp::Scale => nan(0),
            FloatOp::Convert(from) => self.is_nan_within(from, args[0], depth),
            FloatOp::FromSigned | FloatOp::FromUnsigned => Term::FALSE,
        }
    }

    fn numeric_magnitude(&self, format: Format, a: Term) -> Term {
        self.magnitude(self.numeric(format, a))
    }

    pub fn is_infinite(&self, format: Format, a: Term) -> Term {
        let (format, a) = self.unextended(format, self.numeric(format, a)).unwrap_or((format, a));
        self.equals(self.numeric_magnitude(format, a), format.infinity())
    }

    pub fn is_float_zero(&self, format: Format, a: Term) -> Term {
        let (format, a) = self.unextended(format, self.numeric(format, a)).unwrap_or((format, a));
        self.is_zero(self.numeric_magnitude(format, a))
    }

    /// The float of the format `narrow` that `a` is, if it was extended from one or is such a constant.
    fn narrowed(&self, format: Format, narrow: Format, a: Term) -> Option<Term> {
        let node = self.node(a);
        match (node.prim, node.args()) {
            (Prim::Word(word), _) => {
                let half = narrow.round(format.widen(word));
                (format.round(narrow.widen(half)) == word && !format.is_nan(word))
                    .then(|| self.word(narrow.width(), half))
            }
            (Prim::Float(FloatOp::Convert(from), to, _), &[inner]) if (from, to) == (narrow, format) => Some(inner),
            (Prim::Xor, _) => Some(self.negated(self.narrowed(format, narrow, self.under_sign(a)?)?)),
            _ => None,
        }
    }

    /// The operation and its operands as halves, if `a` is a sum, product, quotient or root of halves in a float.
    fn of_halves(&self, a: Term) -> Option<(FloatOp, Vec<Term>)> {
        use FloatOp::*;
        let node = self.node(a);
        let Prim::Float(op @ (Add | Mul | Div | Sqrt), Format::Single, Rounding::NearestEven) = node.prim else {
            return None;
        };
        Some((
            op,
            node.args().iter().map(|arg| self.narrowed(Format::Single, Format::Half, *arg)).collect::<Option<_>>()?,
        ))
    }

    /// Whether `a` is a float that comes from halves, and so is zero or well above the denormals.
    pub fn is_never_tiny(&self, format: Format, a: Term) -> bool {
        let a = self.numeric(format, a);
        let a = self.under_sign(a).unwrap_or(a);
        self.simplifies
            && format == Format::Single
            && (self.narrowed(format, Format::Half, a).is_some() || self.of_halves(a).is_some())
    }

    pub fn is_denormal(&self, format: Format, a: Term) -> Term {
        if self.is_never_tiny(format, a) {
            return Term::FALSE;
        }
        self.and_not(self.below(self.numeric_magnitude(format, a), format.min_normal()), self.is_float_zero(format, a))
    }

    pub fn is_signaling(&self, format: Format, a: Term) -> Term {
        self.is_signaling_within(format, a, if self.simplifies { DEPTH } else { 0 })
    }

    fn is_signaling_within(&self, format: Format, a: Term, depth: u32) -> Term {
        let (node, inner) = (self.node(a), |term| self.is_signaling_within(format, term, depth - 1));
        let lacks_quiet_bit = |nan| self.not(self.bit_within(nan, format.fraction_bits() - 1, depth));
        let by_bits = || self.and(self.is_nan(format, a), lacks_quiet_bit(a));
        self.remembered(Question::IsSignaling(format), a, || match (node.prim, node.args()) {
            _ if depth == 0 => by_bits(),
            (Prim::WithNan(own), [is_nan, nan, _]) if own == format => self.and(*is_nan, lacks_quiet_bit(*nan)),
            _ => self.under_sign(a).map_or_else(by_bits, inner),
        })
    }

    /// One bit of `a`, taken from each arm of a choice, so that it comes out constant if it is so in all.
    fn bit_within(&self, a: Term, index: u32, depth: u32) -> Term {
        let (node, inner) = (self.node(a), |term, index| self.bit_within(term, index, depth - 1));
        self.remembered(Question::Bit(index), a, || match (node.prim, node.args()) {
            _ if depth == 0 => self.bit(a, index),
            (Prim::Ite | Prim::WithNan(_), &[condition, x, y]) => self.ite(condition, inner(x, index), inner(y, index)),
            (Prim::Concat, &[_, low]) if index < self.width(low) => inner(low, index),
            (Prim::Extract(low), &[whole]) => inner(whole, low + index),
            _ => self.bit(a, index),
        })
    }

    /// Whether `a` is in one of the [`class`]es of `mask`.
    pub fn is_in_class(&self, format: Format, a: Term, mask: u16) -> Term {
        let (nan, signaling) = (self.is_nan(format, a), self.is_signaling(format, a));
        let (zero, denormal) = (self.is_float_zero(format, a), self.is_denormal(format, a));
        let infinite = self.is_infinite(format, a);
        let normal = self.not(self.any([nan, zero, denormal, infinite]));
        let has = |bits: u16| self.truth(mask & bits != 0);
        let sign = self.sign(self.numeric(format, a));
        let numbers =
            [(class::ZERO, zero), (class::DENORMAL, denormal), (class::NORMAL, normal), (class::INFINITY, infinite)];
        let numbers = numbers
            .map(|(bits, is)| self.and(is, self.ite(sign, has(bits & class::NEGATIVE), has(bits & class::POSITIVE))));
        self.or(self.any(numbers), self.and(nan, self.ite(signaling, has(class::SIGNALING_NAN), has(class::QUIET_NAN))))
    }

    /// Whether `a` is below `b`, with -0 below +0. Neither may be a NaN.
    pub fn precedes(&self, format: Format, a: Term, b: Term) -> Term {
        let (a, b) = self.narrowed_together(format, self.numeric(format, a), self.numeric(format, b));
        let (x, y) = (self.magnitude(a), self.magnitude(b));
        let (negative, other_negative) = (self.sign(a), self.sign(b));
        self.ite(
            negative,
            self.or(self.not(other_negative), self.ult(y, x)),
            self.and_not(self.ult(x, y), other_negative),
        )
    }

    pub fn are_zeros(&self, format: Format, a: Term, b: Term) -> Term {
        self.and(self.is_float_zero(format, a), self.is_float_zero(format, b))
    }

    pub fn unordered(&self, format: Format, a: Term, b: Term) -> Term {
        self.or(self.is_nan(format, a), self.is_nan(format, b))
    }

    /// IEEE `<`.
    pub fn float_less(&self, format: Format, a: Term, b: Term) -> Term {
        self.and_not(self.precedes(format, a, b), self.or(self.unordered(format, a, b), self.are_zeros(format, a, b)))
    }

    /// IEEE `==`.
    pub fn float_equal(&self, format: Format, a: Term, b: Term) -> Term {
        let (x, y) = self.narrowed_together(format, self.numeric(format, a), self.numeric(format, b));
        let same = self.or(self.eq(x, y), self.are_zeros(format, a, b));
        self.and_not(same, self.unordered(format, a, b))
    }

    /// `result`, with `nan` in its place if it is a NaN. `nan` must then be one too.
    pub fn with_nan(&self, format: Format, result: Term, nan: Term) -> Term {
        self.apply(Prim::WithNan(format), format.width(), &[self.is_nan(format, result), nan, result])
    }

    /// The first of `operands` that is a NaN, quieted, or else `default`.
    pub fn first_nan(&self, format: Format, operands: &[Term], default: u64) -> Term {
        let or_later = |later, a: &Term| self.ite(self.is_nan(format, *a), self.quieted(format, *a), later);
        let nan = operands.iter().rev().fold(self.word(format.width(), default), or_later);
        if let [a] | [a, _] = operands {
            self.tables.borrow_mut().first_nans.insert(nan, ([*a, operands[operands.len() - 1]], default));
        }
        nan
    }

    /// The operands and the default of a term that [`Graph::first_nan`] made.
    pub(crate) fn as_first_nan(&self, term: Term) -> Option<([Term; 2], u64)> {
        self.tables.borrow().first_nans.get(&term).copied().filter(|(operands, _)| operands.iter().all(|it| *it < term))
    }

    /// An IEEE operation. Where the result is a NaN it may be any NaN.
    pub fn arithmetic(&self, op: FloatOp, format: Format, rounding: Rounding, args: &[Term]) -> Term {
        let simpler = if self.simplifies { self.simpler_arithmetic(op, format, rounding, args) } else { None };
        simpler.unwrap_or_else(|| self.apply(Prim::Float(op, format, rounding), format.width(), args))
    }

    /// The operation in each arm, where one condition chooses all operands and one arm has only constants.
    fn in_each_arm(&self, op: FloatOp, format: Format, rounding: Rounding, args: &[Term]) -> Option<Term> {
        let arms = |arg: &Term| match self.under_negation(*arg) {
            Some(inner) => self.operands(inner, Prim::Ite).map(|[on, x, y]| [on, self.negated(x), self.negated(y)]),
            None => self.operands(*arg, Prim::Ite),
        };
        let choices: Vec<[Term; 3]> = args.iter().map(arms).collect::<Option<_>>()?;
        let [conditions, first, second] = [0, 1, 2].map(|place| choices.iter().map(|it| it[place]).collect::<Vec<_>>());
        let is_known = [&first, &second].iter().any(|arm| arm.iter().all(|term| self.is_constant(*term)));
        let [first, second] = (args.len() > 1 && is_known && conditions.iter().all(|it| *it == conditions[0]))
            .then(|| [first, second].map(|arm| self.arithmetic(op, format, rounding, &arm)))?;
        Some(self.ite(conditions[0], first, second))
    }

    fn simpler_arithmetic(&self, op: FloatOp, format: Format, rounding: Rounding, args: &[Term]) -> Option<Term> {
        if let Some(narrower) = self.narrower(op, format, rounding, args[0]) {
            return Some(narrower);
        }
        let again = |op, a, b| self.arithmetic(op, format, rounding, &[a, b]);
        if let Some(chosen) = self.in_each_arm(op, format, rounding, args) {
            return Some(chosen);
        }
        // A float has more than twice the precision of a half, so rounding twice is rounding once.
        if (op, format, rounding) == (FloatOp::Convert(Format::Single), Format::Half, Rounding::NearestEven) {
            let wide = self.under_negation(args[0]);
            let (op, halves) = self.of_halves(wide.unwrap_or(args[0]))?;
            let narrow = self.arithmetic(op, format, rounding, &halves);
            return Some(if wide.is_some() { self.negated(narrow) } else { narrow });
        }
        let (a, b) = match (args, rounding) {
            (_, Rounding::Up | Rounding::Down | Rounding::NearestAway) => return None,
            (&[a, b, c], _) if c == self.sign_bit(format.width()) => return Some(again(FloatOp::Mul, a, b)),
            (&[a, b] | &[a, b, _], _) => (a, b),
            _ => return None,
        };
        let number = |term| self.value(term).map(|bits| format.widen(bits.low_word()));
        let is_negation = |term| match self.value(term) {
            Some(bits) => bits.is_negative(),
            None => self.under_negation(term).is_some(),
        };
        match (op, number(b)) {
            // One place for the product's sign lets it meet on whichever factor it was written.
            (FloatOp::Fma, _) if is_negation(a) || is_negation(b) => {
                let mut factors = [a, b].map(|term| if is_negation(term) { self.negated(term) } else { term });
                factors.sort_by_key(|term| self.rank(*term));
                let last = if is_negation(a) == is_negation(b) { factors[1] } else { self.negated(factors[1]) };
                Some(self.apply(Prim::Float(op, format, rounding), format.width(), &[factors[0], last, args[2]]))
            }
            (FloatOp::Add | FloatOp::Mul, None) if self.is_constant(a) => Some(again(op, b, a)),
            (FloatOp::Add, _) if b == self.sign_bit(format.width()) => Some(a),
            (FloatOp::Mul | FloatOp::Div, _) if is_negation(a) => Some(self.negated(again(op, self.negated(a), b))),
            (FloatOp::Mul | FloatOp::Div, _) if is_negation(b) => Some(self.negated(again(op, a, self.negated(b)))),
            (FloatOp::Mul, Some(1.0)) => Some(a),
            (FloatOp::Mul, Some(2.0)) => Some(again(FloatOp::Add, a, a)),
            (FloatOp::Div, Some(divisor)) if divisor.is_normal() && divisor.to_bits() << 12 == 0 => {
                let inverse = self.float_constant(format, divisor.recip());
                (number(inverse) == Some(divisor.recip())).then(|| again(FloatOp::Mul, a, inverse))
            }
            _ => None,
        }
    }
}
