//! Calls of functions that the module does not define. Each is an event, unless it only computes its result.

mod maths;
mod uninterpreted;

use super::access::touch;
use super::with_result_flags;
use crate::eval::{Count, EventKind, Side, Step, Sym, repacked, space_of, with_attributes};
use crate::memory::{Escape, Extent, Freeing, Leaving, Sight, Site};
use crate::world::{Kind, Wanted};
use laneproof_ir::{
    Access, Callee, CapturedAddress, CapturedProvenance, Contract, Effects, Result, Scalar, Symbol, Type,
};
use laneproof_term::{Rewrites, Term};
use std::rc::Rc;

const MOST_BYVAL_BYTES: u64 = 1 << 16;

/// A call with all that is promised of it.
pub(super) struct Call<'c> {
    pub callee: Option<&'c Callee>,
    /// What the call site, the declaration and the library promise, and the part of that which holds of any call.
    pub contract: Contract,
    of_any_call: Contract,
    /// What is known of a library function or an intrinsic.
    facts: Rc<[Contract]>,
    /// With what follows from the promises of the outermost function.
    pub effects: Effects,
    /// Each lane of each argument, with its type and the number of the argument.
    pub args: Vec<(Scalar, Sym, usize)>,
}

impl Call<'_> {
    pub fn is_builtin(&self) -> bool {
        self.callee.is_some_and(|callee| callee.is_builtin)
    }

    /// Each pointer that it gets, with the number of its argument and what it may do through it.
    fn pointers(&self) -> impl Iterator<Item = (Sym, usize, Access)> {
        // The last operand of an indirect call is the callee itself.
        let given = &self.args[..self.args.len() - usize::from(self.callee.is_none())];
        let pointers = given.iter().filter(|(ty, ..)| ty.is_pointer());
        pointers
            .map(|(_, lane, index)| (*lane, *index, self.contract.params[*index].access.and(self.effects.arguments)))
    }

    /// The origins of the pointers through which it may do what `allows` asks about.
    fn origins(&self, allows: impl Fn(Access) -> bool) -> Vec<Term> {
        self.pointers().filter(|(.., access)| allows(*access)).map(|(lane, ..)| lane.origin).collect()
    }

    pub fn sight(&self, step: &Step, allows: impl Fn(Access) -> bool) -> Sight {
        let memory = &step.machine.memory;
        let sight =
            memory.sight(&self.origins(|it| !it.never_reads), self.origins(&allows), allows(self.effects.other));
        Sight { sees_errno: allows(self.effects.errno), out_of_reach: memory.out_of_reach(step.inst), ..sight }
    }

    /// Notes what is promised of it, for the comparison of the two sides.
    fn note(&self, step: &Step, is_event: bool) -> usize {
        let memory = &step.machine.memory;
        let sight = (self.effects.everywhere() != Access::NONE).then(|| self.sight(step, |it| it != Access::NONE));
        memory.note_site(Site {
            is_event,
            contract: Contract { effects: self.effects, ..self.contract.clone() },
            of_any_call: self.of_any_call.clone(),
            is_builtin: self.is_builtin(),
            is_recognised: self.is_builtin() && !step.inst.call.as_ref().is_some_and(|site| site.is_nobuiltin),
            hides_stack: sight.as_ref().map_or(Term::FALSE, |sight| memory.hides_stack(sight)),
            sight,
            ..memory.site(step.inst)
        })
    }
}

