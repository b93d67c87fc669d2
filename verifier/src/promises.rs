//! Finds a promise that the after side gains. Such a promise changes no run, so a proof cannot see it.

use laneproof_ir::{Attrs, Dialect, Function, Inst, Linkage, Op, Operand, Symbol, Type};
use std::ops::RangeInclusive;

/// The name of a promise of `after` that nothing in `before` justifies.
pub fn gained(before: &Function, after: &Function) -> Option<String> {
    in_header(before, after).or_else(|| crate::rewrite_flags::added(before, after))
}

fn in_header(before: &Function, after: &Function) -> Option<String> {
    // Below IR there is no header; the calling convention was applied when the code was read.
    if [before.dialect, after.dialect] != [Dialect::Ir; 2] {
        return None;
    }
    let (old, new) = (&before.claims, &after.claims);
    let narrows = |old: &Option<RangeInclusive<u32>>, new: &Option<RangeInclusive<u32>>, unstated| {
        let [old, new] = [old, new].map(|range| range.as_ref().unwrap_or(unstated));
        new.start() > old.start() || new.end() < old.end()
    };
    let has_floats = |ty: &Type| ty.lane_types().iter().any(|lane| lane.format().is_some());
    let types = after.params.iter().map(|param| &param.ty).chain(after.operands().map(|value| after.type_of(value)));
    let assumed = new.fast_math.without(old.fast_math);
    if !assumed.is_empty() && types.into_iter().any(has_floats) {
        return Some(format!("{assumed} for the whole function"));
    }
    let gains = |has: fn(&Attrs) -> bool| {
        before.params.iter().zip(&after.params).any(|(old, new)| has(&new.attrs) && !has(&old.attrs))
    };
    let checks = [
        (new.speculatable && !old.speculatable && !is_always_defined(after), "speculatable"),
        (after.result_attrs.noalias && !before.result_attrs.noalias && !returns_a_new_object(after), "noalias"),
        (new.writable.iter().any(|param| !old.writable.contains(param)), "writable"),
        (gains(|attrs| attrs.dead_on_return), "dead_on_return"),
        (gains(|attrs| attrs.dead_on_unwind || attrs.dead_on_return), "dead_on_unwind"),
        (lets_a_loop_end(before, after), "a loop without llvm.sideeffect"),
        (
            !new.side_effects.is_empty() && after.effects.hidden.never_writes && !before.effects.hidden.never_writes,
            "memory",
        ),
        (gains(|attrs| attrs.noalias) && after.body.iter().any(|inst| inst.op == Op::Call), "noalias"),
        (new.parallel_loops && !old.parallel_loops, "llvm.loop.parallel_accesses"),
        (narrows(&old.vscale, &new.vscale, &(1..=u32::MAX)), "vscale_range"),
        (narrows(&old.work_group_size, &new.work_group_size, &(1..=1024)), "amdgpu-flat-work-group-size"),
        (new.work_group_shape.is_some() && new.work_group_shape != old.work_group_shape, "!reqd_work_group_size"),
    ];
    let gained = checks.into_iter().find(|(is_gained, _)| *is_gained).map(|(_, name)| name.into());
    gained.or_else(|| in_passing(before, after))
}

/// Whether each result is null or straight from a call that allocates, and goes nowhere else but into accesses.
fn returns_a_new_object(function: &Function) -> bool {
    let (mut pending, mut seen): (Vec<&Operand>, _) =
        (function.results.iter().map(|it| &it.value).collect(), Vec::new());
    while let Some(value) = pending.pop() {
        match function.definition(value) {
            _ if value.constant().is_some() || seen.contains(&value) => continue,
            Some(inst) if inst.op == Op::Phi => pending.extend(&inst.args),
            Some(inst) if inst.op == Op::Select => pending.extend(&inst.args[1..]),
            Some(inst) if inst.op == Op::Call && is_allocation(function, inst) => {}
            _ => return false,
        }
        seen.push(value);
    }
    let stays = |inst: &Inst, place: usize| {
        let is_address =
            matches!(inst.op, Op::Load | Op::Store) && inst.op.places().is_some_and(|it| it.pointer == place);
        is_address || matches!(inst.op, Op::ICmp | Op::Phi | Op::Select)
    };
    let uses =
        function.body.iter().flat_map(|inst| inst.args.iter().enumerate().map(move |(place, arg)| (inst, place, arg)));
    uses.filter(|(.., arg)| seen.contains(arg)).all(|(inst, place, _)| stays(inst, place))
}

