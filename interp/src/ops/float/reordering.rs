//! The two ways to compare arithmetic that may be reordered: on runs that need no rounding, and over the reals.

use super::Floats;
use crate::eval::Side;
use crate::stance::Stance;
use laneproof_ir::{Flags, Format, class};
use laneproof_term::{FloatOp, Rounding, Term};

impl Floats<'_> {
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
        self.excuse_unless(g.and(g.truth(op != FloatOp::Sqrt && !is_estimate), is_exact));
    }

    /// The rounded result; under [`Stance::OverReals`], bits that stand for the exact one.
    pub fn nearest(self, op: FloatOp, format: Format, args: &[Term]) -> Term {
        let (g, world) = (self.g, self.machine.world);
        if world.stance != Stance::OverReals || matches!(op, FloatOp::Convert(_) | FloatOp::Scale) {
            return self.computed(op, format, Rounding::NearestEven, args);
        }
        self.by_sign(args, &|args| {
            let rounded = g.arithmetic(op, format, Rounding::NearestEven, args);
            let words: Option<Vec<u64>> = args.iter().chain([&rounded]).map(|term| g.as_word(*term)).collect();
            let (Some((&word, operands)), mut reals) =
                (words.as_deref().and_then(<[_]>::split_last), world.reals.borrow_mut())
            else {
                return rounded;
            };
            operands.iter().for_each(|operand| reals.keep(format, *operand));
            if self.is_fixed(Flags::REASSOC, op, format, args) {
                return rounded;
            }
            let exact = reals.result(op, format, operands, word);
            exact.inspect(|exact| reals.keep(format, *exact));
            self.excuse_unless(g.truth(exact.is_some()));
            g.word(format.width(), exact.unwrap_or(word))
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
