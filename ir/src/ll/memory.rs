//! Reads `alloca`, and what is particular to volatile and atomic accesses.

use super::{Parser, types};
use crate::lexer::{Kind, Token};
use crate::{Atomic, Constant, Function, Inst, Op, Ordering, Result, Type, Update, limits};

pub(super) const ORDERINGS: [(&str, Ordering); 6] = [
    ("unordered", Ordering::Unordered),
    ("monotonic", Ordering::Monotonic),
    ("acquire", Ordering::Acquire),
    ("release", Ordering::Release),
    ("acq_rel", Ordering::AcquireRelease),
    ("seq_cst", Ordering::Sequential),
];

pub(super) const UPDATES: [(&str, Update); 23] = [
    ("xchg", Update::Exchange),
    ("add", Update::Apply(Op::Add)),
    ("sub", Update::Apply(Op::Sub)),
    ("and", Update::Apply(Op::And)),
    ("nand", Update::Nand),
    ("or", Update::Apply(Op::Or)),
    ("xor", Update::Apply(Op::Xor)),
    ("max", Update::Apply(Op::SMax)),
    ("min", Update::Apply(Op::SMin)),
    ("umax", Update::Apply(Op::UMax)),
    ("umin", Update::Apply(Op::UMin)),
    ("fadd", Update::Apply(Op::FAdd)),
    ("fsub", Update::Apply(Op::FSub)),
    ("fmax", Update::Apply(Op::MaxNum)),
    ("fmin", Update::Apply(Op::MinNum)),
    ("fmaximum", Update::Apply(Op::Maximum)),
    ("fminimum", Update::Apply(Op::Minimum)),
    ("fmaximumnum", Update::Apply(Op::MaximumNum)),
    ("fminimumnum", Update::Apply(Op::MinimumNum)),
    ("uinc_wrap", Update::IncrementWrapping),
    ("udec_wrap", Update::DecrementWrapping),
    ("usub_cond", Update::SubtractIfAtLeast),
    ("usub_sat", Update::Apply(Op::USubSat)),
];

/// Whether the instruction ends in `align N`.
pub(super) fn states_alignment(op: Op) -> bool {
    matches!(op, Op::Load | Op::Store | Op::AtomicRmw | Op::CmpXchg | Op::Alloca)
}

impl Parser<'_, '_> {
    pub(super) fn alloca(&mut self) -> Result<Inst> {
        let first = self.cursor.peek();
        if first.is("inalloca") || first.is("swifterror") {
            return Err(first.unsupported(format!("the flag {} on alloca", first.text)));
        }
        let pointee = self.type_in_memory()?;
        let mut count = Constant::int(Type::int(32), 1).into();
        if self.comma_before(types::starts_type) {
            self.cursor.take();
            count = self.typed_value()?;
        }
        let mut align = self.scope.layout.preferred_alignment(&pointee);
        if self.comma_before(|token| token.is("align")) {
            self.cursor.seek(self.cursor.index() + 2);
            align = self.alignment()?;
        }
        if self.comma_before(|token| token.is("addrspace")) {
            self.cursor.take();
        }
        Ok(Inst { pointee, align, ..Inst::new(Op::Alloca, self.pointer()?, vec![count]) })
    }

    /// Reads a `load`, `store`, `atomicrmw`, `cmpxchg` or `fence`.
    pub(super) fn access(&mut self, op: Op) -> Result<Inst> {
        let is_atomic = !matches!(op, Op::Load | Op::Store) || self.cursor.eat("atomic");
        let is_weak = op == Op::CmpXchg && self.cursor.eat("weak");
        let is_volatile = op != Op::Fence && self.cursor.eat("volatile");
        let update = (op == Op::AtomicRmw).then(|| self.update()).transpose()?;
        let mut inst = if op == Op::Fence { Inst::new(op, Type::Void, Vec::new()) } else { self.instruction(op)? };
        inst.is_volatile = is_volatile;
        inst.align = match op {
            Op::Load => self.scope.layout.alignment(&inst.ty),
            Op::Store => self.scope.layout.alignment(self.function.type_of(&inst.args[0])),
            _ => inst
                .args
                .last()
                .map_or(1, |arg| self.function.type_of(arg).width().div_ceil(8).next_power_of_two().into()),
        };
        if is_atomic {
            let mut scope = String::new();
            if self.cursor.eat("syncscope") {
                self.cursor.expect("(")?;
                scope = self.cursor.expect_kind(Kind::Quoted, "a string")?.name().into();
                self.cursor.expect(")")?;
            }
            let (ordering, on_failure) = (self.ordering()?, (op == Op::CmpXchg).then(|| self.ordering()).transpose()?);
            inst.atomic = Some(Box::new(Atomic { ordering, on_failure, scope, is_weak, update }));
        }
        Ok(inst)
    }

    fn update(&mut self) -> Result<Update> {
        let token = self.cursor.expect_kind(Kind::Word, "an operation")?;
        let update = UPDATES.iter().find(|(name, _)| token.is(name));
        update.map(|row| row.1).ok_or_else(|| token.unsupported(format!("atomicrmw {}", token.text)))
    }

    fn ordering(&mut self) -> Result<Ordering> {
        let token = self.cursor.take();
        ORDERINGS
            .iter()
            .find(|(name, _)| token.is(name))
            .map(|row| row.1)
            .ok_or_else(|| token.instead_of("an ordering"))
    }
}

/// Makes the lifetime marker at `index` name its `alloca` itself, as from LLVM 22 it must.
pub(super) fn tie_to_alloca(function: &mut Function, index: usize, size: Option<u64>, token: Token) -> Result<()> {
    let is_cast = |inst: &&Inst| {
        inst.op == Op::Bitcast || inst.op == Op::Gep && (1..inst.args.len()).all(|at| inst.immediate(at) == Some(0))
    };
    let uncast = |pointer: &&_| function.definition(pointer).filter(is_cast).map(|cast| &cast.args[0]);
    let chain = std::iter::successors(function.body[index].args.first(), uncast).take(limits::NESTING);
    let found = chain.last().and_then(|pointer| Some((pointer, function.definition(pointer)?)));
    let Some((pointer, alloca)) = found.filter(|(_, inst)| inst.op == Op::Alloca) else {
        return Err(token.unsupported("a lifetime marker on what is no alloca"));
    };
    let whole = alloca.immediate(0).and_then(|count| count.checked_mul(function.layout.stride(&alloca.pointee)));
    if size.is_some() && size != whole {
        return Err(token.unsupported("a lifetime marker on a part of an alloca"));
    }
    function.body[index].args[0] = pointer.clone();
    Ok(())
}
