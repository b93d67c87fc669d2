//! What a row computes, and the wrappers that make its masked and scalar forms.

use crate::formula::{Builder, Formula, int_like, number, undef};
use crate::{Inst, Op, Operand, Result, Type};
use std::sync::Arc;

type Steps = dyn Fn(&mut Builder, &[Operand], &Type) -> Result<Operand> + Send + Sync;

/// Appends steps, given the operands and the type of the result. Its value need only have that type's size.
#[derive(Clone)]
pub struct Meaning(Arc<Steps>);

pub fn steps(append: impl Fn(&mut Builder, &[Operand], &Type) -> Result<Operand> + Send + Sync + 'static) -> Meaning {
    Meaning(Arc::new(append))
}

/// A formula of the first operands. Two results are a struct.
pub fn formula(text: impl Into<String>) -> Meaning {
    let text = text.into();
    steps(move |builder, operands, result| {
        let formula = Formula::of_row(&text);
        let operands = operands.get(..formula.operand_count()).unwrap_or(operands);
        let Type::Struct { fields, .. } = result else {
            return Ok(builder.expand(formula, operands, result)?.remove(0));
        };
        let members = builder.expand(formula, operands, &fields[0])?;
        (0..).zip(members.iter().zip(fields.iter())).try_fold(undef(result), |pair, (index, (member, ty))| {
            let args = vec![pair, builder.reinterpret(member, ty)?];
            builder.push(Inst::new(Op::InsertValue, result.clone(), args).with_path(vec![index]))
        })
    })
}

impl Meaning {
    pub fn expand(&self, builder: &mut Builder, operands: &[Operand], result: &Type) -> Result<Operand> {
        self.0(builder, operands, result)
    }

    /// The same, of the operands at these places.
    pub fn on(self, places: &[usize]) -> Meaning {
        let places = places.to_vec();
        steps(move |builder, operands, result| {
            self.expand(builder, &places.iter().map(|place| operands[*place].clone()).collect::<Vec<_>>(), result)
        })
    }

    /// Where the operand `mask` is off, the lanes are those of the operand `kept`. A mask is a predicate or an integer.
    pub(crate) fn merging(self, mask: usize, kept: usize) -> Meaning {
        steps(move |builder, operands, result| {
            let value = self.expand(builder, operands, result)?;
            let kept = builder.reinterpret(&operands[kept], result)?;
            builder.merge(&operands[mask], &value, &kept)
        })
    }

    /// Where the operand `mask` is off, the lanes are zero.
    pub(crate) fn zeroing(self, mask: usize) -> Meaning {
        steps(move |builder, operands, result| {
            let value = self.expand(builder, operands, result)?;
            builder.merge(&operands[mask], &value, &number(&int_like(result), 0))
        })
    }

    /// The same, of lane 0 of each operand.
    pub(crate) fn of_first_lanes(self) -> Meaning {
        steps(move |builder, operands, result| {
            let firsts = operands.iter().map(|operand| builder.lane(operand, 0)).collect::<Result<Vec<_>>>()?;
            self.expand(builder, &firsts, &result.element().map_or(result.clone(), Type::from))
        })
    }

    /// Only lane 0 is computed. The others are those of the operand `upper`.
    pub fn scalar(self, upper: usize) -> Meaning {
        let first = self.of_first_lanes();
        steps(move |builder, operands, result| {
            let value = first.expand(builder, operands, result)?;
            builder.overwrite(&operands[upper], 0, &value)
        })
    }
}
