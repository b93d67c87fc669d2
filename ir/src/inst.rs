//! One instruction.

use crate::op::Refinement;
use crate::{
    Aliasing, Atomic, Attrs, Constant, Constraints, Effect, Effects, Flags, Freedom, MemoryClaim, Op, Operand,
    Predicate, Type,
};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inst {
    /// Without `%`. Empty for an instruction that a reader made up; printers make names unique.
    pub name: String,
    pub line: u32,
    pub op: Op,
    pub flags: Flags,
    pub ty: Type,
    pub args: Vec<Operand>,
    /// Of a compare.
    pub predicate: Predicate,
    /// Of a memory access, in bytes.
    pub align: u64,
    /// Of `extractvalue` and `insertvalue`.
    pub path: Vec<u32>,
    /// Of a phi: the block that each operand comes from. No block stands twice.
    pub incoming: Vec<usize>,
    /// What is called, or whose address is taken.
    pub symbol: Option<Arc<str>>,
    pub call: Option<Box<CallSite>>,
    pub is_volatile: bool,
    pub atomic: Option<Box<Atomic>>,
    pub aliasing: Option<Arc<Aliasing>>,
    /// What `getelementptr` indexes or `alloca` allocates; otherwise `void`.
    pub pointee: Type,
    /// A call's argument attributes; empty if no argument has any.
    pub arg_attrs: Vec<Attrs>,
    /// A call's return attributes, or a load's metadata.
    pub result_attrs: Attrs,
    pub claims: Vec<MemoryClaim>,
    /// The bound of `!fpmath`. Such an instruction has the flag `afn`, which without a bound allows any error.
    pub most_ulps: Option<f32>,
    /// Of a constrained intrinsic.
    pub constraints: Option<Constraints>,
}

/// What a call site says besides its operands.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CallSite {
    pub convention: String,
    pub effects: Effects,
    /// `tail` or `musttail`: the callee does not touch the caller's stack objects.
    pub is_tail: bool,
    /// The call, its callee or its function says that the callee need not be the library's function of that name.
    pub is_nobuiltin: bool,
    /// With variable arguments, the number of those before them.
    pub fixed_params: Option<usize>,
}

impl Inst {
    pub fn new(op: Op, ty: Type, args: Vec<Operand>) -> Inst {
        Inst {
            name: String::new(),
            line: 0,
            op,
            flags: Flags::NONE,
            ty,
            args,
            predicate: Predicate::default(),
            align: 1,
            path: Vec::new(),
            incoming: Vec::new(),
            symbol: None,
            call: None,
            is_volatile: false,
            atomic: None,
            aliasing: None,
            pointee: Type::Void,
            arg_attrs: Vec::new(),
            result_attrs: Attrs::default(),
            claims: Vec::new(),
            most_ulps: None,
            constraints: None,
        }
    }

    pub fn with_flags(self, flags: Flags) -> Inst {
        Inst { flags, ..self }
    }

    pub fn with_predicate(self, predicate: Predicate) -> Inst {
        Inst { predicate, ..self }
    }

    pub fn with_align(self, align: u64) -> Inst {
        Inst { align, ..self }
    }

    pub fn with_path(self, path: Vec<u32>) -> Inst {
        Inst { path, ..self }
    }

    /// The unsigned value of operand `index`, if it is a literal with the same bits in every lane.
    pub fn immediate(&self, index: usize) -> Option<u64> {
        self.args.get(index)?.immediate()
    }

    /// Whether the instruction must stay even if nothing uses its value.
    pub fn has_effect(&self) -> bool {
        let acts = match self.op.effect() {
            Effect::Assumes | Effect::Writes(_) | Effect::Acts => true,
            Effect::Pure | Effect::MayTrap | Effect::Reads(_) | Effect::Allocates => false,
        };
        acts || self.is_event() || self.arg_attrs.iter().any(|attrs| attrs.noundef)
    }

    /// Whether it is a volatile or an atomic access.
    pub fn is_event(&self) -> bool {
        self.is_volatile || self.atomic.is_some()
    }

    /// Whether the result may be undef though no operand is.
    pub(crate) fn may_make_undef(&self) -> bool {
        let is_specified = |mask: &Constant| mask.lanes.iter().all(|lane| lane.bits().is_some());
        match (self.op, self.op.freedom()) {
            _ if self.op.reads_memory() => true,
            // Before LLVM 16, the lanes that are off are undef.
            (Op::Wrapped(_), _) | (_, Freedom::MakesUndef) => true,
            (Op::Row(row), _) => row.makes_undef,
            (_, Freedom::MayLeaveLanesUndef) => !self.args[2].constant().is_some_and(is_specified),
            (_, Freedom::Exact | Freedom::MayFlush | Freedom::Chooses | Freedom::Rounds) => false,
        }
    }

    /// Whether refined operands give a refined result.
    pub fn keeps_refinement(&self) -> bool {
        !self.is_event()
            && match self.op.refinement() {
                Refinement::Keeps => true,
                Refinement::KeepsIfMaskIsLiteral => self.args[2].constant().is_some(),
                Refinement::Breaks => false,
            }
    }
}
