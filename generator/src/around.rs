//! Programs built around the left side of a rule. They know its shape and its conditions, never its right side.

use crate::edges::edge;
use crate::{Builder, Random, Settings};
use laneproof_combines::{Constants, fold, plain_mask};
use laneproof_ir::rule::Rewrite;
use laneproof_ir::{Bits, Constant, Function, Inst, Lane, Op, Operand, Scalar, Type, class};

/// A program that holds the left side of the last of `rewrites`, in its mode. The others may supply its operands,
/// which tests rules in combination. `None` if a left side has a constant expression with no value.
pub fn around(rewrites: &[&Rewrite], settings: &Settings, random: &mut Random) -> Option<Function> {
    let (rewrite, others) = rewrites.split_last()?;
    let mut builder = Builder::new(settings, random);
    builder.function.mode = rewrite.before.mode;
    builder.max_params = usize::MAX;
    builder.steps = builder.random.below(3);
    let values = builder.left_side(rewrite, others)?;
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

impl Builder<'_, '_> {
    /// Appends the left side, and returns its values in order.
    fn left_side(&mut self, rewrite: &Rewrite, others: &[&Rewrite]) -> Option<Vec<Operand>> {
        let (before, constants) = (&rewrite.before, self.solve(rewrite));
        let mut params = Vec::new();
        for (index, (param, constant)) in before.params.iter().zip(&constants).enumerate() {
            let supplies = |other: &&&Rewrite| *other.before.type_of(&other.root) == param.ty;
            params.push(match (constant, others.iter().find(supplies)) {
                (Some(constant), _) => constant.clone().into(),
                _ if param.ty.element().is_none_or(Scalar::is_pointer) => self.leaf(&param.ty),
                (_, Some(other)) if self.random.one_in(2) => self.left_side(other, &[])?.pop()?,
                _ if is_asked_about(rewrite, index) && !self.random.one_in(8) => {
                    self.known_value(&param.ty, &lanes_asked_about(rewrite, index, &constants))
                }
                _ if self.random.one_in(10) => self.entangled(&param.ty),
                _ if self.random.one_in(2) => self.parameter(&param.ty),
                _ => self.value(&param.ty),
            });
        }
        let mut expressions = Constants::new(before, &constants);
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
        let lanes = self.function.type_of(&inst.args[0]).lane_count();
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
        let nofpclass = if ty.format().is_some() { some_classes() } else { 0 };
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
