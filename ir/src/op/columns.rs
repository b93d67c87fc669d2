//! What a row of the table says about an operation. No column has a default.

use crate::Flags;
use crate::signature::Signature;

pub(super) struct Columns {
    pub(super) name: &'static str,
    pub(super) spelling: Spelling,
    pub(super) signature: &'static Signature,
    pub(super) flags: Flags,
    pub(super) lanes: Lanes,
    pub(super) effect: Effect,
    pub(super) order: Order,
    pub(super) refinement: Refinement,
    pub(super) freedom: Freedom,
    pub(super) owner: Owner,
}

/// How LLVM IR writes an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// An instruction of the operation's name.
    Instruction,
    /// One that states the type of its first operand only.
    Binary,
    /// One that ends in `to` and a type.
    Cast,
    /// A call of `llvm.` and this name, and in LLVM 22 these types after it.
    Intrinsic(&'static str, &'static [Overload]),
    /// A call of a target's intrinsic whose name depends on the types.
    ByTypes,
    /// LLVM IR has none, so it is written as a call of `laneproof.` and the operation's name.
    Node,
}

/// A type that the name of an intrinsic spells out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overload {
    Operand(usize),
    Result,
    /// Of the result.
    Member(u32),
}

pub(super) const UNTYPED: &[Overload] = &[];
pub(super) const FIRST: &[Overload] = &[Overload::Operand(0)];
pub(super) const SECOND: &[Overload] = &[Overload::Operand(1)];
pub(super) const THIRD: &[Overload] = &[Overload::Operand(2)];
pub(super) const FIRST_TWO: &[Overload] = &[Overload::Operand(0), Overload::Operand(1)];
pub(super) const FIRST_THIRD: &[Overload] = &[Overload::Operand(0), Overload::Operand(2)];
pub(super) const FIRST_THREE: &[Overload] = &[Overload::Operand(0), Overload::Operand(1), Overload::Operand(2)];
pub(super) const FIRST_EXPONENT: &[Overload] = &[Overload::Operand(0), Overload::Member(1)];
pub(super) const RESULT: &[Overload] = &[Overload::Result];
pub(super) const RESULT_FIRST: &[Overload] = &[Overload::Result, Overload::Operand(0)];

/// Where a lane of the result comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    /// The same lane of each operand. A scalar operand goes with every lane.
    Each,
    /// It is a copy of some lane of an operand.
    Moved,
    /// Any lanes, or memory.
    Across,
}

/// What an operation does besides giving its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Pure,
    /// It has undefined behaviour on some operands.
    MayTrap,
    /// It is there for its undefined behaviour.
    Assumes,
    Reads(Places),
    Writes(Places),
    Allocates,
    /// It may read and write any memory, or be seen from outside.
    Acts,
}

/// The roles of the operands of a load or store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Places {
    pub pointer: usize,
    pub mask: Option<usize>,
    /// What is stored, or what a load gives in the lanes that are off.
    pub value: Option<usize>,
}

pub(super) const POINTER: Places = Places { pointer: 0, mask: None, value: None };
pub(super) const POINTER_MASK: Places = Places { pointer: 0, mask: Some(1), value: None };
pub(super) const POINTER_MASK_VALUE: Places = Places { pointer: 0, mask: Some(1), value: Some(2) };
pub(super) const POINTER_VALUE_MASK: Places = Places { pointer: 0, mask: Some(2), value: Some(1) };
pub(super) const VALUE_POINTER: Places = Places { pointer: 1, mask: None, value: Some(0) };
pub(super) const VALUE_POINTER_MASK: Places = Places { pointer: 1, mask: Some(2), value: Some(0) };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    /// The first two operands may change places. A compare's predicate then turns round.
    Commutes,
    Ordered,
}

/// Whether refined operands give a refined result, wherever the instruction stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refinement {
    Keeps,
    /// A poison entry may give undef, and the number that refines it may pick a poison lane.
    KeepsIfMaskIsLiteral,
    /// It can tell poison and undef from the values that refine them, or depends on more than its operands.
    Breaks,
}

/// How two runs on the same operands can differ, flags aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freedom {
    Exact,
    /// Some bits may be undef though no operand is.
    MakesUndef,
    /// A lane that the mask does not specify may be undef.
    MayLeaveLanesUndef,
    /// Only in whether a denormal operand is flushed.
    MayFlush,
    Chooses,
    /// It chooses, and `reassoc`, `arcp`, `contract` and `afn` let it be computed in another way.
    Rounds,
}

/// The targets that have an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Any,
    X86,
    AArch64,
    Amdgpu,
    UpToGfx7,
    FromGfx8,
    AmdgpuAndAArch64,
}
