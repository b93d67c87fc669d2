//! The after side must make the same events in the same order, with refined operands and memory.

use super::gains::Gains;
use super::obligation::{Obligation, Subject, View, memory, refines};
use crate::eval::{Event, EventKind, Machine, Sym};
use crate::memory::{Sight, Site, Stage};
use crate::world::{Kind, origin_of};
use laneproof_ir::Captured;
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
    let (mut obligations, mut gains) = (Vec::new(), Gains::new([source, target]));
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
            let differs = g.and_not(happens, is_same);
            if is_indirect || before.effects.everywhere().never_writes {
                source.world.distrust(differs, "whether a call may be repeated or made directly");
            } else if differs != Term::FALSE {
                let is_overtaken = theirs.iter().any(|(after, _)| may_move(after, &events[1], &events[0]));
                let is_free =
                    is_overtaken || may_move(before, &events[0], &events[1]) || may_go(source, before, &events[1]);
                source.world.distrust(g.and(differs, g.truth(is_free)), MOVED);
            }
            obligations.push(Obligation::that(
                missing(&before.kind.describe(), "nothing"),
                g.or(g.not(happens), any(&theirs)),
            ));
            for (after, is_there) in &theirs {
                let when = g.and(happens, *is_there);
                if when != Term::FALSE {
                    obligations.extend(pair([source, target], [before, after], number, when, &mut gains));
                }
            }
        }
        for (after, when) in &theirs {
            // A before side that has stopped in an earlier call has no say.
            let holds = g.any([g.not(g.and(after.goes_on, *when)), any(&ours), g.not(source.state.goes_on.get())]);
            obligations.push(Obligation::that(missing("nothing", &after.kind.describe()), holds));
        }
    }
    obligations.extend(gains.finish());
    obligations
}

const MOVED: &str = "whether a call whose effects are limited may be dropped or moved";

/// Whether a call does nothing but write through its arguments, and return.
fn has_only_local_effects(event: &Event) -> bool {
    let effects = event.effects;
    let elsewhere = [effects.hidden, effects.errno, effects.other];
    event.site.is_some() && effects.will_return && effects.never_unwinds && elsewhere.iter().all(|it| it.never_writes)
}

/// Whether such a call, which is among `own`, may stand elsewhere among `others`.
fn may_move(event: &Event, own: &[Event], others: &[Event]) -> bool {
    let count = |events: &[Event]| events.iter().filter(|other| other.kind == event.kind).count();
    has_only_local_effects(event) && own.len() > 1 && count(own) == count(others)
}

/// Whether a call of the before side may be needless: nothing sees what it writes, or another call writes the same.
fn may_go(machine: &Machine, event: &Event, after: &[Event]) -> bool {
    let (Some(site), effects) = (event.site, event.effects) else { return false };
    let is_in_vain = event.writes.as_ref().is_none_or(|written| machine.memory.writes_in_vain(site, written));
    let parts = [effects.arguments, effects.hidden, effects.errno, effects.other];
    let is_repeated = |other: &Event| !std::ptr::eq(other, event) && other.kind == event.kind;
    has_only_local_effects(event) && is_in_vain
        || parts.iter().all(|part| part.never_reads || part.never_writes)
            && machine.events.borrow().iter().any(is_repeated)
            && after.iter().any(is_repeated)
}

/// Whether two calls hand over their arguments and their result in the same way.
fn have_one_form(ours: &Site, theirs: &Site) -> bool {
    let [old, new] = [ours, theirs].map(|site| &site.contract);
    ours.form == theirs.form
        && old.result.passing(false) == new.result.passing(false)
        && old.params.iter().map(|it| it.passing(true)).eq(new.params.iter().map(|it| it.passing(true)))
}

