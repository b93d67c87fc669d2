//! Generic loads, stores and addresses.

use super::reader::{Reader, addresses_as_ints};
use crate::text::access::{Access, Promise, accesses};
use crate::text::syntax::{Statement, Word};
use crate::{address, steps};
use laneproof_ir::formula::{Expander, bits_of, int_like, lane_width};
use laneproof_ir::{Flags, Inst, MemoryClaim, Op, Operand, Result, Scalar, Symbol, Type};

/// AMDGPU's address spaces of memory that nothing writes.
const CONSTANT_SPACES: [u32; 2] = [4, 6];

impl Reader<'_, '_> {
    pub(super) fn pointer_add(&mut self, statement: &Statement) -> Result<Operand> {
        let (base, offset) = (self.value(&statement.arg(0)?)?, self.value(&statement.arg(1)?)?);
        let (ty, flags) = (self.result_type(statement, 0)?, statement.flags & Flags::ADDRESS);
        let builder = self.builder();
        let (base, offset) = (builder.cast(&base, &ty)?, builder.resize(&offset, lane_width(&ty), Op::SExt)?);
        // An offset into a kernel's arguments must stay a constant, and cannot wrap.
        let is_small = bits_of(&offset).is_some_and(|offset| offset.saturated() < 1 << 20);
        if is_small && self.frame.memory.is_in_argument_segment(&self.frame.builder, &base) {
            return self.builder().apply(Op::Add, &[&base, &offset]);
        }
        let builder = self.builder();
        if builder.ty(&base).is_pointer() || flags.contains(Flags::INBOUNDS) {
            let base = address::pointer(builder, &base, &ty)?;
            return address::advance(builder, base, offset, flags);
        }
        match (flags.contains(Flags::NUSW), flags.contains(Flags::NUW)) {
            (true, true) => builder.compute(&steps::ADD_NUSW_NUW, &[&base, &offset]),
            (true, false) => builder.compute(&steps::ADD_NUSW, &[&base, &offset]),
            (false, _) => builder.typed(Op::Add, flags, vec![base, offset], None).and_then(|sum| builder.step(sum)),
        }
    }

    /// The value of the register `word` as a pointer.
    fn pointer(&mut self, word: &Word, address: &Operand) -> Result<Operand> {
        let stated = word.register().and_then(|register| self.pointers.get(register.name)).cloned();
        let ty = stated.ok_or_else(|| word.instead_of("a pointer"))?;
        address::pointer(self.builder(), address, &ty)
    }

    pub(super) fn pointer_operand(&mut self, word: &Word) -> Result<Operand> {
        let address = self.value(word)?;
        self.pointer(word, &address)
    }

    /// Whether the translator makes promises of this address by itself: of a kernel's arguments, of constant memory
    /// and of `noalias`.
    fn is_sure(&self, address: &Operand) -> bool {
        let builder = &self.frame.builder;
        let is_alone = |origin: &Operand| {
            let lane = builder.ty(origin).element();
            let named = builder
                .function
                .definition(origin)
                .and_then(|inst| builder.function.symbols.get(inst.symbol.as_ref()?));
            matches!(named, Some(Symbol::Variable(variable)) if variable.is_constant)
                || matches!(origin, Operand::Param(index) if builder.function.params[*index].attrs.noalias)
                || matches!(lane, Some(Scalar::Pointer { space, .. }) if CONSTANT_SPACES.contains(&space))
        };
        let origins = address::origins(builder, address);
        !origins.is_empty() && origins.iter().all(is_alone) || self.frame.memory.is_known(builder, address)
    }

    /// Refuses a promise that is not sure to hold, since a later pass may act on it.
    pub(super) fn check_promises(&mut self, access: &Access, address: &Operand) -> Result<()> {
        let (builder, is_implied) = (&self.frame.builder, self.frame.has_convention && self.is_sure(address));
        for (word, promise) in &access.promises {
            let may_break = match promise {
                Promise::Range => return Err(builder.unsupported(format!("a memory operand with `{word}`"))),
                Promise::NotClobbered => self.has_stored,
                Promise::Invariant | Promise::NoAlias => self.stores,
            };
            if may_break && !is_implied {
                return Err(builder.unsupported(format!("`{word}` in a function that stores")));
            }
        }
        Ok(())
    }

