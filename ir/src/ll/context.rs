//! What a caller knows about a file that the file need not say.

use crate::lexer::Token;
use crate::{Error, Layout, Position, Result, Target};

/// The data layout is the first there is of: `layout`, the file's, that of `triple`, that of the file's triple, that of
/// `target`, and LLVM's default.
#[derive(Clone, Copy, Debug)]
pub struct Context<'c> {
    /// A compiler's own data layout. The empty string is LLVM's default layout.
    pub layout: Option<&'c str>,
    /// Replaces the file's triple, as `-mtriple` does.
    pub triple: Option<&'c str>,
    pub target: Option<&'c Target>,
    /// The LLVM release whose layout a triple implies.
    pub release: u32,
    /// The text is only held against its machine code, in which [blank](super::is_blank_assembly) inline assembly does
    /// nothing. To an optimizer it is a barrier, which is not modelled.
    pub is_for_machine_code: bool,
}

impl Default for Context<'_> {
    fn default() -> Self {
        Context { layout: None, triple: None, target: None, release: super::NEWEST_RELEASE, is_for_machine_code: false }
    }
}

impl Context<'_> {
    /// The layout of a file that states `stated` and, once `self.triple` has replaced its own, has `triple`.
    pub(super) fn layout_of(&self, stated: Option<Token>, triple: Option<&str>) -> Result<Layout> {
        let stated = stated.filter(|token| !token.text.is_empty()).map(|token| (token.text, token.at));
        match self.layout.map(|text| (text, Position::default())).or(stated) {
            Some((text, at)) => {
                Layout::parse(text).map_err(|item| Error::invalid(at, format!("bad data layout item `{item}`")))
            }
            None => {
                let triple = triple.filter(|triple| !triple.is_empty()).or(self.target.map(Target::triple));
                Ok(Layout::of_triple_in(triple.unwrap_or_default(), self.release))
            }
        }
    }
}

impl Layout {
    /// The layout that a target triple implies in the newest release.
    pub fn of_triple(triple: &str) -> Layout {
        Layout::of_triple_in(triple, super::NEWEST_RELEASE)
    }
}
