//! Prints one instruction.

use super::printer::{Printer, Value, listed, low_level};
use laneproof_ir::formula::lane_width;
use laneproof_ir::node::OPERATIONS;
use laneproof_ir::{Flags, Inst, Lanes, Op, Operand, Result, Target, Type};

/// Operations with an opcode that is not in the table, and the first release that has it.
const OTHERS: [(Op, u32); 33] = [
    (Op::ICmp, 13),
    (Op::FCmp, 13),
    (Op::Select, 13),
    (Op::Abs, 13),
    (Op::CtPop, 13),
    (Op::Ctlz, 13),
    (Op::Cttz, 13),
    (Op::Copy, 13),
    (Op::Once, 13),
    (Op::Bitcast, 13),
    (Op::PtrToInt, 13),
    (Op::IsFPClass, 16),
    (Op::ShuffleVector, 13),
    (Op::VectorShuffle, 13),
    (Op::Reverse, 13),
    (Op::ExtractSubvector, 13),
    (Op::ExtractValue, 13),
    (Op::FMulLegacy, 13),
    (Op::Load, 13),
    (Op::Store, 13),
    (Op::Gep, 13),
    (Op::IntToPtr, 13),
    (Op::AddrSpaceCast, 13),
    (Op::Phi, 13),
    (Op::Alloca, 13),
    (Op::LifetimeStart, 13),
    (Op::LifetimeEnd, 13),
    (Op::MemCpy, 13),
    (Op::MemMove, 13),
    (Op::MemSet, 13),
    (Op::AtomicRmw, 13),
    (Op::CmpXchg, 13),
    (Op::Fence, 13),
];

/// The first release whose MIR has each flag that is younger than 13.
const YOUNG_FLAGS: [(Flags, u32); 5] =
    [(Flags::NNEG, 19), (Flags::DISJOINT, 19), (Flags::NUSW, 19), (Flags::SAMESIGN, 20), (Flags::INBOUNDS, 22)];

fn opcode(op: Op) -> Option<(&'static str, u32)> {
    OPERATIONS.iter().find(|row| row.1 == op).map(|(name, _, since)| (*name, *since))
}

/// Whether [`print`](crate::print()) has an opcode for `op`.
pub fn printable(op: Op, target: &Target, release: u32) -> bool {
    let since = opcode(op).map(|row| row.1).or(OTHERS.iter().find(|row| row.0 == op).map(|row| row.1));
    target.has(op) && since.is_some_and(|since| release >= since)
}

