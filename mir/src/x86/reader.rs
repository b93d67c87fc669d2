//! What the readers of x86's instructions share.

use crate::lift::{Lifter, Rest};
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Builder, number};
use laneproof_ir::{Op, Operand, Result, Scalar, Type};
use rustc_hash::FxHashMap;

pub struct Reader<'f, 't> {
    pub lifter: Lifter<'f, 't>,
    /// What was compared, by the zero flag that came of it.
    pub comparisons: FxHashMap<Operand, Comparison>,
    /// The values that fill a register with the sign of another, and that other.
    pub signs: FxHashMap<Operand, Operand>,
    /// The CPU lets an SSE operation read a misaligned operand.
    pub takes_misaligned: bool,
}

impl<'t> Reader<'_, 't> {
    pub fn builder(&mut self) -> &mut Builder {
        self.lifter.builder()
    }

    /// Sets the first result, and clears the rest of its register.
    pub fn define(&mut self, statement: &Statement<'t>, value: Operand) -> Result<()> {
        let (def, ty) = (statement.def(0)?, self.builder().ty(&value));
        let size = self.lifter.size(&def)?;
        if ty.element() != Some(Scalar::BOOL) || ty.width() >= size {
            return self.lifter.define(&def, value, Rest::Zeros);
        }
        let zeros = number(&Type::Vector(size - ty.width(), Scalar::BOOL), 0);
        let mask = self.builder().join(&[value, zeros], &Type::Vector(size, Scalar::BOOL))?;
        self.lifter.define(&def, mask, Rest::Zeros)
    }
}

/// The operands of a subtraction or a floating-point compare. A condition on them is far easier to prove than one on
/// the flags.
#[derive(Clone)]
pub struct Comparison {
    pub op: Op,
    pub operands: [Operand; 2],
}
