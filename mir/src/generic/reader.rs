//! The registers of generic MIR, which have types.

use crate::amdgpu::division::Divisions;
use crate::convention::Call;
use crate::frame::Frame;
use crate::text::syntax::{self, Statement, Word};
use laneproof_ir::formula::{Builder, Expander, float_like, int_like, number, undef};
use laneproof_ir::{Error, Flags, Operand, Output, Result, Type};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Reader<'f, 't> {
    pub frame: &'f mut Frame,
    /// What it was translated from, if that is known.
    pub call: Option<&'f Call<'f>>,
    pub divisions: Divisions,
    pub values: FxHashMap<&'t str, Operand>,
    /// The type of each virtual register that is a pointer, whose value may be a bare address.
    pub pointers: FxHashMap<&'t str, Type>,
    /// The registers that floating-point instructions use.
    pub floats: FxHashSet<&'t str>,
    /// The flags that the function's attributes give to every instruction.
    pub fast_math: Flags,
    /// The lines of the returns.
    pub returns: FxHashSet<u32>,
    /// Whether the function stores anywhere, and whether it may have so far.
    pub stores: bool,
    pub has_stored: bool,
}

impl Expander for Reader<'_, '_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.frame.builder
    }
}

impl<'t> Reader<'_, 't> {
    pub fn ty(&self, value: &Operand) -> Type {
        self.frame.builder.ty(value)
    }

    /// The type that an operand states: as floats, if that is how the register is used.
    pub fn stated_type(&self, word: &Word) -> Result<Option<Type>> {
        let Some(register) = word.register().filter(|register| !register.ty.is_empty()) else { return Ok(None) };
        let ty = syntax::low_level_type(register.ty, &self.frame.builder.function.layout, word.at)?;
        Ok(Some(float_like(&ty).filter(|_| self.floats.contains(register.name)).unwrap_or(ty)))
    }

    pub fn result_type(&self, statement: &Statement, index: usize) -> Result<Type> {
        let def = statement.defs.get(index).ok_or_else(|| statement.malformed())?;
        self.stated_type(def)?.ok_or_else(|| def.instead_of("a register with a type"))
    }

    pub fn value(&mut self, word: &Word) -> Result<Operand> {
        let value = self.value_like(word, None)?;
        self.builder().operand(&value)
    }

    /// The value of a register. A physical one takes the type `like`.
    pub fn value_like(&mut self, word: &Word, like: Option<Type>) -> Result<Operand> {
        let register = word.expect_register()?;
        let stated = self.stated_type(word)?;
        if !register.subregister.is_empty() {
            return Err(Error::unsupported(word.at, "a subregister in generic MIR"));
        }
        let Some(known) = self.values.get(register.name).filter(|_| !word.is_undef).cloned() else {
            let is_zero = (self.frame.set.is_zero)(register.name);
            let size = (self.frame.set.span)(register.name).map(|span| span.width);
            return match stated.or(like).or(size.map(Type::int)) {
                Some(ty) if size.is_some_and(|size| size < ty.width()) => {
                    Err(Error::invalid(word.at, format!("{} has fewer than {} bits", register.name, ty.width())))
                }
                Some(ty) if ty.is_pointer() && size.is_some_and(|size| size != ty.width()) => {
                    Err(Error::unsupported(word.at, format!("a pointer of {} bits in {}", ty.width(), register.name)))
                }
                Some(ty) if is_zero => Ok(number(&int_like(&ty), 0)),
                Some(ty) if word.is_undef => Ok(undef(&int_like(&ty))),
                Some(ty) if register.is_physical() => self.frame.read_register(register.name, &ty),
                None if register.is_physical() => {
                    Err(Error::unsupported(word.at, format!("the register {}", word.text)))
                }
                _ => Err(Error::invalid(word.at, format!("{} is not defined before this use", register.name))),
            };
        };
        match stated.filter(|stated| int_like(stated) != int_like(&self.ty(&known))) {
            Some(_) => Err(Error::invalid(word.at, format!("{} was defined with another type", register.name))),
            None => Ok(known),
        }
    }

    pub fn values(&mut self, words: &[Word]) -> Result<Vec<Operand>> {
        words.iter().map(|word| self.value(word)).collect()
    }

    /// A register that an instruction keeps alive is a result too.
    pub fn keep_alive(&mut self, statement: &Statement) -> Result<()> {
        statement.kept_alive().filter(|word| !word.is_undef).for_each(|word| self.frame.keep(word.text));
        for word in statement.kept_alive().filter(|word| word.text.starts_with('%')) {
            let value = self.value(word)?;
            self.frame.kept.push(Output { name: format!("implicit {}", self.frame.kept.len()), value });
        }
        Ok(())
    }

    pub fn define(&mut self, def: &Word<'t>, value: Operand, statement: &Statement) -> Result<()> {
        let register = def.expect_register()?;
        if !register.subregister.is_empty() {
            return Err(Error::unsupported(def.at, "a subregister in generic MIR"));
        }
        let found = self.ty(&value);
        if self.stated_type(def)?.is_some_and(|stated| int_like(&stated) != int_like(&found)) {
            return Err(Error::invalid(
                def.at,
                format!("{} makes {found} here, not {}", statement.opcode, register.ty),
            ));
        }
        if (self.frame.set.span)(register.name).is_some_and(|span| span.width < found.width()) {
            return Err(Error::invalid(def.at, format!("{} has fewer than {} bits", register.name, found.width())));
        }
        if (self.frame.set.is_zero)(register.name) || register.name.starts_with("$exec") {
            return Err(Error::unsupported(def.at, format!("a write to {}", register.name)));
        }
        if register.is_physical() {
            self.frame.write(register.name, &value);
        } else if self.values.insert(register.name, value.clone()).is_some() {
            return Err(Error::invalid(def.at, format!("{} is defined twice", register.name)));
        } else {
            self.builder().name(&value, register.name);
            let stated = self.stated_type(def)?.filter(Type::is_pointer);
            self.pointers.extend(stated.map(|ty| (register.name, ty)));
        }
        Ok(())
    }
}

/// A pointer that comes from no argument is kept as its address.
pub fn addresses_as_ints(ty: Type) -> Type {
    if ty.is_pointer() { int_like(&ty) } else { ty }
}
