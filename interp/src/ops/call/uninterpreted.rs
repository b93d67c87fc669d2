//! Callees that only compute a result. All that is known of one is that equal arguments give equal results.

use super::Call;
use crate::eval::{Side, Step, Sym};
use crate::ops::with_result_flags;
use crate::world::Source;
use laneproof_ir::{Access, Scalar};
use laneproof_term::Term;

pub(super) fn lanes(step: &Step, call: &Call) -> Vec<Sym> {
    let (inst, world) = (step.inst, step.machine.world);
    let name = inst.symbol.clone().unwrap_or_else(|| "a function pointer".into());
    world.unmodelled.borrow_mut().insert(name.clone());
    if call.is_builtin() && call.effects.everywhere() != Access::NONE {
        world.distrust(step.machine.state.is_reached(), "what memory a built-in function needs");
    }
    with_result_flags(step, whole(step, &name, call))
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
    // A function that LLVM knows gives undef only for undef, and then its key varies.
    let may_be_undef = !is_sure && world.has_undef() && !call.is_builtin() && !call.contract.result.noundef;
    let lane = |(index, ty): (usize, Scalar)| {
        let poison = if is_sure { passes_poison } else { answer(&format!("poison in lane {index}"), 1) };
        let undef = if may_be_undef { answer(&format!("undef in lane {index}"), 1) } else { Term::FALSE };
        machine.choices.input(&Source { undef, poison, ..Source::plain(answer(&format!("lane {index}"), ty.width())) })
    };
    step.inst.ty.lane_types().into_iter().enumerate().map(lane).collect()
}
