//! The writes of a run, in order, and indexed so that a read finds the few that can matter to it.

use super::{Memory, Place, Sight, Touch};
use crate::eval::{Count, Moment, Path, Sym};
use laneproof_ir::{Aliasing, word_mask};
use laneproof_term::{Graph, Term};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    Bytes(u64),
    /// A number of bytes that is as wide as the address.
    Unknown(Term),
    /// All of the stack object that starts there.
    Object,
}

#[derive(Clone)]
pub enum Content {
    /// One value of whole bytes. The first load of it may take its per-use choices, unless `is_taken`.
    Lane {
        lane: Sym,
        is_taken: Cell<bool>,
        /// The time at which its store began.
        store: usize,
    },
    /// The same byte everywhere.
    Fill(Sym),
    Undef,
    /// What lay at another place just before.
    Copy(Place),
}

pub struct Write {
    pub place: Place,
    pub extent: Extent,
    pub content: Content,
    pub path: Path,
    /// It happens if this holds; `is_masked` says that the path alone does not decide.
    pub guard: Term,
    pub is_masked: bool,
    pub moment: Moment,
}

/// An event that may change the memory that it sees.
pub struct Havoc {
    pub sight: Sight,
    pub count: Count,
    pub path: Path,
    pub guard: Term,
    pub freeing: Option<Freeing>,
    /// It stands for what other threads do, which an atomic access does not see.
    pub is_ordering: bool,
}

/// What an event may free.
pub struct Freeing {
    pub sight: Sight,
    /// The outermost function is `nofree`, which speaks only of what was there before it.
    pub spares_the_callers: bool,
}

pub enum Entry {
    Write(Write),
    Havoc(Havoc),
}

/// The writes through one origin at constant offsets from one base.
pub struct Group {
    pub origin: Term,
    pub space: u32,
    pub base: Term,
    pub aliasing: Option<Arc<Aliasing>>,
    /// The times of the lanes, by offset and all together, and of the longer writes.
    by_offset: BTreeMap<u64, Vec<usize>>,
    pub lanes: Vec<usize>,
    pub ranges: Vec<usize>,
    widest: u64,
}

impl Group {
    /// The times of the lanes that may share a byte with those from `offset` on, for each offset.
    pub fn near(&self, offset: u64, bytes: u64, width: u32) -> impl Iterator<Item = &[usize]> {
        let mask = word_mask(width);
        let (first, last) = (offset.wrapping_sub(self.widest - 1) & mask, offset.wrapping_add(bytes - 1) & mask);
        let (upper, lower) = if first <= last { (first..=last, None) } else { (first..=mask, Some(0..=last)) };
        let wrapped = lower.into_iter().flat_map(|lower| self.by_offset.range(lower));
        self.by_offset.range(upper).chain(wrapped).map(|(_, times)| &times[..])
    }
}

type GroupKey = (Term, u32, Term, Option<Arc<Aliasing>>);

/// The time of an entry is its index.
#[derive(Default)]
pub struct Log {
    pub entries: Vec<Entry>,
    pub groups: Vec<Group>,
    pub havocs: Vec<usize>,
    numbers: FxHashMap<GroupKey, usize>,
}

/// `address` as a base and a constant. A constant has the base false.
pub fn split(g: &Graph, address: Term) -> (Term, u64) {
    if let Some(word) = g.as_word(address) {
        return (Term::FALSE, word);
    }
    let (base, offset) = g.offset_from_base(address);
    (base, g.as_word(offset).unwrap_or(0))
}

