//! Edits that drop lanes and narrow types, in the function and its input alike.

use super::{Case, parts};
use laneproof_interp::Value;
use laneproof_ir::{Bits, Constant, Exit, Format, Inst, Lane, Op, Operand, Scalar, Type};
use std::collections::BTreeSet;
use std::ops::Range;

const DOUBLE: Scalar = Scalar::Float(Format::Double);
const SINGLE: Scalar = Scalar::Float(Format::Single);

/// A change to every type. Nothing narrows to `half`, which many targets emulate with bugs of their own.
#[derive(Default)]
struct Change {
    /// For vectors of each length, the lanes that stay. One lane becomes a scalar.
    lanes: Vec<(u32, Range<usize>)>,
    elements: Vec<(Scalar, Scalar)>,
}

pub(super) fn edits(case: &Case) -> Vec<Case> {
    let types = || case.function.operands().map(|operand| case.function.type_of(operand));
    let lengths: BTreeSet<u32> = types().filter(|ty| !ty.is_scalable()).filter_map(Type::shape).collect();
    let mut changes = Vec::new();
    for &length in &lengths {
        let kept = parts(length as usize).chain(std::iter::once(0..(length as usize - 1).max(1)));
        changes.extend(kept.map(|kept| Change { lanes: vec![(length, kept)], ..Change::default() }));
    }
    // Vectors that a bitcast or a shuffle ties together must shrink together.
    for (part, of) in [(0, 2), (1, 2)].into_iter().filter(|_| lengths.len() > 1) {
        let share = |length: &u32| (*length, (length * part / of) as usize..(length * (part + 1) / of) as usize);
        changes.push(Change {
            lanes: lengths.iter().filter(|length| *length % of == 0).map(share).collect(),
            ..Change::default()
        });
    }
    let mut elements = vec![vec![(DOUBLE, SINGLE)], vec![(DOUBLE, SINGLE), (Scalar::Int(64), Scalar::Int(32))]];
    for wide in types().filter_map(Type::element).filter(|element| element.is_int()).collect::<BTreeSet<_>>() {
        elements.extend(
            [8, 16, 32, 64, 128]
                .into_iter()
                // An odd width may also grow into the next usual one.
                .filter(|width| {
                    *width != wide.width() && wide != Scalar::BOOL && *width <= wide.width().next_power_of_two().max(8)
                })
                .map(|width| vec![(wide, Scalar::Int(width))]),
        );
    }
    changes.extend(elements.into_iter().map(|elements| Change { elements, ..Change::default() }));
    changes.iter().filter_map(|change| case.edited(|edited| change.apply(case, edited))).collect()
}

impl Change {
    fn kept(&self, ty: &Type) -> Option<Range<usize>> {
        let length = ty.shape().filter(|_| !ty.is_scalable());
        self.lanes.iter().find(|(own, _)| Some(*own) == length).map(|(_, kept)| kept.clone())
    }

    fn element(&self, old: Scalar) -> Scalar {
        self.elements.iter().find(|(from, _)| *from == old).map_or(old, |(_, to)| *to)
    }

    fn ty(&self, old: &Type) -> Type {
        if let Type::Struct { fields, packed } = old {
            return Type::Struct { fields: fields.iter().map(|field| self.ty(field)).collect(), packed: *packed };
        }
        let Some(element) = old.element() else { return old.clone() };
        match self.kept(old) {
            Some(kept) => Type::shaped((kept.len() > 1).then_some(kept.len() as u32), self.element(element)),
            None => old.with_element(self.element(element)),
        }
    }

    /// The lanes of a value of type `ty` that stay, each put through `convert` with its old and new type.
    fn values<T: Clone>(&self, ty: &Type, lanes: &[T], convert: &impl Fn(&T, Scalar, Scalar) -> T) -> Vec<T> {
        if let Type::Struct { fields, .. } = ty {
            let starts =
                fields.iter().scan(0, |start, field| Some(std::mem::replace(start, *start + field.lane_count())));
            return fields
                .iter()
                .zip(starts)
                .flat_map(|(field, start)| self.values(field, &lanes[start..][..field.lane_count()], convert))
                .collect();
        }
        let Some(old) = ty.element() else { return lanes.to_vec() };
        lanes[self.kept(ty).unwrap_or(0..lanes.len())]
            .iter()
            .map(|lane| convert(lane, old, self.element(old)))
            .collect()
    }

