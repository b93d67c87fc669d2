//! What the world outside a function sees it do.

use super::state::{Count, Moment};
use super::value::Sym;
use crate::memory::Sight;
use laneproof_ir::{Atomic, Effects, Exceptions, Op, Scalar, Type};
use laneproof_term::Term;
use std::sync::Arc;

/// Two events can be the same only if they have the same kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Of a named function, or else of the last operand, with a calling convention.
    Call(Option<Arc<str>>, String),
    /// An operation with this result type, whose floating-point exceptions may be seen.
    Raising(Op, Type, Exceptions),
    /// A call of the maths library, whose operand says what goes wrong in it, if anything.
    SettingErrno,
    Access {
        op: Op,
        is_volatile: bool,
        atomic: Option<Box<Atomic>>,
    },
}

impl Kind {
    pub fn describe(&self) -> String {
        match self {
            Kind::Call(Some(name), _) => format!("a call of @{name}"),
            Kind::Call(None, _) => "an indirect call".into(),
            Kind::SettingErrno => "a call that may set errno".into(),
            Kind::Raising(op, ..) => format!("the exceptions of {}", op.name()),
            Kind::Access { op, is_volatile: true, .. } => format!("a volatile {}", op.name()),
            Kind::Access { op, .. } => format!("an atomic {}", op.name()),
        }
    }
}

pub struct Event {
    pub kind: Kind,
    pub moment: Moment,
    pub path: super::path::Path,
    /// The condition of its path, and whether all earlier calls returned.
    pub on: Term,
    pub goes_on: Term,
    /// How many events came before it.
    pub count: Count,
    pub operands: Vec<(Scalar, Sym)>,
    /// What it is promised to keep to, and what the calls around it promise, apart from the outermost.
    pub effects: Effects,
    pub bound: Effects,
    /// Of a call: the number of its [site](crate::memory::Site), and the argument that each operand comes from.
    pub site: Option<usize>,
    pub arguments: Vec<usize>,
    /// The number of writes before it, and which of them it can see.
    pub time: usize,
    pub sight: Option<Sight>,
    /// What a callee can write to.
    pub writes: Option<Sight>,
}