pub(super) fn lanes(step: &Step, args: &[Vec<Sym>]) -> Result<Vec<Sym>> {
    let (machine, inst) = (step.machine, step.inst);
    let call = described(step, args)?;
    // Without branches, the same threads take part on both sides. Each passes the same operands if this one always does.
    let is_convergent = call.callee.is_some_and(|callee| callee.is_convergent);
    if is_convergent && [machine.function, step.function].iter().any(|function| function.blocks.len() > 1) {
        return Err(machine.unsupported("a convergent call in a function with branches"));
    }
    let only_computes = !is_convergent
        && call.effects.everywhere().never_writes
        && call.effects.will_return
        && call.effects.never_unwinds;
    // Numbers and the bytes of a `byval` argument may hold pointers too.
    for (_, lane, _) in call.args.iter().filter(|(ty, lane, _)| !ty.is_pointer() && lane.origin != Term::FALSE) {
        machine.memory.escape(*lane, Escape::Kept);
    }
    if !only_computes {
        machine.memory.expose_contents(&call.origins(|it| !it.never_reads));
    }
    let mut lanes = match maths::lanes(step, &call)? {
        Some(lanes) => lanes,
        None if only_computes => {
            call.note(step, false);
            uninterpreted::lanes(step, &call)
        }
        None => as_event(step, &call, call.note(step, true)),
    };
    machine.memory.lend_escaped(call.effects.other);
    for (lane, index, access) in call.pointers() {
        let (lane, attrs) = (&lane, &call.contract.params[index]);
        machine.memory.pass(*lane, access);
        machine.memory.lend(*lane, &attrs.initializes, access);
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
        call.contract.params[*index].returned
            && (*step.type_of(*index) == inst.ty || is_castable(step.type_of(*index), &inst.ty))
    };
    if let Some(index) = (0..args.len()).find(is_returned) {
        let mut copies = Rewrites::default();
        lanes = args[index].iter().map(|lane| machine.choices.reused(*lane, &mut copies)).collect();
        if *step.type_of(index) != inst.ty {
            lanes = repacked(step.g, &lanes, step.to.width(), machine.world.big_endian);
        }
    }
    if call.facts.iter().any(|facts| facts.result.noundef) {
        lanes = defined(step, lanes);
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

fn defined(step: &Step, lanes: Vec<Sym>) -> Vec<Sym> {
    let reason = "a value that must be defined is undef or poison";
    lanes.into_iter().map(|lane| step.machine.defined(lane, Term::TRUE, reason)).collect()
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
    let (mut contract, mut of_any_call) = (Contract::of_call(inst), Contract::empty(args.len()));
    let mut facts = Rc::default();
    if let Some((name, callee)) = inst.symbol.as_ref().zip(callee) {
        let convention = inst.call.as_ref().map_or("", |site| &site.convention);
        machine.state.hazard(g.truth(convention != callee.convention), "the callee has another calling convention");
        contract = contract.and(&Contract::of_declaration(callee));
        if let Some(Symbol::Function(declared)) = world.symbol_of_before_side(name) {
            of_any_call = of_any_call.and(&Contract::of_declaration(declared));
        }
        if callee.is_builtin {
            facts = world.facts(name);
        }
        for facts in Rc::<[Contract]>::as_ref(&facts) {
            (contract, of_any_call) = (contract.and(facts), of_any_call.and(facts));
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
    of_any_call.effects = of_any_call.effects.and(inherited);
    let effects = contract.effects.and(inherited);
    let mut call = Call { callee, contract, of_any_call, facts, effects, args: Vec::new() };
    for (index, lanes) in args.iter().enumerate() {
        let (ty, mut lanes) = (step.type_of(index), lanes.clone());
        if let Some((_, declared)) = callee.and_then(|callee| callee.params.get(index)) {
            lanes = with_attributes(machine, lanes, ty, declared);
        }
        if call.facts.iter().any(|facts| facts.params.get(index).is_some_and(|attrs| attrs.noundef)) {
            lanes = defined(step, lanes);
        }
        let lanes = match call.contract.params[index].byval.as_ref().zip(ty.element()) {
            Some((pointee, pointer)) => {
                by_value(step, lanes[0], space_of(pointer), step.function.layout.stride(pointee))?
            }
            None => ty.lane_types().into_iter().zip(lanes).collect(),
        };
        call.args.extend(lanes.into_iter().map(|(ty, lane)| (ty, lane, index)));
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
fn by_value(step: &Step, pointer: Sym, space: u32, bytes: u64) -> Result<Vec<(Scalar, Sym)>> {
    let memory = &step.machine.memory;
    if bytes > MOST_BYVAL_BYTES {
        return Err(step.machine.unsupported(format!("a byval argument past the limit of {MOST_BYVAL_BYTES} bytes")));
    }
    let place = memory.place(step.machine.defined(pointer, Term::TRUE, "the pointer is undef or poison"), space, 1);
    memory.touch(touch(step, place, Extent::Bytes(bytes), Term::TRUE, false));
    let (mut reader, ty) = (memory.reader(place), Scalar::Int(8));
    let byte = |offset| (ty, memory.read(place.plus(step.g, offset), Wanted { bytes: 1, ty }, &mut reader));
    Ok((0..bytes).map(byte).collect())
}

fn as_event(step: &Step, call: &Call, site: usize) -> Vec<Sym> {
    let (g, machine, inst, effects) = (step.g, step.machine, step.inst, call.effects);
    let (world, state) = (machine.world, &machine.state);
    if let Some(name) = inst.symbol.as_ref().filter(|_| call.is_builtin()) {
        world.unmodelled.borrow_mut().insert(name.clone());
        world.excuses.borrow_mut().extend(world.stance.is_lenient().then(|| state.is_reached()));
    }
    let kind = EventKind::Call(
        inst.symbol.clone(),
        inst.call.as_ref().map(|site| site.convention.clone()).unwrap_or_default(),
    );
    // What a callee may overwrite, it may also leave as it is.
    let leaving = (!effects.never_unwinds).then_some(Leaving::ByUnwinding);
    let sight = Sight { leaving, ..call.sight(step, |access| access != Access::NONE) };
    let mut event =
        machine.event(kind, call.args.iter().map(|(ty, lane, _)| (*ty, *lane)).collect(), effects, Some(sight));
    (event.site, event.arguments) = (Some(site), call.args.iter().map(|(.., index)| *index).collect());
    let mut written = Sight { writes: true, ..call.sight(step, |access| !access.never_writes) };
    written.sees_public |= written.sees_errno && !call.is_builtin() && !world.is_all_ir;
    if written.sees_public || written.sees_errno || !written.arguments.is_empty() {
        let freeing = freeing(call, &written);
        event.writes = Some(written.clone());
        machine.memory.havoc(written, freeing, false);
    }
    let count = machine.record(event);
    if !(effects.will_return && effects.never_unwinds) {
        let returns = |event| world.returns(g, event, is_promised_to_stop(step, event, effects));
        let returns = count.select(returns, |when, a, b| g.ite(when, a, b));
        if effects.never_returns && returns == Term::FALSE {
            state.is_lost.set(true);
        }
        state.goes_on.set(g.and_not(state.goes_on.get(), g.and_not(state.on(), returns)));
    }
    state.hazard(g.truth(effects.never_returns), "a `noreturn` function returns");
    let types = inst.ty.lane_types();
    let zeros = || types.iter().map(|ty| Sym::plain(g.word(ty.width(), 0))).collect();
    let lanes: Vec<Sym> = reply(step, &count, &types, call.contract.result.noalias, true).unwrap_or_else(zeros);
    lanes.iter().for_each(|lane| machine.memory.hand_over(lane.origin));
    with_result_flags(step, lanes)
}

/// What a call may free of what it may write.
fn freeing(call: &Call, written: &Sight) -> Option<Freeing> {
    let may_go = |(_, index, access): &(Sym, usize, Access)| {
        !access.never_writes && !call.contract.params[*index].is_never_freed()
    };
    let arguments: Vec<Term> = call.pointers().filter(may_go).map(|(lane, ..)| lane.origin).collect();
    let may_free = !call.contract.effects.never_frees && (written.sees_public || !arguments.is_empty());
    let sight = Sight { arguments, sees_errno: false, ..written.clone() };
    may_free.then_some(Freeing { sight, spares_the_callers: call.effects.never_frees })
}

/// In one input, an event that the before side says is `noreturn` does not return, whatever the after side says.
fn is_promised_to_stop(step: &Step, event: u32, effects: Effects) -> bool {
    let (world, key) = (step.machine.world, ("an event that does not return", event as usize));
    match step.machine.choices.side {
        Side::After if world.is_concrete() => world.broken.borrow().contains_key(&key),
        Side::After => effects.never_returns,
        Side::Before => {
            world.broken.borrow_mut().extend(effects.never_returns.then_some((key, Term::TRUE)));
            effects.never_returns
        }
    }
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
