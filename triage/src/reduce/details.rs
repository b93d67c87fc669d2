//! Edits that drop flags and attributes, and simplify constants. None writes undef or poison.

use super::case::one;
use super::{Case, parts, places};
use laneproof_interp::Value;
use laneproof_ir::{Attrs, Bits, Constant, Flags, Function, Inst, Lane, Op, Operand, Scalar};

pub(super) fn edits(case: &Case) -> Vec<Case> {
    let mut found = decorations(case);
    for index in places(case.function.body.len()) {
        let inst = &case.function.body[index];
        for (position, constant) in
            inst.args.iter().enumerate().filter_map(|(position, arg)| Some((position, arg.constant()?)))
        {
            found.extend(simpler_constants(case, index, position, constant));
        }
    }
    found
}

fn strip(inst: &mut Inst) {
    (inst.flags, inst.arg_attrs, inst.result_attrs) = (Flags::NONE, Vec::new(), Attrs::default());
    (inst.aliasing, inst.is_volatile) = (None, false);
    inst.atomic.take_if(|_| matches!(inst.op, Op::Load | Op::Store));
}

fn decorations(case: &Case) -> Vec<Case> {
    let (function, mut found) = (&case.function, Vec::new());
    let mut attempt = |edit: &dyn Fn(&mut Function)| {
        found.extend(case.edited(|case| {
            edit(&mut case.function);
            (case.function != *function).then_some(())
        }));
    };
    let wholesale: [&dyn Fn(&mut Function); 8] = [
        &|function| function.blocks.iter_mut().for_each(|block| block.loop_options.clear()),
        &|function| function.body.iter_mut().for_each(strip),
        &|function| function.params.iter_mut().for_each(|param| param.attrs = Attrs::default()),
        &|function| function.result_attrs = Attrs::default(),
        &|function| function.compiler_attrs.clear(),
        &|function| function.mode = Default::default(),
        &|function| function.effects = Default::default(),
        &|function| function.convention.clear(),
    ];
    attempt(&|function| wholesale.iter().for_each(|edit| edit(function)));
    wholesale.into_iter().for_each(&mut attempt);
    places(function.params.len())
        .for_each(|index| attempt(&|function| function.params[index].attrs = Attrs::default()));
    places(function.compiler_attrs.len())
        .for_each(|index| attempt(&|function| _ = function.compiler_attrs.remove(index)));
    for block in places(function.blocks.len()) {
        places(function.blocks[block].loop_options.len())
            .for_each(|index| attempt(&|function| _ = function.blocks[block].loop_options.remove(index)));
    }
    for index in places(function.body.len()) {
        let flags = function.body[index].flags;
        attempt(&|function| strip(&mut function.body[index]));
        flags.each().for_each(|flag| attempt(&|function| function.body[index].flags = flags.without(flag)));
    }
    found
}

fn simpler_constants(case: &Case, index: usize, position: usize, constant: &Constant) -> Vec<Case> {
    let (types, count) = (constant.ty.lane_types(), constant.lanes.len());
    let zero = |ty: Scalar| Bits::zero(ty.width());
    let set = |lanes: std::ops::Range<usize>, value: &dyn Fn(Scalar) -> Bits| {
        let lane = |lane: usize| {
            if lanes.contains(&lane) { Lane::Bits(value(types[lane])) } else { constant.lanes[lane].clone() }
        };
        Constant::new(constant.ty.clone(), (0..count).map(lane))
    };
    let with = |simpler: Constant, in_input_too: bool| {
        case.edited(|case| {
            // An input often fails because it equals the constant.
            for value in case.input.args.iter_mut().flatten().filter(|_| in_input_too) {
                let same = constant.lanes.iter().position(|lane| matches!(value, Value::Lane(own) if own == lane));
                same.inspect(|lane| *value = simpler.lanes[*lane].clone().into());
            }
            case.function.body[index].args[position] = Operand::Const(simpler);
            Some(())
        })
    };
    let names_lanes = matches!(
        (case.function.body[index].op, position),
        (Op::ShuffleVector | Op::VectorShuffle | Op::InsertElement, 2) | (Op::ExtractElement, 1) | (Op::Gep, _)
    );
    let mut simpler = vec![set(0..count, &zero)];
    if names_lanes || constant.ty.is_pointer() {
        return simpler.into_iter().filter_map(|simpler| with(simpler, false)).collect();
    }
    simpler.push(set(0..count, &one));
    let mut found: Vec<Case> = simpler.iter().filter_map(|simpler| with(simpler.clone(), true)).collect();
    simpler.extend(parts(count).take(30).map(|part| set(part, &zero)));
    found.extend(simpler.into_iter().filter_map(|simpler| with(simpler, false)));
    found.extend(case.edited(|case| {
        let argument =
            case.add_argument("c", constant.ty.clone(), constant.lanes.iter().cloned().map(Value::from).collect());
        case.function.body[index].args[position] = argument;
        Some(())
    }));
    found
}
