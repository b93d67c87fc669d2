//! Keeps each term once.

use crate::{Node, Prim, Role, Roles, Var};
use hashbrown::HashTable;
use laneproof_ir::{Bits, Format, word_mask};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::RefCell;
use std::hash::BuildHasher;

/// The index of a node; or a constant itself, if it is short, so that running on one input stores next to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u64);

const STORED: u64 = 1 << 63;
/// A short constant has its width less one above this many bits of its value, which are sign-extended.
const SHORT_BITS: u32 = 57;

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);

    /// A number that no other term of its graph has, but for constants.
    pub fn index(self) -> usize {
        (self.0 & !STORED) as usize
    }

    #[inline]
    fn short(width: u32, word: u64) -> Option<Term> {
        let term = Term(u64::from(width - 1) << SHORT_BITS | word & word_mask(SHORT_BITS));
        (term.as_short() == Some((width, word))).then_some(term)
    }

    /// The width and value of a short constant.
    #[inline]
    fn as_short(self) -> Option<(u32, u64)> {
        let (width, spare) = ((self.0 >> SHORT_BITS) as u32 + 1, 64 - SHORT_BITS);
        (self.0 & STORED == 0).then(|| (width, ((self.0 << spare) as i64 >> spare) as u64 & word_mask(width)))
    }
}

/// What is remembered of a float.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    IsNan(Format),
    Numeric(Format),
    UpToZeroSign(Format),
    IsSignaling(Format),
    Bit(u32),
}

#[derive(Default)]
pub(crate) struct Store {
    nodes: Vec<Node>,
    /// The index of each node, and its hash.
    interned: HashTable<(u32, u32)>,
    wide: Vec<Bits>,
    wide_index: FxHashMap<Bits, u32>,
    vars: Vec<Var>,
    pub facts: FxHashMap<(Question, Term), Term>,
    /// For a term that says from an operation's operands whether it gives a NaN, that operation.
    pub nan_tests: FxHashMap<Term, Term>,
    pub first_nans: FxHashMap<Term, ([Term; 2], u64)>,
}

/// A term's operands always come before it.
pub struct Graph {
    pub(crate) tables: RefCell<Store>,
    /// Whether terms are rewritten as they are built. Constants are folded either way.
    pub(crate) simplifies: bool,
}

fn hash(value: impl std::hash::Hash) -> u32 {
    (FxBuildHasher.hash_one(value).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

impl Graph {
    pub fn new(simplifies: bool) -> Graph {
        Graph { tables: RefCell::default(), simplifies }
    }

    /// The number of terms.
    pub fn size(&self) -> usize {
        self.tables.borrow().nodes.len()
    }

    #[inline]
    pub fn node(&self, term: Term) -> Node {
        let Some((width, word)) = term.as_short() else { return self.tables.borrow().nodes[term.index()] };
        let (operands, shape) = ([Term::FALSE; 3], hash(term));
        Node { prim: Prim::Word(word), width, operands, arity: 0, roles: Roles(0), shape, skeleton: shape }
    }

    #[inline]
    pub fn width(&self, term: Term) -> u32 {
        term.as_short().map_or_else(|| self.tables.borrow().nodes[term.index()].width, |(width, _)| width)
    }

    /// Whether `term` reads a variable with one of these roles.
    #[inline]
    pub fn reads(&self, term: Term, roles: Roles) -> bool {
        term.0 & STORED != 0 && self.tables.borrow().nodes[term.index()].roles.0 & roles.0 != 0
    }

    #[inline]
    fn prim(&self, term: Term) -> Prim {
        term.as_short().map_or_else(|| self.tables.borrow().nodes[term.index()].prim, |(_, word)| Prim::Word(word))
    }

    pub fn var(&self, term: Term) -> Option<Var> {
        if let Prim::Var(index) = self.prim(term) { Some(self.tables.borrow().vars[index as usize]) } else { None }
    }

    pub fn value(&self, term: Term) -> Option<Bits> {
        match self.prim(term) {
            Prim::Word(word) => Some(Bits::new(self.width(term), word)),
            Prim::Wide(index) => Some(self.tables.borrow().wide[index as usize].clone()),
            _ => None,
        }
    }

    /// The value of a constant of at most 64 bits.
    pub fn as_word(&self, term: Term) -> Option<u64> {
        if let Prim::Word(word) = self.prim(term) { Some(word) } else { None }
    }

    #[inline]
    pub fn is_constant(&self, term: Term) -> bool {
        matches!(self.prim(term), Prim::Word(_) | Prim::Wide(_))
    }

    pub fn constant(&self, bits: &Bits) -> Term {
        if bits.width() <= 64 {
            return self.word(bits.width(), bits.low_word());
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
        if width > 64 {
            return self.constant(&Bits::new(width, value));
        }
        let word = value & word_mask(width);
        Term::short(width, word).unwrap_or_else(|| self.intern(Prim::Word(word), width, &[]))
    }

    pub fn fresh(&self, role: Role, width: u32) -> Term {
        self.fresh_like(Var { role, fallback: self.word(width, 0), set: None })
    }

    pub fn fresh_like(&self, var: Var) -> Term {
        let index = self.tables.borrow().vars.len() as u32;
        self.tables.borrow_mut().vars.push(var);
        self.intern(Prim::Var(index), self.width(var.fallback), &[])
    }

    pub(crate) fn intern(&self, prim: Prim, width: u32, args: &[Term]) -> Term {
        let mut operands = [Term::FALSE; 3];
        operands[..args.len()].copy_from_slice(args);
        let (key, spread) = (hash((prim, width, operands)), |key: u32| u64::from(key) << 32 | u64::from(key));
        let is_it = |(index, own): &(u32, u32)| {
            let node = || self.node(Term(STORED | u64::from(*index)));
            *own == key && (node().prim, node().width, node().operands) == (prim, width, operands)
        };
        if let Some((index, _)) = self.tables.borrow().interned.find(spread(key), is_it) {
            return Term(STORED | u64::from(*index));
        }
        let parts = operands.map(|term| self.node(term)).map(|node| (node.roles.0, node.shape, node.skeleton));
        let Store { nodes, interned, vars, .. } = &mut *self.tables.borrow_mut();
        let (roles, shape, skeleton) = match prim {
            Prim::Var(index) => {
                let role = vars[index as usize].role;
                let identity =
                    if role == Role::Input { index + 2 } else { u32::from(role.is_in(Roles::PER_USE) && width > 1) };
                (role.set(), hash(width), hash((width, identity)))
            }
            Prim::Choice => (Roles(parts.iter().fold(0, |roles, part| roles | part.0)), parts[2].1, parts[2].2),
            _ => {
                let own = if matches!(prim, Prim::Table(_)) { Roles::TABLES.0 } else { 0 };
                let roles = Roles(parts.iter().fold(own, |roles, part| roles | part.0));
                (roles, hash((prim, width, parts.map(|part| part.1))), hash((prim, width, parts.map(|part| part.2))))
            }
        };
        interned.insert_unique(spread(key), (nodes.len() as u32, key), |(_, key)| spread(*key));
        nodes.push(Node { prim, width, operands, arity: args.len() as u8, roles, shape, skeleton });
        Term(STORED | (nodes.len() as u64 - 1))
    }
}
