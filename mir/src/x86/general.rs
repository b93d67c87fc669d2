//! The instructions on general registers.

use super::flags::Flag;
use super::integer_table::{Entry, TABLE};
use super::opcode::General;
use super::operands::{Source, sources};
use super::reader::{Comparison, Reader};
use crate::lift::Rest;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{bits_of, number};
use laneproof_ir::{Bits, Inst, Op, Operand, Result, Type};

/// The registers of the low and the high half of a product or a dividend.
fn halves(width: u32) -> [&'static str; 2] {
    match width {
        8 => ["$al", "$ah"],
        16 => ["$ax", "$dx"],
        32 => ["$eax", "$edx"],
        _ => ["$rax", "$rdx"],
    }
}

impl<'t> Reader<'_, 't> {
    /// `None` for an opcode that is none of these.
    pub fn general(&mut self, statement: &Statement<'t>, opcode: &General) -> Option<Result<()>> {
        let (sources, width) = (sources(statement), opcode.width);
        Some(match (opcode.stem, opcode.form, &sources[..]) {
            ("MOV", "ri64", [Source::Word(word)]) if width == 32 => self.move_word(statement, word),
            ("LEA", form, [Source::Memory(address)]) => {
                let width = form.strip_prefix('_').map_or(Some(width), |rest| rest.strip_suffix('r')?.parse().ok())?;
                self.address(address, width).and_then(|address| self.define(statement, address))
            }
            ("MOVZX" | "MOVSX", form, [source]) => {
                let from = form.trim_start_matches(['r', 'm']).parse().ok()?;
                self.extend(statement, source, from, width, if opcode.stem == "MOVZX" { Op::ZExt } else { Op::SExt })
            }
            ("CMOV", "rr" | "rm", [kept, moved, Source::Word(code)]) => {
                self.move_if(statement, [kept, moved], code, width)
            }
            ("SETB_C", "r", []) => self.spread_carry(statement, width),
            ("MUL" | "IMUL", "r" | "m", [source]) => self.multiply(statement, source, width, opcode.stem == "IMUL"),
            ("MULX", "rr" | "rm" | "Hrr" | "Hrm", [source]) => self.multiply_without_flags(statement, source, width),
            ("DIV" | "IDIV", "r" | "m", [source]) => self.divide(statement, source, width, opcode.stem == "IDIV"),
            // With a register as the offset, these reach past their operand.
            ("BT" | "BTS" | "BTR" | "BTC", "mr", _) => return None,
            (stem, form, [_, ..]) => {
                let kinds = form.trim_end_matches("_DB").trim_end_matches("CL").trim_end_matches(char::is_numeric);
                let is_plain = !kinds.is_empty() && kinds.chars().all(|kind| "rmi".contains(kind)) && kinds != "i";
                self.compute(statement, opcode, TABLE.get(stem).filter(|_| is_plain || form == "ImmSExti8")?, &sources)
            }
            _ => return None,
        })
    }

    fn compute(
        &mut self,
        statement: &Statement<'t>,
        opcode: &General,
        entry: &Entry,
        sources: &[Source<'t>],
    ) -> Result<()> {
        let (ty, stem) = (Type::int(opcode.width), opcode.stem);
        let only_compares = matches!(stem, "CMP" | "TEST" | "BT");
        let place =
            if let (Source::Memory(address), []) = (&sources[0], &statement.defs[..]) { Some(address) } else { None };
        let read = &sources[usize::from(place.is_some() && stem.starts_with("MOV"))..];
        let mut operands =
            read.iter().map(|source| self.read(statement, source, &ty, 1)).collect::<Result<Vec<_>>>()?;
        if opcode.form.ends_with("CL") {
            let count = self.lifter.frame.read_register("$cl", &Type::int(8))?;
            operands.push(self.builder().resize(&count, opcode.width, Op::ZExt)?);
        } else if matches!(opcode.form, "r1" | "m1") {
            operands.push(number(&ty, 1));
        }
        match (stem, &mut operands[..]) {
            ("SHL" | "SHR" | "SAR" | "SHLD" | "SHRD", [_, .., count]) => {
                let mask = number(&ty, i64::from(opcode.width.max(32)) - 1);
                *count = self.builder().apply(Op::And, &[count, &mask])?;
            }
            ("BSF" | "BSR", [_]) => operands.insert(0, self.builder().garbage(opcode.width)?),
            ("ADC" | "SBB", _) => operands.push(self.flag(Flag::Carry)?),
            _ => {}
        }
        let mut value = entry.value.expand(self.builder(), &operands, &ty)?;
        // An addition of disjoint bits, which may yet become an `or`.
        if let (true, [a, b]) = (opcode.form.ends_with("_DB"), &operands[..]) {
            let (either, union) = (self.builder().garbage(1)?, self.builder().apply(Op::Or, &[a, b])?);
            value = self.builder().apply(Op::Select, &[&either, &union, &value])?;
        }
        operands.resize(3, number(&ty, 0));
        operands.push(value.clone());
        let mut flags = Vec::new();
        if matches!(stem, "SUB" | "CMP") {
            let operands = [self.builder().int(&operands[0])?, self.builder().int(&operands[1])?];
            flags.push((Flag::Zero, self.note_comparison(Comparison { op: Op::ICmp, operands })?));
        }
        for (flag, meaning) in &entry.flags {
            flags.push((*flag, meaning.expand(self.builder(), &operands, &Type::BOOL)?));
        }
        self.set_flags(statement, &flags)?;
        match place {
            _ if only_compares => Ok(()),
            Some(address) => self.store(statement, address, value, 1),
            None => self.define(statement, value),
        }
    }

    /// An address here is one that the linker fits into 32 bits.
    fn move_word(&mut self, statement: &Statement<'t>, word: &Word<'t>) -> Result<()> {
        let ty = Type::int(if word.reference().is_some() { 64 } else { 32 });
        let value = self.lifter.source(word, 0, &ty)?;
        self.define(statement, value)
    }

    fn extend(&mut self, statement: &Statement<'t>, source: &Source<'t>, from: u32, to: u32, op: Op) -> Result<()> {
        let narrow = self.read(statement, source, &Type::int(from), 1)?;
        let wide = self.builder().resize(&narrow, to, op)?;
        self.define(statement, wide)
    }

    fn move_if(&mut self, statement: &Statement<'t>, sources: [&Source<'t>; 2], code: &Word, width: u32) -> Result<()> {
        let [kept, moved] = sources.map(|source| self.read(statement, source, &Type::int(width), 1));
        let truth = self.holds(code)?;
        let value = self.builder().apply(Op::Select, &[&truth, &moved?, &kept?])?;
        self.define(statement, value)
    }

    fn spread_carry(&mut self, statement: &Statement<'t>, width: u32) -> Result<()> {
        let carry = self.flag(Flag::Carry)?;
        let value = self.builder().resize(&carry, width, Op::SExt)?;
        self.set_flags(statement, &[(Flag::Carry, carry)])?;
        self.define(statement, value)
    }

    fn half(&mut self, width: u32, which: usize) -> Result<Operand> {
        let value = self.lifter.frame.read_register(halves(width)[which], &Type::int(width))?;
        self.builder().int(&value)
    }

    fn set_register(&mut self, statement: &Statement, name: &'t str, value: Operand) -> Result<()> {
        self.lifter.define(&Word { at: statement.at, text: name, is_undef: false }, value, Rest::Zeros)
    }

    fn set_halves(&mut self, statement: &Statement, width: u32, [low, high]: [Operand; 2]) -> Result<()> {
        if width == 8 {
            let both = self.builder().join(&[low, high], &Type::int(16))?;
            return self.set_register(statement, "$ax", both);
        }
        self.set_register(statement, halves(width)[0], low)?;
        self.set_register(statement, halves(width)[1], high)
    }

    pub fn fill_with_sign(&mut self, statement: &Statement<'t>, width: u32) -> Result<()> {
        let low = self.half(width, 0)?;
        let high = self.builder().apply(Op::AShr, &[&low, &number(&Type::int(width), i64::from(width) - 1)])?;
        self.signs.insert(high.clone(), low.clone());
        self.set_halves(statement, width, [low, high])
    }

    fn multiply(&mut self, statement: &Statement<'t>, source: &Source<'t>, width: u32, signed: bool) -> Result<()> {
        let (a, b) = (self.half(width, 0)?, self.read(statement, source, &Type::int(width), 1)?);
        let ops =
            if signed { [Op::Mul, Op::MulHiS, Op::SMulOverflow] } else { [Op::Mul, Op::MulHiU, Op::UMulOverflow] };
        let [low, high, checked] = ops.map(|op| self.builder().apply(op, &[&a, &b]));
        let wraps = self.builder().member(&checked?, 1)?;
        self.set_flags(statement, &[(Flag::Carry, wraps.clone()), (Flag::Overflow, wraps)])?;
        self.set_halves(statement, width, [low?, high?])
    }

    fn multiply_without_flags(&mut self, statement: &Statement<'t>, source: &Source<'t>, width: u32) -> Result<()> {
        let (a, b) = (self.half(width, 1)?, self.read(statement, source, &Type::int(width), 1)?);
        for (def, op) in statement.defs.iter().zip([Op::MulHiU, Op::Mul]) {
            let half = self.builder().apply(op, &[&a, &b])?;
            self.lifter.define(def, half, Rest::Zeros)?;
        }
        Ok(())
    }

    /// It faults on a divisor of zero and on a quotient that does not fit, even if nothing uses its results.
    fn divide(&mut self, statement: &Statement<'t>, source: &Source<'t>, width: u32, signed: bool) -> Result<()> {
        let (ty, low, high) = (Type::int(width), self.half(width, 0)?, self.half(width, 1)?);
        let (ops, extend) = if signed { ([Op::SDiv, Op::SRem], Op::SExt) } else { ([Op::UDiv, Op::URem], Op::ZExt) };
        let is_narrow =
            if signed { self.signs.get(&high) == Some(&low) } else { bits_of(&high).is_some_and(Bits::is_zero) };
        let dividend = if is_narrow { low } else { self.builder().join(&[low, high], &Type::int(2 * width))? };
        let (divisor, size) = (self.read(statement, source, &ty, 1)?, self.lifter.width(&dividend));
        let divisor = self.builder().resize(&divisor, size, extend)?;
        let [quotient, rest] = ops.map(|op| self.builder().apply(op, &[&dividend, &divisor]));
        let (whole, rest) = (quotient?, self.builder().resize(&rest?, width, extend)?);
        let quotient = self.builder().resize(&whole, width, extend)?;
        if !is_narrow {
            let operands = [self.builder().resize(&quotient, size, extend)?, whole];
            let fits = self.compare(&Comparison { op: Op::ICmp, operands }, "eq")?;
            self.builder().push(Inst::new(Op::Assume, Type::Void, vec![fits]))?;
        }
        self.set_flags(statement, &[])?;
        self.set_halves(statement, width, [quotient, rest])
    }
}
