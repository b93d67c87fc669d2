//! Prints the copies between physical registers and a function's parameters and results.

use super::printer::{Printer, Value, listed};
use crate::registers::Span;
use crate::sets::ANY_REGISTERS;
use laneproof_ir::formula::lane_width;
use laneproof_ir::{Operand, Result, Type};
use rustc_hash::FxHashMap;

/// The registers that are taken: their names, and the next free index of each file.
#[derive(Default)]
struct Taken {
    names: Vec<String>,
    next: FxHashMap<&'static str, u32>,
}

/// How a value of some type gets into registers.
enum Route {
    Whole,
    /// As the low bits of this type.
    Widened(Type),
    /// As several values of this type, with the opcode that joins them.
    Split(Type, &'static str),
}

impl Printer<'_> {
    fn route(&self, ty: &Type) -> Route {
        let (width, lane) = (ty.width(), lane_width(ty));
        match ty {
            _ if lane >= 8 && (self.printing.fits)(ty) => Route::Whole,
            Type::Vector(2.., element) if width % 128 == 0 && matches!(lane, 8 | 16 | 32 | 64) => {
                Route::Split(Type::Vector(128 / lane, *element), "G_CONCAT_VECTORS")
            }
            Type::Vector(2.., element) => Route::Split((*element).into(), "G_BUILD_VECTOR"),
            _ if width % 64 == 0 => Route::Split(Type::int(64), "G_MERGE_VALUES"),
            _ => Route::Widened(Type::int(width.next_multiple_of(if width < 32 { 32 } else { 64 }))),
        }
    }

    fn take(&self, taken: &mut Taken, ty: &Type) -> Result<String> {
        for (file, size, limit) in (self.printing.files)(ty) {
            let (size, next) = (*size, taken.next.entry(file).or_default());
            let count = ty.width().div_ceil(size);
            // Some processors want a tuple to start at an even register.
            let first = next.next_multiple_of(count.min(2));
            if first + count <= *limit {
                *next = first + count;
                let name = ANY_REGISTERS.name_of(&Span::new(file, first * size, ty.width()));
                taken.names.push(name.clone());
                return Ok(name);
            }
        }
        Err(self.refuse("more values than registers"))
    }

    fn receive(&mut self, taken: &mut Taken, ty: &Type) -> Result<Value> {
        self.check_type(ty)?;
        let text = match self.route(ty) {
            Route::Whole => format!("COPY {}", self.take(taken, ty)?),
            Route::Widened(wide) => format!("G_TRUNC {}", self.receive(taken, &wide)?),
            Route::Split(part, opcode) => {
                let parts = (0..ty.width() / part.width()).map(|_| self.receive(taken, &part));
                format!("{opcode} {}", listed(&parts.collect::<Result<Vec<_>>>()?))
            }
        };
        self.emit(ty, text)
    }

    /// Adds to `copies` the lines that put `value` in registers. They go after all other code.
    fn send(&mut self, taken: &mut Taken, value: Value, copies: &mut Vec<String>) -> Result<()> {
        let parts = match self.route(&value.ty) {
            Route::Whole => {
                return self.take(taken, &value.ty).map(|name| copies.push(format!("{name} = COPY {value}")));
            }
            Route::Widened(wide) => vec![self.resize(value, &wide, "G_ZEXT")?],
            Route::Split(part, _) => {
                let types = vec![part.clone(); (value.ty.width() / part.width()) as usize];
                self.emit_all(&types, format!("G_UNMERGE_VALUES {value}"))?
            }
        };
        parts.into_iter().try_for_each(|part| self.send(taken, part, copies))
    }

    /// Returns the registers that are live on entry.
    pub(super) fn parameters(&mut self) -> Result<Vec<String>> {
        let (params, mut taken) = (&self.function.params, Taken::default());
        let are_registers = params.iter().all(|param| is_register(&param.name, &param.ty));
        for (index, param) in params.iter().enumerate() {
            let value = if are_registers {
                taken.names.push(param.name.clone());
                self.emit(&param.ty, format!("COPY {}", param.name))?
            } else {
                self.receive(&mut taken, &param.ty)?
            };
            self.values.insert(Operand::Param(index), vec![value]);
        }
        Ok(taken.names)
    }

    pub(super) fn results(&mut self) -> Result<()> {
        let (function, mut taken, mut copies) = (self.function, Taken::default(), Vec::new());
        let are_registers =
            function.results.iter().all(|output| is_register(&output.name, function.type_of(&output.value)));
        for output in &function.results {
            let value = self.value(&output.value)?;
            if are_registers {
                taken.names.push(output.name.clone());
                copies.push(format!("{} = COPY {value}", output.name));
            } else {
                self.send(&mut taken, value, &mut copies)?;
            }
        }
        self.lines.append(&mut copies);
        let (opcode, first) = self
            .printing
            .exit
            .split_once(' ')
            .map_or((self.printing.exit, None), |(it, rest)| (it, Some(rest.to_owned())));
        let operands: Vec<_> =
            first.into_iter().chain(taken.names.iter().map(|name| format!("implicit {name}"))).collect();
        self.lines.push(format!("{opcode} {}", listed(&operands)).trim_end().into());
        Ok(())
    }
}

fn is_register(name: &str, ty: &Type) -> bool {
    (ANY_REGISTERS.span)(name).is_some_and(|span| span.width == ty.width())
}
