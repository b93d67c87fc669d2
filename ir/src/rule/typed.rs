//! A template with its open types closed.

use super::infer::Template;
use super::unify::{Choice, Ty};
use crate::Type;

#[derive(Clone, Copy)]
pub(super) struct Typed<'a> {
    pub template: &'a Template,
    pub choices: &'a [Choice],
    /// The width of the integers that only expressions constrain.
    pub scratch: u32,
}

impl Typed<'_> {
    pub fn resolve(self, ty: Ty) -> Type {
        self.template.variables.resolve(ty, self.choices, self.scratch)
    }
}