    fn apply(&self, old: &Case, new: &mut Case) -> Option<()> {
        for (param, values) in new.function.params.iter_mut().zip(&mut new.input.args) {
            let ty = self.ty(&param.ty);
            if ty != param.ty {
                *values = self.values(&param.ty, values, &narrowed_value);
                // A register's name says how wide it is.
                (param.ty, param.name) = (ty, param.name.trim_start_matches('$').into());
                param.attrs.ranges.clear();
            }
        }
        for operand in new.function.operands_mut() {
            if let Operand::Const(constant) = operand {
                *constant = Constant::new(self.ty(&constant.ty), self.values(&constant.ty, &constant.lanes, &narrowed));
            }
        }
        for block in &mut new.function.blocks {
            if let Exit::Switch { cases, .. } = &mut block.exit {
                cases
                    .iter_mut()
                    .for_each(|(bits, _)| *bits = bits.resize(self.element(Scalar::Int(bits.width())).width()));
                if (1..cases.len()).any(|later| cases[..later].iter().any(|(bits, _)| *bits == cases[later].0)) {
                    return None;
                }
            }
        }
        for (index, inst) in old.function.body.iter().enumerate() {
            let changed = &mut new.function.body[index];
            changed.ty = self.ty(&inst.ty);
            if !self.elements.is_empty() {
                changed.arg_attrs.iter_mut().chain([&mut changed.result_attrs]).for_each(|attrs| attrs.ranges.clear());
            }
            let Some(first) = inst.args.first().filter(|_| inst.op != Op::Phi) else { continue };
            let source = old.function.type_of(first);
            let copied = self.rewire(inst, source, changed).or_else(|| {
                let is_idle = new.function.check(&new.function.body[index]).is_err();
                let first = &new.function.body[index].args[0];
                (is_idle && *new.function.type_of(first) == new.function.body[index].ty).then(|| first.clone())
            });
            copied.inspect(|copied| new.replace(&Operand::Inst(index), copied));
        }
        Some(())
    }

    /// Renumbers the lanes that `old` names in `source`. Returns an operand if `new` now only copies that.
    fn rewire(&self, old: &Inst, source: &Type, new: &mut Inst) -> Option<Operand> {
        let (count, kept) = (source.lane_count(), self.kept(source).unwrap_or(0..source.lane_count()));
        let is_scalar = self.ty(source).shape().is_none();
        let place = |lane: usize| kept.contains(&lane).then(|| lane - kept.start);
        match old.op {
            _ if source.is_scalable() => None,
            Op::ExtractElement if is_scalar => Some(new.args[0].clone()),
            Op::ExtractElement | Op::InsertElement => {
                let last = old.args.len() - 1;
                let lane = place(old.immediate(last)? as usize);
                new.args[last] = Constant::int(Type::int(32), lane.unwrap_or(0) as i64).into();
                (old.op == Op::InsertElement && (is_scalar || lane.is_none()))
                    .then(|| new.args[usize::from(lane.is_some())].clone())
            }
            Op::ShuffleVector | Op::VectorShuffle => {
                let entries = &old.args[2].constant()?.lanes[self.kept(&old.ty).unwrap_or(0..old.ty.lane_count())];
                let entry = |entry: &Lane| {
                    let index = Some(entry.bits()?.saturated() as usize).filter(|index| *index < 2 * count)?;
                    Some((index / count * kept.len() + place(index % count).unwrap_or(0)) as u32)
                };
                let mask: Vec<Option<u32>> = entries.iter().map(entry).collect();
                new.args[2] = Constant::mask(mask.iter().copied()).into();
                (is_scalar && mask.len() == 1).then(|| new.args[mask[0].unwrap_or(0) as usize].clone())
            }
            _ => None,
        }
    }
}

fn narrowed_value(value: &Value, from: Scalar, to: Scalar) -> Value {
    match value {
        Value::Lane(lane) => narrowed(lane, from, to).into(),
        Value::OneOf(choices) => Value::OneOf(choices.iter().map(|choice| narrowed_value(choice, from, to)).collect()),
        Value::Pointer { .. } => value.clone(),
    }
}

/// The value that plays the same part in a narrower type.
fn narrowed(lane: &Lane, from: Scalar, to: Scalar) -> Lane {
    let (Some(bits), true) = (lane.bits(), from != to) else { return lane.clone() };
    let (word, width) = (bits.low_word(), to.width());
    Lane::Bits(match from.format().zip(to.format()) {
        Some((from, to)) => {
            let sign = if bits.is_negative() { to.sign_mask() } else { 0 };
            let magnitude = match word & !from.sign_mask() {
                nan if from.is_nan(nan) && nan & from.quiet_bit() != 0 => to.quiet_nan(),
                nan if from.is_nan(nan) => to.infinity() | 1,
                tiny if tiny < from.min_normal() => tiny.min(to.min_normal() - 1),
                number => to.round(from.widen(number)),
            };
            Bits::new(width, sign | magnitude)
        }
        None if *bits == Bits::sign_bit(from.width()) => Bits::sign_bit(width),
        None if bits.not() == Bits::sign_bit(from.width()) => Bits::sign_bit(width).not(),
        None if bits.saturated() == u64::from(from.width() - 1) => Bits::new(width, (width - 1).into()),
        None => bits.resize(width),
    })
}
