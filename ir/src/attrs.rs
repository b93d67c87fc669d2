//! What attributes promise about a value, and about a whole call.

use crate::{Bits, Type};
use std::collections::BTreeSet;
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
    /// The same, if the function unwinds.
    pub dead_on_unwind: bool,
    /// `signext`, `zeroext`, `inreg` and the like, which matter only to a compiler.
    pub inert: Vec<String>,
}

impl Attrs {
    /// Adds what `other` says of how the value is passed, and of what a callee does with it.
    pub(crate) fn add_promises(&mut self, other: &Attrs) {
        self.access = self.access.and(other.access);
        self.captures.by_return = self.captures.by_return.least(other.captures.by_return);
        self.captures.otherwise = self.captures.otherwise.least(other.captures.otherwise);
        self.noalias |= other.noalias;
        self.returned |= other.returned;
        self.dead_on_return |= other.dead_on_return;
        self.dead_on_unwind |= other.dead_on_unwind;
        if other.byval.is_some() && self.byval.is_none() {
            (self.byval, self.align) = (other.byval.clone(), self.align.max(other.align));
        }
        self.sret = self.sret.take().or_else(|| other.sret.clone());
        self.initializes.extend(other.initializes.iter().cloned());
        self.inert.extend(other.inert.iter().cloned());
    }

    /// The first promise of the kind of [`Attrs::add_promises`] that `old` does not make.
    pub fn promise_beyond(&self, old: &Attrs) -> Option<&str> {
        let is_initialized =
            |new: &Range<i64>| old.initializes.iter().any(|old| old.start <= new.start && new.end <= old.end);
        let keeps_less = |new: Captured, old: Captured| new.least(old) != old;
        let promises = [
            (self.access.never_writes && !old.access.never_writes, "readonly"),
            (self.access.never_reads && !old.access.never_reads, "writeonly"),
            (keeps_less(self.captures.by_return, old.captures.by_return), "captures"),
            (keeps_less(self.captures.otherwise, old.captures.otherwise), "captures"),
            (self.noalias && !old.noalias, "noalias"),
            (self.returned && !old.returned, "returned"),
            (self.dead_on_return && !old.dead_on_return, "dead_on_return"),
            (self.dead_on_unwind && !old.dead_on_unwind && !old.dead_on_return, "dead_on_unwind"),
            (self.byval.is_some() && old.byval.is_none(), "byval"),
            (self.sret.is_some() && old.sret.is_none(), "sret"),
            (!self.initializes.iter().all(is_initialized), "initializes"),
        ];
        let named = promises.into_iter().find(|(is_new, _)| *is_new).map(|(_, name)| name);
        named.or_else(|| self.inert.iter().find(|word| !old.inert.contains(word)).map(String::as_str))
    }

    /// The words that decide where a caller puts the value, and with `extensions` those that say how it fills the rest.
    pub fn passing(&self, extensions: bool) -> BTreeSet<&str> {
        let decides = |word: &&str| match *word {
            "writable" | "nofree" | "allocptr" | "allocalign" | "noext" => false,
            "signext" | "zeroext" => extensions,
            _ => true,
        };
        let typed = [self.byval.as_ref().map(|_| "byval"), self.sret.as_ref().map(|_| "sret")];
        self.inert.iter().map(String::as_str).filter(decides).chain(typed.into_iter().flatten()).collect()
    }

    pub fn is_never_freed(&self) -> bool {
        self.inert.iter().any(|word| word == "nofree")
    }
}

/// Promises about some memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

    fn least(self, other: Captured) -> Captured {
        Captured { address: self.address.min(other.address), provenance: self.provenance.min(other.provenance) }
    }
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
