//! `sin`, `pow` and their kin. A call gives the correctly rounded result, which is how compilers fold it, or that of a
//! library. A proof knows of each only what is written here, and a refutation nothing.

use super::float::{Floats, Flush, distrust_rewrites, flagged, note_rewrites, scale};
use crate::eval::{Step, Sym};
use crate::precise::Precise;
use laneproof_ir::{Elementary, Format, Rounding, class};
use laneproof_term::{FloatOp, Graph, Prim, Term};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::Double;
use std::f64::consts::{FRAC_PI_2, PI};

const INFINITY: f64 = f64::INFINITY;
/// How many selects deep an operand is looked into for constants.
const DEPTH: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    Odd,
    Even,
    Neither,
}

/// What holds of a function of one operand. One with a symmetry is described from zero up.
struct Shape {
    symmetry: Symmetry,
    /// The least and the greatest operand that gives no NaN.
    domain: [f64; 2],
    /// Operands and their results.
    points: &'static [(f64, f64)],
    /// Bounds on the other results. The lower one is zero, or else the upper one negated.
    range: [f64; 2],
}

fn shape(function: Elementary) -> Option<Shape> {
    use {Elementary::*, Symmetry::*};
    let (all, finite, unit, above_zero) = ([-INFINITY, INFINITY], [-f64::MAX, f64::MAX], [-1.0, 1.0], [0.0, INFINITY]);
    let (symmetry, domain, points, range): (_, _, &[_], _) = match function {
        Sin => (Odd, finite, &[(0.0, 0.0)], unit),
        Cos => (Even, finite, &[(0.0, 1.0)], unit),
        Tan => (Odd, finite, &[(0.0, 0.0)], all),
        Asin => (Odd, unit, &[(0.0, 0.0)], [0.0, 2.0]),
        Acos => (Neither, unit, &[(1.0, 0.0)], [0.0, 4.0]),
        Atan => (Odd, all, &[(0.0, 0.0), (INFINITY, FRAC_PI_2)], [0.0, 2.0]),
        Sinh | Asinh | Cbrt => (Odd, all, &[(0.0, 0.0), (INFINITY, INFINITY)], above_zero),
        Cosh => (Even, all, &[(0.0, 1.0), (INFINITY, INFINITY)], above_zero),
        Tanh => (Odd, all, &[(0.0, 0.0), (INFINITY, 1.0)], [0.0, 1.0]),
        Acosh => (Neither, [1.0, INFINITY], &[(1.0, 0.0), (INFINITY, INFINITY)], [0.0, 1024.0]),
        Atanh => (Odd, unit, &[(0.0, 0.0), (1.0, INFINITY)], [0.0, 32.0]),
        Exp | Exp2 | Exp10 => {
            (Neither, all, &[(0.0, 1.0), (-0.0, 1.0), (-INFINITY, 0.0), (INFINITY, INFINITY)], above_zero)
        }
        Expm1 => (Neither, all, &[(0.0, 0.0), (-0.0, -0.0), (-INFINITY, -1.0), (INFINITY, INFINITY)], all),
        Log | Log2 | Log10 => {
            let points = &[(1.0, 0.0), (0.0, -INFINITY), (-0.0, -INFINITY), (INFINITY, INFINITY)];
            (Neither, above_zero, points, [-2048.0, 2048.0])
        }
        Log1p => {
            let points = &[(0.0, 0.0), (-0.0, -0.0), (-1.0, -INFINITY), (INFINITY, INFINITY)];
            (Neither, [-1.0, INFINITY], points, [-1024.0, 1024.0])
        }
        Atan2 | Hypot | Pow | Powi | Remainder => return None,
    };
    Some(Shape { symmetry, domain, points, range })
}

/// Which NaN an operand is changes no number, and a NaN result has the usual freedom.
pub(super) fn lane(step: &Step, function: Elementary, lanes: &[Sym]) -> Sym {
    result(step, function, lanes, step.machine.world.is_concrete())
}

/// As [`lane`], but always correctly rounded.
pub(super) fn exact_lane(step: &Step, function: Elementary, lanes: &[Sym]) -> Sym {
    result(step, function, lanes, true)
}

