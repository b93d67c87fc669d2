//! Finds the meaning of a generic opcode among the [nodes](laneproof_ir::node).

use laneproof_ir::formula::Formula;
use laneproof_ir::node;

pub(super) use node::operation;

/// An immediate operand is a constant like the first operand. A result is truncated or zero-extended to its register.
pub(super) fn formula(opcode: &str) -> Option<&'static Formula> {
    node::of_opcode(opcode)?.formula()
}
