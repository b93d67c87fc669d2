//! The rows of all targets, by name. A target's table is built when it is first needed.

use super::{Form, Meaning, Row, Table, aarch64, amdgpu, x86};
use crate::{Isa, Op, Owner, Target};
use std::sync::LazyLock;

static X86: LazyLock<Table> = LazyLock::new(|| Table::of(Isa::X86, Owner::X86, x86::rows));
static AARCH64: LazyLock<Table> = LazyLock::new(|| Table::of(Isa::AArch64, Owner::AArch64, aarch64::rows));
static AMDGPU: LazyLock<Table> = LazyLock::new(|| Table::of(Isa::Amdgpu, Owner::Amdgpu, amdgpu::rows));

/// Each table, after its instruction set and what the names of its intrinsics start with.
static TABLES: [(Isa, &str, &LazyLock<Table>); 3] =
    [(Isa::X86, "x86.", &X86), (Isa::AArch64, "aarch64.", &AARCH64), (Isa::Amdgpu, "amdgcn.", &AMDGPU)];

pub fn all() -> impl Iterator<Item = &'static Row> {
    TABLES.iter().flat_map(|(.., table)| &table.rows)
}

pub fn named(name: &str) -> Option<&'static Row> {
    TABLES.iter().find_map(|(.., table)| Some(&table.rows[*table.by_name.get(name)?]))
}

/// The row of `llvm.NAME`.
pub fn of_intrinsic(name: &str) -> Option<&'static Row> {
    let (.., table) = TABLES.iter().find(|(_, prefix, _)| name.starts_with(prefix))?;
    Some(&table.rows[*table.by_intrinsic.get(name)?])
}

/// The forms of `llvm.STEM` for all types, which machine IR leaves out of the name.
pub fn overloads(stem: &str) -> impl Iterator<Item = (&'static Row, &'static Form)> {
    let tables = TABLES.iter().filter(move |(_, prefix, _)| stem.starts_with(prefix));
    let forms =
        tables.flat_map(|(.., table)| &table.rows).flat_map(|row| row.forms.iter().map(move |form| (row, form)));
    forms.filter(move |(_, form)| crate::ll::is_overload(&form.intrinsic, stem))
}

pub(super) fn meaning_of(row: &Row) -> &'static Meaning {
    let (isa, index) = row.place;
    let (.., table) = TABLES.iter().find(|(own, ..)| *own == isa).expect("a table made the row");
    &table.meanings[index]
}

impl Op {
    pub fn all() -> impl Iterator<Item = Op> {
        Op::ALL.iter().copied().chain(all().map(Op::Row))
    }
}

impl Target {
    /// Its own operations.
    pub fn operations(&self) -> impl Iterator<Item = Op> {
        Op::all().filter(|op| op.is_target_specific() && self.has(*op))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ll;

    #[test]
    fn a_name_has_one_meaning() {
        for row in all() {
            assert_eq!((named(&row.name), Op::named(&row.name)), (Some(row), None));
            for form in row.forms.iter().filter(|form| !form.intrinsic.is_empty()) {
                assert_eq!(of_intrinsic(&form.intrinsic), Some(row), "{}", form.intrinsic);
            }
        }
    }

    #[test]
    fn every_form_expands_and_reads_back_as_printed() {
        for (row, form) in all().flat_map(|row| row.forms.iter().map(move |form| (row, form))) {
            for pick in [0, u64::MAX] {
                let function = form.example(row, |_| pick);
                let text = ll::print(&[&function], 22);
                let read = ll::read(&text).and_then(|module| module.definitions[0].function.clone());
                assert_eq!(read.map(|function| function.body[0].op), Ok(Op::Row(row)), "{text}");
                let (args, mut fixed) = (function.body[0].args.clone(), function);
                fixed.params.iter_mut().for_each(|param| param.ty = param.ty.fixed());
                let expanded = row.expand(&mut crate::formula::Builder::new(fixed), &args, &form.result.fixed());
                assert!(expanded.is_ok(), "{expanded:?} in {text}");
            }
        }
    }
}
