//! A rule once its `For:` variables have values and `all`, `any` and lane lists are written out.

use super::builtin::Builtin;
use super::unify::Ty;
use crate::node::Node;
use crate::signature::Slot;
use crate::{Flags, ModeBit, Op, Owner, Position, Scalar, Target};

#[derive(Clone, Debug)]
pub(super) enum Element {
    Known(Scalar),
    /// `Ty`, `Ty1` and so on: the same type wherever the name is.
    Named(String),
}

/// A type as the rule writes it.
#[derive(Clone, Debug)]
pub(super) enum Stated {
    Lanes(Option<u32>, Element),
    Pair(Box<[Stated; 2]>),
}

#[derive(Clone, Debug)]
pub(super) struct Expr {
    pub kind: ExprKind,
    pub args: Vec<Expr>,
    pub at: Position,
    pub stated: Option<Stated>,
    /// Set by inference.
    pub ty: Ty,
    /// Set by inference: it depends on a value that is known only at run time.
    pub varies: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ExprKind {
    Number(i128),
    Bool(bool),
    /// A float, or an integer that is hexadecimal or too large for `Number`.
    Literal(String),
    Undef,
    Poison,
    /// `zeroinitializer` or `null`.
    Zero,
    /// With its `%`.
    Value(String),
    Constant(String),
    Vector,
    Lane,
    Negate,
    Complement,
    Binary(Op),
    /// With the name of the `icmp` predicate.
    Compare(&'static str),
    Choose,
    Call(Builtin),
    Not,
    All,
    Any,
    Target(TargetSet),
    Mode(&'static ModeBit),
}

/// An argument of `target(...)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TargetSet {
    pub first: &'static Target,
    /// Later generations too.
    pub onward: bool,
}

impl TargetSet {
    pub fn contains(&self, target: &Target) -> bool {
        // A target with no generation named behaves as gfx9.
        let generation = target.generation.unwrap_or(9);
        let fits = |first: u32| generation == first || self.onward && generation > first;
        target.arch() == self.first.arch() && self.first.generation.is_none_or(fits)
    }
}

impl Expr {
    pub fn new(kind: ExprKind, args: Vec<Expr>, at: Position) -> Expr {
        Expr { kind, args, at, stated: None, ty: Ty::Void, varies: false }
    }

    pub fn number(&self) -> Option<i128> {
        if let ExprKind::Number(number) = self.kind { Some(number) } else { None }
    }

    /// The name of the value or symbolic constant that it is.
    pub fn name(&self) -> Option<&str> {
        if let ExprKind::Value(name) | ExprKind::Constant(name) = &self.kind { Some(name) } else { None }
    }

    /// The lanes of a lane list; otherwise itself.
    pub fn pieces(&self) -> &[Expr] {
        if self.kind == ExprKind::Vector { &self.args } else { std::slice::from_ref(self) }
    }

    pub fn is_condition(&self) -> bool {
        use ExprKind::*;
        match self.kind {
            Compare(_) | Not | All | Any | Target(_) | Mode(_) => true,
            Call(builtin) => builtin.is_condition(),
            _ => false,
        }
    }

    /// Calls `visit` on it and on all that it holds.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Expr)) {
        visit(self);
        self.args.iter().for_each(|arg| arg.walk(visit));
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    /// `%a = %b` or `%a = C + 1`, which makes no instruction.
    Alias,
    /// `ZExtOrTrunc`.
    Resize,
    Apply(Op),
    Expand(&'static Node),
    /// One result of `unmerge_values`.
    Part {
        index: u32,
        count: u32,
    },
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Action::Alias => "copy",
            Action::Resize => "ZExtOrTrunc",
            Action::Apply(op) => op.name(),
            Action::Expand(node) => node.name,
            Action::Part { .. } => "unmerge_values",
        }
    }

    pub fn owner(self) -> Owner {
        match self {
            Action::Apply(op) => op.owner(),
            Action::Expand(node) => node.owner,
            Action::Alias | Action::Resize | Action::Part { .. } => Owner::Any,
        }
    }

    pub fn flags(self) -> Flags {
        match self {
            Action::Apply(op) => op.flags(),
            Action::Expand(node) => node.flags(),
            Action::Resize => Op::ZExt.flags(),
            Action::Alias | Action::Part { .. } => Flags::NONE,
        }
    }

    pub fn has_predicate(self) -> bool {
        matches!(self, Action::Apply(op) if op.has_predicate())
            || matches!(self, Action::Expand(it) if it.has_predicate)
    }

    /// False for what needs blocks, symbols, stack objects, address spaces or a memory ordering.
    pub fn is_in_rules(self) -> bool {
        use Op::*;
        let is_on_bytes = |op| matches!(op, MemCpy | MemMove | MemSet);
        !matches!(self, Action::Apply(op) if op.needs_a_module() && !is_on_bytes(op) || op == AddrSpaceCast)
    }

    /// The slots of its fewest operands and of its results, and whether it takes more operands.
    pub fn slots(self) -> (&'static [Slot], &'static [Slot], bool) {
        let op = match self {
            Action::Expand(node) => return (node.args, node.results, node.repeats),
            Action::Apply(op) => op,
            Action::Resize => Op::ZExt,
            Action::Alias => Op::Copy,
            Action::Part { .. } => Op::Bitcast,
        };
        (op.signature().args, op.signature().results, op.signature().repeated.is_some())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Statement {
    /// With its `%`; empty if there is no result.
    pub name: String,
    pub at: Position,
    pub action: Action,
    pub flags: Flags,
    pub predicate: String,
    pub args: Vec<Expr>,
    pub stated: Option<Stated>,
    pub pointee: Option<Stated>,
    pub align: u64,
    /// Of `extractvalue` and `insertvalue`.
    pub member: u32,
    /// Set by inference.
    pub ty: Ty,
    pub pointee_ty: Ty,
}

impl Statement {
    pub fn new(name: String, at: Position, action: Action) -> Statement {
        Statement {
            name,
            at,
            action,
            flags: Flags::NONE,
            predicate: String::new(),
            args: Vec::new(),
            stated: None,
            pointee: None,
            align: 1,
            member: 0,
            ty: Ty::Void,
            pointee_ty: Ty::Void,
        }
    }

    /// The names among its operands. They include every run-time value that it reads.
    pub fn uses(&self) -> impl Iterator<Item = &str> {
        self.args.iter().flat_map(Expr::pieces).filter_map(Expr::name)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Body {
    pub precondition: Expr,
    pub before: Vec<Statement>,
    pub after: Vec<Statement>,
}

impl Body {
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.before.iter().chain(&self.after)
    }

    /// Calls `visit` on every expression.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Expr)) {
        let operands = self.statements().flat_map(|statement| &statement.args);
        operands.chain([&self.precondition]).for_each(|expr| expr.walk(visit));
    }
}
