//! Calls of C's maths library: an operation or an elementary function, which may also set `errno`.

use super::Call;
use crate::eval::{EventKind, Sharing, Step, Sym, each_lane};
use crate::memory::Sight;
use crate::ops::float::distrust_rewrites;
use crate::ops::{compute, elementary, wide};
use laneproof_ir::{Access, Effects, Elementary, Flags, Format, Freedom, Inst, Maths, Op, Result, Scalar};
use laneproof_term::{FloatOp, Graph, Prim, Rewrites, Term};

const ERRNO: &str = "whether a maths function sets errno";
/// How far the operand of a root is looked into for its sign.
const DEPTH: u32 = 10;

/// What a result may show to have gone wrong.
#[derive(Clone, Copy, PartialEq)]
enum Errors {
    Never,
    Domain,
    /// Also an infinity from finite operands. C leaves open whether an underflow sets `errno`.
    Range,
}

fn errors(maths: Maths) -> Errors {
    use Elementary::*;
    match maths {
        Maths::Exact(Op::Sqrt | Op::FRem, _) | Maths::Elementary(Sin | Cos | Tan | Asin | Acos | Acosh | Remainder) => {
            Errors::Domain
        }
        Maths::Exact(Op::Ldexp | Op::Fma, _)
        | Maths::Elementary(
            Sinh | Cosh | Atanh | Exp | Exp2 | Exp10 | Expm1 | Log | Log2 | Log10 | Log1p | Hypot | Pow,
        ) => Errors::Range,
        Maths::Exact(..) | Maths::Elementary(Atan | Atan2 | Tanh | Asinh | Cbrt | Powi) => Errors::Never,
    }
}

/// `None` if the callee is no such function.
pub(super) fn lanes(step: &Step, call: &Call) -> Result<Option<Vec<Sym>>> {
    let (inst, world) = (step.inst, step.machine.world);
    let Some((name, maths)) = inst.symbol.clone().zip(call.callee.and_then(|it| Maths::of(step.function, inst, it)))
    else {
        return Ok(None);
    };
    let is_intrinsic = name.starts_with("llvm.");
    let errors = if is_intrinsic || call.effects.errno.never_writes { Errors::Never } else { errors(maths) };
    let is_followed = match maths {
        // It would have to follow the rounding mode, and raise exceptions.
        _ if world.environment.is_strict && !is_intrinsic => false,
        Maths::Exact(op, _) if inst.ty.has_wide_floats() => wide::has(op) && errors == Errors::Never,
        Maths::Exact(..) | Maths::Elementary(_) => true,
    };
    if !is_followed || call.effects.never_returns {
        return Ok(None);
    }
    let mut given = call.args.iter().map(|(_, lane, _)| *lane);
    let args = Vec::from_iter(
        (0..inst.args.len()).map(|at| Vec::from_iter(given.by_ref().take(step.type_of(at).lane_count()))),
    );
    let lanes = match maths {
        Maths::Exact(op, flags) => {
            let mut plain = Inst::new(op, inst.ty.clone(), inst.args.clone()).with_flags(inst.flags | flags);
            plain.line = inst.line;
            if op.freedom() == Freedom::Rounds {
                distrust_rewrites(step);
            }
            compute(&Step::new(step.machine, step.function, &plain), &args, Sharing::AmongLanes)?.0
        }
        Maths::Elementary(function) => {
            world.unmodelled.borrow_mut().insert(name);
            each_lane(&args, |lanes| elementary::lane(step, function, lanes))
        }
    };
    let is_safe_root = |format: Format| {
        matches!(maths, Maths::Exact(Op::Sqrt, _)) && is_never_negative(step.g, format, args[0][0].bits, DEPTH)
    };
    if let Some(format) = inst.ty.format().filter(|format| errors != Errors::Never && !is_safe_root(*format)) {
        let floats = (0..args.len()).filter(|at| *step.type_of(*at) == inst.ty).map(|at| args[at][0].bits);
        // Whether there is an error does not turn on how well the library rounds.
        let result = match maths {
            Maths::Elementary(function) => elementary::exact_lane(step, function, &args.concat()),
            Maths::Exact(..) => lanes[0],
        };
        let code = error_code(step, errors, format, &Vec::from_iter(floats), result.bits);
        set_errno(step, call, Sym::made_from(step.g, code, &args.concat()));
    }
    Ok(Some(lanes))
}

/// Whether `a` is plainly a NaN or not below zero, as a sum of squares is.
fn is_never_negative(g: &Graph, format: Format, a: Term, depth: u32) -> bool {
    let a = g.numeric(format, a);
    let (node, is) = (g.node(a), |term| is_never_negative(g, format, term, depth - 1));
    let is_product = |x, y| x == y || is(x) && is(y);
    match (node.prim, node.args()) {
        _ if g.sign(a) == Term::FALSE => true,
        _ if depth == 0 => false,
        (Prim::Float(FloatOp::Sqrt | FloatOp::FromUnsigned, own, _), _) => own == format,
        (Prim::Float(FloatOp::Convert(from), own, _), &[x]) => {
            own == format && is_never_negative(g, from, x, depth - 1)
        }
        (Prim::Float(FloatOp::Mul, own, _), &[x, y]) => own == format && is_product(x, y),
        (Prim::Float(FloatOp::Fma, own, _), &[x, y, z]) => own == format && is_product(x, y) && is(z),
        (Prim::Float(FloatOp::Add, own, _), &[x, y]) => own == format && is(x) && is(y),
        (Prim::Ite, &[_, x, y]) => is(x) && is(y),
        _ => false,
    }
}

/// One bit for `EDOM`, and one for `ERANGE`. As LLVM takes them, `nnan` and `ninf` promise that the error does not occur.
fn error_code(step: &Step, errors: Errors, format: Format, operands: &[Term], result: Term) -> Term {
    let (g, has) = (step.g, |flag| step.g.truth(step.inst.flags.contains(flag)));
    let is_new = |test: &dyn Fn(Term) -> Term| g.and_not(test(result), g.any(operands.iter().map(|it| test(*it))));
    let overflows = g.and(g.truth(errors == Errors::Range), is_new(&|it| g.is_infinite(format, it)));
    g.concat(g.and_not(is_new(&|it| g.is_nan(format, it)), has(Flags::NNAN)), g.and_not(overflows, has(Flags::NINF)))
}

/// An event, unless there is plainly no error. Compilers drop such events, so no refutation rests on one.
fn set_errno(step: &Step, call: &Call, code: Sym) {
    let (g, machine, world) = (step.g, step.machine, step.machine.world);
    let fails = g.not(g.is_zero(code.bits));
    world.distrust(g.and(machine.state.is_reached(), fails), ERRNO);
    if fails == Term::FALSE || world.stance.is_lenient() {
        return;
    }
    let mut effects = Effects::default();
    (effects.will_return, effects.never_unwinds, effects.never_frees) = (true, true, true);
    (effects.never_recurses, effects.never_syncs) = (true, true);
    (effects.arguments, effects.hidden, effects.other) = (Access::NONE, Access::NONE, Access::NONE);
    let operands = vec![(Scalar::Int(2), machine.choices.reused(code, &mut Rewrites::default()))];
    // Unless the declaration tells `errno` apart, it may lie anywhere.
    let sight = call.sight(step, |access| !access.never_writes);
    let mut event = machine.event(EventKind::SettingErrno, operands, effects, Some(sight.clone()));
    if sight.sees_public || sight.sees_errno {
        let written = Sight { writes: true, ..sight };
        event.writes = Some(written.clone());
        machine.memory.havoc(written, None, false);
    }
    machine.record(event);
}
