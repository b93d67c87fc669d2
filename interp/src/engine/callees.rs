//! The unknown callees of compiled code: what they are to do on one input, and whether they were called rightly.

use super::obligation::{Obligation, Subject, View, refines, wanted, written};
use crate::eval::{Event, EventKind, Machine, Moment, Sym};
use crate::memory::{Place, Reader};
use crate::random::Random;
use crate::world::{Kind, origin_of};
use crate::{Byte, ExpectedCall, Holder, Input, ObservedCall, Patch, Reply, Value};
use laneproof_ir::{Bits, Lane};
use laneproof_term::Term;
use std::sync::Arc;

/// Memory is looked at, and scribbled on, in this many calls of a run. Each look costs as much as the run so far.
const MOST_LOOKING_CALLS: usize = 24;
const MOST_BYTES_SEEN: usize = 4096;
const MOST_BYTES_SCRIBBLED: u64 = 64;
/// Well within the stack of a process.
const MOST_STACK_BYTES: u64 = 2 << 20;

/// Whether the object of `root` lies elsewhere in a real run: on the stack, as the copy of a `byval` argument does too.
pub(super) fn is_moved(machine: &Machine, root: usize) -> bool {
    let (world, root) = (machine.world, machine.world.roots.eldest(root));
    let mut copied = machine.function.params.iter().zip(&world.args).filter(|(param, _)| param.attrs.byval.is_some());
    world.roots.kind(root) == Kind::Stack || copied.any(|(_, lanes)| lanes[0].root == Some(root))
}

/// Whether `origin` may be that of such an object, so that the bits of its pointers say nothing.
pub(super) fn points_elsewhere(machine: &Machine, origin: Term) -> bool {
    origin != Term::FALSE
        && machine.world.roots.candidates(machine.g, origin).into_iter().any(|root| is_moved(machine, root))
}

/// The calls that happen, each with its callee. `None` if that depends on choices, or one is indirect.
fn calls<'e>(machine: &Machine, events: &'e [Event]) -> Option<Vec<(&'e Event, &'e Arc<str>)>> {
    let mut calls = Vec::new();
    for event in events {
        match (&event.kind, machine.g.and(event.on, event.goes_on)) {
            (EventKind::Access { .. } | EventKind::Raising(..), _) | (_, Term::FALSE) => {}
            (EventKind::Call(Some(name), _), Term::TRUE) if event.count.0.len() == 1 => calls.push((event, name)),
            (EventKind::Call(..) | EventKind::SettingErrno, _) => return None,
        }
    }
    Some(calls)
}

fn number(event: &Event) -> usize {
    event.count.0[0].0 as usize
}

/// The bytes that were written before `event`, and that it is sure to see.
fn visible(machine: &Machine, event: &Event) -> Vec<(u64, Place, Moment)> {
    let (g, views) = (machine.g, event.sight.iter());
    let views = views.map(|sight| View { machine, time: event.time, path: event.path, sight });
    let pieces = views.flat_map(|view| written(&[view])).filter(|(_, _, when, _)| *when == Term::TRUE);
    let bytes =
        pieces.flat_map(|(place, bytes, _, moment)| (0..bytes).map(move |at| (place.plus(g, at.into()), moment)));
    let mut bytes: Vec<_> =
        bytes.filter_map(|(place, moment)| Some((g.as_word(place.address)?, place, moment))).collect();
    bytes.sort_by_key(|(address, ..)| *address);
    bytes.dedup_by_key(|(address, ..)| *address);
    bytes.truncate(MOST_BYTES_SEEN);
    bytes
}

/// The root of a pointer that depends on no choice, and its address.
fn target(machine: &Machine, lane: &Sym) -> Option<(usize, u64)> {
    let (g, roots) = (machine.g, &machine.world.roots);
    let root = g.as_word(lane.origin).filter(|_| lane.poison == Term::FALSE && lane.origin != Term::FALSE)?;
    Some((roots.eldest(root as usize), g.as_word(lane.bits)?))
}

