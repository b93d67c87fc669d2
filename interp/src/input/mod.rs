//! What a function runs on.

mod arguments;
mod globals;
mod object;
mod words;

pub(crate) use object::locate;
pub use object::{Byte, Object, StoredPointer};

use laneproof_ir::{DenormalMode, Denormals, Error, Format, Function, Lane, Result, Scalar};
use std::borrow::Cow;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// The lanes of each argument.
    pub args: Vec<Vec<Value>>,
    /// What the pointers point into, and the globals. No two overlap.
    pub objects: Vec<Object>,
    /// What a `dynamic` denormal mode turns out to be.
    pub denormals: Denormals,
    /// What the world does at each event, in order. Past the last, a call returns zero and changes nothing.
    pub replies: Vec<Reply>,
    /// The mode in which a `strictfp` function starts.
    pub rounding: laneproof_ir::Rounding,
    /// The length of scalable vectors, if the function depends on it.
    pub vscale: Option<u32>,
    /// The formats for which a dynamic mode turns out otherwise.
    pub(crate) format_denormals: Vec<(Format, DenormalMode)>,
    /// What the user calls the objects, if anything.
    pub(crate) names: Vec<String>,
}

/// One lane of an argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// For a pointer: null, undef, poison, or an address that was made from a number.
    Lane(Lane),
    /// A pointer to `offset` bytes past the start of one of [`Input::objects`]. It wraps, and may lie outside.
    Pointer { object: usize, offset: u64 },
    /// Partly undef: each use picks one of these, which are plain values or pointers.
    OneOf(Vec<Value>),
}

/// What an unknown callee does, or a volatile load sees.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reply {
    /// The result. Numbers are cut or extended to their lanes. Without any, a volatile load reads memory.
    pub lanes: Vec<Value>,
    pub never_returns: bool,
    /// The bytes that it writes, where it can reach them.
    pub writes: Vec<(Holder, u64, Byte)>,
    /// The objects that it frees, where it can reach them.
    pub frees: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Object(usize),
    /// A stack object, numbered in the order in which they are made.
    Stack(usize),
}

impl From<Lane> for Value {
    fn from(lane: Lane) -> Value {
        Value::Lane(lane)
    }
}

impl Input {
    pub fn new(args: Vec<Vec<Value>>, objects: Vec<Object>) -> Input {
        Input { args, objects, ..Input::default() }
    }