impl Printer<'_> {
    fn shuffle(&mut self, inst: &Inst) -> Result<String> {
        let (count, lanes) = (self.function.type_of(&inst.args[0]).lane_count() as u64, inst.ty.lane_count() as u64);
        let mask: Vec<Option<u64>> = match (inst.op, inst.args.last().and_then(Operand::constant)) {
            (Op::Reverse, _) => (0..count).rev().map(Some).collect(),
            (Op::ExtractSubvector, _) => (0..lanes).map(|lane| inst.immediate(1).map(|first| first + lane)).collect(),
            (_, Some(mask)) => mask.lanes.iter().map(|lane| lane.bits().map(|bits| bits.saturated())).collect(),
            _ => return Err(self.refuse("a shuffle mask that is no constant")),
        };
        let (first, second) = (self.value(&inst.args[0])?, self.value(&inst.args[inst.args.len() / 3])?);
        let entry = |entry: &Option<u64>| {
            entry.filter(|index| *index < 2 * count).map_or("undef".into(), |index| index.to_string())
        };
        Ok(format!(
            "G_SHUFFLE_VECTOR {first}, {second}, shufflemask({})",
            listed(&mask.iter().map(entry).collect::<Vec<_>>())
        ))
    }

    /// The opcode and the operands.
    fn operation(&mut self, index: usize, inst: &Inst) -> Result<String> {
        let (name, operands) = match (inst.op, inst.immediate(1)) {
            (Op::ShuffleVector | Op::VectorShuffle | Op::Reverse | Op::ExtractSubvector, _) => {
                return self.shuffle(inst);
            }
            (Op::Gep, _) => return self.address(inst),
            (Op::Load | Op::Store | Op::AtomicRmw | Op::CmpXchg, _) => return self.access(inst),
            (Op::MemCpy | Op::MemMove | Op::MemSet, _) => return self.transfer(inst),
            (Op::LifetimeStart | Op::LifetimeEnd, _) => {
                return Ok(format!("{} {}", inst.op.name().to_uppercase(), self.slot(&inst.args[0])?));
            }
            (Op::Alloca, _) => return Ok(format!("G_FRAME_INDEX {}", self.slot(&Operand::Inst(index))?)),
            (Op::Fence, _) => return self.fence(inst),
            // Its operands follow once they all have registers.
            (Op::Phi, _) => return Ok("G_PHI".into()),
            (Op::AddrSpaceCast, _) => ("G_ADDRSPACE_CAST".into(), &inst.args[..]),
            (Op::IsFPClass, Some(classes)) => {
                return Ok(format!("G_IS_FPCLASS {}, {classes}", self.value(&inst.args[0])?));
            }
            (Op::ICmp, _) => (format!("G_ICMP intpred({}),", inst.predicate.name(false)), &inst.args[..]),
            (Op::FCmp, _) => (format!("G_FCMP floatpred({}),", inst.predicate.name(true)), &inst.args[..]),
            (Op::FMulLegacy, _) => ("G_INTRINSIC intrinsic(@llvm.amdgcn.fmul.legacy),".into(), &inst.args[..]),
            (Op::Ctlz | Op::Cttz, Some(1)) => {
                (format!("G_{}_ZERO_UNDEF", inst.op.name().to_uppercase()), &inst.args[..1])
            }
            (Op::Ctlz | Op::Cttz | Op::Abs, _) => (format!("G_{}", inst.op.name().to_uppercase()), &inst.args[..1]),
            (Op::BuildVector, _) if self.function.type_of(&inst.args[0]).width() > lane_width(&inst.ty) => {
                ("G_BUILD_VECTOR_TRUNC".into(), &inst.args[..])
            }
            (op, _) => {
                (opcode(op).map_or(format!("G_{}", op.name().to_uppercase()), |row| row.0.into()), &inst.args[..])
            }
        };
        let has_index = matches!(inst.op, Op::ExtractElement | Op::InsertElement);
        let mut values = self.values(&operands[..operands.len() - usize::from(has_index)])?;
        if let Some(index) = operands.last().filter(|_| has_index) {
            values.push(self.index(index, self.printing.index_width, "G_ZEXT")?);
        }
        Ok(format!("{name} {}", listed(&values)))
    }

    pub(super) fn instruction(&mut self, index: usize, inst: &Inst) -> Result<Vec<Value>> {
        if !printable(inst.op, self.target, self.release) {
            return Err(self.refuse(inst.op.name()));
        }
        let types = || inst.args.iter().map(|arg| self.function.type_of(arg)).chain([&inst.ty]);
        let has_one_lane = types().any(|ty| ty.shape() == Some(1));
        let is_same = inst.args.first().is_some_and(|arg| low_level(self.function.type_of(arg)) == low_level(&inst.ty));
        let is_lanewise = inst.op.lanes() == Lanes::Each && inst.op != Op::Select
            || inst.op.places().is_some()
            || inst.op == Op::Bitcast;
        match inst.op {
            Op::Copy | Op::Once | Op::Bitcast | Op::ExtractElement | Op::BuildVector if is_same => {
                let value = self.value(&inst.args[0])?;
                return self.check_type(&inst.ty).map(|()| vec![Value { ty: inst.ty.clone(), ..value }]);
            }
            Op::ExtractValue => {
                let member = self.values.get(&inst.args[0]).and_then(|pair| pair.get(inst.path[0] as usize));
                return member.map(|value| vec![value.clone()]).ok_or_else(|| self.refuse("an aggregate"));
            }
            _ if has_one_lane && !is_lanewise => return Err(self.refuse("a vector of one lane")),
            _ => {}
        }
        let missing = YOUNG_FLAGS.iter().filter(|(_, since)| self.release < *since);
        let flags = missing.fold(inst.flags.without(Flags::WIDENED), |flags, (flag, _)| flags.without(*flag));
        let text = format!("{flags} {}", self.operation(index, inst)?).trim_start().to_owned();
        match &inst.ty {
            Type::Void => self.emit_all(&[], text),
            Type::Struct { fields, .. } if inst.op.signature().results.len() == 2 || inst.op == Op::CmpXchg => {
                self.emit_all(fields, text)
            }
            ty => self.emit(ty, text).map(|value| vec![value]),
        }
    }
}
