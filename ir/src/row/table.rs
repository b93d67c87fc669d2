//! The rows of all targets, by name. A target's table is built when it is first needed.

use super::{Form, Meaning, Row, aarch64, amdgpu, x86};
use crate::Owner;
use rustc_hash::FxHashMap;
use std::sync::{LazyLock, OnceLock};

pub(super) struct Table {
    /// Of the rows that are added next.
    pub owner: Owner,
    rows: Vec<Row>,
    by_name: FxHashMap<String, usize>,
    by_intrinsic: FxHashMap<String, usize>,
}

static X86: LazyLock<Table> = LazyLock::new(|| Table::of(Owner::X86, x86::rows));
static AARCH64: LazyLock<Table> = LazyLock::new(|| Table::of(Owner::AArch64, aarch64::rows));
static AMDGPU: LazyLock<Table> = LazyLock::new(|| Table::of(Owner::Amdgpu, amdgpu::rows));

/// Each table, after what the names of its intrinsics start with.
static TABLES: [(&str, &LazyLock<Table>); 3] = [("x86.", &X86), ("aarch64.", &AARCH64), ("amdgcn.", &AMDGPU)];

impl Table {
    fn of(owner: Owner, fill: fn(&mut Table)) -> Table {
        let (rows, by_name, by_intrinsic) = Default::default();
        let mut table = Table { owner, rows, by_name, by_intrinsic };
        fill(&mut table);
        for (index, row) in table.rows.iter().enumerate() {
            table.by_name.insert(row.name.clone(), index);
            table.by_intrinsic.extend(row.forms.iter().map(|form| (form.intrinsic.clone(), index)));
        }
        table
    }

    pub fn row(&mut self, name: impl Into<String>, meaning: Meaning) -> &mut Row {
        let (name, index) = (name.into(), self.rows.len());
        self.rows.push(Row {
            name,
            owner: self.owner,
            forms: Vec::new(),
            makes_undef: false,
            meaning,
            columns: OnceLock::new(),
        });
        &mut self.rows[index]
    }
}

pub fn all() -> impl Iterator<Item = &'static Row> {
    TABLES.iter().flat_map(|(_, table)| &table.rows)
}

pub fn named(name: &str) -> Option<&'static Row> {
    TABLES.iter().find_map(|(_, table)| Some(&table.rows[*table.by_name.get(name)?]))
}

/// The row of `llvm.NAME`.
pub fn of_intrinsic(name: &str) -> Option<&'static Row> {
    let (_, table) = TABLES.iter().find(|(prefix, _)| name.starts_with(prefix))?;
    Some(&table.rows[*table.by_intrinsic.get(name)?])
}

/// The forms of `llvm.STEM` for all types, which machine IR leaves out of the name.
pub fn overloads(stem: &str) -> impl Iterator<Item = (&'static Row, &'static Form)> {
    let tables = TABLES.iter().filter(move |(prefix, _)| stem.starts_with(prefix));
    let forms = tables.flat_map(|(_, table)| &table.rows).flat_map(|row| row.forms.iter().map(move |form| (row, form)));
    forms.filter(move |(_, form)| crate::ll::is_overload(&form.intrinsic, stem))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Op, ll};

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
