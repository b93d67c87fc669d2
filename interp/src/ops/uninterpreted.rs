//! Callees that only compute a result. All that is known of one is that equal arguments give equal results.

use super::call::Call;
use super::float::{Floats, distrust_rewrites, flagged};
use super::with_result_flags;
use crate::eval::{Side, Step, Sym, each_lane};
use laneproof_ir::{Access, Rounding, Scalar};
use laneproof_term::{FloatOp, Term};

/// The functions that work lane by lane, and are the same as a C function and as an intrinsic.
const ELEMENTARY: [&str; 18] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "exp2", "exp10", "log",
    "log2", "log10", "pow", "powi",
];

fn elementary(name: &str) -> Option<&'static str> {
    let stem = name.strip_prefix("llvm.").map(|rest| rest.split('.').next().unwrap_or(rest));
    let is_it = |known: &&str| {
        stem.map_or_else(
            || name.strip_prefix(*known).is_some_and(|rest| ["", "f"].contains(&rest)),
            |stem| stem == *known,
        )
    };
    ELEMENTARY.into_iter().find(is_it)
}

pub(super) fn lanes(step: &Step, call: &Call) -> Vec<Sym> {
    let (inst, world) = (step.inst, step.machine.world);
    let name = inst.symbol.clone().unwrap_or_else(|| "a function pointer".into());
    world.unmodelled.borrow_mut().insert(name.clone());
    let all = [step.machine.function.effects, world.promised.0, call.effects];
    let [new, old, known] = all.map(|it| [it.other, it.hidden, it.errno].map(|access| access.never_reads));
    if (0..3).any(|part| new[part] && !old[part] && !known[part]) {
        world.gain("memory");
    }
    let is_builtin = call.callee.is_some_and(|callee| callee.is_builtin);
    if is_builtin && call.effects.everywhere() != Access::NONE {
        world.distrust(step.machine.state.is_reached(), "what memory a built-in function needs");
    }
    let is_lane_by_lane = inst.ty.format().is_some() && (1..=2).contains(&inst.args.len()) && step.from == step.to;
    match elementary(&name).filter(|_| is_builtin && is_lane_by_lane) {
        Some(stem) => {
            let (first, second) = call.args.split_at(inst.ty.lane_count());
            let args = [first, second].into_iter().filter(|lanes| !lanes.is_empty());
            let args: Vec<Vec<Sym>> = args.map(|lanes| lanes.iter().map(|(_, lane, _)| *lane).collect()).collect();
            each_lane(&args, |lanes| elementary_lane(step, stem, lanes))
        }
        None => with_result_flags(step, whole(step, &name, call)),
    }
}

/// Which NaN an operand is changes no number, and a NaN result has the usual freedom.
pub(super) fn elementary_lane(step: &Step, stem: &str, lanes: &[Sym]) -> Sym {
    let (g, format) = (step.g, step.to.format().expect("it gives a float"));
    flagged(step, step.inst.flags, lanes, |floats, args| {
        let floats_in = &args[..if stem == "powi" { 1 } else { lanes.len() }];
        let floats = floats.in_software();
        let plain = |a: &Term| {
            g.ite(g.is_nan(format, *a), g.word(format.width(), format.quiet_nan()), floats.operand(format, *a))
        };
        // An even power does not show the sign of its base.
        let base =
            |a: &Term| if stem == "powi" { g.ite(g.bit(args[1], 0), plain(a), g.absolute(plain(a))) } else { plain(a) };
        let key = g.join(floats_in.iter().map(base).chain(args[floats_in.len()..lanes.len()].iter().copied()));
        let applied = |rounding: Rounding| {
            step.machine.world.applied(
                g,
                &format!("{stem} of {} {}", format.name(), rounding.name()),
                key,
                format.width(),
            )
        };
        let mut number = floats.in_mode(applied);
        if stem == "powi" {
            number = known_power(step, floats, floats.operand(format, args[0]), args[1], number);
        }
        Sym::plain(floats.or_nan(format, floats.flushed_output(format, super::float::Flush::May, number), floats_in))
    })
}

/// `powi` multiplies in any order. This is what every order gives, where there is only one or nothing rounds, or else
/// `unknown`.
fn known_power(step: &Step, floats: Floats, base: Term, exponent: Term, unknown: Term) -> Term {
    let (g, format) = (step.g, step.to.format().expect("it gives a float"));
    distrust_rewrites(step);
    let [one, infinity] = [1.0, f64::INFINITY].map(|value| g.float_constant(format, value));
    let (is_zero, is_infinite) = (g.is_float_zero(format, base), g.is_infinite(format, base));
    let is_unit = g.eq(g.absolute(base), one);
    let size = g.ite(is_unit, one, g.ite(g.xor(is_infinite, g.sign(exponent)), infinity, g.like(one, 0)));
    let signed = g.with_sign(g.and(g.sign(base), g.bit(exponent, 0)), size);
    let power = match g.value(exponent).map(|bits| bits.resize_signed(64).low_word() as i64) {
        Some(1) => base,
        Some(2) => floats.arithmetic(FloatOp::Mul, format, &[base, base]),
        Some(-1) => floats.arithmetic(FloatOp::Div, format, &[one, base]),
        _ => g.ite(g.any([is_zero, is_infinite, is_unit]), signed, unknown),
    };
    g.ite(g.is_zero(exponent), one, power)
}

fn whole(step: &Step, name: &str, call: &Call) -> Vec<Sym> {
    let (g, machine, world) = (step.g, step.machine, step.machine.world);
    let version = (call.effects.everywhere() != Access::NONE)
        .then(|| machine.memory.version(&call.sight(step, |it| !it.never_reads)));
    let types: Vec<Scalar> = call.args.iter().map(|(ty, ..)| *ty).collect();
    let name = format!("@{name} {types:?} {} {:?} {version:?}", step.inst.ty, step.function.mode);
    let part =
        |(_, lane, _): &(Scalar, Sym, _)| g.concat(lane.poison, g.ite(lane.poison, g.like(lane.bits, 0), lane.bits));
    let key = g.join(call.args.iter().map(part).chain([Term::FALSE]));
    let is_sure = world.is_concrete() || world.stance.is_lenient();
    let answer = |what: &str, width: u32| world.applied(g, &format!("{what} of {name}"), key, width);
    if !call.effects.is_speculatable && !is_sure {
        machine.state.hazard(answer("undefined behaviour", 1), "the callee may have undefined behaviour");
    }
    // No refutation may rest on its not passing poison on.
    let is_excused = world.stance.is_lenient() && machine.choices.side == Side::Before;
    let passes_poison = g.and(g.truth(is_excused), g.any(call.args.iter().map(|(_, lane, _)| lane.poison)));
    let lane = |(index, ty): (usize, Scalar)| {
        let poison = if is_sure { passes_poison } else { answer(&format!("poison in lane {index}"), 1) };
        Sym::new(answer(&format!("lane {index}"), ty.width()), poison)
    };
    step.inst.ty.lane_types().into_iter().enumerate().map(lane).collect()
}
