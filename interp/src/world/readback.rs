//! From values of the terms back to an input.

use super::{Kind, Others, Source, Table, World, cell_of};
use crate::input::locate;
use crate::{Byte, Holder, Input, Object, Reply, StoredPointer, Value};
use laneproof_ir::{Bits, DenormalMode, Denormals, Format, Lane};
use laneproof_term::{Graph, Prim, Roles, Term};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// By table and [key](laneproof_term::key_of): the whole key, and the entry. One that is missing is zero.
pub type Entries = BTreeMap<(u32, u64), (Bits, u64)>;

struct Reader<'r> {
    g: &'r Graph,
    world: &'r World,
    value: &'r dyn Fn(Term) -> Bits,
    input: Input,
    /// The members of the set of each lane that is partly undef, and of each such cell by table and address.
    lanes: FxHashMap<Term, Vec<Bits>>,
    cells: FxHashMap<(u32, u64), Vec<u8>>,
}

impl World {
    /// The input in which terms have the values that `value` gives, and tables have `entries`. What is undef is wholly
    /// so, unless `partly` is a formula: then it is what the after side picked there, and its two first members.
    pub fn input(&self, g: &Graph, value: &dyn Fn(Term) -> Bits, entries: &Entries, partly: Option<Term>) -> Input {
        let input = self.given().map(|input| input.clone()).unwrap_or_default();
        let mut reader =
            Reader { g, world: self, value, input, lanes: FxHashMap::default(), cells: FxHashMap::default() };
        partly.inspect(|formula| reader.note_sets(*formula));
        reader.globals();
        let mut args = std::mem::take(&mut reader.input.args);
        args.resize(self.args.len(), Vec::new());
        for (values, lanes) in args.iter_mut().zip(&self.args) {
            if lanes.iter().any(|lane| !g.is_constant(lane.bits)) {
                *values = lanes.iter().map(|lane| reader.lane(lane)).collect();
            }
        }
        reader.input.args = args;
        reader.replies();
        reader.memory(entries);
        reader.modes();
        reader.input
    }
}