fn result(step: &Step, function: Elementary, lanes: &[Sym], is_exact: bool) -> Sym {
    let (g, world, format) = (step.g, step.machine.world, step.to.format().expect("it gives a float"));
    note_rewrites(step);
    flagged(step, step.inst.flags, lanes, |floats, args| {
        let (floats, read) = (floats.in_software(), &args[..function.floats()]);
        let operands = read.iter().map(|arg| floats.operand(format, *arg));
        let operands = Vec::from_iter(operands.chain(args[read.len()..lanes.len()].iter().copied()));
        // In a loop, computing each value would take most of the time, and show nothing that equal operands do not.
        let computes = !world.is_concrete() || step.inst.args.iter().all(|arg| arg.constant().is_some());
        let values = Values { g, step, floats, format, computes, is_exact };
        let number = floats.real_result(function, format, &operands).unwrap_or_else(|| match function {
            Elementary::Powi => values.integer_power(operands[0], operands[1]),
            _ if world.stance.is_lenient() || world.environment.is_strict => values.unknown(function, &operands),
            _ if values.is_exact => values.known(function, &operands, DEPTH),
            _ => values.exact_or_not(function, &operands),
        });
        Sym::plain(floats.or_nan(format, floats.flushed_output(format, Flush::May, number), read))
    })
}

#[derive(Clone, Copy)]
struct Values<'v> {
    g: &'v Graph,
    step: &'v Step<'v>,
    floats: Floats<'v>,
    format: Format,
    computes: bool,
    /// Whether results are correctly rounded, which a library's need not be.
    is_exact: bool,
}

