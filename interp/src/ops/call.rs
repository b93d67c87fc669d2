//! Calls of functions that the module does not define. Each is an event, unless it only computes its result.

use super::access::touch;
use super::{maths, uninterpreted, with_result_flags};
use crate::eval::{Count, EventKind, Step, Sym, repacked, space_of, with_attributes};
use crate::memory::{Escape, Extent, Sight};
use crate::world::{Kind, Wanted};
use laneproof_ir::{Access, Attrs, Callee, CapturedAddress, CapturedProvenance, Effects, Result, Scalar, Symbol, Type};
use laneproof_term::{Rewrites, Term};

const MOST_BYVAL_BYTES: u64 = 1 << 16;

/// A call with all that is promised of it.
pub(super) struct Call<'c> {
    pub callee: Option<&'c Callee>,
    pub effects: Effects,
    /// Each lane of each argument, with its type and what the callee and the call site together promise of it.
    pub args: Vec<(Scalar, Sym, Attrs)>,
}

impl Call<'_> {
    /// The origins of the pointers through which it may do what `allows` asks about.
    fn origins(&self, allows: impl Fn(Access) -> bool) -> Vec<Term> {
        let pointers = self
            .args
            .iter()
            .filter(|(ty, _, attrs)| ty.is_pointer() && allows(attrs.access.and(self.effects.arguments)));
        pointers.map(|(_, lane, _)| lane.origin).collect()
    }

    pub fn sight(&self, step: &Step, allows: impl Fn(Access) -> bool) -> Sight {
        let sight = step.machine.memory.sight(
            &self.origins(|it| !it.never_reads),
            self.origins(&allows),
            allows(self.effects.other),
        );
        Sight { sees_stack: !step.inst.call.as_ref().is_some_and(|site| site.is_tail), ..sight }
    }
}

pub(super) fn lanes(step: &Step, args: &[Vec<Sym>]) -> Result<Vec<Sym>> {
    let (machine, inst) = (step.machine, step.inst);
    let call = described(step, args)?;
    let only_computes =
        call.effects.everywhere().never_writes && call.effects.will_return && call.effects.never_unwinds;
    // Numbers and the bytes of a `byval` argument may hold pointers too.
    for (_, lane, _) in call.args.iter().filter(|(ty, lane, _)| !ty.is_pointer() && lane.origin != Term::FALSE) {
        machine.memory.escape(*lane, Escape::Kept);
    }
    if !only_computes {
        machine.memory.expose_contents(&call.origins(|it| !it.never_reads));
    }
    let mut lanes = match maths::lanes(step, &call)? {
        Some(lanes) => lanes,
        None if only_computes => uninterpreted::lanes(step, &call),
        None => as_event(step, &call),
    };
    for (_, lane, attrs) in call.args.iter().filter(|(ty, ..)| ty.is_pointer()) {
        machine.memory.pass(*lane, attrs.access.and(call.effects.arguments));
        // A callee that writes nothing can let a pointer out only in its result.
        let ways = [(attrs.captures.by_return, !lanes.is_empty()), (attrs.captures.otherwise, !only_computes)];
        for (captured, _) in ways.into_iter().filter(|(_, is_open)| *is_open) {
            match (captured.provenance, captured.address) {
                (CapturedProvenance::Whole | CapturedProvenance::ToRead, _) => {
                    machine.memory.escape(*lane, Escape::Kept)
                }
                (_, CapturedAddress::Whole) => machine.memory.escape(*lane, Escape::Address),
                (_, CapturedAddress::WhetherNull) => machine.memory.escape(*lane, Escape::WhetherNull),
                (CapturedProvenance::No, CapturedAddress::No) => {}
            }
        }
    }
    let is_returned = |index: &usize| {
        let declared = call.callee.and_then(|callee| callee.params.get(*index)).map(|(_, attrs)| attrs);
        declared.into_iter().chain(inst.arg_attrs.get(*index)).any(|attrs| attrs.returned)
            && (*step.type_of(*index) == inst.ty || is_castable(step.type_of(*index), &inst.ty))
    };
    if let Some(index) = (0..args.len()).find(is_returned) {
        let mut copies = Rewrites::default();
        lanes = args[index].iter().map(|lane| machine.choices.reused(*lane, &mut copies)).collect();
        if *step.type_of(index) != inst.ty {
            lanes = repacked(step.g, &lanes, step.to.width(), machine.world.big_endian);
        }
    }
    Ok(match call.callee {
        Some(callee) => with_attributes(machine, lanes, &inst.ty, &callee.result_attrs),
        None => lanes,
    })
}

