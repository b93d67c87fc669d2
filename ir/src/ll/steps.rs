//! Reads the call of an intrinsic as several operations.

use super::Parser;
use crate::formula::Builder;
use crate::lexer::Token;
use crate::{Attrs, Inst, Op, Result};

impl<'t> Parser<'t, '_> {
    /// Appends the steps that `expand` makes of `call` but the last, and gives that in its place.
    pub(super) fn in_steps(
        &mut self,
        mut call: Inst,
        token: Token<'t>,
        expand: impl FnOnce(&mut Builder, Inst) -> Result<()>,
    ) -> Result<Inst> {
        let (first, result_attrs) = (self.function.body.len(), call.result_attrs.clone());
        let mut builder = Builder::new(std::mem::take(&mut self.function));
        builder.at = token.at;
        let copied = call.args.iter_mut().zip(std::mem::take(&mut call.arg_attrs)).try_for_each(|(arg, attrs)| {
            if attrs != Attrs::default() {
                let copy = Inst::new(Op::Copy, builder.ty(arg), vec![arg.clone()]);
                *arg = builder.push(Inst { arg_attrs: vec![attrs], ..copy })?;
            }
            Ok(())
        });
        let expanded = copied.and_then(|()| expand(&mut builder, call));
        self.function = builder.function;
        expanded?;
        let last = self.function.body.pop().expect("there is a step");
        self.body.open.extend(first..self.function.body.len());
        Ok(Inst { result_attrs, ..last })
    }
}