/// Adds a byte of the object of `root` to `patches`. `None` if the callee has no way to find it.
fn add_byte(machine: &Machine, event: &Event, patches: &mut Vec<Patch>, root: usize, at: (u64, u8)) -> Option<()> {
    let (address, byte) = at;
    let leads_there = |(index, (ty, lane)): (usize, &(laneproof_ir::Scalar, Sym))| {
        let (own, pointer) = target(machine, lane).filter(|_| ty.is_pointer())?;
        (own == machine.world.roots.eldest(root)).then_some((index, address.wrapping_sub(pointer)))
    };
    let from_argument = match is_moved(machine, root) {
        true => Some(event.operands.iter().enumerate().find_map(leads_there)?),
        false => None,
    };
    let lane = |from: Option<(usize, u64)>| from.map(|(lane, _)| lane);
    match patches.last_mut() {
        Some(last)
            if last.address + last.bytes.len() as u64 == address && lane(last.from_argument) == lane(from_argument) =>
        {
            last.bytes.push(byte)
        }
        _ => patches.push(Patch { address, from_argument, bytes: vec![byte] }),
    }
    Some(())
}

/// A root of `holder`, if the callee may write to it through whichever pointer it is read later.
fn writable_root(machine: &Machine, event: &Event, holder: Holder) -> Option<usize> {
    let (g, world, sight) = (machine.g, machine.world, event.writes.as_ref()?);
    let start = world.start_of(g, holder)?;
    let roots = world.roots.bounded().into_iter().filter(|(_, root)| g.as_word(root.start(g)) == Some(start));
    let roots: Vec<usize> = roots.map(|(index, _)| index).collect();
    let is_seen = |root: &usize| machine.memory.sees(sight, origin_of(g, *root)) == Term::TRUE;
    let are_alike = roots.iter().all(|root| is_moved(machine, *root) == is_moved(machine, roots[0]));
    roots.first().copied().filter(|_| are_alike && roots.iter().all(is_seen))
}

/// The calls of a finished run. `None` if real code cannot be given what the input asks for.
pub(crate) fn expected(machine: &Machine, input: &Input) -> Option<Vec<ExpectedCall>> {
    let (g, world, events) = (machine.g, machine.world, machine.events.borrow());
    let sizes = world.stack_objects().into_iter().map(|(_, root)| g.as_word(world.roots.get(root).above));
    sizes.into_iter().try_fold(0u64, |all, size| all.checked_add(size?)).filter(|bytes| *bytes <= MOST_STACK_BYTES)?;
    let (calls, nothing) = (calls(machine, &events)?, Reply::default());
    let reply = |event: &Event| input.replies.get(number(event)).unwrap_or(&nothing);
    // A volatile load of real code reads memory.
    if events.iter().any(|event| matches!(event.kind, EventKind::Access { .. }) && *reply(event) != nothing) {
        return None;
    }
    let has_stopped = machine.state.goes_on.get() == Term::FALSE;
    let call = |(index, &(event, callee)): (usize, &(&Event, &Arc<str>))| {
        let reply = Some(reply(event)).filter(|reply| reply.frees.is_empty())?;
        let bits = |value: &Value| match value {
            Value::Lane(Lane::Bits(bits)) => Some(bits.clone()),
            Value::Pointer { object, offset } => {
                Some(Bits::new(64, input.objects.get(*object)?.address.wrapping_add(*offset)))
            }
            Value::Lane(Lane::Undef | Lane::Poison) | Value::OneOf(_) => None,
        };
        let (mut looks, mut writes) = (Vec::new(), Vec::new());
        for (address, place, _) in if index < MOST_LOOKING_CALLS { visible(machine, event) } else { Vec::new() } {
            g.as_word(place.origin).and_then(|root| add_byte(machine, event, &mut looks, root as usize, (address, 0)));
        }
        for bytes in reply.writes.chunk_by(|a, b| a.0 == b.0) {
            let (root, start) = (writable_root(machine, event, bytes[0].0)?, world.start_of(g, bytes[0].0)?);
            let size = g.as_word(g.add(world.roots.get(root).below, world.roots.get(root).above))?;
            for (_, offset, byte) in bytes {
                let Byte::Value(byte) = Some(byte).filter(|_| *offset < size)? else { return None };
                add_byte(machine, event, &mut writes, root, (start + offset, *byte))?;
            }
        }
        let result = reply.lanes.iter().map(bits).collect::<Option<_>>()?;
        Some(ExpectedCall {
            callee: callee.clone(),
            result,
            returns: !has_stopped || index + 1 < calls.len(),
            looks,
            writes,
        })
    };
    calls.iter().enumerate().map(call).collect()
}

