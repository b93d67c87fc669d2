//! The choices of one side: undef, which each use makes afresh, and those that are made once a run.

use super::value::Sym;
use crate::world::{NOWHERE, Others, Source, origin_of};
use laneproof_ir::{Lane, Scalar};
use laneproof_term::{Graph, Prim, Rewrites, Role, Roles, Term, Var};
use std::cell::{Cell, RefCell};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Before,
    After,
}

pub struct Choices<'a> {
    g: &'a Graph,
    pub side: Side,
    /// How many terms reuse has copied.
    pub copied: Cell<usize>,
    /// Whether a value is reused as it is.
    pub shares: Cell<bool>,
    settled: RefCell<Rewrites>,
}

impl<'a> Choices<'a> {
    pub fn new(g: &'a Graph, side: Side) -> Self {
        Choices { g, side, copied: Cell::new(0), shares: Cell::new(false), settled: RefCell::default() }
    }

    fn per_use(&self) -> Role {
        if self.side == Side::Before { Role::BeforePerUse } else { Role::AfterPerUse }
    }

    /// Bits that each use picks afresh.
    pub fn undef(&self, width: u32) -> Term {
        self.g.fresh(self.per_use(), width)
    }

    /// Bits that are picked once a run.
    pub fn once(&self, width: u32) -> Term {
        self.g.fresh(if self.side == Side::Before { Role::BeforeOnce } else { Role::AfterOnce }, width)
    }

    /// Bits that an operation on `operands` picks: once a run. Where an undef operand comes out as another value, the
    /// before side picks anew, or not even `x * 1.0` could become `x`.
    pub fn in_operation(&self, operands: &[Term], width: u32) -> Term {
        if self.side == Side::Before { self.by_before_side(operands, width) } else { self.once(width) }
    }

    /// As [`Choices::in_operation`] on the before side, whichever side this is.
    pub fn by_before_side(&self, operands: &[Term], width: u32) -> Term {
        let g = self.g;
        let varying = operands.iter().filter(|operand| g.reads(**operand, Roles::PER_USE));
        let differs = g.any(varying.map(|operand| g.ne(*operand, self.settled(*operand))));
        let once = g.fresh(Role::BeforeOnce, width);
        if differs == Term::FALSE {
            return once;
        }
        g.apply(Prim::Choice, width, &[differs, g.fresh(Role::BeforePerUse, width), once])
    }

    /// One use of a lane of a constant.
    pub fn literal(&self, ty: Scalar, lane: &Lane) -> Sym {
        match lane {
            Lane::Bits(bits) if matches!(ty, Scalar::Pointer { space: 0, .. }) && bits.is_zero() => {
                Sym { origin: origin_of(self.g, NOWHERE), ..Sym::plain(self.g.constant(bits)) }
            }
            Lane::Bits(bits) => Sym::plain(self.g.constant(bits)),
            Lane::Poison => Sym::poison(self.g, ty.width()),
            Lane::Undef => Sym::plain(self.undef(ty.width())),
        }
    }

    /// One use of a lane or byte of the input.
    pub fn input(&self, source: &Source) -> Sym {
        let (g, first) = (self.g, source.bits);
        let origin = source.root.map_or(Term::FALSE, |root| origin_of(g, root));
        if source.undef == Term::FALSE {
            return Sym { bits: first, poison: source.poison, origin };
        }
        let anything = || match g.reads(first, Roles::CHOICES) {
            true => self.undef(g.width(first)),
            false => g.fresh_like(Var { role: self.per_use(), fallback: first, set: None }),
        };
        let picked = match &source.others {
            Others::Anything => anything(),
            Others::Unknown(set) => g.fresh_like(Var { role: self.per_use(), fallback: first, set: Some(*set) }),
            Others::Listed(is_listed, others) => {
                let listed = others.iter().fold(first, |earlier, other| g.ite(self.undef(1), *other, earlier));
                g.ite(*is_listed, listed, anything())
            }
        };
        Sym { bits: g.ite(source.undef, picked, first), poison: source.poison, origin }
    }

    /// Another use of `lane`, which shares its choices with the lanes that went through the same `copies`.
    pub fn reused(&self, lane: Sym, copies: &mut Rewrites) -> Sym {
        if self.shares.get() {
            return lane;
        }
        let (g, known) = (self.g, copies.len());
        let copy = |var| g.fresh_like(g.var(var).expect("only variables are substituted"));
        let lane = lane.map(|term| g.substitute(term, Roles::PER_USE, copies, copy));
        self.copied.set(self.copied.get() + copies.len() - known);
        lane
    }

    /// What `freeze` does: picks a value for poison, and makes per-use choices once.
    pub fn frozen(&self, lane: Sym, pins: &mut Rewrites) -> Sym {
        let g = self.g;
        let pin = |var| {
            let var = g.var(var).expect("only variables are substituted");
            let role = if var.role == Role::BeforePerUse { Role::BeforeOnce } else { Role::AfterOnce };
            g.fresh_like(Var { role, ..var })
        };
        let lane = lane.map(|term| g.substitute(term, Roles::PER_USE, pins, pin));
        if lane.poison == Term::FALSE {
            return lane;
        }
        Sym { poison: Term::FALSE, ..Sym::pick(g, lane.poison, Sym::plain(self.once(g.width(lane.bits))), lane) }
    }

    /// `term` with each per-use choice at its fallback.
    pub fn settled(&self, term: Term) -> Term {
        self.g.settled(term, Roles::PER_USE, &mut self.settled.borrow_mut())
    }

    /// The one value of `lane`, and a condition that some choice makes true if it is undef or poison.
    pub fn only_value(&self, lane: Sym) -> (Sym, Term) {
        let (g, settled) = (self.g, lane.map(|term| self.settled(term)));
        if lane == settled {
            return (Sym { poison: Term::FALSE, ..lane }, lane.poison);
        }
        let is_undef = |term| g.var(term).is_some() && g.reads(term, Roles::PER_USE);
        let (base, _) = g.offset_from_base(lane.bits);
        let varies = match g.operands(base, Prim::Ite) {
            _ if is_undef(base) && g.var(base).is_some_and(|var| var.set.is_none()) => Term::TRUE,
            Some([guard, free, value])
                if is_undef(free) && ![guard, value].iter().any(|term| g.reads(*term, Roles::PER_USE)) =>
            {
                guard
            }
            _ => g.ne(lane.bits, settled.bits),
        };
        (Sym { poison: Term::FALSE, ..settled }, g.or(lane.poison, varies))
    }
}
