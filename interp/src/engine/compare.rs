//! What must hold between the two sides: one obligation for each lane, stored value and undefined behaviour.

use super::callees::{self, is_moved, points_elsewhere};
use crate::eval::{Hazard, Machine, Moment, Path, Sym};
use crate::flow::Evaluation;
use crate::memory::{Extent, Place, Reader, Sight};
use crate::world::{CELL_BITS, Kind, NOWHERE, Table, Wanted, given_cell, origin_of};
use crate::{Object, Observation};
use laneproof_ir::{Bits, Error, Result, Scalar};
use laneproof_term::{Role, Roles, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// Past this many, a byte may be asked for twice, which can only cost a proof.
const MOST_ALIASED: usize = 256;
/// A longer write is compared at one byte that may be any.
const MOST_LISTED_BYTES: u64 = 4096;
const MOST_LISTED_BYTES_OF_ONE_INPUT: u64 = 1 << 18;

#[derive(Clone)]
pub enum Subject {
    Hazard(Hazard),
    /// A run that was not followed to its end.
    Unfinished,
    Lane {
        output: usize,
        lane: usize,
        ty: Scalar,
    },
    /// A lane of the before side that has a stand-in.
    Lemma(crate::world::Site),
    /// At the end, or when an event looks.
    Memory {
        place: Place,
        written: Moment,
        event: Option<u32>,
    },
    /// An event that only one side has, or has of that kind.
    Event {
        number: u32,
        expected: String,
        obtained: String,
    },
    Operand {
        event: u32,
        what: String,
        index: usize,
        ty: Scalar,
    },
}

pub struct Obligation {
    pub subject: Subject,
    pub holds: Term,
    pub before: Sym,
    pub after: Sym,
}

impl Obligation {
    pub fn that(subject: Subject, holds: Term) -> Obligation {
        Obligation { subject, holds, before: Sym::plain(Term::FALSE), after: Sym::plain(Term::FALSE) }
    }
}

/// One side at one moment.
#[derive(Clone, Copy)]
pub struct View<'v> {
    pub machine: &'v Machine<'v>,
    pub time: usize,
    pub path: Path,
    pub sight: &'v Sight,
}

impl<'v> View<'v> {
    fn at_end(machine: &'v Machine<'v>, sight: &'v Sight) -> Self {
        View { machine, time: machine.memory.time(), path: machine.state.path.get(), sight }
    }

    fn reader(&self) -> Reader<'static> {
        let mut reader = Reader::new(self.time, self.path);
        reader.is_last = true;
        reader
    }
}

/// That `after` refines `before` wherever `when` holds. Poison contains everything.
pub fn refines(
    machine: &Machine,
    subject: Subject,
    when: Term,
    [before, after]: [Sym; 2],
    may_point: bool,
) -> Obligation {
    let g = machine.g;
    let mut same = g.eq(before.bits, after.bits);
    let is_based_on_null = after.origin == origin_of(g, NOWHERE) && g.as_word(after.bits) != Some(0);
    if may_point && before.origin == Term::FALSE && before.poison != Term::TRUE && is_based_on_null {
        machine.world.gain("null as the base of a pointer that was made from a number");
    }
    if may_point && before.origin != after.origin && ![before.origin, after.origin].contains(&Term::FALSE) {
        same = g.and(same, are_in_one_object(machine, when, before.origin, after.origin));
    }
    Obligation { subject, holds: g.or(g.not(when), g.or(before.poison, g.and_not(same, after.poison))), before, after }
}

fn are_in_one_object(machine: &Machine, when: Term, before: Term, after: Term) -> Term {
    let (g, world, roots) = (machine.g, machine.world, &machine.world.roots);
    let ask = |test: &dyn Fn(usize, usize) -> Term| {
        roots.ask(g, before, |ours| roots.ask(g, after, |theirs| test(roots.eldest(ours), roots.eldest(theirs))))
    };
    let on_stacks =
        ask(&|ours, theirs| g.truth(ours != theirs && [ours, theirs].map(|it| roots.kind(it)) == [Kind::Stack; 2]));
    world.distrust(g.and(when, on_stacks), "which stack objects of the two sides are the same");
    ask(&|ours, theirs| {
        let [a, b] = [ours, theirs].map(|root| roots.get(root));
        let start = |root: &crate::world::Root| g.resize(false, root.start(g), 64);
        if ours == theirs || [a.kind, b.kind].contains(&Kind::Anywhere) {
            Term::TRUE
        } else {
            g.eq(start(&a), start(&b))
        }
    })
}

fn result_lanes<'e>(run: &'e Evaluation) -> impl Iterator<Item = (Subject, Scalar, Sym)> + 'e {
    let function = run.frame.function;
    function.results.iter().zip(&run.results).enumerate().flat_map(move |(output, (result, lanes))| {
        let types = function.type_of(&result.value).lane_types().into_iter().enumerate();
        types.zip(lanes).map(move |((lane, ty), sym)| (Subject::Lane { output, lane, ty }, ty, *sym))
    })
}

/// Where a write went, how many bytes it had, on what condition it happened, and when.
type Piece = (Place, u32, Term, Moment);

