//! Variables in local memory. `llc` gives them addresses, and the code then has only those numbers.

use crate::convention::Call;
use crate::frame::Frame;
use crate::memory;
use laneproof_ir::{Dialect, Op, Operand, Result, Scalar, Type};

fn is_local(ty: &Type) -> bool {
    ty.lane_types().iter().any(|lane| matches!(lane, Scalar::Pointer { space: 3, .. }))
}

/// The name of the variable that all local accesses go to, if the IR has one there. It lies at address 0.
///
/// Where there is other local memory too, or the code may see an address, nothing tells which number is which pointer.
pub fn only_variable<'c>(frame: &Frame, call: &Call<'c>) -> Result<Option<&'c str>> {
    let ir = call.ir;
    let mut names =
        ir.body.iter().filter(|inst| inst.op == Op::Address && is_local(&inst.ty)).flat_map(|it| &it.symbol);
    let Some(name) = names.next() else { return Ok(None) };
    let stays_inside = ir.body.iter().all(|inst| {
        let place = inst.op.places().map(|places| places.pointer);
        let place = place.or(matches!(inst.op, Op::AtomicRmw | Op::CmpXchg).then_some(0));
        let mut pointers = inst.args.iter().enumerate().filter(|(_, arg)| is_local(ir.type_of(arg)));
        let passes_on = matches!(inst.op, Op::Address | Op::Gep | Op::Select | Op::Phi | Op::Bitcast);
        let is_constant = pointers.clone().any(|(_, arg)| arg.constant().is_some());
        !is_constant && (passes_on || !is_local(&inst.ty) && pointers.all(|(index, _)| Some(index) == place))
    });
    let is_alone = names.all(|other| other == name) && !ir.params.iter().any(|param| is_local(&param.ty));
    let is_selected = frame.builder.function.dialect == Dialect::Machine;
    if stays_inside && is_alone && is_selected && ir.convention == "amdgpu_kernel" {
        return Ok(Some(name));
    }
    Err(frame.builder.unsupported(format!("where @{name} lies in local memory")))
}

/// The address of the [`only_variable`] in the IR, which every local address of the code counts from.
pub fn origin(frame: &mut Frame, call: &Call) -> Result<Option<Operand>> {
    let Some(name) = only_variable(frame, call)? else { return Ok(None) };
    if frame.memory.pointers.values().flatten().any(|pointer| is_local(&frame.builder.ty(pointer))) {
        return Err(frame.builder.unsupported("a variable in local memory that has no address yet"));
    }
    let pointer = memory::global(&mut frame.builder, name)?;
    frame.builder.int(&pointer).map(Some)
}
