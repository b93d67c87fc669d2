//! What memory holds where neither side has written: on entry, and after an event.

use super::source::GIVEN_CELL_BITS;
use super::{CELL_BITS, Kind, NOWHERE, Others, Root, Source, World, cell_of};
use crate::input::locate;
use crate::{Byte, Object};
use laneproof_ir::Scalar;
use laneproof_term::{Graph, Prim, Role, Roles, Term};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// An unknown function from keys to entries. An `event` is the one that left it so, or `None` for the entry.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    Cells {
        space: u32,
        event: Option<u32>,
    },
    /// What compiled code was seen to leave.
    Observed,
    /// Whether there is a byte at an address.
    Allocated {
        space: u32,
    },
    /// The bytes below or above the pointer that lies at an address.
    Bounds {
        space: u32,
        event: Option<u32>,
        is_above: bool,
    },
    /// Whether an event frees the object that starts at an address.
    Freed {
        event: u32,
    },
    /// A part of what a function gives, and the width of its key.
    Function(String, u32, u32),
}

/// What is read from memory.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    pub bytes: u32,
    /// The type that starts there. It may take more or fewer bytes than are read.
    pub ty: Scalar,
}

/// Where a pointer was loaded from, and its type.
pub(super) type Load = (u32, Option<u32>, Term, Scalar);

#[derive(Default)]
pub(super) struct Tables {
    pub all: RefCell<Vec<Table>>,
    numbers: RefCell<FxHashMap<Table, u32>>,
    pub loaded: RefCell<FxHashMap<Load, usize>>,
    /// The entries of a function's table in one input, or where the before side picks them.
    picked: RefCell<FxHashMap<(Table, Term), Term>>,
    versions: RefCell<FxHashMap<Vec<Term>, usize>>,
}

/// The cell that `objects` were given at an address that may depend on choices, and whether they were given one.
pub fn given_cell(g: &Graph, objects: &[Object], space: u32, address: Term) -> (Term, Term) {
    if let Some(address) = g.as_word(address) {
        let byte = locate(objects, space, address).and_then(|(index, offset)| objects[index].get(offset));
        return (g.word(GIVEN_CELL_BITS, byte.map_or(0, cell_of)), g.truth(byte.is_some()));
    }
    let objects = objects.iter().filter(|object| object.space.is_none_or(|own| own == space));
    let runs = objects.flat_map(|object| object.runs().map(|(start, bytes)| (object.address + start, bytes)));
    listed_cell(g, runs.flat_map(|(start, bytes)| (start..=u64::MAX).zip(bytes.iter().copied())), address)
}

fn listed_cell(g: &Graph, bytes: impl Iterator<Item = (u64, Byte)>, address: Term) -> (Term, Term) {
    bytes.fold((g.word(GIVEN_CELL_BITS, 0), Term::FALSE), |(cell, is_listed), (place, byte)| {
        match g.as_word(address).map_or_else(|| g.equals(address, place), |address| g.truth(address == place)) {
            Term::FALSE => (cell, is_listed),
            is_it => (g.ite(is_it, g.word(GIVEN_CELL_BITS, cell_of(byte)), cell), g.or(is_listed, is_it)),
        }
    })
}

impl World {
    pub fn entry(&self, g: &Graph, table: Table, key: Term, width: u32) -> Term {
        let number = *self.tables.numbers.borrow_mut().entry(table).or_insert_with_key(|table| {
            self.tables.all.borrow_mut().push(table.clone());
            self.tables.all.borrow().len() as u32 - 1
        });
        g.apply(Prim::Table(number), width, &[key])
    }

    pub fn tables(&self) -> Vec<Table> {
        self.tables.all.borrow().clone()
    }

    fn unknown_byte(&self, g: &Graph, space: u32, event: Option<u32>, address: Term) -> Source {
        let cell = self.entry(g, Table::Cells { space, event }, address, CELL_BITS);
        let flag = |allowed: bool, index| if allowed { g.bit(cell, index) } else { Term::FALSE };
        let bits = g.extract(cell, 0, 8);
        let others =
            if self.has_sets { Others::unknown(g, cell, bits, g.extract(cell, 10, 8)) } else { Others::Anything };
        Source { bits, undef: flag(self.undef_input, 8), poison: flag(self.poison_input, 9), others, root: None }
    }