/// The pieces of memory that were written in one of the `views` and can be seen.
pub(super) fn written(views: &[View]) -> Vec<Piece> {
    let (g, world) = (views[0].machine.g, views[0].machine.world);
    let most = if world.is_concrete() { MOST_LISTED_BYTES_OF_ONE_INPUT } else { MOST_LISTED_BYTES };
    let (mut pieces, mut numbers): (Vec<Piece>, FxHashMap<_, usize>) = Default::default();
    let mut is_seen: FxHashMap<Term, Term> = FxHashMap::default();
    for (place, extent, guard, moment) in views.iter().flat_map(|view| view.machine.memory.written(view.time)) {
        let sees = |view: &View| views[0].machine.memory.sees(view.sight, place.origin);
        let when = g.and(guard, *is_seen.entry(place.origin).or_insert_with(|| g.any(views.iter().map(sees))));
        let mut add = |place: Place, bytes: u32, when: Term| {
            let number = *numbers.entry((place.address, place.origin, place.space, bytes)).or_insert(pieces.len());
            match pieces.get_mut(number) {
                Some(known) => {
                    (known.0.align, known.2, known.3) = (known.0.align.min(place.align), g.or(known.2, when), moment)
                }
                None => pieces.push((place, bytes, when, moment)),
            }
        };
        let mut probe = |length: Term| {
            let offset = g.fresh(Role::AfterOnce, g.width(length));
            add(
                Place { address: g.add(place.address, offset), align: 1, ..place },
                1,
                g.and(when, g.ult(offset, length)),
            );
        };
        match extent {
            _ if when == Term::FALSE => {}
            Extent::Unknown(length) => probe(length),
            Extent::Bytes(bytes) if bytes > most => probe(g.word(g.width(place.address), bytes)),
            Extent::Bytes(bytes) if bytes <= 8 => add(place, bytes as u32, when),
            Extent::Bytes(bytes) => {
                let step = place.align.min(8).min(1 << bytes.trailing_zeros());
                (0..bytes).step_by(step as usize).for_each(|offset| add(place.plus(g, offset), step as u32, when));
            }
            Extent::Object => {}
        }
    }
    pieces
}

pub(super) fn wanted(bytes: u32) -> Wanted {
    Wanted { bytes, ty: Scalar::Int(8 * bytes) }
}

/// That the memory which can be seen is refined wherever `when` holds.
pub fn memory(views: [View; 2], when: Term, event: Option<u32>) -> Vec<Obligation> {
    let (machine, mut readers) = (views[0].machine, views.map(|view| view.reader()));
    let (g, mut obligations) = (machine.g, Vec::new());
    // What an event sees is looked at again later, which is another use of it.
    readers.iter_mut().for_each(|reader| reader.is_last = event.is_none());
    // A byte that is met under two addresses is still one use of what it holds.
    let mut earlier: Vec<(Place, u32, Term)> = Vec::new();
    for (place, bytes, is_written, written) in written(&views) {
        let when = g.and(when, is_written);
        let mut compare = |place: Place, bytes: u32| {
            readers[0].is_patchy = false;
            let lanes = [0, 1].map(|side| views[side].machine.memory.read(place, wanted(bytes), &mut readers[side]));
            let obligation = refines(machine, Subject::Memory { place, written, event }, when, lanes, true);
            // One input is told byte by byte, and poison in one byte excuses no other.
            let needs_bytes = machine.world.is_concrete() && obligation.holds != Term::TRUE
                || readers[0].is_patchy && lanes[0].poison != Term::FALSE;
            (bytes == 1 || !needs_bytes).then_some((place, bytes, obligation))
        };
        let found = match compare(place, bytes) {
            Some(whole) => vec![whole],
            None => (0..bytes).filter_map(|offset| compare(place.plus(g, offset.into()), 1)).collect(),
        };
        for (place, bytes, mut obligation) in found.into_iter().filter(|it| it.2.holds != Term::TRUE) {
            if earlier.len() < MOST_ALIASED && g.reads(obligation.after.bits, Roles::PER_USE) {
                let memory = &machine.memory;
                let may_be_it = |it: &&(Place, u32, Term)| {
                    (it.0.space, it.1) == (place.space, bytes)
                        && !memory.are_different_objects(it.0.origin, place.origin)
                };
                let repeats = earlier
                    .iter()
                    .filter(may_be_it)
                    .map(|(other, _, when)| g.and(*when, g.eq(other.address, place.address)));
                obligation.holds = g.or(obligation.holds, g.any(repeats));
                let is_fixed = ![place.address, when].iter().any(|term| g.reads(*term, Roles::BEFORE));
                earlier.extend(is_fixed.then_some((place, bytes, when)));
            }
            obligations.push(obligation);
        }
    }
    obligations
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
    let bytes = |(place, bytes, _, moment): (Place, u32, Term, Moment)| {
        (0..bytes).map(move |at| (place.plus(g, at.into()), moment))
    };
    let mut places: Vec<(Place, Moment)> = written(&[view]).into_iter().flat_map(bytes).collect();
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
        (Place { address: g.word(width, address), origin: Term::FALSE, space: 0, align: 1 }, Moment::default())
    }));
    let (left, mut reader, mut addresses) =
        (seen.map(|seen| seen.memory(objects)), view.reader(), FxHashSet::default());
    for (place, written) in places.into_iter().filter(|(place, _)| addresses.insert(place.address)) {
        let cell = match &left {
            Some(left) => given_cell(g, left, place.space, place.address),
            None => (world.entry(g, Table::Observed, place.address, CELL_BITS), Term::TRUE),
        };
        let lanes = [machine.memory.read(place, wanted(1), &mut reader), Sym::plain(g.extract(cell.0, 0, 8))];
        obligations.push(refines(
            machine,
            Subject::Memory { place, written, event: None },
            g.all([returns, cell.1, g.truth(!points_elsewhere(machine, lanes[0].origin))]),
            lanes,
            false,
        ));
    }
    Ok((obligations, observed))
}