/// Makes the callees of a finished run write small numbers where they may, so that code which keeps a value in a
/// register across a call shows it.
pub(crate) fn scribble(machine: &Machine, input: &mut Input, random: &mut Random) {
    let (g, world, events) = (machine.g, machine.world, machine.events.borrow());
    let stack = world.stack_objects();
    for (event, _) in calls(machine, &events).into_iter().flatten().take(MOST_LOOKING_CALLS) {
        let passed: Vec<_> =
            event.operands.iter().filter_map(|(ty, lane)| target(machine, lane).filter(|_| ty.is_pointer())).collect();
        let on_stack = passed.iter().filter_map(|(root, _)| stack.iter().position(|(_, own)| own == root));
        let has_no_pointers = |index: &usize| input.objects[*index].pointers().is_empty();
        let given = (0..input.objects.len()).filter(has_no_pointers).map(Holder::Object);
        let mut holders: Vec<Holder> = on_stack.map(Holder::Stack).chain(given).collect();
        holders.dedup();
        input.replies.resize_with(input.replies.len().max(number(event) + 1), Reply::default);
        for holder in holders {
            let Some(root) = writable_root(machine, event, holder) else { continue };
            let is_found = !is_moved(machine, root) || passed.iter().any(|(own, _)| *own == world.roots.eldest(root));
            let size = g.as_word(g.add(world.roots.get(root).below, world.roots.get(root).above)).filter(|_| is_found);
            for offset in 0..size.unwrap_or(0).min(MOST_BYTES_SCRIBBLED) {
                let is_lowest = offset % 4 == if world.big_endian { 3 } else { 0 };
                let byte = Byte::Value(if is_lowest { random.below(8) as u8 } else { 0 });
                input.replies[number(event)].writes.push((holder, offset, byte));
            }
        }
    }
}

/// That compiled code made the calls of the before side, with its arguments and its memory.
pub(super) fn observed(machine: &Machine, seen: &[ObservedCall]) -> Vec<Obligation> {
    let (g, events) = (machine.g, machine.events.borrow());
    let Some(calls) = calls(machine, &events) else {
        machine.world.distrust(Term::TRUE, "which calls are made");
        return Vec::new();
    };
    let mut obligations = Vec::new();
    for index in 0..calls.len().max(seen.len()) {
        let (expected, obtained) = (calls.get(index), seen.get(index));
        let Some(((event, _), call)) = expected.zip(obtained).filter(|((_, name), call)| **name == call.callee) else {
            let describe = |name: Option<&Arc<str>>| name.map_or("nothing".into(), |name| format!("a call of @{name}"));
            let subject = Subject::Event {
                number: expected.map_or(events.len(), |(event, _)| number(event)) as u32,
                expected: describe(expected.map(|(_, name)| *name)),
                obtained: describe(obtained.map(|call| &call.callee)),
            };
            obligations.push(Obligation::that(subject, Term::FALSE));
            break;
        };
        let number = number(event) as u32;
        let mut require = |subject, ours: Sym, theirs: &Bits| {
            if !points_elsewhere(machine, ours.origin) {
                obligations.push(refines(machine, subject, Term::TRUE, [ours, Sym::plain(g.constant(theirs))], false));
            }
        };
        for (index, ((ty, ours), theirs)) in event.operands.iter().zip(&call.lanes).enumerate() {
            require(Subject::Operand { event: number, what: event.kind.describe(), index, ty: *ty }, *ours, theirs);
        }
        let mut reader = Reader::new(event.time, event.path);
        for (address, place, written) in if call.seen.is_empty() { Vec::new() } else { visible(machine, event) } {
            let found = call.seen.iter().find_map(|(start, bytes)| bytes.get(address.checked_sub(*start)? as usize));
            if let Some(byte) = found {
                let ours = machine.memory.read(place, wanted(1), &mut reader);
                require(Subject::Memory { place, written, event: Some(number) }, ours, &Bits::new(8, (*byte).into()));
            }
        }
    }
    obligations
}