/// An argument that is `returned` may be a vector of other lanes.
fn is_castable(from: &Type, to: &Type) -> bool {
    from.width() == to.width() && [from, to].iter().all(|ty| ty.element().is_some_and(|lane| !lane.is_pointer()))
}

fn described<'c>(step: &'c Step, args: &[Vec<Sym>]) -> Result<Call<'c>> {
    let (g, machine, inst, world) = (step.g, step.machine, step.inst, step.machine.world);
    let callee = match inst.symbol.as_ref().map(|name| (name, machine.function.symbols.get(name))) {
        None => None,
        Some((_, Some(Symbol::Function(callee)))) => Some(callee),
        Some((_, Some(Symbol::Unsupported(error)))) => return Err(error.clone()),
        Some((name, _)) => {
            return Err(machine.unsupported(format!("a call of @{name}, which is not declared as a function")));
        }
    };
    let site = inst.call.as_deref().cloned().unwrap_or_default();
    let mut effects = callee.map_or(site.effects, |callee| site.effects.and(callee.effects));
    if let Some((name, callee)) = inst.symbol.as_ref().zip(callee) {
        machine
            .state
            .hazard(g.truth(site.convention != callee.convention), "the callee has another calling convention");
        // What a compiler adds to the declaration of a function that it knows is a fact.
        for symbol in world.symbols(name).filter(|_| callee.is_builtin) {
            effects = if let Symbol::Function(other) = symbol { effects.and(other.effects) } else { effects };
        }
    }
    // What the before side promises of itself holds of its callees, but for their arguments, which may be its own.
    let mut inherited = world.promised.0;
    (inherited.never_returns, inherited.is_speculatable, inherited.never_recurses) = (false, false, false);
    inherited.other.never_reads &= inherited.arguments.never_reads;
    inherited.other.never_writes &= inherited.arguments.never_writes;
    inherited.arguments = Access::default();
    // Its promises say nothing of its own objects, which a callee may reach through memory.
    let passed: Vec<Term> = args.iter().flatten().map(|lane| lane.origin).collect();
    if inherited.other != Access::default() && !machine.memory.sight(&passed, Vec::new(), true).escaped.is_empty() {
        inherited.other = Access::default();
    }
    let mut call = Call { callee, effects: effects.and(inherited), args: Vec::new() };
    for (index, lanes) in args.iter().enumerate() {
        let (ty, mut attrs) = (step.type_of(index), inst.arg_attrs.get(index).cloned().unwrap_or_default());
        let mut lanes = lanes.clone();
        if let Some((_, declared)) = callee.and_then(|callee| callee.params.get(index)) {
            lanes = with_attributes(machine, lanes, ty, declared);
            attrs.access = attrs.access.and(declared.access);
            attrs.byval = attrs.byval.or_else(|| declared.byval.clone());
            attrs.noalias |= declared.noalias;
            attrs.initializes.extend(declared.initializes.iter().cloned());
            for (own, other) in [
                (&mut attrs.captures.by_return, declared.captures.by_return),
                (&mut attrs.captures.otherwise, declared.captures.otherwise),
            ] {
                (own.address, own.provenance) = (own.address.min(other.address), own.provenance.min(other.provenance));
            }
        }
        match attrs.byval.as_ref().zip(ty.element()) {
            Some((pointee, pointer)) => {
                call.args.extend(by_value(step, lanes[0], space_of(pointer), step.function.layout.stride(pointee))?)
            }
            None => {
                call.args.extend(ty.lane_types().into_iter().zip(lanes).map(|(ty, lane)| (ty, lane, attrs.clone())))
            }
        }
    }
    if let Some((_, target, _)) = call.args.last_mut().filter(|_| callee.is_none()) {
        *target = machine.defined(*target, Term::TRUE, "the callee is undef or poison");
        machine.state.hazard(g.is_zero(target.bits), "the callee is null");
        let is_named = world.roots.ask(g, target.origin, |root| g.truth(world.roots.kind(root) == Kind::Constant));
        world.distrust(
            g.and(machine.state.is_reached(), is_named),
            "what a function that is called through a pointer does",
        );
    }
    Ok(call)
}

