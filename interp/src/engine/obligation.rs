//! One thing that must hold between the two sides: of a lane, a stored value or undefined behaviour.

use crate::eval::{Hazard, Machine, Moment, Path, Sym};
use crate::memory::{Extent, Place, Reader, Sight};
use crate::world::{Kind, NOWHERE, Wanted, origin_of};
use laneproof_ir::Scalar;
use laneproof_term::{Role, Roles, Term};
use rustc_hash::FxHashMap;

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
    pub(super) fn at_end(machine: &'v Machine<'v>, sight: &'v Sight) -> Self {
        View { machine, time: machine.memory.time(), path: machine.state.path.get(), sight }
    }

    pub(super) fn reader(&self) -> Reader<'static> {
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
