//! Programs built around the left side of a rule. They know its shape and its conditions, never its right side.

use crate::edges::edge;
use crate::lower::lowered;
use crate::{Builder, Random, Settings, mutate};
use laneproof_ir::rule::{Constants, Rewrite, fold, plain_mask};
use laneproof_ir::{Bits, Constant, Function, Inst, Lane, Op, Operand, Scalar, Type, class};

/// A program that holds the left side of the last of `rewrites`, in its mode. The others may supply its operands,
/// which tests rules in combination. `None` if a left side has a constant expression with no value.
pub fn around(rewrites: &[&Rewrite], settings: &Settings, random: &mut Random) -> Option<Function> {
    let (rewrite, others) = rewrites.split_last()?;
    let mut builder = Builder::new(settings, random);
    builder.function.mode = rewrite.before.mode;
    builder.max_params = usize::MAX;
    builder.steps = builder.random.below(3);
    let constants = builder.solve(rewrite);
    let values = builder.left_side(rewrite, &constants, others, false)?;
    let root = values.last()?.clone();
    let ty = builder.function.type_of(&root).clone();
    let result = match builder.random.below(8) {
        // A second use of an inner value, which the rewrite must leave intact.
        0 => {
            let inner = builder.random.pick(&values).clone();
            builder.second_use(root, inner)
        }
        1 | 2 if ty != Type::Void => builder.user_of(&root),
        _ => root,
    };
    let has_value = *builder.function.type_of(&result) != Type::Void;
    Some(builder.finish(has_value.then_some(result)))
}

/// A program for a real compiler that holds the left side of `rewrite`, or one time in four something close to it.
/// Most have nothing else, since a compiler has other combines that would get there first. `None` if the draw cannot
/// be written in the syntax of `settings`.
pub fn for_compiler(rewrite: &Rewrite, settings: &Settings, random: &mut Random) -> Option<Function> {
    let kind = random.below(16);
    if kind < 2 {
        return lowered(around(&[rewrite], settings, random)?, settings);
    }
    let mut builder = Builder::new(settings, random);
    (builder.function.mode, builder.max_params) = (rewrite.before.mode, usize::MAX);
    let constants = if kind == 2 { builder.guess(rewrite) } else { builder.ordinary_constants(rewrite) };
    let values = builder.left_side(rewrite, &constants, &[], true)?;
    // Every result of an operation that has several is used.
    let is_used = |value: &&Operand| builder.function.operands().any(|operand| operand == *value);
    let unused: Vec<Operand> = values.iter().rev().filter(|value| !is_used(value)).cloned().collect();
    let mut unused =
        unused.into_iter().filter(|value| *builder.function.type_of(value) != Type::Void).collect::<Vec<_>>();
    if kind == 3 && values.len() > 1 {
        unused.push(builder.random.pick(&values[..values.len() - 1]).clone());
        unused.retain(|value| *builder.function.type_of(value) != Type::Void);
        builder.choose_mode();
    }
    let result = unused.into_iter().reduce(|all, next| builder.second_use(all, next));
    let function = lowered(builder.finish(result), settings)?;
    let is_near_miss = kind == 4 || kind == 5;
    if is_near_miss { lowered(mutate(&function, settings, random), settings) } else { Some(function) }
}

impl Builder<'_, '_> {
    /// Appends the left side, and returns its values in order. If it `is_bare`, its operands are parameters.
    fn left_side(
        &mut self,
        rewrite: &Rewrite,
        constants: &[Option<Constant>],
        others: &[&Rewrite],
        is_bare: bool,
    ) -> Option<Vec<Operand>> {
        let before = &rewrite.before;
        let mut params = Vec::new();
        for (index, (param, constant)) in before.params.iter().zip(constants).enumerate() {
            let supplies = |other: &&&Rewrite| *other.before.type_of(&other.root) == param.ty;
            params.push(match (constant, others.iter().find(supplies)) {
                (Some(constant), _) => constant.clone().into(),
                _ if is_bare && !is_asked_about(rewrite, index) => self.parameter(&param.ty),
                _ if param.ty.element().is_none_or(Scalar::is_pointer) => self.leaf(&param.ty),
                (_, Some(other)) if self.random.one_in(2) => {
                    let constants = self.solve(other);
                    self.left_side(other, &constants, &[], false)?.pop()?
                }
                _ if is_bare => self.value_that_meets(rewrite, index, constants),
                _ if is_asked_about(rewrite, index) && !self.random.one_in(8) => {
                    self.known_value(&param.ty, &lanes_asked_about(rewrite, index, constants))
                }
                _ if self.random.one_in(10) => self.entangled(&param.ty),
                _ if self.random.one_in(2) => self.parameter(&param.ty),
                _ => self.value(&param.ty),
            });
        }
        let mut expressions = Constants::new(before, constants);
        let mut values: Vec<Option<Operand>> = vec![None; before.body.len()];
        for (index, pattern) in before.body.iter().enumerate().filter(|(index, _)| rewrite.pattern[*index]) {
            let mut operand = |arg: &Operand| match arg {
                Operand::Param(index) => Some(params[*index].clone()),
                Operand::Inst(index) if rewrite.pattern[*index] => values[*index].clone(),
                _ => expressions.evaluate(arg).map(Operand::from),
            };
            let mut inst = pattern.clone();
            inst.args = pattern.args.iter().map(&mut operand).collect::<Option<_>>()?;
            values[index] = Some(self.push_instance(inst));
        }
        Some(values.into_iter().flatten().collect())
    }

