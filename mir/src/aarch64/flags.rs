//! NZCV, its conditions, and the conditional branches.

use super::reader::{Compare, Reader, below, size_of};
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Formula, number};
use laneproof_ir::{Op, Operand, Result, Type};

/// N, Z, C and V.
pub type Flags = [Operand; 4];

/// The conditions with even numbers; the next is the opposite. Each is a formula of N, Z, C and V, and then the
/// predicate that it is after a compare of integers, if any, and of floats.
const CONDITIONS: [(&str, Option<&str>, &str); 7] = [
    ("b", Some("eq"), "oeq"),
    ("c", Some("uge"), "uge"),
    ("a", None, "olt"),
    ("d", None, "uno"),
    ("and(c, not(b))", Some("ugt"), "ugt"),
    ("icmp.eq(a, d)", Some("sge"), "oge"),
    ("and(icmp.eq(a, d), not(b))", Some("sgt"), "ogt"),
];

/// How an instruction's flags follow from its operands `a` and `b` and its carry `c`.
pub const OF_SUM: &str =
    "s = add(a, b); icmp.slt(s, 0); icmp.eq(s, 0); second(uadd_overflow(a, b)); second(sadd_overflow(a, b))";
pub const OF_DIFFERENCE: &str = "icmp.slt(sub(a, b), 0); icmp.eq(a, b); icmp.uge(a, b); second(ssub_overflow(a, b))";
pub const OF_SUM_WITH_CARRY: &str =
    "s = add_carry(a, b, c); icmp.slt(s, 0); icmp.eq(s, 0); carry_out(a, b, c); icmp.slt(and(xor(a, s), xor(b, s)), 0)";
pub const OF_LOGIC: &str = "icmp.slt(a, 0); icmp.eq(a, 0); trunc.i1(i32(0)); trunc.i1(i32(0))";
pub const OF_FLOATS: &str = "fcmp.olt(a, b); fcmp.oeq(a, b); fcmp.uge(a, b); fcmp.uno(a, b)";

impl<'t> Reader<'_, 't> {
    fn flags(&mut self, formula: &str, operands: &[Operand]) -> Result<Flags> {
        let flags = self.builder().expand(Formula::of_row(formula), operands, &Type::BOOL)?;
        Ok(flags.try_into().expect("the formula has four results"))
    }

    fn write_flags(&mut self, flags: &Flags) {
        (0..4).rev().zip(flags).for_each(|(bit, flag)| self.lifter.set_flag("$nzcv", bit, flag));
    }

    pub fn set_flags(&mut self, formula: &str, operands: &[Operand]) -> Result<()> {
        let flags = self.flags(formula, operands)?;
        if let ([a, b], OF_DIFFERENCE | OF_FLOATS, None) = (operands, formula, flags[3].constant()) {
            let compare = Compare { is_float: formula == OF_FLOATS, sides: [a.clone(), b.clone()] };
            self.compares.insert(flags[3].clone(), compare);
        }
        self.write_flags(&flags);
        Ok(())
    }

    /// A compare that only happens under a condition. Its third operand gives the flags otherwise.
    pub fn set_flags_if(&mut self, statement: &Statement, formula: &str, operands: &[Operand]) -> Result<()> {
        statement.expect_operands(4)?;
        let (otherwise, holds) = (below(statement, 2, 16)?, self.holds(statement, 3)?);
        let mut flags = self.flags(formula, operands)?;
        for (bit, flag) in (0..4).rev().zip(&mut flags) {
            let otherwise = number(&Type::BOOL, (otherwise >> bit & 1).into());
            *flag = self.builder().apply(Op::Select, &[&holds, flag, &otherwise])?;
        }
        self.write_flags(&flags);
        Ok(())
    }

    pub fn carry(&mut self) -> Result<Operand> {
        self.lifter.flag("$nzcv", 1)
    }

    /// Whether the condition holds whose number is this operand.
    pub fn holds(&mut self, statement: &Statement, index: usize) -> Result<Operand> {
        let code = below(statement, index, 16)? as usize;
        let Some((of_flags, on_ints, on_floats)) = CONDITIONS.get(code / 2) else { return Ok(number(&Type::BOOL, 1)) };
        let flags = (0..4).rev().map(|bit| self.lifter.flag("$nzcv", bit)).collect::<Result<Vec<_>>>()?;
        let truth = match (self.compares.get(&flags[3]).cloned(), on_ints) {
            (Some(Compare { is_float: true, sides: [a, b] }), _) => {
                self.compute(&format!("fcmp.{on_floats}(a, b)"), &[&a, &b])?
            }
            (Some(Compare { sides: [a, b], .. }), Some(predicate)) => {
                self.compute(&format!("icmp.{predicate}(a, b)"), &[&a, &b])?
            }
            _ => {
                let formula = Formula::of_row(of_flags);
                self.builder().expand(formula, &flags[..formula.operand_count()], &Type::BOOL)?.remove(0)
            }
        };
        if code % 2 == 1 { self.compute("not(a)", &[&truth]) } else { Ok(truth) }
    }

    pub fn is_taken(&mut self, branch: &Statement<'t>) -> Result<Operand> {
        if branch.opcode == "Bcc" {
            return self.holds(branch, 0);
        }
        let (stem, width) = match branch.opcode.strip_suffix(['W', 'X']) {
            Some(stem @ ("CBZ" | "CBNZ" | "TBZ" | "TBNZ")) => (stem, branch.opcode.chars().last().and_then(size_of)),
            _ => return Err(branch.unsupported()),
        };
        let width = width.ok_or_else(|| branch.unsupported())?;
        let mut value = self.operand(branch, 0, &Type::int(width))?;
        if stem.starts_with('T') {
            let bit = below(branch, 1, width)?;
            value = self.builder().slice(&value, bit, &Type::BOOL)?;
        }
        self.compute(if stem.ends_with("NZ") { "nonzero(a)" } else { "icmp.eq(a, 0)" }, &[&value])
    }
}
