//! Reads the instructions that `llc` selects for AMDGPU, while they are in SSA form.
//!
//! The wave has one active thread, in lane 0. So EXEC is 1, a compare makes a lane mask of 0 or 1, and the scalar
//! instructions on lane masks are ordinary ones.

mod alu;
mod memory;
mod opcode;
mod table;

use super::builder::{Builder, number};
use super::frame::Frame;
use super::registers::Span;
use super::syntax::{Statement, Word};
use crate::{Error, Function, Op, Operand, Result, Target, Type};
use rustc_hash::FxHashMap;

struct Reader<'f, 't> {
    frame: &'f mut Frame,
    generation: u32,
    /// The IR loads something that is not made of whole words.
    has_narrow_loads: bool,
    values: FxHashMap<&'t str, Operand>,
    /// The additions and subtractions whose carry an instruction may take in, by that carry.
    carries: FxHashMap<Operand, alu::LowHalf>,
}

/// Instructions that change nothing that one thread can see.
const IDLE: [&str; 4] = ["S_NOP", "S_WAITCNT", "S_WAITCNT_soft", "WAVE_BARRIER"];

pub(super) fn read(frame: &mut Frame, statements: &[Statement], ir: &Function, target: &Target) -> Result<()> {
    frame.registers.write(&frame.builder, "$exec", &number(&Type::int(64), 1));
    let has_narrow_loads = ir.body.iter().any(|inst| inst.op == Op::Load && inst.ty.width() % 32 != 0);
    let (values, carries) = Default::default();
    let mut reader = Reader { frame, generation: target.generation.unwrap_or(9), has_narrow_loads, values, carries };
    for statement in statements.iter().filter(|statement| !statement.is_return() && !IDLE.contains(&statement.opcode)) {
        reader.builder().at = statement.at;
        reader.statement(statement)?;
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
        if let Some(missing @ 1..) = size.checked_sub(self.width(&value)) {
            let builder = self.builder();
            let upper = rest.map_or_else(|| builder.garbage(missing), |rest| Ok(number(&Type::int(missing), rest)))?;
            value = builder.join(&[value, upper], &Type::int(size))?;
        } else if size < self.width(&value) {
            value = self.builder().slice(&value, 0, &Type::int(size))?;
        }
        self.builder().name(&value, register.name.trim_start_matches('$'));
        if register.is_physical() {
            self.frame.write(register.name, &value);
        } else if !register.subregister.is_empty() || self.values.insert(register.name, value).is_some() {
            return Err(Error::unsupported(def.at, "machine code that is no longer in SSA form"));
        }
        Ok(())
    }

    /// `base` with the registers of `parts`, each followed by the name of its place.
    fn sequence(&mut self, statement: &Statement, base: Operand, parts: &[Word]) -> Result<Operand> {
        parts.chunks(2).try_fold(base, |whole, pair| {
            let place = pair.get(1).and_then(|place| subregister(place.text.strip_prefix("%subreg.")?));
            let (low, width) = place.ok_or_else(|| statement.malformed())?;
            let part = match pair[0].is_undef {
                true => self.builder().garbage(width)?,
                false => self.source(&pair[0], 0, &Type::int(width))?,
            };
            self.builder().overwrite(&whole, low, &part)
        })
    }

    fn statement(&mut self, statement: &Statement<'t>) -> Result<()> {
        let def = || statement.defs.first().ok_or_else(|| statement.malformed());
        let value = match statement.opcode {
            "COPY" => self.register(&statement.arg(0)?)?,
            "IMPLICIT_DEF" => self.builder().garbage(Self::size(def()?)?)?,
            "REG_SEQUENCE" => {
                let base = self.builder().garbage(Self::size(def()?)?)?;
                self.sequence(statement, base, &statement.args)?
            }
            "INSERT_SUBREG" => {
                let base = self.register(&statement.arg(0)?)?;
                self.sequence(statement, base, &statement.args[1..])?
            }
            _ if memory::is_access(statement.opcode) => return self.access(statement),
            _ => return self.arithmetic(statement),
        };
        if def()?.text == "$scc" {
            let truth = self.builder().compute("nonzero(a)", &[&value])?;
            return self.define(def()?, truth, None);
        }
        let rest = (self.width(&value) == 1).then_some(0);
        self.define(def()?, value, rest)
    }
}