    /// Appends an instruction of a rule in one of the ways that a program may write it.
    fn push_instance(&mut self, mut inst: Inst) -> Operand {
        (inst.name, inst.line) = (String::new(), 0);
        let lanes = inst.args.first().map_or(0, |first| self.function.type_of(first).lane_count());
        match (inst.op, inst.args.last_mut()) {
            (Op::ShuffleVector | Op::VectorShuffle, Some(Operand::Const(mask))) => *mask = plain_mask(mask, lanes),
            (Op::ExtractElement | Op::InsertElement, Some(Operand::Const(index))) => {
                if let Some(bits) = index.splat_bits().filter(|bits| bits.width() < 64 && self.random.one_in(2)) {
                    *index = Constant::splat(Type::int(64), Lane::Bits(bits.resize(64)));
                }
            }
            _ => {}
        }
        let constants: Option<Vec<_>> = inst.args.iter().map(|arg| arg.constant().cloned()).collect();
        let literal = constants.filter(|_| inst.op == Op::BuildVector).and_then(|args| fold(&inst, &args));
        if let Some(literal) = literal.filter(|_| self.random.one_in(2)) {
            return literal.into();
        }
        let (reads, ty) = (inst.op.reads_memory(), inst.ty.clone());
        let value = self.push(inst);
        // A rule must not move a load past this.
        if reads && self.random.one_in(6) {
            self.store(&ty);
        }
        value
    }

    /// A result that depends on both values, or else `root`.
    fn second_use(&mut self, root: Operand, inner: Operand) -> Operand {
        let ty = self.function.type_of(&root).clone();
        if ty == Type::Void {
            return inner;
        }
        let types = [ty.clone(), self.function.type_of(&inner).clone()];
        let pair = Type::structure(types);
        let members = [root, inner].into_iter().enumerate();
        members.fold(Constant::splat(pair.clone(), Lane::Poison).into(), |partial, (index, member)| {
            let mut insert = Inst::new(Op::InsertValue, pair.clone(), vec![partial, member]);
            insert.path = vec![index as u32];
            self.function.push(insert)
        })
    }

    /// A value of which a compiler can tell that it meets the precondition: an integer with as many unknown bits as
    /// that allows, or a float that is in none of the classes that it asks about.
    fn value_that_meets(&mut self, rewrite: &Rewrite, param: usize, constants: &[Option<Constant>]) -> Operand {
        let ty = &rewrite.before.params[param].ty;
        let meets = |lanes: &[Bits]| {
            let mut values = constants.to_vec();
            values[param] = Some(Constant::new(ty.clone(), lanes.iter().cloned().map(Lane::Bits)));
            let mut expressions = Constants::new(&rewrite.before, &values);
            rewrite.conditions.iter().all(|condition| expressions.holds(condition))
        };
        let (Some(Scalar::Int(width)), count) = (ty.element(), ty.lane_count()) else {
            let tests =
                rewrite.before.body.iter().filter(|it| it.op == Op::IsFPClass && it.args[0] == Operand::Param(param));
            let excluded = tests.fold(0, |all, test| all | !test.immediate(1).unwrap_or(0) as u16 & class::ALL);
            let value = self.known_parameter(ty);
            let attrs = &mut self.function.params.last_mut().expect("one was just added").attrs;
            (attrs.noundef, attrs.nofpclass) = (true, if self.settings.release >= 17 { excluded } else { 0 });
            return value;
        };
        let starts = [Bits::zero(width), Bits::new(width, 1), Bits::ones(width)].map(|bits| vec![bits; count]);
        let Some(start) = starts.into_iter().find(|start| meets(start)) else {
            return self.known_value(ty, &lanes_asked_about(rewrite, param, constants));
        };
        // A bit is left unknown if the condition holds with it flipped, alone and with the others.
        let mut flipped = start.clone();
        for (lane, bit) in (0..count).flat_map(|lane| (0..width).map(move |bit| (lane, bit))) {
            let flip = |lanes: &[Bits]| {
                let mut lanes = lanes.to_vec();
                lanes[lane] = lanes[lane].xor(&Bits::new(width, 1).shl(bit));
                lanes
            };
            if meets(&flip(&start)) && meets(&flip(&flipped)) {
                flipped = flip(&flipped);
            }
        }
        let lanewise = |combine: fn(&Bits, &Bits) -> Bits| {
            Constant::new(ty.clone(), start.iter().zip(&flipped).map(|(a, b)| Lane::Bits(combine(a, b))))
        };
        let mut value = self.parameter(ty);
        self.function.params.last_mut().expect("one was just added").attrs.noundef = true;
        for (op, mask, idle) in [(Op::And, lanewise(Bits::xor), -1), (Op::Or, lanewise(Bits::and), 0)] {
            if mask != Constant::int(ty.clone(), idle) {
                value = self.function.push(Inst::new(op, ty.clone(), vec![value, mask.into()]));
            }
        }
        value
    }

