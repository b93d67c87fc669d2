//! Finds the object that an integer points into. A step from a pointer is far easier to reason about than a number.

use crate::address::stepped;
use laneproof_ir::arrange::DraftBlock;
use laneproof_ir::formula::{Builder, bits_of, number};
use laneproof_ir::{Bits, Function, Inst, Op, Operand, Result, Scalar, Type};

/// What is known about the pointers of a function besides those that it is given or names.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum OtherPointers {
    #[default]
    None,
    Loaded,
    /// Any number may be one.
    Computed,
}

impl OtherPointers {
    pub fn of(ir: &Function) -> OtherPointers {
        let has_pointer = |inst: &Inst| inst.ty.lane_types().iter().any(|lane| lane.is_pointer());
        if ir.body.iter().any(|inst| inst.op == Op::IntToPtr) {
            return OtherPointers::Computed;
        }
        let loads = ir.body.iter().any(|inst| inst.op.reads_memory() && has_pointer(inst));
        if loads { OtherPointers::Loaded } else { OtherPointers::None }
    }
}

/// Which pointer a value is computed from, on every path.
#[derive(Clone, PartialEq)]
enum Base {
    /// A loop has not come round to it yet.
    Unvisited,
    None,
    One(Operand),
    Unsure,
}

struct Bases(Vec<Base>);

impl Bases {
    fn new(function: &Function, others: OtherPointers) -> Bases {
        let mut bases = Bases(vec![Base::Unvisited; function.body.len()]);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (index, inst) in function.body.iter().enumerate() {
                let of = |arg| bases.of(function, arg);
                let base = match inst.op {
                    Op::Gep | Op::Copy | Op::Once | Op::IntToPtr => of(&inst.args[0]),
                    _ if inst.ty.is_pointer() => Base::One(Operand::Inst(index)),
                    Op::Phi => inst.args.iter().map(of).fold(Base::Unvisited, Base::either),
                    Op::Select => inst.args[1..].iter().map(of).fold(Base::Unvisited, Base::either),
                    op if op.reads_memory() && others == OtherPointers::Loaded => Base::Unsure,
                    op if op.reads_memory() || op.has_predicate() => Base::None,
                    _ => inst.args.iter().map(of).fold(Base::None, Base::both),
                };
                let base = Base::either(bases.0[index].clone(), base);
                has_changed |= base != std::mem::replace(&mut bases.0[index], base.clone());
            }
        }
        bases
    }

    fn of(&self, function: &Function, value: &Operand) -> Base {
        match value {
            Operand::Inst(index) => self.0[*index].clone(),
            Operand::Param(_) if function.type_of(value).is_pointer() => Base::One(value.clone()),
            Operand::Param(_) | Operand::Const(_) => Base::None,
        }
    }
}

impl Base {
    fn either(self, other: Base) -> Base {
        match (self, other) {
            (Base::Unvisited, base) | (base, Base::Unvisited) => base,
            (one, other) if one == other => one,
            _ => Base::Unsure,
        }
    }

    fn both(self, other: Base) -> Base {
        match (self, other) {
            (Base::Unvisited, _) | (_, Base::Unvisited) => Base::Unvisited,
            (Base::None, base) | (base, Base::None) => base,
            (one, other) => one.either(other),
        }
    }
}

/// How far `address` lies past `base`.
fn distance(builder: &mut Builder, bases: &Bases, address: Operand, base: &Operand) -> Result<Operand> {
    // Summing the other terms spares the solver from cancelling the base.
    let (mut offset, mut rest) = (number(&builder.ty(&address), 0), address);
    while let Some(sum) = builder.function.definition(&rest).filter(|inst| inst.op == Op::Add && inst.flags.is_empty())
    {
        let Some(index) = sum.args.iter().position(|arg| bases.of(&builder.function, arg) == Base::None) else { break };
        let term = sum.args[index].clone();
        rest = sum.args[1 - index].clone();
        offset = builder.apply(Op::Add, &[&term, &offset])?;
    }
    if builder.function.definition(&rest).is_some_and(|inst| inst.op == Op::PtrToInt && inst.args[0] == *base) {
        return Ok(offset);
    }
    let start = builder.int(base)?;
    let distance = builder.apply(Op::Sub, &[&rest, &start])?;
    builder.apply(Op::Add, &[&distance, &offset])
}

/// Whether the instruction at `index` may become a pointer of type `ty`, since only accesses use it.
fn may_retype(function: &Function, index: usize, ty: &Type, shared_spaces: &[u32]) -> bool {
    let is_shared =
        |ty: &Type| matches!(ty, Type::Scalar(Scalar::Pointer { space, .. }) if shared_spaces.contains(space));
    let mut users = function.body.iter().filter(|inst| inst.args.contains(&Operand::Inst(index))).peekable();
    is_shared(ty)
        && is_shared(&function.body[index].ty)
        && users.peek().is_some()
        && users.all(|it| it.op.reads_memory() || it.op.writes_memory())
}

/// Turns each result of [`pointer`](crate::address::pointer) into a step from the pointer that its address was computed from. Where that is
/// not sure, it stays a pointer that reaches whatever object is at its address.
pub fn find_objects(
    builder: &mut Builder,
    blocks: &mut [DraftBlock],
    others: OtherPointers,
    shared_spaces: &[u32],
) -> Result<()> {
    if others == OtherPointers::Computed {
        return Ok(());
    }
    let bases = Bases::new(&builder.function, others);
    for block in blocks {
        builder.leave_block();
        for index in std::mem::take(&mut block.insts) {
            let (inst, first) = (&builder.function.body[index], builder.function.body.len());
            if let (Op::IntToPtr, Base::One(base)) = (inst.op, bases.0[index].clone())
                && let own = builder.ty(&base)
                && (own == inst.ty || may_retype(&builder.function, index, &own, shared_spaces))
            {
                let address = inst.args[0].clone();
                builder.at.line = inst.line;
                let offset = distance(builder, &bases, address, &base)?;
                let is_start = bits_of(&offset).is_some_and(Bits::is_zero);
                let mut step = if is_start { Inst::new(Op::Copy, own, vec![base]) } else { stepped(own, base, offset) };
                step.line = builder.at.line;
                builder.function.body[index] = step;
            }
            block.insts.extend((first..builder.function.body.len()).chain([index]));
        }
    }
    Ok(())
}
