//! Reads the instructions that `llc` selects for AMDGPU, while they are in SSA form.
//!
//! The wave has one active thread, in lane 0. So EXEC is 1, a compare makes a lane mask of 0 or 1, and the scalar
//! instructions on lane masks are ordinary ones. No value is undef, since arbitrary bits are frozen where they arise, so
//! all steps of an instruction see one reading of its operands.

mod alu;
mod memory;
mod opcode;
mod processor;
mod table;

pub use opcode::amdgpu_rows;
pub(super) use processor::Processor;

use super::frame::Frame;
use super::registers::Span;
use super::steps;
use super::syntax::{Statement, Word};
use crate::formula::{Builder, number};
use crate::{Error, Operand, Result, Type};
use rustc_hash::FxHashMap;

struct Reader<'f, 't> {
    frame: &'f mut Frame,
    processor: Processor,
    /// The physical registers that the instruction being read has set.
    written: Vec<Span>,
    values: FxHashMap<&'t str, Operand>,
    /// The additions and subtractions whose carry an instruction may take in, by that carry.
    carries: FxHashMap<Operand, alu::LowHalf>,
}

/// Instructions that change nothing that one thread can see.
const IDLE: [&str; 4] = ["S_NOP", "S_WAITCNT", "S_WAITCNT_soft", "WAVE_BARRIER"];

pub(super) fn read(frame: &mut Frame, statements: &[Statement], processor: Processor) -> Result<()> {
    frame.registers.write(&frame.builder, "$exec", &number(&Type::int(64), 1));
    let (values, carries, written) = Default::default();
    let mut reader = Reader { frame, processor, written, values, carries };
    for statement in statements {
        reader.builder().at = statement.at;
        reader.written.clear();
        if !statement.is_return() && !IDLE.contains(&statement.opcode) {
            reader.statement(statement)?;
        }
        statement.implicit_defs.iter().try_for_each(|def| reader.clobber(def))?;
    }
    Ok(())
}

/// The first bit and the width of a subregister such as `sub1`, `sub2_sub3` or `hi16`.
fn subregister(name: &str) -> Option<(u32, u32)> {
    name.split('_').try_fold((0, 0), |(low, width), part| match (part, part.strip_prefix("sub")) {
        ("lo16", _) => Some((low, 16)),
        ("hi16", _) => Some((low + 16, 16)),
        (_, index) => {
            let first = 32 * u32::from(index?.parse::<u8>().ok()?);
            (width == 0 || first == low + width).then_some((first - width, width + 32))
        }
    })
}

