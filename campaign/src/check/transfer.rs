//! Carries an input from one reading of a function to another.

use laneproof_interp::{Input, Value};
use laneproof_ir::{Bits, Function, Lane, ParamKind};

/// An input of `from` as one of `to`. In MIR the same registers can come in another order, and with other types.
pub fn transfer_input(input: &Input, from: &Function, to: &Function) -> Option<Input> {
    let named = |name: &str| from.params.iter().position(|param| param.name == name);
    let are_named = from.params.iter().all(|param| param.kind == ParamKind::Register);
    let argument = |(index, param): (usize, &laneproof_ir::Param)| {
        let index = if are_named { named(&param.name)? } else { index };
        let values = input.args.get(index)?;
        if from.params[index].ty.at_vscale(1) == param.ty.at_vscale(1) {
            return Some(values.clone());
        }
        let lanes = values.iter().map(|value| if let Value::Lane(lane) = value { lane.bits().cloned() } else { None });
        let bits = lanes.collect::<Option<Vec<Bits>>>()?.into_iter().reduce(|low, high| high.concat(&low))?;
        let (bits, width) = (bits.resize(param.ty.width()), param.ty.element().filter(|ty| !ty.is_pointer())?.width());
        Some(
            (0..param.ty.lane_count() as u32)
                .map(|lane| Lane::Bits(bits.extract(lane * width, width)).into())
                .collect(),
        )
    };
    let mut moved = input.clone();
    moved.vscale = input.vscale.or(from.vscale);
    moved.args = to.params.iter().enumerate().map(argument).collect::<Option<_>>()?;
    Some(moved)
}
