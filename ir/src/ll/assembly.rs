//! Reads inline assembly that has no instruction but `nop`, as code uses it to hide a value or to clobber registers.

use super::Parser;
use crate::lexer::{Kind, unescaped};
use crate::{Constant, Inst, Lane, Op, Result, Type};

/// Whether a template, with the escapes of a string, holds only comments and `nop`.
pub fn is_blank_assembly(template: &str) -> bool {
    let is_blank = |line: &str| ["", "nop"].contains(&line) || line.starts_with('#') || line.starts_with("//");
    String::from_utf8_lossy(&unescaped(template)).split(['\n', '\r']).map(str::trim).all(is_blank)
}

impl Parser<'_, '_> {
    /// Reads `call` from `asm` on. An output is the input that is tied to it, and else arbitrary.
    pub(super) fn assembly(&mut self, mut call: Inst) -> Result<Option<Inst>> {
        let start = self.cursor.take();
        let refused = || start.unsupported("inline assembly");
        while ["sideeffect", "alignstack", "inteldialect"].iter().any(|word| self.cursor.eat(word)) {}
        let template = self.cursor.take();
        if !self.scope.is_for_machine_code || template.kind != Kind::Quoted || !is_blank_assembly(template.text) {
            return Err(refused());
        }
        self.cursor.expect(",")?;
        let constraints = self.cursor.expect_kind(Kind::Quoted, "constraints")?.text.split(',');
        let operands = constraints.filter(|it| !it.is_empty() && !it.contains('~'));
        let (outputs, inputs): (Vec<&str>, Vec<&str>) =
            operands.partition(|it| it.starts_with('=') && !it.contains('*'));
        self.call_arguments(&mut call)?;
        self.call_attributes(Op::Copy, false)?;
        // A named register, or a flag, may bring another value with it.
        let is_plain = |output: &&str| output.chars().all(|c| c.is_ascii_alphabetic() || "=&".contains(c));
        if !outputs.iter().all(is_plain) || inputs.len() != call.args.len() || self.cursor.peek().is("[") {
            return Err(refused());
        }
        let mut tied = inputs.iter().zip(&call.args).filter(|(input, _)| input.chars().any(|c| c.is_ascii_digit()));
        let (op, value) = match (tied.find(|(input, _)| !input.contains('{')), &call.ty) {
            (None, Type::Void) => return Ok(None),
            (Some((&"0", value)), ty) if outputs.len() == 1 && self.function.type_of(value) == ty => {
                (Op::Copy, value.clone())
            }
            (None, ty) if !ty.lane_types().iter().any(|lane| lane.is_pointer()) => {
                (Op::Freeze, Constant::splat(ty.clone(), Lane::Undef).into())
            }
            _ => return Err(refused()),
        };
        Ok(Some(Inst { result_attrs: call.result_attrs, ..Inst::new(op, call.ty, vec![value]) }))
    }
}
