//! The after side must make the same events in the same order, with refined operands and memory.

use super::compare::{Obligation, Subject, View, memory, refines};
use crate::eval::{Event, EventKind, Machine, Sym};
use crate::memory::Sight;
use crate::world::{Kind, origin_of};
use laneproof_ir::{Access, Attrs, Captured, CapturedProvenance, Effects};
use laneproof_term::Term;
use std::collections::BTreeMap;

pub fn compare(source: &Machine, target: &Machine) -> Vec<Obligation> {
    let (g, events) = (source.g, [source, target].map(|machine| machine.events.borrow()));
    // The events that may have each number, with the condition under which they do.
    let mut by_number: BTreeMap<u32, [Vec<(&Event, Term)>; 2]> = BTreeMap::new();
    for (side, event) in (0..2).flat_map(|side| events[side].iter().map(move |event| (side, event))) {
        for (number, when) in &event.count.0 {
            by_number.entry(*number).or_default()[side].push((event, g.and(event.on, *when)));
        }
    }
    let mut obligations = Vec::new();
    for (number, [ours, theirs]) in by_number {
        let missing = |expected: &str, obtained: &str| Subject::Event {
            number,
            expected: expected.into(),
            obtained: obtained.into(),
        };
        let any = |events: &[(&Event, Term)]| g.any(events.iter().map(|(_, when)| *when));
        for (before, when) in &ours {
            let happens = g.and(before.goes_on, *when);
            let is_same = g.any(theirs.iter().filter(|(after, _)| after.kind == before.kind).map(|(_, when)| *when));
            let is_indirect = matches!(before.kind, EventKind::Call(None, _)) && !theirs.is_empty();
            if is_indirect || before.effects.everywhere().never_writes {
                source.world.distrust(g.and_not(happens, is_same), "whether a call may be repeated or made directly");
            }
            obligations.push(Obligation::that(
                missing(&before.kind.describe(), "nothing"),
                g.or(g.not(happens), any(&theirs)),
            ));
            for (after, is_there) in &theirs {
                obligations.extend(pair([source, target], [before, after], number, g.and(happens, *is_there)));
            }
        }
        for (after, when) in &theirs {
            // A before side that has stopped in an earlier call has no say.
            let holds = g.any([g.not(g.and(after.goes_on, *when)), any(&ours), g.not(source.state.goes_on.get())]);
            obligations.push(Obligation::that(missing("nothing", &after.kind.describe()), holds));
        }
    }
    events[1].iter().for_each(|event| check_own_promises(target, event));
    obligations
}

/// What must hold `when` two events have the same number.
fn pair(machines: [&Machine; 2], events @ [before, after]: [&Event; 2], number: u32, when: Term) -> Vec<Obligation> {
    let (g, world) = (machines[0].g, machines[0].world);
    let types = |event: &Event| event.operands.iter().map(|(ty, _)| *ty).collect::<Vec<_>>();
    if when == Term::FALSE {
        return Vec::new();
    }
    if before.kind != after.kind || types(before) != types(after) {
        let [expected, obtained] = events.map(|event| event.kind.describe());
        let obtained = if expected == obtained { format!("{obtained} of another form") } else { obtained };
        return vec![Obligation::that(Subject::Event { number, expected, obtained }, g.not(when))];
    }
    if promises_more(after, before) {
        world.gain(format!("a promise about {}", after.kind.describe()));
    }
    doubt_attributes(machines[0], events, when);
    let operand = |(index, ((ty, ours), (_, theirs))): (usize, (&(_, _), &(_, _)))| {
        let subject = Subject::Operand { event: number, what: before.kind.describe(), index, ty: *ty };
        refines(machines[0], subject, when, [*ours, *theirs], ty.is_pointer())
    };
    let mut obligations: Vec<_> = before.operands.iter().zip(&after.operands).enumerate().map(operand).collect();
    obligations.extend(visible_memory(machines, events, number, when));
    obligations
}

/// What the attributes of a callee allow a compiler is not modelled in full, so no refutation rests on it.
fn doubt_attributes(machine: &Machine, [before, after]: [&Event; 2], when: Term) {
    let (g, world) = (machine.g, machine.world);
    if !before.is_builtin && promises_more(before, after) {
        world.distrust(when, "what a callee does whose promise the after side drops");
    }
    for (((_, ours), (_, theirs)), attrs) in before.operands.iter().zip(&after.operands).zip(&before.arg_attrs) {
        let is = |lane: &Sym, kind| world.roots.ask(g, lane.origin, |it| g.truth(world.roots.kind(it) == kind));
        let is_unkept = g.truth(attrs.captures.otherwise == Captured::NOTHING);
        let is_temporary = g.and(is_unkept, is(ours, Kind::Stack));
        let are_constants = g.and(is(ours, Kind::Constant), is(theirs, Kind::Constant));
        let is_replaced = g.and(g.truth(ours.origin != theirs.origin), g.or(is_temporary, are_constants));
        world.distrust(g.and(when, is_replaced), "whether another object may stand in for an argument");
        let only_reads = attrs.captures.otherwise.provenance == CapturedProvenance::ToRead;
        world.distrust(g.and(when, g.truth(only_reads)), "what follows from `captures(read_provenance)`");
        world.distrust(g.and(when, g.truth(!attrs.initializes.is_empty())), "what a callee initializes");
    }
    let effects = before.effects;
    let only_writes = effects.arguments.never_reads && effects.other.never_reads && !effects.other.never_writes;
    world.distrust(g.and(when, g.truth(only_writes)), "what a callee that only writes leaves as it is");
}