impl Values<'_> {
    fn number(self, value: f64) -> Term {
        self.g.float_constant(self.format, value)
    }

    fn nan(self) -> Term {
        self.g.word(self.format.width(), self.format.quiet_nan())
    }

    fn constant(self, term: Term) -> Option<f64> {
        self.g.as_word(term).map(|bits| self.format.widen(bits))
    }

    fn arithmetic(self, op: FloatOp, args: &[Term]) -> Term {
        self.g.arithmetic(op, self.format, Rounding::NearestEven, args)
    }

    fn unknown(self, function: Elementary, args: &[Term]) -> Term {
        let (g, format, (floats, rest)) = (self.g, self.format, args.split_at(function.floats()));
        let key =
            g.join(floats.iter().map(|a| g.ite(g.is_nan(format, *a), self.nan(), *a)).chain(rest.iter().copied()));
        self.floats.in_mode(|rounding| {
            let name = format!("{function:?} of {} {}", format.name(), rounding.name());
            self.step.machine.world.applied(g, &name, key, format.width())
        })
    }

    fn exact_or_not(self, function: Elementary, args: &[Term]) -> Term {
        let [exact, of_library] =
            [true, false].map(|is_exact| Values { is_exact, ..self }.known(function, args, DEPTH));
        if exact == of_library { exact } else { self.g.ite(self.floats.choice(), of_library, exact) }
    }

    /// The result where it is no NaN and lies in `range`.
    fn within(self, function: Elementary, args: &[Term], [least, most]: [f64; 2]) -> Term {
        let known: Option<Vec<f64>> = args.iter().map(|arg| self.constant(*arg)).collect();
        let is_fixed = |known: &Vec<f64>| self.is_exact || is_fixed_by_c(function, known);
        let known = known.filter(|known| self.computes && is_fixed(known));
        if let Some(bits) = known.and_then(|known| computed(function, self.format, &known)) {
            return self.g.word(self.format.width(), bits);
        }
        let (g, any) = (self.g, self.unknown(function, args));
        let size = g.min(false, g.magnitude(any), g.magnitude(self.number(most)));
        g.concat(g.and(g.truth(least < 0.0), g.sign(any)), size)
    }

    fn known(self, function: Elementary, args: &[Term], depth: u32) -> Term {
        let (g, format, x) = (self.g, self.format, args[0]);
        for (place, arg) in args.iter().enumerate().filter(|_| depth > 0) {
            if let Some([condition, arms @ ..]) = g.operands(*arg, Prim::Ite)
                && arms.iter().any(|arm| g.is_constant(*arm))
            {
                let with =
                    |arm| self.known(function, &[&args[..place], &[arm], &args[place + 1..]].concat(), depth - 1);
                return g.ite(condition, with(arms[0]), with(arms[1]));
            }
        }
        if let (Elementary::Exp2, Some(exponent), true) = (function, self.as_integer(x), self.is_exact) {
            return self.arithmetic(FloatOp::Scale, &[self.number(1.0), scale(g, exponent)]);
        }
        let Some(Shape { symmetry, domain: [least, most], points, range }) = shape(function) else {
            return self.of_two(function, x, args[1]);
        };
        let operand = if symmetry == Symmetry::Neither { x } else { g.absolute(x) };
        let at_point =
            |other, (at, value): &(f64, f64)| g.ite(g.eq(operand, self.number(*at)), self.number(*value), other);
        let number = points.iter().fold(self.within(function, &[operand], range), at_point);
        let number = g.ite(g.and(g.truth(symmetry == Symmetry::Odd), g.sign(x)), g.negated(number), number);
        let is_outside = match most == f64::MAX {
            true => g.is_infinite(format, x),
            false => g.or(g.float_less(format, x, self.number(least)), g.float_less(format, self.number(most), x)),
        };
        g.ite(g.or(g.is_nan(format, x), is_outside), self.nan(), number)
    }

    /// The signed integer that `x` was converted from. Every format holds those exactly whose power of two it can hold.
    fn as_integer(self, x: Term) -> Option<Term> {
        let (g, node) = (self.g, self.g.node(x));
        match (node.prim, node.args()) {
            (Prim::Float(FloatOp::FromSigned, ..), &[integer]) => Some(integer),
            (Prim::Float(FloatOp::FromUnsigned, ..), &[integer]) => {
                Some(g.resize(false, integer, (g.width(integer) + 1).max(32)))
            }
            _ => None,
        }
    }

    fn of_two(self, function: Elementary, x: Term, y: Term) -> Term {
        let (g, format) = (self.g, self.format);
        let (has_nan, infinite) = (g.unordered(format, x, y), |term| g.is_infinite(format, term));
        match function {
            Elementary::Atan2 => g.ite(has_nan, self.nan(), self.within(function, &[x, y], [-4.0, 4.0])),
            Elementary::Hypot => {
                let [x, y] = [x, y].map(|term| g.absolute(term));
                let size = self.within(function, &[g.min(false, x, y), g.max(false, x, y)], [0.0, INFINITY]);
                let number = g.ite(g.is_zero(x), y, g.ite(g.is_zero(y), x, size));
                g.ite(g.or(infinite(x), infinite(y)), self.number(INFINITY), g.ite(has_nan, self.nan(), number))
            }
            Elementary::Remainder => {
                let is_invalid = g.any([has_nan, infinite(x), g.is_float_zero(format, y)]);
                g.ite(is_invalid, self.nan(), self.within(function, &[x, y], [-INFINITY, INFINITY]))
            }
            _ => self.power(x, y),
        }
    }

    fn power(self, x: Term, y: Term) -> Term {
        let (g, format, one) = (self.g, self.format, self.number(1.0));
        let exponential = |function, y| self.known(function, &[y], DEPTH);
        // A product with a power of two is exact, or else so large or small that its error changes nothing.
        let is_scale = |base: f64| [2.0, 4.0, 16.0, 256.0, 0.5, 0.25, 0.0625].contains(&base);
        match (self.constant(x), self.constant(y)) {
            (Some(10.0), None) => return exponential(Elementary::Exp10, y),
            (Some(base), None) if is_scale(base) => {
                return exponential(Elementary::Exp2, self.arithmetic(FloatOp::Mul, &[y, self.number(base.log2())]));
            }
            _ if !self.is_exact => {}
            (_, Some(1.0)) => return x,
            (_, Some(2.0)) => return self.arithmetic(FloatOp::Mul, &[x, x]),
            (_, Some(-1.0)) => return self.arithmetic(FloatOp::Div, &[one, x]),
            (_, Some(0.5)) => {
                let root = g.absolute(self.arithmetic(FloatOp::Sqrt, &[x]));
                return g.ite(g.is_infinite(format, x), self.number(INFINITY), root);
            }
            _ => {}
        }
        // Whether the exponent is an integer, and whether an odd one. Of one that is not known, that is not worked out.
        let [is_integer, is_odd] = match self.constant(y) {
            Some(y) => [y.trunc() == y, y.abs() % 2.0 == 1.0].map(|it| g.truth(it)),
            None => {
                let parity = self.step.machine.world.applied(g, &format!("parity of {}", format.name()), y, 2);
                [g.bit(parity, 0), g.bit(parity, 1)]
            }
        };
        let is_plain = g.not(g.or(g.is_float_zero(format, x), g.is_infinite(format, x)));
        let is_invalid = g.or(g.unordered(format, x, y), g.all([g.sign(x), is_plain, g.not(is_integer)]));
        let size = self.within(Elementary::Pow, &[g.absolute(x), y], [0.0, INFINITY]);
        let number = g.ite(is_invalid, self.nan(), g.with_sign(g.and(g.sign(x), is_odd), size));
        g.ite(g.or(g.is_float_zero(format, y), g.eq(x, one)), one, number)
    }

    /// `powi` multiplies in any order. This knows what every order gives, where there is only one or nothing rounds.
    fn integer_power(self, base: Term, exponent: Term) -> Term {
        let (g, format, one) = (self.g, self.format, self.number(1.0));
        distrust_rewrites(self.step);
        let (is_zero, is_infinite) = (g.is_float_zero(format, base), g.is_infinite(format, base));
        let (is_unit, is_odd) = (g.eq(g.absolute(base), one), g.bit(exponent, 0));
        let size =
            g.ite(is_unit, one, g.ite(g.xor(is_infinite, g.sign(exponent)), self.number(INFINITY), g.like(one, 0)));
        let signed = g.with_sign(g.and(g.sign(base), is_odd), size);
        let power = match g.value(exponent).map(|bits| bits.resize_signed(64).low_word() as i64) {
            Some(1) => base,
            Some(2) => self.floats.arithmetic(FloatOp::Mul, format, &[base, base]),
            Some(-1) => self.floats.arithmetic(FloatOp::Div, format, &[one, base]),
            _ => {
                // An even power does not show the sign of its base.
                let unknown = self.unknown(Elementary::Powi, &[g.ite(is_odd, base, g.absolute(base)), exponent]);
                g.ite(g.any([is_zero, is_infinite, is_unit]), signed, unknown)
            }
        };
        g.ite(g.is_zero(exponent), one, power)
    }
}

