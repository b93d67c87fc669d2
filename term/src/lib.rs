//! The primitives that every operation is written in, as a hash-consed graph of bit-vector terms.
//! A truth value is a term one bit wide.

mod batch;
mod build;
mod float;
pub mod limit;
mod scalar;
mod simplify;
mod walk;
mod wiring;

pub use batch::{Batch, Tables, key_of};
pub use scalar::{FloatOp, Rounding};
pub use walk::Rewrites;

use laneproof_ir::{Bits, Format};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::RefCell;
use std::hash::BuildHasher;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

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

#[derive(Default)]
struct Store {
    nodes: Vec<Node>,
    interned: FxHashMap<(Prim, u32, [Term; 3]), Term>,
    wide: Vec<Bits>,
    wide_index: FxHashMap<Bits, u32>,
    vars: Vec<Var>,
    facts: FxHashMap<(float::Question, Term), Term>,
    /// For a term that says from an operation's operands whether it gives a NaN, that operation.
    nan_tests: FxHashMap<Term, Term>,
}

/// A term's operands always come before it.
pub struct Graph {
    tables: RefCell<Store>,
    /// Whether terms are rewritten as they are built. Constants are folded either way.
    simplifies: bool,
}

fn hash(value: impl std::hash::Hash) -> u32 {
    (FxBuildHasher.hash_one(value).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

impl Graph {
    pub fn new(simplifies: bool) -> Graph {
        let graph = Graph { tables: RefCell::default(), simplifies };
        let truths = [graph.word(1, 0), graph.word(1, 1)];
        debug_assert_eq!(truths, [Term::FALSE, Term::TRUE]);
        graph
    }

    /// The number of terms.
    pub fn size(&self) -> usize {
        self.tables.borrow().nodes.len()
    }

    pub fn node(&self, term: Term) -> Node {
        self.tables.borrow().nodes[term.index()]
    }

    pub fn width(&self, term: Term) -> u32 {
        self.node(term).width
    }

    /// Whether `term` reads a variable with one of these roles.
    pub fn reads(&self, term: Term, roles: Roles) -> bool {
        self.node(term).roles.0 & roles.0 != 0
    }

    pub fn var(&self, term: Term) -> Option<Var> {
        if let Prim::Var(index) = self.node(term).prim { Some(self.tables.borrow().vars[index as usize]) } else { None }
    }

    pub fn value(&self, term: Term) -> Option<Bits> {
        let node = self.node(term);
        match node.prim {
            Prim::Word(word) => Some(Bits::new(node.width, word)),
            Prim::Wide(index) => Some(self.tables.borrow().wide[index as usize].clone()),
            _ => None,
        }
    }

    /// The value of a constant of at most 64 bits.
    pub fn as_word(&self, term: Term) -> Option<u64> {
        if let Prim::Word(word) = self.node(term).prim { Some(word) } else { None }
    }

    pub fn is_constant(&self, term: Term) -> bool {
        matches!(self.node(term).prim, Prim::Word(_) | Prim::Wide(_))
    }

    pub fn constant(&self, bits: &Bits) -> Term {
        if bits.width() <= 64 {
            return self.intern(Prim::Word(bits.low_word()), bits.width(), &[]);
        }
        let index = {
            let Store { wide, wide_index, .. } = &mut *self.tables.borrow_mut();
            *wide_index.entry(bits.clone()).or_insert_with(|| {
                wide.push(bits.clone());
                wide.len() as u32 - 1
            })
        };
        self.intern(Prim::Wide(index), bits.width(), &[])
    }

    pub fn word(&self, width: u32, value: u64) -> Term {
        self.constant(&Bits::new(width, value))
    }

    pub fn fresh(&self, role: Role, width: u32) -> Term {
        self.fresh_like(Var { role, fallback: self.word(width, 0), set: None })
    }

    pub fn fresh_like(&self, var: Var) -> Term {
        let index = self.tables.borrow().vars.len() as u32;
        self.tables.borrow_mut().vars.push(var);
        self.intern(Prim::Var(index), self.width(var.fallback), &[])
    }

    fn intern(&self, prim: Prim, width: u32, args: &[Term]) -> Term {
        let mut operands = [Term::FALSE; 3];
        operands[..args.len()].copy_from_slice(args);
        let Store { nodes, interned, vars, .. } = &mut *self.tables.borrow_mut();
        *interned.entry((prim, width, operands)).or_insert_with(|| {
            let parts =
                operands.map(|term| nodes.get(term.index()).map_or((0, 0, 0), |n| (n.roles.0, n.shape, n.skeleton)));
            let (roles, shape, skeleton) = match prim {
                Prim::Var(index) => {
                    let role = vars[index as usize].role;
                    let identity = if role == Role::Input {
                        index + 2
                    } else {
                        u32::from(role.is_in(Roles::PER_USE) && width > 1)
                    };
                    (role.set(), hash(width), hash((width, identity)))
                }
                Prim::Choice => (Roles(parts.iter().fold(0, |roles, part| roles | part.0)), parts[2].1, parts[2].2),
                _ => {
                    let own = if matches!(prim, Prim::Table(_)) { Roles::TABLES.0 } else { 0 };
                    let roles = Roles(parts.iter().fold(own, |roles, part| roles | part.0));
                    (
                        roles,
                        hash((prim, width, parts.map(|part| part.1))),
                        hash((prim, width, parts.map(|part| part.2))),
                    )
                }
            };
            nodes.push(Node { prim, width, operands, arity: args.len() as u8, roles, shape, skeleton });
            Term(nodes.len() as u32 - 1)
        })
    }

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