impl Reader<'_> {
    fn word(&self, term: Term) -> u64 {
        (self.value)(term).low_word()
    }

    fn note_sets(&mut self, formula: Term) {
        let (g, value) = (self.g, self.value);
        for choice in g.variables(&[formula], Roles::CHOICES) {
            let Some((first, set)) = g.var(choice).and_then(|var| Some((var.fallback, var.set?))) else { continue };
            let members =
                [first, set.second].into_iter().chain(g.reads(choice, Roles::AFTER).then_some(choice)).map(value);
            if let (Prim::Table(table), [address]) = (g.node(set.source).prim, g.node(set.source).args()) {
                let own = self.cells.entry((table, value(*address).low_word())).or_default();
                own.extend(members.map(|bits| bits.low_word() as u8));
            } else {
                let own = self.lanes.entry(set.source).or_default();
                members.for_each(|bits| own.extend((!own.contains(&bits)).then_some(bits)));
            }
        }
    }

    /// The object of a root, which is added if it is new, and the root's offset in it.
    fn object(&mut self, root: usize) -> (usize, u64) {
        let root = self.world.roots.get(root);
        let [address, below, above] = [root.address, root.below, root.above].map(self.value);
        let mut object = Object::zeroed(address.sub(&below).low_word(), below.add(&above).low_word());
        object.space = Some(root.space);
        let objects = &mut self.input.objects;
        let is_it = |other: &Object| {
            (other.address, other.size) == (object.address, object.size)
                && other.space.is_none_or(|it| it == root.space)
        };
        let known = objects.iter().position(|other| is_it(other) && (root.name.is_none() || other.global == root.name));
        object.global = root.name;
        objects.extend(known.is_none().then_some(object));
        (known.unwrap_or(objects.len() - 1), below.low_signed() as u64)
    }

    fn globals(&mut self) {
        for (index, _) in self.world.roots.bounded().into_iter().filter(|(_, root)| root.name.is_some()) {
            self.object(index);
        }
    }

    fn is_null(&self, root: usize) -> bool {
        let root = self.world.roots.get(root);
        !root.has_bounds()
            || root.space == 0 && [root.address, root.below, root.above].map(|it| self.word(it)) == [0; 3]
    }

    fn lane(&mut self, source: &Source) -> Value {
        if self.word(source.poison) == 1 {
            return Lane::Poison.into();
        }
        let first = (self.value)(source.bits);
        let place = source.root.filter(|root| !self.is_null(*root)).map(|root| self.object(root));
        let member = |bits: &Bits| match place {
            Some((object, offset)) => {
                Value::Pointer { object, offset: offset.wrapping_add(bits.sub(&first).low_signed() as u64) }
            }
            None => Lane::Bits(bits.clone()).into(),
        };
        match (self.word(source.undef), self.lanes.get(&source.bits), &source.others) {
            (0, ..) => member(&first),
            (_, Some(members), _) => Value::OneOf(members.iter().map(member).collect()),
            (_, None, Others::Unknown(set)) if !self.lanes.is_empty() || !self.cells.is_empty() => {
                Value::OneOf(vec![member(&first), member(&(self.value)(set.second))])
            }
            _ => Lane::Undef.into(),
        }
    }

    fn reply(&mut self, event: u32) -> &mut Reply {
        let count = self.input.replies.len().max(event as usize + 1);
        self.input.replies.resize_with(count, Reply::default);
        &mut self.input.replies[event as usize]
    }

    fn replies(&mut self) {
        for ((event, _), answer) in self.world.replies.answers.borrow().iter() {
            let is_unknown = answer.lanes.iter().any(|lane| !self.g.is_constant(lane.bits));
            if is_unknown && (self.word(answer.when) == 1 || self.reply(*event).lanes.is_empty()) {
                self.reply(*event).lanes = answer.lanes.iter().map(|lane| self.lane(lane)).collect();
            }
        }
        for (event, returns) in self.world.replies.returns.borrow().iter() {
            self.reply(*event).never_returns = self.word(*returns) == 0;
        }
    }

    fn memory(&mut self, entries: &Entries) {
        let (world, tables) = (self.world, self.world.tables());
        let entries =
            || entries.iter().map(|((number, key), (_, entry))| (*number, &tables[*number as usize], *key, *entry));
        // Only the pointers whose bounds mattered get an object.
        let mut loads: Vec<_> = world.tables.loaded.borrow().iter().map(|(load, root)| (*root, *load)).collect();
        loads.sort_unstable();
        loads.retain(|(root, _)| !self.is_null(*root) && self.word(world.roots.get(*root).above) != 0);
        let targets: Vec<(usize, u64)> = loads.iter().map(|(root, _)| self.object(*root)).collect();
        for (_, table, address, entry) in entries() {
            if let (Table::Allocated { space }, 1) = (table, entry) {
                self.allocate(*space, address);
            }
        }
        for (number, table, key, entry) in entries() {
            match *table {
                Table::Cells { space, event } => self.set(space, event, key, self.byte(number, key, entry)),
                Table::Freed { event } if entry == 1 => {
                    let object = self.input.objects.iter().position(|object| object.address == key);
                    let object = object.or_else(|| self.input.objects.iter().position(|object| object.holds(key)));
                    let freed = &mut self.reply(event).frees;
                    freed.extend(object.filter(|object| !freed.contains(object)));
                }
                _ => {}
            }
        }
        for ((_, (space, event, address, ty)), (object, offset)) in loads.into_iter().zip(targets) {
            let (bytes, big_endian) = (ty.width() / 8, world.big_endian);
            let place = locate(&self.input.objects, space, self.word(address)).filter(|_| event.is_none());
            let is_plain = |(holder, at): &(usize, u64)| {
                (*at..at + u64::from(bytes)).all(|at| matches!(self.input.objects[*holder].byte(at), Byte::Value(_)))
            };
            if let Some((holder, at)) = place.filter(is_plain) {
                self.input.store_pointer(holder, at, StoredPointer { object, offset, bytes, big_endian });
            }
        }
        let mut plain = self.input.clone();
        plain.objects.iter_mut().for_each(|object| object.space = None);
        if !plain.has_overlaps() {
            self.input = plain;
        }
    }

    fn allocate(&mut self, space: u32, address: u64) {
        let objects = &mut self.input.objects;
        if locate(objects, space, address).is_none() {
            let mut byte = Object::zeroed(address, 1);
            byte.space = Some(space);
            let is_earlier_part =
                |it: &&mut Object| it.address.wrapping_add(it.size) == address && it.runs().next().is_some();
            byte.set(0, Byte::Value(0));
            match objects.last_mut().filter(is_earlier_part).filter(|it| it.space == byte.space) {
                Some(last) => last.size += 1,
                None => objects.push(byte),
            }
        }
    }

    fn byte(&self, table: u32, address: u64, cell: u64) -> Byte {
        match self.cells.get(&(table, address)) {
            _ if self.world.poison_input && cell & cell_of(Byte::Poison) != 0 => Byte::Poison,
            _ if !self.world.undef_input || cell & cell_of(Byte::Undef) == 0 => Byte::Value(cell as u8),
            Some(members) => Byte::one_of(members.iter().copied()),
            None => Byte::Undef,
        }
    }

    fn set(&mut self, space: u32, event: Option<u32>, address: u64, byte: Byte) {
        let place = locate(&self.input.objects, space, address);
        let Some(event) = event else {
            let is_open = |(object, _): &(usize, u64)| !self.world.holds_its_initializer(&self.input.objects[*object]);
            if let Some((object, offset)) = place.filter(is_open) {
                self.input.objects[object].set(offset, byte);
            }
            return;
        };
        let on_stack = self.world.stack_objects().into_iter().enumerate().find_map(|(index, (_, root))| {
            let root =
                Some(self.world.roots.get(root)).filter(|root| root.kind == Kind::Stack && root.space == space)?;
            let offset = address.wrapping_sub(self.word(root.address));
            (offset < self.word(root.above)).then_some((Holder::Stack(index), offset))
        });
        let holder = on_stack.or(place.map(|(object, offset)| (Holder::Object(object), offset)));
        self.reply(event).writes.extend(holder.map(|(holder, offset)| (holder, offset, byte)));
    }

    fn modes(&mut self) {
        if let Some(rounding) = self.world.environment.rounding.get() {
            self.input.rounding = laneproof_ir::Rounding::ALL[self.word(*rounding) as usize];
        }
        let mut modes: BTreeMap<Format, DenormalMode> = BTreeMap::new();
        for ((format, is_input), flags) in self.world.dynamic.borrow().iter() {
            let mode = modes.entry(*format).or_default();
            *(if *is_input { &mut mode.input } else { &mut mode.output }) = match flags.map(|flag| self.word(flag)) {
                [0, _] => Denormals::Kept,
                [_, 0] => Denormals::PreserveSign,
                _ => Denormals::PositiveZero,
            };
        }
        let denormals = modes.values().next().map_or(Denormals::Kept, |mode| mode.input);
        modes.retain(|_, mode| [mode.input, mode.output] != [denormals; 2]);
        (self.input.denormals, self.input.format_denormals) = (denormals, modes.into_iter().collect());
    }
}
