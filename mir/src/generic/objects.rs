//! Generic opcodes on whole objects: their addresses, their lifetimes, and runs of their bytes.

use super::reader::Reader;
use crate::address;
use crate::text::access::accesses;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{Expander, int_like, number};
use laneproof_ir::{Attrs, Flags, Inst, Op, Operand, Result, Type};

/// The opcodes that copy or fill bytes, each with whether its last operand says that it may be a tail call.
pub const TRANSFERS: [(&str, Op, bool); 4] = [
    ("G_MEMCPY", Op::MemCpy, true),
    ("G_MEMCPY_INLINE", Op::MemCpy, false),
    ("G_MEMMOVE", Op::MemMove, true),
    ("G_MEMSET", Op::MemSet, true),
];

/// The bits of an address that lie within its page, for AArch64's `ADRP`.
const WITHIN_PAGE: i64 = 0xfff;

impl Reader<'_, '_> {
    /// The address that an operand names. It may have only `target-flags` that are `understood`.
    fn named(&mut self, word: &Word, understood: &[&str]) -> Result<Operand> {
        let (start, reference) = self.frame.memory.object(word)?;
        let builder = self.builder();
        if let Some(flag) = reference.flags.iter().find(|flag| !understood.contains(flag)) {
            return Err(builder.unsupported(format!("an address with `{flag}`")));
        }
        let offset = number(&int_like(&builder.ty(&start)), reference.offset);
        if reference.offset == 0 { Ok(start) } else { address::advance(builder, start, offset, Flags::NONE) }
    }

    pub(super) fn address_of_object(&mut self, statement: &Statement) -> Result<Operand> {
        self.named(&statement.arg(0)?, &[])
    }

    pub(super) fn page(&mut self, statement: &Statement) -> Result<Operand> {
        let pointer = self.named(&statement.arg(0)?, &["aarch64-page"])?;
        let builder = self.builder();
        builder.apply(Op::And, &[&pointer, &number(&int_like(&builder.ty(&pointer)), !WITHIN_PAGE)])
    }

    pub(super) fn add_low(&mut self, statement: &Statement) -> Result<Operand> {
        let page = self.value(&statement.arg(0)?)?;
        let pointer = self.named(&statement.arg(1)?, &["aarch64-pageoff", "aarch64-nc"])?;
        let builder = self.builder();
        let low = builder.apply(Op::And, &[&pointer, &number(&builder.ty(&page), WITHIN_PAGE)])?;
        builder.apply(Op::Add, &[&page, &low])
    }

    pub(super) fn cast_space(&mut self, statement: &Statement) -> Result<Operand> {
        let (pointer, ty) = (self.pointer_operand(&statement.arg(0)?)?, self.result_type(statement, 0)?);
        self.builder().push(Inst::new(Op::AddrSpaceCast, ty, vec![pointer]))
    }

    pub(super) fn lifetime(&mut self, statement: &Statement) -> Result<()> {
        let op = if statement.opcode == "LIFETIME_START" { Op::LifetimeStart } else { Op::LifetimeEnd };
        let slot = self.named(&statement.arg(0)?, &[])?;
        if self.builder().function.definition(&slot).is_none_or(|inst| inst.op != Op::Alloca) {
            return Err(statement.malformed());
        }
        self.builder().push(Inst::new(op, Type::Void, vec![slot])).map(drop)
    }

    /// The memory operands are the destination's, then the source's.
    pub(super) fn transfer(&mut self, statement: &Statement, op: Op, has_tail: bool) -> Result<()> {
        statement.expect_operands(3 + usize::from(has_tail))?;
        let (to, from, length) = (statement.arg(0)?, statement.arg(1)?, self.value(&statement.arg(2)?)?);
        let from = if op == Op::MemSet { self.value(&from)? } else { self.pointer_operand(&from)? };
        let mut inst = Inst::new(op, Type::Void, vec![self.pointer_operand(&to)?, from, self.builder().int(&length)?]);
        let accesses = accesses(statement, &self.frame.builder.function.layout)?;
        if accesses.len() != if op == Op::MemSet { 1 } else { 2 } {
            return Err(self
                .builder()
                .invalid(format!("{} needs a memory operand for each pointer", statement.opcode)));
        }
        inst.arg_attrs = vec![Attrs::default(); 3];
        for (index, access) in accesses.iter().enumerate() {
            self.check_promises(access, &inst.args[index])?;
            access.mark(&mut inst);
            inst.arg_attrs[index].align = access.align;
        }
        self.builder().push(inst).map(drop)
    }
}
