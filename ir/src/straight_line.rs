//! The functions that combines take.

use crate::Function;

impl Function {
    /// Whether it is one block of operations that need no module, on vectors of known length and floats that fit a
    /// word.
    pub fn is_straight_line(&self) -> bool {
        self.blocks.is_empty()
            && !self.body.iter().any(|inst| inst.op.needs_a_module() || inst.is_event())
            && !self.has_wide_floats()
            && (self.vscale.is_some() || !self.depends_on_vscale())
    }
}
