//! What a load finds: the latest write that covers it, or a choice among those that may.

mod initial;

use super::log::{Content, Entry, Extent, Group, Havoc, Log, Write, split};
use super::{Memory, Place};
use crate::eval::{Path, Sym, repacked};
use crate::world::Wanted;
use laneproof_ir::{Aliasing, Overlap, Scalar, word_mask};
use laneproof_term::{Rewrites, Roles, Term};
use rustc_hash::FxHashMap;

/// How many copies a read follows back.
const MOST_COPIES: usize = 400;

/// One use of memory.
pub struct Reader<'r> {
    pub time: usize,
    pub path: Path,
    pub aliasing: Option<&'r Aliasing>,
    /// A byte that was not written reads as poison if this holds.
    pub is_hidden: Term,
    pub is_atomic: bool,
    /// It is the last use, so that it need not leave anything for later ones.
    pub is_last: bool,
    /// The copies of per-use choices that its lanes share, by the times of the `memcpy`s that they came through and of
    /// their store. A load passes choices on to other stores, whose bytes are still other uses.
    copies: FxHashMap<Vec<usize>, Rewrites>,
    /// Some lane may be poison in some of its bytes only.
    pub is_patchy: bool,
    /// The times of the `memcpy`s that it has followed back.
    route: Vec<usize>,
}

impl Reader<'_> {
    pub fn new(time: usize, path: Path) -> Self {
        let (is_atomic, is_last, is_patchy, copies, route) = Default::default();
        Reader { time, path, aliasing: None, is_hidden: Term::FALSE, is_atomic, is_last, copies, is_patchy, route }
    }

    /// Whether its lanes may share choices.
    pub fn has_copied(&self) -> bool {
        self.copies.values().any(|copies| !copies.is_empty())
    }

    fn copies_for(&mut self, store: usize) -> &mut Rewrites {
        self.copies.entry([&self.route[..], &[store]].concat()).or_default()
    }
}

/// How a read lies to a write.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Apart,
    /// Wholly inside, this many bytes from its start.
    Inside(u64),
    /// Partly inside.
    Across,
    Unknown,
}

