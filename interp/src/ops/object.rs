//! Operations on whole objects and runs of bytes.

use super::access::{touch, usable};
use super::atomic;
use crate::eval::{Step, Sym};
use crate::memory::{Content, Extent, Life, Place};
use crate::world::Label;
use laneproof_ir::family::Object;
use laneproof_ir::{Function, Inst, Op, Operand, Result, Scalar, Type};
use laneproof_term::Term;

/// In one input, a larger stack object ends the run, as it would end a program.
const MOST_STACK_BYTES: u64 = 1 << 28;

const UNPAIRED: &str = "a stack pointer that does not go straight from llvm.stacksave to llvm.stackrestore";

pub(super) fn lanes(step: &Step, op: Object, args: &[Vec<Sym>]) -> Result<Vec<Sym>> {
    let memory = &step.machine.memory;
    match op {
        Object::Alloca => return Ok(vec![allocated(step, args[0][0])]),
        Object::LifetimeStart => set_life(step, args[0][0], Life::Live)?,
        Object::LifetimeEnd => set_life(step, args[0][0], Life::Dead)?,
        Object::StackSave => return saved_stack(step).map(|lane| vec![lane]),
        Object::StackRestore => {
            let is_saved = step.function.definition(&step.inst.args[0]).is_some_and(|inst| inst.op == Op::StackSave);
            let height = step.g.as_word(args[0][0].bits).filter(|_| is_saved);
            memory.end_objects_since(height.ok_or_else(|| step.machine.unsupported(UNPAIRED))? as usize);
        }
        Object::InvariantStart | Object::InvariantEnd => return Ok(invariant_marker(step, args)),
        Object::ScopeStart => step.inst.aliasing.iter().for_each(|aliasing| memory.start_scopes(&aliasing.scopes)),
        Object::MemCpy | Object::MemMove | Object::MemSet => fill(step, op, args),
    }
    Ok(Vec::new())
}

/// Its bits are the number of stack objects, which nothing but a `stackrestore` may see.
fn saved_stack(step: &Step) -> Result<Sym> {
    let is_it = |operand: &&Operand| step.function.definition(operand).is_some_and(|it| std::ptr::eq(it, step.inst));
    let restores = step.function.body.iter().filter(|inst| inst.op == Op::StackRestore).flat_map(|inst| &inst.args);
    if restores.filter(is_it).count() != step.function.operands().filter(is_it).count() {
        return Err(step.machine.unsupported(UNPAIRED));
    }
    Ok(Sym::plain(step.g.word(step.to.width(), step.machine.memory.stack_height() as u64)))
}

/// Its promise is not checked. It is an event, so that no proof adds or moves one, and nothing after it refutes.
fn invariant_marker(step: &Step, args: &[Vec<Sym>]) -> Vec<Sym> {
    let machine = step.machine;
    machine.world.distrust(machine.state.is_reached(), "what llvm.invariant.start promises");
    atomic::record_access(step, args.concat());
    step.inst.ty.lane_types().into_iter().map(|ty| Sym::plain(step.g.word(ty.width(), 0))).collect()
}

fn allocated(step: &Step, count: Sym) -> Sym {
    let (g, machine, inst) = (step.g, step.machine, step.inst);
    let count = machine.defined(count, Term::TRUE, "the size of a stack object is undef or poison").bits;
    let stride = g.word(step.to.width(), step.function.layout.stride(&inst.pointee));
    let size = g.mul(g.resize(false, count, step.to.width()), stride);
    if machine.world.is_concrete() && g.as_word(size).is_some_and(|size| size > MOST_STACK_BYTES) {
        machine.state.cuts.borrow_mut().push(machine.state.is_reached());
    }
    let life = if is_given_to(step.function, inst, Op::LifetimeStart) { Life::Dead } else { Life::Live };
    let label = Label { name: &inst.name, is_passed: is_given_to(step.function, inst, Op::Call) };
    machine.memory.allocate(label, step.to, size, inst.align, life)
}

/// Whether an instruction with the operation `op` has a pointer into `alloca` as an operand.
fn is_given_to(function: &Function, alloca: &Inst, op: Op) -> bool {
    let is_into_it = |pointer: &Operand| {
        let mut found = function.definition(pointer);
        while let Some(step) = found.filter(|inst| matches!(inst.op, Op::Bitcast | Op::Gep | Op::AddrSpaceCast)) {
            found = function.definition(&step.args[0]);
        }
        found.is_some_and(|inst| std::ptr::eq(inst, alloca))
    };
    function.body.iter().any(|inst| inst.op == op && inst.args.iter().any(is_into_it))
}

