use super::Precise;
use laneproof_ir::{Elementary, Format};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

/// The host's library is no more than a few units in the last place off.
#[test]
fn each_function_agrees_with_the_host() {
    use Elementary::*;
    let unary: [(Elementary, Unary); 19] = [
        (Sin, f64::sin),
        (Cos, f64::cos),
        (Tan, f64::tan),
        (Asin, f64::asin),
        (Acos, f64::acos),
        (Atan, f64::atan),
        (Sinh, f64::sinh),
        (Cosh, f64::cosh),
        (Tanh, f64::tanh),
        (Asinh, f64::asinh),
        (Acosh, f64::acosh),
        (Exp, f64::exp),
        (Exp2, f64::exp2),
        (Expm1, f64::exp_m1),
        (Log, f64::ln),
        (Log2, f64::log2),
        (Log10, f64::log10),
        (Log1p, f64::ln_1p),
        (Cbrt, f64::cbrt),
    ];
    let binary: [(Elementary, Binary); 3] = [(Atan2, f64::atan2), (Hypot, f64::hypot), (Pow, f64::powf)];
    let sizes = [5e-324, 3e-310, 1e-200, 1e-30, 1e-9, 0.3, 0.5, 1.0, 2.0, 3.0, 7.25, 700.0, 1000.0, 1e22, 1e300];
    let values = || sizes.into_iter().flat_map(|size| [size, -size]);
    let check = |function, args: &[f64], wanted: f64| {
        let found = Precise::apply(function, &Vec::from_iter(args.iter().map(|arg| Precise::of(*arg))));
        let agrees = match found.as_ref().map(|found| found.nearest(Format::Double, 0)) {
            Some(bits) => bits.abs_diff(wanted.to_bits()) <= 2,
            None => !wanted.is_finite(),
        };
        assert!(agrees, "{function:?} of {args:?}: {found:?}, not {wanted}");
    };
    for x in values() {
        unary.iter().for_each(|(function, host)| check(*function, &[x], host(x)));
        for (y, (function, host)) in values().flat_map(|y| binary.map(|it| (y, it))) {
            check(function, &[x, y], host(x, y));
        }
    }
    check(Exp10, &[-3.0], 0.001);
    check(Atanh, &[0.5], 3f64.ln() / 2.0);
}

#[test]
fn a_tie_is_not_rounded() {
    let square = |base: f64| Precise::apply(Elementary::Pow, &[base, 2.0].map(Precise::of)).unwrap();
    assert_eq!(square(4097.0).rounded(Format::Single), None);
    assert_eq!(square(4096.0).rounded(Format::Single), Some(Format::Single.round(16777216.0)));
}
