//! What compiled code was seen to do, and what its unknown callees are to do for it.

use crate::{Byte, Object};
use laneproof_ir::Bits;
use std::sync::Arc;

/// What compiled code did on one input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation {
    /// What it returned.
    pub lanes: Vec<Bits>,
    /// What it left in each of the input's objects; nothing for one that cannot be written.
    pub objects: Vec<Vec<u8>>,
    /// The addresses in them that held something else before.
    pub changed: Vec<u64>,
    /// Its calls of unknown functions, up to the first that was not expected.
    pub calls: Vec<ObservedCall>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObservedCall {
    pub callee: Arc<str>,
    /// The first lanes of its arguments. A `byval` argument is its bytes.
    pub lanes: Vec<Bits>,
    /// The bytes that it found, from the [`Patch::address`] of each look.
    pub seen: Vec<(u64, Vec<u8>)>,
}

/// A call of an unknown function that the before side makes on one input.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExpectedCall {
    pub callee: Arc<str>,
    /// The lanes of its result, to be cut or extended. Those that are left out are zero.
    pub result: Vec<Bits>,
    pub returns: bool,
    /// What the function has written by then, and the callee can see. The bytes only give the length.
    pub looks: Vec<Patch>,
    pub writes: Vec<Patch>,
}

/// Some bytes that a callee can reach.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Patch {
    /// Where the interpreter has them.
    pub address: u64,
    /// For a stack object, which lies elsewhere in a real run: a lane of the arguments that points into it, and how
    /// far past that they start.
    pub from_argument: Option<(usize, u64)>,
    pub bytes: Vec<u8>,
}

impl Observation {
    pub(crate) fn memory(&self, objects: &[Object]) -> Vec<Object> {
        let object = |(object, bytes): (&Object, &Vec<u8>)| {
            Object::new(object.address, bytes.iter().map(|byte| Byte::Value(*byte)).collect())
        };
        objects.iter().zip(&self.objects).map(object).collect()
    }
}
