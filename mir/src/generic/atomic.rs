//! Generic opcodes that update memory atomically.

use super::reader::Reader;
use crate::text::syntax::Statement;
use laneproof_ir::formula::Expander;
use laneproof_ir::{Family, Inst, Op, Operand, Result, Type, Update};

/// What follows `G_ATOMICRMW_`, with the first release that has it.
pub const UPDATES: [(&str, Update, u32); 21] = [
    ("XCHG", Update::Exchange, 13),
    ("ADD", Update::Apply(Op::Add), 13),
    ("SUB", Update::Apply(Op::Sub), 13),
    ("AND", Update::Apply(Op::And), 13),
    ("NAND", Update::Nand, 13),
    ("OR", Update::Apply(Op::Or), 13),
    ("XOR", Update::Apply(Op::Xor), 13),
    ("MAX", Update::Apply(Op::SMax), 13),
    ("MIN", Update::Apply(Op::SMin), 13),
    ("UMAX", Update::Apply(Op::UMax), 13),
    ("UMIN", Update::Apply(Op::UMin), 13),
    ("FADD", Update::Apply(Op::FAdd), 13),
    ("FSUB", Update::Apply(Op::FSub), 13),
    ("FMAX", Update::Apply(Op::MaxNum), 15),
    ("FMIN", Update::Apply(Op::MinNum), 15),
    ("FMAXIMUM", Update::Apply(Op::Maximum), 21),
    ("FMINIMUM", Update::Apply(Op::Minimum), 21),
    ("UINC_WRAP", Update::IncrementWrapping, 16),
    ("UDEC_WRAP", Update::DecrementWrapping, 16),
    ("USUB_COND", Update::SubtractIfAtLeast, 20),
    ("USUB_SAT", Update::Apply(Op::USubSat), 20),
];

impl Reader<'_, '_> {
    fn atomic(&mut self, statement: &Statement, op: Op, ty: Type, mut values: Vec<Operand>) -> Result<Inst> {
        let pointer = self.pointer_operand(&statement.arg(0)?)?;
        let (in_memory, access) = self.access(statement, &pointer, &self.ty(&values[0]), false)?;
        if in_memory.width() != self.ty(&values[0]).width() {
            return Err(self.builder().unsupported(format!("{} on a part of its register", statement.opcode)));
        }
        values.insert(0, pointer);
        let mut inst = Inst::new(op, ty, values).with_align(access.align);
        access.mark(&mut inst);
        if inst.atomic.is_none() { Err(self.builder().invalid("this access needs an ordering")) } else { Ok(inst) }
    }

    pub(super) fn update(&mut self, statement: &Statement, name: &str) -> Result<Operand> {
        let (_, update, _) =
            UPDATES.iter().find(|(known, ..)| *known == name).ok_or_else(|| statement.unsupported())?;
        statement.expect_operands(2)?;
        let (value, builder) = (self.value(&statement.arg(1)?)?, self.builder());
        let is_float =
            matches!(update, Update::Apply(op) if matches!(op.family(), Family::Float(_) | Family::MinMax(_)));
        let value = if is_float { builder.float(&value)? } else { builder.int(&value)? };
        let mut inst = self.atomic(statement, Op::AtomicRmw, self.ty(&value), vec![value])?;
        inst.atomic.iter_mut().for_each(|atomic| atomic.update = Some(*update));
        self.builder().push(inst)
    }

    /// The old value, and whether it was the expected one if the opcode says that too.
    pub(super) fn compare_and_exchange(&mut self, statement: &Statement) -> Result<Vec<Operand>> {
        let values = self.values(&statement.args[1..])?;
        let values = values.iter().map(|value| self.builder().int(value)).collect::<Result<Vec<_>>>()?;
        let mut inst =
            self.atomic(statement, Op::CmpXchg, Type::structure([self.ty(&values[0]), Type::BOOL]), values)?;
        inst.atomic.iter_mut().for_each(|atomic| atomic.on_failure = atomic.on_failure.or(Some(atomic.ordering)));
        let (count, builder) = (if statement.opcode.ends_with("_SUCCESS") { 2 } else { 1 }, self.builder());
        let pair = builder.push(inst)?;
        (0..count).map(|index| builder.member(&pair, index)).collect()
    }
}
