//! The operations. Readers, printers, type inference, the interpreter and the generator all derive from one table.

/// Makes `Op`, its rows, and an enum for each family, so that the interpreter needs no wildcard.
macro_rules! operations {
    ($($(#[$about:meta])* $family:ident {
        $($(#[$doc:meta])* $op:ident $name:literal $spelling:expr, $signature:ident, $flags:ident,
            $lanes:ident, $effect:expr, $order:ident, $refinement:ident, $freedom:ident, $owner:ident;)*
    })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Op {
            $($($(#[$doc])* $op,)*)*
            /// An operation from the table of a target.
            Row(&'static super::Row),
            /// A plain operation under a mask and a length, or in a floating-point environment.
            Wrapped(&'static super::Wrapped),
        }

        /// An operation as a member of its family.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Family { $($family(family::$family),)* Row(&'static super::Row), Wrapped(&'static super::Wrapped) }

        /// The members of each [`Family`].
        pub mod family {
            $($(#[$about])* #[derive(Clone, Copy, Debug, PartialEq, Eq)] pub enum $family { $($op,)* })*
        }

        impl Op {
            /// All but the rows, which [`Op::all`] adds, and the [`Wrapped`](super::Wrapped) ones.
            pub const ALL: &[Op] = &[$($(Op::$op,)*)*];

            pub fn family(self) -> Family {
                match self {
                    $($(Op::$op => Family::$family(family::$family::$op),)*)*
                    Op::Row(row) => Family::Row(row),
                    Op::Wrapped(wrapped) => Family::Wrapped(wrapped),
                }
            }

            pub(super) fn row(self) -> &'static Columns {
                use {Effect::*, Spelling::*};
                match self {
                    $($(Op::$op => {
                        static ROW: Columns = Columns {
                            name: $name,
                            spelling: $spelling,
                            signature: &sig::$signature,
                            flags: Flags::$flags,
                            lanes: Lanes::$lanes,
                            effect: $effect,
                            order: Order::$order,
                            refinement: Refinement::$refinement,
                            freedom: Freedom::$freedom,
                            owner: Owner::$owner,
                        };
                        &ROW
                    })*)*
                    Op::Row(row) => row.columns(),
                    Op::Wrapped(wrapped) => &wrapped.columns,
                }
            }
        }
    };
}

mod columns;
mod row;
mod table;
mod wrapped;

pub(crate) use columns::Refinement;
pub use columns::{Effect, Freedom, Lanes, Overload, Owner, Places, Spelling};
pub use row::{Form, Row};
pub use table::{Family, Op, family};
pub use wrapped::{Wrapped, Wrapper};

use crate::Flags;
use crate::signature::Signature;
use columns::Order;

impl Op {
    /// The name in rule files, and of the instruction if LLVM IR has one.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Finds no row; [`row::named`](crate::row::named) does.
    pub fn named(name: &str) -> Option<Op> {
        Op::ALL.iter().copied().find(|op| op.name() == name)
    }

    pub fn spelling(self) -> Spelling {
        self.row().spelling
    }

    /// Whether LLVM IR has an instruction of its name.
    pub(crate) fn is_instruction(self) -> bool {
        matches!(self.spelling(), Spelling::Instruction | Spelling::Binary | Spelling::Cast)
    }

    pub fn signature(self) -> &'static Signature {
        self.row().signature
    }

    /// The flags that it may carry.
    pub fn flags(self) -> Flags {
        self.row().flags
    }

    pub fn lanes(self) -> Lanes {
        self.row().lanes
    }

    pub fn effect(self) -> Effect {
        self.row().effect
    }

    /// Whether the first two operands may change places. A compare's predicate then turns round.
    pub fn commutes(self) -> bool {
        self.row().order == Order::Commutes
    }

    pub(crate) fn refinement(self) -> Refinement {
        self.row().refinement
    }

    pub fn freedom(self) -> Freedom {
        self.row().freedom
    }

    pub fn owner(self) -> Owner {
        self.row().owner
    }

    /// Whether only some targets have it.
    pub fn is_target_specific(self) -> bool {
        self.owner() != Owner::Any
    }

    /// The roles of the operands, if it is a load or a store of any kind.
    pub fn places(self) -> Option<Places> {
        if let Effect::Reads(places) | Effect::Writes(places) = self.effect() { Some(places) } else { None }
    }

    pub fn reads_memory(self) -> bool {
        matches!(self.effect(), Effect::Reads(_) | Effect::Acts)
    }

    pub fn writes_memory(self) -> bool {
        matches!(self.effect(), Effect::Writes(_) | Effect::Acts)
    }

    pub fn has_predicate(self) -> bool {
        matches!(self.family(), Family::Compare(_))
    }

    /// Whether it has a meaning only in a function of a module: with blocks, symbols, stack objects, events or a
    /// `vscale`.
    pub fn needs_a_module(self) -> bool {
        matches!(self, Op::Phi | Op::Address)
            || matches!(self.family(), Family::Length(_) | Family::Query(_))
            || matches!(self.effect(), Effect::Allocates | Effect::Acts)
    }
}
