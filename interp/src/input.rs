//! What a function runs on.

use laneproof_ir::{DenormalMode, Denormals, Format, Lane};

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// The lanes of each argument.
    pub args: Vec<Vec<Value>>,
    /// What the pointers point into. No two overlap.
    pub objects: Vec<Object>,
    /// What a `dynamic` denormal mode turns out to be.
    pub denormals: Denormals,
    /// The formats for which it turns out otherwise.
    pub(crate) format_denormals: Vec<(Format, DenormalMode)>,
    /// What the user calls the objects, if anything.
    pub(crate) names: Vec<String>,
}

/// One lane of an argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// For a pointer: null, undef or poison.
    Lane(Lane),
    /// A pointer to `offset` bytes past the start of one of [`Input::objects`]. It wraps, and may lie outside.
    Pointer { object: usize, offset: u64 },
    /// Partly undef: each use picks one of these, which are plain values or pointers.
    OneOf(Vec<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Byte {
    Value(u8),
    Undef,
    Poison,
    /// Partly undef: each use picks one of these.
    OneOf([u8; 4]),
}

/// One contiguous piece of memory. Bytes that were never set are zero, so a huge object costs nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub address: u64,
    pub size: u64,
    runs: Vec<(u64, Vec<Byte>)>,
}

impl Input {
    pub fn new(args: Vec<Vec<Value>>, objects: Vec<Object>) -> Input {
        Input { args, objects, ..Input::default() }
    }

    /// What a `dynamic` mode turns out to be for the inputs, or the outputs, of a format.
    pub(crate) fn denormals_of(&self, format: Format, is_input: bool) -> Denormals {
        let own = self.format_denormals.iter().find(|(own, _)| *own == format);
        own.map_or(self.denormals, |(_, mode)| if is_input { mode.input } else { mode.output })
    }

    /// Whether a lane or byte may be some values and not others.
    pub fn is_partly_undef(&self) -> bool {
        let mut bytes = self.objects.iter().flat_map(Object::runs).flat_map(|(_, bytes)| bytes);
        self.args.iter().flatten().any(|value| matches!(value, Value::OneOf(_)))
            || bytes.any(|byte| matches!(byte, Byte::OneOf(_)))
    }

    /// The name of an object in text: the user's, or else a letter.
    pub fn object_name(&self, index: usize) -> String {
        let lettered = || if index < 26 { char::from(b'a' + index as u8).into() } else { format!("o{index}") };
        self.names.get(index).cloned().unwrap_or_else(lettered)
    }
}

impl From<Lane> for Value {
    fn from(lane: Lane) -> Value {
        Value::Lane(lane)
    }
}

impl Byte {
    /// The byte that is one of the first four different `values`, of which there is at least one.
    pub fn one_of(values: impl IntoIterator<Item = u8>) -> Byte {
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

impl Object {
    pub fn new(address: u64, bytes: Vec<Byte>) -> Object {
        Object { address, size: bytes.len() as u64, runs: vec![(0, bytes)] }
    }

    pub fn zeroed(address: u64, size: u64) -> Object {
        Object { address, size, runs: Vec::new() }
    }

    pub fn byte(&self, offset: u64) -> Byte {
        let within = |(start, bytes): &(u64, Vec<Byte>)| bytes.get(offset.checked_sub(*start)? as usize).copied();
        self.runs.iter().find_map(within).unwrap_or(Byte::Value(0))
    }

    pub fn set(&mut self, offset: u64, byte: Byte) {
        let place = self.runs.partition_point(|(start, _)| *start <= offset);
        match self.runs[..place].last_mut().map(|(start, bytes)| ((offset - *start) as usize, bytes)) {
            Some((index, bytes)) if index < bytes.len() => bytes[index] = byte,
            Some((index, bytes)) if index == bytes.len() => bytes.push(byte),
            _ => self.runs.insert(place, (offset, vec![byte])),
        }
    }

    /// The bytes that were set, as offsets with the bytes from there on, in order.
    pub fn runs(&self) -> impl Iterator<Item = (u64, &[Byte])> {
        self.runs.iter().map(|(start, bytes)| (*start, &bytes[..]))
    }
}
