//! What attributes promise about a value, and about a whole call.

use crate::{Bits, Type};
use std::ops::Range;

/// The attributes of a parameter, argument or result.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Attrs {
    pub noundef: bool,
    /// The value is poison unless it is in one of these half-open, wrapping ranges. Empty means no limit.
    pub ranges: Vec<(Bits, Bits)>,
    /// The [`class`](crate::class) bits that make it poison.
    pub nofpclass: u16,
    pub returned: bool,
    pub nonnull: bool,
    /// In bytes; 0 if not stated.
    pub align: u64,
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,
    /// On a result: it points into a new object.
    pub noalias: bool,
    pub access: Access,
    pub captures: Captures,
    /// The bytes that are written before they are read, and before the function returns.
    pub initializes: Vec<Range<i64>>,
    /// The callee gets a copy of what the pointer points to.
    pub byval: Option<Type>,
    /// The pointer leads to room for a result.
    pub sret: Option<Type>,
    /// The caller does not read what the function leaves there.
    pub dead_on_return: bool,
    /// `signext`, `zeroext`, `inreg` and the like, which matter only to a compiler.
    pub inert: Vec<String>,
}

/// Promises about some memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub never_reads: bool,
    pub never_writes: bool,
}

impl Access {
    pub const NONE: Access = Access { never_reads: true, never_writes: true };

    /// Both promises together.
    pub fn and(self, other: Access) -> Access {
        Access {
            never_reads: self.never_reads || other.never_reads,
            never_writes: self.never_writes || other.never_writes,
        }
    }
}

/// What of a pointer may outlive a call: `captures(...)`, or `nocapture`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Captures {
    pub by_return: Captured,
    pub otherwise: Captured,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Captured {
    pub address: CapturedAddress,
    pub provenance: CapturedProvenance,
}

impl Captured {
    pub const NOTHING: Captured = Captured { address: CapturedAddress::No, provenance: CapturedProvenance::No };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum CapturedAddress {
    No,
    WhetherNull,
    #[default]
    Whole,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum CapturedProvenance {
    No,
    ToRead,
    #[default]
    Whole,
}

/// What a function, a declaration or a call site promises about a whole call. The default promises nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effects {
    /// `argmem`.
    pub arguments: Access,
    /// `inaccessiblemem` and `target_mem`.
    pub hidden: Access,
    pub errno: Access,
    pub other: Access,
    pub will_return: bool,
    pub never_returns: bool,
    pub never_unwinds: bool,
    pub never_frees: bool,
    pub never_syncs: bool,
    pub never_recurses: bool,
    pub must_progress: bool,
    /// It has no undefined behaviour. Of a definition this is a [claim](crate::Claims).
    pub is_speculatable: bool,
}

impl Effects {
    /// Both promises together.
    pub fn and(self, other: Effects) -> Effects {
        Effects {
            arguments: self.arguments.and(other.arguments),
            hidden: self.hidden.and(other.hidden),
            errno: self.errno.and(other.errno),
            other: self.other.and(other.other),
            will_return: self.will_return || other.will_return,
            never_returns: self.never_returns || other.never_returns,
            never_unwinds: self.never_unwinds || other.never_unwinds,
            never_frees: self.never_frees || other.never_frees,
            never_syncs: self.never_syncs || other.never_syncs,
            never_recurses: self.never_recurses || other.never_recurses,
            must_progress: self.must_progress || other.must_progress,
            is_speculatable: self.is_speculatable || other.is_speculatable,
        }
    }

    /// What is promised of all memory.
    pub fn everywhere(self) -> Access {
        let all = [self.arguments, self.hidden, self.errno, self.other];
        Access { never_reads: all.iter().all(|it| it.never_reads), never_writes: all.iter().all(|it| it.never_writes) }
    }
}
