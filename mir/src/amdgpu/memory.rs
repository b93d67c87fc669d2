//! Loads, stores and atomics: global, flat, buffer, scratch, scalar and local.

use super::access::{Access, Action, Role, decode};
use super::opcode::is_true16;
use super::processor::Unit;
use super::reader::Reader;
use crate::lift::Rest;
use crate::text::access::accesses;
use crate::text::syntax::{Statement, Word};
use crate::{address, steps};
use laneproof_ir::formula::{Builder, bits_of, number};
use laneproof_ir::{Bits, DenormalMode, Error, Format, Inst, Op, Operand, Result, Scalar, Type, Update};
use rustc_hash::FxHashSet;

/// The operands of an access.
struct Operands {
    /// One for each element.
    addresses: Vec<Operand>,
    data: Vec<Operand>,
}

/// Whether no pointer went into `address`, but a constant near the address `start` did, or a choice of its upper word.
fn is_computed_from(builder: &Builder, address: &Operand, start: i64) -> bool {
    let (mut pending, mut seen) = (vec![address], FxHashSet::default());
    while let Some(value) = pending.pop().filter(|_| seen.len() < 256) {
        let has_upper_word =
            |value: &Operand, low: u32| bits_of(value).is_some_and(|it| it.low_signed() >> low == start >> 32);
        let choice = builder.function.definition(value).filter(|inst| inst.op == Op::Select);
        if has_upper_word(value, 32) || choice.is_some_and(|it| it.args[1..].iter().all(|arm| has_upper_word(arm, 0))) {
            return address::origins(builder, address).is_empty();
        }
        let made = builder.function.definition(value).filter(|inst| seen.insert(value) && !inst.op.reads_memory());
        pending.extend(made.into_iter().flat_map(|inst| &inst.args[usize::from(inst.op == Op::Select)..]));
    }
    false
}

