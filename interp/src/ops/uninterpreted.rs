//! Callees that only compute a result. All that is known of one is that equal arguments give equal results.

use super::call::Call;
use super::float::flagged;
use super::with_result_flags;
use crate::eval::{Step, Sym, each_lane};
use laneproof_ir::{Access, Scalar};
use laneproof_term::Term;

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
    let is_builtin = call.callee.is_some_and(|callee| callee.is_builtin);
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
fn elementary_lane(step: &Step, stem: &str, lanes: &[Sym]) -> Sym {
    let (g, format) = (step.g, step.to.format().expect("it gives a float"));
    flagged(step, step.inst.flags, lanes, |floats, args| {
        let floats_in = &args[..if stem == "powi" { 1 } else { lanes.len() }];
        let floats = floats.in_software();
        let plain = |a: &Term| {
            g.ite(g.is_nan(format, *a), g.word(format.width(), format.quiet_nan()), floats.operand(format, *a))
        };
        let key = g.join(floats_in.iter().map(plain).chain(args[floats_in.len()..lanes.len()].iter().copied()));
        let number = step.machine.world.applied(g, &format!("{stem} of {}", format.name()), key, format.width());
        Sym::plain(floats.or_nan(format, floats.flushed_output(format, super::float::Flush::May, number), floats_in))
    })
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
    let lane = |(index, ty): (usize, Scalar)| {
        let poison = if is_sure { Term::FALSE } else { answer(&format!("poison in lane {index}"), 1) };
        Sym::new(answer(&format!("lane {index}"), ty.width()), poison)
    };
    step.inst.ty.lane_types().into_iter().enumerate().map(lane).collect()
}
