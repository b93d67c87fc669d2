//! The functions of C's maths library whose meaning is known, and the intrinsics that are the same.

use crate::{Callee, Flags, Format, Function, Inst, Linkage, Op, Scalar, Type};

/// A function that no operation computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Elementary {
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Exp,
    Exp2,
    Exp10,
    Expm1,
    Log,
    Log2,
    Log10,
    Log1p,
    Cbrt,
    Hypot,
    Pow,
    Powi,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Maths {
    /// An operation, with the flags that LLVM reads into the name.
    Exact(Op, Flags),
    Elementary(Elementary),
}

const ELEMENTARY: [(&str, Elementary); 27] = {
    use Elementary::*;
    [
        ("sin", Sin),
        ("cos", Cos),
        ("tan", Tan),
        ("asin", Asin),
        ("acos", Acos),
        ("atan", Atan),
        ("atan2", Atan2),
        ("sinh", Sinh),
        ("cosh", Cosh),
        ("tanh", Tanh),
        ("asinh", Asinh),
        ("acosh", Acosh),
        ("atanh", Atanh),
        ("exp", Exp),
        ("exp2", Exp2),
        ("exp10", Exp10),
        ("expm1", Expm1),
        ("log", Log),
        ("log2", Log2),
        ("log10", Log10),
        ("log1p", Log1p),
        ("cbrt", Cbrt),
        ("hypot", Hypot),
        ("cabs", Hypot),
        ("pow", Pow),
        ("powi", Powi),
        ("remainder", Remainder),
    ]
};

const EXACT: [(&str, Op); 20] = [
    ("fabs", Op::FAbs),
    ("copysign", Op::CopySign),
    ("floor", Op::Floor),
    ("ceil", Op::Ceil),
    ("trunc", Op::FTrunc),
    ("round", Op::Round),
    ("roundeven", Op::RoundEven),
    ("rint", Op::Rint),
    ("nearbyint", Op::NearbyInt),
    ("fmin", Op::MinNum),
    ("fmax", Op::MaxNum),
    ("fminimum", Op::Minimum),
    ("fmaximum", Op::Maximum),
    ("fminimum_num", Op::MinimumNum),
    ("fmaximum_num", Op::MaximumNum),
    ("sqrt", Op::Sqrt),
    ("fmod", Op::FRem),
    ("fma", Op::Fma),
    ("ldexp", Op::Ldexp),
    ("scalbn", Op::Ldexp),
];

impl Elementary {
    pub fn named(stem: &str) -> Option<Elementary> {
        ELEMENTARY.into_iter().find(|(name, _)| *name == stem).map(|(_, function)| function)
    }

    /// How many operands are floats. `powi` has an integer besides.
    pub fn floats(self) -> usize {
        use Elementary::*;
        1 + usize::from(matches!(self, Atan2 | Hypot | Pow | Remainder))
    }
}

impl Maths {
    /// What `call`, an instruction of `function`, computes. `None` unless name and types are the library's, and nothing
    /// says that the callee is another function of that name.
    pub fn of(function: &Function, call: &Inst, callee: &Callee) -> Option<Maths> {
        let name = call.symbol.as_deref()?;
        let maths = match name.strip_prefix("llvm.") {
            Some(rest) => Maths::Elementary(Elementary::named(rest.split('.').next()?)?),
            None => {
                let is_declared = callee.body.is_none() && callee.linkage == Linkage::External && !callee.is_variadic;
                let is_denied = call.call.as_ref().is_some_and(|site| site.is_nobuiltin);
                Maths::of_c_name(name, &call.ty).filter(|_| callee.is_builtin && is_declared && !is_denied)?
            }
        };
        maths.fits(function, call).then_some(maths)
    }

    /// The operation that C's function on doubles of this name is, but for `errno`.
    pub fn operation_named(stem: &str) -> Option<Op> {
        EXACT.into_iter().find(|(name, _)| *name == stem).map(|(_, op)| op)
    }

    fn of_c_name(name: &str, ty: &Type) -> Option<Maths> {
        let stem = match ty {
            Type::Scalar(Scalar::Float(Format::Single)) => name.strip_suffix('f')?,
            Type::Scalar(Scalar::Float(Format::Double)) => name,
            Type::Scalar(Scalar::Wide(_)) => name.strip_suffix('l')?,
            _ => return None,
        };
        match Maths::operation_named(stem) {
            Some(op @ (Op::MinNum | Op::MaxNum)) => Some(Maths::Exact(op, Flags::NSZ)),
            Some(op) => Some(Maths::Exact(op, Flags::NONE)),
            None => Elementary::named(stem).filter(|it| *it != Elementary::Powi).map(Maths::Elementary),
        }
    }

    fn fits(self, function: &Function, call: &Inst) -> bool {
        match self {
            Maths::Exact(op, _) => function.check(&Inst::new(op, call.ty.clone(), call.args.clone())).is_ok(),
            Maths::Elementary(it) => {
                let types = Vec::from_iter(call.args.iter().map(|arg| function.type_of(arg)));
                let has_rest = |rest: &[&Type]| match it {
                    Elementary::Powi => matches!(rest, [Type::Scalar(Scalar::Int(_))]),
                    _ => rest.is_empty(),
                };
                let fits = |(floats, rest): (&[&Type], _)| floats.iter().all(|ty| **ty == call.ty) && has_rest(rest);
                call.ty.format().is_some() && types.split_at_checked(it.floats()).is_some_and(fits)
            }
        }
    }
}
