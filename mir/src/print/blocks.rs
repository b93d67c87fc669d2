//! Prints a function's blocks, with their phis and branches.

use super::printer::{Printer, listed};
use laneproof_ir::{Exit, Op, Operand, Result};

impl Printer<'_> {
    /// Prints the body and the return.
    pub(super) fn blocks(&mut self) -> Result<()> {
        let function = self.function;
        // A constant is printed once, so it must stand where every block can use it.
        for constant in function.operands().filter(|it| !function.blocks.is_empty() && it.constant().is_some()) {
            _ = self.value(constant);
        }
        let mut phis = Vec::new();
        for block in 0..function.blocks.len().max(1) {
            let range =
                if function.blocks.is_empty() { 0..function.body.len() } else { function.instructions_of(block) };
            let in_entry = self.values.keys().filter(|value| value.constant().is_some()).cloned().collect::<Vec<_>>();
            self.lines.extend((block > 0).then(|| format!("bb.{block}:")));
            for (index, inst) in range.map(|index| (index, &function.body[index])) {
                self.at.line = inst.line;
                phis.extend((inst.op == Op::Phi).then_some((self.lines.len(), inst)));
                let values = self.instruction(index, inst)?;
                self.values.insert(Operand::Inst(index), values);
            }
            match function.blocks.get(block).map_or(&Exit::Return, |block| &block.exit) {
                Exit::Jump(target) => self.lines.push(format!("G_BR %bb.{target}")),
                Exit::Branch { condition, if_true, if_false } => {
                    let condition = self.value(condition)?;
                    self.lines.extend([format!("G_BRCOND {condition}, %bb.{if_true}"), format!("G_BR %bb.{if_false}")]);
                }
                Exit::Return => self.results()?,
                Exit::Unreachable => {
                    let start = self.lines.iter().rposition(|line| line.starts_with("bb.")).map_or(0, |at| at + 1);
                    self.lines.insert(start, "successors:".into());
                    phis.iter_mut().filter(|(line, _)| *line >= start).for_each(|(line, _)| *line += 1);
                }
                Exit::Switch { .. } => return Err(self.refuse("switch")),
            }
            self.values.retain(|value, _| block == 0 || value.constant().is_none() || in_entry.contains(value));
        }
        for (line, phi) in phis {
            let values = self.values(&phi.args)?;
            let entries: Vec<_> =
                values.iter().zip(&phi.incoming).map(|(value, from)| format!("{value}, %bb.{from}")).collect();
            self.lines[line] += &format!(" {}", listed(&entries));
        }
        Ok(())
    }
}
