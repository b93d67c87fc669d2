//! What an instruction takes.

use crate::{Bits, Constant};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Param(usize),
    Inst(usize),
    Const(Constant),
}

impl From<Constant> for Operand {
    fn from(constant: Constant) -> Operand {
        Operand::Const(constant)
    }
}

impl Operand {
    pub fn constant(&self) -> Option<&Constant> {
        if let Operand::Const(constant) = self { Some(constant) } else { None }
    }

    /// The unsigned value, if it is a literal with the same bits in every lane.
    pub(crate) fn immediate(&self) -> Option<u64> {
        self.constant()?.splat_bits().map(Bits::saturated)
    }
}
