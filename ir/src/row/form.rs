//! The text in which a table gives the types of a form, and an example of one.

use super::{Form, Row};
use crate::{Constant, Format, Function, Inst, Op, Scalar, Type};
use std::ops::RangeInclusive;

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
}
