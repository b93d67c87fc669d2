//! The two ways to compare arithmetic that may be reordered: on runs that need no rounding, and over the reals.

use super::Floats;
use crate::eval::Side;
use crate::stance::Stance;
use crate::world::reals::{Lack, Reals};
use laneproof_ir::{Elementary, Flags, Format, Inst, Op, class};
use laneproof_term::{FloatOp, Rounding, Term};
use std::cell::RefMut;

/// The flags that let a root or an elementary function be computed in another way.
fn frees_functions() -> Flags {
    Flags::REASSOC | Flags::AFN
}

impl<'a> Floats<'a> {
    fn reals(self) -> RefMut<'a, Reals> {
        let is_function = |inst: &Inst| matches!(inst.op, Op::Sqrt | Op::Call | Op::Row(_) | Op::Wrapped(_));
        let is_free = |inst: &Inst| is_function(inst) && !(inst.flags & frees_functions()).is_empty();
        let mut reals = self.machine.world.reals.borrow_mut();
        reals.is_precise.get_or_insert_with(|| self.machine.function.body.iter().any(is_free));
        reals
    }

    /// A run says nothing where the before side has no real value, or where either side leaves the range.
    fn standing_in(self, format: Format, exact: Result<u64, Lack>, otherwise: u64) -> Term {
        let is_new = exact == Err(Lack::Domain) && self.machine.choices.side == Side::After;
        self.excuse_unless(self.g.truth(exact.is_ok() || is_new));
        exact.iter().for_each(|exact| self.reals().keep(format, *exact));
        self.g.word(format.width(), exact.unwrap_or(otherwise))
    }

    /// Under [`Stance::OverReals`], bits that stand for the exact result of a call that may be rewritten.
    pub fn real_result(self, function: Elementary, format: Format, args: &[Term]) -> Option<Term> {
        let g = self.g;
        if self.machine.world.stance != Stance::OverReals || function == Elementary::Remainder {
            return None;
        }
        // The sign of a zero may be open.
        let known = |arg: &Term| g.as_word(*arg).or(g.as_word(g.magnitude(*arg)).filter(|size| *size == 0));
        let words: Vec<u64> = args.iter().map(known).collect::<Option<_>>()?;
        let (mut reals, call) = (self.reals(), (function, format, words.clone()));
        let is_fixed = match self.machine.choices.side {
            Side::Before => (self.flags & frees_functions()).is_empty(),
            Side::After => reals.fixed_calls.contains(&call),
        };
        let floats = &words[..function.floats()];
        floats.iter().for_each(|operand| reals.keep(format, *operand));
        if is_fixed || reals.is_precise != Some(true) {
            reals.fixed_calls.insert(call);
            return None;
        }
        let integer =
            args.get(floats.len()).and_then(|it| g.value(*it)).map(|it| it.resize_signed(32).low_word() as i32);
        let exact = reals.call(function, format, floats, integer);
        drop(reals);
        Some(self.standing_in(format, exact, format.quiet_nan()))
    }

    /// Whether this is arithmetic that the before side does with none of `flags`, on either side.
    fn is_fixed(self, flags: Flags, op: FloatOp, format: Format, args: &[Term]) -> bool {
        let (mut args, mut fixed) = (args.to_vec(), self.machine.world.fixed_arithmetic.borrow_mut());
        if matches!(op, FloatOp::Add | FloatOp::Mul | FloatOp::Fma) {
            args[..2].sort_unstable();
        }
        if self.machine.choices.side == Side::After {
            return fixed.contains(&(op, format, args));
        }
        let is_fixed = (self.flags & flags).is_empty();
        fixed.extend(is_fixed.then_some((op, format, args)));
        is_fixed
    }

    fn excuse_unless(self, condition: Term) {
        self.machine.world.excuses.borrow_mut().push(self.g.and_not(self.machine.state.is_reached(), condition));
    }

    /// Records when an operation rounds, for [`Stance::WithoutRounding`].
    pub fn note_rounding(self, op: FloatOp, format: Format, args: &[Term]) {
        let (g, world) = (self.g, self.machine.world);
        if world.stance != Stance::WithoutRounding {
            return;
        }
        // Machine code that is only run does not show which of its steps round.
        if self.is_fixed(Flags::REWRITE, op, format, args)
            && world.is_all_ir
            && !world.may_estimate
            && self.machine.options.release >= 19
        {
            return;
        }
        let [up, down] = [Rounding::Up, Rounding::Down].map(|rounding| self.computed(op, format, rounding, args));
        let is_exact =
            g.or(g.and(g.eq(up, down), g.is_in_class(format, up, class::NORMAL)), g.are_zeros(format, up, down));
        let is_estimate =
            op == FloatOp::Div && world.may_estimate && !(self.flags & (Flags::AFN | Flags::ARCP)).is_empty();
        let may_count = op != FloatOp::Sqrt && !is_estimate && self.is_exact_in_any_order(op, format, args);
        self.excuse_unless(g.and(g.truth(may_count), is_exact));
    }

    /// Whether code that is only run cannot have rounded by reordering this operation with those before it.
    fn is_exact_in_any_order(self, op: FloatOp, format: Format, args: &[Term]) -> bool {
        let is_reordered = self.flags.contains(Flags::REASSOC) && !matches!(op, FloatOp::Convert(_) | FloatOp::Scale);
        let Some(spans) = self.machine.world.reordered.as_ref().filter(|_| is_reordered) else { return true };
        let size = |arg: &Term| Some(format.widen(self.g.as_word(self.g.magnitude(*arg))?)).filter(|it| it.is_finite());
        let Some(mut sizes) = args.iter().map(size).collect::<Option<Vec<f64>>>() else { return false };
        if op == FloatOp::Fma {
            sizes.push(sizes[0] * sizes[1]);
        }
        // Factors that are far from 1 may leave the range in another order.
        if op != FloatOp::Add {
            sizes.push(1.0);
        }
        let mut spans = spans.borrow_mut();
        let span = spans.entry(format).or_default();
        sizes.into_iter().for_each(|size| span.add(size));
        span.fits(format)
    }

    /// The rounded result; under [`Stance::OverReals`], bits that stand for the exact one.
    pub fn nearest(self, op: FloatOp, format: Format, args: &[Term]) -> Term {
        let (g, world) = (self.g, self.machine.world);
        if let (Stance::OverReals, FloatOp::Convert(from), Some(bits)) = (world.stance, op, g.as_word(args[0])) {
            self.reals().keep(from, bits);
            let narrow = (from.width() > format.width()).then(|| self.reals().narrowed(from, format, bits)).flatten();
            if let Some(narrow) = narrow {
                return self.standing_in(format, narrow, 0);
            }
        }
        if world.stance != Stance::OverReals || matches!(op, FloatOp::Convert(_) | FloatOp::Scale) {
            return self.computed(op, format, Rounding::NearestEven, args);
        }
        self.by_sign(args, &|args| {
            let rounded = g.arithmetic(op, format, Rounding::NearestEven, args);
            let words: Option<Vec<u64>> = args.iter().chain([&rounded]).map(|term| g.as_word(*term)).collect();
            let (Some((&word, operands)), mut reals) = (words.as_deref().and_then(<[_]>::split_last), self.reals())
            else {
                return rounded;
            };
            operands.iter().for_each(|operand| reals.keep(format, *operand));
            if self.is_fixed(if op == FloatOp::Sqrt { frees_functions() } else { Flags::REASSOC }, op, format, args) {
                return rounded;
            }
            let exact = reals.result(op, format, operands, word);
            drop(reals);
            self.standing_in(format, exact, word)
        })
    }

    fn computed(self, op: FloatOp, format: Format, rounding: Rounding, args: &[Term]) -> Term {
        self.by_sign(args, &|args| self.g.arithmetic(op, format, rounding, args))
    }

    /// What `compute` gives. On one input, a zero of either sign, as `nsz` makes, would leave all later results open,
    /// so each sign is computed apart.
    fn by_sign(self, args: &[Term], compute: &dyn Fn(&[Term]) -> Term) -> Term {
        let g = self.g;
        let is_zero = |arg: &Term| !g.is_constant(*arg) && g.as_word(g.magnitude(*arg)) == Some(0);
        let Some(place) = self.machine.world.is_concrete().then(|| args.iter().position(is_zero)).flatten() else {
            return compute(args);
        };
        let [negative, positive] = [Term::TRUE, Term::FALSE].map(|sign| {
            let mut args = args.to_vec();
            args[place] = g.with_sign(sign, g.like(args[place], 0));
            self.by_sign(&args, compute)
        });
        match g.magnitude(negative) == g.magnitude(positive) {
            true => g.with_sign(g.ite(g.sign(args[place]), g.sign(negative), g.sign(positive)), positive),
            false => g.ite(g.sign(args[place]), negative, positive),
        }
    }
}