/// That the memory which an event can see is alive, and refined.
fn visible_memory(machines: [&Machine; 2], events: [&Event; 2], number: u32, when: Term) -> Vec<Obligation> {
    let [Some(ours), Some(theirs)] = events.map(|event| event.sight.as_ref()) else { return Vec::new() };
    let (g, world, before, mut obligations) = (machines[0].g, machines[0].world, events[0], Vec::new());
    let has_escaped = |sight: &Sight, root| sight.escaped.get(root).copied().unwrap_or(Term::FALSE);
    let differs = ours
        .escaped
        .keys()
        .chain(theirs.escaped.keys())
        .map(|it| g.xor(has_escaped(ours, it), has_escaped(theirs, it)));
    world.distrust(g.and(when, g.any(differs)), "whether a callee can reach an object that escapes on one side only");
    if !theirs.sees_stack && ours.sees_stack && sees_stack(machines[0], before) {
        world.gain("tail");
    }
    let ends_early = g.any(ours.ended.iter().filter_map(|(root, was_ended)| {
        let is_seen = machines[0].memory.sees(ours, origin_of(g, *root));
        Some(g.and_not(g.and(is_seen, *theirs.ended.get(root)?), *was_ended))
    }));
    if ends_early != Term::FALSE {
        let expected = before.kind.describe();
        let obtained = format!("{expected} outside the lifetime of an object that it can reach");
        let subject = Subject::Event { number, expected, obtained };
        obligations.push(Obligation::that(subject, g.not(g.and(when, ends_early))));
    }
    let view =
        |side: usize, sight| View { machine: machines[side], time: events[side].time, path: events[side].path, sight };
    obligations.extend(memory([view(0, ours), view(1, theirs)], when, Some(number)));
    obligations
}

fn sees_stack(machine: &Machine, event: &Event) -> bool {
    let is_seen =
        |root| event.sight.iter().any(|sight| machine.memory.sees(sight, origin_of(machine.g, root)) != Term::FALSE);
    machine.world.stack_objects().into_iter().any(|(_, root)| is_seen(root))
}

/// What follows from `effects`, besides what they say.
fn implied(mut effects: Effects) -> Effects {
    effects.never_frees |= effects.everywhere().never_writes;
    effects.never_syncs |= effects.everywhere() == Access::NONE;
    (effects.must_progress, effects.is_speculatable) = (true, true);
    effects
}

fn promises_more(after: &Event, before: &Event) -> bool {
    let known = implied(before.effects);
    let is_stronger = |(new, old): (&Attrs, &Attrs)| {
        let (allowed, only_looks) =
            (old.access.and(known.arguments), known.everywhere().never_writes && known.never_unwinds);
        let ways = [(new.captures.by_return, old.captures.by_return), (new.captures.otherwise, old.captures.otherwise)];
        let [by_return, otherwise] =
            ways.map(|(new, old)| new.address < old.address || new.provenance < old.provenance);
        allowed.and(new.access) != allowed
            || by_return
            || otherwise && !only_looks
            || new.noalias && !old.noalias
            || new.returned && !old.returned
            || new.initializes.iter().any(|range| !old.initializes.contains(range))
            || new.inert.iter().any(|word| !old.inert.contains(word))
    };
    known.and(after.effects) != known
        || !before.is_builtin && after.returns_new_object && !before.returns_new_object
        || !before.is_builtin && after.arg_attrs.iter().zip(&before.arg_attrs).any(is_stronger)
}

/// What the after side newly promises of itself must be known of each of its events.
fn check_own_promises(machine: &Machine, event: &Event) {
    let (new, old, known) = (machine.function.effects, machine.world.promised.0, implied(event.effects));
    let is_call = matches!(event.kind, EventKind::Call(..) | EventKind::SettingErrno);
    let lacks = |part: fn(Effects) -> Access| {
        let held = part(known).and(part(old));
        held.and(part(new)) != held
    };
    // A volatile access counts as one to memory that only the world sees.
    let is_volatile = matches!(event.kind, EventKind::Access { is_volatile: true, .. });
    let checks = [
        (
            "memory",
            is_call && (lacks(|it| it.other) || lacks(|it| it.errno))
                || (is_call || is_volatile) && lacks(|it| it.hidden),
        ),
        ("willreturn", new.will_return && !old.will_return && !known.will_return),
        ("nounwind", new.never_unwinds && !old.never_unwinds && !known.never_unwinds),
        ("nofree", new.never_frees && !old.never_frees && !known.never_frees),
        (
            "nosync",
            new.never_syncs
                && !old.never_syncs
                && !known.never_syncs
                && (is_call || is_volatile || event.sight.is_some()),
        ),
        ("norecurse", new.never_recurses && !old.never_recurses && !known.never_recurses && !event.is_builtin),
    ];
    checks.into_iter().filter(|(_, is_unfounded)| *is_unfounded).for_each(|(name, _)| machine.world.gain(name));
}