/// The bytes that the callee gets a copy of.
fn by_value(step: &Step, pointer: Sym, space: u32, bytes: u64) -> Result<Vec<(Scalar, Sym, Attrs)>> {
    let memory = &step.machine.memory;
    if bytes > MOST_BYVAL_BYTES {
        return Err(step.machine.unsupported(format!("a byval argument past the limit of {MOST_BYVAL_BYTES} bytes")));
    }
    let place = memory.place(step.machine.defined(pointer, Term::TRUE, "the pointer is undef or poison"), space, 1);
    memory.touch(touch(step, place, Extent::Bytes(bytes), Term::TRUE, false));
    let (mut reader, ty) = (memory.reader(place), Scalar::Int(8));
    let byte =
        |offset| (ty, memory.read(place.plus(step.g, offset), Wanted { bytes: 1, ty }, &mut reader), Attrs::default());
    Ok((0..bytes).map(byte).collect())
}

fn as_event(step: &Step, call: &Call) -> Vec<Sym> {
    let (g, machine, inst, effects) = (step.g, step.machine, step.inst, call.effects);
    let (world, state) = (machine.world, &machine.state);
    let is_builtin = call.callee.is_some_and(|callee| callee.is_builtin);
    if let Some(name) = inst.symbol.as_ref().filter(|_| is_builtin) {
        world.unmodelled.borrow_mut().insert(name.clone());
        world.excuses.borrow_mut().extend(world.stance.is_lenient().then(|| state.is_reached()));
    }
    let kind = EventKind::Call(
        inst.symbol.clone(),
        inst.call.as_ref().map(|site| site.convention.clone()).unwrap_or_default(),
    );
    // What a callee may overwrite, it may also leave as it is.
    let sight = Sight { is_caller: !effects.never_unwinds, ..call.sight(step, |access| access != Access::NONE) };
    let mut event =
        machine.event(kind, call.args.iter().map(|(ty, lane, _)| (*ty, *lane)).collect(), effects, Some(sight));
    let is_new = inst.result_attrs.noalias || call.callee.is_some_and(|callee| callee.result_attrs.noalias);
    event.arg_attrs = call.args.iter().map(|(.., attrs)| attrs.clone()).collect();
    (event.returns_new_object, event.is_builtin) = (is_new, is_builtin);
    let mut written = Sight { writes: true, ..call.sight(step, |access| !access.never_writes) };
    written.sees_public |= !effects.errno.never_writes && !is_builtin;
    if written.sees_public || !written.arguments.is_empty() {
        event.writes = Some(written.clone());
        machine.memory.havoc(written, !effects.never_frees, false);
    }
    let count = machine.record(event);
    if !(effects.will_return && effects.never_unwinds) {
        let returns =
            count.select(|event| world.returns(g, event, effects.never_returns), |when, a, b| g.ite(when, a, b));
        if effects.never_returns && returns == Term::FALSE {
            state.is_lost.set(true);
        }
        state.goes_on.set(g.and_not(state.goes_on.get(), g.and_not(state.on(), returns)));
    }
    state.hazard(g.truth(effects.never_returns), "a `noreturn` function returns");
    let types = inst.ty.lane_types();
    let zeros = || types.iter().map(|ty| Sym::plain(g.word(ty.width(), 0))).collect();
    let lanes: Vec<Sym> = reply(step, &count, &types, is_new, true).unwrap_or_else(zeros);
    lanes.iter().for_each(|lane| machine.memory.hand_over(lane.origin));
    with_result_flags(step, lanes)
}

/// The result that the world gives to the event after `count` others. `None` if one input does not give it.
pub(super) fn reply(step: &Step, count: &Count, types: &[Scalar], is_new: bool, is_call: bool) -> Option<Vec<Sym>> {
    let (g, machine) = (step.g, step.machine);
    if types.is_empty() {
        return Some(Vec::new());
    }
    let lanes = |event: u32| {
        let (when, line) =
            (g.and(machine.state.on(), count.is(event)), if is_call { step.inst.line.max(1) } else { 0 });
        Some(
            machine
                .world
                .reply(g, event, types, is_new, when, line)?
                .iter()
                .map(|it| machine.choices.input(it))
                .collect(),
        )
    };
    count.select(lanes, |when, a: Option<Vec<Sym>>, b| {
        Some(a?.into_iter().zip(b?).map(|(a, b)| Sym::pick(g, when, a, b)).collect())
    })
}
