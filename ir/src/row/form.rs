//! The types that a row takes, and the intrinsic for each.

use super::Row;
use crate::signature::{Kind, Shape, Signature, Slot};
use crate::{Constant, Format, Function, Inst, Op, Scalar, Type};
use std::ops::RangeInclusive;

#[derive(Debug)]
pub struct Form {
    /// What follows `llvm.` in its name. Empty if LLVM has no intrinsic for it.
    pub intrinsic: String,
    pub args: Vec<Type>,
    /// For each operand that must be a literal, its values. Empty for the others.
    pub literals: Vec<Vec<RangeInclusive<u64>>>,
    pub result: Type,
    /// The tests cannot count on anything that runs it.
    pub is_unchecked: bool,
    /// The generation of a GPU from which on every processor has it.
    pub first_generation: Option<u32>,
}

/// A type as the names of intrinsics spell it.
fn ty(text: &str) -> Option<Type> {
    if let Some(Type::Vector(least, element)) = text.strip_prefix("nx").and_then(ty) {
        return Some(Type::Scalable { least, vscale: 1, element });
    }
    if let Some(rest) = text.strip_prefix('v') {
        let (count, lane) = rest.split_at(rest.find(['i', 'f', 'b'])?);
        return Some(Type::Vector(count.parse().ok()?, ty(lane)?.element()?));
    }
    Some(match text.split_at_checked(1)? {
        ("b", "f16") => Scalar::Float(Format::BFloat).into(),
        ("f", width) => Scalar::Float(Format::of_width(width.parse().ok()?)?).into(),
        ("i", width) => Type::int(width.parse().ok()?),
        _ => return None,
    })
}

fn operand(text: &str) -> Option<(Type, Vec<RangeInclusive<u64>>)> {
    let Some((name, values)) = text.split_once('=') else { return Some((ty(text)?, Vec::new())) };
    let range = |text: &str| {
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        Some(least.parse().ok()?..=most.parse().ok()?)
    };
    Some((ty(name)?, values.split(',').map(range).collect::<Option<_>>()?))
}

impl Form {
    /// The text is from a table in the program, so a mistake is the program's.
    pub(super) fn parse(intrinsic: String, types: &str, is_unchecked: bool) -> Form {
        let parsed = types.split_once("->").and_then(|(args, results)| {
            let args: (Vec<_>, Vec<_>) = args.split_whitespace().map(operand).collect::<Option<_>>()?;
            let mut results: Vec<Type> = results.split_whitespace().map(ty).collect::<Option<_>>()?;
            Some((args, if results.len() == 2 { Type::structure(results) } else { results.pop()? }))
        });
        let ((args, literals), result) = parsed.unwrap_or_else(|| panic!("`{types}` are no types of a row"));
        Form { intrinsic, args, literals, result, is_unchecked, first_generation: None }
    }

    pub(crate) fn fits(&self, inst: &Inst, args: &[&Type]) -> bool {
        let is_allowed = |(index, ranges): (usize, &Vec<RangeInclusive<u64>>)| {
            ranges.is_empty() || inst.immediate(index).is_some_and(|it| ranges.iter().any(|range| range.contains(&it)))
        };
        let has_types =
            inst.ty.at_vscale(1) == self.result && self.args.iter().cloned().eq(args.iter().map(|ty| ty.at_vscale(1)));
        has_types && self.literals.iter().enumerate().all(is_allowed)
    }

    /// A function that returns this form of its parameters. For a literal with so many values, `pick` says which it
    /// has; a number past them means the last.
    pub fn example(&self, row: &'static Row, mut pick: impl FnMut(u64) -> u64) -> Function {
        let mut function = Function::new("f");
        let operand = |(index, (ty, ranges)): (usize, (&Type, &Vec<RangeInclusive<u64>>))| {
            let count: u64 = ranges.iter().map(|range| range.end() - range.start() + 1).sum();
            let place = count.checked_sub(1).map(|last| pick(count).min(last) as usize);
            match place.and_then(|place| ranges.iter().cloned().flatten().nth(place)) {
                Some(value) => Constant::int(ty.clone(), value as i64).into(),
                None => function.add_param(format!("x{index}"), ty.clone()),
            }
        };
        let args = self.args.iter().zip(&self.literals).enumerate().map(operand).collect();
        let result = function.push(Inst::new(Op::Row(row), self.result.clone(), args));
        function.set_result(result);
        function
    }

    /// The types of the operands, then of the result or its members.
    fn places(&self) -> Vec<&Type> {
        let results =
            if let Type::Struct { fields, .. } = &self.result { fields } else { std::slice::from_ref(&self.result) };
        self.args.iter().chain(results).collect()
    }
}

/// The slots that say what all of `forms` have in common.
pub(super) fn signature(forms: &[Form]) -> Signature {
    let places: Vec<Vec<&Type>> = forms.iter().map(Form::places).collect();
    let slot = |at: usize| {
        let all = |holds: &dyn Fn(&Type) -> bool| places.iter().all(|types| holds(types[at]));
        let leader = |same: &dyn Fn(&Type, &Type) -> bool| {
            (0..at).find(|other| places.iter().all(|types| same(types[*other], types[at]))).unwrap_or(at) as u8
        };
        let kind = match places[0][at].element() {
            Some(lane) if all(&|ty| ty.element() == Some(lane)) => Kind::Exactly(lane),
            _ if all(&|ty| ty.format().is_none()) => Kind::Int,
            _ if all(&|ty| ty.format().is_some()) => Kind::Float,
            _ => Kind::Number,
        };
        let shape = match leader(&|a, b| a.shape() == b.shape()) {
            _ if all(&|ty| ty.shape().is_none()) => Shape::Scalar,
            tie if all(&|ty| ty.shape().is_some()) => Shape::Vector(tie),
            tie => Shape::ScalarOrVector(tie),
        };
        let immediate = forms.iter().all(|form| form.literals.get(at).is_some_and(|values| !values.is_empty()));
        Slot { kind, element: leader(&|a, b| a.element() == b.element()), shape, immediate }
    };
    let (args, results) = Vec::leak((0..places[0].len()).map(slot).collect()).split_at(forms[0].args.len());
    Signature::of_row(args, results)
}