impl Memory<'_> {
    /// A reader for a load that is made now.
    pub fn reader(&self, place: Place) -> Reader<'static> {
        Reader { is_hidden: self.is_hidden(place.origin), ..Reader::new(self.time(), self.state.path.get()) }
    }

    /// The bytes at `place`, as one integer.
    pub fn read(&self, place: Place, wanted: Wanted, reader: &mut Reader) -> Sym {
        let log = self.log.borrow();
        let (covered, times) = self.times(&log, place, wanted.bytes.into(), reader);
        if wanted.bytes > 1 && !times.iter().all(|time| self.fits(&log.entries[*time], place, wanted.bytes.into())) {
            let byte = |offset: u32| {
                let ty = if offset == 0 { wanted.ty } else { Scalar::Int(8) };
                self.read(place.plus(self.g, offset.into()), Wanted { bytes: 1, ty }, reader)
            };
            let bytes: Vec<Sym> = (0..wanted.bytes).map(byte).collect();
            reader.is_patchy = true;
            return Sym {
                origin: bytes[0].origin,
                ..repacked(self.g, &bytes, 8 * wanted.bytes, self.world.big_endian)[0]
            };
        }
        let mut lane = (!covered).then(|| self.initial(place, wanted, reader).poisoned(self.g, reader.is_hidden));
        for time in times {
            lane = Some(match &log.entries[time] {
                Entry::Write(write) => self.after_write(write, time, place, wanted, reader, lane),
                Entry::Havoc(havoc) => self.after_havoc(havoc, time, place, wanted, reader, lane),
            });
        }
        lane.expect("something covers it")
    }

    fn relation(&self, write: &Write, place: Place, bytes: u64) -> Relation {
        let (g, roots) = (self.g, &self.world.roots);
        let ((base, start), (own_base, offset)) = (split(g, write.place.address), split(g, place.address));
        let mask = word_mask(g.width(place.address));
        let distance = offset.wrapping_sub(start) & mask;
        match (write.extent, g.as_word(place.origin).map(|root| roots.eldest(root as usize) as u64)) {
            (Extent::Object, root) if root.is_some() && root == g.as_word(write.place.origin) => Relation::Inside(0),
            _ if base != own_base || write.place.space != place.space => Relation::Unknown,
            (Extent::Bytes(size), _) if distance.checked_add(bytes).is_some_and(|end| end <= size) => {
                Relation::Inside(distance)
            }
            (Extent::Bytes(size), _) if distance < size || distance.wrapping_neg() & mask < bytes => Relation::Across,
            (Extent::Bytes(_), _) => Relation::Apart,
            (Extent::Unknown(_) | Extent::Object, _) => Relation::Unknown,
        }
    }

    fn is_certain(&self, path: Path, reader: &Reader) -> bool {
        self.state.paths.borrow().leads_through(reader.path, path)
    }

    /// The times of the entries that a read may see, in order, and whether the first surely covers it.
    fn times(&self, log: &Log, place: Place, bytes: u64, reader: &Reader) -> (bool, Vec<usize>) {
        let (g, (base, offset)) = (self.g, split(self.g, place.address));
        let (mut floor, mut times): (Option<usize>, Vec<usize>) = (None, Vec::new());
        let mut look = |candidates: &[usize]| {
            for time in candidates[..candidates.partition_point(|time| *time < reader.time)].iter().rev() {
                if Some(*time) <= floor {
                    break;
                }
                laneproof_term::limit::spend(1);
                let covers = match &log.entries[*time] {
                    Entry::Write(write) => match self.relation(write, place, bytes) {
                        Relation::Apart => continue,
                        Relation::Inside(_) => !write.is_masked && self.is_certain(write.path, reader),
                        Relation::Across | Relation::Unknown => false,
                    },
                    Entry::Havoc(havoc) if havoc.is_ordering && reader.is_atomic => continue,
                    Entry::Havoc(havoc) => match self.sees(&havoc.sight, place.origin) {
                        Term::FALSE => continue,
                        sees => sees == Term::TRUE && !self.world.is_concrete() && self.is_certain(havoc.path, reader),
                    },
                };
                times.push(*time);
                floor = if covers { Some(*time) } else { floor };
            }
        };
        let is_near = |group: &&Group| (group.base, group.space) == (base, place.space);
        for group in log.groups.iter().filter(is_near).filter(|group| !group.lanes.is_empty()) {
            group.near(offset, bytes, g.width(place.address)).for_each(&mut look);
        }
        look(&log.havocs);
        for group in log.groups.iter().filter(|group| !group.ranges.is_empty() || !is_near(group)) {
            if !self.are_apart(group, place, reader.aliasing) {
                look(&group.ranges);
                look(if is_near(&group) { &[] } else { &group.lanes });
            }
        }
        times.retain(|time| Some(*time) >= floor);
        times.sort_unstable();
        (floor.is_some(), times)
    }

    /// Whether an entry either covers all of a read or none of it.
    fn fits(&self, entry: &Entry, place: Place, bytes: u64) -> bool {
        let Entry::Write(write) = entry else { return !self.world.is_concrete() };
        let is_aligned = bytes.is_power_of_two() && place.align.min(write.place.align) >= bytes;
        match (self.relation(write, place, bytes), write.extent, &write.content) {
            (Relation::Inside(_), ..) | (Relation::Unknown, Extent::Object, _) => true,
            (Relation::Unknown, Extent::Bytes(size), Content::Lane { .. }) => {
                is_aligned && size.is_multiple_of(bytes) && write.place.space == place.space
            }
            _ => false,
        }
    }

    /// How far past the start of a write `place` lies, and whether the two are in one memory at all.
    fn distance(&self, write: Place, place: Place) -> (Term, Term) {
        let (g, world) = (self.g, self.world);
        if write.space == place.space {
            return (g.sub(place.address, write.address), Term::TRUE);
        }
        let [start, address] = [write.address, place.address].map(|address| g.resize(false, address, 64));
        let holder = |place: Place| {
            let root = Some(world.roots.get(g.as_word(place.origin)? as usize)).filter(|root| root.has_bounds())?;
            Some(crate::input::locate(&world.given()?.objects, place.space, g.as_word(root.start(g))?)?.0)
        };
        if holder(write).is_some() && holder(write) == holder(place) {
            return (g.sub(address, start), Term::TRUE);
        }
        world.open_questions.borrow_mut().insert("whether two address spaces overlap");
        // Each space may lie anywhere in one flat memory.
        let base = |space: u32| world.applied(g, "the start of an address space", g.word(32, space.into()), 64);
        let may_meet = !world.stance.is_lenient()
            && world.given().is_none()
            && world.overlap(write.space, place.space) != Overlap::Never;
        match may_meet {
            true => (g.sub(g.add(address, base(place.space)), g.add(start, base(write.space))), Term::TRUE),
            false => (address, Term::FALSE),
        }
    }

    /// What the read finds after `write`, where it found `older` before.
    fn after_write(
        &self,
        write: &Write,
        time: usize,
        place: Place,
        wanted: Wanted,
        reader: &mut Reader,
        older: Option<Sym>,
    ) -> Sym {
        let (g, bytes) = (self.g, u64::from(wanted.bytes));
        let or_older = |condition: Term, lane: Sym| {
            older.map_or(lane, |older| Sym::pick(g, g.and(write.guard, condition), lane, older))
        };
        if let Relation::Inside(distance) = self.relation(write, place, bytes) {
            return or_older(Term::TRUE, self.content(write, time, Ok(distance), wanted, reader));
        }
        let (older, (distance, may_meet)) =
            (older.expect("an unsure write covers nothing"), self.distance(write.place, place));
        let is_inside = match (write.extent, &write.content) {
            _ if may_meet == Term::FALSE => return older,
            (Extent::Bytes(size), Content::Lane { .. }) => {
                return (0..size).step_by(bytes as usize).fold(older, |older, offset| {
                    let is_it = match write.place.space == place.space {
                        true => g.eq(place.address, write.place.plus(g, offset).address),
                        false => g.equals(distance, offset),
                    };
                    let lane = self.content(write, time, Ok(offset), wanted, reader);
                    Sym::pick(g, g.and(write.guard, is_it), lane, older)
                });
            }
            (Extent::Bytes(size), _) => g.below(distance, size),
            (Extent::Unknown(length), _) => g.ult(distance, g.resize(false, length, g.width(distance))),
            (Extent::Object, _) => self.is_in_object(write.place, place, distance),
        };
        if is_inside == Term::FALSE {
            older
        } else {
            or_older(is_inside, self.content(write, time, Err(distance), wanted, reader))
        }
    }

    fn is_in_object(&self, object: Place, place: Place, distance: Term) -> Term {
        let (g, roots) = (self.g, &self.world.roots);
        let own = g.as_word(object.origin).expect("a stack object has one root") as usize;
        roots.ask(g, place.origin, |root| match roots.eldest(root) {
            root if root == own => Term::TRUE,
            root if roots.get(root).differs_from(&roots.get(own)) => Term::FALSE,
            _ => g.ult(distance, g.resize(false, roots.get(own).above, g.width(distance))),
        })
    }

    /// What a write left at a distance from its start, which is known or not.
    fn content(
        &self,
        write: &Write,
        time: usize,
        distance: Result<u64, Term>,
        wanted: Wanted,
        reader: &mut Reader,
    ) -> Sym {
        let (g, width) = (self.g, 8 * wanted.bytes);
        match &write.content {
            Content::Lane { lane, is_taken, store } => {
                let (start, whole) =
                    (8 * distance.expect("a lane is read at known offsets") as u32, g.width(lane.bits));
                let is_left = !is_taken.get() && reader.route.is_empty();
                let takes = is_left && (reader.is_last || whole == width && !is_taken.replace(true));
                let is_fixed = !lane.terms().iter().any(|term| g.reads(*term, Roles::PER_USE));
                let lane =
                    if takes || is_fixed { *lane } else { self.choices.reused(*lane, reader.copies_for(*store)) };
                let low = if self.world.big_endian { whole - start - width } else { start };
                Sym { bits: g.extract(lane.bits, low, width), ..lane }
            }
            Content::Fill(byte) => {
                let mut copy = || self.choices.reused(*byte, &mut Rewrites::default());
                let bytes: Vec<Sym> = std::iter::repeat_with(&mut copy).take(wanted.bytes as usize).collect();
                repacked(g, &bytes, width, false)[0]
            }
            Content::Undef => Sym::plain(self.choices.undef(width)),
            Content::Copy(_) if reader.route.len() == MOST_COPIES => {
                self.state.cuts.borrow_mut().push(write.guard);
                Sym::poison(g, width)
            }
            Content::Copy(from) => {
                let source = distance.map_or_else(
                    |distance| Place {
                        address: g.add(from.address, g.resize(false, distance, g.width(from.address))),
                        align: 1,
                        ..*from
                    },
                    |distance| from.plus(g, distance),
                );
                let copies = std::mem::take(&mut reader.copies);
                let (is_hidden, route) = (self.is_hidden(from.origin), [&reader.route[..], &[time]].concat());
                let mut earlier = Reader { is_hidden, copies, route, ..Reader::new(time, write.path) };
                let lane = self.read(source, wanted, &mut earlier);
                (reader.copies, reader.is_patchy) = (earlier.copies, reader.is_patchy || earlier.is_patchy);
                lane
            }
        }
    }

    fn after_havoc(
        &self,
        havoc: &Havoc,
        time: usize,
        place: Place,
        wanted: Wanted,
        reader: &mut Reader,
        older: Option<Sym>,
    ) -> Sym {
        let g = self.g;
        reader.is_patchy |= wanted.bytes > 1 && self.world.has_poison();
        let pick =
            |condition, a: (Sym, Term), b: (Sym, Term)| (Sym::pick(g, condition, a.0, b.0), g.ite(condition, a.1, b.1));
        let (lane, is_changed) = havoc.count.select(|event| self.left_by_world(place, wanted, Some(event)), pick);
        if lane.origin != Term::FALSE {
            self.hand_over_at(lane.origin, time + 1);
        }
        let is_changed = g.all([havoc.guard, self.sees(&havoc.sight, place.origin), is_changed]);
        older.map_or(lane, |older| Sym::pick(g, is_changed, lane, older))
    }
}