/// What must hold `when` two events have the same number.
fn pair(
    machines: [&Machine; 2],
    events @ [before, after]: [&Event; 2],
    number: u32,
    when: Term,
    gains: &mut Gains,
) -> Vec<Obligation> {
    let (g, world) = (machines[0].g, machines[0].world);
    let types = |event: &Event| event.operands.iter().map(|(ty, _)| *ty).collect::<Vec<_>>();
    // Below IR, the calling convention was applied when the code was read.
    let differ = |(ours, theirs): (usize, usize)| {
        world.is_all_ir && !have_one_form(&machines[0].memory.sites()[ours], &machines[1].memory.sites()[theirs])
    };
    if before.kind != after.kind || types(before) != types(after) || before.site.zip(after.site).is_some_and(differ) {
        let [expected, obtained] = events.map(|event| event.kind.describe());
        let obtained = if expected == obtained { format!("{obtained} of another form") } else { obtained };
        return vec![Obligation::that(Subject::Event { number, expected, obtained }, g.not(when))];
    }
    gains.of_events(events, when);
    doubt_operands(machines[0], events, when);
    let operand = |(index, ((ty, ours), (_, theirs))): (usize, (&(_, _), &(_, _)))| {
        let subject = Subject::Operand { event: number, what: before.kind.describe(), index, ty: *ty };
        refines(machines[0], subject, when, [*ours, *theirs], ty.is_pointer())
    };
    let mut obligations: Vec<_> = before.operands.iter().zip(&after.operands).enumerate().map(operand).collect();
    obligations.extend(visible_memory(machines, events, number, when, gains));
    obligations
}

/// A compiler may give a callee other operands than the before side does, where the callee cannot tell.
fn doubt_operands(machine: &Machine, [before, after]: [&Event; 2], when: Term) {
    let (g, world, sites) = (machine.g, machine.world, machine.memory.sites());
    let Some(site) = before.site.filter(|_| before.operands != after.operands) else { return };
    if has_only_local_effects(before) {
        let bits =
            |event: &Event| event.operands.iter().map(|(_, it)| machine.choices.settled(it.bits)).collect::<Vec<_>>();
        let is_swapped = |other: &Event| other.kind == after.kind && bits(other) == bits(after);
        let is_swapped = bits(before) != bits(after) && machine.events.borrow().iter().any(is_swapped);
        world.distrust(g.and(when, g.truth(is_swapped)), MOVED);
    }
    for (((_, ours), (_, theirs)), index) in before.operands.iter().zip(&after.operands).zip(&before.arguments) {
        let attrs = &sites[site].contract.params[*index];
        let is = |lane: &Sym, kind| world.roots.ask(g, lane.origin, |it| g.truth(world.roots.kind(it) == kind));
        let is_unkept = g.truth(attrs.captures.otherwise == Captured::NOTHING);
        let is_temporary = g.and(is_unkept, is(ours, Kind::Stack));
        let are_constants = g.and(is(ours, Kind::Constant), is(theirs, Kind::Constant));
        let is_replaced = g.and(g.truth(ours.origin != theirs.origin), g.or(is_temporary, are_constants));
        world.distrust(g.and(when, is_replaced), "whether another object may stand in for an argument");
    }
}

/// That the memory which an event can see is alive, and refined.
fn visible_memory(
    machines: [&Machine; 2],
    events: [&Event; 2],
    number: u32,
    when: Term,
    gains: &mut Gains,
) -> Vec<Obligation> {
    let [Some(ours), Some(theirs)] = events.map(|event| event.sight.as_ref()) else { return Vec::new() };
    let (g, world, before, mut obligations) = (machines[0].g, machines[0].world, events[0], Vec::new());
    let has_escaped = |sight: &Sight, root| sight.escaped.get(root).copied().unwrap_or(Term::FALSE);
    let differs = ours
        .escaped
        .keys()
        .chain(theirs.escaped.keys())
        .map(|it| g.xor(has_escaped(ours, it), has_escaped(theirs, it)));
    world.distrust(g.and(when, g.any(differs)), "whether a callee can reach an object that escapes on one side only");
    let for_some_object = |test: &dyn Fn(&Stage, &Stage) -> Term| {
        g.any(ours.stages.iter().filter_map(|(root, old)| {
            let holds = Some(test(old, theirs.stages.get(root)?)).filter(|holds| *holds != Term::FALSE)?;
            Some(g.and(holds, machines[0].memory.sees(ours, origin_of(g, *root))))
        }))
    };
    let is_wiped = for_some_object(&|old, new| g.and(old.is_written, new.was_wiped));
    gains.rule_out(g.and(when, is_wiped), "what a callee left in an object whose lifetime starts again");
    let ends_early = for_some_object(&|old, new| g.and_not(new.is_ended, old.is_ended));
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