    /// A value that an analysis can say something about, above all in the lanes `asked`.
    fn known_value(&mut self, ty: &Type, asked: &[u64]) -> Operand {
        let Some(element) = ty.element() else { return self.leaf(ty) };
        let kind =
            if asked.is_empty() || self.random.one_in(4) { self.random.below(8) } else { 2 + self.random.below(4) };
        let value = match (kind, element.is_int()) {
            (0, _) => Some(self.constant(ty).into()),
            (1, _) => {
                let value = self.variable(ty);
                self.apply(Op::Freeze, vec![value])
            }
            (2, true) => Some(Constant::int(ty.clone(), 0).into()),
            (3..=5, true) => {
                let on = if self.random.one_in(4) { edge(element, self.random) } else { Bits::ones(element.width()) };
                let lane = |(index, is_on): (u64, bool)| match is_on && !asked.contains(&index) {
                    true => Lane::Bits(on.clone()),
                    false => Lane::Bits(Bits::zero(on.width())),
                };
                let keep = Constant::new(ty.clone(), (0..).zip(self.lanes_on(ty.lane_count())).map(lane));
                let value = self.known_parameter(ty);
                self.apply(Op::And, vec![value, keep.into()])
            }
            (2 | 3, false) => self.computed(ty),
            _ => None,
        };
        value.unwrap_or_else(|| self.known_parameter(ty))
    }

    /// A value whose lanes all rest on one condition. With that undef, it is unlike any parameter.
    fn entangled(&mut self, ty: &Type) -> Operand {
        let args = vec![self.leaf(&Type::BOOL), self.leaf(ty), self.value(ty)];
        self.apply(Op::Select, args).unwrap_or_else(|| self.leaf(ty))
    }

    fn known_parameter(&mut self, ty: &Type) -> Operand {
        let value = self.parameter(ty);
        let mut some_classes = || {
            let sets = [class::NAN, class::SIGNALING_NAN, class::DENORMAL, class::ZERO, class::INFINITY];
            sets.into_iter().filter(|_| self.random.one_in(2)).fold(0, |all, set| all | set)
        };
        let nofpclass = if ty.format().is_some() && self.settings.release >= 17 { some_classes() } else { 0 };
        let attrs = &mut self.function.params.last_mut().expect("one was just added").attrs;
        (attrs.noundef, attrs.nofpclass) = (!self.random.one_in(3), nofpclass);
        value
    }
}

/// Whether the precondition reads that parameter.
fn is_asked_about(rewrite: &Rewrite, param: usize) -> bool {
    let mut insts = rewrite.before.body.iter().zip(&rewrite.pattern);
    insts.any(|(inst, is_pattern)| !is_pattern && inst.args.contains(&Operand::Param(param)))
}

/// The single lanes of a parameter that the precondition reads.
fn lanes_asked_about(rewrite: &Rewrite, param: usize, constants: &[Option<Constant>]) -> Vec<u64> {
    let mut expressions = Constants::new(&rewrite.before, constants);
    let insts = rewrite.before.body.iter().zip(&rewrite.pattern);
    let reads = insts.filter(|(inst, is_pattern)| {
        !**is_pattern && inst.op == Op::ExtractElement && inst.args[0] == Operand::Param(param)
    });
    reads.filter_map(|(inst, _)| expressions.evaluate(&inst.args[1])?.splat_bits().map(Bits::saturated)).collect()
}
