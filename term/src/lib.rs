//! The primitives that every operation is written in, as a hash-consed graph of bit-vector terms.
//! A truth value is a term one bit wide.

mod batch;
mod build;
mod float;
pub mod limit;
mod narrow;
mod scalar;
mod simplify;
mod store;
mod walk;
mod wiring;
mod zeros;

pub use batch::{Batch, Tables, key_of};
pub use scalar::{FloatOp, Rounding};
pub use store::{Graph, Term};
pub use walk::Rewrites;

use laneproof_ir::Format;

/// Division and shifts are total, as in SMT-LIB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prim {
    Word(u64),
    /// A constant wider than a word, by its index in the graph.
    Wide(u32),
    Var(u32),
    Not,
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    UDiv,
    URem,
    SDiv,
    SRem,
    Shl,
    LShr,
    AShr,
    Eq,
    Ult,
    Slt,
    Ite,
    /// An `Ite` of a NaN and a float, whose condition is that the float is a NaN.
    WithNan(Format),
    /// An `Ite` of a per-use and a once-per-run variable that together are one choice. It looks like a variable to
    /// [`Node::skeleton`].
    Choice,
    /// From this bit upward.
    Extract(u32),
    /// The first operand above the second.
    Concat,
    SignExtend,
    /// Every NaN result is the positive quiet NaN with no payload.
    Float(FloatOp, Format, Rounding),
    /// An entry of at most 64 bits in an unknown table, such as memory. Equal keys give equal entries.
    Table(u32),
}

/// Who picks a variable's value, and when. The order is that of the quantifiers of refinement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    Input,
    AfterOnce,
    BeforeOnce,
    AfterPerUse,
    BeforePerUse,
}

/// A set of roles, and whether a table is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Roles(u8);

impl Roles {
    pub const BEFORE: Roles = Roles(Role::BeforeOnce.set().0 | Role::BeforePerUse.set().0);
    pub const AFTER: Roles = Roles(Role::AfterOnce.set().0 | Role::AfterPerUse.set().0);
    pub const PER_USE: Roles = Roles(Role::AfterPerUse.set().0 | Role::BeforePerUse.set().0);
    pub const CHOICES: Roles = Roles(Roles::BEFORE.0 | Roles::AFTER.0);
    pub const TABLES: Roles = Roles(1 << 5);
    pub const ALL: Roles = Roles(u8::MAX);
}

impl Role {
    pub const fn set(self) -> Roles {
        Roles(1 << self as u8)
    }

    pub fn is_in(self, roles: Roles) -> bool {
        self.set().0 & roles.0 != 0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Var {
    pub role: Role,
    /// A value without choices that stands in where any will do.
    pub fallback: Term,
    /// The set that the variable picks from, if not from all values.
    pub set: Option<Set>,
}

/// The values that a partly undef input can come out as: the fallback, `second`, and an unknown number of others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Set {
    /// The variable of an argument's lane, or a cell of memory.
    pub source: Term,
    pub second: Term,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub prim: Prim,
    pub width: u32,
    operands: [Term; 3],
    arity: u8,
    roles: Roles,
    /// A hash that ignores which variable is which.
    shape: u32,
    /// A hash that ignores which choice is which, and whose it is.
    pub skeleton: u32,
}

impl Node {
    pub fn args(&self) -> &[Term] {
        &self.operands[..self.arity as usize]
    }
}

impl Graph {
    /// `prim` of `args` just as it is written, for comparing the primitives with a solver's.
    pub fn unfolded(&self, prim: Prim, width: u32, args: &[Term]) -> Term {
        self.intern(prim, width, args)
    }

    /// The term for `prim` of `args`.
    pub fn apply(&self, prim: Prim, width: u32, args: &[Term]) -> Term {
        limit::spend(1);
        if !matches!(prim, Prim::Table(_)) && args.iter().all(|arg| self.is_constant(*arg)) {
            let value = |index: usize| self.value(args[index.min(args.len() - 1)]).expect("it is a constant");
            return self.constant(&scalar::evaluate(prim, width, [&value(0), &value(1), &value(2)]));
        }
        let mut ordered = [Term::FALSE; 3];
        ordered[..args.len()].copy_from_slice(args);
        if self.simplifies && prim.commutes() && self.rank(args[0]) > self.rank(args[1]) {
            ordered.swap(0, 1);
        }
        let simpler = self.decided(prim, width, ordered);
        let simpler = simpler.or_else(|| self.simplifies.then(|| self.simplified(prim, width, ordered)).flatten());
        simpler.unwrap_or_else(|| self.intern(prim, width, &ordered[..args.len()]))
    }

    /// Orders commuting operands alike in every lane and on both sides, with constants last.
    fn rank(&self, term: Term) -> (bool, u32, u32, Term) {
        let node = self.node(term);
        (self.is_constant(term), node.shape, node.skeleton, term)
    }
}

impl Prim {
    /// Whether the first two operands may change places.
    pub fn commutes(self) -> bool {
        use Prim::*;
        matches!(self, And | Or | Xor | Add | Mul | Eq | Float(FloatOp::Add | FloatOp::Mul | FloatOp::Fma, ..))
    }
}
