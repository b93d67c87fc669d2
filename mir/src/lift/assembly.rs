//! Inline assembly that has no instruction but `nop`.

use super::Lifter;
use crate::text::syntax::Statement;
use laneproof_ir::formula::undef;
use laneproof_ir::{Error, Op, Result, Scalar, Type, ll};

/// An output has no class in the text, so it gets as many bits as any register has.
const WIDEST: Type = Type::Vector(16, Scalar::Int(32));

impl<'t> Lifter<'_, 't> {
    /// An output is the input that is tied to it, and else arbitrary.
    pub(super) fn assembly(&mut self, statement: &Statement<'t>) -> Result<()> {
        let refused = || Error::unsupported(statement.at, "inline assembly");
        let template = statement.arg(0)?.text.strip_prefix('&').map(|text| text.trim_matches('"'));
        template.filter(|text| ll::is_blank_assembly(text)).ok_or_else(refused)?;
        // Each group of operands follows a number, whose low bits are 2 or 3 for an output in a register.
        for (index, pair) in statement.args.windows(2).enumerate().skip(2) {
            let (Ok(2 | 3), Some(output)) = (pair[0].number().map(|kind| kind & 7), pair[1].register()) else {
                continue;
            };
            if output.is_physical() || pair[0].number()? >> 3 & 0x1fff != 1 {
                return Err(refused());
            }
            let tie = format!("(tied-def {})", index + 1);
            let has_ties = statement.args.iter().any(|word| word.text.contains("(tied-def"));
            let value = match statement.args.iter().find(|word| word.text.ends_with(&tie)) {
                Some(input) => self.register(input)?,
                None if has_ties => return Err(refused()),
                None => self.builder().apply(Op::Freeze, &[&undef(&WIDEST)])?,
            };
            self.values.insert(output.name, value);
        }
        let set = self.frame.set;
        for span in statement.implicit_defs.iter().filter_map(|def| (set.span)(def.text)) {
            let lost = self.frame.unexplained(span.width, refused())?;
            self.frame.registers.set(&span, self.frame.builder.whole(&lost));
        }
        self.note_clean(statement, false);
        Ok(())
    }
}
