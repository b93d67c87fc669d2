//! A function with its failing input, and the steps that edits are made of.

use super::named;
use super::tidy::tidied;
use laneproof_generator::Oddity;
use laneproof_interp::{Input, Run, Value};
use laneproof_ir::{Attrs, Bits, Constant, Dialect, FpMode, Function, Inst, Lane, Op, Operand, Scalar, Type, ll};
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub function: Function,
    pub input: Input,
}

/// What is made smaller, the most important first. Every edit that is kept lowers it, so reducing ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Size {
    /// With the exits of blocks, and with those of the callees.
    instructions: usize,
    edges: usize,
    results: usize,
    odd_values: usize,
    lanes: usize,
    bits: usize,
    decorations: usize,
    /// An argument is simpler than a constant: it shows that the value does not matter.
    constants: usize,
    /// The sum of the numbers that may decide how often loops run.
    bounds: u64,
    parameters: usize,
}

impl Case {
    pub fn size(&self) -> Size {
        let function = &self.function;
        let types = || function.operands().map(|operand| function.type_of(operand));
        let param_attrs = function.params.iter().map(|param| &param.attrs);
        let inst_attrs = function.body.iter().flat_map(|inst| inst.arg_attrs.iter().chain([&inst.result_attrs]));
        let attrs =
            param_attrs.chain(inst_attrs).chain([&function.result_attrs]).filter(|attrs| **attrs != Attrs::default());
        let flags: usize = function.body.iter().map(|inst| inst.flags.each().count()).sum();
        let settings = [
            function.mode != FpMode::default(),
            function.effects != Default::default(),
            !function.convention.is_empty(),
        ];
        let constants = function.operands().filter_map(Operand::constant);
        let lanes = constants.flat_map(|constant| constant.ty.lane_types().into_iter().zip(constant.lanes.iter()));
        // MIR has no float types, so its reader adds casts that the text does not have.
        let is_written = |op: Op| function.dialect == Dialect::Ir || op != Op::Bitcast;
        // Its printer adds one for each argument or result that does not fill its registers.
        let results = function.results.iter().map(|output| function.type_of(&output.value));
        let boundary = function.params.iter().map(|param| &param.ty).chain(results);
        let casts = boundary.filter(|ty| function.dialect != Dialect::Ir && ty.width() % 32 != 0).count();
        let symbols = named::reached(function);
        let in_callees: usize = symbols.values().map(|symbol| named::weight(symbol)).sum();
        let bounds = bounds(self).into_iter().map(|(_, bits)| bits.abs().saturated());
        Size {
            instructions: function.body.iter().filter(|inst| is_written(inst.op)).count()
                + casts
                + function.blocks.len()
                + in_callees,
            edges: function.blocks.iter().map(|block| block.exit.targets().len()).sum(),
            results: function.results.len(),
            odd_values: Oddity::of_values(function, None).filter(|oddity| *oddity == Oddity::Odd).count(),
            bounds: bounds.fold(0, u64::saturating_add),
            lanes: types().map(|ty| ty.lane_count() + usize::from(ty.shape().is_some())).sum(),
            bits: types().map(|ty| ty.width() as usize).sum(),
            decorations: attrs.count()
                + flags
                + function.compiler_attrs.len()
                + function.body.iter().filter(|inst| inst.aliasing.is_some() || inst.is_event()).count()
                + function.blocks.iter().map(|block| block.loop_options.len()).sum::<usize>()
                + symbols.values().filter(|symbol| named::has_contents(symbol)).count()
                + settings.iter().filter(|is_set| **is_set).count(),
            constants: lanes.map(|(ty, lane)| intricacy(ty, lane)).sum(),
            parameters: function.params.len(),
        }
    }

    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (ll::print(&[&self.function], ll::NEWEST_RELEASE), self.input.to_arguments(&self.function)).hash(&mut hasher);
        hasher.finish()
    }

    /// The input with one value in every lane, as it is, and with undef for poison. An edit writes poison where it
    /// does not know a value.
    pub fn inputs(&self) -> Vec<Input> {
        let filled = |fill: &dyn Fn(Scalar, &Lane) -> Lane| {
            let mut input = self.input.clone();
            for (param, values) in self.function.params.iter().zip(&mut input.args) {
                for (ty, value) in param.ty.lane_types().into_iter().zip(values) {
                    if let Value::Lane(hole @ (Lane::Undef | Lane::Poison)) = value {
                        *hole = fill(ty, hole);
                    }
                }
            }
            input
        };
        let plain = |ty: Scalar, _: &Lane| {
            Lane::Bits(Bits::new(ty.width(), ty.format().map_or(0, |format| format.quiet_nan())))
        };
        let mut definite = filled(&plain);
        for value in definite.args.iter_mut().flatten() {
            if let Value::OneOf(choices) = value {
                *value = choices.swap_remove(0);
            }
        }
        let mut inputs = vec![definite, self.input.clone(), filled(&|_, _| Lane::Undef)];
        inputs.dedup();
        inputs
    }

    /// A copy after `edit`, without what is then unused; `None` if it is ill typed or does nothing at all.
    pub(super) fn edited(&self, edit: impl FnOnce(&mut Case) -> Option<()>) -> Option<Case> {
        let mut case = self.clone();
        edit(&mut case)?;
        case.function.remove_dead_code();
        case.function = tidied(case.function)?;
        case.function.remove_dead_code();
        // One that is still there puts the others in the registers or on the stack where they fail.
        if self.without_unused_parameters().is_none() {
            case.remove_unused_parameters();
        }
        case.remove_unused_objects();
        let function = &mut case.function;
        if function.result_type() != self.function.result_type() {
            function.result_attrs = Attrs::default();
        }
        function.params.iter_mut().for_each(|param| param.attrs.returned = false);
        let has_outcome = !function.results.is_empty() || !function.body.is_empty();
        let fits = |inst| function.check(inst).is_ok() && named::fits_callee(function, inst);
        let has_text =
            |constant: &Constant| !constant.ty.is_scalable() || constant.lanes.windows(2).all(|it| it[0] == it[1]);
        let constants = || function.operands().filter_map(Operand::constant);
        (has_outcome && function.body.iter().all(fits) && constants().all(has_text)).then_some(case)
    }

    /// `None` if all are used.
    pub(super) fn without_unused_parameters(&self) -> Option<Case> {
        let mut is_used = vec![false; self.function.params.len()];
        for operand in self.function.operands() {
            if let Operand::Param(index) = operand {
                is_used[*index] = true;
            }
        }
        let mut case = is_used.contains(&false).then(|| self.clone())?;
        case.remove_unused_parameters();
        case.edited(|_| Some(()))
    }

    /// A copy with another function of the same parameters, as [`Case::edited`] makes it.
    pub(super) fn with_function(&self, function: Function) -> Option<Case> {
        self.edited(|case| {
            case.function = function;
            Some(())
        })
    }

    /// Replies go by the number of their event, so those go whose event in the `run` of `original` is gone.
    pub(super) fn drop_replies(&mut self, original: &Function, run: &Run) {
        let acts_at = |function: &Function, line| function.body.iter().any(|it| it.line == line && it.has_effect());
        let mut events = run.events.iter();
        let is_gone = |line| acts_at(original, line) && !acts_at(&self.function, line);
        self.input.replies.retain(|_| events.next().is_none_or(|event| !is_gone(event.line)));
    }

    pub(super) fn replace(&mut self, old: &Operand, new: &Operand) {
        self.function.operands_mut().filter(|operand| *operand == old).for_each(|operand| *operand = new.clone());
    }

    pub(super) fn add_argument(&mut self, name: &str, ty: Type, values: Vec<Value>) -> Operand {
        self.input.args.push(values);
        self.function.add_param(name, ty)
    }

    /// Leaves the instruction at `index` as dead code. Its value becomes an argument, with what it last was in `run`.
    pub(super) fn remove(&mut self, index: usize, run: Option<&Run>) {
        let inst = &self.function.body[index];
        let (name, ty, lanes) = (inst.name.clone(), inst.ty.clone(), run.map_or(&[][..], |run| &run.values[index]));
        if ty != Type::Void {
            let value = |(lane, ty): (usize, Scalar)| match lanes.get(lane).and_then(|lane| lane.bits.as_ref()) {
                Some(address) if ty.is_pointer() && !address.is_zero() => self.pointer(address.low_word()),
                Some(bits) => Lane::Bits(bits.clone()).into(),
                None => Lane::Poison.into(),
            };
            let values = ty.lane_types().into_iter().enumerate().map(value).collect();
            let argument = self.add_argument(&name, ty, values);
            self.replace(&Operand::Inst(index), &argument);
        }
        let inst = &mut self.function.body[index];
        if inst.has_effect() {
            *inst = Inst::new(Op::Freeze, Type::BOOL, vec![Constant::int(Type::BOOL, 0).into()]);
        }
    }

    /// Lets the instruction at `index` go if nothing needs its value.
    pub(super) fn drop_effect(&mut self, index: usize, run: Option<&Run>) {
        self.function.body[index].arg_attrs.clear();
        if self.function.body[index].has_effect() {
            self.remove(index, run);
        }
    }

    fn pointer(&self, address: u64) -> Value {
        let mut offsets =
            self.input.objects.iter().map(|object| (address.wrapping_sub(object.address), object.size)).enumerate();
        let inside = offsets.find(|(_, (offset, size))| offset <= size);
        inside.map_or(Lane::Poison.into(), |(object, (offset, _))| Value::Pointer { object, offset })
    }

    fn remove_unused_parameters(&mut self) {
        let mut places = vec![None; self.function.params.len()];
        for operand in self.function.operands() {
            if let Operand::Param(index) = operand {
                places[*index] = Some(0);
            }
        }
        places.iter_mut().flatten().enumerate().for_each(|(new, place)| *place = new);
        for operand in self.function.operands_mut() {
            if let Operand::Param(index) = operand {
                *index = places[*index].unwrap_or_default();
            }
        }
        let (mut params, mut args) = (places.iter(), places.iter());
        self.function.params.retain(|_| params.next().is_some_and(Option::is_some));
        self.input.args.retain(|_| args.next().is_some_and(Option::is_some));
    }

    /// A global that is no longer named stays as a plain object, for an argument that points into it.
    fn remove_unused_objects(&mut self) {
        let (named, input) = (named::reached(&self.function), &mut self.input);
        input.objects.iter_mut().for_each(|object| _ = object.global.take_if(|name| !named.contains_key(name)));
        let is_address = |value: &Value| match value {
            Value::Lane(_) => false,
            Value::Pointer { .. } => true,
            Value::OneOf(values) => values.iter().any(|value| matches!(value, Value::Pointer { .. })),
        };
        if input.replies.is_empty()
            && input.objects.iter().all(|object| object.global.is_none())
            && !input.args.iter().flatten().any(is_address)
        {
            input.objects.clear();
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Bound {
    Argument(usize),
    Constant { index: usize, position: usize },
}

/// The numbers that may decide how often a loop runs: integer arguments, and constants that are compared or that a
/// phi starts from.
pub(super) fn bounds(case: &Case) -> Vec<(Bound, Bits)> {
    let function = &case.function;
    if function.loops().is_empty() {
        return Vec::new();
    }
    let is_integer = |ty: &Type| matches!(ty, Type::Scalar(Scalar::Int(2..=64)));
    let mut found = Vec::new();
    for (index, (param, lanes)) in function.params.iter().zip(&case.input.args).enumerate() {
        if let ([Value::Lane(Lane::Bits(bits))], true) = (&lanes[..], is_integer(&param.ty)) {
            found.push((Bound::Argument(index), bits.clone()));
        }
    }
    for (index, inst) in function.body.iter().enumerate().filter(|(_, inst)| matches!(inst.op, Op::ICmp | Op::Phi)) {
        for (position, arg) in inst.args.iter().enumerate() {
            let bits = arg.constant().filter(|constant| is_integer(&constant.ty)).and_then(|it| it.splat_bits());
            found.extend(bits.map(|bits| (Bound::Constant { index, position }, bits.clone())));
        }
    }
    found
}

fn intricacy(ty: Scalar, lane: &Lane) -> usize {
    match lane.bits() {
        Some(bits) if bits.is_zero() => 1,
        Some(bits) if *bits == one(ty) => 2,
        Some(_) => 3,
        None => 4,
    }
}

pub(super) fn one(ty: Scalar) -> Bits {
    Bits::new(ty.width(), ty.format().map_or(1, |format| format.round(1.0)))
}