impl<'t> Reader<'_, 't> {
    fn is_scratch(&self, descriptor: &Word) -> bool {
        self.processor.scratch_descriptor.as_deref() == Some(descriptor.text)
    }

    /// Whether a buffer instruction has one of the descriptors that llc makes for plain pointers. Those check no bounds.
    pub(super) fn stands_for_a_pointer(&mut self, statement: &Statement) -> Result<bool> {
        let place = decode(statement.opcode).and_then(|it| it.roles.iter().position(|role| *role == Role::Buffer));
        let Some(descriptor) = place.map(|place| statement.arg(place)).transpose()? else { return Ok(false) };
        if self.is_scratch(&descriptor) {
            return Ok(true);
        }
        let records = self.source(&descriptor, 64, &Type::int(32))?;
        Ok(bits_of(&records).is_some_and(|records| records.is_ones() || statement.opcode.contains("_ADDR64")))
    }

    /// What lies at an address among a kernel's arguments that is only known when it runs.
    fn chosen_argument(&mut self, address: &Operand, ty: &Type) -> Result<Option<Operand>> {
        let frame = &mut *self.lifter.frame;
        let Some(start) = frame.memory.argument_segment.as_ref().and_then(bits_of).map(Bits::low_signed) else {
            return Ok(None);
        };
        let builder = &mut frame.builder;
        if address.constant().is_some()
            || builder.ty(address).width() != 64
            || !is_computed_from(builder, address, start)
        {
            return Ok(None);
        }
        let mut value = builder.garbage(ty.width()).and_then(|bits| builder.slice(&bits, 0, ty))?;
        for at in (start..).step_by((ty.width() as usize / 8).min(4)).map(|at| number(&Type::int(64), at)) {
            let Some(there) = frame.memory.known(builder, &at, ty, 1)? else { break };
            let is_there = builder.compute(&steps::EQUAL, &[address, &at])?;
            value = builder.apply(Op::Select, &[&is_there, &there, &value])?;
        }
        Ok(Some(value))
    }

    fn operands(&mut self, statement: &Statement, access: &Access) -> Result<Operands> {
        let ty = Type::int(if matches!(access.unit, Unit::Local | Unit::Scratch) { 32 } else { 64 });
        let is_packed_pair = matches!(access.action, Action::Exchange { .. }) && access.unit != Unit::Local;
        let (mut terms, mut elements, mut data) = (Vec::new(), Vec::new(), Vec::new());
        for (index, role) in access.roles.iter().enumerate() {
            let word = statement.arg(index)?;
            match role {
                Role::Data => {
                    let starts = [access.half.unwrap_or(0)].into_iter().chain(is_packed_pair.then_some(access.width));
                    for low in starts {
                        data.push(self.source(&word, low, &Type::int(access.width))?);
                    }
                }
                Role::Address => terms.push(self.source(&word, 0, &ty)?),
                Role::Word => {
                    let offset = self.source(&word, 0, &Type::int(32))?;
                    terms.push(self.builder().resize(&offset, ty.width(), Op::ZExt)?);
                }
                // The scalar offset of a scratch access counts the bytes of a whole wave.
                Role::Buffer if access.unit == Unit::Scratch => {
                    if access.width > 32 || statement.arg(index + 1)?.text != "0" {
                        return Err(self
                            .builder()
                            .unsupported("a scratch access with a wave's offset or several words"));
                    }
                }
                Role::Buffer => terms.push(self.source(&word, 0, &ty)?),
                // The field is unsigned, but LLVM may write it with a sign.
                Role::Offset if access.unit == Unit::Local => terms.push(number(&ty, word.number()? & 0xffff)),
                Role::Offset => terms.push(number(&ty, word.number()?)),
                Role::ScalarOffset => {
                    terms.push(number(
                        &ty,
                        word.number()?.wrapping_mul(if self.processor.generation < 8 { 4 } else { 1 }),
                    ));
                }
                Role::Element => elements.push((word.number()? & 0xff) * i64::from(access.stride * access.width / 8)),
            }
        }
        let (builder, first) = (self.builder(), terms.remove(0));
        let address = terms.iter().try_fold(first, |sum, term| builder.apply(Op::Add, &[&sum, term]))?;
        let offsets = if elements.is_empty() { vec![0] } else { elements };
        let addresses = offsets.into_iter().map(|offset| builder.apply(Op::Add, &[&address, &number(&ty, offset)]));
        Ok(Operands { addresses: addresses.collect::<Result<_>>()?, data })
    }

    /// Refuses the operands and registers that would send the access elsewhere.
    fn check_settings(&mut self, statement: &Statement, access: &Access, has_tied_input: bool) -> Result<()> {
        // A cache policy follows the address, except in local memory. GDS, `tfe` and `swz` must be off.
        let end = statement.args.len().saturating_sub(usize::from(has_tied_input));
        let mut switches =
            statement.args[..end].iter().skip(access.roles.len() + usize::from(access.unit != Unit::Local));
        if let Some(word) = switches.find(|word| word.text != "0") {
            return Err(Error::unsupported(word.at, format!("this operand of {}", statement.opcode)));
        }
        if statement.implicit_uses.iter().any(|word| word.text == "$m0") {
            let limit = self.lifter.frame.read_register("$m0", &Type::int(32))?;
            if !bits_of(&limit).is_some_and(|limit| limit.is_ones()) {
                return Err(self.builder().unsupported("local memory with a limit in $m0"));
            }
        }
        Ok(())
    }

    pub(super) fn access(&mut self, statement: &Statement<'t>) -> Result<()> {
        let mut access = decode(statement.opcode).ok_or_else(|| statement.unsupported())?;
        if access.roles.iter().zip(&statement.args).any(|(role, word)| *role == Role::Buffer && self.is_scratch(word)) {
            (access.unit, access.space) = (Unit::Scratch, 5);
        }
        let has_tied_input = access.half.is_some() && access.action == Action::Load && !is_true16(statement.opcode);
        self.check_settings(statement, &access, has_tied_input)?;
        let Operands { mut addresses, data } = self.operands(statement, &access)?;
        let (width, mut align) = (access.width, self.processor.alignment(access.unit, (access.width / 8).into()));
        if let Some(origin) = self.local_origin.clone().filter(|_| access.unit == Unit::Local) {
            // The variable is as aligned as address 0 is, whatever the IR says.
            for address in &mut addresses {
                let builder = self.builder();
                let is_aligned =
                    builder.compute(&steps::IS_MULTIPLE, &[address, &number(&Type::int(32), align as i64)])?;
                builder.push(Inst::new(Op::Assume, Type::Void, vec![is_aligned]))?;
                *address = builder.apply(Op::Add, &[&origin, address])?;
            }
            align = 1;
        }
        let value = match access.action {
            Action::Store => {
                let mut stores = addresses.iter().zip(data);
                return stores
                    .try_for_each(|(address, data)| self.lifter.store(statement, address, access.space, data, align));
            }
            Action::Load => {
                let ty = if width > 32 { Type::Vector(width / 32, Scalar::Int(32)) } else { Type::int(width) };
                let parts = addresses.iter().map(|address| match self.chosen_argument(address, &ty)? {
                    Some(argument) => Ok(argument),
                    None => self.lifter.load(statement, address, access.space, &ty, align),
                });
                match &parts.collect::<Result<Vec<_>>>()?[..] {
                    [only] => self.placed(statement, &access, only, has_tied_input)?,
                    both => self.builder().join(both, &Type::Vector(width / 16, Scalar::Int(32)))?,
                }
            }
            Action::Update(_) | Action::Exchange { .. } => {
                let old = self.atomic(statement, &access, &addresses[0], data)?;
                // An exchange through a buffer returns the old value in the registers of both its inputs.
                return statement.defs.first().map_or(Ok(()), |def| self.lifter.define(def, old, Rest::Arbitrary));
            }
        };
        self.define(&statement.def(0)?, value, Rest::Arbitrary)
    }

    /// What a load of `value` leaves in its register.
    fn placed(
        &mut self,
        statement: &Statement,
        access: &Access,
        value: &Operand,
        has_tied_input: bool,
    ) -> Result<Operand> {
        if access.width >= 32 {
            return Ok(value.clone());
        }
        let is_half = has_tied_input || is_true16(statement.opcode);
        let value = self.builder().resize(value, if is_half { 16 } else { 32 }, access.extend)?;
        let Some(low) = access.half.filter(|_| has_tied_input) else { return Ok(value) };
        let rest = self.source(&statement.arg(statement.args.len() - 1)?, 0, &Type::int(32))?;
        self.builder().overwrite(&rest, low, &value)
    }

    /// Only an addition of floats in local memory follows the mode. One of doubles keeps denormals, and one of floats in
    /// global memory flushes them before gfx11, which the IR may say that it does not mind.
    fn adds_in_own_mode(&self, access: &Access) -> bool {
        let mode = |format| self.lifter.frame.builder.function.mode.denormals(format);
        let is_indifferent = |line: &str| !line.contains("atomicrmw") || line.contains("!amdgpu.ignore.denormal.mode");
        match (access.width, access.unit) {
            (64, _) => mode(Format::Double) == DenormalMode::KEPT,
            (_, Unit::Local) => true,
            _ if self.call.embedded.is_some_and(|text| text.lines().all(is_indifferent)) => true,
            _ if self.processor.generation >= 11 => mode(Format::Single) == DenormalMode::KEPT,
            _ => mode(Format::Single) == DenormalMode::FLUSHED,
        }
    }

    /// Returns the old value.
    fn atomic(
        &mut self,
        statement: &Statement,
        access: &Access,
        address: &Operand,
        mut data: Vec<Operand>,
    ) -> Result<Operand> {
        let stated =
            accesses(statement, &self.lifter.frame.builder.function.layout)?.into_iter().find_map(|it| it.atomic);
        let mut atomic =
            stated.ok_or_else(|| self.builder().unsupported("an atomic instruction without an ordering"))?;
        if access.action == Action::Update(Update::Apply(Op::FAdd)) && !self.adds_in_own_mode(access) {
            return Err(self
                .builder()
                .unsupported("an atomic addition that treats denormals otherwise than its function"));
        }
        let (pointer, builder) = (self.lifter.pointer(address, access.space)?, self.builder());
        let (op, ty) = match access.action {
            Action::Update(update) => {
                atomic.update = Some(update);
                let is_float = matches!(update, Update::Apply(Op::FAdd | Op::MinNum | Op::MaxNum));
                data[0] = if is_float { builder.float(&data[0])? } else { builder.int(&data[0])? };
                (Op::AtomicRmw, builder.ty(&data[0]))
            }
            exchange => {
                data = data.iter().map(|value| builder.int(value)).collect::<Result<_>>()?;
                if exchange == (Action::Exchange { is_reversed: false }) {
                    data.reverse();
                }
                atomic.on_failure = atomic.on_failure.or(Some(atomic.ordering));
                (Op::CmpXchg, Type::structure([Type::int(access.width), Type::BOOL]))
            }
        };
        let mut inst = Inst::new(op, ty, [vec![pointer], data].concat()).with_align((access.width / 8).into());
        inst.atomic = Some(Box::new(atomic));
        let result = self.lifter.access(statement, inst)?;
        if op == Op::CmpXchg { self.builder().member(&result, 0) } else { Ok(result) }
    }
}
