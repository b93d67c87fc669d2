//! SVE. Its registers hold values of scalable types, so one lifted function serves every vector length.
//!
//! A `z` register has any packed type, and a `p` register a truth for each byte. A value of a fixed type in either is
//! its low part, with arbitrary bits above.

mod access;
mod arithmetic;
mod opcodes;
mod values;

pub use values::{held, in_registers, of_registers, registers_for};

use super::reader::{Read, Reader, below, immediate, size_of};
use crate::blocks::Block;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::number;
use laneproof_ir::{Error, Inst, Op, Operand, Result, Type};
use values::{PREDICATE, packed};

/// Refuses what would treat a scalable value as its first 128 bits.
pub fn check_moves(blocks: &[Block]) -> Result<()> {
    let statements = || blocks.iter().flat_map(|block| &block.statements);
    let is_undefined = |word: &Word| {
        let defs = statements().filter(|it| it.opcode == "IMPLICIT_DEF").flat_map(|it| &it.defs);
        defs.filter_map(Word::register).any(|def| def.name == word.text)
    };
    for statement in statements() {
        let class = statement.defs.first().and_then(Word::register).map_or("", |def| def.class);
        let joins = statement.is_phi() || statement.opcode == "INSERT_SUBREG" && !is_undefined(&statement.arg(0)?);
        if joins && (class.starts_with("zpr") || class.starts_with("ppr")) {
            return Err(Error::unsupported(statement.at, format!("{} of SVE registers", statement.opcode)));
        }
    }
    Ok(())
}

/// The `z` registers that `SUBREG_TO_REG` makes of the result of a real instruction.
pub fn zero_extended<'t>(blocks: &[Block<'t>]) -> Vec<&'t str> {
    let statements = || blocks.iter().flat_map(|block| &block.statements);
    let name = |statement: &Statement<'t>| statement.defs.first().and_then(Word::register).map(|def| def.name);
    let is_real = |word: &Word| {
        let is_move = |opcode| ["COPY", "PHI", "IMPLICIT_DEF", "INSERT_SUBREG", "SUBREG_TO_REG"].contains(&opcode);
        statements().any(|it| name(it) == Some(word.text) && !is_move(it.opcode))
    };
    let extends = |it: &&Statement| {
        let is_of_real = it.args.len() >= 2 && is_real(&it.args[it.args.len() - 2]);
        it.defs.iter().any(|def| def.text.contains(":zpr")) && is_of_real
    };
    statements().filter(|it| it.opcode == "SUBREG_TO_REG").filter(extends).filter_map(name).collect()
}

