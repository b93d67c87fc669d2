//! Prints addresses, stack objects and accesses.

use super::printer::{Printer, listed, low_level};
use crate::generic::atomic::UPDATES;
use crate::generic::objects::TRANSFERS;
use crate::text::access::{ORDERINGS, SCOPES};
use laneproof_ir::formula::{int_like, lane_width};
use laneproof_ir::{Constant, Inst, Op, Operand, Ordering, Result, Scalar, Type};

fn ordering(ordering: Ordering) -> (&'static str, i64) {
    let (name, _, code) = ORDERINGS.iter().find(|row| row.1 == ordering).expect("the table has every ordering");
    (name, *code)
}

/// The memory operand of `inst` for a value of type `ty` behind `pointer`.
fn memory_operand(inst: &Inst, verb: &str, ty: &Type, pointer: &Type, align: u64) -> String {
    let mut words = vec![if inst.is_volatile { format!("volatile {verb}") } else { verb.into() }];
    if let Some(atomic) = &inst.atomic {
        words.extend((!atomic.scope.is_empty()).then(|| format!("syncscope(\"{}\")", atomic.scope)));
        words.extend([Some(atomic.ordering), atomic.on_failure].into_iter().flatten().map(|it| ordering(it).0.into()));
    }
    let space = match pointer.element() {
        Some(Scalar::Pointer { space: space @ 1.., .. }) => format!(", addrspace {space}"),
        _ => String::new(),
    };
    format!("({} ({}), align {}{space})", words.join(" "), low_level(ty), align.max(1))
}

impl Printer<'_> {
    pub(super) fn address(&mut self, inst: &Inst) -> Result<String> {
        let [base, index] = &inst.args[..] else { return Err(self.refuse("getelementptr without exactly one index")) };
        let (base, mut offset) = (self.value(base)?, self.index(index, lane_width(&inst.ty), "G_SEXT")?);
        let stride = self.function.layout.stride(&inst.pointee);
        if base.ty != inst.ty || offset.ty != int_like(&inst.ty) {
            return Err(self.refuse("getelementptr of a scalar and a vector"));
        }
        if stride != 1 {
            let stride = self.value(&Constant::int(offset.ty.clone(), stride as i64).into())?;
            offset = self.emit(&stride.ty, format!("G_MUL {offset}, {stride}"))?;
        }
        Ok(format!("G_PTR_ADD {base}, {offset}"))
    }

    pub(super) fn access(&mut self, inst: &Inst) -> Result<String> {
        let args = self.values(&inst.args)?;
        let update = inst.atomic.as_ref().and_then(|atomic| atomic.update);
        let update = UPDATES.iter().find(|row| Some(row.1) == update && row.2 <= self.release);
        let (opcode, verb, ty, pointer) = match (inst.op, update) {
            (Op::Load, _) => ("G_LOAD".into(), "load", &inst.ty, &args[0]),
            (Op::Store, _) => ("G_STORE".into(), "store", &args[0].ty, &args[1]),
            (Op::CmpXchg, _) => ("G_ATOMIC_CMPXCHG_WITH_SUCCESS".into(), "load store", &args[1].ty, &args[0]),
            (_, Some((name, ..))) => (format!("G_ATOMICRMW_{name}"), "load store", &inst.ty, &args[0]),
            (_, None) => return Err(self.refuse("this atomicrmw")),
        };
        Ok(format!("{opcode} {} :: {}", listed(&args), memory_operand(inst, verb, ty, &pointer.ty, inst.align)))
    }

    pub(super) fn transfer(&mut self, inst: &Inst) -> Result<String> {
        let (opcode, ..) = TRANSFERS.iter().find(|row| row.1 == inst.op).expect("it copies or fills bytes");
        let args = self.values(&inst.args)?;
        let pointers = ["store", "load"].iter().zip(&args).enumerate().filter(|(_, (_, arg))| arg.ty.is_pointer());
        let align = |index: usize| inst.arg_attrs.get(index).map_or(1, |attrs| attrs.align);
        let operands = pointers.map(|(at, (verb, arg))| memory_operand(inst, verb, &Type::int(8), &arg.ty, align(at)));
        Ok(format!("{opcode} {}, 0 :: {}", listed(&args), listed(&operands.collect::<Vec<_>>())))
    }

    pub(super) fn fence(&self, inst: &Inst) -> Result<String> {
        let atomic = inst.atomic.as_ref().expect("a fence has an ordering");
        let scope = SCOPES.iter().position(|known| *known == atomic.scope).ok_or_else(|| self.refuse("this scope"))?;
        Ok(format!("G_FENCE {}, {scope}", ordering(atomic.ordering).1))
    }

    /// The operand that names the object of an `alloca`, which is declared if it is new.
    pub(super) fn slot(&mut self, pointer: &Operand) -> Result<String> {
        let function = self.function;
        let slot = function.definition(pointer).filter(|inst| inst.op == Op::Alloca);
        let size = slot.and_then(|slot| slot.immediate(0)?.checked_mul(function.layout.stride(&slot.pointee)));
        let is_static = matches!(pointer, Operand::Inst(index) if function.block_of(*index) == 0);
        let (Some(slot), Some(size @ 1..), true) = (slot, size, is_static) else {
            return Err(self.refuse("an alloca that is empty or has no fixed place"));
        };
        let id = self.slots.iter().position(|(known, _)| known == pointer).unwrap_or(self.slots.len());
        if id == self.slots.len() {
            self.slots
                .push((pointer.clone(), format!("  - {{ id: {id}, size: {size}, alignment: {} }}\n", slot.align)));
        }
        Ok(format!("%stack.{id}"))
    }
}