    /// A pointer that is poison unless it has the stated alignment.
    pub(super) fn aligned(&mut self, statement: &Statement) -> Result<Operand> {
        let (address, align) = (self.value(&statement.arg(0)?)?, statement.arg(1)?.number()? as u64);
        if !align.is_power_of_two() {
            return Err(statement.malformed());
        }
        let pointer = self.pointer(&statement.arg(0)?, &address)?;
        let mut copy = Inst::new(Op::Copy, self.ty(&pointer), vec![pointer]);
        copy.result_attrs.align = align;
        self.builder().push(copy)
    }

    /// The type in memory, for a register of type `ty`, and the memory operand.
    pub(super) fn access(
        &mut self,
        statement: &Statement,
        address: &Operand,
        ty: &Type,
        per_lane: bool,
    ) -> Result<(Type, Access)> {
        let Ok([access]) = <[Access; 1]>::try_from(accesses(statement, &self.frame.builder.function.layout)?) else {
            return Err(self.builder().invalid(format!("{} needs one memory operand", statement.opcode)));
        };
        self.check_promises(&access, address)?;
        let in_memory = match ty.shape() {
            _ if access.ty.width() == ty.width() => addresses_as_ints(ty.clone()),
            _ if access.ty.width() > ty.width() && access.ty.width() == ty.width().next_multiple_of(8) => int_like(ty),
            _ if access.ty.width() > ty.width() => return Err(statement.malformed()),
            None => Type::int(access.ty.width()),
            lanes if per_lane && lanes == access.ty.shape() => int_like(&access.ty),
            _ => return Err(self.builder().unsupported("a vector that is wider than its memory operand")),
        };
        Ok((in_memory, access))
    }

    pub(super) fn load(&mut self, statement: &Statement) -> Result<Operand> {
        let extend = match statement.opcode {
            "G_ZEXTLOAD" => Op::ZExt,
            "G_SEXTLOAD" => Op::SExt,
            _ => Op::AnyExt,
        };
        let (address, ty) = (self.value(&statement.arg(0)?)?, self.result_type(statement, 0)?);
        let (in_memory, access) = self.access(statement, &address, &ty, extend != Op::AnyExt)?;
        let value = match self.frame.memory.known(&mut self.frame.builder, &address, &in_memory, access.align)? {
            Some(known) => known,
            None => {
                let pointer = self.pointer(&statement.arg(0)?, &address)?;
                let mut load = Inst::new(Op::Load, in_memory.clone(), vec![pointer]).with_align(access.align);
                access.mark(&mut load);
                let is_invariant = access.promises.iter().any(|(_, promise)| *promise == Promise::Invariant);
                load.claims.extend((is_invariant && !self.is_sure(&address)).then_some(MemoryClaim::Invariant));
                self.builder().push(load)?
            }
        };
        let builder = self.builder();
        if in_memory.width() == ty.width() { Ok(value) } else { builder.resize(&value, lane_width(&ty), extend) }
    }

    pub(super) fn store(&mut self, statement: &Statement) -> Result<()> {
        let (mut value, address) = (self.value(&statement.arg(0)?)?, self.value(&statement.arg(1)?)?);
        let (in_memory, access) = self.access(statement, &address, &self.ty(&value), false)?;
        let builder = self.builder();
        if in_memory != builder.ty(&value) {
            value = builder.resize(&value, lane_width(&in_memory), Op::ZExt)?;
        }
        let pointer = self.pointer(&statement.arg(1)?, &address)?;
        let mut store = Inst::new(Op::Store, Type::Void, vec![value, pointer]).with_align(access.align);
        access.mark(&mut store);
        self.builder().push(store).map(drop)
    }
}