fn is_allocation(function: &Function, call: &Inst) -> bool {
    let callee = call.symbol.as_ref().and_then(|name| function.symbols.get(name));
    call.result_attrs.noalias || matches!(callee, Some(Symbol::Function(callee)) if callee.result_attrs.noalias)
}

/// Whether a loop, of the after side or of a caller, may be taken to end where `llvm.sideeffect` forbade that.
fn lets_a_loop_end(before: &Function, after: &Function) -> bool {
    // For each loop, whether it has one. An instruction is in the block whose exit is the first after it.
    let in_loops = |function: &Function| -> Vec<bool> {
        let exits = || function.blocks.iter().map(|block| block.line).enumerate();
        let block_of = |line: &u32| exits().filter(|(_, exit)| exit >= line).min_by_key(|(_, exit)| *exit);
        let blocks: Vec<usize> = function.claims.side_effects.iter().filter_map(block_of).map(|it| it.0).collect();
        function.loops().iter().map(|all| blocks.iter().any(|block| all.contains(block))).collect()
    };
    if before.claims.side_effects.is_empty() {
        return false;
    }
    let [old, new] = [before, after].map(in_loops);
    let [some, all] = [old.contains(&true), !old.contains(&false)];
    after.claims.side_effects.is_empty() || some && new.contains(&false) && (all || !new.contains(&true))
}

/// The callers of a function that others can name are not compiled again, so it must take its arguments as it did.
fn in_passing(before: &Function, after: &Function) -> Option<String> {
    let only_in = |one: &Attrs, other: &Attrs| one.inert.iter().find(|word| !other.inert.contains(word)).cloned();
    let params = || before.params.iter().zip(&after.params).map(|(old, new)| (&old.attrs, &new.attrs));
    let gained = params().find_map(|(old, new)| only_in(new, old));
    let lost = || only_in(&before.result_attrs, &after.result_attrs).map(|word| format!("a result without {word}"));
    let is_shared = before.linkage != Linkage::Local;
    let copied = |function: &Function, attrs: &Attrs| attrs.byval.as_ref().map(|ty| function.layout.stride(ty));
    let differs = |(old, new): (&Attrs, &Attrs)| {
        copied(before, old) != copied(after, new) || is_shared && old.passing(false) != new.passing(false)
    };
    let changes = [
        (params().chain([(&before.result_attrs, &after.result_attrs)]).any(differs), "another way to pass a value"),
        (is_shared && before.convention != after.convention, "another calling convention"),
    ];
    gained.or_else(lost).or_else(|| changes.into_iter().find(|(is_made, _)| *is_made).map(|(_, name)| name.into()))
}

/// Whether the function's text alone shows that it has no undefined behaviour and no effect.
fn is_always_defined(function: &Function) -> bool {
    let can_fail = |attrs: &Attrs| {
        attrs.noundef || attrs.returned || attrs.dereferenceable > 0 || attrs.dereferenceable_or_null > 0
    };
    let is_safe = |inst: &Inst| {
        let is_safe_divisor = |lane: &laneproof_ir::Lane| {
            let is_signed = matches!(inst.op, Op::SDiv | Op::SRem);
            let is_minus_one = |bits: &laneproof_ir::Bits| bits.neg().saturated() == 1;
            lane.bits().is_some_and(|bits| !(bits.is_zero() || is_signed && is_minus_one(bits)))
        };
        let can_trap = matches!(inst.op, Op::UDiv | Op::SDiv | Op::URem | Op::SRem)
            && !inst.args[1].constant().is_some_and(|divisor| divisor.lanes.iter().all(is_safe_divisor));
        let has_attributes = inst.arg_attrs.iter().chain([&inst.result_attrs]).any(can_fail);
        !(can_trap || has_attributes || inst.has_effect() || inst.op.reads_memory())
    };
    let mut header = function.params.iter().map(|param| &param.attrs).chain([&function.result_attrs]);
    !header.any(can_fail) && function.is_straight_line() && function.body.iter().all(is_safe)
}
