//! Loads and stores of some lanes. The others are not touched, and cannot fault.

use super::opcode::Vector;
use super::operands::{Address, Source};
use super::reader::Reader;
use crate::address;
use crate::lift::Rest;
use crate::text::syntax::Statement;
use laneproof_ir::formula::{int_like, number};
use laneproof_ir::{Flags, Inst, Op, Operand, Predicate, Result, Scalar, Type};

fn lane_named(suffix: &str) -> Option<u32> {
    match suffix {
        "D" | "PS" => Some(32),
        "Q" | "PD" => Some(64),
        _ => None,
    }
}

impl<'t> Reader<'_, 't> {
    /// The memory operand of such an access has no size, and nothing that the hardware acts on.
    fn access_some(&mut self, statement: &Statement, inst: Inst) -> Result<Operand> {
        if statement.memory.contains("volatile") {
            self.lifter.access(statement, inst)
        } else {
            self.builder().push(inst)
        }
    }

    /// `value` as a vector of integers, even if it has one lane.
    fn as_vector(&mut self, value: &Operand) -> Result<Operand> {
        let lanes = self.builder().int(value)?;
        if self.builder().ty(&lanes).shape().is_some() { Ok(lanes) } else { self.builder().vector_of(vec![lanes]) }
    }

    pub fn load_some(
        &mut self,
        statement: &Statement,
        op: Op,
        address: &Address<'t>,
        mask: &Operand,
        kept: &Operand,
        align: u64,
    ) -> Result<Operand> {
        let address = self.address(address, 64)?;
        let args = vec![self.lifter.pointer(&address, 0)?, self.as_vector(mask)?, self.as_vector(kept)?];
        let ty = self.builder().ty(&args[2]);
        self.access_some(statement, Inst::new(op, ty, args).with_align(align))
    }

    pub fn store_some(
        &mut self,
        statement: &Statement,
        op: Op,
        address: &Address<'t>,
        mask: &Operand,
        value: &Operand,
        align: u64,
    ) -> Result<()> {
        let address = self.address(address, 64)?;
        let args = vec![self.as_vector(value)?, self.lifter.pointer(&address, 0)?, self.as_vector(mask)?];
        self.access_some(statement, Inst::new(op, Type::Void, args).with_align(align)).map(drop)
    }

    /// The lanes that are on: those whose bit of a mask register is set, or else those that are negative.
    fn lanes_on(&mut self, statement: &Statement, opcode: &Vector, mask: &Source<'t>, ty: &Type) -> Result<Operand> {
        if opcode.is_evex {
            return self.read(statement, mask, &ty.with_element(Scalar::BOOL), 1);
        }
        let args = vec![self.read(statement, mask, ty, 1)?, number(&int_like(ty), 0)];
        let inst = self.builder().typed(Op::ICmp, Flags::NONE, args, None)?;
        self.builder().push(inst.with_predicate(Predicate::parse("slt", false).expect("it is a predicate")))
    }

    /// The pointers of an address whose index is a vector of the type `ty`.
    fn pointers(&mut self, words: &Address<'t>, ty: &Type) -> Result<Operand> {
        let (base, index, wide) =
            (self.base(words, 64)?, self.lifter.source(&words[2], 0, ty)?, ty.with_element(Scalar::Int(64)));
        let builder = self.builder();
        let (index, base) = (builder.resize(&index, 64, Op::SExt)?, builder.splat(&base, ty)?);
        let offsets = builder.apply(Op::Mul, &[&index, &number(&wide, words[1].number()?)])?;
        let addresses = builder.apply(Op::Add, &[&base, &offsets])?;
        let lanes = builder.lanes(&addresses)?.into_iter().map(|lane| address::pointer_in(builder, &lane, 0));
        let lanes = lanes.collect::<Result<_>>()?;
        builder.push(Inst::new(Op::BuildVector, ty.with_element(Scalar::POINTER), lanes))
    }

    /// `maskmov`, gathers and scatters. `None` for any other opcode.
    pub fn masked_access(
        &mut self,
        statement: &Statement<'t>,
        opcode: &Vector,
        sources: &[Source<'t>],
    ) -> Option<Result<()>> {
        let stem = opcode.stem.strip_prefix('P').unwrap_or(&opcode.stem);
        if let Some(width) = stem.strip_prefix("MASKMOV").and_then(lane_named) {
            let ty = Type::Vector(opcode.length / width, Scalar::Int(width));
            return Some(self.move_some(statement, opcode, sources, &ty));
        }
        let (index, lane) = stem.strip_prefix("GATHER").or(stem.strip_prefix("SCATTER"))?.split_at_checked(1)?;
        let widths = [lane_named(index)?, lane_named(lane)?];
        let [indices, ty] =
            widths.map(|width| Type::Vector(opcode.length / widths[0].max(widths[1]), Scalar::Int(width)));
        Some(self.gather_or_scatter(statement, opcode, sources, &indices, &ty))
    }

    fn move_some(
        &mut self,
        statement: &Statement<'t>,
        opcode: &Vector,
        sources: &[Source<'t>],
        ty: &Type,
    ) -> Result<()> {
        match sources {
            [mask, Source::Memory(address)] => {
                let mask = self.lanes_on(statement, opcode, mask, ty)?;
                let value = self.load_some(statement, Op::MaskedLoad, address, &mask, &number(ty, 0), 1)?;
                self.define(statement, value)
            }
            [Source::Memory(address), mask, value] => {
                let (mask, value) = (self.lanes_on(statement, opcode, mask, ty)?, self.read(statement, value, ty, 1)?);
                self.store_some(statement, Op::MaskedStore, address, &mask, &value, 1)
            }
            _ => Err(statement.malformed()),
        }
    }

    fn gather_or_scatter(
        &mut self,
        statement: &Statement<'t>,
        opcode: &Vector,
        sources: &[Source<'t>],
        indices: &Type,
        ty: &Type,
    ) -> Result<()> {
        let ([Source::Memory(address), mask, value]
        | [value, Source::Memory(address), mask]
        | [value, mask, Source::Memory(address)]) = sources
        else {
            return Err(statement.malformed());
        };
        let (pointers, mask) = (self.pointers(address, indices)?, self.lanes_on(statement, opcode, mask, ty)?);
        let value = self.read(statement, value, ty, 1).and_then(|value| self.as_vector(&value))?;
        if sources[0].is_memory() {
            self.access_some(statement, Inst::new(Op::Scatter, Type::Void, vec![value, pointers, mask]))?;
        } else {
            let value = self.access_some(statement, Inst::new(Op::Gather, ty.clone(), vec![pointers, mask, value]))?;
            self.define(statement, value)?;
        }
        let spent_mask = statement.def(usize::from(!sources[0].is_memory()))?;
        self.lifter.define(&spent_mask, number(&Type::int(32), 0), Rest::Zeros)
    }
}
