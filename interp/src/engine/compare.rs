//! What must hold between the two sides: one obligation for each lane, stored value and undefined behaviour.

use super::callees::{self, is_moved, points_elsewhere};
use super::obligation::{Obligation, Subject, View, memory, refines, wanted, written};
use crate::eval::{Moment, Sym};
use crate::flow::Evaluation;
use crate::memory::Place;
use crate::world::{CELL_BITS, Kind, Table, given_cell};
use crate::{Object, Observation};
use laneproof_ir::{Bits, Error, Result, Scalar};
use laneproof_term::{Role, Term};
use rustc_hash::FxHashSet;

fn result_lanes<'e>(run: &'e Evaluation) -> impl Iterator<Item = (Subject, Scalar, Sym)> + 'e {
    let function = run.frame.function;
    function.results.iter().zip(&run.results).enumerate().flat_map(move |(output, (result, lanes))| {
        let types = function.type_of(&result.value).lane_types().into_iter().enumerate();
        types.zip(lanes).map(move |((lane, ty), sym)| (Subject::Lane { output, lane, ty }, ty, *sym))
    })
}

pub fn runs(before: &Evaluation, after: &Evaluation) -> Vec<Obligation> {
    let (source, target, mut seen) = (&before.machine, &after.machine, FxHashSet::default());
    let (g, world, returns) = (source.g, source.world, source.state.goes_on.get());
    let hazards = target.state.hazards.take().into_iter().filter(|hazard| seen.insert(hazard.happens(g)));
    let mut obligations: Vec<_> =
        hazards.map(|it| Obligation::that(Subject::Hazard(it), g.not(it.happens(g)))).collect();
    obligations.extend(super::events::compare(source, target));
    for ((subject, ty, before), (.., after)) in result_lanes(before).zip(result_lanes(after)) {
        obligations.push(refines(source, subject, returns, [before, after], ty.is_pointer()));
    }
    let sight = source.memory.caller_sight(&before.results.concat());
    obligations.extend(memory([source, target].map(|machine| View::at_end(machine, &sight)), returns, None));
    let on_stack: Vec<usize> =
        source.memory.observed().into_iter().filter(|it| world.roots.kind(*it) == Kind::Stack).collect();
    let is_unsure = on_stack.iter().any(|root| !world.is_matched(*root) || world.stack_objects().len() > 1);
    world.distrust(g.truth(is_unsure), "where the stack objects lie");
    obligations
}

/// Against what compiled code did; or, without an observation, against variables and a table that stand for it.
/// Also returns the terms for the lanes that it returned.
pub fn observed(
    before: &Evaluation,
    seen: Option<&Observation>,
    objects: &[Object],
) -> Result<(Vec<Obligation>, Vec<Term>)> {
    let (machine, g, world) = (&before.machine, before.machine.g, before.machine.world);
    let widths = || result_lanes(before).map(|(_, ty, _)| ty.width());
    let observed: Vec<Term> = match seen {
        Some(seen) if seen.lanes.iter().map(Bits::width).eq(widths()) => {
            seen.lanes.iter().map(|it| g.constant(it)).collect()
        }
        Some(_) => return Err(Error::invalid(machine.function.at, "the observation does not have the result's type")),
        None => widths().map(|width| g.fresh(Role::Input, width)).collect(),
    };
    let returns = machine.state.goes_on.get();
    let lane = |((subject, _, lane), bits): ((Subject, Scalar, Sym), &Term)| {
        let when = g.and(returns, g.truth(!points_elsewhere(machine, lane.origin)));
        refines(machine, subject, when, [lane, Sym::plain(*bits)], false)
    };
    let mut obligations = seen.map(|seen| callees::observed(machine, &seen.calls)).unwrap_or_default();
    obligations.extend(result_lanes(before).zip(&observed).map(lane));
    let on_stack = machine.memory.observed().into_iter().any(|root| is_moved(machine, root));
    world.distrust(g.truth(on_stack), "where the stack objects lie");
    let sight = machine.memory.caller_sight(&before.results.concat());
    let view = View::at_end(machine, &sight);
    // An observation lists its changes, so there a write that may not happen need not be looked at for them.
    let bytes = |(place, bytes, when, moment): (Place, u32, Term, Moment)| {
        let when = if seen.is_some() { when } else { Term::TRUE };
        (0..bytes).map(move |at| (place.plus(g, at.into()), when, moment))
    };
    let mut places: Vec<(Place, Term, Moment)> = written(&[view]).into_iter().flat_map(bytes).collect();
    // A change that is hidden from the caller is no fault either.
    let hidden = machine
        .memory
        .written(view.time)
        .into_iter()
        .filter(|it| machine.memory.sees(&sight, it.0.origin) == Term::FALSE);
    let hidden: Vec<Object> = hidden
        .filter_map(|(place, ..)| {
            let root = world.roots.get(g.as_word(place.origin)? as usize);
            Some(Object::zeroed(g.as_word(root.start(g))?, g.as_word(g.add(root.below, root.above))?))
        })
        .collect();
    let width = machine.function.layout.pointer(0).map_or(64, Scalar::width);
    let changes = seen
        .into_iter()
        .flat_map(|seen| seen.changed.iter().copied())
        .filter(|address| !hidden.iter().any(|it| it.holds(*address)));
    places.extend(changes.map(|address| {
        (
            Place { address: g.word(width, address), origin: Term::FALSE, space: 0, align: 1 },
            Term::TRUE,
            Moment::default(),
        )
    }));
    let (left, mut reader, mut addresses) =
        (seen.map(|seen| seen.memory(objects)), view.reader(), FxHashSet::default());
    for (place, when, written) in places {
        if addresses.contains(&(place.address, Term::TRUE)) || !addresses.insert((place.address, when)) {
            continue;
        }
        let cell = match &left {
            Some(left) => given_cell(g, left, place.space, place.address),
            None => (world.entry(g, Table::Observed, place.address, CELL_BITS), Term::TRUE),
        };
        let lanes = [machine.memory.read(place, wanted(1), &mut reader), Sym::plain(g.extract(cell.0, 0, 8))];
        obligations.push(refines(
            machine,
            Subject::Memory { place, written, event: None },
            g.all([returns, when, cell.1, g.truth(!points_elsewhere(machine, lanes[0].origin))]),
            lanes,
            false,
        ));
    }
    Ok((obligations, observed))
}
