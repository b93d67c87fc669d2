//! What the readers of AMDGPU's instructions share.

use super::division::Divisions;
use super::intrinsic::filled;
use super::processor::Processor;
use crate::convention::Call;
use crate::lift::{Lifter, Rest};
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::Builder;
use laneproof_ir::{Error, Op, Operand, Result, Scalar, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// The low word of a wide addition or subtraction.
#[derive(Clone)]
pub struct LowHalf {
    pub op: Op,
    pub sources: Vec<Operand>,
    pub result: Operand,
}

pub struct Reader<'f, 't> {
    pub lifter: Lifter<'f, 't>,
    pub call: &'f Call<'f>,
    pub processor: Processor,
    pub divisions: Divisions,
    /// The additions and subtractions whose carry an instruction may take in, by that carry.
    pub carries: FxHashMap<Operand, LowHalf>,
    /// What the local address 0 is to the IR, if a variable lies there.
    pub local_origin: Option<Operand>,
    /// The halves that were copied from a whole word.
    pub narrowed: FxHashSet<Operand>,
}

impl<'t> Reader<'_, 't> {
    pub fn builder(&mut self) -> &mut Builder {
        self.lifter.builder()
    }

    pub fn source(&mut self, word: &Word, low: u32, ty: &Type) -> Result<Operand> {
        match super::symbols::half_of_address(self.lifter.frame, word)? {
            Some(half) => self.builder().slice(&half, low, ty),
            None => self.lifter.source(word, low, ty),
        }
    }

    /// Sets the result, if there is one, to what the call of an intrinsic left in its registers. Without such a call the
    /// instruction has no meaning.
    pub fn define_words(&mut self, statement: &Statement<'t>, made: Option<Vec<Operand>>) -> Result<()> {
        let parts = made.ok_or_else(|| statement.unsupported())?;
        let Some(def) = statement.defs.first() else { return Ok(()) };
        let size = self.lifter.size(def)?;
        let value = match &parts[..] {
            [only] if self.lifter.width(only) == size => only.clone(),
            _ if size > 32 => filled(self.builder(), parts, &Type::Vector(size / 32, Scalar::Int(32)))?,
            _ => filled(self.builder(), parts, &Type::int(size))?,
        };
        self.define(def, value, Rest::Arbitrary)
    }

    /// Sets a register. Only a lane mask or a part of a word may be narrower than its register.
    pub fn define(&mut self, def: &Word<'t>, value: Operand, rest: Rest) -> Result<()> {
        let (size, width) = (self.lifter.size(def)?, self.lifter.width(&value));
        if width != size && width != 1 && !(width < 32 && size == 32) {
            return Err(Error::unsupported(def.at, format!("a value of {width} bits in a register of {size}")));
        }
        self.lifter.define(def, value, rest)
    }
}
