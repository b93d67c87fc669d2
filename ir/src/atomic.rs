//! What an atomic instruction says besides its operands.

use crate::Op;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atomic {
    pub ordering: Ordering,
    /// Of `cmpxchg`, when it fails.
    pub on_failure: Option<Ordering>,
    /// What `syncscope` names, or empty.
    pub scope: String,
    /// A `cmpxchg` that may fail for no reason.
    pub is_weak: bool,
    /// Of `atomicrmw`.
    pub update: Option<Update>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ordering {
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

/// What `atomicrmw` stores, given the old value and its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Exchange,
    /// An operation of the integer, float or min/max families.
    Apply(Op),
    Nand,
    IncrementWrapping,
    DecrementWrapping,
    SubtractIfAtLeast,
}