impl<'t> Reader<'_, 't> {
    /// What a copy of `word` gives, if that is an SVE register whose value the lifter does not keep.
    pub fn scalable_source(&mut self, word: &Word) -> Result<Option<Operand>> {
        let Some(register) = word.register() else { return Ok(None) };
        if let Some(members) = self.tuples.get(register.name) {
            let member =
                register.subregister.strip_prefix("zsub").and_then(|it| members.get(it.parse::<usize>().ok()?));
            return member.cloned().map(Some).ok_or_else(|| Error::unsupported(word.at, "a copy of an SVE tuple"));
        }
        if self.zero_extended.contains(&word.text) {
            let (low, ty) = (self.lifter.register(word)?, packed(64));
            let args = vec![number(&ty, 0), self.builder().reinterpret(&low, &ty.fixed())?, number(&Type::int(64), 0)];
            return self.push(Op::InsertSubvector, ty, args).map(Some);
        }
        let is_scalable = register.name.starts_with("$p") || register.name.starts_with("$z");
        is_scalable.then(|| values::held(self.lifter.frame, register.name)).transpose()
    }

    fn scalable_register(&mut self, statement: &Statement, index: usize) -> Result<Operand> {
        let word = statement.arg(index)?;
        self.scalable_source(&word)?.map_or_else(|| self.lifter.register(&word), Ok)
    }

    /// A `z` register as the packed type `ty`, or a `p` register as the predicate `ty`.
    fn scalable(&mut self, statement: &Statement, index: usize, ty: &Type) -> Result<Operand> {
        let value = self.scalable_register(statement, index)?;
        values::as_type(self.builder(), &value, ty)
    }

    /// So many times `vscale`.
    fn times_vscale(&mut self, factor: i64) -> Result<Operand> {
        let vscale = self.builder().wire(Op::VScale, Type::int(64), Vec::new())?;
        self.builder().apply(Op::Mul, &[&vscale, &number(&Type::int(64), factor)])
    }

    /// The flags of `PTEST`: whether the first lane that is on is true, whether none is, and whether the last is not.
    fn test_predicate(&mut self, mask: &Operand, value: &Operand) -> Result<()> {
        let mut test = |name| self.row(name, &[mask.clone(), value.clone()], None);
        let tests = [test("sve_ptest_first")?, test("sve_ptest_any")?, test("sve_ptest_last")?];
        self.set_flags("a; not(b); not(c); trunc.i1(i32(0))", &tests)
    }

    /// The lanes of a pattern, times the next operand.
    fn lane_count(&mut self, statement: &Statement, first: usize, size: &str) -> Result<Operand> {
        let pattern = number(&Type::int(32), below(statement, first, 32)?.into());
        let width =
            ["B", "H", "W", "D"].iter().position(|known| *known == size).ok_or_else(|| statement.unsupported())?;
        let count = self.builder().sve_lane_count(8 << width, &pattern)?;
        let factor = number(&Type::int(64), immediate(statement, first + 1, 1..=16)?);
        self.builder().apply(Op::Mul, &[&count, &factor])
    }

    /// The instructions that count lanes, and the others that have no intrinsic.
    fn counting(&mut self, statement: &Statement<'t>) -> Read {
        let (stem, form) = statement.opcode.split_once('_').unwrap_or((statement.opcode, ""));
        let value = match (stem, stem.split_at_checked(3), form) {
            ("PFALSE", _, "") => number(&PREDICATE, 0),
            ("PTEST", _, "PP" | "PP_ANY" | "PP_FIRST") => {
                let (mask, value) =
                    (self.scalable(statement, 0, &PREDICATE)?, self.scalable(statement, 1, &PREDICATE)?);
                return self.test_predicate(&mask, &value).map(Some);
            }
            ("RDVLI", _, "XI") => self.times_vscale(16 * immediate(statement, 0, -32..=31)?)?,
            ("ADDVL" | "ADDPL", _, "XXI") => {
                let bytes =
                    self.times_vscale(if stem == "ADDVL" { 16 } else { 2 } * immediate(statement, 1, -32..=31)?)?;
                let base = self.general(&statement.arg(0)?, 64)?;
                self.builder().apply(Op::Add, &[&base, &bytes])?
            }
            (_, Some(("CNT", size)), "XPiI") => self.lane_count(statement, 0, size)?,
            (_, Some((verb @ ("INC" | "DEC"), size)), "XPiI") => {
                let (base, count) = (self.operand(statement, 0, &Type::int(64))?, self.lane_count(statement, 1, size)?);
                self.builder().apply(if verb == "INC" { Op::Add } else { Op::Sub }, &[&base, &count])?
            }
            // A lane past the first 128 bits is not there at every length.
            ("DUP", _, "ZZI_B" | "ZZI_H" | "ZZI_S" | "ZZI_D") => {
                let ty = packed(form.chars().last().and_then(size_of).expect("it ends in a size"));
                let index = Some(below(statement, 1, 64)?).filter(|index| (*index as usize) < ty.lane_count());
                let vector = self.scalable(statement, 0, &ty)?;
                let lane = self.builder().lane(&vector, index.ok_or_else(|| statement.unsupported())?)?;
                self.row("sve_dup_x", &[lane], Some(&ty))?
            }
            ("DUPM", _, "ZI") => {
                let mask = super::integer::bit_mask(below(statement, 0, 1 << 13)?);
                number(&packed(64), mask.ok_or_else(|| statement.malformed())?)
            }
            _ => return Ok(None),
        };
        self.define(statement, value)
    }

    pub fn sve(&mut self, statement: &Statement<'t>) -> Read {
        if self.is_big_endian {
            return Ok(None);
        }
        let readers = [Self::counting, Self::predicated_access, Self::scalable_arithmetic];
        readers.iter().find_map(|read| read(self, statement).transpose()).transpose()
    }

    fn push(&mut self, op: Op, ty: Type, args: Vec<Operand>) -> Result<Operand> {
        self.builder().push(Inst::new(op, ty, args))
    }
}
