//! EFLAGS: setting them, and the sixteen conditions.

use super::operands::{Source, sources};
use super::reader::{Comparison, Reader};
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{Formula, number};
use laneproof_ir::{Error, Flags, Op, Operand, Predicate, Result, Type};

const EFLAGS: &str = "$eflags";

/// Each is the number of its bit.
#[derive(Clone, Copy, PartialEq)]
pub enum Flag {
    Carry = 0,
    Parity = 2,
    Zero = 6,
    Sign = 7,
    Overflow = 11,
}

const ALL: [Flag; 5] = [Flag::Carry, Flag::Parity, Flag::Zero, Flag::Sign, Flag::Overflow];

/// For each even condition code: its formula, of the flags in the order of [`ALL`].
const CONDITIONS: [&str; 8] = ["e", "a", "c", "or(a, c)", "d", "b", "xor(d, e)", "or(c, xor(d, e))"];

/// The predicate that each condition code stands for, after a subtraction and after a floating-point compare.
const OF_INTEGERS: [&str; 16] =
    ["", "", "ult", "uge", "eq", "ne", "ule", "ugt", "", "", "", "", "slt", "sge", "sle", "sgt"];
const OF_FLOATS: [&str; 16] = ["", "", "ult", "oge", "ueq", "one", "ule", "ogt", "", "", "uno", "ord", "", "", "", ""];

impl<'t> Reader<'_, 't> {
    pub fn flag(&mut self, flag: Flag) -> Result<Operand> {
        self.lifter.flag(EFLAGS, flag as u32)
    }

    /// Sets the flags, if the instruction writes them. Code that uses any but `known` is refused.
    pub fn set_flags(&mut self, statement: &Statement, known: &[(Flag, Operand)]) -> Result<()> {
        if !statement.implicit_defs.iter().any(|def| def.text == EFLAGS) {
            return Ok(());
        }
        for flag in ALL {
            let refusal = || Error::unsupported(statement.at, format!("a flag that {} leaves", statement.opcode));
            let value = match known.iter().find(|(own, _)| *own == flag) {
                Some((_, value)) => value.clone(),
                None => self.lifter.frame.unexplained(1, refusal())?,
            };
            self.lifter.set_flag(EFLAGS, flag as u32, &value);
        }
        Ok(())
    }

    pub fn compare(&mut self, Comparison { op, operands }: &Comparison, predicate: &str) -> Result<Operand> {
        let predicate = Predicate::parse(predicate, *op == Op::FCmp).expect("it is a predicate");
        let inst = self.builder().typed(*op, Flags::NONE, operands.to_vec(), None)?;
        self.builder().push(inst.with_predicate(predicate))
    }

    /// The zero flag of a comparison, by which conditions will find it.
    pub fn note_comparison(&mut self, comparison: Comparison) -> Result<Operand> {
        let zero = self.compare(&comparison, if comparison.op == Op::FCmp { "ueq" } else { "eq" })?;
        self.comparisons.insert(zero.clone(), comparison);
        Ok(zero)
    }

    pub fn holds(&mut self, code: &Word) -> Result<Operand> {
        let code = usize::try_from(code.number()?).ok().filter(|it| *it < 16).ok_or(code.instead_of("a condition"))?;
        let flags = ALL.into_iter().map(|flag| self.flag(flag)).collect::<Result<Vec<_>>>()?;
        if let Some(comparison) = self.comparisons.get(&flags[2]).cloned() {
            let predicate = if comparison.op == Op::FCmp { OF_FLOATS[code] } else { OF_INTEGERS[code] };
            if !predicate.is_empty() {
                return self.compare(&comparison, predicate);
            }
        }
        let formula = Formula::of_row(CONDITIONS[code / 2]);
        let truth = self.builder().expand(formula, &flags[..formula.operand_count()], &Type::BOOL)?.remove(0);
        if code % 2 == 0 { Ok(truth) } else { self.builder().apply(Op::Xor, &[&truth, &number(&Type::BOOL, 1)]) }
    }

    pub fn set_on_condition(&mut self, statement: &Statement<'t>) -> Result<()> {
        let truth = self.holds(statement.args.last().ok_or_else(|| statement.malformed())?)?;
        let byte = self.builder().resize(&truth, 8, Op::ZExt)?;
        match &sources(statement)[0] {
            Source::Memory(address) => self.store(statement, address, byte, 1),
            Source::Word(_) => self.define(statement, byte),
        }
    }
}