    /// The byte at `address` on entry or after an event, and whether there is one: one input need not give it.
    pub fn byte(&self, g: &Graph, space: u32, event: Option<u32>, address: Term) -> (Source, Term) {
        let (cell, is_given) = match (self.given(), event) {
            (Some(input), None) if !self.is_sketch || g.is_constant(address) => {
                given_cell(g, &input.objects, space, address)
            }
            (Some(input), Some(event)) if !self.is_sketch => {
                let writes = input.replies.get(event as usize).into_iter().flat_map(|reply| &reply.writes);
                let place =
                    |(holder, offset, byte): &_| Some((self.start_of(g, *holder)?.wrapping_add(*offset), *byte));
                listed_cell(g, writes.filter_map(place), address)
            }
            _ => (Term::FALSE, Term::FALSE),
        };
        match self.is_concrete() || is_given == Term::TRUE {
            true => (Source::given_cell(g, cell), is_given),
            false => (self.unknown_byte(g, space, event, address), Term::TRUE),
        }
    }

    /// The root of the pointer of type `ty` that lies at `address`, whose bits are `value` unless it is undef.
    pub fn pointer_at(&self, g: &Graph, load @ (space, event, address, ty): Load, value: Term) -> Option<usize> {
        if self.is_concrete() || g.is_constant(value) {
            let (input, value) = (self.given()?, g.as_word(value)?);
            let place = g.as_word(address).and_then(|address| locate(&input.objects, space, address));
            let noted = place.and_then(|(holder, at)| Some(input.objects[holder].pointers().get(&at)?.object));
            let reached = |address| Some(locate(&input.objects, self.space_of(ty), address)?.0);
            return match noted
                .filter(|_| event.is_none())
                .or_else(|| reached(value))
                .or_else(|| reached(value.wrapping_sub(1)))
            {
                Some(object) => self.root_of(g, object, ty, event.is_some()),
                None => (value == 0 && self.space_of(ty) == 0).then_some(NOWHERE),
            };
        }
        let bound = |is_above| self.entry(g, Table::Bounds { space, event, is_above }, address, 64);
        Some(*self.tables.loaded.borrow_mut().entry(load).or_insert_with(|| {
            let [below, above] = [false, true].map(|is_above| g.extract(bound(is_above), 0, ty.width()));
            let kind = if event.is_some() { Kind::Later } else { Kind::Given };
            self.roots.add(Root::new(kind, self.space_of(ty), [value, below, above]))
        }))
    }

    /// Whether there is a byte at `address` that belongs to no root.
    pub fn is_allocated(&self, g: &Graph, space: u32, address: Term) -> Term {
        match self.given() {
            Some(input) => {
                let objects = input.objects.iter().filter(|object| object.space.is_none_or(|own| own == space));
                let start = |object: &Object| g.word(g.width(address), object.address);
                g.any(objects.map(|object| g.below(g.sub(address, start(object)), object.size)))
            }
            None => {
                let is_allocated = self.entry(g, Table::Allocated { space }, address, 1);
                g.and_not(is_allocated, g.and(g.truth(space == 0), g.is_zero(address)))
            }
        }
    }

    /// What the function `name` gives for `key`, of which nothing is known but that it is always the same.
    pub fn applied(&self, g: &Graph, name: &str, key: Term, width: u32) -> Term {
        let part = |low: u32| {
            let (table, width) = (Table::Function(name.into(), low, g.width(key)), (width - low).min(64));
            let role = match self.stance.is_lenient() {
                true if g.reads(key, Roles::PER_USE) => Role::BeforePerUse,
                true => Role::BeforeOnce,
                false if self.is_concrete() => Role::AfterOnce,
                false => return self.entry(g, table, key, width),
            };
            *self.tables.picked.borrow_mut().entry((table, key)).or_insert_with(|| g.fresh(role, width))
        };
        g.join((0..width).step_by(64).map(part))
    }

    /// A number that two lists of terms share only if they are the same.
    pub fn version(&self, terms: Vec<Term>) -> usize {
        let mut versions = self.tables.versions.borrow_mut();
        let next = versions.len();
        *versions.entry(terms).or_insert(next)
    }

    /// Lets the drawer choose the bytes at `address`, if there is one and they are not yet chosen.
    pub fn draw_memory(&self, g: &Graph, space: u32, address: Term, wanted: Wanted, line: u32) {
        if let Some(((drawer, input), address)) = self.drawer.as_ref().zip(self.given.as_ref()).zip(g.as_word(address))
        {
            let place = locate(&input.borrow().objects, space, address);
            if let Some(place) =
                place.filter(|(object, _)| !self.holds_its_initializer(&input.borrow().objects[*object]))
            {
                drawer.borrow_mut().fill(&mut input.borrow_mut(), place, wanted, line, self.big_endian);
            }
        }
    }
}
