//! The operands of an instruction: registers, immediates, and addresses of five words.

use super::reader::Reader;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{lane_width, number};
use laneproof_ir::{Error, Op, Operand, Result, Type};

/// Base, scale, index, displacement and segment.
pub type Address<'t> = [Word<'t>; 5];

#[derive(Clone, Copy)]
pub enum Source<'t> {
    Word(Word<'t>),
    Memory(Address<'t>),
}

impl Source<'_> {
    pub fn immediate(&self) -> Option<i64> {
        if let Source::Word(word) = self { word.number().ok() } else { None }
    }

    pub fn is_memory(&self) -> bool {
        matches!(self, Source::Memory(_))
    }
}

/// Immediates come last, so a number with three words behind it is a scale.
pub fn sources<'t>(statement: &Statement<'t>) -> Vec<Source<'t>> {
    let (mut rest, mut sources) = (&statement.args[..], Vec::new());
    while let [first, others @ ..] = rest {
        let address = rest.split_first_chunk().filter(|(words, _): &(&Address, _)| words[1].number().is_ok());
        sources.push(address.map_or(Source::Word(*first), |(words, _)| Source::Memory(*words)));
        rest = address.map_or(others, |(_, after)| after);
    }
    sources
}

impl<'t> Reader<'_, 't> {
    /// All of an address but its index.
    pub fn base(&mut self, [base, _, _, displacement, segment]: &Address<'t>, width: u32) -> Result<Operand> {
        if segment.text != "$noreg" {
            return Err(Error::unsupported(segment.at, format!("the segment {}", segment.text)));
        }
        let (ty, offset) = (Type::int(width), self.word(displacement, &Type::int(width))?);
        if base.text == "$noreg" || base.text == "$rip" && displacement.reference().is_some() {
            return Ok(offset);
        }
        let base = self.word(base, &ty)?;
        self.builder().apply(Op::Add, &[&base, &offset])
    }

    /// The low `width` bits of an address.
    pub fn address(&mut self, address: &Address<'t>, width: u32) -> Result<Operand> {
        let ([_, scale, index, ..], base, ty) = (address, self.base(address, width)?, Type::int(width));
        if index.text == "$noreg" {
            return Ok(base);
        }
        let (index, scale) = (self.word(index, &ty)?, scale.number()?);
        let index = if scale == 1 { index } else { self.builder().apply(Op::Mul, &[&index, &number(&ty, scale)])? };
        self.builder().apply(Op::Add, &[&base, &index])
    }

    fn word(&mut self, word: &Word<'t>, ty: &Type) -> Result<Operand> {
        // Only the code model says that such an address fits.
        if word.reference().is_some() && ty.width() < 64 {
            return Err(Error::unsupported(word.at, format!("the address of {} in {} bits", word.text, ty.width())));
        }
        self.lifter.source(word, 0, ty)
    }

    /// The low bits of a source. In memory it needs the alignment `align`.
    pub fn read(&mut self, statement: &Statement, source: &Source<'t>, ty: &Type, align: u64) -> Result<Operand> {
        let words = match source {
            Source::Word(word) => return self.word(word, ty),
            Source::Memory(words) => words,
        };
        let [base, _, index, displacement, _] = words;
        if let Some(entry) = displacement.reference().filter(|it| it.flags == ["x86-gotpcrel"])
            && (base.text, index.text, entry.offset, ty.width()) == ("$rip", "$noreg", 0, 64)
        {
            let address = self.lifter.address_of(displacement)?;
            return self.builder().slice(&address, 0, ty);
        }
        let (address, whole) = (self.address(words, 64)?, Type::int(ty.width()));
        let value = self.lifter.load(statement, &address, 0, if lane_width(ty) == 1 { &whole } else { ty }, align)?;
        self.builder().slice(&value, 0, ty)
    }

    pub fn store(&mut self, statement: &Statement, address: &Address<'t>, value: Operand, align: u64) -> Result<()> {
        let (address, ty) = (self.address(address, 64)?, self.builder().ty(&value));
        let value = if lane_width(&ty) == 1 { self.builder().slice(&value, 0, &Type::int(ty.width()))? } else { value };
        self.lifter.store(statement, &address, 0, value, align)
    }
}