    /// `function` at this input's `vscale`.
    pub(crate) fn fixing<'f>(&self, function: &'f Function) -> Result<Cow<'f, Function>> {
        match self.vscale {
            Some(vscale) if function.vscale != self.vscale => function.at_vscale(vscale).map(Cow::Owned),
            _ => Ok(Cow::Borrowed(function)),
        }
    }

    /// What a `dynamic` mode turns out to be for the inputs, or the outputs, of a format.
    pub(crate) fn denormals_of(&self, format: Format, is_input: bool) -> Denormals {
        let own = self.format_denormals.iter().find(|(own, _)| *own == format);
        own.map_or(self.denormals, |(_, mode)| if is_input { mode.input } else { mode.output })
    }

    /// Whether a lane or byte may be some values and not others.
    pub fn is_partly_undef(&self) -> bool {
        let mut bytes = self.objects.iter().flat_map(Object::runs).flat_map(|(_, bytes)| bytes);
        let mut lanes = self.args.iter().chain(self.replies.iter().map(|reply| &reply.lanes)).flatten();
        lanes.any(|value| matches!(value, Value::OneOf(_))) || bytes.any(|byte| matches!(byte, Byte::OneOf(_)))
    }

    /// The name of an object in text: a global's own, the user's, or else a letter that no global has.
    pub fn object_name(&self, index: usize) -> String {
        let global = |object: &Object| object.global.as_deref().map(String::from);
        let lettered = || {
            let mut name = if index < 26 { char::from(b'a' + index as u8).into() } else { format!("o{index}") };
            while self.objects.iter().any(|object| object.global.as_deref() == Some(&name))
                || self.names.contains(&name)
            {
                name.push('_');
            }
            name
        };
        self.objects.get(index).and_then(global).or_else(|| self.names.get(index).cloned()).unwrap_or_else(lettered)
    }

    /// Puts a pointer into the memory of the object `holder`.
    pub(crate) fn store_pointer(&mut self, holder: usize, at: u64, pointer: StoredPointer) {
        let address = self.objects[pointer.object].address.wrapping_add(pointer.offset).to_le_bytes();
        for (index, byte) in (0..).zip(&address[..pointer.bytes as usize]) {
            let place = if pointer.big_endian { u64::from(pointer.bytes) - 1 - index } else { index };
            self.objects[holder].set(at + place, Byte::Value(*byte));
        }
        self.objects[holder].pointers.insert(at, pointer);
    }

    /// Gives an object another address. The pointers to it follow, in memory too.
    pub fn move_object(&mut self, index: usize, address: u64) {
        self.objects[index].address = address;
        for holder in 0..self.objects.len() {
            let pointers = self.objects[holder].pointers.clone().into_iter();
            pointers.filter(|(_, it)| it.object == index).for_each(|(at, it)| self.store_pointer(holder, at, it));
        }
    }

    /// The offsets of all pointers into an object.
    pub(crate) fn offsets_into(&mut self, index: usize) -> impl Iterator<Item = &mut u64> {
        let lanes = self.args.iter_mut().chain(self.replies.iter_mut().map(|reply| &mut reply.lanes)).flatten();
        let values =
            lanes.flat_map(|value| if let Value::OneOf(all) = value { all } else { std::slice::from_mut(value) });
        let passed = values.filter_map(move |value| match value {
            Value::Pointer { object, offset } if *object == index => Some(offset),
            _ => None,
        });
        let stored = self.objects.iter_mut().flat_map(|object| object.pointers.values_mut());
        passed.chain(stored.filter(move |it| it.object == index).map(|it| &mut it.offset))
    }

    /// Cuts an object that is no global down to its bytes from `first` up to `end`. No address changes.
    pub(crate) fn crop(&mut self, index: usize, first: u64, end: u64) {
        self.objects[index] = self.objects[index].part(first, end);
        self.offsets_into(index).for_each(|offset| *offset = offset.wrapping_sub(first));
        let writes = self.replies.iter_mut().flat_map(|reply| &mut reply.writes);
        writes.filter(|it| it.0 == Holder::Object(index)).for_each(|(_, at, _)| *at = at.wrapping_sub(first));
    }

    pub(crate) fn has_overlaps(&self) -> bool {
        let objects = &self.objects;
        objects.iter().enumerate().any(|(index, object)| objects[..index].iter().any(|other| other.overlaps(object)))
    }

    /// Refuses an input that does not have the function's types.
    pub(crate) fn check(&self, function: &Function) -> Result<()> {
        let is_one = |ty: &Scalar, value: &Value| match value {
            Value::Lane(lane) => lane.bits().is_some_and(|bits| bits.width() == ty.width()),
            Value::Pointer { object, .. } => ty.is_pointer() && *object < self.objects.len(),
            Value::OneOf(_) => false,
        };
        let fits = |(ty, value): (&Scalar, &Value)| match value {
            Value::Lane(Lane::Undef | Lane::Poison) => true,
            Value::OneOf(values) => !values.is_empty() && values.iter().all(|value| is_one(ty, value)),
            _ => is_one(ty, value),
        };
        let all_fit = function.params.iter().zip(&self.args).all(|(param, lanes)| {
            let types = param.ty.lane_types();
            types.len() == lanes.len() && types.iter().zip(lanes).all(fits)
        });
        let has_its_length = self.vscale.zip(function.vscale).is_none_or(|(ours, theirs)| ours == theirs);
        if all_fit && has_its_length && function.params.len() == self.args.len() {
            return Ok(());
        }
        Err(Error::invalid(function.at, "the input does not have the types of the parameters"))
    }
}
