//! Generic loads, stores and addresses.

use super::{Reader, addresses_as_ints};
use crate::mir::builder::{int_like, lane_width};
use crate::mir::syntax::Statement;
use crate::{Error, Inst, Op, Operand, Result, Type};

/// Refuses promises that a store leaves a load alone, which have no meaning here.
pub(super) fn refuse_alias_promises(statements: &[Statement]) -> Result<()> {
    let promise = |statement: &Statement| {
        let words = ["invariant ", "!tbaa", "!alias.scope", "!noalias"];
        let word = words.into_iter().find(|word| statement.memory.contains(word))?;
        Some(Error::unsupported(statement.at, format!("`{}` in a function that stores", word.trim_end())))
    };
    let stores = statements.iter().any(|statement| statement.opcode == "G_STORE");
    statements.iter().find_map(promise).filter(|_| stores).map_or(Ok(()), Err)
}

impl Reader<'_, '_> {
    pub(super) fn pointer_add(&mut self, statement: &Statement) -> Result<Operand> {
        let (base, offset) = (self.value(&statement.arg(0)?)?, self.value(&statement.arg(1)?)?);
        let ty = self.result_type(statement, 0)?;
        let builder = self.builder();
        let (base, offset) = (builder.cast(&base, &ty)?, builder.resize(&offset, lane_width(&ty), Op::SExt)?);
        if builder.ty(&base).is_pointer() {
            builder.offset(base, offset, statement.flags)
        } else {
            builder.apply(Op::Add, &[&base, &offset])
        }
    }

    /// A pointer that is poison unless it has the stated alignment.
    pub(super) fn aligned(&mut self, statement: &Statement) -> Result<Operand> {
        let (address, align) = (self.value(&statement.arg(0)?)?, statement.arg(1)?.number()? as u64);
        if !align.is_power_of_two() {
            return Err(statement.malformed());
        }
        let pointer = self.builder().pointer(&address)?;
        let mut copy = Inst::new(Op::Copy, self.ty(&pointer), vec![pointer]);
        copy.result_attrs.align = align;
        self.builder().push(copy)
    }

    /// The type in memory, for a register of type `ty`, and the alignment.
    fn access(&mut self, statement: &Statement, ty: &Type, per_lane: bool) -> Result<(Type, u64)> {
        let access = statement.access(&self.builder().function.layout)?;
        let in_memory = match ty.shape() {
            _ if access.ty.width() == ty.width() => addresses_as_ints(ty.clone()),
            _ if access.ty.width() > ty.width() && access.ty.width() == ty.width().next_multiple_of(8) => int_like(ty),
            _ if access.ty.width() > ty.width() => return Err(statement.malformed()),
            None => Type::int(access.ty.width()),
            lanes if per_lane && lanes == access.ty.shape() => int_like(&access.ty),
            _ => return Err(self.builder().unsupported("a vector that is wider than its memory operand")),
        };
        Ok((in_memory, access.align))
    }

    pub(super) fn load(&mut self, statement: &Statement) -> Result<Operand> {
        let extend = match statement.opcode {
            "G_ZEXTLOAD" => Op::ZExt,
            "G_SEXTLOAD" => Op::SExt,
            _ => Op::AnyExt,
        };
        let (address, ty) = (self.value(&statement.arg(0)?)?, self.result_type(statement, 0)?);
        let (in_memory, align) = self.access(statement, &ty, extend != Op::AnyExt)?;
        let argument = self.frame.kernel_argument(&address, &in_memory)?;
        let builder = self.builder();
        let value = match argument {
            Some(argument) => argument,
            None => {
                let pointer = builder.pointer(&address)?;
                builder.push(Inst { align, ..Inst::new(Op::Load, in_memory.clone(), vec![pointer]) })?
            }
        };
        if in_memory.width() == ty.width() { Ok(value) } else { builder.resize(&value, lane_width(&ty), extend) }
    }

    pub(super) fn store(&mut self, statement: &Statement) -> Result<()> {
        let (mut value, address) = (self.value(&statement.arg(0)?)?, self.value(&statement.arg(1)?)?);
        let (in_memory, align) = self.access(statement, &self.ty(&value), false)?;
        let builder = self.builder();
        if in_memory != builder.ty(&value) {
            value = builder.resize(&value, lane_width(&in_memory), Op::ZExt)?;
        }
        let pointer = builder.pointer(&address)?;
        builder.push(Inst { align, ..Inst::new(Op::Store, Type::Void, vec![value, pointer]) }).map(drop)
    }
}