impl<'t> Reader<'_, 't> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.frame.builder
    }

    fn width(&self, value: &Operand) -> u32 {
        self.frame.builder.ty(value).width()
    }

    /// The size of a register: by its name if it is physical, else by its class.
    fn size(word: &Word) -> Result<u32> {
        let register = word.expect_register()?;
        let size = match register.name {
            "$scc" => Some(1),
            "$m0" => Some(32),
            _ if register.is_physical() => Span::of(register.name).map(|span| span.width),
            _ => register.class.to_lowercase().split('_').find_map(|part| part.parse().ok()),
        };
        let refused = || Error::unsupported(word.at, format!("the register {}", word.text));
        size.filter(|size| (1..=1024).contains(size)).ok_or_else(refused)
    }

    /// A whole register, or the subregister that the operand names.
    fn register(&mut self, word: &Word) -> Result<Operand> {
        let register = word.expect_register()?;
        let whole = match self.values.get(register.name) {
            Some(value) if word.is_undef => self.frame.builder.garbage(self.width(value))?,
            Some(value) => value.clone(),
            None if word.is_undef => self.builder().garbage(Self::size(word)?)?,
            None if matches!(register.name, "$sgpr_null" | "$noreg") => number(&Type::int(32), 0),
            None if register.is_physical() => {
                let ty = Type::int(Self::size(word)?);
                self.frame.read(&Span::holding(register.name, ty.width()), &ty)?
            }
            None => return Err(Error::invalid(word.at, format!("{} is not defined before this use", register.name))),
        };
        if register.subregister.is_empty() {
            return Ok(whole);
        }
        let (low, width) = subregister(register.subregister).ok_or_else(|| word.instead_of("a subregister"))?;
        self.builder().slice(&whole, low, &Type::int(width))
    }

    /// The bits from `low` on of a register or an immediate.
    fn source(&mut self, word: &Word, low: u32, ty: &Type) -> Result<Operand> {
        let value = match word.number() {
            Ok(immediate) => number(&Type::int(64), immediate),
            Err(_) => self.register(word)?,
        };
        self.builder().slice(&value, low, ty)
    }

    /// Sets a register. The bits that `value` does not fill are `rest`, or arbitrary for `None`.
    fn define(&mut self, def: &Word<'t>, mut value: Operand, rest: Option<i64>) -> Result<()> {
        let (register, size) = (def.expect_register()?, Self::size(def)?);
        if register.name.starts_with("$exec") {
            return Err(Error::unsupported(def.at, "a change of EXEC"));
        }
        let width = self.width(&value);
        if width != size && width != 1 && !(width < 32 && size == 32) {
            return Err(Error::unsupported(def.at, format!("a value of {width} bits in a register of {size}")));
        }
        if let Some(missing @ 1..) = size.checked_sub(self.width(&value)) {
            let builder = self.builder();
            let upper = rest.map_or_else(|| builder.garbage(missing), |rest| Ok(number(&Type::int(missing), rest)))?;
            value = builder.join(&[value, upper], &Type::int(size))?;
        }
        self.builder().name(&value, register.name.trim_start_matches('$'));
        if register.is_physical() {
            self.frame.write(register.name, &value);
            self.written.push(Span::holding(register.name, size));
        } else if !register.subregister.is_empty() || self.values.insert(register.name, value).is_some() {
            return Err(Error::unsupported(def.at, "machine code that is no longer in SSA form"));
        }
        Ok(())
    }

    /// A pseudo instruction may leave anything in a condition register that is none of its results.
    fn clobber(&mut self, def: &Word<'t>) -> Result<()> {
        let span = Span::holding(def.text, Self::size(def)?);
        if self.written.iter().any(|written| written.file == span.file) {
            return Ok(());
        }
        if !["$scc", "$vcc"].contains(&&span.file[..]) {
            return Err(Error::unsupported(def.at, format!("an implicit change of {}", def.text)));
        }
        let garbage = self.builder().garbage(span.width)?;
        self.frame.write(def.text, &garbage);
        Ok(())
    }

    /// A register that is copied whole to a place of `width` bits. Which bits a copy between two sizes moves depends
    /// on the registers that are chosen later.
    fn copied(&mut self, word: &Word, width: u32) -> Result<Operand> {
        let value = self.register(word)?;
        match self.width(&value) {
            from if from == width || from == 1 || width == 1 => Ok(value),
            from => {
                Err(Error::unsupported(word.at, format!("a copy from a register of {from} bits to one of {width}")))
            }
        }
    }

    /// `base` with the registers of `parts`, each followed by the name of its place.
    fn sequence(&mut self, statement: &Statement, base: Operand, parts: &[Word]) -> Result<Operand> {
        parts.chunks(2).try_fold(base, |whole, pair| {
            let place = pair.get(1).and_then(|place| subregister(place.text.strip_prefix("%subreg.")?));
            let (low, width) = place.ok_or_else(|| statement.malformed())?;
            let part = match pair[0].is_undef {
                true => self.builder().garbage(width)?,
                false if pair[0].number().is_ok() => self.source(&pair[0], 0, &Type::int(width))?,
                false => self.copied(&pair[0], width)?,
            };
            self.builder().overwrite(&whole, low, &part)
        })
    }

    fn statement(&mut self, statement: &Statement<'t>) -> Result<()> {
        let def = || statement.defs.first().ok_or_else(|| statement.malformed());
        let value = match statement.opcode {
            "COPY" => {
                statement.expect_operands(1)?;
                self.copied(&statement.arg(0)?, Self::size(def()?)?)?
            }
            "IMPLICIT_DEF" => self.builder().garbage(Self::size(def()?)?)?,
            "REG_SEQUENCE" => {
                let base = self.builder().garbage(Self::size(def()?)?)?;
                self.sequence(statement, base, &statement.args)?
            }
            "INSERT_SUBREG" => {
                let base = self.copied(&statement.arg(0)?, Self::size(def()?)?)?;
                self.sequence(statement, base, &statement.args[1..])?
            }
            _ if memory::is_access(statement.opcode) => return self.access(statement),
            _ => return self.arithmetic(statement),
        };
        if def()?.text == "$scc" {
            let truth = self.builder().compute(&steps::NONZERO, &[&value])?;
            return self.define(def()?, truth, None);
        }
        // A lane mask has this thread in bit 0.
        let value = if Self::size(def()?)? == 1 { self.builder().slice(&value, 0, &Type::BOOL)? } else { value };
        let rest = (self.width(&value) == 1).then_some(0);
        self.define(def()?, value, rest)
    }
}