/// Whether every library has the same result for these operands.
fn is_fixed_by_c(function: Elementary, args: &[f64]) -> bool {
    let is_special = args.iter().any(|arg| !arg.is_finite() || *arg == 0.0);
    function == Elementary::Remainder || is_special && matches!(function, Elementary::Pow | Elementary::Atan2)
}

/// The correctly rounded result of known operands. `None` where it is a NaN, or is a [`Shape`]'s to say.
fn computed(function: Elementary, format: Format, args: &[f64]) -> Option<u64> {
    let (x, y) = (args[0], args[args.len() - 1]);
    let is_special = is_fixed_by_c(function, args);
    let number = match function {
        Elementary::Remainder => {
            let [x, y] = [x, y].map(|arg| Double::from_bits(arg.to_bits().into()));
            f64::from_bits(x.ieee_rem(y).value.to_bits() as u64)
        }
        Elementary::Pow if is_special => x.powf(y),
        Elementary::Atan2 if is_special => (x.atan2(y) / (PI / 4.0)).round() * (PI / 4.0),
        _ if args.iter().any(|arg| !arg.is_finite()) => return None,
        _ => {
            return Precise::apply(function, &Vec::from_iter(args.iter().map(|arg| Precise::of(*arg))))?
                .rounded(format);
        }
    };
    Some(format.round(number)).filter(|bits| format.classify(*bits) & class::NAN == 0)
}
