//! AMDGPU's generic opcodes for buffers, images, calls, division and divergent control flow.

use super::intrinsic;
use super::reader::Reader;
use crate::amdgpu::buffer::{self, Payload};
use crate::amdgpu::intrinsic::filled;
use crate::amdgpu::symbols::relative_address;
use crate::amdgpu::{calls, division, image, processor};
use crate::convention::Call;
use crate::text::access::accesses;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{Expander, bits_of, int_like, lane_width, number};
use laneproof_ir::{Isa, Op, Operand, Result, Type};

impl<'t> Reader<'_, 't> {
    /// What the call of an intrinsic left in the result's register.
    fn in_register(&mut self, statement: &Statement, made: Option<Vec<Operand>>) -> Result<Vec<Operand>> {
        let parts = made.ok_or_else(|| statement.unsupported())?;
        let ty = (!statement.defs.is_empty()).then(|| self.result_type(statement, 0)).transpose()?;
        ty.map(|ty| filled(self.builder(), parts, &int_like(&ty))).into_iter().collect()
    }

    /// `name` follows `G_AMDGPU_`. The memory operand has the size.
    fn buffer(&mut self, statement: &Statement, call: &Call, name: &str) -> Result<Vec<Operand>> {
        let (family, rest) = name.split_once('_').unwrap_or_default();
        let (verb, rest) = rest.split_once('_').unwrap_or((rest, ""));
        let count = usize::from(verb != "LOAD") + usize::from(rest == "CMPSWAP");
        let (registers, numbers) = statement.args.split_at_checked(count + 4).ok_or_else(|| statement.malformed())?;
        let (mut data, numbers) =
            (self.values(registers)?, numbers.iter().map(Word::number).collect::<Result<Vec<_>>>()?);
        let (immediate, format, policy, has_index) = match (family, &numbers[..]) {
            ("BUFFER", &[offset, policy, index]) => (offset, None, policy, index),
            ("TBUFFER", &[offset, format, policy, index]) => (offset, Some(format), policy, index),
            _ => return Err(statement.unsupported()),
        };
        let Ok([descriptor, index, offset, scalar_offset]) = <[Operand; 4]>::try_from(data.split_off(count)) else {
            return Err(statement.malformed());
        };
        let register = data.first().map_or_else(|| self.result_type(statement, 0), |data| Ok(self.ty(data)))?;
        let moved = accesses(statement, &self.frame.builder.function.layout)?.first().map(|it| it.ty.width());
        let (own, moved) = (format!("{family}.{verb}").to_lowercase(), moved.ok_or_else(|| statement.malformed())?);
        let (name, payload) = match (verb, rest, crate::amdgpu::access_size(rest)) {
            ("ATOMIC", ..) => (buffer::atomic_name(rest), Payload::plain(register.width())),
            (_, "", _) => (own, Payload::plain(register.width())),
            (_, _, Some((width, extend))) => (own, Payload { extend: Some(extend), ..Payload::plain(width) }),
            (_, "FORMAT" | "FORMAT_D16", _) => {
                let component = if rest == "FORMAT" { 32 } else { 16 };
                let is_spread = component == 16 && lane_width(&register) == 32;
                let payload = Payload { width: moved, component: Some(component), is_spread, extend: None };
                (if format.is_some() { own } else { format!("{own}.format") }, payload)
            }
            _ => return Err(statement.unsupported()),
        };
        let offset = self.builder().apply(Op::Add, &[&offset, &number(&Type::int(32), immediate)])?;
        let index = (has_index != 0).then_some(index);
        let request = buffer::Request { name, payload, data, descriptor, index, offset, scalar_offset, format, policy };
        let made = request.make(self.builder(), call.ir)?;
        self.in_register(statement, made)
    }

    fn scalar_buffer(&mut self, statement: &Statement, call: &Call) -> Result<Vec<Operand>> {
        let (width, policy) =
            (self.result_type(statement, 0)?.width(), number(&Type::int(32), statement.arg(2)?.number()?));
        let args = [self.value(&statement.arg(0)?)?, self.value(&statement.arg(1)?)?, policy];
        let made = buffer::scalar_load(self.builder(), call.ir, width, args)?;
        self.in_register(statement, made)
    }

    /// The operands are those of the intrinsic, with `$noreg` for each that was packed into an earlier one.
    fn image(&mut self, statement: &Statement, call: &Call) -> Result<Vec<Operand>> {
        let named = intrinsic::name(statement).and_then(|name| image::name_and_shape(name.strip_prefix("amdgcn.")?));
        let (name, shape) = named.ok_or_else(|| statement.unsupported())?;
        let words = statement.args[1..].iter().filter(|word| word.text != "$noreg");
        let (registers, numbers): (Vec<Word>, Vec<Word>) = words.partition(|word| word.register().is_some());
        let mut address = self.values(&registers)?;
        let (is_atomic, numbers) =
            (name.starts_with("atomic"), numbers.iter().map(Word::number).collect::<Result<Vec<_>>>()?);
        let (mask, is_in_texels, failures, policy, halves) = match (is_atomic, image::has_sampler(name), &numbers[..]) {
            (true, _, &[failures, policy, halves]) => (None, None, failures, policy, halves),
            (false, false, &[mask, failures, policy, halves]) => (Some(mask as u64), None, failures, policy, halves),
            (false, true, &[mask, unorm, failures, policy, halves]) => {
                (Some(mask as u64), Some(unorm), failures, policy, halves)
            }
            _ => return Err(statement.unsupported()),
        };
        let sampler = is_in_texels.and_then(|unorm| Some((address.pop()?, unorm)));
        let descriptor = address.pop().filter(|_| !address.is_empty()).ok_or_else(|| statement.malformed())?;
        let mut data = Vec::from_iter((is_atomic || name.starts_with("store")).then(|| address.remove(0)));
        if name.ends_with("cmpswap") {
            data = self.builder().lanes(&data[0])?;
        }
        let has_half_data = statement.opcode.ends_with("_D16");
        let request = image::Request {
            name: name.into(),
            shape,
            mask,
            data,
            address,
            descriptor,
            sampler,
            failures,
            policy,
            has_half_coordinates: halves & 1 != 0,
            has_half_gradients: halves & 2 != 0,
            has_half_data,
            is_spread: has_half_data && processor::spreads_halves(call),
        };
        let made = request.make(self.builder(), call.ir)?;
        self.in_register(statement, made)
    }

    /// The results, if it is an access through a descriptor.
    pub(super) fn through_descriptor(&mut self, statement: &Statement) -> Result<Option<Vec<Operand>>> {
        let Some((call, name)) = self.call.zip(statement.opcode.strip_prefix("G_AMDGPU_")) else { return Ok(None) };
        match name {
            "S_BUFFER_LOAD" => self.scalar_buffer(statement, call).map(Some),
            _ if name.starts_with("INTRIN_IMAGE_") => self.image(statement, call).map(Some),
            _ if name.starts_with("BUFFER_") || name.starts_with("TBUFFER_") => {
                self.buffer(statement, call, name).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The results, if it is an instruction that changes more than the function, and so must be read just once.
    pub(super) fn stateful(&mut self, statement: &Statement) -> Result<Option<Vec<Operand>>> {
        let Some(call) = self.call.filter(|call| call.target.isa == Isa::Amdgpu) else { return Ok(None) };
        match statement.opcode {
            marker if calls::STACK_MARKERS.contains(&marker) => calls::expect_no_stack(self.frame, statement)?,
            "G_SI_CALL" | calls::TAIL_CALL => {
                let target = self.value(&statement.arg(0)?)?;
                calls::make(self.frame, call, statement, &target)?;
                self.has_stored = true;
            }
            "SI_PC_ADD_REL_OFFSET" => return relative_address(self.frame, statement).map(|it| Some(vec![it])),
            _ => return self.step_of_division(statement, call),
        }
        Ok(Some(Vec::new()))
    }

    fn step_of_division(&mut self, statement: &Statement, call: &Call) -> Result<Option<Vec<Operand>>> {
        if division::sets_mode(statement.opcode) {
            let known =
                |word: &Word| word.number().ok().or_else(|| Some(bits_of(&self.value(word).ok()?)?.low_signed()));
            let operands: Vec<_> = statement.args.iter().map(known).collect();
            let bits = division::bits_set(&self.frame.builder, statement.opcode, &operands);
            return self.divisions.switch_mode(self.frame, bits).map(|()| Some(Vec::new()));
        }
        let step = intrinsic::name(statement).and_then(|name| name.strip_prefix("amdgcn.div."));
        let Some(step) = step.filter(|_| self.result_type(statement, 0).is_ok_and(|ty| ty.width() > 16)) else {
            return Ok(None);
        };
        let [a, b] = [self.value(&statement.arg(1)?)?, self.value(&statement.arg(2)?)?];
        let third = statement.arg(3)?;
        Ok(Some(match step {
            "scale" => {
                let chosen = if third.number()? == 0 { b.clone() } else { a.clone() };
                self.divisions.scale(self.frame, call, [chosen, b, a])?
            }
            "fmas" => {
                let operands = [a, b, self.value(&third)?, self.value(&statement.arg(4)?)?];
                vec![self.divisions.fmas(self.frame, call, &operands)?]
            }
            "fixup" => {
                let operands = [a, b, self.value(&third)?];
                vec![self.divisions.fixup(self.frame, call, &operands)?]
            }
            _ => return Ok(None),
        }))
    }

    /// The results, if it is one of the intrinsics that mark divergent control flow. A mask holds the bit of the one
    /// thread, as in [selected code](crate::amdgpu).
    pub(super) fn divergence(&mut self, statement: &Statement) -> Result<Option<Vec<Operand>>> {
        let name = intrinsic::name(statement).and_then(|name| name.strip_prefix("amdgcn."));
        let Some(name) = name.filter(|name| ["if", "else", "if.break", "loop", "end.cf"].contains(name)) else {
            return Ok(None);
        };
        let first = self.thread_bit(&statement.arg(1)?)?;
        Ok(Some(match name {
            "if" | "else" => vec![first.clone(), self.mask_of_others(statement, 1, &first)?],
            "if.break" => {
                let (earlier, ty) = (self.thread_bit(&statement.arg(2)?)?, self.result_type(statement, 0)?);
                let has_left = self.builder().apply(Op::Or, &[&first, &earlier])?;
                vec![self.builder().resize(&has_left, ty.width(), Op::ZExt)?]
            }
            "loop" => vec![first],
            _ => Vec::new(),
        }))
    }

    fn thread_bit(&mut self, word: &Word) -> Result<Operand> {
        let mask = self.value(word)?;
        self.builder().resize(&mask, 1, Op::ZExt)
    }

    /// The result `index`, a mask of the threads that skip a region.
    fn mask_of_others(&mut self, statement: &Statement, index: usize, enters: &Operand) -> Result<Operand> {
        let (ty, builder) = (self.result_type(statement, index)?, self.builder());
        let skips = builder.apply(Op::Xor, &[enters, &number(&Type::BOOL, 1)])?;
        builder.resize(&skips, ty.width(), Op::ZExt)
    }

    /// Whether `SI_IF`, `SI_ELSE` or `SI_LOOP` is taken, which it is for a thread whose bit is clear.
    pub(super) fn diverges(&mut self, branch: &Statement<'t>) -> Result<Operand> {
        let bit = self.thread_bit(&branch.arg(0)?)?;
        if let Some(def) = branch.defs.first() {
            let mask = self.mask_of_others(branch, 0, &bit)?;
            self.define(def, mask, branch)?;
        }
        self.builder().apply(Op::Xor, &[&bit, &number(&Type::BOOL, 1)])
    }
}
