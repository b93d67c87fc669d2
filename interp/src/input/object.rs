//! One piece of the memory of an input.

use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Byte {
    Value(u8),
    Undef,
    Poison,
    /// Partly undef: each use picks one of these.
    OneOf([u8; 4]),
}

impl Byte {
    /// The byte that is one of the first four different `values`, of which there is at least one.
    pub(crate) fn one_of(values: impl IntoIterator<Item = u8>) -> Byte {
        let mut different = Vec::new();
        for value in values {
            different.extend((!different.contains(&value)).then_some(value));
        }
        match different[..] {
            [only] => Byte::Value(only),
            _ => Byte::OneOf(std::array::from_fn(|index| different[index.min(different.len() - 1)])),
        }
    }
}

/// A pointer that lies in memory: to `offset` bytes past the start of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoredPointer {
    pub object: usize,
    pub offset: u64,
    pub bytes: u32,
    pub big_endian: bool,
}

/// One contiguous piece of memory. Bytes that were never set are zero, or a global's initializer, so a huge object
/// costs nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub address: u64,
    pub size: u64,
    /// The variable or function that it is.
    pub global: Option<Arc<str>>,
    /// Its address space, where an object of another has the same addresses.
    pub space: Option<u32>,
    runs: Vec<(u64, Vec<Byte>)>,
    /// By offset. Their bytes are among the others too.
    pub(super) pointers: BTreeMap<u64, StoredPointer>,
}

impl Object {
    pub fn new(address: u64, bytes: Vec<Byte>) -> Object {
        Object { size: bytes.len() as u64, runs: vec![(0, bytes)], ..Object::zeroed(address, 0) }
    }

    pub fn zeroed(address: u64, size: u64) -> Object {
        Object { address, size, global: None, space: None, runs: Vec::new(), pointers: BTreeMap::new() }
    }

    /// The byte at `offset`, if it was set.
    pub fn get(&self, offset: u64) -> Option<Byte> {
        let (start, bytes) = self.runs[..self.runs.partition_point(|(start, _)| *start <= offset)].last()?;
        bytes.get(usize::try_from(offset - start).ok()?).copied()
    }

    pub fn byte(&self, offset: u64) -> Byte {
        self.get(offset).unwrap_or(Byte::Value(0))
    }

    pub fn set(&mut self, offset: u64, byte: Byte) {
        let place = self.runs.partition_point(|(start, _)| *start <= offset);
        match self.runs[..place].last_mut().map(|(start, bytes)| ((offset - *start) as usize, bytes)) {
            Some((index, bytes)) if index < bytes.len() => bytes[index] = byte,
            Some((index, bytes)) if index == bytes.len() => bytes.push(byte),
            _ => self.runs.insert(place, (offset, vec![byte])),
        }
        let covering = self.pointers.range(..=offset).next_back().filter(|(at, it)| offset - **at < it.bytes.into());
        if let Some((&at, _)) = covering {
            self.pointers.remove(&at);
        }
    }

    /// The bytes that were set, as offsets with the bytes from there on, in order.
    pub fn runs(&self) -> impl Iterator<Item = (u64, &[Byte])> {
        self.runs.iter().map(|(start, bytes)| (*start, &bytes[..]))
    }

    /// The pointers in it, by offset.
    pub fn pointers(&self) -> &BTreeMap<u64, StoredPointer> {
        &self.pointers
    }

    /// Its bytes from `first` up to `end`, as an object that lies where they do.
    pub(super) fn part(&self, first: u64, end: u64) -> Object {
        let mut part = Object { space: self.space, ..Object::zeroed(self.address + first, end - first) };
        let bytes = self.runs().flat_map(|(start, bytes)| (start..).zip(bytes));
        bytes.filter(|(offset, _)| (first..end).contains(offset)).for_each(|(at, byte)| part.set(at - first, *byte));
        let pointers = self.pointers.range(first..end).filter(|(at, it)| **at + u64::from(it.bytes) <= end);
        part.pointers = pointers.map(|(at, pointer)| (at - first, *pointer)).collect();
        part
    }

    pub(crate) fn holds(&self, address: u64) -> bool {
        address.wrapping_sub(self.address) < self.size
    }

    pub(crate) fn overlaps(&self, other: &Object) -> bool {
        let are_apart = self.space.zip(other.space).is_some_and(|(ours, theirs)| ours != theirs);
        !are_apart && (other.size > 0 && self.holds(other.address) || self.size > 0 && other.holds(self.address))
    }
}

/// The object that holds `address` in an address space, and the offset in it.
pub(crate) fn locate(objects: &[Object], space: u32, address: u64) -> Option<(usize, u64)> {
    let index = objects.iter().position(|it| it.holds(address) && it.space.is_none_or(|own| own == space))?;
    Some((index, address - objects[index].address))
}