fn set_life(step: &Step, pointer: Sym, life: Life) -> Result<()> {
    let (machine, roots) = (step.machine, &step.machine.world.roots);
    let root = step.g.as_word(pointer.origin).map(|root| roots.eldest(root as usize));
    match root.filter(|root| machine.memory.is_own_stack_object(*root) && roots.get(*root).address == pointer.bits) {
        Some(root) => machine.memory.set_life(root, life),
        None if pointer.poison == Term::TRUE => {}
        None => return Err(machine.unsupported("a lifetime marker on what is not plainly a stack object")),
    }
    Ok(())
}

fn fill(step: &Step, op: Object, args: &[Vec<Sym>]) {
    let (g, machine, width) = (step.g, step.machine, step.from.width());
    let length = machine.defined(args[2][0], Term::TRUE, "the length is undef or poison").bits;
    let (on, fitted) = (g.not(g.is_zero(length)), g.resize(false, length, width));
    machine.state.hazard(g.ne(g.resize(false, fitted, g.width(length)), length), "the access is outside the object");
    let extent = |place: Place| match g.as_word(fitted) {
        Some(bytes) => Extent::Bytes(bytes),
        None => Extent::Unknown(g.resize(false, length, g.width(place.address))),
    };
    let place = |operand: usize| {
        let align = step.inst.arg_attrs.get(operand).map_or(1, |attrs| attrs.align);
        // The attribute has made a misaligned pointer poison.
        Place { align: align.max(1), ..usable(step, args[operand][0], operand, on, 1) }
    };
    let (to, from) = (place(0), (op != Object::MemSet).then(|| place(1)));
    if on == Term::FALSE {
        return;
    }
    let (out_of_reach, guard) = (machine.memory.out_of_reach(step.inst), g.and(machine.state.is_reached(), on));
    for place in from.into_iter().chain([to]).filter(|_| step.inst.call.is_some()) {
        machine.memory.check_reach(&out_of_reach, place.origin, guard, step.inst.op.name());
    }
    if step.inst.is_volatile {
        atomic::record_access(step, args.iter().map(|arg| arg[0]).collect());
    }
    if let Some(from) = from {
        machine.memory.touch(touch(step, from, extent(from), on, false));
        if op == Object::MemCpy && from.space == to.space {
            let overlaps =
                g.or(g.ult(g.sub(from.address, to.address), fitted), g.ult(g.sub(to.address, from.address), fitted));
            let may_meet = g.truth(!machine.memory.are_different_objects(from.origin, to.origin));
            machine.state.hazard(
                g.all([may_meet, overlaps, g.ne(from.address, to.address)]),
                "the source and the destination overlap",
            );
        }
    }
    let mut write = touch(step, to, extent(to), on, true);
    machine.memory.touch(write.clone());
    // No byte is inside a length of zero anyway.
    write.on = Term::TRUE;
    machine.memory.write(&write, to, extent(to), from.map_or(Content::Fill(args[1][0]), Content::Copy));
}

/// A new stack object with what `pointer` points to, as `byval` makes one.
pub fn copy_of(step: &Step, pointer: Sym, space: u32, ty: &Type, align: u64) -> Sym {
    let (g, machine, layout) = (step.g, step.machine, &step.function.layout);
    let (memory, bytes, width) = (&machine.memory, layout.stride(ty), g.width(pointer.bits));
    let from = memory.place(machine.defined(pointer, Term::TRUE, "the pointer is undef or poison"), space, 1);
    memory.touch(touch(step, from, Extent::Bytes(bytes), Term::TRUE, false));
    let align = if align == 0 { layout.alignment(ty) } else { align };
    let copy = memory.allocate(
        Label::default(),
        Scalar::Pointer { space, bits: width },
        g.word(width, bytes),
        align,
        Life::Live,
    );
    let write = touch(step, memory.place(copy, space, align), Extent::Bytes(bytes), Term::TRUE, true);
    memory.write(&write, write.place, write.extent, Content::Copy(from));
    copy
}
