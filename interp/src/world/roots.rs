//! The pointers that all others are based on, each with the bounds of its object.

use crate::eval::ORIGIN_BITS;
use laneproof_term::{Graph, Term};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::sync::Arc;

/// The root of a pointer that was made from a number. It reaches whatever is there.
pub const ANYWHERE: usize = 0;
/// The root of null, where nothing lies at address 0.
pub const NOWHERE: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Anywhere,
    Nowhere,
    /// An argument, or a pointer that memory held on entry.
    Given,
    Variable,
    Constant,
    Stack,
    /// One that an event returned, or left in memory.
    Later,
    /// The `noalias` result of a call.
    New,
}

#[derive(Clone, Debug)]
pub struct Root {
    pub kind: Kind,
    pub space: u32,
    pub address: Term,
    /// How many bytes of its object lie below and above it. One is negative if it points outside.
    pub below: Term,
    pub above: Term,
    /// What its address is known to be a multiple of.
    pub align: u64,
    /// How many bytes are known to lie above it.
    pub least: u64,
    /// Of a new object or a stack object whose address is looked at: it may lie where one did whose life has ended.
    pub may_reuse: bool,
    /// Of a callee's parameter: the root that the argument is based on.
    pub parent: Option<usize>,
    /// Of a global.
    pub name: Option<Arc<str>>,
}

impl Root {
    pub fn new(kind: Kind, space: u32, [address, below, above]: [Term; 3]) -> Root {
        Root { kind, space, address, below, above, align: 1, least: 0, may_reuse: false, parent: None, name: None }
    }

    pub fn start(&self, g: &Graph) -> Term {
        g.sub(self.address, self.below)
    }

    pub fn end(&self, g: &Graph) -> Term {
        g.add(self.address, self.above)
    }

    pub fn has_bounds(&self) -> bool {
        !matches!(self.kind, Kind::Anywhere | Kind::Nowhere)
    }

    /// Whether the objects of two different roots cannot be one.
    pub fn differs_from(&self, other: &Root) -> bool {
        use Kind::*;
        let one_way = |ours, theirs| {
            matches!(
                (ours, theirs),
                (Nowhere, _)
                    | (Variable, Variable | Constant)
                    | (Stack | New, Given | Variable | Constant | Stack | New)
            )
        };
        one_way(self.kind, other.kind) || one_way(other.kind, self.kind)
    }
}

pub fn origin_of(g: &Graph, root: usize) -> Term {
    if root == ANYWHERE { Term::FALSE } else { g.word(ORIGIN_BITS, root as u64) }
}

pub struct Roots(RefCell<Vec<Root>>);

impl Default for Roots {
    fn default() -> Self {
        Roots(RefCell::new([Kind::Anywhere, Kind::Nowhere].map(|kind| Root::new(kind, 0, [Term::FALSE; 3])).into()))
    }
}

impl Roots {
    pub fn add(&self, root: Root) -> usize {
        let mut all = self.0.borrow_mut();
        assert!(all.len() >> ORIGIN_BITS == 0, "the limit on terms comes first");
        all.push(root);
        all.len() - 1
    }

    pub fn get(&self, index: usize) -> Root {
        self.0.borrow()[index].clone()
    }

    pub fn kind(&self, index: usize) -> Kind {
        self.0.borrow()[index].kind
    }

    pub fn forget_newness(&self, index: usize) {
        let root = &mut self.0.borrow_mut()[index];
        root.kind = if root.kind == Kind::New { Kind::Later } else { root.kind };
    }

    pub fn allow_reuse(&self, index: usize) {
        self.0.borrow_mut()[index].may_reuse = true;
    }

    pub fn raise_alignment(&self, index: usize, align: u64) {
        let root = &mut self.0.borrow_mut()[index];
        root.align = root.align.max(align);
    }

    /// Those that have bounds of their own, with their numbers.
    pub fn bounded(&self) -> Vec<(usize, Root)> {
        let all = self.0.borrow();
        all.iter().cloned().enumerate().filter(|(_, root)| root.has_bounds() && root.parent.is_none()).collect()
    }

    /// A root, and those that it is based on.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |index| self.0.borrow()[*index].parent)
    }

    /// The root that it goes back to.
    pub fn eldest(&self, index: usize) -> usize {
        self.lineage(index).last().unwrap_or(index)
    }

    /// What `answer` says of the root that `origin` turns out to be.
    pub fn ask(&self, g: &Graph, origin: Term, mut answer: impl FnMut(usize) -> Term) -> Term {
        self.select(g, origin, &mut answer, |condition, a, b| if a == b { a } else { g.ite(condition, a, b) })
    }

    pub fn select<T: Copy>(
        &self,
        g: &Graph,
        origin: Term,
        mut answer: impl FnMut(usize) -> T,
        pick: impl Fn(Term, T, T) -> T,
    ) -> T {
        if let Some(root) = g.as_word(origin) {
            return answer(root as usize);
        }
        let mut answers: FxHashMap<Term, T> = FxHashMap::default();
        for term in g.walk(&[origin], |term| g.width(term) == ORIGIN_BITS) {
            let found = match *g.node(term).args() {
                [condition, a, b] => pick(condition, answers[&a], answers[&b]),
                _ => answer(g.as_word(term).expect("an origin chooses among numbers") as usize),
            };
            answers.insert(term, found);
        }
        answers[&origin]
    }

    /// The roots that `origin` can turn out to be.
    pub fn candidates(&self, g: &Graph, origin: Term) -> Vec<usize> {
        let mut roots = Vec::new();
        self.select(g, origin, |root| roots.push(root), |_, (), ()| ());
        roots
    }
}