impl Memory<'_> {
    pub fn time(&self) -> usize {
        self.log.borrow().entries.len()
    }

    /// Writes some of the bytes of an access, which has been [touched](Memory::touch).
    pub fn write(&self, touch: &Touch, place: Place, extent: Extent, content: Content) {
        let (g, state) = (self.g, &self.state);
        let guard = g.and(state.on(), touch.on);
        if guard == Term::FALSE || extent == Extent::Bytes(0) {
            return;
        }
        match &content {
            Content::Lane { lane, .. } => self.note_stored(lane.origin, place.origin, guard),
            Content::Copy(from) => self.note_copied(from.origin, place.origin, guard),
            Content::Fill(_) | Content::Undef => {}
        }
        let (log, (base, offset)) = (&mut *self.log.borrow_mut(), split(g, place.address));
        let aliasing = touch.aliasing.clone().filter(|_| base != Term::FALSE);
        let number = *log.numbers.entry((place.origin, place.space, base, aliasing.clone())).or_insert_with(|| {
            let (origin, space, (by_offset, lanes, ranges)) = (place.origin, place.space, Default::default());
            log.groups.push(Group { origin, space, base, aliasing, by_offset, lanes, ranges, widest: 1 });
            log.groups.len() - 1
        });
        let (group, time) = (&mut log.groups[number], log.entries.len());
        match (&content, extent) {
            (Content::Lane { .. }, Extent::Bytes(bytes)) => {
                group.by_offset.entry(offset).or_default().push(time);
                group.lanes.push(time);
                group.widest = group.widest.max(bytes);
            }
            _ => group.ranges.push(time),
        }
        let (path, is_masked, moment) = (state.path.get(), touch.on != Term::TRUE, state.moment.get());
        log.entries.push(Entry::Write(Write { place, extent, content, path, guard, is_masked, moment }));
    }

    /// Lets the event that is about to be counted change what it sees.
    pub fn havoc(&self, sight: Sight, freeing: Option<Freeing>, is_ordering: bool) {
        self.note_written_by(&sight);
        let (log, state) = (&mut *self.log.borrow_mut(), &self.state);
        let count = state.count.borrow().clone();
        if count.0.iter().any(|(event, _)| self.world.may_change_memory(*event)) {
            log.havocs.push(log.entries.len());
            let (path, guard) = (state.path.get(), state.on());
            log.entries.push(Entry::Havoc(Havoc { sight, count, path, guard, freeing, is_ordering }));
        }
    }

    pub(super) fn has_havoc(&self, test: impl Fn(&Havoc) -> bool) -> bool {
        let log = self.log.borrow();
        log.havocs.iter().any(|time| matches!(&log.entries[*time], Entry::Havoc(havoc) if test(havoc)))
    }

    /// Whether some event so far may change what a pointer of that origin points to.
    pub(super) fn may_change_in_events(&self, origin: Term) -> Term {
        let (g, log) = (self.g, self.log.borrow());
        g.any(log.havocs.iter().filter_map(|time| match &log.entries[*time] {
            Entry::Havoc(havoc) => Some(g.and(havoc.guard, self.sees(&havoc.sight, origin))),
            Entry::Write(_) => None,
        }))
    }

    /// Where, how much, on what condition and when each write before `time` wrote.
    pub fn written(&self, time: usize) -> Vec<(Place, Extent, Term, Moment)> {
        let log = self.log.borrow();
        let writes =
            log.entries[..time].iter().filter_map(|entry| if let Entry::Write(it) = entry { Some(it) } else { None });
        writes.filter(|it| it.extent != Extent::Object).map(|it| (it.place, it.extent, it.guard, it.moment)).collect()
    }

    /// A number that both sides share only if what `sight` sees of memory is the same.
    pub fn version(&self, sight: &Sight) -> usize {
        let g = self.g;
        let mut terms: Vec<Term> = Vec::new();
        for entry in &self.log.borrow().entries {
            let write = match entry {
                Entry::Write(write) => write,
                Entry::Havoc(havoc) => {
                    terms.push(havoc.guard);
                    continue;
                }
            };
            let is_seen = g.and(write.guard, self.sees(sight, write.place.origin));
            if is_seen == Term::FALSE {
                continue;
            }
            terms.extend([is_seen, write.place.address, g.word(32, write.place.space.into())]);
            terms.push(match write.extent {
                Extent::Bytes(bytes) => g.word(64, bytes),
                Extent::Unknown(length) => length,
                Extent::Object => Term::TRUE,
            });
            terms.extend(match write.content {
                Content::Lane { lane, .. } | Content::Fill(lane) => lane.terms(),
                Content::Undef => [Term::FALSE; 3],
                // What was copied may have lain out of sight.
                Content::Copy(_) => [self.choices.once(1); 3],
            });
        }
        terms.extend(
            self.state.count.borrow().0.iter().flat_map(|(number, when)| [g.word(32, (*number).into()), *when]),
        );
        self.world.version(terms)
    }
}
